//! A cursor over a link's body.

use puz_base::source::Diagnostic;

use crate::link::COPY_AGAIN;
use crate::{quoted, span_of};

#[derive(Clone)]
pub struct Body<'a> {
    rest: &'a str,
    /// The character last read.
    last: &'a str,
    /// The user's whole input, for spans.
    text: &'a str,
    /// Whether the link may end before the next value.
    pub may_end: bool,
}

impl<'a> Body<'a> {
    pub fn new(body: &'a str, text: &'a str) -> Body<'a> {
        Body { rest: body, last: &body[..0], text, may_end: false }
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn next(&mut self) -> Result<char, Diagnostic> {
        let next =
            self.peek().ok_or_else(|| self.fault("this link is cut short").hint(COPY_AGAIN))?;
        (self.last, self.rest) = self.rest.split_at(next.len_utf8());
        Ok(next)
    }

    pub fn eat(&mut self, expected: char) -> bool {
        self.peek() == Some(expected) && self.next().is_ok()
    }

    pub fn eat_text(&mut self, expected: &str) -> bool {
        self.rest.starts_with(expected) && expected.chars().all(|next| self.eat(next))
    }

    pub fn expect(&mut self, expected: char) -> Result<(), Diagnostic> {
        if self.next()? == expected { Ok(()) } else { Err(self.unexpected()) }
    }

    /// A number of so many digits.
    pub fn digits(&mut self, count: usize, radix: u32) -> Result<usize, Diagnostic> {
        (0..count).try_fold(0, |number, _| {
            let digit = self.next()?.to_digit(radix).ok_or_else(|| self.unexpected())?;
            Ok(number * radix as usize + digit as usize)
        })
    }

    /// A decimal number that a slash or the end of the link ends.
    pub fn decimal(&mut self) -> Result<usize, Diagnostic> {
        let length = self.rest.find('/').unwrap_or(self.rest.len());
        let number = self.digits(length.clamp(1, 6), 10)?;
        self.peek().map_or(Ok(()), |_| self.expect('/'))?;
        Ok(number)
    }

    /// The text up to the next slash, which is read too, or up to the end of the link.
    pub fn field(&mut self) -> &'a str {
        (self.last, self.rest) =
            self.rest.split_once('/').unwrap_or((self.rest, &self.rest[self.rest.len()..]));
        self.last
    }

    /// Passes over a field as puzz.link does, with a warning unless it is empty.
    pub fn pass_to_slash(&mut self) -> Option<Diagnostic> {
        let surplus = self.field();
        (!surplus.is_empty()).then(|| {
            self.fault(&format!(
                "{} lies past the end of the grid, and is ignored",
                quoted(surplus)
            ))
        })
    }

    /// A cursor over one field alone.
    pub fn of_field(&mut self) -> Body<'a> {
        Body::new(self.field(), self.text)
    }

    /// What has not been read.
    pub fn finish(&mut self) -> &'a str {
        self.last = self.rest;
        self.rest
    }

    pub fn unexpected(&self) -> Diagnostic {
        self.fault(&format!("{} can't stand here in a link of this genre", quoted(self.last)))
            .hint(COPY_AGAIN)
    }

    pub fn fault(&self, message: &str) -> Diagnostic {
        Diagnostic::at(span_of(self.last, self.text), message)
    }
}
