//! Statements about single groups: which nodes are together, and what their groups weigh.
//!
//! A group that the rules start from gets `Members`, as far as its size lets it reach. If every
//! group must hold a bounded number of marked nodes, its *anchors*, then their members account for
//! every node that is on. Weights that are asked all over the graph get classes instead.

use std::collections::BTreeMap;

use puz_base::budget::Stop;
use puz_engine::search::Lit;
use puz_engine::search::graph::{Claim, Closing, Cycles, StampSet};
use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::measure::{Measure, Starts};
use super::members::{Members, surroundings};
use super::view::View;
use super::{Wanted, classes, shapes};
use crate::model::Node;

/// The most literals for the members of one graph's groups.
const MOST_MEMBERS: usize = 1_000_000;
/// A group gets members whatever is asked of it, while all such groups could hold no more.
const SPARE_MEMBERS: usize = 200_000;
/// From this mean size on, groups leave so much open that their total is worth keeping.
const LARGE_GROUP: i64 = 8;

/// Every group weighs from `least` to `most`, which is at least 1, in this steady measure.
struct Anchors {
    measure: usize,
    least: i64,
    most: i64,
    nodes: Vec<u32>,
}

struct Groups<'a, 'v, 'm, 'w> {
    view: &'a mut View<'v, 'm>,
    facts: &'a Facts<'m>,
    measures: Vec<Measure<'w>>,
    /// By the node that they start from.
    pairs: BTreeMap<u32, Vec<(u32, &'w Wanted<'w>)>>,
    /// The nodes within reach of each start that is to have members.
    chosen: BTreeMap<Starts, Vec<u32>>,
    is_partition: bool,
    allowance: usize,
    seen: StampSet,
    barred: StampSet,
}

pub fn lower<'m>(
    view: &mut View<'_, 'm>,
    facts: &Facts<'m>,
    atoms: &[&Wanted],
    partition_guards: &[Lit],
) -> Result<(), Stop> {
    let is_partition = partition_guards.iter().any(|&guard| view.always(guard));
    let mut groups = Groups::new(view, facts, atoms, is_partition);
    let anchors = groups.choose_anchors()?;
    groups.choose_others()?;
    anchors.iter().for_each(|anchors| groups.add_up_sizes(anchors));
    let members = groups.define_members()?;
    if let Some(anchors) = &anchors {
        groups.share_out(anchors, &members);
    }
    groups.lower_the_rest()?;
    // The members of anchors have clauses that close every part.
    if anchors.is_none() || !is_partition {
        for &guard in partition_guards {
            let network = view.joined();
            Cycles::install(view.solver(), network, guard, Closing::Always);
        }
    }
    Ok(())
}

impl<'a, 'v, 'm, 'w> Groups<'a, 'v, 'm, 'w> {
    fn new(
        view: &'a mut View<'v, 'm>,
        facts: &'a Facts<'m>,
        atoms: &[&'w Wanted<'w>],
        is_partition: bool,
    ) -> Self {
        let mut measures = BTreeMap::new();
        let mut pairs: BTreeMap<u32, Vec<_>> = BTreeMap::new();
        for &atom in atoms {
            match *atom.node {
                Node::Together(_, first, second) => {
                    if is_partition && let Some(edge) = view.edge(first, second) {
                        let on = view.joined().edges[edge].2;
                        view.equate(atom.lit, on);
                    } else {
                        pairs.entry(first).or_default().push((second, atom));
                    }
                }
                Node::Weighs { measure: id, ref starts, weight } => {
                    let measure =
                        measures.entry(id.index()).or_insert_with(|| Measure::new(view, id));
                    let mut starts = starts.clone();
                    starts.sort_unstable();
                    starts.dedup();
                    measure.thresholds.entry(starts).or_default().push((weight, atom));
                }
                Node::SameWeight(id, first, second) => {
                    let measure =
                        measures.entry(id.index()).or_insert_with(|| Measure::new(view, id));
                    measure.comparisons.push((first, second, atom));
                }
                _ => {}
            }
        }
        let (seen, barred) = (StampSet::new(view.nodes.len()), StampSet::new(view.nodes.len()));
        let measures = measures.into_values().collect();
        Groups {
            view,
            facts,
            measures,
            pairs,
            chosen: BTreeMap::new(),
            is_partition,
            allowance: MOST_MEMBERS,
            seen,
            barred,
        }
    }

