//! A search in which each instance of a rule can be switched off, to find out which ones matter.
//!
//! Each instance has a selector literal, which the search assumes. A failed search names an
//! unsatisfiable core of them, and that is shrunk to a minimal one by deletion (a MUS).

use puz_base::budget::{Budget, Stop};
use puz_base::source::Diagnostic;
use puz_language::board::{Place, Solution, Value};
use puz_language::program::{LayerId, PlaceKind, RuleId};
use puz_language::puzzle::{Puzzle, read_spot};
use puz_solver::lower::search::{Options, Outcome, Search};
use puz_solver::model::{Bit, Cause, LayerEncoding, Model, Origin, OriginId, ValueEncoding};

use super::Fact;
use super::model::Grounding;
use crate::unknown::{Question, Unknown, unknowns};

pub struct Reasoner<'a> {
    pub puzzle: &'a Puzzle,
    pub model: &'a Model,
    built_in: &'a [RuleId],
    pub budget: &'a Budget,
    pub search: Search<'a>,
    pub unknowns: Vec<Unknown>,
    /// One for each instance of a rule. What the layers themselves demand is always on.
    pub selectors: Vec<Bit>,
}

impl<'a> Reasoner<'a> {
    pub fn new(
        puzzle: &'a Puzzle,
        grounding: &'a Grounding,
        budget: &'a Budget,
    ) -> Result<Reasoner<'a>, Stop> {
        let Grounding { model, built_in, .. } = grounding;
        let mut search = Search::new(model, &Options { explaining: true }, budget)?;
        let mut selectors = Vec::new();
        for (origin, id) in model.origins.iter().zip((0..).map(OriginId)) {
            match origin.cause {
                Cause::Rule { .. } => selectors.push(search.selector(id)),
                _ => search.add_clause(&[search.selector(id)])?,
            }
        }
        let unknowns = unknowns(&puzzle.program, &puzzle.board.layers, model);
        Ok(Reasoner { puzzle, model, built_in, budget, search, unknowns, selectors })
    }

    pub fn solution(&self) -> Solution {
        self.model.decode(&|bit| self.search.value(bit))
    }

    pub fn origins(&self, assumptions: &[Bit]) -> Vec<Origin> {
        let mut ids: Vec<_> =
            assumptions.iter().filter_map(|&bit| self.search.origin_of(bit)).collect();
        ids.sort_unstable();
        let whole =
            |&rule| Origin { cause: Cause::Rule { rule, mark: None }, places: Default::default() };
        let instances = ids.into_iter().map(|id| &self.model.origins[id.index()]).filter(|origin| {
            !matches!(origin.cause, Cause::Rule { rule, .. } if self.built_in.contains(&rule))
        });
        self.built_in.iter().map(whole).chain(instances.cloned()).collect()
    }

    /// Rules that clash with what is `supposed`, with none to spare; or else finds a solution.
    pub fn clash(&mut self, supposed: &[Bit]) -> Result<Option<Vec<Origin>>, Stop> {
        if self.search.solve(&[supposed, &self.selectors].concat(), self.budget, None)?
            == Outcome::Satisfied
        {
            return Ok(None);
        }
        let core = self.search.core();
        let needed = self.shrink(supposed, core, None)?;
        Ok(Some(self.origins(&needed)))
    }

    /// Drops each of the `reasons` that isn't needed for a contradiction with what is `supposed`.
    /// One whose need isn't settled within so many `conflicts` stays.
    pub fn shrink(
        &mut self,
        supposed: &[Bit],
        mut reasons: Vec<Bit>,
        conflicts: Option<u64>,
    ) -> Result<Vec<Bit>, Stop> {
        reasons.retain(|bit| !supposed.contains(bit));
        let mut needed = Vec::new();
        while let Some(doubted) = reasons.pop() {
            self.budget.check()?;
            match self.search.solve(
                &[supposed, &needed, &reasons].concat(),
                self.budget,
                conflicts,
            )? {
                Outcome::Unsatisfiable => {
                    let core = rustc_hash::FxHashSet::from_iter(self.search.core());
                    reasons.retain(|bit| core.contains(bit));
                }
                _ => needed.push(doubted),
            }
        }
        Ok(needed)
    }

    /// Reads `[LAYER:]PLACE=VALUE`, where a place is a cell or two neighbours with `-` between.
    pub fn supposition(&self, text: &str) -> Result<(Fact, Vec<Bit>), Diagnostic> {
        let hint = "write a place and a value, as in `r3c4=5`, `r3c4=yes`, `r1c1-r1c2=no` or `digit:r3c4=5`";
        let refuse = |message: String| Diagnostic::new(message).hint(hint);
        let (subject, answer) =
            text.split_once('=').ok_or_else(|| refuse(format!("`{text}` has no `=`")))?;
        let (layer, place) = subject
            .split_once(':')
            .map_or((None, subject), |(layer, place)| (Some(layer.trim()), place));
        let spot = read_spot(&self.puzzle.board, place.trim())
            .ok_or_else(|| refuse(format!("`{place}` is not a cell, or two neighbouring cells")))?;
        // A link and the edge that it crosses go by the same two cells.
        let is_here = |place: &Place| {
            *place == spot
                || spot.kind == PlaceKind::Link && *place == Place { kind: PlaceKind::Edge, ..spot }
        };
        let is_named = |id: LayerId| {
            layer.is_none_or(|name| self.puzzle.program.layers[id.index()].name == name)
        };
        let unknown =
            self.unknowns.iter().filter(|unknown| is_named(unknown.layer)).find(|unknown| {
                !matches!(unknown.question, Question::Part { .. })
                    && unknown.question.places().iter().any(is_here)
            });
        let unknown =
            unknown.ok_or_else(|| refuse(format!("there is no value to find at `{subject}`")))?;
        let found = match unknown.question {
            Question::Digit { place: Some(place), .. } => {
                self.wide_value(unknown.layer, place, answer.trim())
            }
            _ => (unknown.options.iter().find(|(_, value)| self.is_spelt(value, answer.trim())))
                .map(|(bit, value)| (unknown.question.clone(), value.clone(), vec![*bit])),
        };
        let (question, value, bits) = found
            .ok_or_else(|| refuse(format!("`{answer}` is not one of the values of `{subject}`")))?;
        Ok((Fact { layer: unknown.layer, question, value, holds: true }, bits))
    }

    fn wide_value(
        &self,
        layer: LayerId,
        place: Place,
        answer: &str,
    ) -> Option<(Question, Value, Vec<Bit>)> {
        let LayerEncoding::Values(values) = &self.model.layers[layer.index()] else { return None };
        let ValueEncoding::Binary { low, digits } =
            &values[self.puzzle.board.layers[layer.index()].position(place)?]
        else {
            return None;
        };
        let number: i64 = answer.parse().ok()?;
        let above = number.checked_sub(*low).filter(|above| above >> digits.len() == 0)?;
        let bits = digits
            .iter()
            .enumerate()
            .map(|(power, digit)| digit.negated_if(above >> power & 1 == 0));
        Some((Question::Value(Some(place)), Value::Number(number), bits.collect()))
    }

    fn is_spelt(&self, value: &Value, text: &str) -> bool {
        match *value {
            Value::Truth(true) => matches!(text, "yes" | "true"),
            Value::Truth(false) => matches!(text, "no" | "false"),
            Value::Symbol(symbol) => self.puzzle.program.symbols[symbol.index()] == text,
            Value::Number(number) => match self
                .puzzle
                .board
                .alphabet
                .iter()
                .position(|letter| letter.to_string() == text)
            {
                Some(index) => index as i64 + 1 == number,
                None => text.parse() == Ok(number),
            },
            _ => false,
        }
    }
}
