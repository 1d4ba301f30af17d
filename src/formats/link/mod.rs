//! Finds the puzzle in a link, whatever site the link leads to.

mod digits;
pub mod payload;

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure};

use super::draft::Draft;
use super::{Format, puzzlink, sudokumaker, sudokupad};

pub const COPY_AGAIN: &str = "copy the whole link again, and put it in quotes on a command line";

/// Reads a link, or the JSON that one would carry. `format` only chooses the error for a link that
/// holds no puzzle.
pub fn read(
    format: Format,
    text: &str,
    warnings: &mut Vec<Diagnostic>,
    budget: &Budget,
) -> Result<Draft, Failure> {
    let input = bare(text);
    if input.starts_with('{') {
        return sudokupad::read_file(input, text, budget);
    }
    let link = Link::new(input);
    if puzzlink::names_a_genre(input) {
        puzzlink::read(input, text, None, warnings, budget)
    } else if link.host.contains("sudokumaker") || format == Format::Sudokumaker {
        let bare = Some(input).filter(|it| it.starts_with("N4"));
        sudokumaker::read_link(link.value("puzzle").or(bare), text, budget)
    } else if let Some(id) = link.find(sudokupad::holds_a_puzzle) {
        sudokupad::read_link(id, text, budget)
    } else if let Some(draft) = digits::read(&link) {
        Ok(draft)
    } else if format == Format::Puzzlink {
        puzzlink::read(input, text, None, warnings, budget)
    } else {
        let id = link.value("load").or(link.value("puzzleid"));
        let path = link.path.trim_start_matches("sudoku/");
        sudokupad::read_link(id.unwrap_or(path), text, budget)
    }
}

/// A link without the spaces and the angle brackets around it.
pub fn bare(text: &str) -> &str {
    text.trim().trim_matches(['<', '>'])
}

/// The parts of a link, without their percent escapes.
struct Link<'a> {
    host: &'a str,
    path: Cow<'a, str>,
    /// The keys and values of the query, and then of the fragment.
    fields: Vec<(Cow<'a, str>, Cow<'a, str>)>,
}

impl<'a> Link<'a> {
    /// The scheme and the host may be missing.
    fn new(link: &'a str) -> Link<'a> {
        let (address, fields) = link.split_once(['?', '#']).unwrap_or((link, ""));
        let address = address.split_once("://").map_or(address, |(_, rest)| rest);
        let (host, path) = address.split_once('/').unwrap_or((address, ""));
        let has_host = host.contains(['.', ':']) && !host.contains('*');
        let (host, path) = if has_host { (host, path) } else { (&address[..0], address) };
        let fields = fields.split(['?', '#']).flat_map(|it| form_urlencoded::parse(it.as_bytes()));
        Link { host, path: percent_decode_str(path).decode_utf8_lossy(), fields: fields.collect() }
    }

    fn value(&self, key: &str) -> Option<&str> {
        self.fields.iter().find(|(other, _)| other == key).map(|(_, value)| &**value)
    }

    /// The first stretch that `is_sought`, from a slash or an equals sign to the end of its part.
    /// A payload has slashes of its own, and a field may hold a whole link.
    fn find(&self, is_sought: impl Fn(&str) -> bool) -> Option<&str> {
        let fields = self.fields.iter().flat_map(|(key, value)| [key, value]);
        std::iter::once(&self.path).chain(fields).find_map(|part| {
            let later = part.match_indices(['/', '=']).map(|(at, _)| &part[at + 1..]);
            std::iter::once(&**part).chain(later).find(|rest| is_sought(rest))
        })
    }
}
