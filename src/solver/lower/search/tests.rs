//! Random models, held against the meaning of a model by brute force.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use puz_base::budget::Budget;
use puz_language::program::LayerId;

use super::{Options, Outcome, Search};
use crate::model::{
    Bit, Cause, Demand, Integer, IntegerId, Model, Node, Oracle, OracleId, Origin, OriginId, Sum,
    Term,
};

/// Reads bits up to the first that holds, and holds if that one's place is even.
#[derive(Debug)]
struct FirstIsEven(Vec<Bit>);

impl Oracle for FirstIsEven {
    fn support(&self) -> Vec<Bit> {
        self.0.clone()
    }

    fn decide(&self, read: &mut dyn FnMut(Bit) -> Option<bool>) -> Option<bool> {
        for (place, &bit) in self.0.iter().enumerate() {
            if read(bit)? {
                return Some(place % 2 == 0);
            }
        }
        Some(false)
    }
}

pub struct Sample {
    pub model: Model,
    random: Rng,
    bits: Vec<Bit>,
    /// Each way to set the inputs, by node.
    pub settings: Vec<Vec<bool>>,
}

impl Sample {
    /// Some seeds give mostly bits, and others mostly integers.
    pub fn new(seed: u64, with_oracles: bool) -> Sample {
        let (model, random) = (Model::default(), Rng::with_seed(seed));
        let mut sample = Sample { model, random, bits: Vec::new(), settings: vec![vec![true]] };
        let (bits, integers, values) =
            [(9, 0, 0), (3, 3, 4), (0, 4, 5), (1, 2, 18)][seed as usize % 4];
        for _ in 0..bits {
            let bit = sample.model.input();
            sample.declare(&[bit], &[vec![false], vec![true]]);
        }
        for _ in 0..integers {
            let (size, least) = (sample.random.usize(values - 1..=values), seed as i64 % 3 - 1);
            let id = sample.model.input_integer((least..).take(size).collect());
            let ways: Vec<Vec<bool>> =
                (0..size).map(|on| (0..size).map(|at| at == on).collect()).collect();
            sample.declare(&sample.model.integers[id.index()].equals.clone(), &ways);
        }
        for index in 0..sample.random.u32(1..5) {
            for _ in 0..sample.random.usize(0..5) {
                let bit = sample.node(with_oracles);
                sample.bits.push(bit);
            }
            let demand = sample.demand(with_oracles);
            let cause = Cause::Layer(LayerId(0));
            sample.model.origins.push(Origin { cause, places: Default::default() });
            sample.model.demand(demand, OriginId(index));
        }
        sample
    }

    fn declare(&mut self, inputs: &[Bit], ways: &[Vec<bool>]) {
        let longer = |setting: &Vec<bool>| -> Vec<Vec<bool>> {
            ways.iter().map(|way| [&setting[..], way].concat()).collect()
        };
        self.settings = self.settings.iter().flat_map(longer).collect();
        self.bits.extend(inputs.iter().take(2));
        if self.random.u8(..5) > 0 {
            self.model.answer.extend(inputs);
        }
    }

    fn bits(&mut self, count: std::ops::Range<usize>) -> Vec<Bit> {
        let count = self.random.usize(count);
        let bit = |_| {
            let at = self.random.usize(..self.bits.len()).max(self.random.usize(..self.bits.len()));
            self.bits[at].negated_if(self.random.bool())
        };
        (0..count).map(bit).collect()
    }

    fn integers(&mut self, most: usize) -> Vec<IntegerId> {
        let mut ids: Vec<_> = (0..self.model.integers.len() as u32).map(IntegerId).collect();
        self.random.shuffle(&mut ids);
        ids.truncate(most);
        ids
    }

    fn node(&mut self, with_oracles: bool) -> Bit {
        let (bits, ids) = (self.bits(2..4), self.integers(2));
        let size = |at: usize| self.model.integers[ids[at].index()].values.len();
        let node = match self.random.u8(..10) {
            0 => return self.model.all(bits),
            1 => return self.model.xor(bits[0], bits[1]),
            2 if !ids.is_empty() => {
                let (cut, is_cut) = (self.random.usize(..size(0)), self.random.bool());
                let mark = |at| if is_cut { at < cut } else { self.random.bool() };
                Node::Within(ids[0], (0..size(0)).map(mark).collect())
            }
            3 | 4 if ids.len() == 2 => return self.link([ids[0], ids[1]]),
            5 if with_oracles => {
                self.model.oracles.push(Arc::new(FirstIsEven(bits)));
                Node::Oracle(OracleId(self.model.oracles.len() as u32 - 1))
            }
            6 => {
                let rest = [self.model.and(!bits[0], bits[1]), self.model.and(!bits[0], !bits[1])];
                let (values, equals) = ([1, 2, 4].into(), vec![rest[0], bits[0], rest[1]]);
                self.model.integers.push(Integer { values, equals, is_input: false });
                return rest[0];
            }
            _ => return self.sum(),
        };
        self.model.node(node)
    }

