//! Names a model's constraints by their structure, so that it can be compared with its image.
//!
//! This is structural hashing, with a table in place of a hash: equal structures get equal numbers
//! and no others do, so equal signatures are a proof. Unequal ones prove nothing.

use puz_base::budget::{Budget, Stop};
use puz_base::ordering::Order;
use puz_language::program::Role;
use puz_language::puzzle::Puzzle;
use puz_solver::model::{Bit, Cause, Demand, GraphId, IntegerId, MeasureId, Model, Node, Term};
use rustc_hash::FxHashMap;

use super::Symmetry;

type Name = i64;

pub struct Signatures<'a> {
    puzzle: &'a Puzzle,
    model: &'a Model,
    names: FxHashMap<(&'static str, Vec<i64>), Name>,
}

impl<'a> Signatures<'a> {
    pub fn new(puzzle: &'a Puzzle, model: &'a Model) -> Signatures<'a> {
        Signatures { puzzle, model, names: FxHashMap::default() }
    }

    /// The names of all the constraints, after `symmetry` has moved the inputs.
    pub fn of(&mut self, symmetry: Option<&Symmetry>, budget: &Budget) -> Result<Vec<Name>, Stop> {
        let (model, rules) = (self.model, &self.puzzle.program.rules);
        let mut naming = Naming {
            model,
            symmetry,
            names: &mut self.names,
            nodes: Vec::with_capacity(model.nodes.len()),
            graphs: vec![None; model.graphs.len()],
            measures: vec![None; model.measures.len()],
        };
        for (index, node) in model.nodes.iter().enumerate() {
            if index % 1024 == 0 {
                budget.check()?;
            }
            let name = naming.node(index, node);
            naming.nodes.push(name);
        }
        let mut signature = Vec::new();
        for constraint in &model.constraints {
            match model.origins[constraint.origin.index()].cause {
                Cause::Rule { rule, .. } if rules[rule.index()].role == Role::Lemma => {}
                _ => signature.push(naming.demand(&constraint.demand)),
            }
        }
        let inputs = model.integers.iter().filter(|integer| integer.is_input);
        signature.extend(inputs.map(|integer| naming.bits("exactly one", &integer.equals)));
        signature.sort_unstable();
        signature.dedup();
        Ok(signature)
    }
}

struct Naming<'a> {
    model: &'a Model,
    symmetry: Option<&'a Symmetry<'a>>,
    names: &'a mut FxHashMap<(&'static str, Vec<i64>), Name>,
    /// Each is even, unless it stands for the negation of an input.
    nodes: Vec<Name>,
    graphs: Vec<Option<Name>>,
    measures: Vec<Option<Name>>,
}

