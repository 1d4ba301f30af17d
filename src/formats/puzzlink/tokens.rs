//! How a link spells one clue, for each kind of clue. Tokens are those of the library's genres.

use puz_base::source::Diagnostic;

use super::body::Body;
use super::codes::{BITS, Code, digit};
use super::layout::NO_ARROW;
use super::lists;

type Read = Result<String, Diagnostic>;

pub const NUMBERS: Code = runs(Some('g'), read_number, write_number);
pub const DIGITS: Code = runs(Some('a'), read_character, write_character);

/// Each code by its name in a layout.
pub const CODES: [(&str, Code); 29] = [
    ("numbers", NUMBERS),
    ("bytes", runs(Some('g'), read_number, |token| write_number(token).filter(|it| it.len() <= 3))),
    ("digits", DIGITS),
    ("digits-or-numbers", Code::DigitsOrNumbers),
    ("clear-bits", Code::ClearBits),
    ("hex-sums", runs(Some('g'), read_hex_sums, write_hex_sums)),
    ("letters", runs(Some('g'), read_letter, write_letter)),
    ("up-to-four", Code::UpToFour),
    ("bits", BITS),
    ("circles", Code::Packed { base: 3, per_character: 3 }),
    ("gaps", Code::Gaps),
    ("skips", Code::Skips { most: 36, full: '.' }),
    ("dots", Code::Dots),
    ("arrows", runs(Some('a'), read_arrow, write_arrow)),
    ("coloured-arrows", runs(Some('a'), read_coloured_arrow, write_coloured_arrow)),
    ("coloured-numbers", runs(Some('g'), read_coloured_number, write_coloured_number)),
    ("four-numbers", runs(Some('g'), read_four_numbers, write_four_numbers)),
    ("lists", runs(Some('g'), read_list, write_list)),
    ("long-lists", runs(Some('g'), lists::read_long, lists::write_long)),
    ("two-numbers", lists::TWO_NUMBERS),
    ("digit-lists", lists::OF_DIGITS),
    ("number-lists", lists::OF_NUMBERS),
    ("sums-and-counts", runs(Some('g'), lists::read_sum_and_count, lists::write_sum_and_count)),
    ("pairs-to-two", lists::pairs::<3>()),
    ("pairs-to-three", lists::pairs::<4>()),
    ("base32", runs(None, |body| read_wide(body, 32), |token| write_wide(token, 32))),
    ("base36", runs(None, |body| read_wide(body, 36), |token| write_wide(token, 36))),
    ("sums", runs(Some('k'), read_sums, write_sums)),
    ("totals", runs(None, read_total, write_total)),
];

const fn runs(
    one_blank: Option<char>,
    read: fn(&mut Body) -> Read,
    write: fn(&str) -> Option<String>,
) -> Code {
    Code::Runs { one_blank, read, write }
}

/// A sign, the hexadecimal digits after it, and what is added to them.
const LARGE_NUMBERS: [(char, usize, usize); 7] = [
    ('-', 2, 0),
    ('+', 3, 0),
    ('=', 3, 4096),
    ('@', 3, 8192),
    ('%', 3, 8192),
    ('*', 4, 12240),
    ('$', 5, 77776),
];

/// `None` is a question mark.
fn number(body: &mut Body) -> Result<Option<usize>, Diagnostic> {
    if body.eat('.') {
        return Ok(None);
    }
    let large = LARGE_NUMBERS.iter().find(|(sign, ..)| body.eat(*sign));
    let (digits, added) = large.map_or((1, 0), |&(_, digits, added)| (digits, added));
    Ok(Some(body.digits(digits, 16)? + added))
}

fn spell(number: usize) -> Option<String> {
    if number < 16 {
        return Some(digit(number).into());
    }
    let fits = |&&(_, digits, added): &&(char, usize, usize)| {
        (added..added + (1 << (4 * digits))).contains(&number)
    };
    let &(sign, digits, added) = LARGE_NUMBERS.iter().find(fits)?;
    Some(format!("{sign}{:0digits$x}", number - added))
}

pub fn shown(number: Option<usize>) -> String {
    number.map_or("?".into(), |number| number.to_string())
}

pub fn read_number(body: &mut Body) -> Read {
    number(body).map(shown)
}

pub fn write_number(token: &str) -> Option<String> {
    if token == "?" { Some(".".into()) } else { spell(token.parse().ok()?) }
}

fn read_letter(body: &mut Body) -> Read {
    match number(body)? {
        None => Ok("?".into()),
        Some(place @ 1..=26) => Ok(digit(place + 9).to_ascii_uppercase().into()),
        Some(_) => Err(body.unexpected()),
    }
}

