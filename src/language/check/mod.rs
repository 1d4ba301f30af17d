//! Names and types: the files of a puzzle become a `Program`.
//!
//! | Part | Job |
//! |---|---|
//! | `load` | follows `use`, and parses what is needed at once |
//! | `names` | notes what each file declares, and says what a name means in a file |
//! | `terms` | types expressions, and the definitions, layers, clues and marks that they name |
//! | `statements` | goes through the settings, rules, drawings and game, and builds the program |
//! | `build` | makes typed expressions of their parts |
//! | `closed_lines` | rewrites the rules of marks whose line ends where it began |
//! | `cipher` | rewrites the rules of a board whose clues or marks hold letters, once it is read |

pub(crate) mod build;
pub(crate) mod cipher;
mod closed_lines;
mod errors;
pub mod index;
pub mod library;
mod load;
mod names;
mod statements;
mod terms;
#[cfg(test)]
mod tests;

pub use statements::mark_signature;

use errors::{Checked, Errors};
use names::Names;
use puz_base::budget::Budget;
use puz_base::source::{Failure, Files, Sources};
use statements::Checker;
use terms::Typer;

use crate::program::Program;

/// Reads the file `name` and all that it uses, adding each to `sources`, and checks them.
///
/// Each of `sets` is a parameter's name and the text of its value, which overrides every file.
pub fn load(
    name: &str,
    text: String,
    files: &dyn Files,
    sets: &[(String, String)],
    sources: &mut Sources,
    budget: &Budget,
) -> Result<Program, Failure> {
    load_with_marks(name, text, files, sets, &[], sources, budget)
}

/// As `load`, and also checks the marks named in `marks`, though nothing may use them.
pub fn load_with_marks(
    name: &str,
    text: String,
    files: &dyn Files,
    sets: &[(String, String)],
    marks: &[String],
    sources: &mut Sources,
    budget: &Budget,
) -> Result<Program, Failure> {
    let (files, errors) = load::files(name, text, files, sets, sources, budget)?;
    errors.into_result()?;
    let (names, errors) = Names::gather(sources, &files);
    errors.into_result()?;
    let mut program = Checker::new(Typer::new(&names, budget)).check(marks)?;
    closed_lines::rewrite(&mut program);
    Ok(program)
}

/// The built-in values, functions and properties.
pub fn built_in_names() -> (Vec<&'static str>, Vec<&'static str>, Vec<&'static str>) {
    use terms::{call, field};
    (call::VALUES.into(), call::functions().collect(), field::PROPERTIES.into())
}
