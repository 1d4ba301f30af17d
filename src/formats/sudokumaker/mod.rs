//! SudokuMaker's links and files: JSON with a list of constraints, each of a numbered type.

mod constraints;
mod cosmetics;
mod edges;

use puz_base::budget::Budget;
use puz_base::limits::{DECODED_LINK_BYTES, PUZZLE_CELLS};
use puz_base::source::{Diagnostic, Failure};
use puz_language::program::ClueSite;
use serde_json::{Value as Json, json};

use super::draft::{Cell, Draft, Picture, usual_boxes};
use super::link::payload::{self, Damage};
use super::origin::Origin;
use super::sketch::Sketch;
use super::sudokupad::Metadata;
use super::values::{integer, is_blank, items, other_keys, shown};
use super::{quoted, span_of, too_many_cells};

/// Keys that are read, or that have no bearing on the puzzle.
const KNOWN: [&str; 15] = [
    "name",
    "author",
    "comment",
    "cells",
    "constraints",
    "type",
    "size",
    "width",
    "height",
    "minDigit",
    "maxDigit",
    "export",
    "messages",
    "id",
    "creationTimestamp",
];
/// The keys of a cell that are read, or that hold the setter's own notes.
const CELL_KEYS: [&str; 5] = ["value", "given", "colors", "candidates", "cornerPencilMarks"];

const GIVENS: i64 = 0;
const REGIONS: i64 = 1;
const ROWS_AND_COLUMNS: i64 = 2003;

pub fn is_file(json: &Json) -> bool {
    json.get("formatVersion").is_some()
        && (json["puzzle"].is_object() || json["sudoku"].is_object())
}

/// Reads the `puzzle` field of the link in `text`.
pub fn read_link(field: Option<&str>, text: &str, budget: &Budget) -> Result<Draft, Failure> {
    let start = text.find("puzzle=").map_or(text.trim(), |at| &text[at..at + 7]);
    let origin = Origin::Link(span_of(start, text));
    let Some(field) = field else {
        let refusal = origin.fault("", "this SudokuMaker link holds no puzzle");
        return Err(refusal.hint("copy the long link, which has `?puzzle=` in it").into());
    };
    let json = payload::decompress(&field.replace('-', "/"), DECODED_LINK_BYTES)
        .and_then(|json| serde_json::from_str(&json).ok().filter(is_file).ok_or(Damage::Garbled));
    read(&json.map_err(|damage| damage.explained(origin.fault("", "")))?, &origin, budget)
}

pub fn read(file: &Json, origin: &Origin, budget: &Budget) -> Result<Draft, Failure> {
    let json = if file["sudoku"].is_object() { &file["sudoku"] } else { &file["puzzle"] };
    origin.refuse_too_many(&json["constraints"])?;
    let constraints = items(&json["constraints"]).iter().filter(|it| it["disabled"] != true);
    let mut reader = Reader {
        origin,
        constraints: constraints.collect(),
        draft: blank(json, origin)?,
        sketch: Sketch::default(),
        is_first_version: file["formatVersion"] == "1.0.0",
    };
    if !shown(&file["formatVersion"]).starts_with("1.") {
        let version = shown(&file["formatVersion"]);
        reader.draft.unread.push(format!("whatever is new in version {version} of the format"));
    }
    reader.read_cells(json)?;
    reader.read_houses(json["type"] != "custom")?;
    for constraint in reader.constraints.clone() {
        budget.check()?;
        reader.read_constraint(constraint)?;
    }
    let Reader { mut draft, sketch, .. } = reader;
    sketch.finish(&mut draft);
    for (key, value) in other_keys(json, &KNOWN) {
        draft.unread.push(format!("the setting {key}: {}", shown(value)));
    }
    let about =
        json!({ "title": json["name"], "author": json["author"], "rules": json["comment"] });
    let metadata = Metadata::new(&about, &mut std::iter::empty());
    metadata.read_settings(&mut draft);
    metadata.read_prose(&mut draft, budget)?;
    Ok(draft)
}

/// A board of the puzzle's size, with its digits.
fn blank(json: &Json, origin: &Origin) -> Result<Draft, Diagnostic> {
    let number = |key: &str, usual: i64, least: i64| match &json[key] {
        Json::Null => Ok(usual),
        value => integer(value).filter(|it| (least..=PUZZLE_CELLS as i64).contains(it)).ok_or_else(
            || {
                origin
                    .fault(key, &format!("`{key}` is not a number from {least} to {PUZZLE_CELLS}"))
            },
        ),
    };
    let (height, width, least, most) = match json["type"].as_str().unwrap_or("sudoku") {
        "sudoku" => number("size", 9, 1).map(|size| (size, size, 1, size))?,
        "custom" => {
            let least = number("minDigit", 1, 0)?;
            (number("height", 9, 1)?, number("width", 9, 1)?, least, number("maxDigit", 9, least)?)
        }
        other => {
            return Err(origin
                .fault("type", &format!("a board of the type {} can't be read", quoted(other))));
        }
    };
    if height * width > PUZZLE_CELLS as i64 {
        return Err(origin.fault("", &too_many_cells()));
    }
    let mut draft = Draft::new("sudoku", height as usize, width as usize);
    if (least..=most) != draft.digits() {
        draft.set("digits", format!("{least}..{most}"));
    }
    Ok(draft)
}

struct Reader<'a> {
    origin: &'a Origin<'a>,
    /// Those that are not disabled.
    constraints: Vec<&'a Json>,
    draft: Draft,
    sketch: Sketch,
    /// Then 0 stood for no value.
    is_first_version: bool,
}