fn write_letter(token: &str) -> Option<String> {
    match token.as_bytes() {
        &[letter @ b'A'..=b'Z'] => spell(usize::from(letter - b'A') + 1),
        _ => (token == "?").then(|| ".".into()),
    }
}

pub fn read_character(body: &mut Body) -> Read {
    if body.eat('.') { Ok("?".into()) } else { Ok(body.digits(1, 10)?.to_string()) }
}

pub fn write_character(token: &str) -> Option<String> {
    write_number(token).filter(|_| token.len() == 1)
}

/// One digit of a large base, or two after a minus.
fn read_wide(body: &mut Body, radix: u32) -> Read {
    if body.eat('.') {
        return Ok(".".into());
    }
    if body.eat('%') || body.eat('@') {
        return Ok("?".into());
    }
    let digits = if body.eat('-') { 2 } else { 1 };
    Ok(body.digits(digits, radix)?.to_string())
}

fn write_wide(token: &str, radix: usize) -> Option<String> {
    match token.parse::<usize>() {
        Ok(number) if number < radix => Some(digit(number).into()),
        Ok(number) if number < radix * radix => {
            Some(format!("-{}{}", digit(number / radix), digit(number % radix)))
        }
        _ => (token == "." && radix == 36).then(|| ".".into()),
    }
}

pub const WAYS: [&str; 5] = ["", "^", "v", "<", ">"];

/// A count and an arrow. A clue without a count says nothing, and is `#`.
fn read_arrow(body: &mut Body) -> Read {
    if body.eat('+') {
        return Ok("#".into());
    }
    let (way, count) = read_way_and_count(body)?;
    Ok(match count {
        None => "#".into(),
        Some(count) if way == 0 => format!("#{NO_ARROW}{count}"),
        Some(count) => format!("{count}{}", WAYS[way]),
    })
}

fn write_arrow(token: &str) -> Option<String> {
    if token == "#" {
        return Some("0.".into());
    }
    let (way, count) = (1..5).find_map(|way| Some((way, token.strip_suffix(WAYS[way])?)))?;
    write_way_and_count(way, if count.is_empty() { "?" } else { count })
}

/// An index into `WAYS`, and a count unless that is a question mark.
pub fn read_way_and_count(body: &mut Body) -> Result<(usize, Option<usize>), Diagnostic> {
    let (way, digits) = match body.eat('-') {
        true => (body.digits(1, 5)?, 3),
        false => body.digits(1, 10).map(|code| (code % 5, code / 5 + 1))?,
    };
    Ok((way, if body.eat('.') { None } else { Some(body.digits(digits, 16)?) }))
}

pub fn write_way_and_count(way: usize, count: &str) -> Option<String> {
    match count.parse::<usize>() {
        Ok(count @ 0..16) => Some(format!("{way}{count:x}")),
        Ok(count @ 16..256) => Some(format!("{}{count:x}", way + 5)),
        Ok(count @ 256..4096) => Some(format!("-{way}{count:x}")),
        _ => (count == "?").then(|| format!("{way}.")),
    }
}

const COLOURS: [char; 3] = ['g', 'w', 'b'];

fn read_coloured_arrow(body: &mut Body) -> Read {
    let colour = COLOURS[body.digits(1, 3)?];
    let arrow = read_arrow(body)?;
    Ok(arrow.strip_prefix('#').map_or(format!("{arrow}{colour}"), |rest| format!("{colour}{rest}")))
}

fn write_coloured_arrow(token: &str) -> Option<String> {
    let colour = COLOURS.iter().position(|&colour| token.ends_with(colour))?;
    let arrow = &token[..token.len() - 1];
    Some(format!("{colour}{}", write_arrow(if arrow.is_empty() { "#" } else { arrow })?))
}

/// Twice the number, plus one if the circle is black.
fn read_coloured_number(body: &mut Body) -> Read {
    let code = number(body)?.ok_or_else(|| body.unexpected())?;
    let length = if code < 2 { String::new() } else { (code / 2).to_string() };
    Ok(length + ["w", "b"][code % 2])
}

fn write_coloured_number(token: &str) -> Option<String> {
    let length = match token.strip_suffix(['w', 'b'])? {
        "" | "?" => 0,
        length => length.parse::<u16>().ok().filter(|&length| length > 0)?,
    };
    spell(2 * usize::from(length) + usize::from(token.ends_with('b')))
}

/// A link goes up, down, left and right; a clue goes round from the top.
fn read_four_numbers(body: &mut Body) -> Read {
    if body.eat('_') {
        return Ok("_".into());
    }
    let mut count = || Ok::<_, Diagnostic>(read_number(body)?.replace('?', ""));
    let [up, down, left, right] = [count()?, count()?, count()?, count()?];
    Ok([up, right, down, left].join(","))
}

