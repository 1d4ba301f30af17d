//! Depth-first search of the AND/OR tree: can this player force a win within so many moves?
//!
//! All children are looked up before any is searched (enhanced transposition cutoffs). The rest
//! are tried by what the rules alone suggest: how few replies a move leaves, and how
//! often a move has settled a position before (the history heuristic).

use puz_base::budget::Stop;

use super::bounds::{Bounds, NEVER, Question};
use super::key::Keys;
use super::layout::Layout;
use super::machine::Machine;
use super::retrograde::Retrograde;
use super::rules::MoveId;
use super::table::Table;

/// The search recurses, so it looks no further ahead than this.
pub const DEEPEST: u32 = 600;

// The weights in a move's rank.
const ALWAYS_SETTLING: i64 = 4096;
const MOVING_AGAIN: i64 = 1024;
const REPLY: i64 = 256;
const TRIES_REMEMBERED: u32 = 2048;

/// Answers questions about one position, in which the game is not over.
pub struct Search<'a> {
    pub(super) machine: Machine<'a>,
    pub(super) start: Vec<u64>,
    keys: Keys,
    table: Table,
    /// Made once play is seen to go on for very long, as it does if positions repeat.
    retrograde: Option<Retrograde>,
    /// Positions searched. Effort is shared out by this count, so answers don't depend on the clock.
    pub(super) spent: u64,
    limit: u64,
    /// By move: how often it settled a position, and how often it was tried.
    history: Vec<[u32; 2]>,
    frames: Vec<Frame>,
}

/// The buffers of one position on the path.
#[derive(Default)]
struct Frame {
    moves: Vec<MoveId>,
    positions: Vec<u64>,
    /// The children that are still open, each with its rank and its index in `moves`.
    open: Vec<(i64, usize)>,
}

enum Halt {
    OutOfEffort,
    TooDeep,
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stopped(stop)
    }
}

