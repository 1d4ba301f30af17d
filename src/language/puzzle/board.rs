//! Puts the board together from its grid and its pictures.

use puz_base::source::{Diagnostic, Failure, Span};

use super::picture::{Placed, Readings};
use super::{Reader, between};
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
        self.board_of_squares(added, &pictures, &alphabet)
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

    pub(super) fn board_of(
        self,
        grid: Grid,
        pictures: &[Drawn],
        alphabet: &[char],
    ) -> Result<Board, Failure> {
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

/// Refuses a token that stands where the board has no place.
pub(super) fn refuse_over_hole(board: &Board, place: Place, span: Span) -> Result<(), Diagnostic> {
    if board.contains(place) {
        return Ok(());
    }
    Err(Diagnostic::at(span, format!("the grid has a hole at {}", board.name(place)))
        .hint("write `.` over a hole"))
}
