//! Which nodes are in one group, and the walls between the parts of a partition.

use puz_solver::model::Bit;
use rustc_hash::FxHashMap;

use super::groups::{FREE, Groups, Survey};
use crate::deduce::effort;
use crate::deduce::knowledge::{Gist, Inferences};

impl Groups {
    /// The statement that two nodes are in one group, if the rules make it.
    pub(super) fn tie(&self, one: u32, other: u32) -> Option<Bit> {
        if one == other {
            return Some(self.web.node(one));
        }
        let ties = &self.ties[one as usize];
        let found = ties.get(ties.partition_point(|tie| tie.0 < other))?;
        (found.0 == other).then_some(found.1)
    }
}

impl Survey<'_> {
    pub(super) fn follow_ties(&self, found: &mut Inferences) {
        let (known, web) = (self.known, self.web);
        if self.groups.is_partition {
            self.close_walls(found);
        }
        for node in web.all().filter(|&node| !self.groups.ties[node as usize].is_empty()) {
            if known.is_true(web.node(node)) {
                self.extend(node, node, web.node(node), found);
                self.find_owner(node, found);
            }
            let ties = &self.groups.ties[node as usize];
            for &(other, tie) in ties {
                let pair = self.forest.group_of(node).zip(self.forest.group_of(other));
                match pair {
                    None => self.implies(tie, web.node(node), found),
                    Some((first, second)) if first == second => {
                        found.add(known, FREE, [tie], |it| self.forest.path(node, other, it));
                    }
                    Some(_) if known.is_false(tie) => {}
                    Some(_) if node < other => self.part(node, other, Bit::TRUE, tie, found),
                    Some(_) => {}
                }
                if known.is_true(tie) {
                    self.extend(other, node, tie, found);
                    if self.groups.homes.binary_search(&node).is_err() {
                        for &(third, rival) in ties.iter().filter(|it| !known.is_false(it.1)) {
                            self.part(other, third, tie, rival, found);
                        }
                    }
                }
            }
        }
    }

    /// A group that has no way out can't be tied to a node outside it.
    pub(super) fn miss_ties(&self, group: u32, found: &mut Inferences) {
        let (known, forest) = (self.known, &self.forest);
        let ties = forest.members(group).iter().flat_map(|&node| &self.groups.ties[node as usize]);
        let mut broken =
            ties.filter(|it| known.is_true(it.1) && forest.group_of(it.0) != Some(group));
        if let Some(&(_, tie)) = broken.next() {
            found.add(known, (Gist::OutOfReach, effort::reach(1)), [!tie], |reason| {
                forest.bonds(group, reason);
                forest.fence(group, known, reason);
            });
        }
    }

    /// Rules out a `tie` that, with a `fact`, would join two nodes whose groups are too heavy.
    fn part(&self, one: u32, other: u32, fact: Bit, tie: Bit, found: &mut Inferences) {
        if let (Some(first), Some(second)) =
            (self.forest.group_of(one), self.forest.group_of(other))
            && first != second
        {
            let joined = [(first, fact), (second, Bit::TRUE)];
            if let Some(at) = self.overweight(&joined, None) {
                found
                    .add(self.known, FREE, [!tie], |it| self.why_overweight(at, &joined, None, it));
            }
        }
    }

    /// A `fact` puts `node` in the group of `home`, which says something of the edges around it.
    fn extend(&self, home: u32, node: u32, fact: Bit, found: &mut Inferences) {
        let known = self.known;
        for &(next, edge) in self.web.around(node) {
            let Some(tie) = self.groups.tie(home, next) else { continue };
            let is_on = self.web.node(next);
            // Of each of these clauses, the last bit that is not false must hold.
            let joins = [!edge, !is_on, tie];
            let closes = [edge, !tie, Bit::constant(!self.groups.is_partition)];
            for clause in [joins, closes] {
                let mut open = clause.into_iter().filter(|&bit| !known.is_false(bit));
                let last = open.next().unwrap_or(Bit::FALSE);
                if open.next().is_none() {
                    let is_free = last.node() == tie.node();
                    let how = if is_free { FREE } else { (Gist::Forced, effort::group(1)) };
                    let lost = clause.into_iter().map(|bit| !bit).filter(|&bit| known.is_true(bit));
                    found.add(known, how, [last], |reason| reason.extend(lost.chain([fact])));
                }
            }
        }
    }

    /// A node whose group must weigh something is tied to one of the nodes that do.
    fn find_owner(&self, node: u32, found: &mut Inferences) {
        let known = self.known;
        for scale in self.groups.scales.iter().filter(|scale| !scale.is_size) {
            let thresholds = &scale.thresholds[node as usize];
            let Some(&(_, need)) = thresholds.iter().find(|it| known.is_true(it.1)) else {
                continue;
            };
            let ties = || scale.weighted.iter().map(|&owner| self.groups.tie(node, owner));
            let mut open = ties().filter(|tie| !tie.is_some_and(|tie| known.is_false(tie)));
            if let (Some(last), None) = (open.next().unwrap_or(Some(Bit::FALSE)), open.next()) {
                let lost = ties().flatten().map(|tie| !tie).filter(|&it| known.is_true(it));
                let how = (Gist::OutOfReach, effort::group(2));
                found.add(known, how, [last], |reason| reason.extend(lost.chain([need])));
            }
        }
    }

    /// No wall lies inside a part, and one wall between two parts makes all the others.
    fn close_walls(&self, found: &mut Inferences) {
        let (known, forest) = (self.known, &self.forest);
        let sides = |&(one, other, edge): &(u32, u32, Bit)| {
            let (first, second) = (forest.group_of(one)?, forest.group_of(other)?);
            Some(if first <= second {
                ([first, second], [one, other], edge)
            } else {
                ([second, first], [other, one], edge)
            })
        };
        let edges = || self.web.edges.iter().filter_map(sides);
        let walls = edges().filter(|it| known.is_false(it.2)).map(|it| (it.0, (it.1, it.2)));
        let walls = FxHashMap::from_iter(walls);
        let how = (Gist::Wall, effort::group(1));
        for (groups, ends, edge) in edges() {
            if groups[0] == groups[1] {
                found.add(known, how, [edge], |reason| forest.path(ends[0], ends[1], reason));
            } else if let Some(&(others, wall)) = walls.get(&groups) {
                found.add(known, how, [!edge], |reason| {
                    (0..2).for_each(|side| forest.path(ends[side], others[side], reason));
                    reason.push(!wall);
                });
            }
        }
    }
}
