//! Integers in the direct encoding, with one literal for each value; their order encoding, made on
//! demand and channelled to it; and tables over one or two integers, in the support encoding
//! (Gent).

use puz_base::budget::Stop;
use puz_engine::search::Lit;
use smallvec::SmallVec;

use super::Lowering;
use crate::model::{Bit, Integer, IntegerId};

/// A value that an integer may still take.
#[derive(Clone, Copy)]
pub struct Choice {
    pub position: usize,
    pub value: i64,
    pub lit: Lit,
}

pub type Choices = SmallVec<[Choice; 16]>;

impl Lowering<'_> {
    pub(super) fn declare_integer(&mut self, integer: &Integer) {
        let entries = &mut self.lits.0;
        let is_open = |bit: &&Bit| entries[bit.node()].lit.is_none();
        let open: SmallVec<[_; 16]> = integer.equals.iter().filter(is_open).collect();
        let is_chosen = |bit: &&Bit| entries[bit.node()].lit == Some(Lit::TRUE);
        let mut lits: SmallVec<[Lit; 16]> =
            integer.equals.iter().filter(is_chosen).map(|_| Lit::TRUE).collect();
        for bit in &open {
            let lit = match lits[..] {
                [Lit::TRUE, ..] => Lit::FALSE,
                [other] if open.len() == 2 => !other,
                _ => self.solver.fresh(),
            };
            self.solver.prefer(lit);
            entries[bit.node()].lit = Some(lit);
            lits.push(lit);
        }
        self.solver.add_exactly_one(&lits);
    }

    /// Rising. There are none only if the problem has no solution.
    pub(super) fn choices(&mut self, id: IntegerId) -> Choices {
        let integer = &self.model.integers[id.index()];
        let mut choices = Choices::new();
        for (position, (&value, &bit)) in integer.values.iter().zip(&integer.equals).enumerate() {
            let lit = if integer.is_input { self.input(bit) } else { self.lit(bit) };
            if self.solver.fixed(lit) != Some(false) {
                choices.push(Choice { position, value, lit });
            }
        }
        // It follows from the definitions, but propagation might not see it.
        if !integer.is_input && self.channelled.insert(id) {
            self.solver.add_exactly_one(&choices.iter().map(|it| it.lit).collect::<Vec<_>>());
        }
        if choices.is_empty() {
            self.solver.add_clause(&[]);
        }
        choices
    }

    /// Rising values, each with the literal for "at least this"; the first literal is true.
    pub(super) fn order(&mut self, id: IntegerId) -> &[(i64, Lit)] {
        if !self.orders.contains_key(&id) {
            let choices = self.choices(id);
            let mut order = Vec::with_capacity(choices.len());
            for (index, choice) in choices.iter().enumerate() {
                let lit = match index {
                    0 => Lit::TRUE,
                    1 => !choices[0].lit,
                    _ if index + 1 == choices.len() => choice.lit,
                    _ => self.solver.fresh(),
                };
                order.push((choice.value, lit));
            }
            for (index, choice) in choices.iter().enumerate().skip(1) {
                if let Some(&(_, above)) = order.get(index + 1) {
                    let here = order[index].1;
                    self.solver.add_clause(&[here, !above]);
                    self.solver.add_clause(&[!choice.lit, here]);
                    self.solver.add_clause(&[!choice.lit, !above]);
                    self.solver.add_clause(&[choice.lit, !here, above]);
                }
            }
            self.orders.insert(id, order);
        }
        &self.orders[&id]
    }

    fn at_least(&mut self, id: IntegerId, value: i64) -> Lit {
        let order = self.order(id);
        order.get(order.partition_point(|step| step.0 < value)).map_or(Lit::FALSE, |step| step.1)
    }

    /// If the guard holds, the integer takes a value whose mark is `side`.
    pub(super) fn within(&mut self, guard: Lit, id: IntegerId, marks: &[bool], side: bool) {
        let choices = self.choices(id);
        let is_allowed = |choice: &&Choice| marks[choice.position] == side;
        let mut changes =
            choices.windows(2).filter(|two| is_allowed(&&two[0]) != is_allowed(&&two[1]));
        if let (Some(two), None) = (changes.next(), changes.next())
            && (choices.len() > 16 || self.orders.contains_key(&id))
        {
            let upper = self.at_least(id, two[1].value);
            return self.solver.add_clause(&[!guard, upper.negated_if(is_allowed(&&two[0]))]);
        }
        for choice in choices.iter().filter(|choice| !is_allowed(choice)) {
            self.solver.add_clause(&[!guard, !choice.lit]);
        }
        if self.solver.fixed(guard).is_none() {
            let allowed = choices.iter().filter(is_allowed).map(|choice| choice.lit);
            self.solver.add_clause_from(allowed.chain([!guard]));
        }
    }

    /// If the guard holds, the integers take a pair of values whose mark is `side`.
    pub(super) fn relation(
        &mut self,
        guard: Lit,
        ids: [IntegerId; 2],
        marks: &[bool],
        side: bool,
    ) -> Result<(), Stop> {
        let width = self.model.integers[ids[1].index()].values.len();
        self.pairs(guard, ids, |first, second| {
            marks[first.position * width + second.position] == side
        })
    }

    /// If the guard holds, the integers take a pair of values that `allows` accepts.
    pub(super) fn pairs(
        &mut self,
        guard: Lit,
        ids: [IntegerId; 2],
        allows: impl Fn(&Choice, &Choice) -> bool,
    ) -> Result<(), Stop> {
        let [firsts, seconds] = ids.map(|id| self.choices(id));
        if firsts.len().min(seconds.len()) > 3
            && self.staircase(guard, ids, [&firsts, &seconds], &allows)
        {
            return Ok(());
        }
        self.supports(guard, &firsts, &seconds, &allows)?;
        self.supports(guard, &seconds, &firsts, |second, first| allows(first, second))
    }

    /// Each of `choices` needs one of the `others` that goes with it.
    fn supports(
        &mut self,
        guard: Lit,
        choices: &[Choice],
        others: &[Choice],
        allows: impl Fn(&Choice, &Choice) -> bool,
    ) -> Result<(), Stop> {
        for choice in choices {
            let mut clashes = others.iter().filter(|other| !allows(choice, other));
            let condition = [!guard, !choice.lit].into_iter();
            match (clashes.next(), clashes.next()) {
                (None, _) => {}
                (Some(only), None) => self.solver.add_clause_from(condition.chain([!only.lit])),
                _ => {
                    let partners = others.iter().filter(|other| allows(choice, other));
                    self.solver.add_clause_from(condition.chain(partners.map(|other| other.lit)));
                }
            }
            self.check_size()?;
        }
        Ok(())
    }

    /// Writes a table such as `a < b`, where a bound on one integer bounds the other, in order
    /// literals. Returns whether the table was of that kind.
    fn staircase(
        &mut self,
        guard: Lit,
        ids: [IntegerId; 2],
        [firsts, seconds]: [&[Choice]; 2],
        allows: impl Fn(&Choice, &Choice) -> bool,
    ) -> bool {
        for wants_high in [true, false] {
            // Where each row changes between the values that it allows and those that it doesn't.
            let cut = |first: &Choice| {
                let is_low = |second: &&Choice| allows(first, second) != wants_high;
                let cut = seconds.iter().take_while(is_low).count();
                (!seconds[cut..].iter().any(|second| is_low(&second))).then_some(cut)
            };
            let Some(cuts) = firsts.iter().map(cut).collect::<Option<Vec<usize>>>() else {
                continue;
            };
            let rises = cuts.is_sorted();
            if !rises && !cuts.iter().rev().is_sorted() {
                continue;
            }
            for (index, &cut) in cuts.iter().enumerate() {
                let mut from = |id, choices: &[Choice], index: usize| {
                    choices.get(index).map_or(Lit::FALSE, |choice| self.at_least(id, choice.value))
                };
                let cause = match rises == wants_high {
                    true => from(ids[0], firsts, index),
                    false => !from(ids[0], firsts, index + 1),
                };
                let effect = from(ids[1], seconds, cut).negated_if(!wants_high);
                self.solver.add_clause(&[!guard, !cause, effect]);
            }
            return true;
        }
        false
    }
}
