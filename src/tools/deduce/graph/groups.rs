//! What groups weigh: one that is full is walled in, and one that must grow takes its only way.

use std::rc::Rc;

use puz_solver::model::{Bit, MeasureId, Model, Node};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Web;
use super::forest::Forest;
use crate::deduce::effort;
use crate::deduce::knowledge::{Gist, Inferences, Knowledge};

pub(super) const FREE: (Gist, u32) = (Gist::Plain, 0);

/// One way to weigh groups, and all that is said of it.
pub(super) struct Scale {
    /// By node, what it weighs under each condition.
    pub weights: Vec<SmallVec<[(Bit, i64); 1]>>,
    /// By node, the statements that its group weighs at least so much.
    pub thresholds: Vec<SmallVec<[(i64, Bit); 2]>>,
    /// The same for the groups of several nodes together.
    unions: Vec<(SmallVec<[u32; 2]>, i64, Bit)>,
    /// The statements that two nodes' groups weigh the same.
    comparisons: Vec<(u32, u32, Bit)>,
    /// The nodes that can weigh anything.
    pub weighted: Vec<u32>,
    /// Whether each node weighs 1.
    pub is_size: bool,
}

pub struct Groups {
    pub(super) web: Rc<Web>,
    pub(super) scales: Vec<Scale>,
    /// By node, the statements that it is in one group with another, sorted.
    pub(super) ties: Vec<Vec<(u32, Bit)>>,
    /// The nodes that are tied to some that lie further off than their neighbours.
    pub(super) homes: Vec<u32>,
    pub(super) is_partition: bool,
}

/// What is known of one group's weight on one scale.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    /// The least and the most that its present members weigh.
    pub sure: i64,
    pub most: i64,
    /// The least and the most that it may weigh in the end, each with the fact that says so.
    pub need: (i64, Bit),
    pub cap: (i64, Bit),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    None,
    /// To this node, and by this edge if there is just one.
    One(u32, Bit),
    Many,
}

impl Exit {
    fn or(self, other: Exit) -> Exit {
        match (self, other) {
            (Exit::None, exit) | (exit, Exit::None) => exit,
            (Exit::One(one, _), Exit::One(other, _)) if one == other => Exit::One(one, Bit::TRUE),
            _ => Exit::Many,
        }
    }
}

/// The groups as they stand.
pub(super) struct Survey<'a> {
    pub groups: &'a Groups,
    pub web: &'a Web,
    pub known: &'a Knowledge,
    pub forest: Forest<'a>,
    bounds: Vec<Bounds>,
}

impl Groups {
    pub fn new(model: &Model, web: Rc<Web>, atoms: &[Bit], is_partition: bool) -> Groups {
        let (mut scales, mut numbers) = (Vec::new(), FxHashMap::default());
        let (mut ties, mut homes) = (vec![Vec::new(); web.nodes.len()], Vec::new());
        let mut number = |scales: &mut Vec<Scale>, id: MeasureId| {
            *numbers.entry(id).or_insert_with(|| {
                scales.push(Scale::new(model, id, &web));
                scales.len() - 1
            })
        };
        for &atom in atoms {
            match model.nodes[atom.node()] {
                Node::Together(_, one, other) => {
                    ties[one as usize].push((other, atom));
                    ties[other as usize].push((one, atom));
                    homes.extend(web.around(one).iter().all(|it| it.0 != other).then_some(one));
                }
                Node::Weighs { measure, ref starts, weight } => {
                    let at = number(&mut scales, measure);
                    match starts[..] {
                        [node] => scales[at].thresholds[node as usize].push((weight, atom)),
                        _ => scales[at].unions.push((starts.clone(), weight, atom)),
                    }
                }
                Node::SameWeight(measure, one, other) => {
                    let at = number(&mut scales, measure);
                    scales[at].comparisons.push((one, other, atom));
                }
                _ => {}
            }
        }
        homes.sort_unstable();
        homes.dedup();
        // In a partition, the rules say by their edge that two neighbours are together.
        for &(one, other, edge) in web.edges.iter().filter(|_| is_partition) {
            if [one, other].iter().any(|end| homes.binary_search(end).is_ok()) {
                ties[one as usize].push((other, edge));
                ties[other as usize].push((one, edge));
            }
        }
        ties.iter_mut().for_each(|ties| ties.sort_unstable());
        Groups { web, scales, ties, homes, is_partition }
    }

