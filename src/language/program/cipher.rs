//! The names of unknown numbers, where they stand for a number in a clue or a mark.
//!
//! The board holds such a *letter* as a number that no clue has: its *code*.

use super::{LayerContent, LayerId, Program, Type};

const FIRST_CODE: i64 = -(1 << 40);

impl LayerId {
    pub fn code(self) -> i64 {
        FIRST_CODE - i64::from(self.0)
    }

    pub fn of_code(number: i64) -> Option<LayerId> {
        FIRST_CODE.checked_sub(number)?.try_into().ok().map(LayerId)
    }
}

impl Program {
    /// The single unknowns that are numbers, with their names.
    pub fn letters(&self) -> impl Iterator<Item = (LayerId, &str)> {
        (0..).map(LayerId).zip(&self.layers).filter_map(|(id, layer)| match &layer.content {
            LayerContent::OneOf(values) if layer.places.is_none() => {
                let is_number =
                    matches!(&values.value_type, Type::List(it) if **it == Type::Number);
                is_number.then_some((id, layer.name.as_str()))
            }
            _ => None,
        })
    }

    /// The letter that a number of a clue or a mark is the code of.
    pub fn letter(&self, number: i64) -> Option<&str> {
        Some(&self.layers.get(LayerId::of_code(number)?.index())?.name)
    }
}
