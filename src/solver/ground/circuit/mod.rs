//! The model while it is being built, and the bookkeeping that every operation shares.

pub mod definedness;
pub mod demand;
pub mod logic;
pub mod meter;

use std::rc::Rc;
use std::sync::Arc;

use definedness::Definedness;
use demand::Provenance;
use meter::Meter;
use puz_base::budget::Budget;
use puz_base::limits;
use puz_base::source::{Diagnostic, Failure};
use puz_language::board::{Board, Value};
use puz_language::eval::{Fault, Reason, Undefined};
use puz_language::program::Builtin;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ground::graph::Graphs;
use crate::ground::symbolic::{Item, Symbolic};
use crate::ground::trail::Courses;
use crate::model::{Bit, Cause, IntegerId, Model};
use crate::optimise::{Optimiser, Rewrite};

/// Why an expression has no value.
pub enum Halt {
    /// Known before the search, and so the user's mistake.
    Undefined(Undefined),
    /// It depends on unknowns, and is undefined whatever they are.
    Never,
    Fatal(Box<Failure>),
}

pub type Grounded<T> = Result<T, Halt>;

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Halt {
        match fault {
            Fault::Undefined(undefined) => Halt::Undefined(undefined),
            Fault::Fatal(failure) => Halt::Fatal(Box::new(failure)),
        }
    }
}

impl From<Diagnostic> for Halt {
    fn from(diagnostic: Diagnostic) -> Halt {
        Halt::Fatal(Box::new(diagnostic.into()))
    }
}

/// A choice, and what an operation makes of it and when that is defined, unless it never is.
type Applied = (Rc<Vec<Item>>, Option<(Symbolic, Bit)>);

pub struct Circuit<'a> {
    pub board: &'a Board,
    pub model: Model,
    pub optimiser: &'a mut Optimiser,
    pub meter: Meter<'a>,
    pub definedness: Definedness,
    pub provenance: Provenance,
    pub graphs: Graphs,
    pub courses: Courses,
    /// The integers that are not inputs, by their values and the bits of those.
    pub derived_integers: FxHashMap<(Arc<[i64]>, Vec<Bit>), IntegerId>,
    /// By an operation and the address of a choice, which the entry keeps alive.
    pub applied: FxHashMap<(Builtin, usize), Applied>,
    /// Bits that have been demanded outright, if a rewrite may lean on them.
    pub facts: FxHashSet<Bit>,
    /// The sets of integers that must differ, each sorted.
    pub distinct: FxHashSet<Vec<IntegerId>>,
    /// Whether a clue or a mark has a `?` in a list. If not, nothing need look for one.
    pub lists_have_absent_items: bool,
}

impl<'a> Circuit<'a> {
    pub fn new(board: &'a Board, optimiser: &'a mut Optimiser, budget: &'a Budget) -> Self {
        let fields = board.clues.values().flat_map(|clue| &clue.fields).map(|(_, value)| value);
        let given = fields.chain(board.marks.iter().flat_map(|mark| &mark.arguments));
        Circuit {
            board,
            model: Model::on(board.grid.clone()),
            optimiser,
            meter: Meter::new(budget),
            definedness: Definedness::default(),
            provenance: Provenance::default(),
            graphs: Graphs::default(),
            courses: Courses::default(),
            derived_integers: FxHashMap::default(),
            applied: FxHashMap::default(),
            facts: FxHashSet::default(),
            distinct: FxHashSet::default(),
            lists_have_absent_items: given.filter_map(Value::as_list).any(|list| list.has_absent()),
        }
    }

    /// Whether `rewrite` is allowed. If so, it is recorded as made in the current rule.
    pub fn rewrites(&mut self, rewrite: &'static Rewrite) -> bool {
        let rule =
            if let Cause::Rule { rule, .. } = self.provenance.cause { Some(rule) } else { None };
        self.optimiser.take(rewrite, rule)
    }

    pub fn is_fact(&self, bit: Bit) -> bool {
        bit == Bit::TRUE || self.facts.contains(&bit)
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Grounded<()> {
        self.meter.spend(steps, &self.model, self.provenance.statement)
    }

    /// Counts `added` more items of a list, which then has `items`.
    pub fn allow_items(&mut self, items: usize, added: usize) -> Grounded<()> {
        if items > limits::LIST_ITEMS {
            return Err(self.past_limit(limits::LIST_ITEMS, "items in a list"));
        }
        self.spend(added)
    }

    pub fn past_limit(&self, limit: usize, unit: &str) -> Halt {
        meter::past_limit(self.provenance.statement, limit, unit)
    }

    pub fn overflow(&self) -> Halt {
        Diagnostic::at(self.provenance.operation, "this number could be too large for 64 bits")
            .hint("use smaller numbers or narrower ranges")
            .into()
    }

    pub fn undefined(&self, builtin: Builtin) -> Halt {
        let span = self.provenance.operation;
        Halt::Undefined(Undefined { span, reason: Reason::Operation(builtin) })
    }
}
