//! Chains of stones from one set of cells to another, followed as they grow.

use puz_engine::game::Crossing;
use puz_language::board::{Direction, List, Place, Value};
use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Iteration, PlaceKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::compiler::{Compiler, Scoped, with};
use super::stones::Stones;
use super::structure::reads_local;
use super::term::{EMPTY, States, admits};

const STRAIGHT: [Direction; 2] = [Direction::RIGHT, Direction::DOWN];

pub struct Chain {
    /// The stones that it may run through.
    pub conducts: States,
    joins: Joins,
    sides: [List; 2],
    /// For each stone that is joined to the first side, the next on the way there, or itself.
    reached: FxHashMap<u32, u32>,
    /// Those stones in the order reached, each with the number of stones then on the board.
    trail: Vec<(u32, usize)>,
    /// Where in the trail the first stone of the second side is.
    arrival: Option<usize>,
}

#[derive(Default)]
struct Joins {
    /// Each cell is joined to those that lie these steps before and after it.
    steps: Vec<Direction>,
    listed: FxHashMap<Place, Vec<Place>>,
}

impl Chain {
    pub fn is_complete(&self) -> bool {
        self.arrival.is_some()
    }

    /// The cells of one way across.
    pub fn path(&self) -> impl Iterator<Item = u32> {
        let back = |cell: &u32| Some(self.reached[cell]).filter(|before| before != cell);
        std::iter::successors(self.arrival.map(|index| self.trail[index].0), back)
    }

    /// Takes note of the stone that was placed last.
    pub fn grow(&mut self, cell: u32, stones: &Stones) {
        if !admits(self.conducts, stones.state(cell)) {
            return;
        }
        let joined =
            || self.neighbours(cell, stones).into_iter().find(|it| self.reached.contains_key(it));
        let Some(from) = self.is_on(0, cell, stones).then_some(cell).or_else(joined) else {
            return;
        };
        let mut next = self.trail.len();
        self.reach(cell, from, stones);
        while let Some(&(from, _)) = self.trail.get(next) {
            for to in self.neighbours(from, stones) {
                if admits(self.conducts, stones.state(to)) && !self.reached.contains_key(&to) {
                    self.reach(to, from, stones);
                }
            }
            next += 1;
        }
    }

    /// Forgets what was reached by way of stones that have been lifted.
    pub fn shrink(&mut self, stones: &Stones) {
        while let Some((cell, _)) = self.trail.pop_if(|(_, count)| *count > stones.placed().len()) {
            self.reached.remove(&cell);
        }
        self.arrival = self.arrival.filter(|&index| index < self.trail.len());
    }

    fn reach(&mut self, cell: u32, from: u32, stones: &Stones) {
        if self.arrival.is_none() && self.is_on(1, cell, stones) {
            self.arrival = Some(self.trail.len());
        }
        self.reached.insert(cell, from);
        self.trail.push((cell, stones.placed().len()));
    }

    fn is_on(&self, side: usize, cell: u32, stones: &Stones) -> bool {
        self.sides[side].position(&Value::Place(stones.place(cell))).is_some()
    }

    fn neighbours(&self, cell: u32, stones: &Stones) -> SmallVec<[u32; 8]> {
        let place = stones.place(cell);
        let both_ways = |&way: &Direction| [way, way.opposite()];
        let stepped = self
            .joins
            .steps
            .iter()
            .flat_map(both_ways)
            .filter_map(|way| stones.board.step(place, way));
        let listed = self.joins.listed.get(&place).into_iter().flatten().copied();
        stepped.chain(listed).filter_map(|to| stones.index(to)).filter(|&to| to != cell).collect()
    }

    pub fn crossing(&self, stones: &Stones) -> Crossing {
        let joined = |cell| match stones.is_cell(cell) {
            true => self.neighbours(cell, stones).to_vec(),
            false => Vec::new(),
        };
        Crossing {
            neighbours: (0..stones.size() as u32).map(joined).collect(),
            sides: [0, 1]
                .map(|side| stones.cells().filter(|&it| self.is_on(side, it, stones)).collect()),
        }
    }
}

