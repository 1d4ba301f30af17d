//! One way of weighing a graph's groups, with everything that is said of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use puz_engine::search::graph::NodeWeights;

use super::Wanted;
use super::facts::Facts;
use super::view::View;
use crate::model::MeasureId;

/// A `Weighs` atom and its weight.
pub type Threshold<'w> = (i64, &'w Wanted<'w>);

pub struct Measure<'w> {
    /// Its conditions imply their nodes.
    pub scale: Arc<NodeWeights>,
    /// By the sorted nodes that they start from.
    pub thresholds: BTreeMap<Starts, Vec<Threshold<'w>>>,
    pub comparisons: Vec<(u32, u32, &'w Wanted<'w>)>,
    /// A node weighs the same whenever it is on.
    pub is_steady: bool,
    /// Each node weighs 1.
    pub is_size: bool,
}

pub type Starts = smallvec::SmallVec<[u32; 2]>;

impl<'w> Measure<'w> {
    pub fn new(view: &mut View, id: MeasureId) -> Self {
        let mut scale: NodeWeights = vec![Default::default(); view.nodes.len()];
        let mut is_steady = true;
        for &(node, condition, weight) in &view.lowering.model.measures[id.index()].weights {
            let (on, condition) = (view.node(node), view.lowering.lit(condition));
            if view.always(condition) || condition == on {
                scale[node as usize].push((on, weight));
            } else if !view.always(!condition) {
                scale[node as usize].push((view.lowering.all(&[on, condition]), weight));
                is_steady = false;
            }
        }
        let is_size = is_steady && scale.iter().all(|terms| matches!(terms[..], [(_, 1)]));
        let (thresholds, comparisons) = Default::default();
        Measure { scale: Arc::new(scale), thresholds, comparisons, is_steady, is_size }
    }

    /// The most that a node can weigh.
    pub fn weight(&self, node: u32) -> i64 {
        self.scale[node as usize].iter().map(|term| term.1).sum()
    }

    pub fn weighted_nodes(&self) -> impl Iterator<Item = u32> + '_ {
        (0..self.scale.len() as u32).filter(|&node| !self.scale[node as usize].is_empty())
    }

    /// The thresholds of `starts` that are known to have this `truth`, if any start is on.
    fn known<'a>(
        &'a self,
        view: &'a View,
        facts: &'a Facts,
        starts: &'a [u32],
        truth: bool,
    ) -> impl Iterator<Item = i64> + 'a {
        let is_known = move |atom: &Wanted| {
            view.always(atom.lit.negated_if(!truth))
                || matches!(*starts, [node] if facts.implies(view.graph.nodes[node as usize], atom.bit.negated_if(!truth)))
        };
        let thresholds = self.thresholds.get(starts).into_iter().flatten();
        thresholds.filter(move |(_, atom)| is_known(atom)).map(|&(weight, _)| weight)
    }

    /// The most that the groups of `starts` are known to weigh.
    pub fn cap(&self, view: &View, facts: &Facts, starts: &[u32]) -> Option<i64> {
        self.known(view, facts, starts, false).min().map(|weight| weight - 1)
    }

    /// The least that a node's group is known to weigh, if the node is on.
    pub fn floor(&self, view: &View, facts: &Facts, node: u32) -> i64 {
        let own = if self.is_steady { self.weight(node) } else { 0 };
        self.known(view, facts, &[node], true).fold(own, i64::max)
    }

    /// The least that every group is known to weigh.
    pub fn least(&self, view: &View, facts: &Facts) -> i64 {
        let mut least = None;
        for node in view.network.nodes().filter(|&node| !view.always(!view.node(node))) {
            let bound = self.floor(view, facts, node);
            if bound == 0 {
                return 0;
            }
            least = Some(least.map_or(bound, |least: i64| least.min(bound)));
        }
        least.unwrap_or(0)
    }

    /// The most that any group is known to weigh.
    pub fn most(&self, view: &View, facts: &Facts) -> Option<i64> {
        let mut nodes = self.weighted_nodes().filter(|&node| !view.always(!view.node(node)));
        nodes.try_fold(0, |most, node| Some(self.cap(view, facts, &[node])?.max(most)))
    }

    /// Settles the thresholds of single nodes that these bounds on every group decide.
    pub fn settle(&mut self, view: &mut View, least: i64, most: Option<i64>) {
        self.thresholds.retain(|starts, thresholds| {
            let [node] = starts[..] else { return true };
            thresholds.retain(|&(weight, atom)| {
                let is_too_much = most.is_some_and(|most| weight > most);
                if weight <= least {
                    view.equate(atom.lit, view.node(node));
                }
                if is_too_much {
                    view.clause(&[!atom.lit]);
                }
                weight > least && !is_too_much
            });
            !thresholds.is_empty()
        });
    }
}
