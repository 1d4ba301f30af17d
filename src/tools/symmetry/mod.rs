//! Finds the turns and reflections that keep a puzzle's board, its clues and its rules.

mod motion;
mod signature;

use rustc_hash::FxHashMap;

use crate::board::{LayerLayout, Part, Place, Value};
use crate::budget::{Budget, Stop};
use crate::lower::plain_search;
use crate::lower::search::Outcome;
use crate::model::{Bit, Graph, LayerEncoding, Model, ValueEncoding};
use crate::puzzle::Puzzle;
use motion::Motion;
use signature::Signatures;

/// A motion of the board, and what it does to the inputs. It moves values, and changes none.
pub struct Symmetry {
    motion: Motion,
    /// For each node; only inputs move.
    images: Vec<u32>,
}

/// The motions that permute the answer's inputs, without the identity. They may change the rules.
pub fn candidates(puzzle: &Puzzle, model: &Model) -> Vec<Symmetry> {
    let motions = Motion::keeping_outline(&puzzle.board).into_iter();
    motions.filter_map(|motion| Symmetry::new(puzzle, model, motion)).collect()
}

/// The symmetries of the puzzle, without the identity.
///
/// Most often the constraints plainly map onto each other. But a rule may read the board in one
/// direction and still mean the same in the other, so in doubt the solutions decide.
pub fn group(puzzle: &Puzzle, model: &Model, budget: &Budget) -> Result<Vec<Symmetry>, Stop> {
    let mut signatures = Signatures::new(puzzle, model);
    let (mut group, mut doubtful) = (Vec::new(), Vec::new());
    let original = signatures.of(None, budget)?;
    for symmetry in candidates(puzzle, model) {
        if symmetry.motion.keeps_clues(&puzzle.board) {
            let is_plain = signatures.of(Some(&symmetry), budget)? == original;
            if is_plain { &mut group } else { &mut doubtful }.push(symmetry);
        }
    }
    if !doubtful.is_empty() {
        refute(&mut doubtful, model, budget)?;
    }
    group.append(&mut doubtful);
    Ok(group)
}

/// Removes those that map some solution onto something that is none.
fn refute(symmetries: &mut Vec<Symmetry>, model: &Model, budget: &Budget) -> Result<(), Stop> {
    let mut judge = plain_search(model, budget)?;
    let mut stop = None;
    plain_search(model, budget)?.enumerate(&[], budget, &mut |holds| {
        symmetries.retain(|symmetry| {
            let moved = |&bit: &Bit| symmetry.image(bit).negated_if(!holds(bit));
            let image: Vec<Bit> = model.answer.iter().map(moved).collect();
            let outcome = judge.solve(&image, budget, None);
            stop = stop.or(outcome.err());
            outcome == Ok(Outcome::Satisfied)
        });
        stop.is_none() && !symmetries.is_empty()
    })?;
    stop.map_or(Ok(()), Err)
}

impl Symmetry {
    fn new(puzzle: &Puzzle, model: &Model, motion: Motion) -> Option<Symmetry> {
        let mut symmetry = Symmetry { motion, images: (0..model.nodes.len() as u32).collect() };
        let layers = puzzle.program.layers.iter().zip(&puzzle.board.layers);
        for ((layer, layout), encoding) in layers.zip(&model.layers) {
            let pairs = match encoding {
                LayerEncoding::Values(values) => move_values(model, motion, layout, values),
                LayerEncoding::Placements(parts) => move_parts(motion, parts),
                LayerEncoding::Groups(graph) => move_edges(motion, &model.graphs[graph.index()]),
            };
            // A helper that can't move stays where it is.
            if pairs.is_none() && layer.in_answer {
                return None;
            }
            for (bit, image) in pairs.unwrap_or_default() {
                if bit.as_constant() != image.as_constant() {
                    return None;
                }
                symmetry.images[bit.node()] = image.node() as u32;
            }
        }
        Some(symmetry)
    }

    pub fn image(&self, bit: Bit) -> Bit {
        Bit::of_node(self.images[bit.node()] as usize).negated_if(bit.is_negated())
    }

    /// Whether the solution, as seen through this symmetry, comes earlier in a fixed order.
    pub fn lessens(&self, model: &Model, holds: &dyn Fn(Bit) -> bool) -> bool {
        let moved = model.answer.iter().map(|&bit| holds(self.image(bit)));
        moved.gt(model.answer.iter().map(|&bit| holds(bit)))
    }
}

/// Inputs, each with its image.
type Pairs = Option<Vec<(Bit, Bit)>>;

fn move_values(
    model: &Model,
    motion: Motion,
    layout: &LayerLayout,
    values: &[ValueEncoding],
) -> Pairs {
    let mut pairs = Vec::new();
    for (value, &place) in values.iter().zip(&layout.places) {
        use ValueEncoding::{Binary, Number, Symbol, Truth};
        match (value, &values[layout.position(motion.place(place))?]) {
            (Truth(bit), Truth(image)) => pairs.push((*bit, *image)),
            (Number(one), Number(other)) | (Symbol(one), Symbol(other)) => {
                let [one, other] = [one, other].map(|id| &model.integers[id.index()]);
                (one.values == other.values).then_some(())?;
                pairs.extend(one.equals.iter().copied().zip(other.equals.iter().copied()));
            }
            (Binary { digits, .. }, Binary { digits: images, .. }) => {
                pairs.extend(digits.iter().copied().zip(images.iter().copied()));
            }
            _ => return None,
        }
    }
    Some(pairs)
}

/// Parts are matched by what they cover and carry, so a piece may become its mirror image's twin.
fn move_parts(motion: Motion, parts: &[(Bit, Part)]) -> Pairs {
    let sorted = |motion: Option<Motion>| {
        let place = |place: Place| motion.map_or(place, |motion| motion.place(place));
        let mut alike = FxHashMap::<_, smallvec::SmallVec<[_; 1]>>::default();
        alike.reserve(parts.len());
        for (bit, part) in parts {
            let mut cells: smallvec::SmallVec<[Place; 6]> =
                part.cells.places().map(place).collect();
            cells.sort_unstable();
            let carry = |(at, clue): &(Place, Value)| {
                (place(*at), motion.map_or_else(|| clue.clone(), |motion| motion.value(clue)))
            };
            let mut carried: Vec<_> = part.carried.iter().map(carry).collect();
            carried.sort_unstable_by_key(|&(place, _)| place);
            let twins = alike.entry((cells, carried)).or_default();
            twins.push((part.piece, *bit));
            twins.sort_unstable();
        }
        alike
    };
    let originals = sorted(None);
    let mut pairs = Vec::with_capacity(parts.len());
    for (look, twins) in sorted(Some(motion)) {
        let images = originals.get(&look).filter(|images| images.len() == twins.len())?;
        pairs.extend(twins.iter().zip(images).map(|(twin, image)| (twin.1, image.1)));
    }
    Some(pairs)
}

fn move_edges(motion: Motion, graph: &Graph) -> Pairs {
    let node = |node: u32| graph.places.binary_search(&motion.place(graph.places[node as usize]));
    let mut pairs = Vec::new();
    for (from, &bit) in (0..).zip(&graph.nodes) {
        pairs.push((bit, graph.nodes[node(from).ok()?]));
    }
    for &(first, second, bit) in &graph.edges {
        let (first, second) = (node(first).ok()? as u32, node(second).ok()? as u32);
        let ends = (first.min(second), first.max(second));
        let image = graph.edges.binary_search_by_key(&ends, |edge| (edge.0, edge.1)).ok()?;
        pairs.push((bit, graph.edges[image].2));
    }
    Some(pairs)
}
