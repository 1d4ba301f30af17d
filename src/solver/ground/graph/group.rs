//! The groups of a graph, as lists.
//!
//! Laying out a group takes a bit for each node, so doing it for every node is quadratic. Instead
//! a group stays a start in a graph, filters and maps are applied to all the nodes once, and a
//! count or a sum becomes the group's weight.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use puz_language::board::Place;
use smallvec::{SmallVec, smallvec};

use super::oracle::FloodNode;
use super::weight;
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::graph;
use crate::ground::rewrites::representative::Ticket;
use crate::ground::rewrites::{line_groups, listed_groups, reach};
use crate::ground::symbolic::{Item, Symbolic};
use crate::model::{Bit, GraphId, MeasureId};

/// The items of those nodes that are in the same group as one of `starts`.
#[derive(Debug)]
pub struct Group {
    pub members: Rc<Members>,
    pub starts: SmallVec<[u32; 2]>,
    pub ticket: Option<Ticket>,
}

/// One item for each node, standing for the node's group. Only a group's first node counts.
#[derive(Debug)]
pub struct Groups {
    pub graph: GraphId,
    pub items: Vec<Item>,
}

/// An item for each node of a graph, which it adds to any group that it is in.
#[derive(Debug)]
pub struct Members {
    pub graph: GraphId,
    pub items: Vec<Item>,
    /// Whether each item is its node's own place: there have been filters at most.
    pub are_places: bool,
    /// The measure that the items make, and its total, unless one can be negative.
    pub measure: OnceCell<Option<(MeasureId, i64)>>,
    /// The same, with each item's value 1.
    ones: OnceCell<Rc<Members>>,
    /// Those ones, for each value that an item can have.
    pub by_value: OnceCell<Option<Vec<Rc<Members>>>>,
    pub flood: OnceCell<Arc<[FloodNode]>>,
}

impl Members {
    pub fn new(graph: GraphId, items: Vec<Item>) -> Rc<Members> {
        Members::of_places(graph, items, false)
    }

    pub fn of_places(graph: GraphId, items: Vec<Item>, are_places: bool) -> Rc<Members> {
        let (measure, ones, by_value, flood) = Default::default();
        Rc::new(Members { graph, items, are_places, measure, ones, by_value, flood })
    }

    pub fn counting(graph: GraphId, guards: impl IntoIterator<Item = Bit>) -> Rc<Members> {
        Members::new(
            graph,
            guards.into_iter().map(|guard| Item { guard, value: Symbolic::number(1) }).collect(),
        )
    }
}

impl Group {
    pub fn new(members: Rc<Members>, starts: SmallVec<[u32; 2]>) -> Group {
        Group { members, starts, ticket: None }
    }

    pub fn with(&self, members: &Rc<Members>) -> Rc<Group> {
        Rc::new(Group {
            members: members.clone(),
            starts: self.starts.clone(),
            ticket: self.ticket.clone(),
        })
    }

    pub fn counted(&self) -> Rc<Group> {
        let members = &self.members;
        self.with(members.ones.get_or_init(|| {
            Members::counting(members.graph, members.items.iter().map(|item| item.guard))
        }))
    }
}

fn node_at(circuit: &Circuit, graph: GraphId, place: Place) -> Option<u32> {
    circuit.model.graphs[graph.index()].places.binary_search(&place).ok().map(|node| node as u32)
}

pub fn of_starts(
    circuit: &mut Circuit,
    graph: GraphId,
    starts: SmallVec<[u32; 2]>,
) -> Grounded<Symbolic> {
    if let [start] = starts[..] {
        if let Some(group) = listed_groups::group_of(circuit, graph, start) {
            return group;
        }
        if let Some(group) = line_groups::group_of(circuit, graph, start) {
            return Ok(group);
        }
    }
    let group = Group::new(circuit.graphs.details[graph.index()].whole.clone(), starts);
    if group.starts.is_empty() || graph::is_small(circuit, graph) {
        return Ok(Symbolic::list(group_items(circuit, &group)?, false));
    }
    Ok(Symbolic::Group(Rc::new(group)))
}

pub fn group_of_any(
    circuit: &mut Circuit,
    graph: GraphId,
    starts: &Symbolic,
) -> Grounded<Symbolic> {
    let starts = graph::possible_places(circuit, starts)?.into_iter();
    let start = |(place, bit)| {
        let node = node_at(circuit, graph, place)?;
        // A start that is off starts nothing, so its own bit is no condition.
        let on = circuit.model.graphs[graph.index()].nodes[node as usize];
        Some((node, if bit == on { Bit::TRUE } else { bit }))
    };
    let starts: Vec<_> = starts.filter_map(start).collect();
    if starts.iter().all(|&(_, bit)| bit == Bit::TRUE) {
        return of_starts(circuit, graph, starts.iter().map(|&(node, _)| node).collect());
    }
    let mut items = circuit.graphs.details[graph.index()].whole.items.clone();
    let sources = reach::sources(circuit, graph, &starts);
    for (item, node) in items.iter_mut().zip(0..) {
        if let Some(sources) = &sources {
            item.guard = reach::reaches(circuit, sources, node)?;
            continue;
        }
        circuit.spend(starts.len())?;
        let ways: Vec<_> = starts
            .iter()
            .map(|&(start, bit)| [bit, graph::together(circuit, graph, start, node)])
            .collect();
        let ways: Vec<_> = ways.into_iter().map(|way| circuit.model.all(way)).collect();
        item.guard = circuit.model.any(ways);
    }
    Ok(Symbolic::list(items, false))
}

