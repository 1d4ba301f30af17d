//! The pass `simplify`: from a model to one with the same solutions that is quicker to solve.
//!
//! It runs once, after grounding and before an engine is chosen. Each rewrite looks for a structure
//! in the circuit, whichever rules it came from. It adds the constraint that the engines know that
//! structure by, and removes those that this makes needless. Inputs keep their bits, so a solution
//! reads the same.

mod at_most_one;
mod by_cases;
mod cliques;
mod cofactors;
mod distinct;
mod equal_totals;
mod facts;
mod flatten;
mod labelled_lines;
mod local;
pub(crate) mod loops;
mod one_group;
mod paired_lines;
pub(crate) mod pigeonholes;
mod same_numbers;
mod same_size;
mod shorter_sums;
mod sized_group;
pub(crate) mod successors;
#[cfg(test)]
mod testing;
pub(crate) mod two_colours;

use puz_base::budget::{Budget, Stop};
use puz_language::program::{Program, Role};

use super::{Optimiser, Rewrite};
use crate::model::{Bit, Cause, Constraint, Demand, Model, Node, OriginId};

type Pass = (&'static Rewrite, fn(&mut Simplifier) -> Result<(), Stop>);

/// In order: some find what earlier ones have added.
const PASSES: &[Pass] = &[
    (&flatten::REWRITE, flatten::apply),
    (&by_cases::REWRITE, by_cases::apply),
    (&at_most_one::REWRITE, at_most_one::apply),
    (&pigeonholes::REWRITE, pigeonholes::apply),
    (&distinct::FROM_COUNTS, distinct::from_counts),
    (&distinct::FROM_PAIRS, distinct::from_pairs),
    (&equal_totals::REWRITE, equal_totals::apply),
    (&cofactors::REWRITE, cofactors::apply),
    (&shorter_sums::REWRITE, shorter_sums::apply),
    (&same_numbers::REWRITE, same_numbers::apply),
    (&by_cases::REWRITE, by_cases::apply),
    (&successors::REWRITE, successors::apply),
    (&same_size::REWRITE, same_size::apply),
    (&labelled_lines::REWRITE, labelled_lines::apply),
    (&one_group::REWRITE, one_group::apply),
    (&loops::REWRITE, loops::apply),
    (&paired_lines::REWRITE, paired_lines::apply),
    (&two_colours::REWRITE, two_colours::apply),
    (&sized_group::REWRITE, sized_group::apply),
];

pub fn simplify(
    model: &mut Model,
    program: &Program,
    optimiser: &mut Optimiser,
    budget: &Budget,
) -> Result<(), Stop> {
    let rule_of = |model: &Model, origin: OriginId| match model.origins[origin.index()].cause {
        Cause::Rule { rule, .. } => Some(rule),
        _ => None,
    };
    // Some engines leave lemmas out, so no rewrite may rest on one.
    let mut constraints = std::mem::take(&mut model.constraints);
    let is_lemma = |constraint: &mut Constraint| {
        rule_of(model, constraint.origin)
            .is_some_and(|id| program.rules[id.index()].role == Role::Lemma)
    };
    let lemmas: Vec<Constraint> = constraints.extract_if(.., is_lemma).collect();
    model.constraints = constraints;

    let mut has_removed = false;
    for &pass in PASSES {
        if optimiser.allows(pass.0) {
            let (made, removed) = run(pass, model, budget)?;
            made.into_iter().for_each(|origin| optimiser.record(pass.0, rule_of(model, origin)));
            has_removed |= removed > 0;
        }
    }
    model.constraints.extend(lemmas);
    if has_removed {
        model.clear_unused();
    }
    Ok(())
}

/// Gives the origin of each rewrite that was made, and how many constraints were removed.
fn run(
    (_, apply): Pass,
    model: &mut Model,
    budget: &Budget,
) -> Result<(Vec<OriginId>, usize), Stop> {
    budget.check()?;
    let mut simplifier =
        Simplifier { model, budget, added: Vec::new(), removed: Vec::new(), made: Vec::new() };
    apply(&mut simplifier)?;
    let Simplifier { added, mut removed, made, .. } = simplifier;
    removed.sort_unstable();
    removed.dedup();
    if !removed.is_empty() {
        let (mut next, mut indices) = (removed.iter().peekable(), 0..);
        model.constraints.retain(|_| next.next_if_eq(&&indices.next().unwrap_or(0)).is_none());
    }
    model.constraints.extend(added);
    Ok((made, removed.len()))
}

/// A model under one rewrite. Its constraints keep their indices until the rewrite is over.
pub(crate) struct Simplifier<'a> {
    model: &'a mut Model,
    budget: &'a Budget,
    added: Vec<Constraint>,
    removed: Vec<usize>,
    made: Vec<OriginId>,
}

