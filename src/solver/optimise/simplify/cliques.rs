//! Covers the edges of a graph with cliques, greedily, as solvers of integer programs do with their
//! conflict graphs.

use std::cmp::Reverse;

use puz_base::budget::{Budget, Stop};
use puz_base::ordering::Order;

/// The work allowed for each edge, in neighbours looked at, so that time stays linear.
const WORK_PER_EDGE: usize = 200;

/// After this many cliques, the search goes on only if they have been worth it.
const TRIAL_CLIQUES: usize = 64;

pub struct Clique {
    /// Rising, and at least three.
    pub members: Vec<u32>,
    /// The labels of the edges among them, that of the edge from which it grew first.
    pub labels: Vec<usize>,
}

/// Each edge is two different nodes and a label. The cliques come in the order of their first edges.
pub fn cover(edges: &[(u32, u32, usize)], budget: &Budget) -> Result<Vec<Clique>, Stop> {
    let size = edges.iter().map(|edge| edge.0.max(edge.1) as usize + 1).max().unwrap_or(0);
    let mut around: Vec<Vec<(u32, u32)>> = vec![Vec::new(); size];
    for (edge, &(first, second, _)) in (0..).zip(edges) {
        around[first as usize].push((second, edge));
        around[second as usize].push((first, edge));
    }
    let (mut cliques, mut is_covered) = (Vec::new(), vec![false; edges.len()]);
    let mut allowance = WORK_PER_EDGE * edges.len();
    let mut is_marked = vec![false; size];
    let (mut all_pairs, mut new_pairs) = (0, 0);
    for (edge, &(first, second, label)) in edges.iter().enumerate() {
        if is_covered[edge] {
            continue;
        }
        if edge % 64 == 0 {
            budget.check()?;
        }
        let neighbours = |node: u32| around[node as usize].iter().map(|step| step.0);
        let mut candidates: Vec<u32> = neighbours(first).collect();
        keep_among(&mut candidates, neighbours(second), &mut is_marked);
        candidates.sort_unstable();
        candidates.dedup();
        let degrees =
            candidates.iter().chain([&first, &second]).map(|&node| around[node as usize].len());
        let Some(left) = allowance.checked_sub(degrees.sum()) else { break };
        allowance = left;
        if candidates.is_empty() {
            continue;
        }
        // A candidate that is joined to many others is likely in the largest clique.
        candidates.iter().for_each(|&node| is_marked[node as usize] = true);
        candidates.order_by_key(|&node| {
            (neighbours(node).filter(|&other| is_marked[other as usize]).count(), Reverse(node))
        });
        candidates.iter().for_each(|&node| is_marked[node as usize] = false);
        let mut members = vec![first, second];
        while let Some(best) = candidates.pop() {
            members.push(best);
            keep_among(&mut candidates, neighbours(best), &mut is_marked);
        }
        members.sort_unstable();
        let mut labels = vec![label];
        for &node in &members {
            for &(other, edge) in around[node as usize].iter().filter(|step| step.0 > node) {
                if members.binary_search(&other).is_ok() {
                    all_pairs += 1;
                    new_pairs +=
                        usize::from(!std::mem::replace(&mut is_covered[edge as usize], true));
                    labels.push(edges[edge as usize].2);
                }
            }
        }
        cliques.push(Clique { members, labels });
        // Small cliques that overlap, as windows along a line do, are no better than their pairs.
        if cliques.len() == TRIAL_CLIQUES
            && all_pairs < 15 * TRIAL_CLIQUES
            && 10 * new_pairs < 9 * all_pairs
        {
            return Ok(Vec::new());
        }
    }
    Ok(cliques)
}

/// `is_marked` is scratch space, which is all false before and after.
fn keep_among(
    nodes: &mut Vec<u32>,
    others: impl Iterator<Item = u32> + Clone,
    is_marked: &mut [bool],
) {
    others.clone().for_each(|node| is_marked[node as usize] = true);
    nodes.retain(|&node| is_marked[node as usize]);
    others.for_each(|node| is_marked[node as usize] = false);
}
