//! Draws a random solution before there are clues for it, and redraws a part of one.

use puz_base::budget::Stop;
use puz_base::ordering::Order;
use puz_base::source::Failure;
use puz_language::board::{Board, LayerLayout, Place};
use puz_language::program::{Program, Role};
use puz_solver::ground::{OpenModel, Opening, Options, ground_open, ground_with};
use puz_solver::lower::search::{Outcome, Search};
use puz_solver::model::Bit;
use puz_solver::optimise::{Optimiser, Preserves};
use rustc_hash::FxHashSet;

use super::plan::Method;
use super::random::Random;
use super::uniqueness::{Answers, Window};
use super::wishes::{Wisher, holds};
use super::workshop::{Draft, Workshop, narrow};
use crate::unknown::{Question, Unknown, unknowns};

/// The percentage of cells that are wished to be walls.
const WALLS: usize = 20;
/// How far from the middle of a window the walls may change, in half cells.
const WINDOW: i32 = 4;

/// What kind of solution to wish for. Some rules pin down one kind far better than another.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// The percentage of yes among the yes/no values.
    density: usize,
    /// Whether the board is cut into zones, each of which leans to low values or to high ones.
    is_zoned: bool,
    /// The cells of a part of a tiling.
    part: usize,
}

impl Style {
    pub const ALL: [Style; 4] = [
        Style { density: 50, is_zoned: false, part: 5 },
        Style { density: 50, is_zoned: true, part: 3 },
        Style { density: 30, is_zoned: false, part: 7 },
        Style { density: 95, is_zoned: false, part: 2 },
    ];
}

impl Workshop<'_> {
    /// The model for sketches on a board. Walls that were drawn first stay, but near `window`.
    pub fn sketch_model(
        &mut self,
        board: &Board,
        window: Option<Place>,
    ) -> Result<OpenModel, Failure> {
        let (blank, method) = (self.blank, self.plan.method());
        let sketched = &mut self.plan.sketched;
        sketched.board.clone_from(board);
        sketched.board.clues.clone_from(&blank.puzzle.board.clues);
        if !self.plan.lays_marks {
            sketched.board.marks.clone_from(&blank.puzzle.board.marks);
        }
        if matches!(method, Method::Clueless | Method::Kept) {
            sketched.refresh(self.budget)?;
            let mut optimiser = Optimiser::preserving(Preserves::SOLUTIONS);
            let model =
                ground_with(sketched, &Options { lemmas: true }, &mut optimiser, self.budget)?;
            let layouts = sketched.board.layers.clone();
            let presence = layouts.iter().map(|it| vec![Bit::TRUE; it.places.len()]).collect();
            return Ok(OpenModel { model, clues: Vec::new(), layouts, presence });
        }
        // Walls are often symmetric, so the window has its images too.
        let windows = Vec::from_iter(window.into_iter().flat_map(|it| {
            [self.request.symmetry, super::Symmetry::HalfTurn]
                .map(|by| by.orbit(it, board))
                .concat()
        }));
        let is_loose = |place| {
            method != Method::WallsFirst
                || windows.iter().any(|&it| board.distance(it, place) <= WINDOW)
        };
        let largest =
            |field| (method == Method::Whole).then(|| blank.largest(field, self.plan.largest));
        let choices =
            |place, patterns| blank.choices(place, patterns, (!is_loose(place)).then_some(board));
        let opening =
            Opening { choices: &choices, largest: &largest, optimises: true, ..Opening::ANY };
        ground_open(&sketched.program, &sketched.board, &opening, self.budget)
    }

    /// A board with random walls that keep the conventions, whatever the solution may be.
    pub fn with_walls(&mut self, board: &Board) -> Result<Option<Board>, Failure> {
        let (blank, mut program) = (self.blank, self.plan.sketched.program.clone());
        program.rules.retain(|rule| rule.role == Role::Rule && !rule.condition.reads_unknowns);
        let choices = |place, patterns| blank.choices(place, patterns, None);
        let opening = Opening { choices: &choices, largest: &|_| None, ..Opening::ANY };
        let open = ground_open(&program, board, &opening, self.budget)?;
        let mut sketcher = Sketcher::new(&open, self)?;
        sketcher.unknowns.clear();
        Ok(sketcher.draw(board, Vec::new(), self)?.ok().map(|draft| draft.board))
    }
}

pub struct Sketcher<'m> {
    open: &'m OpenModel,
    search: Search<'m>,
    pub unknowns: Vec<Unknown>,
    /// Each place where a clue decides whether a layer lies there, with the layer and its bit.
    walls: Vec<(Place, usize, Bit)>,
}

