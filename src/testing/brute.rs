//! Finds every answer by trying every filling. It uses the evaluator, and nothing below it.

use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, Span};
use puz_language::board::{Domain, Filling, Part, Piece, Place, Solution, Value};
use puz_language::eval::{Evaluator, apply};
use puz_language::program::{Builtin, LayerContent, Role, Shapes};
use puz_language::puzzle::Puzzle;

const MOST_TRIES: u64 = 3_000_000;

/// One value or one whole tiling, and what it may be.
enum Choice {
    Value { layer: usize, position: usize, values: Vec<Value> },
    Tiling { layer: usize, tilings: Vec<Vec<Part>> },
}

struct Search<'a> {
    evaluator: Evaluator<'a>,
    puzzle: &'a Puzzle,
    /// Those of the `find` layers come first.
    choices: Vec<Choice>,
    answer_choices: usize,
    prunes: bool,
    solution: Solution,
    answers: Vec<Solution>,
    tries: u64,
}

/// The solution without its helpers.
pub fn answer_of(solution: &Solution, puzzle: &Puzzle) -> Solution {
    let layers = solution.layers.iter().zip(&puzzle.program.layers);
    Solution { layers: layers.filter(|it| it.1.in_answer).map(|it| it.0.clone()).collect() }
}

/// With `prunes`, a partial filling that already breaks a rule is not completed.
pub fn answers(puzzle: &Puzzle, prunes: bool) -> Result<Vec<Solution>, Failure> {
    let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, &Budget::default());
    let (mut choices, mut helpers, mut solution) = (Vec::new(), Vec::new(), Solution::default());
    for (layer, declared) in puzzle.program.layers.iter().enumerate() {
        let layout = &puzzle.board.layers[layer];
        let choices = if declared.in_answer { &mut choices } else { &mut helpers };
        let size = if declared.places.is_some() { layout.places.len() } else { 1 };
        solution.layers.push(Filling::Values(vec![Value::Absent; size]));
        if let LayerContent::Tiling { exact, shapes } = &declared.content {
            let parts = possible_parts(shapes, &layout.places, puzzle, &evaluator)?;
            let mut tiler =
                Tiler { parts, pieces: &puzzle.board.pieces, exact: *exact, tilings: Vec::new() };
            tiler.extend(&layout.places, &mut Vec::new());
            choices.push(Choice::Tiling { layer, tilings: tiler.tilings });
            continue;
        }
        let values = match &layout.domain {
            Domain::Range(low, high) => (*low..=*high).map(Value::Number).collect(),
            Domain::Listed(values) => values.to_vec(),
            _ => vec![Value::Truth(false), Value::Truth(true)],
        };
        choices.extend((0..size).map(|position| Choice::Value {
            layer,
            position,
            values: values.clone(),
        }));
    }
    // Tilings go first, as rules tend to read them before any value.
    choices.sort_by_key(|choice| matches!(choice, Choice::Value { .. }));
    let answer_choices = choices.len();
    choices.extend(helpers);
    let mut search = Search {
        evaluator,
        puzzle,
        choices,
        answer_choices,
        prunes,
        solution,
        answers: Vec::new(),
        tries: 0,
    };
    search.complete(0)?;
    Ok(search.answers)
}

impl Search<'_> {
    /// Whether the choices from `depth` on can be made so that every rule holds.
    fn complete(&mut self, depth: usize) -> Result<bool, Failure> {
        self.tries += 1;
        if self.tries > MOST_TRIES {
            return Err(Diagnostic::new("this board is too large for brute force").into());
        }
        let is_whole = depth == self.choices.len();
        if self.prunes || is_whole {
            let evaluator = self.evaluator.with_solution(&self.solution);
            if !evaluator.broken(Role::Rule, 1)?.is_empty()
                || is_whole && !evaluator.broken_rules()?.is_empty()
            {
                return Ok(false);
            }
        }
        if is_whole {
            self.answers.push(answer_of(&self.solution, self.puzzle));
            return Ok(true);
        }
        let mut found = false;
        let mut option = 0;
        while (!found || depth < self.answer_choices) && self.choose(depth, option) {
            found |= self.complete(depth + 1)?;
            option += 1;
        }
        self.choose(depth, usize::MAX);
        Ok(found)
    }

    /// Leaves the choice open if it has no such option.
    fn choose(&mut self, depth: usize, option: usize) -> bool {
        match &self.choices[depth] {
            Choice::Value { layer, position, values } => {
                if let Filling::Values(filling) = &mut self.solution.layers[*layer] {
                    filling[*position] = values.get(option).cloned().unwrap_or(Value::Absent);
                }
                option < values.len()
            }
            Choice::Tiling { layer, tilings } => {
                let tiling = tilings.get(option).cloned().map(Filling::Parts);
                self.solution.layers[*layer] = tiling.unwrap_or(Filling::Values(Vec::new()));
                option < tilings.len()
            }
        }
    }
}