impl<'a> Reader<'a> {
    /// The constraints of one type that the solver is to obey.
    fn of_type(&self, kind: i64) -> Vec<&'a Json> {
        let is_sought = |it: &&Json| it["type"] == kind && it["solverIgnored"] != true;
        self.constraints.iter().copied().filter(is_sought).collect()
    }

    fn read_cells(&mut self, json: &Json) -> Result<(), Diagnostic> {
        let (count, digits) = (self.draft.height * self.draft.width, self.draft.digits());
        let cells = items(&json["cells"]);
        if !json["cells"].is_array() || cells.len() > count || !json["constraints"].is_array() {
            return Err(self
                .origin
                .fault("cells", "this puzzle's `cells` or `constraints` don't fit its size"));
        }
        let shows = |what: &str| json["export"]["sudokuPad"][what] == true;
        let (mut givens, mut entered) = (vec![".".to_string(); count], Vec::new());
        for (index, entry) in cells.iter().enumerate() {
            let (row, column) = self.draft.cell(index);
            let value = Some(&entry["value"])
                .filter(|it| !(is_blank(it) || self.is_first_version && **it == 0));
            let digit = value.and_then(integer).filter(|digit| digits.contains(digit));
            entered.extend(digit.map(|digit| digit.to_string()));
            if let Some(value) = value.filter(|_| entry["given"] == true) {
                let message = || {
                    format!(
                        "r{row}c{column} is given {}, which is not one of the digits",
                        quoted(&shown(value))
                    )
                };
                givens[index] =
                    digit.ok_or_else(|| self.origin.fault("cells", &message()))?.to_string();
            }
            if shows("showColorMarks") && integer(&entry["colors"]).is_some_and(|mask| mask != 0) {
                self.draft.unread.push(format!("a colour at r{row}c{column}"));
            }
            for (key, value) in other_keys(entry, &CELL_KEYS) {
                self.draft
                    .unread
                    .push(format!("the setting {key}: {} at r{row}c{column}", shown(value)));
            }
        }
        let is_off = |it: &Json| it["type"] == GIVENS && it["disabled"] == true;
        if items(&json["constraints"]).iter().any(is_off) && givens.iter().any(|it| it != ".") {
            self.draft.add_guess("the givens count, though their constraint is switched off");
        }
        if shows("showDigits") && entered.len() > givens.iter().filter(|it| *it != ".").count() {
            self.draft
                .unread
                .push("digits that the player is shown, and that are not givens".into());
        }
        let width = self.draft.width;
        self.draft.add_clues(ClueSite::Cells, Picture::new(width, givens));
        self.draft.solution = (entered.len() == count).then(|| Picture::new(width, entered));
        Ok(())
    }

    /// The first list of regions. Only a constraint gives a board boxes.
    fn read_houses(&mut self, is_sudoku: bool) -> Result<(), Diagnostic> {
        if !is_sudoku && self.of_type(ROWS_AND_COLUMNS).is_empty() {
            self.draft.set("houses", "regions".into());
        }
        let regions = self.of_type(REGIONS).first().map(|it| self.regions(it)).transpose()?;
        let Some(regions) = regions.filter(|regions| regions.iter().any(Option::is_some)) else {
            self.draft.add_use("sudoku/no-boxes");
            return Ok(());
        };
        let Draft { height, width, .. } = self.draft;
        let mut sizes = Vec::from_iter(self.draft.areas(&regions).iter().map(Vec::len));
        sizes.dedup();
        match sizes[..] {
            [size] if size == height.max(width) => {}
            [size] => self.draft.set("region_size", size.to_string()),
            _ => self.draft.add_statement("drop rule \"A region has as many cells as a row\""),
        }
        if height == width && regions == usual_boxes(width) {
            self.draft.set_sudoku_regions(regions);
        } else {
            self.draft.regions = Some(regions);
        }
        Ok(())
    }

    fn regions(&self, constraint: &Json) -> Result<Vec<Option<usize>>, Diagnostic> {
        let (count, ids) = (self.draft.height * self.draft.width, items(&constraint["regions"]));
        let regions: Option<Vec<_>> =
            ids.iter().map(|id| Some(usize::try_from(integer(id)?).ok())).collect();
        let regions = regions.filter(|regions| regions.is_empty() || regions.len() == count);
        regions
            .ok_or_else(|| self.origin.fault("regions", "`regions` is not a number for each cell"))
    }

    fn damaged(&self, key: &str) -> Diagnostic {
        self.origin.fault(key, &format!("a constraint's `{key}` is damaged, or lies off the board"))
    }

    /// The entries of a list, which may be left out.
    fn list<'j>(&self, object: &'j Json, key: &str) -> Result<&'j [Json], Diagnostic> {
        let list = &object[key];
        (list.is_array() || list.is_null()).then(|| items(list)).ok_or_else(|| self.damaged(key))
    }

    fn number(&self, object: &Json, key: &str) -> Result<i64, Diagnostic> {
        integer(&object[key])
            .filter(|it| it.unsigned_abs() < 1 << 40)
            .ok_or_else(|| self.damaged(key))
    }

    fn cells(&self, list: &Json, key: &str) -> Result<Vec<Cell>, Diagnostic> {
        let count = self.draft.height * self.draft.width;
        let cell = |id| {
            usize::try_from(integer(id)?)
                .ok()
                .filter(|&id| id < count)
                .map(|id| self.draft.cell(id))
        };
        let cells: Option<_> = items(list).iter().map(cell).collect();
        cells.filter(|_| list.is_array() || list.is_null()).ok_or_else(|| self.damaged(key))
    }
}
