//! Figures of lines, each on a small grid of its own.
//!
//! puzz.link says of each point whether a line leaves it to the right and downwards. Here a figure
//! is a shape whose cells are joined wherever they touch, so it is drawn twice as fine.

use puz_base::limits::PUZZLE_CELLS;
use puz_base::source::Diagnostic;
use puz_language::board::Piece;
use puz_language::puzzle::Puzzle;

use super::bank::rows_of;
use super::body::Body;
use super::codes::digit;
use super::file::Lines;
use super::layout::{Layout, Part};
use super::loose::Loose;
use super::places::Clues;
use crate::draft::{Draft, Picture};

const RIGHT: usize = 1;
const DOWN: usize = 2;
const NO_FIGURE: &str =
    "a figure needs at least one line, and all its lines must lie within its size";

struct Figure {
    width: usize,
    /// For each point in reading order, `RIGHT` and `DOWN`.
    lines: Vec<usize>,
}

fn name(index: usize) -> String {
    ('A'..='Z').nth(index).map_or_else(|| format!("S{}", index + 1), String::from)
}

fn has_figures(layout: &Layout) -> bool {
    layout.parts().any(|part| matches!(part, Part::Loose(Loose::Figures)))
}

/// After reading: the number in a clue becomes the name of its figure.
pub fn name_clues(layout: &Layout, clues: &mut Clues) {
    for token in clues.values_mut().filter(|_| has_figures(layout)) {
        token.parse().into_iter().for_each(|index| *token = name(index));
    }
}

/// Before writing: the other way round.
pub fn number_clues(layout: &Layout, clues: &mut Clues, puzzle: &Puzzle) {
    for token in clues.values_mut().filter(|_| has_figures(layout)) {
        let index = puzzle.board.shapes.iter().position(|(_, shape)| shape.name == *token);
        index.into_iter().for_each(|index| *token = index.to_string());
    }
}

impl Figure {
    fn blank(width: usize, height: usize) -> Option<Figure> {
        let points = width.checked_mul(height).filter(|it| (1..=PUZZLE_CELLS / 4).contains(it))?;
        Some(Figure { width, lines: vec![0; points] })
    }

    fn height(&self) -> usize {
        self.lines.len() / self.width
    }

    fn add_to(&self, draft: &mut Draft) -> Option<()> {
        let (columns, rows) = (2 * self.width - 1, 2 * self.height() - 1);
        let mut tokens = vec![String::from("."); columns * rows];
        for (point, lines) in self.lines.iter().enumerate() {
            let (y, x) = (2 * (point / self.width), 2 * (point % self.width));
            for (way, has_room, step, line) in
                [(RIGHT, x + 1 < columns, 1, "-"), (DOWN, y + 1 < rows, columns, "|")]
            {
                for (token, steps) in
                    ["+", line, "+"].into_iter().zip(0..).filter(|_| lines & way > 0)
                {
                    tokens[has_room.then_some(y * columns + x + steps * step)?] = token.into();
                }
            }
        }
        let has_lines = self.lines.iter().any(|&lines| lines > 0);
        has_lines
            .then(|| draft.shapes.push((name(draft.shapes.len()), Picture::new(columns, tokens))))
    }

    fn of(shape: &Piece) -> Figure {
        let rows = rows_of(shape);
        let has = |y: usize, x: usize| rows.get(y).and_then(|row| row.get(x)) == Some(&true);
        let mut cells = (0..rows.len()).flat_map(|y| (0..rows[0].len()).map(move |x| (y, x)));
        // It can be halved if only the middles of lines lie in its odd rows and columns.
        let is_fine = cells.all(|(y, x)| match (y % 2, x % 2) {
            _ if !has(y, x) => true,
            (0, 0) => true,
            (down, right) => down != right && has(y - down, x - right) && has(y + down, x + right),
        });
        let step = if is_fine { 2 } else { 1 };
        let lines = |y, x| {
            usize::from(has(y, x))
                * (RIGHT * usize::from(has(y, x + 1)) + DOWN * usize::from(has(y + 1, x)))
        };
        let row = |y| Vec::from_iter((0..rows[0].len()).step_by(step).map(|x| lines(y, x)));
        Figure {
            width: rows[0].len().div_ceil(step),
            lines: (0..rows.len()).step_by(step).flat_map(row).collect(),
        }
    }
}

/// Each is its width, its height, and a hexadecimal digit for each two points.
pub fn read_link(body: &mut Body, draft: &mut Draft) -> Result<(), Diagnostic> {
    while body.peek().is_some() {
        let figure = Figure::blank(body.decimal()?, body.decimal()?);
        let mut figure = figure.ok_or_else(|| body.fault("a figure can't have this size"))?;
        for two in figure.lines.chunks_exact_mut(2) {
            let code = body.digits(1, 16)?;
            (two[0], two[1]) = (code % 4, code / 4);
        }
        figure.add_to(draft).ok_or_else(|| body.fault(NO_FIGURE))?;
        body.peek().map_or(Ok(()), |_| body.expect('/'))?;
    }
    Ok(())
}

pub fn write_link(puzzle: &Puzzle) -> String {
    let spelt = |figure: Figure| {
        let code =
            String::from_iter(figure.lines.chunks_exact(2).map(|two| digit(two[0] + 4 * two[1])));
        format!("{}/{}/{code}", figure.width, figure.height())
    };
    Vec::from_iter(puzzle.board.shapes.iter().map(|(_, shape)| spelt(Figure::of(shape)))).join("/")
}

/// Each is its width, its height, a block of the lines to the right, and one of those downwards.
pub fn read_file(lines: &mut Lines, count: u32, draft: &mut Draft) -> Result<(), Diagnostic> {
    for _ in 0..count {
        let mut size = lines.body()?;
        let figure = Figure::blank(size.decimal()?, lines.number()? as usize);
        let mut figure = figure.ok_or_else(|| size.fault("a figure can't have this size"))?;
        let (width, height) = (figure.width, figure.height());
        for (way, rows, length) in [(RIGHT, height, width - 1), (DOWN, height - 1, width)] {
            for row in (0..rows).filter(|_| length > 0) {
                for (column, value) in lines.row(length, true)?.into_iter().enumerate() {
                    figure.lines[row * width + column] += match value {
                        "1" => way,
                        "0" => 0,
                        _ => {
                            return Err(
                                lines.fault(value, "a figure has `1` for a line and `0` for none")
                            );
                        }
                    };
                }
            }
        }
        figure.add_to(draft).ok_or_else(|| size.fault(NO_FIGURE))?;
    }
    Ok(())
}

pub fn write_file(puzzle: &Puzzle) -> Vec<String> {
    let mut text = Vec::new();
    for figure in puzzle.board.shapes.iter().map(|(_, shape)| Figure::of(shape)) {
        let (width, height) = (figure.width, figure.height());
        text.extend([width.to_string(), height.to_string()]);
        for (way, rows, length) in [(RIGHT, height, width - 1), (DOWN, height - 1, width)] {
            let row = |row: &[usize]| {
                row[..length].iter().map(|it| if it & way > 0 { "1 " } else { "0 " }).collect()
            };
            text.extend(
                figure.lines.chunks(width).take(if length > 0 { rows } else { 0 }).map(row),
            );
        }
    }
    text
}
