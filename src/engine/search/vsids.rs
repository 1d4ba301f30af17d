//! The decision heuristic: VSIDS, with phase saving and target phases.
//!
//! Each conflict bumps the activity of the variables that took part in it, and older bumps decay
//! (VSIDS, from Chaff, in MiniSat's exponential form). Each decision takes the most active open
//! variable, with the value that it last had. In stable mode it takes instead the value from the
//! longest recent assignment without a conflict (Biere and Fleury's target phases).

use super::{Lit, Trail};

const ABSENT: u32 = u32::MAX;
const RESCALE_AT: f32 = 1e30;

#[derive(Clone, Copy)]
struct Variable {
    activity: f32,
    /// What its bumps are multiplied by.
    weight: f32,
    /// Its place in the heap.
    place: u32,
    is_negated: bool,
    /// Its sign in the longest assignment of late that had no conflict.
    target: Option<bool>,
}

#[derive(Default)]
pub struct Vsids {
    variables: Vec<Variable>,
    /// Holds every unassigned variable that has an activity, with the activity to save a look-up.
    heap: Vec<(f32, u32)>,
    /// Every variable before this one is assigned or in the heap.
    first_idle: usize,
    /// What a bump adds, less one.
    growth: f32,
    target_length: usize,
}

impl Vsids {
    pub fn add_variable(&mut self) {
        let variable =
            Variable { activity: 0.0, weight: 1.0, place: ABSENT, is_negated: true, target: None };
        self.variables.push(variable);
    }

    pub fn prefer(&mut self, lit: Lit) {
        let variable = &mut self.variables[lit.var()];
        (variable.is_negated, variable.target) = (lit.is_negated(), None);
    }

    pub fn prioritize(&mut self, lit: Lit) {
        self.bump(lit.var());
        self.release(lit);
    }

    /// Makes these literals the only targets, and gives each its weight.
    pub fn focus(&mut self, lits: &[(Lit, f32)]) {
        self.variables.iter_mut().for_each(|variable| variable.target = None);
        for &(lit, weight) in lits {
            let variable = &mut self.variables[lit.var()];
            (variable.target, variable.weight) = (Some(lit.is_negated()), weight);
        }
    }

    pub fn activity(&self, lit: Lit) -> f32 {
        self.variables[lit.var()].activity
    }

    pub fn phases(&self) -> Vec<bool> {
        self.variables.iter().map(|variable| variable.is_negated).collect()
    }

    pub fn restore_phases(&mut self, phases: Vec<bool>) {
        self.variables
            .iter_mut()
            .zip(phases)
            .for_each(|(variable, phase)| variable.is_negated = phase);
    }

    pub fn flip_all(&mut self) {
        self.variables.iter_mut().for_each(|variable| variable.is_negated ^= true);
    }

    /// Takes back a variable that had the value `lit`.
    #[inline]
    pub fn release(&mut self, lit: Lit) {
        let variable = &mut self.variables[lit.var()];
        variable.is_negated = lit.is_negated();
        if variable.place != ABSENT {
            return;
        }
        if variable.activity == 0.0 {
            self.first_idle = self.first_idle.min(lit.var());
        } else {
            self.heap.push((variable.activity, lit.var() as u32));
            self.sift_up(self.heap.len() - 1);
        }
    }

    /// The variable must be assigned, or be released next.
    #[inline]
    pub fn bump(&mut self, var: usize) {
        let variable = &mut self.variables[var];
        variable.activity += (1.0 + self.growth) * variable.weight;
        if variable.place != ABSENT {
            let place = variable.place as usize;
            self.heap[place].0 = variable.activity;
            self.sift_up(place);
        }
    }

    /// Makes all bumps so far count `factor` times as much as later ones.
    pub fn decay(&mut self, factor: f32) {
        self.growth = (1.0 + self.growth) / factor - 1.0;
        if self.growth > RESCALE_AT {
            // Flushing to zero keeps clear of subnormal numbers, which are slow.
            let scale = |activity: f32| if activity < 1.0 { 0.0 } else { activity / RESCALE_AT };
            self.variables.iter_mut().for_each(|each| each.activity = scale(each.activity));
            self.heap.iter_mut().for_each(|entry| entry.0 = scale(entry.0));
            self.growth = self.growth / RESCALE_AT - 1.0;
        }
    }

    /// Aims for these values, if they are more than those aimed for so far.
    pub fn offer_target(&mut self, lits: &[Lit]) {
        if lits.len() > self.target_length {
            self.target_length = lits.len();
            lits.iter().for_each(|lit| self.variables[lit.var()].target = Some(lit.is_negated()));
        }
    }

    pub fn forget_target(&mut self) {
        self.target_length = 0;
    }

    /// Some variable must be unassigned.
    pub fn next(&mut self, trail: &Trail, follow_target: bool) -> Lit {
        let var = self.best(trail);
        let Variable { is_negated, target, .. } = self.variables[var];
        Lit::of_var(var).negated_if(target.filter(|_| follow_target).unwrap_or(is_negated))
    }

    fn best(&mut self, trail: &Trail) -> usize {
        while let Some(&(_, var)) = self.heap.first() {
            if trail.value(Lit::of_var(var as usize)).is_none() {
                return var as usize;
            }
            self.pop();
        }
        while trail.value(Lit::of_var(self.first_idle)).is_some() {
            self.first_idle += 1;
        }
        self.first_idle
    }

    /// The deepest level, from `floor` on, whose decisions a restart would only make again.
    pub fn reusable_level(&mut self, trail: &Trail, floor: usize) -> usize {
        let best = self.best(trail);
        let activity = |var: usize| self.variables[var].activity;
        let decisions = trail.levels[floor..].iter().map(|level| trail.lits[level.lits as usize]);
        floor + decisions.take_while(|lit| activity(lit.var()) > activity(best)).count()
    }

    #[inline]
    fn put(&mut self, place: usize, entry: (f32, u32)) {
        self.heap[place] = entry;
        self.variables[entry.1 as usize].place = place as u32;
    }

    fn sift_up(&mut self, mut place: usize) {
        let entry = self.heap[place];
        while place > 0 && self.heap[(place - 1) / 2].0 < entry.0 {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, entry);
    }

    fn pop(&mut self) {
        let (_, var) = self.heap.swap_remove(0);
        self.variables[var as usize].place = ABSENT;
        let Some(&entry) = self.heap.first() else { return };
        let mut place = 0;
        while 2 * place + 1 < self.heap.len() {
            let (left, right) = (2 * place + 1, (2 * place + 2).min(self.heap.len() - 1));
            let child = if self.heap[right].0 > self.heap[left].0 { right } else { left };
            if self.heap[child].0 <= entry.0 {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, entry);
    }
}
