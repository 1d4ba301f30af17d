//! The text inside a link: lines of JSON under a header, deflated and in base64.

use std::io::{ErrorKind, Read, Write};

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use percent_encoding::percent_decode_str;
use puz_base::limits::DECODED_LINK_BYTES;
use serde_json::Value as Json;

use crate::carried;
use crate::link::payload::Damage;

const SITE: &str = "https://swaroopg92.github.io/penpa-edit/";

/// What follows `z` in place of a word in quotes.
const CODES: &str = "9qa Qpu_q Apu_a Ggrid Medit_mode Ssurface Lline ElineE Wwall Ccage Nnumber \
    Ysymbol Pspecial Bboard Rcommand_redo Ucommand_undo 8command_replay 1numberS Ffreeline \
    2freelineE Tthermo 3arrows Ddirection 0squareframe 5polygon 4deletelineE 6killercages \
    7nobulbthermo ___a";
/// What stands for a character in the header.
const ESCAPES: [(&str, &str); 4] = [("%2D", "\n"), ("%2C", ","), ("%2E", "&"), ("%2F", "=")];

/// The lines, by their numbers.
pub const PROBLEM: usize = 3;
pub const ANSWER: usize = 4;
pub const CELLS: usize = 5;
pub const ALL_OF: usize = 7;
/// The rules of the answer check depend on it.
pub const VERSION: usize = 10;
pub const HAS_COLOURS: usize = 13;
pub const COLOURS: usize = 14;
pub const ANY_OF: usize = 16;
pub const TAGS: usize = 17;
/// Penpa+ reads no further, so puz puts its own text here.
pub const STAMP: usize = 19;

pub struct Text {
    lines: Vec<String>,
    /// The answer that the site checks.
    pub check: Json,
}

/// The value of one of a link's fields, in which `+` is no space.
fn field<'a>(link: &'a str, key: &str) -> Option<&'a str> {
    let (_, fields) = link.split_once(['#', '?'])?;
    fields.split(['#', '?', '&']).find_map(|field| field.strip_prefix(key)?.strip_prefix('='))
}

pub fn is_link(link: &str) -> bool {
    let address = link.split(['#', '?']).next().unwrap_or_default();
    address.contains("penpa")
        || address.contains("pedit")
        || matches!(field(link, "m"), Some("edit" | "solve")) && field(link, "p").is_some()
}

pub fn has_a_puzzle(link: &str) -> bool {
    field(link, "p").is_some()
}

pub fn inflate(payload: &str) -> Result<String, Damage> {
    let payload = percent_decode_str(payload).decode_utf8_lossy();
    let mut base64 =
        String::from_iter(payload.lines().map(|line| line.trim_end_matches('=').replace(' ', "+")));
    // A cut may fall anywhere, so zeros fill up the last group.
    base64.extend(std::iter::repeat_n('A', base64.len().next_multiple_of(4) - base64.len()));
    let bytes = STANDARD_NO_PAD.decode(base64).map_err(|_| Damage::Garbled)?;
    let mut text = Vec::new();
    match DeflateDecoder::new(&bytes[..]).take(DECODED_LINK_BYTES as u64 + 1).read_to_end(&mut text)
    {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(Damage::CutShort),
        Ok(length) if length > DECODED_LINK_BYTES => Err(Damage::TooLarge),
        Ok(_) => String::from_utf8(text).map_err(|_| Damage::Garbled),
        Err(_) => Err(Damage::Garbled),
    }
}

fn deflate(text: &str) -> String {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::best());
    let bytes = encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish());
    STANDARD.encode(bytes.expect("a vector can be written to"))
}

/// A link in solve mode.
pub fn pack(text: &str, check: Option<&str>) -> String {
    let check = check.map(|check| format!("&a={}", deflate(check))).unwrap_or_default();
    format!("{SITE}#m=solve&p={}{check}", deflate(&text.replace('z', "zZ")))
}

/// A user's words for the header, where Penpa+ would take them for HTML.
pub fn escaped(words: &str, is_prose: bool) -> String {
    let words = html_escape::encode_text(words).replace('%', "&#37;");
    let escapes = ESCAPES.iter().filter(|(_, it)| is_prose || *it == ",");
    escapes.fold(words, |words, (escape, character)| words.replace(character, escape))
}

fn expanded(text: &str) -> Result<String, Damage> {
    let (mut whole, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('z') {
        whole += before;
        let code = after.get(..1).unwrap_or(" ");
        let word = match code {
            "Z" => Some("z".into()),
            "O" => Some("null".into()),
            _ => CODES
                .split(' ')
                .find_map(|it| it.strip_prefix(code))
                .map(|word| format!("\"{word}\"")),
        };
        whole += word.as_deref().unwrap_or("z");
        rest = &after[usize::from(word.is_some())..];
        if whole.len() > DECODED_LINK_BYTES {
            return Err(Damage::TooLarge);
        }
    }
    Ok(whole + rest)
}

impl Text {
    pub fn new(link: &str) -> Result<Text, Damage> {
        let text = expanded(&inflate(field(link, "p").unwrap_or_default())?)?;
        let check = field(link, "a").map(inflate).transpose()?;
        let check =
            check.map(|it| serde_json::from_str(&it)).transpose().map_err(|_| Damage::Garbled)?;
        let lines = Vec::from_iter(text.split('\n').take(STAMP + 1).map(String::from));
        (lines.len() > CELLS)
            .then(|| Text { lines, check: check.unwrap_or_default() })
            .ok_or(Damage::Garbled)
    }

    /// `null` if the line is absent or holds no JSON.
    pub fn line(&self, number: usize) -> Json {
        self.lines.get(number).and_then(|line| serde_json::from_str(line).ok()).unwrap_or_default()
    }

    pub fn header(&self, field: usize) -> &str {
        self.lines[0].split(',').nth(field).unwrap_or_default()
    }

    /// A field of the header as a player reads it.
    pub fn words(&self, field: usize, label: &str) -> String {
        let words = self.header(field).strip_prefix(label).unwrap_or(self.header(field));
        let words =
            ESCAPES.iter().fold(words.to_string(), |words, (escape, it)| words.replace(escape, it));
        html_escape::decode_html_entities(&words.replace("<br>", "\n")).trim().into()
    }

    /// The `.puz` text, if puz wrote the link and nothing has changed since.
    pub fn carried(&self) -> Option<String> {
        carried::unstamp(&self.line(STAMP), &self.lines.get(..STAMP)?.join("\n"))
    }
}