impl Simplifier<'_> {
    fn origin(&self, constraint: usize) -> OriginId {
        self.model.constraints[constraint].origin
    }

    /// Counts one use of the rewrite, on account of a constraint, and gives that one's origin.
    fn record(&mut self, constraint: usize) -> OriginId {
        self.made.push(self.origin(constraint));
        self.origin(constraint)
    }

    fn add(&mut self, demand: Demand, origin: OriginId) {
        self.added.push(Constraint { demand, origin });
    }

    fn add_clause(&mut self, bits: impl IntoIterator<Item = Bit>, origin: OriginId) {
        let mut bits: smallvec::SmallVec<[Bit; 4]> =
            bits.into_iter().filter(|&bit| bit != Bit::FALSE).collect();
        bits.sort_unstable();
        bits.dedup();
        if bits.first() != Some(&Bit::TRUE) && bits.windows(2).all(|pair| pair[0] != !pair[1]) {
            self.add(Demand::Clause(bits), origin);
        }
    }

    /// Replaces the bits that stand directly in a clause by their `meanings`, which go by node.
    fn substitute(&mut self, meanings: &[Option<Bit>]) {
        let meaning =
            |bit: &Bit| meanings[bit.node()].map(|plain| plain.negated_if(bit.is_negated()));
        let affected = facts::clauses(self.model)
            .filter(|(_, bits)| bits.iter().any(|bit| meaning(bit).is_some()));
        let affected: Vec<(usize, Vec<Bit>)> = affected
            .map(|(index, bits)| {
                (index, bits.iter().map(|bit| meaning(bit).unwrap_or(*bit)).collect())
            })
            .collect();
        for (index, bits) in affected {
            self.add_clause(bits, self.origin(index));
            self.remove(index);
        }
    }

    /// Like `substitute`, but also under `and` and `xor`. Says whether a constraint changed.
    fn substitute_everywhere(&mut self, meanings: &mut [Option<Bit>]) -> bool {
        for node in
            meanings.iter().position(Option::is_some).unwrap_or(meanings.len())..meanings.len()
        {
            let is_changed = |bit: &Bit| meanings[bit.node()].is_some();
            let meaning =
                |bit: Bit| meanings[bit.node()].map_or(bit, |it| it.negated_if(bit.is_negated()));
            meanings[node] = match self.model.nodes[node] {
                Node::And(ref bits) if bits.iter().any(is_changed) => {
                    let bits: Vec<Bit> = bits.iter().copied().map(meaning).collect();
                    Some(self.model.all(bits))
                }
                Node::Xor(one, other) if is_changed(&one) || is_changed(&other) => {
                    Some(self.model.xor(meaning(one), meaning(other)))
                }
                _ => meanings[node],
            };
        }
        let before = self.removed.len();
        self.substitute(meanings);
        self.removed.len() > before
    }

    /// The constraint must follow from those that stay and those that are added.
    fn remove(&mut self, constraint: usize) {
        self.removed.push(constraint);
    }
}
