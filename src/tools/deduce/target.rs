//! The solution, as bits. It only says which suppositions are worth making, and when to stop.

use puz_language::board::{Filling, Place, Solution, Value};
use puz_language::puzzle::Puzzle;
use puz_solver::model::{Bit, LayerEncoding, Model, Node, ValueEncoding};
use rustc_hash::{FxHashMap, FxHashSet};

use super::knowledge::index;

#[derive(Default)]
pub struct Target {
    /// What must be known for the puzzle to be solved.
    pub goals: Vec<Bit>,
    /// What a person might suppose, and the solution denies.
    pub errors: Vec<Bit>,
    is_error: Vec<bool>,
    /// By bit: whether it settles something that a person would write down.
    settles: Vec<bool>,
    /// By node, where it lies.
    places: Vec<Option<Place>>,
}

impl Target {
    pub fn new(puzzle: &Puzzle, model: &Model, solution: &Solution) -> Target {
        let flags = vec![false; 2 * model.nodes.len()];
        let places = vec![None; model.nodes.len()];
        let mut target =
            Target { is_error: flags.clone(), settles: flags, places, ..Target::default() };
        target.settles[index(Bit::FALSE)] = true;
        for (layer, encoding) in model.layers.iter().enumerate() {
            let in_answer = puzzle.program.layers[layer].in_answer;
            match (encoding, &solution.layers[layer]) {
                (LayerEncoding::Values(encodings), Filling::Values(values)) => {
                    for (at, (encoding, value)) in encodings.iter().zip(values).enumerate() {
                        let place = puzzle.board.layers[layer].places.get(at).copied();
                        target.add_value(model, encoding, value, place, in_answer);
                    }
                }
                (LayerEncoding::Placements(placements), Filling::Parts(parts)) => {
                    let placed = FxHashSet::from_iter(parts.iter());
                    for (bit, part) in placements {
                        let is_placed = placed.contains(part);
                        target.add_bit(*bit, is_placed, part.cells.places().next(), false);
                        target.goals.extend((is_placed && in_answer).then_some(*bit));
                    }
                }
                (LayerEncoding::Groups(id), Filling::Parts(parts)) => {
                    let graph = &model.graphs[id.index()];
                    let cells = parts.iter().enumerate();
                    let cells = cells.flat_map(|(at, it)| it.cells.places().map(move |c| (c, at)));
                    let part_of = FxHashMap::from_iter(cells);
                    let part = |node: u32| part_of.get(&graph.places[node as usize]);
                    let joins = |one, other| part(one).is_some() && part(one) == part(other);
                    let place = |node: u32| Some(graph.places[node as usize]);
                    for (&bit, node) in graph.nodes.iter().zip(0..).filter(|it| *it.0 != Bit::TRUE)
                    {
                        target.add_bit(bit, part(node).is_some(), place(node), in_answer);
                    }
                    for &(one, other, bit) in &graph.edges {
                        target.add_bit(bit, joins(one, other), place(other), in_answer);
                    }
                    for (at, node) in model.nodes.iter().enumerate() {
                        if let &Node::Together(own, one, other) = node
                            && own == *id
                            && model
                                .grid
                                .link_between(
                                    graph.places[one as usize],
                                    graph.places[other as usize],
                                )
                                .is_none()
                        {
                            target.add_bit(Bit::of_node(at), joins(one, other), None, false);
                        }
                    }
                }
                _ => {}
            }
        }
        target
    }

    fn add_value(
        &mut self,
        model: &Model,
        encoding: &ValueEncoding,
        value: &Value,
        place: Option<Place>,
        in_answer: bool,
    ) {
        let number = match *value {
            Value::Symbol(symbol) => symbol.index() as i64,
            _ => value.as_number().unwrap_or(0),
        };
        match encoding {
            ValueEncoding::Truth(bit) => {
                self.add_bit(*bit, *value == Value::Truth(true), place, in_answer)
            }
            ValueEncoding::Number(id) | ValueEncoding::Symbol(id) => {
                let integer = &model.integers[id.index()];
                for (&bit, &own) in integer.equals.iter().zip(&*integer.values) {
                    (self.places[bit.node()], self.settles[index(bit)]) = (place, true);
                    match own == number {
                        true => self.goals.extend(in_answer.then_some(bit)),
                        false => self.add_error(bit),
                    }
                }
            }
            ValueEncoding::Binary { low, digits } => {
                for (power, &digit) in digits.iter().enumerate() {
                    self.add_bit(digit, (number - low) >> power & 1 == 1, place, in_answer);
                }
            }
        }
    }

    /// For a goal, "no" is written down as well as "yes".
    fn add_bit(&mut self, bit: Bit, holds: bool, place: Option<Place>, is_goal: bool) {
        self.places[bit.node()] = place;
        (self.settles[index(bit)], self.settles[index(!bit)]) = (true, is_goal);
        self.goals.extend(is_goal.then_some(bit.negated_if(!holds)));
        self.add_error(bit.negated_if(holds));
    }

    fn add_error(&mut self, bit: Bit) {
        self.errors.push(bit);
        self.is_error[index(bit)] = true;
    }

    pub fn is_error(&self, bit: Bit) -> bool {
        self.is_error[index(bit)]
    }

    pub fn settles(&self, bit: Bit) -> bool {
        self.settles[index(bit)]
    }

    pub fn place_of(&self, bit: Bit) -> Option<Place> {
        self.places[bit.node()]
    }
}
