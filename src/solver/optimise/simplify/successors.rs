//! Numbers that must follow each other from place to place form a path.
//!
//! Distinct integers that use up a range of values stand in one order. If the rules limit which
//! integers can follow each one, the order is a Hamiltonian path in the graph of those steps. So
//! each integer but the last has a successor among its own, and each but the first a predecessor,
//! whichever of the two the rules said, and to forbid any other step is needless.
//!
//! Where few numbers are given, as in a knight's tour, a number says little, but a step says much.
//! There the steps get constraints of their own (one in, one out, and no cycle), and the search
//! decides them first.

use puz_base::budget::Stop;
use puz_language::board::Place;
use rustc_hash::FxHashMap;

use super::Simplifier;
use super::facts::{Cardinality, clauses, units, value_bits};
use crate::model::{Bit, Graph, IntegerId, Model, Node, OriginId, Sum, Term};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "path-from-order",
    summary: "numbers that follow each other from place to place form a path",
    preserves: Preserves::ANY_CLUES,
};

/// The most integers in an order, whose table of steps is square.
const MOST_INTEGERS: usize = 2_000;
/// Steps are searched if fewer than one number in this many is given.
const FEW_GIVENS: usize = 12;
/// The most steps times values for that, as each such pair takes three clauses.
const MOST_STEP_VALUES: usize = 500_000;
const FORWARD: usize = 0;
const BACKWARD: usize = 1;

/// Distinct integers that all have the same range of values, and as many.
struct Order {
    ids: Vec<IntegerId>,
    /// By integer of the model.
    positions: Vec<Option<usize>>,
    /// Whether the second, by position, can follow the first.
    steps: Vec<Vec<bool>>,
    /// By direction and position, how many neighbours the shortest clause on them names.
    stated: [Vec<usize>; 2],
    /// The constraints that only forbid steps.
    prohibitions: Vec<usize>,
    constraint: Option<usize>,
}

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let constraints = simplifier.model.constraints.iter();
    let houses =
        constraints.filter_map(|constraint| simplifier.model.full_house(&constraint.demand));
    // A path runs through most of a board, and the houses of a sudoku are not worth a look.
    let inputs = simplifier.model.integers.iter().filter(|integer| integer.is_input).count();
    let houses = houses
        .filter(|(ids, _)| 3 * ids.len() >= inputs && (4..=MOST_INTEGERS).contains(&ids.len()));
    let orders: Vec<Order> =
        houses.filter_map(|(ids, _)| Order::new(simplifier.model, ids)).take(3).collect();
    for mut order in orders {
        simplifier.budget.check()?;
        order.read(simplifier.model);
        order.write(simplifier)?;
    }
    Ok(())
}

fn at_least_one(model: &Model, bit: Bit) -> Option<Vec<Bit>> {
    Cardinality::of(model, &[bit]).filter(|count| count.low >= 1).map(|count| count.bits.into_vec())
}

impl Order {
    fn new(model: &Model, ids: &[IntegerId]) -> Option<Order> {
        let (values, size) = (&model.integers[ids[0].index()].values, ids.len());
        let mut integers = ids.iter().map(|id| &model.integers[id.index()]);
        let is_range =
            values.len() == size && values[size - 1].abs_diff(values[0]) == size as u64 - 1;
        (is_range && integers.all(|integer| integer.is_input && integer.values == *values)).then(
            || Order {
                ids: ids.to_vec(),
                positions: {
                    let mut positions = vec![None; model.integers.len()];
                    ids.iter().zip(0..).for_each(|(id, at)| positions[id.index()] = Some(at));
                    positions
                },
                steps: (0..size).map(|from| (0..size).map(|to| from != to).collect()).collect(),
                stated: [vec![size; size], vec![size; size]],
                prohibitions: Vec::new(),
                constraint: None,
            },
        )
    }

    /// Two positions, if the bit says only that they are one step apart; and whether that step may
    /// be from the first to the second, and from the second to the first.
    fn as_steps(&self, model: &Model, bit: Bit) -> Option<([usize; 2], [bool; 2])> {
        let position = |id: &IntegerId| self.positions[id.index()];
        match &model.nodes[bit.node()] {
            Node::Sum(sum) if !bit.is_negated() => {
                let ([first, second], shift) = sum.as_shift().filter(|it| it.1.abs() == 1)?;
                Some(([position(&first)?, position(&second)?], [shift == 1, shift == -1]))
            }
            Node::Relation(first, second, marks) => {
                let (ends, size) = ([position(first)?, position(second)?], self.ids.len());
                let holds =
                    |row: usize, column: usize| marks[row * size + column] != bit.is_negated();
                let ways = [holds(0, 1), holds(1, 0)];
                // Equal values don't occur, so the table may say anything of them.
                let fits = |row: usize, column: usize| {
                    row == column
                        || holds(row, column)
                            == (ways[0] && column == row + 1 || ways[1] && row == column + 1)
                };
                (0..size)
                    .all(|row| (0..size).all(|column| fits(row, column)))
                    .then_some((ends, ways))
            }
            _ => None,
        }
    }

