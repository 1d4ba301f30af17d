//! Lines up a picture. Only a genre can read its tokens, so no word is ever split or joined.

use unicode_width::UnicodeWidthStr;

use super::{INDENT, pad, trailing_comment};
use crate::program::{GridCells, GridExtent, GridSetting};

/// Wider words are not tokens of a board, and padding every other to their width helps nobody.
const WIDEST_COLUMN: usize = 16;

/// How a grid's rows lie against one another, which its pictures then show.
#[derive(Clone, Copy)]
pub struct Stagger {
    is_centred: bool,
    /// Whether every second row lies half a cell to the right, where they are not centred.
    alternates: bool,
}

impl Stagger {
    pub fn of(grid: &GridSetting) -> Option<Stagger> {
        let alternates = matches!(grid.cells, GridCells::Hexagons | GridCells::Bricks);
        let is_centred = matches!(grid.extent, GridExtent::Side(_) | GridExtent::Unsaid);
        (alternates || matches!(grid.cells, GridCells::Triangles))
            .then_some(Stagger { is_centred, alternates })
    }

    pub fn of_piece(self) -> Stagger {
        Stagger { is_centred: false, ..self }
    }

    /// The indentation of each row, in half tokens.
    fn halves(self, lengths: &[usize]) -> Vec<usize> {
        let longest = lengths.iter().copied().max().unwrap_or(0);
        let halves = |(index, length): (usize, &usize)| match self.is_centred {
            true => longest - length,
            false => usize::from(self.alternates && index % 2 == 1),
        };
        lengths.iter().enumerate().map(halves).collect()
    }
}

struct Row<'a> {
    /// `None` on the line of the opening brace.
    indent: Option<usize>,
    /// Without the blanks at its ends.
    text: &'a str,
    words: Vec<&'a str>,
    /// From the blank before the word that holds `//`.
    comment: &'a str,
}

impl<'a> Row<'a> {
    fn new(line: &'a str, is_first: bool) -> Row<'a> {
        let text = line.trim();
        let code = match text.split_once("//") {
            Some((before, _)) => {
                before.trim_end_matches(|sign: char| !sign.is_whitespace()).trim_end()
            }
            None => text,
        };
        let indent =
            (!is_first).then(|| line.chars().take_while(|sign| sign.is_whitespace()).count());
        Row { indent, text, words: code.split_whitespace().collect(), comment: &text[code.len()..] }
    }

    fn is_code(&self) -> bool {
        !self.text.is_empty() && !self.text.starts_with("// ")
    }
}

/// Writes a picture with its braces. In a `shape`, uneven indentation may be an error, which
/// lining up must neither hide nor cause.
pub fn write(out: &mut String, inside: &str, is_shape: bool, stagger: Option<Stagger>) {
    let inside = inside.replace("\r\n", "\n");
    if !inside.contains(['\n', '\r']) {
        out.push('{');
        inside.split_whitespace().for_each(|word| out.extend([" ", word]));
        return out.push_str(" }");
    }
    let lines = inside.split(['\n', '\r']).enumerate();
    let mut rows: Vec<_> = lines.map(|(index, line)| Row::new(line, index == 0)).collect();
    out.push('{');
    if rows[0].words.is_empty() && rows[0].text.starts_with("// ") {
        trailing_comment(out, rows.remove(0).text);
    }
    out.push('\n');
    let words = || rows.iter().map(|row| &row.words).filter(|words| !words.is_empty());
    let widest = words().flatten().map(|word| word.width()).max().unwrap_or(0);
    let stagger =
        stagger.filter(|_| widest <= WIDEST_COLUMN && words().any(|words| words.len() > 1));
    // Half a token and its space must be whole columns.
    let width = stagger.map(|_| widest | 1).or_else(|| column_width(&rows, is_shape));
    let lengths = Vec::from_iter(words().map(Vec::len));
    let mut halves = stagger.map(|it| it.halves(&lengths)).unwrap_or_default().into_iter();
    let indents = rows.iter().filter(|row| row.is_code());
    let margin = indents.filter_map(|row| row.indent).min().unwrap_or(0);
    let mut blank = None;
    for row in &rows {
        if row.text.is_empty() {
            blank = blank.and(Some(true));
            continue;
        } else if blank.replace(false) == Some(true) {
            out.push('\n');
        }
        match width {
            Some(width) if !row.words.is_empty() => {
                pad(out, halves.next().unwrap_or(0) * width.div_ceil(2));
                write_columns(out, row, width, is_shape)
            }
            _ => {
                let indent = row.indent.filter(|_| row.is_code()).unwrap_or(margin);
                pad(out, INDENT + indent - margin);
                out.push_str(row.text);
            }
        }
        out.push('\n');
    }
    out.push('}');
}

/// The width of every column, unless the picture is better moved as a whole.
fn column_width(rows: &[Row], is_shape: bool) -> Option<usize> {
    let rows: Vec<_> = rows.iter().filter(|row| row.is_code()).collect();
    let width = rows.iter().flat_map(|row| &row.words).map(|word| word.width()).max()?;
    let indents: Vec<_> = rows.iter().filter_map(|row| row.indent).collect();
    let is_even = indents.windows(2).all(|pair| pair[0] == pair[1]);
    // A board of hexagons is drawn as a rhombus.
    let is_rhombus = indents.len() > 2 && indents.windows(2).all(|pair| pair[0] < pair[1]);
    let is_ruled = rows.iter().any(|row| row.words.contains(&"|")) && width > 1;
    let is_table = rows.iter().all(|row| row.words.len() == rows[0].words.len());
    let may_run_together =
        is_shape && rows.iter().flat_map(|row| &row.words).any(|word| word.len() > 1);
    let is_plain = !is_rhombus && !is_ruled && (is_even || !may_run_together);
    match rows[0].words.len() {
        1 => (is_table && is_plain).then_some(0),
        _ => (is_table && is_plain && width <= WIDEST_COLUMN).then_some(width),
    }
}

fn write_columns(out: &mut String, row: &Row, width: usize, to_the_left: bool) {
    let mut gap = INDENT;
    for word in &row.words {
        let spare = width.saturating_sub(word.width());
        let (before, after) = if to_the_left { (0, spare) } else { (spare, 0) };
        pad(out, gap + before);
        out.push_str(word);
        gap = after + 1;
    }
    trailing_comment(out, row.comment);
}
