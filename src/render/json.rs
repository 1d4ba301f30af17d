//! Boards, solutions and errors as JSON.

use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, FileId, Sources, Span};
use puz_language::board::{Place, Solution, Value};
use puz_language::program::PlaceKind;
use puz_language::puzzle::Puzzle;
use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::answer::{self, AnswerLayer};
use super::{bare, words};

pub fn of(value: &impl Serialize) -> Json {
    serde_json::to_value(value).expect("the keys of our types are texts")
}

/// One object with the keys of all these objects, in order. A null has none.
pub fn join<const N: usize>(objects: [Json; N]) -> Json {
    join_all(objects.into())
}

/// Compiled once, whatever the count.
fn join_all(objects: Vec<Json>) -> Json {
    let mut joined = Map::new();
    for object in objects {
        if let Json::Object(entries) = object {
            joined.extend(entries);
        }
    }
    Json::Object(joined)
}

/// One line, in which nothing could steer a terminal.
pub fn to_line(value: &Json) -> String {
    let text = value.to_string() + "\n";
    if let std::borrow::Cow::Borrowed(_) = words::printable(&text) {
        return text;
    }
    let escape = |character: char| match words::printable(character.encode_utf8(&mut [0; 4])) {
        std::borrow::Cow::Borrowed(_) => character.to_string(),
        _ => format!("\\u{:04x}", character as u32),
    };
    text.chars().map(escape).collect()
}

/// The whole line that `solve` prints, for a square of numbers that exact cover has proved unique.
pub fn unique_digits(cells: &[u8], size: usize, layer: &str, line: &mut Vec<u8>) {
    line.extend(
        br#"{"status":"unique","engine":"cover","solutions":[{""#.iter().chain(layer.as_bytes()),
    );
    line.extend(br#"":[["#);
    for (index, &digit) in cells.iter().enumerate() {
        if index > 0 {
            line.extend(if index % size == 0 { "],[" } else { "," }.bytes());
        }
        bare::push_number(digit, line);
    }
    line.extend(b"]]}]}\n");
}

pub fn solutions(puzzle: &Puzzle, all: &[Solution], budget: &Budget) -> Result<Vec<Json>, Failure> {
    all.iter().map(|found| solution(puzzle, found, budget)).collect()
}

/// Each `find` layer and report by its name.
pub fn solution(puzzle: &Puzzle, solution: &Solution, budget: &Budget) -> Result<Json, Failure> {
    let entry = |layer: &AnswerLayer| {
        let content = match layer.kind {
            _ if let Some(segments) = layer.segments(puzzle) => {
                segments.into_iter().map(|(name, found)| (name, value(puzzle, found))).collect()
            }
            Some(kind) => of_layer(puzzle, layer.name, kind, &|place| {
                layer.get(place).map(|found| value(puzzle, found))
            }),
            None => layer.values.first().map_or(Json::Null, |found| value(puzzle, found)),
        };
        (layer.name.to_string(), content)
    };
    Ok(Json::Object(answer::layers(puzzle, solution, budget)?.iter().map(entry).collect()))
}

/// An entry for each place of a kind, laid out as a solution's layer is.
pub(crate) fn by_place(
    puzzle: &Puzzle,
    kind: PlaceKind,
    entry: impl Fn(Place) -> Option<Json>,
) -> Json {
    of_layer(puzzle, "", kind, &entry)
}

/// The same for the layer of this name, which may lie on one of several linked boards.
fn of_layer(
    puzzle: &Puzzle,
    layer: &str,
    kind: PlaceKind,
    entry: &dyn Fn(Place) -> Option<Json>,
) -> Json {
    let row =
        |row: &Vec<Place>| row.iter().map(|&place| entry(place).unwrap_or_default()).collect();
    let mut tables = Map::new();
    for (name, rows) in puzzle.board.tables_of(layer, kind) {
        match kind {
            _ if name.is_empty() => {
                return rows.iter().map(row).collect::<Vec<Json>>().into();
            }
            PlaceKind::Side => tables.insert(name.into(), row(&rows.concat())),
            _ => tables.insert(name.into(), rows.iter().map(row).collect::<Vec<Json>>().into()),
        };
    }
    Json::Object(tables)
}

pub(crate) fn value(puzzle: &Puzzle, value: &Value) -> Json {
    match value {
        Value::Absent => Json::Null,
        Value::Truth(holds) => (*holds).into(),
        Value::Number(number) => (*number).into(),
        Value::List(items) => items.iter().map(|item| self::value(puzzle, item)).collect(),
        _ => words::spell(puzzle, value, &[]).into(),
    }
}

#[derive(Serialize)]
struct BoardJson<'a> {
    rows: usize,
    columns: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clues: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vertex_clues: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    side_clues: Option<Json>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pieces: Vec<&'a str>,
    /// A grid that is not of plain squares, and which entry of a layer is which place on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    grid: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    places: Option<Map<String, Json>>,
}

