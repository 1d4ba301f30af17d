//! Finds the letters that stand for unknown numbers in clues and marks.

use puz_base::source::{Diagnostic, Span};

use crate::board::{Board, Value};
use crate::check::cipher::{self, Letters};
use crate::program::{LayerId, Program};

/// Has the rules read each letter of the board as its unknown.
pub(super) fn decipher(program: &mut Program, board: &Board) -> Result<(), Diagnostic> {
    if program.letters().next().is_none() {
        return Ok(());
    }
    let mut letters = Letters::default();
    let (mut spans, mut wild_cards) = (Vec::new(), Vec::new());
    let mut holds_letter = |value: &Value, span: Span| {
        let list = value.as_list();
        let items = list.map_or(std::slice::from_ref(value), |list| list).iter();
        let numbers = items.filter_map(Value::as_number).filter(|&it| program.letter(it).is_some());
        let found = Vec::from_iter(numbers.filter_map(LayerId::of_code));
        wild_cards.extend(list.filter(|list| list.has_absent()).map(|_| span));
        letters.are_in_lists |= list.is_some() && !found.is_empty();
        letters.layers.extend(&found);
        spans.extend(found.first().map(|_| span));
        !found.is_empty()
    };
    for clue in board.clues.values() {
        let fields = clue.fields.iter().filter(|(_, value)| holds_letter(value, clue.span));
        letters.fields.extend(fields.map(|&(field, _)| field));
    }
    for mark in &board.marks {
        let arguments = mark.arguments.iter().zip(0..).filter(|it| holds_letter(it.0, mark.span));
        letters.parameters.extend(arguments.map(|(_, position)| (mark.kind, position)));
    }
    let Some(first) = spans.into_iter().min() else { return Ok(()) };
    if let Some(span) = wild_cards.into_iter().min().filter(|_| letters.are_in_lists) {
        return Err(Diagnostic::at(
            span,
            "a list can't hold `?` on a board whose lists hold letters",
        )
        .hint("write a letter of its own here, and declare it with `helper`"));
    }
    cipher::rewrite(program, &Letters { first, ..letters })
}
