//! Finds the board's size, from `grid` or from the one reading that suits every picture.

use puz_base::limits;
use puz_base::source::{Diagnostic, Failure, FileId, Span};

use super::picture::{Placed, Reading, Readings};
use super::{Reader, between, quoted};
use crate::board::{Board, Pictured, Place};
use crate::grid::{Grid, Kind};
use crate::program::{ClueSite, GridCells, GridExtent, Picture, RegionSetting, Squares};

/// One picture of the board.
pub(super) struct Drawn<'a> {
    pub shows: Pictured,
    pub readings: Readings<'a>,
    pub depth: usize,
    /// The whole statement.
    pub span: Span,
}

/// A size that the board might have, and the statement that suggests it.
#[derive(Clone, Copy, PartialEq)]
struct Size {
    height: u64,
    width: u64,
    span: Span,
}

impl<'a> Reader<'a> {
    /// The board with its regions, marks, clues and pieces, but no layers.
    pub(super) fn board(self) -> Result<Board, Failure> {
        let alphabet = self.alphabet()?;
        let pictures = self.pictures(&alphabet);
        let setting = self.program.settings.grid.as_ref();
        let added = match setting.map(|setting| (setting, &setting.value.cells)) {
            None => Squares::default(),
            Some((_, &GridCells::Squares(added))) => added,
            Some((setting, _)) => {
                return self.board_of(self.polygon_grid(setting, &pictures)?, &pictures, &alphabet);
            }
        };
        let sizes = self.sizes(&pictures, added)?;
        let attempt =
            |&size| self.board_of(self.square_grid(size, added, &pictures)?, &pictures, &alphabet);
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

    fn pictures(self, alphabet: &[char]) -> Vec<Drawn<'a>> {
        let settings = &self.program.settings;
        let drawn = |shows, picture: Picture, depth, span| {
            let is_token = |word: &str| match shows {
                Pictured::Clues(ClueSite::Edges) if between::is_line(word) => true,
                Pictured::Clues(site) => {
                    site.pictured().iter().any(|&site| self.is_fixed_token(word, site, alphabet))
                }
                _ => false,
            };
            Drawn { shows, readings: self.readings(picture, &is_token), depth, span }
        };
        let mut pictures = Vec::new();
        if let Some(grid) = &settings.grid
            && let GridExtent::Picture(picture) = grid.value.extent
        {
            pictures.push(drawn(Pictured::Grid, picture, grid.depth, grid.span));
        }
        if let Some(regions) = &settings.regions
            && let RegionSetting::Picture(picture) = regions.value
        {
            pictures.push(drawn(Pictured::Regions, picture, regions.depth, regions.span));
        }
        for clues in &settings.clues {
            let shows = Pictured::Clues(clues.value.site);
            pictures.push(drawn(shows, clues.value.picture, clues.depth, clues.span));
        }
        pictures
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

    fn board_of(self, grid: Grid, pictures: &[Drawn], alphabet: &[char]) -> Result<Board, Failure> {
        self.refuse_lacking_words(&grid)?;
        let mut board = Board {
            grid: grid.into(),
            alphabet: alphabet.to_vec(),
            symbols: self.program.symbols.clone(),
            ..Board::default()
        };
        let showing = |shows| pictures.iter().find(|picture| picture.shows == shows);
        if let Some(Ok(placed)) = showing(Pictured::Grid).map(|shape| shape.placed(&board)) {
            board.pictures.push(placed.token_grid(Pictured::Grid));
        }
        if let Some(regions) = showing(Pictured::Regions) {
            self.read_regions(regions, &mut board)?;
        }
        self.make_boxes(&mut board)?;
        board.shapes = self.named_shapes(&board)?;
        // A picture of the wrong shape explains a stray mark better than the mark does.
        let mut clues = Vec::new();
        for picture in pictures {
            if let Pictured::Clues(site) = picture.shows {
                let mut settings = self.program.settings.clues.iter();
                let setting = settings.find(|setting| setting.span == picture.span);
                let readers = setting.and_then(|setting| setting.value.readers.as_deref());
                clues.push((site, readers, picture.placed(&board)?));
            }
        }
        board.marks = self.marks(&board)?;
        // Computed regions may depend on the clues, or the range of a clue on the regions.
        let regions_are_early = self.compute_regions(&mut board).is_ok() && pictures.is_empty();
        for (site, readers, placed) in &clues {
            self.read_clues(placed, *site, *readers, &mut board)?;
        }
        if !regions_are_early {
            self.compute_regions(&mut board)?;
        }
        board.pieces = self.pieces(&board)?;
        Ok(board)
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

impl<'a> Drawn<'a> {
    pub fn placed(&self, grid: &Grid) -> Result<Placed<'a>, Diagnostic> {
        let (site, layout) = (self.shows.site(), grid.layout(self.shows.site()));
        if layout.iter().all(Vec::is_empty) {
            let message = format!("{} has no place for these clues", grid.description());
            return Err(
                Diagnostic::at(self.span, message).hint("remove the picture, or use another grid")
            );
        }
        let line = match site {
            ClueSite::Top | ClueSite::Bottom => "column",
            ClueSite::Left | ClueSite::Right => "row",
            ClueSite::Cells | ClueSite::Regions => return self.readings.of_layout(layout, grid),
            ClueSite::Edges => return between::placed(&self.readings, grid),
            ClueSite::Vertices => {
                let hint = match grid.kind {
                    _ if grid.is_plain() => {
                        "a picture of the vertices is one row and one column larger than the grid"
                    }
                    Kind::Squares(_) => {
                        "a picture of the vertices has those on a seam once, at the top or the left"
                    }
                    _ => "a picture of the vertices has a row for each height at which some lie",
                };
                return self.readings.of_layout(layout, grid).map_err(|error| error.hint(hint));
            }
        };
        Ok(Placed::new(self.readings.of_length(layout[0].len(), line)?, layout.concat()))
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

/// Refuses a token that stands where the board has no place.
pub(super) fn refuse_over_hole(board: &Board, place: Place, span: Span) -> Result<(), Diagnostic> {
    if board.contains(place) {
        return Ok(());
    }
    Err(Diagnostic::at(span, format!("the grid has a hole at {}", board.name(place)))
        .hint("write `.` over a hole"))
}
