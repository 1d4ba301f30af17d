//! Turns a statement's indentation into signs that the grammar can read, and checks its brackets
//! and its depth, so that the parser's recursion is bounded.

use puz_base::limits;
use puz_base::source::{Diagnostic, Span};

use super::STATEMENT_WORDS;
use super::token::{Token, TokenKind};

/// The control characters that stand for indentation in the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    NextLine = 1,
    Indent = 2,
    Outdent = 3,
    Margin = 4,
}

/// What a statement's indentation says.
#[derive(Default)]
pub struct Layout {
    /// Each sign, with the index of the token that follows it.
    pub signs: Vec<(usize, Sign)>,
    /// Each token that starts a line of a body, and how many bodies it is in.
    pub body_lines: Vec<(usize, usize)>,
}

/// The statement itself, an indented body, or the inside of a bracket.
#[derive(Default)]
struct Level {
    /// The token that opened it, if it is a bracket.
    bracket: Option<usize>,
    /// A body's indentation. A bracket has that of the body around it.
    indent: u32,
    /// The token that starts the current line, with its continuations.
    first: usize,
    /// The indentation of the line on which a body followed its colon without a break.
    inline_body: Option<u32>,
    has_several_lines: bool,
    /// An `or` that starts a line at the body's own indentation.
    loose_or: Option<Span>,
    depth_outside: usize,
    /// How many of `every`, `if` and their like are open, and how many still lack their colon.
    open_words: usize,
    awaited_colons: usize,
    open_prefixes: usize,
}

struct Scanner<'a> {
    tokens: &'a [Token<'a>],
    layout: Layout,
    level: Level,
    outer: Vec<Level>,
    /// The indentation of the current line.
    indent: u32,
    /// The colon of `find`, `clue` or a mark's use, which starts no body.
    plain_colon: Option<usize>,
}

pub fn layout(tokens: &[Token]) -> Result<Layout, Diagnostic> {
    let starts_body = |word| {
        is_sentence_word(word) && STATEMENT_WORDS.contains(&word)
            || matches!(word, "let" | "param" | "move" | "mark" | "draw" | "show")
    };
    let has_sentence = tokens.iter().take(3).any(|token| token.kind == TokenKind::Text);
    let has_plain_colon =
        !has_sentence && tokens.first().is_some_and(|first| !starts_body(first.text));
    let plain_colon = (tokens.iter().take_while(|token| has_plain_colon && token.text != "="))
        .position(|token| token.text == ":");
    let (layout, level) = Default::default();
    let mut scanner = Scanner { tokens, layout, level, outer: Vec::new(), indent: 0, plain_colon };
    (0..tokens.len()).try_for_each(|at| scanner.token(at))?;
    scanner.close_bodies(tokens.len(), 0);
    match scanner.level.bracket.map(|open| tokens[open]) {
        Some(open) => {
            Err(Diagnostic::at(open.span, format!("this `{}` is never closed", open.text))
                .hint("if it goes on over several lines, indent them"))
        }
        None => Ok(scanner.layout),
    }
}

fn is_sentence_word(word: &str) -> bool {
    matches!(word, "rule" | "lemma" | "require" | "convention" | "win" | "lose" | "tie")
        || matches!(word, "most" | "fewest" | "score" | "prefer")
}

/// Whether a statement may go on with this word after a body has ended.
fn starts_clause(word: &str) -> bool {
    matches!(word, "choosing" | "using" | "to")
        || matches!(word, "removing" | "turning" | "claiming" | "placing" | "so" | "moving")
}

/// Whether it needs something on both sides, so that a line break beside it ends nothing.
pub fn is_joiner(text: &str) -> bool {
    matches!(
        text,
        "and"
            | "or"
            | "then"
            | "else"
            | "where"
            | "while"
            | "with"
            | "without"
            | "for"
            | "in"
            | "has"
            | "is"
            | "=="
            | "!="
            | "<"
            | "<="
            | ">"
            | ">="
            | "+"
            | "-"
            | "*"
            | "/"
            | "%"
            | ".."
            | ","
            | "="
    )
}

