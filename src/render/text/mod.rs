//! A sheet as plain text.
//!
//! Each cell is as wide as the widest token and a space on either side, and cells have one row or
//! column between them for walls and lines.

mod board;
mod canvas;
mod spot;

use canvas::Canvas;

use super::scene::{Scene, Sheet};
use super::words::printable;

/// Loose pieces wrap at this column.
const PAGE_WIDTH: usize = 80;
const PIECE_GAP: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextStyle {
    /// Box drawing and shapes, in place of ASCII.
    pub unicode: bool,
    /// With ANSI escapes.
    pub colour: bool,
}

pub fn text(sheet: &Sheet, style: TextStyle) -> String {
    let mut page = String::new();
    match (&sheet.title, &sheet.author) {
        (Some(title), Some(author)) => say(&mut page, &format!("{title}, by {author}")),
        (Some(title), None) => say(&mut page, title),
        (None, Some(author)) => say(&mut page, &format!("By {author}")),
        (None, None) => {}
    }
    for (index, scene) in sheet.scenes.iter().enumerate() {
        if index > 0 {
            page.push('\n');
        }
        scene.caption.iter().for_each(|caption| say(&mut page, caption));
        let (canvas, undrawn) = board::draw(scene, style);
        canvas.write_to(&mut page, style.colour);
        // Every board of a sheet has the same marks.
        let undrawn = undrawn.iter().filter(|_| index + 1 == sheet.scenes.len());
        undrawn
            .map(|&mark| &scene.marks[mark as usize])
            .chain(&scene.footnotes)
            .for_each(|line| say(&mut page, line));
    }
    for shelf in shelves(&sheet.pieces, style) {
        page.push('\n');
        shelf.write_to(&mut page, style.colour);
    }
    sheet.notes.iter().for_each(|note| say(&mut page, note));
    page
}

fn say(page: &mut String, line: &str) {
    *page += &printable(line);
    page.push('\n');
}

/// The pieces side by side, in as many rows as they need.
fn shelves(pieces: &[Scene], style: TextStyle) -> Vec<Canvas> {
    let mut shelves: Vec<Canvas> = Vec::new();
    let mut left = PAGE_WIDTH;
    for piece in pieces {
        let (drawn, _) = board::draw(piece, style);
        let caption = piece.caption.as_deref().unwrap_or_default();
        let width = drawn.width().max(canvas::width(caption));
        if left + width > PAGE_WIDTH {
            shelves.push(Canvas::default());
            left = 0;
        }
        if let Some(shelf) = shelves.last_mut() {
            shelf.put(0, left, caption, None);
            shelf.paste(1, left, &drawn);
        }
        left += width + PIECE_GAP;
    }
    shelves
}
