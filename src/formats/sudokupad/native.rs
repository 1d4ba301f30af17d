//! SudokuPad's own format. It states givens, regions, cages and a few switches; all else in it is
//! only drawn, and its meaning must be guessed.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure};
use puz_language::program::ClueSite;
use serde_json::Value as Json;

use super::cages::{self, Houses};
use super::frame::Frame;
use super::guess::{self, Prose};
use super::{Metadata, figures, fog, tag};
use crate::draft::{Cell, Draft, Mark, Picture};
use crate::origin::Origin;
use crate::values::{integer, is_blank, items, other_keys, shown};

/// Keys that are read, or that have no bearing on the puzzle.
const KNOWN: [&str; 17] = [
    "cells", "regions", "cages", "global", "foglight", "fogofwar", "metadata", "metaData", "title",
    "author", "rules", "ruleset", "solution", "id", "cellSize", "videos", "settings",
];

pub fn read(json: &Json, origin: &Origin, budget: &Budget) -> Result<(Draft, Metadata), Failure> {
    let carriers =
        items(&json["cages"]).iter().filter(|it| items(&it["cells"]).iter().all(is_blank));
    let metadata = Metadata::new(json, &mut carriers.filter_map(tag));
    let solution = metadata.solution();
    let frame = Frame::find(json, &solution, origin)?;
    let draft = Draft::new("sudoku", frame.size, frame.size);
    let mut reader = Reader { json, origin, frame, draft };
    metadata.read_settings(&mut reader.draft);
    let prose = Prose::new(&metadata.prose());
    reader.read_digits(&prose, &solution);
    reader.read_cells()?;
    let regions = reader.read_regions()?;
    let hidden = cages::read(json, &reader.frame, origin, &mut reader.draft)?;
    let switches = reader.read_switches();
    reader.read_houses(hidden, &regions, metadata.frees_lines());
    reader.read_fog()?;
    reader.read_solution(solution);
    let Reader { frame, mut draft, .. } = reader;
    let figures = figures::read(json, &frame, origin)?;
    guess::read(figures, &prose, switches, &mut draft, budget)?;
    for (key, value) in other_keys(json, &KNOWN).filter(|(key, _)| !figures::KEYS.contains(key)) {
        draft.unread.push(format!("the setting {key}: {}", shown(value)));
    }
    Ok((draft, metadata))
}

struct Reader<'a> {
    json: &'a Json,
    origin: &'a Origin<'a>,
    frame: Frame,
    draft: Draft,
}

