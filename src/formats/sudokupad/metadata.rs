//! A puzzle's title, prose, solution and switches. Both kinds of JSON keep them at the top, under
//! `metadata` or `metaData`, or as cages whose label is `key: text`.

use puz_base::budget::Budget;
use puz_base::source::{Failure, NoFiles};
use serde::Serialize;
use serde_json::Value as Json;

use crate::carried::checksum;
use crate::draft::{Draft, Picture};
use crate::export::rules_in_words;
use crate::values::{is_blank, items, shown};

/// Keys that are read, or that have no bearing on the puzzle. Nor has a message: `msg…`.
const KNOWN: [&str; 13] = [
    "puz",
    "title",
    "author",
    "rules",
    "solution",
    "generatedRuleset",
    "rulesetChecksum",
    "source",
    "giftmessage",
    "nextpuzzle",
    "customstyle",
    "bgimageopacity",
    "bgimagetarget",
];

/// Prose that has only these words asks for nothing but a plain sudoku.
const PLAIN_WORDS: [&str; 11] = [
    "", "normal", "standard", "classic", "regular", "usual", "sudoku", "rule", "rules", "apply",
    "applies",
];

/// What puz puts in `metadata`, to know its own prose when it reads the link again.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stamp {
    /// Whether the prose only repeats the library's sentences.
    generated_ruleset: bool,
    ruleset_checksum: String,
}

impl Stamp {
    pub fn new(prose: &str, is_generated: bool) -> Stamp {
        Stamp { generated_ruleset: is_generated, ruleset_checksum: checksum(prose) }
    }
}

/// The key and the text of a cage that only carries them.
pub fn tag(cage: &Json) -> Option<(&str, &str)> {
    let (key, text) = cage["value"].as_str()?.split_once(':')?;
    Some((key, text.trim()))
}

pub struct Metadata {
    /// Of two with one key the later counts, but all prose does.
    entries: Vec<(String, Json)>,
}

impl Metadata {
    pub fn new(json: &Json, tags: &mut dyn Iterator<Item = (&str, &str)>) -> Metadata {
        let mut entries: Vec<_> = tags.map(|(key, text)| (key.into(), text.into())).collect();
        for key in ["metaData", "metadata"] {
            match &json[key] {
                Json::Object(map) => entries.extend(map.clone()),
                other => entries.push((key.into(), other.clone())),
            }
        }
        for key in ["title", "author", "rules", "solution"] {
            entries.push((key.into(), json[key].clone()));
        }
        entries.push(("rules".into(), json["ruleset"].clone()));
        entries.retain(|(_, value)| value == false || !is_blank(value));
        Metadata { entries }
    }

    fn get(&self, key: &str) -> &Json {
        let entry = self.entries.iter().rfind(|(other, _)| other == key);
        entry.map_or(&Json::Null, |(_, value)| value)
    }

    fn switch(&self, key: &str) -> Option<bool> {
        truth(self.get(key))
    }

    /// Whether digits may repeat in rows and columns.
    pub fn frees_lines(&self) -> bool {
        self.switch("norowcol") == Some(true)
    }

    /// Reads the title, the author and the chess switches, and lists what is not known.
    pub fn read_settings(&self, draft: &mut Draft) {
        let text = |key| Some(self.get(key)).filter(|value| !is_blank(value)).map(shown);
        (draft.title, draft.author) = (text("title"), text("author"));
        for key in ["antiknight", "antiking"] {
            if self.switch(key) == Some(true) {
                draft.add_use(&format!("sudoku/{key}"));
            }
        }
        for (key, value) in &self.entries {
            match (key.as_str(), truth(value)) {
                ("antiknight" | "antiking" | "norowcol", Some(_)) | (_, Some(false)) => {}
                (key, _) if KNOWN.contains(&key) || key.starts_with("msg") => {}
                ("bgimage", _) => draft.unread.push("a picture behind the grid".into()),
                _ => draft.unread.push(format!("the setting {key}: {}", shown(value))),
            }
        }
    }

    /// What the stored solution has in each cell, in reading order.
    pub fn solution(&self) -> Vec<String> {
        match self.get("solution") {
            Json::Null => Vec::new(),
            Json::Array(symbols) => symbols.iter().map(shown).collect(),
            other => match shown(other).trim() {
                text if text.contains(',') => text.split(',').map(|it| it.trim().into()).collect(),
                text => text.chars().map(String::from).collect(),
            },
        }
    }

    /// Whether a symbol of a stored solution leaves its cell open.
    pub fn is_open(symbol: &str) -> bool {
        matches!(symbol.trim(), "" | "." | "?" | "null")
    }

    /// Keeps a solution that is whole. One with other symbols shows that the puzzle has them too.
    pub fn store_solution(symbols: Vec<String>, draft: &mut Draft) {
        let size = draft.width;
        let digits = draft.digits();
        let is_digit = |symbol: &String| symbol.parse().is_ok_and(|it| digits.contains(&it));
        if symbols.len() == size * size && symbols.iter().all(is_digit) {
            draft.solution = Some(Picture::new(size, symbols));
        } else if symbols.iter().any(|symbol| symbol != "0")
            && let Some(other) = symbols.iter().find(|it| !is_digit(it) && !Metadata::is_open(it))
        {
            draft.unread.push(format!(
                "the stored solution, which holds {other} and not only the digits {} to {}",
                digits.start(),
                digits.end()
            ));
        }
    }

    pub fn prose(&self) -> String {
        let values = self.entries.iter().filter(|(key, value)| key == "rules" && value != false);
        let mut texts: Vec<_> = values
            .flat_map(|(_, it)| if it.is_array() { items(it) } else { std::slice::from_ref(it) })
            .map(shown)
            .collect();
        texts.dedup();
        texts.join("\n")
    }

    /// Keeps the prose as notes, and lists it as unread unless it is known to add nothing. The
    /// draft must have all its rules.
    pub fn read_prose(&self, draft: &mut Draft, budget: &Budget) -> Result<(), Failure> {
        let prose = self.prose();
        let is_stamped = *self.get("rulesetChecksum") == checksum(&prose);
        let is_generated = self.switch("generatedRuleset") == Some(true)
            && (is_stamped || repeats_the_library(&prose, draft, budget)?);
        if is_generated {
            return Ok(());
        }
        if !is_stamped && !is_plain(&prose, draft) {
            draft.unread.insert(0, format!("the rules in prose: {}", prose.trim()));
        }
        draft.notes = prose;
        Ok(())
    }
}

/// A cage can only give a switch as text.
fn truth(value: &Json) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.parse().ok())
}

fn repeats_the_library(prose: &str, draft: &Draft, budget: &Budget) -> Result<bool, Failure> {
    let sentences = draft.load(&NoFiles, budget)?.as_ref().map(rules_in_words).unwrap_or_default();
    Ok(prose.lines().all(|line| sentences.iter().any(|sentence| sentence == line)))
}

/// Whether the prose is blank, or asks for the usual rules of a puzzle that has them.
fn is_plain(prose: &str, draft: &Draft) -> bool {
    let lacks_houses = draft.parameters.iter().any(|parameter| parameter.name == "houses")
        || draft.uses.iter().any(|used| used.name == "sudoku/no-boxes");
    let mut words = prose.split(|it: char| it.is_whitespace() || ".,:;!-*".contains(it));
    let is_known = |word: &str| PLAIN_WORDS.iter().any(|plain| word.eq_ignore_ascii_case(plain));
    prose.trim().is_empty() || !lacks_houses && words.all(is_known)
}
