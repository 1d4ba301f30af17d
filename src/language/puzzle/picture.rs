//! Cuts a picture into rows of tokens, in each of the two ways that it may be written.

use puz_base::limits;
use puz_base::source::{Diagnostic, Span};

use super::{Reader, counted};
use crate::board::{Pictured, Place, TokenGrid};
use crate::grid::{Grid, Kind};
use crate::program::Picture;

/// More than any picture of a board within the limits has.
const MOST_TOKENS: usize = 4 * limits::GAME_SIDE * limits::GAME_SIDE;

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub span: Span,
}

pub(super) struct Row<'a> {
    /// Never empty.
    pub tokens: Vec<Token<'a>>,
    /// `None` for a row on the line of the opening brace.
    indentation: Option<usize>,
}

pub(super) struct Reading<'a> {
    pub rows: Vec<Row<'a>>,
    pub spaced: bool,
    span: Span,
}

/// The readings of a picture: one or two, the likelier first.
pub(super) struct Readings<'a>(pub Vec<Reading<'a>>);

impl<'a> Reader<'a> {
    /// `is_token` tells whether the genre has a use for a word that looks like a ruling.
    pub(super) fn readings(
        self,
        picture: Picture,
        is_token: &dyn Fn(&str) -> bool,
    ) -> Readings<'a> {
        let whole = Token { text: self.sources.text(picture.0), span: picture.0 };
        let mut rows = Vec::new();
        let mut count = 0;
        for (index, line) in whole.text.split(['\n', '\r']).enumerate() {
            let line = without_comment(line, is_token);
            if is_ruling(line, is_token) {
                continue;
            }
            let words = line.split_whitespace().flat_map(|word| {
                let is_whole = !word.contains(is_bar) || is_token(word);
                word.split(move |it| !is_whole && is_bar(it) && !is_token_character(it, is_token))
            });
            let words = words.filter(|word| !word.is_empty()).map(|word| whole.part(word));
            let tokens = Vec::from_iter(words.take(MOST_TOKENS - count));
            count += tokens.len();
            let indentation = line.chars().take_while(|it| it.is_whitespace()).count();
            if !tokens.is_empty() {
                rows.push(Row { tokens, indentation: (index > 0).then_some(indentation) });
            }
        }
        let spaced = Reading { rows, spaced: true, span: picture.0 };
        if spaced.tokens().all(|token| !token.is_long()) {
            return Readings(vec![spaced]);
        }
        let together = spaced.run_together();
        Readings(if spaced.looks_run_together() {
            vec![together, spaced]
        } else {
            vec![spaced, together]
        })
    }
}

fn is_token_character(character: char, is_token: &dyn Fn(&str) -> bool) -> bool {
    is_token(character.encode_utf8(&mut [0; 4]))
}

fn is_box_drawing(character: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&character)
}

fn is_bar(character: char) -> bool {
    character == '|' || is_box_drawing(character)
}

/// Whether a whole line is a ruling such as `---+---`, or `.---.---.` with its corners.
fn is_ruling(line: &str, is_token: &dyn Fn(&str) -> bool) -> bool {
    let is_dash =
        |it| matches!(it, '-' | '=' | '─' | '━' | '═' | '┄' | '┅' | '┈' | '┉' | '╌' | '╍');
    let has_corners = line.contains("---");
    let is_corner = |it| has_corners && matches!(it, '.' | ':' | '*' | '\'');
    line.chars()
        .all(|it| it.is_whitespace() || is_dash(it) || is_bar(it) || it == '+' || is_corner(it))
        && line.chars().any(|it| is_dash(it) && !is_token_character(it, is_token))
        && !line.split_whitespace().any(|word| word.contains(is_dash) && is_token(word))
}

fn without_comment<'a>(line: &'a str, is_token: &dyn Fn(&str) -> bool) -> &'a str {
    let starts_comment = |&(start, _): &(usize, &str)| {
        // Where a slash is a token, two of them may run together, but no words follow those.
        !is_token("/") || line[start..].contains(char::is_alphabetic)
    };
    line.match_indices("//").next().filter(starts_comment).map_or(line, |(start, _)| &line[..start])
}

