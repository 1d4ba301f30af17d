//! What the rules mean: moves, their effects and the end of the game, by the evaluator alone.

use std::rc::Rc;

use puz_base::budget::Budget;
use puz_base::source::{Failure, Span};
use puz_engine::game::moving::Layout;
use puz_language::board::{Place, Value};
use puz_language::eval::Evaluator;
use puz_language::program::{Expression, ExpressionKind, Game, Over, Pick, Step, SymbolId};
use puz_language::puzzle::Puzzle;
use rustc_hash::FxHashSet;

use super::sites::Sites;
use crate::lower::game::{Change, Ending, Move, defined};

/// Holds the stones, but not whose turn it is.
pub struct Referee<'a> {
    pub puzzle: &'a Puzzle,
    pub rules: &'a Game,
    pub sites: Rc<Sites>,
    pub budget: Budget,
    evaluator: Evaluator<'a>,
    /// By site.
    owners: Vec<SymbolId>,
    /// If there is a list, each move that a condition refuses is added, with that condition.
    pub refused: Option<Vec<(Move, Span)>>,
}

/// A move as far as it has been chosen, and what it has done.
#[derive(Clone)]
pub struct Trail {
    pub play: Move,
    /// In order. A place may change several times.
    pub changes: Vec<Change>,
    pub again: bool,
}

/// Which moves to go through, and what to do with each.
pub struct Visitor<'v> {
    /// Is asked after each choice.
    pub is_wanted: &'v dyn Fn(&Move) -> bool,
    /// Says whether that was enough.
    pub visit: &'v mut dyn FnMut(&Trail) -> bool,
}

impl<'a> Referee<'a> {
    /// Starts with an empty board.
    pub fn new(puzzle: &'a Puzzle, rules: &'a Game, sites: Rc<Sites>, budget: &Budget) -> Self {
        let Puzzle { program, board, .. } = puzzle;
        let nobody = vec![rules.nobody; board.height * board.width];
        let evaluator =
            Evaluator::new(program, board, budget).with_position(nobody, rules.players[0]);
        let owners = vec![rules.nobody; sites.places.len()];
        Referee { puzzle, rules, sites, budget: budget.clone(), evaluator, owners, refused: None }
    }

