//! Builds graphs from places and joins, and grounds conditions on a whole graph.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::group::{Derived, Members};
use super::symbolic::{Item, Symbolic};
use super::{Grounded, Grounder};
use crate::board::{Place, Value};
use crate::model::{Bit, Graph, GraphId, Measure, MeasureId, Node};
use crate::program::{Builtin, Expression};

/// On a graph with no more nodes than this, plain gates are cheaper than a propagator.
const SMALL: usize = 8;

#[derive(Default)]
pub struct Graphs {
    /// By the addresses of the places and the joins, which the entry keeps alive.
    by_address: FxHashMap<[usize; 2], (GraphId, [Option<Symbolic>; 2])>,
    by_content: FxHashMap<Graph, GraphId>,
    pub details: Vec<Details>,
    pub measures: FxHashMap<Measure, MeasureId>,
    /// What a body made of some members, by the addresses of both.
    pub derived: FxHashMap<(*const Expression, *const Members), Derived>,
}

pub struct Details {
    /// Each node's own place.
    pub whole: Rc<Members>,
    /// Whether an edge is on whenever its ends are in one group.
    pub is_partition: bool,
    /// For a small graph, whether each two nodes are in one group.
    closure: Option<Vec<Bit>>,
    pub neighbours: Option<super::spread::Neighbours>,
}

