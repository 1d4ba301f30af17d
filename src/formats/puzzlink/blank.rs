//! In some genres puzz.link rejects an answer with nothing in it, which the rules themselves allow.

use puz_base::budget::Budget;
use puz_base::source::{Failure, Files};
use puz_language::board::{Filling, Solution, Value};
use puz_language::eval::Evaluator;
use puz_language::program::Role;
use puz_language::puzzle::Puzzle;

use super::layout::Blank;
use crate::draft::Draft;

/// Adds the rule that says so, where it makes a difference.
pub fn forbid(
    blank: Blank,
    draft: &mut Draft,
    files: &dyn Files,
    budget: &Budget,
) -> Result<(), Failure> {
    // On a blank grid a number that counts finds nothing, or all that is in sight.
    let in_sight = draft.height + draft.width - 1;
    let mut numbers = (draft.clues.iter().flat_map(|(_, picture)| &picture.tokens))
        .flat_map(|token| token.split(|it: char| !it.is_ascii_digit()))
        .filter_map(|number| number.parse::<usize>().ok());
    if (!blank.numbers_count || numbers.all(|number| number == 0 || number == in_sight))
        && let Some(puzzle) = draft.load(files, budget)?
        && solves(&puzzle, budget)?
    {
        draft.rules.push(blank.rule.into());
    }
    Ok(())
}

/// Whether the answer with nothing in it keeps the rules of one of those genres.
pub fn solves(Puzzle { program, board, .. }: &Puzzle, budget: &Budget) -> Result<bool, Failure> {
    let layers = board.layers.iter().map(|layer| {
        let nothing = layer.elsewhere.clone().unwrap_or(Value::Truth(false));
        Filling::Values(vec![nothing; layer.places.len()])
    });
    let blank = Solution { layers: layers.collect() };
    let broken =
        Evaluator::new(program, board, budget).with_solution(&blank).broken(Role::Rule, 1)?;
    Ok(broken.is_empty())
}
