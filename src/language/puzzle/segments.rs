//! Reads the `solution` of a layer on segments, which lists them: `r1c1-r3c2 r3c2-r2c4`.

use puz_base::source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::picture::Token;
use super::{Puzzle, quoted};
use crate::board::{Place, Value};

impl Puzzle {
    /// A value for each of `places`: true if it is listed, and otherwise false.
    pub(super) fn listed_segments<'t>(
        &self,
        tokens: impl Iterator<Item = Token<'t>>,
        places: &[Place],
        picture: Span,
    ) -> Result<Vec<(Option<Place>, Value, Span)>, Diagnostic> {
        let name =
            |place: &Place| self.board.ends(*place).map(|ends| ends.map(|it| it.to_string()));
        let named = FxHashMap::from_iter(places.iter().map(name).zip(0..));
        let mut entries =
            Vec::from_iter(places.iter().map(|&it| (Some(it), Value::Truth(false), picture)));
        for token in tokens.filter(|token| token.text != ".") {
            let typed = token.text.trim_end_matches(',').to_ascii_lowercase();
            let index = typed.split_once('-').and_then(|(one, other)| {
                let ways = [[one, other], [other, one]];
                ways.into_iter().find_map(|ends| named.get(&Some(ends.map(String::from))))
            });
            let Some(&index): Option<&usize> = index else {
                let message = format!("this layer has no segment {}", quoted(token.text));
                let hint = "name each segment by its two ends, as in `r1c1-r3c2`; \
                    a vertex goes by the cell below and to the right of it";
                return Err(Diagnostic::at(token.span, message).hint(hint));
            };
            entries[index] = (Some(places[index]), Value::Truth(true), token.span);
        }
        Ok(entries)
    }
}
