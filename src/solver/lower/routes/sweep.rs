//! The side of the board from which a search for lines works its way across.
//!
//! Left to itself, VSIDS drifts to the middle, where lines have most room. A search that keeps to
//! one side, and pulls the lines taut towards it, learns clauses about one front and can use them
//! again. It does best where the ends leave least room, so it starts from the side that they lean to.

use puz_base::ordering::Order;

use super::Adjacency;

/// The depth of the far side.
const FAR: i64 = 1 << 12;
/// How often the weight of a node halves from the near side to the far one.
const HALVINGS: i64 = 16;

pub struct Sweep {
    /// By node, from 0 to `FAR`.
    depths: Vec<i64>,
}

impl Sweep {
    /// The sweep from each of the four sides, the most promising first.
    pub fn all(points: &[(i64, i64)], pairs: &[[u32; 2]], adjacency: &Adjacency) -> Vec<Sweep> {
        let along = |(down, right): (i64, i64)| {
            let offsets = Vec::from_iter(points.iter().map(|(y, x)| down * y + right * x));
            let least = offsets.iter().copied().min().unwrap_or(0);
            let length = offsets.iter().map(|offset| offset - least).max().unwrap_or(0).max(1);
            let depths = offsets.iter().map(|offset| (offset - least) * FAR / length).collect();
            (length, Sweep { depths })
        };
        let most_edges = adjacency.iter().map(|steps| steps.len()).max().unwrap_or(0);
        let mut sweeps = Vec::from_iter([(1, 0), (-1, 0), (0, 1), (0, -1)].map(along));
        // An end on the rim leaves less room than another, and a long sweep has a short front.
        sweeps.order_by_key(|(length, sweep)| {
            let ends = pairs.iter().flatten().map(|&end| end as usize);
            let moment = |end: usize| {
                (1 + most_edges - adjacency[end].len()) as i64 * sweep.depths[end].pow(2)
            };
            ends.map(moment).sum::<i64>() / length
        });
        sweeps.into_iter().map(|(_, sweep)| sweep).collect()
    }

    /// An order of all the nodes.
    pub fn is_before(&self, first: u32, second: u32) -> bool {
        (self.depths[first as usize], first) < (self.depths[second as usize], second)
    }

    /// How much a conflict at the node counts. It is worked out in whole numbers, since `exp2`
    /// differs between platforms.
    pub fn weight(&self, node: u32) -> f32 {
        let exponent = HALVINGS * (FAR - self.depths[node as usize]);
        ((FAR + exponent % FAR) << (exponent / FAR)) as f32 / FAR as f32
    }
}
