//! Lays out a booklet: a title page, each kind of puzzle after its rules, and the answers.
//!
//! A page is a stack of bands, each as wide as the text, and a band is never split. Lengths are in
//! the painter's cells, of which one is 40 points.

use puz_base::source::Diagnostic;

use super::geometry::Spot;
use super::painter::{Anchor, Brush, Label, Painter, Plane, text_width};
use super::{CELL, Page, body, document, palette, paragraph, pdf};
use crate::heading::Heading;
use crate::scene::Sheet;
use crate::words::capitalised;

const POINT: f32 = 1.0 / CELL;
const MARGIN: f32 = 45.0 * POINT;
const FOOT: f32 = 14.0 * POINT;
const GAP: f32 = 18.0 * POINT;
const TEXT: f32 = 10.0 * POINT;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Paper {
    #[default]
    A4,
    Letter,
}

impl Paper {
    pub const NAMES: [(&str, Paper); 2] = [("a4", Paper::A4), ("letter", Paper::Letter)];

    fn points(self) -> [f32; 2] {
        match self {
            Paper::A4 => [595.28, 841.89],
            Paper::Letter => [612.0, 792.0],
        }
    }
}

pub struct Book<'a> {
    pub title: &'a str,
    pub paper: Paper,
    pub sections: Vec<Section<'a>>,
}

/// Puzzles in a row that have the same rules.
pub struct Section<'a> {
    pub heading: &'a Heading,
    pub rules: &'a [String],
    pub example: Option<Boards>,
    pub puzzles: Vec<&'a Boards>,
}

/// A puzzle, whose sheet has its title and author, and its answer.
pub struct Boards {
    pub puzzle: Sheet,
    pub answer: Sheet,
    pub grade: Option<&'static str>,
}

/// How boards are set side by side.
struct Shelf {
    columns: usize,
    /// How many rows of one-column boards fill a page.
    rows: usize,
    /// A board takes more room until its cells are this large.
    least_cell: f32,
    greatest_cell: f32,
    caption: f32,
}

/// A cell of 6 mm is the least that can be written in.
const PUZZLES: Shelf = Shelf {
    columns: 2,
    rows: 3,
    least_cell: 17.0 * POINT,
    greatest_cell: 30.0 * POINT,
    caption: TEXT,
};
const ANSWERS: Shelf = Shelf {
    columns: 4,
    rows: 5,
    least_cell: 9.0 * POINT,
    greatest_cell: 14.0 * POINT,
    caption: 0.8 * TEXT,
};

pub fn bind(book: &Book) -> Result<Vec<u8>, Diagnostic> {
    let [width, height] = book.paper.points().map(|length| length * POINT - 2.0 * MARGIN);
    let mut flow = Flow { width, height: height - FOOT, pages: Vec::new(), top: f32::MAX };
    let (mut contents, mut answers) = (Vec::new(), Vec::new());
    for section in &book.sections {
        let numbered = (answers.len() + 1..).zip(&section.puzzles);
        let puzzles = Vec::from_iter(numbered.map(|(number, boards)| {
            answers.push((&boards.answer, [number.to_string(), String::new()]));
            (&boards.puzzle, caption(number, boards))
        }));
        let rows = flow.rows(&puzzles, &PUZZLES);
        contents.push((&*section.heading.name, flow.add_section(flow.opening(section), rows)));
    }
    let (mut heading, rows) = (Painter::default(), flow.rows(&answers, &ANSWERS));
    flow.heading(&mut heading, "Answers");
    flow.top = f32::MAX;
    contents.push(("Answers", flow.add_section(vec![heading], rows)));

    // The contents take as many pages whatever their numbers are.
    let pages_before = flow.front_matter(book, &contents, 0).len();
    let front = flow.front_matter(book, &contents, pages_before);
    let pages = front.into_iter().chain(flow.pages).zip(1..);
    pdf::bind(Some(book.title), &mut pages.map(|(page, number)| finished(page, number, book)))
}

/// The number and the title, and then the grade and the author.
fn caption(number: usize, Boards { puzzle, grade, .. }: &Boards) -> [String; 2] {
    let author = puzzle.author.iter().map(|author| format!("by {author}"));
    let details = Vec::from_iter(grade.map(capitalised).into_iter().chain(author)).join(", ");
    match &puzzle.title {
        Some(title) => [format!("{number}. {title}"), details],
        None => [number.to_string(), details],
    }
}

