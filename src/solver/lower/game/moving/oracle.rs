//! Answers the engine by the evaluator, for the rules that didn't compile.

use std::cell::RefCell;

use puz_base::budget::Stop;
use puz_base::source::Failure;
use puz_engine::game::moving::{self, Layout, MoveId};
use rustc_hash::FxHashMap;

use super::compile::{Compiled, are_written_alike};
use super::referee::{Referee, Trail, Visitor};
use crate::lower::game::Move;

/// The moves that have been listed for the engine, by their numbers.
#[derive(Default)]
pub struct Listed {
    moves: Vec<Move>,
    numbers: FxHashMap<Move, u32>,
}

pub struct Oracle<'c, 'a> {
    pub compiled: &'c Compiled<'a>,
    pub referee: Referee<'a>,
    pub listed: &'c RefCell<Listed>,
    /// The engine knows no diagnostics, so one that stops it waits here.
    pub failure: Option<Failure>,
}

impl Listed {
    /// The move that the engine knows by a number.
    pub fn named(&self, compiled: &Compiled, play: MoveId) -> Move {
        let own = (play as usize).checked_sub(compiled.rules.moves.len());
        own.map_or_else(|| compiled.named(play), |own| self.moves[own].clone())
    }
}

impl<'a> Oracle<'_, 'a> {
    fn attempt<T>(
        &mut self,
        position: &[u64],
        work: impl FnOnce(&mut Referee<'a>) -> Result<T, Failure>,
    ) -> Result<T, Stop> {
        self.referee.load(position);
        work(&mut self.referee).map_err(|failure| match failure {
            Failure::Stopped(stop) => stop,
            invalid => {
                self.failure = Some(invalid);
                Stop::Interrupted
            }
        })
    }
}

impl moving::Oracle for Oracle<'_, '_> {
    fn holds(&mut self, question: u32, position: &[u64]) -> Result<bool, Stop> {
        let compiled = self.compiled;
        let question = &compiled.questions[question as usize];
        self.attempt(position, |referee| {
            referee.evaluator_for(question.player).holds(question.condition, &question.locals)
        })
    }

    fn moves(&mut self, kind: u32, player: usize, position: &[u64]) -> Result<Vec<u32>, Stop> {
        let (rules, kind, listed) = (self.referee.rules, kind as usize, self.listed);
        let (Listed { moves, numbers }, mut found) = (&mut *listed.borrow_mut(), Vec::new());
        let visit = &mut |trail: &Trail| {
            if trail.play.kind == Some(kind) {
                found.push(*numbers.entry(trail.play.clone()).or_insert_with(|| {
                    moves.push(trail.play.clone());
                    moves.len() as u32 - 1
                }));
            }
            false
        };
        // A move of an earlier kind may hide one of these.
        let kinds =
            (0..=kind).filter(|&it| are_written_alike(&rules.moves[it], &rules.moves[kind]));
        let visitor = Visitor { is_wanted: &|_| true, visit };
        self.attempt(position, |referee| referee.each_move(player, kinds, visitor))?;
        Ok(found)
    }

    fn play(&mut self, play: u32, position: &mut [u64]) -> Result<bool, Stop> {
        let (play, player) =
            (self.listed.borrow().moves[play as usize].clone(), Layout::turn(position));
        let made = self.attempt(position, |referee| referee.play(player, &play))?;
        position.copy_from_slice(&self.referee.words(player));
        Ok(made.again)
    }

    fn score(&mut self, player: usize, position: &[u64]) -> Result<i64, Stop> {
        self.attempt(position, |referee| Ok(referee.score(player)?.unwrap_or(0)))
    }
}
