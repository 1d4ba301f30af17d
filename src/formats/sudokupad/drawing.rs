//! SudokuPad's own format. It has givens, regions and cages; all else in it is only drawn.

use serde_json::Value as Json;

use super::{Origin, integer, items};
use crate::formats::draft::{Cell, Draft, Mark, Picture};
use crate::program::ClueSite;
use crate::source::Diagnostic;

const DRAWINGS: [&str; 4] = ["lines", "arrows", "overlays", "underlays"];

pub fn read(
    json: &Json,
    origin: &Origin,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Draft, Diagnostic> {
    let size = origin.size(&json["cells"], "cells")?;
    let mut draft = Draft::new("sudoku", size, size);
    let token = |(index, entry): (usize, &Json)| match &entry["value"] {
        value if value.is_null() || value == "" => Ok(".".into()),
        value => origin
            .digit(value, (index / size + 1, index % size + 1), size, "cells")
            .map(|digit| digit.to_string()),
    };
    let tokens = items(&json["cells"]).iter().flat_map(items).enumerate().map(token);
    draft.add_clues(ClueSite::Cells, Picture::new(size, tokens.collect::<Result<_, _>>()?));
    let mut regions = vec![None; size * size];
    for (region, area) in items(&json["regions"]).iter().enumerate() {
        for (row, column) in cells(area, size, origin, "regions")? {
            if regions[(row - 1) * size + column - 1].replace(region).is_some() {
                return Err(
                    origin.fault("regions", &format!("r{row}c{column} lies in two regions"))
                );
            }
        }
    }
    draft.set_sudoku_regions(regions);
    let mut unread = read_cages(json, origin, &mut draft)?;
    unread.extend(DRAWINGS.iter().flat_map(|&key| items(&json[key]).iter().map(move |_| key)));
    for name in items(&json["global"]).iter().filter_map(Json::as_str) {
        match name {
            "antiknight" | "antiking" => draft.add_use(&format!("sudoku/{name}")),
            "disjoint" => draft.add_use("sudoku/disjoint-groups"),
            // A dot that is only drawn would exempt its cells.
            "nonconsecutive" if !unread.contains(&"overlays") => {
                draft.add_use("sudoku/nonconsecutive")
            }
            _ => return Err(origin.unknown("global", name)),
        }
    }
    let text = |key: &str| metadata(json, key);
    (draft.title, draft.author, draft.notes) =
        (text("title"), text("author"), text("rules").unwrap_or_default());
    draft.solution = text("solution").and_then(|digits| origin.solution(&digits.into(), size));
    origin.warn_of_unread(&draft, &unread, warnings);
    Ok(draft)
}

/// Gives the key of each cage whose meaning is not stated.
fn read_cages(
    json: &Json,
    origin: &Origin,
    draft: &mut Draft,
) -> Result<Vec<&'static str>, Diagnostic> {
    let mut unread = Vec::new();
    for cage in items(&json["cages"]) {
        let is_metadata = cage["value"].as_str().is_some_and(Origin::is_metadata);
        let is_plumbing = cage["type"] == "rowcol"
            || cage["type"] == "disjoint"
            || cage["hidden"] == true && cage["unique"] != true;
        if is_metadata || is_plumbing || items(&cage["cells"]).is_empty() {
            continue;
        }
        let area = vec![cells(&cage["cells"], draft.width, origin, "cages")?];
        let total =
            integer(&cage["sum"]).or_else(|| integer(&cage["value"])).filter(|&total| total > 0);
        let has_label = !cage["value"].is_null() && cage["value"] != "";
        match (cage["unique"].as_bool(), total) {
            (Some(true), _) if cage["style"] == "extraregion" => {
                draft.marks.push(Mark::new("extra_region", [], area))
            }
            (Some(true), _) | (None, Some(_)) => draft.marks.push(Mark::new("cage", total, area)),
            (Some(false), Some(_)) => draft.marks.push(Mark::new("sum_cage", total, area)),
            _ => {}
        }
        if total.is_none() && (has_label || cage["unique"] != true) {
            unread.push("cages");
        }
    }
    Ok(unread)
}

/// Pairs of a row and a column, counted from 0.
fn cells(list: &Json, size: usize, origin: &Origin, key: &str) -> Result<Vec<Cell>, Diagnostic> {
    let coordinate =
        |value: &Json| Some(usize::try_from(integer(value)?).ok().filter(|&at| at < size)? + 1);
    let cells: Option<_> =
        items(list).iter().map(|pair| coordinate(&pair[0]).zip(coordinate(&pair[1]))).collect();
    cells.ok_or_else(|| {
        origin.fault(key, &format!("one of the `{key}` has a cell outside the grid"))
    })
}

/// A text that stands in `metadata`, or as a cage's value.
fn metadata(json: &Json, key: &str) -> Option<String> {
    let lines: Vec<_> = match &json["metadata"][key] {
        Json::String(text) => vec![text.as_str()],
        Json::Array(texts) => texts.iter().filter_map(Json::as_str).collect(),
        _ => items(&json["cages"])
            .iter()
            .filter_map(|cage| cage["value"].as_str()?.strip_prefix(key)?.strip_prefix(':'))
            .map(str::trim)
            .collect(),
    };
    (!lines.is_empty()).then(|| lines.join("\n"))
}
