//! Runs the grammar on one statement, and leads from what it finds back to the source.

use pest::error::{Error, ErrorVariant, InputLocation};
use puz_base::limits;
use puz_base::source::{Diagnostic, Span};

use super::complaint::complain;
use super::grammar::{self, Children, Pair, Rule};
use super::layout::{Sign, layout};
use super::token::{inside, tokens};
use super::tree::Name;
use crate::program::CellName;

pub type Parsed<T> = Result<T, Diagnostic>;

pub struct Reader<'a> {
    /// The whole file.
    pub source: &'a str,
    statement: Span,
    /// The statement with the signs for its indentation.
    marked: String,
    /// Where those stand in `marked`.
    signs: Vec<u32>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str, statement: Span) -> Parsed<Reader<'a>> {
        let code = &source[statement.range()];
        let marked = String::with_capacity(code.len() + 8);
        let mut reader = Reader { source, statement, marked, signs: Vec::new() };
        let mut done = statement.start as usize;
        reader.add_sign(Sign::Margin);
        // One short line has no indentation, and can't be nested past the limit.
        if code.len() > limits::BRACKET_DEPTH || code.trim_end().contains(char::is_control) {
            let tokens = tokens(source, statement)?;
            for (next, sign) in layout(&tokens)?.signs {
                let end = tokens[next - 1].span.end as usize;
                reader.marked += &source[std::mem::replace(&mut done, end)..end];
                reader.add_sign(sign);
            }
        }
        reader.marked += &source[done..statement.end as usize];
        Ok(reader)
    }

    fn add_sign(&mut self, sign: Sign) {
        self.signs.push(self.marked.len() as u32);
        self.marked.push(char::from(sign as u8));
    }

    pub fn parse(&self, rule: Rule) -> Parsed<Children<'_>> {
        match grammar::run(rule, &self.marked) {
            Ok(pair) => Ok(Children::of(pair)),
            Err(error) => Err(self.explain(rule, error)?),
        }
    }

    /// An unclosed quote or bracket, which this fails with, says more than pest's error.
    #[cold]
    fn explain(&self, rule: Rule, error: Error<Rule>) -> Parsed<Diagnostic> {
        let tokens = tokens(self.source, self.statement)?;
        layout(&tokens)?;
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let offset = self.source_offset(at);
        let next = tokens.partition_point(|token| token.span.end as usize <= offset);
        let Some(last) = tokens.len().checked_sub(1) else {
            return Ok(Diagnostic::at(self.statement, "expected a value here"));
        };
        let ErrorVariant::ParsingError { positives, .. } = error.variant else {
            let message = "this is nested too deeply for this thread's stack";
            return Ok(Diagnostic::at(tokens[next.min(last)].span, message));
        };
        let line_ended = next > last || next > 0 && self.signs.binary_search(&(at as u32)).is_ok();
        let found = next - usize::from(line_ended);
        Ok(complain(&tokens, found, line_ended, rule == Rule::file, &positives))
    }

    fn source_offset(&self, marked: usize) -> usize {
        let signs = self.signs.partition_point(|&sign| (sign as usize) < marked);
        self.statement.start as usize + marked - signs
    }

    /// pest's span may take in the spaces and comments after a pair, so this ends at its last leaf.
    pub fn span(&self, pair: &Pair) -> Span {
        let mut last = pair.clone();
        while let Some(child) = last.clone().into_inner().next_back() {
            last = child;
        }
        let (start, end) = (pair.as_span().start(), last.as_span().end());
        Span::new(self.statement.file, self.source_offset(start), self.source_offset(end))
    }

    #[inline(never)]
    pub fn name(&self, pair: Pair) -> Name {
        Name { text: pair.as_str().into(), span: self.span(&pair) }
    }

    pub fn names(&self, children: Children) -> Vec<Name> {
        children.all(Rule::name).map(|name| self.name(name)).collect()
    }

    /// What stands between a text's quotes or a picture's braces.
    pub fn inside(&self, pair: &Pair) -> Span {
        inside(pair.as_str(), self.span(pair)).1
    }

    /// The contents of a text.
    #[inline(never)]
    pub fn text(&self, pair: Pair) -> Name {
        let span = self.span(&pair);
        Name { text: inside(pair.as_str(), span).0.replace("\"\"", "\""), span }
    }

    #[inline(never)]
    pub fn number(&self, pair: &Pair) -> Parsed<i64> {
        self.digits(pair.as_str(), pair)
    }

    pub fn cell(&self, pair: &Pair) -> Parsed<CellName> {
        let (row, column) = pair.as_str()[1..].split_once(['c', 'C']).unwrap_or_default();
        let (row, column) = (self.digits(row, pair)? as u64, self.digits(column, pair)? as u64);
        Ok(CellName { row, column, span: self.span(pair) })
    }

    fn digits(&self, digits: &str, within: &Pair) -> Parsed<i64> {
        digits.parse().map_err(|_| {
            Diagnostic::at(self.span(within), "this number is too large")
                .hint(format!("the limit is {}", i64::MAX))
        })
    }
}
