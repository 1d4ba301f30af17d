//! "For each group, for each of its members" is "for each place, in its own group".
//!
//! A rule about every group is grounded once at each node. So where it goes on to demand something of
//! every member, each node need only speak for itself. Sound because universal quantifiers commute,
//! and all that lies between the two depends on the node only through its group.

use std::rc::Rc;

use puz_language::program::{Builtin, Expression, ExpressionKind, Iteration};

use crate::ground::graph::group::{Group, Groups};
use crate::ground::rules::Grounder;
use crate::ground::symbolic::{Item, Symbolic};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "one-rule-for-each-member",
    summary: "asks what a rule says of a part's members once of each cell",
    preserves: Preserves::ANY_CLUES,
};

/// Set while a group's one start may stand for its members. Filters and maps of the group share it.
/// A loop over the members clears it, so that a second loop inside that one goes through them all.
pub type Ticket = Rc<std::cell::Cell<bool>>;

/// An item for each node, whose group has a ticket, if `body` may go through a group's members.
pub fn with_tickets(grounder: &Grounder, groups: &Groups, body: &Expression) -> Option<Vec<Item>> {
    let circuit = &grounder.circuit;
    let anchors = &circuit.graphs.details[groups.graph.index()].anchors;
    // Pairs of members are better asked about at anchors, where there are any.
    let has_members = |kind: &ExpressionKind| {
        matches!(kind, ExpressionKind::Iterate { how: Iteration::Every, list, .. }
            if anchors.is_none() || !matches!(list.kind, ExpressionKind::Builtin(Builtin::Pairs | Builtin::Stretches, _)))
    };

    if !circuit.optimiser.allows(&REWRITE) || anchors.as_ref().is_some_and(|it| it.is_single) {
        return None;
    }
    grounder.program.find_inside(body, has_members)?;
    let whole = &circuit.graphs.details[groups.graph.index()].whole;
    let with_ticket = |(item, node): (&Item, u32)| {
        let Symbolic::Group(group) = &item.value else { return None };
        (group.starts[..] == [node] && Rc::ptr_eq(&group.members, whole)).then(|| {
            let ticket = Some(Ticket::new(true.into()));
            let group = Group { ticket, ..Group::new(whole.clone(), group.starts.clone()) };
            Item { guard: item.guard, value: Symbolic::Group(Rc::new(group)) }
        })
    };
    groups.items.iter().zip(0..).map(with_ticket).collect()
}

/// Runs `work` on the start's own item, if that may stand for all the group's.
pub fn for_own_item<'a, T>(
    grounder: &mut Grounder<'a>,
    group: &Group,
    work: impl FnOnce(&mut Grounder<'a>, &Item) -> T,
) -> Option<T> {
    let ticket = group.ticket.as_ref().filter(|ticket| ticket.replace(false))?;
    grounder.circuit.rewrites(&REWRITE);
    let result = work(grounder, &group.members.items[group.starts[0] as usize]);
    ticket.set(true);
    Some(result)
}
