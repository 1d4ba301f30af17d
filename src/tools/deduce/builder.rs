//! Turns each instance of a rule into factors that hold its full meaning.
//!
//! An instance becomes one diagram where that is small enough. Otherwise it is taken apart, and the
//! gates at the cuts become unknowns of their own, each with a factor that defines it.

use std::rc::Rc;

use puz_base::budget::{Budget, Stop};
use puz_base::ordering::Order;
use puz_language::board::{Place, Value};
use puz_language::program::{ExpressionKind, Field, RuleId};
use puz_language::puzzle::Puzzle;
use puz_solver::model::{Bit, Cause, Demand, GraphId, IntegerId, Node, Origin, PivotClause, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cache::DiagramCache;
use super::diagram::Diagram;
use super::factor::{Factor, Test, Tier};
use super::formula::{Formula, Translator, Unknown};
use super::house::House;
use super::knowledge::Gist;
use super::total::Total;
use super::{Network, effort, graph};

/// The operations that compiling one diagram may take.
pub const MOST_OPERATIONS: usize = 60_000;
/// A plain count or clause of more bits than this needs no diagram.
const MOST_COUNTED: usize = 16;

pub type Cited = SmallVec<[u32; 2]>;

/// A condition that has been compiled.
#[derive(Clone)]
pub(super) struct Compiled {
    pub diagram: Rc<Diagram>,
    pub unknowns: Vec<Unknown>,
    pub has_total: bool,
}

pub(super) struct Builder<'m> {
    puzzle: &'m Puzzle,
    pub network: Network<'m>,
    /// By node: whether some factor reads it.
    is_unknown: Vec<bool>,
    has_choice: Vec<bool>,
    undefined: Vec<Bit>,
    pub cache: DiagramCache,
    /// These wait until all the houses are known.
    pub waiting: Vec<(Compiled, Cited)>,
    pub houses: Vec<(Rc<House>, Cited)>,
    /// By integer.
    pub houses_of: Vec<Vec<usize>>,
    partitions: Vec<GraphId>,
    /// Whether a rule reads what a clue says, and not just that it is there.
    reads_clues: FxHashMap<RuleId, bool>,
}

impl<'m> Builder<'m> {
    pub fn new(puzzle: &'m Puzzle, network: Network<'m>, cache: DiagramCache) -> Self {
        let model = network.model;
        Builder {
            puzzle,
            network,
            is_unknown: vec![false; model.nodes.len()],
            has_choice: vec![false; model.integers.len()],
            undefined: Vec::new(),
            cache,
            waiting: Vec::new(),
            houses: Vec::new(),
            houses_of: vec![Vec::new(); model.integers.len()],
            partitions: Vec::new(),
            reads_clues: FxHashMap::default(),
        }
    }

    pub fn build(&mut self, budget: &Budget) -> Result<(), Stop> {
        let model = self.network.model;
        for id in (0..model.integers.len()).filter(|&id| model.integers[id].is_input) {
            self.add_choice(IntegerId(id as u32));
        }
        let mut clauses = Vec::new();
        let wholes = self.name_instances();
        for constraint in &model.constraints {
            let instance = self.network.instance_of[constraint.origin.index()];
            let cited = Cited::from_slice(&[instance]);
            match &constraint.demand {
                Demand::Clause(bits) => {
                    clauses.push((wholes[instance as usize], instance, &bits[..]))
                }
                Demand::Distinct(integers) => self.add_house(integers.clone(), cited),
                Demand::Partition(graph) => self.partitions.push(*graph),
                Demand::Blocks { bits, lengths } => {
                    budget.check()?;
                    if let Some(diagram) = Diagram::of_blocks(bits.len(), lengths) {
                        let options = Vec::from_iter(bits.iter().flat_map(|&bit| [!bit, bit]));
                        self.add_local(Test::Diagram(diagram.into(), Gist::Forced), options, cited);
                    }
                }
            }
        }
        clauses.order_by_key(|&(whole, ..)| whole);
        for whole in clauses.chunk_by(|one, other| one.0.is_some() && one.0 == other.0) {
            let clauses = Vec::from_iter(whole.iter().map(|&(_, instance, bits)| (instance, bits)));
            self.add_instance(&clauses, budget)?;
        }
        self.find_houses();
        self.add_waiting(budget)?;
        self.add_remainders(budget)?;
        self.define_all(budget)
    }

