//! Loads a board that is unfinished or broken, so that it can still be drawn and edited.
//!
//! What can't be read is blanked out of a copy of the text, byte for byte, so that the spans of the
//! draft fit the real text too.

use puz_base::source::{Failure, FileId, Sources, Span};
use puz_language::board::Place;
use puz_language::check;
use puz_language::eval::{Breach, Evaluator};
use puz_language::program::{RegionSetting, Role, Setting};
use puz_language::puzzle::Puzzle;
use puz_language::syntax::{self, tree::Statement};

use super::Page;
use crate::facade::GivenFiles;

/// Each repair costs a load.
const MOST_REPAIRS: usize = 60;

pub struct Draft {
    pub puzzle: Puzzle,
    /// The tokens that were read as `.`, and the statements that were passed over.
    pub repairs: Vec<Span>,
    /// The places of those tokens, and those at which a `require` fails.
    pub faults: Vec<Place>,
    /// The sentence of an unmet `require`, if a later one counts on it and so has no value.
    pub unmet: Option<String>,
    pub is_sound: bool,
}

impl Page {
    pub fn draft(&self, text: &str) -> Result<Draft, Failure> {
        let failure = match self.load(text) {
            Ok(puzzle) => return Ok(Draft::sound(puzzle)),
            Err(failure) => failure,
        };
        let (mut text, mut repairs) = (text.to_string(), Vec::new());
        while repairs.len() < MOST_REPAIRS {
            let errors = match self.load_leniently(&text) {
                Ok(mut draft) => {
                    let pictures = draft.puzzle.board.pictures.iter();
                    let tokens = pictures.flat_map(|it| it.spans.iter().zip(&it.places));
                    let is_repaired =
                        |span: &Span| repairs.iter().any(|it: &Span| it.start == span.start);
                    draft.faults.extend(tokens.filter(|it| is_repaired(it.0)).map(|it| *it.1));
                    return Ok(Draft { repairs, ..draft });
                }
                Err(Failure::Invalid(errors)) => errors,
                Err(stopped) => return Err(stopped),
            };
            let spans = errors
                .iter()
                .flat_map(|it| it.span.iter().chain(it.related.iter().map(|it| &it.0)));
            let Some(repair) =
                spans.filter(|it| it.file == FileId(0)).find_map(|&it| repair(&mut text, it))
            else {
                break;
            };
            repairs.push(repair);
        }
        Err(failure)
    }

    /// Without the requirements, but with the places at which they fail.
    fn load_leniently(&self, text: &str) -> Result<Draft, Failure> {
        let (files, budget) = (&GivenFiles(&self.options.files), &self.options.budget());
        let (mut sources, sets) = (Sources::default(), &self.options.parameters);
        let mut program = check::load(&self.name, text.into(), files, sets, &mut sources, budget)?;
        program.rules.retain(|rule| rule.role != Role::Convention);
        for rule in program.rules.iter_mut().filter(|rule| rule.role == Role::Requirement) {
            rule.role = Role::Convention;
        }
        let lacks_regions = program.settings.regions.is_none() && program.reads_regions();
        if lacks_regions {
            let value = RegionSetting::Boxes(Some((1, 1)));
            program.settings.regions = Some(Setting { value, depth: 0, span: Span::default() });
        }
        let mut puzzle = Puzzle::read(sources, program, budget).map_err(|(_, failure)| failure)?;
        if lacks_regions {
            puzzle.program.settings.regions = None;
            puzzle.board.set_regions(puzzle.board.components(puzzle.board.cells(), |_, _| true));
        }
        puzzle
            .program
            .rules
            .retain(|it| it.role != Role::Convention || !it.condition.reads_unknowns);
        let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, budget);
        let all = evaluator.broken(Role::Convention, MOST_REPAIRS);
        let is_cut_short = all.is_err();
        let broken = all.or_else(|_| evaluator.broken(Role::Convention, 1)).unwrap_or_default();
        let unmet = broken.first().filter(|_| is_cut_short).and_then(|first| match first.breach {
            Breach::Rule { rule, .. } => Some(puzzle.program.rules[rule.index()].sentence.clone()),
            _ => None,
        });
        let faults = broken.iter().flat_map(|broken| broken.flat_places()).collect();
        drop(evaluator);
        Ok(Draft { faults, unmet, is_sound: false, ..Draft::sound(puzzle) })
    }
}

/// Blanks out the token or the statement at a span. The board itself is never passed over, since
/// an edit would then write a new one in its place.
fn repair(text: &mut String, span: Span) -> Option<Span> {
    let statements = syntax::outline(FileId(0), text);
    let statement = *statements.iter().find(|it| (it.start..=it.end).contains(&span.start))?;
    let (code, token) =
        [statement, span].map(|it| text.get(it.start as usize..it.end as usize)).into();
    let is_token = token.is_some_and(|it| {
        !matches!(it, "" | ".") && !it.contains(|it: char| it.is_whitespace() || "{}".contains(it))
    });
    let is_of_board =
        ["use", "grid", "regions", "clues", "puzzle"].contains(&code?.split([' ', '{']).next()?);
    let (span, opening) = match syntax::parse(text, statement) {
        Ok(Statement::Clues(_, picture, _)) if is_token && picture.0.start <= span.start => {
            (span, ".")
        }
        _ if is_of_board => return None,
        _ => (statement, ""),
    };
    let range = span.start as usize..span.end as usize;
    let blanks = text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
    let blanked = String::from_iter(opening.chars().chain(blanks.skip(opening.len())));
    text.replace_range(range, &blanked);
    Some(span)
}

impl Draft {
    fn sound(puzzle: Puzzle) -> Draft {
        Draft { puzzle, repairs: Vec::new(), faults: Vec::new(), unmet: None, is_sound: true }
    }

    /// The span of the whole token in the real text.
    pub fn real(&self, token: Span) -> Span {
        let is_it = |repair: &Span| (repair.file, repair.start) == (token.file, token.start);
        self.repairs.iter().copied().find(is_it).unwrap_or(token)
    }
}
