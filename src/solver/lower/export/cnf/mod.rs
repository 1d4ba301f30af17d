//! Any model as DIMACS clauses, so that a SAT solver can confirm a verdict.
//!
//! The encodings follow `model/meaning.rs`, and share no code with the search or its propagators,
//! so a fault there can't repeat itself here. Each node of the model becomes a literal that is
//! equal to it.

mod elimination;
mod formula;
mod graph;
mod needed;
mod oracle;
mod shape;
mod sum;
#[cfg(test)]
mod tests;

use formula::{Formula, Lit};
use needed::needed_nodes;
use puz_base::budget::{Budget, Stop};
use puz_base::ordering::Order;
use rustc_hash::{FxHashMap, FxHashSet};
use sum::{Addend, Number};

use super::names::Name;
use super::takers;
use crate::model::{Bit, Demand, IntegerId, Model, Node, Sum, Term};

struct Encoder<'a> {
    model: &'a Model,
    budget: &'a Budget,
    formula: Formula<'a>,
    /// By node. One that no constraint depends on is left false.
    lits: Vec<Lit>,
    /// By addends and cap.
    totals: FxHashMap<(Vec<Addend>, u128), Number>,
    circuits: graph::Circuits,
    /// Sets of cells that have been shifted into the corner.
    images: FxHashMap<shape::Cells, shape::Image>,
}

/// With `forbidden`, one more clause says that those bits don't all hold.
pub fn write(
    model: &Model,
    names: &[Name],
    forbidden: Option<&[Bit]>,
    budget: &Budget,
) -> Result<String, Stop> {
    let mut formula = Formula::new(budget);
    let lits = model.nodes.iter().map(|node| match node {
        Node::True => Lit::TRUE,
        Node::Input => formula.fresh(),
        _ => Lit::FALSE,
    });
    let lits = lits.collect();
    let (totals, circuits, images) = Default::default();
    let mut encoder = Encoder { model, budget, formula, lits, totals, circuits, images };
    encoder.encode()?;
    let mut comments =
        String::from("c Each name below holds exactly when the literal before it does.\n");
    for name in names {
        comments +=
            format!("c {} {} {}", encoder.lit(name.input).0, name.text, name.note).trim_end();
        comments.push('\n');
    }
    if let Some(bits) = forbidden {
        comments += "c The last clause forbids one solution.\n";
        let lits = encoder.lits(bits);
        encoder.formula.clause(lits.into_iter().map(|lit| !lit));
    }
    encoder.formula.finish(&comments)
}

