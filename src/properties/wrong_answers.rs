//! Answers that break just one rule: judging those that are written down, and finding new ones.

use std::time::Duration;

use puz_base::budget::Budget;
use puz_language::board::{Domain, Filling, Part, Piece, Place, Solution, Value};
use puz_language::eval::{Breach, Evaluator};
use puz_language::program::{Expression, ExpressionKind, Role};
use puz_language::puzzle::{Answer, Puzzle};
use puz_tools::solve::{self, solve};

use super::{describe, load};

/// The rules that the puzzle's own `solution` pictures break. They must fill every layer.
pub fn broken_sentences(puzzle: &Puzzle) -> Result<Vec<String>, String> {
    let budget = Budget::default();
    let explain = |failure| describe(&failure, &puzzle.sources);
    let mut solution =
        Solution { layers: vec![Filling::Values(Vec::new()); puzzle.program.layers.len()] };
    for intended in puzzle.intended(&budget).map_err(explain)? {
        let Answer::Layer(layer) = intended.answer else { continue };
        let entries = intended.entries.into_iter();
        solution.layers[layer.index()] = match puzzle.board.layers[layer.index()].domain {
            Domain::Parts => {
                let firsts =
                    entries.filter(|(cell, label, _)| label.flat_places().first() == cell.as_ref());
                Filling::Parts(identified(firsts.map(|(_, label, _)| label.flat_places()), puzzle))
            }
            _ => Filling::Values(entries.map(|(_, value, _)| value).collect()),
        };
    }
    let evaluator =
        Evaluator::new(&puzzle.program, &puzzle.board, &budget).with_solution(&solution);
    let sentences =
        evaluator.broken_rules().map_err(explain)?.into_iter().map(|broken| match broken.breach {
            Breach::Rule { rule, .. } => puzzle.program.rules[rule.index()].sentence.clone(),
            Breach::Layer { layer, problem } => {
                format!("{}: {problem}", puzzle.program.layers[layer.index()].name)
            }
        });
    let mut sentences = Vec::from_iter(sentences);
    sentences.dedup();
    Ok(sentences)
}

/// Takes each part for the first unused piece of its shape, turned only if it must be.
fn identified(parts: impl Iterator<Item = Vec<Place>>, puzzle: &Puzzle) -> Vec<Part> {
    let mut uses = vec![0; puzzle.board.pieces.len()];
    let part = |cells: Vec<Place>| {
        let shape =
            Piece::of_cells(&cells, &puzzle.board).image(Default::default(), &puzzle.board).cells;
        let pieces = puzzle.board.pieces.iter().enumerate();
        let images = pieces.flat_map(|(index, piece)| {
            piece
                .orientations(true, true, &puzzle.board)
                .into_iter()
                .enumerate()
                .map(move |it| (index, it))
        });
        let best = images
            .filter(|(_, (_, image))| image.cells == shape)
            .min_by_key(|&(index, (turns, _))| (turns, uses[index]));
        let (piece, carried) = best.map_or((None, Vec::new()), |(index, (_, image))| {
            uses[index] += 1;
            let landed = |(cell, clue)| (cells[shape.binary_search(&cell).unwrap()], clue);
            (Some(index), image.carried.into_iter().map(landed).collect())
        });
        Part { cells: cells.into_iter().collect(), piece, carried }
    };
    parts.map(part).collect()
}

/// A file's statements without its `use` of the genre, its credits, comments and solutions.
pub fn board_of(text: &str, genre: &str) -> String {
    let mut board = String::new();
    let mut is_in_solution = false;
    for line in text.lines() {
        is_in_solution |= line.starts_with("solution");
        let is_aside =
            ["//", "title", "author", "source"].iter().any(|start| line.starts_with(start));
        if !is_in_solution
            && !is_aside
            && !line.is_empty()
            && line.strip_prefix("use ") != Some(genre)
        {
            board += &format!("{line}\n");
        }
        is_in_solution &= !line.contains('}');
    }
    board
}

/// The board with an answer that breaks the one rule, found by solving with that rule negated.
pub fn find(genre: &str, board: &str, sentence: &str) -> Option<String> {
    let puzzle = load(&format!("use {genre}\n{board}")).ok()?;
    let rules = puzzle.program.rules.iter().enumerate();
    let mut wanted = rules.filter(|(_, rule)| rule.sentence == sentence && rule.role == Role::Rule);
    wanted.find_map(|(index, _)| {
        let mut opposite = puzzle.clone();
        let condition = &mut opposite.program.rules[index].condition;
        *condition = Expression {
            kind: ExpressionKind::Not(Box::new(condition.clone())),
            ..condition.clone()
        };
        let options =
            solve::Options { lemmas: puz_tools::lemmas::Lemmas::Omitted, ..Default::default() };
        let solved =
            solve(&opposite, &options, &Budget::default().within(Duration::from_secs(5))).ok()?;
        solved.solutions.iter().find_map(|solution| {
            let pictures =
                (0..solution.layers.len()).map(|layer| picture(&puzzle, solution, layer));
            let case = format!("{board}{}", String::from_iter(pictures));
            let broken = broken_sentences(&load(&format!("use {genre}\n{case}")).ok()?).ok()?;
            (broken == [sentence]).then_some(case)
        })
    })
}

fn picture(puzzle: &Puzzle, solution: &Solution, layer: usize) -> String {
    let layout = &puzzle.board.layers[layer];
    let declared = &puzzle.program.layers[layer];
    if let (Filling::Values(values), true) =
        (&solution.layers[layer], layout.places.iter().any(|it| it.is_segment()))
    {
        let drawn = layout.places.iter().zip(values).filter(|it| *it.1 == Value::Truth(true));
        let names = Vec::from_iter(drawn.map(|(&it, _)| puzzle.board.segment_name(it)));
        return format!("solution {} {{\n  {}\n}}\n", declared.name, names.join(" "));
    }
    let token = |place: Option<Place>| match &solution.layers[layer] {
        _ if place.is_none() && declared.places.is_some() => "+".into(),
        Filling::Parts(parts) => {
            let holds = |part: &Part| part.cells.places().any(|cell| Some(cell) == place);
            parts.iter().position(holds).map_or(".".into(), |index| (index + 1).to_string())
        }
        Filling::Values(values) => {
            let value =
                place.map_or(Some(0), |place| layout.position(place)).map(|index| &values[index]);
            match (value, place.and_then(|it| puzzle.board.ends(it))) {
                (Some(Value::Truth(true)), Some([one, other])) => {
                    if one.y == other.y { "-" } else { "|" }.into()
                }
                (Some(value), _) => puzzle.value_text(value),
                (None, _) => ".".into(),
            }
        }
    };
    let rows = puzzle.solution_places(declared.places.as_ref()).into_iter();
    let rows = Vec::from_iter(rows.map(|row| Vec::from_iter(row.into_iter().map(token))));
    let width = rows.iter().flatten().map(|token: &String| token.len()).max().unwrap_or(1);
    let line =
        |row: &Vec<String>| String::from_iter(row.iter().map(|token| format!(" {token:>width$}")));
    format!(
        "solution {} {{\n{}}}\n",
        declared.name,
        String::from_iter(rows.iter().map(|row| format!(" {}\n", line(row))))
    )
}
