//! What games that are won by filling a line have in common, whether or not their stones fall.

use super::bits::Bits;
use super::position::Position;
use super::rules::{After, Evaluation, Score};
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

impl<const N: usize> Lines<N> {
    pub fn new(game: &Description, lines: &[Vec<Vec<u32>>; 2]) -> Lines<N> {
        let empty = Bits::of(&game.empty);
        let kinds = [game.own_stone, 1 - game.own_stone];
        let stones = kinds.map(|kind| Bits::of(&game.stones[kind as usize]));
        let mut start = Position { stones, left: game.empty.len() as i32, ..Position::default() };
        let shapes = [0, 1].map(|seat| Shapes::new(&lines[start.seat(seat)]));
        start.threats =
            [0, 1].map(|player| shapes[start.seat(player)].completions(stones[player]) & empty);
        Lines {
            board: empty | stones[0] | stones[1],
            shapes,
            stones: [0, 1].map(|seat| kinds[start.seat(seat)]),
            symmetry: Symmetry::new(game),
            start,
        }
    }

    #[inline]
    pub fn empty(&self, position: &Position<N>) -> Bits<N> {
        self.board - position.taken()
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
            last_cell: play.cell,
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
    pub fn key(&self, position: &Position<N>, target: Score) -> Evaluation<[Bits<N>; 2]> {
        let [mine, theirs] = position.stones;
        let my_lines = self.shapes(position, 0).covered_in(self.board - theirs);
        let their_lines = self.shapes(position, 1).covered_in(self.board - mine);
        if (if target > 0 { my_lines } else { their_lines }).is_empty() {
            return Evaluation::Known(target <= 0);
        }
        let key = [mine | (theirs - their_lines), theirs | (mine - my_lines)];
        Evaluation::Open(self.symmetry.least(key, position.left))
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
