//! A few constraints of the model, cut loose from their places and compiled to a diagram.
//!
//! All the instances of a rule that differ only in where they lie have one formula, so each is
//! compiled once. Gates become algebraic decision diagrams, whose leaves are numbers.

use std::sync::Arc;

use puz_solver::model::{Bit, IntegerId, Model, Node, Term};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::diagram::Diagram;

/// An integer with more values than this is read one bit at a time.
const MOST_VALUES: usize = 32;
const MOST_UNKNOWNS: usize = 64;
const MOST_GATES: usize = 2_000;

/// A number. A condition is 0 or 1.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Gate {
    Constant(i64),
    /// Which option an unknown takes.
    Unknown(usize),
    Lookup(usize, Arc<[i64]>),
    /// A table with rows of this width.
    Pair([usize; 2], usize, Arc<[bool]>),
    All(SmallVec<[usize; 4]>),
    Total(Vec<(usize, i64)>),
    Between(usize, i64, i64),
}

/// Its last gate must hold.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Formula {
    gates: Vec<Gate>,
    arities: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unknown {
    Integer(IntegerId),
    /// Not negated. Its options are "no" and "yes".
    Bit(Bit),
}

/// Writes bits of the model as gates. Each method gives up if the formula grows too large.
pub struct Translator<'a> {
    model: &'a Model,
    /// By node, the integer of which it is an input.
    integer_of: &'a [Option<IntegerId>],
    /// Whether the operands of a gate are unknowns, whatever they are made of.
    is_shallow: bool,
    fuel: usize,
    gates_of: FxHashMap<Unknown, usize>,
    pub formula: Formula,
    pub unknowns: Vec<Unknown>,
}

impl<'a> Translator<'a> {
    pub fn new(model: &'a Model, integer_of: &'a [Option<IntegerId>], is_shallow: bool) -> Self {
        let (gates_of, formula, unknowns) = Default::default();
        Translator { model, integer_of, is_shallow, fuel: MOST_GATES, gates_of, formula, unknowns }
    }

