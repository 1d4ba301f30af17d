//! If there are as many kinds of part as parts, and no kind is used twice, then each is used.
//!
//! When each placement of a tiling lies in equally many exactly-ones, counting those both ways gives
//! the number that are placed. Sets with at most one, which share out the placements and are just as
//! many, then each have one.

use puz_base::budget::Stop;
use puz_language::board::Part;
use rustc_hash::FxHashMap;

use super::Simplifier;
use super::facts::{Cardinality, clauses};
use crate::model::{Bit, LayerEncoding, Model};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "every-kind-is-used",
    summary: "parts that all differ, and are as many as their kinds, use each kind",
    preserves: Preserves::ANY_CLUES,
};

/// Some placements of which at most one is placed, and the constraint that says so.
type Kind = (Vec<Bit>, usize);

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    let layers = even_tilings(model).filter_map(|all| kinds(model, all.iter().map(|it| it.0)));
    for (kinds, lone) in Vec::from_iter(layers) {
        let origin = simplifier.record(kinds[0].1);
        lone.into_iter().for_each(|bit| simplifier.add_clause([bit], origin));
        for (bits, constraint) in kinds {
            let once = simplifier.model.count_between(&bits, 1, 1);
            simplifier.add_clause([once], simplifier.origin(constraint));
            simplifier.remove(constraint);
        }
    }
    Ok(())
}

/// Whether parts of one size must cover some cell.
pub fn may_apply(model: &Model) -> bool {
    even_tilings(model).filter_map(<[_]>::first).any(|(placement, _)| {
        let mut counts = clauses(model).filter_map(|(_, clause)| Cardinality::of(model, clause));
        counts.any(|count| (count.low, count.high) == (1, 1) && count.bits.contains(placement))
    })
}

/// The placements of each tiling whose parts all have one size.
fn even_tilings(model: &Model) -> impl Iterator<Item = &[(Bit, Part)]> {
    let tilings = model.layers.iter().filter_map(|layer| match layer {
        LayerEncoding::Placements(all) => Some(&all[..]),
        _ => None,
    });
    tilings.filter(|all| all.iter().all(|it| it.1.cells.len() == all[0].1.cells.len()))
}

/// The kinds, and the placements that are of none, if together they are as many as the parts.
fn kinds(model: &Model, placements: impl Iterator<Item = Bit>) -> Option<(Vec<Kind>, Vec<Bit>)> {
    // For each placement, the exactly-ones that it lies in, and whether it is of a kind.
    let mut uses = FxHashMap::from_iter(placements.map(|bit| (bit, (0, false))));
    let (mut items, mut kinds) = (0, Vec::new());
    for (constraint, clause) in clauses(model) {
        let count = Cardinality::of(model, clause).filter(|it| it.high == 1);
        let Some(Cardinality { bits, low, .. }) = count else { continue };
        if !bits.iter().all(|bit| uses.contains_key(bit)) {
            continue;
        } else if low == 1 {
            items += 1;
            bits.iter().for_each(|bit| uses.entry(*bit).or_default().0 += 1);
        } else if bits.iter().all(|bit| !uses[bit].1) {
            bits.iter().for_each(|bit| uses.entry(*bit).or_default().1 = true);
            kinds.push((bits.into_vec(), constraint));
        }
    }
    let size = uses.values().next()?.0;
    let mut lone = Vec::from_iter(uses.iter().filter(|it| !it.1.1).map(|it| *it.0));
    lone.sort_unstable();
    let is_tight = size > 0 && items == size * (kinds.len() + lone.len());
    (is_tight && !kinds.is_empty() && uses.values().all(|it| it.0 == size)).then_some((kinds, lone))
}

#[test]
fn keeps_the_solutions() {
    use puz_language::board::Place;
    super::testing::check((&REWRITE, apply), |case| {
        let dominoes = [[0, 1], [1, 2], [3, 4], [4, 5], [0, 3], [1, 4], [2, 5]];
        let bits = dominoes.map(|_| case.input());
        let part = |cells: [usize; 2]| Part {
            cells: cells.into_iter().map(|at| Place::cell(at / 3, at % 3)).collect(),
            piece: None,
            carried: Vec::new(),
        };
        let placements = bits.into_iter().zip(dominoes.map(part)).collect();
        case.model.layers.push(LayerEncoding::Placements(placements));
        let kinds = bits.map(|_| case.random.usize(..4));
        let mut bound = |is_in: &dyn Fn(usize) -> bool, low| {
            let set = Vec::from_iter((0..bits.len()).filter(|&at| is_in(at)).map(|at| bits[at]));
            let bound = case.model.count_between(&set, low, 1);
            case.mostly([bound]);
        };
        (0..6).for_each(|cell| bound(&|at| dominoes[at].contains(&cell), 1));
        (0..4).for_each(|kind| bound(&|at| kinds[at] == kind, 0));
    });
}
