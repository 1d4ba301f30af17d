//! `players`, `move`, and the outcomes of a game.

use super::scope::Scope;
use super::types::{cells, fit, list_of};
use super::{Checked, Checker};
use crate::program::{Game, MoveRule, OutcomeRule, SymbolId, Type, Verdict};
use crate::source::{Diagnostic, Span};
use crate::syntax::tree::{self, Name, Statement};

pub fn needs_players(word: &str, span: Span) -> Diagnostic {
    Diagnostic::at(span, format!("`{word}` belongs to a game, and there are no players"))
        .hint("add `players X, O`, or use a game: `use k-in-a-row`")
}

impl<'a> Checker<'a> {
    /// The outermost `players` and `move` hold.
    pub(super) fn game(&mut self) {
        let (mut players, mut moves, mut outcomes) = (None, None, Vec::new());
        for (file, span, statement) in self.statements() {
            let word = match statement {
                Statement::Players(names) => {
                    players = Some((names, span));
                    continue;
                }
                Statement::Move(rule) => {
                    moves = Some((rule, file, span));
                    "move"
                }
                Statement::Outcome(outcome) => {
                    outcomes.push((outcome, file, span));
                    match outcome.verdict {
                        Verdict::Win => "win",
                        Verdict::Lose => "lose",
                        Verdict::Tie => "tie",
                    }
                }
                Statement::Moves(_) => "moves",
                _ => continue,
            };
            if self.names.nobody.is_none() {
                let first_word = Span { end: span.start + word.len() as u32, ..span };
                return self.errors.add(needs_players(word, first_word));
            }
        }
        let (Some((names, span)), Some(nobody)) = (players, self.names.nobody) else { return };
        let Some(players) = self.attempt(|checker| checker.players(names, span)) else { return };
        let moves = self.attempt(|checker| match moves {
            Some((rule, file, span)) => checker.move_rule(rule, file, span),
            None => Err(Diagnostic::at(span, "this game doesn't say where a player may move")
                .hint("add `move c in cells where empty`")),
        });
        let outcomes = outcomes.into_iter().filter_map(|(outcome, file, span)| {
            self.attempt(|checker| checker.outcome(outcome, players, file, span))
        });
        let outcomes = outcomes.collect();
        self.program.game = moves.map(|moves| Game { players, nobody, moves, outcomes });
    }

    fn players(&self, names: &[Name], span: Span) -> Checked<[SymbolId; 2]> {
        match names {
            [one, other]
                if one.text != other.text && names.iter().all(|name| name.text != "nobody") =>
            {
                Ok([self.symbol(&one.text, one.span)?, self.symbol(&other.text, other.span)?])
            }
            _ => Err(Diagnostic::at(span, "a game has two players").hint("write `players X, O`")),
        }
    }

    fn move_rule(&mut self, rule: &'a tree::Move, file: usize, span: Span) -> Checked<MoveRule> {
        let scope = &mut Scope::new(file);
        let cells = fit(self.binder(&rule.cell, scope)?, &cells())?;
        let choices = rule
            .choice
            .as_ref()
            .map(|choice| fit(self.binder(choice, scope)?, &list_of(Type::Symbol)));
        let choices = choices.transpose()?;
        let condition =
            rule.condition.as_ref().map(|term| self.condition(term, scope)).transpose()?;
        Ok(MoveRule { cells, choices, condition, span })
    }

    fn outcome(
        &mut self,
        outcome: &'a tree::Outcome,
        players: [SymbolId; 2],
        file: usize,
        span: Span,
    ) -> Checked<OutcomeRule> {
        let player = outcome.player.as_ref().map(|name| {
            let symbol = self.names.symbols.get(&*name.text).copied();
            let [one, other] = players.map(|player| &self.program.symbols[player.index()]);
            match symbol.filter(|symbol| players.contains(symbol)) {
                _ if outcome.verdict == Verdict::Tie => {
                    Err(Diagnostic::at(name.span, "a tie is for both players"))
                }
                Some(player) => Ok(player),
                None => Err(Diagnostic::at(name.span, format!("`{}` is no player", name.text))
                    .hint(format!("the players are `{one}` and `{other}`"))),
            }
        });
        let player = player.transpose()?;
        let condition = self.condition(&outcome.condition, &mut Scope::new(file))?;
        let sentence = outcome.sentence.text.clone();
        Ok(OutcomeRule { sentence, verdict: outcome.verdict, player, condition, span })
    }
}
