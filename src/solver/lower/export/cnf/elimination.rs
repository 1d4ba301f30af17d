//! The groups of a graph as a circuit, by vertex elimination.
//!
//! Nodes are taken out one at a time, the one with the fewest neighbours first. Each two neighbours
//! of a node that goes get a shortcut, which is on if both their edges to it are, so the nodes that
//! are left stay joined just as they were. This is Gaussian elimination with `or` and `and` for plus
//! and times; Rankooh and Rintanen (2022) use it for acyclicity. It assumes nothing of the graph,
//! and guesses nothing, so each result is right both when it holds and when it doesn't. A board of
//! n cells takes about n^1.5 gates.

use std::collections::{BTreeMap, BTreeSet};

use puz_base::budget::Stop;
use rustc_hash::FxHashMap;

use super::formula::{Formula, Lit};

/// A graph's nodes, and its edges, each of which is on only if both its ends are.
#[derive(Clone)]
pub struct Switches {
    pub nodes: Vec<Lit>,
    pub edges: Vec<(usize, usize, Lit)>,
}

pub struct Elimination {
    pub graph: Switches,
    order: Vec<usize>,
    /// For each node, its neighbours when it went, each with whether a path leads there through
    /// nodes that went earlier.
    later: Vec<Vec<(usize, Lit)>>,
}

/// The ways to get from each node that is left to its neighbours, kept under the lesser end.
struct Remainder {
    ways: Vec<BTreeMap<usize, Vec<Lit>>>,
    by_degree: BTreeSet<(usize, usize)>,
}

impl Remainder {
    fn new(graph: &Switches) -> Remainder {
        let ways = vec![BTreeMap::new(); graph.nodes.len()];
        let mut rest = Remainder { ways, by_degree: BTreeSet::new() };
        rest.by_degree.extend((0..graph.nodes.len()).map(|node| (0, node)));
        graph.edges.iter().for_each(|&(first, second, lit)| rest.join(first, second, lit));
        rest
    }

    fn join(&mut self, first: usize, second: usize, way: Lit) {
        for (node, other) in [(first, second), (second, first)] {
            if !self.ways[node].contains_key(&other) {
                self.change(node, |ways| ways.insert(other, Vec::new()));
            }
        }
        self.ways[first.min(second)].entry(first.max(second)).or_default().push(way);
    }

    fn change<T>(
        &mut self,
        node: usize,
        change: impl FnOnce(&mut BTreeMap<usize, Vec<Lit>>) -> T,
    ) -> T {
        self.by_degree.remove(&(self.ways[node].len(), node));
        let result = change(&mut self.ways[node]);
        self.by_degree.insert((self.ways[node].len(), node));
        result
    }

    /// Takes out the node with the fewest neighbours, and gives the ways to each of them.
    fn pop(&mut self) -> Option<(usize, BTreeMap<usize, Vec<Lit>>)> {
        let (_, node) = self.by_degree.pop_first()?;
        let mut neighbours = std::mem::take(&mut self.ways[node]);
        for (&other, ways) in &mut neighbours {
            ways.extend(self.change(other, |ways| ways.remove(&node)).unwrap_or_default());
        }
        Some((node, neighbours))
    }
}

/// Keeps only the first that holds.
fn first_of(formula: &mut Formula, edges: &[(usize, Lit)]) -> Vec<(usize, Lit)> {
    let mut earlier = Lit::FALSE;
    let first = |&(node, lit): &(usize, Lit)| {
        let is_first = formula.all([lit, !earlier]);
        earlier = formula.any([lit, earlier]);
        (node, is_first)
    };
    edges.iter().map(first).collect()
}

/// Whether the edges form no cycle. Each node that goes is contracted into the first neighbour that
/// it has an edge to, and there is a cycle exactly if that ever doubles an edge.
pub fn is_acyclic(formula: &mut Formula, graph: &Switches) -> Result<Lit, Stop> {
    let (mut rest, mut doubles) = (Remainder::new(graph), Vec::new());
    while let Some((_, neighbours)) = rest.pop() {
        formula.check()?;
        let mut edges = Vec::new();
        for (other, ways) in neighbours {
            let count = formula.count(ways, 2);
            doubles.push(formula.at_least(&count, 2));
            edges.push((other, formula.at_least(&count, 1)));
        }
        for (at, (heir, inherits)) in first_of(formula, &edges).into_iter().enumerate() {
            for &(other, edge) in &edges[at + 1..] {
                rest.join(heir, other, formula.all([inherits, edge]));
            }
        }
    }
    Ok(!formula.any(doubles))
}

