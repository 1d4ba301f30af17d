//! Random statements about small graphs, held against the model's plain meaning.

mod large;

use std::collections::BTreeSet;

use fastrand::Rng;
use puz_base::budget::Budget;
use puz_language::board::Place;

use crate::lower::search::{Options, Outcome, Search};
use crate::model::{
    Bit, Cause, Demand, Graph, GraphId, Measure, MeasureId, Model, Node, Origin, OriginId,
};

const GRAPH: GraphId = GraphId(0);

#[derive(Clone, Copy, PartialEq)]
enum Switched {
    Nodes,
    Edges,
    Both,
}

struct Case {
    model: Model,
    random: Rng,
    inputs: Vec<Bit>,
}

impl Case {
    /// A grid with a few edges missing or added, and at most a dozen inputs.
    fn new(seed: u64, switched: Switched) -> Case {
        let mut case =
            Case { model: Model::default(), random: Rng::with_seed(seed), inputs: Vec::new() };
        let sizes = match switched {
            Switched::Nodes => [(3, 4), (4, 4), (2, 6), (4, 5)],
            _ => [(3, 3), (2, 4), (2, 3), (3, 4)],
        };
        let (rows, columns) = sizes[case.random.usize(..sizes.len())];
        let cells: Vec<(usize, usize)> =
            (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))).collect();
        let diagonals = [0, 0, 0, 15, 60][case.random.usize(..5)];
        let mut ends = Vec::new();
        for (first, one) in (0..).zip(&cells) {
            for (second, other) in (0..).zip(&cells).skip(first as usize + 1) {
                let chance = match (one.0.abs_diff(other.0), one.1.abs_diff(other.1)) {
                    (0, 1) | (1, 0) => 93,
                    (1, 1) => diagonals,
                    _ => 0,
                };
                if case.random.u32(..100) < chance {
                    ends.push((first, second));
                }
            }
        }
        let shares = match switched {
            Switched::Nodes => (10, 0),
            Switched::Edges => (0, 10),
            Switched::Both => (5, 5),
        };
        let nodes = case.bits(cells.len(), shares.0);
        let bits = case.bits(ends.len(), shares.1);
        let edges =
            ends.iter().zip(bits).map(|(&(first, second), bit)| (first, second, bit)).collect();
        let places = cells.iter().map(|&(row, column)| Place::cell(row, column)).collect();
        case.model.graphs.push(Graph { places, nodes, edges });
        case
    }

    fn input(&mut self) -> Bit {
        self.inputs.push(self.model.input());
        self.inputs[self.inputs.len() - 1]
    }

    /// So many bits, made of so many `inputs`: some stand twice, and some bits are true.
    fn bits(&mut self, count: usize, inputs: usize) -> Vec<Bit> {
        let mut bits: Vec<Bit> = (0..inputs.min(count)).map(|_| self.input()).collect();
        while bits.len() < count {
            let is_constant = inputs == 0 || self.random.u32(..3) == 0;
            bits.push(if is_constant { Bit::TRUE } else { self.any_input() });
        }
        self.random.shuffle(&mut bits);
        bits
    }

    fn any_input(&mut self) -> Bit {
        self.inputs[self.random.usize(..self.inputs.len())].negated_if(self.random.u32(..4) == 0)
    }

    fn node_count(&self) -> u32 {
        self.model.graphs[0].nodes.len() as u32
    }

    fn any_node(&mut self) -> u32 {
        self.random.u32(..self.node_count())
    }

    fn two_nodes(&mut self) -> (u32, u32) {
        let first = self.any_node();
        (first, (first + self.random.u32(1..self.node_count())) % self.node_count())
    }

    fn measure(&mut self, mut weights: Vec<(u32, Bit, i64)>) -> MeasureId {
        weights.sort_unstable();
        self.model.measures.push(Measure { graph: GRAPH, weights });
        MeasureId(self.model.measures.len() as u32 - 1)
    }

    fn size(&mut self) -> MeasureId {
        self.measure((0..self.node_count()).map(|node| (node, Bit::TRUE, 1)).collect())
    }

    fn any_measure(&mut self) -> MeasureId {
        if self.random.bool() {
            return self.size();
        }
        let weights = (0..self.random.usize(1..10)).map(|_| {
            let condition = if self.random.bool() { Bit::TRUE } else { self.any_input() };
            (self.any_node(), condition, self.random.i64(1..4))
        });
        let weights = weights.collect();
        self.measure(weights)
    }

    fn weighs(&mut self, measure: MeasureId, starts: &[u32], weight: i64) -> Bit {
        self.model.node(Node::Weighs { measure, starts: starts.into(), weight })
    }

    fn weighs_within(&mut self, measure: MeasureId, starts: &[u32], low: i64, high: i64) -> Bit {
        let (enough, too_much) =
            (self.weighs(measure, starts, low), self.weighs(measure, starts, high + 1));
        self.model.and(enough, !too_much)
    }

    fn demand(&mut self, demand: Demand) {
        self.model.origins.push(Origin {
            cause: Cause::Layer(puz_language::program::LayerId(0)),
            places: Default::default(),
        });
        self.model.demand(demand, OriginId(self.model.origins.len() as u32 - 1));
    }

    fn clause(&mut self, bits: &[Bit]) {
        let bits = bits.iter().copied().filter(|&bit| bit != Bit::FALSE);
        self.demand(Demand::Clause(bits.collect()));
    }

    /// Asserts or denies `bit`, outright or under a guard, or ties it to an input.
    fn state(&mut self, bit: Bit) {
        let other = self.any_input();
        match self.random.u32(..7) {
            0..3 => self.clause(&[bit]),
            3 => self.clause(&[!bit]),
            4 => self.clause(&[other, bit]),
            5 => self.clause(&[other, !bit]),
            _ => {
                let differ = self.model.xor(other, bit);
                self.clause(&[differ]);
            }
        }
    }

    fn state_node(&mut self, node: Node) {
        let bit = self.model.node(node);
        self.state(bit);
    }

    /// For each node that is on, its group weighs from `low` to `high`.
    fn bound_every_group(&mut self, measure: MeasureId, low: i64, high: Option<i64>) {
        for node in 0..self.node_count() {
            let (off, enough) =
                (!self.model.graphs[0].nodes[node as usize], self.weighs(measure, &[node], low));
            self.clause(&[off, enough]);
            if let Some(high) = high {
                let too_much = self.weighs(measure, &[node], high + 1);
                self.clause(&[off, !too_much]);
            }
        }
    }

    fn sometimes_partition(&mut self) {
        if self.random.bool() {
            self.demand(Demand::Partition(GRAPH));
        }
    }

    /// For each choice of the inputs, which constraints it meets.
    fn truth_table(&self) -> Vec<Vec<bool>> {
        let table = (0..1u32 << self.inputs.len()).map(|mask| {
            let mut positions = 0..;
            let valuation = self.model.evaluate(|_| mask >> positions.next().unwrap() & 1 == 1);
            self.model
                .constraints
                .iter()
                .map(|constraint| valuation.meets(&constraint.demand))
                .collect()
        });
        table.collect()
    }

    fn has(&self, mask: usize, bit: Bit) -> bool {
        let position = self.inputs.iter().position(|input| input.node() == bit.node()).unwrap();
        (mask >> position & 1 == 1) != bit.is_negated()
    }

    /// Checks the solutions, and the verdicts and cores under assumptions. Says if there were any.
    fn check(mut self, seed: u64) -> bool {
        self.model.answer = self.inputs.clone();
        let (table, budget) = (self.truth_table(), Budget::default());
        let expected: BTreeSet<usize> =
            (0..table.len()).filter(|&mask| !table[mask].contains(&false)).collect();
        let mut search = Search::new(&self.model, &Options { explaining: false }, &budget).unwrap();
        let mut found = Vec::new();
        let visit = &mut |holds: &dyn Fn(Bit) -> bool| {
            found.push(
                self.inputs.iter().rev().fold(0, |mask, &bit| 2 * mask + holds(bit) as usize),
            );
            true
        };
        search.enumerate(&[], &budget, visit).unwrap();
        found.sort_unstable();
        assert_eq!(found, Vec::from_iter(expected.iter().copied()), "seed {seed}");

        for explaining in [false, true] {
            let mut search = Search::new(&self.model, &Options { explaining }, &budget).unwrap();
            let mut random = self.random.clone();
            for _ in 0..25 {
                let mut assumed = Vec::new();
                for origin in (0..self.model.origins.len() as u32).filter(|_| explaining) {
                    if random.u32(..8) > 0 {
                        assumed.push(search.selector(OriginId(origin)));
                    }
                }
                for _ in 0..random.usize(..self.inputs.len()) {
                    assumed.push(
                        self.inputs[random.usize(..self.inputs.len())].negated_if(random.bool()),
                    );
                }
                random.shuffle(&mut assumed);
                let outcome = search.solve(&assumed, &budget, None).unwrap();
                let is_possible = |bits: &[Bit]| {
                    let origins: Vec<_> = bits.iter().map(|&bit| search.origin_of(bit)).collect();
                    (0..table.len()).filter(|mask| explaining || expected.contains(mask)).any(
                        |mask| {
                            bits.iter().zip(&origins).all(|(&bit, origin)| match origin {
                                Some(origin) => table[mask][origin.index()],
                                None => self.has(mask, bit),
                            })
                        },
                    )
                };
                assert_eq!(outcome == Outcome::Satisfied, is_possible(&assumed), "seed {seed}");
                assert!(
                    outcome == Outcome::Satisfied || !is_possible(&search.core()),
                    "seed {seed}"
                );
            }
        }
        !expected.is_empty()
    }
}

