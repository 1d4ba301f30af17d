//! Builds `work` and `pattern`.

use puz_base::source::Diagnostic;

use super::grammar::{Children, Pair, Rule};
use super::reader::{Parsed, Reader};
use super::tree::{Name, Statement};
use crate::program::{Counted, Feature, NamedPattern};

const HINT: &str = "write a number of `instances`, `rows`, `columns`, `regions`, `clues`, `places` \
    or `values`; `inside` or `outside`; `rule \"its sentence\"`; or `clues \"3 . / . 3\"`";

impl Reader<'_> {
    pub fn work(&self, mut children: Children) -> Statement {
        let layer = children.optional(Rule::name).map(|name| self.name(name));
        Statement::Work(layer, self.picture(children))
    }

    pub fn named_pattern(&self, mut children: Children) -> Parsed<Statement> {
        let (name, mut sentences) = (self.text(children.required(Rule::text)).text, Vec::new());
        let features = children.all(Rule::feature).map(|it| self.feature(it, &mut sentences));
        let features = features.collect::<Parsed<_>>()?;
        Ok(Statement::NamedPattern(NamedPattern { name, features }, sentences))
    }

    fn feature(&self, pair: Pair, sentences: &mut Vec<Name>) -> Parsed<Feature> {
        let mut children = Children::of(pair);
        let count = children.optional(Rule::number).map(|it| self.number(&it)).transpose()?;
        let word = self.name(children.required(Rule::name));
        let text = children.optional(Rule::text).map(|text| self.text(text));
        let is_named = |(name, _): &&(&str, Counted)| *name == word.text.trim_end_matches('s');
        Ok(match (count, &word.text[..], text) {
            (Some(count), ..) if let Some(&(_, counted)) = Counted::NAMES.iter().find(is_named) => {
                Feature::Count(counted, count.try_into().unwrap_or(usize::MAX))
            }
            (None, "inside", None) => Feature::Inside,
            (None, "outside", None) => Feature::Outside,
            (None, "rule", Some(sentence)) => {
                sentences.push(sentence.clone());
                Feature::Rule(sentence.text)
            }
            (None, "clues", Some(picture)) => {
                let (mut tokens, mut at) = (Vec::new(), [0, 0]);
                for token in picture.text.split_whitespace() {
                    tokens.extend((token != "." && token != "/").then(|| (at, token.into())));
                    at = if token == "/" { [at[0] + 1, 0] } else { [at[0], at[1] + 1] };
                }
                Feature::Clues(tokens)
            }
            _ => return Err(Diagnostic::at(word.span, "this says nothing of a step").hint(HINT)),
        })
    }
}
