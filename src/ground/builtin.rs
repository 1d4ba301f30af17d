//! Sends each built-in operation to the code that grounds it.

use smallvec::SmallVec;

use super::expression::Arguments;
use super::symbolic::Symbolic;
use super::{Grounded, Grounder, Halt};
use crate::board::Value;
use crate::eval::{self, Reason, Undefined};
use crate::program::{Builtin, Expression, ExpressionKind};
use crate::source::Span;

impl<'a> Grounder<'a> {
    pub(super) fn call_builtin(
        &mut self,
        builtin: Builtin,
        arguments: &'a [Expression],
        span: Span,
    ) -> Grounded<Symbolic> {
        if let (Builtin::Contains, [list, item]) = (builtin, arguments)
            && let ExpressionKind::Builtin(Builtin::Range, ends) = &list.kind
        {
            let (ends, item) = (self.values(ends)?, self.value(item)?);
            self.operation = span;
            let bounds = [self.at_most(&ends[0], &item, 0)?, self.at_most(&item, &ends[1], 0)?];
            return Ok(Symbolic::truth(
                self.joint_relation(&bounds).unwrap_or_else(|| self.model.all(bounds)),
            ));
        }
        // Most operations are on one or two known values, which then need no list and no copies.
        match arguments {
            [only] => match self.value(only)? {
                Symbolic::Known(only) => self.fold(builtin, &[only], span),
                only => self.apply(builtin, &[only], span),
            },
            [first, second] => match (self.value(first)?, self.value(second)?) {
                (Symbolic::Known(first), Symbolic::Known(second)) => {
                    self.fold(builtin, &[first, second], span)
                }
                (first, second) => self.apply(builtin, &[first, second], span),
            },
            _ => {
                let arguments = self.values(arguments)?;
                self.apply(builtin, &arguments, span)
            }
        }
    }

