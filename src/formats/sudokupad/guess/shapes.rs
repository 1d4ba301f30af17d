//! The forms of what stands in one place: dots, signs, shading, and numbers outside the grid.

use std::collections::BTreeMap;

use puz_base::source::Failure;
use puz_language::grid::Spot;
use rustc_hash::FxHashSet;

use super::{Guesser, Sighting};
use crate::draft::{Cell, joined};
use crate::grouping::{distinct, grouped};
use crate::paint::Paint;
use crate::sketch::{Shape, Stroke, is_centred, on_board, touched, under};

/// The sightings so far, by their form and colour.
#[derive(Default)]
struct Seen(BTreeMap<(&'static str, Option<Paint>), Sighting>);

impl Seen {
    fn of(&mut self, form: &'static str, paint: Option<&Paint>) -> &mut Sighting {
        let blank = Sighting { form, paint: paint.cloned(), ..Sighting::default() };
        self.0.entry((form, paint.cloned())).or_insert(blank)
    }
}

impl Guesser<'_> {
    pub(super) fn consider_shapes(&mut self) -> Result<(), Failure> {
        self.pass_over_houses();
        let mut seen = Seen::default();
        self.see_arrowheads(&mut seen);
        std::mem::take(&mut seen).0.into_values().try_for_each(|it| self.consider(&[it]))?;
        for index in self.open_shapes() {
            let shape = &self.figures.shapes[index];
            match on_board(&touched(shape.centre), self.draft).as_deref() {
                Some(&[cell]) => see_in_a_cell(index, shape, cell, &mut seen),
                Some(&[one, other]) => see_on_an_edge(index, shape, [one, other], &mut seen),
                Some(cells) => self.see_on_a_corner(index, cells, &mut seen),
                None => self.see_outside(index, &mut seen),
            };
        }
        for sighting in seen.0.into_values() {
            let mut ways = vec![sighting];
            if ways[0].form == "shading" {
                ways.extend(self.shaded_areas(&ways[0]));
            }
            self.consider(&ways)?;
        }
        Ok(())
    }

    fn open_shapes(&self) -> Vec<usize> {
        (0..self.used_shapes.len()).filter(|&at| !self.used_shapes[at]).collect()
    }

    /// The open shapes that lie within `reach` of a position.
    fn near(&self, spot: Spot, reach: f32) -> impl Iterator<Item = (usize, &Shape)> {
        let shapes = self.figures.shapes.iter().enumerate();
        shapes.filter(move |(at, shape)| {
            !self.used_shapes[*at] && (shape.centre - spot).length() < reach
        })
    }

    /// SudokuMaker shades a hidden cage with a square in each cell, and strips between them.
    fn pass_over_houses(&mut self) {
        let houses = self.draft.marks.iter().filter(|mark| mark.name == "extra_region");
        let houses = Vec::from_iter(houses.map(|mark| &mark.groups[0]));
        let mut painted = Vec::new();
        for (index, shape) in self.figures.shapes.iter().enumerate() {
            if let (Some(paint), false, "", Some(&[cell])) = (
                &shape.fill,
                shape.is_round,
                &*shape.text,
                on_board(&[under(shape.centre)], self.draft).as_deref(),
            ) {
                painted.push((paint, (cell, index)));
            }
        }
        for (_, alike) in grouped(painted) {
            let (cells, shapes): (FxHashSet<Cell>, Vec<usize>) = alike.into_iter().unzip();
            let covered =
                houses.iter().filter(|house| house.iter().all(|cell| cells.contains(cell)));
            if FxHashSet::from_iter(covered.flat_map(|house| house.iter().copied())) == cells {
                shapes.into_iter().for_each(|at| self.used_shapes[at] = true);
            }
        }
    }

    /// Heads at the sides of a cell mark a maximum or a minimum, and one across a side is a sign.
    fn see_arrowheads(&self, seen: &mut Seen) {
        let mut extremes: BTreeMap<Cell, (&'static str, Vec<Cell>)> = BTreeMap::new();
        for (index, stroke) in
            self.figures.strokes.iter().enumerate().filter(|(at, _)| !self.used_strokes[*at])
        {
            let Some((tip, way)) = arrowhead(stroke) else { continue };
            let base = stroke.points[0];
            let sighting = match on_board(&[under(base), under(tip)], self.draft).as_deref() {
                Some(&[larger, smaller]) if larger != smaller => {
                    let sighting = seen.of("sign", None);
                    sighting.clues.push((Vec::new(), vec![vec![larger, smaller]]));
                    sighting
                }
                Some(&[cell, _]) if !is_centred(tip) => {
                    let outward = tip - Spot { y: cell.0 as f32 - 0.5, x: cell.1 as f32 - 0.5 };
                    if outward.unit().dot(way).abs() < 0.95 {
                        continue;
                    }
                    let form = if outward.dot(way) > 0.0 {
                        "outward arrowheads"
                    } else {
                        "inward arrowheads"
                    };
                    let beyond = on_board(&[under(tip + outward.unit() * 0.6)], self.draft);
                    extremes
                        .entry(cell)
                        .or_insert((form, Vec::new()))
                        .1
                        .extend(beyond.into_iter().flatten());
                    seen.of(form, None)
                }
                _ => continue,
            };
            sighting.strokes.push(index);
        }
        // No head points at a neighbour of the same kind, so a cell amid its like has none.
        for index in self.open_shapes() {
            let shape = &self.figures.shapes[index];
            let Some(&[cell]) = on_board(&touched(shape.centre), self.draft).as_deref() else {
                continue;
            };
            let spares_it = |(other, (_, faced)): &(&Cell, &(&str, Vec<Cell>))| {
                other.0.abs_diff(cell.0) + other.1.abs_diff(cell.1) == 1 && !faced.contains(&cell)
            };
            let form = extremes
                .get(&cell)
                .or_else(|| Some(extremes.iter().find(spares_it)?.1))
                .map(|it| it.0);
            if let Some(form) = form.filter(|_| is_shading(shape)) {
                extremes.entry(cell).or_insert((form, Vec::new()));
                seen.of(form, None).shapes.push(index);
            }
        }
        for (cell, (form, _)) in extremes {
            add_cell(seen.of(form, None), cell);
        }
    }

    fn see_on_a_corner(&self, index: usize, cells: &[Cell], seen: &mut Seen) -> Option<()> {
        let ring = Some(&self.figures.shapes[index])
            .filter(|it| it.is_round && it.width >= 0.4 && it.rim.is_some())?;
        let parts = Vec::from_iter(self.near(ring.centre, 0.3));
        let text = String::from_iter(parts.iter().map(|(_, shape)| format!("{} ", shape.text)));
        let digits: Option<Vec<i64>> = match self.draft.width {
            ..10 => text
                .chars()
                .filter(|it| !it.is_whitespace() && *it != ',')
                .map(|it| it.to_digit(10).map(i64::from))
                .collect(),
            _ => text.split_whitespace().map(|it| it.parse().ok()).collect(),
        };
        let digits = digits.filter(|it| (1..=4).contains(&it.len()))?;
        let sighting = seen.of("corner circle", None);
        sighting.clues.push((digits, vec![cells.into()]));
        sighting.shapes.extend(parts.iter().map(|(at, _)| at));
        Some(())
    }

    fn see_outside(&self, index: usize, seen: &mut Seen) -> Option<()> {
        let shape = &self.figures.shapes[index];
        let value = shape.text.trim().parse::<u32>().ok()?.into();
        let (row, column) = under(shape.centre);
        let ring = 0..=self.draft.width as i64 + 1;
        let cell = (ring.contains(&row) && ring.contains(&column))
            .then_some((row as usize, column as usize))?;
        let points_from_it = |(_, stroke): &(usize, &Stroke)| {
            stroke.is_headed && stroke.points.len() == 2 && under(stroke.points[0]) == (row, column)
        };
        let sighting = if let Some((at, arrow)) =
            self.figures.strokes.iter().enumerate().find(points_from_it)
        {
            let way = (arrow.points[1] - arrow.points[0]).unit();
            let first = on_board(
                &[(row + way.y.round() as i64, column + way.x.round() as i64)],
                self.draft,
            )?;
            let sighting = seen.of("outside arrow", None);
            sighting.clues.push((vec![value], vec![vec![cell, first[0]]]));
            sighting.strokes.push(at);
            sighting
        } else {
            let frame =
                self.near(shape.centre, 0.2).find(|(_, it)| matches!(it.text.trim(), "◯" | "▯"));
            let form = match frame.map(|(_, frame)| frame.text.trim()) {
                Some("◯") => "circled outside number",
                Some(_) => "boxed outside number",
                None => "outside number",
            };
            let sighting = seen.of(form, None);
            sighting.clues.push((vec![value], vec![vec![cell]]));
            sighting.shapes.extend(frame.map(|(at, _)| at));
            sighting
        };
        sighting.shapes.push(index);
        Some(())
    }

    /// Shaded cells as the areas that they form: each by itself, or all as copies of one another.
    fn shaded_areas(&self, shading: &Sighting) -> [Sighting; 2] {
        let cells = distinct(shading.clues[0].1[0].clone());
        let beside = |&(row, column): &Cell| {
            [(row + 1, column), (row, column + 1)].map(|it| ((row, column), it))
        };
        let pairs = cells.iter().flat_map(beside).filter(|(_, other)| cells.contains(other));
        let pairs = pairs.map(|(one, other)| (self.draft.index(one), self.draft.index(other)));
        let mut areas = self.draft.areas(&joined(self.draft.width.pow(2), &Vec::from_iter(pairs)));
        areas.retain(|area| cells.contains(&area[0]));
        let mut copies = Vec::new();
        for area in &areas {
            let shape = area.iter().map(|it| (it.0 - area[0].0, it.1.wrapping_sub(area[0].1)));
            copies.push((Vec::from_iter(shape), area.clone()));
        }
        if cells.len() == self.draft.width {
            areas = vec![cells];
        }
        let apart = areas.into_iter().map(|area| (Vec::new(), vec![area])).collect();
        let alike = grouped(copies).into_iter().map(|(_, areas)| (Vec::new(), areas)).collect();
        [("shaded areas", alike), ("shaded area", apart)].map(|(form, clues)| Sighting {
            form,
            clues,
            ..shading.clone()
        })
    }
}

/// The tip of a small V, and the way that it points.
fn arrowhead(stroke: &Stroke) -> Option<(Spot, Spot)> {
    let [one, tip, other] = stroke.points[..] else { return None };
    let (first, second) = ((tip - one).length(), (tip - other).length());
    let way = (tip * 2.0 - one - other).unit();
    let is_straight = way.x.abs().max(way.y.abs()) > 0.95;
    (first < 0.5 && (first - second).abs() < 0.05 && is_straight).then_some((tip, way))
}

fn is_shading(shape: &Shape) -> bool {
    !shape.is_round
        && shape.fill.is_some()
        && [shape.width, shape.height].iter().all(|it| (it - 1.0).abs() < 0.08)
}

/// Adds a cell to the one mark of a sighting.
fn add_cell(sighting: &mut Sighting, cell: Cell) {
    sighting.clues.resize(1, (Vec::new(), vec![Vec::new()]));
    sighting.clues[0].1[0].push(cell);
}

fn see_in_a_cell(index: usize, shape: &Shape, cell: Cell, seen: &mut Seen) -> Option<()> {
    let paint = shape
        .fill
        .as_ref()
        .filter(|it| it.name() != "white" && shape.text.is_empty() && is_centred(shape.centre))?;
    let form = match (shape.is_round, shape.is_turned) {
        _ if is_shading(shape) => "shading",
        _ if !(0.5..0.95).contains(&shape.width) || (shape.width - shape.height).abs() > 0.05 => {
            return None;
        }
        (true, _) => "disc",
        (false, false) => "square",
        (false, true) => return None,
    };
    let sighting = seen.of(form, Some(paint));
    add_cell(sighting, cell);
    sighting.shapes.push(index);
    Some(())
}

fn see_on_an_edge(
    index: usize,
    shape: &Shape,
    [one, other]: [Cell; 2],
    seen: &mut Seen,
) -> Option<()> {
    let is_dot = shape.is_round && shape.width.max(shape.height) <= 0.5;
    let has_rim = shape.rim.as_ref().is_some_and(|rim| rim.name() != "white");
    let (text, is_level) = (shape.text.trim(), one.0 == other.0);
    let (form, cells) = match (text, shape.fill.as_ref().map(Paint::name)) {
        ("X" | "x", _) => ("x", [one, other]),
        ("V", _) => ("v", [one, other]),
        (">", _) if is_level => ("sign", [one, other]),
        ("<", _) if is_level => ("sign", [other, one]),
        ("∨" | "˅", _) if !is_level => ("sign", [one, other]),
        ("^" | "∧" | "˄", _) if !is_level => ("sign", [other, one]),
        _ if !is_dot || !text.is_empty() && text.parse::<u8>().is_err() => return None,
        (_, Some("black")) => ("black dot", [one, other]),
        (_, Some("white")) if has_rim => ("white dot", [one, other]),
        _ => return None,
    };
    let sighting = seen.of(form, None);
    sighting.clues.push((text.parse().into_iter().collect(), vec![cells.into()]));
    sighting.shapes.push(index);
    Some(())
}