    /// Finds the instance of each origin. Gives, for each instance, a number that it shares with
    /// the other rules of its mark or its clue, or none if it is of no rule.
    fn name_instances(&mut self) -> Vec<Option<u32>> {
        let network = &mut self.network;
        let (mut numbers, mut of_marks) = (FxHashMap::default(), FxHashMap::default());
        let mut of_clues = FxHashMap::default();
        let mut wholes = Vec::new();
        for origin in &network.model.origins {
            let mark = if let Cause::Rule { mark, .. } = origin.cause { mark } else { None };
            let subject = origin.places.first().filter(|_| mark.is_none());
            let next = network.instances.len() as u32;
            let number = *numbers.entry((origin.cause, subject)).or_insert(next);
            if number == next {
                let places = subject.cloned().into_iter().collect();
                network.instances.push(Origin { cause: origin.cause, places });
                let place = subject.and_then(Value::as_place);
                let clue = place.filter(|place| self.puzzle.board.clues.contains_key(place));
                wholes.push(matches!(origin.cause, Cause::Rule { .. }).then(|| {
                    match (mark, clue) {
                        (Some(mark), _) => *of_marks.entry(mark).or_insert(next),
                        (_, Some(clue)) => *of_clues.entry(clue).or_insert(next),
                        _ => next,
                    }
                }));
            }
            network.instance_of.push(number);
        }
        wholes
    }

