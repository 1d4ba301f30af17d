//! Other programs' files and links, to and from `.puz` text.
//!
//! A span in a diagnostic from here lies in `FileId(0)`, which stands for the text being read.

mod decode;
mod detect;
pub mod sudoku;

pub use decode::{Decoder, decode};
pub use detect::{Format, detect, is_link, refuse_binary};

use crate::budget::Budget;
use crate::source::Failure;
use crate::source::Diagnostic;

/// A puzzle from another program, as ordinary `.puz` text.
#[derive(Clone, Debug, Default)]
pub struct Imported {
    pub text: String,
    /// What the input shows or says, and the text does not enforce.
    pub warnings: Vec<Diagnostic>,
}

/// Reads the one puzzle of `text`. DLX has no board, and is refused.
pub fn import(_format: Format, _text: &str, _budget: &Budget) -> Result<Imported, Failure> {
    unimplemented!()
}