    fn link(&mut self, ids: [IntegerId; 2]) -> Bit {
        let [height, width] = ids.map(|id| self.model.integers[id.index()].values.len());
        let kind = self.random.u8(..6);
        if kind > 3 {
            let mut terms = vec![(Term::Integer(ids[0]), 1), (Term::Integer(ids[1]), -1)];
            terms.sort_unstable();
            let shift = self.random.i64(-1..=1);
            return self.model.node(Node::Sum(Box::new(Sum { terms, low: shift, high: shift })));
        }
        let marks = (0..height * width).map(|at| match kind {
            0 => at / width < at % width,
            1 => at / width + at % width < width,
            2 => at / width != at % width,
            _ => self.random.bool(),
        });
        self.model
            .node(Node::Relation(ids[0], ids[1], marks.collect()))
            .negated_if(self.random.bool())
    }

    fn sum(&mut self) -> Bit {
        let widest = [1, 1, 4, 3000][self.random.usize(..4)];
        let count = self.random.usize(1..5);
        let ids = self.integers(count);
        let mut bits =
            if ids.is_empty() || self.random.u8(..3) == 0 { self.bits(1..12) } else { vec![] };
        if self.random.u8(..3) == 0 {
            let negate = self.random.bool();
            for at in 1..bits.len() {
                bits[at] = self.model.and(bits[at - 1], bits[at]);
            }
            bits.iter_mut().for_each(|bit| *bit = bit.negated_if(negate));
        }
        bits.retain(|bit| bit.node() > 0);
        bits.sort_unstable();
        bits.dedup_by_key(|bit| bit.node());
        let mut terms: Vec<_> =
            bits.iter().map(|&bit| (Term::Bit(bit), self.random.i64(1..=widest))).collect();
        let mut ends = [0, terms.iter().map(|term| term.1).sum()];
        for id in ids {
            let factor =
                self.random.i64(1..=widest) * if self.random.u8(..5) == 0 { -1 } else { 1 };
            let values = &self.model.integers[id.index()].values;
            let (one, other) = (factor * values[0], factor * values[values.len() - 1]);
            ends = [ends[0] + one.min(other), ends[1] + one.max(other)];
            terms.push((Term::Integer(id), factor));
        }
        terms.sort_unstable();
        for _ in 0..[1, 1, 4][self.random.usize(..3)] {
            let middle = self.random.i64(ends[0]..=ends[1]);
            let other =
                [middle, middle, ends[0], ends[1], (middle + ends[1]) / 2][self.random.usize(..5)];
            let sum = Sum { terms: terms.clone(), low: middle.min(other), high: middle.max(other) };
            self.bits.push(self.model.node(Node::Sum(Box::new(sum))));
        }
        self.bits[self.bits.len() - 1]
    }

    /// How the counts of each two of three groups of bits compare.
    fn comparisons(&mut self) -> Demand {
        let bits = (0..3).flat_map(|first| {
            let terms = (0..9).filter(|at| at / 3 != first).map(|at| {
                (Term::Bit(Bit::of_node(at + 1).negated_if(at / 3 == (first + 1) % 3)), 1)
            });
            let low = self.random.i64(2..=4);
            let sum = Sum { terms: terms.collect(), low, high: low + self.random.i64(0..3) };
            let bit = self.model.node(Node::Sum(Box::new(sum))).negated_if(self.random.bool());
            self.random.bool().then_some(bit)
        });
        Demand::Clause(bits.collect())
    }

    fn demand(&mut self, with_oracles: bool) -> Demand {
        match self.random.u8(..8) {
            0 if self.settings.len() == 1 << 9 => self.comparisons(),
            0 | 1 if !self.model.integers.is_empty() => Demand::Distinct(self.integers(4)),
            2 => {
                let lengths =
                    (0..self.random.usize(..3)).map(|_| self.random.usize(1..3)).collect();
                Demand::Blocks { bits: self.bits(3..9), lengths }
            }
            6 if self.model.integers.len() > 2 => {
                let ids = self.integers(3);
                let mut bits = vec![self.link([ids[0], ids[1]]), self.link([ids[2], ids[0]])];
                let value = self.model.integers[ids[0].index()].equals[0];
                bits.extend(self.random.bool().then_some(value));
                Demand::Clause(bits.into())
            }
            3 | 4 => Demand::Clause([self.sum()].into_iter().collect()),
            5 => Demand::Clause([!self.node(with_oracles)].into_iter().collect()),
            _ => Demand::Clause(self.bits(1..4).into()),
        }
    }

