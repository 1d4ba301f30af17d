//! `trail`: the places that some steps lead through, in order.
//!
//! As with a group, filters and maps are applied to all the nodes once. A count or a sum then takes
//! a bit at each node for each number up to the one it is compared with, and the first or the last
//! item a bit for each value. Only other words lay the trail out, position by position.

mod course;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use course::Courses;
use course::{Course, Stop, Verdicts};
use puz_language::board::Place;
use puz_language::program::Builtin;
use rustc_hash::FxHashMap;

use crate::ground::choice;
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::number::{self, comparison};
use crate::ground::rewrites::deferred::Deferred;
use crate::ground::symbolic::{GuardedList, Item, Symbolic};
use crate::model::Bit;

/// A sum with a greater item than this is added up item by item.
const HEAVIEST: i64 = 64;

/// The values that an item can have, each with the condition under which it has it.
type Weights = Vec<(i64, Bit)>;
/// A value at one end of a trail, and the starts from which it is that.
type Extreme = (Symbolic, Rc<Verdicts>);

#[derive(Debug)]
pub struct Trail {
    pub stations: Rc<Stations>,
    start: usize,
    pub is_reversed: bool,
    laid_out: OnceCell<Rc<GuardedList>>,
}

/// An item for each node of a course, which it adds to any trail that comes to it.
#[derive(Debug)]
pub struct Stations {
    course: Rc<Course>,
    pub items: Vec<Item>,
    /// For each node, that a `while` ends the trail there. Its item's guard is then false.
    pub halts: Vec<Bit>,
    /// The same, with each item's value 1.
    ones: OnceCell<Rc<Stations>>,
    /// The values that each item can have, unless one is negative or heavy.
    weights: OnceCell<Option<Vec<Weights>>>,
    /// That the items add up to at least 1, at least 2, and so on.
    totals: RefCell<Vec<Rc<Verdicts>>>,
    /// Each value that the first item can have, and then the last.
    extremes: [OnceCell<Vec<Extreme>>; 2],
}

impl Stations {
    fn new(course: Rc<Course>, items: Vec<Item>, halts: Vec<Bit>) -> Rc<Stations> {
        let (ones, weights, totals, extremes) = Default::default();
        Rc::new(Stations { course, items, halts, ones, weights, totals, extremes })
    }

    fn of_places(course: Course) -> Rc<Stations> {
        let items = course.places.iter().map(|&place| Item::certain(Symbolic::place(place)));
        let (items, halts) = (items.collect(), vec![Bit::FALSE; course.places.len()]);
        Stations::new(Rc::new(course), items, halts)
    }

    /// Other items on the same course.
    pub fn with(&self, items: Vec<Item>, halts: Vec<Bit>) -> Rc<Stations> {
        Stations::new(self.course.clone(), items, halts)
    }

    /// Ones in the place of the items, under these guards.
    pub fn counting(&self, guards: impl IntoIterator<Item = Bit>) -> Rc<Stations> {
        let one = |guard| Item { guard, value: Symbolic::number(1) };
        self.with(guards.into_iter().map(one).collect(), self.halts.clone())
    }

    fn counted(&self) -> &Rc<Stations> {
        self.ones.get_or_init(|| self.counting(self.items.iter().map(|item| item.guard)))
    }

    /// The verdicts of a trail that stops at each of `stops`, and says no at a halt.
    fn verdicts(
        &self,
        circuit: &mut Circuit,
        mut stops: Vec<Stop>,
        weaker: Option<&Verdicts>,
    ) -> Grounded<Rc<Verdicts>> {
        for (stop, &halt) in stops.iter_mut().zip(&self.halts) {
            let is_one = circuit.model.or(stop.is_one, halt);
            let says = circuit.model.and(stop.says, !halt);
            *stop = Stop { is_one, says: if is_one == Bit::FALSE { Bit::TRUE } else { says } };
        }
        self.course.verdicts(circuit, stops, weaker)
    }

    fn weights(&self, circuit: &mut Circuit) -> Grounded<Option<&[Weights]>> {
        if self.weights.get().is_none() {
            let weigh = |item: &Item| match item.guard {
                Bit::FALSE => Ok(Some(Vec::new())),
                _ if !item.value.is_number() => Ok(None),
                _ => number::number_cases(circuit, &item.value),
            };
            let weights: Option<Vec<_>> = self.items.iter().map(weigh).collect::<Grounded<_>>()?;
            let is_light = |(weight, _): &(i64, Bit)| (0..=HEAVIEST).contains(weight);
            self.weights.get_or_init(|| weights.filter(|it| it.iter().flatten().all(is_light)));
        }
        Ok(self.weights.get().and_then(Option::as_deref))
    }

