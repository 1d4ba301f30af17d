//! The turns and reflections that keep a puzzle's board, its clues and its rules.

mod group;
mod motion;
mod readings;
mod renaming;
mod signature;
#[cfg(test)]
mod tests;

pub use group::group;
use motion::Motion;
use puz_base::ordering::Order;
use puz_language::board::{LayerLayout, Part, Place, Value};
use puz_language::puzzle::Puzzle;
use puz_solver::model::{Bit, Graph, LayerEncoding, Model, ValueEncoding};
use renaming::Renaming;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A motion of the board, and what it does to the inputs.
pub struct Symmetry<'a> {
    motion: Motion<'a>,
    /// One for each layer.
    renamings: Vec<Renaming>,
    /// For each node; only inputs move.
    images: Vec<Bit>,
}

/// The motions that permute the answer's inputs, without the identity. They rename no value, and
/// may change the rules.
pub fn candidates<'a>(puzzle: &'a Puzzle, model: &Model) -> Vec<Symmetry<'a>> {
    let unchanged = || vec![Renaming::new(); model.layers.len()];
    // A wrapped board has motions for each of its cells, which cost more to find than they save.
    let motions = (!puzzle.board.wraps()).then(|| Motion::of_board(&puzzle.board));
    let motions = motions.flatten().into_iter().flatten();
    motions.filter_map(|motion| Symmetry::new(puzzle, model, motion, unchanged())).collect()
}

impl<'a> Symmetry<'a> {
    fn new(
        puzzle: &Puzzle,
        model: &Model,
        motion: Motion<'a>,
        renamings: Vec<Renaming>,
    ) -> Option<Symmetry<'a>> {
        let mut images: Vec<Bit> = (0..model.nodes.len()).map(Bit::of_node).collect();
        for (index, (encoding, renaming)) in model.layers.iter().zip(&renamings).enumerate() {
            let pairs = match encoding {
                LayerEncoding::Values(values) => {
                    move_values(model, motion, renaming, &puzzle.board.layers[index], values)
                }
                LayerEncoding::Placements(parts) => move_parts(motion, parts),
                LayerEncoding::Groups(graph) => move_edges(motion, &model.graphs[graph.index()]),
            };
            // A helper that can't move stays where it is.
            if pairs.is_none() && puzzle.program.layers[index].in_answer {
                return None;
            }
            for (bit, image) in pairs.unwrap_or_default() {
                if bit.as_constant() != image.as_constant() {
                    return None;
                }
                images[bit.node()] = image.negated_if(bit.is_negated());
            }
        }
        Some(Symmetry { motion, renamings, images })
    }

    pub fn image(&self, bit: Bit) -> Bit {
        self.images[bit.node()].negated_if(bit.is_negated())
    }

    /// Whether the solution, as seen through this symmetry, comes earlier in a fixed order.
    pub fn lessens(&self, model: &Model, holds: &dyn Fn(Bit) -> bool) -> bool {
        let moved = model.answer.iter().map(|&bit| holds(self.image(bit)));
        moved.gt(model.answer.iter().map(|&bit| holds(bit)))
    }

    fn renamed_layer(&self) -> Option<usize> {
        self.renamings.iter().position(|renaming| !renaming.is_empty())
    }
}

/// Inputs, each with its image.
type Pairs = Option<Vec<(Bit, Bit)>>;

fn move_values(
    model: &Model,
    motion: Motion,
    renaming: &Renaming,
    layout: &LayerLayout,
    values: &[ValueEncoding],
) -> Pairs {
    let code = |value: &Value| match *value {
        Value::Symbol(symbol) => Some(i64::from(symbol.0)),
        _ => value.as_number(),
    };
    let renamed = |number: i64| {
        let change = renaming.iter().find(|(from, _)| code(from) == Some(number));
        change.map_or(Some(number), |(_, to)| code(to))
    };
    let mut pairs = Vec::new();
    for (at, value) in values.iter().enumerate() {
        use ValueEncoding::{Binary, Number, Symbol, Truth};
        let place = layout.places.get(at);
        let target = place.map_or(Some(at), |&place| layout.position(motion.place(place)))?;
        match (value, &values[target]) {
            (Truth(bit), Truth(image)) => {
                pairs.push((*bit, image.negated_if(!renaming.is_empty())))
            }
            (Number(one), Number(other)) | (Symbol(one), Symbol(other)) => {
                let [one, other] = [one, other].map(|id| &model.integers[id.index()]);
                (one.values.len() == other.values.len()).then_some(())?;
                for (&number, &bit) in one.values.iter().zip(&one.equals) {
                    let image = other.values.binary_search(&renamed(number)?).ok()?;
                    pairs.push((bit, other.equals[image]));
                }
            }
            (Binary { digits, .. }, Binary { digits: images, .. }) if renaming.is_empty() => {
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
        let mut alike = FxHashMap::<_, SmallVec<[_; 1]>>::default();
        alike.reserve(parts.len());
        for (bit, part) in parts {
            let mut cells: SmallVec<[Place; 6]> = part.cells.places().map(place).collect();
            cells.sort_unstable();
            let carry = |(at, clue): &(Place, Value)| {
                (place(*at), motion.map_or_else(|| clue.clone(), |motion| motion.value(clue)))
            };
            let mut carried: Vec<_> = part.carried.iter().map(carry).collect();
            carried.order_by_key(|&(place, _)| place);
            let twins = alike.entry((cells, carried)).or_default();
            twins.push((part.piece, *bit));
            twins.order_by_key(|&twin| twin);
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
