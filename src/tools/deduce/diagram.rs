//! All the ways to meet a condition on a few unknowns, as a reduced multi-valued decision diagram.
//!
//! Each path from the root to the sink takes one option of each unknown. Two wordings of one
//! condition give the same diagram, and two passes over it find all that the condition forces.

use std::cell::RefCell;
use std::hash::Hash;
use std::ops::Range;

use puz_solver::model::Bit;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::effort;
use super::knowledge::{Gist, Inferences, Knowledge};

const DEAD: u32 = u32::MAX;
/// With fewer edges, a walk is quicker than looking one up.
const LEAST_REMEMBERED: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Edge {
    from: u32,
    to: u32,
    option: u32,
}

#[derive(Debug)]
pub struct Diagram {
    /// From the sink, which is node 0, up to the root, which is the last.
    edges: Vec<Edge>,
    nodes: usize,
    /// For each unknown from the root down, its options and its edges.
    levels: Vec<(Range<usize>, Range<usize>)>,
    /// What `walk` gave for each set of open options. Suppositions ask about the same few again
    /// and again.
    walked: RefCell<FxHashMap<u128, (u128, usize)>>,
}

impl PartialEq for Diagram {
    fn eq(&self, other: &Diagram) -> bool {
        self.edges == other.edges && self.levels == other.levels
    }
}

/// Whether an option may be taken, while a reason is being made.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Door {
    Open,
    Shut,
    /// Shut, but perhaps needlessly.
    Doubted,
}

impl Diagram {
    /// The choices that an automaton accepts, unless it takes more than `most` moves to list them.
    pub fn of_automaton<State: Clone + Eq + Hash>(
        arities: &[usize],
        start: State,
        step: impl Fn(usize, &State, usize) -> Option<State>,
        accepts: impl Fn(&State) -> bool,
        mut most: usize,
    ) -> Option<Diagram> {
        let (mut states, mut tables) = (vec![start], Vec::new());
        for (level, &arity) in arities.iter().enumerate() {
            most = most.checked_sub(states.len() * arity)?;
            let (mut numbers, mut next) = (FxHashMap::default(), Vec::new());
            let mut table = Vec::with_capacity(states.len() * arity);
            for state in &states {
                table.extend((0..arity).map(|option| match step(level, state, option) {
                    None => DEAD,
                    Some(state) => *numbers.entry(state).or_insert_with_key(|state| {
                        next.push(state.clone());
                        next.len() as u32 - 1
                    }),
                }));
            }
            tables.push(table);
            states = next;
        }
        let mut classes =
            Vec::from_iter(states.iter().map(|state| if accepts(state) { 0 } else { DEAD }));
        let mut diagram =
            Diagram { edges: Vec::new(), nodes: 1, levels: Vec::new(), walked: RefCell::default() };
        let mut end: usize = arities.iter().sum();
        for (table, &arity) in tables.iter_mut().zip(arities).rev() {
            for to in table.iter_mut().filter(|to| **to != DEAD) {
                *to = classes[*to as usize];
            }
            let (first_edge, mut rows) = (diagram.edges.len(), FxHashMap::default());
            classes.clear();
            for row in table.chunks(arity) {
                classes.push(*rows.entry(row).or_insert_with(|| diagram.node(row, end - arity)));
            }
            diagram.levels.push((end - arity..end, first_edge..diagram.edges.len()));
            end -= arity;
        }
        diagram.levels.reverse();
        Some(diagram)
    }

    fn node(&mut self, row: &[u32], first_option: usize) -> u32 {
        if row.iter().all(|&to| to == DEAD) {
            return DEAD;
        }
        let from = self.nodes as u32;
        self.nodes += 1;
        let edges = row.iter().zip(first_option as u32..).filter(|(to, _)| **to != DEAD);
        self.edges.extend(edges.map(|(&to, option)| Edge { from, to, option }));
        from
    }

    /// The runs of true bits in a line have these lengths.
    pub fn of_blocks(line: usize, lengths: &[usize]) -> Option<Diagram> {
        // A state is how much of this pattern has been read. Its gaps may be read again and again.
        let mut pattern = vec![false];
        for &length in lengths {
            pattern.extend(std::iter::repeat_n(true, length).chain([false]));
        }
        let step = |level: usize, &at: &usize, option: usize| {
            let next = match option == 1 {
                false if !pattern[at] => at,
                is_on => Some(at + 1).filter(|&next| pattern.get(next) == Some(&is_on))?,
            };
            (next + 1 + line - level >= pattern.len()).then_some(next)
        };
        Diagram::of_automaton(&vec![2; line], 0, step, |&at| at + 2 >= pattern.len(), usize::MAX)
    }

