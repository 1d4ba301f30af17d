//! How far a board is from its conventions and preferences.
//!
//! A condition that fails is not just false: `count(region) in 3..8` is two short for a single
//! cell, and an `every` adds up its items. That gives a local search a slope to follow.

use puz_language::board::{Place, Value};
use puz_language::eval::Evaluator;
use puz_language::program::{
    Builtin, Expression, ExpressionKind as Kind, Iteration, Program, Role, Rule, RuleId,
};

use super::opening::is_of_size;
use super::relax::{is_clue, is_region};

/// A convention or a preference, and what it is about.
pub struct Taste {
    pub rule: RuleId,
    /// Whether it is a convention, and so can't be traded off.
    pub is_firm: bool,
    pub reads_clues: bool,
    pub reads_regions: bool,
    pub reads_marks: bool,
    pub reads_solution: bool,
}

impl Taste {
    /// Those of marks are left out, since each is about one mark, and so is a preferred size.
    pub fn all(program: &Program) -> Vec<Taste> {
        let rules = (0..).map(RuleId).zip(&program.rules);
        let tastes = rules.filter(|(_, rule)| {
            rule.role.is_for_generating() && rule.mark.is_none() && !is_of_size(program, rule)
        });
        let taste = |(id, rule): (RuleId, &Rule)| {
            let reads =
                |test: fn(&Kind) -> bool| program.find_inside(&rule.condition, test).is_some();
            Taste {
                rule: id,
                is_firm: rule.role == Role::Convention,
                reads_clues: reads(is_clue),
                reads_regions: reads(is_region),
                reads_marks: reads(|kind| matches!(kind, Kind::Marks(_))),
                reads_solution: rule.condition.reads_unknowns,
            }
        };
        tastes.map(taste).collect()
    }

    /// Whether it can be judged before there are clues or a solution.
    pub fn is_of_bare_board(&self) -> bool {
        !self.reads_clues && !self.reads_solution
    }

    /// Nothing if it holds. The places at which it fails are added to `blamed`.
    pub fn shortfall(
        &self,
        program: &Program,
        evaluator: &Evaluator,
        blamed: &mut Vec<Place>,
    ) -> u64 {
        shortfall(evaluator, &program.rules[self.rule.index()].condition, &mut Vec::new(), blamed)
    }
}

fn shortfall(
    evaluator: &Evaluator,
    condition: &Expression,
    locals: &mut Vec<Value>,
    blamed: &mut Vec<Place>,
) -> u64 {
    let number = |value: &Expression| evaluator.evaluate(value, locals).ok()?.as_number();
    let excess = |low: &Expression, high: &Expression, gap: i64| {
        let excess = number(low)?.saturating_add(gap).saturating_sub(number(high)?);
        Some(excess.clamp(0, 1 << 20) as u64)
    };
    let measured = match &condition.kind {
        Kind::And(parts) => {
            Some(parts.iter().map(|part| shortfall(evaluator, part, locals, blamed)).sum())
        }
        Kind::Iterate { how: Iteration::Every, list, body }
            if let Ok(Value::List(items)) = evaluator.evaluate(list, locals) =>
        {
            let mut total = 0;
            for item in items.iter() {
                locals.push(item.clone());
                let short = shortfall(evaluator, body, locals, blamed);
                locals.pop();
                if short > 0 {
                    blamed.extend(item.flat_places());
                }
                total += short;
            }
            Some(total)
        }
        Kind::Builtin(Builtin::Contains, arguments)
            if let Kind::Builtin(Builtin::Range, ends) = &arguments[0].kind =>
        {
            let item = &arguments[1];
            excess(&ends[0], item, 0).zip(excess(item, &ends[1], 0)).map(|(one, other)| one + other)
        }
        Kind::Builtin(Builtin::AtMost, sides) => excess(&sides[0], &sides[1], 0),
        Kind::Builtin(Builtin::Less, sides) => excess(&sides[0], &sides[1], 1),
        Kind::Builtin(Builtin::Equal, sides) => {
            let apart = number(&sides[0]).zip(number(&sides[1]));
            apart.map(|(one, other)| one.abs_diff(other).min(1 << 20))
        }
        _ => None,
    };
    measured.unwrap_or_else(|| u64::from(evaluator.holds(condition, locals) != Ok(true)))
}
