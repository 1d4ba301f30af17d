//! "The group of one of these places holds them all" becomes `connected`.
//!
//! Sound because groups partition their places: if one group has them all, so has the group of any
//! of them. Where the start is the first of the places, there must also be one.

use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Iteration, Type};

use super::reader::Reader;
use super::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "one-group",
    summary: "reads \"all are in the group of one\" as `connected`",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    if !expression.reads_unknowns || !expression.is_condition() {
        return None;
    }
    if let Some((list, body)) = term::iteration(expression, Iteration::Every) {
        if let Some(places) = reader.argument(list, Builtin::Pairs, depth) {
            let body = term::unpaired(body, depth, &term::item_type(&places));
            let (_, graph) = [depth, depth + 1].into_iter().find_map(|member| {
                membership(reader, &body, member, depth + 2).filter(|(starts, _)| {
                    only(starts).is_some_and(|it| term::is_local(it, 2 * depth + 1 - member))
                })
            })?;
            return connected(reader, &places, &graph, [depth, depth + 2]);
        }
        if let Some((starts, graph)) = holds_all(reader, body, depth + 1)
            && only(&starts).is_some_and(|start| term::is_local(start, depth))
        {
            return connected(reader, list, &graph, [depth, depth + 1]);
        }
    }
    let (starts, graph) = holds_all(reader, expression, depth)?;
    let start = reader.view(only(&starts)?, depth);
    let [list, position] = term::arguments(&start, Builtin::Index)? else { return None };
    let list = reader.argument(list, Builtin::Reverse, depth).unwrap_or_else(|| list.clone());
    if term::as_number(position) != Some(1) || !list.reads_unknowns {
        return None;
    }
    let connected = connected(reader, &list, &graph, [depth, depth])?;
    // An `every` over no places holds without reading the start.
    if term::iteration(expression, Iteration::Every).is_some() {
        return Some(connected);
    }
    let some = term::test(Builtin::Less, [term::number(0, expression.span), term::count(list)]);
    Some(term::all(vec![some, connected], expression.span))
}

/// The starts and the graph of the group, if `condition` says that the local `member` is in it.
fn membership(
    reader: &Reader,
    condition: &Expression,
    member: u32,
    depth: u32,
) -> Option<(Expression, Vec<Expression>)> {
    let condition = reader.view(condition, depth);
    let [group, item] = term::arguments(&condition, Builtin::Contains)? else { return None };
    starts_and_graph(reader, group, depth).filter(|_| term::is_local(item, member))
}

fn starts_and_graph(
    reader: &Reader,
    group: &Expression,
    depth: u32,
) -> Option<(Expression, Vec<Expression>)> {
    let group = reader.view(group, depth);
    let (starts, graph) = term::arguments(&group, Builtin::Group)?.split_first()?;
    Some((starts.clone(), graph.to_vec()))
}

fn only(starts: &Expression) -> Option<&Expression> {
    if let Kind::List(starts) = &starts.kind
        && let [only] = &starts[..]
    {
        Some(only)
    } else {
        None
    }
}

/// The starts and the graph of the group, if `condition` says that it holds all the graph's places.
pub fn holds_all(
    reader: &Reader,
    condition: &Expression,
    depth: u32,
) -> Option<(Expression, Vec<Expression>)> {
    if let Some((list, body)) = term::iteration(condition, Iteration::Every) {
        let (start, graph) = membership(reader, body, depth, depth + 1)?;
        let outside = |part: &Expression| {
            (!term::reads_local(part, depth)).then(|| term::relocated(part, depth + 1, depth))
        };
        let graph: Vec<_> = graph.iter().map(outside).collect::<Option<_>>()?;
        return reader.same(list, &graph[0], depth).then_some((outside(&start)?, graph));
    }
    term::equated(condition)?.into_iter().find_map(|(group, whole)| {
        let counted = |list| reader.argument(list, Builtin::Count, depth);
        let (group, whole) =
            counted(group).zip(counted(whole)).unwrap_or_else(|| (group.clone(), whole.clone()));
        let (start, graph) = starts_and_graph(reader, &group, depth)?;
        (reader.same(&whole, &graph[0], depth) && reader.is_in_reading_order(&whole, depth))
            .then_some((start, graph))
    })
}

/// `connected` of a graph that stands at the `inner` depth, if its places are `places`.
fn connected(
    reader: &Reader,
    places: &Expression,
    graph: &[Expression],
    [depth, inner]: [u32; 2],
) -> Option<Expression> {
    let is_movable = |part: &Expression| {
        reader.is_total(part) && !term::reads(part, &mut |level| (depth..inner).contains(&level))
    };
    let has_plain_joins =
        graph.get(1).is_none_or(|joins| matches!(term::item_type(joins), Type::Place(_)));
    if !graph.iter().all(is_movable) || !has_plain_joins {
        return None;
    }
    let graph: Vec<_> = graph.iter().map(|part| term::relocated(part, inner, depth)).collect();
    reader.same(places, &graph[0], depth).then(|| term::test(Builtin::Connected, graph))
}
