//! A player for when there is no time to solve: the most promising move that isn't seen to lose.

use std::time::Duration;

use puz_base::budget::{Budget, Stop};

use super::rules::Rules;
use super::search::{Search, within_effort};
use super::solve::{Bounds, FIRST_EFFORT};
use super::{MOST_CELLS, Move, Strength};

/// The move to play so far, and what is known of it.
struct Choice {
    /// The moves that aren't known to lose sooner than another, best first, from `best` on.
    moves: Vec<Move>,
    best: usize,
    /// The last move that was proved not to lose within `plies`.
    play: Move,
    plies: i32,
    /// Every move loses within `plies` + 1.
    lost: bool,
}

impl<R: Rules + ?Sized> Search<R> {
    pub fn choose_within(&mut self, time: Duration, budget: &Budget) -> Result<Move, Stop> {
        let timed = budget.within(time);
        self.meter.budget = budget.clone();
        let start = self.rules.start();
        let left = self.rules.left(&start);
        self.meter.allow(u64::MAX);
        if within_effort(self.reaches(&start, left))? == Some(true) {
            return self.move_to(&start, left);
        }
        let moves = self.ordered_moves(&start)?;
        let mut choice = Choice { play: moves[0], moves, best: 0, plies: 0, lost: false };
        self.look_further(&mut choice, 2, u64::MAX)?;
        self.meter.budget = timed;
        match self.improve(&mut choice) {
            Ok(()) | Err(Stop::Time | Stop::Memory) => Ok(choice.play),
            Err(stop) => Err(stop),
        }
    }

    /// Takes turns at solving the position and at testing the chosen move.
    fn improve(&mut self, choice: &mut Choice) -> Result<(), Stop> {
        let start = self.rules.start();
        let mut bounds = Bounds::new(&*self.rules, &start);
        let mut effort = FIRST_EFFORT;
        while choice.moves.len() > 1 && !choice.lost {
            self.meter.budget.check()?;
            let proved = bounds.lower;
            self.narrow(&start, &mut bounds, Strength::Strong, effort)?;
            let settled = bounds.settled(Strength::Strong);
            if settled || (bounds.lower >= 0 && bounds.lower > proved) {
                choice.play = self.move_to(&start, bounds.lower)?;
            }
            if settled {
                break;
            }
            if bounds.lower < 0 {
                self.look_further(choice, MOST_CELLS as i32, effort)?;
            }
            effort = effort.saturating_mul(2);
        }
        Ok(())
    }

    /// Finds the first move that doesn't lose within ever more plies, up to `furthest`.
    fn look_further(
        &mut self,
        choice: &mut Choice,
        furthest: i32,
        effort: u64,
    ) -> Result<(), Stop> {
        let start = self.rules.start();
        let left = self.rules.left(&start);
        while choice.plies < furthest.min(left) {
            self.meter.budget.check()?;
            let Some(&play) = choice.moves.get(choice.best) else {
                choice.lost = true;
                break;
            };
            match self.move_reaches(&start, play, choice.plies + 1 - left, effort)? {
                Some(true) => (choice.play, choice.plies) = (play, choice.plies + 1),
                Some(false) => choice.best += 1,
                None => break,
            }
        }
        Ok(())
    }
}