impl Elimination {
    pub fn new(formula: &mut Formula, graph: Switches) -> Result<Elimination, Stop> {
        let mut rest = Remainder::new(&graph);
        let (mut order, mut later) = (Vec::new(), vec![Vec::new(); graph.nodes.len()]);
        while let Some((node, neighbours)) = rest.pop() {
            formula.check()?;
            let paths: Vec<_> =
                neighbours.into_iter().map(|(other, ways)| (other, formula.any(ways))).collect();
            for (at, &(first, to_first)) in paths.iter().enumerate() {
                for &(second, to_second) in &paths[at + 1..] {
                    rest.join(first, second, formula.all([to_first, to_second]));
                }
            }
            order.push(node);
            later[node] = paths;
        }
        Ok(Elimination { graph, order, later })
    }

    /// How many edges and shortcuts there are, which is about what `reached` costs.
    pub fn size(&self) -> usize {
        self.later.iter().map(Vec::len).sum()
    }

    /// For each node, whether it is the last of its group to go. Each group has one such root.
    pub fn roots(&self, formula: &mut Formula) -> Vec<Lit> {
        let nodes = self.graph.nodes.iter().zip(&self.later);
        nodes.map(|(&on, paths)| formula.all(paths.iter().map(|it| !it.1).chain([on]))).collect()
    }

    /// For each node, whether it is in the group of one of `starts`.
    pub fn reached(&self, formula: &mut Formula, starts: &[u32]) -> Vec<Lit> {
        let mut arrivals = vec![Vec::new(); self.order.len()];
        for start in starts.iter().map(|&start| start as usize) {
            arrivals[start].push([self.graph.nodes[start], Lit::TRUE]);
        }
        // Up to the roots, and then down from them.
        let mut reached = vec![Lit::FALSE; self.order.len()];
        for &node in &self.order {
            reached[node] = formula.any_pair(std::mem::take(&mut arrivals[node]));
            for &(other, path) in &self.later[node] {
                arrivals[other].push([reached[node], path]);
            }
        }
        for &node in self.order.iter().rev() {
            let above = self.later[node].iter().map(|&(other, path)| [reached[other], path]);
            reached[node] = formula.any_pair(above.chain([[reached[node], Lit::TRUE]]));
        }
        reached
    }

    /// For the two ends of each edge and shortcut, the lesser first, whether they are in one group.
    pub fn joined(&self, formula: &mut Formula) -> Result<FxHashMap<(usize, usize), Lit>, Stop> {
        let mut joined = FxHashMap::default();
        let ends = |one: usize, other: usize| (one.min(other), one.max(other));
        for &node in self.order.iter().rev() {
            formula.check()?;
            for &(goal, _) in &self.later[node] {
                let onward = |via| if via == goal { Lit::TRUE } else { joined[&ends(via, goal)] };
                let ways = self.later[node].iter().map(|&(via, path)| [path, onward(via)]);
                let lit = formula.any_pair(ways);
                joined.insert(ends(node, goal), lit);
            }
        }
        Ok(joined)
    }

    /// For each node, what its group weighs, in `width` binary digits, which are enough for all the
    /// weights together. `addends` are each node's own weights, which are 0 while it is off.
    pub fn weights(
        &self,
        formula: &mut Formula,
        mut addends: Vec<Vec<Vec<Lit>>>,
        width: usize,
    ) -> Result<Vec<Vec<Lit>>, Stop> {
        let mut weights = vec![Vec::new(); self.order.len()];
        // Each node hands what it has gathered to one later node of its group.
        for &node in &self.order {
            formula.check()?;
            weights[node] = formula.add(&std::mem::take(&mut addends[node]));
            weights[node].resize(width, Lit::FALSE);
            for (heir, inherits) in first_of(formula, &self.later[node]) {
                let share = weights[node].iter().map(|&digit| formula.all([digit, inherits]));
                addends[heir].push(share.collect());
            }
        }
        let roots = self.roots(formula);
        for &node in self.order.iter().rev() {
            formula.check()?;
            let digit = |power: usize| {
                let above = self.later[node].iter().map(|&(it, path)| [path, weights[it][power]]);
                formula.any_pair(above.chain([[roots[node], weights[node][power]]]))
            };
            weights[node] = (0..width).map(digit).collect();
        }
        Ok(weights)
    }
}