    /// Gives the work that is more than a look at each bit.
    pub fn infer(&self, known: &Knowledge, found: &mut Inferences) -> usize {
        let survey = Survey::new(self, known);
        let exits = Vec::from_iter(survey.forest.all().map(|group| survey.exit(group, &[])));
        for (at, scale) in self.scales.iter().enumerate() {
            for node in self.web.all().filter(|&node| survey.forest.group_of(node).is_none()) {
                for &(_, atom) in &scale.thresholds[node as usize] {
                    survey.implies(atom, self.web.node(node), found);
                }
            }
            for group in survey.forest.all() {
                survey.weigh(at, group, exits[group as usize], found);
            }
            scale.unions.iter().for_each(|union| survey.weigh_union(at, union, found));
            for &comparison in &scale.comparisons {
                survey.compare(at, comparison, &exits, found);
            }
        }
        let closed = survey.forest.all().filter(|&group| exits[group as usize] == Exit::None);
        closed.for_each(|group| survey.miss_ties(group, found));
        survey.keep_apart(found);
        survey.follow_ties(found);
        10 * self.scales.len() * self.web.nodes.len()
    }
}

impl Scale {
    fn new(model: &Model, id: MeasureId, web: &Web) -> Scale {
        let mut weights = vec![SmallVec::<[(Bit, i64); 1]>::new(); web.nodes.len()];
        for &(node, condition, weight) in &model.measures[id.index()].weights {
            let condition = if condition == web.node(node) { Bit::TRUE } else { condition };
            weights[node as usize].push((condition, weight));
        }
        let is_size = weights.iter().all(|weights| weights[..] == [(Bit::TRUE, 1)]);
        let thresholds = vec![SmallVec::new(); web.nodes.len()];
        let weighted = web.all().filter(|&node| !weights[node as usize].is_empty()).collect();
        Scale {
            weights,
            thresholds,
            unions: Vec::new(),
            comparisons: Vec::new(),
            weighted,
            is_size,
        }
    }

    /// The least and the most that a node weighs if it is on.
    pub fn weight(&self, node: u32, known: &Knowledge) -> (i64, i64) {
        self.weights[node as usize].iter().fold((0, 0), |(sure, most), &(condition, weight)| {
            let [is_sure, may] = [known.is_true(condition), !known.is_false(condition)];
            (sure + weight * is_sure as i64, most + weight * may as i64)
        })
    }

    /// Adds the conditions of some nodes that are known to hold, or known not to.
    pub fn conditions(&self, nodes: &[u32], hold: bool, known: &Knowledge, reason: &mut Vec<Bit>) {
        let all = nodes.iter().flat_map(|&node| &self.weights[node as usize]);
        reason.extend(all.map(|it| it.0.negated_if(!hold)).filter(|&fact| known.is_true(fact)));
    }
}

impl<'a> Survey<'a> {
    pub fn new(groups: &'a Groups, known: &'a Knowledge) -> Self {
        let forest = Forest::new(&groups.web, known);
        let mut all = Vec::with_capacity(forest.all().len() * groups.scales.len());
        for group in forest.all() {
            for scale in &groups.scales {
                let (need, cap) = ((0, Bit::TRUE), (i64::MAX, Bit::TRUE));
                let mut bounds = Bounds { sure: 0, most: 0, need, cap };
                for &node in forest.members(group) {
                    let (sure, most) = scale.weight(node, known);
                    (bounds.sure, bounds.most) = (bounds.sure + sure, bounds.most + most);
                    for &(weight, atom) in &scale.thresholds[node as usize] {
                        // The earliest is the one that a rule gave, and the others only repeat it.
                        let is_before = |other: Bit| known.time_of(atom) < known.time_of(other);
                        let (need, cap) = (bounds.need, bounds.cap);
                        if known.is_true(atom)
                            && (weight > need.0 || weight == need.0 && is_before(need.1))
                        {
                            bounds.need = (weight, atom);
                        } else if known.is_false(atom)
                            && (weight <= cap.0 || weight - 1 == cap.0 && is_before(cap.1))
                        {
                            bounds.cap = (weight - 1, !atom);
                        }
                    }
                }
                all.push(bounds);
            }
        }
        Survey { groups, web: &groups.web, known, forest, bounds: all }
    }

