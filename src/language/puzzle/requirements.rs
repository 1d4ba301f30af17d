//! Reports a `require` that the board doesn't meet, at the user's own token.

use puz_base::limits;
use puz_base::source::{Diagnostic, Failure, Span};

use super::{Reader, counted};
use crate::board::{Board, Pictured, Place, Value};
use crate::eval::{Breach, Broken, Evaluator};
use crate::program::{Builtin, ExpressionKind, Role};

impl Reader<'_> {
    pub(super) fn check_requirements(self, board: &Board) -> Result<(), Failure> {
        let evaluator = Evaluator::new(self.program, board, self.budget);
        let broken = evaluator.broken(Role::Requirement, limits::ERRORS_SHOWN)?;
        let errors = Vec::from_iter(broken.iter().filter_map(|broken| self.unmet(broken, board)));
        if errors.is_empty() { Ok(()) } else { Err(Failure::Invalid(errors)) }
    }

    #[cold]
    fn unmet(self, broken: &Broken, board: &Board) -> Option<Diagnostic> {
        let Breach::Rule { rule, mark } = broken.breach else { return None };
        let rule = &self.program.rules[rule.index()];
        let items = || broken.places.iter().rev();
        let is_users =
            |span: &Span| span.start < span.end && !self.sources.file(span.file).built_in;
        let span = (mark.map(|mark| board.marks[mark as usize].span).into_iter())
            .chain(items().filter_map(|item| written_at(item, board)))
            .chain(broken.flat_places().into_iter().filter_map(|place| any_token(place, board)))
            .chain([rule.span])
            .chain(self.size_statement())
            .find(is_users)
            .unwrap_or(rule.span);
        let mut error = Diagnostic::at(span, format!("the rules require: \"{}\"", rule.sentence));
        let asks_of_grid = |kind: &_| {
            matches!(
                kind,
                ExpressionKind::Builtin(
                    Builtin::IsFlat | Builtin::IsSquare | Builtin::Directions,
                    _
                )
            )
        };
        if self.program.find_inside(&rule.condition, asks_of_grid).is_some() && !board.is_plain() {
            error = error.hint(format!("that is not so of {}", board.description()));
        } else if let Some(culprit) = items().find_map(|item| describe(item, board)) {
            error = error.hint(format!("that is not so of {culprit}"));
        }
        Some(if span == rule.span { error } else { error.related(rule.span, "required here") })
    }
}

fn is_region(item: &Value, board: &Board) -> bool {
    let region = item.flat_places().first().and_then(|&cell| board.region_at(cell));
    region.is_some() && region == item.as_list()
}

/// The mark, the region's first label, or the first clue that an item stands for.
fn written_at(item: &Value, board: &Board) -> Option<Span> {
    if let Value::Mark(mark) = item {
        return Some(board.marks[*mark as usize].span);
    }
    let places = item.flat_places();
    let label = is_region(item, board).then(|| board.cell_token(Pictured::Regions, places[0]));
    label.flatten().or_else(|| places.iter().find_map(|place| Some(board.clues.get(place)?.span)))
}

fn any_token(place: Place, board: &Board) -> Option<Span> {
    let in_picture = |shows| board.cell_token(shows, place);
    board
        .clue_token(place)
        .or_else(|| in_picture(Pictured::Regions))
        .or_else(|| in_picture(Pictured::Grid))
}

fn describe(item: &Value, board: &Board) -> Option<String> {
    let places = item.flat_places();
    Some(match places[..] {
        [] => return None,
        [first, ..] if is_region(item, board) => {
            format!("the region at {first}, which has {}", counted(places.len(), "cell"))
        }
        [only] => board.name(only),
        [first, second] => format!("{} and {}", board.name(first), board.name(second)),
        [first, .., last] => format!(
            "the {} places from {} to {}",
            places.len(),
            board.name(first),
            board.name(last)
        ),
    })
}