impl<'a> Token<'a> {
    /// The token for a slice of this one's text.
    fn part(self, text: &'a str) -> Token<'a> {
        let start = self.span.start as usize + text.as_ptr().addr() - self.text.as_ptr().addr();
        Token { text, span: Span::new(self.span.file, start, start + text.len()) }
    }

    pub fn is_long(self) -> bool {
        self.text.len() > 1 && self.text.chars().nth(1).is_some()
    }
}

impl Row<'_> {
    pub fn span(&self) -> Span {
        self.tokens[0].span.to(self.tokens[self.tokens.len() - 1].span)
    }
}

impl<'a> Reading<'a> {
    pub fn tokens(&self) -> impl Iterator<Item = Token<'a>> + '_ {
        self.rows.iter().flat_map(|row| row.tokens.iter().copied())
    }

    /// Each token, with the cell that its row and its position there would name.
    pub fn numbered(&self) -> impl Iterator<Item = (Place, Token<'a>)> + '_ {
        self.rows.iter().enumerate().flat_map(|(index, row)| {
            row.tokens
                .iter()
                .enumerate()
                .map(move |(column, &token)| (Place::cell(index, column), token))
        })
    }

    fn run_together(&self) -> Reading<'a> {
        let characters = |word: &Token<'a>| {
            let word = *word;
            word.text.split_inclusive(|_| true).map(move |character| word.part(character))
        };
        let mut room = MOST_TOKENS;
        let rows = self.rows.iter().map_while(|row| {
            let tokens = Vec::from_iter(row.tokens.iter().flat_map(characters).take(room));
            room -= tokens.len();
            (!tokens.is_empty()).then_some(Row { tokens, indentation: row.indentation })
        });
        Reading { rows: rows.collect(), spaced: false, span: self.span }
    }

    /// Only chooses whose error is shown when neither reading fits.
    fn looks_run_together(&self) -> bool {
        let is_clump = |row: &Row, word: &Token| {
            word.is_long()
                && (row.tokens.len() == 1 || word.text.contains('.') || word.text.contains("##"))
        };
        let clumps = |row: &Row| row.tokens.iter().filter(|word| is_clump(row, word)).count();
        2 * self.rows.iter().map(clumps).sum::<usize>() > self.tokens().count()
    }

    /// Its rows, and the commonest length of a row; of two as common, the earlier.
    pub fn size(&self) -> (usize, usize) {
        let mut lengths =
            Vec::from_iter(self.rows.iter().map(|row| row.tokens.len()).zip(0usize..));
        lengths.sort_unstable();
        let alike = lengths.chunk_by(|one, other| one.0 == other.0);
        let commonest = alike.max_by_key(|rows| (rows.len(), std::cmp::Reverse(rows[0].1)));
        (self.rows.len(), commonest.map_or(0, |rows| rows[0].0))
    }

    pub fn has_size(&self, height: usize, width: usize) -> Result<(), Diagnostic> {
        self.has_rows(&vec![width; height])
    }

    /// The rows whose length is not the one given, each with that length.
    fn wrong_rows<'b>(
        &'b self,
        lengths: &'b [usize],
    ) -> impl Iterator<Item = (&'b Row<'a>, usize)> {
        let lengths = lengths.iter().chain(lengths.last().into_iter().cycle()).copied();
        self.rows.iter().zip(lengths).filter(|(row, length)| row.tokens.len() != *length)
    }

    fn has_rows(&self, lengths: &[usize]) -> Result<(), Diagnostic> {
        let height = lengths.len();
        if let Some((row, width)) = self.wrong_rows(lengths).next() {
            let found = counted(row.tokens.len(), if self.spaced { "token" } else { "character" });
            let hint = match row.tokens.len() < width {
                true => "write `.` for each place that has nothing",
                false if self.spaced => "a token has no space inside it, as in `1,3`",
                false => {
                    "if any token is longer than one character, put spaces between all of them"
                }
            };
            return Err(Diagnostic::at(
                row.span(),
                format!("this row has {found}, but needs {width}"),
            )
            .hint(hint));
        }
        if self.rows.len() == height {
            return Ok(());
        }
        let span = self.rows.get(height).or(self.rows.last()).map_or(self.span, Row::span);
        let message =
            format!("this picture has {}, but needs {height}", counted(self.rows.len(), "row"));
        Err(Diagnostic::at(span, message)
            .hint("every picture must agree with the size of the grid"))
    }

    /// Spaces can't stand for missing cells, so a shape drawn with them is refused.
    pub fn is_evenly_indented(&self) -> Result<(), Diagnostic> {
        let mut rows = self.rows.iter().filter(|row| !self.spaced && row.indentation.is_some());
        let first = rows.next().and_then(|row| row.indentation);
        rows.find(|row| row.indentation != first).map_or(Ok(()), |row| {
            let hint = "indentation means nothing in a picture; write `.` where there is no cell";
            Err(Diagnostic::at(row.span(), "this row is not indented like the first").hint(hint))
        })
    }
}