fn write_four_numbers(token: &str) -> Option<String> {
    let [up, right, down, left] = token.split(',').collect::<Vec<_>>()[..] else {
        return (token == "_").then(|| token.into());
    };
    let count = |count: &str| write_number(if count.is_empty() { "?" } else { count });
    [up, down, left, right].into_iter().map(count).collect()
}

/// The total of a run, which is empty if there is none.
fn read_total(body: &mut Body) -> Read {
    let total = match body.next()? {
        '-' | '.' => 0,
        code @ ('0'..='9' | 'a'..='j') => code.to_digit(36).unwrap_or(0),
        code @ 'A'..='Z' => code.to_digit(36).unwrap_or(0) + 10,
        _ => return Err(body.unexpected()),
    };
    Ok(if total == 0 { String::new() } else { total.to_string() })
}

fn write_total(token: &str) -> Option<String> {
    match token.parse() {
        Ok(total @ 1..20) => Some(digit(total).into()),
        Ok(total @ 20..=45) => Some(digit(total - 10).to_ascii_uppercase().into()),
        _ => matches!(token, "" | "?" | ".").then(|| "-".into()),
    }
}

pub fn sums_token(down: &str, across: &str) -> String {
    if down.is_empty() && across.is_empty() { "#".into() } else { format!("{down}\\{across}") }
}

/// The totals down and across of a black cell.
pub fn totals_of(token: &str) -> (&str, &str) {
    token.split_once('\\').unwrap_or_default()
}

fn read_sums(body: &mut Body) -> Read {
    if body.eat('.') {
        Ok("#".into())
    } else {
        Ok(sums_token(&read_total(body)?, &read_total(body)?))
    }
}

fn write_sums(token: &str) -> Option<String> {
    let (down, across) = token.split_once('\\').or((token == "#").then_some(("", "")))?;
    let code = write_total(down)? + &write_total(across)?;
    Some(if code == "--" { ".".into() } else { code })
}

/// The sign before two totals, with the hexadecimal digits of each.
const HEX_SUMS: [(&str, usize, usize); 4] = [("-", 1, 2), ("+", 2, 1), ("=", 2, 2), ("", 1, 1)];

fn read_hex_sums(body: &mut Body) -> Read {
    let (_, down, across) = HEX_SUMS.into_iter().find(|it| body.eat_text(it.0)).unwrap_or_default();
    let mut total = |digits| match body.eat('.') {
        true => Ok(String::new()),
        false => body.digits(digits, 16).map(|total| total.to_string()),
    };
    Ok(sums_token(&total(down)?, &total(across)?))
}

fn write_hex_sums(token: &str) -> Option<String> {
    let (down, across) = token.split_once('\\').or((token == "#").then_some(("", "")))?;
    let total = |total: &str| match total {
        "" => Some(".".into()),
        _ => Some(format!("{:x}", total.parse::<u8>().ok()?)),
    };
    let (down, across) = (total(down)?, total(across)?);
    let (sign, ..) = HEX_SUMS.iter().find(|it| (it.1, it.2) == (down.len(), across.len()))?;
    Some(format!("{sign}{down}{across}"))
}

/// For two, three and four runs: the first code, and the base in which the runs are its digits.
const LIST_CODES: [(usize, usize); 3] = [(360, 6), (396, 4), (460, 2)];

fn read_list(body: &mut Body) -> Read {
    if body.eat('9') {
        return Ok("1,1,1,1".into());
    }
    if !matches!(body.peek(), Some('a'..='f')) {
        return read_character(body);
    }
    let code = body.digits(2, 36)?;
    let fits = |&(runs, (first, base)): &(u32, (usize, usize))| {
        (first..first + base.pow(runs)).contains(&code)
    };
    let (runs, (first, base)) =
        (2..).zip(LIST_CODES).find(fits).ok_or_else(|| body.unexpected())?;
    let lengths = (0..runs).rev().map(|place| (code - first) / base.pow(place) % base);
    Ok(lengths
        .map(|length| shown(Some(length).filter(|&length| length > 0)))
        .collect::<Vec<_>>()
        .join(","))
}

fn write_list(token: &str) -> Option<String> {
    let runs: Vec<_> = token.split(',').collect();
    if runs.len() == 1 {
        return write_character(token).filter(|_| token != "9");
    }
    let &(first, base) = LIST_CODES.get(runs.len() - 2)?;
    let length = |run: &str| {
        if run == "?" {
            Some(0)
        } else {
            run.parse().ok().filter(|length| (1..base).contains(length))
        }
    };
    let code = first + runs.iter().try_fold(0, |code, run| Some(code * base + length(run)?))?;
    Some(format!("{}{}", digit(code / 36), digit(code % 36)))
}
