//! The players of a game, its start, its score and its outcomes.

use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Span};

use super::Checker;
use super::move_rule::{move_rule, some_places};
use super::precedence::{Said, key};
use crate::check::build::literal;
use crate::check::load::are_beside;
use crate::check::names::Names;
use crate::check::names::suggest::needs_players;
use crate::check::terms::scope::Scope;
use crate::check::{Checked, Typer};
use crate::program::{
    Builtin, ExpressionKind, Game, Literal, OutcomeRule, Role, Score, Start, SymbolId, Type,
    Verdict,
};
use crate::syntax::tree::{self, Name, Statement};

/// An outcome with its file and its statement.
type WrittenOutcome<'a> = (usize, Span, &'a tree::Outcome);

impl<'a> Checker<'a> {
    pub(super) fn game(&mut self, standing: &[Said<'a>]) {
        let players = standing.iter().find_map(|said| match said.statement {
            Statement::Players(names) => Some((names, said.span)),
            _ => None,
        });
        let (Some((names, span)), Some(nobody)) = (players, self.names.nobody) else {
            return self.refuse_game_without_players();
        };
        let Some(players) = self.attempt(|typer| two_players(typer.names, names, span)) else {
            return;
        };
        let mut game = Game {
            players,
            nobody,
            start: Vec::new(),
            to_move: None,
            moves: Vec::new(),
            passes: false,
            outcomes: Vec::new(),
            score: None,
        };
        // A file's moves replace all those of the files that it uses, and so does its start.
        let stands = |file: usize, statement: &'a Statement| {
            standing.iter().any(|it| it.file == file && key(it.statement) == key(statement))
        };
        let mut has_move = false;
        for (file, span, statement) in self.names.statements() {
            game.passes |= matches!(statement, Statement::ForcedPass);
            has_move |= matches!(statement, Statement::Move(_));
            if is_of_play(statement) && stands(file, statement) {
                self.attempt(|typer| add(typer, Said { file, span, statement }, &mut game));
            }
        }
        if !has_move {
            let error = Diagnostic::at(span, "this game doesn't say where a player may move");
            self.errors.add(error.hint("add `move c in cells where empty`"));
        }
        let written = self.attempt(|typer| outcomes_in_order(typer.names)).unwrap_or_default();
        let check = |written| self.attempt(|typer| outcome(typer, written, players));
        game.outcomes = written.into_iter().filter_map(check).collect();
        self.program.game = (!game.moves.is_empty()).then_some(game);
    }

    fn refuse_game_without_players(&mut self) {
        let first = self.names.statements().find_map(|(_, span, statement)| match statement {
            Statement::Move(_) => Some(("move", span)),
            Statement::Moves(_) => Some(("moves", span)),
            Statement::Start(..) => Some(("start", span)),
            Statement::ForcedPass => Some(("pass", span)),
            Statement::Score(..) => Some(("score", span)),
            Statement::ToMove(player) => Some((player.text.as_str(), span)),
            Statement::Outcome(outcome) => Some(match outcome.verdict {
                Verdict::Win => ("win", span),
                Verdict::Lose => ("lose", span),
                Verdict::Tie => ("tie", span),
            }),
            _ => None,
        });
        if let Some((word, span)) = first {
            let first_word = Span { end: span.start + word.len() as u32, ..span };
            self.errors.add(needs_players(word, first_word));
        }
    }

    /// A game is played by its moves and outcomes alone, so a layer or a rule would be ignored.
    pub(super) fn refuse_puzzle_in_game(&mut self) {
        if self.program.game.is_none() || !self.errors.is_empty() {
            return;
        }
        let mut rules = self.program.rules.iter();
        let error = if let Some(&(_, span, _)) = self.names.layers.first() {
            Diagnostic::at(span, "a game has nothing to find, so this layer has no effect")
                .hint("what stands on a cell is `c.owner`; for a puzzle, remove the game")
        } else if let Some(rule) = rules.find(|rule| rule.role != Role::Requirement) {
            Diagnostic::at(rule.span, "this has no effect in a game").hint(
                "say where a player may move after the colon of `move c in …:`, or end the game \
                 with `win`, `lose` or `tie`",
            )
        } else {
            return;
        };
        self.errors.add(self.names.blame_use(error));
    }
}

