//! Lines that join pairs of nodes, and the changes to them that no rule can notice.
//!
//! Where a line has room to wander, most of a search goes into its detours. But if nothing is asked
//! of a square's four nodes beyond their degrees, a line can be moved across the square: a corner
//! goes round the other way, or a U-turn around empty nodes is cut short. Every solution can so be
//! pulled *taut*, with no such U-turn left and each corner as early in a `Sweep` as it can be.
//! A search for two solutions therefore needs only the taut ones: if there is just one, any other
//! solution leads to it by moves, and then some move leads back out of it.
//!
//! A square is any cycle of four edges, and a move only trades one path for another with the same
//! ends. So nothing here needs the graph to be planar.

mod degrees;
mod sweep;
#[cfg(test)]
mod tests;

use degrees::Degrees;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use sweep::Sweep;

use crate::model::{Bit, Demand, GraphId, Model, Node};

/// For each node, its neighbours and the bits of the edges to them.
type Adjacency = Vec<SmallVec<[(u32, Bit); 4]>>;

/// A graph without cycles, in which the nodes of `pairs` have one edge and the others none or two.
pub struct Routes {
    pub graph: GraphId,
    /// The two ends of each line.
    pub pairs: Vec<[u32; 2]>,
    adjacency: Adjacency,
    /// Whether a line may start or cease to pass through the node.
    is_free: Vec<bool>,
    is_end: Vec<bool>,
    squares: Vec<Square>,
    /// The one in use comes first.
    sweeps: Vec<Sweep>,
}

/// Four nodes in a ring. Each side joins the node in its position to the next.
#[derive(Clone, Copy)]
struct Square {
    nodes: [u32; 4],
    sides: [Bit; 4],
}

/// One square of a U-turn, which goes up a leg, along the tops of some squares and down a leg.
pub struct Cap {
    pub legs: [Bit; 2],
    pub top: Bit,
    /// The edges of the node at the foot of the second leg.
    pub under: SmallVec<[Bit; 4]>,
    /// The square whose first leg is this one's second, if a line may be moved to that foot.
    pub next: Option<usize>,
}

impl Routes {
    pub fn find(model: &Model) -> Option<Routes> {
        if model.graphs.is_empty() || !model.oracles.is_empty() {
            return None;
        }
        let asserted = || {
            model.constraints.iter().filter_map(|constraint| match &constraint.demand {
                Demand::Clause(bits) if bits.len() == 1 && !bits[0].is_negated() => {
                    Some(&model.nodes[bits[0].node()])
                }
                _ => None,
            })
        };
        let id = asserted().find_map(|node| match *node {
            Node::Acyclic(graph) => Some(graph),
            _ => None,
        })?;
        let pairs = asserted().filter_map(|node| match *node {
            Node::Together(graph, first, second) if graph == id => {
                Some([first.min(second), first.max(second)])
            }
            _ => None,
        });
        let mut pairs: Vec<[u32; 2]> = pairs.collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs.first()?;

        let graph = &model.graphs[id.index()];
        let adjacency = graph.adjacency();
        let degrees = Degrees::of(model, id)?;
        let mut is_end = vec![false; graph.nodes.len()];
        if pairs.iter().flatten().any(|&end| std::mem::replace(&mut is_end[end as usize], true)) {
            return None;
        }
        let mut is_free = Vec::with_capacity(is_end.len());
        for (degrees, &is_end) in degrees.iter().zip(&is_end) {
            let wanted = if is_end { 0b10 } else { 0b101 };
            if degrees.allowed & !wanted != 0 {
                return None;
            }
            is_free.push(degrees.allowed == 0b101 && !degrees.is_named);
        }
        let squares = squares(&adjacency, |node| degrees[node as usize].is_all);
        let sweeps = Sweep::all(&graph.points(&model.grid), &pairs, &adjacency);
        Some(Routes { graph: id, pairs, adjacency, is_free, is_end, squares, sweeps })
    }

    /// The same lines, swept from the next best side.
    pub fn turned(mut self) -> Routes {
        self.sweeps.rotate_left(1);
        self
    }

    fn is_before(&self, first: u32, second: u32) -> bool {
        self.sweeps[0].is_before(first, second)
    }

