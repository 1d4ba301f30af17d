//! Takes from a draft the values of a link or of a file.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure, Span};
use puz_language::board::{Place, Value};
use puz_language::program::ClueSite;
use puz_language::puzzle::{Answer, Puzzle};
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{BACKWARDS, Block, Flag, HOLE, Layout, Part, Use, WALL};
use super::map::Map;
use super::places::{Depth, Places, Spot};
use super::{Genre, blank, figures, fleet, frame, walls};
use crate::draft::{Draft, Mark, names, usual_boxes};
use crate::export::Target;
use crate::quoted;

type Tokens = FxHashMap<Spot, String>;

/// The most characters of a clue that one block holds while another holds the rest.
const LONGEST_PREFIX: usize = 8;

pub struct Writer<'a> {
    target: Target,
    layout: &'a Layout<'a>,
    pub puzzle: &'a Puzzle,
    pub draft: Draft,
    /// The letters of the flags that the puzzle needs.
    pub flags: Vec<&'a str>,
    /// How the rows end, in a wall of bricks.
    pub ending: usize,
    /// Holes are among them.
    clues: Tokens,
    /// What no block has taken of each clue so far.
    pending: Tokens,
    /// The sites that some block has had places for.
    sites: Vec<ClueSite>,
    has_regions: bool,
    answers: FxHashMap<&'a str, Tokens>,
    /// For each layer on segments, the ends of those that are drawn.
    pub segments: FxHashMap<&'a str, Vec<[Place; 2]>>,
    /// How far the board has moved by losing its frame.
    moved: Spot,
}

