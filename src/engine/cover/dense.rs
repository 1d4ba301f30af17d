//! A matrix as bitsets: the live options are one, and each item's options are another.
//!
//! Choosing an option clears a few words, and an item's options are counted by popcount. As the
//! live options thin out they are renumbered, so that most of the search is on a few words.

use std::sync::Arc;

use super::walk::{Matrix, Node};
use super::{Item, Problem, Rows};

/// Past this, the bitsets of a deep search would take too much memory.
const MOST_OPTIONS: usize = 1 << 14;

struct Table {
    items: Vec<Item>,
    /// For each option, its items that can be covered only once.
    singles: Rows<u32>,
    /// For each option, its other items.
    multiples: Rows<u32>,
    /// The items that need covering, but not exactly once.
    quotas: Vec<u32>,
    /// The items other than those to be covered exactly once, as a bitset.
    #[cfg(target_arch = "x86_64")]
    others: Vec<u64>,
    #[cfg(target_arch = "x86_64")]
    can_extract: bool,
}

#[derive(Clone)]
pub struct Dense {
    table: Arc<Table>,
    item_words: usize,
    /// For each node of the path: the uncovered items, the live options, the branches to come.
    sets: Vec<u64>,
    /// For each numbering of the options along the path, a bitset for each item.
    columns: Vec<u64>,
    /// For each numbering, the option that each bit stands for.
    names: Vec<u32>,
    /// How often each item is covered, kept only for those that can be covered several times.
    covered: Vec<u32>,
    current: Frame,
    parents: Vec<Frame>,
    work: u64,
}

/// Where the data of one node starts.
#[derive(Clone, Copy)]
struct Frame {
    sets: usize,
    columns: usize,
    names: usize,
    /// The length of a bitset of options.
    words: usize,
}

/// Calls a method with the bitsets' length as a constant where it is short, and 0 otherwise.
macro_rules! by_length {
    ($matrix:ident.$method:ident()) => {
        match $matrix.current.words {
            1 => $matrix.$method::<1>(),
            2 => $matrix.$method::<2>(),
            3 => $matrix.$method::<3>(),
            4 => $matrix.$method::<4>(),
            5 => $matrix.$method::<5>(),
            6 => $matrix.$method::<6>(),
            7 => $matrix.$method::<7>(),
            8 => $matrix.$method::<8>(),
            _ => $matrix.$method::<0>(),
        }
    };
}

impl Dense {
    /// Whether a look at every item costs little beside the removals that a choice makes.
    pub fn suits(problem: &Problem, options: &[u32]) -> bool {
        if options.len() > MOST_OPTIONS || problem.has_colours() {
            return false;
        }
        let look = problem.items.len() * options.len().div_ceil(64);
        let length = problem.entry_count() / options.len().max(1);
        let height = problem.entry_count() / problem.items.len().max(1);
        look <= (8 * length * length).saturating_mul(height).clamp(512, 1 << 20)
    }

    pub fn new(problem: &Problem, options: &[u32]) -> Dense {
        let items = problem.items.clone();
        let (mut singles, mut multiples) = (Rows::default(), Rows::default());
        for option in problem.options() {
            let entries = || option.iter().map(|entry| entry.item);
            singles.push(entries().filter(|&item| items[item as usize].high() == 1));
            multiples.push(entries().filter(|&item| items[item as usize].high() > 1));
        }
        let is_quota = |item: Item| item.low() > 0 && item != Item::ONCE;
        let quotas = (0..items.len() as u32).filter(|&i| is_quota(items[i as usize])).collect();

        let (item_words, words) = (items.len().div_ceil(64), options.len().div_ceil(64).max(1));
        let mut sets = vec![0; item_words + 2 * words];
        for item in (0..items.len()).filter(|&item| items[item] == Item::ONCE) {
            sets[item / 64] |= 1 << (item % 64);
        }
        let mut names = options.to_vec();
        names.resize(64 * words, 0);
        let table = Table {
            #[cfg(target_arch = "x86_64")]
            others: (sets.iter().zip(items.chunks(64)))
                .map(|(singles, items)| singles ^ u64::MAX >> (64 - items.len()))
                .collect(),
            #[cfg(target_arch = "x86_64")]
            can_extract: crate::has_avx2(),
            items,
            singles,
            multiples,
            quotas,
        };
        let mut dense = Dense {
            item_words,
            sets,
            columns: Vec::new(),
            names,
            covered: vec![0; table.items.len()],
            current: Frame { sets: 0, columns: 0, names: 0, words },
            parents: Vec::new(),
            work: 0,
            table: Arc::new(table),
        };
        dense.fill_columns(options.len());
        dense.make_live(options.len());
        dense
    }

