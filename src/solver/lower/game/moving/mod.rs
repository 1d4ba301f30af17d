//! Games whose stones may move, be captured, turned or scored.
//!
//! The [`Referee`] gives the rules their meaning through the evaluator, and judges every move that
//! is made or printed. For the engine they are compiled to tests on bitboards, once, when it is
//! first needed. Whatever doesn't compile is put back to a referee as a question.

mod compile;
mod oracle;
mod reading;
mod referee;
mod sites;
mod start;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use compile::Compiled;
use oracle::Oracle;
use puz_base::budget::{Budget, Stop};
use puz_base::ordering::Order;
use puz_base::source::Failure;
use puz_engine::game::Strength;
use puz_engine::game::moving::{Machine, MoveId, Search};
use puz_language::board::{Place, Value};
use puz_language::program::{ExpressionKind, Game, Iteration, MoveUse, SymbolId};
use puz_language::puzzle::Puzzle;
use referee::Referee;
use rustc_hash::FxHashMap;
use sites::Sites;

use super::{Analysis, Change, Ending, Found, Made, Move, State};

const MOST_PLACES_CHECKED: usize = 100;

pub struct Position<'a> {
    referee: Referee<'a>,
    turn: usize,
    ending: Option<Ending>,
    history: Vec<Made>,
    compiled: Option<Rc<Compiled<'a>>>,
}

/// Turns the engine's number for a move into the move.
type Naming<'n> = &'n dyn Fn(MoveId) -> Move;

impl<'a> Position<'a> {
    pub fn new(puzzle: &'a Puzzle, rules: &'a Game, budget: &Budget) -> Result<Self, Failure> {
        let mut referee = Referee::new(puzzle, rules, Sites::new(puzzle, rules)?.into(), budget);
        referee.set_up()?;
        let turn = referee.first_mover();
        let ending = referee.judge((!puzzle.board.stones.is_empty()).then_some(1 - turn), turn)?;
        let mut position = Position { referee, turn, ending, history: Vec::new(), compiled: None };
        // The engine is never asked about a game that is over before it has begun.
        if ending.is_some() && puzzle.board.stones.is_empty() {
            position.refuse_slips()?;
        }
        Ok(position)
    }

    fn spare_referee(&self) -> Referee<'a> {
        let Referee { puzzle, rules, sites, budget, .. } = &self.referee;
        Referee::new(puzzle, rules, sites.clone(), budget)
    }

    fn compiled(&mut self) -> Result<Rc<Compiled<'a>>, Failure> {
        if let Some(compiled) = &self.compiled {
            return Ok(compiled.clone());
        }
        let compiled = Rc::new(compile::compile(self.spare_referee())?);
        match compiled.slip.clone() {
            Some(slip) => Err(slip.into()),
            None => Ok(self.compiled.insert(compiled).clone()),
        }
    }

    /// Compiling finds them, which takes too long for a check on a large board.
    fn refuse_slips(&mut self) -> Result<(), Failure> {
        if self.referee.sites.places.len() <= MOST_PLACES_CHECKED {
            self.compiled().map(drop)
        } else {
            Ok(())
        }
    }

    /// Puts a question to the engine, which is given this position.
    fn ask<T>(
        &mut self,
        question: impl FnOnce(Machine, Vec<u64>, Naming) -> Result<T, Stop>,
    ) -> Result<T, Failure> {
        let (compiled, listed) = (&*self.compiled()?, &RefCell::default());
        let mut oracle = Oracle { compiled, referee: self.spare_referee(), listed, failure: None };
        let machine = Machine::new(&compiled.rules, &mut oracle, &self.referee.budget);
        let naming = |play| listed.borrow().named(compiled, play);
        let answer = question(machine, self.referee.words(self.turn), &naming);
        oracle.failure.map_or(answer.map_err(Failure::from), Err)
    }

    /// Plays a line and takes it back, which would fail if the evaluator didn't allow it.
    fn confirm(&mut self, analysis: &Analysis) -> Result<(), Failure> {
        let (played, mut result) = (self.history.len(), Ok(()));
        for play in &analysis.line {
            result = result.and_then(|()| self.play(play));
        }
        (played..self.history.len()).for_each(|_| self.undo());
        result
    }
}

/// What some changes come to, in the order of their places.
fn net(changes: &[Change]) -> Vec<Change> {
    let mut changes = changes.to_vec();
    changes.order_by_key(|change| change.place);
    let runs = changes.chunk_by(|one, next| one.place == next.place);
    let merged = runs.map(|run| Change { after: run[run.len() - 1].after, ..run[0] });
    merged.filter(|change| change.before != change.after).collect()
}