/// The unsolved board, with its clues as they were typed.
pub fn board(puzzle: &Puzzle) -> Json {
    let (board, settings) = (&puzzle.board, &puzzle.program.settings);
    let is_cell = |cell| Some(board.cell_index(cell).is_some().into());
    let region = |cell| Some((board.region_of[board.cell_index(cell)?]? + 1).into());
    let token = |place| Some(puzzle.clue_text(board.clues.get(&place)?).into());
    let clues = |kind| {
        board.clues.keys().any(|place| place.kind == kind).then(|| by_place(puzzle, kind, token))
    };
    let names = || {
        let kinds = [
            ("edges", PlaceKind::Edge),
            ("links", PlaceKind::Link),
            ("vertices", PlaceKind::Vertex),
        ];
        let has_any = |kind| {
            board.tables(kind).iter().any(|(_, rows)| rows.iter().any(|row| !row.is_empty()))
        };
        let name = |place| Some(board.name(place).into());
        let kinds = kinds.into_iter().filter(|&(_, kind)| has_any(kind));
        kinds.map(|(key, kind)| (key.to_string(), by_place(puzzle, kind, name))).collect()
    };
    of(&BoardJson {
        rows: board.height,
        columns: board.width,
        title: settings.title.as_deref(),
        author: settings.author.as_deref(),
        source: settings.source.as_deref(),
        cells: (!board.holes.is_empty()).then(|| by_place(puzzle, PlaceKind::Cell, is_cell)),
        regions: (!board.region_of.is_empty()).then(|| by_place(puzzle, PlaceKind::Cell, region)),
        clues: clues(PlaceKind::Cell),
        vertex_clues: clues(PlaceKind::Vertex),
        side_clues: clues(PlaceKind::Side),
        marks: board.marks.iter().map(|mark| words::mark_words(puzzle, mark)).collect(),
        pieces: board.pieces.iter().map(|piece| piece.name.as_str()).collect(),
        grid: (!board.is_plain()).then(|| board.description().to_string()),
        places: (!board.is_plain()).then(names),
    })
}

/// A diagnostic, at the place where the user can mend it.
#[derive(Serialize)]
pub struct Located<'a> {
    pub message: &'a str,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub file: Option<&'a str>,
    pub hint: Option<&'a str>,
}

impl<'a> Located<'a> {
    /// The first source's text may begin after `lines_before` lines of its file.
    pub fn new(sources: &'a Sources, diagnostic: &'a Diagnostic, lines_before: usize) -> Self {
        let span = users_span(sources, diagnostic);
        let place = span.map(|span| sources.line_and_column(span));
        Located {
            message: &diagnostic.message,
            line: place.map(|(line, _)| line + lines_before),
            column: place.map(|(_, column)| column),
            file: span.map(|span| sources.file(span.file).name.as_str()),
            hint: diagnostic.hint.as_deref(),
        }
    }
}

/// Where the user can mend it: its own place if that is in one of their files, or else a related
/// one, or else the `use` that brought the library's file in.
fn users_span(sources: &Sources, diagnostic: &Diagnostic) -> Option<Span> {
    let spans = diagnostic.span.into_iter().chain(diagnostic.related.iter().map(|(span, _)| *span));
    let mut spans = spans.filter(|&span| sources.holds(span)).peekable();
    let library = &sources.file(spans.peek()?.file).name;
    spans.find(|span| !sources.file(span.file).built_in).or_else(|| {
        let text = &sources.files.first()?.text;
        let mut start = 0;
        let mut uses = Vec::new();
        for line in text.split_inclusive('\n') {
            if let ["use", name] = line.split_whitespace().take(2).collect::<Vec<_>>()[..] {
                uses.push((name, Span::new(FileId(0), start, start + line.trim_end().len())));
            }
            start += line.len();
        }
        let named = uses.iter().find(|(name, _)| library.trim_end_matches(".puz").ends_with(name));
        named.or(uses.first()).map(|&(_, span)| span)
    })
}
