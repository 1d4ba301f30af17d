//! How a link spells the clues of genres with lines that have a direction.

use puz_base::source::Diagnostic;

use super::body::Body;
use super::codes::Code;
use super::tokens::{NUMBERS, WAYS, read_way_and_count, shown, write_way_and_count};

type Read = Result<String, Diagnostic>;

/// Each code by its name in a layout.
pub const CODES: [(&str, Code); 4] = [
    ("headings", Code::Runs { one_blank: Some('a'), read: read_heading, write: write_heading }),
    ("two-kinds", Code::Runs { one_blank: Some('j'), read: read_kinds, write: write_kinds }),
    ("spelt", Code::Runs { one_blank: Some('a'), read: read_nothing, write: |_| None }),
    ("short-skips", Code::Skips { most: 35, full: 'z' }),
];

/// A number or `?`, and perhaps an arrow.
fn read_heading(body: &mut Body) -> Read {
    let (way, number) = read_way_and_count(body)?;
    Ok(shown(number) + WAYS[way])
}

fn write_heading(token: &str) -> Option<String> {
    let (way, number) = (0..5).rev().find_map(|way| Some((way, token.strip_suffix(WAYS[way])?)))?;
    write_way_and_count(way, number)
}

/// A number in a circle is `o3` or `o?`, and a bare one `3` or `?`.
fn read_kinds(body: &mut Body) -> Read {
    if body.eat('h') {
        return Ok("?".into());
    }
    match [('i', 1), ('g', 2)].into_iter().find(|&(sign, _)| body.eat(sign)) {
        Some((_, digits)) => Ok(body.digits(digits, 16)?.to_string()),
        None => Ok(format!("o{}", NUMBERS.read(body, 1, &[])?.concat())),
    }
}

fn write_kinds(token: &str) -> Option<String> {
    match (token.strip_prefix('o'), token.parse::<u8>()) {
        (Some("" | "."), _) => None,
        (Some(number), _) => NUMBERS.write(&[number.into()], &[]).ok().filter(|it| it.len() <= 3),
        (None, Ok(number)) => Some(format!("{}{number:x}", if number < 16 { 'i' } else { 'g' })),
        (None, Err(_)) => (token == "?").then(|| "h".into()),
    }
}

/// Only the layout's own spellings may stand here.
fn read_nothing(body: &mut Body) -> Read {
    body.next()?;
    Err(body.unexpected())
}
