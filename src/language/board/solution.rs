//! Where the layers lie, and how a solution fills them.

use rustc_hash::FxHashMap;

use super::{List, Place, Value};

/// Where a layer lies on this board, and what it may hold.
#[derive(Clone, Debug)]
pub struct LayerLayout {
    /// In reading order, without repeats, all on the board. A single unknown has none, and still
    /// has one value.
    pub places: Vec<Place>,
    positions: FxHashMap<Place, usize>,
    pub domain: Domain,
    pub elsewhere: Option<Value>,
}

#[derive(Clone, Debug)]
pub enum Domain {
    Truth,
    /// Both ends included; never empty.
    Range(i64, i64),
    /// Numbers or symbols, without repeats; never empty.
    Listed(List),
    Parts,
}

/// One filling for each of the program's layers, helpers too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Solution {
    pub layers: Vec<Filling>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Filling {
    /// In the order of the layer's places.
    Values(Vec<Value>),
    /// In the reading order of their first cells.
    Parts(Vec<Part>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    /// In reading order.
    pub cells: List,
    /// By index into the board's pieces.
    pub piece: Option<usize>,
    /// The clues that the piece carries, where they have landed, in reading order.
    pub carried: Vec<(Place, Value)>,
}

impl Domain {
    pub fn contains(&self, value: &Value) -> bool {
        match (self, value) {
            (Domain::Truth, Value::Truth(_)) => true,
            (Domain::Range(low, high), Value::Number(number)) => (low..=high).contains(&number),
            (Domain::Listed(values), _) => values.position(value).is_some(),
            _ => false,
        }
    }
}

impl LayerLayout {
    pub fn new(mut places: Vec<Place>, domain: Domain, elsewhere: Option<Value>) -> LayerLayout {
        places.sort_unstable();
        places.dedup();
        let positions = places.iter().copied().zip(0..).collect();
        LayerLayout { places, positions, domain, elsewhere }
    }

    pub fn position(&self, place: Place) -> Option<usize> {
        self.positions.get(&place).copied()
    }
}
