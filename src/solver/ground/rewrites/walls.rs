//! The groups between walls that a rule ties to a tiling are that tiling's parts.
//!
//! The rules that speak of no groups are grounded by themselves first. If they make each wall equal
//! to one of the tiling's own, and the graph of some `groups` is then the tiling's graph bit for bit,
//! the two are the same in every solution. All that is known of tilings then applies.

use puz_base::budget::Budget;
use puz_language::program::{
    Builtin, Expression, ExpressionKind, LayerContent, LayerId, Program, Shapes,
};
use puz_language::puzzle::Puzzle;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ground::circuit::Grounded;
use crate::ground::layers::{self, LayerValues};
use crate::ground::rules::Grounder;
use crate::ground::symbolic::Symbolic;
use crate::ground::{Options, rewrites};
use crate::model::{Bit, Demand, Model, Node};
use crate::optimise::rewrite::{self, Plan};
use crate::optimise::{Optimiser, Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "groups-as-parts",
    summary: "reads the groups between a tiling's walls as its parts",
    preserves: Preserves::ANY_CLUES,
};

/// The puzzle's program with the tiling in place of such groups, if it has any.
pub fn as_parts(puzzle: &Puzzle, optimiser: &mut Optimiser, budget: &Budget) -> Option<Program> {
    let program = &puzzle.program;
    let is_free = |layer: &puz_language::program::Layer| {
        matches!(layer.content, LayerContent::Tiling { shapes: Shapes::Free, .. })
    };
    if !program.layers.iter().any(is_free) || !optimiser.allows(&REWRITE) {
        return None;
    }
    let candidates = rewrite::walled_groups(program, &puzzle.board);
    candidates.first()?;
    let (plan, mut scratch) = (Plan::default(), Optimiser::preserving(Preserves::ANY_CLUES));
    let options = Options { lemmas: false };
    let mut grounder = Grounder::new(program, &plan, &puzzle.board, options, &mut scratch, budget);
    let tilings = probe(&mut grounder, &candidates).ok()?;
    let found: Vec<_> =
        candidates.iter().zip(tilings).filter_map(|(it, layer)| Some((it, layer?))).collect();
    (!found.is_empty() && optimiser.take(&REWRITE, None))
        .then(|| rewrite::with_tilings(program, &puzzle.board, &found))
}

/// For each of the `candidates`, the tiling that has the same graph.
fn probe<'a>(
    grounder: &mut Grounder<'a>,
    candidates: &'a [Expression],
) -> Grounded<Vec<Option<LayerId>>> {
    layers::declare_layers(grounder)?;
    let program = grounder.program;
    let is_costly = |kind: &ExpressionKind| {
        use Builtin::{Count, Group, Groups};
        matches!(
            kind,
            ExpressionKind::Builtin(Group | Groups | Count, _) | ExpressionKind::Layer(_)
        )
    };
    grounder.ground_rules(|rule| program.find_inside(&rule.condition, is_costly).is_none())?;
    let walls = walls(&grounder.circuit.model);
    for layer in &mut grounder.layers {
        let LayerValues::Values(values) = layer else { continue };
        for value in values {
            if let Symbolic::Truth(bit) = value {
                *bit = walls.get(bit).copied().unwrap_or(*bit);
            }
        }
    }
    grounder.forget();
    let mut tilings = Vec::new();
    for groups in candidates {
        let graph = rewrites::certainly(grounder, |it| rewrites::graph_of(it, groups))?.flatten();
        let has_graph =
            |layer: &LayerValues| matches!(layer, LayerValues::Groups(own) if Some(*own) == graph);
        tilings.push(grounder.layers.iter().position(has_graph).map(|at| LayerId(at as u32)));
    }
    Ok(tilings)
}

/// For each bit that the constraints make equal to a tiling's edge or its negation: that.
fn walls(model: &Model) -> FxHashMap<Bit, Bit> {
    let (mut edges, mut clauses) = (FxHashSet::default(), FxHashSet::default());
    for constraint in &model.constraints {
        let pairs: &[[Bit; 2]] = match &constraint.demand {
            Demand::Partition(graph) => {
                edges.extend(model.graphs[graph.index()].edges.iter().map(|edge| edge.2.node()));
                &[]
            }
            Demand::Clause(bits) => match bits[..] {
                [first, second] => &[[first, second]],
                [only] if let Node::Xor(first, second) = model.nodes[only.node()] => {
                    let second = second.negated_if(only.is_negated());
                    &[[first, second], [!first, !second]]
                }
                _ => &[],
            },
            _ => &[],
        };
        clauses
            .extend(pairs.iter().flat_map(|&[first, second]| [[first, second], [second, first]]));
    }
    let is_tie = |[bit, edge]: &&[Bit; 2]| {
        edges.contains(&edge.node()) && clauses.contains(&[!*bit, !*edge])
    };
    clauses.iter().filter(is_tie).map(|&[bit, edge]| (bit, !edge)).collect()
}
