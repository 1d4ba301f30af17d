//! `every`, `some`, `for`, `where` and `while` over a trail.

use std::rc::Rc;

use puz_language::board::Value;
use puz_language::program::{Expression, Iteration};
use rustc_hash::FxHashMap;

use super::Grounder;
use crate::ground::circuit::Grounded;
use crate::ground::circuit::definedness::Partial;
use crate::ground::symbolic::{Item, Symbolic};
use crate::ground::trail::{Stations, Trail};
use crate::model::Bit;

/// What a body made of some stations, by the addresses of both and what else it read.
pub type Derivations = FxHashMap<(*const Expression, *const Stations, Vec<Value>), Derived>;

#[derive(Clone)]
pub struct Derived {
    /// Kept alive, so that no others get their address.
    _source: Rc<Stations>,
    stations: Rc<Stations>,
    /// Ones for the items that a map leaves undefined.
    undefined: Option<Rc<Stations>>,
}

impl<'a> Grounder<'a> {
    /// A `while` must go the way that the steps do.
    pub fn iterate_over_trail(
        &mut self,
        how: Iteration,
        trail: &Trail,
        body: &'a Expression,
    ) -> Grounded<Symbolic> {
        let shared = self.shared_locals(body).filter(|_| !self.memo.is_on_trial);
        let key = shared.map(|shared| (body as *const _, Rc::as_ptr(&trail.stations), shared));
        let derived = match key.as_ref().and_then(|key| self.memo.trails.get(key)) {
            Some(derived) => derived.clone(),
            None => self.derive_stations(how, &trail.stations, body)?,
        };
        self.memo.trails.extend(key.map(|key| (key, derived.clone())));
        if let Some(undefined) = &derived.undefined {
            let spoilt = trail.with(undefined).has_any(&mut self.circuit)?;
            self.circuit.need(!spoilt)?;
        }
        let trail = trail.with(&derived.stations);
        Ok(match how {
            Iteration::Every => Symbolic::truth(!trail.has_any(&mut self.circuit)?),
            Iteration::Some => Symbolic::truth(trail.has_any(&mut self.circuit)?),
            _ => Symbolic::Trail(Rc::new(trail)),
        })
    }

    /// For `every`, the items left are those of which the body doesn't hold.
    fn derive_stations(
        &mut self,
        how: Iteration,
        source: &Rc<Stations>,
        body: &'a Expression,
    ) -> Grounded<Derived> {
        let (mut items, mut halts, mut undefined) = (Vec::new(), source.halts.clone(), Vec::new());
        let step = if how == Iteration::Map { how } else { Iteration::Where };
        for (item, halt) in source.items.iter().zip(&mut halts) {
            // Any node may turn out to lie off the trail, where nothing is asked of it.
            let result = self.suppose(true, |this| {
                this.apart(|this| this.transform(step, item.clone(), body))
            })?;
            let (mut result, defined) =
                result.unwrap_or((Item { guard: Bit::FALSE, ..item.clone() }, !item.guard));
            let model = &mut self.circuit.model;
            match how {
                Iteration::Every => result.guard = model.and(item.guard, !result.guard),
                Iteration::While => {
                    let fails = model.and(item.guard, !result.guard);
                    *halt = model.or(*halt, fails);
                }
                _ => {}
            }
            items.push(result);
            undefined.push(!defined);
        }
        let may_spoil = undefined.iter().any(|&bit| bit != Bit::FALSE);
        let undefined = may_spoil.then(|| source.counting(undefined));
        Ok(Derived { _source: source.clone(), stations: source.with(items, halts), undefined })
    }
}
