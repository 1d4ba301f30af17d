//! A board in the library's words: what lies between another format and `.puz` text.

mod regions;
mod source;

use std::ops::RangeInclusive;

use puz_base::source::Span;
use puz_language::board::Place;
use puz_language::program::ClueSite;

use crate::grouping::{distinct, grouped};
pub use regions::{boxes, joined, renumbered, usual_box_height, usual_boxes};

/// Row and column, counted from 1. Row or column 0 lies outside the grid.
pub type Cell = (usize, usize);

#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// The rules in the setter's words.
    pub notes: String,
    /// A sentence of the library for each rule, when writing.
    pub rules_in_words: Vec<String>,
    pub uses: Vec<Use>,
    pub title: Option<String>,
    pub author: Option<String>,
    pub height: usize,
    pub width: usize,
    pub has_diagonals: bool,
    /// Whether the cells are bricks, with every second row half a brick to the right.
    pub is_bricks: bool,
    /// In reading order. Empty if there are none.
    pub holes: Vec<bool>,
    pub alphabet: Option<String>,
    pub parameters: Vec<Parameter>,
    /// Each cell's region, in reading order, unless they are the genre's default.
    pub regions: Option<Vec<Option<usize>>>,
    pub clues: Vec<(ClueSite, Picture)>,
    /// The named shapes, when reading.
    pub shapes: Vec<(String, Picture)>,
    pub marks: Vec<Mark>,
    /// Rules that the library lacks, as source text.
    pub rules: Vec<String>,
    /// What the input shows or says, and no rule enforces: each part in words, with its place.
    pub unread: Vec<String>,
    /// What was guessed from a drawing or from prose, and the stored solution bears out.
    pub confirmed: Vec<String>,
    /// The puzzle's own `.puz` text, if the link carries it. It stands for the whole draft.
    pub carried: Option<String>,
    pub solution: Option<Picture>,
    /// The `solution` pictures that name their layers, when reading.
    pub answers: Vec<(String, Picture)>,
}

#[derive(Clone, Debug)]
pub struct Use {
    pub name: String,
    /// The sentences of the file's rules for the whole board, when writing.
    pub rules: Vec<String>,
    /// The files that it uses, directly or not, when writing.
    pub includes: Vec<&'static str>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub value: String,
    /// Where the user's own file sets it, when writing.
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Picture {
    pub columns: usize,
    /// In reading order, with `.` for nothing.
    pub tokens: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub name: String,
    pub values: Vec<i64>,
    pub groups: Vec<Vec<Cell>>,
    /// Where it stands, when writing.
    pub span: Option<Span>,
}

impl Picture {
    pub fn new(columns: usize, tokens: Vec<String>) -> Picture {
        Picture { columns, tokens }
    }
}

impl Mark {
    pub fn new(name: &str, values: impl IntoIterator<Item = i64>, groups: Vec<Vec<Cell>>) -> Mark {
        Mark { name: name.into(), values: values.into_iter().collect(), groups, span: None }
    }
}

impl Draft {
    pub fn new(genre: &str, height: usize, width: usize) -> Draft {
        let mut draft = Draft { height, width, ..Draft::default() };
        draft.add_use(genre);
        draft
    }

    pub fn add_use(&mut self, name: &str) {
        if !self.uses.iter().any(|used| used.name == name) {
            self.uses.push(Use { name: name.into(), rules: Vec::new(), includes: Vec::new() });
        }
    }

    pub fn set(&mut self, name: &str, value: String) {
        self.parameters.push(Parameter { name: name.into(), value, span: None });
    }

    /// A `use`, the setting of a parameter, or any other statement.
    pub fn add_statement(&mut self, source: &str) {
        match (source.strip_prefix("use "), super::rules::setting(source)) {
            (Some(name), _) => self.add_use(name),
            (_, Some((name, value))) => self.set(name, value.into()),
            _ => self.rules.push(source.into()),
        }
    }

    /// Lists something that is enforced, though the input may not mean it.
    pub fn add_guess(&mut self, guess: &str) {
        self.unread.push(format!("a guess that nothing confirms: {guess}"));
    }