    /// The size measure, unless it is asked of so many nodes that classes suit it better.
    fn sparse_sizes(&self) -> Option<usize> {
        self.measures.iter().position(|measure| {
            let singles = measure.thresholds.keys().filter(|starts| starts.len() == 1).count();
            measure.is_size
                && measure.comparisons.is_empty()
                && 3 * singles <= 2 * self.view.nodes.len()
        })
    }

    /// What the groups of `starts` can reach, if they can't hold a node that is `taken`.
    fn reach(&mut self, starts: &[u32], taken: impl Fn(u32) -> bool) -> Vec<u32> {
        let sizes = self.measures.iter().filter(|measure| measure.is_size);
        let cap = sizes.filter_map(|measure| measure.cap(self.view, self.facts, starts)).min();
        let pairs = match starts {
            [start] => self.pairs.get(start).map_or(&[][..], Vec::as_slice),
            _ => &[],
        };
        loop {
            self.barred.clear();
            for &(other, _) in pairs.iter().filter(|pair| self.view.always(!pair.1.lit)) {
                self.barred.insert(other);
            }
            // In a partition, a wall beside the start is the way to say that two are apart.
            if let (true, &[start]) = (self.is_partition, starts) {
                for step in self
                    .view
                    .network
                    .around(start)
                    .iter()
                    .filter(|step| self.view.always(!step.lit))
                {
                    self.barred.insert(step.to);
                }
            }
            let is_barred = |node: u32| self.barred.contains(node) || taken(node);
            let reach = surroundings(self.view, starts, cap, is_barred, &mut self.seen);
            // To say what is out of reach may bar more, by way of the rules' own clauses.
            for &(_, atom) in pairs.iter().filter(|pair| !self.seen.contains(pair.0)) {
                self.view.clause(&[!atom.lit]);
            }
            let is_lost = |&(other, atom): &(u32, &Wanted)| {
                self.seen.contains(other) && self.view.always(!atom.lit)
            };
            if !pairs.iter().any(is_lost) {
                return reach;
            }
        }
    }

    fn find_anchors(&self) -> Option<Anchors> {
        let is_asked = |node: &u32| {
            let has_size = |size: usize| self.measures[size].thresholds.contains_key(&[*node][..]);
            self.pairs.contains_key(node)
                || self.measures.iter().position(|measure| measure.is_size).is_some_and(has_size)
        };
        let steady = self
            .measures
            .iter()
            .enumerate()
            .filter(|(_, measure)| measure.is_steady && !measure.is_size);
        steady.into_iter().find_map(|(index, measure)| {
            let least = Some(measure.least(self.view, self.facts)).filter(|&least| least > 0)?;
            let most = measure.most(self.view, self.facts)?;
            let nodes: Vec<u32> = measure.weighted_nodes().collect();
            let asked = nodes.iter().filter(|node| is_asked(node)).count();
            (2 * asked >= nodes.len()).then_some(Anchors { measure: index, least, most, nodes })
        })
    }

    fn choose_anchors(&mut self) -> Result<Option<Anchors>, Stop> {
        let Some(anchors) = self.find_anchors() else { return Ok(None) };
        // For each node, an anchor that it is joined to whenever it is on, and that one's weight.
        let mut ties = vec![None; self.view.nodes.len()];
        for &anchor in
            anchors.nodes.iter().filter(|&&anchor| self.view.always(self.view.node(anchor)))
        {
            let tie = Some((anchor, self.measures[anchors.measure].weight(anchor)));
            for step in
                self.view.network.around(anchor).iter().filter(|step| self.view.always(step.lit))
            {
                ties[step.to as usize] = ties[step.to as usize].or(tie);
            }
            ties[anchor as usize] = tie;
        }
        for &anchor in &anchors.nodes {
            self.view.lowering.budget.check()?;
            let spare = anchors.most - self.measures[anchors.measure].weight(anchor);
            let taken = |node: u32| {
                ties[node as usize].is_some_and(|(other, weight)| other != anchor && weight > spare)
            };
            let reach = self.reach(&[anchor], taken);
            if !self.choose(&[anchor], reach) {
                self.chosen.clear();
                self.allowance = MOST_MEMBERS;
                return Ok(None);
            }
        }
        self.measures[anchors.measure].settle(self.view, anchors.least, Some(anchors.most));
        Ok(Some(anchors))
    }