fn finished(mut page: Painter, number: usize, book: &Book) -> Page {
    let size = book.paper.points();
    if number > 1 {
        let at = Spot { x: size[0] * POINT / 2.0 - MARGIN, y: size[1] * POINT - 1.9 * MARGIN };
        let (text, colour) = (&number.to_string(), palette::QUIET);
        page.label(Plane::Words, Label { text, at, size: TEXT, colour, anchor: Anchor::Middle });
    }
    document(&page, None, [-MARGIN * CELL; 2], size)
}

/// Pages that are being filled.
struct Flow {
    width: f32,
    height: f32,
    pages: Vec<Painter>,
    /// Where the next band goes on the last page.
    top: f32,
}

impl Flow {
    fn turn_unless_room(&mut self, height: f32) {
        if self.top > 0.0 && self.top + height > self.height + POINT {
            self.pages.push(Painter::default());
            self.top = 0.0;
        }
    }

    fn add(&mut self, band: &Painter, gap: f32) {
        let area = band.area();
        let scale = (self.height / area.bottom).min(1.0);
        self.turn_unless_room(area.bottom * scale);
        let at = Spot { x: area.left * scale, y: self.top + area.top * scale };
        self.pages.last_mut().expect("a page was begun").embed(band, at, scale);
        self.top += area.bottom * scale + gap;
    }

    /// Keeps the opening with the first row if it can. Gives the number of the opening's page.
    fn add_section(&mut self, opening: Vec<Painter>, rows: Vec<Painter>) -> usize {
        let together = opening.iter().chain(rows.first()).map(|band| band.area().bottom + GAP);
        self.turn_unless_room(together.sum::<f32>() - GAP);
        let page = self.pages.len();
        opening.iter().chain(&rows).for_each(|band| self.add(band, GAP));
        page
    }

    fn heading(&self, band: &mut Painter, name: &str) -> f32 {
        let y = paragraph(band, name, 1.8 * TEXT, palette::INK, 0.0, self.width);
        let ends = [0.0, self.width].map(|x| Spot { x, y });
        band.line(Plane::Lines, Brush::stroke(palette::INK, POINT), &ends);
        y
    }

    /// The heading and the rules, with the example beside them. Rules too long for that follow it.
    fn opening(&self, section: &Section) -> Vec<Painter> {
        let mut band = Painter::default();
        let mut top = self.heading(&mut band, &section.heading.name) + GAP / 2.0;
        let mut width = self.width;
        if let Some(example) = &section.example {
            width = (self.width - GAP) / 2.0;
            let column = (width - GAP) / 2.0;
            let sides = [(&example.puzzle, "Example"), (&example.answer, "Answer")];
            let boards = sides.map(|(sheet, _)| body(sheet));
            let fit = |board: &Painter| column / board.area().width().max(board.area().height());
            let scale = boards.iter().map(fit).fold(20.0 * POINT, f32::min);
            for (index, (board, (_, name))) in boards.iter().zip(sides).enumerate() {
                let mut figure = Painter::default();
                let y = paragraph(&mut figure, name, 0.8 * TEXT, palette::QUIET, 0.0, column);
                figure.embed(board, Spot { x: 0.0, y: y + 2.0 * POINT }, scale);
                band.embed(
                    &figure,
                    Spot { x: width + GAP + index as f32 * (column + GAP), y: top + 3.0 * POINT },
                    1.0,
                );
            }
        }
        let mut bands = Vec::new();
        let lead = section.heading.lead.iter().map(|text| (text, false));
        for (text, is_listed) in lead.chain(section.rules.iter().map(|text| (text, true))) {
            if top > 0.8 * self.height {
                bands.push(std::mem::take(&mut band));
                (top, width) = (0.0, self.width);
            }
            let (mut item, size) = (Painter::default(), 0.9 * TEXT);
            let indent = if is_listed { size } else { 0.0 };
            let height = paragraph(&mut item, text, size, palette::INK, 0.0, width - indent);
            band.embed(&item, Spot { x: indent, y: top + item.area().top }, 1.0);
            if is_listed {
                let dot = Spot { x: 0.2 * size, y: top + 0.8 * size };
                band.circle(Plane::Words, Brush::fill(palette::INK), dot, 0.15 * size);
            }
            top += height + if is_listed { 0.2 } else { 0.6 } * size;
        }
        bands.push(band);
        bands
    }

