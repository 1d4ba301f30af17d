//! Goes through the statements of all the files, and builds the program.

mod boards;
mod declarations;
mod drawing;
mod exception;
mod game;
mod move_rule;
mod named_pattern;
mod objective;
mod precedence;
mod report;
mod rule;
mod settings;

pub use declarations::mark_signature;
use puz_base::source::{Diagnostic, Failure, Span};

use super::names::Names;
use super::{Checked, Errors, Typer};
use crate::program::{LayerId, Program};
use crate::syntax::tree::Name;

pub struct Checker<'a> {
    names: &'a Names<'a>,
    typer: Typer<'a>,
    errors: Errors,
    /// What the statements have given so far. The typer's results join it at the end.
    program: Program,
}

impl<'a> Checker<'a> {
    pub fn new(typer: Typer<'a>) -> Checker<'a> {
        let (errors, program) = Default::default();
        Checker { names: typer.names, typer, errors, program }
    }

    /// `marks` are checked as if the user's file had named them.
    pub fn check(mut self, marks: &[String]) -> Result<Program, Failure> {
        let names = self.names;
        let standing = precedence::standing_settings(names, &mut self.errors);
        self.settings_of_each_board(&standing);
        for mark in marks {
            let name = Name { text: mark.clone(), span: Span::default() };
            self.attempt(|typer| {
                let kind = typer.mark_named(&name, names.own_file());
                kind.map_err(|error| Diagnostic { span: None, ..error })
            });
        }
        for &pattern in &names.patterns {
            let checked = self.attempt(|typer| typer.clue_pattern(pattern));
            self.program.clue_patterns.extend(checked);
        }
        for (&(_, span, _), id) in names.layers.iter().zip((0..).map(LayerId)) {
            self.attempt(|typer| typer.layer(id, span).map(drop));
        }
        self.attempt(|typer| typer.region_clue_convention());
        self.reports();
        self.game(&standing);
        self.rules_and_drawings();
        self.objective(&standing);
        self.named_patterns();
        self.refuse_puzzle_in_game();
        self.unused_definitions();
        self.finish()
    }

    /// Runs one independent check, and keeps its error.
    fn attempt<T>(&mut self, check: impl FnOnce(&mut Typer<'a>) -> Checked<T>) -> Option<T> {
        if self.errors.is_full() || self.typer.work.spent.is_some() {
            return None;
        }
        let result = check(&mut self.typer).map_err(|error| self.typer.with_own_layer(error));
        // A check that tried one meaning after another may have passed over this error.
        if let Some(error) = &self.typer.work.spent {
            self.errors.add(error.clone());
            return None;
        }
        self.errors.keep(result)
    }

    /// Checks what the user's files define or set and nothing uses, without keeping the results.
    fn unused_definitions(&mut self) {
        let sizes = (self.typer.definitions.checked.len(), self.typer.marks.kinds.len());
        for (index, declared) in self.names.definitions.iter().enumerate() {
            let setting = self.typer.definitions.setting(index);
            if !self.names.files[setting.map_or(declared.file, |(file, _)| file)].built_in {
                // An error may have been passed over while a name's meanings were tried.
                let repeats_errors = self.errors.is_empty();
                self.attempt(|typer| typer.check_unused(index, repeats_errors));
            }
        }
        // A file with nothing to find keeps them, which tells it from an empty file.
        if !self.names.layers.is_empty() || self.program.game.is_some() {
            self.typer.definitions.checked.truncate(sizes.0);
            self.typer.marks.kinds.truncate(sizes.1);
        }
    }

    fn finish(self) -> Result<Program, Failure> {
        let Checker { mut typer, errors, mut program, .. } = self;
        if let Some(stop) = typer.work.stop {
            return Err(stop.into());
        }
        errors.into_result()?;
        program.rules.append(&mut typer.layers.requirements);
        declarations::fill(&mut program.declarations, &typer);
        Ok(Program {
            symbols: typer.all_symbols(),
            definitions: typer.definitions.checked,
            clue_fields: typer.clues.fields,
            layers: typer.layers.into_checked(),
            mark_kinds: typer.marks.kinds,
            ..program
        })
    }
}
