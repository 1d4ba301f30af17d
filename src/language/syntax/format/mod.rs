//! The formatter. It changes the space between tokens, and never breaks or joins lines of code.

mod picture;
#[cfg(test)]
mod tests;

use picture::Stagger;
use puz_base::limits;
use puz_base::source::{Diagnostic, FileId, Span};

use super::layout::{is_joiner, layout};
use super::token::{Token, TokenKind, indentation, is_space, margin_before, tokens};
use super::tree::Statement;
use super::{outline, parse};
use crate::program::GridSetting;

const INDENT: usize = 2;
/// The words after `clues` whose pictures are not of cells.
const SITES: [&str; 8] =
    ["vertices", "between", "edges", "points", "top", "bottom", "left", "right"];

/// The text in its usual layout, or why it can't be read. The errors' spans are in `FileId(0)`.
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    format_part(text, None)
}

/// The same for a part of a file whose `grid`, which staggers the pictures, stands elsewhere.
pub fn format_part(text: &str, grid: Option<&GridSetting>) -> Result<String, Vec<Diagnostic>> {
    let statements = outline(FileId(0), text);
    let mut stagger = grid.and_then(Stagger::of);
    let errors = statements.iter().filter_map(|&span| match parse(text, span) {
        Ok(Statement::Grid(grid)) => {
            stagger = Stagger::of(&grid);
            None
        }
        Ok(Statement::Board(_, inner)) => inner.into_iter().find_map(|it| match parse(text, it) {
            Ok(Statement::Board(name, _)) => Some(super::nested_board(name.span)),
            parsed => parsed.err(),
        }),
        parsed => parsed.err(),
    });
    let errors: Vec<_> = errors.take(limits::ERRORS_SHOWN).collect();
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut out = String::with_capacity(text.len());
    let margin = statements.first().map_or("", |first| margin_before(text, first.start as usize));
    let mut end = 0;
    for span in statements {
        let line_start = span.start as usize - margin_before(text, span.start as usize).len();
        between_statements(&mut out, &text[end..line_start], margin);
        out += &board(text, span)
            .or_else(|| statement(text, span, stagger))
            .unwrap_or_else(|| at_margin(&text[span.range()], margin));
        out.push('\n');
        end = (span.end as usize + 1).min(text.len());
    }
    between_statements(&mut out, &text[end..], margin);
    if out.ends_with("\n\n") {
        out.pop();
    }
    Ok(out)
}

fn between_statements(out: &mut String, gap: &str, margin: &str) {
    for line in gap.trim_start_matches('\u{feff}').lines() {
        let is_indented = indentation(line, margin) > Some(0) && !out.is_empty();
        comment_line(out, line, if is_indented { INDENT } else { 0 });
    }
}

/// A statement as it was written, but for the file's margin and its line ends.
fn at_margin(code: &str, margin: &str) -> String {
    let line = |line: &str| match line.strip_prefix(margin) {
        Some(rest) => rest.to_string(),
        None => {
            let indent = indentation(line, margin).unwrap_or(0) as usize;
            " ".repeat(indent) + line.trim_start_matches(is_space)
        }
    };
    Vec::from_iter(code.trim_end().lines().map(line)).join("\n")
}

/// Adds a line that has no code. Several blank ones become one.
fn comment_line(out: &mut String, line: &str, indent: usize) {
    let comment = line.trim_matches(is_space);
    if !comment.is_empty() {
        pad(out, indent);
        out.push_str(comment);
    } else if out.is_empty() || out.ends_with("\n\n") {
        return;
    }
    out.push('\n');
}

/// Adds what ends a line of code. A comment there keeps its distance, as it may be lined up.
fn trailing_comment(out: &mut String, rest: &str) {
    let comment = rest.trim_matches(is_space);
    if !comment.is_empty() {
        pad(out, rest.chars().take_while(|&sign| is_space(sign)).count().max(1));
        out.push_str(comment);
    }
}

fn pad(out: &mut String, width: usize) {
    out.extend(std::iter::repeat_n(' ', width));
}

/// A linked board, whose statements are laid out as a file is, and indented.
fn board(text: &str, span: Span) -> Option<String> {
    let (name, _) = super::outline::linked_board(text, span)?;
    let (comment, body) = text[name.span.end as usize..span.end as usize].split_once('\n')?;
    let mut out = format!("puzzle {}", name.text);
    trailing_comment(&mut out, comment);
    for line in format(body).ok()?.lines() {
        out.push('\n');
        pad(&mut out, if line.is_empty() { 0 } else { INDENT });
        out += line;
    }
    Some(out)
}