    /// Compacts as a processor without `pext` would.
    #[cfg(all(test, target_arch = "x86_64"))]
    pub fn forgo_extraction(&mut self) {
        Arc::get_mut(&mut self.table).unwrap().can_extract = false;
    }

    /// Writes the columns of the current numbering, which has `count` options.
    fn fill_columns(&mut self, count: usize) {
        let Frame { columns, names, words, .. } = self.current;
        self.columns.truncate(columns);
        self.columns.resize(columns + self.table.items.len() * words, 0);
        let columns = &mut self.columns[columns..];
        for (word, options) in self.names[names..][..count].chunks(64).enumerate() {
            for (bit, &option) in options.iter().enumerate() {
                for rows in [&self.table.singles, &self.table.multiples] {
                    for &item in &rows[option as usize] {
                        columns[item as usize * words + word] |= 1 << bit;
                    }
                }
            }
        }
    }

    /// Numbers the live options afresh, if that saves a fifth of the words.
    #[inline(always)]
    fn compact(&mut self) {
        let old = self.current;
        let live = &self.sets[old.sets + self.item_words..][..old.words];
        let count = live.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        let words = count.div_ceil(64);
        if 5 * words > 4 * old.words {
            return;
        }
        let names = old.names + 64 * old.words;
        if self.names.len() < names + 64 * words {
            self.names.resize(names + 64 * words, 0);
        }
        let mut next = names;
        for (word, &bits) in live.iter().enumerate() {
            for bit in ones(bits) {
                self.names[next] = self.names[old.names + 64 * word + bit];
                next += 1;
            }
        }
        let columns = old.columns + self.table.items.len() * old.words;
        self.current = Frame { sets: old.sets, columns, names, words };
        self.work += 4 * count as u64;
        #[cfg(target_arch = "x86_64")]
        if self.table.can_extract {
            // SAFETY: `can_extract` says that the processor has these instructions.
            unsafe { self.extract_columns(old) };
            return self.make_live(count);
        }
        self.fill_columns(count);
        self.make_live(count);
    }

    /// Like `fill_columns`, from the columns of the old numbering, and only for the items that a
    /// live option can still cover.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "bmi1,bmi2,popcnt")]
    #[inline]
    fn extract_columns(&mut self, old: Frame) {
        let (Frame { columns, words, .. }, table) = (self.current, &*self.table);
        let end = columns + table.items.len() * words;
        if self.columns.len() < end {
            self.columns.resize(end, 0);
        }
        let (before, after) = self.columns[old.columns..].split_at_mut(columns - old.columns);
        let (uncovered, live) = self.sets[old.sets..].split_at(self.item_words);
        let live = &live[..old.words];
        for (word, (uncovered, others)) in uncovered.iter().zip(&table.others).enumerate() {
            for item in ones(uncovered | others).map(|bit| 64 * word + bit) {
                let column = &mut after[item * words..][..words];
                let (mut gathered, mut length) = (0, 0);
                for (&bits, &live) in before[item * old.words..].iter().zip(live) {
                    let bits = std::arch::x86_64::_pext_u64(bits, live);
                    let (word, used) = (length / 64, length % 64);
                    gathered |= bits << used;
                    length += live.count_ones() as usize;
                    if length / 64 > word {
                        column[word] = gathered;
                        gathered = bits >> 1 >> (63 - used);
                    }
                }
                if let Some(last) = column.get_mut(length / 64) {
                    *last = gathered;
                }
            }
        }
    }

    /// Makes the first `count` options of the current numbering live.
    #[inline(always)]
    fn make_live(&mut self, count: usize) {
        let live = &mut self.sets[self.current.sets + self.item_words..][..count.div_ceil(64)];
        for (word, live) in live.iter_mut().enumerate() {
            *live = u64::MAX >> (64 * word + 64).saturating_sub(count);
        }
    }

