//! The forms of lines that run through cells: thermometers, arrows, lines between rings, and others.

use puz_language::grid::Spot;
use rustc_hash::FxHashMap;

use super::super::figures::Figures;
use super::Sighting;
use crate::draft::{Cell, Draft, joined};
use crate::grouping::grouped;
use crate::paint::Paint;
use crate::sketch::{Shape, Stroke, is_centred, on_board, touched, under};

type Line = Vec<Cell>;

/// For each group of strokes that look alike, the ways to see it, the likeliest first.
pub fn sightings(figures: &Figures, draft: &Draft) -> Vec<Vec<Sighting>> {
    let mut all = Vec::new();
    let mut looks = Vec::new();
    for (index, stroke) in figures.strokes.iter().enumerate() {
        if let Some(form) = diagonal(stroke, draft.width as f32) {
            let (clues, strokes) = (vec![Default::default()], vec![index]);
            all.push(vec![Sighting { form, clues, strokes, ..Sighting::default() }]);
        } else if let Some(line) = through_cells(stroke, draft) {
            let look = (!stroke.is_headed, &stroke.paint, (stroke.thickness * 32.0) as i32);
            looks.push((look, (index, line)));
        }
    }
    for ((is_plain, paint, _), alike) in grouped(looks) {
        let (strokes, lines): (Vec<usize>, Vec<Line>) = alike.into_iter().unzip();
        let group = Group { figures, draft, paint, lines };
        let mut seen = Vec::new();
        if is_plain {
            seen.extend(group.thermometers());
            seen.extend(group.between("ringed line", |it| is_ring(it) && it.width < 1.0));
            seen.extend(group.between("diamond line", |it| it.is_turned && !it.is_round));
        }
        seen.extend(group.arrows(!is_plain));
        if is_plain {
            seen.extend(group.plain());
        }
        let whole = |it| Sighting { paint: Some(paint.clone()), strokes: strokes.clone(), ..it };
        all.push(seen.into_iter().map(whole).collect());
    }
    all
}

fn diagonal(stroke: &Stroke, size: f32) -> Option<&'static str> {
    let [from, to] = stroke.points[..] else { return None };
    let is_corner = |at: Spot| [at.y, at.x].iter().all(|it| it.abs().min((it - size).abs()) < 0.1);
    let by = to - from;
    let is_diagonal = is_corner(from) && is_corner(to) && by.y.abs().min(by.x.abs()) > 0.5;
    is_diagonal.then_some(if by.y * by.x > 0.0 { "falling diagonal" } else { "rising diagonal" })
}

/// A line's cells, if it keeps to their centres. Its ends may stop at the rim of a ring.
fn through_cells(stroke: &Stroke, draft: &Draft) -> Option<Line> {
    let [first, inner @ .., last] = &stroke.points[..] else { return None };
    let is_inside =
        |end: &Spot| [end.y, end.x].iter().all(|at| (at - at.floor() - 0.5).abs() < 0.47);
    let is_long = stroke.points.iter().any(|&point| (point - *first).length() > 0.35);
    let is_centred_line =
        inner.iter().all(|&it| is_centred(it)) && is_inside(first) && is_inside(last);
    let line = on_board(&Some(stroke).filter(|_| is_long && is_centred_line)?.cells(), draft)?;
    let touch = |two: &[Cell]| two[0].0.abs_diff(two[1].0).max(two[0].1.abs_diff(two[1].1)) == 1;
    ((2..=2 * draft.width * draft.width).contains(&line.len()) && line.windows(2).all(touch))
        .then_some(line)
}

fn is_ring(shape: &Shape) -> bool {
    let is_hollow = shape
        .rim
        .as_ref()
        .is_some_and(|rim| shape.fill.as_ref().is_none_or(|fill| !fill.is_near(rim)));
    shape.is_round && is_hollow
}

struct Group<'a> {
    figures: &'a Figures,
    draft: &'a Draft,
    paint: &'a Paint,
    lines: Vec<Line>,
}

