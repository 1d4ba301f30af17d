//! Builds the statements that describe a board.

use puz_base::source::Diagnostic;

use super::grammar::{Children, Pair, Rule};
use super::reader::{Parsed, Reader};
use super::statement::sites;
use super::tree::{self, CellWord, MarkValue, Statement};
use crate::program::{ClueSite, Copies, GridCells, GridExtent, GridSetting, Picture, Squares};

impl Reader<'_> {
    pub fn use_file(&self, mut children: Children) -> Statement {
        let used = children.next().expect("the grammar requires it");
        let renaming = |pair| {
            let mut names = Children::of(pair);
            let mut next = || self.name(names.required(Rule::name));
            tree::Renaming { old: next(), new: next() }
        };
        let renamings = children.all(Rule::renaming).map(renaming).collect();
        match used.as_rule() {
            Rule::text => Statement::UseFile(self.text(used), renamings),
            _ => Statement::UseLibrary(self.name(used), renamings),
        }
    }

    pub fn about(&self, mut children: Children) -> Statement {
        let word = self.name(children.required(Rule::about_word));
        Statement::About(word, self.text(children.required(Rule::text)))
    }

    pub fn grid(&self, mut children: Children) -> Parsed<Statement> {
        let name = children.optional(Rule::grid_name);
        let mut extent = match (self.size(&mut children)?, children.optional(Rule::number)) {
            (Some((rows, columns)), _) => GridExtent::Size { rows, columns },
            (_, Some(side)) => GridExtent::Side(self.number(&side)? as u64),
            _ => GridExtent::Unsaid,
        };
        let mut added = Squares::default();
        while let Some(addition) = children.optional(Rule::addition) {
            let ends_with = |word| addition.as_str().ends_with(word);
            added.diagonals |= ends_with("diagonals");
            added.wraps_across |= ends_with("wrapped") || ends_with("across");
            added.wraps_down |= ends_with("wrapped") || ends_with("down");
        }
        if let Some(picture) = children.optional(Rule::picture) {
            extent = GridExtent::Picture(Picture(self.inside(&picture)));
        }
        let cells = match name.as_ref().map(|name| name.as_str()) {
            None => GridCells::Squares(added),
            Some("hexagons") => GridCells::Hexagons,
            Some("bricks") => GridCells::Bricks,
            Some("triangles") => GridCells::Triangles,
            Some("points") => GridCells::Points(Vec::new()),
            Some(tiling) => GridCells::Tiling(tiling.into()),
        };
        Ok(Statement::Grid(GridSetting { cells, extent }))
    }

    pub fn regions(&self, mut children: Children) -> Parsed<Statement> {
        Ok(match children.optional(Rule::boxes) {
            Some(_) => Statement::Boxes(self.size(&mut children)?),
            None => Statement::Regions(self.picture(children)),
        })
    }

    pub fn clues(&self, mut children: Children) -> Parsed<Statement> {
        let file = children.optional(Rule::text).map(|path| self.text(path));
        let reader = file.or_else(|| children.optional(Rule::genre).map(|genre| self.name(genre)));
        let Some(word) = children.optional(Rule::site) else {
            return Ok(Statement::Clues(ClueSite::Cells, self.picture(children), reader));
        };
        match sites(word.as_str()) {
            &[site] => Ok(Statement::Clues(site, self.picture(children), reader)),
            [_, ClueSite::Edges, _] => {
                Ok(Statement::Clues(ClueSite::Edges, self.picture(children), reader))
            }
            [_, ClueSite::Regions] => Err(Diagnostic::at(
                self.span(&word),
                "a region's clue is typed in one of its cells",
            )
            .hint("write it in the picture of `clues`")),
            _ => Err(Diagnostic::at(self.span(&word), "each side has a picture of its own")
                .hint("write `clues top`, `clues bottom`, `clues left` or `clues right`")),
        }
    }

    pub fn piece(&self, mut children: Children) -> Parsed<Statement> {
        let name = self.name(children.required(Rule::label));
        let copies = match (children.optional(Rule::by), children.optional(Rule::number)) {
            (None, _) => Copies::Exactly(1),
            (Some(_), Some(least)) if children.optional(Rule::range).is_some() => {
                let most = children.required(Rule::number);
                let (low, high) = (self.number(&least)? as u64, self.number(&most)? as u64);
                if high < low {
                    return Err(Diagnostic::at(self.span(&most), "this range of copies is empty")
                        .hint("write it from low to high, as in `x 0..1`"));
                }
                Copies::Between(low, high)
            }
            (Some(_), Some(number)) => Copies::Exactly(self.number(&number)? as u64),
            (Some(_), None) => Copies::Any,
        };
        Ok(Statement::Piece(name, copies, self.picture(children)))
    }

    pub fn named_shape(&self, mut children: Children) -> Statement {
        Statement::Shape(self.name(children.required(Rule::name)), self.picture(children))
    }

    pub fn solution(&self, mut children: Children) -> Statement {
        let layer = children.optional(Rule::name).map(|name| self.name(name));
        Statement::Solution(layer, self.picture(children))
    }

    pub fn mark_use(&self, mut children: Children) -> Parsed<Statement> {
        let name = self.name(children.required(Rule::name));
        let mut values = Vec::new();
        while let Some(pair) = children.optional(Rule::mark_value) {
            let value = match pair.as_str() {
                "?" => MarkValue::Absent,
                text if text.starts_with(|first: char| first == '-' || first.is_ascii_digit()) => {
                    MarkValue::Number(self.number(&pair)?)
                }
                word => MarkValue::Word(word.into()),
            };
            values.push((value, self.span(&pair)));
        }
        let cell = |word: Pair| match word.as_rule() {
            Rule::label => Ok(CellWord::Label(self.name(word))),
            _ => self.cell(&word).map(CellWord::Numbered),
        };
        let group = |list| Children::of(list).map(cell).collect();
        let groups = children.all(Rule::cell_list).map(group).collect::<Parsed<_>>()?;
        Ok(Statement::MarkUse(tree::MarkUse { name, values, groups }))
    }

    pub fn picture(&self, mut children: Children) -> Picture {
        Picture(self.inside(&children.required(Rule::picture)))
    }

    fn size(&self, children: &mut Children) -> Parsed<Option<(u64, u64)>> {
        let Some(size) = children.optional(Rule::size) else { return Ok(None) };
        let mut numbers = Children::of(size);
        let mut next = || self.number(&numbers.required(Rule::number));
        Ok(Some((next()? as u64, next()? as u64)))
    }
}