impl<'a> Search<'a> {
    pub fn new(machine: Machine<'a>, start: Vec<u64>) -> Search<'a> {
        let keys = Keys::new(machine.rules);
        let table = Table::new(keys.width(), machine.budget.memory / 2);
        let (retrograde, spent, limit, history, frames) = Default::default();
        Search { machine, start, keys, table, retrograde, spent, limit, history, frames }
    }

    pub fn moves(&mut self) -> Result<Vec<MoveId>, Stop> {
        let mut moves = Vec::new();
        self.machine.moves(&self.start, &mut moves).map(|()| moves)
    }

    /// What is known of a position without any search.
    pub(super) fn known(&mut self, position: &[u64]) -> Bounds {
        let key = self.keys.of(position, &mut self.machine);
        let solved = self.retrograde.as_ref().and_then(|graph| graph.value(&key));
        solved.unwrap_or_else(|| self.table.get(&key))
    }

    /// What is known after about `effort` positions have been spent on a question.
    pub(super) fn ask(
        &mut self,
        position: &[u64],
        question: Question,
        effort: u64,
    ) -> Result<Bounds, Stop> {
        let known = self.known(position);
        if known.answer(question).is_some() {
            return Ok(known);
        }
        if let Some(graph) = self.retrograde.as_mut().filter(|_| question.plies > DEEPEST) {
            graph.explore(&mut self.machine, &self.keys, effort)?;
            return Ok(self.known(position));
        }
        self.limit = self.spent.saturating_add(effort);
        match self.visit(position, question, 0) {
            Ok(bounds) => Ok(bounds.meet(known)),
            Err(Halt::OutOfEffort) => Ok(known),
            Err(Halt::TooDeep) => {
                let key = self.keys.of(&self.start, &mut self.machine);
                self.retrograde = Some(Retrograde::new(&self.start, key));
                Ok(known)
            }
            Err(Halt::Stopped(stop)) => Err(stop),
        }
    }

    /// Gives bounds that answer the question.
    fn visit(&mut self, position: &[u64], question: Question, depth: u32) -> Result<Bounds, Halt> {
        let spent = self.spent;
        self.spent += 1;
        if self.spent > self.limit {
            return Err(Halt::OutOfEffort);
        } else if question.plies == 0 {
            return Ok(match self.machine.some_move(position, 0)? {
                Some(_) => Bounds { soonest: [1; 2], latest: [NEVER; 2] },
                None => Bounds::exactly(self.machine.stuck(position)?, 0),
            });
        } else if depth == DEEPEST {
            return Err(Halt::TooDeep);
        }
        let mut frame = self.frames.pop().unwrap_or_default();
        let bounds = self.expand(position, question, depth, &mut frame);
        self.frames.push(frame);
        let bounds = bounds?;
        self.table.store(&self.keys.of(position, &mut self.machine), bounds, self.spent - spent);
        Ok(bounds)
    }

    fn expand(
        &mut self,
        position: &[u64],
        question: Question,
        depth: u32,
        Frame { moves, positions, open }: &mut Frame,
    ) -> Result<Bounds, Halt> {
        self.machine.moves(position, moves)?;
        if moves.is_empty() {
            return Ok(Bounds::exactly(self.machine.stuck(position)?, 0));
        }
        let (mover, width, question) =
            (Layout::turn(position), position.len(), question.after_a_move());
        let wanted = Some(mover == question.player);
        let cut_off = |child: Bounds| Ok(child.best(Bounds::UNKNOWN, mover).before());
        let mut best = Bounds::exactly(Some(1 - mover), 0);
        positions.clear();
        open.clear();
        for (index, &play) in moves.iter().enumerate() {
            positions.extend_from_slice(position);
            let child = &mut positions[index * width..];
            let bounds = match self.machine.play(child, play)? {
                Some(winner) => Bounds::exactly(winner, 0),
                None => self.table.get(&self.keys.of(child, &mut self.machine)),
            };
            match bounds.answer(question) {
                None => open.push((0, index)),
                answer if answer == wanted => return cut_off(bounds),
                _ => best = best.best(bounds, mover),
            }
        }
        if open.len() > 1 && question.plies > 0 {
            for (rank, index) in open.iter_mut() {
                *rank = self.rank(&positions[*index * width..][..width], moves[*index], mover)?;
            }
            open.sort_unstable_by_key(|&(rank, index)| (-rank, index));
        }
        for (tried, &(_, index)) in open.iter().enumerate() {
            let child = &positions[index * width..][..width];
            // The search of an earlier child may have come by this one.
            let mut bounds = match tried {
                0 => Bounds::UNKNOWN,
                _ => self.table.get(&self.keys.of(child, &mut self.machine)),
            };
            if bounds.answer(question).is_none() {
                bounds = self.visit(child, question, depth + 1)?;
            }
            if bounds.answer(question) == wanted {
                for (at, &(_, index)) in open[..=tried].iter().enumerate() {
                    self.remember(moves[index], at == tried);
                }
                return cut_off(bounds);
            }
            best = best.best(bounds, mover);
        }
        Ok(best.before())
    }

    /// How promising a move is for its mover, given the position after it.
    fn rank(&mut self, child: &[u64], play: MoveId, mover: usize) -> Result<i64, Stop> {
        let [settled, tried] = self.history.get(play as usize).copied().unwrap_or_default();
        let record = ALWAYS_SETTLING * i64::from(settled + 1) / i64::from(tried + 2);
        let again = if Layout::turn(child) == mover { MOVING_AGAIN } else { 0 };
        Ok(record + again - REPLY * self.machine.mobility(child, 1 - mover)? as i64)
    }

    fn remember(&mut self, play: MoveId, has_settled: bool) {
        if self.history.len() <= play as usize {
            self.history.resize(play as usize + 1, [0; 2]);
        }
        let [settled, tried] = &mut self.history[play as usize];
        (*settled, *tried) = (*settled + u32::from(has_settled), *tried + 1);
        // What happened lately says the most about what is searched next.
        if *tried == TRIES_REMEMBERED {
            (*settled, *tried) = (*settled / 2, *tried / 2);
        }
    }
}
