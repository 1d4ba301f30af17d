//! Runs pest on one statement, and leads from what it finds back to the source.

use pest::Parser as _;

use super::complaint::complain;
use super::layout::{Layout, layout};
use super::token::{Token, tokens};
use super::tree::Name;
use crate::program::CellName;
use crate::source::{Diagnostic, Span};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/puz.pest"]
struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;
pub type Parsed<T> = Result<T, Diagnostic>;

pub struct Reader<'a> {
    /// The whole file.
    pub source: &'a str,
    pub tokens: Vec<Token<'a>>,
    layout: Layout,
}

/// The children of a pair, taken in order.
pub struct Children<'a>(std::iter::Peekable<pest::iterators::Pairs<'a, Rule>>);

impl<'a> Children<'a> {
    pub fn of(pair: Pair<'a>) -> Children<'a> {
        Children(pair.into_inner().peekable())
    }

    /// The next child, if it is a `rule`.
    pub fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.next_if(|pair| pair.as_rule() == rule)
    }

    /// The next `rule`, which the grammar promises. What stands before it is passed over.
    pub fn required(&mut self, rule: Rule) -> Pair<'a> {
        self.0.find(|pair| pair.as_rule() == rule).expect("the grammar requires it")
    }

    /// Each `rule` among the children that remain.
    pub fn all(self, rule: Rule) -> impl Iterator<Item = Pair<'a>> {
        self.0.filter(move |pair| pair.as_rule() == rule)
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str, statement: Span) -> Parsed<Reader<'a>> {
        let tokens = tokens(source, statement)?;
        if tokens.is_empty() {
            return Err(Diagnostic::at(statement, "expected a value here"));
        }
        Ok(Reader { source, layout: layout(&tokens)?, tokens })
    }

    pub fn parse(&self, rule: Rule) -> Parsed<Children<'_>> {
        use pest::error::{ErrorVariant, InputLocation};
        match Grammar::parse(rule, &self.layout.text) {
            Ok(mut pairs) => Ok(Children::of(pairs.next().expect("a parse gives its rule"))),
            Err(error) => {
                let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
                let expected = match error.variant {
                    ErrorVariant::ParsingError { positives, .. } => positives,
                    ErrorVariant::CustomError { .. } => {
                        let message = "this is nested too deeply for this thread's stack";
                        return Err(Diagnostic::at(self.tokens[self.token_at(at)].span, message));
                    }
                };
                let line_ended = self.layout.text[at..].starts_with(['\n', '\u{2}', '\u{3}'])
                    || at == self.layout.text.len();
                let found =
                    self.token_at(at + usize::from(self.layout.text[at..].starts_with(' ')));
                Err(complain(&self.tokens, found, line_ended, rule, &expected))
            }
        }
    }

    /// The last token that starts at or before `offset` in the text that pest reads.
    fn token_at(&self, offset: usize) -> usize {
        self.layout.starts.partition_point(|&start| start as usize <= offset).saturating_sub(1)
    }

    /// The tokens that a pair covers.
    pub fn tokens_of(&self, pair: &Pair) -> &[Token<'a>] {
        let span = pair.as_span();
        let last = self.token_at(span.end().saturating_sub(1));
        // A body starts at its indentation, which belongs to no token.
        let blank = span.as_str().bytes().take_while(|&byte| matches!(byte, 2 | b' ')).count();
        &self.tokens[self.token_at(span.start() + blank).min(last)..=last]
    }

    pub fn span(&self, pair: &Pair) -> Span {
        let tokens = self.tokens_of(pair);
        tokens[0].span.to(tokens[tokens.len() - 1].span)
    }

    pub fn name(&self, pair: Pair) -> Name {
        Name { text: pair.as_str().into(), span: self.span(&pair) }
    }

    pub fn names(&self, children: Children) -> Vec<Name> {
        children.all(Rule::name).map(|name| self.name(name)).collect()
    }

    /// The contents of a string.
    pub fn text(&self, pair: Pair) -> Name {
        let token = self.tokens_of(&pair)[0];
        Name { text: token.inside().0.replace("\"\"", "\""), span: token.span }
    }

    pub fn number(&self, pair: &Pair) -> Parsed<i64> {
        number(pair.as_str(), || self.span(pair))
    }
}

fn number(digits: &str, span: impl Fn() -> Span) -> Parsed<i64> {
    digits.parse().map_err(|_| {
        Diagnostic::at(span(), "this number is too large")
            .hint(format!("the limit is {}", i64::MAX))
    })
}

/// Reads a token that the grammar took for a cell's name.
pub fn cell_name(token: &Token) -> Parsed<CellName> {
    let (row, column) = token.text[1..].split_once(['c', 'C']).unwrap_or_default();
    let [row, column] = [row, column].map(|digits| number(digits, || token.span));
    Ok(CellName { row: row? as u64, column: column? as u64, span: token.span })
}
