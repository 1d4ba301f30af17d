//! Puts the values of a link or of a file into a draft.

use puz_base::budget::Budget;
use puz_base::limits::PUZZLE_CELLS;
use puz_base::source::{Diagnostic, Failure};
use puz_language::program::ClueSite;
use puz_tools::check::is_valid;
use rustc_hash::{FxHashMap, FxHashSet};

use super::answers::Answers;
use super::layout::{BACKWARDS, Block, Flag, HOLE, Layout, NO_ARROW, UNUSED, Use, WALL};
use super::places::{Clues, Depth, Places, Spot};
use super::{Genre, blank, figures, frame, walls};
use crate::draft::{Draft, Mark, Picture, names};
use crate::{quoted, span_of, too_many_cells, unless_faulty};

/// What a player may leave in a file, besides an answer.
pub const NOTES: [&str; 6] = ["+", "-", "=", "%", "c", "-1"];

pub struct Reader<'a> {
    genre: &'a Genre<'a>,
    layout: &'a Layout<'a>,
    /// The user's whole input, for spans.
    text: &'a str,
    pub draft: Draft,
    pub clues: Clues,
    /// How many figures a file has announced.
    pub figures: u32,
    /// The walls of the regions, and whether each of them must part two.
    walls: FxHashSet<Spot>,
    is_closed: bool,
    /// The sites that have had values, in that order.
    sites: Vec<ClueSite>,
    pub answers: Answers<'a>,
}

/// Why a block can't be read.
pub enum Misfit {
    /// The value of this index means nothing.
    Unknown(usize),
    /// The value of this index is what the genre lacks: the end of a sentence.
    Lacking(usize, String),
}

