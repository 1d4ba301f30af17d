//! State that follows the solver back when it backtracks.

use crate::search::{Lit, Trail};

/// An array whose changes are undone with the decision level at which they were made.
pub struct Reversible {
    values: Vec<u32>,
    /// A level, an index and the value that it had.
    log: Vec<(u32, u32, u32)>,
}

impl Reversible {
    pub fn new(values: Vec<u32>) -> Reversible {
        Reversible { values, log: Vec::new() }
    }

    #[inline]
    pub fn get(&self, index: u32) -> u32 {
        self.values[index as usize]
    }

    #[inline]
    pub fn set(&mut self, index: u32, value: u32, trail: &Trail) {
        let old = std::mem::replace(&mut self.values[index as usize], value);
        if trail.level() > 0 {
            self.log.push((trail.level() as u32, index, old));
        }
    }

    pub fn backtrack(&mut self, trail: &Trail) {
        while let Some((_, index, old)) = self.log.pop_if(|last| last.0 as usize > trail.level()) {
            self.values[index as usize] = old;
        }
    }
}

/// The tags of the watched literals that are true, and how many of them have been dealt with.
///
/// A propagator whose guard has no value yet lets them wait.
#[derive(Default)]
pub struct Events {
    pub heard: Vec<(u32, Lit)>,
    /// The level at which each was taken.
    taken: Vec<u32>,
}

impl Events {
    #[inline]
    pub fn take(&mut self, trail: &Trail) -> Option<u32> {
        let &(tag, _) = self.heard.get(self.taken.len())?;
        self.taken.push(trail.level() as u32);
        Some(tag)
    }

    pub fn backtrack(&mut self, trail: &Trail) {
        while self.heard.pop_if(|last| !trail.is_true(last.1)).is_some() {}
        while self.taken.pop_if(|level| *level as usize > trail.level()).is_some() {}
    }
}

/// Disjoint sets that can be listed, and whose unions are undone.
///
/// A union renames the smaller set, which its callers walk anyway, so a lookup is one read.
pub struct UnionFind {
    names: Vec<u32>,
    /// The members of a set form a ring.
    next: Vec<u32>,
    sizes: Vec<u32>,
    /// A level, and the names of the smaller and the larger set.
    unions: Vec<(u32, u32, u32)>,
}

impl UnionFind {
    /// Each item alone, with a size of its own.
    pub fn new(sizes: Vec<u32>) -> UnionFind {
        let names: Vec<u32> = (0..sizes.len() as u32).collect();
        UnionFind { next: names.clone(), names, sizes, unions: Vec::new() }
    }

    #[inline]
    pub fn name(&self, item: u32) -> u32 {
        self.names[item as usize]
    }

    #[inline]
    pub fn size(&self, name: u32) -> u32 {
        self.sizes[name as usize]
    }

    pub fn members(&self, name: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(name), move |&item| {
            Some(self.next[item as usize]).filter(|&next| next != name)
        })
    }

    /// The names of the sets of two items, the smaller first; none if they are in one set.
    #[inline]
    pub fn apart(&self, first: u32, second: u32) -> Option<(u32, u32)> {
        let (first, second) = (self.name(first), self.name(second));
        let ordered = self.size(first) <= self.size(second);
        (first != second).then_some(if ordered { (first, second) } else { (second, first) })
    }

    pub fn unite(&mut self, small: u32, large: u32, trail: &Trail) {
        self.rename(small, large);
        self.next.swap(small as usize, large as usize);
        self.sizes[large as usize] += self.sizes[small as usize];
        self.unions.push((trail.level() as u32, small, large));
    }

    pub fn backtrack(&mut self, trail: &Trail) {
        while let Some((_, small, large)) =
            self.unions.pop_if(|last| last.0 as usize > trail.level())
        {
            self.sizes[large as usize] -= self.sizes[small as usize];
            self.next.swap(small as usize, large as usize);
            self.rename(small, small);
        }
    }

    fn rename(&mut self, first: u32, name: u32) {
        let mut item = first;
        loop {
            self.names[item as usize] = name;
            item = self.next[item as usize];
            if item == first {
                break;
            }
        }
    }
}
