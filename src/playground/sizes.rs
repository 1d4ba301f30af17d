//! New boards, and boards of another size.

use puz_base::source::{Diagnostic, Failure, FileId};
use puz_language::board::{Board, Pictured, Place};
use puz_language::edit::Document;
use puz_language::grid::{Kind, Tiling};
use puz_language::program::{CellName, ClueSite, MarkUse};
use puz_language::syntax::tree::Statement;
use puz_render::json;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Page;
use super::edits::{edited, picture, region_of, regions, token_in};
use crate::app::genres::{self, Genre};

/// Each grid's name, and its words after `grid` with the size left out.
const GRIDS: [(&str, &str); 7] = [
    ("squares", ""),
    ("hexagons", "hexagons"),
    ("triangles", "triangles"),
    ("bricks", "bricks"),
    ("torus", "wrapped"),
    ("cylinder", "wrapped across"),
    ("squares with diagonals", "with diagonals"),
];

#[derive(Serialize)]
struct Choices {
    genres: Vec<Genre>,
    grids: Vec<&'static str>,
}

pub fn choices() -> Json {
    let tilings = Tiling::all().iter().map(|tiling| tiling.name.as_str());
    let grids = GRIDS.iter().map(|grid| grid.0).chain(tilings).collect();
    json::of(&Choices { genres: genres::genres(), grids })
}

#[derive(Deserialize)]
pub struct NewBoard {
    genres: Vec<String>,
    grid: String,
    rows: u64,
    columns: u64,
}

pub fn new_board(
    page: &Page,
    NewBoard { genres, grid, rows, columns }: NewBoard,
) -> Result<Json, Failure> {
    let mut document = Document::default();
    genres.iter().try_for_each(|genre| document.add_use(genre))?;
    match GRIDS.iter().find(|it| it.0 == grid).map_or(&*grid, |it| it.1) {
        // A genre that has a grid of its own keeps it.
        "" => {
            let inherited = page.draft(&document.to_string()).ok();
            let grid = inherited.as_ref().and_then(|it| it.puzzle.program.settings.grid.as_ref());
            document.resize_grid(grid.map(|grid| &grid.value.cells), rows, columns);
        }
        words if words.starts_with('w') => document.add_source(&format!("grid 3 x 3 {words}"))?,
        words => document.add_source(&format!("grid {words} 3 x 3"))?,
    }
    document.set_grid_size(rows, columns);
    let puzzle = page.draft(&document.to_string())?.puzzle;
    if puzzle.program.settings.regions.is_none() && puzzle.program.reads_regions() {
        document.set_regions(&regions(&puzzle.board, |cell| region_of(&puzzle.board, cell)))?;
    }
    Ok(edited(&document))
}

#[derive(Deserialize)]
pub struct Size {
    rows: u64,
    columns: u64,
}

/// Keeps the clues, the regions and the marks that fit, counted from the top left.
pub fn resize(page: &Page, Size { rows, columns }: Size) -> Result<Json, Failure> {
    let draft = page.draft(&page.text)?;
    let (old, settings) = (&draft.puzzle.board, &draft.puzzle.program.settings);
    if old.kind == Kind::Graph || !old.linked.is_empty() || settings.has_clues_by_genre() {
        return Err(Diagnostic::new("this board can't be resized")
            .hint("change it in the text")
            .into());
    }
    let mut document = Document::new(&page.text);
    // A mark beyond the last row or column would no longer be outside the grid.
    let is_cut_off = |it: &CellName| {
        let is_past = |at: u64, new: u64, old: usize| new != old as u64 && at > new.min(old as u64);
        is_past(it.row, rows, old.height) || is_past(it.column, columns, old.width)
    };
    let is_lost =
        |it: &&MarkUse| it.span.file == FileId(0) && it.groups.iter().flatten().any(is_cut_off);
    document.remove_at(&Vec::from_iter(settings.marks.iter().filter(is_lost).map(|it| it.span)));
    document.remove(|it| matches!(it, Statement::Solution(..) | Statement::Moves(_)));
    document.resize_grid(settings.grid.as_ref().map(|grid| &grid.value.cells), rows, columns);

    let mut empty = Document::new(&document.to_string());
    empty.remove(|it| matches!(it, Statement::Clues(..) | Statement::Regions(_)));
    let empty = page.draft(&empty.to_string())?.puzzle;
    let new = &empty.board;
    for pictured in old.pictures.iter().map(|picture| picture.shows) {
        let site = pictured.site();
        let before = same_positions(new, old, site);
        let before = |place| before.get(&place).copied();
        match pictured {
            Pictured::Grid => {}
            Pictured::Regions => {
                let region =
                    |cell| before(cell).and_then(|it| region_of(old, it)).or(Some(usize::MAX));
                document.set_regions(&regions(new, region))?;
            }
            Pictured::Clues(_) => {
                let token = |place| {
                    let token = before(place).map(|it| token_in(page, &draft, site, it));
                    let fits = |it: &&str| empty.read_clue(place, it, &Default::default()).is_ok();
                    token.filter(fits).unwrap_or(".").to_string()
                };
                document.set_clues(site, &picture(new, site, token))?;
            }
        }
    }
    Ok(edited(&document))
}

/// For each place of one board, the place of the other whose token stands in the same position.
fn same_positions(
    one: &Board,
    other: &Board,
    site: ClueSite,
) -> std::collections::BTreeMap<Place, Place> {
    let rows = one.layout(site).into_iter().zip(other.layout(site));
    rows.flat_map(|(ours, theirs)| ours.into_iter().zip(theirs)).collect()
}
