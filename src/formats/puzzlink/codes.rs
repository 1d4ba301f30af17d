//! The ways in which a link spells a list of tokens, with `.` for a blank.

use super::body::Body;
use crate::source::Diagnostic;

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
    /// Several tokens to a character, each a digit in this base, with 0 for a blank.
    Packed { base: usize, per_character: u32 },
}

pub const BITS: Code = Code::Packed { base: 2, per_character: 5 };
pub const CIRCLES: Code = Code::Packed { base: 3, per_character: 3 };

pub fn digit(value: usize) -> char {
    char::from_digit(value as u32, 36).expect("a digit of base 36")
}

impl Code {
    pub fn read(self, body: &mut Body, count: usize) -> Result<Vec<String>, Diagnostic> {
        let mut tokens = Vec::new();
        while tokens.len() < count {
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
                let is_run = |(first, next): &(char, char)| {
                    (first..=&'z').contains(&next)
                        && (next.is_ascii_digit() || next.is_ascii_lowercase())
                };
                if let Some((first, _)) = one_blank.zip(body.peek()).filter(is_run) {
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
    pub fn write(self, tokens: &[String]) -> Result<String, usize> {
        let mut text = String::new();
        let mut at = 0;
        while at < tokens.len() {
            at += self.write_step(&tokens[at..], &mut text).map_err(|offset| at + offset)?;
        }
        Ok(text)
    }

    /// Writes one code, and gives the number of tokens that it covers.
    fn write_step(self, tokens: &[String], text: &mut String) -> Result<usize, usize> {
        let blanks = |from: usize, most: usize| {
            tokens[from..].iter().take(most).take_while(|token| *token == ".").count()
        };
        let number = |at: usize, most: usize| {
            tokens[at].parse().ok().filter(|&number: &usize| number <= most).ok_or(at)
        };
        let one_blank = match self {
            Code::Runs { one_blank, .. } => one_blank.map(value),
            Code::UpToFour => Some(16),
            Code::Gaps => Some(18),
            Code::Packed { .. } => None,
        };
        if let Some(first) = one_blank.filter(|_| tokens[0] == ".") {
            let run = blanks(0, 36 - first);
            text.push(digit(first + run - 1));
            return Ok(run);
        }
        let (code, covered) = match self {
            Code::Runs { write, .. } => (write(&tokens[0]).ok_or(0_usize)?, 1),
            Code::UpToFour if tokens[0] == "?" => (".".into(), 1),
            Code::UpToFour => (digit(number(0, 4)? + 5 * blanks(1, 2)).into(), 1 + blanks(1, 2)),
            Code::Gaps => (number(0, 1).map(|_| digit(blanks(1, 17)))?.into(), 1 + blanks(1, 17)),
            Code::Packed { base, per_character } => {
                let mut packed = 0;
                for at in 0..per_character as usize {
                    let is_blank = tokens.get(at).is_none_or(|token| token == ".");
                    packed = packed * base + if is_blank { 0 } else { number(at, base - 1)? };
                }
                (digit(packed).into(), per_character as usize)
            }
        };
        text.push_str(&code);
        Ok(covered)
    }
}

fn value(digit: char) -> usize {
    digit.to_digit(36).expect("a digit of base 36") as usize
}
