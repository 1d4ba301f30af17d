//! The groups of a graph, as lists.
//!
//! Laying out a group takes a bit for each node, so doing it for every node is quadratic. Instead
//! a group stays a start in a graph, filters and maps are applied to all the nodes once, and a
//! count or a sum becomes the group's weight.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::number::MOST_VALUES;
use super::shape::FloodNode;
use super::symbolic::{Item, Symbolic};
use super::{Grounded, Grounder};
use crate::board::Place;
use crate::model::{Bit, GraphId, Measure, MeasureId, Node};
use crate::program::{Expression, Iteration};

/// The items of those nodes that are in the same group as one of `starts`.
#[derive(Debug)]
pub struct Group {
    pub members: Rc<Members>,
    pub starts: SmallVec<[u32; 2]>,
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
    /// The measure that the items make, and its total, unless one can be negative.
    measure: OnceCell<Option<(MeasureId, i64)>>,
    /// The same, with each item's value 1.
    ones: OnceCell<Rc<Members>>,
    /// Those ones, for each value that an item can have.
    by_value: OnceCell<Option<Vec<Rc<Members>>>>,
    pub flood: OnceCell<Arc<[FloodNode]>>,
}

/// Members after a filter or a map, and ones for those that it leaves undefined.
#[derive(Clone)]
pub struct Derived {
    members: Rc<Members>,
    undefined: Option<Rc<Members>>,
}

impl Members {
    pub fn new(graph: GraphId, items: Vec<Item>) -> Rc<Members> {
        let (measure, ones, by_value, flood) = Default::default();
        Rc::new(Members { graph, items, measure, ones, by_value, flood })
    }

    fn counting(graph: GraphId, guards: impl IntoIterator<Item = Bit>) -> Rc<Members> {
        Members::new(
            graph,
            guards.into_iter().map(|guard| Item { guard, value: Symbolic::number(1) }).collect(),
        )
    }
}

impl Group {
    fn with(&self, members: &Rc<Members>) -> Rc<Group> {
        Rc::new(Group { members: members.clone(), starts: self.starts.clone() })
    }

    pub fn counted(&self) -> Rc<Group> {
        let members = &self.members;
        self.with(members.ones.get_or_init(|| {
            Members::counting(members.graph, members.items.iter().map(|item| item.guard))
        }))
    }
}

impl<'a> Grounder<'a> {
    pub(super) fn node_at(&self, graph: GraphId, place: Place) -> Option<u32> {
        self.model.graphs[graph.index()].places.binary_search(&place).ok().map(|node| node as u32)
    }

    pub(super) fn group(
        &mut self,
        graph: GraphId,
        starts: SmallVec<[u32; 2]>,
    ) -> Grounded<Symbolic> {
        let group = Group { members: self.graphs.details[graph.index()].whole.clone(), starts };
        if group.starts.is_empty() || self.is_small(graph) {
            return Ok(Symbolic::list(self.group_items(&group)?, false));
        }
        Ok(Symbolic::Group(Rc::new(group)))
    }

    pub(super) fn group_of_any(&mut self, graph: GraphId, starts: &Symbolic) -> Grounded<Symbolic> {
        let starts = self.possible_places(starts)?.into_iter();
        let starts: Vec<_> =
            starts.filter_map(|(place, bit)| Some((self.node_at(graph, place)?, bit))).collect();
        if starts.iter().all(|&(_, bit)| bit == Bit::TRUE) {
            return self.group(graph, starts.iter().map(|&(node, _)| node).collect());
        }
        let mut items = self.graphs.details[graph.index()].whole.items.clone();
        for (item, node) in items.iter_mut().zip(0..) {
            self.spend(starts.len())?;
            let ways: Vec<_> = starts
                .iter()
                .map(|&(start, bit)| [bit, self.together(graph, start, node)])
                .collect();
            let ways: Vec<_> = ways.into_iter().map(|way| self.model.all(way)).collect();
            item.guard = self.model.any(ways);
        }
        Ok(Symbolic::list(items, false))
    }

    pub(super) fn groups(&mut self, graph: GraphId) -> Grounded<Symbolic> {
        let mut items = Vec::new();
        for (guard, node) in self.model.graphs[graph.index()].nodes.clone().into_iter().zip(0..) {
            items.push(Item { guard, value: self.group(graph, smallvec![node])? });
        }
        self.spend(items.len())?;
        Ok(Symbolic::Groups(Rc::new(Groups { graph, items })))
    }

    /// Each group once, at its first node.
    pub(super) fn leading_items(&mut self, groups: &Groups) -> Grounded<Vec<Item>> {
        let (graph, mut items) = (groups.graph, groups.items.clone());
        for (item, node) in items.iter_mut().zip(0..).filter(|(item, _)| item.guard != Bit::FALSE) {
            self.spend(node as usize)?;
            let follows = if self.is_small(graph) {
                let earlier: Vec<_> =
                    (0..node).map(|earlier| self.together(graph, earlier, node)).collect();
                self.model.any(earlier)
            } else {
                let members = Members::counting(graph, (0..node).map(|_| Bit::TRUE));
                self.weighs(&Group { members, starts: smallvec![node] }, 1)?
            };
            item.guard = self.model.and(item.guard, !follows);
        }
        Ok(items)
    }

