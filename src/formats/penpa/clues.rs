//! Finds the token of each look, by drawing the tokens that it might be and taking the nearest.

use std::collections::BTreeMap;

use puz_base::ordering::Order;
use puz_base::source::Failure;
use puz_language::board::{Direction, Place, Value};
use puz_language::grid::Point;
use puz_language::program::{ClueSite, FieldContent, PatternPart, PlaceKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::drawing::{GAP, around, is_centre};
use super::look::{self, Atom, Look};
use super::read::{Reader, cell_of};

/// More tokens than this are not tried for one pattern.
const MOST_CANDIDATES: usize = 200;

/// The nearest clue to a look.
#[derive(Clone)]
struct Match {
    token: String,
    distance: u32,
    /// How the genre draws it.
    expected: Look,
}

/// A look without what varies from clue to clue, which is what is written.
fn skeleton(look: &[Atom]) -> Look {
    let is_alone = look::texts(look).count() == 1;
    let bone = |atom: &Atom| match atom {
        Atom::Text(position, _) => is_alone.then(|| Atom::Text(position, String::new())),
        Atom::Shape { form: "arrow", .. } | Atom::Framed => None,
        other => Some(other.clone()),
    };
    look.iter().filter_map(bone).collect()
}

impl Reader<'_> {
    /// Gathers what stands beyond each side of the board into one list, at the side's own point.
    pub fn read_margin(&mut self) {
        let board = &self.probe.puzzle.board;
        let has_site = |site| self.program.clue_patterns.iter().any(|it| it.sites.contains(&site));
        let mut stacks: BTreeMap<Point, BTreeMap<Point, String>> = BTreeMap::new();
        let (bottom, right) = (2 * self.draft.height as i32 + 1, 2 * self.draft.width as i32 + 1);
        self.drawing.looks.retain(|&point, look| {
            let Some(outward) = board.outward(point).filter(|_| is_centre(point)) else {
                return true;
            };
            let mut side = Point { y: point.y.clamp(-1, bottom), x: point.x.clamp(-1, right) };
            let site = match (outward.down, outward.right) {
                (1, _) if self.legend.joins_sides => (side.y = -1, ClueSite::Top).1,
                (_, 1) if self.legend.joins_sides => (side.x = -1, ClueSite::Left).1,
                (-1, _) => ClueSite::Top,
                (1, _) => ClueSite::Bottom,
                (_, -1) => ClueSite::Left,
                _ => ClueSite::Right,
            };
            let is_ruling = |atom: &Atom| {
                matches!(atom, Atom::Shape { form: "diagonal", .. } | Atom::Fill("black" | "grey"))
            };
            let content = Vec::from_iter(look.iter().filter(|atom| !is_ruling(atom)));
            match content[..] {
                _ if !has_site(site) => return true,
                [Atom::Text(_, text)] => {
                    _ = stacks.entry(side).or_default().insert(point, text.clone())
                }
                [] => {}
                _ => return true,
            }
            false
        });
        // Where the clues stand in two rows, one that is left out is withheld.
        let mut depths: [Vec<i32>; 2] = Default::default();
        let depth = |side: &Point, point: &Point| if side.y < 0 { point.y } else { point.x };
        for (side, stack) in stacks.iter().filter(|_| self.legend.joins_sides) {
            let depths = &mut depths[usize::from(side.y < 0)];
            depths.extend(stack.keys().map(|point| depth(side, point)));
            depths.order_by(Ord::cmp);
            depths.dedup();
        }
        for (side, stack) in stacks {
            let at = |sought: &i32| {
                stack
                    .iter()
                    .find(|(point, _)| depth(&side, point) == *sought)
                    .map_or("", |it| it.1.trim_matches('?'))
            };
            let words = match self.legend.joins_sides {
                true => Vec::from_iter(depths[usize::from(side.y < 0)].iter().map(at)),
                false => stack.values().map(String::as_str).collect(),
            };
            self.drawing.looks.entry(side).or_default().push(Atom::Text("", words.join(",")));
        }
    }

    /// An arrow across the frame speaks of the side that it enters or leaves by.
    pub fn read_doors(&mut self) {
        let mut doors = Vec::new();
        for (&edge, look) in
            self.drawing.looks.iter().filter(|(point, _)| around(**point).len() == 2)
        {
            let [Atom::Shape { form: "arrow", toward: Some(way), .. }] = look[..] else { continue };
            let (behind, ahead) = (edge.toward(way, -1), edge.toward(way, 1));
            match (self.is_on_board(behind), self.is_on_board(ahead)) {
                (false, true) => doors.push((edge, behind, "arrow inward")),
                (true, false) => doors.push((edge, ahead, "arrow outward")),
                _ => {}
            }
        }
        for (edge, side, words) in doors {
            self.drawing.looks.remove(&edge);
            self.drawing.looks.entry(side).or_default().push(Atom::Other(words.into()));
        }
    }

    /// Where the lines of the grid are themselves the clues, gives each that is left its token.
    pub fn read_ruling(&mut self) {
        let Some(token) = &self.legend.ruling else { return };
        let (board, gap) = (&self.probe.puzzle.board, [Atom::Other(GAP.into())]);
        for edge in board.all(PlaceKind::Edge) {
            let point = board.point(edge);
            let regions = Vec::from_iter(
                board.around(edge, PlaceKind::Cell).iter().map(|&cell| board.region_at(cell)),
            );
            if self.drawing.looks.get(&point).is_some_and(|look| look[..] == gap) {
                self.drawing.looks.remove(&point);
            } else if board.regions.is_empty() || regions.len() == 2 && regions[0] == regions[1] {
                self.draft.put_clue(ClueSite::Edges, edge, token.clone());
            }
        }
    }

    /// The place for a clue at each point that has one.
    fn places(&self) -> FxHashMap<Point, (Place, ClueSite)> {
        let board = &self.probe.puzzle.board;
        let kinds = [PlaceKind::Side, PlaceKind::Vertex, PlaceKind::Edge, PlaceKind::Cell];
        let places = kinds.into_iter().flat_map(|kind| board.all(kind));
        places
            .filter_map(|place| Some((board.point(place), (place, board.site_of(place)?))))
            .collect()
    }

    pub fn read_places(&mut self) -> Result<(), Failure> {
        let places = self.places();
        let mut matches: FxHashMap<(usize, Look), Option<Match>> = FxHashMap::default();
        let mut nearest = |reader: &mut Reader, point: Point| -> Result<Option<Match>, Failure> {
            let (Some(&(place, site)), Some(look)) =
                (places.get(&point), reader.drawing.looks.get(&point))
            else {
                return Ok(None);
            };
            let key = (site as usize, look.clone());
            if !matches.contains_key(&key) {
                matches.insert(key.clone(), reader.nearest(place, site, &key.1)?);
            }
            Ok(matches[&key].clone())
        };
        // A mark may share a cell with a clue, so marks take what they can of any look that isn't one.
        let mut unclear = Vec::new();
        for point in Vec::from_iter(self.drawing.looks.keys().copied()) {
            if nearest(self, point)?.is_none_or(|found| found.distance > 0) {
                unclear.push(point);
            }
        }
        self.read_marks(&unclear)?;
        self.drawing.looks.retain(|_, look| !look.is_empty());
        let mut found = BTreeMap::new();
        for point in Vec::from_iter(self.drawing.looks.keys().copied()) {
            found.extend(nearest(self, point)?.map(|it| (point, it)));
        }
        // Where numbers stand in circles, an empty circle withholds its number.
        let backing = |look: &Look| {
            Vec::from_iter(look.iter().filter(|it| !matches!(it, Atom::Text(..))).cloned())
        };
        let backings =
            FxHashSet::from_iter(found.keys().map(|point| backing(&self.drawing.looks[point])));
        for point in
            Vec::from_iter(self.drawing.looks.keys().copied().filter(|it| !found.contains_key(it)))
        {
            let look = self.drawing.looks.entry(point).or_default();
            if backings.contains(look)
                && look.iter().all(|it| matches!(it, Atom::Shape { .. }) && it.is_backing())
            {
                look.push(Atom::Text("", "?".into()));
                found.extend(nearest(self, point)?.map(|it| (point, it)));
            }
        }
        self.drop_rivals(&mut found);
        for (point, Match { token, .. }) in found {
            self.drawing.looks.remove(&point);
            self.put(places[&point], token);
        }
        let is_written_in = self.is_written_in();
        self.drawing.looks.retain(|point, look| {
            let site = places.get(point).map(|(_, site)| *site);
            !site.is_some_and(|site| {
                self.legend.is_idle(look, is_written_in && site == ClueSite::Cells)
            })
        });
        Ok(())
    }

    /// Two looks in one link mean two things, so of those that come out as one, only the nearest stays.
    fn drop_rivals(&self, found: &mut BTreeMap<Point, Match>) {
        let mut best: FxHashMap<(bool, Look), (u32, Look)> = FxHashMap::default();
        let key = |point: &Point, it: &Match| (is_centre(*point), skeleton(&it.expected));
        let own = |point: &Point, it: &Match| (it.distance, skeleton(&self.drawing.looks[point]));
        for (point, it) in found.iter().filter(|(_, it)| !it.expected.is_empty()) {
            let best = best.entry(key(point, it)).or_insert_with(|| own(point, it));
            *best = own(point, it).min(best.clone());
        }
        found.retain(|point, it| it.distance == 0 || best[&key(point, it)].1 == own(point, it).1);
    }

    fn put(&mut self, (place, site): (Place, ClueSite), token: String) {
        match token.as_str() {
            "." => {}
            "hole" => self.make_hole(cell_of(self.probe.puzzle.board.point(place))),
            _ => self.draft.put_clue(site, place, token),
        }
    }

    fn nearest(
        &mut self,
        place: Place,
        site: ClueSite,
        look: &Look,
    ) -> Result<Option<Match>, Failure> {
        if let Some(token) =
            self.legend.token(look).filter(|it| it != "hole" || site == ClueSite::Cells)
        {
            return Ok(Some(Match { token, distance: 0, expected: Vec::new() }));
        }
        let may_move = !self.is_written_in() || site != ClueSite::Cells;
        let (mut best, mut is_tied) = (None::<(usize, Match)>, false);
        for token in self.candidates(site, look) {
            let Some((pattern, expected)) = self.probe.clue(place, &token)? else { continue };
            let Some(distance) =
                look::distance(&expected, look, may_move).filter(|_| !expected.is_empty())
            else {
                continue;
            };
            match &best {
                Some((_, other)) if other.distance < distance => {}
                // Spellings of one clue are no rivals, and of patterns with one look the first reads it.
                Some((own, other)) if other.distance == distance => {
                    is_tied |= other.expected != expected && (distance > 0 || *own == pattern)
                }
                _ => {
                    (best, is_tied) = (Some((pattern, Match { token, distance, expected })), false)
                }
            }
        }
        // A `?` beside something else withholds a number, which the genre then leaves out.
        let rest = Look::from_iter(
            look.iter().filter(|it| !matches!(it, Atom::Text(_, text) if text == "?")).cloned(),
        );
        if best.is_none() && (1..look.len()).contains(&rest.len()) {
            return self.nearest(place, site, &rest);
        }
        Ok(best.filter(|_| !is_tied).map(|(_, found)| found))
    }

    /// The tokens that the genre's patterns make of what is written in a look.
    fn candidates(&self, site: ClueSite, look: &Look) -> Vec<String> {
        let puzzle = &self.probe.puzzle;
        let texts = Vec::from_iter(look::texts(look).filter(|it| it.len() < 400));
        let is_letter =
            |text: &&str| text.chars().count() == 1 && text.starts_with(&puzzle.board.alphabet[..]);
        let numbers = texts
            .iter()
            .flat_map(|text| look::numbers(text))
            .chain(texts.iter().copied().filter(is_letter));
        let numbers = Vec::from_iter(numbers.map(String::from));
        let ways =
            Vec::from_iter((0..8).map(|at| puzzle.value_text(&Value::Direction(look::way(at)))));
        let has_arrow = look.iter().any(|atom| matches!(atom, Atom::Shape { toward: Some(_), .. }));
        let is_drawn = |way: &&Direction| look.contains(&look::pointer("arrow", **way));
        let arrows = puzzle.board.directions().iter().filter(is_drawn);
        let arrows =
            String::from_iter(arrows.map(|&way| puzzle.value_text(&Value::Direction(way))));
        let mut tokens = Vec::new();
        for pattern in self.program.clue_patterns.iter().filter(|it| it.sites.contains(&site)) {
            // Each is the start of a token, and the numbers that it has not used.
            let mut starts = vec![(String::new(), numbers.clone())];
            for part in &pattern.parts {
                let mut longer = Vec::new();
                for (start, unused) in starts.into_iter().take(MOST_CANDIDATES) {
                    let mut add = |more: &str, unused: &[String]| {
                        longer.push((format!("{start}{more}"), unused.to_vec()))
                    };
                    let (holds, optional) = match part {
                        PatternPart::Text(text) => {
                            add(text, &unused);
                            continue;
                        }
                        PatternPart::Field { holds, optional, .. } => (holds, *optional),
                    };
                    match holds {
                        FieldContent::Arrow => {
                            ways.iter().filter(|_| has_arrow).for_each(|way| add(way, &unused))
                        }
                        FieldContent::Arrows => add(&arrows, &unused),
                        FieldContent::Numbers | FieldContent::Pattern | FieldContent::Text => {
                            texts.iter().for_each(|text| add(text, &[]))
                        }
                        _ => (0..unused.len().min(8)).for_each(|at| {
                            add(&unused[at], &[&unused[..at], &unused[at + 1..]].concat())
                        }),
                    }
                    if matches!(holds, FieldContent::OneOf(_)) {
                        puzzle.board.symbols.iter().for_each(|symbol| add(symbol, &unused));
                    }
                    if optional {
                        add("", &unused);
                    }
                }
                starts = longer;
            }
            tokens.extend(
                starts.into_iter().filter(|(_, unused)| unused.is_empty()).map(|(token, _)| token),
            );
        }
        tokens.extend(texts.into_iter().map(String::from));
        tokens.iter_mut().filter(|token| token.is_empty()).for_each(|token| token.push('?'));
        tokens.retain(|token| token != "." && !token.contains(['{', '}']) && !token.contains("//"));
        tokens
    }
}
