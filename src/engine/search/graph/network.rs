//! The fixed shape of a graph, and scratch space for walking it.

use std::ops::Range;

use puz_base::ordering::Order;

use crate::search::Lit;

/// Stands for no node, arc or edge.
pub const NONE: u32 = u32::MAX;

/// One direction of an edge.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    pub to: u32,
    pub edge: u32,
    /// The literal of the edge.
    pub lit: Lit,
}

/// An undirected graph with a literal on each edge.
#[derive(Clone, Debug)]
pub struct Network {
    pub edges: Vec<(u32, u32, Lit)>,
    /// The steps out of each node stand together, in the order of the nodes.
    pub steps: Vec<Step>,
    starts: Vec<u32>,
}

impl Network {
    pub fn new(nodes: usize, edges: Vec<(u32, u32, Lit)>) -> Network {
        let mut starts = vec![0; nodes + 1];
        for &(first, second, _) in &edges {
            starts[first as usize] += 1;
            starts[second as usize] += 1;
        }
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        let mut steps = vec![Step::default(); 2 * edges.len()];
        for (edge, &(first, second, lit)) in edges.iter().enumerate().rev() {
            for (from, to) in [(first, second), (second, first)] {
                starts[from as usize] -= 1;
                steps[starts[from as usize] as usize] = Step { to, edge: edge as u32, lit };
            }
        }
        Network { edges, steps, starts }
    }

    #[inline]
    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn nodes(&self) -> Range<u32> {
        0..self.node_count() as u32
    }

    /// Where the steps out of `node` stand in `steps`.
    #[inline]
    pub fn span(&self, node: u32) -> Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }

    #[inline]
    pub fn around(&self, node: u32) -> &[Step] {
        &self.steps[self.span(node)]
    }

    /// Puts the steps out of each node in the order of their angles, for nodes at these points.
    pub fn sort_by_angle(&mut self, points: &[(i64, i64)]) {
        for node in self.nodes() {
            let (y, x) = points[node as usize];
            let offset =
                |step: &Step| (points[step.to as usize].0 - y, points[step.to as usize].1 - x);
            // Steps of no length come first, so that the order is total.
            let half = |offset: (i64, i64)| (offset != (0, 0), offset > (0, 0));
            let span = self.span(node);
            self.steps[span].order_by(|first, second| {
                let (first, second) = (offset(first), offset(second));
                (half(first).cmp(&half(second)))
                    .then((first.0 * second.1).cmp(&(first.1 * second.0)))
            });
        }
    }
}

/// A set of small numbers that is emptied in constant time.
#[derive(Clone, Debug)]
pub struct StampSet {
    stamps: Vec<u32>,
    current: u32,
}

impl StampSet {
    pub fn new(size: usize) -> StampSet {
        StampSet { stamps: vec![0; size], current: 1 }
    }

    #[inline]
    pub fn clear(&mut self) {
        if self.current == u32::MAX {
            self.stamps.fill(0);
            self.current = 0;
        }
        self.current += 1;
    }

    #[inline]
    pub fn contains(&self, item: u32) -> bool {
        self.stamps[item as usize] == self.current
    }

    /// Whether it is new.
    #[inline]
    pub fn insert(&mut self, item: u32) -> bool {
        std::mem::replace(&mut self.stamps[item as usize], self.current) != self.current
    }
}

/// A breadth-first search that remembers how it came to each node.
#[derive(Clone, Debug)]
pub struct Flood {
    seen: StampSet,
    /// Each node reached, the position here of the one before it, and the literal between them.
    pub reached: Vec<(u32, u32, Lit)>,
}

impl Flood {
    pub fn new(nodes: usize) -> Flood {
        Flood { seen: StampSet::new(nodes), reached: Vec::new() }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.seen.clear();
        self.reached.clear();
    }

    #[inline]
    pub fn contains(&self, node: u32) -> bool {
        self.seen.contains(node)
    }

    pub fn nodes(&self) -> impl Iterator<Item = u32> + '_ {
        self.reached.iter().map(|&(node, ..)| node)
    }

    /// The literals of the edges that the search crossed.
    pub fn tree(&self) -> impl Iterator<Item = Lit> + '_ {
        self.reached.iter().map(|&(.., lit)| lit)
    }

    /// Spreads from `start` over the steps that are `open`, adding to what has been reached.
    ///
    /// Stops at the first node that is `enough`, and answers whether there was one.
    #[inline]
    pub fn spread(
        &mut self,
        network: &Network,
        start: u32,
        open: impl Fn(&Step) -> bool,
        mut enough: impl FnMut(u32) -> bool,
    ) -> bool {
        let mut next = self.reached.len();
        if self.seen.insert(start) {
            self.reached.push((start, NONE, Lit::TRUE));
            if enough(start) {
                return true;
            }
        }
        while let Some(&(node, ..)) = self.reached.get(next) {
            for step in network.around(node) {
                if open(step) && self.seen.insert(step.to) {
                    self.reached.push((step.to, next as u32, step.lit));
                    if enough(step.to) {
                        return true;
                    }
                }
            }
            next += 1;
        }
        false
    }

    /// The nodes and literals on the way back from the last node reached to its start.
    pub fn path(&self) -> impl Iterator<Item = (u32, Lit)> + '_ {
        std::iter::successors(self.reached.last(), |last| self.reached.get(last.1 as usize))
            .map(|&(node, _, lit)| (node, lit))
    }

    /// The steps that lead out of what has been reached.
    pub fn exits<'a>(&'a self, network: &'a Network) -> impl Iterator<Item = &'a Step> {
        self.nodes().flat_map(|node| network.around(node)).filter(|step| !self.contains(step.to))
    }
}
