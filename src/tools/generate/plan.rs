//! How solutions are drawn for some rules. Nothing says which way suits them, so the cheapest is
//! tried first, and each failure moves on to one that knows more of the rules.

use puz_language::program::{ExpressionKind, Role, RuleId};
use puz_language::puzzle::Puzzle;

use super::blank::Blank;
use super::relax::{Relaxation, is_clue, value_read};
use super::sketch::Style;

/// What a sketch of the solution knows of the clues.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Nothing: what the rules say of clues is left out.
    Clueless,
    /// Those that the setter has placed, as if there would be no others.
    Kept,
    /// The walls are drawn by themselves, and the sketch is then `Valueless` between them.
    WallsFirst,
    /// It chooses where clues of each kind stand, but not their numbers.
    Valueless,
    /// It chooses them whole.
    Whole,
}

pub struct Plan {
    methods: Vec<Method>,
    current: usize,
    /// How many of the preferences, from the first, sketches no longer insist on.
    waived: usize,
    /// The failures of this way of sketching, in a row, and the failures of any kind.
    flops: usize,
    failures: usize,
    /// Whether marks are laid before the solution is drawn, or else are fitted to it.
    pub lays_marks: bool,
    /// The largest number in a clue that is costly to leave open.
    pub largest: i64,
    /// How many drafts have come to nothing. Preferences count for less as this grows.
    drafts: usize,
    /// The style of the draft in hand.
    pub style: Style,
    /// Whether its solution fixes how many clues it has, so that thinning won't mend their number.
    pub has_rigid_clues: bool,
    /// The rules that a sketch obeys.
    pub sketched: Puzzle,
}

impl Plan {
    pub fn new(blank: &Blank) -> Plan {
        use Method::*;
        let board = &blank.puzzle.board;
        let methods = match (blank.has_clues, blank.walls.is_some(), board.clues.is_empty()) {
            (false, ..) => vec![Kept],
            (_, true, _) => vec![WallsFirst, Valueless, Whole],
            (_, false, true) => vec![Clueless, Valueless, Whole],
            (_, false, false) => vec![Kept, Valueless, Whole],
        };
        let mut plan = Plan {
            methods,
            current: 0,
            waived: 0,
            flops: 0,
            failures: 0,
            lays_marks: blank.lays_marks(),
            largest: board.height.max(board.width).max(9) as i64,
            drafts: 0,
            style: Style::ALL[0],
            has_rigid_clues: false,
            sketched: blank.puzzle.clone(),
        };
        plan.adopt(blank);
        plan
    }

    pub fn method(&self) -> Method {
        self.methods[self.current]
    }

    pub fn fits_marks(&self, blank: &Blank) -> bool {
        !blank.marks.is_empty() && !self.lays_marks
    }

    /// Whether two attempts may start from different boards.
    pub fn varies_board(&self, blank: &Blank) -> bool {
        blank.has_regions
            || blank.pieces.is_some()
            || !blank.marks.is_empty()
            || self.method() == Method::WallsFirst
    }

    /// Whether sketches know all of the rules, and insist on no preference.
    pub fn is_last_resort(&self, blank: &Blank) -> bool {
        self.current + 1 == self.methods.len() && self.imposed(blank).is_empty()
    }

    /// Where thinning is all that makes a puzzle harder, some solutions need too many clues, and
    /// another is quicker to come by than a climb.
    pub fn prefers_a_new_draft(&self, blank: &Blank) -> bool {
        self.drafts < 2 && blank.has_clues && !self.has_rigid_clues && !self.varies_board(blank)
    }

    /// Changes with every second failure, for choices that take turns.
    pub fn turn(&self) -> usize {
        self.failures / 2
    }

    /// How many wrong answers it is worth to come one nearer to a preference.
    pub fn fussiness(&self) -> u64 {
        8u64.checked_shr(self.drafts as u32 / 2).unwrap_or(0)
    }

    /// Notes that no solution could be drawn, or that no clues fitted those that were.
    pub fn flop(&mut self, blank: &Blank, was_sketched: bool) {
        (self.flops, self.failures) = (self.flops + 1, self.failures + 1);
        if self.flops < if self.varies_board(blank) { 3 } else { 1 } {
            return;
        }
        if !was_sketched && !self.imposed(blank).is_empty() {
            self.waived += 1;
        } else {
            self.advance(blank);
        }
        self.adopt(blank);
    }

    /// Notes that a draft was drawn.
    pub fn succeed(&mut self) {
        self.flops = 0;
    }

    /// Notes that a draft could not be brought to one solution, or to its grade.
    pub fn discard(&mut self, blank: &Blank, was_unique: bool) {
        (self.drafts, self.failures) = (self.drafts + 1, self.failures + 1);
        if !was_unique && self.drafts.is_multiple_of(8) {
            self.advance(blank);
            self.adopt(blank);
        }
    }

    fn advance(&mut self, blank: &Blank) {
        (self.current, self.waived) = ((self.current + 1) % self.methods.len(), 0);
        if self.current == 0 {
            self.lays_marks ^= !blank.marks.is_empty();
            self.largest = (2 * self.largest).min(100);
        }
    }

    /// The preferences that a sketch can see, and insists on.
    fn imposed(&self, blank: &Blank) -> Vec<RuleId> {
        let sees_clues = !matches!(self.method(), Method::Clueless | Method::Kept);
        let seen = blank.tastes.iter().filter(|it| {
            !it.is_firm && if it.reads_clues { sees_clues } else { it.reads_solution }
        });
        seen.skip(self.waived).map(|taste| taste.rule).collect()
    }

    fn adopt(&mut self, blank: &Blank) {
        self.flops = 0;
        let (written, method) = (&blank.puzzle.program, self.method());
        let (imposed, fits_marks) = (self.imposed(blank), self.fits_marks(blank));
        let is_mark = |kind: &_| matches!(kind, ExpressionKind::Marks(it) if fits_marks && blank.marks.contains(it));
        let is_value = |kind: &_| value_read(written, kind).is_some();
        let without = |is_barred, spares_distinct| Relaxation {
            definitions: &written.definitions,
            is_barred,
            spares_distinct,
        };
        let mut rules = written.rules.clone();
        for (id, rule) in (0..).map(RuleId).zip(&mut rules) {
            without(&is_mark, false).apply(&mut rule.condition);
            match method {
                Method::Kept if !rule.role.is_for_generating() => {}
                Method::Clueless | Method::Kept => {
                    without(&is_clue, false).apply(&mut rule.condition)
                }
                Method::WallsFirst | Method::Valueless => {
                    without(&is_value, true).apply(&mut rule.condition)
                }
                Method::Whole => {}
            }
            if rule.role == Role::Convention || imposed.contains(&id) {
                rule.role = Role::Rule;
            }
        }
        self.sketched.program.rules = rules;
    }
}