    pub fn bounds(&self, scale: usize, group: u32) -> Bounds {
        self.bounds[group as usize * self.groups.scales.len() + scale]
    }

    pub fn implies(&self, condition: Bit, consequence: Bit, found: &mut Inferences) {
        for (condition, consequence) in [(condition, consequence), (!consequence, !condition)] {
            if self.known.is_true(condition) {
                found.add(self.known, FREE, [consequence], |reason| reason.push(condition));
            }
        }
    }

    /// The ways out of a group, but for those into some `others`.
    fn exit(&self, group: u32, others: &[u32]) -> Exit {
        let steps = self.forest.members(group).iter().flat_map(|&node| self.web.around(node));
        let is_own = |it: u32| it == group || others.contains(&it);
        let open = steps.filter(|&&step| {
            !self.forest.group_of(step.0).is_some_and(is_own)
                && self.web.bar(step, self.known).is_none()
        });
        open.fold(Exit::None, |exit, &(next, edge)| exit.or(Exit::One(next, edge)))
    }

    /// Adds why a group weighs at least what is sure.
    pub fn why_heavy(&self, scale: usize, group: u32, reason: &mut Vec<Bit>) {
        self.forest.bonds(group, reason);
        self.groups.scales[scale].conditions(self.forest.members(group), true, self.known, reason);
    }

    /// Adds why a group can weigh no more, but by its exits.
    fn why_light(&self, scale: usize, group: u32, reason: &mut Vec<Bit>) {
        self.forest.fence(group, self.known, reason);
        self.groups.scales[scale].conditions(self.forest.members(group), false, self.known, reason);
    }

    fn weigh(&self, at: usize, group: u32, exit: Exit, found: &mut Inferences) {
        let (scale, known) = (&self.groups.scales[at], self.known);
        let (members, bounds) = (self.forest.members(group), self.bounds(at, group));
        let Bounds { sure, most, need, cap } = bounds;
        let size = effort::group(members.len());
        let heavy = |reason: &mut Vec<Bit>| self.why_heavy(at, group, reason);
        let light = |reason: &mut Vec<Bit>| self.why_light(at, group, reason);
        let bound_by = |fact: Bit| {
            move |reason: &mut Vec<Bit>| {
                self.forest.bonds(group, reason);
                reason.push(fact);
            }
        };
        if sure > cap.0 {
            found.add(known, (Gist::Full, size), [!cap.1], heavy);
        } else if exit == Exit::None && most < need.0 {
            found.add(known, (Gist::OneWay, size), [!need.1], light);
        }
        let thresholds = || members.iter().flat_map(|&node| &scale.thresholds[node as usize]);
        let upto = |top: i64| thresholds().filter(move |it| it.0 <= top).map(|it| it.1);
        let past = |top: i64| thresholds().filter(move |it| it.0 > top).map(|it| !it.1);
        if sure > cap.0 || exit == Exit::None && most < need.0 {
            return;
        }
        found.add(known, FREE, upto(sure), heavy);
        found.add(known, FREE, upto(need.0), bound_by(need.1));
        found.add(known, FREE, past(cap.0), bound_by(cap.1));
        match exit {
            Exit::None => _ = found.add(known, FREE, past(most), light),
            Exit::One(next, edge) if most < need.0 => {
                found.add(known, (Gist::OneWay, size), [self.web.node(next), edge], |reason| {
                    light(reason);
                    reason.push(need.1);
                });
            }
            _ => {}
        }
        if sure < most {
            let weights = members.iter().flat_map(|&node| &scale.weights[node as usize]);
            let open = weights.filter(|it| known.is_open(it.0));
            let too_much = open.clone().filter(|it| it.1 > cap.0 - sure).map(|it| !it.0);
            found.add(known, (Gist::Full, size), too_much, |reason| {
                heavy(reason);
                reason.push(cap.1);
            });
            let needed =
                open.filter(|it| exit == Exit::None && most - it.1 < need.0).map(|it| it.0);
            found.add(known, (Gist::Forced, size), needed, |reason| {
                light(reason);
                reason.push(need.1);
            });
        }
    }

