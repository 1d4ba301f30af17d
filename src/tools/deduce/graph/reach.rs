//! How far each group can grow, and what lies beyond the reach of all.

use std::cell::Cell;

use puz_solver::model::Bit;

use super::groups::{Groups, Scale, Survey};
use crate::deduce::effort;
use crate::deduce::knowledge::{Gist, Inferences, Knowledge};

/// The nodes that one group could hold.
struct Reach {
    nodes: Vec<u32>,
    /// By node.
    holds: Vec<bool>,
}

struct Explorer<'a> {
    survey: Survey<'a>,
    /// The scale of sizes.
    sizes: Option<usize>,
    work: Cell<usize>,
}

impl Groups {
    /// Gives the work that is more than a look at each bit.
    pub fn infer_reach(&self, known: &Knowledge, found: &mut Inferences) -> usize {
        let sizes = self.scales.iter().position(|scale| scale.is_size);
        let explorer = Explorer { survey: Survey::new(self, known), sizes, work: Cell::new(0) };
        self.homes.iter().for_each(|&home| explorer.bound_ties(home, found));
        for (at, scale) in self.scales.iter().enumerate() {
            if !explorer.bound_by_anchors(scale, found) {
                explorer.survey.forest.all().for_each(|it| explorer.meet_need(at, it, found));
            }
        }
        explorer.work.get()
    }
}

