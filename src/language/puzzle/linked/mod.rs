//! Reads each linked board by itself, and sets them side by side on one grid.

mod rules;

use puz_base::budget::Budget;
use puz_base::limits;
use puz_base::source::{Diagnostic, Failure, FileId, Sources, Span};
pub(super) use rules::rewrite;

use super::read_board;
use crate::board::{Board, Linked, Mark, Place};
use crate::grid::Grid;
use crate::program::{ExpressionKind, LayerContent, Program, Role, Rule, Squares};

/// The columns between two boards: a margin for the clues of each, and one to tell those apart.
const GAP: usize = 3;

pub(super) fn read(
    sources: &Sources,
    program: &Program,
    budget: &Budget,
) -> Result<Board, Failure> {
    let (mut linked, mut width, mut height) = (Vec::new(), 0, 0);
    for (index, declared) in program.boards.iter().enumerate() {
        let board =
            read_board(sources, &mut alone(program, index), budget).map_err(|mut failure| {
                // What is missing is blamed on the start of the file, and here on the board's.
                if let Failure::Invalid(errors) = &mut failure {
                    let statement =
                        program.declarations.files[0].uses.iter().find(|it| it.0 == declared.file);
                    let errors = errors.iter_mut().filter(|it| it.span == Some(Span::default()));
                    errors.for_each(|it| {
                        it.span = statement.map(|it| Span { end: it.1.start, ..it.1 })
                    });
                }
                failure
            })?;
        let left = if index == 0 { 0 } else { width + GAP };
        (width, height) = (left + board.width, height.max(board.height));
        if width * height > limits::PUZZLE_CELLS {
            let limit = limits::PUZZLE_CELLS;
            let message = format!("side by side, these boards are past the limit of {limit} cells");
            return Err(Diagnostic::at(Span::new(FileId(0), 0, 0), message).into());
        }
        linked.push(Linked { name: declared.name.clone(), left: left as i32, board });
    }
    let mut shared = Board { symbols: program.symbols.clone(), linked, ..Board::default() };
    let all = (0..height * width).map(|index| Place::cell(index / width, index % width));
    let holes = all.map(|cell| shared.on_linked(cell).is_none()).collect();
    shared.grid = Grid::of_squares(height, width, holes, Squares::default()).into();
    gather(&mut shared);
    Ok(shared)
}

/// Copies what is on each linked board to the grid that they share.
fn gather(shared: &mut Board) {
    let mut regions = Vec::new();
    for linked in &shared.linked {
        let own = &linked.board;
        shared.clues.extend(own.clues.iter().map(|(&at, clue)| (linked.place(at), clue.clone())));
        let further = own.further_clues.iter().map(|(at, clue)| (linked.place(*at), clue.clone()));
        shared.further_clues.extend(further);
        shared.marks.extend(own.marks.iter().map(|mark| {
            let arguments = mark.arguments.iter().map(|value| linked.placed(value)).collect();
            Mark { arguments, ..*mark }
        }));
        regions
            .extend(own.regions.iter().map(|it| it.places().map(|it| linked.place(it)).collect()));
        for mut picture in own.pictures.iter().cloned() {
            picture.places.iter_mut().for_each(|place| *place = linked.place(*place));
            shared.pictures.push(picture);
        }
    }
    shared.shapes = shared.linked[0].board.shapes.clone();
    let alphabet = &shared.linked[0].board.alphabet;
    if shared.linked.iter().all(|linked| linked.board.alphabet == *alphabet) {
        shared.alphabet = alphabet.clone();
    }
    shared.set_regions(regions);
}

/// The program as far as it bears on reading one board. Everything keeps its index.
fn alone(program: &Program, board: usize) -> Program {
    let mut own = program.clone();
    own.settings = own.boards.swap_remove(board).settings;
    own.settings.alphabet = own.settings.alphabet.or(program.settings.alphabet.clone());
    own.boards.clear();
    let is_own = |span: Span| program.board_of(span) == Some(board);
    // The rules outside the boards may be the only ones that read its clues, regions or marks.
    let may_read_it = |rule: &Rule| {
        rule.role == Role::Rule
            && program.board_of(rule.span).is_none()
            && (own.settings.regions.is_some()
                || program.find_inside(&rule.condition, ExpressionKind::reads_regions).is_none())
    };
    own.rules.retain(|rule| is_own(rule.span) || may_read_it(rule));
    own.reports.retain(|report| is_own(report.places.span));
    own.declarations.parameters.retain(|parameter| is_own(parameter.statement));
    let is_foreign = |span: Span| program.board_of(span).is_some_and(|other| other != board);
    for pattern in own.clue_patterns.iter_mut().filter(|pattern| is_foreign(pattern.span)) {
        pattern.sites.clear();
    }
    for layer in &mut own.layers {
        if is_foreign(layer.span) || !is_own(layer.span) && layer.places.is_some() {
            (layer.places, layer.elsewhere, layer.content) = (None, None, LayerContent::Truth);
        }
    }
    own
}
