//! A set of cells that is not yet settled, and what the assignment says of each.

use std::sync::Arc;

use super::network::{Flood, Network, Step};
use crate::search::Lit;

pub struct Figure {
    /// For each cell, a literal without which it is no member.
    pub conditions: Arc<[Lit]>,
    /// The same literal is enough, unless the cell must also be in a group.
    pub group: Option<Group>,
}

pub struct Group {
    /// An edge that is on implies its nodes.
    pub network: Arc<Network>,
    /// For each cell, its node.
    pub nodes: Arc<[u32]>,
    pub starts: Vec<u32>,
}

/// A figure at one moment.
pub struct Survey<'f> {
    figure: &'f Figure,
    /// For each cell, whether it is a member, if that is known.
    pub states: Vec<Option<bool>>,
    pub members: Vec<u32>,
    /// Those that aren't known to be out.
    pub possible: Vec<u32>,
    /// What the group holds at least, and at most.
    floods: Option<[Flood; 2]>,
    /// Whether a reason already has the edges that bound the group from below, and from above.
    is_blamed: [bool; 2],
}

impl Figure {
    pub fn listed(members: Arc<[Lit]>) -> Figure {
        Figure { conditions: members, group: None }
    }

    pub fn in_group(
        conditions: Arc<[Lit]>,
        network: Arc<Network>,
        nodes: Arc<[u32]>,
        starts: Vec<u32>,
    ) -> Figure {
        Figure { conditions, group: Some(Group { network, nodes, starts }) }
    }

    pub(super) fn lits(&self) -> impl Iterator<Item = Lit> {
        let edges = self.group.iter().flat_map(|group| &group.network.edges);
        self.conditions.iter().copied().chain(edges.map(|edge| edge.2))
    }

    pub(super) fn survey(&self, holds: &impl Fn(Lit) -> bool) -> Survey<'_> {
        let floods = self.group.as_ref().map(|group| {
            [true, false].map(|is_least| {
                let is_open =
                    |step: &Step| if is_least { holds(step.lit) } else { !holds(!step.lit) };
                let mut flood = Flood::new(group.network.node_count());
                for &start in &group.starts {
                    flood.spread(&group.network, start, is_open, |_| false);
                }
                flood
            })
        });
        let state = |(cell, &condition): (usize, &Lit)| {
            let [is_joined, is_in_reach] = match (&self.group, &floods) {
                (Some(group), Some(floods)) => {
                    floods.each_ref().map(|flood| flood.contains(group.nodes[cell]))
                }
                _ => [true; 2],
            };
            match holds(!condition) || !is_in_reach {
                true => Some(false),
                false => (is_joined && holds(condition)).then_some(true),
            }
        };
        let states = Vec::from_iter(self.conditions.iter().enumerate().map(state));
        let possible = (0..states.len() as u32).filter(|&it| states[it as usize] != Some(false));
        let possible = Vec::from_iter(possible);
        let members =
            possible.iter().copied().filter(|&it| states[it as usize].is_some()).collect();
        Survey { figure: self, states, members, possible, floods, is_blamed: [false; 2] }
    }
}

impl Survey<'_> {
    /// Adds why a cell is in or out. All calls must be for one reason.
    pub fn blame(&mut self, cell: u32, holds: &impl Fn(Lit) -> bool, reason: &mut Vec<Lit>) {
        let is_out = self.states[cell as usize] == Some(false);
        let condition = self.figure.conditions[cell as usize].negated_if(is_out);
        if holds(condition) {
            reason.push(condition);
        }
        if let (Some(group), Some([least, most])) = (&self.figure.group, &self.floods)
            && !(is_out && holds(condition))
            && !std::mem::replace(&mut self.is_blamed[usize::from(is_out)], true)
        {
            match is_out {
                true => reason.extend(most.exits(&group.network).map(|step| !step.lit)),
                false => reason.extend(least.tree()),
            }
        }
    }
}
