//! The words, strings, pictures and signs of a statement, and how its lines are indented.

use crate::limits;
use crate::source::{Diagnostic, Span};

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
    /// Its column, if it is the first on a line other than the statement's first.
    pub indent: Option<u32>,
}

const TAB_WIDTH: u32 = 4;
const OPENING_QUOTES: [char; 4] = ['"', '“', '”', '„'];

pub fn is_letter(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || character.is_alphabetic()
}

pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}

/// The width of the blank at the start of `line`.
pub fn indentation(line: &str) -> u32 {
    line.chars().take_while(|&character| is_space(character)).fold(0, |width, space| match space {
        '\t' => (width / TAB_WIDTH + 1) * TAB_WIDTH,
        _ => width + 1,
    })
}

/// Where the brace that closes the one at `open` stands. If none does, the error is the end of
/// the last line that may belong to the picture.
pub fn picture_end(text: &str, open: usize) -> Result<usize, usize> {
    let mut start = open + 1;
    for line in text[start..].split_inclusive('\n') {
        match line.bytes().position(|byte| matches!(byte, b'{' | b'}')) {
            Some(brace) if line[..brace].contains("//") => {}
            Some(brace) if line[brace..].starts_with('}') => return Ok(start + brace),
            Some(_) => return Err(start - 1),
            None => {}
        }
        start += line.len();
    }
    Err(text.len())
}

/// The tokens of the part of `text` that `statement` covers, without its comments.
pub fn tokens(text: &str, statement: Span) -> Result<Vec<Token<'_>>, Diagnostic> {
    let text = &text[..statement.end as usize];
    let mut tokens = Vec::with_capacity((statement.range().len() / 3).min(256));
    let mut start = statement.start as usize;
    let mut line_start = None;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let span = |length| Span::new(statement.file, start, start + length);
        if is_space(first) {
            start += first.len_utf8();
            line_start = if first == '\n' { Some(start) } else { line_start };
        } else if rest.starts_with("//") {
            start += rest.find('\n').unwrap_or(rest.len());
        } else {
            let (kind, length) = measure(rest, first, span(first.len_utf8()))?;
            let indent = line_start.take().map(|line_start| indentation(&text[line_start..]));
            tokens.push(Token { kind, text: &rest[..length], span: span(length), indent });
            start += length;
        }
        if tokens.len() > limits::STATEMENT_TOKENS {
            let limit = limits::STATEMENT_TOKENS;
            let message = format!("this statement is past the limit of {limit} words and signs");
            return Err(Diagnostic::at(tokens[0].span, message));
        }
    }
    Ok(tokens)
}

/// The kind and length of the token that `rest` starts with.
fn measure(rest: &str, first: char, at: Span) -> Result<(TokenKind, usize), Diagnostic> {
    if is_letter(first) {
        let length = rest.find(|character| !is_letter(character));
        Ok((TokenKind::Word, length.unwrap_or(rest.len())))
    } else if OPENING_QUOTES.contains(&first) {
        let unclosed = || {
            Diagnostic::at(at, "this quote is never closed")
                .hint("end the text with `\"` on the same line; inside it, `\"\"` is one quote")
        };
        Ok((TokenKind::Text, text_length(rest, first).ok_or_else(unclosed)?))
    } else if first == '{' {
        let unclosed =
            |_| Diagnostic::at(at, "this `{` is never closed").hint("end the picture with `}`");
        Ok((TokenKind::Picture, picture_end(rest, 0).map_err(unclosed)? + 1))
    } else if first.is_control() {
        let message = format!("the control character U+{:04X} can't stand here", first as u32);
        Err(Diagnostic::at(at, message)
            .hint("a puzzle is plain text; is this another kind of file?"))
    } else {
        let pair = ["==", "!=", "<=", ">=", "..", "&&", "||", "=>", "->", "<>", "**"];
        let is_pair = pair.iter().any(|sign| rest.starts_with(sign));
        Ok((TokenKind::Sign, if is_pair { 2 } else { first.len_utf8() }))
    }
}

/// Curly quotes inside straight ones are part of the text.
fn text_length(rest: &str, opening: char) -> Option<usize> {
    let mut characters = rest.char_indices().skip(1).peekable();
    let mut curly_end = None;
    while let Some((at, character)) = characters.next() {
        let end = Some(at + character.len_utf8());
        match character {
            '\n' => break,
            '"' if characters.next_if(|&(_, next)| next == '"').is_some() => {}
            '"' => return end,
            '”' | '“' if opening != '"' => return end,
            '”' => curly_end = end,
            _ => {}
        }
    }
    curly_end
}

impl<'a> Token<'a> {
    /// What stands between a string's quotes or a picture's braces, and where.
    pub fn inside(&self) -> (&'a str, Span) {
        let mut characters = self.text.chars();
        let opening = characters.next().map_or(0, char::len_utf8);
        characters.next_back();
        let (inside, start) = (characters.as_str(), self.span.start as usize + opening);
        (inside, Span::new(self.span.file, start, start + inside.len()))
    }
}
