//! The pass on the rules, between reading the board and grounding.
//!
//! First the rules are brought to normal forms, by small equivalences that are tried from the leaves
//! up until none applies. Then the normal forms are analysed: what a part can be, which encoding suits
//! each tiling, and which loops can use an index. Rules keep their numbers and their sentences.

mod all_pairs;
mod bounding_box;
mod bounds;
mod covered;
mod distinct;
mod each_part;
mod equal_labels;
mod group_union;
mod intervals;
pub mod join;
mod marked;
mod members;
mod negation;
mod one_group;
mod others;
mod own_colour;
mod own_part;
mod part_of_place;
mod parts;
mod print;
mod quantifier;
pub mod ranks;
mod reader;
mod rectangle;
mod size_layer;
pub mod term;
#[cfg(test)]
mod tests;
mod tiling;
mod touching_parts;
mod walled;
mod within_part;

pub use bounds::Bounds;
pub use parts::speaks_of_parts;
use puz_base::budget::Budget;
use puz_language::board::Board;
use puz_language::eval::Evaluator;
use puz_language::program::{
    Expression, ExpressionKind as Kind, LayerContent, LayerId, Program, Role, Rule, RuleId, Shapes,
};
use reader::Reader;
pub use size_layer::SizeLayer;
pub use walled::{walled_groups, with_tilings};

use super::{Optimiser, Rewrite};

/// Gives what an expression at some depth becomes, if it has the form that the rewrite is for.
type Equivalence = fn(&Reader, &Expression, u32) -> Option<Expression>;

static EQUIVALENCES: [(&Rewrite, Equivalence); 17] = [
    (&negation::REWRITE, negation::apply),
    (&quantifier::REWRITE, quantifier::apply),
    (&distinct::REWRITE, distinct::apply),
    (&covered::REWRITE, covered::apply),
    (&one_group::REWRITE, one_group::apply),
    (&all_pairs::REWRITE, all_pairs::apply),
    (&equal_labels::REWRITE, equal_labels::apply),
    (&group_union::REWRITE, group_union::apply),
    (&others::REWRITE, others::apply),
    (&within_part::REWRITE, within_part::apply),
    (&part_of_place::REWRITE, part_of_place::apply),
    (&marked::REWRITE, marked::apply),
    (&touching_parts::REWRITE, touching_parts::apply),
    (&own_part::REWRITE, own_part::apply),
    (&rectangle::REWRITE, rectangle::apply),
    (&each_part::REWRITE, each_part::apply),
    (&members::REWRITE, members::apply),
];

/// These are also tried before the inner loop of two has been rewritten by itself.
static OUTERMOST_FIRST: [(&Rewrite, Equivalence); 3] = [
    (&own_colour::REWRITE, own_colour::apply),
    (&all_pairs::REWRITE, all_pairs::apply),
    (&marked::REWRITE, marked::apply),
];

/// The most nodes that rewrites may make in all. Past that the rules are left as they then are.
const MOST_NODES_MADE: usize = 200_000;

pub struct Rewritten {
    pub program: Program,
    pub plan: Plan,
}

/// What the analyses found out for the grounder.
#[derive(Default)]
pub struct Plan {
    pub bounds: Vec<Bounds>,
    pub size_layers: Vec<SizeLayer>,
    pub ranks: Vec<ranks::Ranks>,
    pub joins: join::Joins,
}

impl Plan {
    /// Only what it takes to list the rectangles of a large board at all.
    pub fn for_rectangles(program: &Program, board: &Board, budget: &Budget) -> Plan {
        let is_of_rectangles = |layer: &puz_language::program::Layer| {
            matches!(layer.content, LayerContent::Tiling { shapes: Shapes::Rectangles, .. })
        };
        let mut plan = Plan::default();
        if program.layers.iter().any(is_of_rectangles) {
            let (reader, evaluator) =
                (Reader::new(program, board), Evaluator::new(program, board, budget));
            for id in (0..program.rules.len() as u32).map(RuleId) {
                analyse(&reader, &evaluator, id, &mut plan);
            }
        }
        plan.bounds.retain(|bounds| matches!(bounds.parts.kind, Kind::Layer(it) if is_of_rectangles(&program.layers[it.index()])));
        Plan { bounds: plan.bounds, ..Plan::default() }
    }
}

