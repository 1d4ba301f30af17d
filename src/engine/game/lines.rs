//! What games that are won by filling a line have in common, whether or not their stones fall.

use super::bits::Bits;
use super::rules::{After, Glance, Score};
use super::shapes::Shapes;
use super::symmetry::Symmetry;
use super::{Description, Move};

pub struct Lines<const N: usize> {
    board: Bits<N>,
    /// By the parity of the empty cells when it is that player's turn.
    shapes: [Shapes<N>; 2],
    stones: [u8; 2],
    pub symmetry: Symmetry,
    pub start: Position<N>,
}

/// Pairs start with the player to move.
#[derive(Clone, Copy)]
pub struct Position<const N: usize> {
    pub stones: [Bits<N>; 2],
    /// The empty cells that would complete a line.
    pub threats: [Bits<N>; 2],
    pub left: i32,
}

impl<const N: usize> Position<N> {
    /// Where a table by parity holds the player to move (0) or the other (1).
    pub fn seat(&self, player: usize) -> usize {
        (self.left as usize ^ player) & 1
    }
}

impl<const N: usize> Lines<N> {
    pub fn new(game: &Description, lines: &[Vec<Vec<u32>>; 2]) -> Lines<N> {
        let empty = Bits::of(&game.empty);
        let kinds = [game.own_stone, 1 - game.own_stone];
        let stones = kinds.map(|kind| Bits::of(&game.stones[kind as usize]));
        let mut start =
            Position { stones, threats: [Bits::NONE; 2], left: game.empty.len() as i32 };
        let shapes = [0, 1].map(|seat| Shapes::new(&lines[start.seat(seat)]));
        start.threats =
            [0, 1].map(|player| shapes[start.seat(player)].completions(stones[player]) & empty);
        Lines {
            board: empty | stones[0] | stones[1],
            shapes,
            stones: [0, 1].map(|seat| kinds[start.seat(seat)]),
            symmetry: Symmetry::new::<N>(game),
            start,
        }
    }

    #[inline]
    pub fn empty(&self, position: &Position<N>) -> Bits<N> {
        self.board - (position.stones[0] | position.stones[1])
    }

    #[inline]
    pub fn shapes(&self, position: &Position<N>, player: usize) -> &Shapes<N> {
        &self.shapes[position.seat(player)]
    }

    #[inline]
    pub fn move_at(&self, position: &Position<N>, cell: u32) -> Move {
        Move { cell, stone: self.stones[position.seat(0)] }
    }

    #[inline(always)]
    pub fn play(&self, position: &Position<N>, play: Move) -> After<Position<N>> {
        if position.threats[0].has(play.cell) {
            return After::Over(position.left);
        }
        if position.left == 1 {
            return After::Over(0);
        }
        let cell = Bits::one(play.cell);
        let stones = position.stones[0] | cell;
        let threats = self.shapes(position, 0).completions(stones) & (self.empty(position) - cell);
        After::Open(Position {
            stones: [position.stones[1], stones],
            threats: [position.threats[1] - cell, threats],
            left: position.left - 1,
        })
    }

    /// Whether the next two plies settle the target. `safe` are the `playable` cells after which
    /// the opponent has no win in one.
    #[inline(always)]
    pub fn at_once(
        position: &Position<N>,
        playable: Bits<N>,
        safe: Bits<N>,
        target: Score,
    ) -> Option<bool> {
        let left = position.left;
        if playable.meets(position.threats[0]) {
            Some(true)
        } else if safe.is_empty() {
            Some(1 - left >= target)
        } else if target > (left - 2).max(0) {
            Some(false)
        } else {
            (target <= (3 - left).min(0)).then_some(true)
        }
    }

    /// A stone that lies in no line which its owner can still fill only takes up room. The key
    /// gives such stones to both players, so positions that differ only in them share it.
    #[inline(always)]
    pub fn key(&self, position: &Position<N>, target: Score) -> Glance<[Bits<N>; 2]> {
        let [mine, theirs] = position.stones;
        let my_lines = self.shapes(position, 0).covered_in(self.board - theirs);
        let their_lines = self.shapes(position, 1).covered_in(self.board - mine);
        if (if target > 0 { my_lines } else { their_lines }).is_empty() {
            return Glance::Known(target <= 0);
        }
        let key = [mine | (theirs - their_lines), theirs | (mine - my_lines)];
        Glance::Open(self.symmetry.least(key, position.left))
    }
}

/// The `playable` cells that leave the opponent none of their `threats` among them.
#[inline]
pub fn blocking<const N: usize>(playable: Bits<N>, threats: Bits<N>) -> Bits<N> {
    match playable & threats {
        urgent if urgent.is_empty() => playable,
        urgent if urgent.several() => Bits::NONE,
        urgent => urgent,
    }
}
