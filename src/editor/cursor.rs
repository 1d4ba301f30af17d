//! Where the cursor stands, told from the tokens alone: the statement may be half written.

use std::ops::Range;

use puz_base::source::{FileId, Span};
use puz_language::syntax::{Token, TokenKind, is_letter, outline, tokens};

/// Locals are sought only this far into a statement, which keeps a keystroke quick in any file.
const MOST_TOKENS: usize = 2_000;

/// What a word at the cursor can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// The first word of a statement.
    Margin,
    Use,
    /// After a dot, `with`, `without` or `has`.
    Field,
    /// Inside `marks(…)`.
    Mark,
    /// In a `show` or a `draw`.
    Figure,
    Expression,
}

pub struct Cursor<'a> {
    /// The word that the cursor touches, which may be empty.
    pub word: Range<usize>,
    pub context: Context,
    /// Those of the whole statement, or if it is spoilt further on, those before the word.
    pub tokens: Vec<Token<'a>>,
}

impl<'a> Cursor<'a> {
    /// Nothing in a comment, a picture, or a text other than a file's name.
    pub fn at(text: &'a str, offset: usize) -> Option<Cursor<'a>> {
        let offset = text.floor_char_boundary(offset);
        let line_start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        let is_use = text[line_start..offset].starts_with("use ");
        let is_part = |sign| is_letter(sign) || is_use && matches!(sign, '-' | '/' | '.' | '"');
        let word = text[..offset].trim_end_matches(is_part).len()
            ..text.len() - text[offset..].trim_start_matches(is_part).len();
        let statements = outline(FileId(0), text);
        let statement = statements.into_iter().rfind(|span| span.start as usize <= word.start);
        let statement = statement.unwrap_or_default();
        let before = tokens(text, Span { end: word.start as u32, ..statement }).ok()?;
        let code_end = before.last().map_or(0, |token| token.span.end as usize);
        if text[code_end.max(line_start)..word.start].contains("//") {
            return None;
        }
        let from_end = |back: usize| before.iter().rev().nth(back).map_or("", |token| token.text);
        let opens_line =
            before.iter().rev().filter(|token| token.indent.is_some()).chain(before.first());
        let mut keywords = opens_line.map(|token| token.text);
        let context = match (from_end(1), from_end(0)) {
            _ if word.start == line_start || &text[line_start..word.start] == "\u{feff}" => {
                Context::Margin
            }
            _ if is_use => Context::Use,
            (_, "." | "with" | "without" | "has") => Context::Field,
            ("marks", "(") => Context::Mark,
            _ => match keywords.find(|&word| {
                matches!(
                    word,
                    "draw" | "show" | "rule" | "lemma" | "require" | "convention" | "prefer"
                )
            }) {
                Some("draw" | "show") => Context::Figure,
                _ => Context::Expression,
            },
        };
        let tokens = tokens(text, statement).unwrap_or(before);
        Some(Cursor { word, context, tokens })
    }

    /// The token after the word.
    pub fn next(&self) -> &str {
        let after = self.tokens.iter().find(|token| token.span.start as usize >= self.word.end);
        after.map_or("", |token| token.text)
    }

    /// The tokens that give the statement a local: the nearest before the word first, then those
    /// after it, as `c` is used in `c.row for c in cells` before it is bound.
    pub fn locals(&self) -> Vec<Token<'a>> {
        let text = |at: usize| self.tokens.get(at).map_or("", |token| token.text);
        // The parameters of a definition or a mark lie in its first bracket.
        let opening = (1..3).find(|&at| {
            text(at) == "(" && (at == 1 || matches!(text(0), "let" | "param" | "mark"))
        });
        let parameters = opening.map_or(0..0, |at| {
            at..(at..self.tokens.len()).find(|&at| text(at) == ")").unwrap_or(at)
        });
        let binds = |at: usize| {
            let starts_binder = || {
                (at + 1..)
                    .step_by(2)
                    .find(|&next| text(next) != ",")
                    .is_some_and(|next| text(next) == "in")
            };
            match text(at.wrapping_sub(1)) {
                "let" => at > 1 || text(2) == ".",
                "(" | "," if parameters.contains(&at) => true,
                "every" | "some" | "no" | "for" | "move" | "choosing" | "," => starts_binder(),
                "(" => {
                    starts_binder()
                        && self.tokens[..at].iter().all(|earlier| earlier.text != text(at))
                }
                _ => false,
            }
        };
        let is_name = |token: &Token| {
            token.kind == TokenKind::Word && !token.text.starts_with(char::is_numeric)
        };
        let found = self
            .tokens
            .iter()
            .enumerate()
            .take(MOST_TOKENS)
            .filter(|&(at, token)| is_name(token) && binds(at));
        let mut found: Vec<_> = found.map(|(_, token)| *token).collect();
        let earlier = found.partition_point(|token| token.span.start as usize <= self.word.start);
        found[..earlier].reverse();
        found
    }
}
