//! What is proved of a position: for each player, in how many moves they can force a win.
//!
//! Each bound rests on a finite tree of moves that ends in finished games. None assumes anything
//! about a repetition, so it is true however the position was reached. Endless play is a draw just
//! because neither player can force a win in any number of moves.

use super::rules::Winner;
use crate::game::Strength;

pub const NEVER: u32 = u32::MAX;
/// More moves than any win takes.
pub const EVENTUALLY: u32 = NEVER - 1;

/// Both are by player, and count the moves of both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub soonest: [u32; 2],
    pub latest: [u32; 2],
}

/// Can this player force a win within so many moves?
#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub player: usize,
    pub plies: u32,
}

impl Question {
    #[inline]
    pub fn after_a_move(self) -> Question {
        Question { plies: self.plies - u32::from(self.plies != EVENTUALLY), ..self }
    }
}

impl Bounds {
    pub const UNKNOWN: Bounds = Bounds { soonest: [0; 2], latest: [NEVER; 2] };

    #[inline]
    pub fn exactly(winner: Winner, plies: u32) -> Bounds {
        let each = [0, 1].map(|player| if winner == Some(player) { plies } else { NEVER });
        Bounds { soonest: each, latest: each }
    }

    #[inline]
    pub fn answer(&self, Question { player, plies }: Question) -> Option<bool> {
        let wins = self.latest[player] <= plies;
        (wins || self.soonest[player] > plies).then_some(wins)
    }

    /// The player who is known to win.
    pub fn winner(&self) -> Winner {
        self.latest.iter().position(|&latest| latest != NEVER)
    }

    pub fn settled(&self, strength: Strength) -> bool {
        self.soonest == self.latest || strength == Strength::Weak && self.winner().is_some()
    }

    #[inline]
    pub fn meet(self, other: Bounds) -> Bounds {
        Bounds {
            soonest: [0, 1].map(|player| self.soonest[player].max(other.soonest[player])),
            latest: [0, 1].map(|player| self.latest[player].min(other.latest[player])),
        }
    }

    /// The bounds of the better of two moves, for the player who chooses between them.
    #[inline]
    pub fn best(self, other: Bounds, mover: usize) -> Bounds {
        let pick = |one: [u32; 2], other: [u32; 2]| {
            [0, 1]
                .map(|it| if it == mover { one[it].min(other[it]) } else { one[it].max(other[it]) })
        };
        Bounds {
            soonest: pick(self.soonest, other.soonest),
            latest: pick(self.latest, other.latest),
        }
    }

    /// The same, seen from one move earlier.
    #[inline]
    pub fn before(self) -> Bounds {
        let [soonest, latest] =
            [self.soonest, self.latest].map(|it| it.map(|n| n.saturating_add(1)));
        Bounds { soonest, latest }
    }
}
