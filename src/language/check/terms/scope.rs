//! The locals of the definition or rule that is being checked.

use puz_base::source::{Diagnostic, Span};

use super::Typer;
use super::types::{item_of, mismatch};
use crate::check::Checked;
use crate::check::build::{builtin, expression};
use crate::program::{Builtin, Expression, ExpressionKind, Type};
use crate::syntax::tree::Name;

pub struct Scope<'a> {
    pub file: usize,
    /// The stack of locals, from the bottom.
    pub slots: Vec<Slot<'a>>,
}

pub struct Slot<'a> {
    pub value_type: Type,
    /// None, one, or one for each item of a list that is unpacked.
    pub names: &'a [Name],
    /// Whether it is `it`, whose fields are bare names.
    pub is_item: bool,
}

impl<'a> Scope<'a> {
    pub fn new(file: usize) -> Scope<'a> {
        Scope { file, slots: Vec::new() }
    }

    /// A scope whose one local is `it`.
    pub fn of_item(file: usize, value_type: Type) -> Scope<'a> {
        Scope { file, slots: vec![Slot { value_type, names: &[], is_item: true }] }
    }

    pub fn slot(&self, index: usize, span: Span) -> Expression {
        expression(ExpressionKind::Local(index as u32), self.slots[index].value_type.clone(), span)
    }

    fn find(&self, name: &str) -> Option<(usize, usize)> {
        self.slots.iter().enumerate().rev().find_map(|(index, slot)| {
            Some((index, slot.names.iter().position(|known| known.text == name)?))
        })
    }

    pub fn local(&self, name: &str, span: Span) -> Option<Expression> {
        let Some((index, position)) = self.find(name) else {
            let item = self.items().next().filter(|_| name == "it");
            return item.map(|index| self.slot(index, span));
        };
        let (whole, slot) = (self.slot(index, span), &self.slots[index]);
        if slot.names.len() == 1 {
            return Some(whole);
        }
        let unpack =
            Builtin::Unpack { position: position as u32 + 1, length: slot.names.len() as u32 };
        Some(builtin(unpack, [whole], item_of(&slot.value_type)?.clone(), span))
    }

    /// The slots whose fields are bare names, the innermost first.
    pub fn items(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.slots.len()).rev().filter(|&index| self.slots[index].is_item)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.slots.iter().flat_map(|slot| slot.names).map(|name| name.text.as_str())
    }
}

impl<'a> Typer<'a> {
    /// Pushes a local, whose names must hide nothing that this file declares.
    pub(super) fn bind(&mut self, scope: &mut Scope<'a>, slot: Slot<'a>) -> Checked<()> {
        for (position, name) in slot.names.iter().enumerate() {
            self.work.spend(1 + position + scope.slots.len(), name.span)?;
            let outer = scope.find(&name.text).map(|(index, at)| scope.slots[index].names[at].span);
            let sibling = slot.names[..position].iter().find(|other| other.text == name.text);
            let declared = self.names.values.all(&name.text).iter();
            let declared =
                declared.filter(|known| known.file == scope.file).map(|known| known.span);
            if let Some(other) = declared.chain(outer).chain(sibling.map(|other| other.span)).next()
            {
                let message = format!("`{}` already means something here", name.text);
                let error =
                    Diagnostic::at(name.span, message).related(other, "it is declared here");
                return Err(error.hint("choose another name"));
            }
        }
        scope.slots.push(slot);
        Ok(())
    }

    pub(super) fn bind_one(
        &mut self,
        scope: &mut Scope<'a>,
        name: &'a Name,
        value_type: Type,
    ) -> Checked<()> {
        self.bind(scope, Slot { value_type, names: std::slice::from_ref(name), is_item: false })
    }

    /// Pushes a local that holds each item of `list` in turn.
    pub(super) fn bind_item(
        &mut self,
        scope: &mut Scope<'a>,
        names: &'a [Name],
        list: &Expression,
        is_item: bool,
    ) -> Checked<()> {
        let value_type = item_of(&list.value_type).ok_or_else(|| {
            let error = mismatch(list, "a list");
            match list.value_type {
                Type::Number => error.hint("the numbers up to n are `1..n`"),
                Type::Place(_) => error.hint("for a list of just this, put it in square brackets"),
                _ => error,
            }
        })?;
        if names.len() > 1 && item_of(value_type).is_none() {
            let hint =
                "`a, b in` takes each item apart; `steps(list)` and `pairs(list)` give pairs";
            return Err(mismatch(list, "a list of lists").hint(hint));
        }
        self.bind(scope, Slot { value_type: value_type.clone(), names, is_item })
    }
}
