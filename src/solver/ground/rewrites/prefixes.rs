//! Conditions that each add one more thing to another become a chain of two-input gates.
//!
//! "Nothing between here and there is shaded", asked of each cell of a row, is then the same circuit
//! as `while`: linear in size, with each gate implying the one before. Sound because `and` is
//! associative.

use puz_base::ordering::Order;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::ground::circuit::{Circuit, Grounded};
use crate::model::{Bit, Model, Node};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "shared-prefixes",
    summary: "builds conditions along a line each on the one before",
    preserves: Preserves::EVERYTHING,
};

/// Conjunctions shorter than this are not worth sharing.
const SHORTEST: usize = 3;

pub fn share(circuit: &mut Circuit, bits: &mut [Bit]) -> Grounded<()> {
    let model = &circuit.model;
    let is_long = |&bit: &Bit| {
        inputs(model, bit).iter().chain([&bit]).any(|&part| inputs(model, part).len() >= SHORTEST)
    };
    if bits.len() < SHORTEST || !circuit.optimiser.allows(&REWRITE) || !bits.iter().any(is_long) {
        return Ok(());
    }
    let flat = |&bit: &Bit| {
        let parts = inputs(&circuit.model, bit).into_iter();
        let mut all: Vec<_> = parts.flat_map(|part| inputs(&circuit.model, part)).collect();
        all.sort_unstable();
        all.dedup();
        all
    };
    let mut sets: Vec<_> = bits.iter().map(flat).zip(0..).collect();
    sets.order_by_key(|(set, _)| set.len());
    // A set's hash is the sum of its members', so that one member can be taken out of it.
    let hash = |bit: &Bit| {
        std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, bit)
            .rotate_left(23)
            .wrapping_mul(0x9e37_79b9)
    };
    let mut seen = FxHashMap::<u64, (&[Bit], Bit)>::default();
    for (set, at) in &sets {
        circuit.spend(set.len())?;
        let whole = set.iter().map(hash).fold(0, u64::wrapping_add);
        let shorter = set.iter().find_map(|last| {
            let (others, bit) = seen.get(&whole.wrapping_sub(hash(last)))?;
            set.iter().filter(|&part| part != last).eq(*others).then_some((*bit, *last))
        });
        if let Some((before, last)) = shorter {
            circuit.rewrites(&REWRITE);
            bits[*at] = circuit.model.and(before, last);
        }
        seen.insert(whole, (set, bits[*at]));
    }
    Ok(())
}

/// The bits of which `bit` is the conjunction: itself, unless it is an `and`.
fn inputs(model: &Model, bit: Bit) -> SmallVec<[Bit; 4]> {
    match &model.nodes[bit.node()] {
        Node::And(parts) if !bit.is_negated() => parts.clone(),
        _ => smallvec![bit],
    }
}