    pub(super) fn reaches(&mut self, group: &Group, node: u32) -> Bit {
        let ways: SmallVec<[Bit; 4]> = group
            .starts
            .iter()
            .map(|&start| self.together(group.members.graph, start, node))
            .collect();
        self.model.any(ways)
    }

    pub(super) fn group_items(&mut self, group: &Group) -> Grounded<Vec<Item>> {
        self.spend(group.members.items.len() * group.starts.len())?;
        let mut items = Vec::new();
        for (item, node) in
            group.members.items.iter().zip(0..).filter(|(item, _)| item.guard != Bit::FALSE)
        {
            let reached = self.reaches(group, node);
            items.push(Item {
                guard: self.model.and(item.guard, reached),
                value: item.value.clone(),
            });
        }
        Ok(items)
    }

    pub(super) fn is_whole(&self, group: &Group) -> bool {
        Rc::ptr_eq(&group.members, &self.graphs.details[group.members.graph.index()].whole)
    }

    pub(super) fn group_holds(&mut self, group: &Group, place: Place) -> Bit {
        self.node_at(group.members.graph, place)
            .map_or(Bit::FALSE, |node| self.reaches(group, node))
    }

    pub(super) fn first_start(&self, group: &Group) -> Option<Place> {
        Some(self.model.graphs[group.members.graph.index()].places[*group.starts.first()? as usize])
    }

    /// Whether two whole groups of one graph are the same, if that is what these are.
    pub(super) fn equal_groups(&mut self, first: &Symbolic, second: &Symbolic) -> Option<Bit> {
        let (Symbolic::Group(first), Symbolic::Group(second)) = (first, second) else {
            return None;
        };
        let (&[this], &[that]) = (&first.starts[..], &second.starts[..]) else { return None };
        (self.is_whole(first) && Rc::ptr_eq(&first.members, &second.members)).then(|| {
            let nodes = &self.model.graphs[first.members.graph.index()].nodes;
            let (this_on, that_on) = (nodes[this as usize], nodes[that as usize]);
            let both_empty = self.model.and(!this_on, !that_on);
            let together = self.together(first.members.graph, this, that);
            self.model.or(both_empty, together)
        })
    }

    /// For a body that reads no local but its item, and so says the same in every group.
    pub(super) fn iterate_over_group(
        &mut self,
        how: Iteration,
        group: &Group,
        body: &'a Expression,
    ) -> Grounded<Symbolic> {
        let key = (body as *const _, Rc::as_ptr(&group.members));
        let derived = match self.graphs.derived.get(&key) {
            Some(derived) => derived.clone(),
            None => self.derive_members(how, &group.members, body)?,
        };
        self.graphs.derived.entry(key).or_insert_with(|| derived.clone());
        if let Some(undefined) = &derived.undefined {
            let spoilt = self.weighs(&group.with(undefined), 1)?;
            self.need(!spoilt)?;
        }
        let group = group.with(&derived.members);
        Ok(match how {
            Iteration::Every => Symbolic::truth(!self.weighs(&group.counted(), 1)?),
            Iteration::Some => Symbolic::truth(self.weighs(&group.counted(), 1)?),
            _ => Symbolic::Group(group),
        })
    }

    /// For `every`, the members left are those of which the body doesn't hold.
    fn derive_members(
        &mut self,
        how: Iteration,
        members: &Members,
        body: &'a Expression,
    ) -> Grounded<Derived> {
        let (mut items, mut undefined) = (Vec::new(), Vec::new());
        for item in &members.items {
            let step = if how == Iteration::Map { how } else { Iteration::Where };
            // Any node may turn out to be in another group, where nothing is asked of it.
            let result = self.suppose(true, |this| {
                this.apart(|this| this.transform(step, item.clone(), body))
            })?;
            let (mut result, defined) =
                result.unwrap_or((Item { guard: Bit::FALSE, ..item.clone() }, !item.guard));
            if how == Iteration::Every {
                result.guard = self.model.and(item.guard, !result.guard);
            }
            items.push(result);
            undefined.push(!defined);
        }
        let undefined = undefined
            .iter()
            .any(|&bit| bit != Bit::FALSE)
            .then(|| Members::counting(members.graph, undefined));
        Ok(Derived { members: Members::new(members.graph, items), undefined })
    }

    pub(super) fn group_distinct(&mut self, group: &Group) -> Grounded<Option<Bit>> {
        if group.members.by_value.get().is_none() {
            let by_value = self.members_by_value(&group.members)?;
            group.members.by_value.get_or_init(|| by_value);
        }
        let Some(Some(by_value)) = group.members.by_value.get() else { return Ok(None) };
        let repeats = by_value.iter().map(|members| self.weighs(&group.with(members), 2));
        let repeats: Vec<_> = repeats.collect::<Grounded<_>>()?;
        Ok(Some(!self.model.any(repeats)))
    }