    fn weigh_union(
        &self,
        at: usize,
        &(ref starts, weight, atom): &(SmallVec<[u32; 2]>, i64, Bit),
        found: &mut Inferences,
    ) {
        let (known, web) = (self.known, self.web);
        let mut groups: SmallVec<[u32; 4]> =
            starts.iter().filter_map(|&start| self.forest.group_of(start)).collect();
        groups.sort_unstable();
        groups.dedup();
        let bounds = groups.iter().map(|&group| self.bounds(at, group));
        let (sure, most) = bounds.fold((0, 0), |all, it| (all.0 + it.sure, all.1 + it.most));
        let members = || groups.iter().flat_map(|&group| self.forest.members(group));
        let size = effort::group(members().count());
        let open = || starts.iter().copied().filter(|&start| known.is_open(web.node(start)));
        let exits = groups.iter().map(|&group| self.exit(group, &groups));
        let exit =
            exits.chain(open().map(|it| Exit::One(it, Bit::TRUE))).fold(Exit::None, Exit::or);
        let heavy =
            |reason: &mut Vec<Bit>| groups.iter().for_each(|&it| self.why_heavy(at, it, reason));
        let light = |reason: &mut Vec<Bit>| {
            groups.iter().for_each(|&group| self.why_light(at, group, reason));
            reason.extend(starts.iter().map(|&it| !web.node(it)).filter(|&it| known.is_true(it)));
        };
        let how = |gist| if known.is_open(atom) { FREE } else { (gist, size) };
        match exit {
            _ if sure >= weight => _ = found.add(known, how(Gist::Full), [atom], heavy),
            Exit::None if most < weight => _ = found.add(known, how(Gist::OneWay), [!atom], light),
            Exit::One(next, edge) if most < weight && known.is_true(atom) => {
                found.add(known, how(Gist::OneWay), [web.node(next), edge], |reason| {
                    light(reason);
                    reason.push(atom);
                });
            }
            _ if known.is_false(atom) => {
                let steps = members().flat_map(|&node| web.around(node));
                let beside = steps.filter(|it| it.1 == Bit::TRUE && known.is_open(web.node(it.0)));
                for next in beside.map(|step| step.0).chain(open()) {
                    let mut more = self.touched_by(next);
                    more.retain(|it| !groups.contains(&it.0));
                    let own = self.groups.scales[at].weight(next, known).0;
                    if sure + own + more.iter().map(|it| self.bounds(at, it.0).sure).sum::<i64>()
                        >= weight
                    {
                        found.add(known, how(Gist::Full), [!web.node(next)], |reason| {
                            heavy(reason);
                            more.iter().for_each(|it| self.why_heavy(at, it.0, reason));
                            self.groups.scales[at].conditions(&[next], true, known, reason);
                            reason.extend(more.iter().map(|it| it.1).chain([!atom]));
                        });
                    }
                }
            }
            _ => {}
        }
    }

    fn compare(
        &self,
        at: usize,
        (one, other, atom): (u32, u32, Bit),
        exits: &[Exit],
        found: &mut Inferences,
    ) {
        let (Some(first), Some(second)) = (self.forest.group_of(one), self.forest.group_of(other))
        else {
            return;
        };
        if first == second {
            found.add(self.known, FREE, [atom], |reason| self.forest.path(one, other, reason));
            return;
        }
        let is_closed = |group: u32| exits[group as usize] == Exit::None;
        let least = |group| self.bounds(at, group).sure.max(self.bounds(at, group).need.0);
        let most = |group| {
            let Bounds { most, cap, .. } = self.bounds(at, group);
            if is_closed(group) { most.min(cap.0) } else { cap.0 }
        };
        let why_least = |group, reason: &mut Vec<Bit>| {
            let Bounds { sure, need, .. } = self.bounds(at, group);
            self.why_heavy(at, group, reason);
            reason.extend((need.0 > sure).then_some(need.1));
        };
        let why_most = |group, reason: &mut Vec<Bit>| match self.bounds(at, group).cap {
            (cap, fact) if cap == most(group) => {
                self.forest.bonds(group, reason);
                reason.push(fact);
            }
            _ => self.why_light(at, group, reason),
        };
        let orders = [(first, second), (second, first)];
        if let Some((heavier, lighter)) = orders.into_iter().find(|it| least(it.0) > most(it.1)) {
            found.add(self.known, FREE, [!atom], |reason| {
                why_least(heavier, reason);
                why_most(lighter, reason);
            });
        } else if orders.iter().all(|it| least(it.0) == most(it.1)) {
            found.add(self.known, FREE, [atom], |reason| {
                for group in [first, second] {
                    why_least(group, reason);
                    why_most(group, reason);
                }
            });
        }
    }

