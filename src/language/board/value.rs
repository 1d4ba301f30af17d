//! Known values, and lists of them.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{Direction, Place, Shape};
use crate::program::SymbolId;

/// A value that is known: from the board, or from a solution.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A `?` in a mark or a list. It can be held and counted, but reading it is undefined.
    Absent,
    Truth(bool),
    Number(i64),
    Symbol(SymbolId),
    Text(Arc<String>),
    Direction(Direction),
    Place(Place),
    Shape(Arc<Shape>),
    /// By index into the board's marks.
    Mark(u32),
    List(List),
}

/// A list that is cheap to clone, and to search when it is long.
#[derive(Clone, Debug, Default)]
pub struct List(Arc<Items>);

#[derive(Debug, Default)]
struct Items {
    values: Vec<Value>,
    weight: u32,
    has_absent: bool,
    /// 0 until it has been hashed.
    hash: AtomicU32,
    positions: OnceLock<Box<FxHashMap<Value, usize>>>,
}

impl Value {
    pub fn as_number(&self) -> Option<i64> {
        if let Value::Number(number) = self { Some(*number) } else { None }
    }

    pub fn as_place(&self) -> Option<Place> {
        if let Value::Place(place) = self { Some(*place) } else { None }
    }

    pub fn as_list(&self) -> Option<&List> {
        if let Value::List(list) = self { Some(list) } else { None }
    }

    /// The places that it is or holds, at any depth, in order.
    pub fn flat_places(&self) -> Vec<Place> {
        match self {
            Value::List(list) => list.iter().flat_map(Value::flat_places).collect(),
            _ => Vec::from_iter(self.as_place()),
        }
    }
}

impl List {
    /// Where `value` first stands, from 0.
    pub fn position(&self, value: &Value) -> Option<usize> {
        if self.len() <= 24 {
            return self.iter().position(|item| item == value);
        }
        let index = || self.iter().cloned().zip(0..self.len()).rev().collect();
        self.0.positions.get_or_init(|| Box::new(index())).get(value).copied()
    }

    /// How many items it holds at any depth, which is what comparing or hashing it costs.
    pub fn weight(&self) -> u32 {
        self.0.weight
    }

    /// Whether an item at any depth is absent.
    pub fn has_absent(&self) -> bool {
        self.0.has_absent
    }

    /// Whether the two are clones of one list, and not merely equal.
    pub fn is(&self, other: &List) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The items that are places.
    pub fn places(&self) -> impl Iterator<Item = Place> + '_ {
        self.iter().filter_map(Value::as_place)
    }
}

impl Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0.values
    }
}

impl From<Vec<Value>> for List {
    fn from(values: Vec<Value>) -> List {
        let (mut weight, mut has_absent) = (values.len() as u32, false);
        for value in &values {
            match value {
                Value::Absent => has_absent = true,
                Value::List(inner) => {
                    weight = weight.saturating_add(inner.weight());
                    has_absent |= inner.has_absent();
                }
                _ => {}
            }
        }
        List(Arc::new(Items { values, weight, has_absent, ..Items::default() }))
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> List {
        Vec::from_iter(values).into()
    }
}

impl FromIterator<Place> for List {
    fn from_iter<I: IntoIterator<Item = Place>>(places: I) -> List {
        places.into_iter().map(Value::Place).collect()
    }
}

impl FromIterator<List> for List {
    fn from_iter<I: IntoIterator<Item = List>>(lists: I) -> List {
        lists.into_iter().map(Value::List).collect()
    }
}

impl PartialEq for List {
    fn eq(&self, other: &List) -> bool {
        self.is(other) || **self == **other
    }
}

impl Eq for List {}

impl Hash for List {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mut hash = self.0.hash.load(Relaxed);
        if hash == 0 {
            hash = rustc_hash::FxBuildHasher.hash_one(&**self) as u32 | 1 << 31;
            self.0.hash.store(hash, Relaxed);
        }
        state.write_u32(hash)
    }
}
