//! What is written for random models is read back, solved, and held against brute force.

use std::collections::BTreeSet;

use puz_base::budget::Budget;
use puz_engine::search::{Lit, Solver};
use rustc_hash::FxHashMap;

use super::lp;
use super::names::Name;
use crate::lower::search::tests::Sample;
use crate::model::{Model, Node};

type Read = (Solver, FxHashMap<String, Lit>);

fn read_lp(text: &str) -> Read {
    let (rows, binaries) = text.split_once("Subject To").unwrap().1.split_once("Binary").unwrap();
    let mut solver = Solver::new();
    let lits: FxHashMap<_, _> =
        binaries.split_whitespace().map(|name| (name.to_string(), solver.fresh())).collect();
    let (mut words, mut terms, mut coefficient) = (rows.split_whitespace(), Vec::new(), 1i128);
    while let Some(word) = words.next() {
        match (word, word.parse::<i128>()) {
            ("+" | "-", _) => coefficient = if word == "+" { 1 } else { -1 },
            (_, Ok(factor)) => coefficient *= factor,
            ("=" | "<=" | ">=", _) => {
                let right: i128 = words.next().unwrap().parse().unwrap();
                for (sign, _) in [(1, ">="), (-1, "<=")].into_iter().filter(|it| it.1 != word) {
                    let terms =
                        terms.iter().map(|&(lit, weight): &(Lit, i128)| (lit, sign * weight));
                    let shift: i128 = terms.clone().map(|term| term.1.min(0)).sum();
                    let rungs =
                        terms.map(|(lit, weight)| (lit.negated_if(weight < 0), weight.abs()));
                    let ladders = rungs.map(|rung| [rung].into()).collect();
                    solver.add_at_most(Lit::TRUE, ladders, sign * right - shift);
                }
                terms.clear();
            }
            _ if word.ends_with(':') => coefficient = 1,
            _ => terms.push((lits[word], coefficient)),
        }
    }
    (solver, lits)
}

fn check(write_and_read: impl Fn(&Model, &[Name]) -> Option<Read>) {
    for seed in 0..300 {
        let sample = Sample::new(seed, false);
        let names: Vec<Name> = (sample.model.answer.iter())
            .map(|&input| Name {
                input,
                text: format!("input_{}", input.node()),
                note: String::new(),
            })
            .collect();
        let Some((mut solver, lits)) = write_and_read(&sample.model, &names) else { continue };
        let shown: Vec<Lit> = names.iter().map(|name| lits[&name.text]).collect();
        let mut answers = BTreeSet::new();
        let result = solver.enumerate(&shown, &[], &Budget::default(), &mut |trail| {
            answers.insert(shown.iter().map(|&lit| trail.is_true(lit)).collect::<Vec<_>>())
        });
        assert_eq!((result, answers), (Ok(true), sample.answers(&[], |_| true)), "{seed}");
    }
}

#[test]
fn lp_has_the_models_answers() {
    check(|model, names| {
        let is_wide = |node: &Node| matches!(node, Node::Sum(sum) if lp::is_wide(model, sum));
        let is_narrow = !model.nodes.iter().any(is_wide);
        is_narrow.then(|| read_lp(&lp::write(model, names, &Budget::default()).unwrap()))
    });
}
