//! The stages of a sweep, and the bits of a state that each item has.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Start;
use super::state::bits;
use crate::cover::orbits::Orbits;
use crate::cover::{Problem, Rows};

/// When each item is on the frontier, and which bits of a state it has meanwhile.
pub struct Plan<'a> {
    pub problem: &'a Problem,
    /// For each option, how many solutions one that has it stands for.
    pub weights: Vec<u8>,
    /// The options of each stage. No two of them can be chosen together.
    pub stages: Rows<u32>,
    /// For each item, its options and their stages.
    pub columns: Rows<(u32, u32)>,
    /// The items whose first stage each is, and those whose last.
    pub arriving: Rows<u32>,
    pub leaving: Rows<u32>,
    /// For each item, its first bit. One that is covered several times has a binary counter.
    pub slots: Vec<usize>,
    pub width: usize,
}

impl<'a> Plan<'a> {
    pub fn new(problem: &'a Problem, orbits: &Orbits, starts: &[Start]) -> Plan<'a> {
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
        let weights =
            (0..problem.options().len() as u32).map(|it| orbits.weight(&[it]) as u8).collect();
        Plan { problem, weights, stages, columns, arriving, leaving, slots, width }
    }
}
