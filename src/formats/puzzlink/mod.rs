//! puzz.link links: `https://puzz.link/p?genre/width/height/body`.
//!
//! A body is a few parts one after another, and `genres` lists each genre's.

mod body;
mod codes;
mod genres;
mod read;
mod tokens;
mod write;

pub use write::{wall_rules, write};

use super::draft::Draft;
use super::link::COPY_AGAIN;
use super::{quoted, span_of};
use crate::limits::PUZZLE_CELLS;
use crate::source::{Diagnostic, closest};
use body::Body;
use genres::{GENRES, Genre};

pub fn read(text: &str, warnings: &mut Vec<Diagnostic>) -> Result<Draft, Diagnostic> {
    let fault = |part: &str, message: String| Diagnostic::at(span_of(part, text), message);
    let link = text.trim().trim_matches(['<', '>']);
    if let Some((_, more)) = link.split_once(char::is_whitespace) {
        let second = more.split_whitespace().next().unwrap_or(more);
        return Err(fault(second, "more text follows the link".into())
            .hint("give each link as an input of its own"));
    }
    let mut rest = query(link).ok_or_else(|| unknown_link(link, text))?;
    let mut next = || {
        let (field, after) = rest.split_once('/').unwrap_or((rest, &rest[rest.len()..]));
        rest = after;
        field
    };
    let genre = find_genre(next(), text)?;
    let (mut field, mut flags) = (next(), &link[..0]);
    if field.starts_with("v:") {
        let message =
            "the setter marks this puzzle as a variant, and only the usual rules are enforced";
        warnings.push(
            fault(field, message.into())
                .hint("`puz convert --to puz` gives a file to add the rule to"),
        );
        field = next();
    }
    if field.starts_with(char::is_alphabetic) {
        (flags, field) = (field, next());
    }
    let size = |field: &str| {
        let size = field.parse().ok().filter(|&size: &usize| size > 0);
        size.ok_or_else(|| {
            fault(field, "the grid's width and height should stand here".into()).hint(COPY_AGAIN)
        })
    };
    let (width, height) = (size(field)?, size(next())?);
    if width.saturating_mul(height) > PUZZLE_CELLS {
        return Err(fault(field, format!("this grid is past the limit of {PUZZLE_CELLS} cells")));
    }
    if genre.name == "sudoku" && !genres::has_boxes(height, width) {
        return Err(fault(
            field,
            format!("a sudoku of {height} x {width} has no boxes on puzz.link"),
        ));
    }
    let mut draft = Draft::new(genre.name, height, width);
    for flag in flags.split_inclusive(|_| true) {
        let rule = genres::flag(genre.name, flag).ok_or_else(|| {
            fault(
                flag,
                format!(
                    "the flag {} asks for a kind of {} that can't be read",
                    quoted(flag),
                    genre.name
                ),
            )
            .hint(
                "open the link on puzz.link to see its rule, or to get a link in the current form",
            )
        })?;
        draft.rules.extend(rule);
    }
    read::read(genre, &mut Body::new(rest.trim_end_matches('/'), text), &mut draft, warnings)?;
    Ok(draft)
}

/// What follows the `?`, without the settings before it or the trackers after it.
fn query(link: &str) -> Option<&str> {
    let (_, query) = link.split('#').next()?.split_once('?')?;
    query.split('&').find(|part| {
        part.contains('/') && !part.split('/').next().is_some_and(|id| id.contains('='))
    })
}

fn find_genre(typed: &str, text: &str) -> Result<&'static Genre, Diagnostic> {
    let id = typed.trim_end_matches("_edit").trim_end_matches("_play");
    GENRES.iter().find(|genre| genre.ids.contains(&id)).ok_or_else(|| {
        let at = span_of(typed, text);
        if id.starts_with("pzprv") {
            return Diagnostic::at(at, "this link holds a saved game, not a puzzle")
                .hint("open it, and take the puzzle's own link from File > Export URL");
        }
        let near = closest(id, GENRES.iter().flat_map(|genre| genre.ids).copied());
        let near = near.map(|near| format!("the nearest is `{near}`; ")).unwrap_or_default();
        let hint = near + "`puz genres` lists the library, and a .puz file can state other rules";
        Diagnostic::at(at, format!("the library has no genre for {} links", quoted(id))).hint(hint)
    })
}

fn unknown_link(link: &str, text: &str) -> Diagnostic {
    let at = span_of(link, text);
    if link.contains("penpa") {
        return Diagnostic::at(at, "a Penpa link holds a drawing, not rules")
            .hint("write the puzzle as a .puz file; `puz new GENRE` starts one");
    }
    Diagnostic::at(at, "this link holds no puzzle, and puz never uses the network")
        .hint("open it in a browser, and copy the long link that it leads to")
}
