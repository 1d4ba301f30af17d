//! Writes a draft as a `.puz` file.

use puz_base::ordering::Order;
use puz_base::source::Diagnostic;
use puz_language::board::{Board, Mark, Part, Place, Value};
use puz_language::edit::{self, Document, MarkValue, Picture, region_labels};
use puz_language::program::{ClueSite, MarkArgument};
use puz_language::puzzle::Puzzle;

use super::blank::Blank;
use super::pieces;

/// The draft's own text has the rules, the parameters, the size and the marks that are kept.
/// This adds the rest of the board.
pub fn write(blank: &Blank, draft: &Puzzle) -> Result<String, Diagnostic> {
    let board = &draft.board;
    let mut document = Document::new(&draft.sources.files[0].text);
    if blank.has_regions {
        let region = |cell| Some(board.region_of[board.cell_index(cell)?]? as usize);
        let layout = board.layout(ClueSite::Cells);
        let labels = region_labels(layout.iter().flatten().copied().map(region));
        document.set_regions(&Picture::with_rows(layout.iter().map(Vec::len), labels))?;
    }
    use ClueSite::{Bottom, Cells, Edges, Left, Right, Top, Vertices};
    for site in [Top, Bottom, Left, Right, Cells, Edges, Vertices] {
        let layout = board.layout(site);
        let clues = layout
            .iter()
            .flatten()
            .map(|place| board.clues.get(place).filter(|_| place.kind == site.place_kind()));
        if clues.clone().any(|clue| clue.is_some()) {
            let tokens = clues.map(|clue| clue.map_or(".".into(), |clue| draft.clue_text(clue)));
            let picture = Picture::with_rows(layout.iter().map(Vec::len), tokens);
            let is_fine = site == Edges && board.is_plain();
            document.set_clues(site, &if is_fine { picture.between() } else { picture })?;
        }
    }
    for piece in board.pieces.iter().filter(|_| blank.pieces.is_some()) {
        let part = pieces::laid(piece, board).expect("a piece that was cut from a board fits it");
        document.add_piece(&piece.name, &piece_picture(draft, board, &part))?;
    }
    let mut marks: Vec<_> = board.marks[blank.puzzle.board.marks.len()..].iter().collect();
    marks
        .order_by_key(|mark| (mark.kind, mark.arguments.iter().flat_map(Value::flat_places).min()));
    marks.into_iter().try_for_each(|mark| document.add_mark(&written(draft, mark)))?;
    let text = document.to_string();
    Ok(puz_language::syntax::format(&text).unwrap_or(text))
}

/// On squares it is cut down to the piece. Elsewhere a picture's own shape says how its rows lie.
fn piece_picture(draft: &Puzzle, board: &Board, part: &Part) -> Picture {
    let token = |cell: Place| match part.carried.iter().find(|it| it.0 == cell) {
        Some((_, value)) => draft.value_text(value),
        None if part.cells.position(&Value::Place(cell)).is_some() => "#".into(),
        None => ".".into(),
    };
    let mut layout = board.layout(ClueSite::Cells);
    if matches!(board.kind, puz_language::grid::Kind::Squares(_)) {
        let spans = |along: fn(Place) -> i32, cell| {
            let ends = || part.cells.places().map(along);
            (ends().min()..=ends().max()).contains(&Some(along(cell)))
        };
        layout
            .iter_mut()
            .for_each(|row| row.retain(|&it| spans(Place::row, it) && spans(Place::column, it)));
        layout.retain(|row| !row.is_empty());
    }
    Picture { rows: layout.into_iter().map(|row| row.into_iter().map(token).collect()).collect() }
}

fn written(draft: &Puzzle, mark: &Mark) -> edit::Mark {
    let kind = &draft.program.mark_kinds[mark.kind.index()];
    let (mut values, mut groups, mut group) = (Vec::new(), Vec::new(), Vec::new());
    let cell = |place: Place| (place.row() as usize, place.column() as usize);
    for (parameter, argument) in kind.parameters.iter().zip(&mark.arguments) {
        match (parameter.takes, argument) {
            (MarkArgument::Number, Value::Number(number)) if parameter.default.is_none() => {
                values.push(MarkValue::Number(*number))
            }
            (MarkArgument::Number | MarkArgument::Word, _) => values.push(MarkValue::Absent),
            (MarkArgument::Groups, Value::List(lists)) => {
                groups.extend((!group.is_empty()).then(|| std::mem::take(&mut group)));
                groups.extend(
                    lists.iter().map(|it| it.flat_places().into_iter().map(cell).collect()),
                );
            }
            _ => group.extend(argument.flat_places().into_iter().map(cell)),
        }
        if parameter.takes == MarkArgument::Cells {
            groups.push(std::mem::take(&mut group));
        }
    }
    groups.extend((!group.is_empty()).then_some(group));
    while values.pop_if(|value| *value == MarkValue::Absent).is_some() {}
    edit::Mark { name: kind.name.clone(), values, groups }
}
