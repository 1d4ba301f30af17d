//! What the bits of a model say of the answer. Other bits are never spoken of.

use puz_base::ordering::Order;
use puz_language::board::{Place, Value};
use puz_language::program::LayerId;
use puz_language::puzzle::Puzzle;
use puz_solver::model::{Bit, LayerEncoding, Node, ValueEncoding};
use rustc_hash::FxHashMap;

use super::Fact;
use crate::deduce::{Knowledge, Network};
use crate::unknown::{Question, Unknown, unknowns};

pub struct Vocabulary<'a> {
    puzzle: &'a Puzzle,
    network: &'a Network<'a>,
    pub unknowns: Vec<Unknown>,
    /// By node, its unknown.
    numbers: FxHashMap<usize, usize>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(puzzle: &'a Puzzle, network: &'a Network<'a>) -> Self {
        let model = network.model;
        let mut unknowns = unknowns(&puzzle.program, &puzzle.board.layers, model);
        for (encoding, layer) in model.layers.iter().zip((0..).map(LayerId)) {
            let &LayerEncoding::Groups(id) = encoding else { continue };
            let places = &model.graphs[id.index()].places;
            for (node, bit) in model.nodes.iter().zip((0..).map(Bit::of_node)) {
                if let &Node::Together(graph, one, other) = node
                    && graph == id
                    && network.target.settles(bit)
                    && puzzle.program.layers[layer.index()].in_answer
                {
                    let question = Question::Grouped([other, one].map(|it| places[it as usize]));
                    unknowns.push(Unknown {
                        layer,
                        question,
                        options: vec![(bit, Value::Truth(true))],
                    });
                }
            }
        }
        let numbered = unknowns.iter().enumerate();
        let numbers =
            numbered.flat_map(|(at, it)| it.options.iter().map(move |it| (it.0.node(), at)));
        Vocabulary { puzzle, network, numbers: numbers.collect(), unknowns }
    }

    pub fn unknown(&self, bit: Bit) -> Option<&Unknown> {
        Some(&self.unknowns[*self.numbers.get(&bit.node())?])
    }

    /// The least value and the binary digits of a place that has a wide range.
    pub fn digits(&self, layer: LayerId, place: Option<Place>) -> Option<(i64, &'a [Bit])> {
        let LayerEncoding::Values(values) = &self.network.model.layers[layer.index()] else {
            return None;
        };
        let at =
            place.map_or(Some(0), |it| self.puzzle.board.layers[layer.index()].position(it))?;
        let ValueEncoding::Binary { low, digits } = &values[at] else { return None };
        Some((*low, digits))
    }

    /// The number that a binary digit belongs to, and the facts of all its digits, the latest
    /// last, once they are known.
    pub fn whole_number(&self, digit: Bit, known: &Knowledge) -> Option<(i64, Vec<Bit>)> {
        let unknown = self.unknown(digit)?;
        let Question::Digit { place, .. } = unknown.question else { return None };
        let (low, digits) = self.digits(unknown.layer, place)?;
        let fact = |&bit: &Bit| (!known.is_open(bit)).then(|| bit.negated_if(known.is_false(bit)));
        let mut facts: Vec<Bit> = digits.iter().map(fact).collect::<Option<_>>()?;
        let above = digits.iter().rev().fold(0, |sum, &bit| 2 * sum + known.is_true(bit) as i64);
        facts.order_by_key(|&fact| known.time_of(fact));
        Some((low + above, facts))
    }

    /// A wide number is spoken of only as a whole, for which its last digit to be found stands.
    pub fn fact(&self, bit: Bit, known: &Knowledge) -> Option<Fact> {
        let Unknown { layer, question, options } = self.unknown(bit)?;
        let value = |bit: Bit| options.iter().find(|it| it.0 == bit).map(|it| it.1.clone());
        let (question, value, holds) = match (question, value(bit)) {
            (&Question::Digit { place, .. }, _) => {
                let (number, _) =
                    self.whole_number(bit, known).filter(|it| it.1.last() == Some(&bit))?;
                (Question::Value(place), Value::Number(number), true)
            }
            (_, Some(value)) => (question.clone(), value, true),
            (Question::Grouped(_), None) => return None,
            (_, None) => (question.clone(), value(!bit)?, false),
        };
        Some(Fact { layer: *layer, question, value, holds })
    }

    /// Whether it is a part of the answer, and not only a note on the way there.
    pub fn is_written(&self, bit: Bit, known: &Knowledge) -> bool {
        self.network.target.settles(bit)
            && self.unknown(bit).is_some_and(|unknown| match unknown.question {
                Question::Grouped(_) => false,
                Question::Digit { .. } => self.fact(bit, known).is_some(),
                _ => true,
            })
    }

    /// The plainest fact from before `time` that says as much: a cell's value, in place of a value
    /// that it doesn't have.
    pub fn plainest(&self, fact: Bit, time: usize, known: &Knowledge) -> Bit {
        let whole = match self.network.integer_of[fact.node()] {
            Some(id) if fact.is_negated() && self.unknown(fact).is_some() => {
                let mut equals = self.network.model.integers[id.index()].equals.iter().copied();
                equals.find(|&bit| known.is_true(bit))
            }
            _ => self.whole_number(fact, known).and_then(|(_, mut facts)| facts.pop()),
        };
        whole.filter(|&whole| known.was_true(whole, time)).unwrap_or(fact)
    }
}
