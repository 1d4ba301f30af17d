//! The codes that put several numbers in one clue, or several clues in one number.

use puz_base::source::Diagnostic;

use super::body::Body;
use super::codes::{Code, digit};
use super::tokens::{NUMBERS, read_character, read_number, write_character, write_number};

type Tokens = Result<Vec<String>, Diagnostic>;

/// Each digit is a number, and the letters from `a` are blanks.
pub const OF_DIGITS: Code = Code::Whole { read: read_lists::<10>, write: write_lists::<10> };
/// The letters up to `j` are digits that another follows, and those from `k` are blanks.
pub const OF_NUMBERS: Code = Code::Whole { read: read_lists::<20>, write: write_lists::<20> };

/// Two tokens are the digits of one number in this base, with 0 for a blank.
pub const fn pairs<const BASE: usize>() -> Code {
    Code::Whole { read: read_pairs::<BASE>, write: write_pairs::<BASE> }
}

/// Two numbers for each place, as in `3,?`, with `-` for one that is blank.
pub const TWO_NUMBERS: Code = Code::Whole { read: read_twos, write: write_twos };

fn read_twos(body: &mut Body, count: usize) -> Tokens {
    let token = |two: &[String]| {
        if two == [".", "."] { ".".into() } else { two.join(",").replace('.', "-") }
    };
    Ok(NUMBERS.read(body, 2 * count, &[])?.chunks(2).map(token).collect())
}

fn write_twos(tokens: &[String]) -> Result<String, usize> {
    let mut numbers = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let (first, second) =
            if token == "." { ("-", "-") } else { token.split_once(',').ok_or(at)? };
        numbers.extend([first, second].map(|it| String::from(if it == "-" { "." } else { it })));
    }
    NUMBERS.write(&numbers, &[]).map_err(|at| at / 2)
}

fn read_pairs<const BASE: usize>(body: &mut Body, count: usize) -> Tokens {
    let mut tokens = Vec::new();
    for token in NUMBERS.read(body, count.div_ceil(2), &[])? {
        let both = if token == "." { Some(0) } else { token.parse().ok() };
        let both = both.filter(|&it: &usize| it < BASE * BASE).ok_or_else(|| body.unexpected())?;
        tokens.extend(
            [both / BASE, both % BASE].map(|it| if it == 0 { ".".into() } else { it.to_string() }),
        );
    }
    tokens.truncate(count);
    Ok(tokens)
}

fn write_pairs<const BASE: usize>(tokens: &[String]) -> Result<String, usize> {
    let value = |at: usize| match tokens.get(at).filter(|token| *token != ".") {
        None => Ok(0),
        Some(token) => token.parse().ok().filter(|it| (1..BASE).contains(it)).ok_or(at),
    };
    let both = |at: usize| {
        let both = value(at)? * BASE + value(at + 1)?;
        Ok(if both == 0 { ".".into() } else { both.to_string() })
    };
    let numbers = (0..tokens.len()).step_by(2).map(both).collect::<Result<Vec<String>, usize>>()?;
    NUMBERS.write(&numbers, &[])
}

/// `BLANK` is the value of the first letter that counts blanks. After a list, it counts one fewer.
fn read_lists<const BLANK: usize>(body: &mut Body, count: usize) -> Tokens {
    let is_item = |body: &Body| body.peek().is_some_and(|it| it.is_digit(BLANK as u32));
    let (mut tokens, mut follows_list) = (Vec::new(), false);
    while tokens.len() < count {
        let mut items = Vec::new();
        while is_item(body) {
            let (mut number, mut next) = (0, body.digits(1, BLANK as u32)?);
            while next >= 10 && number < 1000 {
                (number, next) = (10 * (number + next - 10), body.digits(1, BLANK as u32)?);
            }
            items.push(if number + next == 0 { "?".into() } else { (number + next).to_string() });
        }
        if items.is_empty() {
            let blanks = body.digits(1, 36)? + 1 - BLANK - usize::from(follows_list);
            tokens.resize(tokens.len() + blanks, ".".into());
        }
        follows_list = !items.is_empty();
        tokens.extend(follows_list.then(|| items.join(",")));
    }
    if BLANK > 10 {
        body.eat('/');
    }
    tokens.truncate(count);
    Ok(tokens)
}

fn write_lists<const BLANK: usize>(tokens: &[String]) -> Result<String, usize> {
    // puzz.link misreads a number of two digits, so none is written.
    let item = |item: &str| match item {
        "?" => Some('0'),
        _ => item.parse().ok().filter(|it| ('1'..='9').contains(it)),
    };
    let (mut text, mut waiting) = (String::new(), 0);
    for (at, token) in tokens.iter().enumerate() {
        if waiting == 36 - BLANK || waiting > 0 && token != "." {
            text.push(digit(BLANK + std::mem::take(&mut waiting) - 1));
        }
        if token != "." {
            text += &token.split(',').map(item).collect::<Option<String>>().ok_or(at)?;
        }
        waiting += 1;
    }
    match tokens.last().is_some_and(|token| token == ".") {
        true => text.push(digit(BLANK + waiting - 1)),
        false => text.extend((BLANK > 10).then_some('/')),
    }
    Ok(text)
}

/// For two, three and four numbers: the sign, the first code, and the base in which they are digits.
const LONG_LISTS: [(&str, usize, usize); 3] = [("", 360, 8), ("+", 36, 7), ("-", 36, 6)];

pub fn read_long(body: &mut Body) -> Result<String, Diagnostic> {
    if !matches!(body.peek(), Some('a'..='f' | '+' | '-')) {
        return read_character(body);
    }
    let index = (1..3).find(|&index| body.eat_text(LONG_LISTS[index].0)).unwrap_or(0);
    let ((_, first, base), length) = (LONG_LISTS[index], index as u32 + 2);
    let code = body.digits(2, 36)?.checked_sub(first).filter(|&code| code < base.pow(length));
    let code = code.ok_or_else(|| body.unexpected())?;
    let items = (0..length).rev().map(|place| code / base.pow(place) % base);
    Ok(Vec::from_iter(items.map(|it| if it == 0 { "?".into() } else { it.to_string() })).join(","))
}

pub fn write_long(token: &str) -> Option<String> {
    let items = Vec::from_iter(token.split(','));
    if items.len() == 1 {
        return write_character(token).filter(|_| token != "9");
    }
    let &(sign, first, base) = LONG_LISTS.get(items.len() - 2)?;
    let value = |item: &str| match item {
        "?" => Some(0),
        _ => item.parse().ok().filter(|it| (1..base).contains(it)),
    };
    let code = first + items.iter().try_fold(0, |code, item| Some(code * base + value(item)?))?;
    (code < 36 * 36).then(|| format!("{sign}{}{}", digit(code / 36), digit(code % 36)))
}

/// Five times one more than the sum, and a count up to 4. A sum that is not given counts as -1.
pub fn read_sum_and_count(body: &mut Body) -> Result<String, Diagnostic> {
    let token = read_number(body)?;
    Ok(token.parse::<i64>().map_or(token, |code| format!("{},{}", code / 5 - 1, code % 5)))
}

pub fn write_sum_and_count(token: &str) -> Option<String> {
    let Some((sum, count)) = token.split_once(',') else {
        return (token == "?").then(|| ".".into());
    };
    let (sum, count) = (sum.parse::<i32>().ok()?, count.parse::<u8>().ok().filter(|&it| it < 5)?);
    write_number(&(5 * (i64::from(sum) + 1) + i64::from(count)).to_string())
}
