//! A `let` or a `param` is checked once for each list of argument types that it is called with.

use puz_base::source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::advice::READ_A_LAYER;
use super::scope::Scope;
use super::types::{self, common, describe};
use super::work::Depth;
use super::{Typer, call};
use crate::check::Checked;
use crate::check::build::{expression, is_unknown};
use crate::check::names::Names;
use crate::program::{Definition, DefinitionId, Expression, ExpressionKind, Type};
use crate::syntax::tree::{self, Name};

/// `NAME = …`, with its file.
type ParameterValue<'a> = (usize, &'a tree::Definition);

pub struct Definitions<'a> {
    /// By `DefinitionId`.
    pub checked: Vec<Definition>,
    /// By the index of a declaration and its arguments' types, with how deep the body goes.
    instances: FxHashMap<(usize, Vec<Type>), (DefinitionId, Depth)>,
    /// For each declaration: whether it has passed for some types, or else why it failed.
    outcomes: Vec<Option<Checked<()>>>,
    /// What replaces a parameter's default, by the index of its declaration.
    settings: FxHashMap<usize, ParameterValue<'a>>,
    /// Set while functions that nothing calls are checked, whose arguments may be anything.
    pub(super) lacks_types: bool,
}

impl<'a> Definitions<'a> {
    pub fn new(names: &Names) -> Definitions<'a> {
        let (checked, instances, settings) = Default::default();
        let outcomes = vec![None; names.definitions.len()];
        Definitions { checked, instances, outcomes, settings, lacks_types: false }
    }

    pub fn set(&mut self, parameter: usize, value: ParameterValue<'a>) {
        self.settings.insert(parameter, value);
    }

    pub fn setting(&self, parameter: usize) -> Option<ParameterValue<'a>> {
        self.settings.get(&parameter).copied()
    }

    /// The checked body of a declaration that takes no arguments, if something reads it.
    pub fn without_arguments(&self, declared: usize) -> Option<DefinitionId> {
        let &(id, _) = self.instances.get(&(declared, Vec::new()))?;
        (id.index() < self.checked.len()).then_some(id)
    }
}

impl<'a> Typer<'a> {
    pub(super) fn define(&mut self, name: String, arity: usize, body: Expression) -> DefinitionId {
        self.definitions.checked.push(Definition { name, arity, body });
        DefinitionId(self.definitions.checked.len() as u32 - 1)
    }

    #[inline(never)]
    pub(super) fn call_definition(
        &mut self,
        index: usize,
        arguments: Vec<Expression>,
        span: Span,
    ) -> Checked<Expression> {
        let types = arguments.iter().map(|argument| argument.value_type.clone()).collect();
        let id = self.instance(index, types, span)?;
        Ok(self.call_of(id, arguments, span))
    }

    #[inline(never)]
    pub(super) fn call_of(
        &self,
        id: DefinitionId,
        arguments: Vec<Expression>,
        span: Span,
    ) -> Expression {
        let body = &self.definitions.checked[id.index()].body;
        let mut call =
            expression(ExpressionKind::Call(id, arguments), body.value_type.clone(), span);
        call.reads_unknowns |= body.reads_unknowns;
        call
    }

    #[inline(never)]
    pub(super) fn instance(
        &mut self,
        index: usize,
        types: Vec<Type>,
        at: Span,
    ) -> Checked<DefinitionId> {
        let key = (index, types);
        if let Some(&(id, depth)) = self.definitions.instances.get(&key) {
            self.work.reach(depth, at)?;
            return Ok(id);
        }
        let written = self.names.definition(index)?;
        if written.parameters.len() != key.1.len() {
            return Err(wrong_count(written, key.1.len(), at));
        }
        let outer = self.work.begin_measuring();
        let body = self.inside(&written.name, at, |typer| typer.body(index, written, &key.1));
        let depth = self.work.end_measuring(outer);
        self.record(key, written, body, depth, at)
    }

    #[inline(never)]
    fn record(
        &mut self,
        key: (usize, Vec<Type>),
        written: &tree::Definition,
        body: Checked<Expression>,
        depth: Depth,
        at: Span,
    ) -> Checked<DefinitionId> {
        let outcome = &mut self.definitions.outcomes[key.0];
        match body {
            Ok(body) => {
                *outcome = Some(Ok(()));
                let id = self.define(written.name.text.clone(), key.1.len(), body);
                self.definitions.instances.insert(key, (id, depth));
                Ok(id)
            }
            Err(error) => {
                outcome.get_or_insert_with(|| Err(error.clone()));
                Err(self.blame_call(error, &written.name, &key.1, at))
            }
        }
    }

