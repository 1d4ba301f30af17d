//! Runs the `.puz` examples of the manual.

use std::fs;

use crate::harness::{Folder, piped, root};

/// The text of each block that is fenced as `puz`.
fn blocks(page: &str) -> Vec<&str> {
    page.split("\n```puz\n").skip(1).map(|rest| &rest[..=rest.find("\n```").unwrap()]).collect()
}

/// A block is a whole file. It must load, and have as many solutions as a comment in it says.
#[test]
fn every_block_is_a_file_that_works() {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let mut faults = Vec::new();
    for path in pages.chain([root().join("README.md")]) {
        for block in blocks(&fs::read_to_string(&path).unwrap()) {
            let solutions = block.lines().find_map(|line| line.strip_prefix("// solutions: "));
            let has_board =
                block.lines().any(|line| line.starts_with("grid ") || line.ends_with(['{', '}']));
            let run = match solutions {
                Some(_) => piped("count - --from puz --format json", block),
                None if has_board => piped("show - --from puz", block),
                None => piped("check - --from puz", block),
            };
            if run.status != 0 || solutions.is_some_and(|count| run.json()["count_text"] != count) {
                faults.push(format!("{}\n{block}{run}", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_example_of_a_word_holds_on_its_board() {
    let page = fs::read_to_string(root().join("docs/words.md")).unwrap();
    let folder = Folder::with(&[("board.puz", blocks(&page)[0])]);
    let mut is_statement = false;
    let mut faults = Vec::new();
    for line in page.lines() {
        if let Some(section) = line.strip_prefix("## ") {
            is_statement = matches!(section, "Statements" | "Inside statements" | "Figures");
        }
        let Some((_, example)) = line.strip_suffix("` |").and_then(|row| row.rsplit_once("| `"))
        else {
            continue;
        };
        let statement =
            if is_statement { example.into() } else { format!("rule \"It holds\" {example}") };
        folder.write("example.puz", format!("use \"board.puz\"\n{statement}\n"));
        let run = folder.puz("solve example.puz");
        if run.status != 0 || !run.stdout.contains("One solution") {
            faults.push(format!("{example}\n{run}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
