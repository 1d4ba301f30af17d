//! Sends each built-in operation to the code that grounds it.

use std::rc::Rc;

use puz_base::source::Span;
use puz_language::board::Value;
use puz_language::eval::{self, Reason, Undefined};
use puz_language::program::Builtin;
use smallvec::SmallVec;

use super::{choice, graph, list, trail};
use crate::ground::circuit::definedness::Partial;
use crate::ground::circuit::{Circuit, Grounded, Halt};
use crate::ground::graph::{distance, group, outline, shape};
use crate::ground::list::{aggregate, line, sequence, wild_cards};
use crate::ground::number::{arithmetic, comparison};
use crate::ground::rewrites::{small_shapes, supports};
use crate::ground::symbolic::{Arguments, Item, Symbolic};

pub fn apply(
    circuit: &mut Circuit,
    builtin: Builtin,
    arguments: &[Symbolic],
    span: Span,
) -> Grounded<Symbolic> {
    use Builtin::*;
    if arguments.iter().all(|argument| argument.known().is_some()) {
        let known: SmallVec<[Value; 3]> =
            arguments.iter().filter_map(Symbolic::known).cloned().collect();
        return fold(circuit, builtin, &known, span);
    }
    circuit.provenance.operation = span;
    if circuit.lists_have_absent_items {
        let compared = match builtin {
            Contains | Position | Unique | After | Between | Distinct => arguments,
            Except | Split => &arguments[1..],
            _ => &[],
        };
        if compared.iter().any(Symbolic::has_absent) {
            return Err(Halt::Undefined(Undefined { span, reason: Reason::Absent }));
        }
        compared.iter().try_for_each(|argument| list::need_all_present(circuit, argument))?;
    }
    if let (Contains, [list, item]) = (builtin, arguments)
        && let Some(holds) = supports::contains(circuit, list, item)?
    {
        return Ok(Symbolic::truth(holds));
    }
    if let (Contains, [Symbolic::Choice(lists), Symbolic::Known(item)]) = (builtin, arguments)
        && let Some(holds) = choice::holds_item(circuit, lists, item)?
    {
        return Ok(Symbolic::truth(holds));
    }
    if let [Symbolic::Choice(cases)] = arguments
        && cases.iter().all(|case| case.value.known().is_some())
    {
        return apply_once(circuit, builtin, cases, span);
    }
    // These compare a choice as it is, which is cheaper than working through its cases.
    let searched = match builtin {
        Equal | NotEqual => 0,
        Contains | Position | After | Between => 1,
        _ => arguments.len(),
    };
    if let Some(at) =
        arguments[..searched].iter().position(|argument| matches!(argument, Symbolic::Choice(_)))
    {
        return apply_by_cases(circuit, builtin, arguments, at, span);
    }
    if let [Symbolic::Trail(trail), other @ ..] = arguments
        && let Some(value) = trail::apply(circuit, builtin, trail, other)?
    {
        return Ok(value);
    }
    let truth = Symbolic::truth;
    match (builtin, arguments) {
        (Add, [first, second]) => arithmetic::add(circuit, first, second, 1),
        (Subtract, [first, second]) => arithmetic::add(circuit, first, second, -1),
        (Multiply, [first, second]) => arithmetic::multiply(circuit, first, second),
        (Divide | Remainder, [_, divisor]) if divisor.constant() == Some(0) => {
            Err(circuit.undefined(builtin))
        }
        (Divide | Remainder, [first, second]) => {
            arithmetic::divide(circuit, first, second, builtin == Remainder)
        }
        (Abs, [number]) => arithmetic::absolute(circuit, number),
        (Range, [low, high]) => sequence::range(circuit, low, high),

        (Equal, [first, second]) => comparison::equal(circuit, first, second).map(truth),
        (NotEqual, [first, second]) => {
            comparison::equal(circuit, first, second).map(|equal| truth(!equal))
        }
        (Less, [first, second]) => comparison::at_most(circuit, first, second, 1).map(truth),
        (AtMost, [first, second]) => comparison::at_most(circuit, first, second, 0).map(truth),

        (Count, [list]) => aggregate::count(circuit, list),
        (Sum, [list]) => aggregate::sum(circuit, list),
        (Product, [list]) => aggregate::product(circuit, list),
        (Min | Max, [list]) => aggregate::extreme(circuit, list, builtin == Max),
        (Distinct, [list]) => aggregate::distinct(circuit, list).map(truth),
        (Contains, [list, item]) => aggregate::contains(circuit, list, item).map(truth),

        (Index, [list, position]) => sequence::index(circuit, list, position),
        (Unpack { position, length }, [list]) => sequence::unpack(circuit, list, position, length),
        (Position, [list, item]) => sequence::position(circuit, list, item),
        (Join, lists) => sequence::flatten(circuit, &Symbolic::list_of(lists.iter().cloned())),
        (Flatten, [lists]) => sequence::flatten(circuit, lists),
        (Except, [list, others]) => sequence::except(circuit, list, others),
        (Reverse, [list]) => {
            Ok(Symbolic::list(list::items(circuit, list)?.iter().rev().collect(), false))
        }
        (Unique, [list]) => sequence::unique(circuit, list),
        (Take, [list, count]) => sequence::take(circuit, list, count),
        (After, [list, item]) => sequence::after(circuit, list, item),
        (Between, [list, first, second]) => sequence::between(circuit, list, first, second),
        (Stretches, [list, Symbolic::Known(Value::Number(length))]) => {
            sequence::stretches(circuit, list, *length)
        }
        (Stretches, _) => apply_by_cases(circuit, builtin, arguments, 1, span),
        (Pairs, [list]) => sequence::pairs(circuit, list),
        (Zip, [first, second]) => sequence::zip(circuit, first, second),
        (Subsets, [list]) => sequence::subsets(circuit, list),
        (Split, [list, keys]) => line::split(circuit, list, keys),
        (Blocks, [list]) => line::blocks(circuit, list),
        (Matches, [list, Symbolic::Known(Value::Text(pattern))]) => {
            line::matches(circuit, list, pattern).map(truth)
        }

        (Runs, [cells]) => shape::runs(circuit, cells),
        (ShapeOf, [cells]) if let Some(shape) = small_shapes::shape_of(circuit, cells)? => {
            Ok(shape)
        }
        (ShapeOf, [cells]) => Ok(Symbolic::Shape(cells.clone().into())),
        (FormOf, [cells]) => Ok(Symbolic::Form(cells.clone().into())),
        (IsRectangle | IsSquareBlock | IsThin | IsSymmetric, [cells]) => {
            outline::test(circuit, builtin, cells).map(truth)
        }
        (Fits, [list, Symbolic::Known(Value::Text(clue))]) => {
            wild_cards::fits(circuit, list, clue).map(truth)
        }
        (
            Distance,
            [
                Symbolic::Known(Value::Place(from)),
                Symbolic::Known(Value::Place(to)),
                places,
                joins @ ..,
            ],
        ) => {
            let graph = graph::of_places(circuit, Some(places), joins.first())?;
            distance::between(circuit, graph, [*from, *to])
        }
        (HeightOf | WidthOf, [cells]) => shape::extent(circuit, cells, builtin == HeightOf),
        (Mirror, [place, cells]) if cells.known().is_none() => shape::mirror(circuit, place, cells),

        (Connected, [places, joins @ ..]) => {
            graph::connected(circuit, places, joins.first()).map(truth)
        }
        (Groups, [places, joins @ ..]) => {
            let graph = graph::of_places(circuit, Some(places), joins.first())?;
            group::all(circuit, graph)
        }
        (Group, [starts, places, joins @ ..]) => {
            let graph = graph::of_places(circuit, Some(places), joins.first())?;
            group::group_of_any(circuit, graph, starts)
        }
        (Loop | Path | Acyclic, [joins]) => graph::line_shape(circuit, builtin, joins).map(truth),
        (Trail, [Symbolic::Known(Value::Place(start)), steps]) => {
            trail::from(circuit, *start, steps)
        }

        _ => {
            let unknown = arguments.iter().position(|argument| argument.known().is_none());
            apply_by_cases(circuit, builtin, arguments, unknown.unwrap_or(0), span)
        }
    }
}

