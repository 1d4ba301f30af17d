//! The kinds of marks, and their uses on the board.

use puz_base::source::{Diagnostic, Span};

use super::Typer;
use super::scope::Scope;
use super::types::{CELL, cells, list_of};
use crate::check::Checked;
use crate::check::build::expression;
use crate::check::names::{Meaning, Names};
use crate::program::{
    Expression, ExpressionKind, LayerId, MarkArgument, MarkKind, MarkKindId, MarkParameter,
    MarkUse, MarkValue, PlaceKind, Type,
};
use crate::syntax::tree::{self, Name, Term, TermKind};

pub struct Marks {
    /// By `MarkKindId`: the marks that something names.
    pub kinds: Vec<MarkKind>,
    /// For each kind, the index of its declaration.
    pub declaration_of: Vec<usize>,
    /// For each declaration, its kind.
    kind_of: Vec<Option<MarkKindId>>,
}

impl Marks {
    pub fn new(names: &Names) -> Marks {
        let kind_of = vec![None; names.marks.len()];
        Marks { kinds: Vec::new(), declaration_of: Vec::new(), kind_of }
    }

    pub fn kind(&self, declared: usize) -> Option<MarkKindId> {
        self.kind_of[declared].filter(|kind| kind.index() < self.kinds.len())
    }
}

pub fn type_of(takes: MarkArgument) -> Type {
    match takes {
        MarkArgument::Number => Type::Number,
        MarkArgument::Numbers => list_of(Type::Number),
        MarkArgument::Word => Type::Symbol,
        MarkArgument::Cell | MarkArgument::Outside => CELL,
        MarkArgument::Side => Type::Place(PlaceKind::Side),
        MarkArgument::Cells => cells(),
        MarkArgument::Groups => list_of(cells()),
    }
}

/// Unless a kind is written, the last parameter takes the cells and the others take numbers.
pub fn argument_of(mark: &tree::Mark, position: usize) -> MarkArgument {
    let is_last = position + 1 == mark.parameters.len();
    let usual = if is_last { MarkArgument::Cells } else { MarkArgument::Number };
    mark.parameters[position].takes.unwrap_or(usual)
}

impl<'a> Typer<'a> {
    /// Adds a declared mark to the program, unless it is there.
    pub fn mark_kind(&mut self, declared: usize, at: Span) -> Checked<MarkKindId> {
        if let Some(kind) = self.marks.kind_of[declared] {
            return Ok(kind);
        }
        let (file, written) = self.names.mark(declared)?;
        let parameters =
            self.inside(&written.name, at, |typer| typer.mark_parameters(written, file))?;
        let kind = MarkKindId(self.marks.kinds.len() as u32);
        self.marks.kinds.push(MarkKind { name: written.name.text.clone(), parameters });
        self.marks.kind_of[declared] = Some(kind);
        self.marks.declaration_of.push(declared);
        Ok(kind)
    }

    fn mark_parameters(
        &mut self,
        mark: &'a tree::Mark,
        file: usize,
    ) -> Checked<Vec<MarkParameter>> {
        let mut parameters = Vec::new();
        for (position, written) in mark.parameters.iter().enumerate() {
            let takes = argument_of(mark, position);
            let default = written.default.as_ref();
            let default =
                default.map(|value| self.known_term(value, &type_of(takes), file, "a default"));
            let (name, optional) = (written.name.text.clone(), written.optional);
            parameters.push(MarkParameter { name, takes, optional, default: default.transpose()? });
        }
        Ok(parameters)
    }

    /// The scope of a mark's rules and figures.
    pub fn mark_scope(&mut self, kind: MarkKindId) -> Checked<Scope<'a>> {
        let (file, written) = self.names.mark(self.marks.declaration_of[kind.index()])?;
        let mut scope = Scope::new(file);
        for (position, parameter) in written.parameters.iter().enumerate() {
            let takes = self.marks.kinds[kind.index()].parameters[position].takes;
            self.bind_one(&mut scope, &parameter.name, type_of(takes))?;
        }
        Ok(scope)
    }

    pub fn mark_named(&mut self, name: &Name, file: usize) -> Checked<MarkKindId> {
        match self.names.mark_named(&name.text, name.span, file)? {
            Some(declared) => self.mark_kind(declared, name.span),
            None => Err(self.names.unknown_mark(name)),
        }
    }

    /// `marks(NAME)`
    #[inline(never)]
    pub(super) fn marks_of_kind(
        &mut self,
        arguments: &[Term],
        span: Span,
        file: usize,
    ) -> Checked<Expression> {
        let [Term { kind: TermKind::Name(name), .. }] = arguments else {
            return Err(Diagnostic::at(span, "`marks` takes the name of one mark")
                .hint("write `marks(cage)`"));
        };
        let kind = self.mark_named(name, file)?;
        Ok(expression(ExpressionKind::Marks(kind), list_of(Type::Mark(kind)), span))
    }

    pub fn mark_use(
        &mut self,
        written: &tree::MarkUse,
        file: usize,
        span: Span,
    ) -> Checked<MarkUse> {
        let kind = self.mark_named(&written.name, file)?;
        let value = |&(ref value, span): &_| Ok((self.mark_value(value, file, span)?, span));
        let values = written.values.iter().map(value).collect::<Checked<_>>()?;
        Ok(MarkUse { kind, values, groups: self.labels.cells(&written.groups)?, span })
    }

    fn mark_value(&mut self, value: &tree::MarkValue, file: usize, at: Span) -> Checked<MarkValue> {
        let word = match value {
            &tree::MarkValue::Number(number)
                if LayerId::of_code(number)
                    .is_some_and(|it| it.index() < self.names.layers.len()) =>
            {
                return Err(Diagnostic::at(at, "this number is too far below zero for a mark"));
            }
            tree::MarkValue::Number(number) => return Ok(MarkValue::Number(*number)),
            tree::MarkValue::Absent => return Ok(MarkValue::Absent),
            tree::MarkValue::Word(word) => word,
        };
        if !self.names.symbols.contains_key(word.as_str())
            && let Some((_, Meaning::Layer(layer))) = self.names.value(word, at, file, false)?
            && self.whole_layer_type(layer, at)? == Type::Number
        {
            return Ok(MarkValue::Number(layer.code()));
        }
        self.names.symbol(word, at).map(MarkValue::Symbol)
    }
}
