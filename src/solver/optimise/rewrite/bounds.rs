//! Infers, before grounding, what the rules allow a part or a group to be.
//!
//! Each rule about every part, or about the part of every cell, is tried on ranges of sizes and
//! sides. Sound because a range is ruled out only where the rule is false for all of it.

use puz_language::board::Value;
use puz_language::eval::Evaluator;
use puz_language::program::{
    Builtin, Expression, ExpressionKind as Kind, Iteration, LayerContent, LayerId, Literal, RuleId,
    Shapes, Type,
};

use super::intervals::{Abstract, Interpreter, Interval, Supposed};
use super::reader::Reader;
use super::term;
use crate::model::Cause;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "bounds-on-parts",
    summary: "works out how large and of what shape a part can be",
    preserves: Preserves::SOLUTIONS,
};

/// No larger bound on a size or a tally is looked for, as nothing would be made of it.
const LARGEST_BOUND: usize = 6;

/// What one rule says of some parts.
#[derive(Debug)]
pub struct Bounds {
    pub cause: Cause,
    /// A tiling, or the `groups` of a graph.
    pub parts: Expression,
    /// If set, this holds only of the parts that have one of these places.
    pub places: Option<Expression>,
    /// The sizes that are left, if they are all small.
    pub sizes: Option<Vec<usize>>,
    /// The heights and widths that are left, if only rectangles are.
    pub rectangles: Option<Vec<[usize; 2]>>,
    /// Whether the rule says no more than that every part is a rectangle.
    pub is_only_rectangles: bool,
    pub tallies: Vec<Tally>,
    /// How many parts there are.
    pub count: Option<i64>,
}

/// Bounds on a part's total of some weight, provided that no cell's is negative or undefined.
#[derive(Debug)]
pub struct Tally {
    /// A known condition or number, whose one local is the cell.
    pub weight: Expression,
    pub least: usize,
    pub most: Option<usize>,
}

impl Bounds {
    /// Bounds that say nothing yet.
    pub fn new(cause: Cause, parts: Expression) -> Bounds {
        let (places, sizes, rectangles, is_only_rectangles, tallies, count) = Default::default();
        Bounds { cause, parts, places, sizes, rectangles, is_only_rectangles, tallies, count }
    }

    /// Whether these hold of every part of the tiling `layer`.
    pub fn are_of_tiling(&self, layer: LayerId) -> bool {
        self.places.is_none() && matches!(self.parts.kind, Kind::Layer(bounded) if bounded == layer)
    }

    pub fn rule(&self) -> Option<RuleId> {
        if let Cause::Rule { rule, .. } = self.cause { Some(rule) } else { None }
    }

    /// Without `places`, if those are plainly all that the parts can have.
    fn widened(mut self, reader: &Reader, evaluator: &Evaluator) -> Bounds {
        self.is_only_rectangles &= reader.is_total(&self.parts);
        let Some(places) = &self.places else { return self };
        // A rule about a place that is in no part says something of the empty list too.
        let (covers, is_exact) = match &self.parts.kind {
            Kind::Builtin(_, graph) => [reader.same(places, &graph[0], 0); 2].into(),
            Kind::Layer(layer) if let Ok(Value::List(list)) = evaluator.evaluate(places, &[]) => {
                let cells = &reader.board.layers[layer.index()].places;
                let covers = !places.reads_unknowns
                    && cells.iter().all(|&cell| list.position(&Value::Place(cell)).is_some());
                let content = &reader.program.layers[layer.index()].content;
                let is_exact = matches!(content, LayerContent::Tiling { exact: true, .. });
                (covers, covers && is_exact && list.len() == cells.len())
            }
            _ => (false, false),
        };
        self.is_only_rectangles &= is_exact;
        self.places = self.places.filter(|_| !covers);
        self
    }
}

/// The bounds that follow from `condition`, which has no locals and must hold.
pub fn infer(
    reader: &Reader,
    evaluator: &Evaluator,
    rule: RuleId,
    condition: &Expression,
) -> Option<Bounds> {
    let cause = Cause::Rule { rule, mark: None };
    if let Some(sides) = term::equated(condition) {
        return sides.into_iter().find_map(|(count, number)| {
            let parts =
                reader.argument(count, Builtin::Count, 0).filter(|it| reader.is_parts(it))?;
            let count = evaluator
                .evaluate(number, &[])
                .ok()
                .filter(|_| !number.reads_unknowns)?
                .as_number();
            Some(Bounds { count, ..Bounds::new(cause, parts) })
        });
    }
    let (list, body) = term::iteration(condition, Iteration::Every)?;
    let list = reader.view(list, 0).into_owned();
    let infer = |parts, places, body| {
        let subject = if Option::is_some(&parts) { Abstract::Part } else { Abstract::Member };
        let interpreter = Interpreter::new(reader, evaluator, parts);
        Inference { reader, interpreter, condition: body, subject }
            .run(cause, places)
            .map(|bounds| bounds.widened(reader, evaluator))
    };
    if reader.is_parts(&list) {
        return infer(Some(list), None, body);
    }
    super::speaks_of_parts(reader.program, body).then_some(())?;
    infer(None, Some(list.clone()), body).or_else(|| {
        let Kind::Or(alternatives) = &body.kind else { return None };
        let (last, guards) = alternatives.split_last()?;
        let unguarded = match guards {
            [Expression { kind: Kind::Not(guard), .. }] => Expression::clone(guard),
            _ => term::not(term::any(guards.to_vec(), body.span)),
        };
        infer(None, Some(term::iterate(Iteration::Where, list, unguarded)), last)
    })
}