    /// Demands that each of the clauses hold.
    pub fn clauses<'c>(mut self, clauses: impl Iterator<Item = &'c [Bit]>) -> Option<Self> {
        let mut all = SmallVec::new();
        for bits in clauses {
            let negated = bits.iter().map(|&bit| self.bit(!bit)).collect::<Option<_>>()?;
            let none = self.add(Gate::All(negated));
            all.push(self.add(Gate::Between(none, 0, 0)));
        }
        self.add(Gate::All(all));
        Some(self)
    }

    /// Demands that a gate's bit, as an unknown, be what its operands make it.
    pub fn definition(mut self, gate: Bit) -> Option<Self> {
        let (own, made) = (self.unknown(Unknown::Bit(gate))?, self.gate(gate)?);
        let difference = self.add(Gate::Total(vec![(own, 1), (made, -1)]));
        self.add(Gate::Between(difference, 0, 0));
        Some(self)
    }

    /// Demands that multiples of some integers add up to `total`.
    pub fn equation(mut self, terms: &[(IntegerId, i64)], total: i64) -> Option<Self> {
        let terms = terms.iter().map(|&(id, times)| Some((self.term(Term::Integer(id))?, times)));
        let sum = Gate::Total(terms.collect::<Option<_>>()?);
        let sum = self.add(sum);
        self.add(Gate::Between(sum, total, total));
        Some(self)
    }

    fn add(&mut self, gate: Gate) -> usize {
        self.formula.gates.push(gate);
        self.formula.gates.len() - 1
    }

    fn unknown(&mut self, unknown: Unknown) -> Option<usize> {
        (self.unknowns.len() < MOST_UNKNOWNS).then_some(())?;
        self.unknowns.push(unknown);
        self.formula.arities.push(match unknown {
            Unknown::Integer(id) => self.model.integers[id.index()].values.len(),
            Unknown::Bit(_) => 2,
        });
        Some(self.add(Gate::Unknown(self.unknowns.len() - 1)))
    }

    fn bit(&mut self, bit: Bit) -> Option<usize> {
        let plain = Bit::of_node(bit.node());
        let gate = match self.gates_of.get(&Unknown::Bit(plain)) {
            Some(&gate) => gate,
            None => {
                self.fuel = self.fuel.checked_sub(1)?;
                let gate = match self.is_shallow && bit.as_constant().is_none() {
                    true => self.unknown(Unknown::Bit(plain))?,
                    false => self.gate(plain)?,
                };
                *self.gates_of.entry(Unknown::Bit(plain)).or_insert(gate)
            }
        };
        Some(if bit.is_negated() { self.add(Gate::Between(gate, 0, 0)) } else { gate })
    }

    fn gate(&mut self, plain: Bit) -> Option<usize> {
        let model = self.model;
        let is_small = |id: &IntegerId| model.integers[id.index()].values.len() <= MOST_VALUES;
        let gate = match &model.nodes[plain.node()] {
            Node::True => Gate::Constant(1),
            Node::Input if let Some(id) = self.integer_of[plain.node()].filter(is_small) => {
                let at = model.integers[id.index()].equals.iter().position(|&it| it == plain)?;
                Gate::Between(self.position(id)?, at as i64, at as i64)
            }
            Node::And(bits) => {
                Gate::All(bits.iter().map(|&bit| self.bit(bit)).collect::<Option<_>>()?)
            }
            Node::Xor(first, second) => {
                let both = Gate::Total(vec![(self.bit(*first)?, 1), (self.bit(*second)?, 1)]);
                Gate::Between(self.add(both), 1, 1)
            }
            Node::Within(id, marks) => {
                Gate::Lookup(self.position(*id)?, marks.iter().map(|&mark| mark as i64).collect())
            }
            Node::Relation(first, second, marks) => {
                let positions = [self.position(*first)?, self.position(*second)?];
                Gate::Pair(positions, model.integers[second.index()].values.len(), marks.clone())
            }
            Node::Sum(sum) => {
                let terms = sum.terms.iter().map(|&(term, times)| Some((self.term(term)?, times)));
                let total = Gate::Total(terms.collect::<Option<_>>()?);
                Gate::Between(self.add(total), sum.low, sum.high)
            }
            _ => return self.unknown(Unknown::Bit(plain)),
        };
        Some(self.add(gate))
    }

    fn term(&mut self, term: Term) -> Option<usize> {
        match term {
            Term::Bit(bit) => self.bit(bit),
            Term::Integer(id) => {
                let position = self.position(id)?;
                let values = self.model.integers[id.index()].values.clone();
                Some(self.add(Gate::Lookup(position, values)))
            }
        }
    }

    /// Which of its values an integer has, from 0.
    fn position(&mut self, id: IntegerId) -> Option<usize> {
        if let Some(&gate) = self.gates_of.get(&Unknown::Integer(id)) {
            return Some(gate);
        }
        let integer = &self.model.integers[id.index()];
        let gate = if self.is_shallow || integer.is_input && integer.values.len() <= MOST_VALUES {
            self.unknown(Unknown::Integer(id))?
        } else if integer.is_input {
            return None;
        } else {
            let later = integer.equals.iter().zip(0..).skip(1);
            let terms =
                later.map(|(&bit, at)| Some((self.bit(bit)?, at))).collect::<Option<_>>()?;
            self.add(Gate::Total(terms))
        };
        Some(*self.gates_of.entry(Unknown::Integer(id)).or_insert(gate))
    }
}

impl Formula {
    pub fn of_anything(arities: Vec<usize>) -> Formula {
        Formula { gates: vec![Gate::Constant(1)], arities }
    }

    /// Whether it counts or adds up three things or more.
    pub fn has_total(&self) -> bool {
        self.gates.iter().any(|gate| matches!(gate, Gate::Total(terms) if terms.len() > 2))
    }

