//! Writes a draft as f-puzzles JSON.

use std::collections::BTreeMap;

use puz_base::source::Diagnostic;
use puz_language::program::ClueSite;

use super::json::{Body, Document, Square, name, names};
use super::keys::{
    DIAGONALS, Drawn, FLAGS, KEYS, Key, NEGATIVES, Number, Shape, has_unclear_ratios,
};
use crate::draft::{Cell, Draft, Mark, usual_boxes};
use crate::export::Target;
use crate::sudokupad::{Stamp, fog};

const BLACK: &str = "#000000";
const WHITE: &str = "#FFFFFF";

pub fn write(mut draft: Draft, target: Target) -> Result<String, Diagnostic> {
    let is_generated = draft.notes.is_empty();
    let ruleset = if is_generated { draft.rules_in_words.join("\n") } else { draft.notes.clone() };
    let solution = draft.solution.iter().flat_map(|it| &it.tokens).flat_map(|it| it.parse::<i64>());
    let mut document = Document {
        solution: solution.collect(),
        size: draft.take_sudoku(target)?,
        title: draft.title.take(),
        author: draft.author.take(),
        metadata: Stamp::new(&ruleset, is_generated),
        ruleset,
        grid: grid(&mut draft, target),
        flags: BTreeMap::new(),
        negative: Vec::new(),
        foglight: Vec::new(),
        lists: BTreeMap::new(),
    };
    switches(&mut draft, &mut document, target)?;
    draft.marks.retain(|mark| write_mark(mark, &mut document).is_none());
    if draft.take_use(fog::FILE) && document.foglight.is_empty() {
        document.negative.push("foglight");
    }
    draft.refuse_the_rest(target)?;
    Ok(serde_json::to_string(&document).expect("every key is a string"))
}

fn grid(draft: &mut Draft, target: Target) -> Vec<Vec<Square>> {
    let size = draft.width;
    let no_boxes = draft.take_use("sudoku/no-boxes").then(|| vec![None; size * size]);
    let regions = draft.regions.take().or(no_boxes).unwrap_or_else(|| usual_boxes(size));
    let givens = draft.take_clues(ClueSite::Cells).tokens;
    let square = |((token, region), usual): ((String, Option<usize>), Option<usize>)| {
        let value = token.parse().ok();
        let region = (region != usual).then_some(region);
        Square { value, given: value.is_some(), region, ..Square::default() }
    };
    let mut squares: Vec<_> =
        givens.into_iter().zip(regions).zip(usual_boxes(size)).map(square).collect();
    // A cell has one list, and an empty one allows every digit.
    draft.marks.retain(|mark| {
        let indices =
            || mark.groups.iter().flatten().map(|(row, column)| (row - 1) * size + column - 1);
        let has_digits = !mark.values.is_empty()
            && mark.values.iter().all(|digit| (1..=size as i64).contains(digit));
        let fits = mark.name == "candidates"
            && has_digits
            && indices().all(|at| squares[at].given_pencil_marks.is_empty());
        if fits {
            indices().for_each(|at| squares[at].given_pencil_marks.clone_from(&mark.values));
        }
        !fits
    });
    // SudokuPad shows only a player's kind of pencil marks.
    if target == Target::Sudokupad {
        squares.iter_mut().for_each(|it| it.center_pencil_marks.clone_from(&it.given_pencil_marks));
    }
    squares.chunks(size).map(<[Square]>::to_vec).collect()
}