/// The tokens of a picture, each with the place that it speaks of.
pub(super) struct Placed<'a> {
    pub tokens: Vec<(Place, Token<'a>)>,
    spaced: bool,
}

impl<'a> Placed<'a> {
    pub fn new(reading: &Reading<'a>, places: impl IntoIterator<Item = Place>) -> Placed<'a> {
        Placed {
            tokens: places.into_iter().zip(reading.tokens()).collect(),
            spaced: reading.spaced,
        }
    }

    /// Those that are not `.`.
    pub fn filled(&self) -> impl Iterator<Item = (Place, Token<'a>)> {
        self.tokens.iter().copied().filter(|(_, token)| token.text != ".")
    }

    pub fn token_grid(&self, shows: Pictured) -> TokenGrid {
        let (places, spans) = self.tokens.iter().map(|(place, token)| (*place, token.span)).unzip();
        TokenGrid { shows, spans, places, spaced: self.spaced }
    }
}

impl<'a> Readings<'a> {
    pub fn spaced(&self) -> &Reading<'a> {
        self.0.iter().find(|reading| reading.spaced).unwrap_or(&self.0[0])
    }

    /// The reading of that size. Two that differ can't both have it.
    pub fn of_size(&self, height: usize, width: usize) -> Result<&Reading<'a>, Diagnostic> {
        self.of_rows(&vec![width; height])
    }

    pub fn of_rows(&self, lengths: &[usize]) -> Result<&Reading<'a>, Diagnostic> {
        let nearest = self.0.iter().min_by_key(|reading| reading.wrong_rows(lengths).count());
        let nearest = nearest.unwrap_or(&self.0[0]);
        nearest.has_rows(lengths).map(|()| nearest)
    }

    /// The reading that has a token for each place of a layout. Off squares, holes may be left out.
    pub fn of_layout(
        &self,
        layout: Vec<Vec<Place>>,
        grid: &Grid,
    ) -> Result<Placed<'a>, Diagnostic> {
        let placed = |layout: &[Vec<Place>]| {
            let reading = self.of_rows(&Vec::from_iter(layout.iter().map(Vec::len)))?;
            Ok(Placed::new(reading, layout.iter().flatten().copied()))
        };
        placed(&layout).or_else(|error| {
            let mut bare = layout;
            bare.iter_mut().for_each(|row| row.retain(|&place| grid.contains(place)));
            bare.retain(|row| !row.is_empty());
            placed(&bare).ok().filter(|_| !matches!(grid.kind, Kind::Squares(_))).ok_or(error)
        })
    }

    /// The reading with that many tokens, however they are spread over lines.
    pub fn of_length(&self, length: usize, line: &str) -> Result<&Reading<'a>, Diagnostic> {
        self.0.iter().find(|reading| reading.tokens().count() == length).ok_or_else(|| {
            let found = counted(self.0[0].tokens().count(), "token");
            let message =
                format!("this side has {found}, but the grid has {}", counted(length, line));
            let hint = format!(
                "write one token for each {line}: `.` for no clue, `1,3` for several numbers"
            );
            Diagnostic::at(self.0[0].span, message).hint(hint)
        })
    }
}