impl<'m> Sketcher<'m> {
    pub fn new(open: &'m OpenModel, workshop: &Workshop) -> Result<Sketcher<'m>, Stop> {
        let program: &Program = &workshop.blank.puzzle.program;
        let mut search = Search::new(&open.model, &Default::default(), workshop.budget)?;
        workshop.request.symmetry.impose(open, &mut search)?;
        let mut unknowns = unknowns(program, &open.layouts, &open.model);
        unknowns.retain(|unknown| {
            let (layer, Question::Value(Some(place))) = (unknown.layer.index(), &unknown.question)
            else {
                return true;
            };
            open.layouts[layer]
                .position(*place)
                .is_some_and(|at| open.presence[layer][at] != Bit::FALSE)
        });
        let mut walls = Vec::new();
        for layer in (0..program.layers.len()).filter(|&it| program.layers[it].in_answer) {
            let places = open.layouts[layer].places.iter().zip(&open.presence[layer]);
            let open = places.filter(|(_, bit)| bit.as_constant().is_none());
            walls.extend(open.map(|(&place, &bit)| (place, layer, bit)));
        }
        Ok(Sketcher { open, search, unknowns, walls })
    }

    /// A random solution in which the `demands` hold, or how the search for one ended.
    pub fn draw(
        &mut self,
        board: &Board,
        demands: Vec<Bit>,
        workshop: &mut Workshop,
    ) -> Result<Result<Draft, Outcome>, Stop> {
        let mut rounds = self.wishes(board, &|_| true, workshop.plan.style, &mut workshop.random);
        if let Some(pattern) = &workshop.blank.pattern {
            let clues = self.open.clues.iter().filter(|clue| pattern.contains(&clue.place));
            rounds.insert(0, workshop.random.shuffled(clues.map(|clue| !clue.blank)));
        }
        self.grant(board, demands, rounds, workshop)
    }

    /// A solution whose parts cover many cells.
    pub fn cover(&mut self, board: &Board, workshop: &mut Workshop) -> Result<Option<Draft>, Stop> {
        let cells = self
            .unknowns
            .iter()
            .filter(|it| matches!(it.question, Question::Covered(_) | Question::Part { .. }));
        let wishes = workshop.random.shuffled(cells.map(|unknown| unknown.options[0].0));
        Ok(self.grant(board, Vec::new(), vec![wishes], workshop)?.ok())
    }

    /// A solution that is like `old` but in a window. With `must_differ` it is another.
    pub fn redraw(
        &mut self,
        old: &Draft,
        board: &Board,
        (centre, radius): Window,
        must_differ: bool,
        workshop: &mut Workshop,
    ) -> Result<Option<Draft>, Stop> {
        let (style, random) = (workshop.plan.style, &mut workshop.random);
        let distance = |place: Place| board.distance(place, centre);
        let lies = |place, layer: usize| old.board.layers[layer].position(place).is_some();
        let walls = self
            .walls
            .iter()
            .map(|&(place, layer, bit)| (distance(place), bit.negated_if(!lies(place, layer))));
        let answers = Answers::new(board, &old.board.layers, &old.solution);
        let values = self.unknowns.iter().filter_map(|unknown| {
            let bit = answers.to(unknown)?;
            let is_absence =
                matches!(unknown.question, Question::Part { .. }) && bit != unknown.options[0].0;
            let nearest = || unknown.question.places().into_iter().map(distance).min();
            (!is_absence).then(|| (nearest().unwrap_or(0), bit))
        });
        let mut anchors =
            random.shuffled(walls.chain(values).filter(|it| self.search.fixed(it.1).is_none()));
        // Wishes are dropped from the end, so the nearest places give way first.
        anchors.order_by_key(|&(distance, _)| -distance);
        anchors.iter().for_each(|&(_, bit)| self.search.prefer(bit));
        let far = anchors
            .partition_point(|&(distance, _)| distance > radius)
            .min(anchors.len().saturating_sub(1));
        let change = random.pick(&anchors[far..]).filter(|_| must_differ).map(|&(_, bit)| !bit);
        let bits = |anchors: &[(i32, Bit)]| Vec::from_iter(anchors.iter().map(|&(_, bit)| bit));
        let mut rounds = vec![bits(&anchors[..far])];
        match must_differ && random.chance(60) {
            true => {
                rounds.extend(self.wishes(board, &|place| distance(place) <= radius, style, random))
            }
            false => rounds.push(bits(&anchors[far..])),
        }
        Ok(self.grant(board, Vec::from_iter(change), rounds, workshop)?.ok())
    }

    fn grant(
        &mut self,
        board: &Board,
        demands: Vec<Bit>,
        rounds: Vec<Vec<Bit>>,
        workshop: &Workshop,
    ) -> Result<Result<Draft, Outcome>, Stop> {
        let mut wisher = Wisher::new(&mut self.search, demands, workshop.budget)?;
        rounds.into_iter().try_for_each(|wishes| wisher.wish(wishes))?;
        match wisher.finish()? {
            Outcome::Satisfied => {}
            failed => return Ok(Err(failed)),
        }
        let (open, holds) = (self.open, |bit| holds(&self.search, bit));
        let mut draft = Draft { board: board.clone(), solution: open.model.decode(&holds) };
        let laid = |(layout, presence): (&LayerLayout, &Vec<Bit>)| {
            let places = layout.places.iter().zip(presence).filter(|(_, bit)| holds(**bit));
            LayerLayout::new(
                places.map(|it| *it.0).collect(),
                layout.domain.clone(),
                layout.elsewhere.clone(),
            )
        };
        draft.board.layers = open.layouts.iter().zip(&open.presence).map(laid).collect();
        narrow(&mut draft.solution, &open.layouts, &draft.board.layers);
        if workshop.plan.method() == Method::Whole {
            draft.board.clues = open.decode_clues(&holds);
        }
        Ok(Ok(draft))
    }

    /// Random values for the places that are free, in rounds: a later one has second choices.
    fn wishes(
        &mut self,
        board: &Board,
        is_free: &dyn Fn(Place) -> bool,
        style: Style,
        random: &mut Random,
    ) -> Vec<Vec<Bit>> {
        let walls = self.walls.iter().filter(|wall| is_free(wall.0));
        let walls = Vec::from_iter(walls.map(|wall| wall.2.negated_if(random.chance(WALLS))));
        let mut rounds = vec![walls, Vec::new(), Vec::new(), Vec::new()];
        let zones = Zones::new(board, style.is_zoned, random);
        let mut parts = Vec::new();
        for unknown in &self.unknowns {
            let places = unknown.question.places();
            if !places.iter().all(|&place| is_free(place)) && !is_free(places[0]) {
                continue;
            }
            let leans_high = places.first().and_then(|&place| zones.leans_high(board, place));
            match (&unknown.question, &unknown.options[..], leans_high) {
                (Question::Part { cells, .. }, [(placed, _), _], _) => {
                    parts.push((
                        cells.len().abs_diff(style.part) * 2 + random.below(24),
                        *placed,
                        places,
                    ));
                }
                (_, [(yes, _), (no, _)], _) => {
                    let density =
                        leans_high.map_or(style.density, |high| if high { 92 } else { 8 });
                    rounds[1].push(if random.chance(density) { *yes } else { *no });
                }
                (_, options @ [_, _, _, ..], Some(high)) if options.len() <= 12 => {
                    let ranks = random.shuffled(0..3);
                    for (round, rank) in rounds[1..].iter_mut().zip(ranks) {
                        round.push(options[if high { options.len() - 1 - rank } else { rank }].0);
                    }
                    (0..options.len()).for_each(|at| {
                        self.search
                            .prefer(options[at].0.negated_if((at >= options.len() / 2) != high))
                    });
                }
                // Random picks among many values mostly clash, so most only set the search's phase.
                (_, options, _) => match random.pick(options) {
                    Some(&(bit, _))
                        if random.below(options.len()) < 10
                            && (options.len() <= 12 || random.chance(30)) =>
                    {
                        rounds[1].push(bit);
                        rounds[2].extend(random.pick(options).map(|it| it.0));
                    }
                    Some(&(bit, _)) => self.search.prefer(bit),
                    None => {}
                },
            }
        }
        let mut rounds = Vec::from_iter(rounds.into_iter().map(|round| random.shuffled(round)));
        let mut parts = random.shuffled(parts);
        parts.order_by_key(|part| part.0);
        let mut covered = FxHashSet::default();
        for (_, placed, cells) in parts {
            if cells.iter().all(|cell| !covered.contains(cell)) {
                covered.extend(cells);
                rounds[1].push(placed);
            }
        }
        rounds
    }
}

/// Random patches of the board, or its regions, each with whether it leans to high values.
struct Zones(Vec<(Place, bool)>);

impl Zones {
    fn new(board: &Board, is_wanted: bool, random: &mut Random) -> Zones {
        let mut seeds = Vec::new();
        if is_wanted && board.regions.is_empty() {
            seeds = random.shuffled(board.cells());
            seeds.truncate((2 + seeds.len() / 10).min(200));
        } else if is_wanted {
            seeds.extend(board.regions.iter().filter_map(|region| region.places().next()));
        }
        Zones(seeds.into_iter().map(|seed| (seed, random.chance(50))).collect())
    }

    fn leans_high(&self, board: &Board, place: Place) -> Option<bool> {
        let region = board.cell_index(place).and_then(|at| *board.region_of.get(at)?);
        let nearest = || self.0.iter().min_by_key(|zone| board.distance(zone.0, place));
        region.map_or_else(nearest, |region| self.0.get(region as usize)).map(|zone| zone.1)
    }
}
