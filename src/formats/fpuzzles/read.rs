//! Reads f-puzzles JSON into a draft.

use puz_base::ordering::Order;
use puz_base::source::Diagnostic;
use puz_language::program::ClueSite;
use serde_json::Value as Json;

use super::cosmetics::carried;
use super::keys::{
    CELL_KEYS, COPY_TAGS, COSMETICS, DIAGONALS, FLAGS, KEYS, Key, NEGATIVES, Number, OTHERS,
    STYLE_KEYS, Shape, has_unclear_ratios,
};
use crate::draft::{Cell, Draft, Mark, Picture, names, usual_boxes};
use crate::grouping::grouped;
use crate::origin::Origin;
use crate::quoted;
use crate::sudokupad::{Metadata, fog};
use crate::values::{integer, is_blank, items, other_keys, shown};

type Outcome = Result<(), Diagnostic>;

pub fn read(json: &Json, origin: &Origin) -> Result<(Draft, Metadata), Diagnostic> {
    let (size, width) = origin.rectangle(&json["grid"], "grid")?;
    if size != width {
        return Err(origin.not_square("grid"));
    }
    if integer(&json["size"]).is_some_and(|stated| stated != size as i64) {
        return Err(
            origin.fault("size", &format!("`size` is not {size}, the number of rows in `grid`"))
        );
    }
    let mut reader = Reader { json, origin, size, draft: Draft::new("sudoku", size, size) };
    reader.refuse_unknown_keys()?;
    reader.read_grid()?;
    for key in KEYS {
        for entry in reader.list(key.key)? {
            reader.read_constraint(key, entry)?;
        }
    }
    reader.read_xv()?;
    reader.read_cosmetics()?;
    reader.read_fog()?;
    reader.read_switches()?;
    let mut draft = reader.draft;
    let metadata = Metadata::new(json, &mut items(&json["cage"]).iter().filter_map(carried));
    metadata.read_settings(&mut draft);
    if metadata.frees_lines() {
        draft.set("houses", "regions".into());
    }
    Metadata::store_solution(metadata.solution(), &mut draft);
    Ok((draft, metadata))
}

/// `R3C4`
pub(super) fn parse_cell(name: &Json) -> Option<Cell> {
    let (row, column) = name.as_str()?.strip_prefix(['R', 'r'])?.split_once(['C', 'c'])?;
    Some((row.parse().ok()?, column.parse().ok()?))
}

pub(super) struct Reader<'a> {
    json: &'a Json,
    origin: &'a Origin<'a>,
    size: usize,
    pub(super) draft: Draft,
}

impl<'a> Reader<'a> {
    fn refuse_unknown_keys(&self) -> Outcome {
        let mut known = [&COSMETICS[..], &OTHERS].concat();
        known.extend(FLAGS.iter().map(|(key, _)| key).chain(KEYS.iter().map(|key| &key.key)));
        let unknown = other_keys(self.json, &known).next();
        unknown.map_or(Ok(()), |(name, _)| Err(self.origin.unknown(name, name)))
    }

    fn read_grid(&mut self) -> Outcome {
        let size = self.size;
        let (mut tokens, mut candidates, mut regions) = (Vec::new(), Vec::new(), usual_boxes(size));
        let mut coloured = Vec::new();
        for (index, entry) in items(&self.json["grid"]).iter().flat_map(items).enumerate() {
            let cell = (index / size + 1, index % size + 1);
            let digit = || self.origin.digit(&entry["value"], cell, size, "grid");
            let is_given = !is_blank(&entry["given"]) && !entry["value"].is_null();
            tokens.push(if is_given { digit()?.to_string() } else { ".".into() });
            let marks = &entry["givenPencilMarks"];
            candidates.push((cell, self.origin.digits(marks, cell, size, "grid")?));
            match entry.get("region") {
                None => {}
                Some(Json::Null) => regions[index] = None,
                Some(region) => {
                    let region = integer(region)
                        .ok_or_else(|| self.origin.fault("region", "a `region` is not a number"))?;
                    regions[index] = usize::try_from(region).ok();
                }
            }
            let colours = items(&entry["cArray"]).iter().chain([&entry["c"]]);
            let colours = colours.filter(|it| !is_blank(it)).map(|it| shown(it).to_uppercase());
            // Colour 0 of the palette is white.
            for colour in colours.filter(|it| !matches!(&**it, "0" | "#FFF" | "#FFFFFF")) {
                coloured.push((colour, cell));
            }
            for (key, value) in other_keys(entry, &CELL_KEYS) {
                let place = names(&[cell]);
                self.draft.unread.push(format!("the setting {key}: {} at {place}", shown(value)));
            }
        }
        self.draft.add_clues(ClueSite::Cells, Picture::new(size, tokens));
        self.draft.set_sudoku_regions(regions);
        self.draft.add_candidates(candidates);
        for (colour, mut cells) in grouped(coloured) {
            cells.dedup();
            self.draft.unread.push(format!("cells in the colour {colour}: {}", names(&cells)));
        }
        Ok(())
    }

