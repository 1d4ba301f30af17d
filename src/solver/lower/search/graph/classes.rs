//! Weights asked of many nodes: each node gets the class of its group's weight.

use puz_base::budget::Stop;
use puz_engine::search::Lit;
use puz_engine::search::graph::{Claim, Weights};

use super::measure::Measure;
use super::view::View;

/// The most literals for the classes of one measure.
const MOST_LITERALS: usize = 1_000_000;
/// Where weights are compared, the least and the most of them that get a class each.
const EXACT_CLASSES: (i64, i64) = (8, 24);

/// Lowers the comparisons, and the thresholds of single nodes, unless that would take too much.
pub fn lower(view: &mut View, measure: &mut Measure) -> Result<(), Stop> {
    let is_asked = measure.thresholds.keys().any(|starts| starts.len() == 1);
    if !is_asked && measure.comparisons.is_empty() {
        return Ok(());
    }
    let total = view.network.nodes().map(|node| measure.weight(node)).sum();
    let floors = floors(view, measure, total);
    if floors.len() * view.nodes.len() > MOST_LITERALS {
        return Ok(());
    }
    let mut classes = Vec::with_capacity(floors.len() * view.nodes.len());
    for node in view.network.nodes() {
        classify(view, measure, node, &floors, &mut classes);
    }
    let of = |node: u32| &classes[node as usize * floors.len()..][..floors.len()];
    let is_exact =
        |class: usize| floors[class] + 1 == *floors.get(class + 1).unwrap_or(&(total + 1));
    let network = view.joined();
    let mut is_shared = vec![false; network.edges.len()];
    for (first, second, atom) in std::mem::take(&mut measure.comparisons) {
        view.share(atom.lit, of(first), of(second))?;
        for class in (0..floors.len()).filter(|&class| is_exact(class)) {
            view.clause(&[!of(first)[class], !of(second)[class], atom.lit]);
        }
        if let Some(edge) = view.edge(first, second) {
            view.clause(&[!network.edges[edge].2, atom.lit]);
            is_shared[edge] = true;
        }
        let may_share =
            |class: usize| [first, second].iter().all(|&node| !view.always(!of(node)[class]));
        if (0..floors.len()).any(|class| !is_exact(class) && may_share(class)) {
            view.leave_to_final_check(
                atom,
                Claim::SameWeight(measure.scale.clone(), first, second),
            );
        }
    }
    for (&(first, second, on), _) in
        network.edges.iter().zip(is_shared).filter(|(_, shared)| !shared)
    {
        view.share(on, of(first), of(second))?;
    }
    Weights { network, scale: measure.scale.clone(), floors, classes }.install(view.solver());
    Ok(())
}

/// The least weight of each class.
fn floors(view: &View, measure: &Measure, total: i64) -> Vec<i64> {
    let certain = |terms: &[(Lit, i64)]| {
        terms.iter().filter(|term| view.always(term.0)).map(|term| term.1).sum()
    };
    let lightest = measure.scale.iter().map(|terms| certain(terms)).min().unwrap_or(0);
    let singles = measure.thresholds.iter().filter(|(starts, _)| starts.len() == 1);
    let mut floors: Vec<i64> =
        singles.flat_map(|(_, all)| all.iter().map(|threshold| threshold.0)).collect();
    if !measure.comparisons.is_empty() {
        let asked = floors.iter().max().map_or(0, |greatest| greatest - lightest);
        let exact = asked.clamp(EXACT_CLASSES.0, EXACT_CLASSES.1);
        floors.extend(lightest..=lightest.saturating_add(exact));
    }
    floors.push(lightest);
    floors.retain(|floor| (lightest..=total).contains(floor));
    floors.sort_unstable();
    floors.dedup();
    floors
}

/// Adds the literals of a node's classes, and ties its thresholds to them.
fn classify(
    view: &mut View,
    measure: &mut Measure,
    node: u32,
    floors: &[i64],
    classes: &mut Vec<Lit>,
) {
    let thresholds = measure.thresholds.remove(&[node][..]).unwrap_or_default();
    let start = classes.len();
    for &floor in floors {
        let mut consequences =
            thresholds.iter().map(|(weight, atom)| atom.lit.negated_if(floor < *weight));
        if consequences.clone().any(|lit| view.always(!lit)) {
            classes.push(Lit::FALSE);
            continue;
        }
        let class = view.solver().fresh();
        consequences.by_ref().for_each(|lit| view.clause(&[!class, lit]));
        classes.push(class);
    }
    view.solver().add_exactly_one(&classes[start..]);
}
