//! Holds a rewrite against brute force, on random models that are near the structure that it seeks.

use std::ops::Range;

use fastrand::Rng;
use puz_base::budget::Budget;
use puz_language::board::Place;

use super::Pass;
use crate::model::{
    Bit, Cause, Demand, Graph, GraphId, IntegerId, Measure, MeasureId, Model, Node, Origin,
    OriginId, Sum, Term,
};

pub struct Case {
    pub model: Model,
    pub random: Rng,
    /// Each unknown, as the inputs of which one holds. A lone input is listed with its negation.
    unknowns: Vec<Vec<Bit>>,
}

/// Checks that the pass keeps every solution of each model that `build` makes and adds none, and
/// that it changes enough models that have some.
pub fn check(pass: Pass, build: impl Fn(&mut Case)) {
    let cases = std::env::var("PUZ_CASES").map_or(60, |cases| cases.parse().unwrap());
    let mut telling = 0;
    for seed in 0..cases {
        let mut case =
            Case { model: Model::default(), random: Rng::with_seed(seed), unknowns: Vec::new() };
        case.model.origins.push(Origin { cause: Cause::Definition, places: Default::default() });
        build(&mut case);
        let mut after = case.model.clone();
        let (made, removed) = super::run(pass, &mut after, &Budget::default()).unwrap();
        if made.is_empty()
            && removed == 0
            && after.constraints.len() == case.model.constraints.len()
        {
            continue;
        }
        after.clear_unused();
        let mut has_solution = false;
        for setting in 0..case.unknowns.iter().map(Vec::len).product() {
            let (mut inputs, mut rest) = (vec![false; case.model.nodes.len()], setting);
            for unknown in &case.unknowns {
                let bit = unknown[rest % unknown.len()];
                (inputs[bit.node()], rest) = (!bit.is_negated(), rest / unknown.len());
            }
            let [was, is] = [&case.model, &after]
                .map(|model| model.evaluate(|bit| inputs[bit.node()]).is_solution());
            assert_eq!(was, is, "{}, seed {seed}, setting {setting}", pass.0.name);
            has_solution |= was;
        }
        telling += u64::from(has_solution);
    }
    assert!(telling * 20 >= cases, "{} changed only {telling} solvable models", pass.0.name);
}

impl Case {
    pub fn input(&mut self) -> Bit {
        let bit = self.model.input();
        self.model.answer.push(bit);
        self.unknowns.push(vec![bit, !bit]);
        bit
    }

    pub fn integer(&mut self, values: Range<i64>) -> IntegerId {
        let id = self.model.input_integer(values.collect());
        self.unknowns.push(self.model.integers[id.index()].equals.clone());
        id
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())]
    }

    /// At least one, in their order.
    pub fn some_of<T: Copy>(&mut self, items: &[T]) -> Vec<T> {
        let kept = self.random.usize(..items.len());
        (0..items.len())
            .filter(|&at| at == kept || self.random.bool())
            .map(|at| items[at])
            .collect()
    }

    pub fn demand(&mut self, demand: Demand) {
        self.model.demand(demand, OriginId(0));
    }

    pub fn clause(&mut self, bits: impl IntoIterator<Item = Bit>) {
        self.demand(Demand::Clause(bits.into_iter().filter(|&bit| bit != Bit::FALSE).collect()));
    }

    /// Leaves the clause out now and then, so that the structure is just missed.
    pub fn mostly(&mut self, bits: impl IntoIterator<Item = Bit>) {
        if self.random.u8(..16) > 0 {
            self.clause(bits);
        }
    }

    pub fn relation(
        &mut self,
        first: IntegerId,
        second: IntegerId,
        holds: impl Fn(i64, i64) -> bool,
    ) -> Bit {
        let [rows, columns] = [first, second].map(|id| &self.model.integers[id.index()].values);
        let pairs = rows.iter().flat_map(|&one| columns.iter().map(move |&other| (one, other)));
        let marks = pairs.map(|(one, other)| holds(one, other)).collect();
        self.model.node(Node::Relation(first, second, marks))
    }

    /// That `first + shift == second`.
    pub fn shift(&mut self, first: IntegerId, second: IntegerId, shift: i64) -> Bit {
        let mut terms = vec![(Term::Integer(first), -1), (Term::Integer(second), 1)];
        terms.sort_unstable();
        self.model.node(Node::Sum(Box::new(Sum { terms, low: shift, high: shift })))
    }

    /// A grid that may have a hole, diagonals, or sides that are joined as on a torus.
    fn grid(&mut self, rows: usize, columns: usize) -> Graph {
        let hole = self.random.usize(..3 * rows * columns);
        let cells =
            (0..rows * columns).filter(|&at| at != hole).map(|at| (at / columns, at % columns));
        let cells: Vec<(usize, usize)> = cells.collect();
        let (diagonals, is_wrapped) = (self.pick(&[0, 0, 0, 20, 60]), self.random.u8(..6) == 0);
        let mut edges = Vec::new();
        for (first, one) in (0..).zip(&cells) {
            for (second, other) in (0..).zip(&cells).skip(first as usize + 1) {
                let chance = match (one.0.abs_diff(other.0), one.1.abs_diff(other.1)) {
                    (0, 1) | (1, 0) => 100,
                    (1, 1) => diagonals,
                    apart if is_wrapped && [(0, columns - 1), (rows - 1, 0)].contains(&apart) => {
                        100
                    }
                    _ => 0,
                };
                edges.extend((self.random.u8(..100) < chance).then_some((
                    first,
                    second,
                    Bit::TRUE,
                )));
            }
        }
        let places = cells.iter().map(|&(row, column)| Place::cell(row, column)).collect();
        Graph { places, nodes: vec![Bit::TRUE; cells.len()], edges }
    }

    /// A grid with an input on each node.
    pub fn node_graph(&mut self, rows: usize, columns: usize) -> GraphId {
        let mut graph = self.grid(rows, columns);
        graph.nodes.iter_mut().for_each(|bit| *bit = self.input());
        self.model.add_graph(graph)
    }

    /// A grid with an input on each edge, of which there are at most ten.
    pub fn edge_graph(&mut self, rows: usize, columns: usize) -> GraphId {
        let mut graph = self.grid(rows, columns);
        while graph.edges.len() > 10 {
            graph.edges.remove(self.random.usize(..graph.edges.len()));
        }
        graph.edges.iter_mut().for_each(|edge| edge.2 = self.input());
        self.model.add_graph(graph)
    }

    pub fn measure(&mut self, graph: GraphId, weights: Vec<(u32, Bit, i64)>) -> MeasureId {
        self.model.add_measure(Measure { graph, weights })
    }

    pub fn weighs(&mut self, measure: MeasureId, start: u32, weight: i64) -> Bit {
        self.model.node(Node::Weighs { measure, starts: [start][..].into(), weight })
    }
}
