//! Links to Loopy, the Slitherlink of Simon Tatham's puzzles, on its periodic grids.
//!
//! A game ID such as `5x4t2:a11b4` gives the width and height in tiles, the number of the grid, and
//! a clue for each face in Loopy's own order: a digit or a capital, or a small letter for a gap.

use percent_encoding::percent_decode_str;
use puz_base::limits;
use puz_base::source::Diagnostic;
use puz_language::edit::{Document, Picture};
use puz_language::grid::Tiling;
use puz_language::program::ClueSite;

use crate::link::COPY_AGAIN;
use crate::{span_of, too_many_cells};

/// A grid statement, and for each token of each row the number of its face, unless it is a hole.
struct Faces {
    grid: String,
    rows: Vec<Vec<Option<usize>>>,
}

/// `genre` is as it stands after `use`, and `id` is a slice of `text`.
pub fn read(genre: &str, id: &str, text: &str) -> Result<String, Diagnostic> {
    let refuse = |message: &str, hint: &str| Diagnostic::at(span_of(id, text), message).hint(hint);
    let damaged = || refuse("this link to Loopy is damaged or cut short", COPY_AGAIN);
    let id = percent_decode_str(id).decode_utf8_lossy();
    let (parameters, description) = id.split_once(':').ok_or_else(damaged)?;
    let (width, height, kind) = settings(parameters).ok_or_else(damaged)?;
    let (style, clues) = description.rsplit_once('_').unwrap_or(("", description));
    let tiling = Tiling::all().iter().find(|tiling| tiling.loopy == Some(kind));
    let most_faces = tiling.map_or(if kind == 1 { 3 } else { 1 }, Tiling::most_faces);
    if width.saturating_mul(height).saturating_mul(most_faces) > limits::PUZZLE_CELLS {
        return Err(refuse(&too_many_cells(), "use a smaller puzzle"));
    }
    let faces = match (kind, style, tiling) {
        (0, "", _) => in_order(format!("{height} x {width}"), vec![width; height]),
        (1, "", _) => triangles(width, height, false),
        (1, "0", _) => triangles(width, height, true),
        (2, "", _) => hexagons(width, height),
        (_, "", Some(tiling)) => {
            let grid = tiling.grid(height, width);
            let lengths = (0..grid.height).map(|row| grid.row_length(row)).collect();
            in_order(format!("{} {height} x {width}", tiling.name), lengths)
        }
        (0..3, ..) | (_, _, Some(_)) => return Err(damaged()),
        _ => {
            let hint = "puz reads Loopy's grids that repeat: not Penrose tiles, hats or spectres";
            return Err(refuse("this grid of Loopy's can't be read", hint));
        }
    };
    let count = faces.rows.iter().flatten().flatten().count();
    let clues = tokens(clues, count).filter(|_| count > 0).ok_or_else(damaged)?;
    let token = |face: &Option<usize>| {
        face.and_then(|it| clues[it]).map_or(".".into(), |it| it.to_string())
    };
    let rows = faces.rows.iter().map(|row| row.iter().map(token).collect()).collect();
    let mut document = Document::default();
    document.add_source(&format!("use {genre}"))?;
    document.add_source(&format!("grid {}", faces.grid))?;
    document.set_clues(ClueSite::Cells, &Picture { rows })?;
    let text = document.to_string();
    Ok(puz_language::syntax::format(&text).unwrap_or(text))
}

/// The width, the height and the number of the grid. A difficulty may follow, and changes nothing.
fn settings(parameters: &str) -> Option<(usize, usize, u32)> {
    let parameters = parameters.split('d').next()?;
    let (size, kind) = parameters.split_once('t').unwrap_or((parameters, "0"));
    let (width, height) = size.split_once('x').unwrap_or((size, size));
    let side = |digits: &str| digits.parse().ok().filter(|&side| side > 0);
    Some((side(width)?, side(height)?, kind.parse().ok()?))
}

/// A clue or none for each of `count` faces.
fn tokens(description: &str, count: usize) -> Option<Vec<Option<u32>>> {
    let mut clues = Vec::new();
    for letter in description.chars() {
        match letter {
            _ if clues.len() >= count => return None,
            'a'..='z' => clues.resize(clues.len() + (letter as usize - 'a' as usize + 1), None),
            _ => clues.push(Some(letter.to_digit(36)?)),
        }
    }
    (clues.len() == count).then_some(clues)
}

fn in_order(grid: String, lengths: Vec<usize>) -> Faces {
    let mut numbers = 0..;
    let row = |length| numbers.by_ref().take(length).map(Some).collect();
    Faces { grid, rows: lengths.into_iter().map(row).collect() }
}

/// Loopy's hexagons stand in columns, so the board is flipped about its diagonal.
fn hexagons(width: usize, height: usize) -> Faces {
    let row = |column| (0..height).map(|row| Some(row * width + column)).collect();
    Faces { grid: format!("hexagons {width} x {height}"), rows: (0..width).map(row).collect() }
}

/// A `trimmed` row lists its longer family of triangles first, and has none that stick out.
fn triangles(width: usize, height: usize, trimmed: bool) -> Faces {
    let (mut rows, mut picture, mut first) = (Vec::new(), String::new(), 0);
    for row in 0..height {
        let is_short = trimmed && height % 2 == 1 && row + 1 == height;
        let face = |column: usize| match column % 2 {
            _ if !trimmed => Some(column),
            0 if is_short => (1..width).contains(&(column / 2)).then(|| column / 2 - 1),
            0 => Some(column / 2),
            _ => Some(if is_short { width - 1 } else { width + 1 } + column / 2),
        };
        let columns = 0..2 * width + usize::from(trimmed);
        let faces = Vec::from_iter(columns.map(|column| Some(first + face(column)?)));
        for (column, face) in faces.iter().enumerate() {
            let points_up = (row + column).is_multiple_of(2) == trimmed;
            picture += face.map_or(". ", |_| if points_up { "A " } else { "V " });
        }
        picture.push('\n');
        first += faces.iter().flatten().count();
        rows.push(faces);
    }
    Faces { grid: format!("triangles {{\n{picture}}}"), rows }
}
