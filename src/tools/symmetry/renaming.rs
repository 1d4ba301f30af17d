//! What a motion does to values that stand for directions, such as the two diagonals of a cell.
//!
//! A value becomes the one whose footprint (see `readings`) is the image of its own. That only
//! proposes a renaming: whether the puzzle is symmetric under it is decided afterwards.

use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure};
use puz_language::board::{Domain, Filling, Place, Solution, Value};
use puz_language::eval::Evaluator;
use puz_language::grid::Grid;
use puz_language::puzzle::Puzzle;

use super::motion::{self, Motion};
use super::readings::{self, Footprint};

/// Footprints are taken at this many places of a layer, and at their images.
const SAMPLES: usize = 4;
/// A layer with more values than this is taken to hold plain numbers.
const MOST_VALUES: i64 = 32;

/// For one layer, each value that changes, with what it becomes.
pub type Renaming = Vec<(Value, Value)>;

/// The values of a layer, if they are few enough to stand for directions.
pub fn values_of(puzzle: &Puzzle, layer: usize) -> Vec<Value> {
    match &puzzle.board.layers[layer].domain {
        Domain::Truth => vec![Value::Truth(false), Value::Truth(true)],
        &Domain::Range(low, high) if high.saturating_sub(low) < MOST_VALUES => {
            (low..=high).map(Value::Number).collect()
        }
        Domain::Listed(values) if values.len() <= MOST_VALUES as usize => values.to_vec(),
        _ => Vec::new(),
    }
}

/// The renaming that makes each value the one at its position in `images`.
pub fn by_positions(values: &[Value], images: &[usize]) -> Renaming {
    let changed = images.iter().enumerate().filter(|(at, image)| at != *image);
    changed.map(|(at, &image)| (values[at].clone(), values[image].clone())).collect()
}

pub fn refusal(puzzle: &Puzzle, layer: usize) -> Diagnostic {
    let layer = &puzzle.program.layers[layer];
    let message = format!("it isn't clear how the values of `{}` turn with the board", layer.name);
    Diagnostic::at(layer.span, message).hint(
        "if they stand for directions, draw each with `toward` its own direction; \
         or count without `--up-to-symmetry`",
    )
}

/// For each motion, the renamings of a layer that its readings suggest. There are none if nothing
/// reads it as a direction, and the one that changes nothing is empty.
pub fn proposals(
    puzzle: &Puzzle,
    layer: usize,
    motions: &[Motion],
    budget: &Budget,
) -> Result<Vec<Vec<Renaming>>, Failure> {
    let mut proposals = vec![Vec::new(); motions.len()];
    let (values, all) = (values_of(puzzle, layer), &puzzle.board.layers[layer].places);
    if values.is_empty() || all.is_empty() {
        return Ok(proposals);
    }
    let samples = (0..SAMPLES).map(|at| all[(2 * at + 1) * all.len() / (2 * SAMPLES)]);
    let orbit = |place| motions.iter().map(move |motion| motion.place(place)).chain([place]);
    let mut places: Vec<Place> = samples.flat_map(orbit).collect();
    places.retain(|&place| puzzle.board.layers[layer].position(place).is_some());
    places.sort_unstable();
    places.dedup();
    for tables in tables_by_rank(puzzle, layer, &values, &places, budget)? {
        let is_settled: Vec<bool> = proposals.iter().map(|found| !found.is_empty()).collect();
        for table in tables {
            let exact = |motion: &Motion| table.images(&places, *motion);
            let is_plain =
                |motion| exact(motion).is_some_and(|it| it.into_iter().eq(0..values.len()));
            // It says nothing of directions if it looks the same from every side.
            if motions.iter().all(is_plain) {
                continue;
            }
            // A line has no front and back, so "up" may stand for "up and down".
            let undirected = table.undirected(&puzzle.board, &places);
            for (at, motion) in motions.iter().enumerate().filter(|(at, _)| !is_settled[*at]) {
                let Some(images) = exact(motion).or_else(|| undirected.images(&places, *motion))
                else {
                    continue;
                };
                if (1..images.len()).any(|at| images[..at].contains(&images[at])) {
                    return Err(refusal(puzzle, layer).into());
                }
                let renaming = by_positions(&values, &images);
                if !proposals[at].contains(&renaming) {
                    proposals[at].push(renaming);
                }
            }
        }
    }
    Ok(proposals)
}

