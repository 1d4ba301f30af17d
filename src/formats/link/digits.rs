//! Links to any site that simply hold the 81 cells of a sudoku.
//!
//! Such sites have pages for variants too, so the rest of the link must be known to say nothing.

use puz_language::program::ClueSite;

use super::Link;
use crate::draft::{Draft, Picture};

/// The words of an address that don't suggest a variant. Nor does a code of two letters.
const PLAIN_WORDS: &str = "sudoku sudokus sudokusolver classic standard puzzle puzzles grid board \
    game games play player solve solver solution check share view print edit editor custom daily \
    easy medium hard expert online app web index default htm html php asp aspx p s";
/// The keys of fields that don't bear on the rules.
const PLAIN_KEYS: &str = "d difficulty level id i name title lang locale hl ref fbclid gclid";
const VARIANT_HOSTS: [&str; 5] = ["killer", "jigsaw", "str8ts", "kenken", "samurai"];

pub fn read(link: &Link) -> Option<Draft> {
    let fields = link.fields.iter().flat_map(|(key, value)| [key, value]);
    let mut parts = std::iter::once(&link.path).chain(fields).flat_map(|part| part.split('/'));
    let cells = parts.find(|part| is_a_sudoku(part))?;
    let token = |cell: char| if matches!(cell, '1'..='9') { cell } else { '.' }.to_string();
    let mut draft = Draft::new("sudoku", 9, 9);
    draft.add_clues(ClueSite::Cells, Picture::new(9, cells.chars().map(token).collect()));
    if !is_plain(&link.path) || VARIANT_HOSTS.iter().any(|word| link.host.contains(word)) {
        let page = format!("{}/{}", link.host, link.path.replace(cells, ""));
        draft.unread.push(format!("the page {page}, which may be for a variant of sudoku"));
    }
    for (key, value) in &link.fields {
        let is_harmless = if value.is_empty() {
            is_plain(key)
        } else {
            value == cells || is_among(PLAIN_KEYS, key) || key.starts_with("utm_")
        };
        if !is_harmless {
            draft.unread.push(format!("the link's setting {key}={value}"));
        }
    }
    Some(draft)
}

fn is_a_sudoku(part: &str) -> bool {
    part.len() == 81 && part.chars().all(|cell| matches!(cell, '0'..='9' | '.' | '_' | '-' | '*'))
}

fn is_plain(address: &str) -> bool {
    let mut words = address.split(|it: char| !it.is_alphabetic()).map(str::to_lowercase);
    words.all(|word| {
        word.is_empty() || word.len() == 2 && !word.contains('x') || is_among(PLAIN_WORDS, &word)
    })
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}
