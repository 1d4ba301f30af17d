//! A model of a few small integers, under nothing but plain demands, for the engine of domains.

use puz_base::budget::{Budget, Stop};
use puz_engine::domains::{
    Equation, Finder, Found, MOST_SUMS, MOST_VALUES, MOST_VARIABLES, Problem, Relation, Values,
};

use super::search::{Visitor, implied_sums};
use super::{Engine, Stats};
use crate::model::{Bit, Demand, IntegerId, Model, Node, Sum, Term};

/// Up to this many integers, learning seldom repays its cost in a count under sums.
const FEW_INTEGERS: usize = 36;

/// Visits each solution for as long as `visit` says to go on, if the model is a few small integers
/// under sums. Otherwise it visits none, and gives `None`.
pub fn enumerate_small(
    model: &Model,
    budget: &Budget,
    visit: &mut Visitor,
) -> Result<Option<Stats>, Stop> {
    if model.integers.len() > FEW_INTEGERS {
        return Ok(None);
    }
    let Some(domains) = Domains::new(model, budget)? else { return Ok(None) };
    let mut finder = Finder::new(&domains.problem);
    if !finder.has_sums() {
        return Ok(None);
    }
    while let Found::Solution(values) = finder.next(u64::MAX, budget)?
        && visit(&domains.inputs(&values))
    {}
    Ok(Some(domains.stats(finder.guesses)))
}

pub struct Domains<'m> {
    model: &'m Model,
    /// The number that the engine's value 0 stands for.
    least: i64,
    /// For each input, its integer and the engine's value.
    meanings: Vec<Option<(u8, u8)>>,
    pub problem: Problem,
}

impl<'m> Domains<'m> {
    /// `None` if the engine can't hold the model.
    pub fn new(model: &'m Model, budget: &Budget) -> Result<Option<Domains<'m>>, Stop> {
        let Some(mut domains) = Domains::translate(model) else { return Ok(None) };
        for sum in implied_sums(model, budget)? {
            domains.add_sum(&sum, true);
        }
        Ok(Some(domains))
    }

    /// The values of the inputs, given those of the variables.
    pub fn inputs(&self, solution: &[usize]) -> impl Fn(Bit) -> bool {
        |bit| {
            let meaning = self.meanings[bit.node()];
            meaning.is_some_and(|(id, value)| solution[id as usize] == value as usize)
                != bit.is_negated()
        }
    }

    pub fn stats(&self, guesses: u64) -> Stats {
        let Problem { domains, distinct, relations, equations } = &self.problem;
        let sizes = vec![
            ("numbers", domains.len() as u64),
            ("constraints", (distinct.len() + relations.len() + equations.len()) as u64),
            ("guesses", guesses),
        ];
        let reason = "the rules tie a few small numbers together, which needs no clauses".into();
        Stats { engine: Engine::Search, reason, sizes, ..Stats::default() }
    }

    fn translate(model: &'m Model) -> Option<Domains<'m>> {
        if model.integers.len() > MOST_VARIABLES {
            return None;
        }
        let least = *model.integers.iter().filter_map(|integer| integer.values.first()).min()?;
        let meanings = vec![None; model.nodes.len()];
        let mut domains = Domains { model, least, meanings, problem: Problem::default() };
        for (integer, id) in model.integers.iter().zip(0..) {
            if !integer.is_input || integer.values.last()?.abs_diff(least) >= MOST_VALUES as u64 {
                return None;
            }
            for (bit, value) in integer.equals.iter().zip(&*integer.values) {
                domains.meanings[bit.node()] = Some((id, (value - least) as u8));
            }
            domains.problem.domains.push(domains.values(IntegerId(id.into()), |_| true));
        }
        // Solutions are told apart by every variable, so there may be no helper.
        let inputs = model.nodes.iter().filter(|node| matches!(node, Node::Input)).count();
        if inputs != model.answer.len() || inputs != domains.meanings.iter().flatten().count() {
            return None;
        }
        for constraint in &model.constraints {
            match &constraint.demand {
                Demand::Clause(bits) if bits.len() == 1 => domains.assert(bits[0])?,
                Demand::Distinct(ids) => {
                    domains
                        .problem
                        .distinct
                        .push(ids.iter().fold(0, |scope, id| scope | 1 << id.0));
                }
                _ => return None,
            }
        }
        Some(domains)
    }

    /// The integer's values at the positions that `is_kept` accepts.
    fn values(&self, id: IntegerId, is_kept: impl Fn(usize) -> bool) -> Values {
        let values = self.model.integers[id.index()].values.iter().enumerate();
        values.fold(0, |all, (at, value)| all | (is_kept(at) as Values) << (value - self.least))
    }

    fn assert(&mut self, bit: Bit) -> Option<()> {
        let holds = !bit.is_negated();
        match &self.model.nodes[bit.node()] {
            Node::Input => {
                let (id, value) = self.meanings[bit.node()]?;
                self.problem.domains[id as usize] &= if holds { 1 << value } else { !(1 << value) };
            }
            Node::Within(id, marks) => {
                self.problem.domains[id.index()] &= self.values(*id, |at| marks[at] == holds);
            }
            Node::Relation(first, second, marks) => {
                let [rows, columns] =
                    [first, second].map(|id| &self.model.integers[id.index()].values);
                let mut partners = [0; MOST_VALUES];
                for (value, row) in rows.iter().zip(marks.chunks(columns.len())) {
                    partners[(value - self.least) as usize] =
                        self.values(*second, |at| row[at] == holds);
                }
                let variables = [first.index(), second.index()];
                self.problem.relations.push(Relation { variables, partners });
            }
            Node::Sum(sum) if holds => self.add_sum(sum, false)?,
            _ => return None,
        }
        Some(())
    }

    fn add_sum(&mut self, sum: &Sum, is_implied: bool) -> Option<()> {
        if self.problem.equations.len() == MOST_SUMS {
            return None;
        }
        let (mut plus, mut minus, mut total) = (0, 0, sum.low as i128);
        for &(term, coefficient) in &sum.terms {
            match (term, coefficient) {
                (Term::Integer(id), 1) => plus |= 1 << id.0,
                (Term::Integer(id), -1) => minus |= 1 << id.0,
                _ => return None,
            }
            total -= coefficient as i128 * self.least as i128;
        }
        let total: i32 = i16::try_from(total).ok().filter(|_| sum.low == sum.high)?.into();
        self.problem.equations.push(match plus {
            0 => Equation { plus: minus, minus: 0, total: -total, is_implied },
            _ => Equation { plus, minus, total, is_implied },
        });
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lower::search::tests::Sample;

    #[test]
    fn random_models_keep_their_answers() {
        let (budget, mut held) = (Budget::default(), 0);
        for seed in (2..8_000).step_by(4) {
            let sample = Sample::new(seed, false);
            let Some(domains) = Domains::new(&sample.model, &budget).unwrap() else { continue };
            let (mut finder, mut answers) =
                (Finder::new(&domains.problem), sample.answers(&[], |_| true));
            while let Found::Solution(values) = finder.next(u64::MAX, &budget).unwrap() {
                assert!(answers.remove(&sample.answer(domains.inputs(&values))), "{seed}");
            }
            assert!(answers.is_empty(), "{seed}");
            held += 1;
        }
        assert!(held > 60, "{held}");
    }
}
