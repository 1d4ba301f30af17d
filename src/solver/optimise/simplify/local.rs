//! What the constraints allow of a few bits, however they put it.
//!
//! A constraint is *local* if it depends on only a few variables: inputs, and nodes that speak of
//! graphs, which are taken as free. Trying every value of the variables under the local constraints
//! that they share gives all the cases that a solution can have, and perhaps more.

use smallvec::SmallVec;

use super::facts::clauses;
use crate::model::{Bit, Demand, Graph, Model, Partial};

/// The most variables that are tried together.
const MOST_VARIABLES: usize = 9;
/// The most gates that are evaluated for each try.
const MOST_GATES: usize = 200;

/// Nodes, rising. `None` if they are too many.
type Support = Option<SmallVec<[u32; 6]>>;

pub struct Local {
    /// By node.
    supports: Vec<Support>,
    /// Each local clause once with each of its variables, and its index among the constraints. Sorted.
    clauses: Vec<(u32, usize)>,
    scratch: Partial,
}

impl Local {
    pub fn new(model: &Model) -> Local {
        let mut supports: Vec<Support> = Vec::with_capacity(model.nodes.len());
        for (index, node) in model.nodes.iter().enumerate() {
            let mut support = Some(SmallVec::new());
            model.operands(node, |bit| join(&mut support, &supports[bit.node()]));
            let is_free = index > 0 && support.as_ref().is_some_and(SmallVec::is_empty);
            supports.push(if is_free { Some(smallvec::smallvec![index as u32]) } else { support });
        }
        let mut local = Local { supports, clauses: Vec::new(), scratch: Partial::new(model) };
        let variables = |(index, bits)| {
            Some(local.support(bits)?.into_iter().map(move |variable| (variable, index)))
        };
        local.clauses = clauses(model).filter_map(variables).flatten().collect();
        local.clauses.sort_unstable();
        local
    }

    fn support(&self, bits: &[Bit]) -> Support {
        let mut support = Some(SmallVec::new());
        bits.iter().for_each(|bit| join(&mut support, &self.supports[bit.node()]));
        support
    }

    /// The values that the bits may have together, as masks, unless they depend on too much.
    pub fn cases(&mut self, model: &Model, bits: &[Bit]) -> Option<Vec<u32>> {
        let own = self.support(bits).filter(|_| bits.len() <= 32)?;
        let mut near: Vec<usize> = Vec::new();
        for &variable in &own {
            let from = self.clauses.partition_point(|entry| entry.0 < variable);
            near.extend(
                self.clauses[from..]
                    .iter()
                    .take_while(|entry| entry.0 == variable)
                    .take(64)
                    .map(|entry| entry.1),
            );
        }
        near.sort_unstable();
        // A clause that shares most of its variables with the bits says the most about them.
        let (mut variables, mut chosen) = (own.clone(), Vec::new());
        for shared in near.chunk_by(|one, other| one == other) {
            let Demand::Clause(clause) = &model.constraints[shared[0]].demand else { continue };
            let mut wider = self.support(clause).filter(|all| 2 * shared.len() > all.len());
            join(&mut wider, &Some(variables.clone()));
            if let Some(wider) = wider {
                variables = wider;
                chosen.push(&clause[..]);
            }
        }
        let gates = cone(
            model,
            chosen.iter().copied().flatten().chain(bits),
            |node| variables.contains(&(node as u32)),
            MOST_GATES,
        )?;
        let mut cases = Vec::new();
        for values in 0..1u32 << variables.len() {
            for (at, &variable) in variables.iter().enumerate() {
                self.scratch.truths[variable as usize] = Some(values >> at & 1 == 1);
            }
            gates
                .iter()
                .for_each(|&gate| self.scratch.truths[gate] = self.scratch.derive(model, gate));
            if chosen.iter().all(|clause| self.scratch.any(clause) != Some(false)) {
                let mut truths = bits.iter().rev().map(|&bit| self.scratch.truth(bit));
                cases.push(truths.try_fold(0, |mask, truth| Some(2 * mask + truth? as u32))?);
            }
        }
        cases.sort_unstable();
        cases.dedup();
        Some(cases)
    }
}

/// The nodes, rising, that the bits depend on short of the `is_leaf`, unless there are over `most`.
pub fn cone<'b>(
    model: &Model,
    bits: impl Iterator<Item = &'b Bit>,
    is_leaf: impl Fn(usize) -> bool,
    most: usize,
) -> Option<Vec<usize>> {
    let mut pending: std::collections::BinaryHeap<usize> = bits.map(|bit| bit.node()).collect();
    let mut nodes = Vec::new();
    while let Some(node) = pending.pop() {
        if node > 0 && nodes.last() != Some(&node) && !is_leaf(node) {
            (nodes.len() < most).then(|| nodes.push(node))?;
            model.operands(&model.nodes[node], |bit| pending.push(bit.node()));
        }
    }
    nodes.reverse();
    Some(nodes)
}

fn join(support: &mut Support, other: &Support) {
    let (Some(own), Some(other)) = (&mut *support, other) else { return *support = None };
    for &variable in other {
        if let Err(at) = own.binary_search(&variable) {
            own.insert(at, variable);
        }
    }
    support.take_if(|own| own.len() > MOST_VARIABLES);
}

/// What one node of a graph may be like.
#[derive(Clone, Copy)]
pub struct Degrees {
    /// Bit `n` is set if the node can be on with `n` edges.
    pub on: u32,
    /// Whether it can be off.
    pub may_be_off: bool,
}

impl Local {
    /// For each node, unless an edge's bit can hold at a node that is off, or `accept` refuses one.
    pub fn degrees(
        &mut self,
        model: &Model,
        graph: &Graph,
        accept: impl Fn(Degrees) -> bool,
    ) -> Option<Vec<Degrees>> {
        let nodes = graph.nodes.iter().zip(graph.adjacency());
        let each = nodes.map(|(&on, steps)| {
            let bits: Vec<Bit> = [on].into_iter().chain(steps.iter().map(|step| step.1)).collect();
            let mut degrees = Degrees { on: 0, may_be_off: false };
            for case in self.cases(model, &bits)? {
                match case {
                    0 => degrees.may_be_off = true,
                    _ if case & 1 == 0 => return None,
                    _ => degrees.on |= 1 << (case >> 1).count_ones(),
                }
            }
            accept(degrees).then_some(degrees)
        });
        each.collect()
    }
}