/// Checks the models that `build` makes of many graphs, enough of which must have solutions.
fn check(kinds: &[Switched], build: impl Fn(&mut Case)) {
    let cases = std::env::var("PUZ_CASES").map_or(90, |cases| cases.parse().unwrap());
    let solvable = (0..cases).filter(|&seed| {
        let mut case = Case::new(seed, kinds[seed as usize % kinds.len()]);
        build(&mut case);
        case.check(seed)
    });
    assert!(solvable.count() as u64 > cases / 10);
}

const ALL: &[Switched] = &[Switched::Nodes, Switched::Edges, Switched::Both];

#[test]
fn connected() {
    check(ALL, |case| case.state_node(Node::Connected(GRAPH)));
}

#[test]
fn one_loop() {
    check(&[Switched::Edges], |case| case.state_node(Node::Loop(GRAPH)));
}

#[test]
fn acyclic() {
    check(&[Switched::Edges], |case| case.state_node(Node::Acyclic(GRAPH)));
}

#[test]
fn together() {
    check(ALL, |case| {
        case.sometimes_partition();
        for _ in 0..case.random.usize(..4) {
            let (first, second) = case.two_nodes();
            case.state_node(Node::Together(GRAPH, first, second));
        }
    });
}

#[test]
fn weights_of_a_few_groups() {
    check(ALL, |case| {
        case.sometimes_partition();
        let measure = case.any_measure();
        for _ in 0..case.random.usize(1..4) {
            let starts: BTreeSet<u32> =
                (0..case.random.usize(1..4)).map(|_| case.any_node()).collect();
            let low = case.random.i64(1..7);
            let high = low + case.random.i64(0..3);
            let within = case.weighs_within(measure, &Vec::from_iter(starts), low, high);
            case.state(within);
        }
    });
}

