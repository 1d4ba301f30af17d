//! A sum times a small number is compared case by case, as a plain sum for each value of that number.
//!
//! Multiplying out takes a gate for each two bits, and leaves bounds that say little. Sound because
//! the number has exactly one of its values (Shannon expansion).

use super::deferred::Deferred;
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::number::{self, arithmetic, relation};
use crate::ground::symbolic::Symbolic;
use crate::model::Bit;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "product-by-cases",
    summary: "compares a sum times a small number for each value of that number",
    preserves: Preserves::EVERYTHING,
};

const MOST_CASES: usize = 16;

/// The product, left to wait, if one factor is a sum and the other has few values.
pub fn deferred(circuit: &Circuit, first: &Symbolic, second: &Symbolic) -> Option<Symbolic> {
    let is_small = |factor: &Symbolic| {
        let axes = relation::axes(circuit, [factor]);
        axes.is_some_and(|axes| axes.len() == 1 && number::size(circuit, axes[0]) <= MOST_CASES)
    };
    let mut orders = [[first, second], [second, first]].into_iter();
    let factors =
        orders.find(|[small, sum]| matches!(sum, Symbolic::Linear(_)) && is_small(small))?;
    circuit
        .optimiser
        .allows(&REWRITE)
        .then(|| Deferred::Product(factors.map(Symbolic::clone)).into())
}

/// That `holds` of two numbers, if either is such a product.
pub fn compare(
    circuit: &mut Circuit,
    sides: [&Symbolic; 2],
    holds: &dyn Fn(&mut Circuit, [&Symbolic; 2]) -> Grounded<Bit>,
) -> Grounded<Option<Bit>> {
    let product = sides.iter().enumerate().find_map(|(side, number)| match number {
        Symbolic::Deferred(deferred) if let Deferred::Product(factors) = &**deferred => {
            Some((side, factors))
        }
        _ => None,
    });
    let Some((side, [small, sum])) = product else { return Ok(None) };
    circuit.rewrites(&REWRITE);
    let mut conditions = Vec::new();
    for (value, bit) in number::all_number_cases(circuit, small)? {
        let multiple = arithmetic::multiply(circuit, &Symbolic::number(value), sum)?;
        let mut sides = sides;
        sides[side] = &multiple;
        let holds = holds(circuit, sides)?;
        conditions.push(circuit.model.or(!bit, holds));
    }
    Ok(Some(circuit.model.all(conditions)))
}
