//! The groups that are certain so far, each as a tree.

use puz_solver::model::Bit;

use super::Web;
use crate::deduce::knowledge::Knowledge;

pub struct Forest<'a> {
    web: &'a Web,
    /// By node, if it is on.
    groups: Vec<Option<u32>>,
    /// By node: its parent, the edge to that, and its depth.
    links: Vec<(u32, Bit, u32)>,
    order: Vec<u32>,
    /// Where each group begins in `order`, and where the last ends.
    starts: Vec<usize>,
}

impl<'a> Forest<'a> {
    pub fn new(web: &'a Web, known: &Knowledge) -> Self {
        let count = web.nodes.len();
        let (mut groups, mut links) = (vec![None; count], vec![(0, Bit::TRUE, 0); count]);
        let (mut order, mut starts) = (Vec::with_capacity(count), vec![0]);
        for root in web.all().filter(|&node| known.is_true(web.node(node))) {
            if groups[root as usize].is_some() {
                continue;
            }
            let (group, mut done) = (Some(starts.len() as u32 - 1), order.len());
            groups[root as usize] = group;
            order.push(root);
            while let Some(&node) = order.get(done) {
                done += 1;
                for &(next, edge) in web.around(node) {
                    let at = next as usize;
                    if groups[at].is_none() && known.is_true(edge) && known.is_true(web.node(next))
                    {
                        (groups[at], links[at]) = (group, (node, edge, links[node as usize].2 + 1));
                        order.push(next);
                    }
                }
            }
            starts.push(order.len());
        }
        Forest { web, groups, links, order, starts }
    }

    pub fn all(&self) -> std::ops::Range<u32> {
        0..self.starts.len() as u32 - 1
    }

    pub fn group_of(&self, node: u32) -> Option<u32> {
        self.groups[node as usize]
    }

    /// The group that both are in.
    pub fn shared(&self, one: u32, other: u32) -> Option<u32> {
        self.group_of(one).filter(|&group| self.group_of(other) == Some(group))
    }

    pub fn members(&self, group: u32) -> &[u32] {
        &self.order[self.starts[group as usize]..self.starts[group as usize + 1]]
    }

    /// Whether the edge between two nodes of a group is one of its tree's.
    pub fn is_branch(&self, one: u32, other: u32) -> bool {
        let is_parent = |parent: u32, child: u32| {
            let (own, _, depth) = self.links[child as usize];
            own == parent && depth > 0
        };
        is_parent(one, other) || is_parent(other, one)
    }

    /// An edge of a group that has one.
    pub fn some_edge(&self, group: u32) -> Option<Bit> {
        Some(self.links[*self.members(group).get(1)? as usize].1)
    }

    /// Adds the facts that hold a group together.
    pub fn bonds(&self, group: u32, reason: &mut Vec<Bit>) {
        for &node in self.members(group) {
            reason.extend([self.web.node(node), self.links[node as usize].1]);
        }
    }

    /// Adds the facts that bar the ways out of a group.
    pub fn fence(&self, group: u32, known: &Knowledge, reason: &mut Vec<Bit>) {
        let members = self.members(group).iter().copied();
        self.web.fence(members, |node| self.group_of(node) == Some(group), known, reason)
    }

    /// Adds the facts that join two nodes of one group.
    pub fn path(&self, mut one: u32, mut other: u32, reason: &mut Vec<Bit>) {
        while one != other {
            if self.links[one as usize].2 < self.links[other as usize].2 {
                std::mem::swap(&mut one, &mut other);
            }
            reason.extend([self.web.node(one), self.links[one as usize].1]);
            one = self.links[one as usize].0;
        }
        reason.push(self.web.node(one));
    }
}