impl<'a> Reader<'a> {
    /// The height and the width are slices of `text`.
    pub fn new(
        genre: &'a Genre,
        layout: &'a Layout,
        text: &'a str,
        [height, width]: [&str; 2],
    ) -> Result<Reader<'a>, Diagnostic> {
        let fault = |part: &str, message: String| Diagnostic::at(span_of(part, text), message);
        let first = if height.as_ptr() < width.as_ptr() { height } else { width };
        let size = |field: &str| {
            let size = field.parse().ok().filter(|&size: &usize| size > 0);
            size.ok_or_else(|| fault(field, "the grid's width and height should stand here".into()))
        };
        let (_, height, width) = (size(first)?, size(height)?, size(width)?);
        if width.saturating_mul(height) > PUZZLE_CELLS {
            return Err(fault(first, too_many_cells()));
        } else if !layout.fits(height, width) {
            let name = &genre.name;
            let message = format!("a {name} of {height} x {width} has no boxes on puzz.link");
            return Err(fault(first, message));
        }
        let (draft, clues) = (Draft::new(&genre.name, height, width), FxHashMap::default());
        Ok(Reader {
            genre,
            layout,
            text,
            draft,
            clues,
            figures: 0,
            walls: FxHashSet::default(),
            is_closed: false,
            sites: Vec::new(),
            answers: Answers::default(),
        })
    }

    pub fn variant(&mut self, carrier: &str, name: &str) {
        let what = format!("the rules of a variant, which the {carrier} announces (v:{name})");
        self.draft.unread.push(what + " and does not state");
    }

    /// `typed` is the slice of the text that sets it.
    pub fn flag(&mut self, letter: &str, typed: &str) -> Result<(), Diagnostic> {
        let draft = &mut self.draft;
        match self.layout.flag(letter) {
            Flag::Harmless | Flag::Always => {}
            Flag::Source(source) => match source.strip_prefix("use ") {
                Some(name) => draft.add_use(name.trim()),
                None if draft.rules.iter().any(|rule| rule == source) => {}
                None => draft.rules.push(source.into()),
            },
            Flag::Unread(meaning) => draft.unread.push(format!("the flag {letter}: {meaning}")),
            Flag::OldCode => {
                let message = format!("the flag {} marks a link in an old code", quoted(letter));
                let hint = "open the link on puzz.link, and take a new one from File > Export URL";
                return Err(Diagnostic::at(span_of(typed, self.text), message).hint(hint));
            }
        }
        Ok(())
    }

    pub fn block(
        &mut self,
        block: &'a Block,
        spots: &[Spot],
        values: &[&str],
    ) -> Result<(), Misfit> {
        let depth = block.places.depth();
        let has_notes = block.uses.iter().any(|it| matches!(it, Use::Answer(_)));
        let (mut walls, mut stacked) = (Vec::new(), FxHashMap::default());
        for (index, (&spot, &value)) in spots.iter().zip(values).enumerate() {
            let is_inside = self.draft.is_inside(spot);
            let site = self.draft.site(spot).map(|(site, _)| site);
            self.sites.extend(site.filter(|site| !self.sites.contains(site)));
            let is_blank = value == "." || value == block.blank;
            if !is_inside && site.is_none() || is_blank && block.code.is_some() {
                continue;
            } else if !is_inside && depth != Depth::One {
                let item = match block.outside() {
                    Some(map) if depth == Depth::Lists && !is_blank => map.ours(value),
                    _ => (is_blank || value == "?" || value.bytes().all(|it| it.is_ascii_digit()))
                        .then(|| value.into()),
                };
                stacked.insert(spot, item.ok_or(Misfit::Unknown(index))?);
                continue;
            }
            let mut is_known = is_blank || is_inside && has_notes && NOTES.contains(&value);
            for one in &block.uses {
                is_known |= match one {
                    // The clues of a block of rooms stand in its cells, and its walls are none.
                    Use::Clues(_) if matches!(block.places, Places::Rooms) => false,
                    Use::Clues(map) if is_inside => self.clue(spot, map.ours(value)),
                    Use::Outside(map) if !is_inside => self.clue(spot, map.ours(value)),
                    Use::Regions { walls: map, .. } if map.ours(value).is_some() => {
                        walls.push(spot);
                        true
                    }
                    Use::Marks { map, from, .. } => self.mark(spot, map.ours(value), *from),
                    Use::Answer(answer) if is_inside => {
                        self.answers.enter(answer, spot, value, is_blank)
                    }
                    Use::Lacks(what) if !is_blank => {
                        let name = &self.genre.name;
                        return Err(Misfit::Lacking(
                            index,
                            format!("{what}, which `use {name}` lacks"),
                        ));
                    }
                    _ => false,
                };
            }
            if !is_known && !block.uses.is_empty() {
                return Err(Misfit::Unknown(index));
            }
        }
        if depth != Depth::One {
            self.stacks(depth, &stacked);
        }
        for one in &block.uses {
            match one {
                Use::Regions { inner, if_used, is_closed, .. } => {
                    let is_used = |file: &&str| self.draft.uses.iter().any(|it| it.name == *file);
                    self.regions(&walls, inner.filter(|file| !if_used || is_used(file)));
                    self.is_closed = *is_closed;
                }
                Use::Answer(answer) => self.answers.expect(answer, &block.places),
                _ => {}
            }
        }
        self.flood_again();
        Ok(())
    }

    /// Whether a value that stands in the place of a region's number is a clue.
    pub fn room_clue(&mut self, block: &Block, cell: usize, value: &str) -> bool {
        self.sites.extend(Some(ClueSite::Cells).filter(|site| !self.sites.contains(site)));
        let (spot, mut uses) = (self.draft.centre(cell), block.uses.iter());
        uses.any(|one| matches!(one, Use::Clues(map) if self.clue(spot, map.ours(value))))
    }

    /// Gives a clue to a spot that no block need cover.
    pub fn put_clue(&mut self, spot: Spot, token: &str) {
        let site = self.draft.site(spot).map(|(site, _)| site);
        self.sites.extend(site.filter(|site| !self.sites.contains(site)));
        self.clue(spot, Some(token.into()));
    }

    /// Whether there was a token, and the spot can have it.
    fn clue(&mut self, spot: Spot, token: Option<String>) -> bool {
        let Some((mut token, site)) = token.zip(self.draft.site(spot)) else { return false };
        if token == HOLE {
            let (ClueSite::Cells, index) = site else { return false };
            self.draft.holes.resize(self.draft.height * self.draft.width, false);
            self.draft.holes[index] = true;
            return true;
        }
        if let Some((rest, number)) = token.split_once(NO_ARROW).filter(|it| !it.1.is_empty()) {
            let place = names(&self.draft.around(spot));
            self.draft.unread.push(format!("the number {number} at {place}, which has no arrow"));
            token.truncate(rest.len());
        }
        if !matches!(&*token, "." | "") {
            self.clues.entry(spot).or_default().push_str(&token);
        }
        true
    }

    fn mark(&mut self, spot: Spot, token: Option<String>, from: Option<&str>) -> bool {
        let Some(token) = token else { return false };
        let mut cells = self.draft.around(spot);
        if token.ends_with(BACKWARDS) {
            cells.reverse();
        }
        let mut words = token.trim_end_matches(BACKWARDS).split(':');
        let name = words.next().unwrap_or_default();
        let Ok(values) = words.map(str::parse).collect::<Result<Vec<_>, _>>() else { return false };
        if name != "." {
            from.into_iter().for_each(|file| self.draft.add_use(file));
            self.draft.marks.push(Mark::new(name, values, vec![cells]));
        }
        true
    }

    /// Without `inner`, puzz.link reads no meaning into a wall inside a region.
    fn regions(&mut self, walls: &[Spot], inner: Option<&str>) {
        let drawn = FxHashSet::from_iter(walls.iter().copied());
        let regions = self.draft.flood(&|a, b| !drawn.contains(&self.draft.between(a, b)));
        for &wall in walls.iter().filter(|_| inner.is_some()) {
            if self.draft.beside(wall).is_some_and(|(a, b)| regions[a] == regions[b]) {
                self.mark(wall, Some(WALL.into()), inner);
            }
        }
        (self.draft.regions, self.walls) = (Some(regions), drawn);
    }

    /// Holes may come after the walls, and cut a region in two.
    fn flood_again(&mut self) {
        if self.draft.regions.is_some() && !self.draft.holes.is_empty() {
            self.draft.regions =
                Some(self.draft.flood(&|a, b| !self.walls.contains(&self.draft.between(a, b))));
        }
    }

    fn note_loose_wall(&mut self) {
        let Some(regions) = self.draft.regions.as_ref().filter(|_| self.is_closed) else { return };
        let is_loose = |wall: &&Spot| {
            self.draft
                .beside(**wall)
                .is_some_and(|(a, b)| regions[a].is_some() && regions[a] == regions[b])
        };
        if let Some(&wall) = self.walls.iter().filter(is_loose).min() {
            let cells = names(&self.draft.around(wall)).replace(' ', " and ");
            self.draft.unread.push(format!("the wall between {cells}, which lies inside a region"));
        }
    }

    /// Joins the numbers beside each line, from the outermost.
    fn stacks(&mut self, depth: Depth, numbers: &FxHashMap<Spot, String>) {
        for spot in self.draft.spots(ClueSite::Top).chain(self.draft.spots(ClueSite::Left)) {
            let stack = depth.stack(spot, &self.draft);
            let mut list =
                Vec::from_iter(stack.map(|it| numbers.get(&it).map_or(".", String::as_str)));
            list.reverse();
            if depth == Depth::Runs {
                list.retain(|run| !matches!(*run, "." | "0"));
                self.clues.insert(spot, if list.is_empty() { "0".into() } else { list.join(",") });
            } else if depth == Depth::Lists {
                list.retain(|item| *item != ".");
                self.clues.extend((!list.is_empty()).then(|| (spot, list.join(","))));
            } else if list.iter().any(|number| !matches!(*number, "." | "?")) {
                self.clues.insert(spot, list.join(",").replace('.', "?"));
            }
        }
    }

    pub fn finish(
        mut self,
        warnings: &mut Vec<Diagnostic>,
        budget: &Budget,
    ) -> Result<Draft, Failure> {
        self.note_loose_wall();
        let largest = self.clues.values().filter_map(|token| token.parse::<u32>().ok()).max();
        for token in self.clues.values_mut().filter(|token| *token == UNUSED) {
            *token = (u64::from(largest.unwrap_or(0)) + 1).to_string();
        }
        walls::as_typed(&mut self.clues, &self.draft);
        figures::name_clues(self.layout, &mut self.clues);
        self.draft.answers = self.answers.pictures(&self.draft, &self.clues, warnings);
        if self.layout.is_framed {
            frame::add(&mut self.draft, &mut self.clues);
        }
        for &site in &self.sites {
            let token = |spot: Spot| {
                let is_own = site != ClueSite::Edges || spot.0 % 2 != spot.1 % 2;
                is_own.then(|| self.clues.remove(&spot)).flatten().unwrap_or_else(|| ".".into())
            };
            let tokens = self.draft.spots(site).map(token).collect();
            self.draft.add_clues(site, Picture::new(self.draft.picture_size(site).1, tokens));
        }
        if let Some(blank) = self.layout.blank {
            blank::forbid(blank, &mut self.draft, self.genre.files, budget)?;
        }
        // Nothing was entered, so the file is unsolved, unless its clues are the whole answer.
        if !self.answers.is_begun && !self.draft.answers.is_empty() && !self.is_solved(budget)? {
            self.draft.answers.clear();
        }
        Ok(self.draft)
    }

    fn is_solved(&self, budget: &Budget) -> Result<bool, Failure> {
        let puzzle = self.draft.load(self.genre.files, budget)?;
        let valid = puzzle.map_or(Ok(None), |puzzle| is_valid(&puzzle, budget));
        Ok(unless_faulty(valid)?.flatten() == Some(true))
    }
}
