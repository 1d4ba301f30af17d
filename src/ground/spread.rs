//! Grounds a demand on every member of a group, only as far as the group can spread.
//!
//! A place of which the demand is known to be false can't be in the group. Nor can any that lies
//! wholly behind such places, so nothing need be said of those.

use std::rc::Rc;

use smallvec::SmallVec;

use super::group::Group;
use super::symbolic::Item;
use super::{Grounded, Grounder};

pub type Neighbours = Rc<[SmallVec<[u32; 4]>]>;

impl Grounder<'_> {
    /// `demand` gets each item that might be in the group, and says whether it can be.
    pub(super) fn spread(
        &mut self,
        group: &Group,
        mut demand: impl FnMut(&mut Self, &Item) -> Grounded<bool>,
    ) -> Grounded<()> {
        let id = group.members.graph;
        let graph = &self.model.graphs[id.index()];
        let neighbours = self.graphs.details[id.index()].neighbours.get_or_insert_with(|| {
            let mut neighbours = vec![SmallVec::new(); graph.nodes.len()];
            for &(first, second, _) in &graph.edges {
                neighbours[first as usize].push(second);
                neighbours[second as usize].push(first);
            }
            neighbours.into()
        });
        let neighbours = neighbours.clone();
        let mut seen = vec![false; neighbours.len()];
        let mut pending = std::collections::VecDeque::from_iter(group.starts.iter().copied());
        while let Some(node) = pending.pop_front() {
            if std::mem::replace(&mut seen[node as usize], true) {
                continue;
            }
            self.spend(group.starts.len())?;
            let value = group.members.items[node as usize].value.clone();
            let item = Item { guard: self.reaches(group, node), value };
            if demand(self, &item)? {
                pending.extend(&neighbours[node as usize]);
            }
        }
        Ok(())
    }
}