#[test]
fn weights_of_every_group() {
    check(ALL, |case| {
        let (measure, low) = (case.any_measure(), case.random.i64(1..4));
        let high = case.random.bool().then(|| low + case.random.i64(0..5));
        case.bound_every_group(measure, low, high);
    });
}

#[test]
fn every_group_reaches_a_source() {
    check(&[Switched::Nodes], |case| {
        let sources: BTreeSet<u32> =
            (0..case.random.usize(1..4)).map(|_| case.any_node()).collect();
        let measure = case.measure(sources.iter().map(|&node| (node, Bit::TRUE, 1)).collect());
        case.bound_every_group(measure, 1, None);
    });
}

#[test]
fn equal_weights() {
    check(ALL, |case| {
        case.sometimes_partition();
        let measure = case.any_measure();
        let (first, second) = case.two_nodes();
        case.state_node(Node::SameWeight(measure, first, second));
        for (first, second, on) in case.model.graphs[0].edges.clone() {
            if case.random.u32(..3) == 0 {
                let same = case.model.node(Node::SameWeight(measure, first, second));
                case.clause(&[on, !same]);
            }
        }
        let (start, weight) = (case.any_node(), case.random.i64(1..6));
        let heavy = case.weighs(measure, &[start], weight);
        case.state(heavy);
    });
}

#[test]
fn anchors() {
    check(ALL, |case| {
        case.sometimes_partition();
        let anchors: BTreeSet<u32> =
            (0..case.random.usize(2..5)).map(|_| case.any_node()).collect();
        let weights =
            anchors.iter().map(|&node| (node, Bit::TRUE, 1 + case.random.i64(0..6) / 5)).collect();
        let (marks, size) = (case.measure(weights), case.size());
        let (low, high) = [(1, 1), (1, 1), (1, 2), (2, 2)][case.random.usize(..4)];
        case.bound_every_group(marks, low, Some(high));
        for &anchor in &anchors {
            let (low, other) = (case.random.i64(1..4), case.any_node());
            if case.random.u32(..4) > 0 {
                let high = low + case.random.i64(0..6);
                let within = case.weighs_within(size, &[anchor], low, high);
                case.clause(&[!case.model.graphs[0].nodes[anchor as usize], within]);
            } else if other != anchor {
                case.state_node(Node::Together(GRAPH, anchor, other));
            }
        }
    });
}
