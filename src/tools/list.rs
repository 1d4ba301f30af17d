//! Solves many puzzles that differ only in their given numbers, grounding the rules once.

use puz_base::budget::{Budget, Stop};
use puz_base::source::Failure;
use puz_engine::houses::{Houses, Solver, Verdict};
use puz_language::board::{Place, Value};
use puz_language::program::ClueFieldId;
use puz_language::puzzle::Puzzle;
use puz_solver::ground::{self, ground};
use puz_solver::lower::houses::{cell_integers, clues_are_givens, houses};
use puz_solver::lower::search::Outcome;
use puz_solver::lower::{Engine, plain_search};
use puz_solver::model::{IntegerId, Model};

use super::solve::{Options, Status};

/// A line with more solutions than this is counted sooner by an engine.
const MOST_COUNTED: u64 = 200;

/// The rules and the empty board that the lines of a list share. Threads may share it.
pub struct Template {
    houses: Houses,
    model: Model,
    cells: Vec<IntegerId>,
    /// The largest number that a cell may hold.
    largest: u8,
}

impl Template {
    /// `puzzle` has no clues. Gives nothing if its lines need the general path: `solve` on each.
    pub fn new(
        puzzle: &Puzzle,
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<Template>, Failure> {
        if options.engine != Engine::Auto
            || puzzle.program.objective.is_some()
            || !puzzle.board.clues.is_empty()
            || !clues_are_givens(puzzle)
            || !reads_numbers(puzzle, budget)
        {
            return Ok(None);
        }
        let model = ground(puzzle, &ground::Options { lemmas: false }, budget)?;
        let Some(cells) = cell_integers(puzzle, &model) else { return Ok(None) };
        let Some(houses) = houses(puzzle, &model, &cells) else { return Ok(None) };
        let values = cells.iter().flat_map(|cell| model.integers[cell.index()].values.iter());
        let largest = values.max().map_or(0, |&value| value as u8);
        Ok(Some(Template { houses, model, cells, largest }))
    }

    /// One for each thread.
    pub fn solver(&self) -> LineSolver<'_> {
        let solution = vec![0; self.cells.len()];
        LineSolver { template: self, kernel: self.houses.solver(), solution }
    }
}

/// Whether each number that a line of this size can hold is a clue, and stands for itself.
fn reads_numbers(puzzle: &Puzzle, budget: &Budget) -> bool {
    let board = &puzzle.board;
    (1..=board.height.max(board.width)).all(|number| {
        let token = board.alphabet.get(number - 1).map_or(number.to_string(), char::to_string);
        let clue = puzzle.read_clue(Place::cell(0, 0), &token, budget);
        clue.is_ok_and(|clue| clue.field(ClueFieldId::CLUE) == Some(&Value::Number(number as i64)))
    })
}

pub struct LineSolver<'a> {
    template: &'a Template,
    kernel: Solver<'a>,
    solution: Vec<u8>,
}

