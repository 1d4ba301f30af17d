//! Finds the marks of a drawing, by putting each kind on the cells of a figure and drawing it.

use std::collections::BTreeSet;

use puz_base::ordering::Order;
use puz_base::source::{Failure, Span};
use puz_language::board::{List, Mark, Place, Value};
use puz_language::eval::Evaluator;
use puz_language::grid::Point;
use puz_language::program::{ClueSite, MarkArgument, MarkKindId, PlaceKind};
use puz_render::{Glyph, Item};
use rustc_hash::FxHashMap;

use super::drawing::{Course, Path, around, is_centre};
use super::look::{self, Atom, Look, colour_name, way};
use super::probe;
use super::read::{Reader, cell_of};
use crate::draft;
use crate::grouping::distinct;

/// Some cells that a mark may stand on.
struct Site<'p> {
    cells: Vec<Point>,
    /// What is drawn along them or round them, if anything.
    path: Option<&'p Path>,
    /// The points whose numbers may be the mark's values.
    labels: Vec<Point>,
}

struct Fit {
    kind: MarkKindId,
    cells: Vec<Point>,
    values: Vec<i64>,
    distance: u32,
    /// The atoms that it accounts for.
    taken: Vec<(Point, Atom)>,
}

/// For each kind of figure, the marks that have fitted one. No other is tried on the next.
type Memory = FxHashMap<String, Vec<MarkKindId>>;

