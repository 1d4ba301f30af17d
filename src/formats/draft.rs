//! A board in the library's words: what lies between another format and `.puz` text.

use std::fmt::{self, Display, Formatter};

use crate::program::ClueSite;
use crate::source::Span;

/// Row and column, counted from 1. Row or column 0 lies outside the grid.
pub type Cell = (usize, usize);

#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// The rules in the setter's words.
    pub notes: String,
    pub uses: Vec<Use>,
    pub title: Option<String>,
    pub author: Option<String>,
    pub height: usize,
    pub width: usize,
    /// In reading order. Empty if there are none.
    pub holes: Vec<bool>,
    pub alphabet: Option<String>,
    pub parameters: Vec<Parameter>,
    /// Each cell's region, in reading order, unless they are the genre's default.
    pub regions: Option<Vec<Option<usize>>>,
    pub clues: Vec<(ClueSite, Picture)>,
    pub marks: Vec<Mark>,
    /// Rules that the library lacks, as source text.
    pub rules: Vec<&'static str>,
    pub solution: Option<Picture>,
}

#[derive(Clone, Debug)]
pub struct Use {
    pub name: String,
    /// The sentences of the file's rules for the whole board, when writing.
    pub rules: Vec<String>,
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
            self.uses.push(Use { name: name.into(), rules: Vec::new() });
        }
    }

    pub fn set(&mut self, name: &str, value: String) {
        self.parameters.push(Parameter { name: name.into(), value, span: None });
    }

    /// A picture without a clue is left out.
    pub fn add_clues(&mut self, site: ClueSite, picture: Picture) {
        if picture.tokens.iter().any(|token| token != ".") {
            self.clues.push((site, picture));
        }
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
            ClueSite::Cells => (self.height, self.width),
            ClueSite::Vertices => (self.height + 1, self.width + 1),
            ClueSite::Top | ClueSite::Bottom => (1, self.width),
            ClueSite::Left | ClueSite::Right => (1, self.height),
        }
    }

    pub fn is_hole(&self, index: usize) -> bool {
        self.holes.get(index).is_some_and(|&hole| hole)
    }
}

/// The largest divisor that is at most the square root: 1 for a prime, whose boxes are its rows.
pub fn usual_box_height(size: usize) -> usize {
    (1..=size.isqrt()).rev().find(|&rows| size.is_multiple_of(rows)).unwrap_or(1)
}

/// Each cell's box, in reading order.
pub fn usual_boxes(size: usize) -> Vec<Option<usize>> {
    let rows = usual_box_height(size);
    (0..size * size).map(|at| Some(at / size / rows * rows + at % size / (size / rows))).collect()
}

/// The same regions, numbered from 0 in the reading order of their first cells.
pub fn renumbered(regions: &[Option<usize>]) -> Vec<Option<usize>> {
    let mut numbers = rustc_hash::FxHashMap::default();
    let mut number = |region: usize| {
        let next = numbers.len();
        *numbers.entry(region).or_insert(next)
    };
    regions.iter().map(|region| region.map(&mut number)).collect()
}

pub fn site_name(site: ClueSite) -> &'static str {
    match site {
        ClueSite::Cells => "clues",
        ClueSite::Vertices => "clues vertices",
        ClueSite::Top => "clues top",
        ClueSite::Bottom => "clues bottom",
        ClueSite::Left => "clues left",
        ClueSite::Right => "clues right",
    }
}

impl Display for Draft {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for line in self.notes.trim().lines() {
            writeln!(out, "{}", format!("/// {}", one_line(line)).trim_end())?;
        }
        for used in &self.uses {
            writeln!(out, "use {}", used.name)?;
        }
        for (key, text) in [("title", &self.title), ("author", &self.author)] {
            if let Some(text) = text.as_deref().map(one_line).filter(|text| !text.is_empty()) {
                writeln!(out, "{key} \"{}\"", text.replace('"', "\"\""))?;
            }
        }
        if self.holes.contains(&true) {
            let tokens = self.holes.iter().map(|&hole| if hole { "." } else { "#" }.into());
            write_picture(out, "grid", &Picture::new(self.width, tokens.collect()))?;
        } else {
            writeln!(out, "grid {} x {}", self.height, self.width)?;
        }
        if let Some(alphabet) = &self.alphabet {
            writeln!(out, "alphabet = \"{alphabet}\"")?;
        }
        for Parameter { name, value, .. } in &self.parameters {
            writeln!(out, "{name} = {value}")?;
        }
        if let Some(regions) = &self.regions {
            write_picture(out, "regions", &Picture::new(self.width, labels(regions)))?;
        }
        for (site, picture) in &self.clues {
            write_picture(out, site_name(*site), picture)?;
        }
        for marks in self.marks.chunk_by(|a, b| a.name == b.name) {
            writeln!(out)?;
            marks.iter().try_for_each(|mark| writeln!(out, "{mark}"))?;
        }
        for rule in &self.rules {
            writeln!(out, "\n{rule}")?;
        }
        if let Some(solution) = &self.solution {
            writeln!(out)?;
            write_picture(out, "solution", solution)?;
        }
        Ok(())
    }
}

impl Display for Mark {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}", self.name)?;
        self.values.iter().try_for_each(|value| write!(out, " {value}"))?;
        for (index, group) in self.groups.iter().enumerate() {
            write!(out, "{}", if index == 0 { ':' } else { ';' })?;
            group.iter().try_for_each(|(row, column)| write!(out, " r{row}c{column}"))?;
        }
        Ok(())
    }
}

fn write_picture(out: &mut Formatter, statement: &str, picture: &Picture) -> fmt::Result {
    if picture.tokens.len() == picture.columns {
        return writeln!(out, "{statement} {{ {} }}", picture.tokens.join(" "));
    }
    let width = picture.tokens.iter().map(String::len).max().unwrap_or(0);
    writeln!(out, "{statement} {{")?;
    for row in picture.tokens.chunks(picture.columns) {
        write!(out, " ")?;
        row.iter().try_for_each(|token| write!(out, " {token:>width$}"))?;
        writeln!(out)?;
    }
    writeln!(out, "}}")
}

fn labels(regions: &[Option<usize>]) -> Vec<String> {
    const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let in_letters = regions.iter().flatten().all(|&region| region < LETTERS.len());
    let label = |region: &Option<usize>| match *region {
        None => ".".into(),
        Some(region) if in_letters => LETTERS[region..=region].into(),
        Some(region) => (region + 1).to_string(),
    };
    regions.iter().map(label).collect()
}

/// Another program's text can't start a statement of its own, or steer a terminal.
fn one_line(text: &str) -> String {
    let parts = text.split(|c: char| c.is_whitespace() || c.is_control());
    let straight = |part: &str| part.replace(['\u{201c}', '\u{201d}'], "\"");
    parts.filter(|part| !part.is_empty()).map(straight).collect::<Vec<_>>().join(" ")
}