    /// A sudoku's digits.
    pub fn digits(&self) -> RangeInclusive<i64> {
        let set = self.parameters.iter().find(|parameter| parameter.name == "digits");
        let ends = set.and_then(|digits| digits.value.split_once(".."));
        let ends = ends.and_then(|(low, high)| Some(low.parse().ok()?..=high.parse().ok()?));
        ends.unwrap_or(1..=self.width.max(self.height) as i64)
    }

    /// A picture without a clue is left out.
    pub fn add_clues(&mut self, site: ClueSite, picture: Picture) {
        if picture.tokens.iter().any(|token| token != ".") {
            self.clues.push((site, picture));
        }
    }

    /// Gives one place of a plain board its token.
    pub fn put_clue(&mut self, site: ClueSite, place: Place, token: String) {
        let (row, column) = (place.row().max(1) as usize - 1, place.column().max(1) as usize - 1);
        let index = match site {
            ClueSite::Top | ClueSite::Bottom => column,
            ClueSite::Left | ClueSite::Right => row,
            ClueSite::Edges => place.y as usize * self.picture_size(site).1 + place.x as usize,
            _ => row * self.picture_size(site).1 + column,
        };
        let mut picture = self.take_clues(site);
        picture.tokens[index] = token;
        self.clues.push((site, picture));
    }

    /// Marks the digits that some cells allow. A cell with none allows all.
    pub fn add_candidates(&mut self, cells: Vec<(Cell, Vec<i64>)>) {
        let limited = cells.into_iter().filter(|(_, digits)| !digits.is_empty());
        let areas = grouped(limited.map(|(cell, digits)| (distinct(digits), cell)).collect());
        let mark = |(digits, area)| Mark::new("candidates", digits, vec![area]);
        self.marks.extend(areas.into_iter().map(mark));
    }

    /// A sudoku's regions, which need no picture if they are the usual boxes.
    pub fn set_sudoku_regions(&mut self, regions: Vec<Option<usize>>) {
        let regions = renumbered(&regions);
        if regions.iter().all(Option::is_none) {
            self.add_use("sudoku/no-boxes");
        } else if regions != usual_boxes(self.width) || usual_box_height(self.width) == 1 {
            self.regions = Some(regions);
        }
    }

    /// The rows and columns of the picture of a site's clues.
    pub fn picture_size(&self, site: ClueSite) -> (usize, usize) {
        match site {
            ClueSite::Cells | ClueSite::Regions => (self.height, self.width),
            ClueSite::Edges => (2 * self.height + 1, 2 * self.width + 1),
            ClueSite::Vertices => (self.height + 1, self.width + 1),
            ClueSite::Top | ClueSite::Bottom => (1, self.width),
            ClueSite::Left | ClueSite::Right => (1, self.height),
        }
    }

    pub fn has_cell(&self, (row, column): Cell) -> bool {
        (1..=self.height).contains(&row)
            && (1..=self.width).contains(&column)
            && !self.is_hole(self.index((row, column)))
    }

    /// A cell's place in reading order.
    pub fn index(&self, (row, column): Cell) -> usize {
        (row - 1) * self.width + column - 1
    }

    pub fn cell(&self, index: usize) -> Cell {
        (index / self.width + 1, index % self.width + 1)
    }

    /// The cells of each region, from each cell's region.
    pub fn areas(&self, regions: &[Option<usize>]) -> Vec<Vec<Cell>> {
        let mut areas: Vec<Vec<Cell>> = Vec::new();
        for (index, region) in renumbered(regions).into_iter().enumerate() {
            if let Some(region) = region {
                areas.resize(areas.len().max(region + 1), Vec::new());
                areas[region].push(self.cell(index));
            }
        }
        areas
    }

    pub fn is_hole(&self, index: usize) -> bool {
        self.holes.get(index).is_some_and(|&hole| hole)
    }
}

/// `r1c1 r1c2`
pub fn names(cells: &[Cell]) -> String {
    Vec::from_iter(cells.iter().map(|(row, column)| format!("r{row}c{column}"))).join(" ")
}