impl Scanner<'_> {
    fn token(&mut self, at: usize) -> Result<(), Diagnostic> {
        let token = self.tokens[at];
        if matches!(token.text, ")" | "]") {
            self.close_bracket(at)?;
        } else if let Some(indent) = token.indent.filter(|_| at > 0) {
            self.line_break(at, indent)?;
        }
        self.indent = token.indent.unwrap_or(self.indent);
        self.count(at);
        if self.depth() > limits::BRACKET_DEPTH {
            let message = format!("this is nested past the limit of {}", limits::BRACKET_DEPTH);
            return Err(Diagnostic::at(token.span, message).hint("name some parts with `let`"));
        }
        Ok(())
    }

    fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn depth(&self) -> usize {
        self.level.depth_outside + self.level.open_words + self.level.open_prefixes
    }

    /// Keeps the counts that bound how deeply the parser will recur.
    fn count(&mut self, at: usize) {
        let after_prefix = matches!(self.text(at.wrapping_sub(1)), "-" | "not");
        let ends_line = self.tokens.get(at + 1).is_none_or(|next| next.indent.is_some());
        let level = &mut self.level;
        match self.tokens[at].text {
            "(" | "[" => self.open(Some(at), self.level.indent, at),
            "every" | "some" | "no" | "if" | "let" if at > 0 => {
                level.open_words += 1 + std::mem::take(&mut level.open_prefixes);
                level.awaited_colons += 1;
            }
            sign @ (":" | "then") => {
                level.awaited_colons = level.awaited_colons.saturating_sub(1);
                if sign == ":" && !ends_line && self.plain_colon != Some(at) {
                    level.inline_body = Some(self.indent);
                }
            }
            "," if level.awaited_colons == 0 => (level.open_words, level.open_prefixes) = (0, 0),
            "and" | "or" => level.open_prefixes = 0,
            "not" | "in" => level.open_prefixes += 1,
            "-" if after_prefix => level.open_prefixes += 1,
            _ => {}
        }
    }

    fn open(&mut self, bracket: Option<usize>, indent: u32, first: usize) {
        let depth_outside = self.depth() + 1;
        let level = Level { bracket, indent, first, depth_outside, ..Level::default() };
        self.outer.push(std::mem::replace(&mut self.level, level));
    }

    /// Ends the bodies that are indented further than `indent`, as far as the nearest bracket.
    fn close_bodies(&mut self, at: usize, indent: u32) -> bool {
        let before = self.outer.len();
        while self.level.bracket.is_none() && self.level.indent > indent {
            let Some(outer) = self.outer.pop() else { break };
            self.level = outer;
            self.layout.signs.push((at, Sign::Outdent));
        }
        self.outer.len() < before
    }

    fn close_bracket(&mut self, at: usize) -> Result<(), Diagnostic> {
        let close = self.tokens[at];
        self.close_bodies(at, 0);
        let Some(open) = self.level.bracket.map(|open| self.tokens[open]) else {
            return Err(Diagnostic::at(
                close.span,
                format!("this `{}` closes nothing", close.text),
            ));
        };
        let wanted = if open.text == "(" { ")" } else { "]" };
        if close.text != wanted {
            let message = format!("expected `{wanted}`, but found `{}`", close.text);
            return Err(Diagnostic::at(close.span, message).related(open.span, "to close this"));
        }
        self.level = self.outer.pop().unwrap_or_default();
        Ok(())
    }

    fn line_break(&mut self, at: usize, indent: u32) -> Result<(), Diagnostic> {
        let token = self.tokens[at];
        if self.body_follows(at) {
            // What follows `let x = …:` may stay at its indentation, as it is still the same body.
            let after_let = self.level.first > 0 && self.text(self.level.first) == "let";
            if indent + u32::from(after_let) <= self.level.indent || indent == 0 {
                return Err(Diagnostic::at(token.span, "this line should be indented further")
                    .related(self.tokens[at - 1].span, "it is the body that this begins"));
            }
            self.open(None, indent, at);
            self.start_line(Sign::Indent, at);
            return Ok(());
        }
        let closed_some = self.close_bodies(at, indent);
        if self.level.bracket.is_some() || self.outer.is_empty() && !closed_some {
            return self.check_continuation(at, indent);
        }
        if is_joiner(token.text) && !self.is_negation(at) || is_joiner(self.text(at - 1)) {
            if indent == self.level.indent && (token.text == "or" || self.text(at - 1) == "or") {
                self.level.loose_or = Some(token.span);
            }
            self.check_continuation(at, indent)?;
        } else if indent == self.level.indent {
            let Level { depth_outside, loose_or, .. } = self.level;
            self.level = Level { indent, first: at, depth_outside, loose_or, ..Level::default() };
            self.level.has_several_lines = true;
            self.start_line(Sign::NextLine, at);
        } else if closed_some && !starts_clause(token.text) {
            return Err(Diagnostic::at(token.span, "this line is in line with none above it")
                .hint("indent the conditions of one body equally"));
        } else {
            self.check_continuation(at, indent)?;
        }
        match self.level.loose_or.filter(|_| self.level.has_several_lines) {
            Some(span) => Err(Diagnostic::at(span, "it is unclear which lines this `or` joins")
                .hint("to continue the line above, indent this one further")),
            None => Ok(()),
        }
    }

    fn start_line(&mut self, sign: Sign, at: usize) {
        let bodies = self.outer.iter().filter(|level| level.bracket.is_none()).count();
        self.layout.signs.push((at, sign));
        self.layout.body_lines.push((at, bodies));
    }

    /// Whether the line before token `at` ends by announcing a body.
    fn body_follows(&self, at: usize) -> bool {
        let first = self.level.first;
        let at_root = self.outer.is_empty();
        let ends_sentence = is_sentence_word(self.text(first))
            && self.tokens.get(first + 1).is_some_and(|next| next.kind == TokenKind::Text)
            && (at == first + 2 || at == first + 4 && self.text(first + 2) == "for");
        match self.text(at - 1) {
            ":" => self.plain_colon != Some(at - 1),
            "=" => at_root && self.level.open_words == 0,
            _ => ends_sentence || at_root && self.text(0) == "mark",
        }
    }

    /// Whether this is a minus that touches what follows it.
    fn is_negation(&self, at: usize) -> bool {
        let touches = |next: &Token| next.span.start == self.tokens[at].span.end;
        self.text(at) == "-" && self.tokens.get(at + 1).is_some_and(touches)
    }

    /// Refuses a continuation that looks like a condition of its own.
    fn check_continuation(&self, at: usize, indent: u32) -> Result<(), Diagnostic> {
        let joins_conditions = |at| matches!(self.text(at), "and" | "or");
        let is_in_reach = self.level.inline_body.is_some_and(|body| indent <= body);
        let (message, hint) = if self.level.bracket.is_some() {
            return Ok(());
        } else if is_in_reach && (joins_conditions(at) || joins_conditions(at - 1)) {
            (
                "this line would become part of the body after the colon above it",
                "if that is meant, indent it further; if not, put the line above in brackets",
            )
        } else if self.is_negation(at) && !is_joiner(self.text(at - 1)) {
            (
                "this line would be subtracted from the one above it",
                "if that is meant, put a space after the `-`; if not, indent it like the others",
            )
        } else {
            return Ok(());
        };
        Err(Diagnostic::at(self.tokens[at].span, message).hint(hint))
    }
}
