//! Conditions on two integers, and clauses of them that all turn on one.
//!
//! "Some neighbour holds the next number" is best told value by value: if this cell is 7, one of
//! its neighbours is 8. That needs no variable for the conditions, and propagates much further.

use smallvec::SmallVec;

use super::Lowering;
use crate::budget::Stop;
use crate::engine::search::Lit;
use crate::model::{Bit, IntegerId, Model, Node, Sum, Term};

/// The sum as `first + shift == second`, if that is what it says.
pub fn as_shift(sum: &Sum) -> Option<([IntegerId; 2], i64)> {
    match sum.terms[..] {
        _ if sum.low != sum.high => None,
        [(Term::Integer(one), -1), (Term::Integer(other), 1)] => Some(([one, other], sum.low)),
        [(Term::Integer(one), 1), (Term::Integer(other), -1)] => Some(([other, one], sum.low)),
        _ => None,
    }
}

#[derive(Clone, Copy)]
enum Link<'m> {
    /// What the second has more than the first.
    Shift(i64),
    /// A relation's marks, and the mark that is wanted.
    Table(&'m [bool], bool),
}

/// A clause of conditions that each tie `pivot` to another integer, or give it a value.
pub struct PivotClause<'m> {
    model: &'m Model,
    pub pivot: IntegerId,
    values: SmallVec<[Bit; 2]>,
    links: Vec<([IntegerId; 2], Link<'m>)>,
}

impl<'m> PivotClause<'m> {
    pub fn new(model: &'m Model, bits: &[Bit]) -> Option<PivotClause<'m>> {
        let (mut values, mut links) = (SmallVec::<[Bit; 2]>::new(), Vec::new());
        for &bit in bits {
            match &model.nodes[bit.node()] {
                Node::Input if values.len() < 2 => values.push(bit),
                Node::Relation(first, second, marks) => {
                    links.push(([*first, *second], Link::Table(marks, !bit.is_negated())));
                }
                Node::Sum(sum) if !bit.is_negated() => {
                    links.push(as_shift(sum).map(|(ids, shift)| (ids, Link::Shift(shift)))?);
                }
                _ => return None,
            }
        }
        let is_pivot = |id: &IntegerId| {
            links.iter().all(|(ids, _): &([IntegerId; 2], _)| ids.contains(id))
                && values.iter().all(|bit| model.integers[id.index()].equals.contains(bit))
        };
        let pivot = links.get(1)?.0.into_iter().find(is_pivot)?;
        Some(PivotClause { model, pivot, values, links })
    }

    /// Visits the bits of which one must hold if the pivot has the value at `position`.
    pub fn supports(&self, position: usize, mut visit: impl FnMut(Bit)) {
        let pivot = &self.model.integers[self.pivot.index()];
        if self.values.contains(&pivot.equals[position]) {
            return visit(Bit::TRUE);
        }
        for &(ids, link) in &self.links {
            let is_first = ids[0] == self.pivot;
            let other = &self.model.integers[ids[is_first as usize].index()];
            match link {
                Link::Shift(shift) => {
                    let own = pivot.values[position];
                    let value =
                        if is_first { own.checked_add(shift) } else { own.checked_sub(shift) };
                    let at = value.and_then(|value| position_of(&other.values, value));
                    at.into_iter().for_each(|at| visit(other.equals[at]));
                }
                Link::Table(marks, wanted) => {
                    let (start, step) = match is_first {
                        true => (position * other.values.len(), 1),
                        false => (position, pivot.values.len()),
                    };
                    let row = other.equals.iter().zip(marks[start..].iter().step_by(step));
                    row.filter(|(_, mark)| **mark == wanted).for_each(|(&bit, _)| visit(bit));
                }
            }
        }
    }
}

/// Values mostly have no gaps, and then the first guess is right.
fn position_of(values: &[i64], value: i64) -> Option<usize> {
    let guess = value.wrapping_sub(*values.first()?) as usize;
    if values.get(guess) == Some(&value) { Some(guess) } else { values.binary_search(&value).ok() }
}

impl Lowering<'_> {
    pub(super) fn pivot_clause(&mut self, guard: Lit, clause: &PivotClause) -> Result<(), Stop> {
        for choice in self.choices(clause.pivot) {
            let mut lits = SmallVec::<[Lit; 16]>::from_slice(&[!guard, !choice.lit]);
            clause.supports(choice.position, |bit| lits.push(self.implying(bit)));
            self.solver.add_clause(&lits);
            self.check_size()?;
        }
        Ok(())
    }

    /// If the guard holds, `first + shift == second` is as true as `holds`.
    pub(super) fn shift(&mut self, guard: Lit, ids: [IntegerId; 2], shift: i64, holds: bool) {
        let [firsts, seconds] = ids.map(|id| self.choices(id));
        let ways = [(&firsts, &seconds, shift as i128), (&seconds, &firsts, -(shift as i128))];
        for (choices, others, shift) in ways.into_iter().take(1 + holds as usize) {
            for choice in choices {
                let value = choice.value as i128 + shift;
                let at = others.binary_search_by_key(&value, |other| other.value as i128);
                let partner = at.map_or(Lit::FALSE, |at| others[at].lit);
                self.solver.add_clause(&[!guard, !choice.lit, partner.negated_if(!holds)]);
            }
        }
    }
}
