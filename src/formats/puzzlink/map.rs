//! Pairs of patterns, which turn the values of a link or a file into tokens, and back.

use super::tokens::WAYS;
use crate::quoted;

/// Clockwise from the top, each with its bit.
const ARROW_BITS: [(char, u8); 4] = [('^', 1), ('>', 8), ('v', 2), ('<', 4)];

#[derive(Default)]
pub struct Map<'a> {
    /// Theirs and ours.
    pairs: Vec<(&'a str, &'a str)>,
    /// Whether a value that no pair fits stays as it is.
    passes: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Theirs,
    Ours,
}

/// Each field's name, with its text as the other side spells it.
type Fields<'a> = Vec<(&'a str, String)>;

/// `THEIRS=OURS`, where theirs may be `=` itself, or one word for both.
pub fn pair(word: &str) -> (&str, &str) {
    let at = word.match_indices('=').map(|(at, _)| at).find(|&at| at > 0);
    at.map_or((word, word), |at| (&word[..at], &word[at + 1..]))
}

impl<'a> Map<'a> {
    pub fn new(pairs: Vec<(&'a str, &'a str)>, passes: bool) -> Result<Map<'a>, String> {
        for &(theirs, ours) in &pairs {
            let is_known = |field: &str| {
                field
                    .split_once('}')
                    .is_some_and(|(name, _)| theirs.contains(&format!("{{{name}}}")))
            };
            let mut fields = [theirs, ours].into_iter().flat_map(|side| side.split('{').skip(1));
            if ours.is_empty() || !fields.all(is_known) {
                let pair = quoted(&format!("{theirs}={ours}"));
                return Err(format!("{pair} needs two sides, with each field also on the left"));
            }
        }
        Ok(Map { pairs, passes })
    }

    pub fn ours(&self, value: &str) -> Option<String> {
        let fitting = self
            .pairs
            .iter()
            .find_map(|(theirs, ours)| fill(ours, &bind(theirs, value, Side::Theirs)?));
        fitting.or_else(|| self.passes.then(|| value.into()))
    }

    /// Every value that reads as this token.
    pub fn theirs(&self, token: &str) -> impl Iterator<Item = String> {
        let fitting = self
            .pairs
            .iter()
            .filter_map(move |(theirs, ours)| fill(theirs, &bind(ours, token, Side::Ours)?));
        let values = fitting.chain(self.passes.then(|| token.into()));
        values.filter(move |value| self.gives(value, token))
    }

    /// A link keeps a `?` even where that says nothing.
    pub fn gives(&self, value: &str, token: &str) -> bool {
        let ours = self.ours(value).unwrap_or_else(|| ".".into());
        ours == token || self.passes && (value, token, &*ours) == ("?", "?", ".")
    }
}

/// The text before a pattern's first field, the field's name, and the rest.
fn first_field(pattern: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = pattern.split_once('{')?;
    rest.split_once('}').map(|(name, after)| (before, name, after))
}

fn bind<'a>(mut pattern: &'a str, mut text: &str, side: Side) -> Option<Fields<'a>> {
    let mut fields = Vec::new();
    while let Some((before, name, after)) = first_field(pattern) {
        let (value, rest) = field(name, text.strip_prefix(before)?, side)?;
        fields.push((name, value));
        (pattern, text) = (after, rest);
    }
    (pattern == text).then_some(fields)
}

fn fill(mut pattern: &str, fields: &Fields) -> Option<String> {
    let mut text = String::new();
    while let Some((before, name, after)) = first_field(pattern) {
        text = text + before + &fields.iter().find(|(own, _)| *own == name)?.1;
        pattern = after;
    }
    Some(text + pattern)
}

/// The field at the start of a text, as the other side spells it, and the rest of the text.
fn field<'t>(name: &str, text: &'t str, side: Side) -> Option<(String, &'t str)> {
    let run = |more: &str| {
        let rest = text.trim_start_matches(|it: char| it.is_ascii_digit() || more.contains(it));
        text.split_at(text.len() - rest.len())
    };
    let (digits, rest) = run("");
    match (name, side) {
        ("way", Side::Theirs) => Some((
            WAYS.get(digits.parse::<usize>().ok().filter(|&way| way > 0)?)?.to_string(),
            rest,
        )),
        ("way", Side::Ours) => {
            (1..5).find_map(|way| Some((way.to_string(), text.strip_prefix(WAYS[way])?)))
        }
        ("letter", Side::Theirs) => {
            Some((('A'..='Z').nth(digits.parse::<usize>().ok()?.checked_sub(1)?)?.into(), rest))
        }
        ("letter", Side::Ours) => (1..)
            .zip('A'..='Z')
            .find_map(|(at, it)| Some((format!("{at}"), text.strip_prefix(it)?))),
        ("less", Side::Theirs) => {
            Some((digits.parse::<u32>().ok()?.checked_sub(1)?.to_string(), rest))
        }
        ("less", Side::Ours) => {
            Some((digits.parse::<u32>().ok()?.checked_add(1)?.to_string(), rest))
        }
        ("arrows", Side::Theirs) => {
            let bits = digits.parse::<u8>().ok().filter(|bits| (1..16).contains(bits))?;
            Some((ARROW_BITS.iter().filter(|it| bits & it.1 > 0).map(|it| it.0).collect(), rest))
        }
        ("arrows", Side::Ours) => {
            let rest = text.trim_start_matches(ARROW_BITS.map(|it| it.0));
            let given =
                ARROW_BITS.iter().filter(|it| text[..text.len() - rest.len()].contains(it.0));
            Some((given.map(|it| it.1).sum::<u8>().to_string(), rest))
        }
        ("list", _) => {
            let (own, other) = if side == Side::Theirs { ("-", "?") } else { ("?", "-") };
            let (list, rest) = run(&format!(",{own}"));
            let is_item = |item: &str| item == own || item.parse::<u32>().is_ok();
            list.split(',').all(is_item).then(|| (list.replace(own, other), rest))
        }
        _ if !digits.is_empty() => Some((digits.into(), rest)),
        _ if !name.ends_with('?') => None,
        (_, Side::Ours) => Some(("-1".into(), text)),
        (_, Side::Theirs) => Some((
            String::new(),
            ["-1", "-2", "-"].iter().find_map(|none| text.strip_prefix(none))?,
        )),
    }
}
