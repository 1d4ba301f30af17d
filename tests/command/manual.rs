//! Runs the examples of the manual.

use std::fs;
use std::path::PathBuf;

use crate::harness::{Folder, piped, root};

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    pages.chain([root().join("README.md")]).map(read).collect()
}

/// Each block that is fenced as this language: the page before it, and its text.
fn fenced<'a>(page: &'a str, language: &str) -> Vec<(&'a str, &'a str)> {
    let fence = format!("\n```{language}\n");
    let block = |(at, _)| {
        let rest = &page[at + fence.len()..];
        (&page[..at], &rest[..=rest.find("\n```").unwrap()])
    };
    page.match_indices(&fence).map(block).collect()
}

/// A block is a whole file. It must load, and have as many solutions as a comment in it says.
#[test]
fn every_block_is_a_file_that_works() {
    let mut faults = Vec::new();
    for (path, page) in pages() {
        for (_, block) in fenced(&page, "puz") {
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
    let folder = Folder::with(&[("board.puz", fenced(&page, "puz")[0].1)]);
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

#[test]
fn the_first_puzzle_of_the_readme_has_the_solution_under_it() {
    let page = fs::read_to_string(root().join("README.md")).unwrap();
    let [puzzle, solution] = ["puz", "text"].map(|language| fenced(&page, language)[0].1);
    assert_eq!(piped("solve -", puzzle).expect(0), solution);
}

/// Each `$` line of a `console` block succeeds, and prints the lines under it, if there are any.
/// A page has a folder to itself, with the files that it says to save.
#[cfg(unix)]
#[test]
fn every_command_runs() {
    use std::path::Path;
    use std::process::Command;

    use crate::harness::Run;

    let binaries = Path::new(env!("CARGO_BIN_EXE_puz")).parent().unwrap();
    let search_path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut faults = Vec::new();
    for (path, page) in pages() {
        let folder = Folder::with(&[]);
        let shell = |line: &str| {
            let mut shell = Command::new("sh");
            shell.current_dir(folder.path("")).env("PATH", &search_path).env("ROOT", root());
            Run::of(shell.args(["-ec", line]), b"")
        };
        shell(r#"cp -R "$ROOT/examples" "$ROOT/library" ."#).expect(0);
        for (before, block) in fenced(&page, "puz") {
            if let Some(start) = before.strip_suffix(".puz`:\n") {
                folder.write(&format!("{}.puz", start.rsplit('`').next().unwrap()), block);
            }
        }
        for (_, block) in fenced(&page, "console") {
            for step in format!("\n{}", block.trim_end()).split("\n$ ").skip(1) {
                let (line, printed) = step.split_once('\n').unwrap_or((step, ""));
                let run = shell(line);
                let output = format!("{}{}", run.stdout, run.stderr);
                if run.status != 0 || !printed.is_empty() && output.trim_end() != printed {
                    faults.push(format!("{}: {line}\n{run}", path.display()));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
