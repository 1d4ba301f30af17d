//! Looks for an order of moves that gives a pictured position.
//!
//! It is a depth-first search that plays only the picture's stones, and remembers each set of
//! them that led nowhere. The question is NP-complete even for falling stones, so the search has a
//! fixed allowance of work, and may end without an answer.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure};
use puz_engine::game::Move;
use puz_language::program::{Game, Placing};
use puz_language::puzzle::Puzzle;
use rustc_hash::FxHashSet;

use super::Position;

/// How many moves may be tried, beyond a few for each stone.
const TRIES: usize = 4_000_000;
/// The same where each takes the evaluator over the whole board, times the board's size.
const EVALUATED_CELLS: usize = 4_000_000;

impl<'a> Position<'a> {
    /// Whether an order was found. Fails if there is none.
    pub fn can_be_reached(
        puzzle: &'a Puzzle,
        rules: &'a Game,
        rule: Placing<'a>,
        budget: &Budget,
    ) -> Result<bool, Failure> {
        let mut pictured = Position::pictured(puzzle, rules, rule, budget)?;
        let deciding = pictured.deciding_cells();
        let stones = pictured.stones().0;
        // Each player's stones, tried from the end, so that those that end the game come last.
        let hand_of = |player: usize| if rule.choices.is_some() { 0 } else { player };
        let mut hands = [Vec::new(), Vec::new()];
        for (number, &play) in stones.iter().enumerate() {
            hands[hand_of(play.stone as usize)].push((number, play));
        }
        let is_quiet = |play: Move| deciding.binary_search(&pictured.place(play)).is_err();
        hands.iter_mut().for_each(|hand| hand.order_by_key(|&(_, play)| is_quiet(play)));

        let mut position = Position::empty(puzzle, rules, rule, budget)?;
        let is_compiled = position.outcomes.iter().flatten().all(|outcome| outcome.test.is_some());
        let mut tries = match is_compiled {
            true => TRIES + 4 * stones.len(),
            false => EVALUATED_CELLS / position.stones.size(),
        };
        let mut played = vec![0u64; stones.len().div_ceil(64)];
        let flip = |played: &mut [u64], number: usize| played[number / 64] ^= 1 << (number % 64);
        let mut dead_ends = FxHashSet::<Vec<u64>>::default();
        // For each move made, where it stood in its hand. `untried` counts down through a hand.
        let (mut trail, mut untried) = (Vec::new(), hands[0].len());
        while trail.len() < stones.len() {
            let cost = if dead_ends.is_empty() { 1 } else { played.len() };
            let Some(left) = tries.checked_sub(cost) else { return Ok(false) };
            tries = left;
            let hand = hand_of(position.mover());
            let Some(at) = untried.checked_sub(1) else {
                budget.check()?;
                dead_ends.insert(played.clone());
                let Some((at, (number, play))) = trail.pop() else {
                    return Err(unreachable(puzzle, rules).into());
                };
                position.undo();
                flip(&mut played, number);
                hands[hand_of(position.mover())].insert(at, (number, play));
                untried = at;
                continue;
            };
            untried = at;
            let (number, play) = hands[hand][at];
            flip(&mut played, number);
            let is_last = trail.len() + 1 == stones.len();
            if !dead_ends.contains(&played) && position.try_move(play, is_last)? {
                trail.push((at, hands[hand].remove(at)));
                untried = hands[hand_of(position.mover())].len();
            } else {
                flip(&mut played, number);
            }
        }
        Ok(true)
    }

    /// Makes a move if it is legal, and doesn't end the game too soon.
    fn try_move(&mut self, play: Move, may_end: bool) -> Result<bool, Failure> {
        if !self.stones_for(play.cell)?.contains(&play.stone) {
            return Ok(false);
        }
        self.budget.check()?;
        self.play(play)?;
        let is_too_soon = self.ending.is_some() && !may_end;
        if is_too_soon {
            self.undo();
        }
        Ok(!is_too_soon)
    }
}

fn unreachable(puzzle: &Puzzle, rules: &Game) -> Diagnostic {
    let first = &puzzle.program.symbols[rules.players[0].index()];
    let span = puzzle.program.settings.clues.first().map(|picture| picture.span);
    Diagnostic { span, ..Diagnostic::new("no order of moves gives this position") }
        .related(rules.moves[0].span, "the rule for moves")
        .hint(format!(
            "{first} moves first, and in every order a move is illegal or the game ends too soon"
        ))
}