    pub fn answer(&self, value: impl Fn(Bit) -> bool) -> Vec<bool> {
        self.model.answer.iter().map(|&bit| value(bit)).collect()
    }

    /// The answers of the settings that meet the bits and the constraints of the origins that are on.
    pub fn answers(&self, bits: &[Bit], is_on: impl Fn(OriginId) -> bool) -> BTreeSet<Vec<bool>> {
        let answers = self.settings.iter().filter_map(|setting| {
            let input = |bit: Bit| setting[bit.node()] != bit.is_negated();
            let valuation = self.model.evaluate(input);
            let mut constraints = self.model.constraints.iter().filter(|it| is_on(it.origin));
            let is_met = constraints.all(|it| valuation.meets(&it.demand));
            (is_met && bits.iter().all(|&bit| valuation.holds(bit))).then(|| self.answer(input))
        });
        answers.collect()
    }

    fn enumerate(&self, search: &mut Search, assumptions: &[Bit]) -> Vec<Vec<bool>> {
        let mut found = Vec::new();
        let result = search.enumerate(assumptions, &Budget::default(), &mut |value| {
            found.push(self.answer(value));
            true
        });
        assert_eq!(result, Ok(true));
        found.sort();
        found
    }
}

#[test]
fn finds_the_answers_of_random_models() {
    let budget = Budget::default();
    for seed in 0..1200 {
        let mut sample = Sample::new(seed, true);
        let assumptions = sample.bits(0..3);
        // Nodes that never settle make the simplification of the root give up after one round.
        let mut model = sample.model.clone();
        model.nodes.extend(vec![Node::Oracle(OracleId(0)); if seed % 5 < 2 { 4000 } else { 0 }]);
        let mut search = Search::new(&model, &Options::default(), &budget).unwrap();
        let answers = Vec::from_iter(sample.answers(&assumptions, |_| true));
        assert_eq!(sample.enumerate(&mut search, &assumptions), answers, "{seed}");

        search.lowering.totalize_sums(|_, _| true).unwrap();
        let mut answers = sample.answers(&[], |_| true);
        // Each answer that is ruled out makes the next solve slower.
        if answers.len() > 100 {
            let answers = Vec::from_iter(answers);
            assert_eq!(sample.enumerate(&mut search, &[]), answers, "{seed}");
            continue;
        }
        let mut outcome = search.solve(&[], &budget, None);
        while outcome == Ok(Outcome::Satisfied) {
            assert!(sample.model.evaluate(|bit| search.value(bit)).is_solution(), "{seed}");
            assert!(answers.remove(&sample.answer(|bit| search.value(bit))), "{seed}");
            outcome = search.second_solution(&budget, None);
        }
        assert!(answers.is_empty(), "{seed}");
    }
}

#[test]
fn selectors_switch_origins_and_account_for_what_is_implied() {
    for seed in 0..300 {
        let sample = Sample::new(seed, true);
        let options = Options { explaining: true };
        let mut search = Search::new(&sample.model, &options, &Budget::default()).unwrap();
        let origins =
            (0..sample.model.origins.len() as u32).filter(|at| (seed / 4 + 1) >> at & 1 == 1);
        let selectors: Vec<Bit> = origins.map(|at| search.selector(OriginId(at))).collect();
        let answers = |search: &Search, bits: &[Bit], selectors: &[Bit]| {
            sample.answers(bits, |origin| selectors.contains(&search.selector(origin)))
        };
        match search.implied(&selectors).unwrap().map(|bits| bits.last().copied()) {
            None => assert!(answers(&search, &[], &search.core()).is_empty(), "{seed}"),
            Some(None) => {}
            Some(Some(bit)) => {
                let reasons = search.why(bit);
                assert!(answers(&search, &[!bit], &reasons).is_empty(), "{seed}");
            }
        }
        let expected = Vec::from_iter(answers(&search, &[], &selectors));
        assert_eq!(sample.enumerate(&mut search, &selectors), expected, "{seed}");
    }
}
