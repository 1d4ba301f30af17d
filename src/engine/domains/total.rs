//! An equation among variables that needn't all differ: exact for three, by bounds for more.

use smallvec::SmallVec;

use super::state::State;
use super::{Equation, MOST_VALUES, Scope, Values, each, is_single, members};

const HIGHEST: i32 = MOST_VALUES as i32 - 1;
const MOST_OPEN_IF_IMPLIED: u32 = 3;

/// A variable that is subtracted counts as `HIGHEST` less its value, so that all are added.
#[derive(Clone, Copy, Default)]
struct Term {
    variable: u8,
    is_mirrored: bool,
    /// Terms of one group are peers with one sign, and stand together.
    group: u8,
}

pub struct Total {
    pub scope: Scope,
    terms: Vec<Term>,
    total: i32,
    /// With more open variables than this, it is passed over.
    most_open: u32,
}

impl Term {
    fn view(self, values: Values) -> Values {
        if self.is_mirrored { values.reverse_bits() } else { values }
    }

    fn keep(self, state: &mut State, values: Values) -> Option<()> {
        state.keep(self.variable as usize, self.view(values))
    }
}

fn least(values: Values) -> i32 {
    values.trailing_zeros() as i32
}

/// The values that make `total` with one of these.
fn complements(values: Values, total: i32) -> Values {
    let fits = (0..=2 * HIGHEST).contains(&total);
    if fits { ((values.reverse_bits() as u64) << total >> HIGHEST) as Values } else { 0 }
}

/// The values that lie at most `distance` above one of these.
fn spread(mut values: Values, distance: i32) -> Values {
    let mut reach = 0;
    while reach < distance.min(HIGHEST) {
        let step = (reach + 1).min(distance - reach);
        values |= values << step;
        reach += step;
    }
    values
}

/// Adds to a set of distinct values the least one that `domain` can do with, and returns it.
fn claim(claimed: &mut Values, domain: Values) -> Option<i32> {
    let free = !*claimed & Values::MAX << least(domain);
    *claimed |= free & free.wrapping_neg();
    (free != 0).then(|| least(free))
}

impl Total {
    pub fn new(equation: Equation, peers: &[Scope]) -> Total {
        let (mut terms, mut group) = (Vec::new(), 0);
        for (mut rest, is_mirrored) in [(equation.plus, false), (equation.minus, true)] {
            while rest != 0 {
                let mut fitting = rest;
                let best = |fitting: Scope| {
                    members(fitting).max_by_key(|&it| (peers[it] & fitting).count_ones())
                };
                while let Some(variable) = best(fitting) {
                    terms.push(Term { variable: variable as u8, is_mirrored, group });
                    fitting &= peers[variable];
                    rest ^= 1 << variable;
                }
                group += 1;
            }
        }
        let total = equation.total + HIGHEST * equation.minus.count_ones() as i32;
        let most_open = if equation.is_implied { MOST_OPEN_IF_IMPLIED } else { Scope::BITS };
        Total { scope: equation.plus | equation.minus, terms, total, most_open }
    }

    pub fn narrow(&self, state: &mut State, peers: &[Scope]) -> Option<()> {
        if (self.scope & state.open).count_ones() > self.most_open {
            return Some(());
        }
        let (mut open, mut total) = (SmallVec::<[(Term, Values); 16]>::new(), self.total);
        for &term in &self.terms {
            match term.view(state.domains[term.variable as usize]) {
                domain if is_single(domain) => total -= least(domain),
                domain => open.push((term, domain)),
            }
        }
        let differ = |one: Term, other: Term| {
            one.is_mirrored == other.is_mirrored
                && peers[one.variable as usize] >> other.variable & 1 == 1
        };
        // What the first of two may be, if they must make `total`.
        let pair = |(one, ones): (Term, Values), (other, others): (Term, Values), total: i32| {
            let is_halved =
                total & 1 == 0 && (0..=2 * HIGHEST).contains(&total) && differ(one, other);
            ones & complements(others, total) & !if is_halved { 1 << (total / 2) } else { 0 }
        };
        match open[..] {
            [] => (total == 0).then_some(()),
            [(only, _)] => only.keep(state, complements(1, total)),
            [first, second] => {
                let firsts = pair(first, second, total);
                first.0.keep(state, firsts)?;
                second.0.keep(state, complements(firsts, total))
            }
            [first, second, third] => {
                let mut supported = [0; 3];
                let clashes = [second, third].map(|other| differ(first.0, other.0) as Values);
                for value in each(first.1) {
                    let rest = total - value as i32;
                    let seconds = (second.0, second.1 & !(clashes[0] << value));
                    let seconds = pair(seconds, (third.0, third.1 & !(clashes[1] << value)), rest);
                    supported[0] |= ((seconds != 0) as Values) << value;
                    supported[1] |= seconds;
                    supported[2] |= complements(seconds, rest);
                }
                open.iter()
                    .zip(supported)
                    .try_for_each(|((term, _), values)| term.keep(state, values))
            }
            _ => narrow_bounds(state, &open, total),
        }
    }
}

/// The values of a group, sorted, are each at least those that its terms claim from below. So none
/// is further above those than the total is above all claims, and likewise from the top.
fn narrow_bounds(state: &mut State, open: &[(Term, Values)], total: i32) -> Option<()> {
    let groups = || open.chunk_by(|one, other| one.0.group == other.0.group);
    let mut claims = SmallVec::<[[Values; 2]; 16]>::new();
    let ends = [total, HIGHEST * open.len() as i32 - total];
    let (mut slack, mut plain_slack) = (ends, ends);
    for group in groups() {
        let mut claimed = [0; 2];
        for &(_, domain) in group {
            for (side, domain) in [domain, domain.reverse_bits()].into_iter().enumerate() {
                slack[side] -= claim(&mut claimed[side], domain)?;
                plain_slack[side] -= least(domain);
            }
        }
        claims.push(claimed);
    }
    if slack[0] < 0 || slack[1] < 0 {
        return None;
    }
    for (group, claimed) in groups().zip(claims) {
        let allowed = spread(claimed[0], slack[0]) & spread(claimed[1], slack[1]).reverse_bits();
        for &(term, domain) in group {
            let highest = (least(domain) + plain_slack[0]).min(HIGHEST);
            let lowest = (domain.ilog2() as i32 - plain_slack[1]).max(0);
            let kept = allowed & Values::MAX >> (HIGHEST - highest) & Values::MAX << lowest;
            if domain & !kept != 0 {
                term.keep(state, kept)?;
            }
        }
    }
    Some(())
}