    /// The most that a trail's items can add up to. They have `weights`.
    fn greatest_total(&self) -> i64 {
        let weights = self.weights.get().into_iter().flatten().flatten();
        weights.filter_map(|cases| cases.iter().map(|&(weight, _)| weight).max()).sum()
    }

    /// That the items, which have `weights`, add up to at least `least`, from 1.
    fn total(&self, circuit: &mut Circuit, least: usize) -> Grounded<Rc<Verdicts>> {
        let weights = self.weights(circuit)?.unwrap_or_default();
        let mut totals = self.totals.borrow_mut();
        while totals.len() < least {
            let (model, mut stops) = (&mut circuit.model, Vec::new());
            for (node, (item, cases)) in self.items.iter().zip(weights).enumerate() {
                let cases = || cases.iter().filter(|&&(weight, _)| weight > 0);
                let is_enough = |&(weight, bit): &(i64, Bit)| {
                    let rest = totals.len().checked_sub(weight as usize);
                    model.and(bit, rest.map_or(Bit::TRUE, |rest| totals[rest].beyond[node]))
                };
                let ways = Vec::from_iter(cases().map(is_enough));
                let weighs = model.any(cases().map(|&(_, bit)| bit));
                stops.push(Stop { is_one: model.and(item.guard, weighs), says: model.any(ways) });
            }
            let next = self.verdicts(circuit, stops, totals.last().map(|weaker| &**weaker))?;
            totals.push(next);
        }
        Ok(totals[least - 1].clone())
    }

    fn extremes(
        &self,
        circuit: &mut Circuit,
        is_last: bool,
    ) -> Grounded<&[(Symbolic, Rc<Verdicts>)]> {
        let kept = &self.extremes[usize::from(is_last)];
        if let Some(extremes) = kept.get() {
            return Ok(extremes);
        }
        let mut guards = Vec::from_iter(self.items.iter().map(|item| item.guard));
        if is_last {
            let more = self.counted().total(circuit, 1)?;
            let guards = guards.iter_mut().zip(&more.beyond);
            guards.for_each(|(guard, &more)| *guard = circuit.model.and(*guard, !more));
        }
        // Nodes that have one known value share their verdicts.
        let (mut holders, mut seen) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
        for node in (0..guards.len()).filter(|&node| guards[node] != Bit::FALSE) {
            let known = self.items[node].value.known();
            let at = known.map_or(holders.len(), |it| *seen.entry(it).or_insert(holders.len()));
            holders.resize(holders.len().max(at + 1), Vec::new());
            holders[at].push(node);
        }
        let mut extremes = Vec::new();
        for nodes in holders {
            let mut stops =
                Vec::from_iter(guards.iter().map(|&is_one| Stop { is_one, says: Bit::FALSE }));
            nodes.iter().for_each(|&node| stops[node].says = Bit::TRUE);
            let verdicts = self.verdicts(circuit, stops, None)?;
            extremes.push((self.items[nodes[0]].value.clone(), verdicts));
        }
        Ok(kept.get_or_init(|| extremes))
    }
}

pub fn from(circuit: &mut Circuit, start: Place, steps: &Symbolic) -> Grounded<Symbolic> {
    let stations = course::of_steps(circuit, steps)?;
    let Ok(start) = stations.course.places.binary_search(&start) else {
        return Ok(Symbolic::list_of([Symbolic::place(start)]));
    };
    let ends = stations.course.ends(circuit, start as u32)?;
    circuit.need(ends)?;
    let trail = Trail { stations, start, is_reversed: false, laid_out: OnceCell::new() };
    Ok(Symbolic::Trail(Rc::new(trail)))
}

