//! What each type of constraint is in the library.

use puz_base::ordering::Order;
use puz_base::source::Diagnostic;
use serde_json::Value as Json;

use super::{GIVENS, REGIONS, ROWS_AND_COLUMNS, Reader};
use crate::draft::{Cell, Mark, names};
use crate::sudokupad::fog;
use crate::values::{integer, is_blank, items, other_keys, shown};

type Outcome = Result<(), Diagnostic>;

/// The keys of every constraint.
const COMMON_KEYS: [&str; 5] = ["type", "name", "style", "disabled", "id"];

/// The other keys of a type. `None` if it is not known.
fn keys(kind: i64) -> Option<&'static [&'static str]> {
    Some(match kind {
        GIVENS | 10..=15 | ROWS_AND_COLUMNS => &[],
        REGIONS => &["regions"],
        16 | 302 => &["groups"],
        100..=103 | 305 | 600 | 601 => &["cells"],
        200..=202 => {
            &["clues", "negative", "overrideNegativeRatios", "overrideNegativeDifferences"]
        }
        300 => &["thermometers", "slow"],
        301 | 304 | 2001 => &["cages"],
        303 | 500..=504 => &["clues"],
        400 | 402 | 403 | 405 | 407 | 409 | 2000 => &["lines"],
        401 => &["lines", "minDifference"],
        404 => &["lines", "singleRegionTotals"],
        406 => &["lines", "groups"],
        408 => &["bulbsWithArrows"],
        2002 => &["params", "symbols"],
        4000 => &["cells"],
        _ => return None,
    })
}

