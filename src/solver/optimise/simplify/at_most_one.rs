//! Inputs of which no two may hold together become one at-most-one.
//!
//! The pairs that are forbidden form a graph, and to forbid each pair of a clique is to allow at
//! most one of it. If another constraint asks for at least one of the same inputs, the two become
//! an exactly-one, which is an item of an exact cover.

use puz_base::budget::Stop;
use rustc_hash::FxHashMap;

use super::facts::{Cardinality, clauses};
use super::{Simplifier, cliques};
use crate::model::{Bit, Model, Node};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "at-most-one",
    summary: "pairs that exclude each other are gathered into sets with at most one",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    let is_denied = |bit: Bit| bit.is_negated() && model.nodes[bit.node()] == Node::Input;
    let pairs = clauses(model).filter_map(|(index, bits)| match *bits {
        [first, second] if first != second && is_denied(first) && is_denied(second) => {
            Some((first.node() as u32, second.node() as u32, index))
        }
        _ => None,
    });
    let cliques = cliques::cover(&pairs.collect::<Vec<_>>(), simplifier.budget)?;
    if cliques.is_empty() {
        return Ok(());
    }
    let floors = floors(model);
    for clique in cliques {
        let bits: Vec<Bit> =
            clique.members.iter().map(|&node| Bit::of_node(node as usize)).collect();
        let floor = floors.get(&bits[..]).copied();
        let bound = simplifier.model.count_between(&bits, floor.is_some().into(), 1);
        let origin = simplifier.record(clique.labels[0]);
        simplifier.add_clause([bound], origin);
        clique.labels.into_iter().chain(floor).for_each(|index| simplifier.remove(index));
    }
    Ok(())
}

/// By their sorted bits, the constraints that exactly one of those bits would meet, and none not.
fn floors(model: &Model) -> FxHashMap<Vec<Bit>, usize> {
    let floors = clauses(model).filter_map(|(index, bits)| {
        let mut count =
            Cardinality::of(model, bits).filter(|count| count.low == 1 && count.high >= 1)?;
        count.bits.sort_unstable();
        Some((count.bits.into_vec(), index))
    });
    floors.collect()
}

#[test]
fn keeps_the_solutions() {
    super::testing::check((&REWRITE, apply), |case| {
        let bits: Vec<Bit> = (0..8).map(|_| case.input()).collect();
        for _ in 0..3 {
            let set = case.some_of(&bits);
            for (at, &first) in set.iter().enumerate() {
                set[..at].iter().for_each(|&second| case.mostly([!first, !second]));
            }
            let (low, high) = (case.random.usize(..3), case.random.usize(1..9));
            let bound =
                case.model.count_between(&set, low, high).negated_if(case.random.u8(..4) == 0);
            case.clause([bound]);
        }
    });
}
