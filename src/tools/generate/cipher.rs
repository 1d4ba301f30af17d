//! Writes letters in place of some numbers of a finished draft.

use std::collections::{BTreeMap, BTreeSet};

use puz_language::board::Value;
use puz_language::program::LayerId;
use puz_language::puzzle::Puzzle;

use super::random::Random;

/// The unknowns whose names stand in the clues of a puzzle.
pub fn letters_of(puzzle: &Puzzle) -> Vec<LayerId> {
    let fields = puzzle.board.clues.values().flat_map(|clue| &clue.fields);
    let values = fields.flat_map(|(_, it)| it.as_list().map_or(std::slice::from_ref(it), |it| it));
    let codes =
        values.filter_map(Value::as_number).filter(|&it| puzzle.program.letter(it).is_some());
    BTreeSet::from_iter(codes.filter_map(LayerId::of_code)).into_iter().collect()
}

/// Gives each letter a number of its own, and puts it wherever a clue has that number. The numbers
/// that stand most often have the best chance. Only a solve can tell whether a puzzle is left.
pub fn encipher(draft: &Puzzle, letters: &[LayerId], random: &mut Random) -> Option<Puzzle> {
    let mut uses = BTreeMap::<i64, usize>::new();
    for clue in draft.board.clues.values() {
        let values = clue.fields.iter().map(|(_, it)| it);
        let items = values.flat_map(|it| it.as_list().map_or(std::slice::from_ref(it), |it| it));
        items.filter_map(Value::as_number).for_each(|it| *uses.entry(it).or_default() += 1);
    }
    let mut codes = BTreeMap::new();
    for letter in letters {
        let domain = &draft.board.layers[letter.index()].domain;
        let free = uses.iter().filter(|it| domain.contains(&Value::Number(*it.0)));
        let tickets = Vec::from_iter(free.flat_map(|(&number, &uses)| vec![number; uses]));
        let number = *random.pick(&tickets)?;
        uses.remove(&number);
        codes.insert(number, letter.code());
    }
    let coded = |value: &Value| match value.as_number().and_then(|it| codes.get(&it)) {
        Some(&code) => Value::Number(code),
        None => value.clone(),
    };
    let mut enciphered = draft.clone();
    for (_, value) in enciphered.board.clues.values_mut().flat_map(|clue| &mut clue.fields) {
        *value = match &*value {
            Value::List(items) => Value::List(items.iter().map(coded).collect()),
            single => coded(single),
        };
    }
    Some(enciphered)
}
