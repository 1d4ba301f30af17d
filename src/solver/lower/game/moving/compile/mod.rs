//! Compiles a game's rules for the engine, by partial evaluation.
//!
//! Each expression is worked out with everything known but the stones, once for each player and
//! each choice of places. What remains is a circuit of tests on the stones. A condition that can't
//! be compiled becomes one question to the evaluator, and a kind of move whose lists can't be is
//! listed by it. Neither slows any other rule.

mod builtin;
mod expression;
mod graph;
mod list;
mod moves;
mod partial;

use expression::Reads;
use moves::Choices;
pub use moves::are_written_alike;
use partial::Guarded;
use puz_base::budget::{Budget, Stop};
use puz_base::source::Diagnostic;
use puz_engine::game::moving::{Action, Bit, MoveId, Player, Rules, Score};
use puz_language::board::Value;
use puz_language::eval::Evaluator;
use puz_language::program::{Expression, Game};
use puz_language::puzzle::Puzzle;
use rustc_hash::FxHashMap;

use super::referee::Referee;
use super::sites::Sites;
use crate::lower::game::Move;

/// The steps that one rule may take for one player. Past that, asking move by move is cheaper.
const MOST_WORK: usize = 4_000_000;
/// Joining so many parts of a circuit is about as much work as one step.
const PARTS_IN_A_STEP: usize = 4;
const STEPS_BETWEEN_CHECKS: usize = 1 << 12;

pub struct Compiled<'a> {
    pub rules: Rules,
    pub questions: Vec<Question<'a>>,
    /// The rules that need the evaluator, in words.
    pub asked: Vec<String>,
    /// Why a kind of move can be made in no position at all, if that is plainly a slip.
    pub slip: Option<Diagnostic>,
    /// The kinds of move that the evaluator lists.
    asked_kinds: Vec<usize>,
    choices: Choices,
}

/// A condition that only the evaluator can decide.
pub struct Question<'a> {
    pub condition: &'a Expression,
    pub locals: Vec<Value>,
    pub player: usize,
}

/// Compiles for one player. Every method gives `None` for what it can't compile.
struct Compiler<'a, 'c> {
    puzzle: &'a Puzzle,
    game: &'a Game,
    sites: &'c Sites,
    budget: &'c Budget,
    /// It knows who moves, and is only asked what doesn't depend on the stones.
    evaluator: &'c Evaluator<'a>,
    player: usize,
    out: &'c mut Compiled<'a>,
    reads: FxHashMap<*const Expression, Reads>,
    /// By an expression and the locals that it reads.
    memo: FxHashMap<(*const Expression, Vec<Value>), Option<Guarded>>,
    actions: FxHashMap<Action, u32>,
    work: usize,
    depth: usize,
}

impl Compiled<'_> {
    pub fn named(&self, play: MoveId) -> Move {
        self.choices.named(play)
    }
}

pub fn compile<'a>(mut referee: Referee<'a>) -> Result<Compiled<'a>, Stop> {
    let (puzzle, game) = (referee.puzzle, referee.rules);
    let (sites, budget) = (referee.sites.clone(), referee.budget.clone());
    let rules = Rules::new(sites.layout(), game.passes, game.stones_stay());
    let (questions, asked, slip, asked_kinds, choices) = Default::default();
    let mut out = Compiled { rules, questions, asked, slip, asked_kinds, choices };
    for player in 0..2 {
        let (reads, memo, actions, work, depth) = Default::default();
        let mut compiler = Compiler {
            puzzle,
            game,
            sites: &sites,
            budget: &budget,
            evaluator: referee.evaluator_for(player),
            player,
            out: &mut out,
            reads,
            memo,
            actions,
            work,
            depth,
        };
        let compiled = compiler.player();
        out.rules.players[player] = compiled;
        budget.check()?;
    }
    Ok(out)
}

impl<'a> Compiler<'a, '_> {
    fn player(&mut self) -> Player {
        let game = self.game;
        let mut player = Player { branches: self.moves(), ..Player::default() };
        for outcome in &game.outcomes {
            let condition = &outcome.condition;
            let holds =
                self.rule(format!("\"{}\"", outcome.sentence), |this| this.truth(condition, &[]));
            let holds = holds.unwrap_or_else(|| self.ask(condition, Vec::new()));
            let list = if outcome.when_stuck { &mut player.stuck } else { &mut player.outcomes };
            list.extend((holds != Bit::FALSE).then(|| (holds, game.winner(outcome, self.player))));
        }
        player.score = game.score.as_ref().map(|score| {
            let sum = self.rule(format!("\"{}\"", score.sentence), |this| {
                let points = this.value(&score.points, &[]).filter(|it| it.defined == Bit::TRUE)?;
                let points = this.linear(&points.value)?;
                Some(this.out.rules.circuit.sum(&points))
            });
            sum.map_or(Score::Asked, Score::Sum)
        });
        player
    }

    /// Gives one rule its allowance of work, and notes its name if it needs the evaluator.
    fn rule<T>(&mut self, name: String, compile: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let questions = self.out.questions.len();
        self.work = 0;
        let compiled = compile(self);
        let is_asked = compiled.is_none() || self.out.questions.len() > questions;
        if is_asked && !self.out.asked.contains(&name) {
            self.out.asked.push(name);
        }
        compiled
    }

    fn ask(&mut self, condition: &'a Expression, locals: Vec<Value>) -> Bit {
        self.out.questions.push(Question { condition, locals, player: self.player });
        self.out.rules.circuit.asked(self.out.questions.len() as u32 - 1)
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        let checks = self.work / STEPS_BETWEEN_CHECKS;
        let effort = std::mem::take(&mut self.circuit().effort) / PARTS_IN_A_STEP;
        self.work = self.work.saturating_add(work).saturating_add(effort);
        if self.work / STEPS_BETWEEN_CHECKS != checks && self.budget.check().is_err() {
            self.work = usize::MAX;
        }
        (self.work <= MOST_WORK).then_some(())
    }
}
