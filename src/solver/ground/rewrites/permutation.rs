//! In a list that a rule has made distinct, a value's first position is its only one.
//!
//! `position` is then the inverse of the list, with the list's own bits. Sound wherever that rule
//! holds, and so in every solution.

use crate::ground::circuit::Circuit;
use crate::ground::symbolic::{Item, Symbolic};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "inverse-of-a-permutation",
    summary: "finds a value among distinct numbers without looking for an earlier one",
    preserves: Preserves::ANY_CLUES,
};

/// Whether the items are integers that have been demanded to differ.
pub fn are_distinct(circuit: &mut Circuit, items: &[Item]) -> bool {
    let integer = |item: &Item| match item.value {
        Symbolic::Integer(integer) | Symbolic::Symbol(integer) => Some(integer),
        _ => None,
    };
    let Some(mut integers) = items.iter().map(integer).collect::<Option<Vec<_>>>() else {
        return false;
    };
    integers.sort_unstable();
    circuit.distinct.contains(&integers) && circuit.rewrites(&REWRITE)
}
