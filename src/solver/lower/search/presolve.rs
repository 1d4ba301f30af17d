//! Presolve: propagates the constraints on the model itself, before any clause is written, as
//! solvers of integer programs do.
//!
//! It runs once for each search, unless that must explain itself. Most of a published puzzle is
//! settled here, and what is settled never costs a variable or a clause. Nothing is dropped:
//! whatever is asserted is still lowered, and then mostly folds away.

use puz_base::budget::{Budget, Stop};
use smallvec::SmallVec;

use super::blocks::{Starts, is_affordable};
use super::distinct::Houses;
use super::sum::Cage;
use crate::model::{Bit, Demand, IntegerId, Model, Node, Partial, PivotClause, Sum, Term};

/// Rounds go on while each settles more than one in this many of the nodes still open.
const WORTHWHILE: usize = 100;

pub struct Presolve<'a> {
    model: &'a Model,
    houses: &'a Houses,
    pub known: Partial,
    /// The bits, other than inputs, that hold because they must rather than by their operands.
    pub asserted: Vec<Bit>,
    pub is_refuted: bool,
    settled: usize,
}

#[derive(Clone, Copy)]
enum Task<'a> {
    Integer(IntegerId),
    Demand(&'a Demand),
    Pivot(&'a PivotClause<'a>),
    Asserted(Bit),
    Implied(&'a Sum),
}

impl<'a> Presolve<'a> {
    pub fn new(model: &'a Model, houses: &'a Houses) -> Presolve<'a> {
        let known = Partial::new(model);
        Presolve { model, houses, known, asserted: Vec::new(), is_refuted: false, settled: 1 }
    }

    pub fn run(&mut self, implied: &[Sum], budget: &Budget) -> Result<(), Stop> {
        let model = self.model;
        let demands = || model.constraints.iter().map(|constraint| &constraint.demand);
        // Each task comes with how many of its bits were open when it last ran, if that is counted.
        let mut tasks: Vec<(Task, usize)> = Vec::new();
        let mut pivots = Vec::new();
        for demand in demands() {
            match demand {
                Demand::Clause(bits) if bits.len() == 1 => self.assert(bits[0]),
                Demand::Clause(bits) if let Some(clause) = PivotClause::new(model, bits) => {
                    pivots.push(clause);
                }
                _ => tasks.push((Task::Demand(demand), usize::MAX)),
            }
        }
        tasks.extend(pivots.iter().map(|clause| (Task::Pivot(clause), 0)));
        let inputs = (0..model.integers.len()).filter(|&index| model.integers[index].is_input);
        tasks.splice(..0, inputs.map(|index| (Task::Integer(IntegerId(index as u32)), 0)));
        tasks.extend(implied.iter().map(|sum| (Task::Implied(sum), usize::MAX)));
        let is_gate = |&node: &usize| match &model.nodes[node] {
            Node::Input => false,
            // Their integers are large, and bounds seldom decide them.
            Node::Sum(sum) => sum.as_shift().is_none(),
            _ => true,
        };
        let mut gates: Vec<usize> = (1..model.nodes.len()).filter(is_gate).collect();
        let mut known = 0;
        loop {
            let before = self.settled;
            let (mut next, mut kept) = (0, 0);
            loop {
                let news = self.asserted[known..].iter();
                tasks.extend(news.map(|&bit| (Task::Asserted(bit), usize::MAX)));
                known = self.asserted.len();
                let Some(&(task, mut open)) = tasks.get(next) else { break };
                next += 1;
                if !self.narrow(task, &mut open) {
                    tasks[kept] = (task, open);
                    kept += 1;
                }
                if next % 256 == 0 {
                    budget.check()?;
                }
            }
            tasks.truncate(kept);
            gates.retain(|&node| self.known.truths[node].is_none() && !self.evaluate(node));
            let open = model.nodes.len() - self.settled;
            if self.is_refuted || (self.settled - before) * WORTHWHILE <= open {
                return Ok(());
            }
            budget.check()?;
        }
    }

    fn truth(&self, bit: Bit) -> Option<bool> {
        self.known.truth(bit)
    }

    fn assert(&mut self, bit: Bit) {
        match self.truth(bit) {
            Some(truth) => self.is_refuted |= !truth,
            None => {
                self.known.set(bit, true);
                self.settled += 1;
                if !matches!(self.model.nodes[bit.node()], Node::Input) {
                    self.asserted.push(bit);
                }
            }
        }
    }

    /// Leaves the integer the values that `keep` accepts, given each one's position and itself.
    fn restrict(&mut self, id: IntegerId, keep: impl Fn(usize, i64) -> bool) {
        let integer = &self.model.integers[id.index()];
        let (mut left, mut last) = (0, Bit::FALSE);
        for (position, (&bit, &value)) in integer.equals.iter().zip(&*integer.values).enumerate() {
            if self.truth(bit) == Some(false) {
            } else if keep(position, value) {
                (left, last) = (left + 1, bit);
            } else {
                self.assert(!bit);
            }
        }
        if left <= 1 {
            self.assert(last);
        }
    }

    /// Gives the node a truth if its operands decide it, and says whether they did.
    fn evaluate(&mut self, node: usize) -> bool {
        self.known.truths[node] = self.known.derive(self.model, node);
        self.settled += self.known.truths[node].is_some() as usize;
        self.known.truths[node].is_some()
    }

    /// Asserts what the task implies, and says whether it has nothing more to give.
    fn narrow(&mut self, task: Task, open: &mut usize) -> bool {
        match task {
            Task::Integer(id) => {
                let positions = self.known.positions(self.model, id);
                if positions.len() <= 1 {
                    self.restrict(id, |position, _| positions.contains(&position));
                }
                positions.len() <= 1
            }
            Task::Demand(Demand::Clause(bits)) => self.narrow_clause(bits.iter().copied()),
            Task::Demand(Demand::Distinct(ids)) => self.narrow_distinct(ids),
            Task::Demand(Demand::Blocks { bits, lengths }) => self.narrow_line(bits, lengths, open),
            Task::Demand(Demand::Partition(_)) => true,
            Task::Pivot(clause) => self.narrow_pivot(clause),
            Task::Implied(sum) => self.narrow_sum(sum, open),
            Task::Asserted(bit) => self.narrow_node(bit, open),
        }
    }

    fn narrow_node(&mut self, bit: Bit, open: &mut usize) -> bool {
        let holds = !bit.is_negated();
        match &self.model.nodes[bit.node()] {
            Node::And(bits) if holds => bits.iter().for_each(|&bit| self.assert(bit)),
            Node::And(bits) => return self.narrow_clause(bits.iter().map(|&bit| !bit)),
            &Node::Xor(first, second) => match (self.truth(first), self.truth(second)) {
                (Some(truth), _) => self.assert(second.negated_if(truth == holds)),
                (_, Some(truth)) => self.assert(first.negated_if(truth == holds)),
                _ => return false,
            },
            Node::Within(id, marks) => self.restrict(*id, |position, _| marks[position] == holds),
            Node::Relation(first, second, marks) => {
                let width = self.model.integers[second.index()].values.len();
                let allows = |row: usize, column: usize| marks[row * width + column] == holds;
                let (rows, columns) = (
                    self.known.positions(self.model, *first),
                    self.known.positions(self.model, *second),
                );
                if std::mem::replace(open, rows.len() + columns.len()) != *open {
                    self.restrict(*first, |row, _| columns.iter().any(|&at| allows(row, at)));
                    self.restrict(*second, |column, _| rows.iter().any(|&at| allows(at, column)));
                }
                return rows.len().min(columns.len()) <= 1;
            }
            Node::Sum(sum) if holds => return self.narrow_sum(sum, open),
            _ => {}
        }
        true
    }

    fn narrow_clause(&mut self, bits: impl Iterator<Item = Bit>) -> bool {
        let mut only = Bit::FALSE;
        for bit in bits {
            match self.truth(bit) {
                Some(true) => return true,
                Some(false) => {}
                None if only == Bit::FALSE => only = bit,
                None => return false,
            }
        }
        self.assert(only);
        true
    }

    fn narrow_pivot(&mut self, clause: &PivotClause) -> bool {
        let positions = self.known.positions(self.model, clause.pivot);
        let mut supports = SmallVec::<[Bit; 16]>::new();
        for &position in &positions {
            supports.clear();
            clause.supports(position, |bit| supports.push(bit));
            supports.push(!self.model.integers[clause.pivot.index()].equals[position]);
            if self.narrow_clause(supports.iter().copied()) && positions.len() == 1 {
                return true;
            }
        }
        false
    }

    /// The values that the integer may still take as a mask, if they all lie in 0..64.
    fn mask(&self, id: IntegerId) -> Option<u64> {
        let integer = &self.model.integers[id.index()];
        if *integer.values.first()? < 0 || *integer.values.last()? >= 64 {
            return None;
        }
        let values = integer.equals.iter().zip(&*integer.values);
        Some(values.fold(0, |mask, (&bit, value)| {
            mask | ((self.truth(bit) != Some(false)) as u64) << value
        }))
    }

    fn narrow_mask(&mut self, id: IntegerId, old: u64, new: u64) {
        if old != new {
            self.restrict(id, |_, value| new >> value & 1 == 1);
        }
    }

    /// Takes each settled value from the others, and settles a value that has one place left.
    fn narrow_distinct(&mut self, ids: &[IntegerId]) -> bool {
        let masks: Option<SmallVec<[u64; 16]>> = ids.iter().map(|&id| self.mask(id)).collect();
        let Some(masks) = masks else { return self.narrow_wide_distinct(ids) };
        let (mut taken, mut once, mut twice) = (0, 0, 0);
        for &mask in &masks {
            taken |= if mask.is_power_of_two() { mask } else { 0 };
            twice |= once & mask;
            once |= mask;
        }
        let lone = if once.count_ones() as usize == ids.len() { once & !twice } else { 0 };
        for (&id, &mask) in ids.iter().zip(&masks).filter(|(_, mask)| !mask.is_power_of_two()) {
            self.narrow_mask(id, mask, if mask & lone != 0 { mask & lone } else { mask & !taken });
        }
        twice == 0
    }

    fn narrow_wide_distinct(&mut self, ids: &[IntegerId]) -> bool {
        let (mut taken, mut open) = (Vec::new(), Vec::new());
        for &id in ids {
            match self.known.positions(self.model, id)[..] {
                [only] => taken.push(self.model.integers[id.index()].values[only]),
                _ => open.push(id),
            }
        }
        taken.sort_unstable();
        open.iter()
            .for_each(|&id| self.restrict(id, |_, value| taken.binary_search(&value).is_err()));
        open.len() <= 1
    }

    fn narrow_line(&mut self, bits: &[Bit], lengths: &[usize], open: &mut usize) -> bool {
        let count =
            |presolve: &Presolve| bits.iter().filter(|&&bit| presolve.truth(bit).is_none()).count();
        if count(self) == *open || !is_affordable(bits, lengths) {
            return false;
        }
        let cells: Vec<Option<bool>> = bits.iter().map(|&bit| self.truth(bit)).collect();
        let Some(starts) = Starts::new(&cells, lengths) else {
            self.is_refuted = true;
            return true;
        };
        for (at, &bit) in bits.iter().enumerate() {
            if starts.can_fill[at] != starts.can_clear[at] {
                self.assert(bit.negated_if(starts.can_clear[at]));
            }
        }
        *open = count(self);
        *open == 0
    }

    fn narrow_sum(&mut self, sum: &Sum, open: &mut usize) -> bool {
        if let Some(cage) = Cage::new(sum, self.houses, |id| self.mask(id)) {
            let count = cage.masks.iter().map(|mask| mask.count_ones() as usize).sum();
            if std::mem::replace(open, count) == count {
                return false;
            }
            if let Some(combinations) = cage.combinations() {
                for (index, mask) in cage.supported(&combinations).into_iter().enumerate() {
                    self.narrow_mask(cage.ids[index], cage.masks[index], mask);
                }
                return cage.ids.len() <= 1;
            }
        }
        let (least, most) = self.known.sum_range(self.model, sum);
        let (rise, fall) = (sum.high as i128 - least, most - sum.low as i128);
        for &(term, coefficient) in &sum.terms {
            let (least, most) = self.known.term_range(self.model, (term, coefficient));
            if most - least <= rise.min(fall) {
                continue;
            }
            let fits = |value: i64| {
                (most - fall..=least + rise).contains(&(value as i128 * coefficient as i128))
            };
            match term {
                Term::Bit(bit) if !fits(1) => self.assert(!bit),
                Term::Bit(bit) => self.assert(if fits(0) { Bit::TRUE } else { bit }),
                Term::Integer(id) => self.restrict(id, |_, value| fits(value)),
            }
        }
        least >= sum.low as i128 && most <= sum.high as i128
    }
}
