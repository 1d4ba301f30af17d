//! Whether the last move has ended the game.

use puz_base::source::Failure;
use puz_engine::game::Fate;
use puz_language::board::{Place, Value};
use puz_language::program::{ExpressionKind as Kind, Iteration};

use super::compiler::{Scoped, with};
use super::term::{EMPTY, Term, admits};
use super::{Ending, Position};

impl<'a> Position<'a> {
    pub(super) fn judge(&mut self) -> Result<Option<Ending>, Failure> {
        let (mover, is_full) = (1 - self.mover(), self.stones.empty_count() == 0);
        let rules = if self.stones.placed().is_empty() { 0 } else { self.rules.outcomes.len() };
        for rule in 0..rules {
            if self.holds(rule, mover)? {
                let winner = match self.outcomes[mover][rule].fate {
                    Fate::Win => Some(mover),
                    Fate::Loss => Some(1 - mover),
                    Fate::Draw => None,
                };
                return Ok(Some(Ending { rule: Some(rule), winner, scores: None, is_full }));
            }
        }
        Ok((!self.has_move()?).then_some(Ending {
            rule: None,
            winner: None,
            scores: None,
            is_full,
        }))
    }

    pub(super) fn holds(&mut self, rule: usize, mover: usize) -> Result<bool, Failure> {
        let Some(test) = &self.outcomes[mover][rule].test else {
            self.budget.check()?;
            let condition = &self.rules.outcomes[rule].condition;
            return self.evaluator_for(mover).holds(condition, &[]);
        };
        Ok(test.chains.iter().any(|chain| chain.is_complete())
            || self.occurrences(rule, mover, |_| true))
    }

    /// Visits a rule's patterns where they occur, until `visit` gives true.
    pub(super) fn occurrences(
        &self,
        rule: usize,
        mover: usize,
        mut visit: impl FnMut(&Term) -> bool,
    ) -> bool {
        let Some(test) = &self.outcomes[mover][rule].test else { return false };
        match self.stones().1 {
            // None occurred after this player's last turn, so any that does has a new stone in it.
            [_, .., before, last] => [last, before]
                .into_iter()
                .any(|play| test.patterns.around(play.cell, &self.stones, admits, &mut visit)),
            _ => test.patterns.everywhere(&self.stones, admits, visit),
        }
    }

    /// The stones that ended the game, in reading order, if the rule points at some.
    pub fn deciding_cells(&mut self) -> Vec<Place> {
        let Some(Ending { rule: Some(rule), .. }) = self.ending else { return Vec::new() };
        let mover = 1 - self.mover();
        let mut cells = Vec::new();
        self.occurrences(rule, mover, |term| {
            cells.extend(term.iter().filter(|(_, states)| states & EMPTY == 0).map(|atom| atom.0));
            false
        });
        let mut places: Vec<_> = match &self.outcomes[mover][rule].test {
            Some(test) => {
                cells.extend(test.chains.iter().flat_map(|chain| chain.path()));
                cells.into_iter().map(|cell| self.stones.place(cell)).collect()
            }
            None => self.witness(rule, mover).unwrap_or_default(),
        };
        places.retain(|&place| self.stone_at(place).is_some());
        places.sort_unstable();
        places.dedup();
        // A rule about the whole board points at nothing.
        if self.stones.empty_count() == 0 && places.len() == self.stones.placed().len() {
            places.clear();
        }
        places
    }

    /// For a rule of the form `some item in …`, the cells of the first item that makes it hold.
    fn witness(&mut self, rule: usize, mover: usize) -> Option<Vec<Place>> {
        let expression = &self.rules.outcomes[rule].condition;
        let compiler = self.compiler_for(mover);
        let Scoped { expression, locals } =
            compiler.peel(Scoped { expression, locals: Vec::new() });
        let Kind::Iterate { how: Iteration::Some, list, body } = &expression.kind else {
            return None;
        };
        let items = compiler.evaluator.evaluate(list, &locals).ok()?;
        let holds = |item: &&Value| {
            compiler.evaluator.holds(body, &with(&locals, (*item).clone())) == Ok(true)
        };
        items.as_list()?.iter().find(holds).map(Value::flat_places)
    }

    pub fn sentence(&self, ending: Ending) -> String {
        ending.sentence(self.puzzle, self.rules, self.mover())
    }
}