    fn read(&mut self, model: &Model) {
        let (meanings, size) = (value_bits(model), self.ids.len());
        let least = model.integers[self.ids[0].index()].values[0];
        let value = |order: &Order, bit: Bit| {
            let (id, value) = meanings[bit.node()].filter(|_| !bit.is_negated())?;
            Some((order.positions[id.index()]?, (value - least) as usize))
        };
        // By direction and position: the values with a clause of their own, and all that those name.
        let mut by_value: FxHashMap<(usize, usize), (Vec<usize>, Vec<usize>)> =
            FxHashMap::default();
        for (index, bits) in clauses(model) {
            if let [bit] = *bits
                && let Some(([first, second], ways)) = self.as_steps(model, !bit)
            {
                self.steps[first][second] &= !ways[FORWARD];
                self.steps[second][first] &= !ways[BACKWARD];
                self.prohibitions.push(index);
                self.constraint = Some(index);
            } else if let Some((from, own)) = bits.iter().find_map(|&bit| value(self, !bit)) {
                // Its own other values are false whenever the clause matters.
                let is_own = |bit: Bit| {
                    value(self, !bit) == Some((from, own))
                        || value(self, bit).is_some_and(|it| it.0 == from && it.1 != own)
                };
                let others = bits.iter().filter(|&&bit| !is_own(bit));
                let Some(others) = others
                    .map(|&bit| value(self, bit))
                    .collect::<Option<smallvec::SmallVec<[_; 8]>>>()
                else {
                    continue;
                };
                for (direction, next) in [(FORWARD, own + 1), (BACKWARD, own.wrapping_sub(1))] {
                    if !others.is_empty() && others.iter().all(|other| other.1 == next) {
                        let entry = by_value.entry((direction, from)).or_default();
                        entry.0.push(own);
                        entry.1.extend(others.iter().map(|other| other.0));
                        self.constraint = Some(index);
                    }
                }
            } else {
                // A count of at least one implies the `or` of its bits, but propagates less.
                let counted = bits.iter().find_map(|&bit| Some((bit, at_least_one(model, bit)?)));
                let mut bits = bits.to_vec();
                if let Some((count, terms)) = &counted {
                    bits.retain(|bit| bit != count);
                    bits.extend(terms);
                }
                let ends: Vec<_> = bits.iter().filter_map(|&bit| value(self, bit)).collect();
                let links = bits.iter().filter(|&&bit| value(self, bit).is_none());
                let links = links.map(|&bit| self.as_steps(model, bit)).collect::<Option<Vec<_>>>();
                if links.is_some_and(|links| self.read_neighbours(&ends, &links, counted.is_none()))
                {
                    self.constraint = Some(index);
                }
            }
        }
        for ((direction, from), (mut values, neighbours)) in by_value {
            values.sort_unstable();
            values.dedup();
            if values.len() == size - 1 {
                self.limit(direction, from, &neighbours, true);
            }
        }
    }

    /// Reads a clause that says "this one is at the end, or one of those comes next", if it does.
    fn read_neighbours(
        &mut self,
        ends: &[(usize, usize)],
        links: &[([usize; 2], [bool; 2])],
        is_stated: bool,
    ) -> bool {
        let Some(&(pivots, _)) = links.first() else { return false };
        let mut is_read = false;
        for (direction, end) in [(FORWARD, self.ids.len() - 1), (BACKWARD, 0)] {
            for from in pivots.into_iter().filter(|&from| ends.iter().all(|&it| it == (from, end)))
            {
                let neighbours = links.iter().map(|&(pair, ways)| {
                    let side = pair.iter().position(|&it| it == from)?;
                    (!ways[1 ^ direction ^ side]).then_some(pair[1 - side])
                });
                if let Some(neighbours) = neighbours.collect::<Option<Vec<usize>>>() {
                    self.limit(direction, from, &neighbours, is_stated);
                    is_read = true;
                }
            }
        }
        is_read
    }

    fn step(&mut self, direction: usize, from: usize, to: usize) -> &mut bool {
        if direction == FORWARD { &mut self.steps[from][to] } else { &mut self.steps[to][from] }
    }

    fn limit(&mut self, direction: usize, from: usize, neighbours: &[usize], is_stated: bool) {
        let mut is_named = vec![false; self.ids.len()];
        neighbours.iter().for_each(|&to| is_named[to] = true);
        is_named
            .iter()
            .enumerate()
            .for_each(|(to, &is_named)| *self.step(direction, from, to) &= is_named);
        if is_stated {
            let stated = &mut self.stated[direction][from];
            *stated = is_named.iter().filter(|&&is_named| is_named).count().min(*stated);
        }
    }

