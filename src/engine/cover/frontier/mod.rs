//! Frontier-based counting (the transfer-matrix method, as in Knuth's Simpath): counts without
//! visiting each solution, by sweeping across the items. It takes turns with backtracking.
//!
//! Each option belongs to the *stage* of its first item. After a stage, all that matters of the
//! choices so far is how they cover the items that later stages can also cover: the frontier.
//! Partial solutions with equal frontiers are merged, and only their number is kept.

mod plan;
mod state;

use std::collections::hash_map::Entry as Slot;

use num_bigint::BigUint;
use plan::Plan;
use puz_base::budget::{Budget, Stop};
use rustc_hash::FxHashMap;
use state::{State, Ways, bits};

use super::orbits::Orbits;
use super::{Item, Problem};

/// The work that a sweep may do before it has shown that it merges.
const FIRST_TURN: f64 = 3e5;

/// The options of a partial solution.
pub type Start = Vec<u32>;

/// A count that can be put aside between turns.
pub struct Sweep<'a>(Option<Box<dyn Run + Send + 'a>>);

trait Run {
    fn turn(&mut self, walk_work: u64, budget: &Budget) -> Result<Turn, Stop>;
}

enum Turn {
    Counted(BigUint),
    Paused,
    Abandoned,
}

impl<'a> Sweep<'a> {
    pub fn new(problem: &'a Problem) -> Sweep<'a> {
        Sweep::extending(problem, &Orbits::new(problem, &[]), &[Vec::new()])
    }

    /// Counts only the solutions that extend one of `starts`.
    pub(super) fn extending(problem: &'a Problem, orbits: &Orbits, starts: &[Start]) -> Sweep<'a> {
        if problem.has_colours() {
            return Sweep(None);
        }
        let plan = Plan::new(problem, orbits, starts);
        Sweep(match plan.width.div_ceil(64) {
            0 | 1 => Some(Box::new(Front::<1>::new(plan, starts))),
            2 => Some(Box::new(Front::<2>::new(plan, starts))),
            3 | 4 => Some(Box::new(Front::<4>::new(plan, starts))),
            _ => None,
        })
    }

    /// Takes a turn beside a walk that has done `walk_work` in all. The more the sweep merges, the
    /// longer its turn. It never gives a count if its frontier is too wide or outgrows the memory.
    pub fn turn(&mut self, walk_work: u64, budget: &Budget) -> Result<Option<BigUint>, Stop> {
        let Some(run) = &mut self.0 else { return Ok(None) };
        match run.turn(walk_work, budget)? {
            Turn::Counted(count) => return Ok(Some(count)),
            Turn::Paused => {}
            Turn::Abandoned => self.0 = None,
        }
        Ok(None)
    }
}

/// What one stage does to a state.
struct Stage<const WORDS: usize> {
    /// Each option: its items that can be covered once, a 1 for each of its items, and its weight.
    moves: Vec<(State<WORDS>, State<WORDS>, u8)>,
    /// The counters that an option of the stage can raise.
    counters: Vec<(usize, Item)>,
    /// Of the items that leave: all their bits, those that must be set, and the counters.
    leaving: State<WORDS>,
    due: State<WORDS>,
    due_counters: Vec<(usize, Item)>,
    /// For each item that stays and must be covered: its bit, and the bits on the frontier of each
    /// later option that covers it.
    prospects: Vec<(State<WORDS>, Vec<State<WORDS>>)>,
}

struct Front<'a, const WORDS: usize> {
    plan: Plan<'a>,
    frontier: Vec<u32>,
    is_on_frontier: Vec<bool>,
    /// The stage under way, if any, and the number of the next.
    stage: Option<Stage<WORDS>>,
    next_stage: usize,
    /// The states that the stage has yet to follow, and those that it has reached.
    states: Vec<(State<WORDS>, Ways)>,
    reached: FxHashMap<State<WORDS>, Ways>,
    work: u64,
    /// How many partial solutions a state stands for, on average.
    merging: f64,
}

impl<'a, const WORDS: usize> Front<'a, WORDS> {
    fn new(plan: Plan<'a>, starts: &[Start]) -> Self {
        let mut front = Front {
            frontier: Vec::new(),
            is_on_frontier: vec![false; plan.slots.len()],
            plan,
            stage: None,
            next_stage: 0,
            states: Vec::new(),
            reached: FxHashMap::default(),
            work: 0,
            merging: 1.0,
        };
        for options in starts {
            let ones = options.iter().map(|&option| front.ones(option, |_| true));
            let state = ones.fold(State::EMPTY, |sum, one| sum.with(one, u64::wrapping_add));
            let weight = options.iter().map(|&option| front.plan.weights[option as usize]).max();
            front.states.push((state, Ways::Few(weight.unwrap_or(1) as u64)));
        }
        front
    }

    /// A 1 for each of the option's items that passes `test`.
    fn ones(&self, option: u32, test: impl Fn(usize) -> bool) -> State<WORDS> {
        let mut state = State::EMPTY;
        for item in self.plan.problem.option(option).iter().map(|entry| entry.item as usize) {
            if test(item) {
                state.add(self.plan.slots[item], 1);
            }
        }
        state
    }

