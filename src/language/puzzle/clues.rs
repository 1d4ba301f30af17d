//! Reads the pictures of clues, and of a game's stones.

use std::collections::hash_map::Entry;

use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure, FileId, Span};
use rustc_hash::FxHashMap;

use super::Reader;
use super::board::refuse_over_hole;
use super::lexicon::{self, Lexicon};
use super::picture::Placed;
use crate::board::{Board, Clue, Pictured, Place, Stone};
use crate::program::{ClueFieldId, ClueSite, SymbolId};

const SIXTEEN_LETTERS: &str = "ABCDEFGHIJKLMNOP";

impl Reader<'_> {
    pub(super) fn alphabet(self) -> Result<Vec<char>, Diagnostic> {
        let Some(setting) = &self.program.settings.alphabet else { return Ok(Vec::new()) };
        let mut seen = rustc_hash::FxHashSet::default();
        for letter in setting.value.chars() {
            let message = match letter {
                _ if letter.is_whitespace() || letter.is_control() => {
                    "an alphabet can't hold a space".into()
                }
                '.' | '?' | ',' | '{' | '}' => {
                    format!("`{letter}` has a meaning of its own in pictures")
                }
                _ if !seen.insert(letter) => format!("`{letter}` stands twice in this alphabet"),
                _ => continue,
            };
            let hint = "write one different character for each number from 1, such as \"ABCD\"";
            return Err(Diagnostic::at(setting.span, message).hint(hint));
        }
        Ok(setting.value.chars().collect())
    }

    /// Whether a word is a token on a board of any size.
    pub(super) fn is_fixed_token(self, word: &str, site: ClueSite, alphabet: &[char]) -> bool {
        alphabet.iter().any(|&letter| word.strip_prefix(letter) == Some(""))
            || Lexicon::without_lists(self.program, site, alphabet)
                .read(word, Span::default())
                .is_some()
    }

    pub(super) fn read_clues(
        self,
        reading: &Placed,
        site: ClueSite,
        readers: Option<&[FileId]>,
        board: &mut Board,
    ) -> Result<(), Failure> {
        let mut lexicon = Lexicon::new(self, board, site)?;
        if site == ClueSite::Cells && self.is_in_sixteen_letters(reading, &lexicon, board) {
            board.alphabet = SIXTEEN_LETTERS.chars().collect();
            lexicon = Lexicon::new(self, board, site)?;
        }
        let mut lexicons = vec![lexicon];
        for &other in &site.pictured()[1..] {
            lexicons.push(Lexicon::new(self, board, other)?);
        }
        for lexicon in &mut lexicons {
            readers.into_iter().for_each(|files| lexicon.restrict(files));
        }
        for (place, token) in reading.filled() {
            refuse_over_hole(board, place, token.span)?;
            let own =
                site.pictured().iter().position(|it| it.place_kind() == place.kind).unwrap_or(0);
            let (site, lexicon) = (site.pictured()[own], &lexicons[own]);
            match self.stone_named(token.text).filter(|_| site == ClueSite::Cells) {
                Some(owner) => board.stones.push(Stone { cell: place, owner, span: token.span }),
                None => {
                    let clue = lexicon.read_with_letters(token.text, token.span);
                    let clue = clue.ok_or_else(|| lexicon.refuse(token.text, token.span))?;
                    self.add_clue(place, clue, board)?;
                }
            }
        }
        board.pictures.push(reading.token_grid(Pictured::Clues(site)));
        Ok(())
    }

    /// A place may have a clue in the picture of each genre. The first then has all their fields.
    fn add_clue(self, place: Place, clue: Clue, board: &mut Board) -> Result<(), Diagnostic> {
        let Some(first) = board.clues.get_mut(&place) else {
            board.clues.insert(place, clue);
            return Ok(());
        };
        let file_of = |clue: &Clue| self.program.clue_patterns[clue.pattern].span.file;
        let is_view = |field: ClueFieldId| self.program.clue_fields[field.index()].view.is_some();
        let is_taken = |&(field, _): &(_, _)| is_view(field) && first.field(field).is_some();
        if file_of(first) == file_of(&clue) || clue.fields.iter().any(is_taken) {
            return Err(Diagnostic::at(clue.span, "one genre has two clues in this place")
                .related(first.span, "the other is here")
                .hint("give each genre a picture of its own: `clues GENRE { … }`"));
        }
        let new = clue.fields.iter().filter(|&&(field, _)| first.field(field).is_none());
        first.fields.extend(Vec::from_iter(new.cloned()));
        board.further_clues.push((place, clue));
        Ok(())
    }

    /// Refuses a region's clue that lies in no region, or in one that has another of its genre.
    pub(super) fn check_region_clues(self, board: &Board) -> Result<(), Diagnostic> {
        let pattern = |clue: &Clue| &self.program.clue_patterns[clue.pattern];
        let all =
            board.clues.iter().chain(board.further_clues.iter().map(|(cell, clue)| (cell, clue)));
        let mut clues = Vec::from_iter(all.filter(|(_, clue)| pattern(clue).is_of_regions()));
        clues.order_by_key(|(cell, _)| **cell);
        let mut seen = FxHashMap::default();
        for (&cell, clue) in clues {
            let Some(region) = board.region_at(cell) else {
                return Err(Diagnostic::at(
                    clue.span,
                    "this clue is for a region, but its cell is in none",
                )
                .hint("type it in a cell of a region that the board gives"));
            };
            if let Some(other) =
                seen.insert((region.places().next(), pattern(clue).span.file), clue.span)
            {
                return Err(Diagnostic::at(clue.span, "this region has two clues")
                    .related(other, "the other is here")
                    .hint("keep one of them"));
            }
        }
        Ok(())
    }

    /// A clue that was built from one pattern lacks what the other files' patterns read in it.
    pub(super) fn complete_clues(self, board: &mut Board) -> Result<(), Failure> {
        let patterns = &self.program.clue_patterns;
        if patterns.iter().all(|pattern| pattern.span.file == patterns[0].span.file)
            || self.program.settings.has_clues_by_genre()
        {
            return Ok(());
        }
        let mut lexicons = FxHashMap::default();
        for (place, clue) in board.clues.clone() {
            let site = board.site_of(place).unwrap_or(ClueSite::Cells);
            let lexicon = match lexicons.entry(site) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Lexicon::new(self, board, site)?),
            };
            let token = lexicon::write(&clue, self.program, board);
            board.clues.insert(place, lexicon.read_with_letters(&token, clue.span).unwrap_or(clue));
        }
        Ok(())
    }

    /// A 16 x 16 board may be written in A to P without saying so, if nothing else could be meant.
    fn is_in_sixteen_letters(self, reading: &Placed, lexicon: &Lexicon, board: &Board) -> bool {
        let is_letter = |word: &str| word.len() == 1 && SIXTEEN_LETTERS.contains(word);
        let is_taken = |word: &str| lexicon.read(word, Span::default()).is_some();
        (board.height, board.width) == (16, 16)
            && board.alphabet.is_empty()
            && self.program.game.is_none()
            && reading.filled().any(|(_, token)| is_letter(token.text))
            && !reading
                .filled()
                .any(|(_, token)| token.text.contains(|it: char| it.is_ascii_digit()))
            && !SIXTEEN_LETTERS.split_inclusive(|_| true).any(is_taken)
            && is_taken("16")
    }

    /// A player's stone or, where the rules name others, any symbol.
    fn stone_named(self, name: &str) -> Option<SymbolId> {
        let game = self.program.game.as_ref()?;
        let symbol = SymbolId(self.program.symbols.iter().position(|it| it == name)? as u32);
        game.is_stone(symbol).then_some(symbol)
    }
}
