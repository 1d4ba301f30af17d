//! The connected groups of places that depend on the stones, under joins that don't.
//!
//! The engine finds the groups once for a position. A group is then a list like any other: it is
//! there if its first place leads it, and holds each later place that is joined to that one.

use puz_base::ordering::Order;
use puz_engine::game::moving::{Bit, Graph, Linear};
use puz_language::board::{Place, Value};
use puz_language::program::Builtin;

use super::Compiler;
use super::partial::Partial;

impl Compiler<'_, '_> {
    pub(super) fn of_graph(&mut self, builtin: Builtin, arguments: &[Partial]) -> Option<Partial> {
        let (starts, rest) = arguments.split_at(usize::from(builtin == Builtin::Group));
        let (places, graph) = self.graph(&rest[0], rest.get(1))?;
        let nodes = 0..places.len() as u32;
        let place = |node: u32| Partial::Known(Value::Place(places[node as usize]));
        Some(match builtin {
            Builtin::Connected => {
                let terms = nodes.map(|node| (self.circuit().leads(graph, node), -1)).collect();
                Partial::truth(self.circuit().not_negative(&Linear { constant: 1, terms }))
            }
            Builtin::Groups => {
                self.spend(places.len() * places.len() / 2)?;
                let group = |first: u32| {
                    let circuit = self.circuit();
                    let member = |node| match node == first {
                        true => (Bit::TRUE, place(node)),
                        false => (circuit.joined(graph, first, node), place(node)),
                    };
                    let members = (first..nodes.end).map(member).collect();
                    (circuit.leads(graph, first), Partial::list(members, None))
                };
                Partial::list(nodes.clone().map(group).collect(), None)
            }
            _ => {
                let starts = self.places_of(&starts[0])?;
                let node_of =
                    |(guard, start)| Some((guard, places.binary_search(&start).ok()? as u32));
                let starts = Vec::from_iter(starts.into_iter().filter_map(node_of));
                self.spend(places.len() * starts.len())?;
                let member = |node| {
                    let circuit = self.circuit();
                    let reached = Vec::from_iter(starts.iter().map(|&(guard, start)| {
                        let is_joined = circuit.joined(graph, start, node);
                        circuit.and(guard, is_joined)
                    }));
                    (circuit.any(&reached), place(node))
                };
                Partial::list(nodes.map(member).collect(), None)
            }
        })
    }

    /// The graph's nodes in reading order, and its number.
    fn graph(&mut self, members: &Partial, joins: Option<&Partial>) -> Option<(Vec<Place>, u32)> {
        let board = &self.puzzle.board;
        let mut listed = self.places_of(members)?;
        listed.order_by_key(|member| member.1);
        let runs = || listed.chunk_by(|one, next| one.1 == next.1);
        let places = Vec::from_iter(runs().map(|run| run[0].1));
        let members =
            runs().map(|run| self.circuit().any(&Vec::from_iter(run.iter().map(|it| it.0))));
        let members = members.collect();
        let ends = |join: &Value| match join {
            Value::Place(place) => board.ends(*place),
            _ => join.flat_places().try_into().ok(),
        };
        let joins: Vec<[Place; 2]> = match joins {
            Some(joins) => joins.known()?.as_list()?.iter().map(ends).collect::<Option<_>>()?,
            None => (places.iter())
                .flat_map(|&place| board.neighbours(place).map(move |other| [place, other]))
                .collect(),
        };
        self.spend(joins.len())?;
        let mut neighbours = vec![Vec::new(); places.len()];
        for ends in joins {
            if let [Ok(one), Ok(other)] = ends.map(|end| places.binary_search(&end)) {
                neighbours[one].push(other as u32);
                neighbours[other].push(one as u32);
            }
        }
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        let graph = self.circuit().graph(Graph { members, neighbours });
        Some((places, graph))
    }

    /// The places that a value is or holds at any depth, each under its condition.
    pub(super) fn places_of(&mut self, value: &Partial) -> Option<Vec<(Bit, Place)>> {
        let mut places = Vec::new();
        if let Partial::List(list) = value {
            for (guard, item) in &list.items {
                for (inner, place) in self.places_of(item)? {
                    places.push((self.circuit().and(*guard, inner), place));
                }
            }
        } else {
            for (guard, value) in self.cases(value)?.iter() {
                places.extend(value.flat_places().into_iter().map(|place| (*guard, place)));
            }
        }
        self.spend(places.len()).map(|()| places)
    }
}
