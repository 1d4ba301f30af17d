use super::{Board, Place};
use crate::program::{ClueSite, PlaceKind};
use crate::source::Span;

/// What a picture of the board shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pictured {
    Grid,
    Regions,
    Clues(ClueSite),
}

/// Where each token of one picture stands in the source, the `.` tokens too.
#[derive(Clone, Debug)]
pub struct TokenGrid {
    pub shows: Pictured,
    /// In reading order.
    pub spans: Vec<Span>,
    /// False if the tokens run together, one character each.
    pub spaced: bool,
}

impl Board {
    /// The place that a picture's token at `index`, in reading order, speaks of.
    pub fn pictured_place(&self, shows: Pictured, index: usize) -> Place {
        let along = 2 * index as i32 + 1;
        let side = |y, x| Place { y, x, kind: PlaceKind::Side };
        match shows {
            Pictured::Clues(ClueSite::Top) => side(-1, along),
            Pictured::Clues(ClueSite::Bottom) => side(2 * self.height as i32 + 1, along),
            Pictured::Clues(ClueSite::Left) => side(along, -1),
            Pictured::Clues(ClueSite::Right) => side(along, 2 * self.width as i32 + 1),
            Pictured::Clues(ClueSite::Vertices) => {
                let (row, column) = (index / (self.width + 1), index % (self.width + 1));
                Place { y: 2 * row as i32, x: 2 * column as i32, kind: PlaceKind::Vertex }
            }
            _ => Place::cell(index / self.width, index % self.width),
        }
    }

    /// Which clue picture would hold a place, and at what index.
    pub fn clue_site(&self, place: Place) -> Option<(ClueSite, usize)> {
        if !self.contains(place) {
            return None;
        }
        let (row, column) = ((place.y >> 1) as usize, (place.x >> 1) as usize);
        Some(match place.kind {
            PlaceKind::Cell => (ClueSite::Cells, row * self.width + column),
            PlaceKind::Vertex => (ClueSite::Vertices, row * (self.width + 1) + column),
            PlaceKind::Side if place.y < 0 => (ClueSite::Top, column),
            PlaceKind::Side if place.x < 0 => (ClueSite::Left, row),
            PlaceKind::Side if row == self.height => (ClueSite::Bottom, column),
            PlaceKind::Side => (ClueSite::Right, row),
            PlaceKind::Edge | PlaceKind::Link => return None,
        })
    }

    pub fn picture(&self, shows: Pictured) -> Option<&TokenGrid> {
        self.pictures.iter().find(|picture| picture.shows == shows)
    }

    /// The token of a place in a picture of `clues`, even if it is a `.`.
    pub fn clue_token(&self, place: Place) -> Option<Span> {
        let (site, index) = self.clue_site(place)?;
        self.picture(Pictured::Clues(site))?.spans.get(index).copied()
    }

    /// The token of a cell in the picture of the regions or of the grid.
    pub fn cell_token(&self, shows: Pictured, cell: Place) -> Option<Span> {
        let index = self.cell_index(cell).filter(|_| cell.kind == PlaceKind::Cell)?;
        self.picture(shows)?.spans.get(index).copied()
    }
}
