//! Names and types: the files of a puzzle become a `Program`.

pub mod library;

use crate::budget::Budget;
use crate::program::Program;
use crate::source::{Failure, Files, Sources};

/// Reads the file `name` and all that it uses, adding each to `sources`, and checks them.
pub fn load(
    _name: &str,
    _text: String,
    _files: &dyn Files,
    _sets: &[(String, String)],
    _sources: &mut Sources,
    _budget: &Budget,
) -> Result<Program, Failure> {
    unimplemented!()
}
