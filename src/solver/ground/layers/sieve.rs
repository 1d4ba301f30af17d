//! Finds what the rules say of one part whatever else is placed, so that hopeless parts get no input.
//!
//! The rules are walked as far as the board alone decides them. A condition that is then about one
//! part, or about the part of one cell, can be asked of each placement by itself.

use puz_language::board::{List, Place, Value};
use puz_language::program::{
    Builtin, Expression, ExpressionKind, Field, Iteration, LayerId, Program, Role,
};
use rustc_hash::FxHashMap;

use super::LayerValues;
use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Grounded, Halt};
use crate::ground::rules::Grounder;
use crate::ground::symbolic::{Arguments, Symbolic};
use crate::model::Bit;
use crate::optimise::rewrite::term;

/// No cell gets more tests than this. The rules that are left out still hold.
const MOST_TESTS_OF_A_CELL: usize = 16;

pub struct Sieve<'a> {
    layer: LayerId,
    /// The part is the local that follows theirs.
    of_part: Vec<Test<'a>>,
    of_cell: FxHashMap<Place, Vec<Test<'a>>>,
    /// Whether each expression reads the layer.
    is_relevant: FxHashMap<*const Expression, bool>,
}

struct Test<'a> {
    condition: &'a Expression,
    locals: Arguments,
    /// If it asks only the part's size or shape: its answer for each height and width of rectangle.
    by_sides: Option<FxHashMap<[usize; 2], bool>>,
}

impl<'a> Sieve<'a> {
    pub fn new(grounder: &mut Grounder<'a>, layer: LayerId) -> Grounded<Self> {
        let (of_part, of_cell, is_relevant) = Default::default();
        let mut sieve = Sieve { layer, of_part, of_cell, is_relevant };
        let (program, board, may_prune) = (grounder.program, grounder.board, grounder.may_prune());
        for rule in program.rules.iter().filter(|rule| rule.role == Role::Rule && may_prune) {
            let marks = board.marks.iter().filter(|mark| Some(mark.kind) == rule.mark);
            let instances = marks.map(|mark| &mark.arguments[..]);
            for arguments in instances.chain(rule.mark.is_none().then_some(&[][..])) {
                let locals = arguments.iter().cloned().map(Symbolic::Known).collect();
                grounder.suppose(true, |grounder| {
                    grounder.with_frame(locals, |it| sieve.gather(it, &rule.condition))
                })?;
            }
        }
        Ok(sieve)
    }

