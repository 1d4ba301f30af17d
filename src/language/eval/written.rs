//! The built-in operations on what clues spell out: wild cards, letters and arrows.

use puz_base::source::{Diagnostic, Span};

use super::Fault;
use super::builtin::Call;
use crate::board::{Board, Direction, Value};
use crate::program::Builtin::*;
use crate::program::SymbolId;

/// An item of a clue with wild cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Number(i64),
    /// `?`
    One,
    /// `*`
    Several,
}

pub fn wanted_items(clue: &str, span: Span) -> Result<Vec<Wanted>, Diagnostic> {
    let item = |word: &str| match word.trim() {
        "?" => Some(Wanted::One),
        "*" => Some(Wanted::Several),
        number => number.parse::<u32>().ok().map(|it| Wanted::Number(it.into())),
    };
    clue.split(',').map(item).collect::<Option<_>>().ok_or_else(|| {
        Diagnostic::at(span, "this text is not a clue that a list can fit")
            .hint("write numbers, `?` and `*` with commas between, as in \"2,*,?\"")
    })
}

pub(super) fn apply(call: &Call) -> Result<Value, Fault> {
    let (symbols, alphabet) = (&call.board.symbols, &call.board.alphabet);
    let value = match (call.builtin, call.arguments) {
        (Fits, [Value::List(list), Value::Text(clue)]) => {
            call.compares(call.arguments)?;
            Some(Value::Truth(fits(list, &wanted_items(clue, call.span)?)))
        }
        (Spelling, [Value::Text(text)]) => {
            let number = |letter| Board::letter_number(alphabet, letter).map(Value::Number);
            text.chars().map(number).collect::<Option<_>>().map(Value::List)
        }
        (ArrowOf, [Value::Direction(way)]) => {
            let position = symbols.iter().position(|it| Some(it.as_str()) == way.arrow());
            position.map(|position| Value::Symbol(SymbolId(position as u32)))
        }
        (WayOfArrow, [Value::Symbol(symbol)]) => {
            let found = Direction::ARROWS.iter().find(|it| it.0[0] == symbols[symbol.index()]);
            found.map(|&(_, way)| Value::Direction(way))
        }
        _ => None,
    };
    value.ok_or_else(|| call.undefined())
}

fn fits(list: &[Value], wanted: &[Wanted]) -> bool {
    // For each length, whether the clue so far can take just so many items.
    let mut taken = vec![false; list.len() + 1];
    taken[0] = true;
    for &item in wanted {
        if item == Wanted::Several {
            let least = taken.iter().position(|&it| it).unwrap_or(taken.len());
            taken[least..].fill(true);
            continue;
        }
        for (length, value) in list.iter().enumerate().rev() {
            let suits = item == Wanted::One || value.as_number().map(Wanted::Number) == Some(item);
            taken[length + 1] = taken[length] && suits;
        }
        taken[0] = false;
    }
    taken[list.len()]
}