struct Tiler<'a> {
    parts: Vec<Part>,
    pieces: &'a [Piece],
    exact: bool,
    tilings: Vec<Vec<Part>>,
}

impl Tiler<'_> {
    fn extend(&mut self, free: &[Place], laid: &mut Vec<Part>) {
        assert!((self.tilings.len() as u64) < MOST_TRIES / 10, "too many tilings for brute force");
        let Some((&first, rest)) = free.split_first() else {
            return self.tilings.push(laid.clone());
        };
        if !self.exact {
            self.extend(rest, laid);
        }
        for index in 0..self.parts.len() {
            let part = &self.parts[index];
            let uses = || laid.iter().filter(|it| it.piece == part.piece).count() as u64;
            if part.cells[0] == Value::Place(first)
                && part.cells.places().all(|cell| free.contains(&cell))
                && part.piece.is_none_or(|piece| uses() < self.pieces[piece].copies.bounds().1)
            {
                let is_free = |cell: &Place| !part.cells.contains(&Value::Place(*cell));
                let free = Vec::from_iter(rest.iter().copied().filter(is_free));
                laid.push(part.clone());
                self.extend(&free, laid);
                laid.pop();
            }
        }
    }
}

/// Each once. Some may leave the layer's places.
fn possible_parts(
    shapes: &Shapes,
    places: &[Place],
    puzzle: &Puzzle,
    evaluator: &Evaluator,
) -> Result<Vec<Part>, Failure> {
    let board = &puzzle.board;
    let builtin = |builtin, sizes: &[usize]| {
        let sizes = Vec::from_iter(sizes.iter().map(|&size| Value::Number(size as i64)));
        apply(builtin, &sizes, board, Span::default())
    };
    let lists: Result<Vec<Value>, _> = match shapes {
        Shapes::Free => {
            (1..=places.len()).map(|size| builtin(Builtin::Polyominoes, &[size])).collect()
        }
        Shapes::Rectangles => (1..=board.height)
            .flat_map(|rows| (1..=board.width).map(move |columns| [rows, columns]))
            .map(|size| builtin(Builtin::Windows, &size))
            .collect(),
        Shapes::Listed(list) => evaluator.evaluate(list, &[]).map(|list| vec![list]),
        Shapes::Pieces { rotate, reflect } => {
            let (rotate, reflect) = (evaluator.holds(rotate, &[])?, evaluator.holds(reflect, &[])?);
            let mut parts = Vec::new();
            for (index, piece) in board.pieces.iter().enumerate() {
                for image in piece.orientations(rotate, reflect, board) {
                    let laid =
                        places.iter().filter_map(|&first| image.laid(first, board, |_| true));
                    for part in laid.map(|part| Part { piece: Some(index), ..part }) {
                        parts.extend((!parts.contains(&part)).then_some(part));
                    }
                }
            }
            return Ok(parts);
        }
    };
    let lists = lists.map_err(|fault| fault.failure(&puzzle.program, &puzzle.board))?;
    let mut sets = Vec::from_iter(
        lists
            .iter()
            .filter_map(Value::as_list)
            .flat_map(|list| list.iter().map(Value::flat_places)),
    );
    for set in &mut sets {
        set.sort_unstable();
        set.dedup();
    }
    sets.retain(|set| !set.is_empty());
    sets.sort_unstable();
    sets.dedup();
    Ok(sets
        .into_iter()
        .map(|set| Part { cells: set.into_iter().collect(), piece: None, carried: Vec::new() })
        .collect())
}
