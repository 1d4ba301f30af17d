//! Reads claims that a part fills the box around it, however the box is put together.
//!
//! Rows and columns are read as linear forms in the part's top, bottom, left and right. A list or a
//! loop is the box if what it asks of a cell comes to just the four inequalities that bound it.

use std::borrow::Cow;

use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Iteration};

use super::reader::Reader;
use super::term;

/// Multiples of: the first and the last row, the first and the last column, two loop variables, and 1.
type Form = [i64; 7];

const VARIABLES: usize = 4;
const CONSTANT: usize = 6;
const MOST_STEPS: usize = 500;

fn unit(index: usize) -> Form {
    std::array::from_fn(|at| i64::from(at == index))
}

fn plus(first: Form, factor: i64, second: Form) -> Form {
    std::array::from_fn(|at| first[at] + factor * second[at])
}

/// Whether `claim`, whose last local is the `part`, holds just when that is a rectangle. It is one of
/// `parts`, on a board of plain squares.
pub fn is_filled(reader: &Reader, parts: &Expression, claim: &Expression, part: u32) -> bool {
    let reading = |is_rectangle| Reading {
        reader,
        part,
        is_rectangle,
        depth: part + 1,
        variables: Vec::new(),
        inequalities: Vec::new(),
        steps: 0,
    };
    let is_whole = |(whole, list): (&Expression, &Expression)| {
        let mut reading = reading(true);
        term::is_local(whole, part) && reading.cells(list).is_some_and(|cell| reading.is_box(cell))
    };
    // A box may lose cells at a hole, and a part may be what is left.
    !reader.board.holes.contains(&true)
        && (term::equated(claim).into_iter().flatten().any(is_whole)
            || reading(false).all_within(parts, claim).is_some())
}

struct Reading<'r> {
    reader: &'r Reader<'r>,
    part: u32,
    /// Whether the claim fails anyway for any other shape, so that the part's first and last cells
    /// may be taken for its corners.
    is_rectangle: bool,
    depth: u32,
    /// The level of each loop variable. A cell's stands twice, for its row and its column.
    variables: Vec<u32>,
    /// Forms that are at least 0.
    inequalities: Vec<Form>,
    steps: usize,
}

