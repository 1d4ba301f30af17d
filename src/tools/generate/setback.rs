//! Why no puzzle was made.

use puz_base::source::Diagnostic;
use puz_language::program::{Program, RuleId};

use crate::explain::Grade;

/// Why an attempt failed. The later ones got further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setback {
    Time,
    NoBoard,
    /// No board kept this convention.
    Convention(RuleId),
    Ambiguous,
    /// The grade that a puzzle had instead.
    Difficulty(Grade),
}

impl Setback {
    /// Whichever of the two came nearer to a puzzle of the grade.
    pub fn or_nearer(self, other: Setback, grade: Option<Grade>) -> Setback {
        let gap = |it: Setback| it.grades_from(grade).unwrap_or(usize::MAX);
        if gap(self) == gap(other) {
            self.max(other)
        } else {
            std::cmp::min_by_key(self, other, |&it| gap(it))
        }
    }

    pub fn grades_from(self, grade: Option<Grade>) -> Option<usize> {
        let Setback::Difficulty(found) = self else { return None };
        Some((found as usize).abs_diff(grade? as usize))
    }

    pub fn diagnostic(self, program: &Program, grade: Option<Grade>) -> Diagnostic {
        let because = |reason: &str| Diagnostic::new(format!("no puzzle was made: {reason}"));
        match self {
            Setback::Time => because("the first try took all the time")
                .hint("use a smaller `--size`, or a longer `--timeout`"),
            Setback::NoBoard => because("no board that was tried had a solution")
                .hint("the rules may not fit this `--size`, this `--symmetry`, or what is kept"),
            Setback::Convention(rule) => {
                let rule = &program.rules[rule.index()];
                let reason = because(&format!("no board that was tried could keep \"{}\"", rule.sentence));
                Diagnostic { span: Some(rule.span), ..reason }
                    .hint("use another `--size`, or change this; `drop rule \"…\"` takes a convention away")
            }
            Setback::Ambiguous => because("every board that was tried kept several solutions")
                .hint("use a smaller `--size` or a longer `--timeout`, or give the rules stronger clues"),
            Setback::Difficulty(found) => {
                let (asked, nearest) = (grade.unwrap_or(found), found.name());
                let size = if found < asked { "larger" } else { "smaller" };
                because(&format!("none came out {}, and the nearest was {nearest}", asked.name()))
                    .hint(format!("use `--difficulty {nearest}`, or a {size} `--size`"))
            }
        }
    }
}
