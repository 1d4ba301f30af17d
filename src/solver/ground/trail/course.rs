//! The steps of a trail, as a graph in which each node has at most one successor.
//!
//! Whatever a rule asks of a trail comes down to one question: what does the first *stop* on it
//! say? The answer is a bit at each node, handed back along the steps in use, so the trails from all
//! starts share it. No node is given its position, which would take a bit for every pair of nodes.

use std::cell::{OnceCell, RefCell};
use std::mem::replace;
use std::rc::Rc;

use puz_language::board::{Place, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Circuit, Grounded, Halt, logic};
use crate::ground::graph::group::{Group, Members};
use crate::ground::graph::{self, weight};
use crate::ground::symbolic::{Item, Symbolic};
use crate::ground::{choice, list};
use crate::model::{Bit, Cause, Demand, Graph, GraphId, Node};

/// From, to, and while what it is in the list.
type Step = (Place, Place, Bit);

#[derive(Debug)]
pub struct Course {
    /// In reading order.
    pub places: Vec<Place>,
    /// For each node, where it may lead and when. At most one of its bits holds.
    pub next: Vec<SmallVec<[(u32, Bit); 4]>>,
    previous: Vec<SmallVec<[u32; 4]>>,
    /// For each node, that no step leaves it.
    is_last: Vec<Bit>,
    /// That the steps form no cycle, if they can't form one of just two.
    is_acyclic: Bit,
    lasts: OnceCell<Rc<Members>>,
    verdicts: RefCell<FxHashMap<Vec<Stop>, Rc<Verdicts>>>,
}

/// Whether a node is a stop, and what it then says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stop {
    pub is_one: Bit,
    pub says: Bit,
}

/// For each node, what the first stop says. With no stop it is false, and on a cycle that has none
/// it may be either.
#[derive(Debug)]
pub struct Verdicts {
    /// The node itself counts.
    pub from: Vec<Bit>,
    pub beyond: Vec<Bit>,
}

/// The courses that have been made.
#[derive(Default)]
pub struct Courses {
    /// The entry keeps the list alive, and has the condition under which it is a list of steps.
    by_address: FxHashMap<usize, (Rc<super::Stations>, Bit, Symbolic)>,
    by_content: FxHashMap<Vec<Step>, Rc<super::Stations>>,
}

/// The course of a list of steps, with each node standing for its own place.
pub fn of_steps(circuit: &mut Circuit, steps: &Symbolic) -> Grounded<Rc<super::Stations>> {
    let address = match steps {
        Symbolic::List(list) => Some(Rc::as_ptr(list).addr()),
        _ => None,
    };
    if let Some((whole, defined, _)) = address.and_then(|it| circuit.courses.by_address.get(&it)) {
        let (whole, defined) = (whole.clone(), *defined);
        return circuit.need(defined).map(|()| whole);
    }
    let (listed, defined) = circuit.apart(|it| possible_steps(it, steps))?.ok_or(Halt::Never)?;
    let whole = match circuit.courses.by_content.get(&listed) {
        Some(whole) => whole.clone(),
        None => super::Stations::of_places(Course::new(circuit, &listed)),
    };
    circuit.courses.by_content.insert(listed, whole.clone());
    let entry = address.map(|address| (address, (whole.clone(), defined, steps.clone())));
    circuit.courses.by_address.extend(entry);
    circuit.need(defined).map(|()| whole)
}

/// In the order of the list.
fn possible_steps(circuit: &mut Circuit, steps: &Symbolic) -> Grounded<Vec<Step>> {
    let mut possible = Vec::new();
    let items = list::items(circuit, steps)?;
    circuit.spend(items.len())?;
    for item in items.iter() {
        for Item { guard, value } in choice::known_cases(circuit, &item.value)? {
            let guard = circuit.model.and(item.guard, guard);
            match value.known().and_then(Value::as_list).map(|pair| &pair[..]) {
                Some(&[Value::Place(from), Value::Place(to)]) => possible.push((from, to, guard)),
                _ => circuit.need(!guard)?,
            }
        }
    }
    possible.retain(|&(from, to, bit)| from != to && bit != Bit::FALSE);
    Ok(possible)
}

fn undirected(circuit: &mut Circuit, places: &[Place], steps: &[Step]) -> GraphId {
    let joins = steps.iter().map(|&(from, to, bit)| ([from, to], bit)).collect();
    let edges = graph::edges_among(circuit, places, joins);
    let nodes = vec![Bit::TRUE; places.len()];
    graph::add_graph(circuit, Graph { places: places.to_vec(), nodes, edges })
}

impl Course {
    fn new(circuit: &mut Circuit, steps: &[Step]) -> Course {
        let mut places = Vec::from_iter(steps.iter().flat_map(|&(from, to, _)| [from, to]));
        places.sort_unstable();
        places.dedup();
        let node = |place| places.binary_search(&place).expect("it is the end of a step");
        let mut listed = vec![SmallVec::<[(usize, Bit); 4]>::new(); places.len()];
        let (mut next, mut previous) =
            (vec![SmallVec::new(); places.len()], vec![SmallVec::new(); places.len()]);
        let (mut is_last, mut may_turn_back) = (vec![Bit::TRUE; places.len()], false);
        for &(from, to, bit) in steps {
            let (from, to, model) = (node(from), node(to), &mut circuit.model);
            may_turn_back |= listed[to].iter().any(|&(end, back)| {
                end == from
                    && !logic::implies(model, bit, !back)
                    && !logic::implies(model, back, !bit)
            });
            listed[from].push((to, bit));
            // Of the steps that leave a place, the first is taken.
            let is_taken = model.and(is_last[from], bit);
            is_last[from] = model.and(is_last[from], !bit);
            if is_taken != Bit::FALSE {
                next[from].push((to as u32, is_taken));
                previous[to].push(from as u32);
            }
        }
        let graph = undirected(circuit, &places, steps);
        let is_acyclic =
            if may_turn_back { Bit::FALSE } else { circuit.model.node(Node::Acyclic(graph)) };
        let (lasts, verdicts) = Default::default();
        Course { places, next, previous, is_last, is_acyclic, lasts, verdicts }
    }

