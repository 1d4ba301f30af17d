//! The faces of a planar embedding, traced from the order of the edges around each node (a rotation
//! system).

use super::network::{NONE, Network};
use crate::search::Lit;

pub struct Faces {
    /// For each step, the face in the corner between it and the step before it.
    before: Vec<u32>,
    /// The nodes around each face, face by face.
    rims: Vec<u32>,
    starts: Vec<u32>,
    /// For each edge, the faces on its two sides.
    pub sides: Vec<[u32; 2]>,
    /// For each connected piece that has an edge, its longest face.
    pub outer: Vec<u32>,
}

impl Faces {
    /// `None` unless the order of the steps around the nodes is that of a drawing on a sphere.
    ///
    /// Euler's formula decides that, so nothing rests on where the nodes were said to be.
    pub fn of(network: &Network) -> Option<Faces> {
        let side = |from: u32, to: u32| (from > to) as usize;
        let mut positions = vec![[0; 2]; network.edges.len()];
        for node in network.nodes() {
            for position in network.span(node) {
                let step = network.steps[position];
                positions[step.edge as usize][side(node, step.to)] = position as u32;
            }
        }
        let mut before = vec![NONE; network.steps.len()];
        let (mut rims, mut starts) = (Vec::with_capacity(before.len()), vec![0]);
        for start in network.nodes() {
            for mut position in network.span(start) {
                let mut node = start;
                if before[position] != NONE {
                    continue;
                }
                while before[position] == NONE {
                    before[position] = starts.len() as u32 - 1;
                    rims.push(node);
                    let step = network.steps[position];
                    let back = positions[step.edge as usize][side(step.to, node)] as usize;
                    let span = network.span(step.to);
                    position = if back + 1 == span.end { span.start } else { back + 1 };
                    node = step.to;
                }
                starts.push(rims.len() as u32);
            }
        }
        let sides = positions.iter().map(|pair| pair.map(|step| before[step as usize])).collect();
        let mut faces = Faces { before, rims, starts, sides, outer: Vec::new() };
        faces.outer = faces.longest_of_each_piece(network);
        let nodes = network.nodes().filter(|&node| !network.around(node).is_empty()).count();
        (nodes + faces.count() == network.edges.len() + 2 * faces.outer.len()).then_some(faces)
    }

    fn longest_of_each_piece(&self, network: &Network) -> Vec<u32> {
        let mut seen = vec![false; network.node_count()];
        let (mut longest, mut pending) = (Vec::new(), Vec::new());
        for start in network.nodes() {
            let mut best = None;
            pending.push(start);
            while let Some(node) = pending.pop() {
                if !std::mem::replace(&mut seen[node as usize], true) {
                    let faces = self.around(network, node).iter();
                    best = best.max(faces.map(|&face| (self.rim(face).len(), face)).max());
                    pending.extend(network.around(node).iter().map(|step| step.to));
                }
            }
            longest.extend(best.map(|(_, face)| face));
        }
        longest
    }

    /// The longest face that has all these nodes on its rim.
    pub fn shared_by(&self, network: &Network, nodes: &[u32]) -> Option<u32> {
        let is_shared =
            |face: &&u32| nodes.iter().all(|&node| self.around(network, node).contains(face));
        let faces = self.around(network, *nodes.first()?).iter().filter(is_shared);
        faces.max_by_key(|&&face| self.rim(face).len()).copied()
    }

    /// The graph with one more node, inside a face and joined to these nodes of its rim, and the
    /// faces of that. `None` unless they all lie on one face.
    pub fn with_apex(&self, network: &Network, nodes: &[u32]) -> Option<(Network, Faces)> {
        let (face, apex) = (self.shared_by(network, nodes)?, network.node_count() as u32);
        let mut is_waiting = vec![false; network.node_count()];
        nodes.iter().for_each(|&node| is_waiting[node as usize] = true);
        let rim = self
            .rim(face)
            .iter()
            .rev()
            .filter(|&&node| std::mem::take(&mut is_waiting[node as usize]));
        let spokes: Vec<_> = rim.map(|&node| (node, apex, Lit::TRUE)).collect();
        let mut larger = Network::new(apex as usize + 1, [&network.edges[..], &spokes].concat());
        for node in network.nodes() {
            let (old, span) = (network.around(node), larger.span(node));
            let steps = &mut larger.steps[span];
            // A spoke is the last of a node's steps, and belongs in its corner of the face.
            steps[..old.len()].copy_from_slice(old);
            if steps.len() > old.len() {
                let corner = self.around(network, node).iter().position(|&it| it == face)?;
                steps[corner..].rotate_right(1);
            }
        }
        let faces = Faces::of(&larger)?;
        Some((larger, faces))
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The face before each step out of `node`.
    #[inline]
    pub fn around(&self, network: &Network, node: u32) -> &[u32] {
        &self.before[network.span(node)]
    }

    #[inline]
    pub fn rim(&self, face: u32) -> &[u32] {
        &self.rims[self.starts[face as usize] as usize..self.starts[face as usize + 1] as usize]
    }
}

#[test]
fn an_apex_fits_into_a_face_and_not_across_two() {
    let pairs = (0..9).flat_map(|node| [(node, node + 1), (node, node + 3)]);
    let edges =
        pairs.filter(|&(first, second)| second < 9 && (second == first + 3 || second % 3 > 0));
    let mut grid =
        Network::new(9, edges.map(|(first, second)| (first, second, Lit::TRUE)).collect());
    grid.sort_by_angle(&Vec::from_iter((0..9).map(|node| (node / 3, node % 3))));
    let faces = Faces::of(&grid).unwrap();
    assert_eq!(faces.with_apex(&grid, &[0, 1, 2, 3, 5, 6, 7, 8]).unwrap().1.count(), 12);
    assert!(faces.with_apex(&grid, &[0, 4, 8]).is_none());
}