impl<'a> Compiler<'a, '_> {
    /// `some c in group(START, STONES, JOINS): END`, or
    /// `some g in groups(STONES, JOINS): (some c in g: START) and (some c in g: END)`.
    pub fn chain(&mut self, list: Scoped<'a>, body: &'a Expression) -> Option<Chain> {
        let (body, list) = (list.inner(body), self.peel(list));
        let (sides, graph) = match (&list.expression.kind, &body.expression.kind) {
            (Kind::Builtin(Builtin::Group, arguments), _) => {
                let starts = self.known(&arguments[0], &list.locals)?.as_list()?.clone();
                ([starts, self.cells_passing(&body)?], &arguments[1..])
            }
            (Kind::Builtin(Builtin::Groups, arguments), Kind::And(parts)) => {
                let [first, second] = &parts[..] else { return None };
                (
                    [self.side_met(first, &body.locals)?, self.side_met(second, &body.locals)?],
                    &arguments[..],
                )
            }
            _ => return None,
        };
        let conducts = self.states_kept(list.inner(&graph[0])).filter(|it| it & EMPTY == 0)?;
        let mut joins = Joins::default();
        match graph.get(1) {
            Some(listed) => self.add_joins(list.inner(listed), &mut joins)?,
            None => self.add_links(&mut joins),
        }
        Some(Chain {
            conducts,
            joins,
            sides,
            reached: Default::default(),
            trail: Vec::new(),
            arrival: None,
        })
    }

    /// For `some c in g: TEST`, where `g` is the next local: the cells that pass.
    fn side_met(&self, condition: &'a Expression, locals: &[Value]) -> Option<List> {
        let Kind::Iterate { how: Iteration::Some, list, body } = &condition.kind else {
            return None;
        };
        let group = locals.len() as u32;
        let plain =
            matches!(list.kind, Kind::Local(local) if local == group) && !reads_local(body, group);
        plain.then(|| {
            self.cells_passing(&Scoped { expression: body, locals: with(locals, Value::Absent) })
        })?
    }

    fn cells_passing(&self, test: &Scoped) -> Option<List> {
        let cell = test.locals.len() as u32;
        if let Kind::Builtin(Builtin::Contains, arguments) = &test.expression.kind
            && matches!(arguments[1].kind, Kind::Local(local) if local == cell)
            && !reads_local(&arguments[0], cell)
        {
            return self
                .known(&arguments[0], &with(&test.locals, Value::Absent))?
                .as_list()
                .cloned();
        }
        let mut passing = Vec::new();
        for cell in self.board.places(PlaceKind::Cell).iter() {
            if self.known(test.expression, &with(&test.locals, cell.clone()))? == Value::Truth(true)
            {
                passing.push(cell.clone());
            }
        }
        Some(passing.into())
    }

    fn add_joins(&self, list: Scoped<'a>, joins: &mut Joins) -> Option<()> {
        let list = self.peel(list);
        match &list.expression.kind {
            Kind::Builtin(Builtin::Links, _) => self.add_links(joins),
            Kind::Builtin(Builtin::Join, parts) => {
                parts.iter().try_for_each(|part| self.add_joins(list.inner(part), joins))?;
            }
            _ if self.board.is_plain()
                && let Some(steps) = self.steps(&list) =>
            {
                joins.steps.extend(steps)
            }
            _ => {
                for join in self.value(&list)?.as_list()?.iter() {
                    let [first, second] = match join {
                        Value::Place(link) => self.board.ends(*link)?,
                        pair => pair.flat_places().try_into().ok()?,
                    };
                    joins.listed.entry(first).or_default().push(second);
                    joins.listed.entry(second).or_default().push(first);
                }
            }
        }
        Some(())
    }

    fn add_links(&self, joins: &mut Joins) {
        if self.board.is_plain() {
            return joins.steps.extend(STRAIGHT);
        }
        for cell in self.board.cells() {
            joins.listed.entry(cell).or_default().extend(self.board.neighbours(cell));
        }
    }

    /// For joins like `[c, c + way] for c in cells, way in …`: the ways.
    fn steps(&self, list: &Scoped<'a>) -> Option<Vec<Direction>> {
        let mapped = match &list.expression.kind {
            Kind::Builtin(Builtin::Flatten, inner) => &inner[0],
            _ => list.expression,
        };
        let Kind::Iterate { how: Iteration::Map, list: cells, body } = &mapped.kind else {
            return None;
        };
        if !self.peel(list.inner(cells)).is_builtin(Builtin::Cells)
            || !self.is_uniform(&list.inner(body), true)
        {
            return None;
        }
        let origin = Place::cell(0, 0);
        let joins = self.known(body, &with(&list.locals, Value::Place(origin)))?;
        let joins = match std::ptr::eq(mapped, list.expression) {
            true => std::slice::from_ref(&joins),
            false => joins.as_list()?,
        };
        let step = |join: &Value| match join.flat_places()[..] {
            [from, to] | [to, from] if from == origin => self.board.displacement(to, from),
            _ => None,
        };
        joins.iter().map(step).collect()
    }
}