    pub fn translator(&self) -> Translator<'_> {
        Translator::new(self.network.model, &self.network.integer_of, false)
    }

    /// Clauses that share no unknown say nothing more together than apart.
    fn add_instance(&mut self, clauses: &[(u32, &'m [Bit])], budget: &Budget) -> Result<(), Stop> {
        let mut leaders = Vec::from_iter(0..clauses.len());
        fn leader(leaders: &mut [usize], mut at: usize) -> usize {
            while leaders[at] != at {
                leaders[at] = leaders[leaders[at]];
                at = leaders[at];
            }
            at
        }
        let mut first_reader = FxHashMap::default();
        for (at, &(_, bits)) in clauses.iter().enumerate().filter(|_| clauses.len() > 1) {
            // What is simply so is better known by itself.
            if matches!(bits, [bit] if self.network.model.nodes[bit.node()] == Node::Input) {
                continue;
            }
            let translated = self.translator().clauses([bits].into_iter());
            for unknown in translated.into_iter().flat_map(|it| it.unknowns) {
                let other = leader(&mut leaders, *first_reader.entry(unknown).or_insert(at));
                let own = leader(&mut leaders, at);
                leaders[own.max(other)] = own.min(other);
            }
        }
        let mut order = Vec::from_iter((0..clauses.len()).map(|at| (leader(&mut leaders, at), at)));
        order.sort_unstable();
        for linked in order.chunk_by(|one, other| one.0 == other.0) {
            let linked = Vec::from_iter(linked.iter().map(|&(_, at)| clauses[at]));
            if linked.len() == 1 || !self.add_together(&linked) {
                for &(instance, bits) in &linked {
                    budget.check()?;
                    self.add_clause(bits, instance);
                }
            }
        }
        budget.check()
    }

    fn add_together(&mut self, clauses: &[(u32, &[Bit])]) -> bool {
        let translated = self.translator().clauses(clauses.iter().map(|it| it.1));
        let translated = translated.map(|it| (it.formula, it.unknowns));
        let Some(compiled) = self.compile(translated, MOST_OPERATIONS) else { return false };
        let mut cited = Cited::from_iter(clauses.iter().map(|it| it.0));
        cited.dedup();
        self.waiting.push((compiled, cited));
        true
    }

    fn add_clause(&mut self, bits: &[Bit], instance: u32) {
        let (model, cited) = (self.network.model, Cited::from_slice(&[instance]));
        let is_input = |bit: Bit| model.nodes[bit.node()] == Node::Input;
        let sum = match *bits {
            [bit] if let Node::Sum(sum) = &model.nodes[bit.node()] => Some((bit, sum)),
            _ => None,
        };
        let is_counted = |&(term, times): &(Term, i64)| {
            times == 1 && matches!(term, Term::Bit(bit) if is_input(bit))
        };
        let is_long = match sum {
            Some((_, sum)) => sum.terms.len() > MOST_COUNTED && sum.terms.iter().all(is_counted),
            None => bits.len() > MOST_COUNTED && bits.iter().all(|&bit| is_input(bit)),
        };
        if !is_long && self.add_together(&[(instance, bits)]) {
        } else if let Some((bit, sum)) = sum {
            let gate = Bit::constant(!bit.is_negated());
            let total = self.total(gate, &sum.terms, [sum.low, sum.high]);
            let bits = total.bits();
            self.add_local(Test::Total(total), bits, cited);
        } else if let Some(clause) = PivotClause::new(model, bits) {
            self.add_choice(clause.pivot);
            for (at, &has) in model.integers[clause.pivot.index()].equals.iter().enumerate() {
                let mut bits = vec![!has];
                clause.supports(at, |bit| bits.push(bit));
                self.add_local(Test::Clause, bits, cited.clone());
            }
        } else {
            self.add_local(Test::Clause, bits.to_vec(), cited);
        }
    }

    fn total(&mut self, gate: Bit, terms: &[(Term, i64)], ends: [i64; 2]) -> Box<Total> {
        for &(term, _) in terms {
            if let Term::Integer(id) = term {
                self.add_choice(id);
            }
        }
        Total::new(self.network.model, gate, terms, ends).into()
    }

    pub fn compile(
        &mut self,
        translated: Option<(Formula, Vec<Unknown>)>,
        most: usize,
    ) -> Option<Compiled> {
        let (formula, unknowns) = translated?;
        let has_total = formula.has_total();
        let diagram = self.cache.compiled(formula, most)?;
        Some(Compiled { diagram, unknowns, has_total })
    }

    pub fn options(&mut self, unknowns: &[Unknown]) -> Vec<Bit> {
        let mut options = Vec::new();
        for &unknown in unknowns {
            match unknown {
                Unknown::Bit(bit) => options.extend([!bit, bit]),
                Unknown::Integer(id) => {
                    self.add_choice(id);
                    options.extend(&self.network.model.integers[id.index()].equals);
                }
            }
        }
        options
    }

    pub fn add_diagram(&mut self, compiled: &Compiled, cited: Cited, gist: Gist) -> usize {
        let options = self.options(&compiled.unknowns);
        let only = compiled.diagram.only_option().map(|at| options[at]);
        let is_stated = only.is_some_and(|only| self.is_stated(cited[0], only));
        let gist = if is_stated { Gist::Stated } else { gist };
        self.add_local(Test::Diagram(compiled.diagram.clone(), gist), options, cited)
    }

    /// Whether an instance only repeats its clue, or says what is so at any clue of the kind.
    fn is_stated(&mut self, instance: u32, bit: Bit) -> bool {
        let (Puzzle { program, board, .. }, network) = (self.puzzle, &self.network);
        let Origin { cause, places } = &network.instances[instance as usize];
        let place = places.first().and_then(Value::as_place);
        let clue = place.and_then(|place| board.clues.get(&place));
        let (&Cause::Rule { rule, .. }, Some(clue)) = (cause, clue) else { return false };
        let is_here = network.target.place_of(bit) == place;
        let integer = network.integer_of[bit.node()].and_then(|id| {
            let integer = &network.model.integers[id.index()];
            Some(integer.values[integer.equals.iter().position(|&it| it == bit)?])
        });
        let is_repeated = clue.fields.iter().any(|(_, value)| match *value {
            Value::Symbol(symbol) => integer == Some(symbol.index() as i64),
            _ => integer.is_some() && value.as_number() == integer,
        });
        let reads_clue = *self.reads_clues.entry(rule).or_insert_with(|| {
            let is_read = |it: &ExpressionKind| {
                matches!(*it, ExpressionKind::Field(Field::Clue(field), _) if !program.clue_fields[field.index()].is_flag)
            };
            program.find_inside(&program.rules[rule.index()].condition, is_read).is_some()
        });
        if reads_clue { is_here && is_repeated } else { is_here || bit.is_negated() }
    }

    pub fn add_local(&mut self, test: Test, bits: Vec<Bit>, instances: Cited) -> usize {
        let places = bits.iter().filter_map(|&bit| self.network.target.place_of(bit));
        let extent = |of: fn(Place) -> i32| {
            let all = places.clone().map(of);
            all.clone().max().unwrap_or(0).abs_diff(all.min().unwrap_or(0)) as usize
        };
        let weight = effort::instance(1 + (extent(|it| it.y) + extent(|it| it.x)) / 2);
        self.add(Factor { instances, weight, ..Factor::new(test, bits, Tier::Local) })
    }

    pub fn add(&mut self, factor: Factor) -> usize {
        for bit in &factor.bits {
            if !std::mem::replace(&mut self.is_unknown[bit.node()], true) {
                self.undefined.push(Bit::of_node(bit.node()));
            }
        }
        self.network.factors.push(factor);
        self.network.factors.len() - 1
    }

    fn add_choice(&mut self, id: IntegerId) {
        if !std::mem::replace(&mut self.has_choice[id.index()], true) {
            let integer = &self.network.model.integers[id.index()];
            let weight =
                if integer.is_input { effort::last_value(integer.values.len()) } else { 0 };
            self.add(Factor {
                weight,
                ..Factor::new(Test::Choice, &integer.equals[..], Tier::Definition)
            });
        }
    }

    /// Gives its meaning to each node that is read and is no input.
    fn define_all(&mut self, budget: &Budget) -> Result<(), Stop> {
        let model = self.network.model;
        let mut atoms = vec![Vec::new(); model.graphs.len()];
        let mut is_met = vec![false; model.graphs.len()];
        let mut graphs = self.partitions.clone();
        while !self.undefined.is_empty() || !graphs.is_empty() {
            while let Some(bit) = self.undefined.pop() {
                match model.graph_of(&model.nodes[bit.node()]) {
                    None => self.define(bit, budget)?,
                    Some(id) => {
                        atoms[id.index()].push(bit);
                        graphs.push(id);
                    }
                }
            }
            // What a graph reads may speak of further graphs.
            for id in std::mem::take(&mut graphs) {
                if !std::mem::replace(&mut is_met[id.index()], true) {
                    for bit in graph::bits(model, id) {
                        if !std::mem::replace(&mut self.is_unknown[bit.node()], true) {
                            self.undefined.push(Bit::of_node(bit.node()));
                        }
                    }
                }
            }
        }
        for (atoms, id) in
            atoms.iter_mut().zip((0..).map(GraphId)).filter(|it| is_met[it.1.index()])
        {
            budget.check()?;
            atoms.sort_unstable();
            let is_partition = self.partitions.contains(&id);
            graph::add_factors(model, id, atoms, is_partition, &mut self.network.factors);
        }
        Ok(())
    }

    fn define(&mut self, bit: Bit, budget: &Budget) -> Result<(), Stop> {
        let model = self.network.model;
        let node = &model.nodes[bit.node()];
        if matches!(node, Node::True | Node::Input) {
            return Ok(());
        } else if let &Node::Oracle(id) = node {
            let mut bits = model.oracles[id.index()].support();
            bits.push(bit);
            self.add(Factor::new(Test::Oracle(bit, id), bits, Tier::WholeBoard));
            return budget.check();
        }
        let translated = self.translator().definition(bit).map(|it| (it.formula, it.unknowns));
        let compiled = self.compile(translated, MOST_OPERATIONS / 4);
        let total = match node {
            _ if compiled.is_some() => None,
            Node::Sum(sum) => Some(self.total(bit, &sum.terms, [sum.low, sum.high])),
            Node::And(bits) => {
                let terms = Vec::from_iter(bits.iter().map(|&bit| (Term::Bit(bit), 1)));
                Some(self.total(bit, &terms, [bits.len() as i64; 2]))
            }
            _ => None,
        };
        if let Some(total) = total {
            let bits = total.bits();
            self.add(Factor::new(Test::Total(total), bits, Tier::Definition));
            return budget.check();
        }
        let compiled = compiled.or_else(|| {
            let shallow = Translator::new(model, &self.network.integer_of, true).definition(bit);
            let translated = shallow.map(|it| (it.formula, it.unknowns));
            self.compile(translated, puz_base::limits::LITERALS)
        });
        if let Some(Compiled { diagram, unknowns, .. }) = compiled {
            let options = self.options(&unknowns);
            self.add(Factor::new(Test::Diagram(diagram, Gist::Forced), options, Tier::Definition));
        }
        budget.check()
    }
}
