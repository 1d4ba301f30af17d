//! Which constraints depend on a kind of node.

use puz_base::ordering::Order;

use crate::model::{Bit, Demand, IntegerId, Model, Node, OriginId, Term};

/// The origins, in order and each once, with a constraint that depends on a node of the kind.
/// What lies under a graph or an oracle is not looked at.
pub fn origins_using(model: &Model, is_kind: impl Fn(&Node) -> bool) -> Vec<OriginId> {
    let mut uses = Vec::with_capacity(model.nodes.len());
    let any = |uses: &[bool], bits: &[Bit]| bits.iter().any(|bit| uses[bit.node()]);
    let number = |uses: &[bool], id: &IntegerId| any(uses, &model.integers[id.index()].equals);
    for node in &model.nodes {
        let inherits = match node {
            Node::And(bits) => any(&uses, bits),
            Node::Xor(first, second) => any(&uses, &[*first, *second]),
            Node::Within(id, _) => number(&uses, id),
            Node::Relation(first, second, _) => number(&uses, first) || number(&uses, second),
            Node::Sum(sum) => sum.terms.iter().any(|(term, _)| match term {
                Term::Bit(bit) => uses[bit.node()],
                Term::Integer(id) => number(&uses, id),
            }),
            _ => false,
        };
        uses.push(inherits || is_kind(node));
    }
    let constraints = model.constraints.iter().filter(|constraint| match &constraint.demand {
        Demand::Clause(bits) => any(&uses, bits),
        Demand::Blocks { bits, .. } => any(&uses, bits),
        Demand::Distinct(ids) => ids.iter().any(|id| number(&uses, id)),
        Demand::Partition(_) => false,
    });
    let mut origins: Vec<OriginId> = constraints.map(|constraint| constraint.origin).collect();
    origins.order_by_key(|origin| origin.index());
    origins.dedup();
    origins
}