/// The library's come first, and a used file's before its user's. The first that holds decides, so
/// two files that are only used beside each other must agree on the verdict.
fn outcomes_in_order<'a>(names: &Names<'a>) -> Checked<Vec<WrittenOutcome<'a>>> {
    let outcomes = names.statements().filter_map(|(file, span, statement)| match statement {
        Statement::Outcome(outcome) => Some((file, span, outcome)),
        _ => None,
    });
    let mut outcomes = Vec::from_iter(outcomes);
    outcomes.order_by_key(|&(file, ..)| !names.files[file].built_in);
    let verdict = |outcome: &'a tree::Outcome| {
        (outcome.verdict, outcome.player.as_ref().map(|player| &player.text))
    };
    for (index, &(file, span, outcome)) in outcomes.iter().enumerate() {
        let earlier_files = &outcomes[..outcomes[..index].partition_point(|it| it.0 != file)];
        let rival = earlier_files.iter().find(|&&(other_file, _, other)| {
            are_beside(names.files, file, other_file)
                && names.files[file].built_in == names.files[other_file].built_in
                && outcome.when_stuck == other.when_stuck
                && verdict(outcome) != verdict(other)
        });
        if let Some(&(_, rival, _)) = rival {
            let error = Diagnostic::at(span, "two files end the game, and neither uses the other")
                .related(rival, "the other ends it here")
                .hint("let one of them use the other, whose outcomes are then tried first");
            return Err(names.blame_use(error));
        }
    }
    Ok(outcomes)
}

fn two_players(names: &Names, players: &[Name], span: Span) -> Checked<[SymbolId; 2]> {
    match players {
        [one, other] if one.text != other.text && players.iter().all(|it| it.text != "nobody") => {
            Ok([names.symbol(&one.text, one.span)?, names.symbol(&other.text, other.span)?])
        }
        _ => Err(Diagnostic::at(span, "a game has two players").hint("write `players X, O`")),
    }
}

fn is_of_play(statement: &Statement) -> bool {
    use Statement::{Move, Score, Start, ToMove};
    matches!(statement, Move(_) | Start(..) | Score(..) | ToMove(_))
}

fn add<'a>(typer: &mut Typer<'a>, said: Said<'a>, game: &mut Game) -> Checked<()> {
    let scope = &mut Scope::new(said.file);
    match said.statement {
        Statement::Move(rule) => game.moves.push(move_rule(typer, rule, said, game.nobody)?),
        Statement::Start(name, places) => {
            let stone = typer.names.symbol(&name.text, name.span)?;
            if stone == game.nobody {
                return Err(Diagnostic::at(name.span, "a place is empty unless `start` fills it")
                    .hint("leave it out of the other lists: `start X on cells - [r1c1]`"));
            }
            let places = some_places(typer, places, scope)?;
            if places.reads_unknowns {
                return Err(Diagnostic::at(places.span, "the start can't depend on the position")
                    .hint("use only the board, its clues and parameters here"));
            }
            game.start.push(Start { stone, places });
        }
        Statement::Score(sentence, points) => {
            let points = typer.term_of(points, &Type::Number, scope)?;
            let is_own = |kind: &ExpressionKind| {
                matches!(kind, ExpressionKind::Builtin(Builtin::Mover | Builtin::Opponent, _))
            };
            if points.find_inside(&typer.definitions.checked, is_own).is_none() {
                return Err(Diagnostic::at(points.span, "this score is the same for both players")
                    .hint("give the points of `mover`, as `count(cells where owner == mover)`"));
            }
            game.score = Some(Score { sentence: sentence.text.clone(), points });
        }
        Statement::ToMove(name) => {
            let player = player(typer.names, name, game.players)?;
            game.to_move = Some(usize::from(player == game.players[1]));
        }
        _ => {}
    }
    Ok(())
}

fn player(names: &Names, name: &Name, players: [SymbolId; 2]) -> Checked<SymbolId> {
    let symbol = names.symbols.get(&*name.text).copied();
    symbol.filter(|symbol| players.contains(symbol)).ok_or_else(|| {
        let [one, other] = players.map(|player| names.symbol_names[player.index()]);
        Diagnostic::at(name.span, format!("`{}` is no player", name.text))
            .hint(format!("the players are `{one}` and `{other}`"))
    })
}

fn outcome<'a>(
    typer: &mut Typer<'a>,
    (file, span, outcome): WrittenOutcome<'a>,
    players: [SymbolId; 2],
) -> Checked<OutcomeRule> {
    let player = outcome.player.as_ref().map(|name| match outcome.verdict {
        Verdict::Tie => Err(Diagnostic::at(name.span, "a tie is for both players")),
        _ => player(typer.names, name, players),
    });
    let player = player.transpose()?;
    let condition = match &outcome.condition {
        Some(condition) => typer.condition(condition, &mut Scope::new(file)).map_err(|error| {
            match condition.as_name() {
                Some("stuck") => error.hint("for a player with no move, write `when stuck`"),
                _ => error,
            }
        })?,
        None => literal(Literal::Truth(true), span),
    };
    let (sentence, when_stuck) = (outcome.sentence.text.clone(), outcome.when_stuck);
    Ok(OutcomeRule { sentence, verdict: outcome.verdict, player, when_stuck, condition, span })
}