    /// Those of its paths that take no option which an earlier one has `excluded`. There is a mask
    /// for each option.
    pub fn without(&self, excluded: &[u128], most: usize) -> Option<Diagram> {
        let arities = self.arities();
        let widest = arities.iter().copied().max()?;
        let mut next = vec![DEAD; self.nodes * widest];
        for (options, edges) in &self.levels {
            for edge in &self.edges[edges.clone()] {
                next[edge.from as usize * widest + edge.option as usize - options.start] = edge.to;
            }
        }
        let step = |level: usize, &(node, barred): &(u32, u128), option: usize| {
            let (options, to) = (&self.levels[level].0, next[node as usize * widest + option]);
            let later = u128::MAX.checked_shl(options.end as u32).unwrap_or(0);
            let is_open = to != DEAD && barred >> (options.start + option) & 1 == 0;
            is_open.then(|| (to, (barred | excluded[options.start + option]) & later))
        };
        Diagram::of_automaton(&arities, (self.nodes as u32 - 1, 0), step, |_| true, most)
    }

    /// The pairs of options that no path takes together, though some take each. It lists every
    /// path, and the diagram has at most 128 options.
    pub fn exclusions(&self) -> Vec<[usize; 2]> {
        let mut paths = vec![(self.nodes as u32 - 1, 0u128)];
        for (_, edges) in &self.levels {
            let onward = |(node, taken): (u32, u128)| {
                let edges = self.edges[edges.clone()].iter().filter(move |edge| edge.from == node);
                edges.map(move |edge| (edge.to, taken | 1 << edge.option))
            };
            paths = paths.into_iter().flat_map(onward).collect();
        }
        let beside = |option: usize| {
            paths.iter().filter(|it| it.1 >> option & 1 == 1).fold(0, |all, it| all | it.1)
        };
        let (all, mut pairs) = (paths.iter().fold(0, |all, it| all | it.1), Vec::new());
        for (options, _) in &self.levels {
            for option in options.clone().filter(|option| all >> option & 1 == 1) {
                let apart = all & !beside(option);
                let later = (options.end..128).filter(|other| apart >> other & 1 == 1);
                pairs.extend(later.map(|other| [option, other]));
            }
        }
        pairs
    }

    pub fn arities(&self) -> Vec<usize> {
        self.levels.iter().map(|(options, _)| options.len()).collect()
    }

    pub fn size(&self) -> usize {
        self.edges.len()
    }

    pub fn allows_everything(&self) -> bool {
        self.nodes == self.levels.len() + 1
            && self.levels.iter().all(|(options, edges)| options.len() == edges.len())
    }

    /// The option that it takes, if it has one unknown and allows just that.
    pub fn only_option(&self) -> Option<usize> {
        if let [edge] = self.edges[..] { Some(edge.option as usize) } else { None }
    }

    pub fn infer(
        &self,
        options: &[Bit],
        (gist, weight): (Gist, u32),
        known: &Knowledge,
        marks: &mut Vec<bool>,
        found: &mut Inferences,
    ) {
        marks.clear();
        marks.extend(options.iter().map(|&bit| !known.is_false(bit)));
        marks.resize(2 * options.len(), false);
        let reached = self.recall_or_walk(marks, options.len());
        if reached == 0 {
            found.add(known, (Gist::Forced, weight), [Bit::FALSE], |_| {});
            return;
        }
        let (is_open, is_taken) = marks.split_at(options.len());
        let (mut forced, mut undecided) = (SmallVec::<[Bit; 16]>::new(), 0);
        for (range, _) in &self.levels {
            let mut taken = range.clone().filter(|&option| is_taken[option]);
            if let (Some(only), None) = (taken.next(), taken.next()) {
                forced.push(options[only]);
            } else {
                undecided += 1;
                let lost = range.clone().filter(|&option| is_open[option] && !is_taken[option]);
                forced.extend(lost.map(|option| !options[option]));
            }
        }
        let branches = reached - self.levels.len() - 1;
        let gist = if gist == Gist::Forced && undecided <= 1 { Gist::Plain } else { gist };
        found.add(known, (gist, weight + effort::ways(branches)), forced, |_| {});
    }

