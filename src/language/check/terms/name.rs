//! What a bare name or a call means: a local, a field of the item, a declaration or a built-in.

use puz_base::source::{Diagnostic, Span};

use super::field::YIELDING;
use super::scope::Scope;
use super::types::CELL;
use super::{Typer, call};
use crate::check::Checked;
use crate::check::build::{expression, literal};
use crate::check::names::{Distance, Meaning};
use crate::program::{Builtin, Expression, ExpressionKind, Literal};
use crate::syntax::tree::{Name, Term};

impl<'a> Typer<'a> {
    /// Whether a name means something here. If not, `c in list where …` binds it.
    pub(super) fn is_known(&mut self, name: &str, span: Span, scope: &Scope) -> bool {
        // What the library binds must not change with what else the puzzle declares.
        let is_library = self.names.files[scope.file].built_in;
        let within = if is_library { Distance::Outer } else { Distance::Foreign };
        let declared = self.names.value(name, span, scope.file, false);
        scope.local(name, span).is_some()
            || call::is_word(name, false)
            || declared.map_or(!is_library, |found| found.is_some_and(|found| found.0 <= within))
            || !(YIELDING.contains(&name) && self.names.fields.all(name).is_empty())
                && matches!(self.field_of_item(name, span, scope, within), Ok(Some(_)))
    }

    #[inline(never)]
    pub(super) fn name(&mut self, name: &Name, scope: &Scope) -> Checked<Expression> {
        let span = name.span;
        if let Some(local) = scope.local(&name.text, span) {
            return Ok(local);
        }
        let declared = self.names.value(&name.text, span, scope.file, false);
        // The item's fields come first, but one that is foreign to this file hides nothing nearer.
        let within = match declared {
            Ok(Some((distance, _))) => distance.max(Distance::BuiltIn),
            Ok(None) if call::is_word(&name.text, false) => Distance::BuiltIn,
            _ => Distance::Foreign,
        };
        // A property that doesn't suit the item leaves its name free for something else.
        let unsuited = match self.field_of_item(&name.text, span, scope, within) {
            Ok(Some(field)) => return Ok(field),
            other => other.err(),
        };
        match declared?.map(|(_, meaning)| meaning) {
            Some(Meaning::Let(index) | Meaning::Param(index)) => {
                self.call_definition(index, Vec::new(), span)
            }
            meaning => self.plain_name(name, meaning, unsuited, scope),
        }
    }

    #[inline(never)]
    fn plain_name(
        &mut self,
        name: &Name,
        meaning: Option<Meaning>,
        unsuited: Option<Diagnostic>,
        scope: &Scope,
    ) -> Checked<Expression> {
        let span = name.span;
        match meaning {
            Some(Meaning::Symbol(symbol)) => Ok(literal(Literal::Symbol(symbol), span)),
            Some(Meaning::Layer(layer)) => {
                let value_type = self.whole_layer_type(layer, span)?;
                Ok(self.as_read(layer, expression(ExpressionKind::Layer(layer), value_type, span)))
            }
            _ => self
                .builtin_value(&name.text, span)
                .or_else(|| self.labelled(name))
                .unwrap_or_else(|| {
                    Err(unsuited
                        .unwrap_or_else(|| self.names.unknown_name(name, scope, &self.marks.kinds)))
                }),
        }
    }

    fn labelled(&self, name: &Name) -> Option<Checked<Expression>> {
        let (row, column) = self.labels.get(&name.text)?;
        let numbers = [row, column].map(|it| literal(Literal::Number(it as i64), name.span));
        Some(Ok(expression(
            ExpressionKind::Builtin(Builtin::Cell, numbers.into()),
            CELL,
            name.span,
        )))
    }

    #[inline(never)]
    pub(super) fn call(
        &mut self,
        name: &Name,
        arguments: &'a [Term],
        span: Span,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        match self.names.value(&name.text, name.span, scope.file, true)? {
            Some((_, Meaning::Let(index) | Meaning::Param(index))) => {
                let arguments = self.terms(arguments, scope)?;
                self.call_definition(index, arguments, span)
            }
            _ if call::is_function(&name.text) => self.builtin_call(name, arguments, span, scope),
            _ => Err(self.names.unknown_function(name, scope)),
        }
    }
}