impl Reading<'_> {
    /// Like `Reader::view`, but the sides and corners of a part are known to be defined.
    fn view<'e>(&mut self, expression: &'e Expression) -> Option<Cow<'e, Expression>> {
        self.steps = Some(self.steps + 1).filter(|&steps| steps < MOST_STEPS)?;
        let viewed = self.reader.view(expression, self.depth);
        let (body, base, values) = match &viewed.kind {
            Kind::Call(called, values) => {
                (&self.reader.program.definitions[called.index()].body, 0, &values[..])
            }
            Kind::Let { value, body } => (&**body, self.depth, std::slice::from_ref(&**value)),
            _ => return Some(viewed),
        };
        for value in values.iter().filter(|value| !self.reader.is_total(value)) {
            (self.number(value).is_some() || self.cell(value).is_some()).then_some(())?;
        }
        let unfolded = term::instantiated(body, base, values, self.depth);
        Some(Cow::Owned(self.view(&unfolded)?.into_owned()))
    }

    fn is_part(&self, list: &Expression) -> bool {
        term::is_local(list, self.part)
    }

    fn number(&mut self, number: &Expression) -> Option<Form> {
        use Builtin::*;
        let number = self.view(number)?;
        let (builtin, arguments) = match &number.kind {
            Kind::Builtin(builtin, arguments) => (*builtin, arguments),
            Kind::Local(level) => {
                return Some(unit(VARIABLES + self.variables.iter().position(|it| it == level)?));
            }
            _ => {
                let small = term::as_number(&number).filter(|it| it.unsigned_abs() < 100)?;
                return Some(plus([0; 7], small, unit(CONSTANT)));
            }
        };
        Some(match (builtin, &arguments[..]) {
            (Add | Subtract, [first, second]) => {
                plus(self.number(first)?, if builtin == Add { 1 } else { -1 }, self.number(second)?)
            }
            (HeightOf | WidthOf, [list]) if self.is_part(list) => {
                let low = if builtin == HeightOf { 0 } else { 2 };
                plus(plus(unit(low + 1), -1, unit(low)), 1, unit(CONSTANT))
            }
            (RowOf | ColumnOf, [cell]) => self.cell(cell)?[usize::from(builtin == ColumnOf)],
            (Min | Max, [lines]) => {
                let lines = self.view(lines)?;
                let (list, line) = term::iteration(&lines, Iteration::Map)?;
                let axis = [RowOf, ColumnOf].into_iter().position(|of| {
                    term::arguments(line, of).is_some_and(|it| term::is_local(&it[0], self.depth))
                })?;
                self.is_part(list).then(|| unit(2 * axis + usize::from(builtin == Max)))?
            }
            _ => return None,
        })
    }

    /// The row and the column.
    fn cell(&mut self, cell: &Expression) -> Option<[Form; 2]> {
        let cell = self.view(cell).filter(|cell| cell.value_type == term::CELL)?;
        Some(match &cell.kind {
            Kind::Local(level) if self.variables == [*level; 2] => {
                [0, 1].map(|it| unit(VARIABLES + it))
            }
            Kind::Builtin(Builtin::Cell, lines) => {
                [self.number(&lines[0])?, self.number(&lines[1])?]
            }
            Kind::Builtin(Builtin::Shift, arguments) => {
                let [row, column] = self.cell(&arguments[0])?;
                let way = term::arguments(&arguments[1], Builtin::Offset)?;
                [plus(row, 1, self.number(&way[0])?), plus(column, 1, self.number(&way[1])?)]
            }
            Kind::Builtin(Builtin::Index, arguments) if self.is_rectangle => {
                let reversed = term::arguments(&arguments[0], Builtin::Reverse);
                let is_end = self.is_part(&reversed.unwrap_or(arguments)[0])
                    && term::as_number(&arguments[1]) == Some(1);
                is_end.then(|| [0, 2].map(|low| unit(low + usize::from(reversed.is_some()))))?
            }
            _ => return None,
        })
    }

    fn at_most(&mut self, low: Form, high: Form) {
        self.inequalities.push(plus(high, -1, low));
    }

    /// Notes what a test asks of the loop variables when it has this `truth`.
    fn assume(&mut self, test: &Expression, truth: bool) -> Option<()> {
        let Kind::Builtin(builtin, sides) = &self.view(test)?.into_owned().kind else {
            return None;
        };
        match builtin {
            Builtin::Less | Builtin::AtMost => {
                let (low, high) = (&sides[usize::from(!truth)], &sides[usize::from(truth)]);
                let gap = i64::from((*builtin == Builtin::Less) == truth);
                let (low, high) = (self.number(low)?, self.number(high)?);
                self.at_most(plus(low, gap, unit(CONSTANT)), high);
            }
            // The box is all on the board.
            Builtin::Contains if truth && self.reader.is_all_cells(&sides[0], self.depth) => {
                self.cell(&sides[1])
                    .filter(|cell| cell.iter().all(|it| it[VARIABLES..CONSTANT] != [0; 2]))?;
            }
            Builtin::Contains if truth => {
                let item = self.number(&sides[1])?;
                let [low, high] = self.range(&sides[0])?;
                self.at_most(low, item);
                self.at_most(item, high);
            }
            _ => return None,
        }
        Some(())
    }

    fn range(&mut self, list: &Expression) -> Option<[Form; 2]> {
        let list = self.view(list)?;
        let ends = term::arguments(&list, Builtin::Range)?;
        Some([self.number(&ends[0])?, self.number(&ends[1])?])
    }

    /// Enters the body of a loop over a range.
    fn enter(&mut self, list: &Expression) -> Option<()> {
        let [low, high] = self.range(list).filter(|_| self.variables.len() < 2)?;
        let variable = unit(VARIABLES + self.variables.len());
        self.at_most(low, variable);
        self.at_most(variable, high);
        self.variables.push(self.depth);
        self.depth += 1;
        Some(())
    }

    /// Each cell of a list that goes through its cells once, in reading order. The loop variables
    /// stay, but its own locals are left.
    fn cells(&mut self, list: &Expression) -> Option<[Form; 2]> {
        let (list, depth) = (self.view(list)?, self.depth);
        if self.reader.is_all_cells(&list, depth) && self.variables.is_empty() {
            self.variables = vec![depth; 2];
            return Some([0, 1].map(|axis| unit(VARIABLES + axis)));
        }
        if let Some((whole, filter)) = term::iteration(&list, Iteration::Where) {
            let cell = self.cells(whole)?;
            self.bind(cell)?;
            for (test, truth) in self.reader.literals(filter, true, self.depth) {
                self.assume(&test, truth)?;
            }
            self.depth = depth;
            return Some([0, 1].map(|axis| unit(VARIABLES + axis)));
        }
        let rows = &term::arguments(&list, Builtin::Flatten)?[0];
        let (rows, row) = term::iteration(rows, Iteration::Map)?;
        let (columns, cell) = term::iteration(row, Iteration::Map)?;
        self.enter(rows)?;
        self.enter(columns)?;
        let cell = self.cell(cell);
        self.depth = depth;
        cell
    }

    /// Makes the row and the column of `cell` the loop variables, and the cell the next local.
    fn bind(&mut self, cell: [Form; 2]) -> Option<()> {
        for (axis, line) in cell.into_iter().enumerate() {
            let variable = VARIABLES + axis;
            (line[VARIABLES..CONSTANT] == unit(variable)[VARIABLES..CONSTANT]).then_some(())?;
            let shift = plus(line, -1, unit(variable));
            self.inequalities.iter_mut().for_each(|it| *it = plus(*it, -it[variable], shift));
        }
        self.variables = vec![self.depth; 2];
        self.depth += 1;
        Some(())
    }

    fn is_box(&mut self, cell: [Form; 2]) -> bool {
        let bounds = [0, 1].map(|axis| {
            let line = unit(VARIABLES + axis);
            [plus(line, -1, unit(2 * axis)), plus(unit(2 * axis + 1), -1, line)]
        });
        let bounds = bounds.as_flattened();
        self.bind(cell).is_some()
            && bounds.iter().all(|bound| self.inequalities.contains(bound))
            && self.inequalities.iter().all(|inequality| bounds.contains(inequality))
    }

    /// Whether the claim is that every cell of the box is in the part. For a group it will do that
    /// they are among its places, as they are then joined to it.
    fn all_within(&mut self, parts: &Expression, claim: &Expression) -> Option<()> {
        let (list, mut body) = term::iteration(claim, Iteration::Every)?;
        if term::item_type(list) == term::CELL {
            let cell = self.cells(list)?;
            self.bind(cell)?;
        } else {
            self.enter(list)?;
            let (columns, inner) = term::iteration(body, Iteration::Every)?;
            self.enter(columns)?;
            body = inner;
        }
        let (reader, depth) = (self.reader, self.depth);
        let mut breach = reader.literals(body, false, depth);
        let (test, truth) = breach.pop()?;
        breach.iter().try_for_each(|(guard, truth)| self.assume(guard, *truth))?;
        let places = term::arguments(parts, Builtin::Groups).map(|graph| {
            reader.view(&term::relocated(&graph[0], self.part, depth), depth).into_owned()
        });
        let is_member = |cell: &&Expression| {
            let is_in = |list: &Expression| {
                self.is_part(list) || places.as_ref().is_some_and(|it| reader.same(it, list, depth))
            };
            let passes = |(all, filter): (&Expression, &Expression)| {
                let filter = term::instantiated(filter, depth, &[(*cell).clone()], depth);
                let (filter, holds) = reader.literal(&filter, true, depth);
                reader.is_all_cells(all, depth)
                    && holds != truth
                    && reader.same(&filter, &test, depth)
            };
            term::arguments(&test, Builtin::Contains).is_some_and(|it| !truth && is_in(&it[0]))
                || places
                    .as_ref()
                    .and_then(|it| term::iteration(it, Iteration::Where))
                    .is_some_and(passes)
        };
        let cell = Some(subject(&test)?).filter(is_member)?;
        let cell = self.cell(cell)?;
        self.is_box(cell).then_some(())
    }
}

/// The cell that a simple test is about.
fn subject(test: &Expression) -> Option<&Expression> {
    match &test.kind {
        _ if test.value_type == term::CELL => Some(test),
        Kind::Builtin(Builtin::Contains, sides) => Some(&sides[1]),
        Kind::Let { .. } | Kind::Iterate { .. } => None,
        _ => term::children(test).into_iter().find_map(subject),
    }
}
