//! What the rules look like after the pass.

use puz_base::budget::Budget;
use puz_testing::load;

use crate::optimise::rewrite::rewrite;
use crate::optimise::{Optimiser, Preserves};

fn after(condition: &str, needs: Preserves) -> String {
    let text = format!(
        "grid 3 x 3\nfind shaded on cells\nlet dark = cells where shaded\nrule \"It\" {condition}\n"
    );
    let optimiser = &mut Optimiser::preserving(needs);
    let puzzle = load(&text).unwrap();
    rewrite(&puzzle.program, &puzzle.board, optimiser, &Budget::default())
        .to_string()
        .trim_end()
        .into()
}

#[test]
fn rules_come_to_their_normal_forms() {
    for (before, normal) in [
        ("not count(cells where shaded) > 0", "(every x0 in cells: not x0.shaded)"),
        ("every c in dark: c in group(first(dark), dark)", "connected(dark)"),
        (
            "every g in groups(dark): count(g) == g.height * g.width and r1c1 in g",
            "((every x0 in groups(dark): contains(x0, cell(1, 1))))",
        ),
    ] {
        assert_eq!(after(before, Preserves::VERDICT), normal);
    }
}

#[test]
fn a_not_stays_outside_what_may_be_undefined() {
    let printed = after("not some n in [min(dark.row)]: n < 2", Preserves::VERDICT);
    assert!(printed.starts_with("not (some"), "{printed}");
}

#[test]
fn the_default_keeps_each_instance_of_a_rule() {
    let printed =
        after("every g in groups(dark): r1c1 in g and count(g) < 3", Preserves::default());
    assert_eq!(printed.matches("every").count(), 1, "{printed}");
}