pub fn rewrite(
    written: &Program,
    board: &Board,
    optimiser: &mut Optimiser,
    budget: &Budget,
) -> Rewritten {
    let mut program = normal_form(written, board, optimiser);
    let mut plan = Plan::default();
    for id in (0..program.layers.len() as u32).map(LayerId) {
        if optimiser.allows(&ranks::REWRITE)
            && let Some((ranks, rule, condition)) = ranks::find(&Reader::new(&program, board), id)
        {
            optimiser.record(&ranks::REWRITE, Some(rule));
            plan.ranks.push(ranks);
            program.rules[rule.index()].condition = condition;
            program = normal_form(&program, board, optimiser);
        }
    }
    if optimiser.allows(&bounds::REWRITE) {
        let evaluator = Evaluator::new(written, board, budget);
        for id in (0..program.rules.len() as u32).map(RuleId) {
            let reader = Reader::new(&program, board);
            if let Some(rest) = analyse(&reader, &evaluator, id, &mut plan) {
                program.rules[id.index()].condition = rest;
            }
        }
        plan.bounds.iter().for_each(|bounds| optimiser.record(&bounds::REWRITE, bounds.rule()));
    } else if !optimiser.needs().instances {
        plan = Plan::for_rectangles(&program, board, budget);
    }
    for id in (0..program.layers.len() as u32).map(LayerId) {
        let reader = Reader::new(&program, board);
        if let Some(chosen) = tiling::shapes(&reader, id, &mut plan.bounds, optimiser)
            && let LayerContent::Tiling { shapes, .. } = &mut program.layers[id.index()].content
        {
            *shapes = chosen;
        }
    }
    if optimiser.allows(&join::REWRITE) {
        let reader = Reader::new(&program, board);
        let rules = program.rules.iter().map(|rule| (&rule.condition, arity(&program, rule)));
        let definitions = program.definitions.iter().map(|it| (&it.body, it.arity as u32));
        for (body, depth) in rules.chain(definitions) {
            join::plan(&reader, body, depth, &mut plan.joins);
        }
    }
    Rewritten { program, plan }
}

/// Adds what a rule says of parts to the plan. Gives the rest of the rule, if the plan now says some
/// of it in full.
fn analyse(
    reader: &Reader,
    evaluator: &Evaluator,
    id: RuleId,
    plan: &mut Plan,
) -> Option<Expression> {
    let rule = &reader.program.rules[id.index()];
    if rule.role != Role::Rule
        || rule.mark.is_some()
        || !speaks_of_parts(reader.program, &rule.condition)
    {
        return None;
    }
    let mut conjuncts = reader.conjuncts(&rule.condition, 0);
    let all = conjuncts.len();
    conjuncts.retain(|condition| {
        plan.size_layers.extend(size_layer::find(reader, id, condition));
        let bounds = bounds::infer(reader, evaluator, id, condition);
        let is_absorbed = bounds.as_ref().is_some_and(|bounds| bounds.is_only_rectangles);
        plan.bounds.extend(bounds);
        !is_absorbed
    });
    (conjuncts.len() < all).then(|| term::all(conjuncts, rule.span))
}

fn arity(program: &Program, rule: &Rule) -> u32 {
    rule.mark.map_or(0, |kind| program.mark_kinds[kind.index()].parameters.len() as u32)
}

/// The program with its rules and lemmas, and the definitions that they use, in normal form.
fn normal_form(written: &Program, board: &Board, optimiser: &mut Optimiser) -> Program {
    let mut program = written.clone();
    let mut normaliser = Normaliser {
        reader: Reader::new(written, board),
        optimiser,
        rule: RuleId(0),
        is_met: vec![false; program.definitions.len()],
        definitions: Vec::new(),
        nodes_made: 0,
    };
    for (rule, id) in program.rules.iter_mut().zip((0..).map(RuleId)) {
        if !matches!(rule.role, Role::Rule | Role::Lemma) {
            continue;
        }
        normaliser.rule = id;
        let depth = arity(written, rule);
        normaliser.normalise(&mut rule.condition, depth);
        while let Some(index) = normaliser.definitions.pop() {
            let definition = &mut program.definitions[index];
            normaliser.normalise(&mut definition.body, definition.arity as u32);
        }
    }
    program
}

struct Normaliser<'a> {
    reader: Reader<'a>,
    optimiser: &'a mut Optimiser,
    rule: RuleId,
    is_met: Vec<bool>,
    /// Those that have been met and not yet rewritten.
    definitions: Vec<usize>,
    nodes_made: usize,
}

impl Normaliser<'_> {
    fn normalise(&mut self, expression: &mut Expression, depth: u32) {
        self.try_each(&OUTERMOST_FIRST, expression, depth);
        loop {
            term::change_children(expression, |child, added| self.normalise(child, depth + added));
            if let Kind::Call(called, _) = expression.kind
                && !std::mem::replace(&mut self.is_met[called.index()], true)
            {
                self.definitions.push(called.index());
            }
            if !self.try_each(&EQUIVALENCES, expression, depth) {
                return;
            }
        }
    }

    /// Makes the first of the rewrites that applies, and says whether there was one.
    fn try_each(
        &mut self,
        rewrites: &[(&'static Rewrite, Equivalence)],
        expression: &mut Expression,
        depth: u32,
    ) -> bool {
        let mut allowed = (rewrites.iter())
            .filter(|it| self.nodes_made < MOST_NODES_MADE && self.optimiser.allows(it.0));
        let made = allowed.find_map(|it| Some((it.0, it.1(&self.reader, expression, depth)?)));
        let Some((rewrite, result)) = made else { return false };
        self.optimiser.record(rewrite, Some(self.rule));
        self.nodes_made += term::size(&result);
        *expression = result;
        true
    }
}
