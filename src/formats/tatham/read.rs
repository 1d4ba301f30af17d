//! Reads a game ID into a draft, by its layout.

use puz_base::limits::PUZZLE_CELLS;
use puz_language::program::ClueSite;

use super::codes::{self, filled, fit};
use super::layout::{Content, Layout, Part, Places, Size};
use crate::draft::{Cell, Draft, Mark, boxes, joined};
use crate::too_many_cells;

/// Why an ID is not of a layout. The later say more.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Misfit {
    /// What is left of the settings from the first that is not known. Empty if one is missing.
    Setting(String),
    Damaged,
    TooLarge(String),
}

/// Where a value goes.
#[derive(Clone, Copy)]
enum Spot {
    Token(ClueSite, usize),
    /// In half cells from the centre of the first.
    Point(usize, usize),
}

struct Reader {
    draft: Draft,
    /// The cells of each area that walls have enclosed, and each cell's area.
    areas: (Vec<Vec<Cell>>, Vec<Option<usize>>),
    joins: Vec<(usize, usize)>,
}

pub fn read(
    layout: &Layout,
    genre: &str,
    settings: &str,
    mut description: &str,
) -> Result<Draft, Misfit> {
    let (first, rest) = fit("{n}", settings).ok_or(Misfit::Damaged)?;
    let second = fit("x{n}", rest);
    let (first, mut rest) = (u64::from(first), second.map_or(rest, |(_, rest)| rest));
    let second = second.map(|(second, _)| u64::from(second));
    let (mut letters, mut sources) = (Vec::new(), layout.sources.clone());
    while let Some(letter) = rest.chars().next() {
        let mut known = layout.settings.iter();
        let found = known.find_map(|(pattern, source)| Some((source, fit(pattern, rest)?)));
        let (source, (value, after)) =
            found.filter(|_| letters.len() < 20).ok_or(Misfit::Setting(rest.into()))?;
        sources.extend(Some(filled(source, value)).filter(|it| !it.is_empty()));
        letters.push(letter);
        rest = after;
    }
    if layout.needs.is_some_and(|letter| !letters.contains(&letter)) {
        return Err(Misfit::Setting(String::new()));
    }
    let has = |part: &&Part| part.condition.is_none_or(|letter| letters.contains(&letter));
    let parts = Vec::from_iter(layout.parts.iter().filter(has));
    let is_jigsaw =
        parts.iter().any(|it| matches!(it.content, Content::Walls { are_regions: true, .. }));
    let (height, width) = match layout.size {
        Size::Plain => (second.unwrap_or(first), first),
        Size::Plus(rows, columns) => {
            (second.unwrap_or(first) + rows as u64, first + columns as u64)
        }
        Size::Boxes => {
            let side = first * second.unwrap_or(if is_jigsaw { 1 } else { first });
            (side, side)
        }
    };
    if height.saturating_mul(width) > PUZZLE_CELLS as u64 {
        return Err(Misfit::TooLarge(too_many_cells()));
    } else if height * width == 0 {
        return Err(Misfit::Damaged);
    }
    let mut draft = Draft::new(genre, height as usize, width as usize);
    draft.has_diagonals = layout.has_diagonals;
    if matches!(layout.size, Size::Boxes) && !is_jigsaw {
        draft.set_sudoku_regions(boxes(draft.width, first as usize));
    }
    sources.iter().for_each(|source| draft.add_statement(source));
    let mut reader = Reader { draft, areas: Default::default(), joins: Vec::new() };
    for (index, part) in parts.iter().enumerate() {
        if part.is_optional && description.is_empty() {
            continue;
        } else if index > 0 {
            description = description.strip_prefix(',').ok_or(Misfit::Damaged)?;
        }
        reader.part(&part.content, &mut description).ok_or(Misfit::Damaged)?;
    }
    matches!(description, "" | ",").then(|| reader.finish()).ok_or(Misfit::Damaged)
}

