//! Patterns of stones, and where they occur around one cell.

use puz_language::board::{Board, Direction, Place, Value};
use puz_language::eval::apply;
use puz_language::grid::Grid;
use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Squares};
use rustc_hash::{FxHashMap, FxHashSet};

use super::compiler::{Compiler, Scoped, with};
use super::stones::Stones;
use super::term::{EMPTY, States, Term, allowed};

/// A pattern that counts wherever all its cells are on the board.
pub type Stencil = Vec<(Direction, States)>;

#[derive(Default)]
pub struct Patterns {
    pub stencils: Vec<Stencil>,
    terms: Vec<Term>,
    /// For each cell, the terms that need a stone on it.
    terms_at: FxHashMap<u32, Vec<u32>>,
}

impl Patterns {
    pub fn add(&mut self, term: Term) {
        for &(cell, _) in term.iter().filter(|(_, states)| states & EMPTY == 0) {
            self.terms_at.entry(cell).or_default().push(self.terms.len() as u32);
        }
        self.terms.push(term);
    }

    /// The fewest stones that any of them needs.
    pub fn fewest_stones(&self) -> usize {
        fn needed<T>(atoms: &[(T, States)]) -> usize {
            atoms.iter().filter(|(_, states)| states & EMPTY == 0).count()
        }
        let stencils = self.stencils.iter().map(|stencil| needed(stencil));
        stencils.chain(self.terms.iter().map(|term| needed(term))).min().unwrap_or(usize::MAX)
    }

    /// Visits the occurrences that need the stone on `cell` and whose cells all pass `fits`, until
    /// `visit` gives true.
    pub fn around(
        &self,
        cell: u32,
        stones: &Stones,
        fits: impl Fn(States, u8) -> bool,
        mut visit: impl FnMut(&Term) -> bool,
    ) -> bool {
        let (place, mut term) = (stones.place(cell), Term::new());
        for stencil in &self.stencils {
            for (way, _) in stencil.iter().filter(|(_, states)| states & EMPTY == 0) {
                let origin = stones.board.step(place, way.opposite());
                if stamp(stencil, origin, stones, &fits, &mut term) && visit(&term) {
                    return true;
                }
            }
        }
        let terms = self.terms_at.get(&cell).into_iter().flatten();
        let mut terms = terms.map(|&index| &self.terms[index as usize]);
        terms.any(|term| stones.fit(term, &fits) && visit(term))
    }

    /// The same for every occurrence on the board.
    pub fn everywhere(
        &self,
        stones: &Stones,
        fits: impl Fn(States, u8) -> bool,
        mut visit: impl FnMut(&Term) -> bool,
    ) -> bool {
        let mut term = Term::new();
        for stencil in &self.stencils {
            // If it needs a stone, only the places of the stones need be tried.
            let anchor = stencil.iter().find(|&&(_, states)| !fits(states, 0));
            let way = anchor.unwrap_or(&stencil[0]).0;
            let mut occurs = |cell| {
                let origin = stones.board.step(stones.place(cell), way.opposite());
                stamp(stencil, origin, stones, &fits, &mut term) && visit(&term)
            };
            let found = match anchor {
                Some(_) => stones.placed().iter().any(|play| occurs(play.cell)),
                None => stones.cells().any(occurs),
            };
            if found {
                return true;
            }
        }
        self.terms.iter().any(|term| stones.fit(term, &fits) && visit(term))
    }
}

/// Lays a stencil on the board as `term`, if it fits there.
fn stamp(
    stencil: &Stencil,
    origin: Option<Place>,
    stones: &Stones,
    fits: impl Fn(States, u8) -> bool,
    term: &mut Term,
) -> bool {
    term.clear();
    stencil.iter().all(|&(way, states)| {
        match origin.and_then(|it| stones.index(stones.board.step(it, way)?)) {
            Some(cell) if fits(states, stones.state(cell)) => {
                term.push((cell, states));
                true
            }
            _ => false,
        }
    })
}

impl<'a> Compiler<'a, '_> {
    /// `some item in LIST: BODY`, where the list is every copy of a few shapes and the body doesn't
    /// care which copy it has. One copy of each is compiled, on a board just large enough.
    pub fn stencils(&mut self, list: Scoped<'a>, body: &'a Expression) -> Option<Vec<Stencil>> {
        let body = list.inner(body);
        if !self.board.is_plain() || !self.is_uniform(&body, false) {
            return None;
        }
        let mut stencils = Vec::new();
        for (sample, shapes) in self.samples(list)? {
            let mut compiler = Compiler::new(self.program, &sample, self.evaluator, self.owners);
            compiler.work = self.work + sample.height * sample.width;
            for shape in shapes {
                let mut cells = shape.flat_places();
                cells.sort_unstable();
                let locals = with(&body.locals, shape);
                for term in compiler.terms(body.expression, &locals, true, Vec::new())? {
                    let atom = |cell: &Place| {
                        let index = sample.cell_index(*cell)? as u32;
                        let states = allowed(&term, index, self.any_state());
                        Some((Direction { down: cell.y / 2, right: cell.x / 2 }, states))
                    };
                    stencils.push(cells.iter().map(atom).collect::<Option<_>>()?);
                }
            }
            self.work = compiler.work;
        }
        Some(stencils)
    }

    fn samples(&self, list: Scoped<'a>) -> Option<Vec<(Board, Vec<Value>)>> {
        let list = self.peel(list);
        let Kind::Builtin(builtin, arguments) = &list.expression.kind else { return None };
        if *builtin == Builtin::Join {
            let parts = arguments.iter().map(|part| self.samples(list.inner(part)));
            return Some(parts.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect());
        }
        let values =
            || arguments.iter().map(|it| self.known(it, &list.locals)).collect::<Option<_>>();
        let is_copies = matches!(builtin, Builtin::Lines | Builtin::Windows | Builtin::Placements);
        let values: Vec<Value> = is_copies.then(values)??;
        let [rows, columns] = match &values[..] {
            [Value::List(cells), ..] => {
                let [height, width] = self.board.extent(&Vec::from_iter(cells.places()));
                [height.max(width); 2]
            }
            [first, ..] => [first.as_number()?, values.last()?.as_number()?],
            [] => return None,
        };
        let within = |wanted: i64, most: usize| wanted.clamp(1, most as i64) as usize;
        let (height, width) = (within(rows, self.board.height), within(columns, self.board.width));
        let sample = Board {
            grid: Grid::of_squares(height, width, Vec::new(), Squares::default()).into(),
            ..Board::default()
        };
        let copies = apply(*builtin, &values, &sample, list.expression.span).ok()?;
        let (mut seen, mut shapes) = (FxHashSet::default(), Vec::new());
        for copy in copies.as_list()?.iter() {
            let cells = copy.flat_places();
            let first = *cells.first()?;
            let form: Vec<_> =
                cells.iter().map(|cell| (cell.y - first.y, cell.x - first.x)).collect();
            if seen.insert(form) {
                shapes.push(copy.clone());
            }
        }
        Some(vec![(sample, shapes)])
    }
}
