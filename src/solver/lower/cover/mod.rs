//! Recognises an exact cover in a model.
//!
//! Each input is an option. Each constraint that bounds how many of some inputs hold is an item.

mod bounds;
mod dlx;

use bounds::Bounds;
pub use dlx::dlx_text;
use puz_base::budget::{Budget, Stop};
use puz_base::ordering::Order;
use puz_engine::cover::{Entry, Item, Permutation, Problem, Rows};
use puz_language::board::Place;
use puz_language::program::{LayerId, Role, RuleId};
use puz_language::puzzle::Puzzle;

use crate::model::{Bit, Cause, IntegerId, LayerEncoding, Model, Node, OriginId, ValueEncoding};

/// How hard to try.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Only what exact cover is good at.
    Natural,
    /// Also any clause of inputs, and any relation between two integers.
    Widest,
}

/// What exact cover can't hold.
#[derive(Clone, Copy, Debug)]
pub struct Refusal(pub Cause);

/// What an item stands for.
#[derive(Clone, Copy)]
enum Source {
    /// An integer has one value.
    Integer(IntegerId),
    Constraint(OriginId),
    /// An input may hold or not.
    Input,
}

pub struct Cover {
    pub problem: Problem,
    /// For each option, the input that it makes true. One that is negated makes its input false.
    options: Vec<Bit>,
    /// For each bit, negated ones too, its option or `NO_OPTION`.
    option_of: Vec<u32>,
    sources: Vec<Source>,
}

const NO_OPTION: u32 = u32::MAX;

/// A number for each bit, for tables.
fn slot(bit: Bit) -> usize {
    2 * bit.node() + bit.is_negated() as usize
}

impl Cover {
    pub fn new(
        puzzle: &Puzzle,
        model: &Model,
        reach: Reach,
        budget: &Budget,
    ) -> Result<Result<Cover, Refusal>, Stop> {
        let program = &puzzle.program;
        // Solutions that differ only in a helper are one solution, which a cover would count twice.
        if let Some(helper) = program.layers.iter().position(|layer| !layer.in_answer) {
            return Ok(Err(Refusal(Cause::Layer(LayerId(helper as u32)))));
        }
        let cause = |origin: OriginId| model.origins[origin.index()].cause;
        let is_lemma = |origin| {
            let role = |rule: RuleId| program.rules[rule.index()].role;
            matches!(cause(origin), Cause::Rule { rule, .. } if role(rule) == Role::Lemma)
        };
        let rules = || model.constraints.iter().filter(|constraint| !is_lemma(constraint.origin));
        // A quick look comes first, as most puzzles are no cover.
        let mut misfits = rules().filter(|rule| !bounds::might_hold(model, &rule.demand, reach));
        if let Some(first) = misfits.next() {
            let mut causes = [first].into_iter().chain(misfits).map(|misfit| cause(misfit.origin));
            return Ok(Err(Refusal(
                causes.find(|&cause| cause != Cause::Definition).unwrap_or(Cause::Definition),
            )));
        }
        let mut bounds = Bounds::new(model, reach);
        for (index, constraint) in rules().enumerate() {
            if index % 256 == 0 {
                budget.check()?;
            }
            if bounds.add(constraint).is_none() {
                return Ok(Err(Refusal(cause(constraint.origin))));
            }
        }
        let mut is_answer = vec![false; model.nodes.len()];
        model.answer.iter().for_each(|bit| is_answer[bit.node()] = true);
        let is_hidden = |(node, known): (&Node, bool)| matches!(node, Node::Input) && !known;
        if model.nodes.iter().zip(is_answer).any(is_hidden) {
            return Ok(Err(Refusal(Cause::Definition)));
        }
        budget.check()?;
        Ok(Ok(Cover::assemble(puzzle, model, bounds)))
    }

    fn assemble(puzzle: &Puzzle, model: &Model, mut bounds: Bounds) -> Cover {
        bounds.finish();
        let Bounds { members, items, sources, is_banned, is_option, .. } = bounds;
        let bits =
            (0..model.nodes.len()).flat_map(|node| [Bit::of_node(node), !Bit::of_node(node)]);
        let options: Vec<Bit> =
            bits.filter(|&bit| is_option[slot(bit)] && !is_banned[slot(bit)]).collect();
        let mut option_of = vec![NO_OPTION; 2 * model.nodes.len()];
        (0..).zip(&options).for_each(|(option, &bit)| option_of[slot(bit)] = option);

        // A count sweeps the items in order, and its cost grows with the length of the front.
        let places = integer_places(puzzle, model);
        let is_wide = puzzle.board.width > puzzle.board.height;
        let position = |&item: &usize| {
            let place = match sources[item] {
                Source::Integer(integer) => places[integer.index()],
                Source::Constraint(origin) => match &model.origins[origin.index()].places[..] {
                    [only] => only.as_place(),
                    _ => None,
                },
                Source::Input => None,
            };
            place.map_or((i32::MAX, 0), |Place { y, x, .. }| if is_wide { (x, y) } else { (y, x) })
        };
        let live = |item: usize| {
            members[item].iter().map(|&bit| option_of[slot(bit)]).filter(|&o| o != NO_OPTION)
        };
        let matters = |&item: &usize| {
            items[item].low() > 0 || live(item).nth(items[item].high() as usize).is_some()
        };
        let mut order: Vec<usize> = (0..items.len()).filter(matters).collect();
        order.order_by_key(position);

        let mut problem = Problem::default();
        problem.items = order.iter().map(|&item| items[item]).collect();
        let mut sources: Vec<Source> = order.iter().map(|&item| sources[item]).collect();
        let entries = (order.iter().zip(0..))
            .flat_map(|(&old, item)| live(old).map(move |option| (option, Entry::plain(item))));
        for entries in Rows::gather(options.len(), entries).iter() {
            let is_secondary =
                |entry: &Entry| problem.items[entry.item as usize] == Item::Secondary;
            let own = entries.iter().all(is_secondary).then(|| {
                sources.push(Source::Input);
                Entry::plain(problem.add_item(Item::Primary { low: 0, high: 1 }))
            });
            problem.add_option(entries.iter().copied().chain(own));
        }
        Cover { problem, options, option_of, sources }
    }

    /// The values of the inputs when `chosen` are the options taken.
    pub fn inputs(&self, chosen: &[u32]) -> impl Fn(Bit) -> bool + use<> {
        let mut holds = vec![false; self.option_of.len() / 2];
        for bit in chosen.iter().map(|&option| self.options[option as usize]) {
            holds[bit.node()] = !bit.is_negated();
        }
        move |bit| holds[bit.node()] != bit.is_negated()
    }

    /// What a permutation of the inputs does to the options, if it keeps them options.
    pub fn permutation(&self, image: impl Fn(Bit) -> Bit) -> Option<Permutation> {
        let option = |&bit| Some(self.option_of[slot(image(bit))]).filter(|&o| o != NO_OPTION);
        self.options.iter().map(option).collect()
    }
}

/// For each integer, the place whose value it is.
fn integer_places(puzzle: &Puzzle, model: &Model) -> Vec<Option<Place>> {
    let mut places = vec![None; model.integers.len()];
    for (encoding, layout) in model.layers.iter().zip(&puzzle.board.layers) {
        let LayerEncoding::Values(values) = encoding else { continue };
        for (value, &place) in values.iter().zip(&layout.places) {
            if let ValueEncoding::Number(integer) | ValueEncoding::Symbol(integer) = value {
                places[integer.index()] = Some(place);
            }
        }
    }
    places
}