    /// The library's functions are tested, so an error inside one is the fault of its arguments.
    #[cold]
    fn blame_call(&self, error: Diagnostic, name: &Name, types: &[Type], at: Span) -> Diagnostic {
        let built_in = |span: Span| self.names.is_built_in(span);
        let Some(inner) = error.span.filter(|_| !types.is_empty() && !built_in(at)) else {
            return error;
        };
        let given = types.iter().map(describe).collect::<Vec<_>>().join(" and ");
        if built_in(inner) {
            let message = format!("`{}` can't be used on {given}", name.text);
            // Any other hint is about the function's own text, which the user can't change.
            let hint = error.hint.filter(|hint| hint == READ_A_LAYER);
            Diagnostic { hint, ..Diagnostic::at(at, message).related(inner, error.message) }
        } else if error.related.is_empty() && at != inner && !types.contains(&Type::Nothing) {
            error.related(at, format!("used here on {given}"))
        } else {
            error
        }
    }

    fn body(
        &mut self,
        index: usize,
        written: &'a tree::Definition,
        types: &[Type],
    ) -> Checked<Expression> {
        let declared = self.names.definitions[index];
        match self.definitions.setting(index) {
            None => self.body_in(declared.file, written, types),
            Some(setting) => self.set_body(declared.file, written, setting, types),
        }
    }

    #[inline(never)]
    fn set_body(
        &mut self,
        file: usize,
        written: &'a tree::Definition,
        (setting_file, setting): ParameterValue<'a>,
        types: &[Type],
    ) -> Checked<Expression> {
        let body = self.body_in(setting_file, setting, types)?;
        // Other settings may have made the default meaningless, and then it asks for nothing.
        match self.body_in(file, written, types) {
            Ok(default) if common(&default.value_type, &body.value_type).is_none() => {
                let error = types::mismatch(&body, &describe(&default.value_type));
                Err(error.related(default.span, format!("the default of `{}`", written.name.text)))
            }
            _ => Ok(body),
        }
    }

    fn body_in(
        &mut self,
        file: usize,
        written: &'a tree::Definition,
        types: &[Type],
    ) -> Checked<Expression> {
        let mut scope = Scope::new(file);
        for (name, value_type) in written.parameters.iter().zip(types) {
            self.bind_one(&mut scope, name, value_type.clone())?;
        }
        match &written.body {
            Some(body) => self.term(body, &mut scope),
            None => Ok(expression(ExpressionKind::Unset, Type::Nothing, written.name.span)),
        }
    }

    /// Checks a declaration, unless that has been done. With no call to give them types, a
    /// function's arguments fit anything.
    pub fn check_unused(&mut self, index: usize, repeats_error: bool) -> Checked<()> {
        if let Some(outcome) = &self.definitions.outcomes[index] {
            return if repeats_error { outcome.clone() } else { Ok(()) };
        }
        let written = self.names.definition(index)?;
        self.definitions.lacks_types = true;
        let types = vec![Type::Nothing; written.parameters.len()];
        let checked = self.instance(index, types, written.name.span);
        self.definitions.lacks_types = false;
        checked.map(drop)
    }

    /// `value`, if it can be worked out from the board alone.
    pub fn known(&self, value: Expression, what: &str) -> Checked<Expression> {
        if !value.reads_unknowns {
            return Ok(value);
        }
        let error = Diagnostic::at(value.span, format!("{what} must be known before the search"));
        let unknown =
            value.find_inside(&self.definitions.checked, is_unknown).unwrap_or(value.span);
        Err(error.related(unknown, "this is unknown").hint("say it in a `rule` instead"))
    }
}

#[cold]
pub fn wrong_count(written: &tree::Definition, given: usize, at: Span) -> Diagnostic {
    let (name, wanted) = (&written.name.text, call::count_of_values(written.parameters.len()));
    let parameters: Vec<_> = written.parameters.iter().map(|name| name.text.as_str()).collect();
    let form = if parameters.is_empty() {
        name.clone()
    } else {
        format!("{name}({})", parameters.join(", "))
    };
    Diagnostic::at(at, format!("`{name}` takes {wanted}, not {given}"))
        .hint(format!("write `{form}`"))
}
