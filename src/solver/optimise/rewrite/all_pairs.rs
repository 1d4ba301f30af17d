//! "Each two of these places are in one group" becomes "just one group holds any of them".
//!
//! Sound because sharing a group is an equivalence. If the rule is only about two that agree on some
//! condition, it is made once for those that meet it and once for those that don't.

use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Iteration};

use super::reader::Reader;
use super::{covered, term};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "pairs-in-one-group",
    summary: "reads \"each two are joined\" as one group that holds them all",
    preserves: Preserves::ANY_CLUES,
};

/// What is demanded of two items: that their places share one of `parts`.
struct Link {
    /// Its last local is the item.
    place: Expression,
    parts: Expression,
    /// Whether their parts are compared, so that it will do for neither to have one.
    compares_lists: bool,
}

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    let (_, body) = term::iteration(expression, Iteration::Every)?;
    body.reads_unknowns.then_some(())?;
    let (items, body, mut are_different) = reader.each_two(expression, depth)?;
    if !term::is_closed(&items, depth) || !reader.is_total(&items) {
        return None;
    }
    let mut breach = reader.literals(&body, false, depth + 2);
    let (index, link) = (breach.iter().enumerate())
        .find_map(|(index, (test, truth))| Some((index, link(reader, test, *truth, depth)?)))?;
    breach.remove(index);
    let (mut guards, mut colour) = ([Vec::new(), Vec::new()], None);
    for (test, truth) in breach {
        let own = (0..2).find_map(|side| Some((side, term::of_one(&test, depth, side)?)));
        if let Some((side, guard)) = own {
            guards[side as usize].push(if truth { guard } else { term::not(guard) });
            continue;
        }
        let Kind::Builtin(builtin @ (Builtin::Equal | Builtin::NotEqual), sides) = &test.kind
        else {
            return None;
        };
        let compared = reader.of_both(&sides[0], &sides[1], depth)?;
        match truth == (*builtin == Builtin::Equal) {
            true if compared.is_condition() && colour.is_none() => colour = Some(compared),
            false
                if term::is_local(&compared, depth)
                    && reader.is_in_reading_order(&items, depth) =>
            {
                are_different = true
            }
            _ => return None,
        }
    }
    let [guard, other] = guards.map(|guards| term::all(guards, body.span));
    reader.same(&guard, &other, depth + 1).then_some(())?;
    let items = filtered(items, guard);
    let classes = match colour {
        Some(colour) => {
            [colour.clone(), term::not(colour)].map(|it| filtered(items.clone(), it)).into()
        }
        None => vec![items],
    };
    let each = classes.into_iter().map(|items| link.of_all(reader, items, are_different, depth));
    Some(term::all(each.collect::<Option<_>>()?, expression.span))
}

fn filtered(items: Expression, guard: Expression) -> Expression {
    match &guard.kind {
        Kind::And(guards) if guards.is_empty() => items,
        Kind::And(guards) if guards.len() == 1 => filtered(items, guards[0].clone()),
        _ => term::iterate(Iteration::Where, items, guard),
    }
}

/// The link between two items that fails when `test` has this `truth`.
fn link(reader: &Reader, test: &Expression, truth: bool, depth: u32) -> Option<Link> {
    let Kind::Builtin(builtin, sides) = &test.kind else { return None };
    let compares_lists = match (builtin, truth) {
        (Builtin::Contains, false) => false,
        (Builtin::Equal, false) | (Builtin::NotEqual, true) => true,
        _ => return None,
    };
    let (start, parts) = reader.part_of(&sides[0], depth + 2)?;
    let other = if compares_lists {
        let (other, same) = reader.part_of(&sides[1], depth + 2)?;
        (reader.same(&parts, &same, depth + 2) && reader.is_total(&other)).then_some(other)?
    } else {
        sides[1].clone()
    };
    let place = reader.of_both(&start, &other, depth)?;
    (term::is_closed(&parts, depth + 2) && reader.is_total(&parts)).then(|| Link {
        place,
        parts: term::relocated(&parts, depth + 2, depth),
        compares_lists,
    })
}

impl Link {
    /// Unless two items `are_different`, each is also linked with itself, and so must be in a part.
    fn of_all(
        &self,
        reader: &Reader,
        items: Expression,
        are_different: bool,
        depth: u32,
    ) -> Option<Expression> {
        let span = items.span;
        let places = match term::is_local(&self.place, depth) {
            true => items.clone(),
            false => term::iterate(Iteration::Map, items.clone(), self.place.clone()),
        };
        if let Some(graph) = term::arguments(&self.parts, Builtin::Groups)
            && reader.same(&places, &graph[0], depth)
        {
            return Some(term::test(Builtin::Connected, graph));
        }
        let inner = |outer: &Expression| term::relocated(outer, depth, depth + 1);
        let every = |body| term::iterate(Iteration::Every, places.clone(), body);
        let at_most_one =
            |list| term::test(Builtin::AtMost, [term::count(list), term::number(1, span)]);
        let place = term::item(&places, depth);
        let is_covered = covered::covered(reader, &inner(&self.parts), place.clone())?;
        let excuse = match (self.compares_lists, are_different) {
            (true, _) => Some(every(term::not(is_covered.clone()))),
            (false, are_different) => are_different.then(|| at_most_one(items)),
        };
        let unless_excused = |claim| term::any(excuse.into_iter().chain([claim]).collect(), span);
        if !places.reads_unknowns {
            let sides = [inner(&places), term::number(1, span)];
            let first = term::apply(Builtin::Index, sides, place.value_type.clone());
            let sides = [term::part_at(&inner(&self.parts), first), place];
            return Some(unless_excused(every(term::test(Builtin::Contains, sides))));
        }
        let sides = [term::relocated(&places, depth, depth + 2), term::item(&places, depth + 1)];
        let is_marked = term::test(Builtin::Contains, sides);
        let has_mark = term::iterate(Iteration::Some, term::item(&self.parts, depth), is_marked);
        let marked = filtered(self.parts.clone(), has_mark);
        Some(term::all(vec![unless_excused(every(is_covered)), at_most_one(marked)], span))
    }
}
