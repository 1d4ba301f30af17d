//! Hints that speak in the words of the user's own file.

use puz_base::source::Diagnostic;

use super::Typer;
use super::layer::{place_kind, value_type};
use crate::program::{Layer, PlaceKind, Type};
use crate::syntax::tree::{Comparison, Term, TermKind};

// In these, `with_own_layer` puts a layer of the puzzle in place of `digit`.
pub const READ_A_LAYER: &str = "name what to read there, as in `c.digit`";
pub const SUBTRACT_CELLS: &str = "one cell minus another is the way between them; \
    to subtract their numbers, write `a.digit - b.digit`";
pub const DIFFERENCE: &str = "write `abs(a - b)`, or for two cells `abs(a.digit - b.digit)`";

impl Typer<'_> {
    #[cold]
    pub fn with_own_layer(&self, error: Diagnostic) -> Diagnostic {
        let lies_on_cells = |layer: &&Layer| {
            layer.places.as_ref().map(place_kind) == Some(PlaceKind::Cell)
                && layer.stored.owners.is_none()
        };
        let layers = || self.layers.checked.iter().flatten().filter(lies_on_cells);
        let of_numbers = layers().filter(|layer| value_type(&layer.content) == Type::Number);
        let named = |hint: &str, layer: &Layer| {
            // The name of a linked board's layer starts with that of the board.
            hint.replace("digit", layer.name.rsplit('.').next().unwrap_or_default())
        };
        let hint = match (error.hint.as_deref(), of_numbers.min_by_key(|layer| !layer.in_answer)) {
            (Some(hint @ (READ_A_LAYER | SUBTRACT_CELLS | DIFFERENCE)), Some(layer)) => {
                named(hint, layer)
            }
            (Some(READ_A_LAYER), None) if let Some(layer) = layers().next() => {
                named(READ_A_LAYER, layer)
            }
            (Some(SUBTRACT_CELLS), None) => {
                "one cell minus another is the way between them; for a number, write \
                 `a.row - b.row` or `a.column - b.column`"
                    .into()
            }
            (Some(DIFFERENCE), None) => "write `abs(a - b)`".into(),
            _ => return error,
        };
        error.hint(hint)
    }

    /// The hint for `x == 2 or 3` and `x != 2 and 3`, of whose parts the one `at` is a mere value.
    #[cold]
    pub(super) fn one_of_several(&self, whole: &Term, at: usize) -> Option<String> {
        let (TermKind::Or(parts) | TermKind::And(parts)) = &whole.kind else { return None };
        let before = &parts[at.checked_sub(1)?];
        let before = if let TermKind::And(inner) = &before.kind { inner.last()? } else { before };
        let TermKind::Compare(sides, signs) = &before.kind else { return None };
        let word = match (&signs[..], &whole.kind) {
            ([Comparison::Equal], TermKind::Or(_)) => "in",
            ([Comparison::NotEqual], _) => "not in",
            _ => return None,
        };
        let is_value = |term: &&Term| {
            matches!(term.kind, TermKind::Number(_) | TermKind::Negate(_))
                || term.as_name().is_some_and(|name| self.names.symbols.contains_key(name))
        };
        let text = |term: &Term| self.names.sources.text(term.span);
        let later = parts[at + 1..].iter().take_while(is_value);
        let values = Vec::from_iter([&sides[1], &parts[at]].into_iter().chain(later).map(text));
        Some(format!("write `{} {word} [{}]`", text(&sides[0]), values.join(", ")))
    }
}
