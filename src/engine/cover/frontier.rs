//! Counts without visiting each solution, by sweeping across the items.
//!
//! Each option belongs to the *stage* of its first item. After a stage, all that matters of the
//! choices so far is how they cover the items that later stages can also cover: the frontier.
//! Partial solutions with equal frontiers are merged, and only their number is kept.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry as Slot;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::orbits::Orbits;
use super::{Item, Problem, Rows};
use crate::budget::{Budget, Stop};

/// The options of a partial solution.
pub type Start = Vec<u32>;

/// Counts the solutions that extend one of `starts`.
///
/// Gives nothing if the frontier is too wide, or the count needs more than `work` or the memory.
pub fn count(
    problem: &Problem,
    orbits: &Orbits,
    starts: &[Start],
    work: u64,
    budget: &Budget,
) -> Result<Option<BigUint>, Stop> {
    if problem.has_colours() {
        return Ok(None);
    }
    let plan = Plan::new(problem, orbits, starts);
    match plan.width.div_ceil(64) {
        0 | 1 => Sweep::<1>::new(&plan, work, budget).run(starts),
        2 => Sweep::<2>::new(&plan, work, budget).run(starts),
        3 | 4 => Sweep::<4>::new(&plan, work, budget).run(starts),
        _ => Ok(None),
    }
}

/// When each item is on the frontier, and which bits of a state it has meanwhile.
struct Plan<'a> {
    problem: &'a Problem,
    orbits: &'a Orbits<'a>,
    /// The options of each stage. No two of them can be chosen together.
    stages: Rows<u32>,
    /// For each item, its options and their stages.
    columns: Rows<(u32, u32)>,
    /// The items whose first stage each is, and those whose last.
    arriving: Rows<u32>,
    leaving: Rows<u32>,
    /// For each item, its first bit. One that is covered several times has a binary counter.
    slots: Vec<usize>,
    width: usize,
}

impl<'a> Plan<'a> {
    fn new(problem: &'a Problem, orbits: &'a Orbits, starts: &[Start]) -> Plan<'a> {
        let items = &problem.items;
        let rank = |option: u32| {
            let singles = problem.option(option).iter().filter(|e| problem.item(e).high() == 1);
            singles.map(|entry| entry.item).min().unwrap_or(items.len() as u32 + option)
        };
        let mut ranked: Vec<_> = orbits.kept.iter().map(|&option| (rank(option), option)).collect();
        ranked.sort_unstable();
        // The first stage is empty. It lets go of the items that no option covers.
        let mut stages = Rows::default();
        stages.push([]);
        for stage in ranked.chunk_by(|one, other| one.0 == other.0) {
            stages.push(stage.iter().map(|&(_, option)| option));
        }
        let entries = (0..).zip(stages.iter()).flat_map(|(stage, options)| {
            options.iter().flat_map(move |&option| {
                problem.option(option).iter().map(move |entry| (entry.item, (option, stage)))
            })
        });
        let columns = Rows::gather(items.len(), entries);
        let stage_of = |entry: Option<&(u32, u32)>| entry.map_or(0, |&(_, stage)| stage);
        let mut first: Vec<u32> = columns.iter().map(|column| stage_of(column.first())).collect();
        for &option in starts.iter().flatten() {
            problem.option(option).iter().for_each(|entry| first[entry.item as usize] = 0);
        }
        let arriving = Rows::gather(stages.len(), first.iter().copied().zip(0..));
        let last = columns.iter().map(|column| stage_of(column.last()));
        let leaving = Rows::gather(stages.len(), last.zip(0..));

        let (mut slots, mut width) = (vec![0; items.len()], 0);
        for item in (0..items.len()).filter(|&item| items[item].high() > 1) {
            let bits = bits(items[item]);
            // A counter never straddles two words.
            slots[item] = if width % 64 + bits > 64 { width.next_multiple_of(64) } else { width };
            width = slots[item] + bits;
        }
        let mut free = BinaryHeap::new();
        let is_single = |item: &&u32| items[**item as usize].high() == 1;
        for stage in 0..stages.len() {
            for &item in arriving[stage].iter().filter(is_single) {
                slots[item as usize] = free.pop().map_or(width, |Reverse(slot)| slot);
                width = width.max(slots[item as usize] + 1);
            }
            let left = leaving[stage].iter().filter(is_single);
            free.extend(left.map(|&item| Reverse(slots[item as usize])));
        }
        Plan { problem, orbits, stages, columns, arriving, leaving, slots, width }
    }
}

