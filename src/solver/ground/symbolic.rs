//! Values that may depend on unknowns.

use std::cell::OnceCell;
use std::rc::Rc;

use puz_language::board::{List, Place, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ground::graph::group::{Group, Groups};
use crate::ground::number::Linear;
use crate::ground::number::relation::Table;
use crate::ground::rewrites::deferred::Deferred;
use crate::ground::rewrites::runs::Run;
use crate::ground::trail::Trail;
use crate::model::{Bit, IntegerId};

#[derive(Clone, Debug)]
pub enum Symbolic {
    Known(Value),
    Truth(Bit),
    Symbol(IntegerId),
    /// Exactly one of the conditions holds. Used for places, directions, lists and the like.
    Choice(Rc<Vec<Item>>),
    /// The shape of a list of cells.
    Shape(Rc<Symbolic>),
    /// The same, where it may not turn.
    Form(Rc<Symbolic>),

    // Numbers. The later forms wait to see what is asked of them.
    Integer(IntegerId),
    Linear(Rc<Linear>),
    Table(Rc<Table>),
    /// Of positive factors.
    Product(Rc<Vec<Symbolic>>),
    /// The sum of a group's items, none of which is negative.
    Weight(Rc<Group>),
    Deferred(Rc<Deferred>),

    // Lists. The later forms wait likewise.
    List(Rc<GuardedList>),
    Group(Rc<Group>),
    Groups(Rc<Groups>),
    Run(Rc<Run>),
    Trail(Rc<Trail>),
    /// The lengths of the runs of true bits.
    Blocks(Rc<Vec<Bit>>),
}

pub type Arguments = SmallVec<[Symbolic; 3]>;

/// A value that counts only while its guard holds.
#[derive(Clone, Debug)]
pub struct Item {
    pub guard: Bit,
    pub value: Symbolic,
}

#[derive(Debug)]
pub struct GuardedList {
    pub items: Vec<Item>,
    /// Whether each guard implies the one before it, so that an item's position is known.
    pub gapless: bool,

    /// For a list of known values that has been searched: the guards of each.
    index: OnceCell<Option<FxHashMap<Value, SmallVec<[Bit; 2]>>>>,
}

impl GuardedList {
    pub fn new(items: Vec<Item>, gapless: bool) -> Rc<GuardedList> {
        Rc::new(GuardedList { items, gapless, index: OnceCell::new() })
    }

    /// The guards of the items that equal `wanted`, if the list is long and its values are known.
    pub fn guards_of(&self, wanted: &Value) -> Option<&[Bit]> {
        let index = self.index.get_or_init(|| {
            let mut index = (self.items.len() > 16).then(FxHashMap::<_, SmallVec<_>>::default)?;
            for item in &self.items {
                index.entry(item.value.known()?.clone()).or_default().push(item.guard);
            }
            Some(index)
        });
        Some(index.as_ref()?.get(wanted).map_or(&[], |guards| guards))
    }
}

/// A list laid out item by item.
#[derive(Clone)]
pub enum Items {
    Known(List),
    Guarded(Rc<GuardedList>),
}

impl Symbolic {
    pub fn truth(bit: Bit) -> Symbolic {
        bit.as_constant().map_or(Symbolic::Truth(bit), |truth| Symbolic::Known(Value::Truth(truth)))
    }

    pub fn number(number: i64) -> Symbolic {
        Symbolic::Known(Value::Number(number))
    }

    pub fn place(place: Place) -> Symbolic {
        Symbolic::Known(Value::Place(place))
    }

    pub fn list(mut items: Vec<Item>, gapless: bool) -> Symbolic {
        items.retain(|item| item.guard != Bit::FALSE);
        let certain = items.iter().all(|item| item.guard == Bit::TRUE);
        if certain && items.iter().all(|item| item.value.known().is_some()) {
            let values = items.into_iter().filter_map(|item| item.value.into_known());
            return Symbolic::Known(Value::List(values.collect()));
        }
        Symbolic::List(GuardedList::new(items, gapless || certain))
    }

    pub fn list_of(values: impl IntoIterator<Item = Symbolic>) -> Symbolic {
        Symbolic::list(values.into_iter().map(Item::certain).collect(), true)
    }

    pub fn known(&self) -> Option<&Value> {
        if let Symbolic::Known(value) = self { Some(value) } else { None }
    }

    pub fn into_known(self) -> Option<Value> {
        if let Symbolic::Known(value) = self { Some(value) } else { None }
    }

    /// A known number, or the number that stands for a known symbol.
    pub fn constant(&self) -> Option<i64> {
        match self.known()? {
            Value::Symbol(symbol) => Some(symbol.0.into()),
            value => value.as_number(),
        }
    }

    /// The bit of a condition.
    pub fn bit(&self) -> Bit {
        match self {
            Symbolic::Truth(bit) => *bit,
            other => Bit::constant(other.known() == Some(&Value::Truth(true))),
        }
    }

    pub fn is_truth(&self) -> bool {
        matches!(self, Symbolic::Truth(_) | Symbolic::Known(Value::Truth(_)))
    }

    pub fn is_number(&self) -> bool {
        use Symbolic::*;
        matches!(self, Known(Value::Number(_)) | Integer(_) | Linear(_) | Table(_))
            || matches!(self, Product(_) | Weight(_) | Deferred(_))
    }

    pub fn is_symbol(&self) -> bool {
        matches!(self, Symbolic::Symbol(_) | Symbolic::Known(Value::Symbol(_)))
    }

    /// Whether it is known, and is or holds a `?`.
    pub fn has_absent(&self) -> bool {
        self.is_absent() || self.known().and_then(Value::as_list).is_some_and(List::has_absent)
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Symbolic::Known(Value::Absent))
    }
}

impl Item {
    pub fn certain(value: Symbolic) -> Item {
        Item { guard: Bit::TRUE, value }
    }
}

impl Items {
    pub fn len(&self) -> usize {
        match self {
            Items::Known(list) => list.len(),
            Items::Guarded(list) => list.items.len(),
        }
    }

    pub fn get(&self, index: usize) -> Item {
        match self {
            Items::Known(list) => Item::certain(Symbolic::Known(list[index].clone())),
            Items::Guarded(list) => list.items[index].clone(),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Item> + ExactSizeIterator + '_ {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Whether the two are one list, and not merely equal.
    pub fn is(&self, other: &Items) -> bool {
        match (self, other) {
            (Items::Known(first), Items::Known(second)) => first.is(second),
            (Items::Guarded(first), Items::Guarded(second)) => Rc::ptr_eq(first, second),
            _ => false,
        }
    }

    pub fn is_gapless(&self) -> bool {
        match self {
            Items::Known(_) => true,
            Items::Guarded(list) => list.gapless,
        }
    }
}
