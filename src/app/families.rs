//! Sorts the library's genres by the kind of answer that they ask for.

use puz_language::check::library;

/// In the order in which they are listed.
pub const FAMILIES: [&str; 7] =
    ["shading", "line-drawing", "regions", "numbers", "objects", "games", "variants"];

/// Told from the first layer that the genre's file declares, or else the files that it uses.
pub fn family(name: &str) -> &'static str {
    if name.contains('/') { "variants" } else { of_layers(name).unwrap_or("objects") }
}

fn of_layers(name: &str) -> Option<&'static str> {
    let lines = || library::source(name).unwrap_or_default().lines();
    if lines().any(|line| line.starts_with("players")) {
        return Some("games");
    }
    let mut used = lines().filter_map(|line| line.strip_prefix("use ")).map(str::trim);
    let inherited = used.find_map(|used| match used.split_once('/') {
        Some((whole, _)) => of_layers(Some(whole).filter(|&it| it != name && !name.contains('/'))?),
        None => of_layers(used),
    });
    let own = lines().find_map(|line| line.strip_prefix("find ")).map(of_layer);
    inherited.or(own)
}

fn of_layer(statement: &str) -> &'static str {
    let (head, domain) = statement.split_once(':').unwrap_or((statement, ""));
    match Vec::from_iter(head.split_whitespace())[..] {
        ["shaded", ..] => "shading",
        [_, "tiling", ..] => "regions",
        [_, "on", "links" | "edges" | "sightlines", ..] => "line-drawing",
        ["digit" | "letter" | "number", ..] => "numbers",
        _ if domain.contains("..") => "numbers",
        _ => "objects",
    }
}
