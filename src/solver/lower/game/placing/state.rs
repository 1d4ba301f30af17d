//! A position of placed stones, in the terms that all games share.

use std::time::Duration;

use puz_base::source::{Diagnostic, Failure};
use puz_engine::game::{self, Strength};
use puz_language::board::{Place, Value};
use puz_language::program::{MoveUse, SymbolId};

use super::Position;
use crate::lower::game::notation::named_place;
use crate::lower::game::{Analysis, Change, Ending, Found, Made, Move, State};

impl Position<'_> {
    fn shared(&self, play: game::Move) -> Move {
        let stone = self.has_choice().then(|| Value::Symbol(self.stone(play)));
        let picks = [Value::Place(self.place(play))].into_iter().chain(stone).collect();
        Move { kind: Some(0), picks }
    }

    /// A move of the player whose turn it is.
    fn own(&self, play: &Move) -> game::Move {
        let cell = play.picks[0].as_place().and_then(|cell| self.stones.index(cell));
        let stone = play.stone().and_then(|stone| self.kinds().iter().position(|&it| it == stone));
        let stone = stone.unwrap_or(if self.rule.choices.is_some() { 0 } else { self.mover() });
        game::Move { cell: cell.expect("a legal move is on the board"), stone: stone as u8 }
    }

    fn found_at(&mut self, cell: [u64; 2], stone: Option<SymbolId>) -> Result<Found, Failure> {
        Ok(self.move_at(cell, stone)?.map(|play| self.shared(play)))
    }
}

impl State for Position<'_> {
    fn mover(&self) -> usize {
        Position::mover(self)
    }

    fn ending(&self) -> Option<Ending> {
        self.ending
    }

    fn deciding_places(&mut self) -> Vec<Place> {
        self.deciding_cells()
    }

    fn scores(&mut self) -> Result<Option<[i64; 2]>, Failure> {
        Ok(None)
    }

    fn stones(&self) -> Vec<(Place, SymbolId)> {
        self.stones.placed().iter().map(|&play| (self.place(play), self.stone(play))).collect()
    }

    fn kinds(&self) -> &[SymbolId] {
        Position::kinds(self)
    }

    fn played(&self) -> usize {
        self.stones.placed().len() - self.pictured
    }

    fn made(&self, index: usize) -> Made {
        let play = self.stones.placed()[self.pictured + index];
        let change =
            Change { place: self.place(play), before: self.rules.nobody, after: self.stone(play) };
        Made { play: self.shared(play), player: (self.pictured + index) % 2, changes: vec![change] }
    }

    fn legal_moves(&mut self) -> Result<Vec<Move>, Failure> {
        Ok(Position::legal_moves(self)?.into_iter().map(|play| self.shared(play)).collect())
    }

    fn find(&mut self, written: &MoveUse) -> Result<Found, Failure> {
        let ([name], [] | [_]) = (&written.places[..], &written.stones[..]) else {
            let message = "a move of this game is one cell";
            return Ok(Err(Diagnostic::new(message).hint("write it as `r2c3`")));
        };
        if let Some(Err(refusal)) =
            name.part.is_some().then(|| named_place(&self.puzzle.board, &[], name))
        {
            return Ok(Err(refusal));
        }
        self.found_at([name.row, name.column], written.stones.first().copied())
    }

    /// A column is enough where the rules leave it one playable cell.
    fn find_in_column(
        &mut self,
        column: u64,
        stone: Option<SymbolId>,
    ) -> Result<Option<Found>, Failure> {
        let width = self.puzzle.board.width as u64;
        let refusal = if !self.has_move_rule() {
            return Ok(None);
        } else if let Some(ending) = self.ending {
            Diagnostic::new("this move comes after the end of the game").hint(self.sentence(ending))
        } else if !(1..=width).contains(&column) {
            Diagnostic::new(format!("there is no column {column}"))
                .hint(format!("the columns run from 1 to {width}"))
        } else {
            match self.playable_in(column as usize - 1)?[..] {
                [cell] => return self.found_at([cell.row() as u64, column], stone).map(Some),
                [] if self.stones_fall() => {
                    Diagnostic::new(format!("column {column} is full")).hint("choose another")
                }
                [] => return Ok(None),
                [cell, ..] => {
                    Diagnostic::new(format!("column {column} has several playable cells"))
                        .hint(format!("give the row too, as `{cell}`"))
                }
            }
        };
        Ok(Some(Err(refusal)))
    }

    fn notation(&mut self) -> String {
        match self.owners.last().filter(|_| self.has_choice()).map(|&kind| self.name(kind)) {
            Some(stone) => {
                format!("a row, a column and a stone, as `r2c3={stone}` or `2 3 {stone}`")
            }
            None if self.stones_fall() => "a column, as `3`, or a cell, as `r2c3`".into(),
            None => "a row and a column, as `r2c3` or `2 3`".into(),
        }
    }

    fn play(&mut self, play: &Move) -> Result<(), Failure> {
        let play = self.own(play);
        Position::play(self, play)
    }

    fn undo(&mut self) {
        Position::undo(self);
    }

    fn is_reachable(&mut self) -> Result<bool, Failure> {
        Position::can_be_reached(self.puzzle, self.rules, self.rule, &self.budget)
    }

    fn method(&mut self) -> Vec<String> {
        Position::method(self)
    }

    fn count(&mut self, depth: usize, count: &mut u64) -> Result<(), Failure> {
        self.budget.check()?;
        let moves = Position::legal_moves(self)?;
        if depth <= 1 {
            *count += if depth == 0 { 1 } else { moves.len() as u64 };
            return Ok(());
        }
        moves.into_iter().try_for_each(|play| {
            Position::play(self, play)?;
            let counted = self.count(depth - 1, count);
            Position::undo(self);
            counted
        })
    }

    fn solve(&mut self, strength: Strength) -> Result<Analysis, Failure> {
        let budget = self.budget.clone();
        Ok(self.ask(|solver| solver.solve(strength, &budget))?.map(|play| self.shared(play)))
    }

    fn solve_moves(
        &mut self,
        moves: &mut [(Move, Option<Analysis>)],
        strength: Strength,
    ) -> Result<(), Failure> {
        let (budget, mut found) = (self.budget.clone(), Vec::new());
        let own = Vec::from_iter(moves.iter().map(|(play, _)| self.own(play)));
        let solved = self.ask(|solver| {
            own.into_iter().try_for_each(|play| {
                solver.solve_move(play, strength, &budget).map(|analysis| found.push(analysis))
            })
        });
        for ((_, value), analysis) in moves.iter_mut().zip(found) {
            *value = Some(analysis.map(|play| self.shared(play)));
        }
        solved
    }

    fn choose(&mut self, time: Duration) -> Result<Move, Failure> {
        let budget = self.budget.clone();
        self.ask(|solver| solver.choose(time, &budget)).map(|play| self.shared(play))
    }
}
