//! What `most` or `fewest` asks for, and how much is known of its optimum.

use puz_base::source::Span;

use super::Program;

/// It stands among the rules as `IsGiven(value)`, until `tools::optimum` puts a bound there.
#[derive(Clone, Debug)]
pub struct Objective {
    pub sentence: String,
    pub is_most: bool,
    /// That of its rule.
    pub span: Span,
    /// The value of the best solution that is known.
    pub best: Option<i64>,
    /// No solution is better than this.
    pub bound: Option<i64>,
    /// Whether its rule already allows just the solutions that are wanted.
    pub is_settled: bool,
}

impl Objective {
    pub fn optimum(&self) -> Option<i64> {
        self.best.filter(|_| self.is_settled)
    }

    /// A sentence on what is known, if anything is.
    pub fn words(&self) -> Option<String> {
        let Objective { sentence, best, .. } = self;
        let (best, sentence) = ((*best)?, sentence.trim_end_matches('.'));
        let (most, more) = if self.is_most { ("most", "more") } else { ("fewest", "fewer") };
        Some(match self.bound {
            _ if self.is_settled => format!("{sentence}: {best}, which is the {most}."),
            Some(bound) => format!("{sentence}: {best} so far, and never {more} than {bound}."),
            None => format!("{sentence}: {best} so far, with no bound proved."),
        })
    }
}

impl Program {
    /// Whether the rules still allow solutions that are not the best.
    pub fn has_open_objective(&self) -> bool {
        self.objective.as_ref().is_some_and(|objective| !objective.is_settled)
    }
}
