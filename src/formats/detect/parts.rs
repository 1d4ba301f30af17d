//! Cuts an input that holds several puzzles into one text for each.

use super::{Format, is_link};
use crate::non;

pub const SECOND_PUZZLE_HINT: &str =
    "this command takes one puzzle; `puz solve` and `puz check` take lists";

/// One puzzle of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part<'a> {
    pub text: &'a str,
    pub lines_before: usize,
}

/// The nonograms of a pack, or links that stand one to a line. Any other text is one part; a list
/// of sudokus is streamed by [`Reader`](crate::sudoku::Reader) instead.
pub fn parts(format: Format, text: &str) -> Vec<Part<'_>> {
    let mut parts = match format {
        Format::Non => cut(text, non::is_divider, false),
        Format::Puz | Format::Sudoku | Format::Dlx | Format::Pzprv3 => Vec::new(),
        _ if is_link(text) => cut(text, is_link, true),
        _ => Vec::new(),
    };
    parts.retain(|part| part.text.lines().any(|line| !line.trim().is_empty()));
    if parts.is_empty() {
        parts.push(Part { text, lines_before: 0 });
    }
    parts
}

/// Starts a new part at each line that `is_cut` accepts, or after it unless it `is_kept`.
fn cut(text: &str, is_cut: fn(&str) -> bool, is_kept: bool) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let (mut start, mut lines_before, mut at) = (0, 0, 0);
    for (index, line) in text.split_inclusive('\n').enumerate() {
        if is_cut(line) {
            parts.push(Part { text: &text[start..at], lines_before });
            (start, lines_before) =
                if is_kept { (at, index) } else { (at + line.len(), index + 1) };
        }
        at += line.len();
    }
    parts.push(Part { text: &text[start..], lines_before });
    parts
}
