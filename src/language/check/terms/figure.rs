//! A figure's `for`. The figure has one list, so several are joined into a list of combinations.

use super::Typer;
use super::scope::{Scope, Slot};
use super::types::list_of;
use crate::check::Checked;
use crate::check::build::{builtin, expression, iterate, literal, number, with_local};
use crate::program::{Builtin, Expression, ExpressionKind, Iteration, Literal, Type};
use crate::syntax::tree::Binder;

impl<'a> Typer<'a> {
    /// The list that a figure is drawn for. Its locals stay in the scope: the item, and if there are
    /// several binders, then one for each of them.
    pub fn figure_items(
        &mut self,
        binders: &'a [Binder],
        scope: &mut Scope<'a>,
    ) -> Checked<Option<Expression>> {
        let [first, _, ..] = binders else {
            return binders.first().map(|binder| self.binder(binder, scope)).transpose();
        };
        let (span, combination) = (first.list.span, list_of(Type::Nothing));
        scope.slots.push(Slot { value_type: combination.clone(), names: &[], is_item: false });
        let start = scope.slots.len();
        let lists = binders.iter().map(|binder| self.binder(binder, scope));
        let lists = lists.collect::<Checked<Vec<_>>>()?;
        let items = (start..scope.slots.len()).map(|slot| scope.slot(slot, span)).collect();
        let one = expression(ExpressionKind::List(items), combination.clone(), span);
        let only = expression(ExpressionKind::List(vec![one]), list_of(combination), span);
        let all = lists.into_iter().rev().fold(only, |inner, list| {
            let value_type = inner.value_type.clone();
            builtin(
                Builtin::Flatten,
                [iterate(Iteration::Map, list, inner, span)],
                value_type,
                span,
            )
        });
        // While the list is made there is no combination yet, and anything can hold its place.
        Ok(Some(with_local(literal(Literal::Truth(true), span), all, span)))
    }
}

/// A part of a figure, with the items of the combination in the local `slot` bound for it. `bound`
/// has the types of the locals that `figure_items` left.
pub fn unpacked(part: Expression, bound: &[Type], slot: usize) -> Expression {
    let span = part.span;
    bound.iter().enumerate().skip(1).rev().fold(part, |body, (position, item)| {
        let combination = expression(ExpressionKind::Local(slot as u32), bound[0].clone(), span);
        let arguments = [combination, number(position as i64, span)];
        with_local(builtin(Builtin::Index, arguments, item.clone(), span), body, span)
    })
}
