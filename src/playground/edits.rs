//! Changes to the text, which stays the one truth. Each gives the whole new text.

use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, FileId, Span};
use puz_language::board::{Board, Pictured, Place};
use puz_language::edit::{About, Document, Picture, region_labels};
use puz_language::program::{ClueSite, PlaceKind};
use puz_language::puzzle::Puzzle;
use puz_language::syntax::tree::Statement;
use puz_render::json;
use puz_render::surface::PlaceId;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::draft::Draft;
use super::{Page, failure_of, sentences};
use crate::app;

#[derive(Serialize)]
struct Edited {
    text: String,
    warnings: Vec<String>,
}

pub fn edited(document: &Document) -> Json {
    json::of(&Edited { text: document.to_string(), warnings: Vec::new() })
}

pub fn import(page: &Page) -> Result<Json, Failure> {
    let (text, warnings) =
        app::import(&page.name, &page.text, &page.options, &page.options.budget())
            .map_err(|report| failure_of(*report))?;
    // Whatever is no other format is taken for `.puz` text, and so are a few words or a wrong file.
    let mut document = Document::new(&text);
    let is_of_a_puzzle = |it: &Statement| {
        matches!(it, Statement::UseLibrary(..) | Statement::UseFile(..) | Statement::Grid(_))
            || matches!(it, Statement::Layer(_) | Statement::Rule(_) | Statement::Mark(_))
            || matches!(it, Statement::Board(..) | Statement::Clues(..) | Statement::Let(_))
    };
    document.remove(is_of_a_puzzle);
    if document.to_string() == text {
        let refusal = Diagnostic::new("this holds no puzzle");
        return Err(refusal.hint("give a link by itself, or a file that puz can read").into());
    }
    Ok(json::of(&Edited { text, warnings: sentences(&warnings).collect() }))
}

pub fn without_solution(page: &Page) -> Json {
    let mut document = Document::new(&page.text);
    document.remove(|statement| matches!(statement, Statement::Solution(..)));
    edited(&document)
}

#[derive(Deserialize)]
pub struct NewSetting {
    setting: String,
    value: String,
}

pub fn set_about(page: &Page, NewSetting { setting, value }: NewSetting) -> Json {
    let mut document = Document::new(&page.text);
    document.set_about(if setting == "title" { About::Title } else { About::Author }, &value);
    edited(&document)
}

/// With no value, the parameter has its default again.
pub fn set_parameter(
    page: &Page,
    NewSetting { setting, value }: NewSetting,
) -> Result<Json, Failure> {
    let mut document = Document::new(&page.text);
    match value.trim() {
        "" => document.remove(|it| matches!(it, Statement::Setting(it) if it.name.text == setting)),
        value => document.set_parameter(&setting, value)?,
    }
    Ok(edited(&document))
}

#[derive(Deserialize)]
pub struct NewClue {
    place: PlaceId,
    token: String,
}

pub fn set_clue(
    page: &Page,
    NewClue { place: PlaceId(place), token }: NewClue,
) -> Result<Json, Failure> {
    let draft = page.draft(&page.text)?;
    let token = if token.is_empty() { "." } else { &token };
    if token != "." {
        draft.puzzle.read_clue(place, token, &Budget::default())?;
    }
    let mut document = Document::new(&page.text);
    write_clue(page, &draft, &mut document, place, token)?;
    Ok(edited(&document))
}

fn write_clue(
    page: &Page,
    draft: &Draft,
    document: &mut Document,
    place: Place,
    token: &str,
) -> Result<(), Diagnostic> {
    let board = &draft.puzzle.board;
    let site = board.site_of(place).filter(|_| board.contains(place) && board.linked.is_empty());
    let site = site
        .ok_or_else(|| Diagnostic::new("a clue can't be set here").hint("type it in the text"))?;
    if let Some(span) = token_span(&draft.puzzle, place).filter(|span| span.file == FileId(0))
        && let Some(picture) = board.pictures.iter().find(|picture| picture.spans.contains(&span))
        && let Some(index) = picture.spans.iter().position(|&it| it == span)
    {
        let is_bare_vertex = token == "."
            && place.kind == PlaceKind::Vertex
            && picture.shows != Pictured::Clues(site);
        let spans = Vec::from_iter(picture.spans.iter().map(|&span| draft.real(span)));
        return document.set_tokens(
            &spans,
            picture.spaced,
            &[(index, if is_bare_vertex { "+" } else { token })],
        );
    }
    let token_at =
        |at| if at == place { token } else { token_in(page, draft, site, at) }.to_string();
    document.set_clues(site, &picture(board, site, token_at))
}

/// The clue of a cell or a vertex may stand in its own picture, or in the one of the edges.
fn token_span(puzzle: &Puzzle, place: Place) -> Option<Span> {
    let own = puzzle.board.clues.get(&place).map(|clue| clue.span);
    own.or(puzzle.board.clue_token(place))
}

/// As it is typed, or `.` if there is none.
pub fn clue_token<'a>(page: &'a Page, draft: &'a Draft, place: Place) -> &'a str {
    typed(page, draft, place, token_span(&draft.puzzle, place))
}

/// The same, in one picture alone.
pub fn token_in<'a>(page: &'a Page, draft: &'a Draft, site: ClueSite, place: Place) -> &'a str {
    typed(page, draft, place, draft.puzzle.board.cell_token(Pictured::Clues(site), place))
}

