//! The ways in which a link spells a list of tokens, with `.` for a blank.

use puz_base::source::Diagnostic;

use super::body::Body;
use super::tokens::{DIGITS, NUMBERS};

#[derive(Clone, Copy)]
pub enum Code {
    /// One token after another. The letters from `one_blank` to `z` are runs of blanks.
    Runs {
        one_blank: Option<char>,
        read: fn(&mut Body) -> Result<String, Diagnostic>,
        write: fn(&str) -> Option<String>,
    },
    /// Numbers up to 4, each of which takes up to two blanks with it.
    UpToFour,
    /// Each `1` with the number of blanks that follow it.
    Gaps,
    /// Each `1` as the number of blanks before it. The character `full` is `most` blanks.
    Skips { most: usize, full: char },
    /// Each `1` or `2` with up to seven blanks that follow it.
    Dots,
    /// As `BITS`, with 1 for a blank.
    ClearBits,
    /// `DIGITS` if they will do, or else a minus and `NUMBERS`.
    DigitsOrNumbers,
    /// A code that spells its whole list in a way of its own.
    Whole {
        read: fn(&mut Body, usize) -> Result<Vec<String>, Diagnostic>,
        write: fn(&[String]) -> Result<String, usize>,
    },
    /// Several tokens to a character, each a digit in this base, with 0 for a blank.
    Packed { base: usize, per_character: u32 },
}

/// Pairs of a link's text and a token, which go before a code's own.
type Spellings<'a> = &'a [(&'a str, &'a str)];

pub const BITS: Code = Code::Packed { base: 2, per_character: 5 };

pub fn digit(value: usize) -> char {
    char::from_digit(value as u32, 36).expect("a digit of base 36")
}

impl Code {
    pub fn read(
        self,
        body: &mut Body,
        count: usize,
        spellings: Spellings,
    ) -> Result<Vec<String>, Diagnostic> {
        match self {
            Code::Whole { read, .. } => return read(body, count),
            Code::ClearBits => return Ok(inverse(&BITS.read(body, count, &[])?)),
            Code::DigitsOrNumbers if body.eat('-') => return NUMBERS.read(body, count, &[]),
            Code::DigitsOrNumbers => return DIGITS.read(body, count, &[]),
            _ => {}
        }
        let mut tokens = Vec::new();
        while tokens.len() < count {
            if body.may_end && body.peek().is_none_or(|next| next == '/') {
                tokens.resize(count, ".".into());
                break;
            }
            if let Some((_, token)) = spellings.iter().find(|(text, _)| body.eat_text(text)) {
                match blanks_in(token) {
                    Some(blanks) => tokens.resize(tokens.len() + blanks, ".".into()),
                    None => tokens.push(token.to_string()),
                }
                continue;
            }
            let blanks = self.read_step(body, &mut tokens)?;
            tokens.resize(tokens.len() + blanks, ".".into());
        }
        tokens.truncate(count);
        Ok(tokens)
    }

    /// Reads one code, and gives the number of blanks that follow its tokens.
    fn read_step(self, body: &mut Body, tokens: &mut Vec<String>) -> Result<usize, Diagnostic> {
        match self {
            Code::Runs { one_blank, read, .. } => {
                if let Some(first) = one_blank.filter(|&first| starts_a_run(first, body.peek())) {
                    return Ok(body.digits(1, 36)? + 1 - value(first));
                }
                tokens.push(read(body)?);
            }
            Code::UpToFour if body.eat('.') => tokens.push("?".into()),
            Code::UpToFour => match body.digits(1, 36)? {
                15 => return Err(body.unexpected()),
                run @ 16.. => return Ok(run - 15),
                code => {
                    tokens.push((code % 5).to_string());
                    return Ok(code / 5);
                }
            },
            Code::Gaps => match body.digits(1, 36)? {
                run @ 18.. => return Ok(run - 17),
                gap => {
                    tokens.push("1".into());
                    return Ok(gap);
                }
            },
            Code::ClearBits | Code::DigitsOrNumbers | Code::Whole { .. } => {
                unreachable!("they are made of other codes")
            }
            Code::Skips { most, full } if body.eat(full) => return Ok(most),
            Code::Skips { .. } => {
                tokens.resize(tokens.len() + body.digits(1, 36)?, ".".into());
                tokens.push("1".into());
            }
            Code::Dots => match body.digits(1, 36)? {
                run @ 16.. => return Ok(run - 15),
                code => {
                    tokens.push((code % 2 + 1).to_string());
                    return Ok(code / 2);
                }
            },
            Code::Packed { base, per_character } => {
                let packed = body.digits(1, base.pow(per_character) as u32)?;
                let digits = (0..per_character).rev().map(|place| packed / base.pow(place) % base);
                tokens.extend(
                    digits.map(|digit| if digit == 0 { ".".into() } else { digit.to_string() }),
                );
            }
        }
        Ok(0)
    }

