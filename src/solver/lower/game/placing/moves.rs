//! Which moves are legal, and why one isn't.

use std::slice;

use puz_base::source::{Diagnostic, Failure};
use puz_engine::game::Move;
use puz_language::board::{Direction, Place, Value};
use puz_language::program::SymbolId;
use smallvec::SmallVec;

use super::Position;
use super::placement::Placement;
use crate::lower::game::defined;
use crate::lower::game::notation::named_cell;

type Kinds = SmallVec<[u8; 4]>;

impl Position<'_> {
    pub fn legal_moves(&mut self) -> Result<Vec<Move>, Failure> {
        let mut moves = Vec::new();
        if self.ending.is_none() {
            for cell in 0..self.stones.size() as u32 {
                if cell % 4096 == 4095 {
                    self.budget.check()?;
                }
                moves.extend(self.stones_for(cell)?.into_iter().map(|stone| Move { cell, stone }));
            }
        }
        Ok(moves)
    }

    pub(super) fn has_move(&mut self) -> Result<bool, Failure> {
        if self.stones.empty_count() == 0 {
            return Ok(false);
        }
        for cell in
            (0..=self.playable).rev().chain((self.playable..self.stones.size() as u32).rev())
        {
            if !self.stones_for(cell)?.is_empty() {
                self.playable = cell;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The kinds of stone that the mover may put on a cell.
    pub(super) fn stones_for(&mut self, cell: u32) -> Result<Kinds, Failure> {
        let (mover, rule) = (self.mover(), self.rule);
        let placement = self.placements[mover];
        if !self.stones.is_empty(cell) || self.gap_under(cell, placement).is_some() {
            return Ok(Kinds::new());
        }
        if rule.choices.is_none() && placement != Placement::Other {
            return Ok(Kinds::from_slice(&[mover as u8]));
        }
        let place = Value::Place(self.stones.place(cell));
        self.evaluator_for(mover);
        let (evaluator, mut kinds) = (&self.evaluator, Kinds::new());
        let asks = placement == Placement::Other;
        if asks && defined(evaluator.contains(rule.cells, &place))? != Some(true) {
            return Ok(kinds);
        }
        let offered = match rule.choices {
            Some(choices) => defined(evaluator.evaluate(choices, slice::from_ref(&place)))?,
            None => Some(Value::List(vec![Value::Symbol(self.rules.players[mover])].into())),
        };
        let offered = offered.as_ref().and_then(Value::as_list);
        for (kind, &stone) in (0..).zip(self.kinds()) {
            let locals = [place.clone(), Value::Symbol(stone)];
            let allowed = |condition| {
                evaluator.holds(condition, &locals[..1 + usize::from(rule.choices.is_some())])
            };
            if offered.is_some_and(|offered| offered.contains(&locals[1]))
                && rule.condition.filter(|_| asks).map_or(Ok(true), allowed)?
            {
                kinds.push(kind);
            }
        }
        Ok(kinds)
    }

    /// The empty cell that a stone here would fall into.
    pub(super) fn gap_under(&self, cell: u32, placement: Placement) -> Option<u32> {
        let Placement::Falling(way) = placement else { return None };
        self.stones.step(cell, way).filter(|&under| self.stones.is_empty(under))
    }

    /// Whether the rules can bar a cell that is empty.
    pub fn has_move_rule(&self) -> bool {
        self.placements[self.mover()] != Placement::Anywhere
    }

    pub fn stones_fall(&self) -> bool {
        self.placements[self.mover()] == Placement::Falling(Direction::DOWN)
    }

    /// The cells of a column, counted from 0, that can be played.
    pub fn playable_in(&mut self, column: usize) -> Result<Vec<Place>, Failure> {
        let mut cells = Vec::new();
        let stops_at_one = self.stones_fall() && self.puzzle.board.holes.is_empty();
        for row in (0..self.puzzle.board.height).rev() {
            let place = Place::cell(row, column);
            if let Some(cell) = self.stones.index(place)
                && !self.stones_for(cell)?.is_empty()
            {
                cells.push(place);
                if stops_at_one {
                    break;
                }
            }
        }
        Ok(cells)
    }

    /// Whether a move may have to name its stone.
    pub fn has_choice(&self) -> bool {
        self.rule.choices.is_some() && self.kinds().len() > 1
    }

    /// The move at a row and column counted from 1, or else why it can't be made, without a span.
    pub fn move_at(
        &mut self,
        [row, column]: [u64; 2],
        choice: Option<SymbolId>,
    ) -> Result<Result<Move, Diagnostic>, Failure> {
        let refuse = |message: String, hint: String| Ok(Err(Diagnostic::new(message).hint(hint)));
        if let Some(ending) = self.ending {
            let message = format!("r{row}c{column} comes after the end of the game");
            return refuse(message, self.sentence(ending));
        }
        let place = match named_cell(&self.puzzle.board, row, column) {
            Ok(place) => place,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let cell = self.stones.index(place).expect("it is a cell of the board");
        if let Some(stone) = self.stone_at(place) {
            let message = format!("{place} is already taken by {}", self.name(stone));
            return refuse(message, "play on an empty cell".into());
        }
        let placement = self.placements[self.mover()];
        let fall = std::iter::successors(Some(cell), |&cell| self.gap_under(cell, placement));
        if let Some(landing) = fall.skip(1).last() {
            let hint = format!("it would fall to {}", self.stones.place(landing));
            return refuse(format!("a stone on {place} would be in the air"), hint);
        }
        let kinds = self.stones_for(cell)?;
        let chosen = |&&kind: &&u8| choice.is_none_or(|it| it == self.kinds()[kind as usize]);
        let mut fitting = kinds.iter().filter(chosen);
        if let (Some(&stone), None) = (fitting.next(), fitting.next()) {
            return Ok(Ok(Move { cell, stone }));
        }
        let mover = self.name(self.rules.players[self.mover()]);
        if kinds.is_empty() {
            let refusal = Diagnostic::new(format!("the rules don't let {mover} play on {place}"));
            return Ok(Err(refusal.related(self.rule.span, "the rule for moves")));
        }
        let written = |&kind: &u8| format!("`{place}={}`", self.name(self.kinds()[kind as usize]));
        let hint = format!("write {}", kinds.iter().map(written).collect::<Vec<_>>().join(" or "));
        match choice {
            Some(stone) => {
                refuse(format!("{mover} can't place {} on {place}", self.name(stone)), hint)
            }
            None => refuse(format!("the move on {place} has a choice of stone"), hint),
        }
    }
}
