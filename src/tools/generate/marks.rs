//! Random marks, shaped by the parameters of their kind.

use puz_base::budget::Stop;
use puz_base::source::Span;
use puz_language::board::{Board, Filling, List, Mark, Place, Value};
use puz_language::eval::Evaluator;
use puz_language::program::{Layer, LayerContent, MarkArgument, MarkKindId, PlaceKind, Program};
use rustc_hash::FxHashSet;

use super::random::Random;
use super::sketch::Sketcher;
use super::uniqueness::unless_invalid;
use super::workshop::{Draft, Workshop};

/// Makes marks for one board.
struct Marker<'a> {
    program: &'a Program,
    board: &'a Board,
    evaluator: Evaluator<'a>,
    /// Whether marks must obey the solution that the evaluator has.
    has_solution: bool,
    /// Whether the preferences of a kind of mark count, beside its conventions.
    is_fussy: bool,
    /// The cells and sides that no mark uses yet.
    free: FxHashSet<Place>,
    made: Vec<Mark>,
}

impl Workshop<'_> {
    /// Lays marks all over the board. If the answer is a tiling, they come a few at a time, on cells
    /// that the parts can't cover yet, so that parts are larger than the marks that they grow from.
    pub fn lay_marks(&mut self, board: &mut Board) -> Result<(), Stop> {
        let (blank, mut bare) = (self.blank, self.blank.cells.clone());
        let is_tiling = |it: &Layer| {
            it.in_answer && matches!(it.content, LayerContent::Tiling { exact: true, .. })
        };
        let tiling = blank.puzzle.program.layers.iter().position(is_tiling);
        while let Some(layer) = tiling
            && !bare.is_empty()
        {
            let (before, mut starts) =
                (board.marks.len(), self.random.shuffled(bare.iter().copied()));
            starts.truncate(1 + bare.len() / 9);
            self.scatter_marks(board, starts, &bare)?;
            let covered =
                if board.marks.len() > before { self.most_covered(board, layer)? } else { None };
            let Some(covered) = covered else { break };
            bare = blank.cells.iter().copied().filter(|cell| !covered.contains(cell)).collect();
        }
        self.scatter_marks(board, bare.clone(), &bare)
    }

    /// The cells in parts, when a tiling may leave gaps and leaves as few as it easily can.
    fn most_covered(&mut self, board: &Board, layer: usize) -> Result<Option<Vec<Place>>, Stop> {
        let set_exact = |workshop: &mut Workshop, wanted| {
            if let LayerContent::Tiling { exact, .. } =
                &mut workshop.plan.sketched.program.layers[layer].content
            {
                *exact = wanted;
            }
        };
        set_exact(self, false);
        let open = self.sketch_model(board, None);
        set_exact(self, true);
        let Some(open) = unless_invalid(open)? else { return Ok(None) };
        let drawn = Sketcher::new(&open, self)?.cover(board, self)?;
        Ok(drawn.map(|draft| match &draft.solution.layers[layer] {
            Filling::Parts(parts) => parts.iter().flat_map(|part| part.cells.places()).collect(),
            Filling::Values(_) => Vec::new(),
        }))
    }

    /// Lays marks from `starts` over the free cells of `room`, with no regard to any solution.
    fn scatter_marks(
        &mut self,
        board: &mut Board,
        starts: Vec<Place>,
        room: &[Place],
    ) -> Result<(), Stop> {
        let program = &self.blank.puzzle.program;
        let evaluator = Evaluator::new(program, board, self.budget);
        let mut marker = Marker::new(program, board, evaluator, false, self.plan.fussiness() > 0);
        let room = FxHashSet::from_iter(room);
        marker.free.retain(|place| place.kind != PlaceKind::Cell || room.contains(place));
        let is_short = self.blank.marks.iter().all(|&kind| marker.is_short(kind));
        // Lines that are laid in reading order leave the fewest gaps.
        let mut starts = self.random.shuffled(starts);
        if !is_short {
            starts.sort_unstable();
        }
        for start in starts {
            self.budget.check()?;
            let lengths = self.random.shuffled(if is_short {
                [1, 2, 2, 4, 4, 4]
            } else {
                [2, 3, 4, 4, 5, 5]
            });
            let lengths = lengths.into_iter().flat_map(|length| [length; 4]).chain([1]);
            marker.walk(&self.blank.marks, start, lengths, &mut self.random)?;
        }
        let made = marker.made;
        board.marks.extend(made);
        Ok(())
    }

    /// Takes away a few of the marks near `centre`, and lays others in their place or doesn't.
    pub fn move_marks(&mut self, board: &mut Board, centre: Place) -> Result<(), Stop> {
        let (kept, mut freed) = (self.blank.puzzle.board.marks.len(), Vec::new());
        for _ in 0..[0, 1, 1, 1, 2, 2, 2, 3][self.random.below(8)] {
            let distance = |&index: &usize| {
                places(&board.marks[index]).map(|it| board.distance(it, centre)).min()
            };
            let nearest =
                self.random.shuffled(kept..board.marks.len()).into_iter().min_by_key(distance);
            freed.extend(nearest.map(|index| board.marks.remove(index)).iter().flat_map(places));
        }
        if self.random.chance(60) {
            freed =
                self.random.shuffled(board.cells().filter(|&it| board.distance(it, centre) <= 3));
            freed.truncate(self.random.below(3));
        }
        self.scatter_marks(board, freed, &self.blank.cells)
    }

    /// Takes away the marks that the solution breaks, and adds ones that it obeys from `starts`.
    pub fn fit_marks(&mut self, draft: &mut Draft, starts: Vec<Place>) -> Result<(), Stop> {
        let (program, is_fussy) = (&self.blank.puzzle.program, self.plan.fussiness() > 0);
        let old = draft.board.marks.split_off(self.blank.puzzle.board.marks.len());
        let Draft { board, solution } = &*draft;
        let evaluator = Evaluator::new(program, board, self.budget).with_solution(solution);
        let mut marker = Marker::new(program, board, evaluator, true, is_fussy);
        for mark in old {
            if let Some(mark) = marker.completed(mark)? {
                marker.add(mark);
            }
        }
        let (short, long): (Vec<_>, Vec<_>) =
            self.blank.marks.iter().partition(|&&kind| marker.is_short(kind));
        let starts = self.random.shuffled(starts);
        for &start in starts.iter().filter(|_| !long.is_empty()) {
            self.budget.check()?;
            let lengths = [[4, 3, 2], [3, 4, 2], [2, 3, 4], [5, 3, 2]][self.random.below(4)];
            let lengths = lengths.into_iter().flat_map(|length| [length; 6]).chain([1]);
            marker.walk(&long, start, lengths, &mut self.random)?;
        }
        for &start in starts.iter().filter(|_| !short.is_empty()) {
            self.budget.check()?;
            marker.dot(&short, start, &mut self.random)?;
        }
        let made = marker.made;
        draft.board.marks.extend(made);
        Ok(())
    }
}

