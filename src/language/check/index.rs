//! What a file can name, for an editor. Mistakes in the file hide only what they spoil.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::{Files, Sources, Span};

use super::load;
use super::names::{Meaning, Names, Table};
use crate::program::Declarations;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Let,
    Parameter,
    Symbol,
    /// A tiling or a single unknown, by its bare name.
    Unknown,
    /// A layer, a clue's field or a property.
    Field,
    Mark,
}

#[derive(Clone, Debug)]
pub struct Declared {
    pub name: String,
    pub kind: Kind,
    /// Where the name stands, and the statement that it stands in.
    pub span: Span,
    pub statement: Span,
}

/// The table of declarations with only its files filled in. They have the ids that `load` gives.
pub fn files(
    name: &str,
    text: String,
    reader: &dyn Files,
    sources: &mut Sources,
    budget: &Budget,
) -> Declarations {
    let loaded = load::files(name, text, reader, &[], sources, budget);
    let files = loaded.map(|(files, _)| load::declared_files(&files)).unwrap_or_default();
    Declarations { files, ..Declarations::default() }
}

/// Every declaration in the file and those it uses, by name, and of one name the closest first.
pub fn declarations(
    name: &str,
    text: String,
    reader: &dyn Files,
    sources: &mut Sources,
    budget: &Budget,
) -> Vec<Declared> {
    let Ok((files, _)) = load::files(name, text, reader, &[], sources, budget) else {
        return Vec::new();
    };
    let (names, _) = Names::gather(sources, &files);
    let mut all = Vec::new();
    let mut add = |table: &Table, is_field: bool| {
        for (name, known) in table
            .names()
            .flat_map(|name| table.all(name).iter().rev().map(move |known| (name, known)))
        {
            let kind = match known.meaning {
                _ if is_field => Kind::Field,
                Meaning::Let(_) => Kind::Let,
                Meaning::Param(_) => Kind::Parameter,
                Meaning::Symbol(_) => Kind::Symbol,
                Meaning::Mark(_) => Kind::Mark,
                Meaning::Layer(_) | Meaning::Clue(_) => Kind::Unknown,
            };
            let items = &files[known.file].items;
            let statement =
                items[items.partition_point(|item| item.span.start <= known.span.start) - 1].span;
            all.push(Declared { name: name.into(), kind, span: known.span, statement });
        }
    };
    add(&names.values, false);
    add(&names.fields, true);
    add(&names.mark_names, false);
    all.order_by(|one, other| one.name.cmp(&other.name));
    all
}