impl<'a> Writer<'a> {
    pub fn new(
        target: Target,
        genre: &Genre,
        layout: &'a Layout,
        mut draft: Draft,
        puzzle: &'a Puzzle,
    ) -> Result<Writer<'a>, Diagnostic> {
        let (height, width) = (draft.height, draft.width);
        if !layout.fits(height, width) {
            return Err(target.refusal(&format!("a {} of {height} x {width}", genre.name), None));
        }
        let has_courses = layout.parts().any(|part| matches!(part, Part::Courses));
        let ending = match (has_courses, draft.ending()) {
            (true, Some(ending)) => ending,
            (false, _) if !draft.is_bricks => 0,
            _ => return Err(target.refusal(&format!("a {} on this grid", genre.name), None)),
        };
        draft.regions.take_if(|regions| layout.has_boxes && *regions == usual_boxes(width));
        genre.take_uses(&mut draft, puzzle);
        let mut is_set = |flag: Flag| match flag {
            Flag::Source(source) => match source.strip_prefix("use ") {
                Some(name) => draft.take_use(name.trim()),
                None => super::statement(puzzle, source).is_some(),
            },
            _ => false,
        };
        let flags = layout.flags.iter().filter(|it| is_set(it.1)).map(|it| it.0).collect();
        let pictures = draft.clues.iter();
        let tokens = pictures.flat_map(|(site, it)| draft.spots(*site).zip(it.tokens.clone()));
        let mut clues = Tokens::from_iter(tokens.filter(|(_, token)| token != "."));
        walls::as_laid_out(layout, &mut clues, &mut draft);
        figures::number_clues(layout, &mut clues, puzzle);
        let lists_shapes =
            layout.parts().any(|part| matches!(part, Part::Loose(loose) if loose.has_shapes()));
        let is_own = |span: Span| {
            puzzle.program.declarations.is_users(span)
                && !genre.own_files(puzzle).contains(&span.file)
        };
        if let Some((_, shape)) =
            puzzle.board.shapes.iter().find(|it| !lists_shapes && is_own(it.1.span))
        {
            return Err(target.refusal(&format!("the shape `{}`", shape.name), Some(shape.span)));
        }
        let holes = (0..height * width).filter(|&cell| !has_courses && draft.is_hole(cell));
        clues.extend(holes.map(|cell| (draft.centre(cell), HOLE.into())));
        let moved = if layout.is_framed { frame::remove(&mut draft, &mut clues) } else { (0, 0) };
        let (pending, (sites, has_regions, answers)) = (clues.clone(), Default::default());
        Ok(Writer {
            target,
            layout,
            puzzle,
            draft,
            flags,
            ending,
            clues,
            pending,
            sites,
            has_regions,
            answers,
            segments: FxHashMap::default(),
            moved,
        })
    }

    /// Learns the `solution` blocks. A cell of a tiling gets the first cell of its part.
    pub fn add_answers(&mut self, puzzle: &'a Puzzle, budget: &Budget) -> Result<(), Failure> {
        for intended in puzzle.intended(budget)? {
            let name = match intended.answer {
                Answer::Layer(layer) => &puzzle.program.layers[layer.index()].name,
                Answer::Report(report) => &puzzle.program.reports[report].name,
            };
            let nothing = if let Answer::Layer(layer) = intended.answer {
                puzzle.nothing_of(layer)
            } else {
                None
            };
            let tokens = intended.entries.iter().filter_map(|(place, value, _)| {
                let token = match value {
                    Value::Truth(truth) => if *truth { "#" } else { "." }.into(),
                    _ if Some(value) == nothing.as_ref() => ".".into(),
                    Value::Number(number) => number.to_string(),
                    Value::List(part) => part.places().next()?.to_string(),
                    _ => puzzle.value_text(value),
                };
                place.map(|place| ((place.y - self.moved.0, place.x - self.moved.1), token))
            });
            let drawn = intended.entries.iter().filter(|it| it.1 == Value::Truth(true));
            let drawn =
                drawn.filter_map(|it| puzzle.board.ends(it.0.filter(|it| it.is_segment())?));
            self.segments.insert(name, drawn.collect());
            self.answers.insert(name, tokens.collect());
        }
        Ok(())
    }

    pub fn refusal(&self, what: &str) -> Diagnostic {
        self.target.refusal(what, None)
    }

    pub fn refuse_clue(&self, token: &str) -> Diagnostic {
        match token {
            "." => self.refusal("a line without a clue"),
            _ => self.refusal(&format!("the clue {}", quoted(token))),
        }
    }

    pub fn number(&mut self, name: &str) -> Result<usize, Diagnostic> {
        match self.draft.take_parameter(name)[..] {
            [number] => Ok(number),
            _ => Err(self.refusal(&format!("this value of `{name}`"))),
        }
    }

    pub fn fleet(&mut self, name: &str) -> Result<Vec<String>, Diagnostic> {
        let written = fleet::write(self.draft.take_parameter(name));
        written.map_err(|length| self.refusal(&format!("a ship of length {length}")))
    }

    /// The spots of a link's part.
    pub fn spots(&self, block: &Block) -> Vec<Spot> {
        let mut spots = block.places.list(&self.draft, &|spot| self.has_clue(spot));
        spots.retain(|spot| block.covers(self.clues.get(spot)));
        spots
    }

    pub fn has_clue(&self, spot: Spot) -> bool {
        self.clues.contains_key(&spot)
    }

    pub fn has_answer(&self, layer: &str) -> bool {
        self.answers.contains_key(layer)
    }

    /// Takes `token` from the start of the one clue that has it, and gives the index of its spot.
    pub fn take_single(&mut self, token: &str, spots: &[Spot]) -> Result<usize, Diagnostic> {
        let rest =
            |at: usize| Some((at, self.pending.get(&spots[at])?.strip_prefix(token)?.to_string()));
        let Ok([(at, rest)]) =
            <[_; 1]>::try_from(Vec::from_iter((0..spots.len()).filter_map(rest)))
        else {
            return Err(self.refusal(&format!("a board without exactly one {}", quoted(token))));
        };
        self.pending.remove(&spots[at]);
        self.pending.extend((!rest.is_empty()).then_some((spots[at], rest)));
        Ok(at)
    }

    /// A value for each spot: the first that reads back as all that the uses have there.
    pub fn block(&mut self, block: &Block, spots: &[Spot]) -> Result<Vec<String>, Diagnostic> {
        for (site, _) in spots.iter().filter_map(|&spot| self.draft.site(spot)) {
            let has_clues = |it: &Use| matches!(it, Use::Clues(_) | Use::Outside(_));
            if !self.sites.contains(&site) && block.uses.iter().any(has_clues) {
                self.sites.push(site);
            }
        }
        if matches!(block.places, Places::Regions) {
            self.gather_region_clues(spots)?;
        }
        let stacked = self.stacks(block)?;
        let wanted = block.uses.iter().map(|one| self.take(one, block, spots));
        let wanted = wanted.collect::<Result<Vec<_>, _>>()?;
        let value = |spot: &Spot| {
            let uses = || block.uses.iter().zip(wanted.iter().map(|tokens| tokens.get(spot)));
            let spelt = uses().flat_map(|(one, token)| match (one.map(), token) {
                (Some(map), Some(token)) => Vec::from_iter(map.theirs(token)),
                (Some(map), None) => Vec::from_iter(map.theirs(".")),
                (_, token) => Vec::from_iter(token.cloned()),
            });
            let is_right = |value: &String| {
                uses().all(|(one, token)| self.reads_as(block, one, *spot, value, token))
                    && (value == block.blank || block.can_spell(value))
            };
            let found = std::iter::once(block.blank.to_string()).chain(spelt).find(is_right);
            stacked.get(spot).cloned().or(found).ok_or_else(|| {
                self.refusal(&format!("what stands at {}", names(&self.draft.around(*spot))))
            })
        };
        spots.iter().map(value).collect()
    }

    fn reads_as(
        &self,
        block: &Block,
        one: &Use,
        spot: Spot,
        value: &str,
        token: Option<&String>,
    ) -> bool {
        let is_inside = self.draft.is_inside(spot);
        match one {
            Use::Outside(_) if is_inside => true,
            Use::Clues(_) if matches!(block.places, Places::Rooms) => true,
            Use::Clues(_) | Use::Answer(_) if !is_inside => true,
            Use::Clues(map) | Use::Outside(map) | Use::Marks { map, .. } => {
                map.gives(value, token.map_or(".", String::as_str))
            }
            Use::Answer(answer) => token.is_none_or(|token| {
                let implied = || answer.implied(self.clues.get(&spot).map(String::as_str));
                answer.read(value).map_or_else(implied, |it| it.0) == *token
            }),
            Use::Regions { walls, .. } => walls.ours(value).is_some() == token.is_some(),
            Use::Lacks(_) => true,
        }
    }

    /// The tokens that a use has at these spots.
    fn take(&mut self, one: &Use, block: &Block, spots: &[Spot]) -> Result<Tokens, Diagnostic> {
        Ok(match one {
            Use::Clues(_) if matches!(block.places, Places::Rooms) => Tokens::default(),
            Use::Clues(map) => self.take_clues(map, block, spots, true),
            Use::Outside(map) => self.take_clues(map, block, spots, false),
            Use::Regions { inner, .. } => self.take_walls(spots, *inner)?,
            Use::Marks { map, from, any_order } => {
                let spots = FxHashSet::from_iter(spots);
                self.take_marks(*from, *any_order, &|spot, token| {
                    spots.contains(&spot) && map.theirs(token).next().is_some()
                })
            }
            Use::Answer(answer) => {
                let tokens = self.answers.get(answer.layer).cloned().unwrap_or_default();
                let wall = |&spot: &Spot| {
                    let (a, b) = self.draft.beside(spot)?;
                    let [a, b] = [a, b].map(|cell| tokens.get(&self.draft.centre(cell)));
                    Some((spot, if a? != b? { "#" } else { "." }.into()))
                };
                if answer.is_tiling { spots.iter().filter_map(wall).collect() } else { tokens }
            }
            Use::Lacks(_) => Tokens::default(),
        })
    }

    /// Takes each clue that the block can hold, or else the start of it.
    fn take_clues(&mut self, map: &Map, block: &Block, spots: &[Spot], inside: bool) -> Tokens {
        let mut taken = Tokens::default();
        for spot in spots.iter().filter(|&&spot| self.draft.is_inside(spot) == inside) {
            let Some(clue) = self.pending.get_mut(spot) else { continue };
            let starts = (1..clue.len().min(LONGEST_PREFIX)).rev().filter(|_| *clue != HOLE);
            let fits = |start: &str| map.theirs(start).any(|value| block.can_spell(&value));
            let mut ends = std::iter::once(clue.len()).chain(starts);
            if let Some(end) = ends.find(|&end| clue.get(..end).is_some_and(fits)) {
                taken.insert(*spot, clue.drain(..end).collect());
                if clue.is_empty() {
                    self.pending.remove(spot);
                }
            }
        }
        taken
    }

    /// Takes the clues that a block of `Rooms` has in the place of a region's number.
    pub fn room_clues(&mut self, block: &Block) -> Tokens {
        let (cells, mut values) =
            (Vec::from_iter(self.draft.spots(ClueSite::Cells)), Tokens::default());
        for one in &block.uses {
            if let Use::Clues(map) = one {
                let clues = self.take_clues(map, block, &cells, true).into_iter();
                values.extend(clues.filter_map(|(at, clue)| Some((at, map.theirs(&clue).next()?))));
            }
        }
        values
    }

    /// Takes the marks that the block `can_hold`, and the library file that they come from.
    fn take_marks(
        &mut self,
        from: Option<&str>,
        any_order: bool,
        can_hold: &dyn Fn(Spot, &str) -> bool,
    ) -> Tokens {
        let mut taken = Tokens::default();
        // A flag, or the genre itself, may have taken the file already.
        let mut used = self.puzzle.program.declarations.library_files();
        if from.is_none_or(|file| self.draft.take_use(file) || used.any(|it| it.1 == file)) {
            let mut marks = std::mem::take(&mut self.draft.marks);
            marks.retain(|mark| {
                let values = mark.values.iter().map(|value| format!(":{value}"));
                let mut token = mark.name.clone() + &String::from_iter(values);
                let mut groups = mark.groups.clone();
                if !any_order && groups.iter().all(|cells| !cells.is_sorted()) {
                    groups.iter_mut().for_each(|cells| cells.reverse());
                    token.push(BACKWARDS);
                }
                let spot = middle(mark)
                    .filter(|&spot| any_order || groups == [self.draft.around(spot)])
                    .filter(|&spot| !taken.contains_key(&spot) && can_hold(spot, &token));
                taken.extend(spot.map(|spot| (spot, token)));
                spot.is_none()
            });
            self.draft.marks = marks;
        }
        taken
    }

    fn take_walls(&mut self, spots: &[Spot], inner: Option<&str>) -> Result<Tokens, Diagnostic> {
        let regions = self.draft.regions.clone();
        let regions = regions.ok_or_else(|| self.refusal("this genre without `regions`"))?;
        let is_parted = |(a, b): (usize, usize)| regions[a] != regions[b];
        let parted = spots.iter().filter(|&&spot| self.draft.beside(spot).is_some_and(is_parted));
        let mut walls = FxHashSet::from_iter(parted.copied());
        if inner.is_some() {
            let is_inner = |spot: Spot, token: &str| {
                token == WALL && spot.0 % 2 != spot.1 % 2 && !walls.contains(&spot)
            };
            let marked = self.take_marks(inner, true, &is_inner);
            walls.extend(marked.into_keys());
        }
        if self.draft.flood(&|a, b| !walls.contains(&self.draft.between(a, b))) != regions {
            return Err(self.refusal("a region in several pieces, or a cell in no region"));
        }
        self.has_regions = true;
        Ok(walls.into_iter().map(|spot| (spot, "1".into())).collect())
    }

    /// Moves each clue to the first cell of its region.
    fn gather_region_clues(&mut self, firsts: &[Spot]) -> Result<(), Diagnostic> {
        for (cell, region) in self.draft.regions.iter().flatten().enumerate() {
            if let Some(&first) = region.and_then(|region| firsts.get(region))
                && let Some(clue) = self.pending.remove(&self.draft.centre(cell))
                && self.pending.insert(first, clue).is_some()
            {
                return Err(self.refusal("two numbers in one region"));
            }
        }
        Ok(())
    }

    /// Takes the clues beside the lines, and gives each of their numbers a spot.
    fn stacks(&mut self, block: &Block) -> Result<Tokens, Diagnostic> {
        let (depth, mut stacked) = (block.places.depth(), Tokens::default());
        let sides = self.draft.spots(ClueSite::Top).chain(self.draft.spots(ClueSite::Left));
        for spot in sides.filter(|_| depth != Depth::One) {
            let clue = self.pending.remove(&spot).unwrap_or_else(|| ".".into());
            let spots = Vec::from_iter(depth.stack(spot, &self.draft));
            let (numbers, is_runs) = (Vec::from_iter(clue.rsplit(',')), depth == Depth::Runs);
            let is_number = |text: &str| text.parse::<u32>().is_ok();
            if numbers.len() > spots.len() || is_runs && !numbers.iter().all(|it| is_number(it)) {
                return Err(self.refuse_clue(&clue));
            }
            if let (Depth::Lists, Some(map)) = (depth, block.outside()) {
                for (spot, item) in spots.into_iter().zip(numbers).filter(|_| clue != ".") {
                    let value = map.theirs(item).find(|value| block.can_spell(value));
                    stacked.insert(spot, value.ok_or_else(|| self.refuse_clue(&clue))?);
                }
                continue;
            }
            let numbers = spots.into_iter().zip(numbers).filter(|_| !is_runs || clue != "0");
            stacked.extend(numbers.filter(|it| is_number(it.1)).map(|(at, it)| (at, it.into())));
        }
        Ok(stacked)
    }

    /// Refuses whatever no block has taken.
    pub fn finish(mut self, puzzle: &Puzzle, budget: &Budget) -> Result<(), Failure> {
        let mut left = Vec::from_iter(&self.pending);
        left.order_by(Ord::cmp);
        let (holes, clues): (Vec<_>, Vec<_>) = left.into_iter().partition(|it| it.1 == HOLE);
        let site_of = |spot: &Spot| self.draft.site(*spot).map(|(site, _)| site);
        let is_covered = |spot: &Spot| site_of(spot).is_none_or(|site| self.sites.contains(&site));
        if let Some(&(spot, rest)) = clues.iter().find(|it| is_covered(it.0)) {
            return Err(self.refuse_clue(self.clues.get(spot).unwrap_or(rest)).into());
        }
        let sites = Vec::from_iter(clues.iter().filter_map(|it| site_of(it.0)));
        self.draft.clues.retain(|(site, _)| sites.contains(site));
        self.draft.holes = vec![!holes.is_empty()];
        self.draft.regions.take_if(|_| self.has_regions);
        self.draft.refuse_the_rest(self.target)?;
        if self.layout.blank.is_some() && blank::solves(puzzle, budget)? {
            let what = "a puzzle that the blank grid solves: it rejects that answer";
            return Err(self.refusal(what).into());
        }
        Ok(())
    }
}

impl<'a> Use<'a> {
    fn map(&self) -> Option<&Map<'a>> {
        match self {
            Use::Clues(map) | Use::Outside(map) | Use::Marks { map, .. } => Some(map),
            Use::Answer(answer) => Some(&answer.map),
            Use::Regions { walls, .. } => Some(walls),
            Use::Lacks(_) => None,
        }
    }
}

/// The spot that all the cells of a mark touch.
fn middle(mark: &Mark) -> Option<Spot> {
    let cells = mark.groups.concat();
    let middle = |of: fn(&(usize, usize)) -> usize| {
        let (least, most) = (cells.iter().map(of).min()?, cells.iter().map(of).max()?);
        (most - least < 2).then(|| (least + most) as i32 - 1)
    };
    middle(|cell| cell.0).zip(middle(|cell| cell.1))
}
