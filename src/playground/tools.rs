//! The board as the studio shows it, with the tools that its rules declare.

use std::collections::{BTreeMap, BTreeSet};

use puz_base::budget::Budget;
use puz_base::limits::PLAYABLE_CELLS;
use puz_base::source::{Failure, FileId};
use puz_language::board::{Board, Place, Value};
use puz_language::check::mark_signature;
use puz_language::eval::Evaluator;
use puz_language::grid::Kind;
use puz_language::program::{
    self, ClueSite, Colour, FieldContent, FileOrigin, MarkArgument, MarkValue, PatternPart,
    PlaceKind, RegionSetting,
};
use puz_language::puzzle::Puzzle;
use puz_render::surface::{PlaceId, Target};
use puz_render::{self as render, Heading, Sheet};
use serde::Serialize;

use super::draft::Draft;
use super::edits::clue_token;
use super::position::Position;
use super::{Page, Picture};
use crate::play::Match;

#[derive(Serialize)]
pub struct Workpiece {
    view: Picture,
    rows: usize,
    columns: usize,
    title: Option<String>,
    author: Option<String>,
    heading: Heading,
    rules: Vec<String>,
    /// The user's own files that it uses.
    files: Vec<String>,
    has_unread: bool,
    position: Option<Position>,
    targets: Vec<Target>,
    /// Each place that takes a clue, with the one that it has.
    clues: BTreeMap<PlaceId, String>,
    /// What clues are typed with.
    keys: Vec<String>,
    has_regions: bool,
    has_holes: bool,
    has_pieces: bool,
    /// For each loose piece, where its statement starts, if it is in this file.
    pieces: Vec<Option<u32>>,
    palette: Vec<MarkKind>,
    marks: Vec<Mark>,
    parameters: Vec<Parameter>,
}

#[derive(Serialize)]
struct MarkKind {
    name: String,
    sentence: String,
    /// The names of what is written before the colon.
    values: Vec<String>,
    takes_margin: bool,
    takes_groups: bool,
    is_own: bool,
}

#[derive(Serialize)]
struct Mark {
    name: String,
    values: String,
    groups: Vec<Vec<PlaceId>>,
    statement: u32,
}

#[derive(Serialize)]
struct Parameter {
    name: String,
    sentence: String,
    default: String,
    value: String,
}

pub fn workpiece(page: &Page, draft: &Draft, budget: &Budget) -> Result<Workpiece, Failure> {
    let puzzle = &draft.puzzle;
    let Puzzle { program, board, sources } = puzzle;
    let (declared, settings) = (&program.declarations, &program.settings);
    let (mut sheet, position) = match &program.game {
        Some(rules) => {
            let mut game = Match::new(puzzle, budget)?;
            (game.sheet(budget)?, Some(Position::of(&mut game, puzzle, rules)?))
        }
        None => (Sheet::of_puzzle(puzzle, budget)?, None),
    };
    let faults = draft.faults.iter().filter(|&&place| board.contains(place));
    faults.for_each(|&place| sheet.scenes[0].highlight(place, Colour::Red));

    let is_editable = board.linked.is_empty() && board.height * board.width <= PLAYABLE_CELLS;
    let mut sites = Vec::<ClueSite>::new();
    for site in program.clue_patterns.iter().flat_map(|it| &it.sites).filter(|_| is_editable) {
        sites.extend(Some(site).filter(|it| !sites.contains(it)));
    }
    let clue_places = sites.iter().flat_map(|&site| {
        let places = board.layout(site).into_iter().flatten();
        places.filter(move |&it| it.kind == site.place_kind() && board.contains(it))
    });
    let token =
        |place| Some(clue_token(page, draft, place)).filter(|it| *it != ".").unwrap_or_default();
    let clues =
        BTreeMap::from_iter(clue_places.map(|place| (PlaceId(place), token(place).to_string())));

    let has_regions = is_editable
        && program.reads_regions()
        && settings.regions.as_ref().is_none_or(|it| {
            matches!(it.value, RegionSetting::Boxes(_) | RegionSetting::Picture(_))
        });
    let has_holes =
        is_editable && matches!(board.kind, Kind::Squares(_) | Kind::Hexagons | Kind::Bricks);
    let palette = if is_editable { palette(puzzle) } else { Vec::new() };
    let target = |place| Target::of(&sheet.scenes[0], board, place);
    let mut targets = Vec::from_iter(board.cells().filter(|_| is_editable).map(target));
    targets.extend(clues.keys().filter(|it| it.0.kind != PlaceKind::Cell).map(|it| target(it.0)));
    let beside = position.iter().flat_map(Position::places).filter(|it| it.kind != PlaceKind::Cell);
    targets.extend(BTreeSet::from_iter(beside).into_iter().map(target));
    if has_regions {
        let borders =
            board.all(if board.kind == Kind::Graph { PlaceKind::Link } else { PlaceKind::Edge });
        targets.extend(
            borders.into_iter().filter(|&it| !clues.contains_key(&PlaceId(it))).map(target),
        );
    }
    if has_holes {
        let holes =
            board.layout(ClueSite::Cells).into_iter().flatten().filter(|&it| !board.contains(it));
        targets.extend(holes.map(|hole| target(hole).of_kind("hole")));
    }
    if board.is_plain() && palette.iter().any(|kind| kind.takes_margin) {
        targets.extend(margin(board).map(|cell| target(cell).of_kind("margin")));
    }

    let own_files = declared.files.iter().zip(&sources.files).skip(1);
    let own_files =
        own_files.filter(|(it, _)| it.origin == FileOrigin::User).map(|(_, it)| it.name.clone());
    let start = |span: puz_base::source::Span| (span.file == FileId(0)).then_some(span.start);
    Ok(Workpiece {
        view: sheet.into(),
        rows: board.height,
        columns: board.width,
        title: settings.title.clone(),
        author: settings.author.clone(),
        heading: render::heading(puzzle),
        rules: render::own_rules_first(puzzle, budget),
        files: own_files.collect(),
        has_unread: !settings.unread.is_empty(),
        position,
        targets,
        clues,
        keys: keys(puzzle, budget),
        has_regions,
        has_holes,
        has_pieces: is_editable
            && board.is_plain()
            && program.layers.iter().any(|it| it.uses_pieces()),
        pieces: settings.pieces.iter().map(|piece| start(piece.span)).collect(),
        palette,
        marks: marks(puzzle),
        parameters: parameters(puzzle),
    })
}

