//! A bank of straight pieces, which puzz.link spells alike in links and in files.

use puz_base::ordering::Order;
use puz_base::source::Diagnostic;

use super::body::Body;
use super::codes::{BITS, digit};

/// The standard fleets, by their letter and their longest ship. Each has one of that length, two of
/// the next, and so on.
const STANDARD: [(char, usize); 3] = [('c', 3), ('d', 4), ('e', 5)];

fn standard(longest: usize) -> Vec<usize> {
    (1..=longest).rev().flat_map(|length| vec![length; longest + 1 - length]).collect()
}

fn not_straight(body: &Body, genre: &str) -> Diagnostic {
    body.fault(&format!("this fleet has a ship that is not straight, which `use {genre}` lacks"))
}

/// The lengths of the standard fleet whose letter is next.
pub fn named(body: &mut Body, genre: &str) -> Result<Vec<usize>, Diagnostic> {
    let letter = body.next()?;
    let found = STANDARD.iter().find(|(known, _)| *known == letter);
    found.map(|&(_, longest)| standard(longest)).ok_or_else(|| not_straight(body, genre))
}

/// The length of the ship that is next.
pub fn ship(body: &mut Body, genre: &str) -> Result<usize, Diagnostic> {
    let (width, height) = (body.digits(1, 36)?, body.digits(1, 36)?);
    if width.min(height) != 1 || BITS.read(body, width * height, &[])?.contains(&".".into()) {
        return Err(not_straight(body, genre));
    }
    Ok(width * height)
}

/// The value of the parameter, with the longest first.
pub fn value(mut lengths: Vec<usize>) -> String {
    lengths.order_by(|a, b| b.cmp(a));
    format!("{lengths:?}")
}

/// A standard fleet's letter, or else the count and each ship. The error is a length too great.
pub fn write(mut lengths: Vec<usize>) -> Result<Vec<String>, usize> {
    lengths.order_by(|a, b| b.cmp(a));
    if let Some((letter, _)) = STANDARD.iter().find(|it| standard(it.1) == lengths) {
        return Ok(vec![letter.to_string()]);
    }
    let ship = |&length: &usize| match length {
        1..36 => Ok(format!("{}1{}", digit(length), BITS.write(&vec!["1".into(); length], &[])?)),
        _ => Err(length),
    };
    std::iter::once(Ok(lengths.len().to_string())).chain(lengths.iter().rev().map(ship)).collect()
}
