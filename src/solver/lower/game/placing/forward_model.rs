//! Hands a position to the engine: on bitboards if they hold it, and else as a forward model.

use puz_base::budget::Stop;
use puz_base::source::Failure;
use puz_engine::game::{self, Fate, Goal, Move, Solver};
use rustc_hash::FxHashMap;

use super::Position;
use super::outcome::Test;
use super::term::{States, Term, admits};

impl Position<'_> {
    /// Puts a question to a solver for this position, in which the game is not over.
    pub fn ask<T>(
        &mut self,
        question: impl FnOnce(&mut dyn Solver) -> Result<T, Stop>,
    ) -> Result<T, Failure> {
        match self.describe() {
            Some(description) => {
                Ok(question(&mut *game::solver(&description, self.budget.memory))?)
            }
            None => self.ask_move_by_move(question),
        }
    }

    /// Lines that say which solver [`Position::ask`] uses, and which rules didn't compile.
    pub fn method(&mut self) -> Vec<String> {
        let how = match self.describe().map(|description| description.goal) {
            Some(Goal::Lines { drop: Some(_), .. }) => "on bitboards of lines and stacks",
            Some(Goal::Lines { .. }) => "on bitboards of lines",
            Some(Goal::Connection(_)) => "on bitboards of connections",
            Some(Goal::Patterns(_)) => "on bitboards of patterns",
            None => "move by move",
        };
        let is_asked = |rule: usize| self.outcomes.iter().any(|it| it[rule].test.is_none());
        let asked = self.rules.outcomes.iter().enumerate().filter(|&(rule, _)| is_asked(rule));
        let asked =
            asked.map(|(_, rule)| format!("evaluated but not compiled: \"{}\"", rule.sentence));
        std::iter::once(format!("engine: game, {how}")).chain(asked).collect()
    }

    pub(super) fn ask_move_by_move<T>(
        &mut self,
        question: impl FnOnce(&mut dyn Solver) -> Result<T, Stop>,
    ) -> Result<T, Failure> {
        let (empty, memory) = (self.stones.empty_count(), self.budget.memory);
        let mut forward_model = Simulation { position: self, failure: None };
        let answer = question(&mut *game::general_solver(&mut forward_model, empty, memory));
        match forward_model.failure {
            Some(failure) => Err(failure),
            None => Ok(answer?),
        }
    }

    /// Visits the patterns that have a stone and can still occur, each with its empty cells that
    /// need one. A pattern comes once for each of its stones.
    fn each_begun(&self, player: usize, mut visit: impl FnMut(Fate, &[u32])) {
        let possible = |states: States, state| state == 0 || admits(states, state);
        let mut missing = Vec::new();
        for outcome in &self.outcomes[player] {
            let Some(test) = &outcome.test else { continue };
            for play in self.stones.placed() {
                test.patterns.around(play.cell, &self.stones, possible, |term: &Term| {
                    let lacking = term.iter().filter(|it| !admits(it.1, self.stones.state(it.0)));
                    missing.clear();
                    missing.extend(lacking.map(|atom| atom.0));
                    visit(outcome.fate, &missing);
                    false
                });
            }
        }
    }

    /// The cells outside of which no move wins at once, if the rules show that there are few.
    fn winning_cells(&self) -> Option<Vec<u32>> {
        let mut wins = self.outcomes[self.mover()].iter().filter(|it| it.fate == Fate::Win);
        let is_local = |test: &Test| test.chains.is_empty() && test.patterns.fewest_stones() >= 2;
        let mut local = wins.all(|outcome| outcome.test.as_ref().is_some_and(is_local));
        let mut cells = Vec::new();
        self.each_begun(self.mover(), |fate, missing| match (fate, missing) {
            (Fate::Win, []) => local = false,
            (Fate::Win, [cell]) => cells.push(*cell),
            _ => {}
        });
        local.then_some(cells)
    }
}

struct Simulation<'p, 'a> {
    position: &'p mut Position<'a>,
    /// The engine knows no diagnostics, so one that stops it waits here.
    failure: Option<Failure>,
}

impl<'a> Simulation<'_, 'a> {
    fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Position<'a>) -> Result<T, Failure>,
    ) -> Result<T, Stop> {
        work(self.position).map_err(|failure| {
            self.failure = Some(failure);
            Stop::Interrupted
        })
    }
}

impl game::ForwardModel for Simulation<'_, '_> {
    /// Ranks a cell by the patterns that it brings nearer, and then by how central it is.
    fn moves(&mut self, moves: &mut Vec<(i64, Move)>) -> Result<(), Stop> {
        let legal = self.attempt(Position::legal_moves)?;
        let position = &*self.position;
        let mut pressure = FxHashMap::<u32, i64>::default();
        for (player, worth) in [(position.mover(), 5 << 32), (1 - position.mover(), 4 << 32)] {
            position.each_begun(player, |fate, missing| {
                let worth =
                    (fate as i64 - Fate::Draw as i64) * (worth >> (2 * missing.len().min(10)));
                missing.iter().for_each(|&cell| *pressure.entry(cell).or_default() += worth);
            });
        }
        let board = &position.puzzle.board;
        let rank = |play: Move| {
            let place = position.place(play);
            let off_centre =
                (place.y - board.height as i32).abs() + (place.x - board.width as i32).abs();
            pressure.get(&play.cell).unwrap_or(&0) - i64::from(off_centre)
        };
        moves.extend(legal.into_iter().map(|play| (rank(play), play)));
        Ok(())
    }

    fn finishers(&mut self, moves: &mut Vec<Move>) -> Result<(), Stop> {
        let Some(cells) = self.position.winning_cells() else {
            return self.attempt(Position::legal_moves).map(|legal| moves.extend(legal));
        };
        for cell in cells {
            let stones = self.attempt(|position| position.stones_for(cell))?;
            moves.extend(stones.into_iter().map(|stone| Move { cell, stone }));
        }
        Ok(())
    }

    fn is_legal(&mut self, play: Move) -> Result<bool, Stop> {
        Ok(self.attempt(|position| position.stones_for(play.cell))?.contains(&play.stone))
    }

    fn play(&mut self, play: Move) -> Result<Option<Fate>, Stop> {
        let mover = self.position.mover();
        self.attempt(|position| position.play(play))?;
        Ok(self.position.ending.map(|ending| match ending.winner {
            Some(winner) if winner == mover => Fate::Win,
            Some(_) => Fate::Loss,
            None => Fate::Draw,
        }))
    }

    fn undo(&mut self) {
        self.position.undo();
    }
}
