//! Writes a draft as f-puzzles JSON.

use serde_json::{Value as Json, json};

use super::keys::{
    DIAGONALS, Drawn, FLAGS, GENERATED_RULESET, KEYS, Key, NEGATIVES, Number, Shape,
};
use crate::check::library;
use crate::formats::draft::{Cell, Draft, Mark, usual_boxes};
use crate::formats::export::Target;
use crate::program::ClueSite;
use crate::source::Diagnostic;

pub fn write(mut draft: Draft, target: Target) -> Result<String, Diagnostic> {
    let ruleset = if draft.notes.is_empty() { describe(&draft) } else { draft.notes.clone() };
    let size = draft.take_sudoku(target)?;
    let mut json = json!({ "size": size });
    for (key, text) in [("title", &draft.title), ("author", &draft.author)] {
        text.iter().for_each(|text| json[key] = json!(text));
    }
    json["ruleset"] = json!(ruleset);
    if draft.notes.is_empty() {
        json["metadata"] = json!({ GENERATED_RULESET: true });
    }
    json["grid"] = grid(&mut draft);
    switches(&mut draft, &mut json, target)?;
    for mark in std::mem::take(&mut draft.marks) {
        if write_mark(&mark, size, &mut json).is_none() {
            draft.marks.push(mark);
        }
    }
    draft.refuse_the_rest(target)?;
    if let Some(solution) = &draft.solution {
        json["solution"] =
            solution.tokens.iter().filter_map(|token| token.parse::<i64>().ok()).collect();
    }
    Ok(json.to_string())
}

/// The rules for a player, in the library's own words.
fn describe(draft: &Draft) -> String {
    let variants =
        draft.uses.iter().filter(|used| used.name != "sudoku").flat_map(|used| &used.rules);
    let mut lines = vec!["Normal sudoku rules apply.".to_string()];
    lines.extend(variants.map(|sentence| format!("{sentence}.")));
    for used in &draft.uses {
        let source: Vec<_> = library::source(&used.name).unwrap_or_default().lines().collect();
        for pair in source.windows(2) {
            let declared = pair[1].strip_prefix("mark ").and_then(|rest| rest.split('(').next());
            if draft.marks.iter().any(|mark| Some(mark.name.as_str()) == declared) {
                lines.extend(pair[0].strip_prefix("/// ").map(String::from));
            }
        }
    }
    lines.join("\n")
}

fn grid(draft: &mut Draft) -> Json {
    let size = draft.width;
    let no_boxes = draft.take_use("sudoku/no-boxes").then(|| vec![None; size * size]);
    let regions = draft.regions.take().or(no_boxes).unwrap_or_else(|| usual_boxes(size));
    let givens = draft.take_clues(ClueSite::Cells).tokens;
    let mut cells = vec![json!({}); size * size];
    for (index, usual) in usual_boxes(size).into_iter().enumerate() {
        if let Ok(value) = givens[index].parse::<i64>() {
            cells[index] = json!({ "value": value, "given": true });
        }
        if regions[index] != usual {
            cells[index]["region"] = json!(regions[index]);
        }
    }
    // A cell has one list, and an empty one allows every digit.
    draft.marks.retain(|mark| {
        let indices =
            || mark.groups.iter().flatten().map(|(row, column)| (row - 1) * size + column - 1);
        let has_digits = !mark.values.is_empty()
            && mark.values.iter().all(|digit| (1..=size as i64).contains(digit));
        let fits = mark.name == "candidates"
            && has_digits
            && indices().all(|at| cells[at]["givenPencilMarks"].is_null());
        if fits {
            indices().for_each(|at| cells[at]["givenPencilMarks"] = json!(mark.values));
        }
        !fits
    });
    cells.chunks(size).collect()
}

fn switches(draft: &mut Draft, json: &mut Json, target: Target) -> Result<(), Diagnostic> {
    // These two only include other files, which are taken one by one.
    draft
        .uses
        .retain(|used| !["sudoku/diagonals", "sudoku/all-dots"].contains(&used.name.as_str()));
    for (key, _) in FLAGS.iter().filter(|(_, file)| draft.take_use(file)) {
        json[key] = json!(true);
    }
    let dot = draft.marks.iter().find(|mark| mark.name.ends_with("_dot")).map(|dot| dot.span);
    let everywhere = draft.take_use("sudoku/nonconsecutive");
    if let Some(span) = dot.filter(|_| everywhere) {
        return Err(target.refusal("a dot that `use sudoku/nonconsecutive` does not exempt", span));
    }
    if draft.take_use("sudoku/all-white-dots") || everywhere {
        json["nonconsecutive"] = json!(true);
    }
    for (key, _) in NEGATIVES.iter().filter(|(_, file)| draft.take_use(file)) {
        push(json, "negative", json!(key));
    }
    Ok(())
}

/// `None` if the format has no such mark.
fn write_mark(mark: &Mark, size: usize, json: &mut Json) -> Option<()> {
    let cells = mark.groups.concat();
    let entry = |value: String| json!({ "cells": names(&cells), "value": value });
    match (mark.name.as_str(), &mark.values[..]) {
        (letter @ ("x" | "v"), _) => push(json, "xv", entry(letter.to_uppercase())),
        ("digital_root_cage", [root]) => {
            let mut cage = entry(format!("DR{root}"));
            (cage["outlineC"], cage["fontC"]) = (json!("#000000"), json!("#000000"));
            push(json, "cage", cage)
        }
        _ => {
            let key = KEYS.iter().find(|key| key.mark == mark.name)?;
            let value = value(key, mark, size as i64)?;
            for mut entry in entries(key.shape, mark, size) {
                value.iter().for_each(|value| entry["value"] = json!(value.to_string()));
                push(json, key.key, entry);
            }
            key.copy.iter().for_each(|&drawn| draw_copy(drawn, key.key, &cells, value, json));
        }
    }
    Some(())
}

