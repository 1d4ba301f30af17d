//! The total size of the groups that hold some given places becomes the size of one `group`.
//!
//! Sound because groups are disjoint, and the group of a list of starts is the union of theirs.

use puz_language::program::{Builtin, Expression, Iteration};

use super::reader::Reader;
use super::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "union-of-groups",
    summary: "weighs the groups of several places together",
    preserves: Preserves::EVERYTHING,
};

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    if !expression.reads_unknowns {
        return None;
    }
    if let Some((starts, test)) = term::iteration(expression, Iteration::Some) {
        return in_any(reader, starts, test, depth);
    }
    if let Some([sizes]) = term::arguments(expression, Builtin::Sum) {
        let sizes = reader.view(sizes, depth);
        let (groups, size) = term::iteration(&sizes, Iteration::Map)?;
        let counted = reader.argument(size, Builtin::Count, depth + 1)?;
        return union(reader, groups, depth)
            .filter(|_| term::is_local(&counted, depth))
            .map(term::count);
    }
    let list = reader.view(term::arguments(expression, Builtin::Count)?.first()?, depth);
    match reader.argument(&list, Builtin::Unique, depth) {
        Some(list) => {
            let groups = reader.argument(&list, Builtin::Flatten, depth)?;
            of_each_start(reader, &groups, depth).or_else(|| union(reader, &groups, depth))
        }
        None => union(reader, &reader.argument(&list, Builtin::Flatten, depth)?, depth),
    }
    .map(term::count)
}

/// `some d in starts: place in group(d, …)`, for starts that are not the same all over the board.
fn in_any(
    reader: &Reader,
    starts: &Expression,
    test: &Expression,
    depth: u32,
) -> Option<Expression> {
    let [each, place] = term::arguments(test, Builtin::Contains)? else { return None };
    if term::is_closed(starts, depth) || term::reads_local(place, depth) || starts.reads_unknowns {
        return None;
    }
    let groups = term::iterate(Iteration::Map, starts.clone(), each.clone());
    let sides = [of_each_start(reader, &groups, depth)?, term::relocated(place, depth + 1, depth)];
    Some(term::test(Builtin::Contains, sides))
}

/// All the places of a list of groups in which none stands twice.
fn union(reader: &Reader, groups: &Expression, depth: u32) -> Option<Expression> {
    if let Some(groups) = reader.argument(groups, Builtin::Unique, depth) {
        return of_each_start(reader, &groups, depth);
    }
    let groups = reader.view(groups, depth);
    let (all, filter) = term::iteration(&groups, Iteration::Where)?;
    let all = reader.view(all, depth);
    let graph = term::arguments(&all, Builtin::Groups)?;
    let filter = reader.view(filter, depth + 1);
    // Either `some d in starts: d in it`, or `some d in it: d in starts`.
    let (list, test) = term::iteration(&filter, Iteration::Some)?;
    let [other, item] = term::arguments(test, Builtin::Contains)? else { return None };
    let (starts, inner) = match (term::is_local(list, depth), term::is_local(other, depth)) {
        (true, false) => (other, depth + 2),
        (false, true) => (list, depth + 1),
        _ => return None,
    };
    let is_free = !term::reads(starts, &mut |level| (depth..inner).contains(&level));
    (term::is_local(item, depth + 1) && is_free && reader.is_total(starts))
        .then(|| group(term::relocated(starts, inner, depth), graph))
}

/// All the places of `group(d, …) for d in starts`, each once.
fn of_each_start(reader: &Reader, groups: &Expression, depth: u32) -> Option<Expression> {
    let (starts, each) = term::iteration(groups, Iteration::Map)?;
    let (start, all) = reader.part_of(each, depth + 1)?;
    if !term::is_local(&start, depth) || term::reads_local(&all, depth) || !reader.is_total(&all) {
        return None;
    }
    let all = term::relocated(&all, depth + 1, depth);
    Some(group(starts.clone(), term::arguments(&all, Builtin::Groups)?))
}

fn group(starts: Expression, graph: &[Expression]) -> Expression {
    term::apply(Builtin::Group, [&[starts], graph].concat(), graph[0].value_type.clone())
}