impl State for Position<'_> {
    fn mover(&self) -> usize {
        self.turn
    }

    fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// For a rule of the form `some item in …`, the stones of the first item that makes it hold.
    fn deciding_places(&mut self) -> Vec<Place> {
        let rules = self.referee.rules;
        let outcome = self.ending.and_then(|ending| Some(&rules.outcomes[ending.rule?]));
        let Some(ExpressionKind::Iterate { how: Iteration::Some, list, body }) =
            outcome.filter(|outcome| !outcome.when_stuck).map(|outcome| &outcome.condition.kind)
        else {
            return Vec::new();
        };
        let last = self.history.last().map_or(1 - self.turn, |made| made.player);
        let evaluator = self.referee.evaluator_for(last);
        let items = evaluator.evaluate(list, &[]).unwrap_or(Value::Absent);
        let holds = |item: &&Value| evaluator.holds(body, std::slice::from_ref(item)) == Ok(true);
        let witness = items.as_list().and_then(|items| items.iter().find(holds));
        let mut places = witness.map(Value::flat_places).unwrap_or_default();
        places.retain(|&place| self.referee.owner(place).is_some_and(|it| it != rules.nobody));
        places.sort_unstable();
        places.dedup();
        places
    }

    fn scores(&mut self) -> Result<Option<[i64; 2]>, Failure> {
        self.referee.scores()
    }

    fn stones(&self) -> Vec<(Place, SymbolId)> {
        self.referee.stones().collect()
    }

    fn kinds(&self) -> &[SymbolId] {
        &self.referee.sites.owners[1..]
    }

    fn played(&self) -> usize {
        self.history.len()
    }

    fn made(&self, index: usize) -> Made {
        self.history[index].clone()
    }

    fn legal_moves(&mut self) -> Result<Vec<Move>, Failure> {
        if self.ending.is_some() { Ok(Vec::new()) } else { self.referee.legal_moves(self.turn) }
    }

    fn find(&mut self, written: &MoveUse) -> Result<Found, Failure> {
        self.read(written)
    }

    fn notation(&mut self) -> String {
        let Referee { puzzle, rules, .. } = self.referee;
        let moves = self.legal_moves().unwrap_or_default();
        match moves.get(moves.len() / 2).filter(|play| play.kind.is_some()) {
            Some(play) => format!("a move, such as `{}`", play.name(puzzle, rules)),
            None if rules.passes => "a move, or `pass` if there is none".into(),
            None => "a move".into(),
        }
    }

    fn play(&mut self, play: &Move) -> Result<(), Failure> {
        let player = self.turn;
        let trail = self.referee.play(player, play)?;
        let next = if trail.again { player } else { 1 - player };
        let ending = self.referee.judge(Some(player), next);
        self.ending = ending.inspect_err(|_| self.referee.take_back(&trail.changes))?;
        self.turn = next;
        self.history.push(Made { play: trail.play, player, changes: net(&trail.changes) });
        Ok(())
    }

    fn undo(&mut self) {
        if let Some(made) = self.history.pop() {
            self.referee.take_back(&made.changes);
            (self.turn, self.ending) = (made.player, None);
        }
    }

    fn is_reachable(&mut self) -> Result<bool, Failure> {
        self.refuse_slips()?;
        Ok(self.referee.puzzle.board.stones.is_empty() || self.referee.picture_is_start())
    }

    fn method(&mut self) -> Vec<String> {
        let asked = self.compiled.iter().flat_map(|compiled| &compiled.asked);
        let asked = asked.map(|rule| format!("evaluated but not compiled: {rule}"));
        std::iter::once("engine: game, on bitboards of moves".into()).chain(asked).collect()
    }

    fn count(&mut self, depth: usize, count: &mut u64) -> Result<(), Failure> {
        self.ask(|mut machine, start, _| machine.count(&start, depth, count))
    }

    fn solve(&mut self, strength: Strength) -> Result<Analysis, Failure> {
        let analysis = self.ask(|machine, start, naming| {
            Ok(Search::new(machine, start).solve(strength)?.map(naming))
        })?;
        self.confirm(&analysis).map(|()| analysis)
    }

    fn solve_moves(
        &mut self,
        moves: &mut [(Move, Option<Analysis>)],
        strength: Strength,
    ) -> Result<(), Failure> {
        self.ask(|machine, start, naming| {
            let mut search = Search::new(machine, start);
            let numbers =
                FxHashMap::from_iter(search.moves()?.into_iter().map(|it| (naming(it), it)));
            for (play, value) in moves {
                *value = Some(search.solve_move(numbers[play], strength)?.map(naming));
            }
            Ok(())
        })
    }

    fn choose(&mut self, time: Duration) -> Result<Move, Failure> {
        self.ask(|machine, start, naming| Search::new(machine, start).choose(time).map(naming))
    }
}