    fn read_fog(&mut self) -> Outcome {
        let cells = |key| self.list(key)?.iter().map(|it| self.cell(key, it, false)).collect();
        let (lamps, lit): (Result<Vec<_>, _>, Result<Vec<_>, _>) =
            (cells("fogofwar"), cells("foglight"));
        let lit = lit?;
        fog::add_lamps(&mut self.draft, &lamps?);
        if !lit.is_empty() || self.list("negative")?.iter().any(|name| name == "foglight") {
            fog::light(&mut self.draft, lit);
        }
        if !is_blank(&self.json["triggereffect"]) {
            let effects = shown(&self.json["triggereffect"]);
            self.draft.unread.push(format!("effects that a player's digits set off: {effects}"));
        }
        Ok(())
    }

    /// Lists a constraint that says more than its kind does, or too little to state a rule.
    fn list_unread(&mut self, key: &str, entry: &Json) {
        self.draft.unread.push(format!("an unusual {key}: {entry}"));
    }

    fn read_constraint(&mut self, key: &Key, entry: &Json) -> Outcome {
        let name = key.key;
        let value = self.number(name, &entry["value"], key.number)?;
        let is_known = |field: &str| {
            field == "value" && !matches!(key.number, Number::Unused)
                || STYLE_KEYS.iter().chain(&COPY_TAGS).any(|known| *known == field)
        };
        // A withheld number is not the default one.
        let is_withheld = matches!(key.number, Number::Or(_) | Number::Always(_))
            && value.is_none()
            && !is_blank(&entry["value"]);
        if is_withheld || other_keys(entry, key.shape.keys()).any(|(field, _)| !is_known(field)) {
            self.list_unread(name, entry);
            return Ok(());
        }
        let values = match key.number {
            Number::Needed if value.is_none() => return Ok(()),
            Number::Optional => value.filter(|&value| value != 0),
            Number::Or(default) | Number::Always(default) => {
                value.filter(|&value| value != default(self.size as i64))
            }
            _ => value,
        };
        let cells = |field: &str| self.cells(name, &entry[field]);
        let mark = |groups| Mark::new(key.mark, values, groups);
        let mut marks = match key.shape {
            Shape::Cell => vec![mark(vec![vec![self.cell(name, &entry["cell"], false)?]])],
            Shape::Cells if key.mark == "extra_region" && cells("cells")?.len() == 1 => Vec::new(),
            Shape::Cells => vec![mark(vec![cells("cells")?])],
            Shape::Pair => vec![mark(vec![self.pair(name, entry)?])],
            Shape::Quadruple => {
                let digits = items(&entry["values"])
                    .iter()
                    .map(|value| self.number(name, value, Number::Needed));
                let digits: Vec<_> =
                    digits.filter_map(Result::transpose).collect::<Result<_, _>>()?;
                let area = vec![cells("cells")?];
                (!digits.is_empty())
                    .then(|| Mark::new(key.mark, digits, area))
                    .into_iter()
                    .collect()
            }
            Shape::Clone => vec![mark(vec![cells("cells")?, cells("cloneCells")?])],
            Shape::Lines => {
                let lines = self.lines(name, entry)?.into_iter().filter(|line| line.len() > 1);
                lines.map(|line| mark(vec![line])).collect()
            }
            Shape::Arrow => {
                let mut groups = vec![cells("cells")?];
                groups.extend(
                    self.lines(name, entry)?
                        .iter()
                        .filter(|line| line.len() > 1)
                        .map(|line| line[1..].to_vec()),
                );
                (groups.len() > 1).then(|| mark(groups)).into_iter().collect()
            }
            Shape::Side => vec![mark(vec![vec![self.cell(name, &entry["cell"], true)?]])],
            Shape::Diagonal => vec![mark(vec![self.diagonal(name, entry)?])],
        };
        marks.retain(|mark| mark.groups.iter().all(|group| !group.is_empty()));
        if marks.is_empty() && key.shape.keys().iter().any(|field| !is_blank(&entry[field])) {
            self.list_unread(name, entry);
        }
        for mark in marks {
            match self.draft.marks.last_mut() {
                Some(last) if key.shape == Shape::Cell && last.name == mark.name => {
                    last.groups[0].extend(&mark.groups[0])
                }
                _ => self.draft.marks.push(mark),
            }
        }
        Ok(())
    }

    fn read_xv(&mut self) -> Outcome {
        let mut marks = Vec::new();
        for entry in self.list("xv")? {
            match shown(&entry["value"]).to_ascii_lowercase().as_str() {
                _ if is_blank(&entry["value"]) => {}
                letter @ ("x" | "v") => {
                    marks.push(Mark::new(letter, [], vec![self.pair("xv", entry)?]))
                }
                other => {
                    return Err(self.origin.fault(
                        "xv",
                        &format!("an `xv` has the value {}, not X or V", quoted(other)),
                    ));
                }
            }
        }
        marks.order_by(|a, b| a.name.cmp(&b.name));
        self.draft.marks.extend(marks);
        Ok(())
    }

