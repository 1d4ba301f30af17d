//! Conditions on a position, as a circuit whose equal nodes are shared.
//!
//! A conjunction merges all its tests of one word into one mask. That is what makes bitboards of
//! any rule on any grid: nothing here knows which sites are neighbours.

use puz_base::ordering::Order;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::layout::{Layout, Mask};

/// Comparing each two parts of a longer conjunction would cost more than it saves.
const MOST_COMPARED: usize = 48;
/// The cost of a question to the oracle, in tests of a word.
const ASKING_COST: u32 = 2_000;

/// A node, or with the low bit set its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// None of these bits is set.
    Clear(Mask),
    /// Each mask is clear, and each of the rest holds. The cheapest come first.
    All(Box<[Mask]>, Box<[Bit]>),
    NotNegative(Box<Sum>),
    /// A node of a graph is the first of its group.
    Leads {
        graph: u32,
        node: u32,
    },
    /// Two nodes of a graph are in one group.
    Joined {
        graph: u32,
        nodes: [u32; 2],
    },
    Asked(u32),
}

/// Its groups are the connected sets of the nodes whose `members` hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    pub members: Vec<Bit>,
    pub neighbours: Vec<Vec<u32>>,
}

/// A constant, and a weight for each condition that holds.
#[derive(Clone, Debug, Default)]
pub struct Linear {
    pub constant: i64,
    pub terms: Vec<(Bit, i64)>,
}

/// A [`Linear`] whose conditions on single sites have become counts of bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sum {
    pub(super) constant: i64,
    pub(super) counts: Vec<(Mask, i64)>,
    pub(super) terms: Vec<(Bit, i64)>,
}

pub struct Circuit {
    pub layout: Layout,
    pub(super) nodes: Vec<Node>,
    pub(super) graphs: Vec<Graph>,
    /// For each node, about how many words it may test.
    costs: Vec<u32>,
    ids: FxHashMap<Node, Bit>,
    graph_ids: FxHashMap<Graph, u32>,
    /// How many parts have been merged or stored since this was last reset.
    pub effort: usize,
}

impl Bit {
    pub const TRUE: Bit = Bit(0);
    pub const FALSE: Bit = Bit(1);

    pub fn of(truth: bool) -> Bit {
        if truth { Bit::TRUE } else { Bit::FALSE }
    }

    #[inline(always)]
    pub(super) fn node(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline(always)]
    pub(super) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    fn negated(self) -> Bit {
        Bit(self.0 ^ 1)
    }
}

impl Linear {
    /// The least and the greatest that it can be.
    pub fn range(&self) -> [i64; 2] {
        let weights = || self.terms.iter().map(|term| term.1);
        let [low, high] =
            [weights().map(|it| it.min(0)).sum(), weights().map(|it| it.max(0)).sum()];
        [low, high].map(|total: i64| self.constant + total)
    }
}

impl Circuit {
    pub fn new(layout: Layout) -> Circuit {
        let (nodes, graphs, costs, ids, graph_ids) = Default::default();
        let mut circuit = Circuit { layout, nodes, graphs, costs, ids, graph_ids, effort: 0 };
        circuit.add(Node::All([].into(), [].into()), 0);
        circuit
    }

    pub fn cost(&self, bit: Bit) -> u32 {
        self.costs[bit.node()]
    }

