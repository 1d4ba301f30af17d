//! The files of this folder, embedded.

pub static LIBRARY: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR");
