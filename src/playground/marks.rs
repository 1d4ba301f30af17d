//! Adds marks from what a person has dragged over, and draws a sample of each kind.

use puz_base::source::{Diagnostic, Failure, FileId, Span};
use puz_language::board::Place;
use puz_language::check::mark_signature;
use puz_language::edit::{self, Document, MarkValue};
use puz_language::program::{DeclaredMark, Form, MarkArgument, Subject};
use puz_language::puzzle::Puzzle;
use puz_render::surface::{Drawing, PlaceId};
use puz_render::{Scene, json};
use serde::Deserialize;
use serde_json::Value as Json;

use super::Page;
use super::edits::edited;

#[derive(Deserialize)]
pub struct NewMark {
    mark: String,
    /// As typed, with spaces or commas between them.
    values: String,
    /// The cells of each drag, in the order in which they were touched, repeats too.
    drags: Vec<Vec<PlaceId>>,
    /// Where the statement starts that it takes the place of.
    replaces: Option<u32>,
}

fn declared<'a>(puzzle: &'a Puzzle, name: &str) -> Result<&'a DeclaredMark, Diagnostic> {
    let found = puzzle.program.declarations.offered_marks().find(|it| it.name == name);
    found.ok_or_else(|| Diagnostic::new(format!("there is no mark `{name}`")))
}

pub fn add_mark(
    page: &Page,
    NewMark { mark, values, drags, replaces }: NewMark,
) -> Result<Json, Failure> {
    let before = page.draft(&page.text)?;
    let value = |typed: &str| match typed.parse() {
        Ok(number) => MarkValue::Number(number),
        Err(_) if typed == "?" || typed == "." => MarkValue::Absent,
        Err(_) => MarkValue::Word(typed.into()),
    };
    let values = Vec::from_iter(values.split([' ', ',']).filter(|it| !it.is_empty()).map(value));
    let drags = Vec::from_iter(drags.iter().map(|drag| Vec::from_iter(drag.iter().map(|it| it.0))));
    let written = |groups: Vec<Vec<Place>>| {
        let mut document = Document::new(&page.text);
        document.remove_at(&Vec::from_iter(replaces.map(|start| Span {
            file: FileId(0),
            start,
            end: start,
        })));
        document.add_mark(&on_cells(&mark, &values, groups))?;
        let text = document.to_string();
        let after = page.draft(&text)?;
        let is_worse =
            after.repairs.len() > before.repairs.len() || before.is_sound && !after.is_sound;
        if is_worse {
            page.load(&text)?;
        }
        Ok::<_, Failure>((document, after.puzzle))
    };
    if replaces.is_some() {
        return Ok(edited(&written(drags)?.0));
    }
    let groups = Vec::from_iter(drags.iter().map(|drag| without_repeats(drag)));
    let signature = mark_signature(&before.puzzle.sources, declared(&before.puzzle, &mark)?);
    let lists =
        signature.iter().filter(|it| it.takes == MarkArgument::Cells && !it.may_be_left_out);
    let takes_groups = signature.iter().any(|it| it.takes == MarkArgument::Groups);
    let plain = match &groups[..] {
        // A mark of several groups, such as an arrow, gets the first cell of one drag as its head.
        [cells] if lists.count() > 1 || takes_groups && cells.len() > 1 => {
            written(vec![cells[..1].into(), cells[1..].into()])
                .or_else(|_| written(groups.clone()))?
        }
        _ => written(groups.clone())?,
    };
    // A drag that ends where it began closes a line, and means nothing for an area.
    if let ([drag], [cells]) = (&drags[..], &groups[..])
        && drag.len() == cells.len() + 1
        && drag.len() > 3
        && drag.first() == drag.last()
        && is_drawn_as_line(&plain.1, &mark)
        && let Ok((closed, _)) = written(drags.clone())
    {
        return Ok(edited(&closed));
    }
    Ok(edited(&plain.0))
}

fn without_repeats(cells: &[Place]) -> Vec<Place> {
    let is_first = |&(index, cell): &(usize, &Place)| !cells[..index].contains(cell);
    cells.iter().enumerate().filter(is_first).map(|(_, &cell)| cell).collect()
}

fn on_cells(name: &str, values: &[MarkValue], groups: Vec<Vec<Place>>) -> edit::Mark {
    let position = |cell: Place| (cell.row().max(0) as usize, cell.column().max(0) as usize);
    let groups = groups.into_iter().map(|cells| cells.into_iter().map(position).collect());
    edit::Mark { name: name.into(), values: values.to_vec(), groups: groups.collect() }
}

fn is_drawn_as_line(puzzle: &Puzzle, name: &str) -> bool {
    let subject = declared(puzzle, name).ok().and_then(|it| it.kind).map(Subject::Mark);
    let drawings = puzzle.program.drawings.iter().filter(|it| Some(it.subject) == subject);
    drawings.flat_map(|it| &it.figures).any(|figure| matches!(figure.form, Form::Line))
}

#[derive(Deserialize)]
pub struct Kind {
    mark: String,
}

/// The mark by itself in the top left corner of the board, on the first cells that it accepts.
pub fn sample(page: &Page, Kind { mark }: Kind) -> Result<Json, Failure> {
    let before = page.draft(&page.text)?;
    let (board, budget) = (&before.puzzle.board, &page.options.budget());
    let signature = mark_signature(&before.puzzle.sources, declared(&before.puzzle, &mark)?);
    let numbers = signature
        .iter()
        .filter(|it| matches!(it.takes, MarkArgument::Number | MarkArgument::Numbers));
    let values = Vec::from_iter(numbers.map(|_| MarkValue::Number(4)));
    let [a, b, c, d, top, corner] =
        [(1, 1), (1, 2), (2, 2), (2, 1), (0, 1), (0, 0)].map(|it| Place::numbered(it.0, it.1));
    let shapes = [
        vec![vec![a, b, c]],
        vec![vec![a, b]],
        vec![vec![a], vec![b, c]],
        vec![vec![a, b], vec![d, c]],
        vec![vec![a, b, d, c]],
        vec![vec![a]],
        vec![vec![top]],
        vec![vec![corner, a]],
        vec![vec![a, b, c, d]],
    ];
    let plain = Scene::of_puzzle(&before.puzzle, budget)?;
    let drawn = shapes.into_iter().find_map(|groups| {
        let mut document = Document::new(&page.text);
        let cells = Vec::from_iter(groups.iter().flatten().copied().chain([a, c]));
        document.add_mark(&on_cells(&mark, &values, groups)).ok()?;
        let items = Scene::of_puzzle(&page.load(&document.to_string()).ok()?, budget)
            .ok()?
            .items_beyond(&plain);
        let left_out =
            board.cells().filter(|it| !cells.contains(it) && ![b, d].contains(it)).collect();
        Some(Drawing::of(&Scene { items, left_out, ..Scene::empty(board) }))
    });
    Ok(json::of(&std::collections::BTreeMap::from([("drawing", drawn)])))
}
