//! Formulas are solved by batsat, which is no part of puz, and held against the model's meaning.
//! `PUZ_CASES` sets how many random models are tried.

use std::collections::BTreeSet;

use fastrand::Rng;
use puz_language::board::Place;
use puz_testing::dimacs::Dimacs;
use puz_testing::setting;

use super::*;
use crate::lower::search::tests::Sample;
use crate::model::{Graph, GraphId, Measure, MeasureId, OriginId};

fn read(model: &Model, shown: &[Bit]) -> Dimacs {
    let name = |(at, &input)| Name { input, text: format!("bit_{at}"), note: String::new() };
    let names: Vec<Name> = shown.iter().enumerate().map(name).collect();
    Dimacs::read(&write(model, &names, None, &Budget::default()).unwrap())
}

#[test]
fn random_models_keep_their_answers() {
    for seed in 0..setting("PUZ_CASES", 60) {
        let sample = Sample::new(seed, true);
        let answers = read(&sample.model, &sample.model.answer).answers(|_| true);
        assert_eq!(BTreeSet::from_iter(answers), sample.answers(&[], |_| true), "{seed}");
    }
}

/// A graph with any edges at all, so most of the larger ones are not planar.
fn random_graph(random: &mut Rng, inputs: &[Bit], switches_nodes: bool) -> Graph {
    let (size, density) = (random.u32(2..9), random.u8(2..9));
    let bit = |random: &mut Rng| match random.u8(..6) {
        0 => Bit::TRUE,
        _ => inputs[random.usize(..inputs.len())].negated_if(random.bool()),
    };
    let nodes = (0..size).map(|_| if switches_nodes { bit(random) } else { Bit::TRUE }).collect();
    let pairs = (0..size).flat_map(|one| (one + 1..size).map(move |other| (one, other)));
    let mut edges = Vec::new();
    for (one, other) in pairs {
        if random.u8(..10) < density {
            edges.push((one, other, bit(random)));
        }
    }
    let places = (0..size as usize).map(|node| Place::cell(node / 3, node % 3)).collect();
    Graph { places, nodes, edges }
}

#[test]
fn each_statement_about_a_graph_equals_its_meaning() {
    let (graph, measure) = (GraphId(0), MeasureId(0));
    let mut seen = BTreeSet::new();
    for seed in 0..setting("PUZ_CASES", 24) {
        let (mut random, mut model) = (Rng::with_seed(seed), Model::default());
        let inputs: Vec<Bit> = (0..6).map(|_| model.input()).collect();
        model.graphs.push(random_graph(&mut random, &inputs, seed % 2 == 0));
        let size = model.graphs[0].nodes.len() as u32;
        let heaviest = [1, 3, 5000][seed as usize % 3];
        let weight = |_| (random.u32(..size), inputs[random.usize(..6)], random.i64(1..=heaviest));
        let mut weights: Vec<_> = (0..8).map(weight).collect();
        weights.extend((0..size).step_by(2).map(|node| (node, Bit::TRUE, 1)));
        weights.sort_unstable();
        model.measures.push(Measure { graph, weights });

        let mut nodes = vec![Node::Connected(graph)];
        if seed % 2 == 1 {
            nodes.extend([Node::Loop(graph), Node::Acyclic(graph)]);
        }
        for one in 0..size {
            let other = (one + random.u32(1..size)) % size;
            let starts = [one, other][..random.usize(1..3)].into();
            nodes.push(Node::Weighs { measure, starts, weight: random.i64(1..=4 * heaviest) });
            nodes.push(Node::SameWeight(measure, one, other));
            nodes.extend((one % 3 == 0).then_some(Node::Together(graph, one, other)));
        }
        let statements: Vec<Bit> = nodes.into_iter().map(|node| model.node(node)).collect();
        for &bit in &statements {
            model.demand(Demand::Clause([bit, !bit].into_iter().collect()), OriginId(0));
        }
        if seed % 5 == 0 {
            model.demand(Demand::Partition(graph), OriginId(0));
        }

        let shown = [inputs, statements].concat();
        let mut expected = BTreeSet::new();
        for setting in 0..1 << 6 {
            let valuation = model.evaluate(|bit| setting >> (bit.node() - 1) & 1 == 1);
            let values: Vec<bool> = shown.iter().map(|&bit| valuation.holds(bit)).collect();
            for (bit, &value) in shown.iter().zip(&values) {
                let kind = format!("{:?}", model.nodes[bit.node()]);
                seen.insert((kind[..4].to_string(), value));
            }
            expected.extend(valuation.is_solution().then_some(values));
        }
        assert_eq!(BTreeSet::from_iter(read(&model, &shown).answers(|_| true)), expected, "{seed}");
    }
    assert_eq!(seen.len(), 14, "each kind of node is seen to hold and to fail: {seen:?}");
}

#[test]
fn wide_sums_go_through_adders() {
    let mut random = Rng::with_seed(0);
    for _ in 0..10 {
        let mut model = Model::default();
        let inputs: Vec<Bit> = (0..18).map(|_| model.input()).collect();
        let weights: Vec<i64> = inputs.iter().map(|_| random.i64(1..1 << 40)).collect();
        let values: Vec<bool> = inputs.iter().map(|_| random.bool()).collect();
        let total: i64 = weights.iter().zip(&values).map(|(weight, &on)| weight * on as i64).sum();
        let terms: Vec<_> = inputs.iter().map(|&bit| Term::Bit(bit)).zip(weights).collect();
        let bounds = [(total, total), (0, total - 1), (total + 1, total + 9), (1, total + 1)];
        let sums = bounds.map(|(low, high)| {
            model.node(Node::Sum(Box::new(Sum { terms: terms.clone(), low, high })))
        });
        let fixed = inputs.iter().zip(values).map(|(bit, on)| vec![bit.negated_if(!on)]);
        for bits in fixed.chain(sums.map(|bit| vec![bit, !bit])) {
            model.demand(Demand::Clause(bits.into()), OriginId(0));
        }
        assert_eq!(read(&model, &sums).answers(|_| true), [[true, false, false, true]]);
    }
}