/// Footprints, by value and then by sample place.
#[derive(Clone)]
struct Table(Vec<Vec<Footprint>>);

/// The tables of the readings, those that say the most first: the rules before the drawings, and
/// in each the direct readings one by one before all the branches together.
fn tables_by_rank(
    puzzle: &Puzzle,
    layer: usize,
    values: &[Value],
    places: &[Place],
    budget: &Budget,
) -> Result<Vec<Vec<Table>>, Failure> {
    let (program, layouts) = (&puzzle.program, &puzzle.board.layers);
    let evaluator = Evaluator::new(program, &puzzle.board, budget);
    let open =
        layouts.iter().map(|it| Filling::Values(vec![Value::Absent; it.places.len().max(1)]));
    let mut solution = Solution { layers: open.collect() };
    let set = |solution: &mut Solution, place, value| {
        if let (Filling::Values(filled), Some(at)) =
            (&mut solution.layers[layer], layouts[layer].position(place))
        {
            filled[at] = value;
        }
    };
    let blank = Table(vec![vec![Footprint::default(); places.len()]; values.len()]);
    let mut ranks = Vec::new();
    for readings in readings::all(program) {
        let (mut direct, mut branches) = (Vec::new(), blank.clone());
        for reading in readings.iter().filter(|reading| reading.kind == places[0].kind) {
            let mut table = blank.clone();
            for (at, &place) in places.iter().enumerate() {
                budget.check()?;
                for (row, value) in table.0.iter_mut().zip(values) {
                    set(&mut solution, place, value.clone());
                    let evaluator = evaluator.with_solution(&solution);
                    row[at] = reading.footprint(puzzle, &evaluator, place)?;
                }
                set(&mut solution, place, Value::Absent);
                let is_common = |item: &&Value| table.0.iter().all(|row| row[at].contains(item));
                let common: Footprint = table.0[0][at].iter().filter(is_common).cloned().collect();
                table.0.iter_mut().for_each(|row| row[at].retain(|item| !common.contains(item)));
            }
            if reading.is_branch() {
                let cells = branches.0.iter_mut().flatten().zip(table.0.iter().flatten());
                cells.for_each(|(all, own)| all.extend(own.iter().cloned()));
            }
            direct.extend(reading.is_direct().then_some(table));
        }
        ranks.extend([direct, vec![branches]]);
    }
    Ok(ranks)
}

impl Table {
    /// For each value, the position of the one whose footprints are the images of its own, if
    /// all have one. Values that can't be told apart, and must change, get the same position.
    fn images(&self, places: &[Place], motion: Motion) -> Option<Vec<usize>> {
        let targets = places.iter().map(|&place| places.binary_search(&motion.place(place)).ok());
        let targets: Vec<usize> = targets.collect::<Option<_>>()?;
        let image = |(own, row): (usize, &Vec<Footprint>)| {
            let mut moved = row.clone();
            for (footprint, &target) in row.iter().zip(&targets) {
                moved[target] = footprint.iter().map(|item| motion.value(item)).collect();
            }
            let twins = |row: &Vec<Footprint>| self.0.iter().filter(|other| *other == row).count();
            match moved == *row {
                true => Some(own),
                false if twins(&moved) != twins(row) => None,
                false => self.0.iter().position(|other| *other == moved),
            }
        };
        self.0.iter().enumerate().map(image).collect()
    }

    fn undirected(&self, grid: &Grid, places: &[Place]) -> Table {
        let both_ways = |(footprint, &centre): (&Footprint, &Place)| {
            footprint
                .iter()
                .flat_map(|item| [item.clone(), motion::opposite(grid, item, centre)])
                .collect()
        };
        Table(self.0.iter().map(|row| row.iter().zip(places).map(both_ways).collect()).collect())
    }
}
