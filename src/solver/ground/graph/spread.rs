//! Grounds a demand on every member of a group, only as far as the group can spread.
//!
//! A place of which the demand is known to be false can't be in the group. Nor can any that lies
//! wholly behind such places, so nothing need be said of those.

use std::rc::Rc;

use smallvec::SmallVec;

use super::group::{self, Group};
use crate::ground::circuit::Grounded;
use crate::ground::circuit::definedness::Partial;
use crate::ground::symbolic::Item;
use crate::model::{Bit, Node};

pub type Neighbours = Rc<[SmallVec<[u32; 4]>]>;

/// `demand` gets each item that might be in the group, and says whether it can be.
pub fn spread<'a, P: Partial<'a>>(
    builder: &mut P,
    group: &Group,
    mut demand: impl FnMut(&mut P, &Item) -> Grounded<bool>,
) -> Grounded<()> {
    let circuit = builder.circuit();
    let id = group.members.graph;
    let graph = &circuit.model.graphs[id.index()];
    let neighbours = circuit.graphs.details[id.index()].neighbours.get_or_insert_with(|| {
        let mut neighbours = vec![SmallVec::new(); graph.nodes.len()];
        for &(first, second, _) in &graph.edges {
            neighbours[first as usize].push(second);
            neighbours[second as usize].push(first);
        }
        neighbours.into()
    });
    let neighbours = neighbours.clone();
    let mut seen = vec![false; neighbours.len()];
    let mut pending = std::collections::VecDeque::from_iter(group.starts.iter().copied());
    while let Some(node) = pending.pop_front() {
        if std::mem::replace(&mut seen[node as usize], true) {
            continue;
        }
        let circuit = builder.circuit();
        circuit.spend(group.starts.len())?;
        let value = group.members.items[node as usize].value.clone();
        let item = Item { guard: group::reaches(circuit, group, node)?, value };
        if let (Bit::FALSE, &[start]) = (item.guard, &group.starts[..]) {
            // Said outright, this also stops the lowering from following the group any further.
            let together = circuit.model.node(Node::Together(id, start, node));
            circuit.assert(!together, &[]);
        } else if demand(builder, &item)? {
            pending.extend(&neighbours[node as usize]);
        }
    }
    Ok(())
}
