//! Values and results in words.

use std::borrow::Cow;

use puz_base::budget::Stop;
use puz_language::board::{Mark, Value};
use puz_language::program::MarkArgument;
use puz_language::puzzle::Puzzle;
use puz_tools::count::{self, Counted};
use puz_tools::solve::Status;

/// Clockwise from the top, each with its ASCII.
pub(super) const ARROWS: [(char, char); 4] = [('↑', '^'), ('→', '>'), ('↓', 'v'), ('←', '<')];
const SLANTED_ARROWS: [(&str, &str); 4] = [("↗", "^>"), ("↘", "v>"), ("↙", "<v"), ("↖", "<^")];
const SIGNS: [(char, char); 3] = [('×', 'x'), ('÷', '/'), ('−', '-')];

/// A text with ASCII in place of its arrows and its signs of arithmetic.
pub(super) fn plain_signs(text: &str) -> String {
    let plain = |character| {
        ARROWS
            .iter()
            .chain(&SIGNS)
            .find(|sign| sign.0 == character)
            .map_or(character, |sign| sign.1)
    };
    let text = String::from_iter(text.chars().map(plain));
    SLANTED_ARROWS.iter().fold(text, |text, (arrow, typed)| text.replace(arrow, typed))
}

/// A clue's token with arrows in place of what was typed for them.
pub(super) fn fancy_arrows(token: &str) -> String {
    let slanted = |token: String, (arrow, typed): &(&str, &str)| token.replace(typed, arrow);
    let token = SLANTED_ARROWS.iter().fold(token.into(), slanted);
    ARROWS.iter().fold(token, |token, &(arrow, typed)| token.replace(typed, &arrow.to_string()))
}

/// A user's text without what could steer a terminal or spoil XML. Line breaks stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |character: char| {
        character.is_control() && character != '\n'
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || matches!(character, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mend = |character| match character {
        '\t' => ' ',
        _ if is_unsafe(character) => '?',
        _ => character,
    };
    text.chars().map(mend).collect()
}

/// A value as it is printed on a board: numbers in the puzzle's alphabet, lists with commas.
pub fn value_words(puzzle: &Puzzle, value: &Value) -> String {
    spell(puzzle, value, &puzzle.board.alphabet)
}

pub(super) fn spell(puzzle: &Puzzle, value: &Value, alphabet: &[char]) -> String {
    match value {
        Value::Number(number) => {
            let letter =
                usize::try_from(*number).ok().and_then(|k| alphabet.get(k.checked_sub(1)?));
            letter.map_or_else(|| number.to_string(), char::to_string)
        }
        Value::Truth(holds) => if *holds { "yes" } else { "no" }.into(),
        Value::Symbol(symbol) => puzzle.program.symbols[symbol.index()].clone(),
        Value::Text(text) => text.to_string(),
        Value::Direction(way) => puzzle.board.direction_name(*way),
        Value::Place(place) => puzzle.board.name(*place),
        Value::List(items) => {
            items.iter().map(|item| spell(puzzle, item, alphabet)).collect::<Vec<_>>().join(",")
        }
        Value::Absent | Value::Shape(_) | Value::Mark(_) => "?".into(),
    }
}

/// A mark as it is written, on one line and without comments.
pub(super) fn mark_words(puzzle: &Puzzle, mark: &Mark) -> String {
    let code = puzzle.sources.text(mark.span).lines().flat_map(|line| line.split("//").next());
    code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// Whether a mark's parameter is written before its colon.
pub(super) fn is_mark_value(takes: MarkArgument) -> bool {
    matches!(takes, MarkArgument::Number | MarkArgument::Numbers | MarkArgument::Word)
}

pub(super) fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn stop_words(stop: Stop) -> &'static str {
    match stop {
        Stop::Time => "Out of time",
        Stop::Memory => "Out of memory",
        Stop::Interrupted => "Interrupted",
    }
}

/// The sentence under a solved puzzle, of which `found` solutions are known.
pub fn verdict(status: Status, found: usize, reason: Option<&str>) -> String {
    match (status, reason) {
        (Status::Unique, _) => "One solution.".into(),
        (Status::Multiple, _) => "More than one solution.".into(),
        (Status::None, None) => "No solution.".into(),
        (Status::None, Some(reason)) => {
            format!("No solution. {}.", capitalised(reason.trim_end_matches('.')))
        }
        (Status::Stopped(stop), _) if found == 0 => {
            format!("{} before a solution was found.", stop_words(stop))
        }
        (Status::Stopped(stop), _) => {
            format!("{}: this is a solution, and there may be others.", stop_words(stop))
        }
    }
}

pub fn count_words(counted: &Counted, options: &count::Options) -> String {
    let number = counted.count.to_string();
    let mut words = format!("{number} solution{}", if number == "1" { "" } else { "s" });
    if options.up_to_symmetry {
        words += " up to symmetry";
    }
    if options.shard.total > 1 {
        words += &format!(" in shard {}/{}", options.shard.index + 1, options.shard.total);
    }
    match counted.stop {
        Some(stop) => format!("{}: at least {words}.", stop_words(stop)),
        None if counted.complete => words + ".",
        None => format!("At least {words}."),
    }
}
