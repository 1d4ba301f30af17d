//! The files that pictures and pages carry with them.

/// A subset of DejaVu Sans.
pub static FONT: &[u8] = include_bytes!("DejaVuSans-subset.ttf");

pub static PLAYER_PAGE: &str = include_str!("player/page.html");
pub static PLAYER_STYLE: &str = include_str!("player/player.css");
/// Each comes after those that it imports.
pub static PLAYER_SCRIPTS: [&str; 6] = [
    include_str!("player/elements.js"),
    include_str!("player/board.js"),
    include_str!("player/work.js"),
    include_str!("player/inputs.js"),
    include_str!("player/player.js"),
    include_str!("player/offline.js"),
];