    /// Gives up past about `most` operations.
    pub fn compile(&self, most: usize) -> Option<Diagram> {
        let (nodes, numbers) = Default::default();
        let mut forest = Forest { nodes, numbers, memo: FxHashMap::default(), fuel: most };
        let mut made: Vec<u32> = Vec::with_capacity(self.gates.len());
        for gate in &self.gates {
            made.push(forest.of_gate(gate, &made, &self.arities)?);
        }
        let no = forest.leaf(0);
        let step = |level: usize, &node: &u32, option: usize| {
            Some(forest.child(node, level, option)).filter(|&child| child != no)
        };
        Diagram::of_automaton(&self.arities, *made.last()?, step, |_| true, most / 4)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Tree {
    Leaf(i64),
    Fork(usize, SmallVec<[u32; 10]>),
}

/// Diagrams that share what is equal.
struct Forest {
    nodes: Vec<Tree>,
    numbers: FxHashMap<Tree, u32>,
    /// Of the operation in hand.
    memo: FxHashMap<[u32; 2], u32>,
    fuel: usize,
}

impl Forest {
    fn number(&mut self, tree: Tree) -> u32 {
        *self.numbers.entry(tree).or_insert_with_key(|tree| {
            self.nodes.push(tree.clone());
            self.nodes.len() as u32 - 1
        })
    }

    fn leaf(&mut self, value: i64) -> u32 {
        self.number(Tree::Leaf(value))
    }

    fn child(&self, node: u32, level: usize, option: usize) -> u32 {
        match &self.nodes[node as usize] {
            Tree::Fork(own, children) if *own == level => children[option],
            _ => node,
        }
    }

    fn of_gate(&mut self, gate: &Gate, made: &[u32], arities: &[usize]) -> Option<u32> {
        match gate {
            &Gate::Constant(value) => Some(self.leaf(value)),
            &Gate::Unknown(level) => {
                let children = (0..arities[level]).map(|at| self.leaf(at as i64)).collect();
                Some(self.number(Tree::Fork(level, children)))
            }
            // Unknowns that depend on each other are read as if they didn't, so a position can lie
            // outside its table. That never happens on a board.
            Gate::Lookup(of, table) => self
                .apply([made[*of]; 2], None, &|at, _| table.get(at as usize).copied().unwrap_or(0)),
            Gate::Pair(of, width, marks) => self.apply(of.map(|it| made[it]), None, &|row, at| {
                (marks.get(row as usize * width + at as usize) == Some(&true)) as i64
            }),
            Gate::Between(of, low, high) => self
                .apply([made[*of]; 2], None, &|value, _| (*low <= value && value <= *high) as i64),
            Gate::All(parts) => {
                let (yes, no) = (self.leaf(1), self.leaf(0));
                parts.iter().rev().try_fold(yes, |rest, &part| match rest == yes {
                    true => Some(made[part]),
                    false => self.apply([made[part], rest], Some(no), &|one, other| one & other),
                })
            }
            Gate::Total(terms) => {
                let nothing = self.leaf(0);
                terms.iter().rev().try_fold(nothing, |rest, &(term, times)| {
                    let add = |term: i64, rest: i64| term.wrapping_mul(times).wrapping_add(rest);
                    self.apply([made[term], rest], None, &add)
                })
            }
        }
    }

    /// Combines the leaves of two diagrams. Where either is the `absorbing` one, so is the result.
    fn apply(
        &mut self,
        pair: [u32; 2],
        absorbing: Option<u32>,
        combine: &dyn Fn(i64, i64) -> i64,
    ) -> Option<u32> {
        self.memo.clear();
        self.descend(pair, absorbing, combine)
    }

    fn descend(
        &mut self,
        pair: [u32; 2],
        absorbing: Option<u32>,
        combine: &dyn Fn(i64, i64) -> i64,
    ) -> Option<u32> {
        self.fuel = self.fuel.checked_sub(1)?;
        if let Some(absorbing) = absorbing.filter(|it| pair.contains(it)) {
            return Some(absorbing);
        } else if let Some(&result) = self.memo.get(&pair) {
            return Some(result);
        }
        let (level, arity) = match pair.map(|node| &self.nodes[node as usize]) {
            [&Tree::Leaf(one), &Tree::Leaf(other)] => return Some(self.leaf(combine(one, other))),
            [Tree::Fork(one, _), Tree::Fork(level, children)] if level < one => {
                (*level, children.len())
            }
            [Tree::Fork(level, children), _] | [_, Tree::Fork(level, children)] => {
                (*level, children.len())
            }
        };
        let mut children: SmallVec<[u32; 10]> = smallvec![];
        for option in 0..arity {
            let below = pair.map(|node| self.child(node, level, option));
            children.push(self.descend(below, absorbing, combine)?);
        }
        let result = match children.iter().all(|&child| child == children[0]) {
            true => children[0],
            false => self.number(Tree::Fork(level, children)),
        };
        self.memo.insert(pair, result);
        Some(result)
    }
}