impl Grounder<'_> {
    /// Each place that could be in the list, once and in reading order, with its condition.
    pub(super) fn possible_places(&mut self, list: &Symbolic) -> Grounded<Vec<(Place, Bit)>> {
        let places = self.possible_values(list)?.into_iter();
        let places = places.filter_map(|(value, guard)| Some((value.as_place()?, guard)));
        Ok(self.join_repeats(places.collect()))
    }

    fn possible_values(&mut self, list: &Symbolic) -> Grounded<Vec<(Value, Bit)>> {
        let items = self.items_with_repeats(list)?;
        self.spend(items.len())?;
        let mut values = Vec::with_capacity(items.len());
        for item in items.iter() {
            if let Symbolic::Known(value) = item.value {
                values.push((value, item.guard));
                continue;
            }
            for Item { guard, value } in self.known_cases(&item.value)? {
                values.extend(
                    value.into_known().map(|value| (value, self.model.and(item.guard, guard))),
                );
            }
        }
        Ok(values)
    }

    fn join_repeats<T: Copy + Ord>(&mut self, mut entries: Vec<(T, Bit)>) -> Vec<(T, Bit)> {
        entries.retain(|&(_, bit)| bit != Bit::FALSE);
        entries.sort_unstable();
        let repeats = entries.chunk_by(|first, second| first.0 == second.0);
        repeats.map(|same| (same[0].0, self.model.any(same.iter().map(|&(_, bit)| bit)))).collect()
    }

    fn possible_joins(&mut self, list: &Symbolic) -> Grounded<Vec<([Place; 2], Bit)>> {
        let mut joins = Vec::new();
        for (value, guard) in self.possible_values(list)? {
            let ends = match value.as_list().map(|pair| &pair[..]) {
                Some(&[Value::Place(first), Value::Place(second)]) => Some([first, second]),
                _ => value.as_place().and_then(Place::ends),
            };
            match ends {
                Some(ends) => joins.push((ends, guard)),
                None => self.need(!guard)?,
            }
        }
        Ok(joins)
    }

    pub(super) fn neighbouring(&mut self, places: &[Place]) -> Grounded<Vec<([Place; 2], Bit)>> {
        let mut joins = Vec::new();
        for &place in places {
            let neighbours =
                self.fold(Builtin::Neighbours, &[Value::Place(place)], self.operation)?;
            let neighbours = neighbours
                .known()
                .and_then(Value::as_list)
                .into_iter()
                .flat_map(|list| list.places());
            joins.extend(neighbours.map(|neighbour| ([place, neighbour], Bit::TRUE)));
        }
        Ok(joins)
    }

    /// Without places, the nodes are the ends of the joins. Without joins, neighbours are joined.
    pub(super) fn graph(
        &mut self,
        places: Option<&Symbolic>,
        joins: Option<&Symbolic>,
    ) -> Grounded<GraphId> {
        let key = [places, joins].map(|list| list.map_or(0, address));
        if let Some(&(graph, _)) = self.graphs.by_address.get(&key) {
            return Ok(graph);
        }
        let (graph, defined) =
            self.apart(|this| this.build_graph(places, joins))?.ok_or(super::Halt::Never)?;
        if defined == Bit::TRUE {
            self.graphs.by_address.insert(key, (graph, [places.cloned(), joins.cloned()]));
        }
        self.need(defined).map(|()| graph)
    }

    fn build_graph(
        &mut self,
        places: Option<&Symbolic>,
        joins: Option<&Symbolic>,
    ) -> Grounded<GraphId> {
        let joins = joins.map(|joins| self.possible_joins(joins)).transpose()?;
        let nodes = match places {
            Some(places) => self.possible_places(places)?,
            None => {
                let ends =
                    joins.iter().flatten().flat_map(|(ends, _)| ends.map(|end| (end, Bit::TRUE)));
                self.join_repeats(ends.collect())
            }
        };
        let (places, nodes): (Vec<_>, _) = nodes.into_iter().unzip();
        let joins = match joins {
            Some(joins) => joins,
            None => self.neighbouring(&places)?,
        };
        let edges = self.edges_among(&places, joins);
        Ok(self.add_graph(Graph { places, nodes, edges }))
    }

    pub(super) fn edges_among(
        &mut self,
        places: &[Place],
        joins: Vec<([Place; 2], Bit)>,
    ) -> Vec<(u32, u32, Bit)> {
        let edges = joins.into_iter().filter_map(|(ends, bit)| {
            let [first, second] = ends.map(|end| places.binary_search(&end).ok());
            (first != second)
                .then_some(((first?.min(second?) as u32, first?.max(second?) as u32), bit))
        });
        self.join_repeats(edges.collect())
            .into_iter()
            .map(|((first, second), bit)| (first, second, bit))
            .collect()
    }

    pub(super) fn add_graph(&mut self, graph: Graph) -> GraphId {
        self.long_literals += 8 * graph.nodes.len() + 2 * graph.edges.len();
        *self.graphs.by_content.entry(graph).or_insert_with_key(|graph| {
            let id = GraphId(self.model.graphs.len() as u32);
            let items = graph.places.iter().map(|&place| Item::certain(Symbolic::place(place)));
            let whole = Members::new(id, items.collect());
            self.graphs.details.push(Details {
                whole,
                is_partition: false,
                closure: None,
                neighbours: None,
            });
            self.model.graphs.push(graph.clone());
            id
        })
    }

    pub(super) fn is_small(&self, graph: GraphId) -> bool {
        self.model.graphs[graph.index()].nodes.len() <= SMALL
    }

    /// That two nodes are on and in one group.
    pub(super) fn together(&mut self, id: GraphId, start: u32, other: u32) -> Bit {
        let graph = &self.model.graphs[id.index()];
        let ends = [graph.nodes[start as usize], graph.nodes[other as usize]];
        let key = (start.min(other), start.max(other));
        let edge = graph.edges.binary_search_by_key(&key, |&(first, second, _)| (first, second));
        let edge =
            if start == other { Some(Bit::TRUE) } else { edge.ok().map(|at| graph.edges[at].2) };
        match edge {
            Some(edge) if edge == Bit::TRUE || self.graphs.details[id.index()].is_partition => {
                self.model.all([ends[0], ends[1], edge])
            }
            _ if self.is_small(id) => self.closure(id)[key.0 as usize * SMALL + key.1 as usize],
            _ => self.model.node(Node::Together(id, start, other)),
        }
    }

    fn closure(&mut self, id: GraphId) -> &[Bit] {
        self.graphs.details[id.index()].closure.get_or_insert_with(|| {
            let Graph { nodes, edges, .. } = self.model.graphs[id.index()].clone();
            let at = |first: usize, second: usize| first.min(second) * SMALL + first.max(second);
            let mut joined = vec![Bit::FALSE; SMALL * SMALL];
            for (first, second, bit) in edges {
                let (first, second) = (first as usize, second as usize);
                joined[at(first, second)] = self.model.all([nodes[first], nodes[second], bit]);
            }
            for middle in 0..nodes.len() {
                for first in (0..nodes.len()).filter(|&node| node != middle) {
                    for second in (first + 1..nodes.len()).filter(|&node| node != middle) {
                        let through =
                            self.model.and(joined[at(first, middle)], joined[at(middle, second)]);
                        joined[at(first, second)] =
                            self.model.or(joined[at(first, second)], through);
                    }
                }
            }
            joined
        })
    }

    pub(super) fn connected(
        &mut self,
        places: &Symbolic,
        joins: Option<&Symbolic>,
    ) -> Grounded<Bit> {
        let graph = self.graph(Some(places), joins)?;
        Ok(self.graph_connected(graph))
    }

    fn graph_connected(&mut self, id: GraphId) -> Bit {
        if !self.is_small(id) {
            return self.model.node(Node::Connected(id));
        }
        let nodes = self.model.graphs[id.index()].nodes.clone();
        let mut splits = Vec::new();
        for second in 0..nodes.len() {
            for first in 0..second {
                let together = self.together(id, first as u32, second as u32);
                splits.push(self.model.all([nodes[first], nodes[second], !together]));
            }
        }
        !self.model.any(splits)
    }

    /// `loop`, `path` or `acyclic`.
    pub(super) fn line_shape(&mut self, builtin: Builtin, joins: &Symbolic) -> Grounded<Bit> {
        let id = self.graph(None, Some(joins))?;
        if builtin == Builtin::Loop {
            return Ok(self.model.node(Node::Loop(id)));
        }
        let acyclic = self.model.node(Node::Acyclic(id));
        if builtin == Builtin::Acyclic {
            return Ok(acyclic);
        }
        // Without cycles or branches there are only lines, and two ends make just one.
        let graph = &self.model.graphs[id.index()];
        let mut incident = vec![Vec::new(); graph.nodes.len()];
        for &(first, second, bit) in &graph.edges {
            [first, second].into_iter().for_each(|end| incident[end as usize].push(bit));
        }
        let (mut conditions, mut ends, mut visited) = (vec![acyclic], Vec::new(), graph.clone());
        for (bits, node) in incident.into_iter().zip(&mut visited.nodes) {
            conditions.push(self.count_within(bits.iter().copied(), 0, 2)?);
            ends.push(self.count_within(bits.iter().copied(), 1, 1)?);
            *node = self.model.any(bits);
        }
        conditions.push(self.count_within(ends, 2, 2)?);
        if !visited.nodes.contains(&Bit::FALSE) {
            // It follows from the rest, but prunes long before they do.
            let visited = self.add_graph(visited);
            conditions.push(self.graph_connected(visited));
        }
        Ok(self.model.all(conditions))
    }
}

/// Tells apart lists that are alive at the same time.
fn address(list: &Symbolic) -> usize {
    match list {
        Symbolic::Known(Value::List(list)) => list.as_ptr().addr(),
        Symbolic::List(list) => Rc::as_ptr(list).addr(),
        Symbolic::Choice(cases) => Rc::as_ptr(cases).addr(),
        Symbolic::Group(group) => Rc::as_ptr(group).addr(),
        Symbolic::Groups(groups) => Rc::as_ptr(groups).addr(),
        _ => 1,
    }
}
