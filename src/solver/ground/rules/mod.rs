//! Walks the rules: a partial evaluator, which keeps the locals and leaves values to the circuit.

mod assertion;
pub mod expression;
mod iteration;
mod trail;

use iteration::Derived;
use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, Span};
use puz_language::board::{Board, Value};
use puz_language::eval::Undefined;
use puz_language::program::{
    Builtin, DefinitionId, Expression, ExpressionKind, Program, Role, Rule, RuleId,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Options, layers, rewrites};
use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Circuit, Grounded, Halt};
use crate::ground::graph::group::Members;
use crate::ground::layers::LayerValues;
use crate::ground::layers::open::Open;
use crate::ground::rewrites::index::Index;
use crate::ground::rewrites::size_layer;
use crate::ground::symbolic::Symbolic;
use crate::model::{Bit, Cause, Model};
use crate::optimise::Optimiser;
use crate::optimise::rewrite::{self, Plan};

/// A value, and the condition under which it is defined.
pub type Remembered = (Symbolic, Bit);

pub struct Grounder<'a> {
    pub program: &'a Program,
    pub plan: &'a Plan,
    pub board: &'a Board,
    pub circuit: Circuit<'a>,
    pub layers: Vec<LayerValues>,
    /// Set while the clues are unknowns too.
    pub open: Option<Open>,
    options: Options,
    scope: Scope,
    pub memo: Memo,
}

#[derive(Default)]
struct Scope {
    locals: Vec<Symbolic>,
    /// Where the current definition's locals begin.
    frame: usize,
}

/// What has been worked out once, and is the same wherever it is met again.
#[derive(Default)]
pub struct Memo {
    calls: FxHashMap<(DefinitionId, SmallVec<[Value; 2]>), Remembered>,
    /// For each definition that has been called, how many more of its calls are worth keeping. Each
    /// that is met again earns more.
    credit: FxHashMap<DefinitionId, usize>,
    /// Set while a part is on trial, when what the rules read of its tiling keeps changing.
    is_on_trial: bool,
    /// Each iteration and each costly list met so far, with its value if it reads no outer local.
    iterations: FxHashMap<*const Expression, Option<Remembered>>,
    /// What a body made of the members of groups, by the addresses of both and what else it read.
    derived: FxHashMap<(*const Expression, *const Members, Vec<Value>), Derived>,
    trails: trail::Derivations,
    /// The last index that was made with each expression for its keys.
    pub indices: FxHashMap<*const Expression, Index>,
}

impl<'a> Partial<'a> for Grounder<'a> {
    fn circuit(&mut self) -> &mut Circuit<'a> {
        &mut self.circuit
    }
}

impl<'a> Grounder<'a> {
    pub fn new(
        program: &'a Program,
        plan: &'a Plan,
        board: &'a Board,
        options: Options,
        optimiser: &'a mut Optimiser,
        budget: &'a Budget,
    ) -> Self {
        Grounder {
            program,
            plan,
            board,
            circuit: Circuit::new(board, optimiser, budget),
            layers: Vec::new(),
            open: None,
            options,
            scope: Scope::default(),
            memo: Memo::default(),
        }
    }

    /// Runs `prepare`, and then grounds the layers and the rules.
    pub fn run(
        &mut self,
        prepare: impl FnOnce(&mut Self) -> Grounded<()>,
    ) -> Result<Model, Failure> {
        let result = prepare(self).and_then(|()| layers::declare_layers(self));
        match result.and_then(|()| self.ground_in_stages()) {
            Ok(()) => Ok(std::mem::take(&mut self.circuit.model)),
            Err(Halt::Never) => {
                let statement = self.circuit.provenance.statement;
                Err(Diagnostic::at(statement, "this has no value on this board").into())
            }
            Err(Halt::Fatal(failure)) => Err(*failure),
            Err(Halt::Undefined(undefined)) => Err(self.blame(undefined).into()),
        }
    }

