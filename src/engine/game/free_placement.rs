//! Games that are won by filling a line, with stones placed on any empty cell.

use puz_base::budget::Stop;

use super::bits::Bits;
use super::lines::{Lines, blocking};
use super::maker_breaker::{MakerBreaker, Tally, WHOLE};
use super::position::Position;
use super::rules::{After, Evaluation, Race, Ranked, Rules, Score, Tuning};
use super::search::{Halt, Meter};
use super::{Description, Move};

pub struct FreePlacement<const N: usize> {
    lines: Lines<N>,
    /// Each player's lines, by seat.
    maker_breakers: [MakerBreaker<N>; 2],
    /// The empty cells of the lines that each player can fill in time, the mover's first.
    gaps: [Vec<Bits<N>>; 2],
    tally: Tally<N>,
    /// For each cell, the cells that would win next if it were taken.
    partners: Vec<Bits<N>>,
}

/// What a player's lines with two empty cells offer.
struct Forks<const N: usize> {
    /// The cells that make a threat.
    forcing: Bits<N>,
    /// Whether one of them makes two.
    any: bool,
    /// The cells on which the opponent would spoil all of those.
    spoilers: Bits<N>,
}

impl<const N: usize> FreePlacement<N> {
    pub fn new(game: &Description, lines: &[Vec<Vec<u32>>; 2], memory: usize) -> FreePlacement<N> {
        let shared = Lines::new(game, lines);
        FreePlacement {
            maker_breakers: [0, 1]
                .map(|seat| MakerBreaker::new(&lines[shared.start.seat(seat)], game.size, memory)),
            lines: shared,
            gaps: Default::default(),
            tally: Tally::new(game.size),
            partners: vec![Bits::NONE; game.size],
        }
    }

    fn find_gaps(&mut self, position: &Position<N>, turns: [u32; 2]) {
        for (player, gaps) in self.gaps.iter_mut().enumerate() {
            let lines = self.maker_breakers[position.seat(player)].lines.iter();
            let open = lines.filter(|line| !line.meets(position.stones[1 - player]));
            gaps.clear();
            gaps.extend(
                open.map(|&line| line - position.stones[player])
                    .filter(|gap| gap.count() <= turns[player]),
            );
        }
    }

    fn forks(&mut self, player: usize) -> Forks<N> {
        let mut forks = Forks { forcing: Bits::NONE, any: false, spoilers: Bits::ALL };
        for &gap in self.gaps[player].iter().filter(|gap| gap.count() == 2) {
            forks.forcing |= gap;
            gap.cells().for_each(|cell| self.partners[cell as usize] |= gap - Bits::one(cell));
        }
        for cell in forks.forcing.cells() {
            let partners = std::mem::take(&mut self.partners[cell as usize]);
            if partners.several() {
                let enough = if partners.count() == 2 { partners } else { Bits::NONE };
                forks.any = true;
                forks.spoilers &= enough | Bits::one(cell);
            }
        }
        forks
    }
}

impl<const N: usize> Rules for FreePlacement<N> {
    type Position = Position<N>;
    type Key = [Bits<N>; 2];

    fn tuning(&self) -> Tuning {
        Tuning { mover_wins: true, looks_ahead: N == 1, pace: 64 / N as u64 }
    }

    fn start(&self) -> Position<N> {
        self.lines.start
    }

    fn left(&self, position: &Position<N>) -> i32 {
        position.left
    }

    fn moves(&mut self, position: &Position<N>, moves: &mut Vec<Ranked>) -> Result<(), Stop> {
        self.find_gaps(position, [u32::MAX; 2]);
        let mut ranks = vec![0.0; self.partners.len()];
        // One long line is worth more than two shorter ones, and a little more if it is one's own.
        for (gaps, worth) in self.gaps.iter().zip([5e12, 4e12]) {
            for gap in gaps {
                let worth = worth * 0.25f64.powi(gap.count().min(16) as i32);
                gap.cells().for_each(|cell| ranks[cell as usize] += worth);
            }
        }
        let ranked = |cell| (ranks[cell as usize] as i64, self.lines.move_at(position, cell));
        moves.extend(self.lines.empty(position).cells().map(ranked));
        Ok(())
    }

    fn play(&mut self, position: &Position<N>, play: Move) -> Result<After<Position<N>>, Stop> {
        Ok(self.lines.play(position, play))
    }

    fn evaluate(
        &mut self,
        position: &Position<N>,
        target: Score,
    ) -> Result<Evaluation<Self::Key>, Stop> {
        let empty = self.lines.empty(position);
        Ok(match Lines::at_once(position, empty, blocking(empty, position.threats[1]), target) {
            Some(reached) => Evaluation::Known(reached),
            None => self.lines.key(position, target),
        })
    }

    fn candidates(
        &mut self,
        position: &Position<N>,
        target: Score,
        moves: &mut Vec<Ranked>,
    ) -> Result<bool, Stop> {
        if let Some(block) = position.threats[1].cells().next() {
            moves.push((0, self.lines.move_at(position, block)));
            return Ok(false);
        }
        let race = Race::new(position.left, target);
        self.find_gaps(position, race.turns());
        let (mine, theirs) = (self.forks(0), self.forks(1));
        if mine.any {
            return Ok(true);
        }
        if race.mover_attacks && race.turns()[0] <= 2 {
            return Ok(false);
        }
        self.tally.clear();
        let potential = self.tally.add(&self.gaps[race.attacker()]);
        let first_move = if race.mover_attacks { self.tally.heaviest() } else { 0 };
        if potential + first_move < WHOLE {
            return Ok(!race.mover_attacks);
        }
        self.tally.add(&self.gaps[1 - race.attacker()]);
        for cell in (self.tally.undominated() & (theirs.spoilers | mine.forcing)).cells() {
            moves.push((self.tally.weight(cell) as i64, self.lines.move_at(position, cell)));
        }
        Ok(false)
    }

    fn cannot_win(
        &mut self,
        position: &Position<N>,
        player: usize,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let (stones, empty) = (position.stones[player], self.lines.empty(position));
        let maker_breaker = &mut self.maker_breakers[position.seat(player)];
        maker_breaker.holds([stones, empty], player == 0, &self.lines.symmetry, meter)
    }
}
