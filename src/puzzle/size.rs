//! Finds the board's size, from `grid` or from the one reading that suits every picture.

use super::picture::{Reading, Readings};
use super::{Reader, quoted};
use crate::board::{Board, Pictured, Place};
use crate::limits;
use crate::program::{ClueSite, GridSetting, Picture, RegionSetting};
use crate::source::{Diagnostic, Failure, FileId, Span};

/// One picture of the board.
pub(super) struct Drawn<'a> {
    pub shows: Pictured,
    pub readings: Readings<'a>,
    depth: usize,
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
        let sizes = self.sizes(&pictures)?;
        let mut attempts =
            Vec::from_iter(sizes.iter().map(|&size| self.board_of(size, &pictures, &alphabet)));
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
                Pictured::Clues(site) => self.is_fixed_token(word, site, alphabet),
                _ => false,
            };
            Drawn { shows, readings: self.readings(picture, &is_token), depth, span }
        };
        let mut pictures = Vec::new();
        if let Some(grid) = &settings.grid
            && let GridSetting::Picture(picture) = grid.value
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
        let GridSetting::Size { rows, columns } = grid.value else { return None };
        Some(Size { height: rows, width: columns, span: grid.span })
    }

    /// The likeliest first.
    fn sizes(self, pictures: &[Drawn]) -> Result<Vec<Size>, Diagnostic> {
        use ClueSite::{Bottom, Cells, Left, Right, Top, Vertices};
        let grid_depth = self.program.settings.grid.as_ref().map_or(usize::MAX, |grid| grid.depth);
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
        let across = first(&[Top, Bottom].map(Pictured::Clues));
        let down = first(&[Left, Right].map(Pictured::Clues));
        let mut sizes = match (whole, across.zip(down), self.stated_size()) {
            (Some(picture), ..) => sizes_of(picture)?,
            (None, Some((across, down)), _) => {
                let (widths, span) = (lengths_of(across)?, across.span);
                let with_height =
                    |height| widths.iter().map(move |&width| Size { height, width, span });
                lengths_of(down)?.into_iter().flat_map(with_height).collect()
            }
            (None, None, Some(size)) => vec![size],
            (None, None, None) => {
                let hint = "add a line such as `grid 9 x 9`, or a picture of the clues";
                let start = Span::new(FileId(0), 0, 0);
                return Err(Diagnostic::at(start, "nothing gives the size of the grid").hint(hint));
            }
        };
        sizes.dedup();
        Ok(sizes)
    }

    fn board_of(self, size: Size, pictures: &[Drawn], alphabet: &[char]) -> Result<Board, Failure> {
        self.check_limits(size)?;
        let mut board = Board {
            height: size.height as usize,
            width: size.width as usize,
            alphabet: alphabet.to_vec(),
            symbols: self.program.symbols.clone(),
            ..Board::default()
        };
        let showing = |shows| pictures.iter().find(|picture| picture.shows == shows);
        if let Some(grid) = showing(Pictured::Grid) {
            // A default shape gives way to a picture of another size.
            match grid.readings.of_size(board.height, board.width) {
                Err(_) if grid.span != size.span => {}
                reading => read_holes(reading?, grid.span, &mut board)?,
            }
        }
        if let Some(regions) = showing(Pictured::Regions) {
            self.read_regions(regions, &mut board)?;
        }
        self.make_boxes(&mut board)?;
        for picture in pictures {
            // A picture of the wrong shape explains a stray mark better than the mark does.
            self.reading_for(picture, &board)?;
        }
        board.marks = self.marks(&board)?;
        // Computed regions may depend on the clues, or the range of a clue on the regions.
        let regions_are_early = self.compute_regions(&mut board).is_ok() && pictures.is_empty();
        for picture in pictures {
            if let Pictured::Clues(site) = picture.shows {
                self.read_clues(picture, site, &mut board)?;
            }
        }
        if !regions_are_early {
            self.compute_regions(&mut board)?;
        }
        board.pieces = self.pieces(&board)?;
        Ok(board)
    }

    pub(super) fn reading_for<'b>(
        self,
        picture: &'b Drawn,
        board: &Board,
    ) -> Result<Option<&'b Reading<'b>>, Diagnostic> {
        use ClueSite::{Bottom, Left, Right, Top, Vertices};
        let readings = &picture.readings;
        Ok(Some(match picture.shows {
            Pictured::Grid => return Ok(None),
            Pictured::Clues(Top | Bottom) => readings.of_length(board.width, "column")?,
            Pictured::Clues(Left | Right) => readings.of_length(board.height, "row")?,
            Pictured::Clues(Vertices) => {
                let hint =
                    "a picture of the vertices is one row and one column larger than the grid";
                readings
                    .of_size(board.height + 1, board.width + 1)
                    .map_err(|error| error.hint(hint))?
            }
            _ => readings.of_size(board.height, board.width)?,
        }))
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

fn sizes_of(picture: &Drawn) -> Result<Vec<Size>, Diagnostic> {
    let margin = (picture.shows == Pictured::Clues(ClueSite::Vertices)) as usize;
    let mut sizes = Vec::new();
    for reading in &picture.readings.0 {
        let (rows, columns) = reading.size();
        // Any word could be a label, but `AABB` alone on its line is four of them.
        let is_one_label = picture.shows == Pictured::Regions
            && columns == 1
            && reading.tokens().any(|it| it.is_long());
        if !is_one_label && (sizes.is_empty() || reading.has_size(rows, columns).is_ok()) {
            let [height, width] = [rows, columns].map(|it| it.saturating_sub(margin) as u64);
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

fn ambiguity(one: Size, other: Size) -> Diagnostic {
    let [first, second] = [one, other].map(|size| format!("{} x {}", size.height, size.width));
    let message = format!("this picture can be read as {first} or as {second}");
    Diagnostic::at(one.span, message)
        .hint(format!("add the line `grid {first}` or `grid {second}`"))
}

fn read_holes(reading: &Reading, span: Span, board: &mut Board) -> Result<(), Diagnostic> {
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
    board.holes = if holes.contains(&true) { holes } else { Vec::new() };
    board.pictures.push(reading.token_grid(Pictured::Grid));
    Ok(())
}

/// Refuses a token that stands where the board has no place.
pub(super) fn refuse_over_hole(board: &Board, place: Place, span: Span) -> Result<(), Diagnostic> {
    if board.contains(place) {
        return Ok(());
    }
    Err(Diagnostic::at(span, format!("the grid has a hole at {place}"))
        .hint("write `.` over a hole"))
}