impl Explorer<'_> {
    /// Floods out from a group, keeping to the ties of its `home`. Adds what held it back.
    fn reach(&self, group: u32, home: Option<u32>, mut reason: Option<&mut Vec<Bit>>) -> Reach {
        let Survey { groups, web, known, forest, .. } = &self.survey;
        let mut reach =
            Reach { nodes: forest.members(group).to_vec(), holds: vec![false; web.nodes.len()] };
        reach.nodes.iter().for_each(|&node| reach.holds[node as usize] = true);
        let size = self.sizes.map(|at| self.survey.bounds(at, group));
        let (mut room, mut done) = (size.map_or(i64::MAX, |size| size.cap.0 - size.sure), 0);
        while room > 0 && done < reach.nodes.len() {
            room -= 1;
            for at in std::mem::replace(&mut done, reach.nodes.len())..done {
                for &(next, edge) in web.around(reach.nodes[at]) {
                    if reach.holds[next as usize] {
                        continue;
                    }
                    let apart = || Some(!groups.tie(home?, next)?).filter(|&it| known.is_true(it));
                    if let Some(bar) = web.bar((next, edge), known).or_else(apart) {
                        reason.iter_mut().for_each(|reason| reason.push(bar));
                        continue;
                    }
                    let (mut joined, node) = match forest.group_of(next) {
                        Some(other) => ([(other, Bit::TRUE)].into_iter().collect(), None),
                        None => (self.survey.touched_by(next), Some(next)),
                    };
                    joined.retain(|it| it.0 != group);
                    joined.push((group, Bit::TRUE));
                    match (self.survey.overweight(&joined, node), &mut reason) {
                        (Some(at), Some(reason)) => {
                            self.survey.why_overweight(at, &joined, node, reason)
                        }
                        (Some(_), None) => {}
                        (None, _) => {
                            reach.holds[next as usize] = true;
                            reach.nodes.push(next);
                        }
                    }
                }
            }
        }
        if let Some(reason) = reason {
            forest.bonds(group, reason);
            reason.extend(size.filter(|_| done < reach.nodes.len()).map(|size| size.cap.1));
        }
        self.work.set(self.work.get() + 100 * reach.nodes.len() + web.nodes.len() / 16);
        reach
    }

    fn bound_ties(&self, home: u32, found: &mut Inferences) {
        let Some(group) = self.survey.forest.group_of(home) else { return };
        let reach = self.reach(group, Some(home), None);
        let ties = self.survey.groups.ties[home as usize].iter();
        let beyond = ties.filter(|tie| !reach.holds[tie.0 as usize]).map(|tie| !tie.1);
        found.add(self.survey.known, (Gist::OutOfReach, effort::reach(1)), beyond, |reason| {
            self.reach(group, Some(home), Some(reason));
        });
    }

    /// A group that must weigh more needs as much within its reach, and may need all of it.
    fn meet_need(&self, at: usize, group: u32, found: &mut Inferences) {
        let Survey { groups, web, known, .. } = self.survey;
        let (scale, bounds) = (&groups.scales[at], self.survey.bounds(at, group));
        if bounds.need.0 <= bounds.most {
            return;
        }
        let reach = self.reach(group, None, None);
        let spare =
            reach.nodes.iter().map(|&it| scale.weight(it, known).1).sum::<i64>() - bounds.need.0;
        let needed = reach.nodes.iter().filter(|&&node| scale.weight(node, known).1 > spare);
        let forced = needed.map(|&node| web.node(node)).chain((spare < 0).then_some(Bit::FALSE));
        found.add(known, (Gist::OneWay, effort::reach(reach.nodes.len())), forced, |reason| {
            self.reach(group, None, Some(reason));
            scale.conditions(&reach.nodes, false, known, reason);
            reason.push(bounds.need.1);
        });
    }

    /// Where few nodes weigh anything, and they are all on, a node that none of their groups can
    /// reach is in a group that weighs nothing. Gives whether that says all that the scale needs.
    fn bound_by_anchors(&self, scale: &Scale, found: &mut Inferences) -> bool {
        let Survey { web, known, forest, .. } = &self.survey;
        let anchors = scale.weighted.iter().map(|&node| Some((forest.group_of(node)?, node)));
        let Some(anchors) = anchors.collect::<Option<Vec<_>>>().filter(|_| !scale.is_size) else {
            return false;
        };
        let mut is_reached = vec![false; web.nodes.len()];
        let mut is_flooded = vec![false; forest.all().len()];
        for &(group, _) in &anchors {
            if !std::mem::replace(&mut is_flooded[group as usize], true) {
                self.reach(group, None, None)
                    .nodes
                    .iter()
                    .for_each(|&it| is_reached[it as usize] = true);
            }
        }
        for node in web.all().filter(|&node| !is_reached[node as usize]) {
            let forced = scale.thresholds[node as usize].iter().map(|it| !it.1);
            if known.is_false(web.node(node)) || forced.clone().all(|bit| known.is_true(bit)) {
                continue;
            }
            let (distances, mut near, mut reason) = (self.distances(node), 0, Vec::new());
            for &(group, anchor) in &anchors {
                // Of an anchor that is too far off on an empty board, only the size matters.
                let sizes =
                    self.sizes.map(|at| &self.survey.groups.scales[at].thresholds[anchor as usize]);
                let is_short = |it: &&(i64, Bit)| {
                    known.is_false(it.1) && it.0 - 1 <= distances[anchor as usize]
                };
                match sizes.into_iter().flatten().find(is_short) {
                    Some(&(_, atom)) => reason.push(!atom),
                    None => {
                        near += 1;
                        self.reach(group, None, Some(&mut reason));
                    }
                }
            }
            found.add(known, (Gist::OutOfReach, effort::reach(1 + near)), forced, |it| {
                it.extend(reason)
            });
        }
        scale.thresholds.iter().flatten().all(|&(weight, atom)| weight == 1 || !known.is_true(atom))
    }

    /// By node, how many edges lie between it and `start` when nothing is in the way.
    fn distances(&self, start: u32) -> Vec<i64> {
        let web = self.survey.web;
        let (mut distances, mut order, mut done) =
            (vec![i64::MAX; web.nodes.len()], vec![start], 0);
        distances[start as usize] = 0;
        while let Some(&node) = order.get(done) {
            done += 1;
            for &(next, _) in web.around(node) {
                if distances[next as usize] == i64::MAX {
                    distances[next as usize] = distances[node as usize] + 1;
                    order.push(next);
                }
            }
        }
        self.work.set(self.work.get() + 10 * order.len());
        distances
    }
}
