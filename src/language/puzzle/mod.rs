//! Reads the board of a checked program.

mod between;
mod board;
mod clues;
mod grid;
mod idle;
mod intended;
mod layout;
mod letters;
mod lexicon;
mod linked;
mod marks;
mod picture;
mod pieces;
mod reads;
mod regions;
mod requirements;
mod segments;
mod size;
#[cfg(test)]
mod tests;
mod words;
mod work;

pub use intended::{Answer, Intended};
use lexicon::Lexicon;
use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, Files, Sources, Span};
use reads::Reads;
pub use work::{Note, read_spot};

use crate::board::{Board, Clue, Place, Value};
use crate::check;
use crate::program::{ClueSite, LayerId, Literal, Program, RegionSetting, Role};

/// Rules and the board that they speak of.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub sources: Sources,
    pub program: Program,
    pub board: Board,
}

/// What each step of reading a board is given.
#[derive(Clone, Copy)]
struct Reader<'a> {
    sources: &'a Sources,
    program: &'a Program,
    budget: &'a Budget,
}

impl Puzzle {
    /// Checks the file `name` and all that it uses, and reads its board.
    pub fn load(
        name: &str,
        text: String,
        files: &dyn Files,
        sets: &[(String, String)],
        budget: &Budget,
    ) -> Result<Puzzle, (Sources, Failure)> {
        let mut sources = Sources::default();
        match check::load(name, text, files, sets, &mut sources, budget) {
            Ok(program) => Puzzle::read(sources, program, budget),
            Err(failure) => Err((sources, failure)),
        }
    }

    pub fn read(
        sources: Sources,
        mut program: Program,
        budget: &Budget,
    ) -> Result<Puzzle, (Sources, Failure)> {
        match read_board(&sources, &mut program, budget) {
            Ok(board) => Ok(Puzzle { sources, program, board }),
            Err(failure) => Err((sources, failure)),
        }
    }

    /// Whether the file is a genre with no board of its own, so that there is nothing to solve.
    ///
    /// A file that takes its grid from a genre is a puzzle, for its givens may be rules, unless
    /// it only declares marks, clues or parameters for other files to use.
    pub fn is_rules_only(program: &Program) -> bool {
        let Program { declarations, settings, .. } = program;
        if Puzzle::has_own_board(program) || program.needs_no_grid() && !program.rules.is_empty() {
            return false;
        } else if settings.grid.is_none() {
            let declared =
                program.layers.len() + program.mark_kinds.len() + program.definitions.len();
            return declared > 0 || program.game.is_some();
        }
        let mut offers = (declarations.marks.iter().map(|mark| mark.statement))
            .chain(declarations.parameters.iter().map(|parameter| parameter.statement))
            .chain(declarations.clue_statements.iter().copied());
        let rules =
            program.rules.iter().filter(|rule| rule.role == Role::Rule && rule.mark.is_none());
        let values = declarations.parameters.iter().filter_map(|parameter| parameter.setting);
        let mut demands = (rules.map(|rule| rule.span))
            .chain(values.map(|setting| setting.statement))
            .chain(program.game.iter().flat_map(|game| &game.outcomes).map(|it| it.span));
        offers.any(|span| declarations.is_users(span))
            && !demands.any(|span| declarations.is_users(span))
    }

    /// Whether the files say more of the board than a genre's default size.
    pub fn has_own_board(program: &Program) -> bool {
        let settings = &program.settings;
        let regions = settings.regions.as_ref().map(|regions| &regions.value);
        settings.grid.as_ref().is_some_and(|grid| grid.depth == 0)
            || matches!(regions, Some(RegionSetting::Picture(_)))
            || settings.clues.len() + settings.pieces.len() + settings.solutions.len() > 0
            || settings.marks.len() + settings.moves.len() + program.boards.len() > 0
    }

    /// Lays the layers out again and checks each `require`, after the board has been edited.
    pub fn refresh(&mut self, budget: &Budget) -> Result<(), Failure> {
        let reader = Reader { sources: &self.sources, program: &self.program, budget };
        reader.complete_clues(&mut self.board)?;
        reader.finish(&mut self.board)
    }

    /// The clue that `token` would be at a place. It has no span of its own.
    pub fn read_clue(&self, place: Place, token: &str, budget: &Budget) -> Result<Clue, Failure> {
        let site = self.board.site_of(place).unwrap_or(ClueSite::Cells);
        let lexicon = Lexicon::new(self.reader(budget), &self.board, site)?;
        let clue = lexicon.read_with_letters(token, Span::default());
        clue.ok_or_else(|| {
            Diagnostic { span: None, ..lexicon.refuse(token, Span::default()) }.into()
        })
    }

    /// The token that stands for a clue, whether or not it came from a picture.
    pub fn clue_text(&self, clue: &Clue) -> String {
        lexicon::write(clue, &self.program, &self.board)
    }

    /// The value that stands for `nothing` in a layer, if it may hold that.
    pub fn nothing_of(&self, layer: LayerId) -> Option<Value> {
        self.program.layers[layer.index()].stored.nothing.as_ref().map(|nothing| match *nothing {
            Literal::Symbol(symbol) => Value::Symbol(symbol),
            _ => Value::Number(0),
        })
    }

    /// A value as a picture has it.
    pub fn value_text(&self, value: &Value) -> String {
        lexicon::value_text(value, &self.board.alphabet, &self.board.symbols)
    }

    fn reader<'a>(&'a self, budget: &'a Budget) -> Reader<'a> {
        Reader { sources: &self.sources, program: &self.program, budget }
    }
}

/// Reads the board, and fits the rules to what is on it.
fn read_board(sources: &Sources, program: &mut Program, budget: &Budget) -> Result<Board, Failure> {
    let mut board = if program.boards.is_empty() {
        Reader { sources, program, budget }.read()?
    } else {
        let shared = linked::read(sources, program, budget)?;
        *program = linked::rewrite(program, &shared)?;
        shared
    };
    letters::decipher(program, &board)?;
    Reader { sources, program, budget }.finish(&mut board)?;
    words::waive_lacking_aids(program, &board);
    Ok(board)
}

impl Reader<'_> {
    fn read(self) -> Result<Board, Failure> {
        let reads = Reads::of(self.program);
        self.refuse_idle_statements(&reads)?;
        let board = self.board()?;
        self.refuse_idle_clues(&reads, &board)?;
        self.refuse_wild_cards(&reads, &board)?;
        Ok(board)
    }

    fn finish(self, board: &mut Board) -> Result<(), Failure> {
        // A board that breaks a requirement may have no layout, and the sentence says more.
        self.check_region_clues(board)?;
        self.check_requirements(board)?;
        board.layers = self.layouts(board)?;
        Ok(())
    }
}

/// A count and its noun: `1 row`, `2 rows`.
#[cold]
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A user's token in backticks, cut short if it is long.
#[cold]
fn quoted(token: &str) -> String {
    match token.char_indices().nth(24) {
        Some((end, _)) => format!("`{}…`", &token[..end]),
        None => format!("`{token}`"),
    }
}