impl LineSolver<'_> {
    /// `givens` has a number for each cell in reading order, and 0 for a blank.
    ///
    /// Gives the status, and the first solution found, if any, in the same form. The kernel gives up
    /// soon enough that only the search that then takes over looks at the budget.
    pub fn solve(&mut self, givens: &[u8], budget: &Budget) -> (Status, Option<&[u8]>) {
        assert_eq!(givens.len(), self.solution.len(), "a line has a number for each cell");
        let mut is_found = false;
        let status = match self.kernel.solve(givens, &mut self.solution) {
            Verdict::None => Status::None,
            Verdict::Unique => Status::Unique,
            Verdict::Multiple => Status::Multiple,
            Verdict::Undecided => {
                self.search(givens, &mut is_found, budget).unwrap_or_else(Status::Stopped)
            }
        };
        is_found |= matches!(status, Status::Unique | Status::Multiple);
        assert!(
            !is_found || self.template.houses.accepts(givens, &self.solution),
            "internal error: the solution found for a line breaks the rules"
        );
        (status, is_found.then_some(&self.solution))
    }

    /// Another solution, once `solve` has found that `givens` has several. Gives nothing if the
    /// kernel gives up.
    pub fn second(&mut self, givens: &[u8]) -> Option<Vec<u8>> {
        let first = self.solution.clone();
        let (mut fixed, cell) = self.fork(givens, &first)?;
        let mut second = first.clone();
        for digit in (1..=self.template.largest).filter(|&digit| digit != first[cell]) {
            fixed[cell] = digit;
            if self.decide(&fixed, &mut second)? != Verdict::None {
                return self.template.houses.accepts(givens, &second).then_some(second);
            }
        }
        None
    }

    /// The number of solutions, up to `limit`. Gives nothing if they are many, or the kernel gives up.
    pub fn count(&mut self, givens: &[u8], limit: Option<u64>) -> Option<u64> {
        let mut solution = std::mem::take(&mut self.solution);
        let mut count = 0;
        let ended = self.add_up(givens, limit.unwrap_or(u64::MAX), &mut solution, &mut count);
        self.solution = solution;
        ended.map(|()| count)
    }

    fn add_up(
        &mut self,
        givens: &[u8],
        limit: u64,
        solution: &mut [u8],
        count: &mut u64,
    ) -> Option<()> {
        if *count >= limit {
            return Some(());
        }
        match self.decide(givens, solution)? {
            Verdict::Unique => *count += 1,
            Verdict::Multiple => {
                let ((_, cell), mut narrower) = (self.fork(givens, solution)?, givens.to_vec());
                for digit in 1..=self.template.largest {
                    narrower[cell] = digit;
                    self.add_up(&narrower, limit, solution, count)?;
                }
            }
            _ => {}
        }
        (*count <= MOST_COUNTED).then_some(())
    }

    /// Bisects for the last cell at which another solution first leaves `first`. Gives that cell,
    /// and the givens with every cell before it filled in.
    fn fork(&mut self, givens: &[u8], first: &[u8]) -> Option<(Vec<u8>, usize)> {
        let filled_to = |cell: usize| [&first[..cell], &givens[cell..]].concat();
        let (mut several, mut single, mut scratch) = (0, givens.len(), first.to_vec());
        while single - several > 1 {
            let middle = several.midpoint(single);
            match self.decide(&filled_to(middle), &mut scratch)? {
                Verdict::Multiple => several = middle,
                _ => single = middle,
            }
        }
        Some((filled_to(several), several))
    }

    fn decide(&mut self, givens: &[u8], solution: &mut [u8]) -> Option<Verdict> {
        Some(self.kernel.solve(givens, solution)).filter(|&verdict| verdict != Verdict::Undecided)
    }

    fn search(
        &mut self,
        givens: &[u8],
        is_found: &mut bool,
        budget: &Budget,
    ) -> Result<Status, Stop> {
        let Template { model, cells, .. } = self.template;
        let values = |cell: usize| {
            let integer = &model.integers[cells[cell].index()];
            integer.values.iter().map(|&value| value as u8).zip(integer.equals.iter().copied())
        };
        let mut search = plain_search(model, budget)?;
        for (cell, &given) in givens.iter().enumerate().filter(|(_, given)| **given != 0) {
            let bit = values(cell).find(|&(value, _)| value == given).map(|(_, bit)| bit);
            search.add_clause(bit.as_slice())?;
        }
        if search.solve(&[], budget, None)? != Outcome::Satisfied {
            return Ok(Status::None);
        }
        for (cell, number) in self.solution.iter_mut().enumerate() {
            *number =
                values(cell).find(|&(_, bit)| search.value(bit)).map_or(0, |(value, _)| value);
        }
        *is_found = true;
        Ok(match search.second_solution(budget, None)? {
            Outcome::Satisfied => Status::Multiple,
            _ => Status::Unique,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::tests::load;

    fn template(rules: &str) -> Option<Template> {
        let puzzle = load(&format!("use sudoku\n{rules}"));
        Template::new(&puzzle, &Options::default(), &Budget::default()).unwrap()
    }

    fn digits(line: &str) -> Vec<u8> {
        line.bytes().map(|byte| byte.saturating_sub(b'0')).collect()
    }

    #[test]
    fn only_houses_with_plain_givens_are_ground_once() {
        let cases = [
            ("", true),
            ("grid 16 x 16", true),
            ("rule \"X\" every line in diagonals: distinct(line.digit)", true),
            ("rule \"K\" every c in cells, d in c.knight_moves: c.digit != d.digit", true),
            ("rule \"Odd\" odd(r1c1.digit) and r1c2.digit != 3 and r1c3.digit == 4", true),
            ("rule \"Less\" r1c1.digit < r1c2.digit", false),
            ("rule \"Gaps\" every c in cells without clue: c.digit > 1", false),
            ("require \"Few\" count(cells with clue) < 30", false),
            ("drop rule \"A clue stays as it is\"", false),
            ("digits = 2..10", false),
            ("cage 3: r1c1 r1c2", false),
        ];
        for (rules, expected) in cases {
            assert_eq!(template(rules).is_some(), expected, "{rules}");
        }
    }

    #[test]
    fn the_kernel_counts_and_finds_a_second_solution() {
        let template = template("grid 4 x 4").unwrap();
        let mut solver = template.solver();
        for (line, count) in
            [("1234............", 12), ("1...............", 72), ("11..............", 0)]
        {
            assert_eq!(solver.count(&digits(line), None), Some(count), "{line}");
            assert_eq!(solver.count(&digits(line), Some(5)), Some(count.min(5)), "{line}");
        }
        assert_eq!(solver.count(&[0; 16], None), None);
        let givens = digits("1234............");
        let first = solver.solve(&givens, &Budget::default()).1.unwrap().to_vec();
        assert!(solver.second(&givens).is_some_and(|second| second != first));
    }

    #[test]
    fn the_kernel_and_the_search_agree() {
        let template = template("grid 4 x 4\nrule \"Odd\" odd(r1c1.digit)").unwrap();
        let (mut solver, budget) = (template.solver(), Budget::default());
        let cases = [
            ("12.4...22....3.1", Status::Unique, "1234341221434321"),
            (".2..............", Status::Multiple, ""),
            ("2...............", Status::None, ""),
            (".22.............", Status::None, ""),
        ];
        for (line, status, solution) in cases {
            let (found, values) = solver.solve(&digits(line), &budget);
            assert_eq!((found, values.is_some()), (status, status != Status::None), "{line}");
            assert!(values.unwrap_or(&[]).starts_with(&digits(solution)));
            solver.solution.fill(0);
            assert_eq!(solver.search(&digits(line), &mut false, &budget), Ok(status), "{line}");
            assert!(solver.solution.starts_with(&digits(solution)));
        }
    }
}