fn bits(item: Item) -> usize {
    item.high().ilog2() as usize + 1
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct State<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> std::hash::Hash for State<WORDS> {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word ^ word >> 32));
    }
}

impl<const WORDS: usize> State<WORDS> {
    const EMPTY: Self = State([0; WORDS]);

    fn with(self, other: Self, join: fn(u64, u64) -> u64) -> Self {
        State(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }

    fn meets(self, other: Self) -> bool {
        self.with(other, |one, other| one & other) != State::EMPTY
    }

    fn add(&mut self, slot: usize, amount: u64) {
        self.0[slot / 64] += amount << (slot % 64);
    }

    fn read(self, slot: usize, item: Item) -> u32 {
        (self.0[slot / 64] >> (slot % 64) & u64::MAX >> (64 - bits(item))) as u32
    }
}

/// A number of partial solutions.
#[derive(Clone)]
enum Ways {
    Few(u64),
    Many(Box<BigUint>),
}

impl Ways {
    fn add(&mut self, other: &Ways) {
        match (&mut *self, other) {
            (Ways::Few(one), Ways::Few(other)) if one.checked_add(*other).is_some() => {
                *one += other
            }
            (Ways::Many(one), Ways::Many(other)) => **one += &**other,
            _ => *self = Ways::Many(Box::new(self.exact() + other.exact())),
        }
    }

    fn exact(&self) -> BigUint {
        match self {
            Ways::Few(ways) => BigUint::from(*ways),
            Ways::Many(ways) => (**ways).clone(),
        }
    }

    fn heap_bytes(&self) -> usize {
        if let Ways::Many(ways) = self { 64 + ways.bits() as usize / 8 } else { 0 }
    }
}

/// What one stage does to a state.
struct Stage<const WORDS: usize> {
    /// Each option: its items that can be covered once, a 1 for each of its items, and its weight.
    moves: Vec<(State<WORDS>, State<WORDS>, u64)>,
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

struct Sweep<'a, const WORDS: usize> {
    plan: &'a Plan<'a>,
    budget: &'a Budget,
    work_left: u64,
    frontier: Vec<u32>,
    is_on_frontier: Vec<bool>,
}

impl<'a, const WORDS: usize> Sweep<'a, WORDS> {
    fn new(plan: &'a Plan<'a>, work: u64, budget: &'a Budget) -> Self {
        let is_on_frontier = vec![false; plan.slots.len()];
        Sweep { plan, budget, work_left: work, frontier: Vec::new(), is_on_frontier }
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
        let Plan { problem, stages, columns, arriving, leaving, slots, .. } = self.plan;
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
                    let weight = self.plan.orbits.weight(&[option]);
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
            self.work_left = self.work_left.saturating_sub(10 * options.len() as u64);
            if !options.contains(&bit) {
                prepared.prospects.push((bit, options));
            }
        }
        prepared
    }

    fn run(mut self, starts: &[Start]) -> Result<Option<BigUint>, Stop> {
        let mut states: Vec<(State<WORDS>, Ways)> = Vec::new();
        for options in starts {
            let ones = options.iter().map(|&option| self.ones(option, |_| true));
            let state = ones.fold(State::EMPTY, |sum, one| sum.with(one, u64::wrapping_add));
            states.push((state, Ways::Few(self.plan.orbits.weight(options))));
        }
        let mut next: FxHashMap<State<WORDS>, Ways> = FxHashMap::default();
        for stage in 0..self.plan.stages.len() {
            let stage = self.prepare(stage);
            for batch in states.chunks(4096) {
                self.budget.check()?;
                // The table doubles, and for a moment both sizes exist.
                let each = 5 * size_of::<(State<WORDS>, Ways)>() + 2 * batch[0].1.heap_bytes();
                let mut work = 0;
                for (state, ways) in batch {
                    work += stage.follow(*state, |state| match next.entry(state) {
                        Slot::Occupied(mut slot) => slot.get_mut().add(ways),
                        Slot::Vacant(slot) => drop(slot.insert(ways.clone())),
                    });
                }
                if work > self.work_left || next.len().saturating_mul(each) > self.budget.memory {
                    return Ok(None);
                }
                self.work_left -= work;
            }
            states.clear();
            states.extend(next.drain());
        }
        Ok(Some(states.iter().map(|(_, ways)| ways.exact()).sum()))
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
