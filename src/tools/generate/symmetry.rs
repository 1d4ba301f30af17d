use crate::board::{Board, Place};

/// Which places must have a clue together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symmetry {
    #[default]
    None,
    HalfTurn,
    QuarterTurn,
    /// Left against right.
    Mirror,
    /// About the diagonal from the top left corner.
    Diagonal,
}

impl Symmetry {
    pub const NAMES: [(&str, Symmetry); 5] = [
        ("none", Symmetry::None),
        ("half-turn", Symmetry::HalfTurn),
        ("quarter-turn", Symmetry::QuarterTurn),
        ("mirror", Symmetry::Mirror),
        ("diagonal", Symmetry::Diagonal),
    ];

    pub(super) fn needs_square(self) -> bool {
        matches!(self, Symmetry::QuarterTurn | Symmetry::Diagonal)
    }

    /// The place and its images, in reading order.
    pub(super) fn orbit(self, place: Place, board: &Board) -> Vec<Place> {
        let (bottom, right) = (2 * board.height as i32, 2 * board.width as i32);
        let image = |&Place { y, x, kind }: &Place| {
            let (y, x) = match self {
                Symmetry::None => (y, x),
                Symmetry::HalfTurn => (bottom - y, right - x),
                Symmetry::QuarterTurn => (x, bottom - y),
                Symmetry::Mirror => (y, right - x),
                Symmetry::Diagonal => (x, y),
            };
            Some(Place { y, x, kind })
        };
        let mut orbit: Vec<_> = std::iter::successors(Some(place), image).take(4).collect();
        orbit.sort_unstable();
        orbit.dedup();
        orbit
    }
}
