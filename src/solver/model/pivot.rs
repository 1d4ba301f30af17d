//! Clauses whose conditions all turn on one integer, such as "some neighbour holds the next number".

use smallvec::SmallVec;

use super::{Bit, IntegerId, Model, Node};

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
                    links.push(sum.as_shift().map(|(ids, shift)| (ids, Link::Shift(shift)))?);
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
