//! Settles a position by a series of questions, and finds the moves that keep its value.

use puz_base::budget::Stop;
use rustc_hash::FxHashSet;

use super::bounds::{Bounds, EVENTUALLY, NEVER, Question};
use super::layout::Layout;
use super::rules::{MoveId, Winner};
use super::search::{DEEPEST, Search};
use crate::game::{Analysis, Fate, Strength};

const FIRST_EFFORT: u64 = 256;
/// A drawn line that neither ends nor repeats is cut here.
const LONGEST_DRAW: usize = 1_000;

/// A move, the position after it, and the winner if an outcome has then ended the game.
pub(super) struct Child {
    pub play: MoveId,
    pub position: Vec<u64>,
    pub ending: Option<Winner>,
}

impl Search<'_> {
    pub fn solve(&mut self, strength: Strength) -> Result<Analysis<MoveId>, Stop> {
        let (start, mut bounds) = (self.start.clone(), Bounds::UNKNOWN);
        self.settle(&start, &mut bounds, strength)?;
        let first = self.best_move(&start, bounds)?.expect("the game is not over");
        let plies = bounds.winner().map_or(0, |winner| bounds.latest[winner] - 1);
        self.analysis(first, Bounds::exactly(bounds.winner(), plies), strength)
    }

    /// What best play makes of the position if it starts with `first`, which is legal.
    pub fn solve_move(
        &mut self,
        first: MoveId,
        strength: Strength,
    ) -> Result<Analysis<MoveId>, Stop> {
        self.machine.budget.check()?;
        let first = self.child(&self.start.clone(), first)?;
        let mut bounds = first.ending.map_or(Bounds::UNKNOWN, |winner| Bounds::exactly(winner, 0));
        self.settle(&first.position, &mut bounds, strength)?;
        self.analysis(first, bounds, strength)
    }

    pub(super) fn child(&mut self, position: &[u64], play: MoveId) -> Result<Child, Stop> {
        let mut position = position.to_vec();
        let ending = self.machine.play(&mut position, play)?;
        Ok(Child { play, position, ending })
    }

    /// If it stops, `bounds` has what was proved until then.
    pub(super) fn settle(
        &mut self,
        position: &[u64],
        bounds: &mut Bounds,
        strength: Strength,
    ) -> Result<(), Stop> {
        let mut effort = FIRST_EFFORT;
        while !bounds.settled(strength) {
            self.machine.budget.check()?;
            let known = *bounds;
            match bounds.winner() {
                Some(player) => {
                    let plies = bounds.soonest[player].midpoint(bounds.latest[player] - 1);
                    self.learn(position, bounds, Question { player, plies }, effort)?;
                    if *bounds != known {
                        continue;
                    }
                }
                None => self.look_for_winner(position, bounds, effort)?,
            }
            // Effort grows without being spent only when the positions don't fit in memory.
            effort = effort.checked_mul(2).ok_or(Stop::Memory)?;
        }
        Ok(())
    }

    /// Looking for a short win and searching to the end each get a share, as either may be
    /// hopeless where the other is quick.
    fn look_for_winner(
        &mut self,
        position: &[u64],
        bounds: &mut Bounds,
        effort: u64,
    ) -> Result<(), Stop> {
        let players = [Layout::turn(position), 1 - Layout::turn(position)];
        let limit = self.spent.saturating_add(effort / 8);
        while bounds.winner().is_none() {
            let player =
                players[usize::from(bounds.soonest[players[1]] < bounds.soonest[players[0]])];
            let question = Question { player, plies: bounds.soonest[player] };
            let left = limit.saturating_sub(self.spent);
            if question.plies > DEEPEST || !self.learn(position, bounds, question, left)? {
                break;
            }
        }
        for player in players {
            let is_open = bounds.winner().is_none() && bounds.soonest[player] != NEVER;
            let question = Question { player, plies: EVENTUALLY };
            if is_open && !self.learn(position, bounds, question, effort)? {
                break;
            }
        }
        Ok(())
    }

    /// Says whether the question was answered.
    fn learn(
        &mut self,
        position: &[u64],
        bounds: &mut Bounds,
        question: Question,
        effort: u64,
    ) -> Result<bool, Stop> {
        *bounds = bounds.meet(self.ask(position, question, effort)?);
        Ok(bounds.answer(question).is_some())
    }

    /// A move that does as well as the bounds promise, unless there is no move.
    pub(super) fn best_move(
        &mut self,
        position: &[u64],
        bounds: Bounds,
    ) -> Result<Option<Child>, Stop> {
        let (mover, mut moves) = (Layout::turn(position), Vec::new());
        self.machine.moves(position, &mut moves)?;
        let (player, plies) = match bounds.winner() {
            Some(winner) if winner == mover => (mover, bounds.latest[mover].checked_sub(1)),
            Some(winner) => (winner, bounds.soonest[winner].checked_sub(2)),
            None => (1 - mover, Some(EVENTUALLY)),
        };
        // The table usually holds the proof of one move, so none gets any effort at first.
        let mut effort = 0u64;
        while let (Some(plies), [_, _, ..]) = (plies, &moves[..]) {
            let (question, mut undecided) = (Question { player, plies }, Vec::new());
            for play in moves {
                let child = self.child(position, play)?;
                let known = match child.ending {
                    Some(winner) => Bounds::exactly(winner, 0),
                    None => self.ask(&child.position, question, effort)?,
                };
                match known.answer(question) {
                    Some(wins) if wins == (player == mover) => return Ok(Some(child)),
                    Some(_) => {}
                    None => undecided.push(play),
                }
            }
            moves = undecided;
            effort = effort.max(1).checked_mul(4).ok_or(Stop::Memory)?;
        }
        moves.first().map(|&play| self.child(position, play)).transpose()
    }

    /// Plays on from a first move, after which the bounds hold.
    fn analysis(
        &mut self,
        mut child: Child,
        bounds: Bounds,
        strength: Strength,
    ) -> Result<Analysis<MoveId>, Stop> {
        let winner = bounds.winner();
        let fate = match winner {
            Some(winner) if winner == Layout::turn(&self.start) => Fate::Win,
            Some(_) => Fate::Loss,
            None => Fate::Draw,
        };
        let mut line = vec![child.play];
        if strength == Strength::Weak {
            return Ok(Analysis { fate, plies: None, line });
        }
        let length = winner.map_or(LONGEST_DRAW, |winner| bounds.latest[winner] as usize + 1);
        let mut seen = FxHashSet::from_iter([self.start.clone()]);
        while line.len() < length && child.ending.is_none() {
            if winner.is_none() && !seen.insert(child.position.clone()) {
                break;
            }
            let bounds = Bounds::exactly(winner, (length - line.len()) as u32);
            let Some(next) = self.best_move(&child.position, bounds)? else { break };
            line.push(next.play);
            child = next;
        }
        Ok(Analysis { fate, plies: Some(line.len()), line })
    }
}