    fn gather(&mut self, grounder: &mut Grounder<'a>, condition: &'a Expression) -> Grounded<()> {
        use ExpressionKind as Kind;
        let (program, layer) = (grounder.program, self.layer);
        let reads_layer = |kind: &Kind| matches!(*kind, Kind::Layer(read) | Kind::Field(Field::Layer(read), _) if read == layer);
        let is_relevant = self.is_relevant.entry(condition);
        if !*is_relevant.or_insert_with(|| program.find_inside(condition, reads_layer).is_some()) {
            return Ok(());
        }
        grounder.circuit.spend(1)?;
        let known = |grounder: &mut Grounder<'a>, value| {
            Ok::<_, Halt>(grounder.apart(|it| it.value(value))?.map(|(value, _)| value))
        };
        let are_known = |values: &[Expression]| values.iter().all(|value| !value.reads_unknowns);
        match &condition.kind {
            Kind::And(parts) => parts.iter().try_for_each(|part| self.gather(grounder, part))?,
            Kind::Or(parts)
                if let Some((last, guards)) = parts.split_last()
                    && are_known(guards) =>
            {
                for guard in guards {
                    if grounder.condition(guard)? != Bit::FALSE {
                        return Ok(());
                    }
                }
                self.gather(grounder, last)?;
            }
            Kind::Call(called, arguments) if are_known(arguments) => {
                if let Some((frame, _)) = grounder.apart(|it| it.values(arguments))? {
                    let body = &program.definitions[called.index()].body;
                    grounder.with_frame(frame, |it| self.gather(it, body))?;
                }
            }
            Kind::Let { value, body } if !value.reads_unknowns => {
                if let Some(value) = known(grounder, value)? {
                    grounder.with_local(value, |it| self.gather(it, body))?;
                }
            }
            Kind::Iterate { how: Iteration::Every, list, body } if !list.reads_unknowns => {
                let list = known(grounder, list)?.and_then(Symbolic::into_known);
                for item in list.iter().filter_map(Value::as_list).flat_map(|list| list.iter()) {
                    grounder
                        .with_local(Symbolic::Known(item.clone()), |it| self.gather(it, body))?;
                }
            }
            Kind::Iterate { how: Iteration::Every, list, body }
                if reads_layer(&list.kind) && matches!(list.kind, Kind::Layer(_)) =>
            {
                let mut pending = vec![&**body];
                while let Some(condition) = pending.pop() {
                    match &condition.kind {
                        Kind::And(parts) => pending.extend(parts.iter().rev()),
                        _ if condition.reads_unknowns => {}
                        _ => self.of_part.push(Test {
                            condition,
                            locals: grounder.locals().into(),
                            by_sides: None,
                        }),
                    }
                }
            }
            _ => self.add_cell_test(grounder, condition),
        }
        Ok(())
    }

    fn add_cell_test(&mut self, grounder: &Grounder, condition: &'a Expression) {
        for (level, local) in (0..).zip(grounder.locals()) {
            let Some(cell) = local.known().and_then(Value::as_place) else { continue };
            let mut reading = Reading {
                program: grounder.program,
                layer: self.layer,
                is_measured: true,
                fuel: 1000,
            };
            if !reading.is_of_own_part(condition, Some(level), false) {
                continue;
            }
            let tests = self.of_cell.entry(cell).or_default();
            if tests.len() < MOST_TESTS_OF_A_CELL {
                let by_sides = reading.is_measured.then(FxHashMap::default);
                tests.push(Test { condition, locals: grounder.locals().into(), by_sides });
            }
            return;
        }
    }

    /// The cells of which something is asked that the sides of a rectangle decide.
    pub fn measured_cells(&self) -> impl Iterator<Item = Place> + '_ {
        let measured =
            self.of_cell.iter().filter(|(_, tests)| tests.iter().any(|it| it.by_sides.is_some()));
        measured.map(|(&cell, _)| cell)
    }

    /// Whether `cell` may lie in a rectangle of these `sides`, such as `part`.
    pub fn fits(
        &mut self,
        grounder: &mut Grounder<'a>,
        cell: Place,
        sides: [usize; 2],
        part: impl Fn() -> List,
    ) -> Grounded<bool> {
        for test in self.of_cell.get_mut(&cell).into_iter().flatten() {
            let passes = match test.by_sides.as_ref().map(|answers| answers.get(&sides)) {
                None => continue,
                Some(Some(&passes)) => passes,
                Some(None) => test.passes(grounder, self.layer, &part(), None)?,
            };
            test.by_sides.get_or_insert_default().insert(sides, passes);
            if !passes {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a part passes every test. With `is_fitted`, those that `fits` makes are left out.
    pub fn allows(
        &self,
        grounder: &mut Grounder<'a>,
        part: &List,
        is_fitted: bool,
    ) -> Grounded<bool> {
        let of_cells = part.places().filter_map(|cell| self.of_cell.get(&cell)).flatten();
        for test in of_cells.filter(|test| !is_fitted || test.by_sides.is_none()) {
            if !test.passes(grounder, self.layer, part, None)? {
                return Ok(false);
            }
        }
        for test in &self.of_part {
            if !test.passes(grounder, self.layer, part, Some(Value::List(part.clone())))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl<'a> Test<'a> {
    fn passes(
        &self,
        grounder: &mut Grounder<'a>,
        layer: LayerId,
        part: &List,
        last: Option<Value>,
    ) -> Grounded<bool> {
        grounder.layers[layer.index()] = LayerValues::Trial(part.clone());
        let locals = self.locals.iter().cloned().chain(last.map(Symbolic::Known)).collect();
        let holds =
            grounder.on_trial(|it| it.with_frame(locals, |it| it.condition(self.condition)));
        Ok(holds? != Bit::FALSE)
    }
}

/// Works out whether the only unknown that a condition reads is one cell's part.
struct Reading<'p> {
    program: &'p Program,
    layer: LayerId,
    /// Whether each reading so far is taken straight to a count, a side or a shape.
    is_measured: bool,
    fuel: usize,
}

impl Reading<'_> {
    /// `own` is the level of the cell.
    fn is_of_own_part(
        &mut self,
        expression: &Expression,
        own: Option<u32>,
        in_measure: bool,
    ) -> bool {
        use Builtin::{Contains, Count, Equal, HeightOf, NotEqual, ShapeOf, WidthOf};
        use ExpressionKind as Kind;
        let is_own = |cell: &Expression| own.is_some_and(|own| term::is_local(cell, own));
        let layer = self.layer;
        let cell_of = |part: &'_ Expression| match &part.kind {
            Kind::Field(Field::Layer(read), cell) if *read == layer && !cell.reads_unknowns => {
                Some(is_own(cell))
            }
            _ => None,
        };
        self.fuel = self.fuel.saturating_sub(1);
        let children = term::children(expression);
        match &expression.kind {
            _ if !expression.reads_unknowns || self.fuel == 0 => return self.fuel > 0,
            Kind::Field(Field::Layer(_), _) => {
                self.is_measured &= in_measure;
                return cell_of(expression) == Some(true);
            }
            Kind::Has(Field::Layer(read), cell) => return *read == layer && is_own(cell),
            // Another cell's part is not known, but whether it is this one is.
            Kind::Builtin(builtin @ (Equal | NotEqual | Contains), sides)
                if match (builtin, cell_of(&sides[0]), cell_of(&sides[1])) {
                    (Contains, first, _) => first.is_some() && is_own(&sides[1]),
                    (_, first, second) => first.zip(second).is_some_and(|(a, b)| a || b),
                } =>
            {
                self.is_measured = false;
                return true;
            }
            Kind::Field(field, _) | Kind::Has(field, _)
                if !matches!(field, Field::Clue(_) | Field::Parameter(_)) =>
            {
                return false;
            }
            Kind::Layer(_) => return false,
            Kind::Call(called, arguments) => {
                let own = arguments.iter().position(is_own).map(|level| level as u32);
                if !self.is_of_own_part(
                    &self.program.definitions[called.index()].body,
                    own,
                    in_measure,
                ) {
                    return false;
                }
            }
            _ => {}
        }
        let measures =
            matches!(expression.kind, Kind::Builtin(Count | HeightOf | WidthOf | ShapeOf, _));
        children.into_iter().all(|child| self.is_of_own_part(child, own, measures))
    }
}