pub fn fold(
    circuit: &mut Circuit,
    builtin: Builtin,
    arguments: &[Value],
    span: Span,
) -> Grounded<Symbolic> {
    let result = eval::apply(builtin, arguments, circuit.board, span)?;
    // The lists of the whole board are made once, and a search uses an index.
    if !arguments.is_empty()
        && !matches!(builtin, Builtin::Contains | Builtin::Index | Builtin::Count)
    {
        let length = |value: &Value| value.as_list().map_or(0, |list| list.len());
        let items = arguments.iter().chain([&result]).map(length).sum::<usize>();
        circuit.spend(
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
    circuit: &mut Circuit,
    builtin: Builtin,
    arguments: &[Symbolic],
    at: usize,
    span: Span,
) -> Grounded<Symbolic> {
    let cases = match &arguments[at] {
        Symbolic::Choice(cases) => cases.clone(),
        other => choice::known_cases(circuit, other)?.into(),
    };
    let mut arguments = Arguments::from(arguments);
    circuit.for_each_case(&cases, |circuit, case| {
        arguments[at] = case.clone();
        apply(circuit, builtin, &arguments, span)
    })
}

/// The same for an operation on one choice. Rules ask for a part's shape once for each neighbour.
fn apply_once(
    circuit: &mut Circuit,
    builtin: Builtin,
    cases: &Rc<Vec<Item>>,
    span: Span,
) -> Grounded<Symbolic> {
    let arguments = [Symbolic::Choice(cases.clone())];
    // Nothing else holds a choice that was made just for this.
    if Rc::strong_count(cases) <= 2 {
        return apply_by_cases(circuit, builtin, &arguments, 0, span);
    }
    let key = (builtin, Rc::as_ptr(cases).addr());
    let result = match circuit.applied.get(&key) {
        Some((_, result)) => result.clone(),
        None => {
            let result = circuit.apart(|it| apply_by_cases(it, builtin, &arguments, 0, span))?;
            circuit.applied.insert(key, (cases.clone(), result.clone()));
            result
        }
    };
    let (value, defined) = result.ok_or(Halt::Never)?;
    circuit.need(defined).map(|()| value)
}