    fn add(&mut self, node: Node, cost: u32) -> Bit {
        *self.ids.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.costs.push(cost);
            self.effort += match node {
                Node::All(masks, rest) => 8 + 4 * masks.len() + rest.len(),
                Node::NotNegative(sum) => 8 + 4 * (sum.counts.len() + sum.terms.len()),
                _ => 8,
            };
            Bit(2 * (self.nodes.len() as u32 - 1))
        })
    }

    fn cost_of(&self, own: usize, bits: impl Iterator<Item = Bit>) -> u32 {
        bits.fold(own as u32, |cost, bit| cost.saturating_add(self.cost(bit)))
    }

    /// Whether a site is in one of some states.
    pub fn site_in(&mut self, site: u32, states: u64) -> Bit {
        self.clear(self.layout.mask(site, !states))
    }

    fn clear(&mut self, mask: Mask) -> Bit {
        match mask.bits {
            0 => Bit::TRUE,
            bits if self.layout.covers_a_site(bits) => Bit::FALSE,
            _ => self.add(Node::Clear(mask), 1),
        }
    }

    pub fn asked(&mut self, question: u32) -> Bit {
        self.add(Node::Asked(question), ASKING_COST)
    }

    /// The set bits under which a condition on one site holds.
    fn on_one_site(&self, bit: Bit) -> Option<Mask> {
        let Node::Clear(mask) = self.nodes[bit.node()] else { return None };
        Some(Mask { bits: self.layout.complement(mask.bits)?, ..mask })
    }

    /// A condition on one site is never a negation, so that it can be merged with others.
    pub fn not(&mut self, bit: Bit) -> Bit {
        self.on_one_site(bit).map_or(bit.negated(), |mask| self.clear(mask))
    }

    pub fn and(&mut self, one: Bit, other: Bit) -> Bit {
        match (one, other) {
            (Bit::TRUE, only) | (only, Bit::TRUE) => only,
            _ => self.all(&[one, other]),
        }
    }

    pub fn any(&mut self, bits: &[Bit]) -> Bit {
        if let [only] = bits {
            return *only;
        }
        let negations: SmallVec<[Bit; 8]> = bits.iter().map(|&bit| self.not(bit)).collect();
        let none = self.all(&negations);
        self.not(none)
    }

    pub fn all(&mut self, bits: &[Bit]) -> Bit {
        if bits.contains(&Bit::FALSE) {
            return Bit::FALSE;
        }
        let (mut masks, mut rest) = (SmallVec::<[Mask; 4]>::new(), Vec::new());
        for bit in bits {
            let (own_masks, own_rest) = self.conjuncts(bit);
            own_masks.iter().for_each(|&mask| merge(&mut masks, mask));
            rest.extend(own_rest);
        }
        self.effort += bits.len() + masks.len() + rest.len();
        rest.order_by_key(|&bit| (self.cost(bit), bit));
        rest.dedup();
        if rest.windows(2).any(|two| two[0] == two[1].negated()) {
            return Bit::FALSE;
        }
        let mut kept = Vec::new();
        for &bit in &rest {
            match self.given(bit, &masks) {
                Bit::FALSE => return Bit::FALSE,
                Bit::TRUE => {}
                bit => match self.nodes[bit.node()] {
                    Node::Clear(mask) if !bit.is_negated() => merge(&mut masks, mask),
                    _ => kept.push(bit),
                },
            }
        }
        if masks.iter().any(|mask| self.layout.covers_a_site(mask.bits)) {
            return Bit::FALSE;
        }
        self.drop_implied(&mut kept);
        match (&masks[..], &kept[..]) {
            ([], [only]) => *only,
            ([only], []) => self.clear(*only),
            _ => {
                let cost = self.cost_of(masks.len(), kept.iter().copied());
                self.add(Node::All(masks[..].into(), kept.into()), cost)
            }
        }
    }

    fn conjuncts<'a>(&'a self, bit: &'a Bit) -> (&'a [Mask], &'a [Bit]) {
        match &self.nodes[bit.node()] {
            Node::Clear(mask) if !bit.is_negated() => (std::slice::from_ref(mask), &[]),
            Node::All(masks, rest) if !bit.is_negated() => (masks, rest),
            _ => (&[], std::slice::from_ref(bit)),
        }
    }

    /// What is left of a condition where some masks are known to be clear.
    fn given(&mut self, bit: Bit, clear: &[Mask]) -> Bit {
        if !bit.is_negated() || clear.is_empty() {
            return bit;
        }
        let denied = bit.negated();
        let is_impossible =
            |mask: &Mask| self.layout.covers_a_site(mask.bits | bits_in(clear, mask.word));
        if self.conjuncts(&denied).0.iter().any(is_impossible) {
            return Bit::TRUE;
        }
        let Node::Clear(mask) = self.nodes[bit.node()] else { return bit };
        let narrower = self.clear(Mask { bits: mask.bits & !bits_in(clear, mask.word), ..mask });
        self.not(narrower)
    }

    /// Of `not A` and `not (A and B)`, only the first is needed.
    fn drop_implied(&self, bits: &mut Vec<Bit>) {
        if !(2..=MOST_COMPARED).contains(&bits.len()) {
            return;
        }
        let makes_needless = |wide: Bit, narrow: Bit| {
            let (wide, narrow) = (wide.negated(), narrow.negated());
            let ((masks, rest), (more_masks, more)) =
                (self.conjuncts(&wide), self.conjuncts(&narrow));
            masks.iter().all(|mask| mask.bits & !bits_in(more_masks, mask.word) == 0)
                && rest.iter().all(|bit| more.contains(bit))
        };
        let mut kept: Vec<Bit> = Vec::with_capacity(bits.len());
        for &bit in bits.iter() {
            if !kept.iter().any(|&earlier| makes_needless(earlier, bit)) {
                kept.push(bit);
            }
        }
        *bits = kept;
    }

    pub fn not_negative(&mut self, linear: &Linear) -> Bit {
        let [low, high] = linear.range();
        if low >= 0 || high < 0 {
            return Bit::of(low >= 0);
        }
        let lightest = linear.terms.iter().map(|term| term.1.abs()).min().unwrap_or(0);
        if low + lightest >= 0 || high - lightest < 0 {
            let raising =
                |&(bit, weight): &(Bit, i64)| if weight > 0 { bit } else { self.not(bit) };
            let raising = Vec::from_iter(linear.terms.iter().map(raising));
            return if low + lightest >= 0 { self.any(&raising) } else { self.all(&raising) };
        }
        let sum = self.sum(linear);
        let cost = self.cost_of(2 * sum.counts.len(), sum.terms.iter().map(|term| term.0));
        self.add(Node::NotNegative(sum.into()), cost)
    }

    pub fn sum(&self, linear: &Linear) -> Sum {
        let mut sum = Sum { constant: linear.constant, counts: Vec::new(), terms: Vec::new() };
        let mut latest = FxHashMap::<(u32, i64), usize>::default();
        for &(bit, weight) in &linear.terms {
            let Some(mask) = self.on_one_site(bit) else {
                sum.terms.push((bit, weight));
                continue;
            };
            match latest.get(&(mask.word, weight)).map(|&index| &mut sum.counts[index].0) {
                Some(known) if known.bits & mask.bits == 0 => known.bits |= mask.bits,
                _ => {
                    latest.insert((mask.word, weight), sum.counts.len());
                    sum.counts.push((mask, weight));
                }
            }
        }
        sum
    }

    pub fn graph(&mut self, graph: Graph) -> u32 {
        *self.graph_ids.entry(graph).or_insert_with_key(|graph| {
            self.graphs.push(graph.clone());
            self.graphs.len() as u32 - 1
        })
    }

    pub fn leads(&mut self, graph: u32, node: u32) -> Bit {
        self.add(Node::Leads { graph, node }, 2)
    }

    pub fn joined(&mut self, graph: u32, one: u32, other: u32) -> Bit {
        self.add(Node::Joined { graph, nodes: [one.min(other), one.max(other)] }, 2)
    }

    /// A mask that is clear wherever a condition holds, and what else must hold.
    pub(super) fn first_test(&self, bit: Bit) -> (Mask, Bit) {
        match self.conjuncts(&bit) {
            ([only], []) => (*only, Bit::TRUE),
            (masks, _) => (masks.first().copied().unwrap_or_default(), bit),
        }
    }

    /// Every mask that some conditions read, or nothing if they ask the oracle.
    pub(super) fn masks_under(&self, mut pending: Vec<Bit>) -> Option<Vec<Mask>> {
        let (mut found, mut seen) = (Vec::new(), vec![false; self.nodes.len()]);
        let mut seen_graphs = vec![false; self.graphs.len()];
        while let Some(bit) = pending.pop() {
            match &self.nodes[bit.node()] {
                _ if std::mem::replace(&mut seen[bit.node()], true) => {}
                Node::Clear(mask) => found.push(*mask),
                Node::All(masks, rest) => {
                    found.extend(masks);
                    pending.extend(rest);
                }
                Node::NotNegative(sum) => {
                    found.extend(sum.counts.iter().map(|count| count.0));
                    pending.extend(sum.terms.iter().map(|term| term.0));
                }
                Node::Leads { graph, .. } | Node::Joined { graph, .. } => {
                    if !std::mem::replace(&mut seen_graphs[*graph as usize], true) {
                        pending.extend(&self.graphs[*graph as usize].members);
                    }
                }
                Node::Asked(_) => return None,
            }
        }
        Some(found)
    }
}

/// Adds to masks that are sorted by word.
fn merge(masks: &mut SmallVec<[Mask; 4]>, mask: Mask) {
    match masks.binary_search_by_key(&mask.word, |known| known.word) {
        Ok(index) => masks[index].bits |= mask.bits,
        Err(index) => masks.insert(index, mask),
    }
}

fn bits_in(masks: &[Mask], word: u32) -> u64 {
    masks.binary_search_by_key(&word, |mask| mask.word).map_or(0, |index| masks[index].bits)
}