    /// The evaluator, with `mover` standing for this player.
    pub fn evaluator_for(&mut self, player: usize) -> &Evaluator<'a> {
        self.evaluator.set_mover(self.rules.players[player]);
        &self.evaluator
    }

    /// Nothing if the place can hold no stone.
    pub fn owner(&self, place: Place) -> Option<SymbolId> {
        self.sites.index(place).map(|site| self.owners[site as usize])
    }

    pub fn set(&mut self, place: Place, owner: SymbolId) {
        if let Some(site) = self.sites.index(place) {
            self.owners[site as usize] = owner;
            self.evaluator.set_owner_at(place, owner);
        }
    }

    pub fn stones(&self) -> impl Iterator<Item = (Place, SymbolId)> {
        let all = self.sites.places.iter().copied().zip(self.owners.iter().copied());
        all.filter(|&(_, owner)| owner != self.rules.nobody)
    }

    /// The stones as the engine holds them.
    pub fn words(&self, turn: usize) -> Vec<u64> {
        let layout = self.sites.layout();
        let mut words = vec![0; layout.words()];
        for (site, &owner) in (0..).zip(&self.owners) {
            layout.set_state(&mut words, site, self.sites.state(owner).unwrap_or(0));
        }
        if turn == 1 {
            Layout::pass_turn(&mut words);
        }
        words
    }

    pub fn load(&mut self, words: &[u64]) {
        let layout = self.sites.layout();
        for site in 0..self.owners.len() {
            let owner = self.sites.owners[layout.state(words, site as u32)];
            if owner != self.owners[site] {
                self.set(self.sites.places[site], owner);
            }
        }
    }

    /// Goes through a player's moves of some kinds, and says whether the visitor had enough. Of
    /// those that are written alike, it sees the first. A pass is not among them.
    pub fn each_move(
        &mut self,
        player: usize,
        kinds: impl Iterator<Item = usize>,
        visitor: Visitor,
    ) -> Result<bool, Failure> {
        let (rules, mut seen) = (self.rules, FxHashSet::default());
        let visit =
            &mut |trail: &Trail| seen.insert(trail.play.parts(rules)) && (visitor.visit)(trail);
        let mut visitor = Visitor { is_wanted: visitor.is_wanted, visit };
        self.evaluator_for(player);
        for kind in kinds {
            let play = Move { kind: Some(kind), ..Move::pass() };
            let mut trail = Trail { play, changes: Vec::new(), again: false };
            if self.follow(&rules.moves[kind].steps, &mut trail, &mut visitor)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_move(&mut self, player: usize) -> Result<bool, Failure> {
        let visitor = Visitor { is_wanted: &|_| true, visit: &mut |_| true };
        self.each_move(player, 0..self.rules.moves.len(), visitor)
    }

    pub fn must_pass(&mut self, player: usize) -> Result<bool, Failure> {
        Ok(self.rules.passes && !self.has_move(player)? && self.has_move(1 - player)?)
    }

    pub fn legal_moves(&mut self, player: usize) -> Result<Vec<Move>, Failure> {
        let mut moves = Vec::new();
        let visit = &mut |trail: &Trail| {
            moves.push(trail.play.clone());
            false
        };
        self.each_move(player, 0..self.rules.moves.len(), Visitor { is_wanted: &|_| true, visit })?;
        if moves.is_empty() && self.must_pass(player)? {
            moves.push(Move::pass());
        }
        Ok(moves)
    }

    /// Makes a move that the rules allow, and gives what it did.
    pub fn play(&mut self, player: usize, play: &Move) -> Result<Trail, Failure> {
        let mut made = Trail { play: Move::pass(), changes: Vec::new(), again: false };
        let is_wanted = &|begun: &Move| play.picks.starts_with(&begun.picks);
        let visit = &mut |trail: &Trail| {
            made = trail.clone();
            true
        };
        let is_found =
            self.each_move(player, play.kind.into_iter(), Visitor { is_wanted, visit })?;
        assert!(is_found || play.kind.is_none(), "only a legal move is played");
        made.changes.iter().for_each(|change| self.set(change.place, change.after));
        Ok(made)
    }

    pub fn take_back(&mut self, changes: &[Change]) {
        changes.iter().rev().for_each(|change| self.set(change.place, change.before));
    }

    /// Leaves the board and the trail as it found them.
    fn follow(
        &mut self,
        steps: &[Step],
        trail: &mut Trail,
        visitor: &mut Visitor,
    ) -> Result<bool, Failure> {
        let Some((step, rest)) = steps.split_first() else { return Ok((visitor.visit)(trail)) };
        let (picks, done, again) = (&trail.play.picks, trail.changes.len(), trail.again);
        match step {
            Step::Choose(pick, list) => return self.choose(*pick, list, rest, trail, visitor),
            Step::Require(condition) if !self.evaluator.holds(condition, picks)? => {
                if let Some(refused) = &mut self.refused {
                    let fails = |part: &&Expression| self.evaluator.holds(part, picks) == Ok(false);
                    let part = match &condition.kind {
                        ExpressionKind::And(parts) => parts.iter().find(fails),
                        _ => None,
                    };
                    refused.push((trail.play.clone(), part.unwrap_or(condition).span));
                }
                return Ok(false);
            }

            Step::Require(_) => {}
            Step::Again(condition) => trail.again |= self.evaluator.holds(condition, picks)?,
            Step::Slide => {
                let [from, to] = [0, 1].map(|end| picks[end].as_place());
                let stone = from.and_then(|from| self.owner(from)).unwrap_or(self.rules.nobody);
                self.change(from, Over::Anything, self.rules.nobody, trail);
                self.change(to, Over::Anything, stone, trail);
            }
            Step::Change { over, stone, places } => {
                let (stone, places) = (self.value(stone, picks)?, self.value(places, picks)?);
                if let (Some(Value::Symbol(stone)), Some(places)) = (stone, places) {
                    self.change(places.flat_places(), *over, stone, trail);
                }
            }
        }
        let is_enough = self.follow(rest, trail, visitor);
        self.take_back(&trail.changes[done..]);
        trail.changes.truncate(done);
        trail.again = again;
        is_enough
    }

    fn choose(
        &mut self,
        pick: Pick,
        list: &Expression,
        rest: &[Step],
        trail: &mut Trail,
        visitor: &mut Visitor,
    ) -> Result<bool, Failure> {
        self.budget.check()?;
        let list = self.value(list, &trail.play.picks)?;
        for item in list.iter().flat_map(Value::as_list).flat_map(|list| list.iter()) {
            if !self.is_on_offer(pick, item, &trail.play.picks) {
                continue;
            }
            trail.play.picks.push(item.clone());
            let is_wanted = (visitor.is_wanted)(&trail.play);
            let is_enough = if is_wanted { self.follow(rest, trail, visitor) } else { Ok(false) };
            trail.play.picks.pop();
            if is_enough? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_on_offer(&self, pick: Pick, item: &Value, earlier: &[Value]) -> bool {
        let nobody = self.rules.nobody;
        if pick == Pick::Stone {
            return matches!(item, Value::Symbol(stone) if *stone != nobody);
        }
        let fits = |place: &Place| match (pick, self.owner(*place)) {
            (_, None) => false,
            (Pick::Onto, Some(owner)) => owner == nobody,
            (Pick::From, Some(owner)) => owner != nobody,
            _ => pick != Pick::To || earlier.last() != Some(item),
        };
        let places = item.flat_places();
        !places.is_empty() && places.iter().all(fits)
    }

    fn change(
        &mut self,
        places: impl IntoIterator<Item = Place>,
        over: Over,
        after: SymbolId,
        trail: &mut Trail,
    ) {
        for place in places {
            let Some(before) = self.owner(place).filter(|&before| before != after) else {
                continue;
            };
            if over == Over::Anything || (over == Over::Empty) == (before == self.rules.nobody) {
                self.set(place, after);
                trail.changes.push(Change { place, before, after });
            }
        }
    }

    fn value(&self, of: &Expression, locals: &[Value]) -> Result<Option<Value>, Failure> {
        defined(self.evaluator.evaluate(of, locals))
    }

    pub fn score(&mut self, player: usize) -> Result<Option<i64>, Failure> {
        let (puzzle, Some(score)) = (self.puzzle, &self.rules.score) else { return Ok(None) };
        let points = self.evaluator_for(player).evaluate(&score.points, &[]);
        Ok(points.map_err(|fault| fault.failure(&puzzle.program, &puzzle.board))?.as_number())
    }

    pub fn scores(&mut self) -> Result<Option<[i64; 2]>, Failure> {
        Ok(self.score(0)?.zip(self.score(1)?).map(<[i64; 2]>::from))
    }

    /// Whether the game is over, after a move of `last` if there was one, with `next` to move.
    pub fn judge(&mut self, last: Option<usize>, next: usize) -> Result<Option<Ending>, Failure> {
        let mut ending = last.map(|last| self.first_outcome(last, false)).transpose()?.flatten();
        if ending.is_none() && !self.has_move(next)? && !self.must_pass(next)? {
            ending = self.first_outcome(next, true)?;
            if ending.is_none() {
                let scores = self.scores()?;
                let winner = scores.filter(|[a, b]| a != b).map(|[a, b]| usize::from(b > a));
                let is_full = !self.owners.contains(&self.rules.nobody);
                ending = Some(Ending { rule: None, winner, scores, is_full });
            }
        }
        Ok(ending)
    }

    fn first_outcome(&mut self, mover: usize, when_stuck: bool) -> Result<Option<Ending>, Failure> {
        let (rules, is_full) = (self.rules, !self.owners.contains(&self.rules.nobody));
        let evaluator = self.evaluator_for(mover);
        for (index, outcome) in rules.outcomes.iter().enumerate() {
            if outcome.when_stuck == when_stuck && evaluator.holds(&outcome.condition, &[])? {
                let winner = rules.winner(outcome, mover);
                return Ok(Some(Ending { rule: Some(index), winner, scores: None, is_full }));
            }
        }
        Ok(None)
    }
}
