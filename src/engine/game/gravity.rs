//! Games that are won by filling a line, and whose stones fall.

use puz_base::budget::Stop;

use super::bits::Bits;
use super::lines::{Lines, blocking};
use super::position::Position;
use super::rules::{After, Evaluation, Ranked, Rules, Score, Tuning};
use super::{Description, Move};

pub struct Gravity<const N: usize> {
    lines: Lines<N>,
    drop: u32,
    floor: Bits<N>,
    /// The top cell of each stack, and every second one below it.
    upper: Bits<N>,
    /// For each cell, its whole stack, and the part above it.
    stack: Vec<Bits<N>>,
    above: Vec<Bits<N>>,
    /// For each cell, how central it is.
    worth: Vec<i64>,
}

/// The cells of each stack, from its floor up.
fn stacks(game: &Description, drop: u32, floor: &[u32]) -> Vec<Vec<u32>> {
    let mut is_raised = vec![false; game.size];
    for &cell in game.stones.iter().flatten().chain(&game.empty) {
        is_raised[cell as usize] = true;
    }
    floor.iter().for_each(|&cell| is_raised[cell as usize] = false);
    let next = |cell: &u32| cell.checked_sub(drop).filter(|&up| is_raised[up as usize]);
    floor.iter().map(|&bottom| std::iter::successors(Some(bottom), next).collect()).collect()
}

/// For each cell, how many lines it lies in.
fn lines_through(size: usize, lines: &[Vec<Vec<u32>>; 2]) -> Vec<i64> {
    let mut counts = vec![0; size];
    lines.iter().flatten().flatten().for_each(|&cell| counts[cell as usize] += 1);
    counts
}

impl<const N: usize> Gravity<N> {
    pub fn new(game: &Description, lines: &[Vec<Vec<u32>>; 2], drop: u32, floor: &[u32]) -> Self {
        let (mut stack, mut above) = (vec![Bits::NONE; game.size], vec![Bits::NONE; game.size]);
        let mut upper = Bits::NONE;
        for cells in stacks(game, drop, floor) {
            upper |= cells.iter().rev().step_by(2).copied().collect();
            for (height, &cell) in cells.iter().enumerate() {
                stack[cell as usize] = Bits::of(&cells);
                above[cell as usize] = Bits::of(&cells[height + 1..]);
            }
        }
        let (floor, worth) = (Bits::of(floor), lines_through(game.size, lines));
        Gravity { lines: Lines::new(game, lines), drop, floor, upper, stack, above, worth }
    }

    #[inline]
    fn playable(&self, position: &Position<N>) -> Bits<N> {
        let taken = position.stones[0] | position.stones[1];
        (self.floor | taken >> self.drop) & self.lines.empty(position)
    }

    #[inline]
    fn below(&self, cells: Bits<N>) -> Bits<N> {
        (cells - self.floor) << self.drop
    }

    #[inline]
    fn safe(&self, position: &Position<N>, playable: Bits<N>) -> Bits<N> {
        blocking(playable, position.threats[1]) - self.below(position.threats[1])
    }

    /// The most that the mover can score if the opponent just answers each move on top of it.
    ///
    /// That gives the opponent every second cell of each stack. Where the first of those is
    /// playable already, the opponent answers one such cell with another, so they must be even in
    /// number. If they aren't, a stack that ends at one of the opponent's threats can change step.
    #[inline]
    fn against_follow_up(&self, position: &Position<N>, playable: Bits<N>) -> Option<Score> {
        let [mine, theirs] = position.stones;
        let waiting = position.threats[1] - playable;
        let mut answers = self.upper;
        if position.left % 2 == 1 {
            answers = answers ^ self.stack[(waiting - answers).cells().last()? as usize];
        }
        let mut open = self.lines.empty(position);
        for threat in (waiting & answers).cells() {
            open -= self.above[threat as usize];
        }
        let answers = (answers & open) - playable;
        if self.lines.shapes(position, 0).fits_in(mine | (open - answers)) {
            return None;
        }
        Some(-Score::from(self.lines.shapes(position, 1).fits_in(theirs | answers)))
    }

    #[inline]
    fn add(&self, position: &Position<N>, cells: Bits<N>, moves: &mut Vec<Ranked>) {
        for cell in cells.cells() {
            moves.push((self.worth[cell as usize], self.lines.move_at(position, cell)));
        }
    }
}

impl<const N: usize> Rules for Gravity<N> {
    type Position = Position<N>;
    type Key = [Bits<N>; 2];

    #[inline]
    fn tuning(&self) -> Tuning {
        Tuning { mover_wins: true, looks_ahead: true, pace: 1024 / N as u64 }
    }

    fn start(&self) -> Position<N> {
        self.lines.start
    }

    #[inline]
    fn left(&self, position: &Position<N>) -> i32 {
        position.left
    }

    fn moves(&mut self, position: &Position<N>, moves: &mut Vec<Ranked>) -> Result<(), Stop> {
        self.add(position, self.playable(position), moves);
        Ok(())
    }

    #[inline(always)]
    fn play(&mut self, position: &Position<N>, play: Move) -> Result<After<Position<N>>, Stop> {
        Ok(self.lines.play(position, play))
    }

    #[inline(always)]
    fn evaluate(
        &mut self,
        position: &Position<N>,
        target: Score,
    ) -> Result<Evaluation<Self::Key>, Stop> {
        let playable = self.playable(position);
        let safe = self.safe(position, playable);
        if let Some(reached) = Lines::at_once(position, playable, safe, target) {
            return Ok(Evaluation::Known(reached));
        }
        if target >= 0
            && self.against_follow_up(position, playable).is_some_and(|most| most < target)
        {
            return Ok(Evaluation::Known(false));
        }
        Ok(self.lines.key(position, target))
    }

    #[inline]
    fn candidates(
        &mut self,
        position: &Position<N>,
        _target: Score,
        moves: &mut Vec<Ranked>,
    ) -> Result<bool, Stop> {
        self.add(position, self.safe(position, self.playable(position)), moves);
        Ok(false)
    }

    /// A move is worth the threats that it leaves waiting, the more if they are on cells that
    /// following up would give its player, and the fewer safe replies it leaves.
    #[inline]
    fn promise(&self, position: &Position<N>) -> i64 {
        let playable = self.playable(position);
        let waiting = position.threats[1] - playable - (position.threats[0] >> self.drop);
        let timely =
            if position.left % 2 == 0 { waiting & self.upper } else { waiting - self.upper };
        let replies = self.safe(position, playable);
        i64::from(20 * waiting.count() + 36 * timely.count()) - i64::from(12 * replies.count())
    }
}
