//! Clauses, `and`, `or` and `xor`.

use puz_engine::search::Lit;
use smallvec::SmallVec;

use super::Lowering;
use crate::model::{Bit, Node};

impl Lowering<'_> {
    /// Looks through gates that have only one operand left, and so need no variable.
    pub(super) fn simplest(&self, mut bit: Bit) -> Bit {
        // A chain that is longer gets a variable, so that no bit walks all of it.
        for _ in 0..16 {
            if self.lits.0[bit.node()].lit.is_some() {
                break;
            }
            let plain = match &self.model.nodes[bit.node()] {
                Node::And(bits) => self.only_operand(bits.iter().copied()),
                &Node::Xor(first, second) => match (self.constant(first), self.constant(second)) {
                    (Some(truth), _) => Some(second.negated_if(truth)),
                    (_, Some(truth)) => Some(first.negated_if(truth)),
                    _ => None,
                },
                Node::Within(id, allowed) => {
                    let equals = self.model.integers[id.index()].equals.iter().zip(allowed);
                    let none = |side: bool| {
                        let bits = equals.clone().filter(|(_, allowed)| **allowed == side);
                        self.only_operand(bits.map(|(&bit, _)| !bit))
                    };
                    none(false).or_else(|| none(true).map(|bit| !bit))
                }
                _ => None,
            };
            let Some(plain) = plain else { break };
            bit = plain.negated_if(bit.is_negated());
        }
        bit
    }

    /// Unlike `fixed`, this never changes, so a bit always gets the same literal.
    fn constant(&self, bit: Bit) -> Option<bool> {
        let lit = self.lits.0[bit.node()].lit?.negated_if(bit.is_negated());
        (lit.var() == 0).then_some(lit == Lit::TRUE)
    }

    /// The one bit that the `and` of these comes to, if there is one.
    fn only_operand(&self, bits: impl Iterator<Item = Bit>) -> Option<Bit> {
        let mut open = bits.filter(|&bit| self.constant(bit) != Some(true));
        let first = open.next().unwrap_or(Bit::TRUE);
        open.next().is_none().then_some(first)
    }

    /// If the guard holds, one of the bits does. Gates that nothing else reads get no variable.
    pub(super) fn clause(&mut self, guard: Lit, bits: impl IntoIterator<Item = Bit>) {
        let mut unread: SmallVec<[Bit; 16]> = bits.into_iter().collect();
        let mut open: SmallVec<[Bit; 16]> = SmallVec::new();
        while let Some(bit) = unread.pop() {
            let bit = self.simplest(bit);
            match (self.fixed(bit), self.private_node(bit)) {
                (Some(true), _) => return,
                (Some(false), _) => {}
                (_, Some(Node::And(bits))) if bit.is_negated() => {
                    unread.extend(bits.iter().map(|&bit| !bit));
                }
                _ => open.push(bit),
            }
        }
        open.reverse();
        let is_guarded = self.solver.fixed(guard) != Some(true);
        if open.len() + is_guarded as usize <= 2
            && let Some(at) = open.iter().rposition(|&bit| self.private_node(bit).is_some())
        {
            let private = open.remove(at);
            let guard = open.first().map_or(guard, |&other| !self.implying(other));
            return self.pending.push((guard, private));
        }
        let lits: SmallVec<[Lit; 16]> = open.into_iter().map(|bit| self.implying(bit)).collect();
        self.solver.add_clause_from([!guard].into_iter().chain(lits));
    }

    /// The node of `bit`, if it has one reader and can be enforced under that reader's own guard.
    fn private_node(&self, bit: Bit) -> Option<&Node> {
        let entry = self.lits.0[bit.node()];
        let node =
            (entry.lit.is_none() && entry.readers == 1).then(|| &self.model.nodes[bit.node()]);
        node.filter(|node| {
            matches!(
                node,
                Node::And(_) | Node::Xor(..) | Node::Within(..) | Node::Relation(..) | Node::Sum(_)
            )
        })
    }

    pub(super) fn differ(&mut self, guard: Lit, first: Bit, second: Bit) {
        self.clause(guard, [first, second]);
        self.clause(guard, [!first, !second]);
    }

    /// A literal that is equivalent to all of these.
    pub fn all(&mut self, lits: &[Lit]) -> Lit {
        let mut open: SmallVec<[Lit; 8]> = SmallVec::new();
        for &lit in lits {
            match self.solver.fixed(lit) {
                Some(true) => {}
                Some(false) => return Lit::FALSE,
                None => open.push(lit),
            }
        }
        if open.len() <= 1 {
            return open.pop().unwrap_or(Lit::TRUE);
        }
        let all = self.solver.fresh();
        open.iter().for_each(|&lit| self.solver.add_clause(&[lit, !all]));
        self.solver.add_clause_from(open.iter().map(|&lit| !lit).chain([all]));
        all
    }

    /// Like `any`, but the same literals always get the same one.
    pub fn any_shared(&mut self, lits: &[Lit]) -> Lit {
        let mut key = lits.to_vec();
        key.sort_unstable();
        let any = self.shared_any.get(&key).copied().unwrap_or_else(|| self.any(lits));
        *self.shared_any.entry(key).or_insert(any)
    }

    pub fn any(&mut self, lits: &[Lit]) -> Lit {
        !self.all(&lits.iter().map(|&lit| !lit).collect::<SmallVec<[Lit; 8]>>())
    }
}