    /// That the trail from a node comes to an end. Joined by the steps taken, a group holds either
    /// one cycle or one last node, and all its trails lead there.
    pub fn ends(&self, circuit: &mut Circuit, node: u32) -> Grounded<Bit> {
        if self.is_last[node as usize] == Bit::TRUE || circuit.is_fact(self.is_acyclic) {
            return Ok(Bit::TRUE);
        }
        let lasts = self.lasts.get_or_init(|| {
            let taken = self.places.iter().zip(&self.next).flat_map(|(&from, next)| {
                next.iter().map(move |&(to, bit)| (from, self.places[to as usize], bit))
            });
            let graph = undirected(circuit, &self.places, &Vec::from_iter(taken));
            Members::counting(graph, self.is_last.iter().copied())
        });
        weight::weighs(circuit, &Group::new(lasts.clone(), [node].into_iter().collect()), 1)
    }

    /// The verdicts of these stops. Wherever one of them holds, that of `weaker` does too.
    pub fn verdicts(
        &self,
        circuit: &mut Circuit,
        stops: Vec<Stop>,
        weaker: Option<&Verdicts>,
    ) -> Grounded<Rc<Verdicts>> {
        circuit.spend(stops.len())?;
        if let Some(known) = self.verdicts.borrow().get(&stops) {
            return Ok(known.clone());
        }
        let (may_hold, model) = (self.may_hold(circuit, &stops), &mut circuit.model);
        let is_settled =
            |node: u32| stops[node as usize].is_one == Bit::TRUE || !may_hold[node as usize];
        let says = |node: u32| {
            if may_hold[node as usize] { stops[node as usize].says } else { Bit::FALSE }
        };
        let (mut from, mut beyond, mut open) = (Vec::new(), Vec::new(), Vec::new());
        for (node, (next, stop)) in self.next.iter().zip(&stops).enumerate() {
            let bit = if next.iter().all(|&(to, _)| is_settled(to)) {
                let ways = Vec::from_iter(next.iter().map(|&(to, bit)| model.and(bit, says(to))));
                model.any(ways)
            } else {
                open.push(node);
                model.input()
            };
            let here = model.and(stop.is_one, stop.says);
            let later = if stop.says == Bit::TRUE { bit } else { model.and(!stop.is_one, bit) };
            from.push(model.or(here, later));
            beyond.push(bit);
        }
        circuit.spend(8 * open.len())?;
        let cause = replace(&mut circuit.provenance.cause, Cause::Definition);
        let origin = circuit.provenance.origin.take();
        for node in open {
            let (bit, next) = (beyond[node], &self.next[node]);
            for &(to, step) in next {
                clause(circuit, [!step, !bit, from[to as usize]]);
                clause(circuit, [!step, bit, !from[to as usize]]);
            }
            clause(circuit, [!bit, !self.is_last[node]]);
            // These follow from the others, and tell the search before the step is chosen.
            clause(circuit, next.iter().map(|&(to, _)| from[to as usize]).chain([!bit]));
            clause(circuit, [!bit, weaker.map_or(Bit::TRUE, |weaker| weaker.beyond[node])]);
        }
        (circuit.provenance.cause, circuit.provenance.origin) = (cause, origin);
        let verdicts = Rc::new(Verdicts { from, beyond });
        self.verdicts.borrow_mut().insert(stops, verdicts.clone());
        Ok(verdicts)
    }

    /// For each node, whether some trail from it can come first to a stop that says yes.
    fn may_hold(&self, circuit: &mut Circuit, stops: &[Stop]) -> Vec<bool> {
        let says_yes = |stop: &Stop| circuit.model.and(stop.is_one, stop.says) != Bit::FALSE;
        let mut may_hold = Vec::from_iter(stops.iter().map(says_yes));
        let mut pending = Vec::from_iter((0..stops.len()).filter(|&node| may_hold[node]));
        while let Some(node) = pending.pop() {
            for earlier in self.previous[node].iter().map(|&earlier| earlier as usize) {
                if stops[earlier].is_one != Bit::TRUE && !replace(&mut may_hold[earlier], true) {
                    pending.push(earlier);
                }
            }
        }
        may_hold
    }
}

fn clause(circuit: &mut Circuit, bits: impl IntoIterator<Item = Bit>) {
    let mut bits = SmallVec::<[Bit; 4]>::from_iter(bits.into_iter().filter(|&it| it != Bit::FALSE));
    bits.sort_unstable();
    bits.dedup();
    if !bits.contains(&Bit::TRUE) && !bits.windows(2).any(|pair| pair[0] == !pair[1]) {
        circuit.demand(Demand::Clause(bits));
    }
}