struct Inference<'r> {
    reader: &'r Reader<'r>,
    interpreter: Interpreter<'r>,
    condition: &'r Expression,
    subject: Abstract,
}

impl Inference<'_> {
    fn judge(&mut self, supposed: Supposed) -> Option<bool> {
        self.interpreter.judge(self.condition, &self.subject, supposed)
    }

    fn rules_out(&mut self, supposed: Supposed) -> bool {
        self.judge(supposed) == Some(false)
    }

    fn run(mut self, cause: Cause, places: Option<Expression>) -> Option<Bounds> {
        let mut any =
            Supposed { size: Interval::new(1, u32::MAX as usize), sides: None, tally: None };
        self.judge(any);
        let parts = self.interpreter.parts.clone()?;
        let tallies =
            (0..self.interpreter.weights.len()).filter_map(|index| self.tally(any, index));
        let tallies = tallies.collect();
        let mut bounds = Bounds { places, tallies, ..Bounds::new(cause, parts) };
        if self.interpreter.has_measured && !self.has_free_shapes(&bounds.parts) {
            let weight =
                term::make(Kind::Literal(Literal::Truth(true)), Type::Truth, self.condition.span);
            let most = self.largest_size(any);
            bounds.tallies.extend(most.is_some().then_some(Tally { weight, least: 0, most }));
        } else if self.interpreter.has_measured {
            if self.reader.is_on_squares(&bounds.parts, 0) {
                let sides = self.reader.sides();
                any.sides = Some(sides.map(|side| Interval::new(1, side)));
                self.rectangles(sides, &mut bounds);
            }
            bounds.sizes = self.sizes(any);
        }
        (bounds.sizes.is_some() || bounds.rectangles.is_some() || !bounds.tallies.is_empty())
            .then_some(bounds)
    }

    fn has_free_shapes(&self, parts: &Expression) -> bool {
        let Kind::Layer(layer) = parts.kind else { return true };
        let content = &self.reader.program.layers[layer.index()].content;
        matches!(content, LayerContent::Tiling { shapes: Shapes::Free, .. })
    }

    fn tally(&mut self, any: Supposed, index: usize) -> Option<Tally> {
        let within = |low, high| Supposed { tally: Some((index, Interval::new(low, high))), ..any };
        let least = (0..LARGEST_BOUND).find(|&total| !self.rules_out(within(total, total)))?;
        let above = |most| Interval::at_least(most + 1);
        let most = (least..=LARGEST_BOUND)
            .find(|&most| self.rules_out(Supposed { tally: Some((index, above(most))), ..any }));
        let weight = self.interpreter.weights[index].clone();
        (least > 0 || most.is_some()).then_some(Tally { weight, least, most })
    }

    /// A bound on the size, within a factor of two of the best that can be shown.
    fn largest_size(&mut self, any: Supposed) -> Option<usize> {
        let above =
            |most: usize| Supposed { size: Interval::new(most + 1, u32::MAX as usize), ..any };
        (0..16).map(|power| 1 << power).find(|&most| self.rules_out(above(most)))
    }

    fn sizes(&mut self, any: Supposed) -> Option<Vec<usize>> {
        let beyond = |most: usize, all: Interval| Interval::new(most + 1, all.high as usize);
        let by_size = (0..=LARGEST_BOUND)
            .find(|&most| self.rules_out(Supposed { size: beyond(most, any.size), ..any }));
        let most = by_size.or_else(|| {
            let [height, width] = [0, 1].map(|axis| {
                let mut sides = any.sides?;
                let all = sides[axis];
                (1..=LARGEST_BOUND).find(|&most| {
                    sides[axis] = beyond(most, all);
                    most as i64 >= all.high
                        || self.rules_out(Supposed { sides: Some(sides), ..any })
                })
            });
            Some(height? * width?).filter(|&area| area <= LARGEST_BOUND)
        })?;
        let exactly = |size| Supposed { size: Interval::new(size, size), ..any };
        Some((1..=most).filter(|&size| !self.rules_out(exactly(size))).collect())
    }

    fn rectangles(&mut self, [rows, columns]: [usize; 2], bounds: &mut Bounds) {
        let boxes = (1..=rows).flat_map(|height| (1..=columns).map(move |width| [height, width]));
        let boxed = |sides: [usize; 2], low, high| Supposed {
            size: Interval::new(low, high),
            sides: Some(sides.map(|side| Interval::new(side, side))),
            tally: None,
        };
        // A connected set that spans a box has at least a row and a column's worth of cells.
        for [height, width] in boxes.clone().filter(|sides| !sides.contains(&1)) {
            if !self.rules_out(boxed([height, width], height + width - 1, height * width - 1)) {
                return;
            }
        }
        let (mut left, mut all_hold) = (Vec::new(), true);
        for sides @ [height, width] in boxes {
            let truth = self.judge(boxed(sides, height * width, height * width));
            all_hold &= truth == Some(true);
            left.extend((truth != Some(false)).then_some(sides));
        }
        bounds.rectangles = Some(left);
        bounds.is_only_rectangles = all_hold;
    }
}
