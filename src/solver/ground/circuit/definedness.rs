//! Partial functions, under the relational semantics (Frisch and Stuckey, 2009).
//!
//! A value such as `min` of a list that may be empty is undefined for some choices of the unknowns,
//! and the nearest condition around it is then false. So each operation records the bit under which
//! its result is defined, and each condition collects those bits and starts afresh.

use std::mem::replace;

use super::{Circuit, Grounded, Halt};
use crate::ground::choice;
use crate::ground::symbolic::{Item, Symbolic};
use crate::model::Bit;

pub struct Definedness {
    /// Holds when all that has been read since the nearest condition began is defined.
    pub condition: Bit,
    /// Whether the locals are one possibility among several, such as a part that may not be
    /// placed. What is undefined of them then depends on an unknown, and is no mistake.
    pub supposing: bool,
}

impl Default for Definedness {
    fn default() -> Self {
        Definedness { condition: Bit::TRUE, supposing: false }
    }
}

impl Circuit<'_> {
    /// Records that the current value is undefined unless `condition` holds.
    pub fn need(&mut self, condition: Bit) -> Grounded<()> {
        let defined = self.model.and(self.definedness.condition, condition);
        self.definedness.condition = defined;
        if defined == Bit::FALSE { Err(Halt::Never) } else { Ok(()) }
    }
}

/// Runs work whose result may be undefined, for anything that builds a circuit.
pub trait Partial<'a>: Sized {
    fn circuit(&mut self) -> &mut Circuit<'a>;

    /// Runs `work`, and gives the condition under which its result is defined instead of
    /// recording it. The result is `None` if it never is, and that is no mistake.
    #[inline]
    fn apart<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Grounded<T>,
    ) -> Grounded<Option<(T, Bit)>> {
        let outer = replace(&mut self.circuit().definedness.condition, Bit::TRUE);
        let result = work(self);
        let definedness = &mut self.circuit().definedness;
        let defined = replace(&mut definedness.condition, outer);
        match result {
            Ok(value) => Ok(Some((value, defined))),
            Err(Halt::Never) => Ok(None),
            Err(Halt::Undefined(_)) if definedness.supposing => Ok(None),
            Err(halt) => Err(halt),
        }
    }

    /// Runs `work`, whose result is needed only while `guard` holds.
    fn under<T>(
        &mut self,
        guard: Bit,
        work: impl FnOnce(&mut Self) -> Grounded<T>,
    ) -> Grounded<Option<T>> {
        if guard == Bit::TRUE {
            return work(self).map(Some);
        }
        let (value, defined) = self.apart(work)?.unzip();
        let circuit = self.circuit();
        let defined = circuit.model.or(!guard, defined.unwrap_or(Bit::FALSE));
        circuit.need(defined)?;
        Ok(value)
    }

    fn suppose<T>(&mut self, supposing: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.circuit().definedness.supposing;
        self.circuit().definedness.supposing |= supposing;
        let result = work(self);
        self.circuit().definedness.supposing = outer;
        result
    }

    /// One value from what `work` makes of each of `cases`, of which exactly one holds.
    fn for_each_case(
        &mut self,
        cases: &[Item],
        mut work: impl FnMut(&mut Self, &Symbolic) -> Grounded<Symbolic>,
    ) -> Grounded<Symbolic> {
        self.circuit().spend(cases.len())?;
        let mut results = Vec::with_capacity(cases.len());
        for Item { guard, value } in cases {
            let result = self.suppose(true, |this| {
                this.under(*guard, |this| work(this, value)).map_err(|halt| match halt {
                    Halt::Undefined(_) => Halt::Never,
                    other => other,
                })
            })?;
            results.extend(result.map(|value| Item { guard: *guard, value }));
        }
        let merge =
            if results.len() == cases.len() { choice::merge } else { choice::merge_partial };
        merge(self.circuit(), results)
    }
}

impl<'a> Partial<'a> for Circuit<'a> {
    fn circuit(&mut self) -> &mut Circuit<'a> {
        self
    }
}