fn switches(draft: &mut Draft, document: &mut Document, target: Target) -> Result<(), Diagnostic> {
    // These two only include other files, which are taken one by one.
    draft
        .uses
        .retain(|used| !["sudoku/diagonals", "sudoku/all-dots"].contains(&used.name.as_str()));
    for (key, _) in FLAGS.iter().filter(|(_, file)| draft.take_use(file)) {
        document.flags.insert(key, true);
    }
    if has_unclear_ratios(draft) {
        let what = "`use sudoku/all-black-dots` where no dot has the ratio 2";
        return Err(target.refusal(what, None));
    }
    let dot = draft.marks.iter().find(|mark| matches!(&*mark.name, "white_dot" | "black_dot"));
    let dot = dot.map(|dot| dot.span);
    let everywhere = draft.take_use("sudoku/nonconsecutive");
    if let Some(span) = dot.filter(|_| everywhere) {
        return Err(target.refusal("a dot that `use sudoku/nonconsecutive` does not exempt", span));
    }
    if draft.take_use("sudoku/all-white-dots") || everywhere {
        document.flags.insert("nonconsecutive", true);
    }
    let negatives = NEGATIVES.iter().filter(|(_, file)| draft.take_use(file));
    document.negative.extend(negatives.map(|(key, _)| key));
    Ok(())
}

/// `None` if the format has no such mark, or would show or mean another.
fn write_mark(mark: &Mark, document: &mut Document) -> Option<()> {
    let cells = mark.groups.concat();
    match (mark.name.as_str(), &mark.values[..]) {
        (fog::MARK, _) => document.foglight.extend(names(&cells)),
        (letter @ ("x" | "v"), _) => document.add("xv", pair(&cells)?, Some(letter.to_uppercase())),
        ("digital_root_cage", [root @ 1..=9]) => {
            let cage = Body::DrawnCage { cells: names(&cells), outline_c: BLACK, font_c: BLACK };
            document.add("cage", cage, Some(format!("DR{root}")));
        }
        _ => {
            let key = KEYS.iter().find(|key| key.mark == mark.name)?;
            let value = value(key, mark, document.size as i64)?.map(|value| value.to_string());
            for body in bodies(key, mark, document.size)? {
                document.add(key.key, body, value.clone());
            }
            if let Some(drawn) = key.copy {
                draw_copy(drawn, key.key, &cells, value, document);
            }
        }
    }
    Some(())
}

/// The `value` to write, or `None` if the key can't hold the mark's.
fn value(key: &Key, mark: &Mark, size: i64) -> Option<Option<i64>> {
    let value = mark.values.first().copied();
    match key.number {
        _ if mark.values.iter().any(|&value| value < 0) => None,
        Number::Unused => Some(None),
        Number::Needed => value.map(Some),
        Number::Optional => (value != Some(0)).then_some(value),
        Number::Or(default) => Some(value.filter(|&value| value != default(size))),
        Number::Always(only) => value.is_none_or(|value| value == only(size)).then_some(None),
    }
}

fn bodies(key: &Key, mark: &Mark, size: usize) -> Option<Vec<Body>> {
    let cells = mark.groups.concat();
    Some(match key.shape {
        Shape::Cell | Shape::Side => cells.iter().map(|it| Body::Cell { cell: name(it) }).collect(),
        Shape::Cells => vec![Body::Cells { cells: names(&cells) }],
        Shape::Pair => vec![pair(&cells)?],
        Shape::Quadruple => {
            let fits = distinct(&cells) == 4 && cells.len() == 4 && extents(&cells)? == (1, 1);
            let values = Some(mark.values.clone()).filter(|values| fits && !values.is_empty())?;
            vec![Body::Quadruple { cells: names(&cells), values }]
        }
        Shape::Clone => {
            let (first, copies) = mark.groups.split_first()?;
            copies
                .iter()
                .map(|it| Body::Clone { cells: names(first), clone_cells: names(it) })
                .collect()
        }
        // Other programs count a cell twice where a line returns to it. That changes most rules.
        Shape::Lines
            if distinct(&cells) < cells.len() && !matches!(key.mark, "whisper" | "renban") =>
        {
            return None;
        }
        Shape::Lines => vec![Body::Lines { lines: vec![names(&cells)] }],
        Shape::Arrow => vec![arrow(&mark.groups)?],
        Shape::Diagonal => vec![diagonal(*cells.first()?, *cells.get(1)?, size)?],
    })
}