/// The ring of cells just outside a grid of squares.
fn margin(board: &Board) -> impl Iterator<Item = Place> {
    let (bottom, right) = (board.height as i32 + 1, board.width as i32 + 1);
    let all = (0..=bottom).flat_map(move |row| (0..=right).map(move |column| (row, column)));
    let ring = all.filter(move |&(row, column)| row % bottom == 0 || column % right == 0);
    ring.map(|(row, column)| Place::numbered(row, column))
}

fn keys(puzzle: &Puzzle, budget: &Budget) -> Vec<String> {
    let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, budget);
    let characters = |text: &str| Vec::from_iter(text.chars().map(String::from));
    let mut keys = Vec::new();
    for part in puzzle.program.clue_patterns.iter().flat_map(|pattern| &pattern.parts) {
        let own = match part {
            PatternPart::Text(text) => vec![text.clone()],
            PatternPart::Field { holds: FieldContent::Arrow | FieldContent::Arrows, .. } => {
                characters("^v<>")
            }
            PatternPart::Field { holds: FieldContent::Numbers, .. } => characters("1234567890,?"),
            PatternPart::Field { holds: FieldContent::Pattern, .. } => characters("1234567890,?*"),
            PatternPart::Field { holds: FieldContent::Text, .. } => {
                match &puzzle.board.alphabet[..] {
                    [] => ('A'..='Z').map(String::from).collect(),
                    alphabet => alphabet.iter().map(char::to_string).collect(),
                }
            }
            PatternPart::Field { holds: FieldContent::OneOf(list), .. }
                if let Ok(Value::List(items)) = evaluator.evaluate(list, &[])
                    && items.len() <= 26 =>
            {
                items.iter().map(|item| puzzle.value_text(item)).collect()
            }
            PatternPart::Field { .. } => characters("1234567890"),
        };
        keys.extend(Vec::from_iter(own.into_iter().filter(|key| !keys.contains(key))));
    }
    keys
}

fn palette(puzzle: &Puzzle) -> Vec<MarkKind> {
    let (declared, sources) = (&puzzle.program.declarations, &puzzle.sources);
    let kind = |mark: &program::DeclaredMark| {
        let signature = mark_signature(sources, mark);
        let takes = |kinds: &[MarkArgument]| signature.iter().any(|it| kinds.contains(&it.takes));
        let values = signature.iter().filter(|it| {
            matches!(it.takes, MarkArgument::Number | MarkArgument::Numbers | MarkArgument::Word)
        });
        let documentation = program::documentation(sources, mark.statement).replace('\n', " ");
        let first_rule = sources
            .text(mark.statement)
            .split("rule \"")
            .nth(1)
            .and_then(|it| it.split('"').next());
        MarkKind {
            name: mark.name.clone(),
            sentence: if documentation.is_empty() {
                first_rule.unwrap_or_default().into()
            } else {
                documentation
            },
            values: values.map(|it| it.name.clone()).collect(),
            takes_margin: takes(&[MarkArgument::Outside, MarkArgument::Side]),
            takes_groups: takes(&[MarkArgument::Groups]),
            is_own: declared.is_users(mark.statement),
        }
    };
    declared.offered_marks().map(kind).collect()
}

fn marks(puzzle: &Puzzle) -> Vec<Mark> {
    let program = &puzzle.program;
    let own = program.settings.marks.iter().filter(|mark| mark.span.file == FileId(0));
    let value = |&(value, span): &(MarkValue, _)| match value {
        MarkValue::Absent => "?",
        _ => puzzle.sources.text(span),
    };
    let id =
        |cell: &program::CellName| PlaceId(Place::numbered(cell.row as i32, cell.column as i32));
    let mark = |mark: &program::MarkUse| Mark {
        name: program.mark_kinds[mark.kind.index()].name.clone(),
        values: Vec::from_iter(mark.values.iter().map(value)).join(" "),
        groups: mark.groups.iter().map(|group| group.iter().map(id).collect()).collect(),
        statement: mark.span.start,
    };
    own.map(mark).collect()
}

fn parameters(puzzle: &Puzzle) -> Vec<Parameter> {
    let sources = &puzzle.sources;
    let parameter = |it: &program::DeclaredParameter| {
        let default =
            program::headline(sources, it.statement).split_once('=').unwrap_or_default().1;
        let own = it.setting.filter(|setting| setting.statement.file == FileId(0));
        let inherited = it.setting.filter(|_| own.is_none()).map(|it| sources.text(it.value));
        Parameter {
            name: it.name.clone(),
            sentence: program::documentation(sources, it.statement).replace('\n', " "),
            default: inherited.unwrap_or(default).trim().into(),
            value: own.map(|setting| sources.text(setting.value)).unwrap_or_default().into(),
        }
    };
    let declared = puzzle.program.declarations.parameters.iter();
    declared.filter(|it| it.arity == 0).map(parameter).collect()
}
