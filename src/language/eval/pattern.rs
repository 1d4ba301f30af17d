//! The regular patterns of `matches`, as Glushkov automata: one state for each item written.

use puz_base::limits;
use puz_base::source::closest;

use crate::board::Value;
use crate::program::SymbolId;

const MOST_STATES: usize = 2_000;
const MOST_MOVES: usize = 200_000;
const TOO_LONG: &str = "the pattern is too long once its repeats are written out";

/// An automaton without empty moves. State 0 starts.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub states: usize,
    /// From a state, on an item, to a state.
    pub moves: Vec<(usize, ItemSet, usize)>,
    pub accepting: Vec<bool>,
}

/// The items that one step of a pattern takes. `true` counts as 1 and `false` as 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ItemSet {
    negated: bool,
    ranges: Vec<(i64, i64)>,
    symbols: Vec<SymbolId>,
}

impl ItemSet {
    pub fn contains(&self, item: &Value) -> bool {
        let in_range =
            |number| self.ranges.iter().any(|&(low, high)| low <= number && number <= high);
        self.negated
            != match item {
                Value::Number(number) => in_range(*number),
                Value::Truth(truth) => in_range(*truth as i64),
                Value::Symbol(symbol) => self.symbols.contains(symbol),
                _ => false,
            }
    }
}

impl Pattern {
    /// The error is a sentence for the user.
    pub fn parse(text: &str, symbols: &[String]) -> Result<Pattern, String> {
        let items = vec![ItemSet::default()];
        let mut parser = Parser { rest: text, symbols, items, follows: Vec::new(), atoms: 0 };
        let whole = parser.alternatives(0)?;
        if !parser.rest.is_empty() {
            return Err("the pattern has a `)` that closes nothing".into());
        }
        parser.connect(&[0], &whole.first)?;
        let Parser { items, mut follows, .. } = parser;
        follows.sort_unstable();
        follows.dedup();
        let mut accepting = vec![false; items.len()];
        accepting[0] = whole.may_be_empty;
        whole.last.iter().for_each(|&state| accepting[state] = true);
        let moves = follows.into_iter().map(|(from, to)| (from, items[to].clone(), to)).collect();
        Ok(Pattern { states: items.len(), moves, accepting })
    }

    pub fn matches(&self, items: &[Value]) -> bool {
        let mut reached = vec![false; self.states];
        reached[0] = true;
        for item in items {
            let mut next = vec![false; self.states];
            for (from, set, to) in &self.moves {
                next[*to] |= reached[*from] && set.contains(item);
            }
            reached = next;
        }
        reached.iter().zip(&self.accepting).any(|(&reached, &accepts)| reached && accepts)
    }
}

/// The states in which part of a pattern can begin and end.
struct Fragment {
    first: Vec<usize>,
    last: Vec<usize>,
    may_be_empty: bool,
}

const EMPTY: Fragment = Fragment { first: Vec::new(), last: Vec::new(), may_be_empty: true };

struct Parser<'a> {
    rest: &'a str,
    symbols: &'a [String],
    /// What leads into each state.
    items: Vec<ItemSet>,
    follows: Vec<(usize, usize)>,
    /// Counts brackets too, which can be repeated without adding a state.
    atoms: usize,
}

