//! Finds the board's size, from `grid` or from the one reading that suits every picture.

use puz_base::limits;
use puz_base::source::{Diagnostic, Failure, FileId, Span};

use super::board::Drawn;
use super::picture::Reading;
use super::{Reader, between, quoted};
use crate::board::{Board, Pictured};
use crate::grid::Grid;
use crate::program::{ClueSite, GridExtent, Squares};

/// A size that the board might have, and the statement that suggests it.
#[derive(Clone, Copy, PartialEq)]
struct Size {
    height: u64,
    width: u64,
    span: Span,
}

impl Reader<'_> {
    /// The board of the one size that suits every picture.
    pub(super) fn board_of_squares(
        self,
        added: Squares,
        pictures: &[Drawn],
        alphabet: &[char],
    ) -> Result<Board, Failure> {
        let sizes = self.sizes(pictures, added)?;
        let attempt =
            |&size| self.board_of(self.square_grid(size, added, pictures)?, pictures, alphabet);
        let mut attempts = Vec::from_iter(sizes.iter().map(attempt));
        let fitting = Vec::from_iter((0..sizes.len()).filter(|&index| attempts[index].is_ok()));
        self.budget.check()?;
        let chosen = match fitting[..] {
            [] => 0,
            [only] => only,
            [first, second, ..] => {
                let stated = self.stated_size().map(|size| (size.height, size.width));
                let is_stated =
                    |&&index: &&usize| stated == Some((sizes[index].height, sizes[index].width));
                *fitting
                    .iter()
                    .find(is_stated)
                    .ok_or_else(|| ambiguity(sizes[first], sizes[second]))?
            }
        };
        attempts.swap_remove(chosen)
    }

    /// The user's statement that is most to blame for the board's size.
    pub(super) fn size_statement(self) -> Option<Span> {
        let settings = &self.program.settings;
        let grid = settings.grid.iter().map(|grid| grid.span);
        let clues = settings.clues.iter().map(|clues| clues.span);
        let regions = settings.regions.iter().map(|regions| regions.span);
        grid.chain(clues).chain(regions).find(|span| !self.sources.file(span.file).built_in)
    }

    fn stated_size(self) -> Option<Size> {
        let grid = self.program.settings.grid.as_ref()?;
        let GridExtent::Size { rows, columns } = grid.value.extent else { return None };
        Some(Size { height: rows, width: columns, span: grid.span })
    }

    /// The likeliest first.
    fn sizes(self, pictures: &[Drawn], added: Squares) -> Result<Vec<Size>, Diagnostic> {
        use ClueSite::{Bottom, Cells, Left, Right, Top, Vertices};
        let grid = self.program.settings.grid.as_ref();
        let sized = grid.filter(|grid| !matches!(grid.value.extent, GridExtent::Unsaid));
        let grid_depth = sized.map_or(usize::MAX, |grid| grid.depth);
        let rank =
            |it: &&Drawn| (it.depth, it.shows != Pictured::Grid, it.shows == Pictured::Regions);
        let first = |wanted: &[Pictured]| {
            let suits = |it: &&Drawn| {
                wanted.contains(&it.shows) && (it.depth < grid_depth || it.shows == Pictured::Grid)
            };
            pictures.iter().filter(suits).min_by_key(rank)
        };
        let whole = first(&[
            Pictured::Grid,
            Pictured::Regions,
            Pictured::Clues(Cells),
            Pictured::Clues(Vertices),
        ]);
        let whole = whole.or_else(|| {
            first(&[Pictured::Clues(ClueSite::Edges)]).filter(|_| added == Squares::default())
        });
        let across = first(&[Top, Bottom].map(Pictured::Clues));
        let down = first(&[Left, Right].map(Pictured::Clues));
        let mut sizes = match (whole, across.zip(down), self.stated_size()) {
            (Some(picture), ..) => sizes_of(picture, added)?,
            (None, Some((across, down)), _) => {
                let (widths, span) = (lengths_of(across)?, across.span);
                let with_height =
                    |height| widths.iter().map(move |&width| Size { height, width, span });
                lengths_of(down)?.into_iter().flat_map(with_height).collect()
            }
            (None, None, Some(size)) => vec![size],
            (None, None, None) if self.program.needs_no_grid() => {
                vec![Size { height: 1, width: 1, span: Span::default() }]
            }
            (None, None, None) => {
                let hint = "add a line such as `grid 9 x 9`, or a picture of the clues";
                let start = Span::new(FileId(0), 0, 0);
                return Err(Diagnostic::at(start, "nothing gives the size of the grid").hint(hint));
            }
        };
        sizes.dedup();
        Ok(sizes)
    }

    fn square_grid(
        self,
        size: Size,
        added: Squares,
        pictures: &[Drawn],
    ) -> Result<Grid, Diagnostic> {
        self.check_limits(size)?;
        let (height, width) = (size.height as usize, size.width as usize);
        if added.wraps_across && width < 3 || added.wraps_down && height < 3 {
            let hint =
                "the way round must be three cells or more, or two cells would meet on both sides";
            return Err(
                Diagnostic::at(size.span, "this grid is too small to be wrapped").hint(hint)
            );
        }
        let shape = pictures.iter().find(|picture| picture.shows == Pictured::Grid);
        let holes = match shape.map(|shape| (shape, shape.readings.of_size(height, width))) {
            None => Vec::new(),
            // A default shape gives way to a picture of another size.
            Some((shape, Err(_))) if shape.span != size.span => Vec::new(),
            Some((shape, reading)) => read_holes(reading?, shape.span)?,
        };
        Ok(Grid::of_squares(height, width, holes, added))
    }

    fn check_limits(self, Size { height, width, span }: Size) -> Result<(), Diagnostic> {
        let past = |limit| format!("a grid of {height} x {width} is past the limit of {limit}");
        let (message, hint) = match self.program.game {
            _ if height == 0 || width == 0 => {
                ("this grid has no cells".into(), "it needs at least one row and one column")
            }
            Some(_) if height.max(width) > limits::GAME_SIDE as u64 => {
                (past(format!("{} a side for a game", limits::GAME_SIDE)), "use a smaller grid")
            }
            None if height.saturating_mul(width) > limits::PUZZLE_CELLS as u64 => {
                (past(format!("{} cells for a puzzle", limits::PUZZLE_CELLS)), "use a smaller grid")
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::at(span, message).hint(hint))
    }
}

