//! The entry of the targets in `fuzz/`.

use std::time::Duration;

use puz_base::budget::Budget;
use puz_base::source::NoFiles;
use puz_formats::{self as formats, Format, Imported, Rules};
use puz_language::puzzle::Puzzle;
use puz_render::{self as render, Sheet};

/// Reads bytes in the format that `--from` calls `name`, and draws and solves what comes of them.
pub fn read(name: &str, bytes: &[u8]) {
    let (text, budget) =
        (formats::decode(bytes), Budget::default().within(Duration::from_millis(200)));
    drop(formats::recognise_text("input", None, &text));
    let (_, format) =
        Format::NAMES.into_iter().find(|(known, _)| *known == name).expect("a format's name");
    if format == Format::Dlx {
        return drop(formats::dlx::read(&text, &budget));
    }
    for imported in
        formats::import(format, &text, &budget).into_iter().chain(unpacked(format, &text, &budget))
    {
        exercise(imported, &budget);
    }
}

/// Random bytes seldom inflate, so they also stand for what a link holds once it is unpacked. The
/// first line of a Penpa+ link's text names its rules.
fn unpacked(format: Format, text: &str, budget: &Budget) -> Option<Imported> {
    let (genre, text) = text.split_once('\n').filter(|_| format == Format::Penpa)?;
    let (text, check) =
        text.split_once("\n\n\n").map_or((text, None), |(text, it)| (text, Some(it)));
    let link = formats::pack_penpa(text, check);
    formats::import_under(&Rules::of_library(genre), format, &link, budget)?.ok()
}

fn exercise(imported: Imported, budget: &Budget) {
    if let Ok(formatted) = puz_language::syntax::format(&imported.text) {
        assert_eq!(puz_language::syntax::format(&formatted).ok(), Some(formatted));
    }
    let Ok(puzzle) = Puzzle::load("input", imported.text, &NoFiles, &[], budget) else { return };
    if puzzle.board.height * puzzle.board.width <= 100 && puzzle.program.game.is_none() {
        drop(Sheet::of_puzzle(&puzzle, budget).map(|sheet| render::svg(&sheet)));
        drop(puz_tools::solve::solve(&puzzle, &Default::default(), budget));
    }
}
