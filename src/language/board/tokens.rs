//! Where the tokens of the pictures stand in the source.

use puz_base::source::Span;

use super::{Board, Place};
use crate::program::ClueSite;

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
    /// What each stands for, holes too. Only sides may be unsorted.
    pub places: Vec<Place>,
    /// False if the tokens run together, one character each.
    pub spaced: bool,
}

impl Pictured {
    /// The picture of clues that has the same layout.
    pub fn site(self) -> ClueSite {
        if let Pictured::Clues(site) = self { site } else { ClueSite::Cells }
    }
}

impl Board {
    pub fn picture(&self, shows: Pictured) -> Option<&TokenGrid> {
        self.pictures.iter().find(|picture| picture.shows == shows)
    }

    /// The token of a place in a picture of `clues`, even if it is a `.`.
    pub fn clue_token(&self, place: Place) -> Option<Span> {
        let in_picture = |site| self.cell_token(Pictured::Clues(site), place);
        in_picture(self.site_of(place)?).or_else(|| in_picture(ClueSite::Edges))
    }

    /// The token of a place in one picture.
    pub fn cell_token(&self, shows: Pictured, place: Place) -> Option<Span> {
        let TokenGrid { spans, places, .. } = self.picture(shows)?;
        let found = places.binary_search(&place).ok();
        Some(spans[found.or_else(|| places.iter().position(|&other| other == place))?])
    }
}
