//! What the file's own rules say of its linked boards: `west.cells`, `east[c]` and `c.digit`.
//!
//! Each becomes calls of definitions that are named after a board. `puzzle::linked` gives the words in
//! such a definition, such as `cells` and `width`, their meaning on that board.

use puz_base::source::{Diagnostic, Span};

use super::Typer;
use super::field::{Access, Sought};
use super::scope::Scope;
use super::types::{CELL, common, describe, mismatch};
use crate::check::Checked;
use crate::check::build::{builtin, expression, literal, number};
use crate::check::names::Distance;
use crate::program::{
    Builtin, Expression, ExpressionKind as Kind, LinkedBoard, Literal, PlaceKind, Type,
};
use crate::syntax::tree::{Name, Term};

/// So many rows up, a place is on no board.
const FAR: i64 = 1_000_000;

impl<'a> Typer<'a> {
    /// The linked board that a term names, unless a local hides it.
    pub(super) fn board_named(&self, term: &Term, scope: &Scope) -> Option<usize> {
        let name = term.as_name().filter(|_| !self.names.files[scope.file].built_in)?;
        let board = self.names.boards.iter().position(|(board, _)| board.text == name)?;
        scope.local(name, term.span).is_none().then_some(board)
    }

    /// `west.NAME`: what the name means under `puzzle west`.
    #[inline(never)]
    pub(super) fn of_board(&mut self, board: usize, name: &Name, at: Span) -> Checked<Expression> {
        let value = self.name(name, &Scope::new(self.names.boards[board].1))?;
        Ok(self.on_board(board, value, Vec::new(), at))
    }

    /// `east[c]`: the place of this board that lies where `c` does on its own.
    #[inline(never)]
    pub(super) fn same_place(
        &mut self,
        board: usize,
        place: &'a Term,
        at: Span,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        let place = self.term(place, scope)?;
        let place_type = place.value_type.clone();
        if let Kind::Builtin(Builtin::Cell, numbers) = &place.kind {
            let numbers = numbers.clone();
            let locals = [0, 1].map(|it| expression(Kind::Local(it), Type::Number, at));
            let cell = self.on_board(board, builtin(Builtin::Cell, locals, CELL, at), numbers, at);
            return Ok(self.kept_to(board, cell, at));
        } else if place_type == Type::Nothing {
            return Ok(place);
        } else if !matches!(place_type, Type::Place(_)) {
            return Err(mismatch(&place, "a place").hint("write `east[c]` or `east[r1c1]`"));
        }
        let local = expression(Kind::Local(0), place_type.clone(), at);
        let corner = builtin(Builtin::Cell, [number(1, at), number(1, at)], CELL, at);
        let moved = Vec::from_iter((0..self.names.boards.len()).map(|from| {
            let corners = [board, from].map(|it| self.on_board(it, corner.clone(), Vec::new(), at));
            let way = builtin(Builtin::Displacement, corners, Type::Direction, at);
            (from, builtin(Builtin::Shift, [local.clone(), way], place_type.clone(), at))
        }));
        let moved = self.by_board(&local, moved, local.clone());
        let moved = self.define("same place".into(), 1, moved);
        Ok(self.kept_to(board, self.call_of(moved, vec![place], at), at))
    }

    /// A place, or one that is on no board if it has overshot this one and may be on the next.
    fn kept_to(&mut self, board: usize, place: Expression, at: Span) -> Expression {
        let local = expression(Kind::Local(0), place.value_type.clone(), at);
        let way = builtin(Builtin::Offset, [number(-FAR, at), number(0, at)], Type::Direction, at);
        let nowhere = builtin(Builtin::Shift, [local.clone(), way], place.value_type.clone(), at);
        let kept = self.by_board(&local, vec![(board, local.clone())], nowhere);
        let kept = self.define("same place".into(), 1, kept);
        self.call_of(kept, vec![place], at)
    }

    /// Outside the boards, a field of a place means what it does on the board of that place.
    #[inline(never)]
    pub(super) fn access_by_board(
        &mut self,
        kind: PlaceKind,
        sought: Sought,
    ) -> Checked<Option<Access>> {
        let Sought { name, at, file, .. } = sought;
        let (names, subject) = (self.names, Type::Place(kind));
        let owners = || names.fields.all(name).iter().map(|known| &names.files[known.file]);
        let depends_on_board = owners().any(|file| file.board.is_some())
            || matches!((name, kind), ("clue" | "column", _) | ("cells" | "way", PlaceKind::Side));
        if names.boards.is_empty()
            || names.files[file].board.is_some()
            || !depends_on_board
            || owners().any(|owner| owner.board.is_none() && !owner.built_in)
            || names.files[file].built_in
        {
            return Ok(None);
        }
        let local = expression(Kind::Local(0), subject.clone(), at);
        let (mut cases, mut value_type) = (Vec::new(), Type::Nothing);
        for (board, &(_, file)) in names.boards.iter().enumerate() {
            let has_clues =
                names.patterns.iter().any(|it| names.files[it.file].board == Some(board));
            if name == "clue" && !has_clues {
                continue;
            }
            let on_board = Sought { file, within: Distance::BuiltIn, ..sought };
            let Some(access) = self.access(&subject, on_board)? else {
                continue;
            };
            let value = self.read(access, local.clone(), at);
            value_type = common(&value_type, &value.value_type).ok_or_else(|| {
                let [one, other] = [&value_type, &value.value_type].map(describe);
                Diagnostic::at(
                    at,
                    format!("`{name}` is {one} on one board, and {other} on another"),
                )
                .hint(format!("give one of them another name, as with `use … with {name} as …`"))
            })?;
            cases.push((board, self.on_board(board, value, vec![local.clone()], at)));
        }
        let otherwise = match value_type {
            _ if cases.is_empty() => return Ok(None),
            Type::Truth => literal(Literal::Truth(false), at),
            _ => expression(Kind::Unset, value_type, at),
        };
        let body = self.by_board(&local, cases, otherwise);
        Ok(Some(Access::Property(self.define(name.into(), 1, body))))
    }

    /// The case of the board that a place is on, or in the margin of.
    fn by_board(
        &mut self,
        place: &Expression,
        cases: Vec<(usize, Expression)>,
        otherwise: Expression,
    ) -> Expression {
        let at = place.span;
        let local = expression(Kind::Local(0), place.value_type.clone(), at);
        let column = builtin(Builtin::ColumnOf, [local], Type::Number, at);
        let width = builtin(Builtin::Width, [], Type::Number, at);
        let margin = builtin(Builtin::Add, [width, number(1, at)], Type::Number, at);
        let bounds = [[number(0, at), column.clone()], [column, margin]];
        let bounds = bounds.map(|sides| builtin(Builtin::AtMost, sides, Type::Truth, at));
        let is_there = expression(Kind::And(bounds.into()), Type::Truth, at);
        cases.into_iter().fold(otherwise, |rest, (board, case)| {
            let test = self.on_board(board, is_there.clone(), vec![place.clone()], at);
            let value_type = rest.value_type.clone();
            expression(Kind::If([test, case, rest].into()), value_type, at)
        })
    }

    /// `body` as a board means it, with `arguments` for its locals.
    fn on_board(
        &mut self,
        board: usize,
        body: Expression,
        arguments: Vec<Expression>,
        at: Span,
    ) -> Expression {
        let name = LinkedBoard::definition_name(&self.names.boards[board].0.text);
        let id = self.define(name, arguments.len(), body);
        self.call_of(id, arguments, at)
    }
}
