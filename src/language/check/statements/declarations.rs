//! Fills in the program's table of declarations, and answers what the table leaves for later.

use puz_base::source::Sources;

use crate::check::Typer;
use crate::check::load::declared_files;
use crate::check::names::{Meaning, NamedItem};
use crate::check::terms::mark::argument_of;
use crate::program::{
    Declarations, DeclaredMark, DeclaredParameter, MarkArgument, ParameterSetting,
};
use crate::syntax;
use crate::syntax::tree::Statement;

/// A parameter of a mark, as its declaration has it.
#[derive(Clone, Debug)]
pub struct SignatureParameter {
    pub name: String,
    pub takes: MarkArgument,
    /// Whether it has a `?` or a default.
    pub may_be_left_out: bool,
}

/// The parameters of a declared mark. It is parsed here, so that start-up needn't do so.
pub fn mark_signature(sources: &Sources, mark: &DeclaredMark) -> Vec<SignatureParameter> {
    let parsed = syntax::parse(&sources.file(mark.statement.file).text, mark.statement);
    let Ok(Statement::Mark(written)) = parsed else { return Vec::new() };
    let parameters = written.parameters.iter().enumerate();
    Vec::from_iter(parameters.map(|(position, parameter)| SignatureParameter {
        name: parameter.name.text.clone(),
        takes: argument_of(&written, position),
        may_be_left_out: parameter.optional || parameter.default.is_some(),
    }))
}

/// Fills in all but the dropped rules.
pub(super) fn fill(table: &mut Declarations, typer: &Typer) {
    let names = typer.names;
    table.files = declared_files(names.files);
    let clue_statements = names.statements().filter(|it| matches!(it.2, Statement::ClueKinds(..)));
    table.clue_statements = clue_statements.map(|(_, span, _)| span).collect();
    table.marks = marks(typer);
    table.parameters = (0..names.definitions.len()).filter_map(|it| parameter(typer, it)).collect();
}

fn marks(typer: &Typer) -> Vec<DeclaredMark> {
    let (names, own) = (typer.names, typer.names.own_file());
    let declared = |(index, mark): (usize, &NamedItem)| {
        let (_, nearest) = names.mark_names.find(mark.name, own, names.files)[0];
        DeclaredMark {
            name: mark.name.into(),
            statement: mark.item.span,
            kind: typer.marks.kind(index),
            is_hidden: nearest.meaning != Meaning::Mark(index),
        }
    };
    names.marks.iter().enumerate().map(declared).collect()
}

fn parameter(typer: &Typer, index: usize) -> Option<DeclaredParameter> {
    let NamedItem { name, item, .. } = typer.names.definitions[index];
    let Some(Statement::Param(written)) = item.parsed() else { return None };
    let setting = typer.definitions.setting(index).and_then(|(_, setting)| {
        let value = setting.body.as_ref()?.span;
        Some(ParameterSetting { statement: setting.name.span.to(value), value })
    });
    Some(DeclaredParameter {
        name: name.into(),
        statement: item.span,
        arity: written.parameters.len(),
        setting,
        definition: typer.definitions.without_arguments(index),
    })
}