    /// Each edge, with how much the conflicts that it takes part in count.
    pub fn weights(&self) -> impl Iterator<Item = (Bit, f32)> + '_ {
        (0..).zip(&self.adjacency).flat_map(move |(node, steps)| {
            let onward = steps.iter().filter(move |step| self.is_before(node, step.0));
            onward.map(move |step| (step.1, self.sweeps[0].weight(node)))
        })
    }

    /// Each square, started from each of its nodes.
    fn turned_squares(&self) -> impl Iterator<Item = Square> + '_ {
        self.squares.iter().flat_map(|square| {
            (0..4).map(|turn| Square {
                nodes: std::array::from_fn(|at| square.nodes[(at + turn) % 4]),
                sides: std::array::from_fn(|at| square.sides[(at + turn) % 4]),
            })
        })
    }

    fn are_free(&self, nodes: [u32; 2]) -> bool {
        nodes.iter().all(|&node| self.is_free[node as usize])
    }

    fn edges(&self, node: u32) -> impl Iterator<Item = Bit> + '_ {
        self.adjacency[node as usize].iter().map(|&(_, bit)| bit)
    }

    /// The clauses that only taut solutions meet, but for those that `nested_corners` imply.
    pub fn taut_clauses(&self) -> Vec<SmallVec<[Bit; 6]>> {
        let mut clauses = Vec::new();
        for square @ Square { nodes: [_, corner, next, opposite], sides } in self.turned_squares() {
            if self.are_free([corner, next]) {
                clauses.push(sides[..3].iter().map(|&side| !side).collect());
            }
            if self.can_move(&square) && self.inner_corner(&square).is_none() {
                // A line runs through the opposite node, so any one of its edges can be left out.
                for spared in self.edges(opposite) {
                    let others = self.edges(opposite).filter(|&edge| edge != spared);
                    clauses.push(others.chain([!sides[0], !sides[1]]).collect());
                }
            }
        }
        clauses
    }

    /// The edges of each corner that could move, and of the corner inside it that a taut solution
    /// then needs to hold it in place.
    pub fn nested_corners(&self) -> impl Iterator<Item = [[Bit; 2]; 2]> + '_ {
        let movable = self.turned_squares().filter(|square| self.can_move(square));
        movable.filter_map(|it| Some([[it.sides[0], it.sides[1]], self.inner_corner(&it)?]))
    }

    /// Whether a corner at the square's second node is pulled to the fourth, if that is empty.
    fn can_move(&self, &Square { nodes: [_, corner, _, opposite], .. }: &Square) -> bool {
        self.are_free([corner, opposite]) && self.is_before(opposite, corner)
    }

    /// The only edges by which a line can pass that fourth node, if there are just two.
    fn inner_corner(&self, &Square { nodes, sides }: &Square) -> Option<[Bit; 2]> {
        let [before, _, after, opposite] = nodes;
        let is_plain = |node: u32| self.is_free[node as usize] || self.is_end[node as usize];
        let outward = Vec::from_iter(self.edges(opposite).filter(|it| !sides.contains(it)));
        outward.try_into().ok().filter(|_| is_plain(before) && is_plain(after))
    }

    /// Each square across which a U-turn of any width might be cut short, unless the turn has a
    /// corner that could move.
    pub fn caps(&self) -> Vec<Cap> {
        let is_cap = |&Square { nodes: [foot, first, second, under], .. }: &Square| {
            self.are_free([first, second])
                && self.is_before(first, under)
                && self.is_before(second, foot)
        };
        let squares: Vec<Square> = self.turned_squares().filter(is_cap).collect();
        let mirrored =
            |&Square { nodes: [a, b, c, d], sides: [one, two, three, four] }: &Square| Square {
                nodes: [d, c, b, a],
                sides: [three, two, one, four],
            };
        let squares: Vec<Square> =
            squares.iter().flat_map(|square| [*square, mirrored(square)]).collect();
        let mut by_leg: FxHashMap<[u32; 2], SmallVec<[usize; 2]>> = FxHashMap::default();
        for (index, square) in squares.iter().enumerate() {
            by_leg.entry([square.nodes[0], square.nodes[1]]).or_default().push(index);
        }
        // A run is the same from either end, so only the way of rising nodes is followed.
        let rises = |square: &Square| square.nodes[1] < square.nodes[2];
        let mut numbers = vec![None; squares.len()];
        let rising = squares.iter().enumerate().filter(|(_, square)| rises(square));
        rising.clone().zip(0..).for_each(|((index, _), number)| numbers[index] = Some(number));
        let cap = |(_, &Square { nodes: [_, first, second, under], sides }): (usize, &Square)| {
            let following = by_leg.get(&[under, second]).into_iter().flatten();
            let mut following = following.filter(|&&next| squares[next].nodes[2] != first);
            let next =
                following.find_map(|&next| numbers[next]).filter(|_| self.is_free[under as usize]);
            Cap {
                legs: [sides[0], sides[2]],
                top: sides[1],
                under: self.edges(under).collect(),
                next,
            }
        };
        rising.map(cap).collect()
    }

    /// For each node that a line may pass through or not, its edges.
    pub fn free_nodes(&self) -> impl Iterator<Item = Vec<Bit>> + '_ {
        (0..self.is_free.len() as u32)
            .filter(|&node| self.is_free[node as usize])
            .map(|node| self.edges(node).collect())
    }

    /// Four inputs that, all changed, make another solution of a taut one.
    pub fn detour(&self, holds: &dyn Fn(Bit) -> bool) -> Option<[Bit; 4]> {
        let is_empty = |node: u32| !self.edges(node).any(holds);
        let mut squares = self.turned_squares();
        let square = squares.find(|&Square { nodes: [_, corner, next, opposite], sides }| {
            let bulges = self.are_free([next, opposite]) && is_empty(next);
            let flips = self.are_free([corner, opposite]) && holds(sides[1]);
            holds(sides[0]) && is_empty(opposite) && (bulges || flips)
        });
        square.map(|square| square.sides)
    }
}

/// Each ring of four nodes that are all `usable`, once.
fn squares(adjacency: &Adjacency, usable: impl Fn(u32) -> bool) -> Vec<Square> {
    let mut squares = Vec::new();
    for first in (0..adjacency.len() as u32).filter(|&node| usable(node)) {
        let later = |node: u32| {
            adjacency[node as usize].iter().filter(|step| step.0 > first && usable(step.0))
        };
        for &(second, one) in later(first) {
            for &(third, two) in later(second) {
                for &(fourth, three) in later(third).filter(|step| step.0 > second) {
                    let closing = later(first).find(|step| step.0 == fourth);
                    squares.extend(closing.map(|&(_, four)| Square {
                        nodes: [first, second, third, fourth],
                        sides: [one, two, three, four],
                    }));
                }
            }
        }
    }
    squares
}
