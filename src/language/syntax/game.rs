//! Builds the statements of a game.

use puz_base::source::Diagnostic;

use super::grammar::{Children, Pair, Rule};
use super::reader::{Parsed, Reader};
use super::tree::{self, Effect, MoveHead, Statement, Term, TermKind};
use crate::program::{PlaceName, Verdict};

impl Reader<'_> {
    pub fn move_rule(&self, mut children: Children) -> Parsed<tree::Move> {
        children.required(Rule::move_word);
        let sentence = children.optional(Rule::sentence).map(|sentence| self.text(sentence));
        let head = if let Some(slide) = children.optional(Rule::slide) {
            let mut ends = Children::of(slide);
            let from = self.binder(ends.required(Rule::offer))?;
            MoveHead::FromTo(from, self.binder(ends.required(Rule::offer))?)
        } else if let Some(offer) = children.optional(Rule::offer) {
            MoveHead::Onto(self.binder(offer)?)
        } else {
            MoveHead::Bare
        };
        let choice = children.optional(Rule::choice).map(|it| self.choice(it)).transpose()?;
        let (mut conditions, mut effects) = (Vec::new(), Vec::new());
        for part in children {
            match part.as_rule() {
                Rule::expression if effects.is_empty() => conditions.push(self.term(part)?),
                Rule::expression => {
                    let message = "a move's conditions come before its effects";
                    return Err(Diagnostic::at(self.span(&part), message)
                        .hint("to ask about the board after them, start this with `so that`"));
                }
                Rule::mapping => {
                    return Err(Diagnostic::at(self.span(&part), "a condition can't be a list")
                        .hint("write `every c in …:` or `some c in …:`"));
                }
                _ => effects.extend(self.effect(part)?),
            }
        }
        Ok(tree::Move { sentence, head, choice, conditions, effects })
    }

    fn choice(&self, pair: Pair) -> Parsed<tree::Binder> {
        self.binder(Children::of(pair).required(Rule::offer))
    }

    fn effect(&self, pair: Pair) -> Parsed<Option<Effect>> {
        let mut children = Children::of(pair.clone());
        Ok(Some(match pair.as_rule() {
            Rule::change => match children.required(Rule::change_word).as_str() {
                "removing" => Effect::Removing(self.value(children)?),
                "turning" => Effect::Turning(self.value(children)?),
                _ => Effect::Claiming(self.value(children)?),
            },
            Rule::placing => {
                let stone = self.term(children.required(Rule::expression))?;
                Effect::Placing(stone, self.value(children)?)
            }
            Rule::choice => Effect::Choosing(self.choice(pair)?),
            Rule::proviso => Effect::SoThat(self.value(children)?),
            Rule::again => Effect::Again(self.last_value(children)?),
            _ => return Ok(None),
        }))
    }

    pub fn outcome(&self, mut children: Children) -> Parsed<tree::Outcome> {
        let verdict = match children.required(Rule::verdict).as_str() {
            "win" => Verdict::Win,
            "lose" => Verdict::Lose,
            _ => Verdict::Tie,
        };
        let sentence = self.text(children.required(Rule::sentence));
        let player = children.optional(Rule::for_word).map(|_| children.required(Rule::name));
        let player = player.map(|name| self.name(name));
        let when_stuck = children.optional(Rule::when_stuck).is_some();
        let condition = self.last_value(children)?;
        Ok(tree::Outcome { verdict, sentence, player, when_stuck, condition })
    }

    pub fn game_setting(&self, pair: Pair) -> Parsed<Statement> {
        let mut children = Children::of(pair.clone());
        Ok(match pair.as_rule() {
            Rule::start => {
                let stone = self.name(children.required(Rule::name));
                match self.last_value(children)? {
                    Some(places) => Statement::Start(stone, places),
                    None => Statement::Start(stone, self.listed_cells(Children::of(pair))?),
                }
            }
            Rule::score => {
                let sentence = self.text(children.required(Rule::sentence));
                Statement::Score(sentence, self.value(children)?)
            }
            Rule::to_move => Statement::ToMove(self.name(children.required(Rule::name))),
            _ => Statement::ForcedPass,
        })
    }

    /// `r1c1 r2c2`, as the list that it stands for.
    fn listed_cells(&self, children: Children) -> Parsed<Term> {
        let term = |kind, span, height| Term { kind, span, height, bracketed: false };
        let cells = children.all(Rule::cell).map(|pair| {
            let cell = self.cell(&pair)?;
            Ok(term(TermKind::Cell(cell.row as i64, cell.column as i64), cell.span, 1))
        });
        let cells = cells.collect::<Parsed<Vec<_>>>()?;
        let span = cells[0].span.to(cells[cells.len() - 1].span);
        Ok(term(TermKind::List(cells), span, 2))
    }

    pub fn moves(&self, children: Children) -> Parsed<Statement> {
        let moves = children.all(Rule::played).map(|played| self.played(played));
        Ok(Statement::Moves(moves.collect::<Parsed<_>>()?))
    }

    fn played(&self, pair: Pair) -> Parsed<tree::Played> {
        let span = self.span(&pair);
        let (mut places, mut stones, mut joiner) = (Vec::new(), Vec::new(), None);
        for part in Children::of(pair) {
            match part.as_rule() {
                Rule::joiner => joiner = part.as_str().chars().next(),
                Rule::name => stones.push(self.name(part)),
                Rule::played_place => {
                    let mut inside = Children::of(part);
                    let cell = self.cell(&inside.required(Rule::cell))?;
                    let part = inside.optional(Rule::label).map(|label| label.as_str().into());
                    places.push(PlaceName { joiner, row: cell.row, column: cell.column, part });
                }
                _ => {}
            }
        }
        Ok(tree::Played { places, stones, span })
    }
}
