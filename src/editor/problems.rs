//! The mistakes in a file, each placed somewhere in that file.

use std::ops::Range;

use puz_base::source::{Diagnostic, FileId, Sources, Span};
use puz_language::check;

use super::{Document, Location};
use crate::app;

const OWN: FileId = FileId(0);

#[derive(Clone, Debug)]
pub struct Problem {
    pub range: Range<usize>,
    pub message: String,
    pub hint: Option<String>,
    pub related: Vec<(Location, String)>,
}

impl Document<'_> {
    /// All that is wrong with the rules and the board, short of solving. If the budget runs out,
    /// nothing is known to be.
    pub fn problems(&self) -> Vec<Problem> {
        let (sources, errors) = app::problems(self.name, self.text, self.files, self.budget);
        errors.into_iter().map(|error| self.problem(error, &sources)).collect()
    }

    fn problem(&self, error: Diagnostic, sources: &Sources) -> Problem {
        let Diagnostic { mut message, span, hint, mut related } = error;
        if let Some(elsewhere) = span.filter(|span| span.file != OWN) {
            let (line, _) = sources.line_and_column(elsewhere);
            message = format!("in {}, line {line}: {message}", sources.file(elsewhere.file).name);
            related.insert(0, (elsewhere, "the mistake shows here".into()));
        }
        let mut spans = span.into_iter().chain(related.iter().map(|(span, _)| *span));
        let span = spans.find(|span| span.file == OWN).or_else(|| self.use_of(span));
        let related = related.into_iter().map(|(span, label)| (Location::of(span, sources), label));
        Problem { range: span.map_or(0..0, Span::range), message, hint, related: related.collect() }
    }

    /// The `use` that leads to the file of `elsewhere`, or else the first.
    fn use_of(&self, elsewhere: Option<Span>) -> Option<Span> {
        let (text, mut sources) = (self.text.into(), Sources::default());
        let declared = check::index::files(self.name, text, self.files, &mut sources, self.budget);
        let written = |&&(_, span): &&(FileId, Span)| span.file == OWN && span.start < span.end;
        let mut uses = declared.files.first()?.uses.iter().filter(written);
        let target = elsewhere.map(|span| span.file);
        let leads_there = |&&(file, _): &&(FileId, Span)| {
            target.is_some_and(|target| file == target || declared.used_by(file).contains(&target))
        };
        uses.clone().find(leads_there).or(uses.next()).map(|&(_, span)| span)
    }
}
