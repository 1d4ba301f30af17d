//! Decides which statement holds when several files say the same thing.
//!
//! A file overrules the files that it uses, and any file of the user's overrules a default of the
//! library. If two different statements remain, that is an error: the order of `use` never decides.

use puz_base::source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::check::Errors;
use crate::check::names::Names;
use crate::program::{ClueSite, GridCells, GridExtent, GridSetting};
use crate::syntax::tree::Statement;

/// What a file may say only once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key<'a> {
    About(&'a str),
    Grid,
    Regions,
    Clues(ClueSite, Option<&'a str>),
    Piece(&'a str),
    Shape(&'a str),
    Solution(Option<&'a str>),
    Work(Option<&'a str>),
    Value(&'a str),
    Players,
    Move,
    Start,
    Score,
    ToMove,
    Objective,
}

#[derive(Clone, Copy)]
pub struct Said<'a> {
    pub file: usize,
    pub span: Span,
    pub statement: &'a Statement,
}

pub fn key(statement: &Statement) -> Option<Key<'_>> {
    Some(match statement {
        Statement::About(word, _) => Key::About(&word.text),
        Statement::Grid(_) => Key::Grid,
        Statement::Boxes(_) | Statement::Regions(_) => Key::Regions,
        Statement::Setting(setting) if setting.name.text == "regions" => Key::Regions,
        Statement::Setting(setting) => Key::Value(&setting.name.text),
        Statement::Clues(site, _, reader) => Key::Clues(*site, reader.as_ref().map(|it| &*it.text)),
        Statement::Piece(name, ..) => Key::Piece(&name.text),
        Statement::Shape(name, _) => Key::Shape(&name.text),
        Statement::Solution(layer, _) => Key::Solution(layer.as_ref().map(|name| &*name.text)),
        Statement::Work(layer, _) => Key::Work(layer.as_ref().map(|name| &*name.text)),
        Statement::Players(_) => Key::Players,
        Statement::Move(_) => Key::Move,
        Statement::Start(..) => Key::Start,
        Statement::Score(..) => Key::Score,
        Statement::ToMove(_) => Key::ToMove,
        Statement::Objective(_) => Key::Objective,
        _ => return None,
    })
}

/// The statement that holds for each key, in the order in which the keys first appear.
pub fn standing_settings<'a>(names: &Names<'a>, errors: &mut Errors) -> Vec<Said<'a>> {
    let groups = grouped_by_key(names, errors);
    let pictures = groups
        .iter()
        .flat_map(|(_, group)| group)
        .filter(|said| matches!(said.statement, Statement::Clues(..) | Statement::Regions(_)));
    let picture_depth = pictures.map(|said| names.files[said.file].depth).min();
    let is_replaced_by_picture = |said: &Said| {
        matches!(said.statement, Statement::Grid(GridSetting { cells: GridCells::Squares(added), extent: GridExtent::Size { .. } }) if *added == Default::default())
            && picture_depth.is_some_and(|depth| depth < names.files[said.file].depth)
    };
    let mut standing = Vec::new();
    for (key, group) in &groups {
        let contenders = not_overruled(names, group, !matches!(key, Key::Value(_)));
        match clash(names, &contenders) {
            Some(_) if matches!(key, Key::About(_)) => continue,
            Some(_) if contenders.iter().all(is_replaced_by_picture) => continue,
            Some(error) => errors.add(error),
            None => {}
        }
        standing.extend(contenders.iter().min_by_key(|said| names.files[said.file].depth));
    }
    standing
}

fn grouped_by_key<'a>(names: &Names<'a>, errors: &mut Errors) -> Vec<(Key<'a>, Vec<Said<'a>>)> {
    let mut positions: FxHashMap<(Key, Option<usize>), usize> = FxHashMap::default();
    let mut groups: Vec<(Key, Vec<Said>)> = Vec::new();
    for (file, span, statement) in names.statements() {
        let Some(key) = key(statement) else { continue };
        let board = names.files[file].board.filter(|_| key != Key::Objective);
        let position = *positions.entry((key, board)).or_insert_with(|| {
            groups.push((key, Vec::new()));
            groups.len() - 1
        });
        let group = &mut groups[position].1;
        // A file may have several of these, which stand or fall together.
        let is_one_of_several = matches!(key, Key::Move | Key::Start);
        if let Some(old) = group.pop_if(|old| old.file == file && !is_one_of_several) {
            let error = Diagnostic::at(heading(names, span), "this is given twice in one file");
            let error = error.related(heading(names, old.span), "it is first given here");
            errors.add(error.hint("remove one of them"));
        }
        group.push(Said { file, span, statement });
    }
    groups
}

/// Those of some statements of one thing that no other overrules. If the library `has_defaults`,
/// a statement of its own that overrules nothing gives way to any of the user's.
pub fn not_overruled<'a>(names: &Names, group: &[Said<'a>], has_defaults: bool) -> Vec<Said<'a>> {
    let files = names.files;
    let user_says_it = group.iter().any(|said| !files[said.file].built_in);
    let is_overruled = |said: &Said| {
        let is_default = has_defaults
            && files[said.file].built_in
            && !group.iter().any(|other| files[said.file].includes(other.file));
        is_default && user_says_it || group.iter().any(|it| files[it.file].includes(said.file))
    };
    group.iter().copied().filter(|said| !is_overruled(said)).collect()
}

/// The error for statements that all hold, unless they are the same but for their spacing.
pub fn clash(names: &Names, contenders: &[Said]) -> Option<Diagnostic> {
    let words = |said: &Said| {
        let lines = names.sources.text(said.span).lines();
        Vec::from_iter(lines.map(|line| Vec::from_iter(line.split_whitespace())))
    };
    let (last, others) = contenders.split_last()?;
    let all_words =
        |file: usize| Vec::from_iter(contenders.iter().filter(|said| said.file == file).map(words));
    let differs = |other: &&Said| all_words(other.file) != all_words(last.file);
    let rival = others.iter().filter(|other| other.file != last.file).find(differs)?;
    let message = "two files set this, and neither uses the other";
    let error = Diagnostic::at(heading(names, last.span), message)
        .related(heading(names, rival.span), "the other sets it here")
        .hint("settle it by setting it in the file that uses both");
    Some(names.blame_use(error))
}

/// A statement as far as its picture or its second line.
fn heading(names: &Names, span: Span) -> Span {
    let line = names.sources.text(span).split(['\n', '{']).next().unwrap_or_default();
    Span { end: span.start + line.trim_end().len() as u32, ..span }
}
