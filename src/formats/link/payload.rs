//! The lz-string payloads that f-puzzles and SudokuPad links carry.
//!
//! Decompression is ours because the `lz-str` crate can't stop at a limit, and a payload inflates
//! with the square of its length.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use puz_base::limits::DECODED_LINK_BYTES;
use puz_base::source::Diagnostic;

use super::COPY_AGAIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Damage {
    CutShort,
    Garbled,
    TooLarge,
}

impl Damage {
    /// An error that says what is wrong, at the place of `at`.
    pub fn explained(self, at: Diagnostic) -> Diagnostic {
        let megabytes = DECODED_LINK_BYTES >> 20;
        let said = |message: &str| Diagnostic { message: message.into(), ..at };
        match self {
            Damage::CutShort => said("this link is cut short").hint(COPY_AGAIN),
            Damage::Garbled => said("this link is damaged").hint(COPY_AGAIN),
            Damage::TooLarge => {
                said(&format!("this link inflates past the limit of {megabytes} MB"))
            }
        }
    }
}

pub fn compress(text: &str) -> String {
    // Some sites collapse two slashes in a row.
    lz_str::compress_to_base64(text).replace("//", "/%2F")
}

/// Mends what happens to a payload in transit: escapes, `+` turned to a space, wrapped lines.
pub fn decompress(payload: &str, limit: usize) -> Result<String, Damage> {
    let decoded = percent_decode_str(payload).decode_utf8_lossy();
    let mut base64 = decoded.replace(['\r', '\n'], "").trim_end_matches('=').replace(' ', "+");
    // The bits need not fill their last byte, so zeros pad them.
    let length = base64.len() * 6;
    base64.extend(std::iter::repeat_n('A', base64.len().next_multiple_of(4) - base64.len()));
    let bytes = STANDARD.decode(base64).map_err(|_| Damage::Garbled)?;
    let units = inflate(&mut Bits { bytes: &bytes, unread: 0..length }, limit)?;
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
    bytes: &'a [u8],
    unread: Range<usize>,
}

impl Bits<'_> {
    /// A number of `width` bits, the least significant first.
    fn number(&mut self, width: u32) -> Result<usize, Damage> {
        (0..width).try_fold(0, |number, place| {
            let at = self.unread.next().ok_or(Damage::CutShort)?;
            let bit = self.bytes.get(at / 8).ok_or(Damage::Garbled)? >> (7 - at % 8) & 1;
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