    fn members_by_value(&mut self, members: &Members) -> Grounded<Option<Vec<Rc<Members>>>> {
        let mut guards = BTreeMap::new();
        for (node, item) in
            members.items.iter().enumerate().filter(|(_, item)| item.guard != Bit::FALSE)
        {
            let countable = item.value.is_number() || item.value.is_symbol();
            let Some(cases) = (if countable { self.number_cases(&item.value)? } else { None })
            else {
                return Ok(None);
            };
            for (value, bit) in cases {
                let guards =
                    guards.entry(value).or_insert_with(|| vec![Bit::FALSE; members.items.len()]);
                guards[node] = self.model.and(item.guard, bit);
            }
        }
        self.spend(guards.len() * members.items.len())?;
        Ok(Some(
            guards.into_values().map(|guards| Members::counting(members.graph, guards)).collect(),
        ))
    }

    pub(super) fn measure(&mut self, members: &Members) -> Grounded<Option<(MeasureId, i64)>> {
        if let Some(&measure) = members.measure.get() {
            return Ok(measure);
        }
        let (mut weights, mut total) = (Vec::new(), 0i64);
        for (item, node) in
            members.items.iter().zip(0..).filter(|(item, _)| item.guard != Bit::FALSE)
        {
            let (least, greatest) =
                if item.value.is_number() { self.range_of(&item.value)? } else { (-1, 0) };
            let bits = self.weighted_bits(&item.value)?;
            if least < 0 || bits.iter().any(|&(_, weight)| weight < 0) {
                return Ok(*members.measure.get_or_init(|| None));
            }
            weights.extend(
                bits.into_iter()
                    .map(|(bit, weight)| (node, self.model.and(item.guard, bit), weight)),
            );
            total = total
                .checked_add(greatest)
                .filter(|total| *total < 1 << 48)
                .ok_or_else(|| self.overflow())?;
        }
        weights.retain(|&(_, bit, _)| bit != Bit::FALSE);
        weights.sort_unstable();
        self.long_literals += 4 * weights.len();
        let measure = Measure { graph: members.graph, weights };
        let id = *self.graphs.measures.entry(measure).or_insert_with_key(|measure| {
            self.model.measures.push(measure.clone());
            MeasureId(self.model.measures.len() as u32 - 1)
        });
        Ok(*members.measure.get_or_init(|| Some((id, total))))
    }

    /// That the group's items, which make a measure, add up to at least `weight`.
    pub(super) fn weighs(&mut self, group: &Group, weight: i64) -> Grounded<Bit> {
        Ok(match self.measure(&group.members)? {
            Some((measure, total)) if (1..=total).contains(&weight) => {
                self.model.node(Node::Weighs { measure, starts: group.starts.clone(), weight })
            }
            _ => Bit::constant(weight <= 0),
        })
    }

    fn weighs_exactly(&mut self, group: &Group, weight: i64) -> Grounded<Bit> {
        let (enough, more) =
            (self.weighs(group, weight)?, self.weighs(group, weight.saturating_add(1))?);
        Ok(self.model.and(enough, !more))
    }

    pub(super) fn weight_equals(
        &mut self,
        group: &Group,
        other: &Symbolic,
    ) -> Grounded<Option<Bit>> {
        Ok(match other {
            Symbolic::Known(_) => Some(self.weighs_exactly(group, other.constant().unwrap_or(-1))?),
            Symbolic::Weight(other) => {
                let measures = (self.measure(&group.members)?, self.measure(&other.members)?);
                match (&group.starts[..], &other.starts[..], measures) {
                    (&[this], &[that], (Some(first), Some(second))) if first.0 == second.0 => {
                        Some(match this == that {
                            true => Bit::TRUE,
                            false => self.model.node(Node::SameWeight(
                                first.0,
                                this.min(that),
                                this.max(that),
                            )),
                        })
                    }
                    _ => None,
                }
            }
            Symbolic::Integer(integer) => {
                let mut conditions = Vec::new();
                for (value, bit) in self.cases_of(*integer).collect::<Vec<_>>() {
                    let exact = self.weighs_exactly(group, value)?;
                    conditions.push(self.model.or(!bit, exact));
                }
                self.spend(conditions.len())?;
                Some(self.model.all(conditions))
            }
            _ => None,
        })
    }

    pub(super) fn plain_weight(&mut self, group: &Group) -> Grounded<Symbolic> {
        match self.measure(&group.members)? {
            Some((_, total)) if total < MOST_VALUES => {
                let outcomes =
                    (0..=total).map(|weight| Ok((weight, self.weighs_exactly(group, weight)?)));
                let outcomes = outcomes.collect::<Grounded<_>>()?;
                self.derive(outcomes)
            }
            _ => {
                let items = self.group_items(group)?;
                self.total(&items)
            }
        }
    }
}
