//! Dots, X and V, and the values that they ban between the cells that have none.

use puz_base::ordering::Order;
use puz_base::source::Diagnostic;
use serde_json::Value as Json;

use super::Reader;
use crate::values::{integer, items};

const DIFFERENCE: i64 = 200;
const RATIO: i64 = 201;

impl Reader<'_> {
    pub(super) fn read_edge_clues(&mut self, kind: i64, json: &Json) -> Result<(), Diagnostic> {
        let width = self.draft.width;
        for clue in self.list(json, "clues")? {
            let edge =
                usize::try_from(self.number(clue, "edge")?).map_err(|_| self.damaged("edge"))?;
            let (row, column) = (edge / (2 * width) + 1, edge % width + 1);
            let cells = match edge % (2 * width) < width {
                true => vec![(row, column - 1), (row, column)],
                false => vec![(row, column), (row + 1, column)],
            };
            if !cells.iter().all(|&cell| self.draft.has_cell(cell)) {
                return Err(self.damaged("edge"));
            }
            let (name, value) = match (kind, self.number(clue, "value")?) {
                (DIFFERENCE, value) => ("white_dot", Some(value).filter(|&it| it != 1)),
                (RATIO, value) => ("black_dot", Some(value).filter(|&it| it != 2)),
                (_, 10) => ("x", None),
                (_, 5) => ("v", None),
                (_, total) => ("pair_sum", Some(total)),
            };
            self.add(name, value, cells, 2);
        }
        let banned: Option<Vec<_>> = self.list(json, "negative")?.iter().map(integer).collect();
        let mut banned = banned.ok_or_else(|| self.damaged("negative"))?;
        banned.order_by(Ord::cmp);
        if !banned.is_empty() {
            self.ban(kind, json, &banned);
        }
        Ok(())
    }

    fn ban(&mut self, kind: i64, json: &Json, banned: &[i64]) {
        let with_clues =
            |kind| self.of_type(kind).into_iter().filter(|it| !items(&it["clues"]).is_empty());
        let (own, other, switch) = match kind {
            DIFFERENCE => ("white_dot", RATIO, "overrideNegativeDifferences"),
            _ => ("black_dot", DIFFERENCE, "overrideNegativeRatios"),
        };
        let exempts = Vec::from_iter(with_clues(other).map(|it| it[switch] != false));
        let is_unclear = with_clues(kind).any(|it| !std::ptr::eq(it, json))
            || kind <= RATIO && exempts.contains(&true) && exempts.contains(&false);
        let are_all_exempt = exempts.is_empty() || exempts.contains(&true);
        let has_other_ratios =
            with_clues(RATIO).flat_map(|it| items(&it["clues"])).any(|it| it["value"] != 2);
        let values = Vec::from_iter(banned.iter().map(i64::to_string)).join(" or ");
        let pairs = match are_all_exempt {
            true => "undotted".into(),
            false => format!("neighbours_but([m.a, m.b] for m in marks({own}))"),
        };
        let source = match (kind, banned) {
            (DIFFERENCE, [1]) if are_all_exempt => "use sudoku/all-white-dots".into(),
            (RATIO, [2]) if are_all_exempt && !has_other_ratios => {
                "use sudoku/all-black-dots".into()
            }
            (DIFFERENCE, _) => format!(
                "rule \"Neighbours without a dot don't differ by {values}\"\n  \
                 no a, b in {pairs}: abs(a.digit - b.digit) in {banned:?}"
            ),
            (RATIO, _) => format!(
                "rule \"Neighbours without a dot are not in the ratio {values}\"\n  \
                 no a, b in {pairs}, ratio in {banned:?}: in_ratio(a, b, ratio)"
            ),
            (_, [5, 10]) => "use sudoku/all-xv".into(),
            _ => format!(
                "rule \"Neighbours without a sign don't add up to {values}\"\n  \
                 no pair in unsummed: worth(pair) in {banned:?}"
            ),
        };
        self.draft.add_statement(&source);
        if is_unclear {
            self.draft
                .add_guess("a negative rule spares the clues of every constraint of its kind");
        }
    }
}