impl Reader<'_> {
    pub fn read_paths(&mut self) -> Result<(), Failure> {
        let (mut memory, mut taken) = (Memory::default(), Vec::new());
        for path in std::mem::take(&mut self.drawing.paths) {
            let cells = path.points.clone();
            let is_proper = path.is_whole && cells.iter().all(|&cell| self.is_on_board(cell));
            let (labels, ends) = match path.course {
                Course::Cage => (cells.clone(), vec![cells[0]]),
                _ => {
                    (vec![cells[0], cells[cells.len() - 1]], vec![cells[0], cells[cells.len() - 1]])
                }
            };
            let key = format!(
                "{:?} {} {} {} {}",
                path.course,
                path.colour,
                path.is_thick,
                cells.len().min(3),
                self.key(&ends)
            );
            let site = Site { cells, path: Some(&path), labels };
            match if is_proper { self.best_fit(&site, key, &mut memory)? } else { None } {
                Some(atoms) => taken.extend(atoms),
                None => self.drawing.paths.push(path),
            }
        }
        // Several lines may start in one circle, so none is removed until all are read.
        self.remove(taken);
        Ok(())
    }

    /// Reads marks on areas of one fill, and then at single points.
    pub fn read_marks(&mut self, points: &[Point]) -> Result<(), Failure> {
        let (mut memory, mut done) = (Memory::default(), BTreeSet::new());
        for &point in points
            .iter()
            .filter(|_| !self.probe.puzzle.program.mark_kinds.is_empty())
            .collect::<Vec<_>>()
        {
            let mut sites = Vec::new();
            let area = self.filled_area(point, &mut done);
            sites.extend((area.len() > 1).then_some(area));
            let mut cells = around(point);
            if cells.len() > 1 {
                cells.retain(|&cell| self.is_on_board(cell));
            }
            let beyond = self.drawing.looks[&point].iter().find_map(|atom| match atom {
                Atom::Shape { form: "arrow", toward: Some(way), .. } => Some(point.toward(*way, 2)),
                _ => None,
            });
            sites.extend(
                beyond
                    .filter(|_| is_centre(point) && !self.is_on_board(point))
                    .map(|first| vec![point, first]),
            );
            sites.push(cells);
            for cells in sites.into_iter().filter(|cells| !cells.is_empty()) {
                let outside = cells.iter().filter(|&&cell| !self.is_on_board(cell)).count();
                let key = format!("{} {outside} {}", cells.len(), self.key(&[point]));
                if !self.drawing.looks[&point].is_empty()
                    && let Some(atoms) = self.best_fit(
                        &Site { cells, path: None, labels: vec![point] },
                        key,
                        &mut memory,
                    )?
                {
                    self.remove(atoms);
                }
            }
        }
        Ok(())
    }

    /// The cells that have one fill and hang together with this one, unless they are `done`.
    fn filled_area(&self, start: Point, done: &mut BTreeSet<Point>) -> Vec<Point> {
        let fill = |cell: Point| {
            self.drawing.looks.get(&cell)?.iter().find(|atom| matches!(atom, Atom::Fill(_)))
        };
        let (mut area, mut open) = (Vec::new(), Vec::from_iter(fill(start).map(|_| start)));
        while let Some(cell) = open.pop() {
            if self.is_on_board(cell) && fill(cell) == fill(start) && done.insert(cell) {
                area.push(cell);
                open.extend((0..4).map(|side| cell.toward(way(2 * side), 2)));
            }
        }
        area.order_by(Ord::cmp);
        area
    }

    /// What stands at some points, apart from the values of its numbers.
    fn key(&self, points: &[Point]) -> String {
        let words = |point: &Point| {
            self.drawing.looks.get(point).map(|look| look::words(look)).unwrap_or_default()
        };
        Vec::from_iter(points.iter().map(words))
            .join(";")
            .replace(|it: char| it.is_ascii_digit(), "0")
    }

    fn remove(&mut self, atoms: Vec<(Point, Atom)>) {
        for (point, atom) in atoms {
            self.drawing.looks.entry(point).or_default().retain(|other| *other != atom);
        }
    }

    /// Adds the mark that accounts for most of a site, and gives the atoms that it does.
    fn best_fit(
        &mut self,
        site: &Site,
        key: String,
        memory: &mut Memory,
    ) -> Result<Option<Vec<(Point, Atom)>>, Failure> {
        let all =
            || (0..self.probe.puzzle.program.mark_kinds.len() as u32).map(MarkKindId).collect();
        let kinds = memory.get(&key).cloned().unwrap_or_else(all);
        let numbers = self.numbers(site);
        let turned = Vec::from_iter(site.cells.iter().rev().copied());
        let may_turn = site.path.map_or(site.cells.len() == 2, |path| path.course == Course::Line);
        let mut fits = Vec::new();
        for kind in kinds {
            for cells in [&site.cells, &turned].into_iter().take(1 + usize::from(may_turn)) {
                for values in
                    [&numbers[..], &[]].into_iter().take(1 + usize::from(!numbers.is_empty()))
                {
                    let Some(arguments) = self.arguments(kind, cells, values) else { continue };
                    let items = self.probe.mark(Mark { kind, arguments, span: Span::default() })?;
                    let fit = items.and_then(|items| self.compare(&items, site.path));
                    fits.extend(fit.map(|(distance, taken)| Fit {
                        kind,
                        cells: cells.clone(),
                        values: values.into(),
                        distance,
                        taken,
                    }));
                }
            }
        }
        let mut fitting = Vec::from_iter(fits.iter().map(|fit| fit.kind));
        fitting.dedup();
        memory.entry(key).or_insert(fitting);
        let program = &self.probe.puzzle.program;
        let name = |fit: &Fit| &program.mark_kinds[fit.kind.index()].name;
        let is_own = |fit: &Fit| {
            program.declarations.is_users(program.declarations.mark(fit.kind).statement)
        };
        let is_sure = |fit: &Fit| {
            is_own(fit)
                || self.legend.sure_marks.is_empty()
                || self.legend.sure_marks.contains(name(fit))
        };
        let rank = |fit: &Fit| {
            (std::cmp::Reverse(fit.taken.len()), fit.distance, !is_own(fit), !is_sure(fit))
        };
        fits.order_by_key(|fit| (rank(fit), program.declarations.mark(fit.kind).statement));
        let Some(best) = fits.first() else { return Ok(None) };
        let is_tied = fits.iter().any(|other| other.kind != best.kind && rank(other) == rank(best));
        let guess =
            format!("a guess that nothing confirms: what looks like a `{}` is one", name(best));
        if (is_tied || best.distance > 1 || !is_sure(best)) && !self.draft.unread.contains(&guess) {
            self.draft.unread.push(guess);
        }
        let cells = best.cells.iter().map(|&cell| cell_of(cell)).collect();
        self.draft.marks.push(draft::Mark::new(
            name(best),
            best.values.iter().copied(),
            vec![cells],
        ));
        Ok(Some(best.taken.clone()))
    }

    /// The numbers at a site. One in the middle of a cell is the cell's own, if cells have clues.
    fn numbers(&self, site: &Site) -> Vec<i64> {
        let has_clues =
            self.program.clue_patterns.iter().any(|it| it.sites.contains(&ClueSite::Cells));
        let labels = distinct(site.labels.clone());
        let atoms = labels.iter().flat_map(|point| {
            self.drawing.looks.get(point).into_iter().flatten().map(move |it| (*point, it))
        });
        let texts = atoms.filter_map(|(point, atom)| match atom {
            Atom::Text("", _) if has_clues && self.is_on_board(point) => None,
            Atom::Text(_, text) => Some(text),
            _ => None,
        });
        texts
            .flat_map(|text| look::numbers(text))
            .filter_map(|number| number.parse().ok())
            .collect()
    }

    /// What each parameter of a mark gets, if they take all the cells and all the values.
    fn arguments(&self, kind: MarkKindId, cells: &[Point], values: &[i64]) -> Option<Vec<Value>> {
        let (program, board) = (&self.probe.puzzle.program, &self.probe.puzzle.board);
        let place = |cell: &Point| Place { y: cell.y, x: cell.x, kind: PlaceKind::Cell };
        let is_close = |cell: &&Point| {
            !self.is_on_board(**cell) && (0..8).any(|at| self.is_on_board(cell.toward(way(at), 2)))
        };
        let (mut cells, mut values) =
            (cells.iter(), values.iter().map(|&value| Value::Number(value)));
        let mut arguments = Vec::new();
        for parameter in &program.mark_kinds[kind.index()].parameters {
            let mut rest = || {
                let places: Option<List> = cells
                    .by_ref()
                    .map(|cell| self.is_on_board(*cell).then(|| place(cell)))
                    .collect();
                places.filter(|it| !it.is_empty()).map(Value::List)
            };
            let given = match parameter.takes {
                MarkArgument::Number => values.next(),
                MarkArgument::Numbers => Some(List::from_iter(values.by_ref()))
                    .filter(|it| !it.is_empty())
                    .map(Value::List),
                MarkArgument::Word => None,
                MarkArgument::Cells => Some(rest()?),
                MarkArgument::Groups => Some(Value::List(vec![rest()?].into())),
                MarkArgument::Cell => {
                    Some(Value::Place(place(cells.next().filter(|it| self.is_on_board(**it))?)))
                }
                MarkArgument::Outside => Some(Value::Place(place(cells.next().filter(is_close)?))),
                MarkArgument::Side => {
                    let cell = cells.next().filter(is_close)?;
                    Some(Value::Place(
                        board
                            .places(PlaceKind::Side)
                            .places()
                            .find(|&it| board.point(it) == *cell)?,
                    ))
                }
            };
            arguments.push(match (given, &parameter.default) {
                (Some(value), _) => value,
                (None, Some(default)) => {
                    Evaluator::new(program, board, self.probe.budget).evaluate(default, &[]).ok()?
                }
                (None, None) => parameter.optional.then_some(Value::Absent)?,
            });
        }
        (cells.next().is_none() && values.next().is_none()).then_some(arguments)
    }

    /// How far a mark's items are from the drawing, and what they account for, if all are in it.
    fn compare(&self, items: &[Item], path: Option<&Path>) -> Option<(u32, Vec<(Point, Atom)>)> {
        let (mut distance, mut is_followed) = (0, false);
        for item in items.iter().filter(|item| look::of_item(item).is_none()) {
            let (course, usual) = match &item.glyph {
                Glyph::Line { through, .. } if through.len() < 2 => continue,
                Glyph::Line { through, headed } => {
                    let points = &path?.points;
                    let is_along =
                        through == points || !headed && through.iter().eq(points.iter().rev());
                    (
                        is_along.then_some(if *headed { Course::Arrow } else { Course::Line })?,
                        "black",
                    )
                }
                Glyph::Outline(cells) if cells.len() == path?.points.len() => {
                    (Course::Cage, "black")
                }
                _ => return None,
            };
            let path = path.filter(|path| path.course == course)?;
            let is_other_weight = course == Course::Line && item.pen.style.thick != path.is_thick;
            distance += 2 * u32::from(item.pen.colour.map_or(usual, colour_name) != path.colour)
                + u32::from(is_other_weight);
            is_followed = true;
        }
        let mut taken = Vec::new();
        for (point, expected) in probe::looks(items) {
            let mut seen: Look = self.drawing.looks.get(&point).cloned().unwrap_or_default();
            let before = seen.clone();
            for atom in &expected {
                distance = distance.max(look::take_nearest(atom, &mut seen, false)?);
            }
            taken.extend(
                before.into_iter().filter(|atom| !seen.contains(atom)).map(|atom| (point, atom)),
            );
        }
        (if path.is_some() { is_followed } else { !taken.is_empty() }).then_some((distance, taken))
    }
}
