//! The normal form that the other rewrites read: what is asserted, and what is said of a graph,
//! stands directly in a clause.
//!
//! An `or` within a clause joins the clause, and a clause with an `and` in it becomes one clause
//! for each operand. Both are laws of logic. Inside a longer clause only gates that speak of a
//! graph are opened, since a gate that many clauses share is better left whole.

use puz_base::budget::Stop;
use smallvec::SmallVec;

use super::Simplifier;
use super::facts::clauses;
use crate::model::{Bit, Model, Node};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "flatten",
    summary: "conditions within conditions are taken apart",
    preserves: Preserves::EVERYTHING,
};

/// A clause longer than this is not copied for each operand of an `and`, nor made any longer.
const LONGEST_COPIED: usize = 4;

type Clause = SmallVec<[Bit; 4]>;

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    let on_graph = speaks_of_graph(model);
    let nested = clauses(model).filter(|(_, bits)| gate_to_open(model, &on_graph, bits).is_some());
    let nested: Vec<(usize, Clause)> = nested.map(|(index, bits)| (index, bits.into())).collect();
    // Gates share operands, so opening them all could take exponential room.
    let mut allowance = 8 * (model.nodes.len() + model.constraints.len());
    for (index, clause) in nested {
        simplifier.budget.check()?;
        let origin = simplifier.origin(index);
        simplifier.remove(index);
        let mut pending = vec![clause];
        while let Some(mut clause) = pending.pop() {
            match gate_to_open(simplifier.model, &on_graph, &clause) {
                Some((at, parts)) if parts.len() <= allowance => {
                    allowance -= parts.len();
                    if clause.remove(at).is_negated() {
                        clause.extend(parts.iter().map(|&part| !part));
                        pending.push(clause);
                    } else {
                        let with = |&part: &Bit| clause.iter().copied().chain([part]).collect();
                        pending.extend(parts.iter().rev().map(with));
                    }
                }
                _ => simplifier.add_clause(clause, origin),
            }
        }
    }
    Ok(())
}

/// By node, whether it speaks of a graph, or is an `and` of one that does. Empty if none can.
fn speaks_of_graph(model: &Model) -> Vec<bool> {
    let mut speaks: Vec<bool> = Vec::new();
    for node in model.nodes.iter().filter(|_| !model.graphs.is_empty()) {
        speaks.push(match node {
            Node::And(parts) => parts.iter().any(|part| speaks[part.node()]),
            _ => model.graph_of(node).is_some(),
        });
    }
    speaks
}

/// The position in the clause of a gate to open, and its operands.
fn gate_to_open<'m>(
    model: &'m Model,
    on_graph: &[bool],
    clause: &[Bit],
) -> Option<(usize, &'m [Bit])> {
    let is_wanted = |bit: &Bit| clause.len() == 1 || on_graph.get(bit.node()) == Some(&true);
    let mut wanted = clause.iter().enumerate().filter(|(_, bit)| is_wanted(bit));
    let (at, bit) = wanted.next().filter(|_| clause.len() <= LONGEST_COPIED)?;
    match (&model.nodes[bit.node()], wanted.next()) {
        (Node::And(parts), None) => Some((at, parts)),
        _ => None,
    }
}

#[test]
fn keeps_the_solutions() {
    super::testing::check((&REWRITE, apply), |case| {
        let graph = case.node_graph(2, 3);
        let mut bits = case.model.answer.clone();
        bits.push(case.model.node(Node::Connected(graph)));
        for _ in 0..6 {
            let parts =
                [(); 3].map(|()| case.pick(&bits[bits.len() - 5..]).negated_if(case.random.bool()));
            bits.push(case.model.all(parts).negated_if(case.random.bool()));
        }
        case.clause([bits[bits.len() - 1]]);
        case.clause([bits[0], bits[bits.len() - 3]]);
    });
}
