//! A clue that stands just once, such as the start of a path, and is given by where it is.

use puz_base::source::Diagnostic;
use puz_language::program::ClueSite;

use super::body::Body;
use super::places::{Places, Spot};
use super::read::Reader;
use super::tokens::NUMBERS;
use super::write::Writer;
use crate::draft::Draft;

pub enum Single<'a> {
    /// A decimal number, which counts these places from 0.
    Index(Places, &'a str),
    /// A column and a row for each of these clues.
    Positions(Vec<&'a str>),
}

/// The index of the first place in a file, which counts the borders before the places outside.
fn first_in_file(spots: &[Spot], draft: &Draft) -> usize {
    let is_outside = spots.first().is_some_and(|&spot| !draft.is_inside(spot));
    if is_outside { Places::Borders.rows(draft).concat().len() } else { 0 }
}

fn cell(draft: &Draft, row: usize, column: usize) -> Option<Spot> {
    let is_on_board = (1..=draft.height).contains(&row) && (1..=draft.width).contains(&column);
    is_on_board.then(|| draft.centre(draft.index((row, column))))
}

impl Single<'_> {
    pub fn read_link(&self, body: &mut Body, reader: &mut Reader) -> Result<(), Diagnostic> {
        let misplaced = |body: &Body| body.fault("this link has a clue that is off its grid");
        match self {
            Single::Index(places, token) => {
                body.expect('/')?;
                let mut index = body.digits(1, 10)?;
                while body.peek().is_some_and(|next| next.is_ascii_digit()) {
                    index = index.saturating_mul(10).saturating_add(body.digits(1, 10)?);
                }
                let spots = places.list(&reader.draft, &|_| false);
                reader.put_clue(*spots.get(index).ok_or_else(|| misplaced(body))?, token);
            }
            Single::Positions(tokens) => {
                for token in tokens {
                    let numbers = NUMBERS.read(body, 2, &[])?;
                    let [column, row] = [0, 1].map(|at| numbers[at].parse().unwrap_or(0));
                    let spot = cell(&reader.draft, row, column).ok_or_else(|| misplaced(body))?;
                    reader.put_clue(spot, token);
                }
            }
        }
        Ok(())
    }

    /// `None` if the line doesn't name places of the board.
    pub fn read_line(&self, line: &str, reader: &mut Reader) -> Option<()> {
        let numbers = line.split_whitespace().map(|number| number.parse::<usize>().ok());
        match (self, &numbers.collect::<Option<Vec<_>>>()?[..]) {
            (Single::Index(places, token), &[index]) => {
                let spots = places.list(&reader.draft, &|_| false);
                let index = index.checked_sub(first_in_file(&spots, &reader.draft))?;
                reader.put_clue(*spots.get(index)?, token);
            }
            (Single::Positions(tokens), halves) if halves.len() == 2 * tokens.len() => {
                for (token, at) in tokens.iter().zip(halves.chunks(2)) {
                    let spot = cell(&reader.draft, at[1].div_ceil(2), at[0].div_ceil(2));
                    reader.put_clue(spot.filter(|_| at[0] & at[1] & 1 == 1)?, token);
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// A part of a link, or a line of a file.
    pub fn write(&self, writer: &mut Writer, in_link: bool) -> Result<String, Diagnostic> {
        match self {
            Single::Index(places, token) => {
                let spots = places.list(&writer.draft, &|_| false);
                let index = writer.take_single(token, &spots)?;
                Ok(match in_link {
                    true => format!("/{index}"),
                    false => (first_in_file(&spots, &writer.draft) + index).to_string(),
                })
            }
            Single::Positions(tokens) => {
                let (cells, mut numbers) =
                    (Vec::from_iter(writer.draft.spots(ClueSite::Cells)), Vec::new());
                for token in tokens {
                    let (y, x) = cells[writer.take_single(token, &cells)?];
                    numbers
                        .extend([x, y].map(|at| if in_link { at / 2 + 1 } else { at }.to_string()));
                }
                match in_link {
                    true => NUMBERS.write(&numbers, &[]).map_err(|_| writer.refusal("this size")),
                    false => Ok(numbers.join(" ")),
                }
            }
        }
    }
}