    fn recall_or_walk(&self, marks: &mut Vec<bool>, options: usize) -> usize {
        if options > 128 || self.edges.len() < LEAST_REMEMBERED {
            return self.walk(marks, options);
        }
        let mask =
            |marks: &[bool]| marks.iter().rev().fold(0, |all, &it| all << 1 | u128::from(it));
        let (open, mut walked) = (mask(&marks[..options]), self.walked.borrow_mut());
        if let Some(&(taken, reached)) = walked.get(&open) {
            (0..options).for_each(|at| marks[options + at] = taken >> at & 1 == 1);
            return reached;
        } else if walked.len() > 2 * self.edges.len() {
            walked.clear();
        }
        let reached = self.walk(marks, options);
        walked.insert(open, (mask(&marks[options..2 * options]), reached));
        reached
    }

    /// `marks` says which options are open, and has room after that for those that some path of
    /// open options takes. Gives how many nodes lie on such paths.
    fn walk(&self, marks: &mut Vec<bool>, options: usize) -> usize {
        marks.resize(2 * (options + self.nodes), false);
        let (of_options, of_nodes) = marks.split_at_mut(2 * options);
        let (leads_on, is_reached) = of_nodes.split_at_mut(self.nodes);
        let (is_open, is_taken) = of_options.split_at_mut(options);
        leads_on[0] = true;
        for edge in &self.edges {
            leads_on[edge.from as usize] |=
                is_open[edge.option as usize] & leads_on[edge.to as usize];
        }
        if !leads_on[self.nodes - 1] {
            return 0;
        }
        is_reached[self.nodes - 1] = true;
        for edge in self.edges.iter().rev() {
            let (to, option) = (edge.to as usize, edge.option as usize);
            let is_live = is_reached[edge.from as usize] & is_open[option] & leads_on[to];
            is_reached[to] |= is_live;
            is_taken[option] |= is_live;
        }
        is_reached.iter().filter(|&&it| it).count()
    }

    /// Adds the facts from before `time` that `forced` needs, with none to spare. Those since
    /// `supposed` are spared first, and the earlier ones are only given if they are `wanted`.
    pub fn reason(
        &self,
        options: &[Bit],
        forced: Bit,
        known: &Knowledge,
        [supposed, time]: [usize; 2],
        are_wanted: bool,
        reason: &mut Vec<Bit>,
    ) {
        let mut doors: SmallVec<[Door; 64]> = smallvec![Door::Open; options.len()];
        for (range, _) in self.levels.iter().filter(|_| forced != Bit::FALSE) {
            let rules_out_the_rest = options[range.clone()].contains(&!forced);
            for at in range.clone() {
                if options[at] == forced || rules_out_the_rest && options[at] != !forced {
                    doors[at] = Door::Shut;
                }
            }
        }
        let is_lost = |&at: &usize| doors[at] == Door::Open && known.was_true(!options[at], time);
        let (late, early): (SmallVec<[usize; 32]>, SmallVec<[usize; 32]>) = (0..options.len())
            .filter(is_lost)
            .partition(|&at| known.time_of(options[at]) >= supposed);
        early.iter().for_each(|&at| doors[at] = Door::Shut);
        for lost in [&late[..], if are_wanted { &early[..] } else { &[] }] {
            if !lost.is_empty() {
                lost.iter().for_each(|&at| doors[at] = Door::Doubted);
                self.open_needless(&mut doors);
                let needed = lost.iter().filter(|&&at| doors[at] == Door::Shut);
                reason.extend(needed.map(|&at| !options[at]));
            }
        }
    }

    /// Opens each doubted door that lets no path through (Gange, Stuckey and Szymanek, 2011).
    fn open_needless(&self, doors: &mut [Door]) {
        let mut leads_on: SmallVec<[bool; 256]> = smallvec![false; self.nodes];
        let mut is_reached = leads_on.clone();
        (leads_on[0], is_reached[self.nodes - 1]) = (true, true);
        for edge in &self.edges {
            let is_way = doors[edge.option as usize] == Door::Open && leads_on[edge.to as usize];
            leads_on[edge.from as usize] |= is_way;
        }
        for (options, edges) in &self.levels {
            let edges = &self.edges[edges.clone()];
            for edge in edges {
                if is_reached[edge.from as usize] && leads_on[edge.to as usize] {
                    doors[edge.option as usize] = Door::Shut;
                }
            }
            for door in doors[options.clone()].iter_mut().filter(|door| **door == Door::Doubted) {
                *door = Door::Open;
            }
            for edge in edges.iter().filter(|edge| doors[edge.option as usize] == Door::Open) {
                let is_way = is_reached[edge.from as usize];
                is_reached[edge.to as usize] |= is_way;
            }
        }
    }
}
