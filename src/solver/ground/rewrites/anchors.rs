//! Where every group holds a marked place, its *anchor*, a rule about groups is asked only there.
//!
//! If a group holds just one, the anchors are in step with the groups: counting groups is counting
//! anchors, and a filter that leaves only anchors leaves only the group's own. Sound because the
//! bounds on the anchors of a group follow from a rule, and are demanded here at every node.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::deferred;
use super::tallies::{self, Weighed};
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::graph::group::{self, Group, Groups, Members};
use crate::ground::graph::{self};
use crate::ground::rules::Grounder;
use crate::ground::symbolic::{Item, Symbolic};
use crate::model::{Bit, Graph, GraphId, Node};
use crate::optimise::rewrite::Bounds;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "anchored-groups",
    summary: "asks about each group at the clue that it must hold",
    preserves: Preserves::SOLUTIONS,
};

pub struct Anchors {
    /// By node.
    is_anchor: Vec<bool>,
    pub is_single: bool,
    /// A union-find forest of the nodes that rules have tied together. Anchors stay roots.
    parents: Vec<u32>,
    /// The ends of each edge whose bit alone joins them.
    edges: FxHashMap<Bit, [u32; 2]>,
}

impl Anchors {
    fn root(&self, mut node: u32) -> usize {
        while self.parents[node as usize] != node {
            node = self.parents[node as usize];
        }
        node as usize
    }

    fn tie(&mut self, ends: [u32; 2]) {
        let [first, second] = ends.map(|end| self.root(end));
        let root = if self.is_anchor[second] { second } else { first };
        for node in [first, second, ends[0] as usize, ends[1] as usize] {
            if !self.is_anchor[node] {
                self.parents[node] = root as u32;
            }
        }
    }

    /// Whether two nodes are tied to different anchors, and so can never be in one group.
    pub fn keep_apart(&self, first: u32, second: u32) -> bool {
        let [first, second] = [first, second].map(|node| self.root(node));
        self.is_single && first != second && self.is_anchor[first] && self.is_anchor[second]
    }
}

pub fn choose<'a>(grounder: &mut Grounder<'a>, id: GraphId, bounds: &[&'a Bounds]) -> Grounded<()> {
    let Graph { places, nodes, .. } = grounder.circuit.model.graphs[id.index()].clone();
    let is_on: Vec<_> = nodes.iter().map(|&on| grounder.circuit.is_fact(on)).collect();
    let rooted =
        tallies::weigh(grounder, bounds, &places, &is_on)?.into_iter().filter(|it| it.least > 0);
    let Some(Weighed { weights, least, most, source }) =
        rooted.min_by_key(|it| it.weights.iter().sum::<i64>())
    else {
        return Ok(());
    };
    grounder.begin(source.cause, source.parts.span);
    let circuit = &mut grounder.circuit;
    if graph::is_small(circuit, id) || !circuit.rewrites(&REWRITE) {
        return Ok(());
    }
    let member =
        |&weight: &i64| Item { guard: Bit::constant(weight > 0), value: Symbolic::number(weight) };
    let members = Members::new(id, weights.iter().map(member).collect());

    for (node, (place, on)) in (0..).zip(places.into_iter().zip(nodes)) {
        let total = Symbolic::Weight(Rc::new(Group::new(members.clone(), smallvec![node])));

        let fits = deferred::within(circuit, &total, least, most)?;
        circuit.assert_at(place, fits, &[!on]);
    }
    let is_anchor = weights.iter().map(|&weight| weight > 0).collect();
    let Graph { nodes, edges, .. } = &circuit.model.graphs[id.index()];
    let are_on = |ends: &[u32; 2]| ends.iter().all(|&end| nodes[end as usize] == Bit::TRUE);
    let edges =
        edges.iter().map(|&(first, second, bit)| (bit, [first, second])).filter(|it| are_on(&it.1));
    let parents = (0..nodes.len() as u32).collect();
    let anchors = Anchors { is_anchor, is_single: most == 1, parents, edges: edges.collect() };
    circuit.graphs.details[id.index()].anchors = Some(anchors);
    circuit.graphs.anchored.push(id);
    Ok(())
}

/// Notes which nodes are in one group, now that `fact` has been demanded outright.
pub fn learn(circuit: &mut Circuit, fact: Bit) {
    for id in &circuit.graphs.anchored {
        let Some(anchors) = &mut circuit.graphs.details[id.index()].anchors else { continue };
        let ends = match circuit.model.nodes[fact.node()] {
            Node::Together(graph, first, second) if graph == *id && !fact.is_negated() => {
                Some([first, second])
            }
            _ => anchors.edges.get(&fact).copied(),
        };
        ends.into_iter().for_each(|ends| anchors.tie(ends));
    }
}

/// The items of enough nodes for each group to stand at least once.
pub fn each_group(circuit: &Circuit, groups: &Groups) -> Vec<Item> {
    let anchors = circuit.graphs.details[groups.graph.index()].anchors.as_ref();
    let is_needed = |node: usize| anchors.is_none_or(|anchors| anchors.is_anchor[node]);
    let needed = groups.items.iter().enumerate().filter(|&(node, _)| is_needed(node));
    needed.map(|(_, item)| item.clone()).collect()
}

/// Whether each group of the graph holds just one anchor.
pub fn are_single(circuit: &Circuit, id: GraphId) -> bool {
    circuit.graphs.details[id.index()].anchors.as_ref().is_some_and(|anchors| anchors.is_single)
}

/// Each group once, in any order.
pub fn each_group_once(circuit: &mut Circuit, groups: &Groups) -> Grounded<Vec<Item>> {
    match are_single(circuit, groups.graph) {
        true => Ok(each_group(circuit, groups)),
        false => group::leading_items(circuit, groups),
    }
}

/// The group as a plain list, if it starts at its one anchor and only anchors are left in it.
pub fn own_item(circuit: &mut Circuit, group: &Group) -> Option<Symbolic> {
    let id = group.members.graph.index();
    let Anchors { is_anchor, is_single: true, .. } = circuit.graphs.details[id].anchors.as_ref()?
    else {
        return None;
    };
    let (&[start], items) = (&group.starts[..], &group.members.items) else { return None };
    let start = start as usize;
    let is_spare = |(item, &is_anchor): (&Item, &bool)| is_anchor || item.guard == Bit::FALSE;
    if !is_anchor[start] || !items.iter().zip(is_anchor).all(is_spare) {
        return None;
    }
    let guard = circuit.model.and(items[start].guard, circuit.model.graphs[id].nodes[start]);
    Some(Symbolic::list(vec![Item { guard, value: items[start].value.clone() }], true))
}
