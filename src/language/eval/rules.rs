//! Holds a board, filled or not, against the rules.

use puz_base::source::Failure;

use super::walk::Walk;
use super::{Evaluator, Fault};
use crate::board::{List, Place, Value};
use crate::program::{
    Builtin, Expression, ExpressionKind as Kind, Iteration, LayerId, Role, RuleId,
};

/// The first instance of a rule that doesn't hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Broken {
    pub breach: Breach,
    /// What the rule's outer `every` had reached, outermost first.
    pub places: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    /// `mark` is an index into the board's marks.
    Rule { rule: RuleId, mark: Option<u32> },
    /// The filling is none that the layer's declaration allows.
    Layer { layer: LayerId, problem: &'static str },
}

impl Broken {
    /// Every place named, in order.
    pub fn flat_places(&self) -> Vec<Place> {
        self.places.iter().flat_map(Value::flat_places).collect()
    }
}

impl Evaluator<'_> {
    /// The layers that the solution fills wrongly or, if there are none, the rules that it breaks.
    /// A mark's rule stands once for each mark that breaks it.
    pub fn broken_rules(&self) -> Result<Vec<Broken>, Failure> {
        let invalid =
            self.invalid_fillings().map_err(|fault| fault.failure(self.program, self.board))?;
        if invalid.is_empty() { self.broken(Role::Rule, usize::MAX) } else { Ok(invalid) }
    }

    /// The first `most` broken rules of one role. The fillings are taken to be valid. A partial
    /// solution breaks a rule only if the places that it fills are enough to show it.
    pub fn broken(&self, role: Role, most: usize) -> Result<Vec<Broken>, Failure> {
        let mut broken = Vec::new();
        let mut walk = Walk::new(self, &[]);
        let rules = self.program.rules.iter().zip((0..).map(RuleId));
        for (rule, id) in rules.filter(|(rule, _)| rule.role == role) {
            // A requirement on the regions says nothing once a variant has made them unknown.
            if role == Role::Requirement && rule.condition.reads_unknowns {
                continue;
            }
            let marks = (self.board.marks.iter().zip(0..))
                .filter(|(mark, _)| Some(mark.kind) == rule.mark)
                .map(|(mark, index)| (Some(index), &mark.arguments[..]));
            let unmarked = rule.mark.is_none().then_some((None, &[][..]));
            for (mark, arguments) in unmarked.into_iter().chain(marks) {
                walk.set_locals(arguments);
                let mut places = Vec::new();
                let holds = trace(&mut walk, &rule.condition, &mut places);
                if !holds.map_err(|fault| fault.failure(self.program, self.board))? {
                    places.reverse();
                    broken.push(Broken { breach: Breach::Rule { rule: id, mark }, places });
                    if broken.len() == most {
                        return Ok(broken);
                    }
                }
            }
        }
        Ok(broken)
    }
}

/// Whether a condition holds. If not, adds the items at which it fails, innermost first.
fn trace(walk: &mut Walk, condition: &Expression, reached: &mut Vec<Value>) -> Result<bool, Fault> {
    match descend(walk, condition, reached) {
        Err(fault) if fault.is_open() => Ok(true),
        holds => holds,
    }
}

fn descend(
    walk: &mut Walk,
    condition: &Expression,
    reached: &mut Vec<Value>,
) -> Result<bool, Fault> {
    match &condition.kind {
        Kind::And(conditions) => {
            for condition in conditions {
                if !trace(walk, condition, reached)? {
                    return Ok(false);
                }
            }
            Ok(true)
        }
        // What follows the guards of an `if` is the last alternative.
        Kind::Or(alternatives) if let Some((last, guards)) = alternatives.split_last() => {
            Ok(walk.any_is(true, guards)? || trace(walk, last, reached)?)
        }
        Kind::If(parts) => {
            let branch = if walk.truth(&parts[0])? { &parts[1] } else { &parts[2] };
            trace(walk, branch, reached)
        }
        Kind::Let { value, body } => match walk.value(value) {
            Err(fault) if fault.is_undefined() => walk.truth(condition),
            value => walk.with(value?, |walk| trace(walk, body, reached)),
        },
        Kind::Iterate { how: Iteration::Every, list, body } => {
            let items = match walk.items(list) {
                Err(fault) if fault.is_undefined() => return walk.truth(condition),
                items => items?,
            };
            let breach = walk.visit(&items, body, true, |walk, _| trace(walk, body, reached))?;
            Ok(breach.map(|item| reached.push(item)).is_none())
        }
        Kind::Builtin(Builtin::Distinct, arguments) => match walk.truth(condition) {
            Err(fault) if fault.is_open() => is_distinct_so_far(walk, &arguments[0]),
            holds => holds,
        },
        _ => walk.truth(condition),
    }
}

/// Whether those items of a list that a partial solution already decides all differ.
fn is_distinct_so_far(walk: &mut Walk, list: &Expression) -> Result<bool, Fault> {
    let Kind::Iterate { how: Iteration::Map, list, body } = &list.kind else { return Ok(true) };
    let items = walk.list(list)?;
    let value = |item: &Value| walk.with(item.clone(), |walk| walk.value(body)).ok();
    let decided = List::from_iter(items.iter().filter_map(value));
    Ok(decided.iter().enumerate().all(|(index, item)| decided.position(item) == Some(index)))
}