    fn prepare(&mut self, stage: usize) -> Stage<WORDS> {
        let Plan { problem, stages, columns, arriving, leaving, slots, .. } = &self.plan;
        let items = &problem.items;
        let is_single = |item: usize| items[item].high() == 1;
        self.frontier.extend(&arriving[stage]);
        arriving[stage].iter().for_each(|&item| self.is_on_frontier[item as usize] = true);
        leaving[stage].iter().for_each(|&item| self.is_on_frontier[item as usize] = false);
        let counter = |&item: &u32| {
            let item = item as usize;
            (!is_single(item)).then(|| (slots[item], items[item]))
        };
        let mut prepared = Stage {
            moves: (stages[stage].iter())
                .map(|&option| {
                    let weight = self.plan.weights[option as usize];
                    (self.ones(option, is_single), self.ones(option, |_| true), weight)
                })
                .collect(),
            counters: self.frontier.iter().filter_map(counter).collect(),
            leaving: State::EMPTY,
            due: State::EMPTY,
            due_counters: leaving[stage].iter().filter_map(counter).collect(),
            prospects: Vec::new(),
        };
        for item in leaving[stage].iter().map(|&item| item as usize) {
            prepared.leaving.add(slots[item], u64::MAX >> (64 - bits(items[item])));
            prepared.due.add(slots[item], (items[item] == Item::ONCE) as u64);
        }
        self.frontier.retain(|&item| self.is_on_frontier[item as usize]);
        for item in self.frontier.iter().map(|&item| item as usize) {
            if items[item] != Item::ONCE {
                continue;
            }
            let mut bit = State::EMPTY;
            bit.add(slots[item], 1);
            let later = columns[item].iter().rev().take_while(|entry| entry.1 as usize > stage);
            let is_shared = |item: usize| self.is_on_frontier[item] && is_single(item);
            let options: Vec<_> = later.map(|entry| self.ones(entry.0, is_shared)).collect();
            self.work += 10 * options.len() as u64;
            if !options.contains(&bit) {
                prepared.prospects.push((bit, options));
            }
        }
        prepared
    }
}

impl<const WORDS: usize> Run for Front<'_, WORDS> {
    fn turn(&mut self, walk_work: u64, budget: &Budget) -> Result<Turn, Stop> {
        loop {
            let share = (self.merging * self.merging / 200.0).clamp(0.02, 16.0);
            if self.work as f64 > FIRST_TURN + share * walk_work as f64 {
                return Ok(Turn::Paused);
            }
            budget.check()?;
            let Some(stage) = &self.stage else {
                if self.next_stage == self.plan.stages.len() || self.states.is_empty() {
                    return Ok(Turn::Counted(self.states.iter().map(|it| it.1.exact()).sum()));
                }
                self.stage = Some(self.prepare(self.next_stage));
                self.next_stage += 1;
                continue;
            };
            // The table doubles, and for a moment both sizes exist.
            let heap = self.states.last().map_or(0, |(_, ways)| ways.heap_bytes());
            let each = 5 * size_of::<(State<WORDS>, Ways)>() + 2 * heap;
            for (state, ways) in self.states.drain(self.states.len().saturating_sub(1024)..) {
                self.work += stage.follow(state, |state| match self.reached.entry(state) {
                    Slot::Occupied(mut slot) => slot.get_mut().add(&ways),
                    Slot::Vacant(slot) => drop(slot.insert(ways.clone())),
                });
            }
            let is_hopeless = self.reached.len() > 1 << 20 && self.merging < 4.0;
            if is_hopeless || self.reached.len().saturating_mul(each) > budget.memory {
                return Ok(Turn::Abandoned);
            }
            if self.states.is_empty() {
                self.states.extend(self.reached.drain());
                // A sum of integers, since the table's order differs between platforms.
                let ways: u128 = self.states.iter().map(|(_, ways)| ways.saturated() as u128).sum();
                self.merging = self.merging.max(ways as f64 / self.states.len().max(1) as f64);
                self.stage = None;
            }
        }
    }
}

impl<const WORDS: usize> Stage<WORDS> {
    /// Shows `reach` each state that `state` can become. Gives the work done.
    #[inline(always)]
    fn follow(&self, state: State<WORDS>, mut reach: impl FnMut(State<WORDS>)) -> u64 {
        let mut work = 5 + self.moves.len() as u64;
        let mut settle = |state: State<WORDS>, is_new: bool| {
            let is_short = |&(slot, item): &(usize, Item)| state.read(slot, item) < item.low();
            if self.due.with(state, |due, covered| due & !covered) != State::EMPTY
                || self.due_counters.iter().any(is_short)
            {
                return;
            }
            let is_dead = |(bit, options): &(State<WORDS>, Vec<State<WORDS>>)| {
                !state.meets(*bit) && options.iter().all(|&option| state.meets(option))
            };
            work += if is_new { 25 + 4 * self.prospects.len() as u64 } else { 25 };
            if !(is_new && self.prospects.iter().any(is_dead)) {
                reach(state.with(self.leaving, |covered, leaving| covered & !leaving));
            }
        };
        settle(state, false);
        for &(singles, ones, weight) in &self.moves {
            let overflows = |&(slot, item): &(usize, Item)| {
                ones.read(slot, item) > 0 && state.read(slot, item) == item.high()
            };
            if !state.meets(singles) && !self.counters.iter().any(overflows) {
                (0..weight).for_each(|_| settle(state.with(ones, u64::wrapping_add), true));
            }
        }
        work
    }
}
