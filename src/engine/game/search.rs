//! Negamax alpha-beta with a null window: can the player to move reach this score?
//!
//! Every question about a game comes down to this one. Results are kept in a transposition table,
//! and where positions are cheap all children are looked up before any is searched (enhanced
//! transposition cutoffs).

use std::cmp::Reverse;

use puz_base::budget::{Budget, Stop};

use super::Move;
use super::rules::{After, Evaluation, Ranked, Rules, Score};
use super::table::Table;

/// Why a search gave no answer. What it had proved stays in the table.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    /// It used up the positions that it was allowed.
    OutOfEffort,
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stopped(stop)
    }
}

/// Turns running out of positions into `None`.
pub fn within_effort<T>(result: Result<T, Halt>) -> Result<Option<T>, Stop> {
    match result {
        Ok(answer) => Ok(Some(answer)),
        Err(Halt::OutOfEffort) => Ok(None),
        Err(Halt::Stopped(stop)) => Err(stop),
    }
}

/// Counts positions. Effort is shared out by this count, so answers don't depend on the clock.
#[derive(Default)]
pub struct Meter {
    pub budget: Budget,
    pub spent: u64,
    limit: u64,
}

impl Meter {
    pub fn allow(&mut self, effort: u64) {
        self.limit = self.spent.saturating_add(effort);
    }

    /// Counts a position, and looks at the clock once in `pace` times.
    #[inline]
    pub fn tick(&mut self, pace: u64) -> Result<(), Halt> {
        self.spent += 1;
        if self.spent.is_multiple_of(pace) {
            self.budget.advance(pace);
            self.budget.check()?;
        }
        if self.spent > self.limit { Err(Halt::OutOfEffort) } else { Ok(()) }
    }
}

/// It stands outside [`Search`], so that the sort isn't compiled again for each kind of rules.
fn sort_by_rank(moves: &mut [Ranked]) {
    moves.sort_by_key(|&(rank, _)| Reverse(rank));
}

pub struct Search<R: Rules + ?Sized> {
    pub rules: Box<R>,
    pub meter: Meter,
    table: Table<R::Key>,
    /// The moves and the children of each position on the path being searched.
    moves: Vec<Ranked>,
    children: Vec<(i64, R::Position, R::Key)>,
}

impl<R: Rules + ?Sized> Search<R> {
    pub fn new(rules: Box<R>, memory: usize) -> Search<R> {
        let (meter, table) = (Meter::default(), Table::new(memory));
        Search { rules, meter, table, moves: Vec::new(), children: Vec::new() }
    }

    /// Every legal move, the most promising first.
    pub fn ordered_moves(&mut self, position: &R::Position) -> Result<Vec<Move>, Stop> {
        let mut moves = Vec::new();
        self.rules.moves(position, &mut moves)?;
        if self.rules.tuning().looks_ahead {
            for (rank, play) in &mut moves {
                if let After::Open(child) = self.rules.play(position, *play)? {
                    *rank += self.rules.promise(&child);
                }
            }
        }
        sort_by_rank(&mut moves);
        Ok(moves.into_iter().map(|(_, play)| play).collect())
    }

    pub fn reaches(&mut self, position: &R::Position, target: Score) -> Result<bool, Halt> {
        self.moves.clear();
        self.children.clear();
        self.visit(position, target)
    }

    fn visit(&mut self, position: &R::Position, target: Score) -> Result<bool, Halt> {
        match self.evaluate(position, target)? {
            Evaluation::Known(reached) => Ok(reached),
            Evaluation::Open(key) => self.search(position, key, target),
        }
    }

    #[inline(always)]
    fn evaluate(
        &mut self,
        position: &R::Position,
        target: Score,
    ) -> Result<Evaluation<R::Key>, Stop> {
        let left = self.rules.left(position);
        if target > left || target <= -left {
            return Ok(Evaluation::Known(target <= 0));
        }
        self.rules.evaluate(position, target)
    }

    fn search(&mut self, position: &R::Position, key: R::Key, target: Score) -> Result<bool, Halt> {
        if let Some(reached) = self.table.reaches(&key, target) {
            return Ok(reached);
        }
        let spent = self.meter.spent;
        self.meter.tick(self.rules.tuning().pace)?;
        let (first_move, first_child) = (self.moves.len(), self.children.len());
        let reached = self.rules.candidates(position, target, &mut self.moves)?
            || match self.rules.tuning().looks_ahead {
                true => self.try_children(position, first_move, target)?,
                false => self.try_moves(position, first_move, target)?,
            };
        self.moves.truncate(first_move);
        self.children.truncate(first_child);
        self.table.store(key, target, reached, self.meter.spent - spent);
        Ok(reached)
    }

    fn try_moves(&mut self, from: &R::Position, first: usize, target: Score) -> Result<bool, Halt> {
        sort_by_rank(&mut self.moves[first..]);
        for index in first..self.moves.len() {
            let reached = match self.rules.play(from, self.moves[index].1)? {
                After::Over(score) => score >= target,
                After::Open(child) => !self.visit(&child, 1 - target)?,
            };
            if reached {
                return Ok(true);
            }
            // Moves that static evaluation settles aren't counted, and there may be a million of them.
            if index % 64 == 63 {
                self.meter.budget.check()?;
            }
        }
        Ok(false)
    }

    /// Searches no child until it is clear that none settles the matter at sight.
    fn try_children(
        &mut self,
        from: &R::Position,
        first_move: usize,
        target: Score,
    ) -> Result<bool, Halt> {
        let first = self.children.len();
        for index in first_move..self.moves.len() {
            let (rank, play) = self.moves[index];
            match self.rules.play(from, play)? {
                After::Over(score) if score >= target => return Ok(true),
                After::Over(_) => {}
                After::Open(child) => match self.evaluate(&child, 1 - target)? {
                    Evaluation::Known(false) => return Ok(true),
                    Evaluation::Known(true) => {}
                    Evaluation::Open(key) => {
                        self.children.push((rank + self.rules.promise(&child), child, key));
                    }
                },
            }
        }
        let children = &mut self.children[first..];
        std::hint::black_box(children.iter().fold(0, |all, (.., key)| all ^ self.table.touch(key)));
        if children.iter().any(|(.., key)| self.table.reaches(key, 1 - target) == Some(false)) {
            return Ok(true);
        }
        // The first child usually settles it, so the rest aren't sorted in advance.
        while let Some(best) = (first..self.children.len()).max_by_key(|&at| self.children[at].0) {
            let (_, child, key) = self.children.swap_remove(best);
            if !self.search(&child, key, 1 - target)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
