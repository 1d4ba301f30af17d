//! The lz-string payloads that f-puzzles and SudokuPad links carry.
//!
//! Decompression is ours because the `lz-str` crate can't stop at a limit, and a payload inflates
//! with the square of its length.

use std::ops::Range;

pub const COPY_AGAIN: &str = "copy the whole link again, and put it in quotes on a command line";

const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Damage {
    CutShort,
    Garbled,
    TooLarge,
}

pub fn compress(text: &str) -> String {
    // Some sites collapse two slashes in a row.
    lz_str::compress_to_base64(text).replace("//", "/%2F")
}

pub fn percent_decoded(text: &str) -> String {
    let mut bytes = Vec::with_capacity(text.len());
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        let digits = text.get(at + 1..at + 3).filter(|_| byte == b'%');
        let escaped = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(escaped.unwrap_or(byte));
        at += if escaped.is_some() { 3 } else { 1 };
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Mends what happens to a payload in transit: escapes, `+` turned to a space, wrapped lines.
pub fn decompress(payload: &str, limit: usize) -> Result<String, Damage> {
    let decoded = percent_decoded(payload);
    let characters = decoded.trim_end_matches('=').bytes().filter(|&byte| byte != b'\n');
    let sextet =
        |byte: u8| BASE64.iter().position(|&known| known == if byte == b' ' { b'+' } else { byte });
    let sextets =
        characters.map(|byte| sextet(byte).map(|value| value as u8)).collect::<Option<Vec<_>>>();
    let units = inflate(&mut Bits { sextets: &sextets.ok_or(Damage::Garbled)?, read: 0 }, limit)?;
    Ok(String::from_utf16_lossy(&units))
}

/// The payloads that this one would be, had a site collapsed one `//` in it.
pub fn with_a_slash_restored(payload: &str) -> impl Iterator<Item = String> {
    const MOST_TRIED: usize = 200;
    const LONGEST: usize = 20_000;
    let slashes =
        payload.match_indices('/').take(if payload.len() > LONGEST { 0 } else { MOST_TRIED });
    slashes.map(|(at, _)| format!("{}/{}", &payload[..at], &payload[at..]))
}

struct Bits<'a> {
    sextets: &'a [u8],
    read: usize,
}

impl Bits<'_> {
    /// A number of `width` bits, the least significant first.
    fn number(&mut self, width: u32) -> Result<usize, Damage> {
        (0..width).try_fold(0, |number, place| {
            let sextet = self.sextets.get(self.read / 6).ok_or(Damage::CutShort)?;
            let bit = sextet >> (5 - self.read % 6) & 1;
            self.read += 1;
            Ok(number | usize::from(bit) << place)
        })
    }
}

/// LZW, in which codes 0 and 1 bring a new character of 8 or 16 bits, and code 2 ends the text.
fn inflate(bits: &mut Bits, limit: usize) -> Result<Vec<u16>, Damage> {
    let mut text: Vec<u16> = Vec::new();
    // Each phrase is a stretch of the text so far.
    let mut phrases: Vec<Range<usize>> = vec![0..0; 3];
    let mut previous: Option<Range<usize>> = None;
    loop {
        let start = text.len();
        match bits.number(phrases.len().ilog2() + 1)? {
            2 => return Ok(text),
            code @ (0 | 1) => {
                text.push(bits.number(8 << code)? as u16);
                phrases.push(start..start + 1);
            }
            code if code < phrases.len() => text.extend_from_within(phrases[code].clone()),
            code => {
                let previous =
                    previous.clone().filter(|_| code == phrases.len()).ok_or(Damage::Garbled)?;
                text.extend_from_within(previous.clone());
                text.push(text[previous.start]);
            }
        }
        if text.len() > limit {
            return Err(Damage::TooLarge);
        }
        phrases.extend(previous.map(|previous| previous.start..start + 1));
        previous = Some(start..text.len());
    }
}