impl Reader<'_> {
    /// The digits start at 0 if the stored solution shows it, or if the prose says so.
    fn read_digits(&mut self, prose: &Prose, solution: &[String]) {
        let last = self.frame.size - 1;
        let has = |digit: usize| solution.contains(&digit.to_string());
        let is_shown = solution.len() == (last + 1).pow(2) && has(0) && has(last) && !has(last + 1);
        if is_shown && last > 0
            || solution.is_empty() && prose.says(&format!("digit* 0_{last}/0_to_{last}"))
        {
            self.draft.set("digits", format!("0..{last}"));
            if !is_shown {
                self.draft.add_guess(&format!("the digits are 0 to {last}"));
            }
        }
    }

    fn read_cells(&mut self) -> Result<(), Diagnostic> {
        let size = self.frame.size;
        let (mut tokens, mut candidates) = (Vec::new(), Vec::new());
        for (index, entry) in items(&self.json["cells"]).iter().flat_map(items).enumerate() {
            let position = self.frame.position(index);
            let cell = self.frame.cell(position);
            // A value in the margin is read as a figure.
            let read: &[_] = if cell.is_some() { &["value", "centremarks"] } else { &["value"] };
            for (key, value) in other_keys(entry, read) {
                let what = if key == "pencilMarks" { "the corner marks" } else { key };
                let place = self.frame.names(&[position]);
                self.draft.unread.push(format!("{what} {} at {place}", shown(value)));
            }
            let Some(cell) = cell else { continue };
            let digit = |value| match integer(value).filter(|it| self.draft.digits().contains(it)) {
                Some(digit) => Ok(digit),
                None => self.origin.digit(value, cell, size, "cells"),
            };
            let given = Some(&entry["value"]).filter(|it| !is_blank(it)).map(digit).transpose()?;
            tokens.push(given.map_or(".".into(), |digit| digit.to_string()));
            // A given hides the marks in its cell.
            if given.is_none() {
                let marks = &entry["centremarks"];
                candidates.push((cell, self.origin.digits(marks, cell, size, "cells")?));
            }
        }
        self.draft.add_clues(ClueSite::Cells, Picture::new(size, tokens));
        self.draft.add_candidates(candidates);
        Ok(())
    }

    /// Gives each region's cells in SudokuPad's order.
    fn read_regions(&mut self) -> Result<Vec<Vec<Cell>>, Diagnostic> {
        let size = self.frame.size;
        let (mut regions, mut region_of) = (Vec::new(), vec![None; size * size]);
        for area in items(&self.json["regions"]) {
            let cells = self.cells(area, "regions")?;
            for &(row, column) in &cells {
                if region_of[(row - 1) * size + column - 1].replace(regions.len()).is_some() {
                    let message = format!("r{row}c{column} lies in two regions");
                    return Err(self.origin.fault("regions", &message));
                }
            }
            regions.push(cells);
        }
        self.draft.set_sudoku_regions(region_of);
        Ok(regions)
    }

    /// Gives those whose meaning depends on the drawings.
    fn read_switches(&mut self) -> Vec<String> {
        let mut others = Vec::new();
        let has_dots = figures::KEYS[2..].iter().any(|key| !is_blank(&self.json[key]));
        let global = &self.json["global"];
        let names = if global.is_array() { items(global) } else { std::slice::from_ref(global) };
        for name in names.iter().filter(|name| !is_blank(name)).map(shown) {
            match name.as_str() {
                "antiknight" | "antiking" => self.draft.add_use(&format!("sudoku/{name}")),
                "disjoint" => self.draft.add_use("sudoku/disjoint-groups"),
                // A dot that is only drawn would exempt its cells.
                "nonconsecutive" if !has_dots => self.draft.add_use("sudoku/nonconsecutive"),
                _ => others.push(name),
            }
        }
        others
    }

    /// Marks the cages that keep digits apart where no other rule does.
    fn read_houses(&mut self, caged: Vec<Vec<Cell>>, regions: &[Vec<Cell>], frees_lines: bool) {
        let line = || 1..=self.frame.size;
        let rows = line().map(|row| line().map(|column| (row, column)).collect());
        let columns = line().map(|column| line().map(|row| (row, column)).collect());
        let lines: Houses = rows.chain(columns).collect();
        let mut regions = regions.to_vec();
        regions.iter_mut().for_each(|region| region.order_by(Ord::cmp));
        let mut stated: Houses = regions.iter().cloned().collect();
        if frees_lines && !lines.is_subset(&caged.iter().cloned().collect()) {
            self.draft.set("houses", "regions".into());
        } else {
            stated.extend(lines);
        }
        if self.draft.uses.iter().any(|used| used.name == "sudoku/disjoint-groups") {
            stated.extend(line().map(|at| {
                let mut group: Vec<_> =
                    regions.iter().flat_map(|it| it.get(at - 1)).copied().collect();
                group.order_by(Ord::cmp);
                group
            }));
        }
        let extra =
            caged.into_iter().filter(|house| house.len() > 1 && stated.insert(house.clone()));
        self.draft.marks.extend(extra.map(|house| Mark::new("extra_region", [], vec![house])));
    }

    fn read_fog(&mut self) -> Result<(), Diagnostic> {
        let lamps = self.cells(&self.json["fogofwar"], "fogofwar")?;
        fog::add_lamps(&mut self.draft, &lamps);
        if self.json["foglight"].is_array() {
            let lit = self.cells(&self.json["foglight"], "foglight")?;
            fog::light(&mut self.draft, lit);
        }
        Ok(())
    }

    fn read_solution(&mut self, symbols: Vec<String>) {
        if symbols.len() != self.frame.area() {
            return Metadata::store_solution(symbols, &mut self.draft);
        }
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        for (index, symbol) in symbols.into_iter().enumerate() {
            let position = self.frame.position(index);
            if self.frame.cell(position).is_some() {
                inside.push(symbol);
            } else if !Metadata::is_open(&symbol) && symbol != "0" {
                outside.push(position);
            }
        }
        if !outside.is_empty() {
            let cells = self.frame.names(&outside);
            self.draft
                .unread
                .push(format!("cells outside the grid that the solution fills: {cells}"));
        }
        Metadata::store_solution(inside, &mut self.draft);
    }

    /// Those of a list's cells that lie in the sudoku.
    fn cells(&self, list: &Json, key: &str) -> Result<Vec<Cell>, Diagnostic> {
        let positions = self.frame.positions(list, key, self.origin)?;
        Ok(positions.into_iter().filter_map(|position| self.frame.cell(position)).collect())
    }
}
