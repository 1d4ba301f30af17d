//! Cells that must have one shape are as many.
//!
//! Shapes can be compared only once both sets of cells are settled. Their sizes propagate long
//! before: a set that has grown too large, or has too little room left, fails at once and with a
//! short reason.

use std::collections::BTreeMap;

use puz_base::budget::Stop;
use rustc_hash::FxHashMap;

use super::Simplifier;
use super::facts::clauses;
use crate::model::{Bit, Measure, MeasureId, Model, Node, Outline, Sum, Term};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "same-size",
    summary: "cells that must have one shape are as many",
    preserves: Preserves::ANY_CLUES,
};

enum Size {
    /// A constant, and how many of some bits hold.
    Count(i64, Vec<Bit>),
    /// The weight of a node's group.
    Weight(MeasureId, u32),
}

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    // A shape that only has to differ says nothing of sizes.
    let demanded =
        clauses(model).filter(|_| !model.oracles.is_empty()).flat_map(|(index, bits)| {
            bits.iter().filter(|bit| !bit.is_negated()).filter_map(move |&bit| {
                match model.nodes[bit.node()] {
                    Node::Oracle(id) => Some((index, bit, id)),
                    _ => None,
                }
            })
        });
    let demanded: Vec<_> = demanded.collect();
    if demanded.is_empty() {
        return Ok(());
    }
    let mut measures: FxHashMap<Measure, MeasureId> =
        model.measures.iter().cloned().zip((0..).map(MeasureId)).collect();
    for (index, same_shape, id) in demanded {
        simplifier.budget.check()?;
        let model = &mut *simplifier.model;
        let Some(outlines) = model.oracles[id.index()].outlines() else { continue };
        let [Some(first), Some(second)] = outlines.map(|it| size(model, &mut measures, it)) else {
            continue;
        };
        let Some(conditions) = equal(model, first, second) else { continue };
        let origin = simplifier.record(index);
        conditions.into_iter().for_each(|bit| simplifier.add_clause([!same_shape, bit], origin));
    }
    Ok(())
}

/// `None` if a cell could stand twice, or there are several starts.
fn size(
    model: &mut Model,
    measures: &mut FxHashMap<Measure, MeasureId>,
    outline: Outline,
) -> Option<Size> {
    match outline {
        Outline::Known(shape) => Some(Size::Count(shape.points().len() as i64, Vec::new())),
        Outline::Listed(cells) => cells
            .is_sorted_by(|one, other| one.0 < other.0)
            .then(|| Size::Count(0, cells.iter().map(|cell| cell.1).collect())),
        Outline::Group { graph, starts, cells } => {
            let [start] = starts[..] else { return None };
            cells.is_sorted_by(|one, other| one.0 < other.0 && one.1 < other.1).then_some(())?;
            let weights = cells
                .iter()
                .filter(|cell| cell.2 != Bit::FALSE)
                .map(|&(node, _, bit)| (node, bit, 1))
                .collect();
            let measure = measures
                .entry(Measure { graph, weights })
                .or_insert_with_key(|it| model.add_measure(it.clone()));
            Some(Size::Weight(*measure, start))
        }
    }
}

/// Bits that all hold if the sizes are equal, where there are plain ones.
fn equal(model: &mut Model, first: Size, second: Size) -> Option<Vec<Bit>> {
    match (first, second) {
        (Size::Weight(measure, one), Size::Weight(same, other)) => (measure == same
            && one != other)
            .then(|| vec![model.node(Node::SameWeight(measure, one.min(other), one.max(other)))]),
        (Size::Weight(measure, start), Size::Count(size, bits))
        | (Size::Count(size, bits), Size::Weight(measure, start)) => {
            let mut weighs = |weight: i64| {
                model.node(Node::Weighs { measure, starts: [start][..].into(), weight })
            };
            (bits.is_empty() && size > 0).then(|| vec![weighs(size), !weighs(size + 1)])
        }
        (Size::Count(one, added), Size::Count(other, taken)) => {
            // The difference, by node. A negated bit counts as one less its node.
            let (mut total, mut factors) = (other - one, BTreeMap::<usize, i64>::new());
            for (bit, sign) in
                added.iter().map(|&bit| (bit, 1)).chain(taken.iter().map(|&bit| (bit, -1)))
            {
                total -= sign * i64::from(bit.is_negated());
                *factors.entry(bit.node()).or_default() +=
                    if bit.is_negated() { -sign } else { sign };
            }
            total -= factors.remove(&Bit::TRUE.node()).unwrap_or(0);
            total -= factors.values().filter(|&&factor| factor < 0).sum::<i64>();
            let terms = factors.into_iter().filter(|term| term.1 != 0);
            let terms: Vec<_> = terms
                .map(|(node, factor)| {
                    (Term::Bit(Bit::of_node(node).negated_if(factor < 0)), factor.abs())
                })
                .collect();
            let is_possible = (0..=terms.iter().map(|term| term.1).sum()).contains(&total);
            Some(vec![match is_possible && !terms.is_empty() {
                true => model.node(Node::Sum(Box::new(Sum { terms, low: total, high: total }))),
                false => Bit::constant(is_possible),
            }])
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Graph, Oracle, OracleId};

    /// The weakest comparison of shapes that the rewrite must be right for: that of sizes.
    #[derive(Debug)]
    struct AsMany(Graph, [Outline; 2], Vec<Bit>);

    impl Oracle for AsMany {
        fn support(&self) -> Vec<Bit> {
            self.2.clone()
        }

        fn decide(&self, read: &mut dyn FnMut(Bit) -> Option<bool>) -> Option<bool> {
            let read = std::cell::RefCell::new(read);
            let holds = |bit: Bit| (read.borrow_mut())(bit) == Some(true);
            let leaders = self.0.leaders(&holds);
            let [one, other] = self.1.each_ref().map(|outline| match outline {
                Outline::Listed(cells) => cells.iter().filter(|cell| holds(cell.1)).count(),
                Outline::Group { starts, .. } => leaders
                    .iter()
                    .filter(|it| it.is_some() && **it == leaders[starts[0] as usize])
                    .count(),
                Outline::Known(shape) => shape.points().len(),
            });
            Some(one == other)
        }

        fn outlines(&self) -> Option<[Outline; 2]> {
            Some(self.1.clone())
        }
    }

    #[test]
    fn keeps_the_solutions() {
        super::super::testing::check((&REWRITE, apply), |case| {
            let id = case.node_graph(2, 4);
            let graph = case.model.graphs[0].clone();
            let outlines = [(); 2].map(|()| {
                let places = case.some_of(&graph.places);
                match case.random.u8(..5) {
                    0 => Outline::Known(case.model.grid.shape(&places).into()),
                    1 | 2 => {
                        let bits = [&graph.nodes[..], &[Bit::TRUE]].concat();
                        Outline::Listed(
                            places
                                .iter()
                                .map(|&place| {
                                    (place, case.pick(&bits).negated_if(case.random.bool()))
                                })
                                .collect(),
                        )
                    }
                    _ => {
                        let cells =
                            (0..).zip(&graph.places).map(|(node, &place)| (node, place, Bit::TRUE));
                        Outline::Group {
                            graph: id,
                            starts: vec![case.random.u32(..7)],
                            cells: cells.collect(),
                        }
                    }
                }
            });
            let support = graph.nodes.clone();
            case.model.oracles.push(std::sync::Arc::new(AsMany(graph, outlines, support)));
            let same = case.model.node(Node::Oracle(OracleId(0)));
            case.clause([same]);
        });
    }
}