fn typed<'a>(page: &'a Page, draft: &'a Draft, place: Place, span: Option<Span>) -> &'a str {
    let token = match span.map(|span| draft.real(span)) {
        Some(span) if span.file == FileId(0) => &page.text[span.start as usize..span.end as usize],
        Some(span) => draft.puzzle.sources.text(span),
        None => ".",
    };
    if token == "+" && !draft.puzzle.board.clues.contains_key(&place) { "." } else { token }
}

pub fn picture(board: &Board, site: ClueSite, token: impl FnMut(Place) -> String) -> Picture {
    let layout = board.layout(site);
    let picture = Picture::with_rows(
        layout.iter().map(Vec::len),
        layout.iter().flatten().copied().map(token),
    );
    if site == ClueSite::Edges && board.is_plain() { picture.between() } else { picture }
}

pub fn region_of(board: &Board, cell: Place) -> Option<usize> {
    Some((*board.region_of.get(board.cell_index(cell)?)?)? as usize)
}

/// A cell that has no region is a hole.
pub fn regions(board: &Board, region: impl Fn(Place) -> Option<usize>) -> Picture {
    let layout = board.layout(ClueSite::Cells);
    let labels = region_labels(layout.iter().flatten().copied().map(region));
    Picture::with_rows(layout.iter().map(Vec::len), labels)
}

#[derive(Deserialize)]
pub struct Places {
    places: Vec<PlaceId>,
}

impl Places {
    fn list(&self) -> Vec<Place> {
        self.places.iter().map(|it| it.0).collect()
    }
}

/// Cells become a region of their own. An edge or a link joins the regions on its two sides.
pub fn set_region(page: &Page, places: Places) -> Result<Json, Failure> {
    let (board, places) = (page.draft(&page.text)?.puzzle.board, places.list());
    let borders = places.iter().filter(|it| it.kind != PlaceKind::Cell && board.contains(**it));
    let beside = borders.flat_map(|&border| board.around(border, PlaceKind::Cell));
    let merged = Vec::from_iter(beside.map(|cell| region_of(&board, cell)));
    let label = |cell| {
        let old = region_of(&board, cell);
        (!places.contains(&cell) && !merged.contains(&old)).then_some(old)
    };
    // What is left of a region may have fallen apart.
    let groups = board.components(board.cells(), |one, other| label(one) == label(other));
    let mut changed = board.clone();
    changed.set_regions(groups);
    let mut document = Document::new(&page.text);
    document.set_regions(&regions(&board, |cell| region_of(&changed, cell)))?;
    Ok(edited(&document))
}

/// Makes holes of cells. If the first is a hole, it makes cells of holes.
pub fn toggle_holes(page: &Page, places: Places) -> Result<Json, Failure> {
    let (draft, places) = (page.draft(&page.text)?, places.list());
    let board = &draft.puzzle.board;
    let fills = places.first().is_some_and(|&first| !board.contains(first));
    let is_cell = |place| if places.contains(&place) { fills } else { board.contains(place) };
    let mut document = Document::new(&page.text);
    if board.picture(Pictured::Clues(ClueSite::Cells)).is_some() {
        let kept = |it| {
            if is_cell(it) && board.contains(it) {
                token_in(page, &draft, ClueSite::Cells, it)
            } else {
                "."
            }
        };
        document
            .set_clues(ClueSite::Cells, &picture(board, ClueSite::Cells, |it| kept(it).into()))?;
    }
    if board.picture(Pictured::Regions).is_some() {
        let region = |it| is_cell(it).then(|| region_of(board, it).unwrap_or(usize::MAX));
        document.set_regions(&regions(board, region))?;
    }
    document.set_grid(&picture(board, ClueSite::Cells, |it| {
        if is_cell(it) { "#" } else { "." }.into()
    }))?;
    let new = page.draft(&document.to_string())?.puzzle.board;
    let wanted = board.layout(ClueSite::Cells).into_iter().flatten().filter(|&it| is_cell(it));
    if !new.cells().eq(wanted) || new.cells().any(|it| new.point(it) != board.point(it)) {
        let refusal = Diagnostic::new("a hole here would shift the rows of this grid");
        return Err(refusal.hint("choose a grid with rows and columns under Size").into());
    }
    Ok(edited(&document))
}

/// A loose piece in the shape of some cells.
pub fn add_piece(page: &Page, places: Places) -> Result<Json, Failure> {
    let (puzzle, cells) = (page.draft(&page.text)?.puzzle, places.list());
    let range = |of: fn(Place) -> i32| {
        cells.iter().copied().map(of).min().unwrap_or(0)
            ..=cells.iter().copied().map(of).max().unwrap_or(0)
    };
    let token = |row, column| {
        if cells.contains(&Place::numbered(row, column)) { "#" } else { "." }.to_string()
    };
    let rows = range(Place::row).map(|row| range(Place::column).map(|it| token(row, it)).collect());
    let pieces = &puzzle.program.settings.pieces;
    let mut names = ('A'..='Z').map(String::from).chain((1..).map(|number| format!("P{number}")));
    let name = names.find(|name| pieces.iter().all(|piece| piece.value.name != *name));
    let mut document = Document::new(&page.text);
    document.add_piece(&name.unwrap_or_default(), &Picture { rows: rows.collect() })?;
    Ok(edited(&document))
}

#[derive(Deserialize)]
pub struct Located {
    /// Where its statement starts.
    pub statement: u32,
}

/// Of a mark or a piece.
pub fn remove(page: &Page, Located { statement: start }: Located) -> Json {
    let mut document = Document::new(&page.text);
    document.remove_at(&[Span { file: FileId(0), start, end: start }]);
    edited(&document)
}
