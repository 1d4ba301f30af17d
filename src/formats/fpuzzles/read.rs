//! Reads f-puzzles JSON into a draft.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::keys::{
    COPY_TAGS, COSMETICS, DIAGONALS, FLAGS, GENERATED_RULESET, KEYS, Key, NEGATIVES, Number,
    OTHERS, Shape,
};
use crate::formats::draft::{Cell, Draft, Mark, Picture, usual_boxes};
use crate::formats::quoted;
use crate::formats::sudokupad::{Origin, integer, items};
use crate::program::ClueSite;
use crate::source::Diagnostic;

type Outcome = Result<(), Diagnostic>;

pub fn read(
    json: &Json,
    origin: &Origin,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Draft, Diagnostic> {
    let size = origin.size(&json["grid"], "grid")?;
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
    let drawings = reader.read_cosmetics()?;
    reader.read_switches(warnings)?;
    let mut draft = reader.draft;
    let text = |key: &str| json[key].as_str().map(String::from);
    (draft.title, draft.author) = (text("title"), text("author"));
    draft.notes =
        text("ruleset").filter(|_| json["metadata"][GENERATED_RULESET] != true).unwrap_or_default();
    draft.solution = origin.solution(&json["solution"], size);
    origin.warn_of_unread(&draft, &drawings, warnings);
    Ok(draft)
}

struct Reader<'a> {
    json: &'a Json,
    origin: &'a Origin<'a>,
    size: usize,
    draft: Draft,
}

impl<'a> Reader<'a> {
    fn refuse_unknown_keys(&self) -> Outcome {
        let is_known = |name: &str| {
            let flags = FLAGS.iter().map(|(key, _)| key);
            flags
                .chain(&COSMETICS)
                .chain(&OTHERS)
                .chain(KEYS.iter().map(|key| &key.key))
                .any(|key| *key == name)
        };
        let is_off = |value: &Json| {
            value.is_null() || value == false || value.as_array().is_some_and(Vec::is_empty)
        };
        let mut entries = self.json.as_object().into_iter().flatten();
        entries
            .find(|(name, value)| !is_known(name) && !is_off(value))
            .map_or(Ok(()), |(name, _)| Err(self.origin.unknown(name, name)))
    }

    fn read_grid(&mut self) -> Outcome {
        let size = self.size;
        let (mut tokens, mut regions) = (Vec::new(), usual_boxes(size));
        let mut candidates: BTreeMap<Vec<i64>, Vec<Cell>> = BTreeMap::new();
        for (index, entry) in items(&self.json["grid"]).iter().flat_map(items).enumerate() {
            let cell = (index / size + 1, index % size + 1);
            let digit = |value: &Json| self.origin.digit(value, cell, size, "grid");
            let is_given = entry["given"] == true && !entry["value"].is_null();
            tokens.push(if is_given { digit(&entry["value"])?.to_string() } else { ".".into() });
            let mut allowed = items(&entry["givenPencilMarks"])
                .iter()
                .map(digit)
                .collect::<Result<Vec<_>, _>>()?;
            allowed.sort_unstable();
            allowed.dedup();
            if !allowed.is_empty() {
                candidates.entry(allowed).or_default().push(cell);
            }
            match entry.get("region") {
                None => {}
                Some(Json::Null) => regions[index] = None,
                Some(region) => {
                    let region = integer(region)
                        .ok_or_else(|| self.origin.fault("region", "a `region` is not a number"))?;
                    regions[index] = usize::try_from(region).ok();
                }
            }
        }
        self.draft.add_clues(ClueSite::Cells, Picture::new(size, tokens));
        self.draft.set_sudoku_regions(regions);
        let mark = |(allowed, area)| Mark::new("candidates", allowed, vec![area]);
        self.draft.marks = candidates.into_iter().map(mark).collect();
        Ok(())
    }

