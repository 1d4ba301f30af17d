//! Makes `docs/genres.md` and its pictures: `PUZ_BLESS=1 cargo test --test command gallery`.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value as Json;

use crate::examples;
use crate::harness::{puz, root};

const PICTURES: &str = "images/genres";
const HEAD: &str = "\
# Genres

The built-in library. `use NAME` includes a genre, `puz genres NAME` prints its rules and source,
and `puz new NAME` writes the puzzle shown here.

<!-- Made by `PUZ_BLESS=1 cargo test --test command gallery`. -->
";

/// Each file's text by its path under `docs/`.
fn gallery() -> BTreeMap<String, String> {
    let listing = puz("genres --format json").expect(0);
    let genres: Vec<Json> =
        listing.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let examples = examples::names();
    let (mut files, mut index, mut sections, mut others) =
        (BTreeMap::new(), Vec::new(), String::new(), String::new());
    for genre in &genres {
        let [name, description] = ["name", "description"].map(|key| genre[key].as_str().unwrap());
        if !examples.iter().any(|example| example == name) {
            others += &format!(
                "| `{name}` | {} |\n",
                description.replace("\n\n", " ").replace('|', "\\|")
            );
            continue;
        }
        index.push(format!("[{name}](#{})", name.replace('/', "")));
        let mut images = Vec::new();
        let views = [("show", "puzzle"), ("solve", "solution")];
        for (command, view) in &views[..if examples::is_unique(name) { 2 } else { 1 }] {
            let path = format!("{PICTURES}/{}-{view}.svg", name.replace('/', "-"));
            images.push(format!("![{name}: the {view}]({path})"));
            files.insert(
                path,
                puz(&format!("{command} examples/{name}.puz --format svg")).expect(0),
            );
        }
        sections += &format!("\n## {name}\n\n{description}\n\n{}\n", images.join("\n"));
    }
    let others = format!("\n## Variants and parts\n\n| Name | Is |\n|---|---|\n{others}");
    files.insert("genres.md".into(), format!("{HEAD}\n{}\n{sections}{others}", index.join(" ·\n")));
    files
}

#[test]
fn is_current_and_every_picture_is_xml() {
    let (docs, files) = (root().join("docs"), gallery());
    if std::env::var_os("PUZ_BLESS").is_some() {
        let _ = fs::remove_dir_all(docs.join(PICTURES));
        fs::create_dir_all(docs.join(PICTURES)).unwrap();
        files.iter().for_each(|(path, text)| fs::write(docs.join(path), text).unwrap());
    }
    let advice = "run `PUZ_BLESS=1 cargo test --test command gallery`, and look at what changed";
    for (path, text) in &files {
        if path.ends_with(".svg") {
            roxmltree::Document::parse(text).unwrap_or_else(|error| panic!("{path}: {error}"));
        }
        let kept = fs::read_to_string(docs.join(path)).unwrap_or_default();
        assert!(kept == *text, "docs/{path} is out of date: {advice}");
    }
    let kept = fs::read_dir(docs.join(PICTURES)).unwrap().count();
    assert_eq!(kept + 1, files.len(), "docs/{PICTURES} has a picture too many: {advice}");
}
