//! The LP format: a binary variable for each input, and linear rows as a textbook would write them.

use std::fmt::Write;
use std::iter::once;

use puz_base::budget::{Budget, Stop};
use puz_base::limits;
use puz_base::ordering::Order;

use super::names::Name;
use super::takers;
use crate::model::{Bit, Demand, IntegerId, Model, Node, Sum, Term};

/// Solvers take a variable within about a millionth of a whole number for one, so a larger
/// coefficient could let a broken row pass.
const LARGEST_COEFFICIENT: i128 = 100_000;

type Terms = Vec<(Bit, i128)>;

struct Program<'a> {
    model: &'a Model,
    /// By node; those past the model's are helpers of the rows. `None` until a row uses it.
    names: Vec<Option<String>>,
    /// Gates that rows use, but none defines yet.
    undefined: Vec<usize>,
    rows: String,
    row_count: usize,
    size: usize,
    budget: &'a Budget,
}

fn terms_of(model: &Model, sum: &Sum) -> Terms {
    let mut terms = Terms::new();
    for &(term, coefficient) in &sum.terms {
        match term {
            Term::Bit(bit) => terms.push((bit, coefficient.into())),
            Term::Integer(id) => {
                let integer = &model.integers[id.index()];
                let weights = integer.values.iter().map(|&it| it as i128 * coefficient as i128);
                terms.extend(integer.equals.iter().copied().zip(weights));
            }
        }
    }
    terms
}

pub fn is_wide(model: &Model, sum: &Sum) -> bool {
    terms_of(model, sum).iter().map(|term| term.1.abs()).sum::<i128>() > LARGEST_COEFFICIENT
}

fn ones(bits: impl IntoIterator<Item = Bit>) -> impl Iterator<Item = (Bit, i128)> {
    bits.into_iter().map(|bit| (bit, 1))
}

pub fn write(model: &Model, names: &[Name], budget: &Budget) -> Result<String, Stop> {
    let mut program = Program {
        model,
        names: vec![None; model.nodes.len()],
        undefined: Vec::new(),
        rows: String::new(),
        row_count: 0,
        size: 0,
        budget,
    };
    let mut text =
        String::from("\\ A variable is 1 where its layer has that value at that place.\n");
    program.names[Bit::TRUE.node()] = Some("one".into());
    program.rows += " always: one = 1\n";
    for name in names {
        if !name.note.is_empty() {
            _ = writeln!(text, "\\ {} {}", name.text, name.note);
        }
        if name.input.as_constant().is_none() && program.names[name.input.node()].is_none() {
            program.names[name.input.node()] = Some(name.text.clone());
        } else {
            let copy = program.helper();
            program.names[copy.node()] = Some(name.text.clone());
            program.row([(copy, 1), (name.input, -1)], "=", 0)?;
        }
    }
    for integer in model.integers.iter().filter(|integer| integer.is_input) {
        program.row(ones(integer.equals.iter().copied()), "=", 1)?;
    }
    for constraint in &model.constraints {
        program.demand(&constraint.demand)?;
    }
    while let Some(node) = program.undefined.pop() {
        program.define(Bit::of_node(node))?;
    }
    _ = write!(text, "Minimize\n nothing: 0 one\nSubject To\n{}Binary\n", program.rows);
    program.names.iter().flatten().for_each(|name| _ = writeln!(text, " {name}"));
    Ok(text + "End\n")
}

