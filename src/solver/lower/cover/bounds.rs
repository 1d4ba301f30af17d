//! Reads constraints as bounds on how many options of a set are chosen.

use puz_engine::cover::{Item, Rows};

use super::{Reach, Source, slot};
use crate::model::{Bit, Constraint, Demand, IntegerId, Model, Node, Sum, Term};

pub struct Bounds<'m> {
    model: &'m Model,
    reach: Reach,
    /// For each item, its options.
    pub members: Rows<Bit>,
    pub items: Vec<Item>,
    pub sources: Vec<Source>,
    /// By `slot`.
    pub is_option: Vec<bool>,
    pub is_banned: Vec<bool>,
    /// For each input, the integer of which it is a value.
    owners: Vec<Option<IntegerId>>,
    source: Source,
    /// The options of the bound being read, and how many of its bits always hold.
    gathered: Vec<Bit>,
    certain: i64,
}

/// False if `Bounds::add` is sure to fail. It allocates nothing.
pub fn might_hold(model: &Model, demand: &Demand, reach: Reach) -> bool {
    let is_simple =
        |bit: &Bit| matches!(model.nodes[bit.node()], Node::True | Node::Input | Node::Within(..));
    let is_term = |(term, _): &(Term, i64)| matches!(term, Term::Bit(bit) if is_simple(bit));
    match demand {
        Demand::Clause(bits) if bits.len() == 1 => match &model.nodes[bits[0].node()] {
            Node::Sum(sum) => sum.terms.iter().all(is_term),
            Node::Relation(..) | Node::And(_) => true,
            _ => is_simple(&bits[0]),
        },
        Demand::Clause(bits) => {
            (reach == Reach::Widest || bits.len() <= 2) && bits.iter().all(is_simple)
        }
        Demand::Distinct(_) => true,
        Demand::Blocks { .. } | Demand::Partition(_) => false,
    }
}

