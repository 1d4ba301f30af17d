//! What a `.sgt` file says: how the game IDs of a genre are laid out.

use puz_base::source::Diagnostic;
use puz_language::program::ClueSite;

use super::codes::{Code, Map};
use crate::rules::{Data, first_word};

#[derive(Default)]
pub struct Layout {
    pub game: String,
    pub size: Size,
    pub has_diagonals: bool,
    /// Whether other games have IDs of the same shape, so that a bare one is never taken for this.
    pub is_unmarked: bool,
    /// The letter of a setting without which an ID is not of this layout.
    pub needs: Option<char>,
    /// Statements for every puzzle.
    pub sources: Vec<String>,
    /// Patterns, each with the statement that it adds, if any.
    pub settings: Vec<(String, String)>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Default)]
pub enum Size {
    #[default]
    Plain,
    /// The ID gives the rows and columns of a box.
    Boxes,
    /// The grid has so many more rows and columns than the ID says.
    Plus(usize, usize),
}

pub struct Part {
    /// The letter of the setting that brings it.
    pub condition: Option<char>,
    pub is_optional: bool,
    pub content: Content,
}

pub enum Content {
    /// The value of this parameter.
    Number(String),
    /// They enclose the regions, or else areas that later marks take.
    Walls {
        is_counted: bool,
        are_regions: bool,
    },
    Values {
        code: Code,
        places: Vec<Places>,
        map: Map,
    },
}

#[derive(Clone, Copy)]
pub enum Places {
    Site(ClueSite),
    Backwards(ClueSite),
    /// The first cell of each region.
    Regions,
    /// Every centre, side and vertex inside the frame.
    Points,
}

impl Layout {
    pub fn parse(data: &Data) -> Result<Vec<Layout>, Diagnostic> {
        let mut layouts: Vec<Layout> = Vec::new();
        for statement in data.statements() {
            match first_word(&statement) {
                ("game", game) => layouts.push(Layout { game: game.into(), ..Layout::default() }),
                (word, rest) => {
                    let added = layouts.last_mut().and_then(|layout| layout.add(word, rest));
                    added.ok_or_else(|| data.fault(&statement))?;
                }
            }
        }
        Ok(layouts)
    }

    fn add(&mut self, word: &str, rest: &str) -> Option<()> {
        let words = Vec::from_iter(rest.split_whitespace());
        match (word, &words[..]) {
            ("size", ["boxes"]) => self.size = Size::Boxes,
            ("size", ["plus", rows, columns]) => {
                self.size =
                    Size::Plus(rows.parse::<u8>().ok()?.into(), columns.parse::<u8>().ok()?.into())
            }
            ("diagonals", []) => self.has_diagonals = true,
            ("unmarked", []) => self.is_unmarked = true,
            ("needs", [letter]) => self.needs = Some(letter.parse().ok()?),
            ("always", [_, ..]) => self.sources.push(rest.into()),
            ("harmless", _) => {
                self.settings.extend(words.iter().map(|&it| (it.into(), String::new())))
            }
            ("setting", [pattern, _, ..]) => {
                self.settings.push((pattern.to_string(), first_word(rest).1.into()))
            }
            ("part", words) => self.parts.push(Part::parse(words)?),
            _ => return None,
        }
        Some(())
    }
}

impl Part {
    fn parse(words: &[&str]) -> Option<Part> {
        let content = match words {
            ["if", letter, rest @ ..] => {
                return Some(Part { condition: Some(letter.parse().ok()?), ..Part::parse(rest)? });
            }
            ["optional", rest @ ..] => {
                return Some(Part { is_optional: true, ..Part::parse(rest)? });
            }
            ["number", name] => Content::Number(name.to_string()),
            [code @ ("walls" | "counted-walls"), used @ ("regions" | "areas")] => {
                Content::Walls { is_counted: *code != "walls", are_regions: *used == "regions" }
            }
            [code, places, "clues", pairs @ ..] => Content::Values {
                code: Code::named(code)?,
                places: places.split(',').map(Places::named).collect::<Option<_>>()?,
                map: Map::new(pairs),
            },
            _ => return None,
        };
        Some(Part { condition: None, is_optional: false, content })
    }
}

impl Places {
    fn named(name: &str) -> Option<Places> {
        let backwards = name.strip_suffix("-backwards");
        let site = match backwards.unwrap_or(name) {
            "regions" => return Some(Places::Regions),
            "points" => return Some(Places::Points),
            "cells" => ClueSite::Cells,
            "vertices" => ClueSite::Vertices,
            "top" => ClueSite::Top,
            "bottom" => ClueSite::Bottom,
            "left" => ClueSite::Left,
            "right" => ClueSite::Right,
            _ => return None,
        };
        Some(if backwards.is_some() { Places::Backwards(site) } else { Places::Site(site) })
    }
}
