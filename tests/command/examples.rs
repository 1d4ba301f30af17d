//! Every file under `examples/`, found by walking the folder.

use std::fs;
use std::path::Path;

use crate::harness::{puz, root};

/// Their names, without the folder or the extension.
pub fn names() -> Vec<String> {
    fn walk(folder: &Path, prefix: &str, names: &mut Vec<String>) {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let name = format!("{prefix}{}", entry.file_name().display());
            match name.strip_suffix(".puz") {
                Some(name) => names.push(name.into()),
                None if entry.path().is_dir() => walk(&entry.path(), &format!("{name}/"), names),
                None => {}
            }
        }
    }
    let mut names = Vec::new();
    walk(&root().join("examples"), "", &mut names);
    names.sort();
    names
}

/// Whether an example is a puzzle with one solution, rather than a game or one with several.
pub fn is_unique(name: &str) -> bool {
    let reply = puz(&format!("check examples/{name}.puz --format json")).json();
    assert!(reply["passed"] == true || reply["status"] == "multiple", "{name}: {reply}");
    reply["status"] == "unique"
}

/// Which of several solutions comes first is the engine's choice, so only a unique one is kept.
#[test]
fn each_is_drawn_as_in_its_snapshot() {
    for name in names() {
        let command = if is_unique(&name) { "solve" } else { "show" };
        let drawn = puz(&format!("{command} examples/{name}.puz")).expect(0);
        insta::with_settings!({
            snapshot_path => "snapshots/examples",
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(name.replace('/', "-"), drawn);
        });
    }
}