impl Parser<'_> {
    fn alternatives(&mut self, depth: usize) -> Result<Fragment, String> {
        if depth > limits::BRACKET_DEPTH {
            return Err(format!("the pattern's brackets nest over {} deep", limits::BRACKET_DEPTH));
        }
        let mut either = Fragment { may_be_empty: false, ..EMPTY };
        loop {
            let mut sequence = EMPTY;
            while !matches!(self.peek(), None | Some('|' | ')')) {
                let next = self.repeated(depth)?;
                sequence = self.then(sequence, next)?;
            }
            either.first.extend(sequence.first);
            either.last.extend(sequence.last);
            either.may_be_empty |= sequence.may_be_empty;
            if !self.eat('|') {
                return Ok(either);
            }
        }
    }

    /// Each copy that a repeat needs is made by reading its text again.
    fn repeated(&mut self, depth: usize) -> Result<Fragment, String> {
        let start = self.rest;
        let mut copies = vec![self.atom(depth)?];
        let (least, most) = self.repeat()?;
        let end = self.rest;
        while copies.len() < most.unwrap_or(least) {
            self.rest = start;
            copies.push(self.atom(depth)?);
        }
        self.rest = end;
        match most {
            Some(most) => copies.truncate(most),
            None => self.connect(&copies[0].last, &copies[0].first)?,
        }
        let mut tail = EMPTY;
        for (index, copy) in copies.into_iter().enumerate().rev() {
            tail = self.then(copy, tail)?;
            tail.may_be_empty |= index >= least;
        }
        Ok(tail)
    }

    fn repeat(&mut self) -> Result<(usize, Option<usize>), String> {
        for (sign, times) in [('*', (0, None)), ('+', (1, None)), ('?', (0, Some(1)))] {
            if self.eat(sign) {
                return Ok(times);
            }
        }
        if !self.eat('{') {
            return Ok((1, Some(1)));
        }
        let count = |parser: &mut Self| usize::try_from(parser.number()?).ok();
        let least = count(self);
        let most = if self.eat(',') { count(self) } else { least };
        match least {
            Some(least) if self.eat('}') && most.is_none_or(|it| it >= least) => Ok((least, most)),
            _ => Err("a repeat in a pattern is written `{2}`, `{2,}` or `{2,5}`".into()),
        }
    }

    fn atom(&mut self, depth: usize) -> Result<Fragment, String> {
        self.atoms += 1;
        if self.items.len() > MOST_STATES || self.atoms > 10 * MOST_STATES {
            return Err(TOO_LONG.into());
        }
        if self.eat('(') {
            let inner = self.alternatives(depth + 1)?;
            let unclosed = || "the pattern has a `(` that is never closed".into();
            return self.eat(')').then_some(inner).ok_or_else(unclosed);
        }
        let mut set = ItemSet::default();
        if self.eat('.') {
            set.negated = true;
        } else if self.eat('[') {
            set.negated = self.eat('^');
            while !self.eat(']') {
                self.member(&mut set)?;
            }
        } else {
            self.member(&mut set)?;
        }
        let state = vec![self.items.len()];
        self.items.push(set);
        Ok(Fragment { first: state.clone(), last: state, may_be_empty: false })
    }

    fn member(&mut self, set: &mut ItemSet) -> Result<(), String> {
        if let Some(low) = self.number() {
            let is_range = self.rest.starts_with('-') && self.eat('-');
            let high = if is_range { self.number().filter(|&it| it >= low) } else { Some(low) };
            set.ranges.push((low, high.ok_or("a range in a pattern rises, as in `5-7`")?));
            return Ok(());
        }
        let after = self.rest.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
        let word = &self.rest[..self.rest.len() - after.len()];
        match (word, self.symbols.iter().position(|name| name == word)) {
            (_, Some(symbol)) => set.symbols.push(SymbolId(symbol as u32)),
            ("true", _) => set.ranges.push((1, 1)),
            ("false", _) => set.ranges.push((0, 0)),
            ("", _) => {
                return Err(match self.peek() {
                    Some(sign) => format!("the pattern has `{sign}` where an item should be"),
                    None => "the pattern has a `[` that is never closed".into(),
                });
            }
            _ => {
                let guess = closest(word, self.symbols.iter().map(String::as_str));
                let guess = guess.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
                return Err(format!("`{word}` in the pattern is no number or symbol{guess}"));
            }
        }
        self.rest = after;
        Ok(())
    }

    fn then(&mut self, mut before: Fragment, mut after: Fragment) -> Result<Fragment, String> {
        self.connect(&before.last, &after.first)?;
        if before.may_be_empty {
            before.first.append(&mut after.first);
        }
        if after.may_be_empty {
            after.last.append(&mut before.last);
        }
        let may_be_empty = before.may_be_empty && after.may_be_empty;
        Ok(Fragment { first: before.first, last: after.last, may_be_empty })
    }

    fn connect(&mut self, from: &[usize], to: &[usize]) -> Result<(), String> {
        if self.follows.len() + from.len() * to.len() > MOST_MOVES {
            return Err(TOO_LONG.into());
        }
        self.follows.extend(from.iter().flat_map(|&from| to.iter().map(move |&to| (from, to))));
        Ok(())
    }

    fn number(&mut self) -> Option<i64> {
        self.peek();
        let digits = self.rest.strip_prefix('-').unwrap_or(self.rest);
        let after = digits.trim_start_matches(|it: char| it.is_ascii_digit());
        let number = self.rest[..self.rest.len() - after.len()].parse().ok()?;
        self.rest = after;
        Some(number)
    }

    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn eat(&mut self, sign: char) -> bool {
        let is_next = self.peek() == Some(sign);
        self.rest = &self.rest[is_next as usize..];
        is_next
    }
}