/// Large shapes by each of their cells: a shape's index, and all its cells.
type Heads = FxHashMap<Cell, (usize, Vec<Cell>)>;

impl Group<'_> {
    /// Shapes in the lines' own colour hide the others, so that a line can pass another's ring.
    fn heads(&self, is_head: &dyn Fn(&Shape) -> bool) -> Heads {
        let head = |(index, shape): (usize, &Shape)| {
            let is_large =
                shape.width.min(shape.height) >= 0.5 && shape.width.max(shape.height) < 6.0;
            let reach = Spot { x: shape.width.ceil() - 1.0, y: shape.height.ceil() - 1.0 } * 0.5;
            let points = vec![shape.centre - reach, shape.centre + reach];
            let fits = is_large
                && shape.text.is_empty()
                && is_head(shape)
                && points.iter().all(|&it| is_centred(it));
            let cells = Some(Stroke { points, ..Stroke::default() }).filter(|_| fits)?.cells();
            let is_own =
                [&shape.rim, &shape.fill].into_iter().flatten().any(|it| it.is_near(self.paint));
            Some((is_own, index, on_board(&cells, self.draft)?))
        };
        let mut heads = Vec::from_iter(self.figures.shapes.iter().enumerate().filter_map(head));
        heads.retain(|(.., cells)| self.lines.iter().flatten().any(|cell| cells.contains(cell)));
        let has_own = heads.iter().any(|(is_own, ..)| *is_own);
        let heads = heads.iter().filter(|(is_own, ..)| *is_own == has_own);
        heads
            .flat_map(|(_, index, cells)| cells.iter().map(|&cell| (cell, (*index, cells.clone()))))
            .collect()
    }

    /// The lines, cut at each head that they pass.
    fn pieces(&self, heads: &Heads) -> Vec<Line> {
        let mut pieces: Vec<Line> = Vec::new();
        for line in &self.lines {
            let mut start = 0;
            for at in
                (1..line.len()).filter(|&at| at + 1 == line.len() || heads.contains_key(&line[at]))
            {
                pieces.push(line[start..=at].into());
                start = at;
            }
        }
        pieces
    }

    /// Each line as it runs out from a head, by way of the line that it branches from.
    fn rooted(mut pieces: Vec<Line>, heads: &Heads, is_directed: bool) -> Option<Vec<Line>> {
        let mut rooted: Vec<Line> = Vec::new();
        for _ in 0..20 {
            let mut open = Vec::new();
            for piece in pieces {
                let stem = |piece: &Line| {
                    let of_branch = rooted.iter().find_map(|it| {
                        Some(it[..it.iter().position(|&cell| cell == piece[0])?].to_vec())
                    });
                    if heads.contains_key(&piece[0]) { Some(Vec::new()) } else { of_branch }
                };
                let turned = Line::from_iter(piece.iter().rev().copied());
                let (starts, ends) =
                    (heads.contains_key(&piece[0]), heads.contains_key(&turned[0]));
                if starts && ends && !is_directed {
                    return None;
                }
                let (one, other) =
                    if ends && !is_directed { (&turned, &piece) } else { (&piece, &turned) };
                let whole = |way: &Line| Some([stem(way)?, way.clone()].concat());
                match whole(one).or_else(|| whole(other).filter(|_| !is_directed)) {
                    Some(line) => rooted.push(line),
                    None => open.push(piece),
                }
            }
            pieces = open;
        }
        // A line that another continues is only the start of that one.
        let is_whole =
            |line: &&Line| !rooted.iter().any(|it| it.len() > line.len() && it.starts_with(line));
        pieces.is_empty().then(|| rooted.iter().filter(is_whole).cloned().collect())
    }

    fn sighting(form: &'static str, lines: Vec<Line>, heads: &Heads) -> Sighting {
        let ends = lines.iter().flat_map(|line| [line[0], line[line.len() - 1]]);
        let shapes = ends.filter_map(|end| Some(heads.get(&end)?.0)).collect();
        let clues = lines.into_iter().map(|line| (Vec::new(), vec![line])).collect();
        Sighting { form, clues, shapes, ..Sighting::default() }
    }

    fn thermometers(&self) -> Option<Sighting> {
        let is_own =
            |shape: &Shape| shape.fill.as_ref().is_some_and(|fill| fill.is_near(self.paint));
        let bulbs =
            self.heads(&|it| it.is_round && it.width <= 1.0 && it.height <= 1.0 && is_own(it));
        Some(Group::sighting(
            "bulb line",
            Group::rooted(self.pieces(&bulbs), &bulbs, false)?,
            &bulbs,
        ))
    }

    fn between(&self, form: &'static str, is_end: fn(&Shape) -> bool) -> Option<Sighting> {
        let ends = self.heads(&is_end);
        let pieces = self.pieces(&ends);
        let has_both =
            |line: &Line| ends.contains_key(&line[0]) && ends.contains_key(&line[line.len() - 1]);
        pieces.iter().all(has_both).then(|| Group::sighting(form, pieces, &ends))
    }

    fn arrows(&self, is_headed: bool) -> Option<Sighting> {
        let rings = self.heads(&is_ring);
        let mut sighting = Sighting { form: "arrow", ..Sighting::default() };
        for line in Group::rooted(self.lines.clone(), &rings, is_headed)? {
            let (ring, bulb) = &rings[&line[0]];
            let shaft =
                Line::from_iter(line.iter().copied().skip_while(|cell| bulb.contains(cell)));
            sighting.shapes.push(*ring);
            sighting
                .clues
                .push((Vec::new(), vec![bulb.clone(), Some(shaft).filter(|it| !it.is_empty())?]));
        }
        Some(sighting)
    }

    /// The lines as they are drawn. A stored solution may also bear out that those which touch are one.
    fn plain(&self) -> Vec<Sighting> {
        let mut drawn = Group::sighting("line", self.lines.clone(), &Heads::default());
        let is_on_a_line = |shape: &Shape| {
            let cell = on_board(&[under(shape.centre)], self.draft)
                .filter(|_| touched(shape.centre).len() == 1);
            cell.is_some_and(|cell| {
                self.lines.iter().any(|line| line.len() % 2 == 1 && line[line.len() / 2] == cell[0])
            })
        };
        // A zipper has a dot on its middle.
        let is_middle = |shape: &Shape| {
            shape.is_round
                && shape.width < 0.5
                && shape.text.is_empty()
                && shape.fill.as_ref().is_some_and(|fill| fill.is_near(self.paint))
                && is_on_a_line(shape)
        };
        drawn.shapes = (0..self.figures.shapes.len())
            .filter(|&at| is_middle(&self.figures.shapes[at]))
            .collect();
        let mut firsts = FxHashMap::default();
        let cells = self
            .lines
            .iter()
            .enumerate()
            .flat_map(|(at, line)| line.iter().map(move |cell| (cell, at)));
        let touching =
            Vec::from_iter(cells.map(|(cell, at)| (*firsts.entry(cell).or_insert(at), at)));
        // Groups are numbered in the order of their first lines.
        let mut merged: Vec<Line> = Vec::new();
        for (line, group) in
            self.lines.iter().zip(joined(self.lines.len(), &touching).into_iter().flatten())
        {
            merged.resize(merged.len().max(group + 1), Line::new());
            chain(&mut merged[group], line.clone());
        }
        if merged.len() == self.lines.len() || self.draft.solution.is_none() {
            return vec![drawn];
        }
        let clues = merged.into_iter().map(|line| (Vec::new(), vec![line])).collect();
        vec![drawn.clone(), Sighting { clues, ..drawn }]
    }
}

/// Joins a line to another end to end or, where it branches off, just adds its cells.
fn chain(whole: &mut Line, mut line: Line) {
    if whole.first().is_some_and(|it| *it == line[0] || Some(it) == line.last()) {
        whole.reverse();
    }
    if whole.last() == line.last() {
        line.reverse();
    }
    let is_continued = whole.last() == line.first();
    line.retain(|cell| is_continued || !whole.contains(cell));
    whole.extend(line.into_iter().skip(usize::from(is_continued)));
}
