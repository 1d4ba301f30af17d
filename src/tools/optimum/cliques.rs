//! Bounds a sum by a clique cover of its conflict graph.
//!
//! Where at most one of some terms can hold, they count as one term. Clause learning can't find
//! that by itself: it is the pigeonhole principle.

use puz_base::ordering::Order;
use puz_language::program::Program;
use puz_solver::model::{Bit, Cause, Demand, Model, Node, Sum, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// Longer sums are left alone, since finding cliques is quadratic.
const MOST_TERMS: usize = 2_000;

/// Adds, for each sum that the objective's rule demands, the same demand of its cliques.
pub fn tighten_sums(model: &mut Model, program: &Program) {
    let Some(objective) = &program.objective else { return };
    for index in 0..model.constraints.len() {
        let origin = model.constraints[index].origin;
        if let Cause::Rule { rule, .. } = model.origins[origin.index()].cause
            && program.rules[rule.index()].span == objective.span
            && let Demand::Clause(bits) = &model.constraints[index].demand
            && let [bit] = bits[..]
            && let Some((terms, least)) = lower_bound(model, bit)
            && let Some(implied) = over_cliques(model, &terms, least)
        {
            model.demand(Demand::Clause(implied.into_iter().collect()), origin);
        }
    }
}

/// What a bit says, if that is that some weighted bits add up to at least a number.
fn lower_bound(model: &Model, bit: Bit) -> Option<(Vec<(Bit, i64)>, i64)> {
    let Node::Sum(sum) = &model.nodes[bit.node()] else { return None };
    let terms = sum.terms.iter().map(|&(term, weight)| match term {
        Term::Bit(bit) => Some((bit, weight)),
        Term::Integer(_) => None,
    });
    let terms: Vec<_> = terms.collect::<Option<_>>()?;
    let total: i64 = terms.iter().map(|term| term.1).sum();
    let (is_upper, limit) = match (bit.is_negated(), sum.low == 0, sum.high == total) {
        (false, true, _) => (true, sum.high),
        (false, false, _) => (false, sum.low),
        (true, true, _) => (false, sum.high + 1),
        (true, false, true) => (true, sum.low - 1),
        (true, false, false) => return None,
    };
    let terms = terms.into_iter().map(|(bit, weight)| (bit.negated_if(is_upper), weight));
    Some((terms.collect(), if is_upper { total - limit } else { limit }))
}

/// The clause that says as much of the cliques, unless there are none.
fn over_cliques(model: &mut Model, terms: &[(Bit, i64)], least: i64) -> Option<Option<Bit>> {
    let conflicts = (terms.len() <= MOST_TERMS && least > 0).then(|| conflicts(model, terms))?;
    let covers = [false, true].map(|by_degree| cover(&conflicts, by_degree));
    let cliques = covers.into_iter().min_by_key(Vec::len).filter(|it| it.len() < terms.len())?;
    let mut grouped = Vec::from_iter(cliques.iter().map(|clique| {
        let weight = clique.iter().map(|&member| terms[member].1).max().unwrap_or(0);
        (model.any(clique.iter().map(|&member| terms[member].0)), weight)
    }));
    grouped.order_by(Ord::cmp);
    let high = grouped.iter().map(|term| term.1).sum();
    if grouped.windows(2).any(|pair| pair[0].0.node() == pair[1].0.node())
        || grouped[0].0.as_constant().is_some()
    {
        return None;
    }
    let terms = grouped.into_iter().map(|(bit, weight)| (Term::Bit(bit), weight)).collect();
    Some((least <= high).then(|| model.node(Node::Sum(Box::new(Sum { terms, low: least, high })))))
}

/// For each term, the others that can't hold with it.
fn conflicts(model: &Model, terms: &[(Bit, i64)]) -> Vec<FxHashSet<usize>> {
    let positions = FxHashMap::from_iter(terms.iter().map(|term| term.0).zip(0..));
    let mut conflicts = vec![FxHashSet::default(); terms.len()];
    for constraint in &model.constraints {
        let Demand::Clause(bits) = &constraint.demand else { continue };
        let exclusive = match bits[..] {
            [one, other] => vec![!one, !other],
            [bit] => match (&model.nodes[bit.node()], lower_bound(model, bit)) {
                (Node::And(parts), _) if bit.is_negated() && parts.len() == 2 => parts.to_vec(),
                // All but one hold.
                (_, Some((terms, least))) if terms.iter().all(|term| term.1 == 1) => {
                    let is_exclusive = least + 1 >= terms.len() as i64;
                    terms.iter().filter(|_| is_exclusive).map(|term| !term.0).collect()
                }
                _ => continue,
            },
            _ => continue,
        };
        let members = Vec::from_iter(exclusive.iter().filter_map(|bit| positions.get(bit)));
        for &&member in &members {
            conflicts[member].extend(members.iter().copied().filter(|&&other| other != member));
        }
    }
    conflicts
}

/// Grows one clique after another, from the terms in order or those with the fewest conflicts left.
fn cover(conflicts: &[FxHashSet<usize>], by_degree: bool) -> Vec<Vec<usize>> {
    let mut degrees = Vec::from_iter(conflicts.iter().map(FxHashSet::len));
    let (mut left, mut cliques) = (Vec::from_iter(0..conflicts.len()), Vec::new());
    while !left.is_empty() {
        let (mut candidates, mut clique) = (left.clone(), Vec::new());
        while let Some(&next) =
            candidates.iter().min_by_key(|&&it| if by_degree { degrees[it] } else { 0 })
        {
            clique.push(next);
            candidates.retain(|other| conflicts[next].contains(other));
            left.retain(|&other| other != next);
            conflicts[next].iter().for_each(|&other| degrees[other] -= 1);
        }
        cliques.push(clique);
    }
    cliques
}