pub fn places(mark: &Mark) -> impl Iterator<Item = Place> + '_ {
    mark.arguments.iter().flat_map(Value::flat_places)
}

/// Whether marks with numbers cover every cell, as a killer sudoku's cages do.
pub fn cover_the_board(board: &Board) -> bool {
    let marked = FxHashSet::from_iter(board.marks.iter().flat_map(places));
    let mut arguments = board.marks.iter().flat_map(|mark| &mark.arguments);
    board.cells().all(|cell| marked.contains(&cell))
        && board.marks.iter().flat_map(places).count() == marked.len()
        && arguments.any(|argument| argument.as_number().is_some())
}

impl<'a> Marker<'a> {
    fn new(
        program: &'a Program,
        board: &'a Board,
        evaluator: Evaluator<'a>,
        has_solution: bool,
        is_fussy: bool,
    ) -> Marker<'a> {
        let mut free =
            FxHashSet::from_iter(board.cells().chain(board.places(PlaceKind::Side).places()));
        board.marks.iter().flat_map(places).for_each(|place| _ = free.remove(&place));
        Marker { program, board, evaluator, has_solution, is_fussy, free, made: Vec::new() }
    }

    fn add(&mut self, mark: Mark) {
        places(&mark).for_each(|place| _ = self.free.remove(&place));
        self.made.push(mark);
    }

    /// Adds a mark on a random walk over free cells, of the first of the lengths that works.
    fn walk(
        &mut self,
        kinds: &[MarkKindId],
        start: Place,
        lengths: impl Iterator<Item = usize>,
        random: &mut Random,
    ) -> Result<(), Stop> {
        for length in lengths {
            let Some(&kind) = random.pick(kinds) else { break };
            let mut trail = self.trail(start, length, random);
            if random.chance(50) {
                trail.reverse();
            }
            let Some(mark) = self.shaped(kind, &trail, random) else { continue };
            // On one cell, only a mark with a number tells a solver anything.
            let says_something =
                length > 1 || !self.has_solution || mark.arguments.contains(&Value::Absent);
            if let Some(mark) = self.completed(mark)?.filter(|_| says_something) {
                self.add(mark);
                break;
            }
        }
        Ok(())
    }

    /// As many cells as asked, or none.
    fn trail(&self, start: Place, length: usize, random: &mut Random) -> Vec<Place> {
        let (mut trail, is_straight) = (vec![start], random.chance(50));
        while trail.len() < length {
            let beside = self.board.neighbours(trail[trail.len() - 1]);
            let beside =
                Vec::from_iter(beside.filter(|it| self.free.contains(it) && !trail.contains(it)));
            let farthest = beside
                .iter()
                .filter(|it| it.y == start.y || it.x == start.x)
                .max_by_key(|&&it| self.board.distance(it, start));
            let next = farthest.filter(|_| is_straight && trail.len() > 1).or(random.pick(&beside));
            let Some(&next) = next else { return Vec::new() };
            trail.push(next);
        }
        trail.retain(|_| self.free.contains(&start));
        trail
    }

    /// Whether the kind takes no line of three cells. Such marks are dots and signs, which may share
    /// a cell.
    fn is_short(&self, kind: MarkKindId) -> bool {
        let parameters = &self.program.mark_kinds[kind.index()].parameters;
        let line = self.board.straight_lines(3).next().unwrap_or_default();
        let mark = self.shaped(kind, &line, &mut Random::new(0));
        !parameters.iter().any(|it| matches!(it.takes, MarkArgument::Side | MarkArgument::Outside))
            && mark.is_none_or(|mark| {
                !mark.arguments.contains(&Value::Absent) && !self.is_well_formed(&mark)
            })
    }

    /// Adds a mark on the cell, on each of its sides and on each of its corners, where one fits.
    fn dot(&mut self, kinds: &[MarkKindId], cell: Place, random: &mut Random) -> Result<(), Stop> {
        let board = self.board;
        let pairs = board.neighbours(cell).flat_map(|next| [vec![cell, next], vec![next, cell]]);
        let corners = board
            .around(cell, PlaceKind::Vertex)
            .into_iter()
            .map(|it| board.around(it, PlaceKind::Cell).to_vec());
        let spots = pairs.chain(corners.filter(|it| it.len() > 2)).chain([vec![cell]]);
        for spot in random.shuffled(spots) {
            let is_here = |mark: &Mark| {
                places(mark).count() == spot.len() && places(mark).all(|it| spot.contains(&it))
            };
            if board.marks.iter().chain(&self.made).any(is_here) {
                continue;
            }
            for kind in random.shuffled(kinds.iter().copied()) {
                let mark = self.shaped(kind, &spot, random);
                if let Some(mark) = mark.map(|mark| self.completed(mark)).transpose()?.flatten() {
                    self.add(mark);
                    break;
                }
            }
        }
        Ok(())
    }

    /// A mark that takes just these cells, with its values left out.
    fn shaped(&self, kind: MarkKindId, trail: &[Place], random: &mut Random) -> Option<Mark> {
        let (board, parameters) = (self.board, &self.program.mark_kinds[kind.index()].parameters);
        let (start, mut rest) = (*trail.first()?, trail);
        let list = |cells: &[Place]| Value::List(cells.iter().copied().collect());
        let mut arguments = Vec::new();
        for (index, parameter) in parameters.iter().enumerate() {
            let is_last = index + 1 == parameters.len();
            let mut take = |count: usize| rest.split_off(..count.max(1));
            arguments.push(match parameter.takes {
                MarkArgument::Number | MarkArgument::Numbers | MarkArgument::Word => Value::Absent,
                MarkArgument::Cell => Value::Place(take(1)?[0]),
                MarkArgument::Cells if is_last => {
                    list(Some(std::mem::take(&mut rest)).filter(|it| !it.is_empty())?)
                }
                // Of several lists the first is a head, such as an arrow's circle.
                MarkArgument::Cells => list(take(1)?),
                MarkArgument::Groups => {
                    let head = take(if random.chance(70) { 1 } else { trail.len() / 2 })?;
                    let tail = Some(std::mem::take(&mut rest)).filter(|it| !it.is_empty())?;
                    Value::List(List::from(vec![list(head), list(tail)]))
                }
                MarkArgument::Side => {
                    let sides =
                        board.places(PlaceKind::Side).places().filter(|it| self.free.contains(it));
                    let sides =
                        Vec::from_iter(sides.filter(|&it| board.seen_from(it).contains(&start)));
                    rest = if is_last { &[] } else { rest };
                    Value::Place(*random.pick(&sides)?)
                }
                MarkArgument::Outside => {
                    let slants = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
                    let near = slants.map(|(down, right)| {
                        Place::numbered(start.row() + down, start.column() + right)
                    });
                    let is_used =
                        |place: &Place| self.made.iter().flat_map(places).any(|it| it == *place);
                    Value::Place(*random.pick(&Vec::from_iter(
                        near.into_iter().filter(|it| !board.contains(*it) && !is_used(it)),
                    ))?)
                }
            });
        }
        rest.is_empty().then_some(Mark { kind, arguments, span: Span::default() })
    }

    /// Whether each convention of the mark's kind that needs no solution holds.
    fn is_well_formed(&self, mark: &Mark) -> bool {
        use puz_language::program::Role::{Convention, Preference};
        let mut demands = self.program.rules.iter().filter(|rule| {
            rule.mark == Some(mark.kind)
                && (rule.role == Convention || rule.role == Preference && self.is_fussy)
                && (self.has_solution || !rule.condition.reads_unknowns)
        });
        demands.all(|rule| self.evaluator.holds(&rule.condition, &mark.arguments) == Ok(true))
    }

    /// The mark with its defaults and, for a solution, the least number that makes it hold.
    fn completed(&self, mut mark: Mark) -> Result<Option<Mark>, Stop> {
        let (program, mut sought) = (self.program, None);
        let parameters = &program.mark_kinds[mark.kind.index()].parameters;
        for (index, parameter) in parameters.iter().enumerate() {
            match &parameter.default {
                Some(default) => {
                    mark.arguments[index] =
                        self.evaluator.evaluate(default, &[]).unwrap_or(Value::Absent)
                }
                None if parameter.takes == MarkArgument::Number && self.has_solution => {
                    sought = sought.or(Some(index))
                }
                None => {}
            }
        }
        let largest = sought.map_or(0, |_| (self.board.height * self.board.width).max(45) as i64);
        let rules = program.rules.iter().filter(|it| {
            self.has_solution && it.mark == Some(mark.kind) && !it.role.is_for_generating()
        });
        let rules = Vec::from_iter(rules);
        'numbers: for number in 0..=largest {
            sought.into_iter().for_each(|index| mark.arguments[index] = Value::Number(number));
            for rule in &rules {
                if unless_invalid(self.evaluator.holds(&rule.condition, &mark.arguments))?
                    != Some(true)
                {
                    continue 'numbers;
                }
            }
            let mut arguments = parameters.iter().zip(&mark.arguments);
            let is_whole =
                arguments.all(|(it, argument)| it.optional || *argument != Value::Absent);
            return Ok((is_whole && self.is_well_formed(&mark)).then_some(mark));
        }
        Ok(None)
    }
}
