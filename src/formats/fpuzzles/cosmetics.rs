//! What f-puzzles only draws. It is unread unless it is a script's copy of a constraint that was read.

use puz_base::source::Diagnostic;
use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::keys::{COPY_TAGS, COSMETICS, KEYS};
use super::read::Reader;
use crate::draft::{Cell, Mark, names};
use crate::sudokupad::{fog, tag};
use crate::values::{is_blank, items, shown};

/// The key and the text of a cage that SudokuPad takes for metadata, and does not draw.
pub fn carried(cage: &Json) -> Option<(&str, &str)> {
    let is_key = |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_lowercase());
    tag(cage).filter(|&(key, _)| is_blank(&cage["cells"]) || is_key(key) && key != "foglight")
}

impl Reader<'_> {
    pub(super) fn read_cosmetics(&mut self) -> Result<(), Diagnostic> {
        let copies = self.copies();
        for key in COSMETICS {
            for entry in self.list(key)? {
                let is_tagged = COPY_TAGS.iter().any(|tag| !is_blank(&entry[tag]));
                let label = Some(&entry["value"]).filter(|it| !is_blank(it)).map(shown);
                let single = std::slice::from_ref(entry.get("cell").unwrap_or(&Json::Null));
                let mut areas: Vec<_> = items(&entry["lines"]).iter().map(items).collect();
                areas.extend([items(&entry["cells"]), single]);
                for area in areas.into_iter().filter(|area| !area.iter().all(is_blank)) {
                    let cells: Option<Vec<_>> = area.iter().map(super::read::parse_cell).collect();
                    let is_known = cells.as_deref().is_some_and(|cells| {
                        is_tagged && copies.cover(key, cells)
                            || key == "cage" && self.read_cage(entry, label.as_deref(), cells)
                    });
                    let is_invisible = key == "text" && label.is_none();
                    if !is_known && !is_invisible {
                        let typed = || area.iter().map(shown).collect::<Vec<_>>().join(" ");
                        let place = cells.map_or_else(typed, |cells| names(&cells));
                        self.draft.unread.push(described(key, entry, label.as_deref(), &place));
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether a cage is one of those that have a meaning.
    fn read_cage(&mut self, cage: &Json, label: Option<&str>, cells: &[Cell]) -> bool {
        let label = label.unwrap_or_default();
        if carried(cage).is_some() {
            true
        } else if !cells.iter().all(|&cell| self.is_inside(cell)) {
            false
        } else if let Some(Ok(root @ 1..=9)) = label.strip_prefix("DR").map(str::parse::<i64>) {
            self.draft.marks.push(Mark::new("digital_root_cage", [root], vec![cells.into()]));
            true
        } else {
            fog::read_cage(&mut self.draft, label, cells)
        }
    }

    fn copies(&self) -> Copies {
        let is_copied =
            |mark: &&Mark| KEYS.iter().any(|it| it.mark == mark.name && it.copy.is_some());
        let areas = self.draft.marks.iter().filter(is_copied).map(|mark| mark.groups.concat());
        let lines: FxHashSet<_> = areas.collect();
        Copies { cells: lines.iter().flatten().copied().collect(), lines }
    }
}

/// Where the constraints lie that a script draws.
struct Copies {
    lines: FxHashSet<Vec<Cell>>,
    cells: FxHashSet<Cell>,
}

impl Copies {
    fn cover(&self, key: &str, cells: &[Cell]) -> bool {
        match key {
            "line" => self.lines.contains(cells),
            _ => cells.iter().all(|cell| self.cells.contains(cell)),
        }
    }
}

fn described(key: &str, entry: &Json, label: Option<&str>, place: &str) -> String {
    let colour = [&entry["baseC"], &entry["outlineC"]].into_iter().find(|it| !is_blank(it));
    let colour = colour.map(|colour| format!(" in {}", shown(colour))).unwrap_or_default();
    match (key, label) {
        ("line", _) => format!("a line{colour} through {place}"),
        ("text", Some(text)) => format!("the text {text} at {place}"),
        (_, Some(label)) => format!("a {key}{colour} labelled {label} at {place}"),
        (_, None) => format!("a {key}{colour} at {place}"),
    }
}
