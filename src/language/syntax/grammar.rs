//! Runs the rules of `grammar/puz.pest`, and walks what they match.

use pest::Parser as _;
use puz_grammar::Grammar;
pub use puz_grammar::Rule;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// Matches a rule at the start of a text.
pub fn run(rule: Rule, text: &str) -> Result<Pair<'_>, pest::error::Error<Rule>> {
    Ok(Grammar::parse(rule, text)?.next().expect("a match gives its rule"))
}

/// The children of a pair, taken in order. The methods have too many callers to inline.
pub struct Children<'a>(std::iter::Peekable<pest::iterators::Pairs<'a, Rule>>);

impl<'a> Children<'a> {
    #[inline(never)]
    pub fn of(pair: Pair<'a>) -> Children<'a> {
        Children(pair.into_inner().peekable())
    }

    /// Those of a statement, after its first word.
    pub fn after_word(pair: Pair<'a>) -> Children<'a> {
        let mut children = Children::of(pair);
        children.next();
        children
    }

    /// The next child, if it is a `rule`.
    #[inline(never)]
    pub fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.next_if(|pair| pair.as_rule() == rule)
    }

    /// The next `rule`, which the grammar promises. What stands before it is passed over.
    #[inline(never)]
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

    #[inline(never)]
    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }
}