    /// Gives `starts` members, if the allowance covers them.
    fn choose(&mut self, starts: &[u32], reach: Vec<u32>) -> bool {
        let Some(left) = self.allowance.checked_sub(reach.len()) else { return false };
        self.allowance = left;
        self.chosen.insert(starts.into(), reach);
        true
    }

    fn choose_others(&mut self) -> Result<(), Stop> {
        let sizes = self.sparse_sizes();
        let mut wishes: Vec<Starts> = self.pairs.keys().map(|&start| [start][..].into()).collect();
        for (index, measure) in self.measures.iter().enumerate() {
            let starts = measure.thresholds.keys();
            wishes
                .extend(starts.filter(|starts| starts.len() > 1 || sizes == Some(index)).cloned());
        }
        wishes.sort_unstable();
        wishes.dedup();
        wishes.retain(|starts| !self.chosen.contains_key(starts));
        for starts in &wishes {
            self.view.lowering.budget.check()?;
            let reach = self.reach(starts, |_| false);
            let asked = self.pairs.get(&starts[0]).map_or(0, Vec::len);
            if starts.len() > 1 || reach.len() <= (16 * asked).max(SPARE_MEMBERS / wishes.len()) {
                self.choose(starts, reach);
            }
        }
        Ok(())
    }

    /// Gives the chosen starts their members, and lowers every atom that those can answer.
    fn define_members(&mut self) -> Result<BTreeMap<Starts, Members>, Stop> {
        let mut all = BTreeMap::new();
        // That two starts are together is one fact, whichever of them it is seen from.
        let mut mutual: FxHashMap<(u32, u32), Lit> = FxHashMap::default();
        let mut is_start = vec![false; self.view.nodes.len()];
        for starts in self.chosen.keys().filter(|starts| starts.len() == 1) {
            is_start[starts[0] as usize] = true;
        }
        // Where most nodes are starts, a search from each would find the same groups over and over.
        let is_crowded = 4 * is_start.iter().filter(|&&it| it).count() > 3 * is_start.len();
        let mut positions = vec![0; self.view.nodes.len()];
        for (starts, nodes) in std::mem::take(&mut self.chosen) {
            self.view.lowering.check_size()?;
            let single = starts.first().copied().filter(|_| starts.len() == 1);
            let pairs = single.and_then(|start| self.pairs.remove(&start)).unwrap_or_default();
            let mut lits: Vec<Option<Lit>> = vec![None; nodes.len()];
            for &(other, atom) in &pairs {
                let position = nodes.binary_search(&other).ok();
                let member = position.map_or(Lit::FALSE, |at| *lits[at].get_or_insert(atom.lit));
                self.view.equate(member, atom.lit);
            }
            let lits = nodes.iter().zip(lits).map(|(&node, lit)| match starts.contains(&node) {
                true => self.view.node(node),
                false => lit.unwrap_or_else(|| self.view.solver().fresh()),
            });
            let members = Members { lits: lits.collect(), nodes };
            if let Some(start) = single {
                for (&node, &lit) in members.nodes.iter().zip(&members.lits) {
                    if is_start[node as usize] {
                        let known =
                            *mutual.entry((start.min(node), start.max(node))).or_insert(lit);
                        self.view.equate(known, lit);
                    }
                }
            }
            let mut sizes = Vec::new();
            // Where weights are compared, the classes need to know the thresholds too.
            for measure in self
                .measures
                .iter_mut()
                .filter(|measure| measure.comparisons.is_empty() || single.is_none())
            {
                match measure.thresholds.remove(&starts) {
                    Some(thresholds) if measure.is_size => sizes.extend(thresholds),
                    Some(thresholds) => members.weigh(self.view, &measure.scale, &thresholds),
                    None => {}
                }
            }
            let is_part = self.is_partition && single.is_some();
            let edges = members.close(self.view, is_part, &mut positions);
            match single.filter(|_| is_crowded && sizes.is_empty()) {
                Some(start) => members.check_joined(self.view, start),
                None => members.keep_joined(self.view, edges, &starts, &sizes),
            }
            all.insert(starts, members);
        }
        for (first, pairs) in std::mem::take(&mut self.pairs) {
            for (second, atom) in pairs {
                match all.get(&[second][..]) {
                    Some(members) => self.view.equate(atom.lit, members.get(first)),
                    None => self.view.leave_to_final_check(atom, Claim::Together(first, second)),
                }
            }
        }
        Ok(all)
    }