    pub(super) fn apply(
        &mut self,
        builtin: Builtin,
        arguments: &[Symbolic],
        span: Span,
    ) -> Grounded<Symbolic> {
        use Builtin::*;
        if arguments.iter().all(|argument| argument.known().is_some()) {
            let known: SmallVec<[Value; 3]> =
                arguments.iter().filter_map(Symbolic::known).cloned().collect();
            return self.fold(builtin, &known, span);
        }
        self.operation = span;
        if self.lists_have_absent_items {
            let compared = match builtin {
                Equal | NotEqual | Contains | Position | Except | Unique | After | Between
                | Distinct => arguments,
                Split => &arguments[1..],
                _ => &[],
            };
            compared.iter().try_for_each(|argument| self.need_all_present(argument))?;
        }
        // These compare a choice as it is, which is cheaper than working through its cases.
        let searched = match builtin {
            Equal | NotEqual => 0,
            Contains | Position | After | Between => 1,
            _ => arguments.len(),
        };
        if let Some(at) = arguments[..searched]
            .iter()
            .position(|argument| matches!(argument, Symbolic::Choice(_)))
        {
            return self.apply_by_cases(builtin, arguments, at, span);
        }
        let truth = Symbolic::truth;
        match (builtin, arguments) {
            (Add, [first, second]) => self.add(first, second, 1),
            (Subtract, [first, second]) => self.add(first, second, -1),
            (Multiply, [first, second]) => self.multiply(first, second),
            (Divide | Remainder, [_, divisor]) if divisor.constant() == Some(0) => {
                Err(self.undefined(builtin))
            }
            (Divide | Remainder, [first, second]) => {
                self.divide(first, second, builtin == Remainder)
            }
            (Abs, [number]) => self.absolute(number),
            (Range, [low, high]) => self.range(low, high),

            (Equal, [first, second]) => self.equal(first, second).map(truth),
            (NotEqual, [first, second]) => self.equal(first, second).map(|equal| truth(!equal)),
            (Less, [first, second]) => self.at_most(first, second, 1).map(truth),
            (AtMost, [first, second]) => self.at_most(first, second, 0).map(truth),

            (Count, [list]) => self.count(list),
            (Sum, [list]) => self.sum(list),
            (Product, [list]) => self.product(list),
            (Min | Max, [list]) => self.extreme(list, builtin == Max),
            (Distinct, [list]) => self.distinct(list).map(truth),
            (Contains, [list, item]) => self.contains(list, item).map(truth),

            (Index, [list, position]) => self.index(list, position),
            (Unpack { position, length }, [list]) => self.unpack(list, position, length),
            (Position, [list, item]) => self.position(list, item),
            (Join, lists) => self.flatten(&Symbolic::list_of(lists.iter().cloned())),
            (Flatten, [lists]) => self.flatten(lists),
            (Except, [list, others]) => self.except(list, others),
            (Reverse, [list]) => {
                Ok(Symbolic::list(self.items(list)?.iter().rev().collect(), false))
            }
            (Unique, [list]) => self.unique(list),
            (Take, [list, count]) => self.take(list, count),
            (After, [list, item]) => self.after(list, item),
            (Between, [list, first, second]) => self.between(list, first, second),
            (Stretches, [list, Symbolic::Known(Value::Number(length))]) => {
                self.stretches(list, *length)
            }
            (Stretches, _) => self.apply_by_cases(builtin, arguments, 1, span),
            (Pairs, [list]) => self.pairs(list),
            (Zip, [first, second]) => self.zip(first, second),
            (Subsets, [list]) => self.subsets(list),
            (Split, [list, keys]) => self.split(list, keys),
            (Blocks, [list]) => self.blocks(list),
            (Matches, [list, Symbolic::Known(Value::Text(pattern))]) => {
                self.matches(list, pattern).map(truth)
            }

            (Runs, [cells]) => self.runs(cells),
            (ShapeOf, [cells]) => Ok(Symbolic::Shape(cells.clone().into())),
            (HeightOf | WidthOf, [cells]) => self.extent(cells, builtin == HeightOf),
            (Mirror, [place, cells]) if cells.known().is_none() => self.mirror(place, cells),

            (Connected, [places, joins @ ..]) => self.connected(places, joins.first()).map(truth),
            (Groups, [places, joins @ ..]) => {
                let graph = self.graph(Some(places), joins.first())?;
                self.groups(graph)
            }
            (Group, [starts, places, joins @ ..]) => {
                let graph = self.graph(Some(places), joins.first())?;
                self.group_of_any(graph, starts)
            }
            (Loop | Path | Acyclic, [joins]) => self.line_shape(builtin, joins).map(truth),

            _ => {
                let unknown = arguments.iter().position(|argument| argument.known().is_none());
                self.apply_by_cases(builtin, arguments, unknown.unwrap_or(0), span)
            }
        }
    }

    pub(super) fn fold(
        &mut self,
        builtin: Builtin,
        arguments: &[Value],
        span: Span,
    ) -> Grounded<Symbolic> {
        let result = eval::apply(builtin, arguments, self.board, span)?;
        // The lists of the whole board are made once, and a search uses an index.
        if !arguments.is_empty()
            && !matches!(builtin, Builtin::Contains | Builtin::Index | Builtin::Count)
        {
            let length = |value: &Value| value.as_list().map_or(0, |list| list.len());
            let items = arguments.iter().chain([&result]).map(length).sum::<usize>();
            self.spend(
                if matches!(builtin, Builtin::Equal | Builtin::NotEqual | Builtin::RegionOf) {
                    items / 64
                } else {
                    items
                },
            )?;
        }
        Ok(Symbolic::Known(result))
    }

    /// Applies an operation to each case of one of its arguments.
    fn apply_by_cases(
        &mut self,
        builtin: Builtin,
        arguments: &[Symbolic],
        at: usize,
        span: Span,
    ) -> Grounded<Symbolic> {
        let cases = match &arguments[at] {
            Symbolic::Choice(cases) => cases.clone(),
            other => self.known_cases(other)?.into(),
        };
        let mut arguments = Arguments::from(arguments);
        self.for_each_case(&cases, |this, case| {
            arguments[at] = case.clone();
            this.apply(builtin, &arguments, span)
        })
    }

    pub(super) fn undefined(&self, builtin: Builtin) -> Halt {
        Halt::Undefined(Undefined { span: self.operation, reason: Reason::Operation(builtin) })
    }
}
