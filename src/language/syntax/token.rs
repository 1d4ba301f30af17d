//! The tokens of a statement as the grammar cuts them, and how its lines are indented.

use puz_base::limits;
use puz_base::source::{Diagnostic, Span};

use super::grammar::{self, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Letters and digits.
    Word,
    Text,
    Picture,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
    /// Its distance from the margin, if it starts a line other than the statement's first.
    pub indent: Option<u32>,
}

const TAB_WIDTH: u32 = 4;

/// The grammar's `letter`.
pub fn is_letter(character: char) -> bool {
    character == '_' || character.is_ascii_digit() || character.is_alphabetic()
}

/// The grammar's `WHITESPACE`, without comments.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}

/// The spaces that stand before `offset` on its line. Before a statement, they are the file's
/// margin.
pub fn margin_before(text: &str, offset: usize) -> &str {
    let start = text[..offset].trim_end_matches(|it| it != '\n' && is_space(it)).len();
    let margin = &text[start..offset];
    if start == 0 { margin.trim_start_matches('\u{feff}') } else { margin }
}

/// How far `line` is indented beyond `margin`, or nothing if it is indented less.
pub fn indentation(line: &str, margin: &str) -> Option<u32> {
    let width = |line: &str| {
        line.chars().take_while(|&it| is_space(it)).fold(0, |width, space| match space {
            '\t' => (width / TAB_WIDTH + 1) * TAB_WIDTH,
            _ => width + 1,
        })
    };
    match line.strip_prefix(margin) {
        Some(rest) => Some(width(rest)),
        None => width(line).checked_sub(width(margin)),
    }
}

/// The tokens of the part of `text` that `statement` covers, without its comments.
pub fn tokens(text: &str, statement: Span) -> Result<Vec<Token<'_>>, Diagnostic> {
    let (mut start, end) = (statement.start as usize, statement.end as usize);
    let margin = margin_before(text, start);
    let mut tokens = Vec::with_capacity((statement.range().len() / 3).min(256));
    let mut gap_start = start;
    // A statement that might be past the limit is read in parts, to refuse it before memory fills.
    let rule =
        if end - start > limits::STATEMENT_TOKENS { Rule::some_tokens } else { Rule::tokens };
    while let Some(first) = text[start..end].chars().next() {
        let batch = grammar::run(rule, &text[start..end]).ok();
        let Some(batch) = batch.filter(|batch| !batch.as_str().is_empty()) else {
            return Err(stray(first, Span::new(statement.file, start, start + first.len_utf8())));
        };
        let length = batch.as_str().len();
        for pair in batch.into_inner() {
            let (from, to) = (start + pair.as_span().start(), start + pair.as_span().end());
            let line = text[gap_start..from].rsplit_once('\n').map(|(_, line)| line);
            let indent = line.map(|line| indentation(line, margin).unwrap_or(0));
            let kind = match pair.as_rule() {
                Rule::word => TokenKind::Word,
                Rule::text => TokenKind::Text,
                Rule::picture => TokenKind::Picture,
                _ => TokenKind::Sign,
            };
            let span = Span::new(statement.file, from, to);
            tokens.push(Token { kind, text: pair.as_str(), span, indent });
            gap_start = to;
        }
        start += length;
        if tokens.len() > limits::STATEMENT_TOKENS {
            let limit = limits::STATEMENT_TOKENS;
            let message = format!("this statement is past the limit of {limit} words and signs");
            return Err(Diagnostic::at(tokens[0].span, message));
        }
    }
    Ok(tokens)
}

/// Why no token starts with this character.
#[cold]
fn stray(first: char, at: Span) -> Diagnostic {
    if first == '{' {
        Diagnostic::at(at, "this `{` is never closed").hint("end the picture with `}`")
    } else if first.is_control() {
        let message = format!("the control character U+{:04X} can't stand here", first as u32);
        Diagnostic::at(at, message).hint("a puzzle is plain text; is this another kind of file?")
    } else {
        Diagnostic::at(at, "this quote is never closed")
            .hint("end the text with `\"` on the same line; inside it, `\"\"` is one quote")
    }
}

/// What stands between a text's quotes or a picture's braces, and where.
pub fn inside(text: &str, span: Span) -> (&str, Span) {
    let mut characters = text.chars();
    let start = span.start as usize + characters.next().map_or(0, char::len_utf8);
    characters.next_back();
    let inside = characters.as_str();
    (inside, Span::new(span.file, start, start + inside.len()))
}

impl<'a> Token<'a> {
    pub fn inside(&self) -> (&'a str, Span) {
        inside(self.text, self.span)
    }
}