    /// Where each group has one anchor, the nodes that are on are as many as their sizes add up to.
    fn add_up_sizes(&mut self, anchors: &Anchors) {
        let Some(sizes) = self.measures.iter().find(|measure| measure.is_size) else { return };
        let range = |&anchor: &u32| {
            let is_alone = self.measures[anchors.measure].weight(anchor) == anchors.most;
            (is_alone && self.view.always(self.view.node(anchor))).then_some(())?;
            let most = sizes.cap(self.view, self.facts, &[anchor])?;
            Some([sizes.floor(self.view, self.facts, anchor), most])
        };
        let total = anchors.nodes.iter().try_fold([0, 0], |[least, most], anchor| {
            range(anchor).map(|range| [least + range[0], most + range[1]])
        });
        if let Some([least, most]) = total
            && least >= LARGE_GROUP * anchors.nodes.len() as i64
        {
            let terms = Vec::from_iter(self.view.nodes.iter().map(|&on| (on, 1)));
            self.view.lowering.linear(Lit::TRUE, &terms, least, most);
        }
    }

    /// Makes each node that is on a member of the right weight of anchors.
    fn share_out(&mut self, anchors: &Anchors, all: &BTreeMap<Starts, Members>) {
        let mut owners: Vec<Vec<(Lit, i64)>> = vec![Vec::new(); self.view.nodes.len()];
        for &anchor in &anchors.nodes {
            let (members, weight) =
                (&all[&[anchor][..]], self.measures[anchors.measure].weight(anchor));
            for (&node, &lit) in members.nodes.iter().zip(&members.lits) {
                owners[node as usize].push((lit, weight));
            }
        }
        for (node, owners) in (0..).zip(owners) {
            let on = self.view.node(node);
            let mut lits: Vec<Lit> = owners.iter().map(|owner| owner.0).collect();
            if owners.iter().all(|owner| owner.1 == anchors.most) && anchors.least <= anchors.most {
                lits.push(!on);
                self.view.solver().add_exactly_one(&lits);
            } else {
                self.view.lowering.linear(on, &owners, anchors.least, anchors.most);
            }
        }
    }

    fn lower_the_rest(mut self) -> Result<(), Stop> {
        for mut measure in std::mem::take(&mut self.measures) {
            self.keep_rooted(&mut measure);
            classes::lower(self.view, &mut measure)?;
            for (starts, thresholds) in &measure.thresholds {
                for &(weight, atom) in thresholds {
                    let claim = Claim::Weighs(measure.scale.clone(), starts.to_vec(), weight);
                    self.view.leave_to_final_check(atom, claim);
                }
            }
            for &(first, second, atom) in &measure.comparisons {
                self.view.leave_to_final_check(
                    atom,
                    Claim::SameWeight(measure.scale.clone(), first, second),
                );
            }
        }
        Ok(())
    }

    /// If every group must hold a marked node, then all that is on is within reach of those.
    fn keep_rooted(&mut self, measure: &mut Measure) {
        if measure.is_steady && !measure.is_size && measure.least(self.view, self.facts) > 0 {
            let sources: Vec<u32> = measure.weighted_nodes().collect();
            let Some(least) = sources.iter().map(|&source| measure.weight(source)).min() else {
                return;
            };
            shapes::keep_rooted(self.view, sources);
            measure.settle(self.view, least, None);
        }
    }
}
