//! The built-in library: the files of `library/`, embedded in the binary.

use include_dir::{Dir, include_dir};

use crate::source::SourceFile;

static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/library");

/// The file that is in scope without a `use`.
pub const PRELUDE: &str = "prelude";

/// What `use` can name, such as `sudoku` and `sudoku/thermo`, in alphabetical order.
pub fn names() -> Vec<&'static str> {
    let mut names = Vec::new();
    let mut folders = vec![&LIBRARY];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        names.extend(folder.files().filter_map(|file| file.path().to_str()?.strip_suffix(".puz")));
    }
    names.retain(|&name| name != PRELUDE);
    names.sort_unstable();
    names
}

/// The text of one of `names`, or of the prelude.
pub fn source(name: &str) -> Option<&'static str> {
    LIBRARY.get_file(format!("{name}.puz"))?.contents_utf8()
}

/// The same, under the name that errors give it.
pub fn file(name: &str) -> Option<SourceFile> {
    let text = source(name).filter(|_| !name.contains('.'))?.into();
    Some(SourceFile { name: format!("library/{name}.puz"), text, built_in: true })
}
