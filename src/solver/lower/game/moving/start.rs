//! Sets up the stones before the first move, from the picture or else from the rules.

use puz_base::source::{Diagnostic, Failure};
use puz_language::eval::Evaluator;
use puz_language::program::{MoveRule, Pick, Step, SymbolId};
use puz_language::puzzle::Puzzle;

use super::referee::Referee;
use crate::lower::game::place_name;

impl Referee<'_> {
    pub fn set_up(&mut self) -> Result<(), Failure> {
        let Puzzle { program, board, .. } = self.puzzle;
        board.stones.iter().for_each(|stone| self.set(stone.cell, stone.owner));
        let evaluator = Evaluator::new(program, board, &self.budget);
        for start in self.rules.start.iter().filter(|_| board.stones.is_empty()) {
            let places = evaluator.evaluate(&start.places, &[]);
            for place in places.map_err(|fault| fault.failure(program, board))?.flat_places() {
                let name = |stone: SymbolId| &program.symbols[stone.index()];
                let (message, hint) = match self.owner(place) {
                    None => (
                        format!("the start puts {} off the board", name(start.stone)),
                        "use a larger grid, or keep to the places `where in cells`",
                    ),
                    Some(other) if other != self.rules.nobody && other != start.stone => {
                        let (one, other) = (name(other), name(start.stone));
                        let place = place_name(board, place);
                        let message = format!("the start puts both {one} and {other} on {place}");
                        (message, "use a larger grid, or take one list from the other with `-`")
                    }
                    Some(_) => {
                        self.set(place, start.stone);
                        continue;
                    }
                };
                return Err(Diagnostic::at(start.places.span, message).hint(hint).into());
            }
        }
        Ok(())
    }

    /// The player to move before any `moves`. A picture tells only if all moves add stones, and
    /// the players take turns.
    pub fn first_mover(&self) -> usize {
        let rules = self.rules;
        let only_adds = rules.moves.iter().all(|rule| {
            let changes = rule.steps.iter().filter(|step| matches!(step, Step::Change { .. }));
            rule.picks().next() == Some(Pick::Onto) && changes.count() == 1
        });
        let alternates = !rules.passes && !rules.steps().any(|it| matches!(it, Step::Again(_)));
        let of = |player: usize| self.stones().filter(|it| it.1 == rules.players[player]).count();
        let is_second = match rules.has_other_stones() {
            true => self.stones().count() % 2 == 1,
            false => of(0) > of(1),
        };
        let can_tell = only_adds && alternates && rules.start.is_empty();
        rules.to_move.unwrap_or(usize::from(can_tell && is_second))
    }

    /// Whether the picture is where the game begins, since no move can be made on an empty board.
    pub fn picture_is_start(&self) -> bool {
        let needs_a_stone = |rule: &MoveRule| rule.picks().next() == Some(Pick::From);
        self.rules.start.is_empty() && self.rules.moves.iter().all(needs_a_stone)
    }
}
