//! The built-in operations on graphs.

use rustc_hash::FxHashMap;

use super::Fault;
use super::builtin::Call;
use crate::board::{Board, List, Place, Value};
use crate::program::Builtin::*;

/// Some places, sorted into connected groups.
pub(super) struct Grouping {
    /// In the reading order of their first places.
    pub groups: Vec<List>,
    group_of: FxHashMap<Place, usize>,
}

pub(super) fn apply(call: &Call) -> Result<Value, Fault> {
    Ok(match call.builtin {
        Connected => Value::Truth(Grouping::asked_by(call, 0)?.groups.len() <= 1),
        Groups => Value::List(Grouping::asked_by(call, 0)?.groups.into_iter().collect()),
        Group => Value::List(Grouping::asked_by(call, 1)?.reached_from(call.list(0)?)),
        _ => {
            let joins = joins(call, call.list(0)?)?;
            let mut degrees: FxHashMap<Place, usize> = FxHashMap::default();
            joins.iter().flatten().for_each(|&end| *degrees.entry(end).or_default() += 1);
            let groups = Grouping::new(degrees.keys().copied(), &joins).groups.len();
            let is_forest = joins.len() + groups == degrees.len();
            let is_one_line = groups == 1 && degrees.values().all(|&degree| degree <= 2);
            Value::Truth(match call.builtin {
                Loop => is_one_line && !is_forest,
                Path => is_one_line && is_forest,
                _ => is_forest,
            })
        }
    })
}

/// The ends of each join, once, without those from a place to itself.
pub(super) fn joins(call: &Call, list: &List) -> Result<Vec<[Place; 2]>, Fault> {
    let ends = |join: &Value| match join {
        Value::Place(place) => call.board.ends(*place),
        _ => match join.as_list()?[..] {
            [Value::Place(one), Value::Place(other)] => Some([one.min(other), one.max(other)]),
            _ => None,
        },
    };
    let joins: Option<Vec<_>> = list.iter().map(ends).collect();
    let mut joins = joins.ok_or_else(|| call.undefined())?;
    joins.retain(|[one, other]| one != other);
    joins.sort_unstable();
    joins.dedup();
    Ok(joins)
}

impl Grouping {
    /// The groups of the places that stand at `position` in a call, by the joins after them.
    pub fn asked_by(call: &Call, position: usize) -> Result<Grouping, Fault> {
        let places = call.list(position)?;
        Ok(match call.arguments.get(position + 1).and_then(Value::as_list) {
            Some(list) => Grouping::new(places.places(), &joins(call, list)?),
            None => Grouping::of_neighbours(places, call.board),
        })
    }

    pub fn of_neighbours(places: &List, board: &Board) -> Grouping {
        let joins_of = |place| board.neighbours(place).map(move |other| [place, other]);
        Grouping::new(places.places(), &Vec::from_iter(places.places().flat_map(joins_of)))
    }

    fn new(places: impl Iterator<Item = Place>, joins: &[[Place; 2]]) -> Grouping {
        let mut places = Vec::from_iter(places);
        places.sort_unstable();
        places.dedup();
        let mut group_of: FxHashMap<Place, usize> = places.iter().copied().zip(0..).collect();
        let mut parents = Vec::from_iter(0..places.len());
        for [one, other] in joins {
            if let (Some(&one), Some(&other)) = (group_of.get(one), group_of.get(other)) {
                let (one, other) = (root(&mut parents, one), root(&mut parents, other));
                parents[one.max(other)] = one.min(other);
            }
        }
        let mut groups: Vec<Vec<Place>> = Vec::new();
        for (index, &place) in places.iter().enumerate() {
            let leader = root(&mut parents, index);
            let group = if leader == index { groups.len() } else { group_of[&places[leader]] };
            groups.resize(groups.len().max(group + 1), Vec::new());
            groups[group].push(place);
            group_of.insert(place, group);
        }
        Grouping { groups: groups.into_iter().map(List::from_iter).collect(), group_of }
    }

    /// Every place that shares a group with one of `starts`, in reading order.
    pub fn reached_from(&self, starts: &List) -> List {
        let mut reached = Vec::from_iter(starts.places().filter_map(|it| self.group_of.get(&it)));
        reached.sort_unstable();
        reached.dedup();
        if let [&only] = reached[..] {
            return self.groups[only].clone();
        }
        let mut places = Vec::from_iter(reached.iter().flat_map(|&&it| self.groups[it].places()));
        places.sort_unstable();
        places.into_iter().collect()
    }
}

fn root(parents: &mut [usize], mut node: usize) -> usize {
    while parents[node] != node {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    node
}
