//! Gives each term its meaning and its type.

use puz_base::limits;
use puz_base::source::{Diagnostic, Span};

use super::Typer;
use super::scope::Scope;
use super::types::{self, CELL, common, fit};
use crate::check::Checked;
use crate::check::build::{builtin, expression, iterate, literal, not, number, with_local};
use crate::program::{Builtin, Expression, ExpressionKind, Iteration, Literal, Type};
use crate::syntax::tree::{Binder, Name, Operator, Term, TermKind};

impl<'a> Typer<'a> {
    pub(super) fn term(&mut self, term: &'a Term, scope: &mut Scope<'a>) -> Checked<Expression> {
        self.named_term(term, &[], scope)
    }

    pub fn term_of(
        &mut self,
        term: &'a Term,
        wanted: &Type,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        fit(self.term(term, scope)?, wanted)
    }

    pub fn condition(&mut self, term: &'a Term, scope: &mut Scope<'a>) -> Checked<Expression> {
        self.term_of(term, &Type::Truth, scope)
    }

    pub(super) fn terms(
        &mut self,
        terms: &'a [Term],
        scope: &mut Scope<'a>,
    ) -> Checked<Vec<Expression>> {
        let mut checked = Vec::with_capacity(terms.len());
        for term in terms {
            checked.push(self.term(term, scope)?);
        }
        Ok(checked)
    }

    /// The list of a binder, in whose `where` the binder's own `names` mean the item.
    fn named_term(
        &mut self,
        term: &'a Term,
        names: &'a [Name],
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        let levels =
            if let TermKind::Iterate(_, binders, _) = &term.kind { binders.len() } else { 1 };
        self.work.descend(levels, term.span)?;
        let checked = self.meaning(term, names, scope);
        self.work.ascend(levels);
        match checked {
            Ok(deep) if types::innermost(&deep.value_type).1 > limits::BRACKET_DEPTH => {
                Err(lists_too_deep(term.span))
            }
            checked => checked,
        }
    }

    // Each arm is one call, which keeps this frame small: a stack holds hundreds of them.
    fn meaning(
        &mut self,
        term: &'a Term,
        names: &'a [Name],
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        let span = term.span;
        match &term.kind {
            TermKind::Number(_) | TermKind::Text(_) | TermKind::Truth(_) | TermKind::Cell(..) => {
                Ok(constant(term))
            }
            TermKind::Name(name) => self.name(name, scope),
            TermKind::List(items) => self.list(items, span, scope),
            TermKind::Call(name, arguments) => self.call(name, arguments, span, scope),
            TermKind::Field(subject, name) => self.field_of_term(subject, name, span, scope),
            TermKind::Has(subject, name) => self.term_has(subject, name, span, scope),
            TermKind::Negate(inner) | TermKind::Not(inner) | TermKind::IsGiven(inner) => {
                self.unary(term, inner, scope)
            }
            TermKind::And(parts) => self.junction(ExpressionKind::And, parts, term, scope),
            TermKind::Or(parts) => self.junction(ExpressionKind::Or, parts, term, scope),
            TermKind::Implies(parts) => self.junction(implication, &**parts, term, scope),
            TermKind::Binary(Operator::In, parts) if self.binds_item(parts, scope) => {
                self.bound_filter(parts, scope)
            }
            TermKind::Binary(operator, parts) => self.binary(*operator, parts, span, scope),
            TermKind::Compare(parts, signs) => self.comparisons(parts, signs, span, scope),
            TermKind::Filter(how, parts) => self.filter(*how, parts, names, span, scope),
            TermKind::With(list, name, wanted) => {
                self.with(list, name, *wanted, names, span, scope)
            }
            TermKind::Iterate(how, binders, body) => {
                self.iteration(*how, binders, body, span, scope)
            }
            TermKind::If(parts) => self.choice(parts, span, scope),
            TermKind::Let(name, parts) => self.local_let(name, parts, span, scope),
        }
    }

    #[inline(never)]
    fn list(
        &mut self,
        items: &'a [Term],
        span: Span,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        types::list(self.terms(items, scope)?, span)
    }

    #[inline(never)]
    fn junction(
        &mut self,
        join: fn(Vec<Expression>) -> ExpressionKind,
        parts: &'a [Term],
        whole: &Term,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        let mut conditions = Vec::with_capacity(parts.len());
        for part in parts {
            let found = self.term(part, scope)?;
            conditions.push(self.joined_condition(found, whole, conditions.len())?);
        }
        Ok(expression(join(conditions), Type::Truth, whole.span))
    }

    #[inline(never)]
    fn joined_condition(&self, found: Expression, whole: &Term, at: usize) -> Checked<Expression> {
        let is_value = matches!(found.value_type, Type::Number | Type::Symbol | Type::Direction);
        fit(found, &Type::Truth).map_err(|error| match self.one_of_several(whole, at) {
            Some(hint) if is_value => error.hint(hint),
            _ => error,
        })
    }