    /// The node, and the item to branch on unless it is to branch on every live option.
    #[inline(always)]
    fn choose<const WORDS: usize>(&mut self) -> (Node, Option<usize>) {
        let words = if WORDS == 0 { self.current.words } else { WORDS };
        let (uncovered, live) = self.sets[self.current.sets..].split_at(self.item_words);
        let live = &live[..words];
        let columns = &self.columns[self.current.columns..];
        let height = |item: usize| -> u32 {
            let column = &columns[item * words..][..words];
            column.iter().zip(live).map(|(column, live)| (column & live).count_ones()).sum()
        };
        // The number of branches in the high half, and the item in the low.
        let mut best = u64::MAX;
        self.work += 30;
        for (word, &bits) in uncovered.iter().enumerate() {
            self.work += bits.count_ones() as u64 * words as u64;
            for item in ones(bits).map(|bit| 64 * word + bit) {
                let height = height(item);
                if height == 0 {
                    return (Node::DEAD, None);
                }
                best = best.min((height as u64) << 32 | item as u64);
            }
        }
        let has_choice = best != u64::MAX;
        for item in self.table.quotas.iter().map(|&item| item as usize) {
            let need = self.table.items[item].low().saturating_sub(self.covered[item]);
            self.work += words as u64;
            if need > 0 {
                let Some(spare) = height(item).checked_sub(need) else { return (Node::DEAD, None) };
                if !has_choice {
                    best = best.min((spare as u64 + 1) << 32 | item as u64);
                }
            }
        }
        if best == u64::MAX {
            let branches = live.iter().map(|word| word.count_ones()).sum();
            return (Node { branches, solved: true }, None);
        }
        (Node { branches: (best >> 32) as u32, solved: false }, Some(best as u32 as usize))
    }

    #[inline(always)]
    fn take_branch<const WORDS: usize>(&mut self) -> u32 {
        let words = if WORDS == 0 { self.current.words } else { WORDS };
        let size = self.item_words + 2 * words;
        let start = self.current.sets;
        if self.sets.len() < start + 2 * size {
            self.sets.resize(start + 2 * size, 0);
        }
        let (parent, child) = self.sets[start..].split_at_mut(size);
        let (was_uncovered, rest) = parent.split_at_mut(self.item_words);
        let (was_live, branches) = rest.split_at_mut(words);
        let word = branches[..words].iter().position(|&bits| bits != 0).unwrap_or(0);
        let bit = branches[word].trailing_zeros() as usize;
        branches[word] ^= 1 << bit;
        was_live[word] ^= 1 << bit;
        let option = self.names[self.current.names + 64 * word + bit];

        let (uncovered, rest) = child.split_at_mut(self.item_words);
        let live = &mut rest[..words];
        live.copy_from_slice(was_live);
        let columns = &self.columns[self.current.columns..];
        let mut remove = |item: usize| {
            let column = &columns[item * words..][..words];
            live.iter_mut().zip(column).for_each(|(live, column)| *live &= !column);
        };
        match self.item_words {
            1 => uncovered[0] = was_uncovered[0],
            2 => uncovered[..2].copy_from_slice(&was_uncovered[..2]),
            _ => uncovered.copy_from_slice(was_uncovered),
        }
        for item in self.table.singles[option as usize].iter().map(|&item| item as usize) {
            uncovered[item / 64] &= !(1 << (item % 64));
            remove(item);
        }
        for item in self.table.multiples[option as usize].iter().map(|&item| item as usize) {
            self.covered[item] += 1;
            if self.covered[item] == self.table.items[item].high() {
                remove(item);
            }
        }
        self.parents.push(self.current);
        self.current.sets += size;
        option
    }
}

impl Matrix for Dense {
    #[inline(always)]
    fn open(&mut self) -> Node {
        let (node, item) = by_length!(self.choose());
        if node.branches == 0 {
            return node;
        }
        // Up to eight words, the unrolled loops are quicker than compacting further.
        if node.branches > 2 && self.current.words > 8 {
            self.compact();
        }
        let Frame { sets, columns, words, .. } = self.current;
        let (live, branches) = self.sets[sets + self.item_words..].split_at_mut(words);
        for word in 0..words {
            let column = item.map_or(u64::MAX, |item| self.columns[columns + item * words + word]);
            branches[word] = live[word] & column;
        }
        node
    }

    #[inline(always)]
    fn descend(&mut self) -> u32 {
        by_length!(self.take_branch())
    }

    #[inline(always)]
    fn ascend(&mut self, option: u32) {
        for &item in &self.table.multiples[option as usize] {
            self.covered[item as usize] -= 1;
        }
        self.current = self.parents.pop().unwrap_or(self.current);
    }

    fn work(&self) -> u64 {
        self.work
    }
}

#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(bit)
    })
}