impl Program<'_> {
    fn helper(&mut self) -> Bit {
        self.names.push(Some(format!("x{}", self.names.len())));
        Bit::of_node(self.names.len() - 1)
    }

    fn row(
        &mut self,
        terms: impl IntoIterator<Item = (Bit, i128)>,
        relation: &str,
        right: i128,
    ) -> Result<(), Stop> {
        self.write_row(&mut terms.into_iter(), relation, right)
    }

    #[inline(never)]
    fn write_row(
        &mut self,
        terms: &mut dyn Iterator<Item = (Bit, i128)>,
        relation: &str,
        mut right: i128,
    ) -> Result<(), Stop> {
        let mut coefficients = Vec::new();
        for (bit, weight) in terms {
            if bit.as_constant().unwrap_or(bit.is_negated()) {
                right -= weight;
            }
            if bit.as_constant().is_none() {
                coefficients.push((bit.node(), if bit.is_negated() { -weight } else { weight }));
            }
        }
        coefficients.order_by_key(|term| term.0);
        let nodes = coefficients.chunk_by(|one, next| one.0 == next.0);
        let totals = nodes.map(|terms| (terms[0].0, terms.iter().map(|term| term.1).sum::<i128>()));
        let mut coefficients = Vec::from_iter(totals.filter(|term| term.1 != 0));
        if coefficients.is_empty() {
            coefficients.push((Bit::TRUE.node(), 1));
            right += 1;
        }
        self.size += coefficients.len();
        self.row_count += 1;
        _ = write!(self.rows, " c{}:", self.row_count);
        for (index, (node, coefficient)) in coefficients.into_iter().enumerate() {
            let name = self.names[node].get_or_insert_with(|| {
                self.undefined.push(node);
                format!("x{node}")
            });
            // Some readers limit the length of a line.
            let space = if index % 4 == 0 && index > 0 { "\n   " } else { " " };
            let sign = if coefficient < 0 { '-' } else { '+' };
            _ = match coefficient.abs() {
                1 => write!(self.rows, "{space}{sign} {name}"),
                size => write!(self.rows, "{space}{sign} {size} {name}"),
            };
        }
        _ = writeln!(self.rows, " {relation} {right}");
        if self.size > limits::LITERALS { Err(Stop::Memory) } else { self.budget.check() }
    }

    fn clause(&mut self, bits: impl IntoIterator<Item = Bit>) -> Result<(), Stop> {
        self.row(ones(bits), ">=", 1)
    }

    fn demand(&mut self, demand: &Demand) -> Result<(), Stop> {
        match demand {
            Demand::Clause(bits) => {
                match (&bits[..], bits.first().map(|it| &self.model.nodes[it.node()])) {
                    ([bit], Some(Node::Sum(sum))) if !bit.is_negated() => {
                        let terms = terms_of(self.model, sum);
                        if sum.low == sum.high {
                            return self.row(terms, "=", sum.low.into());
                        }
                        self.row(terms.clone(), ">=", sum.low.into())?;
                        self.row(terms, "<=", sum.high.into())
                    }
                    _ => self.clause(bits.iter().copied()),
                }
            }
            Demand::Distinct(ids) => self.distinct(ids),
            Demand::Blocks { bits, lengths } => self.blocks(bits, lengths),
            Demand::Partition(_) => unreachable!("partitions are refused beforehand"),
        }
    }

    fn distinct(&mut self, ids: &[IntegerId]) -> Result<(), Stop> {
        let takers = takers(self.model, ids);
        let relation = if takers.len() == ids.len() { "=" } else { "<=" };
        takers.into_iter().try_for_each(|bits| self.row(ones(bits), relation, 1))
    }

    /// A variable for each block and each distance that it may lie from its first place.
    fn blocks(&mut self, bits: &[Bit], lengths: &[usize]) -> Result<(), Stop> {
        let needed: usize = lengths.iter().map(|length| length + 1).sum();
        let shifts = (bits.len() + 2).saturating_sub(needed);
        let mut covers: Vec<Terms> = bits.iter().map(|&bit| vec![(bit, -1)]).collect();
        let (mut first, mut previous) = (0, Terms::new());
        for &length in lengths {
            let starts: Vec<Bit> = (0..shifts).map(|_| self.helper()).collect();
            self.row(ones(starts.iter().copied()), "=", 1)?;
            self.row(starts.iter().copied().zip(0..).chain(previous), ">=", 0)?;
            previous = starts.iter().zip(0..).map(|(&start, shift)| (start, -shift)).collect();
            for (at, &start) in (first..).zip(&starts) {
                covers[at..at + length].iter_mut().for_each(|cover| cover.push((start, 1)));
            }
            first += length + 1;
        }
        covers.into_iter().try_for_each(|cover| self.row(cover, "=", 0))
    }

    fn define(&mut self, gate: Bit) -> Result<(), Stop> {
        let equals = |id: &IntegerId| self.model.integers[id.index()].equals.iter().copied();
        let marked = |id, marks: &[bool], side: bool| -> Vec<Bit> {
            equals(id).zip(marks).filter(|(_, mark)| **mark == side).map(|(bit, _)| bit).collect()
        };
        match &self.model.nodes[gate.node()] {
            Node::And(bits) => {
                bits.iter().try_for_each(|&bit| self.clause([!gate, bit]))?;
                self.clause(bits.iter().map(|&bit| !bit).chain([gate]))
            }
            &Node::Xor(a, b) => [[!gate, a, b], [!gate, !a, !b], [gate, !a, b], [gate, a, !b]]
                .into_iter()
                .try_for_each(|clause| self.clause(clause)),
            Node::Within(id, marks) => {
                self.row(ones(marked(id, marks, true)).chain([(gate, -1)]), "=", 0)
            }
            Node::Relation(first, second, marks) => {
                for (bit, row) in equals(first).zip(marks.chunks(equals(second).len())) {
                    for side in [true, false] {
                        let condition = [!bit, gate.negated_if(side)];
                        self.clause(marked(second, row, side).into_iter().chain(condition))?;
                    }
                }
                Ok(())
            }
            Node::Sum(sum) => {
                let terms = terms_of(self.model, sum);
                let reaches = self.at_least(&terms, sum.low.into())?;
                let exceeds = self.at_least(&terms, sum.high as i128 + 1)?;
                self.row([(gate, 1), (reaches, -1), (exceeds, 1)], "=", 0)
            }
            _ => Ok(()),
        }
    }

    /// A variable that is 1 exactly when the terms add up to `bound` or more.
    fn at_least(&mut self, terms: &Terms, bound: i128) -> Result<Bit, Stop> {
        let least: i128 = terms.iter().map(|term| term.1.min(0)).sum();
        let most: i128 = terms.iter().map(|term| term.1.max(0)).sum();
        if bound <= least || bound > most {
            return Ok(Bit::constant(bound <= least));
        }
        let flag = self.helper();
        self.row(terms.iter().copied().chain(once((!flag, bound - least))), ">=", bound)?;
        self.row(terms.iter().copied().chain(once((flag, bound - 1 - most))), "<=", bound - 1)?;
        Ok(flag)
    }
}
