//! Gives bits their literals on demand, and defines each only in the directions that are used (the
//! Plaisted-Greenbaum form of Tseitin's encoding).
//!
//! Every encoding takes a guard, and means "if the guard holds, then …" (half-reification). That
//! one form serves what is asserted, what stands under `not` or `or`, and what a selector switches
//! on.

use std::mem::take;

use puz_base::budget::{Budget, Stop};
use puz_base::limits;
use puz_base::ordering::Order;
use puz_engine::search::{Lit, Solver};
use rustc_hash::{FxHashMap, FxHashSet};

use super::congruence::Figures;
use super::distinct::Houses;
use super::presolve::Presolve;
use super::sum::Totalizers;
use crate::model::{
    Bit, Cause, Demand, GraphId, IntegerId, Model, Node, OracleId, OriginId, PivotClause,
};

/// A node that speaks of a graph, and the directions in which to define it.
pub struct Wanted<'m> {
    pub node: &'m Node,
    /// Not negated.
    pub bit: Bit,
    /// Constant if the node is asserted.
    pub lit: Lit,
    /// `lit` must imply the node.
    pub positive: bool,
    /// The node must imply `lit`.
    pub negative: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub lit: Option<Lit>,
    /// Whether the literal implies the node, and whether its negation implies the node's.
    is_defined: [bool; 2],
    /// How many gates and clauses read the node, up to 255.
    pub readers: u8,
}

/// By node, and then by origin for the selectors.
pub struct Lits(pub Vec<Entry>);

impl Lits {
    pub fn input(&self, bit: Bit) -> Lit {
        self.0[bit.node()].lit.expect("every input has a literal").negated_if(bit.is_negated())
    }
}

pub struct Lowering<'m> {
    pub model: &'m Model,
    pub solver: Solver,
    pub budget: Budget,
    pub explaining: bool,
    pub(super) lits: Lits,
    pub(super) houses: Houses,
    /// For an integer, each value with the literal for "at least this".
    pub(super) orders: FxHashMap<IntegerId, Vec<(i64, Lit)>>,
    /// The derived integers that have been told that they take exactly one value.
    pub(super) channelled: FxHashSet<IntegerId>,
    pub(super) totalizers: Totalizers<'m>,
    pub(super) shared_any: FxHashMap<Vec<Lit>, Lit>,
    pub(super) figures: Figures,
    /// The oracles that no propagator runs ahead of.
    pub(super) only_checked: FxHashSet<OracleId>,
    /// Guards, each with a bit that it must be made to imply.
    pub(super) pending: Vec<(Lit, Bit)>,
    /// By node, the account that its clauses and propagators are charged to.
    pub(super) accounts: Vec<u32>,
    wanted: Vec<Wanted<'m>>,
    partitions: Vec<(GraphId, Lit)>,
    /// The size of the problem at which to read the clock. Each check brings it nearer.
    next_clock: usize,
}