    fn read_switches(&mut self) -> Outcome {
        let is_on = |key: &str| match &self.json[key] {
            Json::Null => Ok(false),
            value => value.as_bool().ok_or_else(|| {
                self.origin.fault(key, &format!("`{key}` is neither true nor false"))
            }),
        };
        let mut files = Vec::new();
        for (key, file) in FLAGS {
            files.extend(is_on(key)?.then_some(file));
        }
        if files.starts_with(&[FLAGS[0].1, FLAGS[1].1]) {
            files.splice(..2, ["sudoku/diagonals"]);
        }
        if is_on("nonconsecutive")? {
            let has_dots = self
                .draft
                .marks
                .iter()
                .any(|mark| matches!(&*mark.name, "white_dot" | "black_dot"));
            files.push(if has_dots { "sudoku/all-white-dots" } else { "sudoku/nonconsecutive" });
        }
        let negatives = self.list("negative")?;
        if let Some(other) = negatives
            .iter()
            .find(|&name| name != "foglight" && NEGATIVES.iter().all(|(key, _)| name != key))
        {
            return Err(self
                .origin
                .unknown("negative", &format!("negative {}", other.as_str().unwrap_or("?"))));
        }
        files.extend(
            NEGATIVES
                .iter()
                .filter(|(key, _)| negatives.iter().any(|name| name == key))
                .map(|(_, file)| *file),
        );
        files.into_iter().for_each(|file| self.draft.add_use(file));
        if has_unclear_ratios(&self.draft) {
            let question = "whether the ratio 2 needs a dot, where all are given and none has it";
            self.draft.unread.push(question.into());
        }
        Ok(())
    }

    pub(super) fn list(&self, key: &str) -> Result<&'a [Json], Diagnostic> {
        match &self.json[key] {
            Json::Array(entries) => Ok(entries),
            Json::Null => Ok(&[]),
            _ => Err(self.origin.fault(key, &format!("`{key}` is not a list"))),
        }
    }

    fn number(&self, key: &str, value: &Json, meaning: Number) -> Result<Option<i64>, Diagnostic> {
        if is_blank(value) || shown(value).trim() == "?" || matches!(meaning, Number::Unused) {
            return Ok(None);
        }
        integer(value).filter(|&number| number >= 0).map(Some).ok_or_else(|| {
            let shown = shown(value);
            let message =
                format!("a `{key}` has the value {}, which is not a whole number", quoted(&shown));
            self.origin
                .fault(key, &message)
                .hint("take the value out in f-puzzles, and state its rule in the .puz file")
        })
    }

    fn cell(&self, key: &str, name: &Json, outside: bool) -> Result<Cell, Diagnostic> {
        let fits = |&(row, column): &Cell| {
            row.max(column) <= self.size + 1 && self.is_inside((row, column)) != outside
        };
        parse_cell(name).filter(fits).ok_or_else(|| {
            let place = if outside { "just outside the grid" } else { "of the grid" };
            let shown = shown(name);
            self.origin.fault(
                key,
                &format!("a `{key}` stands at {}, which is not a cell {place}", quoted(&shown)),
            )
        })
    }

    pub(super) fn is_inside(&self, (row, column): Cell) -> bool {
        (1..=self.size).contains(&row) && (1..=self.size).contains(&column)
    }

    fn cells(&self, key: &str, names: &Json) -> Result<Vec<Cell>, Diagnostic> {
        let names = names
            .as_array()
            .ok_or_else(|| self.origin.fault(key, &format!("a `{key}` has no list of cells")))?;
        names.iter().map(|name| self.cell(key, name, false)).collect()
    }

    fn pair(&self, key: &str, entry: &Json) -> Result<Vec<Cell>, Diagnostic> {
        let cells = Some(self.cells(key, &entry["cells"])?).filter(|cells| cells.len() == 2);
        cells.ok_or_else(|| self.origin.fault(key, &format!("a `{key}` does not have two cells")))
    }

    fn lines(&self, key: &str, entry: &Json) -> Result<Vec<Vec<Cell>>, Diagnostic> {
        let lines = entry["lines"]
            .as_array()
            .ok_or_else(|| self.origin.fault(key, &format!("a `{key}` has no `lines`")))?;
        lines.iter().map(|line| self.cells(key, line)).collect()
    }

    /// The place of the clue, and the first cell of its diagonal.
    fn diagonal(&self, key: &str, entry: &Json) -> Result<Vec<Cell>, Diagnostic> {
        let (row, column) = self.cell(key, &entry["cell"], true)?;
        let step = DIAGONALS.iter().find(|(name, _)| entry["direction"] == *name);
        let first = step.map(|&(_, (down, right))| {
            (row.wrapping_add_signed(down), column.wrapping_add_signed(right))
        });
        let first = first.filter(|&first| self.is_inside(first));
        let first = first.ok_or_else(|| {
            self.origin.fault(key, &format!("a `{key}` does not point into the grid"))
        })?;
        Ok(vec![(row, column), first])
    }
}
