//! Turns a `move` statement into the steps that make such a move.

use puz_base::limits;
use puz_base::source::Diagnostic;

use super::precedence::Said;
use crate::check::build::{builtin, expression, literal};
use crate::check::terms::scope::Scope;
use crate::check::terms::types::{cells, fit, innermost, mismatch};
use crate::check::{Checked, Typer};
use crate::program::{
    Builtin, Expression, ExpressionKind, Literal, MoveRule, Over, Pick, PlaceKind, Step, SymbolId,
    Type,
};
use crate::syntax::tree::{self, Binder, Effect, MoveHead, Term};

pub(super) fn move_rule<'a>(
    typer: &mut Typer<'a>,
    rule: &'a tree::Move,
    Said { file, span, .. }: Said,
    nobody: SymbolId,
) -> Checked<MoveRule> {
    if rule.effects.len() > limits::MOVE_EFFECTS {
        let message = format!("this move is past the limit of {} effects", limits::MOVE_EFFECTS);
        return Err(Diagnostic::at(span, message).hint("join their lists of places with `+`"));
    }
    let scope = &mut Scope::new(file);
    let mover = || builtin(Builtin::Mover, [], Type::Symbol, span);
    let mut steps = head(typer, &rule.head, scope)?;
    let landing = steps.len().checked_sub(1).map(|last| scope.slot(last, span));

    // A stone is chosen before the move lands, but a further place only after that.
    let choice = rule.choice.as_ref().map(|binder| choose(typer, binder, scope)).transpose()?;
    let (mut stone, mut later) = (None, None);
    match choice {
        Some(Step::Choose(Pick::Places, places)) if landing.is_some() => {
            if let Some(condition) = rule.conditions.first() {
                let message = "this condition comes after a choice that follows the move";
                return Err(Diagnostic::at(condition.span, message)
                    .hint("put the condition before `choosing`, or start it with `so that`"));
            }
            later = Some(Step::Choose(Pick::Places, places));
        }
        Some(choice) => {
            stone = landing.is_some().then(|| scope.slot(steps.len(), span));
            steps.push(choice);
        }
        None => {}
    }
    steps.extend(requirement(typer, &rule.conditions, scope)?);
    match rule.head {
        MoveHead::Onto(_) => stone = stone.or_else(|| Some(mover())),
        MoveHead::FromTo(..) => steps.push(Step::Slide),
        MoveHead::Bare => {}
    }
    let put = |(stone, places)| Step::Change { over: Over::Anything, stone, places };
    steps.extend(stone.zip(landing).map(put));
    steps.extend(later);

    for effect in &rule.effects {
        let (over, stone, places) = match effect {
            Effect::Removing(places) => {
                (Over::Anything, literal(Literal::Symbol(nobody), span), places)
            }
            Effect::Turning(places) => (Over::Stones, mover(), places),
            Effect::Claiming(places) => (Over::Empty, mover(), places),
            Effect::Placing(stone, places) => {
                let checked = typer.term_of(stone, &Type::Symbol, scope).map_err(|error| {
                    let hint = stone
                        .as_name()
                        .map(|it| format!("for a kind of stone, add `symbols {it}`"));
                    Diagnostic { hint: error.hint.or(hint), ..error }
                });
                (Over::Anything, checked?, places)
            }
            Effect::Choosing(binder) => {
                steps.push(choose(typer, binder, scope)?);
                continue;
            }
            Effect::SoThat(condition) => {
                steps.push(Step::Require(typer.condition(condition, scope)?));
                continue;
            }
            Effect::Again(condition) => {
                steps.push(Step::Again(match condition {
                    Some(condition) => typer.condition(condition, scope)?,
                    None => literal(Literal::Truth(true), span),
                }));
                continue;
            }
        };
        steps.push(Step::Change { over, stone, places: some_places(typer, places, scope)? });
    }
    let sentence = rule.sentence.as_ref().map(|sentence| sentence.text.clone());
    let rule = MoveRule { sentence, steps, span };
    if rule.picks().next().is_none_or(|first| first == Pick::Stone) {
        return Err(Diagnostic::at(span, "a move starts by choosing a place")
            .hint("write `move c in LIST`, or `move choosing c in LIST` to put no stone there"));
    }
    Ok(rule)
}

fn head<'a>(
    typer: &mut Typer<'a>,
    head: &'a MoveHead,
    scope: &mut Scope<'a>,
) -> Checked<Vec<Step>> {
    Ok(match head {
        MoveHead::Onto(binder) => {
            vec![Step::Choose(Pick::Onto, places_within(typer.binder(binder, scope)?, 2)?)]
        }
        MoveHead::FromTo(from, to) => {
            let from = places_within(typer.binder(from, scope)?, 1)?;
            let to = places_within(typer.binder(to, scope)?, 1)?;
            vec![Step::Choose(Pick::From, from), Step::Choose(Pick::To, to)]
        }
        MoveHead::Bare => Vec::new(),
    })
}

fn choose<'a>(typer: &mut Typer<'a>, binder: &'a Binder, scope: &mut Scope<'a>) -> Checked<Step> {
    let list = typer.binder(binder, scope)?;
    match innermost(&list.value_type) {
        (Type::Symbol | Type::Nothing, ..=1) => Ok(Step::Choose(Pick::Stone, list)),
        (Type::Place(_), _) => Ok(Step::Choose(Pick::Places, places_within(list, 2)?)),
        _ => Err(mismatch(&list, "a list of stones or of places")
            .hint("a move is written as its places, so choose the place that this leads to")),
    }
}

/// The lines of a move's condition, as one step.
fn requirement<'a>(
    typer: &mut Typer<'a>,
    lines: &'a [Term],
    scope: &mut Scope<'a>,
) -> Checked<Option<Step>> {
    let conditions = lines.iter().map(|line| typer.condition(line, scope));
    let mut conditions = conditions.collect::<Checked<Vec<_>>>()?;
    Ok(match lines {
        [first, .., last] => {
            let all = ExpressionKind::And(conditions);
            Some(Step::Require(expression(all, Type::Truth, first.span.to(last.span))))
        }
        _ => conditions.pop().map(Step::Require),
    })
}

/// A place that can hold a stone, or such places in lists of any depth.
pub(super) fn some_places<'a>(
    typer: &mut Typer<'a>,
    term: &'a Term,
    scope: &mut Scope<'a>,
) -> Checked<Expression> {
    places_within(typer.term_of(term, &Type::Nothing, scope)?, usize::MAX)
}

/// `found`, if it has places that can hold a stone, in at most `depth` lists.
fn places_within(found: Expression, depth: usize) -> Checked<Expression> {
    match innermost(&found.value_type) {
        (Type::Place(PlaceKind::Side), _) => Err(mismatch(&found, "cells, edges or vertices")),
        (Type::Place(_) | Type::Nothing, lists) if lists <= depth => Ok(found),
        _ => fit(found, &cells()),
    }
}