    /// The groups that a node would join if it were on, each with the edge to it.
    pub fn touched_by(&self, node: u32) -> SmallVec<[(u32, Bit); 4]> {
        let mut touched = SmallVec::<[(u32, Bit); 4]>::new();
        for &(next, edge) in self.web.around(node).iter().filter(|it| self.known.is_true(it.1)) {
            if let Some(group) = self.forest.group_of(next)
                && touched.iter().all(|it| it.0 != group)
            {
                touched.push((group, edge));
            }
        }
        touched
    }

    /// A scale on which some groups and a node would weigh too much together.
    pub fn overweight(&self, joined: &[(u32, Bit)], node: Option<u32>) -> Option<usize> {
        (0..self.groups.scales.len()).find(|&at| {
            let own = node.map_or(0, |node| self.groups.scales[at].weight(node, self.known).0);
            let (mut sure, mut need, mut cap) = (own, 0, i64::MAX);
            for bounds in joined.iter().map(|it| self.bounds(at, it.0)) {
                (sure, need, cap) =
                    (sure + bounds.sure, need.max(bounds.need.0), cap.min(bounds.cap.0));
            }
            sure.max(need) > cap
        })
    }

    /// Adds why they would, with the fact that stands beside each group.
    pub fn why_overweight(
        &self,
        at: usize,
        joined: &[(u32, Bit)],
        node: Option<u32>,
        reason: &mut Vec<Bit>,
    ) {
        let scale = &self.groups.scales[at];
        let bounds = || joined.iter().map(|it| self.bounds(at, it.0));
        let cap = bounds().map(|it| it.cap).min().unwrap_or((0, Bit::TRUE));
        let own = node.map_or(0, |node| scale.weight(node, self.known).0);
        if own + bounds().map(|it| it.sure).sum::<i64>() <= cap.0 {
            reason.extend(bounds().map(|it| it.need).max().map(|need| need.1));
        }
        scale.conditions(node.as_slice(), true, self.known, reason);
        joined.iter().for_each(|it| self.why_heavy(at, it.0, reason));
        reason.extend(joined.iter().map(|it| it.1).chain([cap.1]));
    }

    /// Rules out each node and each edge that would make a group too heavy.
    fn keep_apart(&self, found: &mut Inferences) {
        let (known, web) = (self.known, self.web);
        let mut forbid = |bit: Bit, joined: &[(u32, Bit)], node: Option<u32>| {
            let Some(at) = self.overweight(joined, node) else { return false };
            let size = joined.iter().map(|it| self.forest.members(it.0).len()).sum();
            let how =
                (if joined.len() > 1 { Gist::Apart } else { Gist::Full }, effort::group(size));
            found.add(known, how, [!bit], |reason| self.why_overweight(at, joined, node, reason))
        };
        for node in web.all().filter(|&node| known.is_open(web.node(node))) {
            let (touched, bit) = (self.touched_by(node), web.node(node));
            if !touched.chunks(1).any(|one| forbid(bit, one, Some(node))) && touched.len() > 1 {
                forbid(bit, &touched, Some(node));
            }
        }
        for &(one, other, edge) in web.edges.iter().filter(|edge| known.is_open(edge.2)) {
            if let (Some(first), Some(second)) =
                (self.forest.group_of(one), self.forest.group_of(other))
                && first != second
            {
                forbid(edge, &[(first, Bit::TRUE), (second, Bit::TRUE)], None);
            }
        }
    }
}