    fn read_constraint(&mut self, key: &Key, entry: &Json) -> Outcome {
        let name = key.key;
        let value = self.number(name, &entry["value"], key.number)?;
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
        let marks = match key.shape {
            Shape::Cell => vec![mark(vec![vec![self.cell(name, &entry["cell"], false)?]])],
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
                self.lines(name, entry)?.into_iter().map(|line| mark(vec![line])).collect()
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
        for mark in
            marks.into_iter().filter(|mark| mark.groups.iter().all(|group| !group.is_empty()))
        {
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
            match entry["value"].as_str().unwrap_or_default().to_ascii_lowercase().as_str() {
                "" => {}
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
        marks.sort_by(|a, b| a.name.cmp(&b.name));
        self.draft.marks.extend(marks);
        Ok(())
    }

    /// Gives the keys of the drawings that stand for nothing known.
    fn read_cosmetics(&mut self) -> Result<Vec<&'static str>, Diagnostic> {
        let mut unread = Vec::new();
        for key in COSMETICS {
            for entry in self.list(key)? {
                let value = entry["value"].as_str().filter(|_| key == "cage").unwrap_or_default();
                if let Some(root @ 1..=9) =
                    value.strip_prefix("DR").and_then(|root| root.parse::<i64>().ok())
                {
                    let area = self.cells(key, &entry["cells"])?;
                    self.draft.marks.push(Mark::new("digital_root_cage", [root], vec![area]));
                } else if COPY_TAGS.iter().all(|tag| entry[tag].is_null())
                    && !Origin::is_metadata(value)
                {
                    unread.push(key);
                }
            }
        }
        Ok(unread)
    }

    fn read_switches(&mut self, warnings: &mut Vec<Diagnostic>) -> Outcome {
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
        let dots =
            |name: &'static str| self.draft.marks.iter().filter(move |mark| mark.name == name);
        if is_on("nonconsecutive")? {
            let has_dots = dots("white_dot").chain(dots("black_dot")).next().is_some();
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
        if files.contains(&NEGATIVES[0].1)
            && dots("black_dot").count() > 0
            && dots("black_dot").all(|dot| !dot.values.is_empty())
        {
            let message =
                "no dot has the ratio 2, so it is allowed without one; some solvers forbid it";
            warnings.push(self.origin.fault("negative", message));
        }
        files.into_iter().for_each(|file| self.draft.add_use(file));
        Ok(())
    }

    fn list(&self, key: &str) -> Result<&'a [Json], Diagnostic> {
        match &self.json[key] {
            Json::Array(entries) => Ok(entries),
            Json::Null => Ok(&[]),
            _ => Err(self.origin.fault(key, &format!("`{key}` is not a list"))),
        }
    }

    fn number(&self, key: &str, value: &Json, meaning: Number) -> Result<Option<i64>, Diagnostic> {
        let is_blank =
            value.is_null() || value.as_str().is_some_and(|text| matches!(text.trim(), "" | "?"));
        if is_blank || matches!(meaning, Number::Unread) {
            return Ok(None);
        }
        integer(value).filter(|&number| number >= 0).map(Some).ok_or_else(|| {
            let shown = value.as_str().map_or_else(|| value.to_string(), String::from);
            let message =
                format!("a `{key}` has the value {}, which is not a whole number", quoted(&shown));
            self.origin
                .fault(key, &message)
                .hint("take the value out in f-puzzles, and state its rule in the .puz file")
        })
    }

    fn cell(&self, key: &str, name: &Json, outside: bool) -> Result<Cell, Diagnostic> {
        let parsed = name.as_str().and_then(|name| {
            let (row, column) = name.strip_prefix(['R', 'r'])?.split_once(['C', 'c'])?;
            Some((row.parse().ok()?, column.parse().ok()?))
        });
        let fits = |&(row, column): &Cell| {
            row.max(column) <= self.size + 1 && self.is_inside((row, column)) != outside
        };
        parsed.filter(fits).ok_or_else(|| {
            let place = if outside { "just outside the grid" } else { "of the grid" };
            let shown = name.as_str().map_or_else(|| name.to_string(), String::from);
            self.origin.fault(
                key,
                &format!("a `{key}` stands at {}, which is not a cell {place}", quoted(&shown)),
            )
        })
    }

    fn is_inside(&self, (row, column): Cell) -> bool {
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
