//! A player's lines in a file, where they are more than a value for each border.

use puz_base::source::Diagnostic;
use puz_language::board::Place;

use super::layout::{Block, Use};
use super::places::{Places, Spot};
use super::read::Reader;
use super::write::Writer;
use crate::draft::{Draft, Picture};

/// A line's value without the arrow that a player may note on it, as in `1r`.
pub fn without_heading<'v>(value: &'v str, block: &Block) -> &'v str {
    let bare = value.strip_suffix(['u', 'd', 'l', 'r']).filter(|_| block.is_players());
    match (bare, &block.places) {
        (Some(""), Places::Borders) => "0",
        (Some(bare), Places::Borders) => bare,
        _ => value,
    }
}

/// The place outside the grid that lies behind a side of the frame, and the cell inside it.
fn across_frame((y, x): Spot, draft: &Draft) -> Option<[Spot; 2]> {
    let (bottom, right) = draft.far_corner();
    let outward = |at: i32, end: i32| i32::from(at == end) - i32::from(at == 0);
    let (down, across) = (outward(y, bottom), outward(x, right));
    (down != 0 || across != 0).then_some([(y + down, x + across), (y - down, x - across)])
}

/// Takes the frame out of a block of borders that has one.
///
/// A line crosses the frame just where a clue stands outside it, so the answer doesn't hold those
/// stubs. Where the player's differ, the cell inside is left open: that is no whole answer.
pub fn take_frame<'a>(
    block: &'a Block,
    spots: &mut Vec<Spot>,
    typed: &mut Vec<&str>,
    reader: &mut Reader<'a>,
) -> Vec<Spot> {
    let is_line = |value: &str| without_heading(value, block) == "1";
    let is_begun = block.is_players() && typed.iter().any(|value| is_line(value));
    let (mut inner, mut open) = (Vec::new(), Vec::new());
    for (&spot, &value) in spots.iter().zip(typed.iter()) {
        match across_frame(spot, &reader.draft) {
            None => inner.push((spot, value)),
            Some([outside, (y, x)]) => {
                if is_begun && is_line(value) != reader.clues.contains_key(&outside) {
                    open.extend([(y - 1, x), (y, x - 1), (y, x + 1), (y + 1, x)]);
                }
            }
        }
    }
    (*spots, *typed) = inner.into_iter().unzip();
    open
}

/// The rows of a block of borders that has a frame.
pub fn write_framed(block: &Block, writer: &mut Writer) -> Result<Vec<String>, Diagnostic> {
    let values = writer.block(block, &Places::Borders.rows(&writer.draft).concat())?;
    let is_answer = |one: &Use| matches!(one, Use::Answer(it) if writer.has_answer(it.layer));
    let (has_stubs, mut values) = (block.uses.iter().any(is_answer), values.into_iter());
    let mut value = |&spot: &Spot| match across_frame(spot, &writer.draft) {
        None => values.next().unwrap_or_default() + " ",
        Some([outside, _]) => {
            if has_stubs && writer.has_clue(outside) { "1 " } else { "0 " }.into()
        }
    };
    let rows = Places::Edges.rows(&writer.draft);
    Ok(rows.iter().map(|row| row.iter().map(&mut value).collect()).collect())
}

/// `r1c1-r3c2`, for a line that has the columns and rows of two vertices in half cells.
pub fn segment(line: &str, draft: &Draft) -> Option<String> {
    let halves = line.split_whitespace().map(|number| number.parse::<i32>().ok());
    let [x1, y1, x2, y2] = halves.collect::<Option<Vec<_>>>()?[..] else { return None };
    let name = |(y, x): Spot| {
        let is_vertex = draft.is_inside((y, x)) && (y | x) & 1 == 0;
        is_vertex.then(|| format!("r{}c{}", y / 2 + 1, x / 2 + 1))
    };
    Some(format!("{}-{}", name((y1, x1))?, name((y2, x2))?))
}

/// A `solution` picture that lists these.
pub fn picture(segments: Vec<String>) -> Picture {
    Picture::new(6, segments)
}

/// The number of segments, and a line for each.
pub fn write_segments(segments: &[[Place; 2]]) -> impl Iterator<Item = String> {
    let line = |[one, other]: &[Place; 2]| format!("{} {} {} {}", one.x, one.y, other.x, other.y);
    std::iter::once(segments.len().to_string()).chain(segments.iter().map(line))
}
