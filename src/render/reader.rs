//! Works out the expressions of a drawing.

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::board::{Place, Solution, Value};
use puz_language::eval::{Evaluator, Fault};
use puz_language::program::{Expression, SymbolId};
use puz_language::puzzle::Puzzle;

pub struct Reader<'a> {
    pub puzzle: &'a Puzzle,
    /// Whether there is a solution or a position to read.
    pub knows_unknowns: bool,
    evaluator: Evaluator<'a>,
    budget: Budget,
}

impl<'a> Reader<'a> {
    pub fn of_board(puzzle: &'a Puzzle, budget: &Budget) -> Reader<'a> {
        let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, budget);
        Reader { puzzle, knows_unknowns: false, evaluator, budget: budget.clone() }
    }

    pub fn with_solution(self, solution: &'a Solution) -> Reader<'a> {
        Reader { evaluator: self.evaluator.with_solution(solution), knows_unknowns: true, ..self }
    }

    pub fn with_position(self, stones: &[(Place, SymbolId)], mover: SymbolId) -> Reader<'a> {
        let Puzzle { program, board, .. } = self.puzzle;
        let nobody = program.game.as_ref().map_or(mover, |game| game.nobody);
        let mut evaluator =
            self.evaluator.with_position(vec![nobody; board.height * board.width], mover);
        stones.iter().for_each(|&(place, stone)| evaluator.set_owner_at(place, stone));
        Reader { evaluator, knows_unknowns: true, ..self }
    }

    /// Gives nothing for what is undefined, which is simply not drawn.
    pub fn value(
        &self,
        expression: &Expression,
        locals: &[Value],
    ) -> Result<Option<Value>, Failure> {
        self.budget.check()?;
        match self.evaluator.evaluate(expression, locals) {
            Ok(Value::Absent) | Err(Fault::Undefined(_)) => Ok(None),
            Ok(value) => Ok(Some(value)),
            Err(Fault::Fatal(failure)) => Err(failure),
        }
    }
}
