//! Takes a puzzle out of the Markdown that it was pasted with.

use std::borrow::Cow;

use super::content::{holds_sudoku, is_link, is_statement};
use crate::sudoku::stands_alone;

/// The text without its fences and the prose around them, and the line on which each fence opens.
/// Every line keeps its number, so that errors point at the right one.
pub fn unfenced(text: &str) -> (Cow<'_, str>, Vec<usize>) {
    let mut opened_at = Vec::new();
    if !text.contains('`') && !text.contains("~~~") {
        return (text.into(), opened_at);
    }
    let (mut kept, mut prose) = (String::new(), String::new());
    let mut open: Option<&str> = None;
    for (line, number) in text.lines().zip(1..) {
        match open {
            Some(marker) if closes(line, marker) => open = None,
            Some(marker) => {
                // In a chat, the closing fence may follow the last line directly.
                let code = line.trim_end().strip_suffix(marker).filter(|_| marker.starts_with('`'));
                open = open.filter(|_| code.is_none());
                kept.push_str(code.unwrap_or(line));
            }
            None => {
                if let Some(code) = code_span(line) {
                    opened_at.push(number);
                    kept.push_str(code);
                } else if let Some((marker, code)) = opening(line) {
                    opened_at.push(number);
                    open = Some(marker);
                    kept.push_str(code);
                } else {
                    prose.extend([line, "\n"]);
                }
            }
        }
        kept.push('\n');
    }
    // If a puzzle stands outside the fences, nothing may be dropped.
    if kept.trim().is_empty() || prose.lines().any(is_statement) || holds_sudoku(&prose) {
        return (text.into(), Vec::new());
    }
    (kept.into(), opened_at)
}

/// The marker of a fence that opens here, and any code that follows it in the place of a language.
fn opening(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (marker, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    let is_language = rest.trim().chars().all(char::is_alphabetic)
        || rest.trim().starts_with(char::is_alphabetic) && !is_statement(rest) && !is_link(rest);
    // A longer run of tildes is a ruling.
    let is_fence = marker.len() == 3 || marker.len() > 3 && mark == '`';
    is_fence.then_some((marker, if is_language { "" } else { rest }))
}

fn closes(line: &str, marker: &str) -> bool {
    line.trim().strip_prefix(marker).is_some_and(|rest| rest.chars().all(|c| marker.contains(c)))
}

/// The puzzle of a line that backticks enclose.
fn code_span(line: &str) -> Option<&str> {
    let code = line.trim().strip_prefix('`')?.strip_suffix('`')?.trim_matches('`');
    let is_puzzle =
        is_link(code) || stands_alone(code) || is_statement(code) || code.starts_with('{');
    Some(code).filter(|code| is_puzzle && !code.contains('`'))
}
