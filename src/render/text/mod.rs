//! A sheet as plain text.
//!
//! Each cell is as wide as the widest token and a space on either side, and cells have one row or
//! column between them for walls and lines.

mod canvas;
mod polygons;
mod spot;
mod squares;

use canvas::Canvas;
use puz_base::ordering::Order;
use puz_language::grid::{Kind, Place};
use puz_language::program::PlaceKind;

use super::scene::{Glyph, Item, Medium, Point, Scene, Sheet};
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
        let (canvas, undrawn) = draw(scene, style);
        canvas.write_to(&mut page, style.colour);
        // Every board of a sheet has the same marks.
        let undrawn = undrawn.iter().filter(|_| index + 1 == sheet.scenes.len());
        undrawn
            .map(|&mark| &scene.marks[mark as usize])
            .chain(&scene.footnotes)
            .chain(&slants(scene))
            .for_each(|line| say(&mut page, line));
    }
    for shelf in shelves(&sheet.pieces, style) {
        page.push('\n');
        shelf.write_to(&mut page, style.colour);
    }
    sheet.notes.iter().for_each(|note| say(&mut page, note));
    page
}

/// On squares, text has strokes only along rows, columns and diagonals. Other segments are listed.
fn slants(scene: &Scene) -> Option<String> {
    let name = |item: &Item| {
        let Glyph::Line { through, .. } = &item.glyph else { return None };
        let &[from, to] = &through[..] else { return None };
        let (down, right) = ((to.y - from.y).abs(), (to.x - from.x).abs());
        let [from, to] = [from, to].map(|it| Place { y: it.y, x: it.x, kind: PlaceKind::Cell });
        let is_own = item.pen.mark.is_none() && item.pen.medium != Medium::Picture;
        (is_own && down.min(right) > 0 && down != right).then(|| format!("{from}-{to}"))
    };
    let names = Vec::from_iter(scene.items.iter().filter_map(name));
    let is_needed = matches!(scene.grid.kind, Kind::Squares(_)) && !names.is_empty();
    is_needed.then(|| format!("Further lines: {}", names.join(" ")))
}

/// Gives the marks that can't be read off the canvas, too.
fn draw(scene: &Scene, style: TextStyle) -> (Canvas, Vec<u32>) {
    match scene.grid.kind {
        Kind::Squares(_) => squares::draw(scene, style),
        _ => polygons::draw(scene, style),
    }
}

/// Adds each item that text shows. `add` says whether it is legible; the marks that aren't are given.
fn add_items(scene: &Scene, add: &mut dyn FnMut(&Item) -> bool) -> Vec<u32> {
    let items = scene.items.iter().filter(|item| item.pen.medium != Medium::Picture);
    // Marks come last, since they can be listed if they find their place taken.
    let (marks, others): (Vec<_>, Vec<_>) = items.partition(|item| item.pen.mark.is_some());
    let illegible = others.into_iter().chain(marks).filter(|item| !add(item));
    let mut marks = Vec::from_iter(illegible.filter_map(|it| it.pen.mark));
    marks.order_by(Ord::cmp);
    marks.dedup();
    marks
}

/// An edge or a link has no room for brackets, so its cells get them.
fn highlighted(scene: &Scene, place: Place) -> Vec<Point> {
    let grid = &scene.grid;
    let cells = grid.around(place, PlaceKind::Cell).into_iter().filter(|&cell| scene.shows(cell));
    match place.kind {
        _ if place.is_segment() => grid.strokes(place).concat(),
        PlaceKind::Edge | PlaceKind::Link => cells.map(|cell| grid.point(cell)).collect(),
        _ => vec![grid.point(place)],
    }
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
        let (drawn, _) = draw(piece, style);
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
