use puz_base::budget::Stop;
use puz_language::grid::{Grid, Motion, Orientation, Place};
use puz_solver::ground::OpenModel;
use puz_solver::lower::search::Search;
use puz_solver::model::Bit;
use rustc_hash::FxHashMap;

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

    pub(super) fn motion(self, grid: &Grid) -> Option<Motion> {
        let (mirrored, turns) = match self {
            Symmetry::None => return None,
            Symmetry::HalfTurn => (false, grid.turns() / 2),
            Symmetry::QuarterTurn => (false, (grid.turns() == 4).then_some(1)?),
            Symmetry::Mirror => (true, 0),
            Symmetry::Diagonal => (true, grid.turns() - 1),
        };
        grid.about_the_middle(Orientation { mirrored, turns })
    }

    /// Demands that a place have a clue just if its images have.
    pub(super) fn impose(self, open: &OpenModel, search: &mut Search) -> Result<(), Stop> {
        let clues = open.clues.iter().filter(|_| self != Symmetry::None);
        let blanks = FxHashMap::from_iter(clues.clone().map(|clue| (clue.place, clue.blank)));
        for clue in clues.filter(|clue| clue.blank != Bit::TRUE) {
            let images = self.orbit(clue.place, &open.model.grid);
            for image in images.iter().filter_map(|image| blanks.get(image)) {
                search.add_clause(&[clue.blank, !*image])?;
            }
        }
        Ok(())
    }

    /// The place and its images, in reading order.
    pub(super) fn orbit(self, place: Place, grid: &Grid) -> Vec<Place> {
        let motion = self.motion(grid);
        let image = |&place: &Place| grid.moved(place, motion?);
        let mut orbit: Vec<_> = std::iter::successors(Some(place), image).take(4).collect();
        orbit.sort_unstable();
        orbit.dedup();
        orbit
    }
}