impl Encoder<'_> {
    fn lit(&self, bit: Bit) -> Lit {
        self.lits[bit.node()].negated_if(bit.is_negated())
    }

    fn lits(&self, bits: &[Bit]) -> Vec<Lit> {
        bits.iter().map(|&bit| self.lit(bit)).collect()
    }

    fn equals(&self, integer: IntegerId) -> Vec<Lit> {
        self.lits(&self.model.integers[integer.index()].equals)
    }

    fn encode(&mut self) -> Result<(), Stop> {
        let model = self.model;
        for integer in model.integers.iter().filter(|integer| integer.is_input) {
            let lits = self.lits(&integer.equals);
            self.formula.exactly_one(&lits);
        }
        let asserted = model.constraints.iter().filter_map(|constraint| match &constraint.demand {
            Demand::Clause(bits) if bits.len() == 1 => Some(bits[0]),
            _ => None,
        });
        let asserted: FxHashSet<Bit> = asserted.collect();
        for (index, _) in needed_nodes(model).into_iter().enumerate().filter(|it| it.1) {
            self.formula.check()?;
            self.lits[index] = self.node(index, asserted.contains(&Bit::of_node(index)))?;
        }
        model.constraints.iter().try_for_each(|constraint| self.demand(&constraint.demand))
    }

    /// A node that `is_asserted` may be demanded outright, and stand as true from then on.
    fn node(&mut self, index: usize, is_asserted: bool) -> Result<Lit, Stop> {
        let model = self.model;
        Ok(match &model.nodes[index] {
            Node::True | Node::Input => self.lits[index],
            Node::And(bits) => self.formula.all(self.lits(bits)),
            &Node::Xor(first, second) => self.formula.xor(self.lit(first), self.lit(second)),
            Node::Within(integer, marks) => {
                let marked = self.equals(*integer).into_iter().zip(marks).filter(|it| *it.1);
                self.formula.any(marked.map(|it| it.0))
            }
            Node::Relation(first, second, allowed) => {
                let gate = if is_asserted { Lit::TRUE } else { self.formula.fresh() };
                let (rows, columns) = (self.equals(*first), self.equals(*second));
                let width = columns.len();
                self.supports(gate, &rows, &columns, |row, column| allowed[row * width + column]);
                self.supports(gate, &columns, &rows, |column, row| allowed[row * width + column]);
                gate
            }
            Node::Sum(sum) => self.sum(sum, is_asserted),
            &Node::Connected(graph) => self.connected(graph)?,
            &Node::Loop(graph) => self.one_loop(graph)?,
            &Node::Acyclic(graph) => self.acyclic(graph)?,
            &Node::Together(graph, first, second) => self.together(graph, first, second)?,
            Node::Weighs { measure, starts, weight } => self.weighs(*measure, starts, *weight)?,
            &Node::SameWeight(measure, one, other) => self.same_weight(measure, [one, other])?,
            Node::Oracle(id) => self.oracle(&*model.oracles[id.index()])?,
        })
    }

    /// The support encoding: each value of one integer needs a value of the other that fits it.
    /// Where nearly all do, it is shorter to forbid those that don't.
    fn supports(
        &mut self,
        gate: Lit,
        values: &[Lit],
        others: &[Lit],
        allowed: impl Fn(usize, usize) -> bool,
    ) {
        for (at, &value) in values.iter().enumerate() {
            for holds in [true, false] {
                let (fitting, clashing): (Vec<_>, Vec<_>) =
                    (0..others.len()).partition(|&other| allowed(at, other) == holds);
                let premises = [gate.negated_if(holds), !value].into_iter();
                if 3 * clashing.len() < fitting.len() {
                    for other in clashing {
                        self.formula.clause(premises.clone().chain([!others[other]]));
                    }
                } else {
                    self.formula.clause(premises.chain(fitting.into_iter().map(|it| others[it])));
                }
            }
        }
    }

    fn sum(&mut self, sum: &Sum, is_asserted: bool) -> Lit {
        let ones = sum.terms.iter().map(|term| match *term {
            (Term::Bit(bit), 1) => Some(self.lit(bit)),
            _ => None,
        });
        if let Some(lits) = ones.collect::<Option<Vec<Lit>>>().filter(|_| is_asserted) {
            match (sum.low, sum.high) {
                (0, 1) => self.formula.at_most_one(&lits),
                (1, 1) => self.formula.exactly_one(&lits),
                _ => return self.within_bounds(sum),
            }
            return Lit::TRUE;
        }
        self.within_bounds(sum)
    }

    fn within_bounds(&mut self, sum: &Sum) -> Lit {
        // Counting down from the greatest total is shorter if the bounds are near it.
        let [up, down] = [1, -1].map(|sign| {
            let (addends, least) = self.addends(sum, sign);
            let most: u128 = addends.iter().filter_map(|it| Some(it.last()?.0)).sum();
            let [one, other] = [sum.low, sum.high].map(|end| sign * end as i128 - least);
            let ends = [one.min(other), one.max(other) + 1].map(|end| end.max(0) as u128);
            let cap = if ends[1] > most { ends[0] } else { ends[1] };
            (addends, cap.next_power_of_two(), ends, most)
        });
        let (addends, cap, [low, above], most) = if down.1 < up.1 { down } else { up };
        let total = self.totals.entry((addends, cap));
        let total = total.or_insert_with_key(|key| self.formula.total(key.0.clone(), cap));
        let enough = self.formula.at_least(total, low);
        let too_much = if above > most { Lit::FALSE } else { self.formula.at_least(total, above) };
        self.formula.all([enough, !too_much])
    }

    /// The terms times `sign`, each less its least value; and the total of those least values.
    fn addends(&self, sum: &Sum, sign: i128) -> (Vec<Addend>, i128) {
        let mut offset = 0;
        let addends = sum.terms.iter().map(|&(term, coefficient)| {
            let cases: Vec<(i64, Lit)> = match term {
                Term::Bit(bit) => vec![(0, !self.lit(bit)), (1, self.lit(bit))],
                Term::Integer(id) => {
                    let values = self.model.integers[id.index()].values.iter().copied();
                    values.zip(self.equals(id)).collect()
                }
            };
            let worth = |value: i64| sign * coefficient as i128 * value as i128;
            let least = cases.iter().map(|case| worth(case.0)).min().unwrap_or(0);
            offset += least;
            let above = cases.iter().map(|&(value, lit)| ((worth(value) - least) as u128, lit));
            let mut addend: Addend = above.filter(|case| case.0 > 0).collect();
            addend.order_by(Ord::cmp);
            addend
        });
        (addends.collect(), offset)
    }

    fn demand(&mut self, demand: &Demand) -> Result<(), Stop> {
        match demand {
            Demand::Clause(bits) => self.formula.clause(self.lits(bits)),
            Demand::Distinct(integers) => self.distinct(integers),
            Demand::Blocks { bits, lengths } => self.blocks(bits, lengths),
            Demand::Partition(graph) => self.partition(*graph)?,
        }
        self.formula.check()
    }

    fn distinct(&mut self, integers: &[IntegerId]) {
        let takers = takers(self.model, integers);
        for bits in &takers {
            let lits = self.lits(bits);
            match takers.len() == integers.len() {
                true => self.formula.exactly_one(&lits),
                false => self.formula.at_most_one(&lits),
            }
        }
    }

    /// Each block lies some way past its earliest place, and no less far than the one before it.
    fn blocks(&mut self, bits: &[Bit], lengths: &[usize]) {
        let needed: usize = lengths.iter().map(|length| length + 1).sum();
        let Some(slack) = (bits.len() + 1).checked_sub(needed) else {
            return self.formula.clause([]);
        };
        let (mut covers, mut first) = (vec![Vec::new(); bits.len()], 0);
        let mut before = vec![Lit::FALSE; slack + 2];
        for &length in lengths {
            // Whether it lies at least so far past.
            let mut past = vec![Lit::TRUE];
            past.extend((0..slack).map(|_| self.formula.fresh()));
            past.push(Lit::FALSE);
            for shift in 1..=slack {
                self.formula.clause([past[shift], !past[shift + 1]]);
                self.formula.clause([past[shift], !before[shift]]);
            }
            for at in 0..slack + length {
                let ends_later = past[(at + 1).saturating_sub(length)];
                covers[first + at].push([ends_later, !past[(at + 1).min(slack + 1)]]);
            }
            (before, first) = (past, first + length + 1);
        }
        for (&bit, blocks) in bits.iter().zip(covers) {
            let (covered, lit) = (self.formula.any_pair(blocks), self.lit(bit));
            self.formula.clause([covered, !lit]);
            self.formula.clause([!covered, lit]);
        }
    }
}