fn sizes_of(picture: &Drawn, added: Squares) -> Result<Vec<Size>, Diagnostic> {
    // A seam has its vertices once.
    let margin = |wraps: bool| usize::from(picture.shows.site() == ClueSite::Vertices && !wraps);
    let mut sizes = Vec::new();
    for reading in &picture.readings.0 {
        let (rows, columns) = reading.size();
        // Any word could be a label, but `AABB` alone on its line is four of them.
        let is_one_label = picture.shows == Pictured::Regions
            && columns == 1
            && reading.tokens().any(|it| it.is_long());
        if !is_one_label && (sizes.is_empty() || reading.has_size(rows, columns).is_ok()) {
            let (rows, columns) = if picture.shows.site() == ClueSite::Edges {
                between::size(reading)
            } else {
                (rows, columns)
            };
            let height = rows.saturating_sub(margin(added.wraps_down)) as u64;
            let width = columns.saturating_sub(margin(added.wraps_across)) as u64;
            sizes.push(Size { height, width, span: picture.span });
        }
    }
    match picture.readings.0[0].rows[..] {
        [] => Err(Diagnostic::at(picture.span, "this picture is empty")
            .hint("draw one line for each row")),
        _ => Ok(sizes),
    }
}

/// The lengths that the clues of a side might give it.
fn lengths_of(side: &Drawn) -> Result<Vec<u64>, Diagnostic> {
    let spaced = side.readings.0.iter().filter(|reading| reading.spaced);
    if spaced.into_iter().any(|it| it.rows.len() > 1 && it.tokens().count() > it.rows.len()) {
        let hint = "add a `grid` line; several numbers of one row or column are written `1,3`";
        return Err(
            Diagnostic::at(side.span, "these clues leave the size of the grid in doubt").hint(hint)
        );
    }
    Ok(side.readings.0.iter().map(|reading| reading.tokens().count() as u64).collect())
}

#[cold]
fn ambiguity(one: Size, other: Size) -> Diagnostic {
    let [first, second] = [one, other].map(|size| format!("{} x {}", size.height, size.width));
    let message = format!("this picture can be read as {first} or as {second}");
    Diagnostic::at(one.span, message)
        .hint(format!("add the line `grid {first}` or `grid {second}`"))
}

fn read_holes(reading: &Reading, span: Span) -> Result<Vec<bool>, Diagnostic> {
    reading.is_evenly_indented()?;
    if let Some(token) = reading.tokens().find(|token| !matches!(token.text, "#" | ".")) {
        let message = format!("{} can't stand in a picture of the grid", quoted(token.text));
        return Err(Diagnostic::at(token.span, message).hint("`#` is a cell, and `.` is a hole"));
    }
    let holes = Vec::from_iter(reading.tokens().map(|token| token.text == "."));
    if !holes.contains(&false) {
        return Err(
            Diagnostic::at(span, "this grid has no cells").hint("`#` is a cell, and `.` is a hole")
        );
    }
    Ok(holes)
}