    /// Whether one rule may keep what it forbids from being grounded for the others.
    pub fn may_prune(&self) -> bool {
        !self.circuit.optimiser.needs().instances
    }

    /// What the plain rules fix can tighten the bounds on groups and on their number, so they come first.
    fn ground_in_stages(&mut self) -> Grounded<()> {
        let (program, plan) = (self.program, self.plan);
        let is_count =
            |kind: &ExpressionKind| matches!(kind, ExpressionKind::Builtin(Builtin::Groups, _));
        let may_count = |rule: &Rule| program.find_inside(&rule.condition, is_count).is_some();
        let is_staged = !plan.bounds.is_empty()
            || self.may_prune()
                && !self.circuit.optimiser.is_off()
                && program.rules.iter().any(may_count);
        let is_plain =
            |rule: &Rule| is_staged && !rewrite::speaks_of_parts(program, &rule.condition);
        self.ground_rules(is_plain)?;
        rewrites::apply_bounds(self, plan)?;
        self.ground_rules(|rule| !is_plain(rule))?;
        plan.ranks.iter().try_for_each(|ranks| rewrites::ranks::record(self, ranks))?;
        size_layer::confirm(&mut self.circuit)
    }

    pub fn locals(&self) -> &[Symbolic] {
        &self.scope.locals[self.scope.frame..]
    }

    /// Runs `work` about a part that may never be placed.
    pub fn on_trial<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.memo.is_on_trial = true;
        let result = self.suppose(true, work);
        self.memo.is_on_trial = false;
        result
    }

    /// Drops what has been worked out, after a layer's values have been changed.
    pub fn forget(&mut self) {
        self.memo = Memo::default();
        self.scope = Scope::default();
    }

    pub fn ground_rules(&mut self, is_due: impl Fn(&Rule) -> bool) -> Grounded<()> {
        let (program, board) = (self.program, self.board);
        for (index, rule) in program.rules.iter().enumerate() {
            let wanted = match rule.role {
                Role::Rule => true,
                Role::Lemma => self.options.lemmas,
                Role::Requirement | Role::Convention => self.open.is_some(),
                Role::Preference => false,
            };
            if !wanted || !is_due(rule) {
                continue;
            }
            let (id, before) = (RuleId(index as u32), self.circuit.meter.steps);
            if rule.mark.is_none() {
                self.begin(Cause::Rule { rule: id, mark: None }, rule.span);
                self.require(&rule.condition, &mut Vec::new())?;
            }
            let marks = board.marks.iter().zip(0..);
            for (mark, index) in marks.filter(|(mark, _)| Some(mark.kind) == rule.mark) {
                self.begin(Cause::Rule { rule: id, mark: Some(index) }, rule.span);
                self.scope.locals.extend(mark.arguments.iter().cloned().map(Symbolic::Known));
                self.require(&rule.condition, &mut Vec::new())?;
            }
            let steps = &mut self.circuit.model.grounding_steps;
            steps.resize(program.rules.len(), 0);
            steps[index] += self.circuit.meter.steps - before;
        }
        let circuit = &mut self.circuit;
        circuit.meter.check(&circuit.model, circuit.provenance.statement)
    }

    pub fn begin(&mut self, cause: Cause, statement: Span) {
        self.circuit.provenance.begin(cause, statement);
        self.scope.locals.clear();
    }

    /// A mark's rule is usually right and its use wrong, so the error points at the use.
    fn blame(&self, undefined: Undefined) -> Diagnostic {
        let diagnostic = undefined.diagnostic(self.program, self.board);
        let Cause::Rule { mark: Some(mark), .. } = self.circuit.provenance.cause else {
            return diagnostic;
        };
        let span = Some(self.board.marks[mark as usize].span);
        Diagnostic { span, ..diagnostic }.related(undefined.span, "the mark's rule needs it here")
    }
}