    /// The error is the index of a token that has no spelling.
    pub fn write(self, tokens: &[String], spellings: Spellings) -> Result<String, usize> {
        match self {
            Code::Whole { write, .. } => return write(tokens),
            Code::ClearBits => {
                return BITS.write(tokens, &[]).and_then(|_| BITS.write(&inverse(tokens), &[]));
            }
            Code::DigitsOrNumbers => {
                let wide = |_| Ok(format!("-{}", NUMBERS.write(tokens, &[])?));
                return DIGITS.write(tokens, &[]).or_else(wide);
            }
            _ => {}
        }
        let mut text = String::new();
        let mut at = 0;
        while at < tokens.len() {
            at += self
                .write_step(&tokens[at..], spellings, &mut text)
                .map_err(|offset| at + offset)?;
        }
        Ok(text)
    }

    /// Writes one code, and gives the number of tokens that it covers.
    fn write_step(
        self,
        tokens: &[String],
        spellings: Spellings,
        text: &mut String,
    ) -> Result<usize, usize> {
        let blanks = |from: usize, most: usize| {
            tokens[from..].iter().take(most).take_while(|token| *token == ".").count()
        };
        let number = |at: usize, most: usize| {
            tokens[at].parse().ok().filter(|&number: &usize| number <= most).ok_or(at)
        };
        let one_blank = match self {
            Code::Runs { one_blank, .. } => one_blank.map(value),
            Code::UpToFour | Code::Dots => Some(16),
            Code::Gaps => Some(18),
            _ => None,
        };
        if let Some(first) = one_blank.filter(|_| tokens[0] == ".") {
            let run = blanks(0, 36 - first);
            let code = digit(first + run - 1);
            if !spellings.iter().any(|(text, _)| text.starts_with(code)) {
                text.push(code);
                return Ok(run);
            }
        }
        let runs = spellings.iter().filter_map(|&(code, token)| Some((blanks_in(token)?, code)));
        if let Some((run, code)) = runs.filter(|&(run, _)| blanks(0, run) == run).max() {
            text.push_str(code);
            return Ok(run);
        }
        let (code, covered) = match self {
            Code::Runs { write, one_blank, .. } => {
                let is_free = |code: &String| {
                    !one_blank.is_some_and(|first| starts_a_run(first, code.chars().next()))
                        && !spellings.iter().any(|(text, _)| code.starts_with(text))
                };
                let spelt = spellings.iter().find(|it| it.1 == tokens[0]).map(|it| it.0.into());
                (spelt.or_else(|| write(&tokens[0]).filter(is_free)).ok_or(0_usize)?, 1)
            }
            Code::ClearBits | Code::DigitsOrNumbers | Code::Whole { .. } => {
                unreachable!("they are made of other codes")
            }
            Code::Skips { most, full } => match blanks(0, most) {
                gap if gap == most => (full.into(), most),
                gap if tokens.get(gap).is_some_and(|token| token != "1") => return Err(gap),
                gap => (digit(gap).into(), gap + 1),
            },
            Code::Dots => {
                let colour = number(0, 2)?.checked_sub(1).ok_or(0_usize)?;
                (digit(colour + 2 * blanks(1, 7)).into(), 1 + blanks(1, 7))
            }
            Code::UpToFour if tokens[0] == "?" => (".".into(), 1),
            Code::UpToFour => (digit(number(0, 4)? + 5 * blanks(1, 2)).into(), 1 + blanks(1, 2)),
            Code::Gaps if tokens[0] != "1" => return Err(0),
            Code::Gaps => (digit(blanks(1, 17)).into(), 1 + blanks(1, 17)),
            Code::Packed { base, per_character } => {
                let mut packed = 0;
                for at in 0..per_character as usize {
                    let is_blank = tokens.get(at).is_none_or(|token| token == ".");
                    let value = if is_blank { 0 } else { number(at, base - 1)? };
                    if value == 0 && !is_blank {
                        return Err(at);
                    }
                    packed = packed * base + value;
                }
                (digit(packed).into(), per_character as usize)
            }
        };
        text.push_str(&code);
        Ok(covered)
    }
}

/// A spelling stands for as many blanks as it has full stops.
fn blanks_in(token: &str) -> Option<usize> {
    Some(token.len()).filter(|&length| length > 0 && token.bytes().all(|it| it == b'.'))
}

fn inverse(bits: &[String]) -> Vec<String> {
    bits.iter().map(|bit| if bit == "." { "1" } else { "." }.into()).collect()
}

fn starts_a_run(one_blank: char, next: Option<char>) -> bool {
    next.is_some_and(|next| {
        next >= one_blank && (next.is_ascii_digit() || next.is_ascii_lowercase())
    })
}

fn value(digit: char) -> usize {
    digit.to_digit(36).expect("a digit of base 36") as usize
}