/// What an operation makes of a trail and its `other` arguments, if it needn't lay it out.
pub fn apply(
    circuit: &mut Circuit,
    builtin: Builtin,
    trail: &Trail,
    other: &[Symbolic],
) -> Grounded<Option<Symbolic>> {
    let stations = &trail.stations;
    Ok(Some(match (builtin, other) {
        (Builtin::Count, _) => {
            stations.counted().weights(circuit)?;
            Deferred::Tally(trail.with(stations.counted())).into()
        }
        (Builtin::Sum, _) if stations.weights(circuit)?.is_some() => {
            Deferred::Tally(trail.with(stations)).into()
        }
        (Builtin::Reverse, _) => Symbolic::Trail(Rc::new(Trail {
            is_reversed: !trail.is_reversed,
            ..trail.with(stations)
        })),
        (Builtin::Index, [position]) if position.constant() == Some(1) => trail.first(circuit)?,
        (Builtin::Contains, [wanted]) => {
            let mut guards = Vec::new();
            for Item { guard, value } in &stations.items {
                let is_equal = match *guard {
                    Bit::FALSE => Bit::FALSE,
                    _ => comparison::equal(circuit, value, wanted)?,
                };
                guards.push(circuit.model.and(*guard, is_equal));
            }
            Symbolic::truth(trail.with(&stations.counting(guards)).has_any(circuit)?)
        }
        _ => return Ok(None),
    }))
}

impl Trail {
    pub fn with(&self, stations: &Rc<Stations>) -> Trail {
        Trail { stations: stations.clone(), laid_out: OnceCell::new(), ..*self }
    }

    pub fn has_any(&self, circuit: &mut Circuit) -> Grounded<Bit> {
        Ok(self.stations.counted().total(circuit, 1)?.from[self.start])
    }

    /// That the items of a `Tally` add up to at least `least`.
    pub fn at_least(&self, circuit: &mut Circuit, least: i64) -> Grounded<Bit> {
        if !(1..=self.stations.greatest_total()).contains(&least) {
            return Ok(Bit::constant(least <= 0));
        }
        Ok(self.stations.total(circuit, least as usize)?.from[self.start])
    }

    /// A `Tally`, spelt out.
    pub fn total(&self, circuit: &mut Circuit) -> Grounded<Symbolic> {
        let (mut outcomes, mut enough) = (Vec::new(), Bit::TRUE);
        while enough != Bit::FALSE {
            let total = outcomes.len() as i64;
            let more = self.at_least(circuit, total + 1)?;
            outcomes.push((total, circuit.model.and(enough, !more)));
            enough = more;
        }
        number::derive(circuit, outcomes)
    }

    fn first(&self, circuit: &mut Circuit) -> Grounded<Symbolic> {
        let own = &self.stations.items[self.start];
        let value = if own.guard == Bit::TRUE && !self.is_reversed {
            own.value.clone()
        } else {
            let case = |(value, verdicts): &(Symbolic, Rc<Verdicts>)| Item {
                guard: verdicts.from[self.start],
                value: value.clone(),
            };
            let cases =
                self.stations.extremes(circuit, self.is_reversed)?.iter().map(case).collect();
            choice::merge_needing_one(circuit, cases)?
        };
        choice::present(circuit, value)
    }

    /// An item for each position, which takes a bit for each node that can stand there.
    pub fn items(&self, circuit: &mut Circuit) -> Grounded<Rc<GuardedList>> {
        if let Some(list) = self.laid_out.get() {
            return Ok(list.clone());
        }
        let Stations { course, items, halts, .. } = &*self.stations;
        let (mut laid, mut here) = (Vec::new(), vec![(self.start, Bit::TRUE)]);
        for _ in 0..items.len() {
            circuit.spend(4 * here.len())?;
            let (model, mut cases, mut onward) = (&mut circuit.model, Vec::new(), Vec::new());
            for &(node, is_here) in &here {
                let Item { guard, value } = items[node].clone();
                cases.push(Item { guard: model.and(is_here, guard), value });
                let step = |&(to, bit): &(u32, Bit)| {
                    (to as usize, model.all([is_here, !halts[node], bit]))
                };
                onward.extend(course.next[node].iter().map(step).filter(|it| it.1 != Bit::FALSE));
            }
            onward.sort_unstable();
            let arrivals = onward.chunk_by(|one, other| one.0 == other.0);
            here =
                arrivals.map(|same| (same[0].0, model.any(same.iter().map(|it| it.1)))).collect();
            let guard = model.any(cases.iter().map(|case| case.guard));
            if guard != Bit::FALSE {
                laid.push(Item { guard, value: choice::merge_partial(circuit, cases)? });
            }
        }
        if self.is_reversed {
            laid.reverse();
        }
        let is_whole = items.iter().zip(halts).all(|(item, &halt)| item.guard == !halt);
        let list = GuardedList::new(laid, is_whole && !self.is_reversed);
        Ok(self.laid_out.get_or_init(|| list).clone())
    }
}
