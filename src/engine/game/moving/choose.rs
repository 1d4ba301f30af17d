//! Picks a move in a given time: a proved one if the position can be solved, and otherwise the one
//! that does best in random games and isn't seen to lose.

use std::time::Duration;

use puz_base::budget::Stop;

use super::bounds::{Bounds, Question};
use super::layout::Layout;
use super::mcts;
use super::rules::MoveId;
use super::search::Search;
use crate::game::Strength;

impl Search<'_> {
    /// A win in one and a needed block are found however short the time is.
    pub fn choose(&mut self, time: Duration) -> Result<MoveId, Stop> {
        let (start, moves) = (self.start.clone(), self.moves()?);
        if let [only] = moves[..] {
            return Ok(only);
        }
        let (mover, whole) = (Layout::turn(&start), self.machine.budget.clone());
        let (to_solve, to_choose) = (whole.within(time / 3), whole.within(time));
        let mut bounds = self.ask(&start, Question { player: mover, plies: 1 }, u64::MAX)?;
        if bounds.winner() == Some(mover) {
            return Ok(self.best_move(&start, bounds)?.map_or(moves[0], |child| child.play));
        }

        self.machine.budget = to_solve;
        in_time(self.settle(&start, &mut bounds, Strength::Strong))?;
        self.machine.budget = to_choose;
        if (bounds.winner() == Some(mover) || bounds.settled(Strength::Strong))
            && let Some(Some(child)) = in_time(self.best_move(&start, bounds))?
        {
            return Ok(child.play);
        }
        let mut tree = mcts::Tree::new(&moves);
        in_time(tree.grow(&mut self.machine, &start))?;

        self.machine.budget = whole;
        let (ranking, mut survivor) = (tree.ranking(), None);
        let threat = Question { player: 1 - mover, plies: 1 };
        for &play in &ranking {
            let child = self.child(&start, play)?;
            let bounds = match child.ending {
                Some(winner) => Bounds::exactly(winner, 0),
                None => self.ask(&child.position, threat, u64::MAX)?,
            };
            if bounds.winner() != Some(threat.player) {
                return Ok(play);
            }
            survivor = survivor.or((bounds.answer(threat) == Some(false)).then_some(play));
        }
        Ok(survivor.unwrap_or(ranking[0]))
    }
}

/// Turns running out of time or memory into `None`.
fn in_time<T>(result: Result<T, Stop>) -> Result<Option<T>, Stop> {
    match result {
        Ok(answer) => Ok(Some(answer)),
        Err(Stop::Time | Stop::Memory) => Ok(None),
        Err(stop) => Err(stop),
    }
}