fn distinct(cells: &[Cell]) -> usize {
    rustc_hash::FxHashSet::from_iter(cells).len()
}

/// How many rows and how many columns lie between the outermost cells.
fn extents(cells: &[Cell]) -> Option<(usize, usize)> {
    let extent =
        |of: fn(&Cell) -> usize| Some(cells.iter().map(of).max()? - cells.iter().map(of).min()?);
    extent(|cell| cell.0).zip(extent(|cell| cell.1))
}

/// A dot is drawn midway, which tells its cells only if they share a side.
fn pair(cells: &[Cell]) -> Option<Body> {
    matches!(extents(cells)?, (0, 1) | (1, 0)).then(|| Body::Cells { cells: names(cells) })
}

fn diagonal(clue: Cell, first: Cell, size: usize) -> Option<Body> {
    let step = |from: usize, to: usize| to as isize - from as isize;
    let (down, right) = (step(clue.0, first.0), step(clue.1, first.1));
    let &(direction, _) = DIAGONALS.iter().find(|(_, way)| *way == (down, right))?;
    let next = |&(row, column): &Cell| {
        let next = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
        [next.0, next.1].iter().all(|at| (1..=size).contains(at)).then_some(next)
    };
    let cells: Vec<_> = std::iter::successors(Some(first), next).collect();
    Some(Body::Diagonal { cell: name(&clue), cells: names(&cells), direction })
}

/// Each shaft starts in the cell of the bulb that is nearest to it.
fn arrow(groups: &[Vec<Cell>]) -> Option<Body> {
    let (bulb, shafts) = match groups.split_first()? {
        (line, []) => line.split_at_checked(1).map(|(bulb, shaft)| (bulb, vec![shaft]))?,
        (bulb, shafts) => (&bulb[..], shafts.iter().map(Vec::as_slice).collect()),
    };
    let lines = shafts.iter().map(|shaft| {
        let first = shaft.first()?;
        let start = bulb.iter().min_by_key(|it| first.0.abs_diff(it.0) + first.1.abs_diff(it.1))?;
        let line = [&[*start], *shaft].concat();
        (distinct(&line) == line.len()).then(|| names(&line))
    });
    Some(Body::Arrow { lines: lines.collect::<Option<_>>()?, cells: names(bulb) })
}

fn draw_copy(
    drawn: Drawn,
    key: &'static str,
    cells: &[Cell],
    value: Option<String>,
    document: &mut Document,
) {
    let shape = |cell: &Cell, base_c, outline_c, width: f64, angle| Body::Shape {
        cells: [name(cell)],
        base_c,
        outline_c,
        width,
        height: width,
        angle,
    };
    let mut add = |list, body| document.add_copy(key, list, body, None);
    match drawn {
        Drawn::Line(colour) => {
            add(
                "line",
                Body::DrawnLine { lines: vec![names(cells)], outline_c: colour, width: 0.3 },
            );
            for (index, end) in [cells.first(), cells.last()].into_iter().flatten().enumerate() {
                match key {
                    "slowthermometer" if index == 0 => {
                        add("circle", shape(end, colour, colour, 0.8, 0))
                    }
                    "doublearrow" => add("circle", shape(end, WHITE, colour, 0.8, 0)),
                    "lockout" => add("rectangle", shape(end, WHITE, colour, 0.6, 45)),
                    _ => {}
                }
            }
        }
        Drawn::Shade(colour) => {
            cells.iter().for_each(|cell| add("rectangle", shape(cell, colour, colour, 0.9, 0)))
        }
        Drawn::Text => {
            let size = if cells.len() == 1 { 0.7 } else { 0.35 };
            let text = Body::Text { cells: names(cells), font_c: BLACK, size };
            document.add_copy(key, "text", text, value);
        }
    }
}