/// The `value` to write, or `None` if the key can't hold the mark's.
fn value(key: &Key, mark: &Mark, size: i64) -> Option<Option<i64>> {
    let value = mark.values.first().copied();
    match key.number {
        _ if mark.values.iter().any(|&value| value < 0) => None,
        Number::Unread => Some(None),
        Number::Needed => value.map(Some),
        Number::Optional => (value != Some(0)).then_some(value),
        Number::Or(default) => Some(value.filter(|&value| value != default(size))),
        Number::Always(only) => value.is_none_or(|value| value == only(size)).then_some(None),
    }
}

fn entries(shape: Shape, mark: &Mark, size: usize) -> Vec<Json> {
    let cells = mark.groups.concat();
    match shape {
        Shape::Cell | Shape::Side => {
            cells.iter().map(|cell| json!({ "cell": name(cell) })).collect()
        }
        Shape::Cells | Shape::Pair => vec![json!({ "cells": names(&cells) })],
        Shape::Quadruple => vec![json!({ "cells": names(&cells), "values": mark.values })],
        Shape::Clone => {
            let copies = mark.groups[1..].iter();
            copies
                .map(|copy| json!({ "cells": names(&mark.groups[0]), "cloneCells": names(copy) }))
                .collect()
        }
        Shape::Lines => vec![json!({ "lines": [names(&cells)] })],
        Shape::Arrow => vec![arrow(&mark.groups)],
        Shape::Diagonal => {
            let clue = name(&cells[0]);
            let step = |from: usize, to: usize| to as isize - from as isize;
            let (down, right) = (step(cells[0].0, cells[1].0), step(cells[0].1, cells[1].1));
            let direction =
                DIAGONALS.iter().find(|(_, way)| *way == (down, right)).map(|(name, _)| name);
            let next = |&(row, column): &Cell| {
                let next = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
                [next.0, next.1].iter().all(|at| (1..=size).contains(at)).then_some(next)
            };
            let diagonal: Vec<_> = std::iter::successors(Some(cells[1]), next).take(size).collect();
            vec![json!({ "cell": clue, "cells": names(&diagonal), "direction": direction })]
        }
    }
}

/// Each shaft starts in the cell of the bulb that is nearest to it.
fn arrow(groups: &[Vec<Cell>]) -> Json {
    let (bulb, shafts) = match groups {
        [line] => (&line[..1], vec![&line[1..]]),
        _ => (&groups[0][..], groups[1..].iter().map(Vec::as_slice).collect()),
    };
    let lines = shafts.iter().map(|shaft| {
        let distance = |cell: &&Cell| {
            shaft.first().map(|first| first.0.abs_diff(cell.0) + first.1.abs_diff(cell.1))
        };
        bulb.iter().min_by_key(distance).into_iter().chain(*shaft).map(name).collect::<Json>()
    });
    json!({ "lines": lines.collect::<Json>(), "cells": names(bulb) })
}

fn draw_copy(drawn: Drawn, key: &str, cells: &[Cell], value: Option<i64>, json: &mut Json) {
    let mut add = |list: &str, mut figure: Json| {
        figure["fromConstraint"] = json!(key);
        push(json, list, figure);
    };
    let shape = |cell: &Cell, fill: &str, outline: &str, size: f64| {
        let cells = [name(cell)];
        json!({ "cells": cells, "baseC": fill, "outlineC": outline, "width": size, "height": size })
    };
    match drawn {
        Drawn::Line(colour) => {
            add("line", json!({ "lines": [names(cells)], "outlineC": colour, "width": 0.3 }));
            for (index, end) in [cells.first(), cells.last()].into_iter().flatten().enumerate() {
                match key {
                    "slowthermometer" if index == 0 => {
                        add("circle", shape(end, colour, colour, 0.8))
                    }
                    "doublearrow" => add("circle", shape(end, "#FFFFFF", colour, 0.8)),
                    "lockout" => {
                        let mut diamond = shape(end, "#FFFFFF", colour, 0.6);
                        diamond["angle"] = json!(45);
                        add("rectangle", diamond);
                    }
                    _ => {}
                }
            }
        }
        Drawn::Shade(colour) => {
            cells.iter().for_each(|cell| add("rectangle", shape(cell, colour, colour, 0.9)))
        }
        Drawn::Text => {
            let (text, size) =
                (value.map(|value| value.to_string()), if cells.len() == 1 { 0.7 } else { 0.35 });
            add(
                "text",
                json!({ "cells": names(cells), "value": text, "fontC": "#000000", "size": size }),
            );
        }
    }
}

fn push(json: &mut Json, key: &str, entry: Json) {
    match &mut json[key] {
        Json::Array(entries) => entries.push(entry),
        absent => *absent = json!([entry]),
    }
}

fn name((row, column): &Cell) -> String {
    format!("R{row}C{column}")
}

fn names(cells: &[Cell]) -> Json {
    cells.iter().map(name).collect()
}
