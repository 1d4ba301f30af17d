//! SudokuPad's cages. Besides killer cages they state rows, columns and extra regions, and carry fog.

use puz_base::ordering::Order;
use puz_base::source::Diagnostic;
use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::fog;
use super::frame::Frame;
use crate::draft::{Cell, Draft, Mark, names};
use crate::origin::Origin;
use crate::values::{integer, is_blank, items, other_keys, shown};

/// Keys that are read, or that only give a cage its look.
const KNOWN: [&str; 12] = [
    "cells",
    "value",
    "sum",
    "unique",
    "hidden",
    "type",
    "style",
    "fontC",
    "outlineC",
    "textColor",
    "borderColor",
    "cageValue",
];
/// The types of cages that only keep digits apart.
const HOUSE_TYPES: [&str; 3] = ["rowcol", "disjoint", "region"];

/// The styles of cages that stand for other marks.
const INDEXERS: [(&str, &str); 3] = [
    ("fpRowIndexer", "row_indexer"),
    ("fpColumnIndexer", "column_indexer"),
    ("fpBoxIndexer", "box_indexer"),
];

/// Sets of cells that hold different digits, each in reading order.
pub type Houses = FxHashSet<Vec<Cell>>;

/// Reads the cages that a player sees. Gives the others, which only say that digits differ.
pub fn read(
    json: &Json,
    frame: &Frame,
    origin: &Origin,
    draft: &mut Draft,
) -> Result<Vec<Vec<Cell>>, Diagnostic> {
    let mut houses = Vec::new();
    for cage in items(&json["cages"]) {
        let positions = frame.positions(&cage["cells"], "cages", origin)?;
        let label = if is_blank(&cage["value"]) { String::new() } else { shown(&cage["value"]) };
        let cells: Option<Vec<_>> = positions.iter().map(|&it| frame.cell(it)).collect();
        match cells {
            None => {
                let what = described(&label, &frame.names(&positions));
                draft.unread.push(format!("{what}, which leaves the grid"));
            }
            Some(cells) if cells.is_empty() || fog::read_cage(draft, &label, &cells) => {}
            Some(cells)
                if let Some(&(_, name)) = INDEXERS.iter().find(|it| cage["style"] == it.0) =>
            {
                draft.marks.push(Mark::new(name, [], vec![cells]))
            }
            Some(cells) => houses.extend(read_cage(cage, label.trim(), cells, draft)),
        }
    }
    Ok(houses)
}

fn read_cage(
    cage: &Json,
    label: &str,
    mut cells: Vec<Cell>,
    draft: &mut Draft,
) -> Option<Vec<Cell>> {
    let is_hidden = cage["hidden"] == true || cage["style"] == "hidden";
    let is_typed = HOUSE_TYPES.iter().any(|known| cage["type"] == *known);
    let is_house = is_hidden || is_typed || cage["style"] == "extraregion";
    // SudokuPad gives every house the sum of its first digits, and never shows it.
    let sum = integer(&cage["sum"]).filter(|&sum| {
        sum > 0 && !(is_house && sum as usize == cells.len() * (cells.len() + 1) / 2)
    });
    let total = label.parse().ok().filter(|&total: &i64| total > 0).or(sum);
    let is_clear = (label.is_empty() || label.parse().ok() == total && total.is_some())
        && sum.is_none_or(|sum| Some(sum) == total)
        && (is_typed || is_blank(&cage["type"]) || cage["type"] == "killer")
        && other_keys(cage, &KNOWN).next().is_none();
    let unique = cage["unique"].as_bool();
    let states_nothing = unique != Some(true) && total.is_none();
    if !is_clear || states_nothing && !is_hidden {
        let what = described(label, &names(&cells));
        let kind = [&cage["type"], &cage["style"]].into_iter().find(|kind| !is_blank(kind));
        let kind = kind.map(|kind| format!(", of the kind {}", shown(kind))).unwrap_or_default();
        draft.unread.push(what + &kind);
    }
    let total = total.filter(|_| is_clear);
    match (unique, total) {
        (Some(true), None) if is_house => {
            cells.order_by(Ord::cmp);
            return Some(cells);
        }
        (Some(true), _) | (None, Some(_)) => {
            draft.marks.push(Mark::new("cage", total, vec![cells]))
        }
        (Some(false), Some(_)) => draft.marks.push(Mark::new("sum_cage", total, vec![cells])),
        (_, None) => {}
    }
    None
}

fn described(label: &str, cells: &str) -> String {
    let label = if label.is_empty() { String::new() } else { format!(" labelled {label}") };
    format!("a cage{label} at {cells}")
}
