//! A matrix of few items, covered in their order. What is covered is two words, and tables give the
//! options that still fit.
//!
//! It never looks for the item with the fewest options, so it takes more steps than the others do,
//! each many times quicker. That wins where neighbouring items share options, as on a narrow board.

use std::sync::Arc;

use puz_base::ordering::Order;

use super::walk::{Matrix, Node};
use super::{Item, Problem, Rows};

type Items = u128;
/// Some of the options of one stage.
type Choices = u64;

/// An option belongs to the *stage* of the first of its items that must be covered.
struct Table {
    /// The items that must be covered, which have the lowest bits.
    due: Items,
    bytes: usize,
    /// The options of each stage, with their items.
    stages: Rows<(u32, Items)>,
    /// For each stage and each byte of the covered items, the options that fit each value of it.
    fitting: Vec<[Choices; 256]>,
}

#[derive(Clone)]
pub struct Scan {
    table: Arc<Table>,
    current: Frame,
    parents: Vec<Frame>,
    work: u64,
}

#[derive(Clone, Copy, Default)]
struct Frame {
    covered: Items,
    stage: usize,
    branches: Choices,
}

impl Scan {
    pub fn may_hold(problem: &Problem) -> bool {
        let items = &problem.items;
        let is_small = items.len() <= Items::BITS as usize && items.iter().all(|it| it.high() == 1);
        is_small && !problem.has_colours() && problem.is_anchored()
    }

    /// For a problem that it `may_hold`. `None` if a stage has too many options.
    pub fn new(problem: &Problem, options: &[u32]) -> Option<Scan> {
        let items = &problem.items;
        // The item with the fewest options goes first, since a symmetry may have left it very few.
        let columns = problem.columns(options);
        let is_due = |item: &usize| items[*item] == Item::ONCE;
        let first = (0..items.len()).filter(is_due).min_by_key(|&item| columns[item].len());
        let mut order = Vec::from_iter(0..items.len());
        order.order_by_key(|item| (Some(*item) != first, !is_due(item)));
        let mut bits = vec![0 as Items; items.len()];
        order.iter().enumerate().for_each(|(at, &item)| bits[item] = 1 << at);

        let staged = options.iter().map(|&option| {
            let set: Items = problem.option(option).iter().map(|it| bits[it.item as usize]).sum();
            (set.trailing_zeros(), (option, set))
        });
        let stages = Rows::gather(order.iter().filter(|item| is_due(item)).count(), staged);
        if stages.iter().any(|stage| stage.len() > Choices::BITS as usize) {
            return None;
        }
        let bytes = items.len().div_ceil(8);
        let tables = stages.iter().flat_map(|stage| (0..bytes).map(|byte| fitting(stage, byte)));
        let due = !Items::MAX.unbounded_shl(stages.len() as u32);
        let table = Arc::new(Table { due, bytes, fitting: tables.collect(), stages });
        Some(Scan { table, current: Frame::default(), parents: Vec::new(), work: 0 })
    }
}

fn fitting(stage: &[(u32, Items)], byte: usize) -> [Choices; 256] {
    let mut table = [!Choices::MAX.unbounded_shl(stage.len() as u32); 256];
    for bit in 0..8 {
        let covers = |&(_, items): &(u32, Items)| (items >> (8 * byte + bit)) as Choices & 1;
        let clashing = stage.iter().rev().fold(0, |all, option| all << 1 | covers(option));
        for value in 0..1 << bit {
            table[value | 1 << bit] = table[value] & !clashing;
        }
    }
    table
}

impl Matrix for Scan {
    #[inline(always)]
    fn open(&mut self) -> Node {
        let (table, covered) = (&*self.table, self.current.covered);
        if table.due & !covered == 0 {
            return Node { branches: 0, solved: true };
        }
        let stage = covered.trailing_ones() as usize;
        let tables = table.fitting[stage * table.bytes..][..table.bytes].iter();
        let fitting = tables.zip(covered.to_le_bytes()).map(|(table, byte)| table[byte as usize]);
        self.current = Frame { covered, stage, branches: fitting.fold(!0, |all, some| all & some) };
        self.work += 10 + table.bytes as u64;
        Node { branches: self.current.branches.count_ones(), solved: false }
    }

    #[inline(always)]
    fn descend(&mut self) -> u32 {
        let Frame { stage, branches, .. } = self.current;
        let (option, items) = self.table.stages[stage][branches.trailing_zeros() as usize];
        self.current.branches &= branches - 1;
        self.parents.push(self.current);
        self.current.covered |= items;
        option
    }

    #[inline(always)]
    fn ascend(&mut self, _: u32) {
        self.current = self.parents.pop().unwrap_or(self.current);
    }

    fn work(&self) -> u64 {
        self.work
    }
}