impl<'m> Lowering<'m> {
    pub fn new(model: &'m Model, explaining: bool, budget: &Budget) -> Lowering<'m> {
        let selectors = if explaining { model.origins.len() } else { 0 };
        Lowering {
            model,
            solver: Solver::new(),
            budget: budget.clone(),
            explaining,
            lits: Lits(vec![Entry::default(); model.nodes.len() + selectors]),
            houses: if explaining { Houses::default() } else { Houses::new(model) },
            orders: FxHashMap::default(),
            channelled: FxHashSet::default(),
            totalizers: Totalizers::default(),
            shared_any: FxHashMap::default(),
            figures: Figures::default(),
            only_checked: FxHashSet::default(),
            pending: Vec::new(),
            accounts: super::accounts::by_node(model),
            wanted: Vec::new(),
            partitions: Vec::new(),
            next_clock: 0,
        }
    }

    pub fn lower_model(&mut self) -> Result<(), Stop> {
        let model = self.model;
        let mut presolve = Presolve::new(model, &self.houses);
        let mut implied_sums = Vec::new();
        if !self.explaining {
            implied_sums = super::implied_sums(model, &self.budget)?;
            presolve.run(&implied_sums, &self.budget)?;
        }
        let Presolve { known, asserted, is_refuted, .. } = presolve;
        self.declare(&known.truths)?;
        for bit in &asserted {
            if let Node::Sum(sum) = &model.nodes[bit.node()] {
                self.totalizers.note(sum);
            }
        }
        if is_refuted {
            self.solver.add_clause(&[]);
            return Ok(());
        }
        for constraint in &model.constraints {
            let is_free =
                |origin: OriginId| model.origins[origin.index()].cause == Cause::Definition;
            let guard = match constraint.origin {
                origin if self.explaining && !is_free(origin) => self.input(self.selector(origin)),
                _ => Lit::TRUE,
            };
            self.solver.ledger.open_account(super::accounts::account(model, constraint.origin));
            self.demand(guard, &constraint.demand)?;
        }
        for sum in &implied_sums {
            self.sum(Lit::TRUE, sum, true)?;
        }
        self.pending.extend(asserted.into_iter().rev().map(|bit| (Lit::TRUE, bit)));
        for &bit in &model.branch_first {
            let lit = self.lit(bit);
            self.solver.prioritize(lit);
        }
        self.finish()
    }

    /// Gives a constant to each node that has a truth, and a variable to each other input.
    fn declare(&mut self, truths: &[Option<bool>]) -> Result<(), Stop> {
        let model = self.model;
        for (entry, truth) in self.lits.0.iter_mut().zip(truths) {
            if let Some(truth) = *truth {
                (entry.lit, entry.is_defined) = (Some(Lit::constant(truth)), [true; 2]);
            }
        }
        for integer in model.integers.iter().filter(|integer| integer.is_input) {
            self.declare_integer(integer);
            self.check_size()?;
        }
        for index in 0..self.lits.0.len() {
            match model.nodes.get(index) {
                None | Some(Node::Input) => {
                    let entry = &mut self.lits.0[index];
                    entry.lit.get_or_insert_with(|| self.solver.fresh());
                    entry.is_defined = [true; 2];
                }
                Some(Node::And(bits)) => self.count_readers(bits),
                Some(Node::Sum(sum)) if self.lits.0[index].lit.is_none() => {
                    self.totalizers.note(sum)
                }
                Some(_) => {}
            }
            if index % 4096 == 0 {
                self.check_size()?;
            }
        }
        for constraint in &model.constraints {
            if let Demand::Clause(bits) = &constraint.demand {
                self.count_readers(bits);
            }
        }
        Ok(())
    }

    fn count_readers(&mut self, bits: &[Bit]) {
        for bit in bits {
            let readers = &mut self.lits.0[bit.node()].readers;
            *readers = readers.saturating_add(1);
        }
    }

    fn demand(&mut self, guard: Lit, demand: &Demand) -> Result<(), Stop> {
        match demand {
            Demand::Clause(bits) => match PivotClause::new(self.model, bits) {
                Some(clause) => self.pivot_clause(guard, &clause)?,
                None => self.clause(guard, bits.iter().copied()),
            },
            Demand::Distinct(ids) => self.distinct(guard, ids)?,
            Demand::Blocks { bits, lengths } => self.blocks(guard, bits, lengths)?,
            Demand::Partition(graph) => self.partitions.push((*graph, guard)),
        }
        self.check_size()
    }

    /// Defines every literal that has been handed out.
    pub fn finish(&mut self) -> Result<(), Stop> {
        loop {
            while let Some((guard, bit)) = self.pending.pop() {
                self.enforce(guard, bit)?;
                self.check_size()?;
            }
            if self.wanted.is_empty() && self.partitions.is_empty() {
                return Ok(());
            }
            let (mut wanted, partitions) = (take(&mut self.wanted), take(&mut self.partitions));
            wanted.order_by_key(|wanted| wanted.bit);
            wanted.dedup_by(|later, earlier| {
                let is_same = later.bit == earlier.bit;
                (earlier.positive, earlier.negative) =
                    (earlier.positive || is_same, earlier.negative || is_same);
                is_same
            });
            super::graph::lower(self, &wanted, &partitions)?;
        }
    }

    fn enforce(&mut self, guard: Lit, bit: Bit) -> Result<(), Stop> {
        let (node, holds) = (&self.model.nodes[bit.node()], !bit.is_negated());
        if self.solver.fixed(guard) == Some(false) {
            return Ok(());
        }
        self.charge_to(bit.node());
        match node {
            Node::True | Node::Input => self.clause(guard, [bit]),
            Node::And(bits) if holds => bits.iter().for_each(|&bit| self.clause(guard, [bit])),
            Node::And(bits) => self.clause(guard, bits.iter().map(|&bit| !bit)),
            Node::Xor(first, second) => self.differ(guard, *first, second.negated_if(!holds)),
            Node::Within(id, allowed) => self.within(guard, *id, allowed, holds),
            Node::Relation(first, second, table) => {
                self.relation(guard, [*first, *second], table, holds)?;
            }
            Node::Sum(sum) => self.sum(guard, sum, holds)?,
            Node::Oracle(id) => self.oracle(guard, *id, holds),
            _ => self.wanted.push(Wanted {
                node,
                bit: bit.negated_if(!holds),
                lit: guard.negated_if(!holds),
                positive: holds,
                negative: !holds,
            }),
        }
        Ok(())
    }

    /// Reads the clock now and then, and refuses a problem that has grown past the limit.
    pub fn check_size(&mut self) -> Result<(), Stop> {
        let counts = self.solver.counts();
        let size = counts.literals + counts.variables;
        if size > limits::LITERALS {
            return Err(Stop::Memory);
        }
        self.next_clock = self.next_clock.saturating_sub(16);
        if size >= self.next_clock {
            self.next_clock = size + 10_000;
            self.budget.check()?;
        }
        Ok(())
    }

    pub fn selector(&self, origin: OriginId) -> Bit {
        Bit::of_node(self.model.nodes.len() + origin.index())
    }

    pub fn input(&self, bit: Bit) -> Lit {
        self.lits.input(bit)
    }

    /// The value that `bit` is known by now to have in every solution.
    pub fn fixed(&self, bit: Bit) -> Option<bool> {
        let entry = self.lits.0[bit.node()];
        let truth = self.solver.fixed(entry.lit?)?;
        entry.is_defined[!truth as usize].then_some(truth != bit.is_negated())
    }

    /// A literal that is equivalent to `bit`.
    pub fn lit(&mut self, bit: Bit) -> Lit {
        self.implying(!bit);
        self.implying(bit)
    }

    /// A literal that implies `bit`, and can be true whenever it is.
    pub fn implying(&mut self, bit: Bit) -> Lit {
        let bit = self.simplest(bit);
        let entry = &mut self.lits.0[bit.node()];
        let lit = entry.lit.get_or_insert_with(|| self.solver.fresh()).negated_if(bit.is_negated());
        if !std::mem::replace(&mut entry.is_defined[bit.is_negated() as usize], true) {
            self.pending.push((lit, bit));
        }
        lit
    }
}
