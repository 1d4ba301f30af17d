//! Writes a puzzle without some of its clues and marks, and reads it back.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure, FileId, Files};
use puz_language::board::TokenGrid;
use puz_language::edit::Document;
use puz_language::program::FileOrigin;
use puz_language::puzzle::Puzzle;
use puz_language::syntax::{self, tree::Statement};
use rustc_hash::FxHashSet;

use super::Given;

/// The user's file without `removed`, and with the parameters that `--set` gave.
pub fn without(puzzle: &Puzzle, removed: &[Given]) -> Result<String, Diagnostic> {
    let mut document = Document::new(&puzzle.sources.files[0].text);
    let (mut clues, mut marks) = (FxHashSet::default(), Vec::new());
    for given in removed {
        match *given {
            Given::Clue(_, span) => clues.extend([span]),
            Given::Mark(span) => marks.push(span),
        }
    }
    // A linked board is one statement, whose pictures lie in a copy of the user's file.
    let file = |picture: &TokenGrid| picture.spans.first().map(|span| span.file);
    let are_one = |one: &_, other: &_| file(one) == file(other) && file(one) != Some(FileId(0));
    for pictures in puzzle.board.pictures.chunk_by(are_one) {
        let mut spans = Vec::from_iter(pictures.iter().flat_map(|it| &it.spans).copied());
        spans.order_by(Ord::cmp);
        let tokens = spans.iter().enumerate().filter(|(_, span)| clues.contains(*span));
        let blanks = Vec::from_iter(tokens.map(|(index, _)| (index, ".")));
        document.set_tokens(&spans, pictures[0].spaced, &blanks)?;
    }
    document.remove_at(&marks);
    for (file, declared) in puzzle.sources.files.iter().zip(&puzzle.program.declarations.files) {
        if let (FileOrigin::Set, Some((name, value))) = (declared.origin, file.text.split_once('='))
        {
            document.set_parameter(name, value)?;
        }
    }
    Ok(document.to_string())
}

/// Loads a new text for the puzzle's own file.
pub fn load(puzzle: &Puzzle, text: String, budget: &Budget) -> Result<Puzzle, Failure> {
    let name = &puzzle.sources.files[0].name;
    Puzzle::load(name, text, &UsedFiles(puzzle), &[], budget).map_err(|(_, failure)| failure)
}

/// The files that a puzzle uses, as they were when it was loaded.
struct UsedFiles<'a>(&'a Puzzle);

impl Files for UsedFiles<'_> {
    fn read(&self, from: &str, path: &str) -> Result<(String, String), String> {
        let Puzzle { sources, program, .. } = self.0;
        let files = sources.files.iter().zip(&program.declarations.files);
        let mut uses = files.filter(|(file, _)| file.name == from).flat_map(|(_, it)| &it.uses);
        let found = uses.find(|(_, statement)| {
            let parsed = syntax::parse(&sources.file(statement.file).text, *statement);
            matches!(parsed, Ok(Statement::UseFile(written, _)) if written.text == path)
        });
        let file = sources.file(found.ok_or("the puzzle did not use it")?.0);
        Ok((file.name.clone(), file.text.to_string()))
    }
}
