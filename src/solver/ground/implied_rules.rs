//! The rewrites that find what another setter would have written as a rule. A person solves by such
//! a rule, so hints and grades should too.

use super::rewrites::listed_groups;
use crate::model::{Bit, LayerEncoding, Model, Node};
use crate::optimise::simplify::{loops, pigeonholes, successors, two_colours};
use crate::optimise::{Optimiser, Rewrite};

static REWRITES: [&Rewrite; 5] = [
    &listed_groups::REWRITE,
    &loops::REWRITE,
    &pigeonholes::REWRITE,
    &successors::REWRITE,
    &two_colours::REWRITE,
];

/// Groups that are never asked to be larger than this are single cells or dominoes.
const SMALL_GROUP: i64 = 3;

pub fn has_found_a_rule(optimiser: &Optimiser) -> bool {
    optimiser.applied().iter().any(|applied| REWRITES.contains(&applied.rewrite))
}

/// Whether it is worth looking for such a rule, in a model that is small as it stands.
pub fn may_hide_a_rule(model: &Model) -> bool {
    let has_lines = model.graphs.iter().any(|it| it.edges.iter().any(|edge| edge.2 != Bit::TRUE));
    let is_shaped = model.nodes.iter().any(|it| matches!(it, Node::Loop(_) | Node::Acyclic(_)));
    let is_free = model.layers.iter().any(|it| matches!(it, LayerEncoding::Groups(_)));
    let weights = model.nodes.iter().filter_map(|node| match *node {
        Node::Weighs { weight, .. } => Some(weight),
        _ => None,
    });
    has_lines && !is_shaped && !is_free
        || weights.max().is_some_and(|most| most <= SMALL_GROUP)
        || pigeonholes::may_apply(model)
        || two_colours::may_apply(model)
}