impl<'m> Bounds<'m> {
    pub fn new(model: &'m Model, reach: Reach) -> Bounds<'m> {
        let mut bounds = Bounds {
            model,
            reach,
            members: Rows::default(),
            items: Vec::new(),
            sources: Vec::new(),
            is_option: vec![false; 2 * model.nodes.len()],
            is_banned: vec![false; 2 * model.nodes.len()],
            owners: vec![None; model.nodes.len()],
            source: Source::Input,
            gathered: Vec::new(),
            certain: 0,
        };
        model.answer.iter().for_each(|bit| bounds.is_option[2 * bit.node()] = true);
        for (integer, id) in model.integers.iter().zip(0..).filter(|(it, _)| it.is_input) {
            integer.equals.iter().for_each(|bit| bounds.owners[bit.node()] = Some(IntegerId(id)));
            bounds.source = Source::Integer(IntegerId(id));
            bounds.push(integer.equals.iter().copied(), Item::ONCE);
        }
        bounds
    }

    /// Gives nothing if the constraint is no such bound.
    pub fn add(&mut self, constraint: &Constraint) -> Option<()> {
        self.source = Source::Constraint(constraint.origin);
        match &constraint.demand {
            Demand::Clause(bits) => self.clause(bits),
            Demand::Distinct(integers) => self.distinct(integers),
            Demand::Blocks { .. } | Demand::Partition(_) => None,
        }
    }

    /// Ties each option that makes an input false to the one that makes it true.
    pub fn finish(&mut self) {
        self.source = Source::Input;
        for bit in (0..self.model.nodes.len()).map(Bit::of_node) {
            if self.is_option[slot(!bit)] {
                self.push([bit, !bit], Item::ONCE);
            }
        }
    }

    fn push(&mut self, members: impl IntoIterator<Item = Bit>, item: Item) {
        self.members.push(members);
        self.items.push(item);
        self.sources.push(self.source);
    }

    fn clause(&mut self, bits: &[Bit]) -> Option<()> {
        let &[bit] = bits else { return self.between(bits, 1, bits.len() as i64) };
        match &self.model.nodes[bit.node()] {
            Node::Sum(sum) => self.sum(sum, bit.is_negated()),
            Node::Relation(first, second, allowed) => {
                self.relation(*first, *second, |at| allowed[at] != bit.is_negated())
            }
            Node::And(parts) if bit.is_negated() => self.between(parts, 0, parts.len() as i64 - 1),
            Node::And(parts) => parts.iter().try_for_each(|&part| self.between(&[part], 1, 1)),
            _ => self.between(bits, 1, 1),
        }
    }

    fn sum(&mut self, sum: &Sum, is_negated: bool) -> Option<()> {
        let unit = sum.terms.first()?.1;
        let bit = |&(term, coefficient): &(Term, i64)| match term {
            Term::Bit(bit) if coefficient == unit => Some(bit),
            _ => None,
        };
        let bits: Vec<Bit> = sum.terms.iter().map(bit).collect::<Option<_>>()?;
        let (low, high) = (-(-sum.low).div_euclid(unit), sum.high.div_euclid(unit));
        let all = bits.len() as i64;
        match is_negated {
            false => self.between(&bits, low, high),
            true if low <= 0 => self.between(&bits, high + 1, all),
            true if high >= all => self.between(&bits, 0, low - 1),
            true => None,
        }
    }

    fn distinct(&mut self, integers: &[IntegerId]) -> Option<()> {
        let mut takers: Vec<(i64, Bit)> = Vec::new();
        for integer in integers.iter().map(|id| &self.model.integers[id.index()]) {
            takers.extend(integer.values.iter().copied().zip(integer.equals.iter().copied()));
        }
        takers.retain(|&(_, bit)| bit != Bit::FALSE);
        takers.sort_unstable();
        let values = || takers.chunk_by(|one, other| one.0 == other.0);
        // With no value to spare, each is taken. With too few, that makes it plain at once.
        let spare = values().count() as i64 - integers.len() as i64;
        if spare < 0 {
            return self.between(&[], 1, 1);
        }
        values().try_for_each(|takers| {
            self.gather(takers.iter().map(|&(_, bit)| bit))?;
            self.close((spare == 0) as i64, 1)
        })
    }

    /// A value of the first and those of the second that it forbids: at most one of them holds.
    fn relation(
        &mut self,
        first: IntegerId,
        second: IntegerId,
        allows: impl Fn(usize) -> bool,
    ) -> Option<()> {
        let [first, second] = [first, second].map(|id| &self.model.integers[id.index()].equals);
        for (row, &bit) in first.iter().enumerate() {
            let forbidden = (second.iter().zip(row * second.len()..))
                .filter_map(|(&other, at)| (!allows(at)).then_some(other));
            if self.reach == Reach::Natural && forbidden.clone().count() > 1 {
                return None;
            }
            self.gather(forbidden.chain([bit]))?;
            self.close(0, 1)?;
        }
        Some(())
    }

    /// From `low` to `high` of `bits` hold.
    fn between(&mut self, bits: &[Bit], low: i64, high: i64) -> Option<()> {
        let all = bits.len() as i64;
        let negated = bits.iter().filter(|bit| bit.is_negated()).count() as i64;
        // Counting those that fail says the same. It is better if it bans, or spares negations.
        if low == all || (high > 0 && 2 * negated > all) {
            let is_free = |bit: &Bit| !bit.is_negated() && self.is_lone_input(*bit);
            if low == all && bits.iter().any(is_free) && high >= all {
                return bits.iter().try_for_each(|&bit| {
                    self.gather([bit])?;
                    self.close(1, 1)
                });
            }
            self.gather(bits.iter().map(|&bit| !bit))?;
            return self.close(all - high, all - low);
        }
        self.gather(bits.iter().copied())?;
        self.close(low, high)
    }

    fn is_lone_input(&self, bit: Bit) -> bool {
        matches!(self.model.nodes[bit.node()], Node::Input) && self.owners[bit.node()].is_none()
    }

    fn gather(&mut self, bits: impl IntoIterator<Item = Bit>) -> Option<()> {
        self.gathered.clear();
        self.certain = 0;
        bits.into_iter().try_for_each(|bit| self.push_options(bit))
    }

    /// Adds options of which one is chosen if `bit` holds, and none otherwise.
    fn push_options(&mut self, bit: Bit) -> Option<()> {
        let model = self.model;
        match (&model.nodes[bit.node()], self.owners[bit.node()]) {
            (Node::True, _) => self.certain += (bit == Bit::TRUE) as i64,
            (Node::Input, _) if !bit.is_negated() => self.gathered.push(bit),
            (Node::Input, Some(owner)) => {
                let values = &model.integers[owner.index()].equals;
                self.gathered.extend(values.iter().filter(|&&value| value != !bit));
            }
            (Node::Input, None) if self.reach == Reach::Widest => {
                self.is_option[slot(bit)] = true;
                self.gathered.push(bit);
            }
            (Node::Within(integer, marked), _) => {
                for (&value, &marked) in model.integers[integer.index()].equals.iter().zip(marked) {
                    if marked != bit.is_negated() {
                        self.push_options(value)?;
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Bounds how many of the gathered bits hold.
    fn close(&mut self, low: i64, high: i64) -> Option<()> {
        let mut members = std::mem::take(&mut self.gathered);
        let all = members.len() as i64;
        let (low, high) = ((low - self.certain).max(0), (high - self.certain).min(all));
        if !members.is_sorted() {
            members.sort_unstable();
        }
        for pair in members.windows(2).filter(|pair| pair[0] == pair[1]) {
            // An option that counts twice breaks a bound of one, and can't be written otherwise.
            self.is_banned[slot(pair[0])] = true;
            (high <= 1).then_some(())?;
        }
        members.dedup();
        match (low, high) {
            _ if low > high => self.push([], Item::ONCE),
            (0, 0) => members.iter().for_each(|&bit| self.is_banned[slot(bit)] = true),
            (0, _) if high == all => {}
            (0, 1) => self.push(members.iter().copied(), Item::Secondary),
            _ if self.reach == Reach::Natural && high == all && low < high => return None,
            _ => {
                let item = Item::Primary { low: low as u32, high: high as u32 };
                self.push(members.iter().copied(), item);
            }
        }
        self.gathered = members;
        Some(())
    }
}
