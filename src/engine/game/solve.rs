//! Narrows a position's score by a series of null-window searches, as MTD(f) does, and finds the
//! moves that reach it.

use std::time::Duration;

use puz_base::budget::{Budget, Stop};

use super::rules::{After, Rules, Score};
use super::search::{Halt, Search, within_effort};
use super::{Analysis, Fate, MOST_CELLS, Move, Solver, Strength};

pub const FIRST_EFFORT: u64 = 64;
/// The search recurses, so it looks no further ahead than this.
const DEEPEST: i32 = MOST_CELLS as i32;
/// With more empty cells than this, only a short win is likely to be found.
const OPEN_BOARD: i32 = 64;

/// What is proved of a score. Both ends are included.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub lower: Score,
    pub upper: Score,
    left: i32,
    mover_wins: bool,
}

impl Bounds {
    pub fn new<R: Rules + ?Sized>(rules: &R, position: &R::Position) -> Bounds {
        let (left, mover_wins) = (rules.left(position), rules.tuning().mover_wins);
        let mut bounds = Bounds { lower: -left, upper: left, left, mover_wins };
        bounds.learn(-left, true);
        bounds
    }

    fn learn(&mut self, target: Score, reached: bool) {
        // If only the mover can win, each player's wins come at every other ply.
        let impossible = |score: Score| {
            self.mover_wins && score != 0 && ((self.left - score) % 2 == 0) != (score > 0)
        };
        if reached {
            self.lower = target + Score::from(impossible(target));
        } else {
            self.upper = target - 1 - Score::from(impossible(target - 1));
        }
    }

    pub fn settled(self, strength: Strength) -> bool {
        match strength {
            Strength::Weak => self.lower.signum() == self.upper.signum(),
            Strength::Strong => self.lower == self.upper,
        }
    }

    /// The question about the soonest end that is still possible.
    fn nearest(self) -> Score {
        if self.upper > -self.lower { self.upper } else { self.lower + 1 }
    }

    /// The question that tells the most.
    fn decisive(self) -> Score {
        match (self.lower, self.upper) {
            (..=0, 1..) => 1,
            (..0, 0) => 0,
            (lower, upper) => (lower + upper + 1).div_euclid(2),
        }
    }

    fn too_deep(self, target: Score) -> bool {
        self.left - target.abs() > DEEPEST
    }
}

impl<R: Rules + ?Sized> Search<R> {
    /// Spends about `effort` positions on the bounds. Looking for a short win and searching to the
    /// end each get a share, as either may be hopeless where the other is quick.
    pub fn narrow(
        &mut self,
        position: &R::Position,
        bounds: &mut Bounds,
        strength: Strength,
        effort: u64,
    ) -> Result<(), Stop> {
        if bounds.too_deep(bounds.nearest()) {
            return Err(Stop::Memory);
        }
        let (near, far) = match bounds.left > OPEN_BOARD {
            true => (effort, effort / 8),
            false => (effort / 4, effort),
        };
        for (effort, question) in [(near, Bounds::nearest as fn(_) -> _), (far, Bounds::decisive)] {
            self.meter.allow(effort);
            while !bounds.settled(strength) && !bounds.too_deep(question(*bounds)) {
                let target = question(*bounds);
                let Some(reached) = within_effort(self.reaches(position, target))? else { break };
                bounds.learn(target, reached);
            }
        }
        for (player, target) in [(0, 1), (1, 0)] {
            self.meter.allow(far.saturating_mul(4));
            if (bounds.lower < target && target <= bounds.upper)
                && within_effort(self.rules.cannot_win(position, player, &mut self.meter))?
                    == Some(true)
            {
                bounds.learn(target, player == 1);
            }
        }
        Ok(())
    }

    fn bounds(&mut self, position: &R::Position, strength: Strength) -> Result<Bounds, Stop> {
        let mut bounds = Bounds::new(&*self.rules, position);
        let mut effort = FIRST_EFFORT;
        while !bounds.settled(strength) {
            self.narrow(position, &mut bounds, strength, effort)?;
            effort = effort.saturating_mul(2);
        }
        Ok(bounds)
    }

    /// Whether a move reaches the target, if that can be told in about `effort` positions.
    pub fn move_reaches(
        &mut self,
        position: &R::Position,
        play: Move,
        target: Score,
        effort: u64,
    ) -> Result<Option<bool>, Stop> {
        let child = match self.rules.play(position, play)? {
            After::Over(score) => return Ok(Some(score >= target)),
            After::Open(child) => child,
        };
        self.meter.allow(effort);
        let mut answer = self.reaches(&child, 1 - target);
        if target <= 0 && matches!(answer, Err(Halt::OutOfEffort)) {
            self.meter.allow(effort);
            if within_effort(self.rules.cannot_win(&child, 0, &mut self.meter))? == Some(true) {
                answer = Ok(false);
            }
        }
        Ok(within_effort(answer)?.map(|reached| !reached))
    }

    /// A move that reaches a target which the position is known to reach.
    pub fn move_to(&mut self, position: &R::Position, target: Score) -> Result<Move, Stop> {
        let mut moves = self.ordered_moves(position)?;
        // The table usually holds the proof of one move, so none gets much effort at first.
        let mut effort = 1;
        while moves.len() > 1 {
            let mut undecided = Vec::new();
            for play in moves {
                self.meter.budget.check()?;
                match self.move_reaches(position, play, target, effort)? {
                    Some(true) => return Ok(play),
                    Some(false) => {}
                    None => undecided.push(play),
                }
            }
            moves = undecided;
            effort = effort.saturating_mul(4);
        }
        Ok(moves[0])
    }

    /// Plays on from `first`, which is known to score `score` (or at least that, if weak).
    fn analysis(
        &mut self,
        first: Move,
        mut score: Score,
        strength: Strength,
    ) -> Result<Analysis, Stop> {
        let fate = [Fate::Loss, Fate::Draw, Fate::Win][(score.signum() + 1) as usize];
        let mut line = vec![first];
        if strength == Strength::Weak {
            return Ok(Analysis { fate, plies: None, line });
        }
        let mut position = self.rules.start();
        while let After::Open(child) = self.rules.play(&position, line[line.len() - 1])? {
            (position, score) = (child, -score);
            line.push(self.move_to(&position, score)?);
        }
        Ok(Analysis { fate, plies: Some(line.len()), line })
    }
}

impl<R: Rules + ?Sized> Solver for Search<R> {
    fn solve(&mut self, strength: Strength, budget: &Budget) -> Result<Analysis, Stop> {
        self.meter.budget = budget.clone();
        let start = self.rules.start();
        let score = self.bounds(&start, strength)?.lower;
        let first = self.move_to(&start, score)?;
        self.analysis(first, score, strength)
    }

    fn solve_move(
        &mut self,
        first: Move,
        strength: Strength,
        budget: &Budget,
    ) -> Result<Analysis, Stop> {
        self.meter.budget = budget.clone();
        budget.check()?;
        let score = match self.rules.play(&self.rules.start(), first)? {
            After::Over(score) => score,
            After::Open(child) => -self.bounds(&child, strength)?.upper,
        };
        self.analysis(first, score, strength)
    }

    fn choose(&mut self, time: Duration, budget: &Budget) -> Result<Move, Stop> {
        self.choose_within(time, budget)
    }
}
