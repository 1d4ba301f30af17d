//! What the tokens of one whole grid stand for.

use super::characters::{is_blank, is_pencilled};
use super::line::Line;
use super::{BadLine, Grid};
use crate::quoted;

const FROM_ZERO: [&str; 2] =
    ["0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789abcdefghijklmnopqrstuvwxyz"];
/// Each of 81 cells as nine places, one for each digit that it may hold.
const PENCIL_LINE_SIZE: usize = 27;

/// Reads the cells of `lines`, which number `size` squared.
pub fn fill(grid: &mut Grid, size: usize, lines: &[Line]) -> Result<(), BadLine> {
    let tokens = || lines.iter().flat_map(Line::tokens);
    (grid.size, grid.line, grid.alphabet) = (size, lines[0].number, "");
    grid.spaced = lines.iter().all(|line| line.spaced);
    grid.cells.clear();
    grid.candidates.clear();
    if size == PENCIL_LINE_SIZE && lines.len() == 1 && !grid.spaced {
        return fill_from_pencil_line(grid, &lines[0]);
    }
    let is_digit = |token: &str| is_blank(token) || matches!(token.as_bytes(), [b'0'..=b'9']);
    if lines.len() == 1
        && size > 9
        && (size * size).is_multiple_of(81)
        && tokens().all(is_digit)
        && tokens().filter(|token| *token == "1").count() > 1
    {
        let message = format!("this line has {} cells, and none above 9", size * size);
        return Err(lines[0].fault(message, "put a space or a new line between two puzzles"));
    }
    let has_blanks = tokens().any(|token| is_blank(token) || token == "0");
    let pencilled =
        size <= 9 && !has_blanks && tokens().filter(|token| is_pencilled(token)).count() > 1;
    if size > 9 {
        grid.alphabet = alphabet(size, tokens(), grid.spaced);
    }
    for line in lines {
        for (token, at) in line.tokens().zip(&line.cells) {
            let fault = |alphabet| {
                line.fault_at(at.clone(), unknown(token, size), symbols_hint(size, alphabet))
            };
            if pencilled {
                let digit = |c: char| c.to_digit(size as u32 + 1).filter(|&digit| digit > 0);
                let allowed = token.chars().try_fold(0, |set, c| Some(set | 1 << (digit(c)? - 1)));
                push_candidates(grid, allowed.ok_or_else(|| fault(""))?);
            } else {
                grid.cells
                    .push(value(token, size, grid.alphabet).ok_or_else(|| fault(grid.alphabet))?);
            }
        }
    }
    refuse_counting_from_zero(grid, lines)
}

fn fill_from_pencil_line(grid: &mut Grid, line: &Line) -> Result<(), BadLine> {
    grid.size = 9;
    for places in line.cells.chunks(9) {
        let mut allowed = 0;
        for (digit, at) in (1..).zip(places) {
            let token = &line.text[at.clone()];
            match value(token, 9, "") {
                Some(0) => {}
                Some(value) if value == digit => allowed |= 1 << (digit - 1),
                _ => {
                    let message =
                        format!("{} stands in the place of the pencil mark {digit}", quoted(token));
                    let hint = "729 characters give each cell nine places, as in `1...5..8.`";
                    return Err(line.fault_at(at.clone(), message, hint));
                }
            }
        }
        if allowed == 0 {
            let message = "this cell has no pencil mark".into();
            return Err(line.fault_at(
                places[0].start..places[8].end,
                message,
                "list the digits that it may hold",
            ));
        }
        push_candidates(grid, allowed);
    }
    Ok(())
}

fn push_candidates(grid: &mut Grid, allowed: u64) {
    grid.candidates.push(allowed);
    grid.cells.push(if allowed.is_power_of_two() { allowed.trailing_zeros() as u8 + 1 } else { 0 });
}

/// The symbols of a grid larger than 9 x 9, or nothing if its cells are numbers.
fn alphabet<'a>(
    size: usize,
    tokens: impl Iterator<Item = &'a str> + Clone,
    spaced: bool,
) -> &'static str {
    let filled = tokens.clone().filter(|token| !is_blank(token));
    let letters = filled.clone().flat_map(str::chars).filter(char::is_ascii_alphabetic);
    let digits = filled.clone().filter(|token| token.starts_with(|c| matches!(c, '1'..='9')));
    let (letter_count, digit_count) = (letters.clone().count(), digits.count());
    if filled.clone().any(|token| token.len() == 2 && token.is_ascii())
        || letter_count == 0 && spaced
    {
        return "";
    }
    let lower_case = letter_count > 0 && letters.clone().all(|c| c.is_ascii_lowercase());
    let all = FROM_ZERO[usize::from(lower_case)];
    if size <= 26 && letter_count > 8 * digit_count {
        return &all[10..10 + size];
    }
    let Some(from_one) = all.get(1..=size) else { return all };
    let has = |symbol: &str| tokens.clone().any(|token| token.eq_ignore_ascii_case(symbol));
    let zeros = tokens.clone().filter(|&token| token == "0").count();
    let from_zero = match zeros {
        _ if has(&from_one[size - 1..]) => false,
        0 => has("-") || has("x"),
        _ => zeros <= size,
    };
    if from_zero { &all[..size] } else { from_one }
}

fn value(token: &str, size: usize, alphabet: &str) -> Option<u8> {
    let symbol = match token.as_bytes() {
        // A small x is a blank among capitals, even in an alphabet that reaches X.
        b"x" if !alphabet.contains('x') => None,
        [byte] => alphabet.bytes().position(|symbol| symbol.eq_ignore_ascii_case(byte)),
        _ => None,
    };
    match symbol {
        Some(position) => Some(position as u8 + 1),
        None if is_blank(token) || token == "0" => Some(0),
        None => (token.parse().ok().or_else(|| full_width_digit(token)))
            .filter(|&value| alphabet.is_empty() && usize::from(value) <= size),
    }
}

/// A digit as a Japanese or Chinese keyboard types it.
fn full_width_digit(token: &str) -> Option<u8> {
    let character: char = token.parse().ok()?;
    ('０'..='９').position(|digit| digit == character).map(|value| value as u8)
}

/// A few zeros beside other blanks, in a grid that lacks its largest digit, may well be digits.
fn refuse_counting_from_zero(grid: &Grid, lines: &[Line]) -> Result<(), BadLine> {
    let cells = || {
        lines.iter().flat_map(|line| line.tokens().zip(&line.cells).map(move |cell| (line, cell)))
    };
    let zeros = || cells().filter(|(_, (token, _))| *token == "0");
    let is_doubtful = grid.alphabet.is_empty()
        && !grid.cells.contains(&(grid.size as u8))
        && cells().any(|(_, (token, _))| is_blank(token))
        && zeros().count() <= grid.size;
    match zeros().next().filter(|_| is_doubtful) {
        Some((line, (_, at))) => Err(line.fault_at(
            at.clone(),
            "this `0` could be a blank or a digit".into(),
            format!("write every blank alike, and the digits from 1 to {}", grid.size),
        )),
        None => Ok(()),
    }
}

fn unknown(token: &str, size: usize) -> String {
    format!("{} can't stand in a sudoku of {size} x {size}", quoted(token))
}

fn symbols_hint(size: usize, alphabet: &str) -> String {
    match alphabet {
        "" => format!("a cell is a number from 1 to {size}, or `.` for a blank"),
        _ => format!("a cell is one of {alphabet}, or `.` for a blank"),
    }
}