/// One statement, unless the usual layout would make its lines belong together differently.
fn statement(text: &str, span: Span, stagger: Option<Stagger>) -> Option<String> {
    let tokens = tokens(text, span).ok()?;
    let before = layout(&tokens).ok()?;
    let mut body_lines = before.body_lines.iter().peekable();
    // The old and new indentation of each body that is open.
    let mut bodies = vec![(0, 0)];
    let mut out = String::new();
    let mut end = span.start as usize;
    for (at, token) in tokens.iter().enumerate() {
        let gap = &text[end..token.span.start as usize];
        end = token.span.end as usize;
        match token.indent {
            Some(old) if token.kind != TokenKind::Picture || gap.contains("//") => {
                let depth = body_lines.next_if(|line| line.0 == at).map(|line| line.1);
                line_break(&mut out, gap, new_indent(&mut bodies, old as usize, depth));
            }
            _ if at > 0 => pad(&mut out, spaces_before(&tokens, at, gap)),
            _ => {}
        }
        write_token(&mut out, &tokens, at, stagger);
    }
    trailing_comment(&mut out, &text[end..span.end as usize]);

    let whole = Span::new(span.file, 0, out.len());
    let new_tokens = super::tokens(&out, whole).ok()?;
    let bare = |tokens: &[Token]| {
        let code = tokens.iter().filter(|it| matches!(it.kind, TokenKind::Word | TokenKind::Sign));
        String::from_iter(code.map(|token| token.text)).replace(['×', 'X'], "x")
    };
    let is_same =
        before.signs == layout(&new_tokens).ok()?.signs && bare(&tokens) == bare(&new_tokens);
    (is_same && parse(&out, whole).is_ok()).then_some(out)
}

/// A line that starts a condition has the `depth` of its body. Any other continues a line, and
/// stays as far beyond its body as it was.
fn new_indent(bodies: &mut Vec<(usize, usize)>, old: usize, depth: Option<usize>) -> usize {
    if let Some(depth) = depth {
        bodies.truncate(depth);
        let (outer_old, outer_new) = bodies[bodies.len() - 1];
        bodies.push((old, if old == outer_old { outer_new } else { outer_new + INDENT }));
    }
    let (body_old, body_new) = *bodies.iter().rev().find(|body| body.0 <= old).unwrap_or(&(0, 0));
    body_new + old - body_old
}

fn line_break(out: &mut String, gap: &str, indent: usize) {
    let (whole_lines, _) = gap.rsplit_once('\n').unwrap_or_default();
    let mut lines = whole_lines.split('\n');
    trailing_comment(out, lines.next().unwrap_or_default());
    out.push('\n');
    lines.for_each(|line| comment_line(out, line, indent));
    pad(out, indent);
}

fn spaces_before(tokens: &[Token], at: usize, gap: &str) -> usize {
    let (keyword, before, token) = (tokens[0].text, tokens[at - 1], tokens[at]);
    let as_written = usize::from(!gap.is_empty());
    let is_operand = |token: &Token| {
        token.kind == TokenKind::Word
            && !is_joiner(token.text)
            && !matches!(token.text, "not" | "if")
            || matches!(token.text, ")" | "]")
    };
    // A minus may be a sign, in a value of a mark or a figure, even after an operand.
    let is_infix = |at: usize| match tokens[at].text {
        _ if keyword == "moves" => false,
        "-" => {
            let touches = |left: usize| {
                tokens.get(left + 1).is_some_and(|right| right.span.start == tokens[left].span.end)
            };
            let is_mark =
                tokens[..at].iter().take(2).all(|token| token.text != "=" && token.text != "(")
                    && tokens[..at].iter().take(3).all(|token| token.kind != TokenKind::Text)
                    && !super::STATEMENT_WORDS.contains(&keyword);
            at > 0 && !is_mark && is_operand(&tokens[at - 1]) && (touches(at - 1) || !touches(at))
        }
        "=" => true,
        sign => matches!(
            sign,
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "+" | "*" | "×" | "/" | "%" | "|"
        ),
    };
    match (before.text, token.text) {
        (_, ",") if keyword == "use" => 0,
        (",", _) if keyword == "use" => 1,
        _ if keyword == "use" && at > 1 => as_written,
        _ if keyword == "clues" && at > 1 && token.kind != TokenKind::Picture => as_written,
        ("-", _) | (_, "-") if keyword == "grid" && tokens[1].text != "=" => as_written,
        _ if token.kind == TokenKind::Picture => 1,
        (_, "?") if keyword == "mark" => 0,
        (_, ")" | "]" | "," | ":" | ";") | ("(" | "[" | "." | "..", _) | (_, "." | "..") => 0,
        // Conditions may be lined up after their sentences, or after their colons.
        _ if before.kind == TokenKind::Text || before.text == ":" => gap.chars().count().max(1),
        ("," | ";", _) => 1,
        _ if is_infix(at)
            || is_infix(at - 1)
            || token.kind == TokenKind::Text && before.kind == TokenKind::Word =>
        {
            1
        }
        _ => as_written,
    }
}

fn write_token(out: &mut String, tokens: &[Token], at: usize, stagger: Option<Stagger>) {
    let (keyword, token) = (tokens[0].text, tokens[at]);
    let is_size = tokens.get(1).is_some_and(|second| second.text != "=")
        && match keyword {
            "grid" => {
                at > 0 && !token.text.contains(|it: char| it.is_alphabetic() && !"xX".contains(it))
            }
            "regions" => at > 1,
            "piece" => at > 1 && token.text != "any",
            _ => false,
        };
    match token.kind {
        TokenKind::Text => out.extend(["\"", token.inside().0, "\""]),
        TokenKind::Picture => {
            let stagger = match keyword {
                "piece" | "shape" => stagger.map(Stagger::of_piece),
                "clues" if SITES.contains(&tokens[at - 1].text) => None,
                _ => stagger,
            };
            picture::write(
                out,
                token.inside().0,
                matches!(keyword, "grid" | "piece" | "shape"),
                stagger,
            )
        }
        _ if is_size => out.push_str(token.text.replace(['x', 'X', '×'], " x ").trim()),
        _ => out.push_str(token.text),
    }
}