impl Reader {
    fn part(&mut self, content: &Content, text: &mut &str) -> Option<()> {
        let Draft { height, width, .. } = self.draft;
        match content {
            Content::Number(name) => {
                let (value, rest) = fit("{n}", text)?;
                self.draft.set(name, value.to_string());
                *text = rest;
            }
            Content::Walls { .. } if height != width => return None,
            Content::Walls { is_counted, are_regions } => {
                let area_of = joined(height * width, &codes::open_sides(text, width, *is_counted)?);
                if *are_regions {
                    self.draft.regions = Some(area_of.clone());
                }
                self.areas = (self.draft.areas(&area_of), area_of);
            }
            Content::Values { code, places, map } => {
                let spots = Vec::from_iter(places.iter().flat_map(|&places| self.spots(places)));
                for (at, meaning) in code.read(text, spots.len(), map)? {
                    self.put(spots[at], &meaning)?;
                }
            }
        }
        Some(())
    }

    fn spots(&self, places: Places) -> Vec<Spot> {
        let Draft { height, width, .. } = self.draft;
        let of_site = |site| {
            let (rows, columns) = self.draft.picture_size(site);
            (0..rows * columns).map(move |at| Spot::Token(site, at))
        };
        match places {
            Places::Site(site) => of_site(site).collect(),
            Places::Backwards(site) => of_site(site).rev().collect(),
            Places::Regions => {
                let firsts = self.areas.0.iter().map(|area| self.draft.index(area[0]));
                firsts.map(|at| Spot::Token(ClueSite::Cells, at)).collect()
            }
            Places::Points => {
                let row = |y| (0..2 * width - 1).map(move |x| Spot::Point(y, x));
                (0..2 * height - 1).flat_map(row).collect()
            }
        }
    }

    fn put(&mut self, spot: Spot, meaning: &str) -> Option<()> {
        let Draft { height, width, .. } = self.draft;
        let (y, x) = match (spot, meaning.contains(':')) {
            _ if meaning.is_empty() => return Some(()),
            (Spot::Token(ClueSite::Cells, at), _) if meaning == "hole" => {
                self.draft.holes.resize(height * width, false);
                self.draft.holes[at] = true;
                return Some(());
            }
            (Spot::Token(site, at), false) => {
                let mut picture = self.draft.take_clues(site);
                let token = &mut picture.tokens[at];
                if token == "." {
                    token.clear();
                }
                token.push_str(meaning);
                self.draft.clues.push((site, picture));
                return Some(());
            }
            (Spot::Token(ClueSite::Cells, at), true) => (at / width * 2, at % width * 2),
            (Spot::Point(y, x), true) => (y, x),
            _ => return None,
        };
        let (name, reach) = meaning.split_once(':')?;
        let (row, column) = (y / 2 + 1, x / 2 + 1);
        let beside = |other: Cell| self.draft.has_cell(other).then(|| vec![other, (row, column)]);
        let cells = match reach {
            "up" => beside((row - 1, column))?,
            "down" => beside((row + 1, column))?,
            "left" => beside((row, column - 1))?,
            "right" => beside((row, column + 1))?,
            "area" => {
                // Taking the cells keeps a description that names one area often from growing.
                let area = (*self.areas.1.get(self.draft.index((row, column)))?)?;
                Some(std::mem::take(&mut self.areas.0[area])).filter(|cells| !cells.is_empty())?
            }
            "around" => {
                let of_row = |row| (column..=column + x % 2).map(move |column| (row, column));
                (row..=row + y % 2).flat_map(of_row).collect()
            }
            _ => return None,
        };
        if name == "join" {
            self.joins.push((self.draft.index(cells[0]), self.draft.index(*cells.last()?)));
        } else {
            let (name, value) = name.trim_end_matches(')').split_once('(').unwrap_or((name, ""));
            self.draft.marks.push(Mark::new(name, value.parse().ok(), vec![cells]));
        }
        Some(())
    }

    fn finish(mut self) -> Draft {
        if !self.joins.is_empty() {
            let regions =
                joined(self.draft.height * self.draft.width, &self.joins).into_iter().enumerate();
            let regions = regions.map(|(at, region)| region.filter(|_| !self.draft.is_hole(at)));
            self.draft.regions = Some(regions.collect());
        }
        self.draft
    }
}
