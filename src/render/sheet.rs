//! The pages for a puzzle and for what a solve found.

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::board::{Filling, Piece, Place, Solution, Value};
use puz_language::eval::Evaluator;
use puz_language::program::{Colour, Copies, Position, Subject, SymbolId, Type};
use puz_language::puzzle::Puzzle;
use puz_tools::solve::{Solved, Status};

use super::answer;
use super::scene::{Glyph, Ink, Medium, Pen, Scene, Sheet};
use super::words::{value_words, verdict};

impl Sheet {
    /// A page with the puzzle's title and author, and no board yet.
    pub fn titled(puzzle: &Puzzle) -> Sheet {
        let settings = &puzzle.program.settings;
        Sheet { title: settings.title.clone(), author: settings.author.clone(), ..Sheet::default() }
    }

    /// A titled page with one board.
    pub fn of_scene(puzzle: &Puzzle, scene: Scene) -> Sheet {
        Sheet { scenes: vec![scene], ..Sheet::titled(puzzle) }
    }

    /// The unsolved board, with its loose pieces.
    pub fn of_puzzle(puzzle: &Puzzle, budget: &Budget) -> Result<Sheet, Failure> {
        let shapes = shown_shapes(puzzle, budget);
        let pieces = puzzle.board.pieces.iter().chain(&shapes).enumerate();
        Ok(Sheet {
            pieces: pieces.map(|(index, piece)| loose_piece(puzzle, index, piece)).collect(),
            ..Sheet::of_scene(puzzle, Scene::of_puzzle(puzzle, budget)?)
        })
    }

    /// The solutions found, and the verdict.
    pub fn of_solved(puzzle: &Puzzle, solved: &Solved, budget: &Budget) -> Result<Sheet, Failure> {
        let mut sheet = Sheet::titled(puzzle);
        let mut verdict = verdict(solved.status, solved.solutions.len(), solved.reason.as_deref());
        match &solved.solutions[..] {
            [] => {}
            [solution] if carries_clues(solution) => {
                sheet.scenes = vec![
                    Scene::of_assembly(puzzle, solution, budget)?.captioned("Assembled"),
                    Scene::of_solution(puzzle, solution, budget)?.captioned("Solved"),
                ];
            }
            [solution] => sheet.scenes = Scene::panels(puzzle, solution, budget)?,
            [first, second, ..] => {
                let places = differences(puzzle, first, second, budget)?;
                for (solution, caption) in [(first, "Solution 1"), (second, "Solution 2")] {
                    let mut scene = Scene::of_solution(puzzle, solution, budget)?;
                    places.iter().for_each(|&place| scene.highlight(place, Colour::Yellow));
                    sheet.scenes.push(scene.captioned(caption));
                }
                if solved.status == Status::Multiple && !places.is_empty() {
                    verdict += " These two differ where marked.";
                }
            }
        }
        sheet.notes.push(verdict);
        Ok(sheet)
    }
}

/// Whether the pieces bring clues with them, and leave more to be found.
fn carries_clues(solution: &Solution) -> bool {
    solution.layers.len() > 1
        && solution.layers.iter().any(|filling| match filling {
            Filling::Parts(parts) => parts.iter().any(|part| !part.carried.is_empty()),
            Filling::Values(_) => false,
        })
}

fn differences(
    puzzle: &Puzzle,
    first: &Solution,
    second: &Solution,
    budget: &Budget,
) -> Result<Vec<Place>, Failure> {
    let (first, second) =
        (answer::layers(puzzle, first, budget)?, answer::layers(puzzle, second, budget)?);
    let mut places = Vec::new();
    for (one, other) in first.iter().zip(&second) {
        let differs = |&place: &Place| match one.parts {
            Some(_) => one.part_at(place) != other.part_at(place),
            None => one.get(place) != other.get(place),
        };
        if matches!(one.subject, Subject::Layer(_)) {
            places.extend(one.places.iter().copied().filter(differs));
        }
    }
    places.sort_unstable();
    places.dedup();
    Ok(places)
}

/// The named shapes that a solver must be shown: those that a parameter lists, as often as it does,
/// and any others of the setter's own.
fn shown_shapes(puzzle: &Puzzle, budget: &Budget) -> Vec<Piece> {
    let Puzzle { program, board, .. } = puzzle;
    let evaluator = Evaluator::new(program, board, budget);
    let definitions = program.declarations.parameters.iter().filter_map(|it| it.definition);
    let values = definitions.map(|it| &program.definitions[it.index()].body);
    let names =
        values.filter(|it| !it.reads_unknowns && it.value_type == Type::List(Type::Symbol.into()));
    let lists = Vec::from_iter(names.filter_map(|list| evaluator.evaluate(list, &[]).ok()));
    let shown = |(name, shape): &(SymbolId, Piece)| {
        let listed = lists.iter().filter_map(Value::as_list).flat_map(|list| list.iter());
        let times = listed.filter(|it| **it == Value::Symbol(*name)).count() as u64;
        let copies = Copies::Exactly(times.max(1));
        (times > 0 || program.declarations.is_users(shape.span))
            .then(|| Piece { copies, ..shape.clone() })
    };
    board.shapes.iter().filter_map(shown).collect()
}

fn loose_piece(puzzle: &Puzzle, index: usize, piece: &Piece) -> Scene {
    let mut scene = Scene { grid: puzzle.board.cut_out(&piece.cells).into(), ..Scene::default() };
    let tint = Pen { ink: Ink::Tint(index), medium: Medium::Picture, ..Pen::default() };
    piece.cells.iter().for_each(|&cell| scene.add(Glyph::Fill(cell), tint));
    for &(at, ref clue) in &piece.carried {
        let words = vec![value_words(puzzle, clue)];
        scene.add(Glyph::Text { at, position: Position::Centre, words }, Pen::default());
    }
    scene.captioned(match piece.copies {
        Copies::Exactly(1) => piece.name.clone(),
        Copies::Exactly(copies) => format!("{} x {copies}", piece.name),
        Copies::Between(least, most) => format!("{} x {least}..{most}", piece.name),
        Copies::Any => format!("{} x any", piece.name),
    })
}