impl Naming<'_> {
    fn name(&mut self, kind: &'static str, parts: impl IntoIterator<Item = i64>) -> Name {
        let next = 2 * self.names.len() as Name;
        *self.names.entry((kind, parts.into_iter().collect())).or_insert(next)
    }

    /// For parts whose order means nothing.
    fn set<const N: usize>(&mut self, kind: &'static str, mut parts: Vec<[i64; N]>) -> Name {
        parts.order_by(Ord::cmp);
        self.name(kind, parts.into_flattened())
    }

    fn bit(&self, bit: Bit) -> Name {
        self.nodes[bit.node()] ^ bit.is_negated() as Name
    }

    fn bits(&mut self, kind: &'static str, bits: &[Bit]) -> Name {
        self.set(kind, bits.iter().map(|&bit| [self.bit(bit)]).collect())
    }

    fn integer(&mut self, id: IntegerId) -> Name {
        let integer = &self.model.integers[id.index()];
        let values = integer.values.iter().zip(&integer.equals);
        self.set("integer", values.map(|(&value, &bit)| [value, self.bit(bit)]).collect())
    }

    fn place(&self, graph: GraphId, node: u32) -> Name {
        let place = self.model.graphs[graph.index()].places[node as usize];
        let place = self.symmetry.map_or(place, |symmetry| symmetry.motion.place(place));
        ((place.y as i64) << 35) + ((place.x as i64) << 3) + place.kind as i64
    }

    fn places(&mut self, graph: GraphId, nodes: &[u32]) -> Name {
        self.set("places", nodes.iter().map(|&node| [self.place(graph, node)]).collect())
    }

    fn graph(&mut self, id: GraphId) -> Name {
        if let Some(name) = self.graphs[id.index()] {
            return name;
        }
        let graph = &self.model.graphs[id.index()];
        let node = |(node, &bit)| [self.place(id, node), self.place(id, node), self.bit(bit)];
        let edge = |&(first, second, bit): &(u32, u32, Bit)| {
            let (first, second) = (self.place(id, first), self.place(id, second));
            [first.min(second), first.max(second), self.bit(bit)]
        };
        let parts = (0..).zip(&graph.nodes).map(node).chain(graph.edges.iter().map(edge)).collect();
        let name = self.set("graph", parts);
        *self.graphs[id.index()].insert(name)
    }

    /// The measure and some of its graph's nodes.
    fn weighing(&mut self, id: MeasureId, nodes: &[u32]) -> [Name; 3] {
        let measure = &self.model.measures[id.index()];
        let weights = self.measures[id.index()].unwrap_or_else(|| {
            let weight = |&(node, bit, weight): &(u32, Bit, i64)| {
                [self.place(measure.graph, node), self.bit(bit), weight]
            };
            self.set("measure", measure.weights.iter().map(weight).collect())
        });
        self.measures[id.index()] = Some(weights);
        [self.graph(measure.graph), weights, self.places(measure.graph, nodes)]
    }

    fn node(&mut self, index: usize, node: &Node) -> Name {
        let (kind, parts) = match node {
            Node::True | Node::Input => {
                let image = self.symmetry.map_or(Bit::of_node(index), |it| it.images[index]);
                return 2 * (-1 - image.node() as Name) + image.is_negated() as Name;
            }
            Node::And(bits) => return self.bits("and", bits),
            Node::Xor(first, second) => return self.bits("xor", &[*first, *second]),
            Node::Within(integer, marked) => {
                let equals = self.model.integers[integer.index()].equals.iter().zip(marked);
                let bits = Vec::from_iter(equals.filter(|it| *it.1).map(|it| *it.0));
                return self.bits("any", &bits);
            }
            Node::Relation(first, second, allowed) => {
                let width = self.model.integers[second.index()].values.len();
                let (first, second) = (self.integer(*first), self.integer(*second));
                let mut cells: Vec<usize> = (0..allowed.len()).collect();
                if first > second {
                    cells.order_by_key(|cell| cell % width);
                }
                let table = cells.into_iter().map(|cell| allowed[cell] as i64);
                ("relation", table.chain([first.min(second), first.max(second)]).collect())
            }
            Node::Sum(sum) => {
                let terms = sum.terms.iter().map(|&(term, coefficient)| match term {
                    Term::Bit(bit) => [0, self.bit(bit), coefficient],
                    Term::Integer(integer) => [1, self.integer(integer), coefficient],
                });
                let terms = terms.collect();
                ("sum", vec![self.set("terms", terms), sum.low, sum.high])
            }
            Node::Connected(graph) => ("connected", vec![self.graph(*graph)]),
            Node::Loop(graph) => ("loop", vec![self.graph(*graph)]),
            Node::Acyclic(graph) => ("acyclic", vec![self.graph(*graph)]),
            Node::Together(graph, first, second) => {
                ("together", vec![self.graph(*graph), self.places(*graph, &[*first, *second])])
            }
            Node::Weighs { measure, starts, weight } => {
                ("weighs", [&self.weighing(*measure, starts)[..], &[*weight]].concat())
            }
            Node::SameWeight(measure, first, second) => {
                ("same weight", self.weighing(*measure, &[*first, *second]).into())
            }
            // It can't be looked into, so it is like nothing else.
            Node::Oracle(_) => ("oracle", vec![self.names.len() as i64]),
        };
        self.name(kind, parts)
    }

    fn demand(&mut self, demand: &Demand) -> Name {
        match demand {
            Demand::Clause(bits) => self.bits("clause", bits),
            Demand::Distinct(integers) => {
                let integers = integers.iter().map(|&integer| [self.integer(integer)]).collect();
                self.set("distinct", integers)
            }
            Demand::Blocks { bits, lengths } => {
                let bits = || bits.iter().map(|&bit| self.bit(bit));
                let lengths = || lengths.iter().map(|&length| length as i64);
                let forward: Vec<i64> = bits().chain(lengths()).collect();
                let backward: Vec<i64> = bits().rev().chain(lengths().rev()).collect();
                self.name(
                    "blocks",
                    forward.min(backward).into_iter().chain([lengths().len() as i64]),
                )
            }
            Demand::Partition(graph) => {
                let graph = self.graph(*graph);
                self.name("partition", [graph])
            }
        }
    }
}
