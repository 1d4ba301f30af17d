//! A `framed` genre keeps in a first row and column of black cells what puzz.link has outside.

use puz_language::program::ClueSite;

use super::layout::HOLE;
use super::places::{Clues, Spot};
use super::tokens::{sums_token, totals_of};
use crate::draft::Draft;

pub fn add(draft: &mut Draft, clues: &mut Clues) {
    let inner = std::mem::take(clues);
    (draft.height, draft.width) = (draft.height + 1, draft.width + 1);
    let (bottom, right) = draft.far_corner();
    let at = |(y, x): Spot| inner.get(&(y - 2, x - 2)).map(String::as_str);
    let is_white =
        |(y, x): Spot| (3..bottom).contains(&y) && (3..right).contains(&x) && at((y, x)).is_none();
    for (y, x) in draft.spots(ClueSite::Cells).filter(|&spot| !is_white(spot)) {
        let token = at((y, x)).unwrap_or_default();
        let (down, across) = if y == 1 || x == 1 { (token, token) } else { totals_of(token) };
        // puzz.link passes over a total that has no run after it.
        let down = if is_white((y + 2, x)) { down } else { "" };
        clues.insert((y, x), sums_token(down, if is_white((y, x + 2)) { across } else { "" }));
    }
    for (_, picture) in &mut draft.answers {
        let blank = || String::from(".");
        let rows = picture.tokens.chunks(picture.columns);
        let rows = rows.flat_map(|row| std::iter::once(blank()).chain(row.iter().cloned()));
        picture.tokens = std::iter::repeat_n(blank(), picture.columns + 1).chain(rows).collect();
        picture.columns += 1;
    }
}

/// Undoes `add`, as far as the board has such a row and column. Gives how far the rest has moved.
pub fn remove(draft: &mut Draft, clues: &mut Clues) -> Spot {
    let mut whole = std::mem::take(clues);
    whole.values_mut().filter(|token| *token == HOLE).for_each(|token| *token = "#".into());
    let is_black = |spot| whole.get(&spot).is_some_and(|it| it == "#" || it.contains('\\'));
    let has_row = draft.height > 1 && draft.spots(ClueSite::Top).all(|(_, x)| is_black((1, x)));
    let has_column = draft.width > 1 && draft.spots(ClueSite::Left).all(|(y, _)| is_black((y, 1)));
    draft.height -= usize::from(has_row);
    draft.width -= usize::from(has_column);
    let moved = (2 * i32::from(has_row), 2 * i32::from(has_column));
    for (&(y, x), token) in &whole {
        let spot = (y - moved.0, x - moved.1);
        let (token, first) = match spot {
            (-1, -1) => continue,
            (-1, _) if has_row => (totals_of(token).0, Some((y + 2, x))),
            (_, -1) if has_column => (totals_of(token).1, Some((y, x + 2))),
            _ => (token.as_str(), None),
        };
        if !token.is_empty() && first.is_none_or(|first| !whole.contains_key(&first)) {
            clues.insert(spot, token.into());
        }
    }
    moved
}