pub fn all(circuit: &mut Circuit, graph: GraphId) -> Grounded<Symbolic> {
    let details = &circuit.graphs.details[graph.index()];
    match (&details.listed, &details.groups) {
        (Some(listed), _) => return Ok(listed.all.clone()),
        (_, Some(groups)) => return Ok(Symbolic::Groups(groups.clone())),
        _ => {}
    }
    if let Some(runs) = line_groups::all(circuit, graph) {
        return Ok(runs);
    }
    let mut items = Vec::new();
    for (guard, node) in circuit.model.graphs[graph.index()].nodes.clone().into_iter().zip(0..) {
        items.push(Item { guard, value: of_starts(circuit, graph, smallvec![node])? });
    }
    circuit.spend(items.len())?;
    let groups = Rc::new(Groups { graph, items });
    circuit.graphs.details[graph.index()].groups = Some(groups.clone());
    Ok(Symbolic::Groups(groups))
}

/// Each group once, at its first node.
pub fn leading_items(circuit: &mut Circuit, groups: &Groups) -> Grounded<Vec<Item>> {
    let (graph, mut items) = (groups.graph, groups.items.clone());
    for (item, node) in items.iter_mut().zip(0..).filter(|(item, _)| item.guard != Bit::FALSE) {
        circuit.spend(node as usize)?;
        let follows = if graph::is_small(circuit, graph) {
            let earlier: Vec<_> =
                (0..node).map(|earlier| graph::together(circuit, graph, earlier, node)).collect();
            circuit.model.any(earlier)
        } else {
            let members = Members::counting(graph, (0..node).map(|_| Bit::TRUE));
            weight::weighs(circuit, &Group::new(members, smallvec![node]), 1)?
        };
        item.guard = circuit.model.and(item.guard, !follows);
    }
    Ok(items)
}

pub fn reaches(circuit: &mut Circuit, group: &Group, node: u32) -> Grounded<Bit> {
    if group.starts.len() > reach::FEW_STARTS {
        let starts: Vec<_> = group.starts.iter().map(|&start| (start, Bit::TRUE)).collect();
        if let Some(sources) = reach::sources(circuit, group.members.graph, &starts) {
            return reach::reaches(circuit, &sources, node);
        }
    }
    let ways: SmallVec<[Bit; 4]> = group
        .starts
        .iter()
        .map(|&start| graph::together(circuit, group.members.graph, start, node))
        .collect();
    Ok(circuit.model.any(ways))
}

pub fn group_items(circuit: &mut Circuit, group: &Group) -> Grounded<Vec<Item>> {
    circuit.spend(group.members.items.len() * group.starts.len())?;
    let mut items = Vec::new();
    for (item, node) in
        group.members.items.iter().zip(0..).filter(|(item, _)| item.guard != Bit::FALSE)
    {
        let reached = reaches(circuit, group, node)?;
        items.push(Item {
            guard: circuit.model.and(item.guard, reached),
            value: item.value.clone(),
        });
    }
    Ok(items)
}

pub fn is_whole(circuit: &Circuit, group: &Group) -> bool {
    Rc::ptr_eq(&group.members, &circuit.graphs.details[group.members.graph.index()].whole)
}

pub fn group_holds(circuit: &mut Circuit, group: &Group, place: Place) -> Grounded<Bit> {
    let Some(node) = node_at(circuit, group.members.graph, place) else { return Ok(Bit::FALSE) };
    let reached = reaches(circuit, group, node)?;
    Ok(circuit.model.and(group.members.items[node as usize].guard, reached))
}

pub fn first_start(circuit: &Circuit, group: &Group) -> Option<Place> {
    Some(circuit.model.graphs[group.members.graph.index()].places[*group.starts.first()? as usize])
}

/// Whether two whole groups of one graph are the same, if that is what these are.
pub fn equal_groups(circuit: &mut Circuit, first: &Symbolic, second: &Symbolic) -> Option<Bit> {
    let (Symbolic::Group(first), Symbolic::Group(second)) = (first, second) else {
        return None;
    };
    let (&[this], &[that]) = (&first.starts[..], &second.starts[..]) else { return None };
    (is_whole(circuit, first) && Rc::ptr_eq(&first.members, &second.members)).then(|| {
        let nodes = &circuit.model.graphs[first.members.graph.index()].nodes;
        let (this_on, that_on) = (nodes[this as usize], nodes[that as usize]);
        let both_empty = circuit.model.and(!this_on, !that_on);
        let together = graph::together(circuit, first.members.graph, this, that);
        circuit.model.or(both_empty, together)
    })
}