impl Reader<'_> {
    pub(super) fn read_constraint(&mut self, json: &Json) -> Outcome {
        let kind = json["type"].as_i64().ok_or_else(|| self.damaged("type"))?;
        for key in ["disabled", "slow", "singleRegionTotals"] {
            if !json[key].is_null() && !json[key].is_boolean() {
                return Err(self.damaged(key));
            }
        }
        let name =
            [&json["name"], &json["definition"]["name"]].into_iter().find(|it| !is_blank(it));
        let name = name.map(|name| format!(" named {}", shown(name))).unwrap_or_default();
        let unusual = keys(kind).map(|keys| {
            other_keys(json, &[keys, &COMMON_KEYS].concat()).next().map(|(key, _)| key.to_string())
        });
        let what = match (kind, unusual) {
            (1000, _) => format!("a script{name}"),
            (4001, _) => "fog that the player's digits clear in a way of its own".into(),
            (_, None) => format!("a constraint of the type {kind}{name}"),
            (2000..=2002, _) => return self.read_cosmetic(kind, json),
            (_, Some(Some(key))) => {
                format!("a constraint of the type {kind}{name}, with the setting {key}")
            }
            (_, Some(None)) => return self.read_rule(kind, json),
        };
        self.draft.unread.push(what);
        Ok(())
    }

    fn read_rule(&mut self, kind: i64, json: &Json) -> Outcome {
        let digits = self.draft.digits();
        let is_square = self.draft.height == self.draft.width;
        match kind {
            REGIONS if !std::ptr::eq(self.of_type(REGIONS)[0], json) => {
                for area in self.draft.areas(&self.regions(json)?) {
                    self.add("extra_region", [], area, 2);
                }
            }
            10 | 11 if !is_square => {
                self.draft.unread.push("a diagonal of a board that is not square".into())
            }
            10 => self.draft.add_use("sudoku/negative-diagonal"),
            11 => self.draft.add_use("sudoku/positive-diagonal"),
            12 => self.draft.add_use("sudoku/antiking"),
            13 => self.draft.add_use("sudoku/antiknight"),
            14 if self.draft.regions.is_some() || self.of_type(REGIONS).is_empty() => {
                self.draft.unread.push("disjoint groups, on a board without the usual boxes".into())
            }
            14 => self.draft.add_use("sudoku/disjoint-groups"),
            15 => self.draft.add_use("sudoku/nonconsecutive"),
            16 => {
                let groups = self.digit_groups(json)?;
                let sentence =
                    format!("Every 2x2 block holds a digit of each of {}", in_words(&groups));
                let body = format!(
                    "every block in windows(2, 2), kind in {groups:?}: some c in block: c.digit in kind"
                );
                self.draft
                    .rules
                    .extend(groups.first().map(|_| format!("rule \"{sentence}\"\n  {body}")));
            }
            600 | 601 if *digits.start() != 1 => {
                self.draft.unread.push("indexers, where the digits don't start at 1".into())
            }
            100..=103 | 305 | 600 | 601 => {
                let (name, least) = match kind {
                    305 => ("extra_region", 2),
                    600 => ("row_indexer", 1),
                    601 => ("column_indexer", 1),
                    _ => (["even", "odd", "maximum", "minimum"][kind as usize - 100], 1),
                };
                self.add(name, [], self.cells(&json["cells"], "cells")?, least);
            }
            200..=202 => self.read_edge_clues(kind, json)?,
            300 => {
                let name = if json["slow"] == true { "slow_thermo" } else { "thermo" };
                self.read_lines(json, "thermometers", name, None)?;
            }
            301 | 304 => self
                .list(json, "cages")?
                .iter()
                .try_for_each(|it| self.read_cage(it, kind == 304))?,
            302 => self.read_clones(json)?,
            303 => {
                self.list(json, "clues")?.iter().try_for_each(|clue| self.read_quadruple(clue))?
            }
            401 => {
                let difference = if json["minDifference"].is_null() {
                    5
                } else {
                    self.number(json, "minDifference")?
                };
                let usual = (digits.end() - digits.start() + 2) / 2;
                self.read_lines(
                    json,
                    "lines",
                    "whisper",
                    Some(difference).filter(|&it| it != usual),
                )?;
            }
            404 if json["singleRegionTotals"] == true => {
                self.read_lines(json, "lines", "region_total", None)?
            }
            406 => self.read_group_lines(json)?,
            408 => {
                self.list(json, "bulbsWithArrows")?.iter().try_for_each(|it| self.read_arrow(it))?
            }
            400..=409 => {
                let names = [
                    "renban",
                    "",
                    "palindrome",
                    "between_line",
                    "region_sum",
                    "sequence",
                    "",
                    "lockout",
                    "",
                    "double_arrow",
                ];
                self.read_lines(json, "lines", names[kind as usize - 400], None)?;
            }
            500..=504 => {
                self.list(json, "clues")?.iter().try_for_each(|it| self.read_outside(kind, it))?
            }
            4000 => {
                let cells = self.cells(&json["cells"], "cells")?;
                fog::light(&mut self.draft, cells);
            }
            _ => {}
        }
        Ok(())
    }

    /// With fewer than `least` cells, a mark would say nothing.
    pub(super) fn add(
        &mut self,
        name: &str,
        values: impl IntoIterator<Item = i64>,
        cells: Vec<Cell>,
        least: usize,
    ) {
        if cells.len() >= least {
            self.draft.marks.push(Mark::new(name, values, vec![cells]));
        }
    }

    fn read_lines(&mut self, json: &Json, key: &str, name: &str, value: Option<i64>) -> Outcome {
        for line in self.list(json, key)? {
            self.add(name, value, self.cells(line, key)?, 2);
        }
        Ok(())
    }

    /// Each is a mask, with a bit for each digit.
    fn digit_groups(&self, json: &Json) -> Result<Vec<Vec<i64>>, Diagnostic> {
        let digits = |mask: &Json| {
            let mask = mask.as_u64()?;
            Some(Vec::from_iter((0..64).filter(|bit| mask >> bit & 1 == 1)))
                .filter(|it| !it.is_empty())
        };
        let groups: Option<_> = self.list(json, "groups")?.iter().map(digits).collect();
        groups.ok_or_else(|| self.damaged("groups"))
    }

    fn read_group_lines(&mut self, json: &Json) -> Outcome {
        let (mut groups, digits) = (self.digit_groups(json)?, self.draft.digits());
        groups.order_by(Ord::cmp);
        let (count, mut all) = (groups.len(), groups.concat());
        all.order_by(Ord::cmp);
        let is_modular =
            |group: &Vec<i64>| group.iter().all(|it| (it - group[0]) % count as i64 == 0);
        if !all.iter().copied().eq(digits) {
            let lines = self.list(json, "lines")?.iter().map(|line| self.cells(line, "lines"));
            for line in lines.collect::<Result<Vec<_>, _>>()? {
                let what = format!(
                    "a line with the groups {}, which don't divide up the digits",
                    in_words(&groups)
                );
                self.draft.unread.push(format!("{what}, through {}", names(&line)));
            }
            Ok(())
        } else if groups == [[1, 2, 3], [4, 5, 6], [7, 8, 9]] {
            self.read_lines(json, "lines", "entropic", None)
        } else if groups.iter().all(is_modular)
            && groups.iter().zip(&all).all(|(it, first)| it[0] == *first)
        {
            self.read_lines(json, "lines", "modular", Some(count as i64).filter(|&it| it != 3))
        } else {
            let name = format!("group_line_{}", self.draft.rules.len() + 1);
            self.draft.rules.push(format!(
                "mark {name}(line)\n  rule \"Any {count} cells in a row on this line hold one each of {}\"\n    \
                 every part in stretches(line, min({count}, count(line))), kind in {groups:?}:\n      \
                 count(part where digit in kind) <= 1\n  draw thick line orange",
                in_words(&groups)
            ));
            self.read_lines(json, "lines", &name, None)
        }
    }

    fn read_cage(&mut self, cage: &Json, is_look_and_say: bool) -> Outcome {
        let cells = self.cells(&cage["cells"], "cages")?;
        let label = if is_blank(&cage["value"]) { String::new() } else { shown(&cage["value"]) };
        let said: Option<Vec<_>> = label.chars().map(|it| it.to_digit(10).map(i64::from)).collect();
        match (said, is_look_and_say) {
            (Some(said), true) if said.is_empty() => {}
            (Some(said), true) if said.len() % 2 == 0 => self.add("look_and_say", said, cells, 1),
            (Some(said), false) if said.len() < 12 => {
                self.add("cage", label.parse().ok().filter(|&it| it != 0), cells, 1)
            }
            _ => self.draft.unread.push(format!("a cage labelled {label} at {}", names(&cells))),
        }
        Ok(())
    }

    /// A group is not a copy, but the cells of all copies that hold one digit.
    fn read_clones(&mut self, json: &Json) -> Outcome {
        for group in self.list(json, "groups")? {
            let cells = self.cells(group, "groups")?;
            if cells.len() > 1 {
                let copies = cells.into_iter().map(|cell| vec![cell]).collect();
                self.draft.marks.push(Mark::new("clone", [], copies));
            }
        }
        Ok(())
    }

    fn read_quadruple(&mut self, clue: &Json) -> Outcome {
        let corner =
            usize::try_from(self.number(clue, "corner")?).map_err(|_| self.damaged("corner"))?;
        let (row, column) = (corner / (self.draft.width + 1), corner % (self.draft.width + 1));
        let mut cells =
            vec![(row, column), (row, column + 1), (row + 1, column), (row + 1, column + 1)];
        cells.retain(|&cell| self.draft.has_cell(cell));
        let digits: Option<Vec<_>> = self.list(clue, "digits")?.iter().map(integer).collect();
        let digits = digits.filter(|_| !cells.is_empty()).ok_or_else(|| self.damaged("corner"))?;
        if !digits.is_empty() {
            self.add("quadruple", digits, cells, 1);
        }
        Ok(())
    }

    fn read_arrow(&mut self, arrow: &Json) -> Outcome {
        let mut groups = vec![self.cells(&arrow["bulbCells"], "bulbCells")?];
        for line in items(&arrow["arrows"]) {
            let line = self.cells(line, "arrows")?;
            groups.extend(line.get(1..).filter(|shaft| !shaft.is_empty()).map(Vec::from));
        }
        if groups[0].is_empty() {
            return Err(self.damaged("bulbCells"));
        } else if groups.len() == 1 {
            self.draft.unread.push(format!("a bulb with no arrow at {}", names(&groups[0])));
            return Ok(());
        } else if !groups[0].is_sorted() {
            groups[0].order_by(Ord::cmp);
            self.draft
                .add_guess(&format!("the pill at {} reads from the top left", names(&groups[0])));
        }
        self.draft.marks.push(Mark::new("arrow", [], groups));
        Ok(())
    }

    fn read_outside(&mut self, kind: i64, clue: &Json) -> Outcome {
        if is_blank(&clue["value"]) || self.is_first_version && kind != 501 && clue["value"] == 0 {
            return Ok(());
        }
        let (height, width) = (self.draft.height, self.draft.width);
        let id = usize::try_from(self.number(clue, "outerCell")?)
            .map_err(|_| self.damaged("outerCell"))?;
        let (row, column) = (id / (width + 2), id % (width + 2));
        let inwards = |at: usize, end: usize| isize::from(at == 0) - isize::from(at > end);
        let (mut down, mut right) = (inwards(row, height), inwards(column, width));
        if kind == 500 {
            let slope = if self.number(clue, "diagonal")? == 1 { -1 } else { 1 };
            (down, right) = if down != 0 { (down, down * slope) } else { (right * slope, right) };
        }
        let first = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
        if !self.draft.has_cell(first)
            || self.draft.has_cell((row, column))
            || kind != 500 && down * right != 0
        {
            return Err(self.damaged("outerCell"));
        }
        let name = ["little_killer", "sandwich", "x_sum", "skyscraper", "numbered_room"]
            [kind as usize - 500];
        let cells = if kind == 500 { vec![(row, column), first] } else { vec![(row, column)] };
        self.add(name, [self.number(clue, "value")?], cells, 1);
        Ok(())
    }
}

/// `1 2 3; 4 5 6`
fn in_words(groups: &[Vec<i64>]) -> String {
    let group = |group: &Vec<i64>| Vec::from_iter(group.iter().map(i64::to_string)).join(" ");
    Vec::from_iter(groups.iter().map(group)).join("; ")
}