    /// Boards under their captions, as many to a band as stay large enough.
    fn rows(&self, sheets: &[(&Sheet, [String; 2])], shelf: &Shelf) -> Vec<Painter> {
        let across = (self.width + GAP) / shelf.columns as f32;
        let down = (self.height + GAP) / shelf.rows as f32 - GAP;
        let (mut bands, mut used) = (Vec::<Painter>::new(), shelf.columns);
        for (sheet, caption) in sheets {
            let board = body(sheet);
            let area = board.area();
            let span = (((area.width() * shelf.least_cell + GAP) / across).ceil() as usize)
                .clamp(1, shelf.columns);
            let width = span as f32 * across - GAP;
            let mut figure = Painter::default();
            let top = captioned(&mut figure, caption, shelf.caption, width);
            let tallest = (down * span as f32 - top).max(area.height() * shelf.least_cell);
            let scale = (tallest.min(self.height - top) / area.height())
                .min(width / area.width())
                .min(shelf.greatest_cell);
            figure.embed(&board, Spot { x: 0.0, y: top }, scale);
            let mut bottom = figure.area().bottom;
            for note in sheet.scenes.iter().flat_map(|scene| &scene.footnotes) {
                bottom = paragraph(&mut figure, note, shelf.caption, palette::INK, bottom, width);
            }
            if used + span > shelf.columns {
                bands.push(Painter::default());
                used = 0;
            }
            let at = Spot { x: used as f32 * across, y: figure.area().top };
            bands.last_mut().expect("a band was begun").embed(&figure, at, 1.0);
            used += span;
        }
        bands
    }

    /// The title, the authors and the contents.
    fn front_matter(
        &self,
        book: &Book,
        contents: &[(&str, usize)],
        pages_before: usize,
    ) -> Vec<Painter> {
        let mut flow = Flow { pages: vec![Painter::default()], top: self.height / 5.0, ..*self };
        let puzzles = book.sections.iter().flat_map(|section| &section.puzzles);
        let mut authors = Vec::new();
        for author in puzzles.clone().filter_map(|boards| boards.puzzle.author.as_deref()) {
            if !authors.contains(&author) {
                authors.push(author);
            }
        }
        let mut subtitle = match puzzles.clone().count() {
            1 => "One puzzle".into(),
            count => format!("{count} puzzles"),
        };
        // A few names, when others are missing, would claim those puzzles too.
        if authors.len() <= 6 && puzzles.clone().all(|boards| boards.puzzle.author.is_some()) {
            subtitle += &format!(" by {}", authors.join(", "));
        }
        let mut band = Painter::default();
        let y =
            paragraph(&mut band, book.title, 3.4 * TEXT, palette::INK, 0.0, self.width) + GAP / 2.0;
        let ends = [0.0, self.width].map(|x| Spot { x, y });
        band.line(Plane::Lines, Brush::stroke(palette::INK, 2.0 * POINT), &ends);
        paragraph(&mut band, &subtitle, 1.4 * TEXT, palette::QUIET, y + GAP / 2.0, self.width);
        flow.add(&band, 3.0 * GAP);
        for (name, page) in contents {
            let (mut line, size) = (Painter::default(), 1.2 * TEXT);
            let (text, x) = (&(page + pages_before).to_string(), 0.6 * self.width);
            paragraph(&mut line, name, size, palette::INK, 0.0, x - 2.0 * GAP);
            let at = Spot { x: x - text_width(text) * size, y: 0.75 * size };
            line.label(
                Plane::Words,
                Label { text, at, size, colour: palette::INK, anchor: Anchor::Start },
            );
            flow.add(&line, GAP / 3.0);
        }
        flow.pages
    }
}

/// Writes the two parts of a caption on one line if they fit. Gives where the board may begin.
fn captioned(figure: &mut Painter, [name, details]: &[String; 2], size: f32, width: f32) -> f32 {
    let mut bottom = paragraph(figure, name, size, palette::INK, 0.0, width);
    let (x, small) = ((text_width(name) + 0.8) * size, 0.85 * size);
    if x + text_width(details) * small > width {
        bottom = paragraph(figure, details, small, palette::QUIET, bottom, width);
    } else if !details.is_empty() {
        let (at, colour) = (Spot { x, y: 0.805 * size }, palette::QUIET);
        figure.label(
            Plane::Words,
            Label { text: details, at, size: small, colour, anchor: Anchor::Start },
        );
    }
    bottom + 0.3 * size
}
