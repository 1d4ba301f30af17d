//! One scale for all rules, from the rounds in which a puzzle is solved.

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::board::{Place, Solution};
use puz_language::puzzle::Puzzle;

use super::model::Grounding;
use crate::deduce::{CEILINGS, Climb, DiagramCache, Ladder, Round, WORTH_LOOKING};

/// Moves that are as easy as this add nothing to a score.
const GLANCE: u32 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Easy,
    Medium,
    Hard,
    Fiendish,
}

impl Grade {
    pub const NAMES: [(&str, Grade); 4] = [
        ("easy", Grade::Easy),
        ("medium", Grade::Medium),
        ("hard", Grade::Hard),
        ("fiendish", Grade::Fiendish),
    ];

    pub fn name(self) -> &'static str {
        Grade::NAMES[self as usize].0
    }
}

/// How hard the rounds so far were. It never falls as more are added.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rating {
    hardest: u32,
    /// The squares of the efforts past `GLANCE`. Each counts for less if many moves were open.
    burden: f64,
    /// What it cost to find them, counted alike on every machine. Only `rate` keeps it.
    pub(crate) work: u64,
}

impl Rating {
    pub(super) fn add(&mut self, round: Round) {
        self.hardest = self.hardest.max(round.effort);
        // Products, quotients and square roots are exact to the last bit on every platform.
        let excess = f64::from(round.effort.saturating_sub(GLANCE));
        self.burden += excess * excess / (round.moves as f64).sqrt().sqrt();
    }

    pub fn score(self) -> u64 {
        u64::from(self.hardest) + self.burden.sqrt().round() as u64
    }

    pub fn grade(self) -> Grade {
        Grade::NAMES[CEILINGS.partition_point(|&ceiling| ceiling < self.hardest)].1
    }
}

/// How closely a puzzle that may be too hard is looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Care {
    Full,
    /// It counts as too hard if short looks don't solve it, which is much quicker to find out.
    Hasty,
    /// Any move will do that is no harder than an earlier one. The grade is nearly always the same.
    Brisk,
}

#[derive(Clone, Debug)]
pub enum Rated {
    /// Steps of the grade asked for lead to the solution, so it is the only one.
    Within(Rating),
    /// They leave these places open, and so many wrong answers not ruled out.
    Beyond { open: Vec<Place>, options: usize },
}

/// Rates a puzzle that has this `solution`, without putting any step into words, and stops where
/// it would need a step past the grade `most`, or one at the very top of `Hard`. For `Fiendish`, it
/// must have no other solution.
pub fn rate(
    puzzle: &Puzzle,
    solution: &Solution,
    most: Grade,
    care: Care,
    cache: &mut DiagramCache,
    budget: &Budget,
) -> Result<Rated, Failure> {
    let grounding = Grounding::for_steps(puzzle, budget)?;
    let network = grounding.network(puzzle, solution, cache, budget)?;
    // The costliest look finds only the very hardest of the hard steps.
    let ceiling = if most == Grade::Hard { WORTH_LOOKING[2] } else { CEILINGS[most as usize] };
    let beyond = |ladder: &Ladder| {
        let (open, options) = ladder.remains();
        Ok(Rated::Beyond { open, options })
    };
    if care == Care::Hasty && most < Grade::Fiendish {
        let mut ladder = Ladder::new(&network, false, budget)?;
        if !ladder.rush(ceiling)? {
            return beyond(&ladder);
        }
    }
    let (mut ladder, mut rating) = (Ladder::new(&network, false, budget)?, Rating::default());
    ladder.is_brisk = care == Care::Brisk;
    loop {
        match ladder.climb(ceiling)? {
            Climb::Round(round) => rating.add(round),
            Climb::Solved => {
                return Ok(Rated::Within(Rating { work: ladder.state.work, ..rating }));
            }
            Climb::Stuck => return beyond(&ladder),
        }
    }
}