    fn write(mut self, simplifier: &mut Simplifier) -> Result<(), Stop> {
        let size = self.ids.len();
        let steps = self.steps.iter().flatten().filter(|&&is_step| is_step).count();
        let Some(constraint) = self.constraint.filter(|_| 3 * steps <= 2 * size * size) else {
            return Ok(());
        };
        let meanings = value_bits(simplifier.model);
        let is_given = |bit: Bit| {
            !bit.is_negated()
                && meanings[bit.node()].is_some_and(|it| self.positions[it.0.index()].is_some())
        };
        let givens = units(simplifier.model).filter(|&(_, bit)| is_given(bit)).count();
        let is_tour = givens * FEW_GIVENS < size && steps * size <= MOST_STEP_VALUES;
        let (origin, before) = (simplifier.origin(constraint), simplifier.added.len());
        for (direction, end) in [(FORWARD, size - 1), (BACKWARD, 0)] {
            for from in 0..size {
                simplifier.budget.check()?;
                let neighbours: Vec<usize> =
                    (0..size).filter(|&to| *self.step(direction, from, to)).collect();
                // A clause that was read may name steps that only a prohibition rules out.
                let is_stated = self.stated[direction][from] == neighbours.len();
                if is_stated && !is_tour {
                    continue;
                }
                let model = &mut *simplifier.model;
                let mut bits = vec![model.integers[self.ids[from].index()].equals[end]];
                for to in neighbours {
                    let [first, second] =
                        if direction == FORWARD { [from, to] } else { [to, from] };
                    bits.push(self.follows(model, first, second));
                }
                if is_tour {
                    let one = model.count_between(&bits, 1, 1);
                    simplifier.add_clause([one], origin);
                }
                if !is_stated {
                    simplifier.add_clause(bits, origin);
                }
            }
        }
        if is_tour {
            self.forbid_cycles(simplifier, origin);
        }
        if simplifier.added.len() > before {
            simplifier.record(constraint);
            self.prohibitions.into_iter().for_each(|index| simplifier.remove(index));
        }
        Ok(())
    }

    /// That the second is the first plus one.
    fn follows(&self, model: &mut Model, first: usize, second: usize) -> Bit {
        let mut terms =
            vec![(Term::Integer(self.ids[first]), -1), (Term::Integer(self.ids[second]), 1)];
        terms.sort_unstable();
        model.node(Node::Sum(Box::new(Sum { terms, low: 1, high: 1 })))
    }

    fn forbid_cycles(&self, simplifier: &mut Simplifier, origin: OriginId) {
        let (size, mut edges) = (self.ids.len(), Vec::new());
        for (first, second) in
            (0..size).flat_map(|first| (first + 1..size).map(move |second| (first, second)))
        {
            let ways = [(first, second), (second, first)]
                .into_iter()
                .filter(|&(from, to)| self.steps[from][to]);
            let ways: Vec<Bit> =
                ways.map(|(from, to)| self.follows(simplifier.model, from, to)).collect();
            if let [one, other] = ways[..] {
                simplifier.add_clause([!one, !other], origin);
            }
            if !ways.is_empty() {
                simplifier.model.branch_first.extend(&ways);
                edges.push((first as u32, second as u32, simplifier.model.any(ways)));
            }
        }
        // A cycle needs no drawing, so any places in reading order will do.
        let places = (0..size).map(|at| Place::cell(0, at)).collect();
        let graph =
            simplifier.model.add_graph(Graph { places, nodes: vec![Bit::TRUE; size], edges });
        let acyclic = simplifier.model.node(Node::Acyclic(graph));
        simplifier.add_clause([acyclic], origin);
    }
}

#[test]
fn keeps_the_solutions() {
    super::testing::check((&REWRITE, apply), |case| {
        let ids: Vec<_> = (0..4).map(|_| case.integer(1..5)).collect();
        case.demand(crate::model::Demand::Distinct(ids.clone()));
        let equals = |case: &super::testing::Case, id: IntegerId, at: usize| {
            case.model.integers[id.index()].equals[at]
        };
        for &from in &ids {
            let others: Vec<_> = ids.iter().copied().filter(|&id| id != from).collect();
            let (near, (shift, end)) =
                (case.some_of(&others), case.pick(&[(1, 3), (-1, 0), (1, 0)]));
            match case.random.u8(..4) {
                0 => {
                    for &to in others.iter().filter(|to| !near.contains(to)) {
                        let far = case.relation(from, to, |one, other| one.abs_diff(other) != 1);
                        case.mostly([far]);
                    }
                }
                1 => {
                    for at in 0..3 {
                        let next: Vec<Bit> =
                            near.iter().map(|&to| equals(case, to, at + 1)).collect();
                        case.mostly(next.into_iter().chain([!equals(case, from, at)]));
                    }
                }
                _ => {
                    let link = |&to: &IntegerId| match case.random.u8(..6) {
                        0 => case.relation(from, to, |one, other| one.abs_diff(other) == 1),
                        1 | 2 => case.relation(from, to, |one, other| one + shift == other),
                        _ => case.shift(from, to, shift),
                    };
                    let links: Vec<Bit> = near.iter().map(link).collect();
                    let links = if case.random.bool() {
                        vec![case.model.count_between(&links, 1, 1)]
                    } else {
                        links
                    };
                    case.clause(links.into_iter().chain([equals(case, from, end)]));
                }
            }
        }
        if case.random.bool() {
            case.clause([equals(case, ids[0], 1)]);
        }
    });
}
