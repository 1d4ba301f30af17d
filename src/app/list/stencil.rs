//! The printed form of a grid, with a slot for each cell. Filling one in takes far less time than
//! solving a sudoku, where drawing the board afresh takes far more.
//!
//! It is cut from what the ordinary path prints for made-up grids, so it knows no format.

use puz_formats::sudoku::Grid;

use crate::app::Printer;

/// What goes into the slots.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::app) enum Stencilled {
    Clues,
    Solution,
}

pub(in crate::app) struct Stencil {
    text: Vec<u8>,
    /// Where each cell stands in the text.
    slots: Vec<usize>,
    /// By digit, with a blank first.
    symbols: Vec<u8>,
    is_set_apart: bool,
}

impl Stencil {
    /// `print` prints a grid like `like` with these cells. Gives nothing unless each cell takes
    /// one byte, and nothing else changes with the cells.
    pub(super) fn new(
        holds: Stencilled,
        like: &Grid,
        print: &mut dyn FnMut(Vec<u8>) -> Option<Printer>,
    ) -> Option<Stencil> {
        let letters = if like.alphabet.is_empty() { "123456789" } else { like.alphabet };
        let symbols = [b".", letters.as_bytes().get(..like.size)?].concat();
        let count = like.cells.len();
        let (ones, twos) = (print(vec![1; count])?, print(vec![2; count])?);
        // Colour tells a given digit from one that was found.
        if ones.style.colour && holds == Stencilled::Solution {
            return None;
        }
        let pairs = ones.results.iter().zip(&twos.results).enumerate();
        let slots = Vec::from_iter(pairs.filter(|(_, (one, two))| one != two).map(|(at, _)| at));
        let stencil =
            Stencil { is_set_apart: ones.has_begun(), text: ones.results, slots, symbols };

        let least = usize::from(holds == Stencilled::Solution);
        let digit =
            |cell: usize| (least + (cell + cell / like.size) % (like.size + 1 - least)) as u8;
        let trial = Vec::from_iter((0..count).map(digit));
        let mut filled = Printer::new(twos.format, twos.style);
        stencil.print(&trial, &mut filled);
        (stencil.slots.len() == count && filled.results == print(trial)?.results).then_some(stencil)
    }

    pub fn print(&self, cells: &[u8], printer: &mut Printer) {
        if self.is_set_apart {
            printer.set_apart();
        }
        let start = printer.results.len();
        printer.write(&self.text);
        for (&slot, &digit) in self.slots.iter().zip(cells) {
            printer.results[start + slot] = self.symbols[usize::from(digit)];
        }
    }
}
