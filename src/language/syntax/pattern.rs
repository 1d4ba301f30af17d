//! Reads clue patterns, such as `"{total}{way: arrow}"`.

use puz_base::source::{Diagnostic, Span};

use super::grammar::{Children, Pair, Rule};
use super::reader::{Parsed, Reader};
use super::token::{is_letter, is_space};
use super::tree::{Name, Pattern, PatternPart};

impl Reader<'_> {
    pub fn pattern(&self, pair: Pair) -> Parsed<Pattern> {
        let span = self.span(&pair);
        let mut children = Children::of(pair);
        let (written, parts) = match children.optional(Rule::text) {
            Some(text) => {
                let parts = self.pattern_parts(self.inside(&text), span)?;
                (Some(self.text(text).text), parts)
            }
            None => {
                let kind = self.term(children.required(Rule::expression))?;
                let name = Name { text: "clue".into(), span: kind.span };
                (None, vec![PatternPart::Field { name, optional: false, kind: Some(kind) }])
            }
        };
        Ok(Pattern { written, parts, flag: self.names(children).pop(), span })
    }

    fn pattern_parts(&self, mut rest: Span, whole: Span) -> Parsed<Vec<PatternPart>> {
        if matches!(&self.source[rest.range()], "" | ".") {
            let hint = "`.` always stands for a place without a clue";
            return Err(Diagnostic::at(whole, "this can't be a clue").hint(hint));
        }
        let mut parts = Vec::new();
        while rest.start < rest.end {
            let text = &self.source[rest.range()];
            let length = if text.starts_with('{') {
                let unclosed = || {
                    Diagnostic::at(rest, "this `{` is never closed")
                        .hint("a field is written `{total}`, `{total?}` or `{way: arrow}`")
                };
                let length = text.find('}').ok_or_else(unclosed)? + 1;
                parts.push(self.pattern_field(Span { end: rest.start + length as u32, ..rest })?);
                length
            } else {
                let literal = &text[..text.find('{').unwrap_or(text.len())];
                if literal.contains(is_space) || literal.contains('}') || literal.contains("//") {
                    return Err(Diagnostic::at(whole, "a clue can't hold a space, `}` or `//`")
                        .hint("a pattern describes one token of a picture"));
                }
                parts.push(PatternPart::Text(literal.replace("\"\"", "\"")));
                literal.len()
            };
            rest.start += length as u32;
        }
        Ok(parts)
    }

    /// `span` covers the field with its braces.
    fn pattern_field(&self, span: Span) -> Parsed<PatternPart> {
        let inside = &self.source[span.start as usize + 1..span.end as usize - 1];
        let head = inside.split(':').next().unwrap_or_default();
        let name = head.trim_matches(is_space);
        let (name, optional) = name.strip_suffix('?').map_or((name, false), |name| (name, true));
        if !name.starts_with(|first: char| !first.is_ascii_digit()) || !name.chars().all(is_letter)
        {
            return Err(Diagnostic::at(span, "expected the name of a field in these braces")
                .hint("a field is written `{total}`, `{total?}` or `{way: arrow}`"));
        }
        let mut kind = None;
        if head.len() < inside.len() {
            let start = span.start + head.len() as u32 + 2;
            let reader = Reader::new(self.source, Span { start, end: span.end - 1, ..span })?;
            kind = Some(reader.value(reader.parse(Rule::field_kind)?)?);
        }
        Ok(PatternPart::Field { name: Name { text: name.into(), span }, optional, kind })
    }
}