    /// Whether this is `c in LIST where …` with a `c` that means nothing yet.
    #[inline(never)]
    fn binds_item(&mut self, [item, list]: &'a [Term; 2], scope: &mut Scope<'a>) -> bool {
        matches!(list.kind, TermKind::Filter(..) | TermKind::With(..))
            && item
                .as_name()
                .is_some_and(|name| name != "it" && !self.is_known(name, item.span, scope))
    }

    #[inline(never)]
    fn bound_filter(
        &mut self,
        [item, list]: &'a [Term; 2],
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        let TermKind::Name(name) = &item.kind else { return self.term(list, scope) };
        self.named_term(list, std::slice::from_ref(name), scope)
    }

    #[inline(never)]
    fn filter(
        &mut self,
        how: Iteration,
        [list, condition]: &'a [Term; 2],
        names: &'a [Name],
        span: Span,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        let list = self.named_term(list, names, scope)?;
        self.bind_item(scope, names, &list, true)?;
        let condition = self.condition(condition, scope)?;
        scope.slots.pop();
        Ok(iterate(how, list, condition, span))
    }

    #[inline(never)]
    fn with(
        &mut self,
        list: &'a Term,
        field: &Name,
        wanted: bool,
        names: &'a [Name],
        span: Span,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        let list = self.named_term(list, names, scope)?;
        self.bind_item(scope, &[], &list, false)?;
        let has =
            self.has(scope.slot(scope.slots.len() - 1, list.span), field, field.span, scope)?;
        scope.slots.pop();
        Ok(iterate(Iteration::Where, list, if wanted { has } else { not(has, field.span) }, span))
    }

    /// Checks a binder's list, and pushes its item.
    pub fn binder(&mut self, binder: &'a Binder, scope: &mut Scope<'a>) -> Checked<Expression> {
        let list = self.named_term(&binder.list, &binder.names, scope)?;
        self.bind_item(scope, &binder.names, &list, false)?;
        Ok(list)
    }

    #[inline(never)]
    fn iteration(
        &mut self,
        how: Iteration,
        binders: &'a [Binder],
        body: &'a Term,
        span: Span,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        let mut lists = Vec::with_capacity(binders.len());
        for binder in binders {
            lists.push(self.binder(binder, scope)?);
        }
        let wanted = if how == Iteration::Map { Type::Nothing } else { Type::Truth };
        let body = self.term_of(body, &wanted, scope)?;
        scope.slots.truncate(scope.slots.len() - binders.len());
        Ok(nest(how, lists, body, span))
    }

    #[inline(never)]
    fn choice(
        &mut self,
        parts: &'a [Term; 3],
        span: Span,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        choose(self.terms(parts, scope)?, span)
    }

    #[inline(never)]
    fn local_let(
        &mut self,
        name: &'a Name,
        [value, body]: &'a [Term; 2],
        span: Span,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        let value = self.term(value, scope)?;
        self.bind_one(scope, name, value.value_type.clone())?;
        let body = self.term(body, scope)?;
        scope.slots.pop();
        Ok(with_local(value, body, span))
    }
}

#[inline(never)]
fn constant(term: &Term) -> Expression {
    let span = term.span;
    match term.kind {
        TermKind::Number(value) => number(value, span),
        TermKind::Text(ref text) => literal(Literal::Text(text.clone().into()), span),
        TermKind::Cell(row, column) => {
            builtin(Builtin::Cell, [number(row, span), number(column, span)], CELL, span)
        }
        ref truth => literal(Literal::Truth(matches!(truth, TermKind::Truth(true))), span),
    }
}

fn implication(mut parts: Vec<Expression>) -> ExpressionKind {
    let condition = parts.remove(0);
    let span = condition.span;
    parts.insert(0, not(condition, span));
    ExpressionKind::Or(parts)
}

/// One iteration inside another, for each of several binders.
#[inline(never)]
fn nest(how: Iteration, lists: Vec<Expression>, mut body: Expression, span: Span) -> Expression {
    for (depth, list) in lists.into_iter().rev().enumerate() {
        let inner_type = body.value_type.clone();
        body = iterate(how, list, body, span);
        if how == Iteration::Map && depth > 0 {
            body = builtin(Builtin::Flatten, [body], inner_type, span);
        }
    }
    body
}

#[inline(never)]
fn choose(parts: Vec<Expression>, span: Span) -> Checked<Expression> {
    let [condition, yes, no] = parts.try_into().expect("a condition and two values");
    let condition = fit(condition, &Type::Truth)?;
    let Some(value_type) = common(&yes.value_type, &no.value_type) else {
        let error = types::mismatch(&no, &types::describe(&yes.value_type));
        return Err(error.related(yes.span, "both values of an `if` are of one type"));
    };
    let parts = [condition, fit(yes, &value_type)?, fit(no, &value_type)?];
    Ok(expression(ExpressionKind::If(parts.into()), value_type, span))
}

#[cold]
fn lists_too_deep(span: Span) -> Diagnostic {
    Diagnostic::at(span, format!("these lists nest past the limit of {}", limits::BRACKET_DEPTH))
}
