//! Hash joins: a loop inside a loop visits only the items that can matter.
//!
//! A rule about all pairs of cells mostly says nothing of a pair unless the two share a row, touch
//! or hold the same clue. Those tests become look-ups in an index, as in a database's query plan.
//! Sound because each look-up is a necessary condition, and the body is still asked of what it finds.

use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Iteration, Type};
use rustc_hash::FxHashMap;

use super::reader::Reader;
use super::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "hash-join",
    summary: "looks up the items that matter in place of trying all",
    preserves: Preserves::EVERYTHING,
};

/// The most tests of one body that are looked at.
const MOST_TESTS: usize = 64;

/// Which items of a list can matter. Over pairs, it finds the second item from the first.
#[derive(Debug)]
pub enum Join {
    /// Those for which two lists share a value, or either is undefined. The one local of `keys` is
    /// the item. `probes` has the locals round the loop and then, over pairs, the first item.
    Lookup {
        keys: Expression,
        probes: Expression,
    },
    Union(Vec<Join>),
    Intersection(Vec<Join>),
}

/// By the address of the loop's body.
pub type Joins = FxHashMap<*const Expression, Join>;

/// Adds a join for each loop in `expression` that has one.
pub fn plan(reader: &Reader, expression: &Expression, depth: u32, joins: &mut Joins) {
    if let Kind::Iterate { how, list, body } = &expression.kind
        && matches!(how, Iteration::Every | Iteration::Some | Iteration::Where)
    {
        let matters = *how != Iteration::Every;
        let planner = |item| Planner { reader, item, fuel: MOST_TESTS };
        let join = match term::arguments(list, Builtin::Pairs) {
            Some([items]) => {
                let body = term::unpaired(body, depth, &term::item_type(items));
                planner(depth + 1).necessary(&body, matters)
            }
            _ if !term::is_closed(body, depth) => planner(depth).necessary(body, matters),
            _ => None,
        };
        joins.extend(join.map(|join| (&raw const **body, join)));
    }
    for (index, child) in term::children(expression).into_iter().enumerate() {
        plan(reader, child, depth + term::binders(expression, index), joins);
    }
}

struct Planner<'r> {
    reader: &'r Reader<'r>,
    /// The level of the item, which is the last local.
    item: u32,
    fuel: usize,
}

impl Planner<'_> {
    /// Finds at least the items for which `condition` has this `truth`.
    fn necessary(&mut self, condition: &Expression, truth: bool) -> Option<Join> {
        use Builtin::{AtMost, Contains, Equal, Less, NotEqual};
        self.fuel = self.fuel.checked_sub(1)?;
        let condition = self.reader.view(condition, self.item + 1);
        match (&condition.kind, truth) {
            (Kind::Not(inner), _) => self.necessary(inner, !truth),
            (Kind::And(parts), true) | (Kind::Or(parts), false) => {
                intersection(parts.iter().filter_map(|part| self.necessary(part, truth)).collect())
            }
            (Kind::And(parts) | Kind::Or(parts), _) => {
                let joins = parts.iter().map(|part| self.necessary(part, truth));
                joins.collect::<Option<_>>().map(Join::Union)
            }
            (Kind::Iterate { how: Iteration::Some, .. }, true) => {
                let lists = self.meeting(&condition, truth, self.item + 1)?;
                self.lookup(lists)
            }
            _ if let Some(some) = self.counts_some(&condition, truth) => {
                self.necessary(&some, true)
            }
            // An unknown place is looked up by all that it could be.
            (Kind::Builtin(Equal, sides), true) | (Kind::Builtin(NotEqual, sides), false)
                if matches!(sides[0].value_type, Type::Place(_)) =>
            {
                self.lookup([0, 1].map(|side| term::singleton(sides[side].clone())))
            }
            _ if condition.reads_unknowns => None,
            (Kind::Builtin(Contains, sides), true) => {
                self.lookup([sides[0].clone(), term::singleton(sides[1].clone())])
            }
            (Kind::Builtin(Equal, sides), true) | (Kind::Builtin(NotEqual, sides), false) => {
                self.lookup([0, 1].map(|side| term::singleton(sides[side].clone()))).or_else(|| {
                    (0..2).find_map(|side| self.near(&sides[side], &sides[1 - side], truth))
                })
            }
            (Kind::Builtin(Less | AtMost, sides), true) => self.near(&sides[0], &sides[1], truth),
            (Kind::Builtin(Less | AtMost, sides), false) => self.near(&sides[1], &sides[0], truth),
            _ => None,
        }
    }

    /// The `some` that follows, if `condition` holds and says that a filter leaves one item or more.
    fn counts_some(&self, condition: &Expression, truth: bool) -> Option<Expression> {
        let Kind::Builtin(comparison, sides) = &condition.kind else { return None };
        let (side, least) =
            (0..2).find_map(|side| Some((side, term::as_number(sides.get(side)?)?)))?;
        let is_some = match (comparison, side) {
            (Builtin::Equal, _) | (Builtin::AtMost, 0) => least > 0,
            (Builtin::Less, 0) => least >= 0,
            _ => false,
        };
        (is_some && truth).then_some(())?;
        let counted = self.reader.argument(&sides[1 - side], Builtin::Count, self.item + 1)?;
        let (list, filter) = term::iteration(&counted, Iteration::Where)?;
        Some(term::iterate(Iteration::Some, list.clone(), filter.clone()))
    }

    /// Two lists that share a value whenever `condition` has this `truth`, as where some cell of
    /// one is in the other. All stand at `depth`.
    fn meeting(
        &mut self,
        condition: &Expression,
        truth: bool,
        depth: u32,
    ) -> Option<[Expression; 2]> {
        self.fuel = self.fuel.checked_sub(1)?;
        let condition = self.reader.view(condition, depth);
        match (&condition.kind, truth) {
            (Kind::Not(inner), _) => self.meeting(inner, !truth, depth),
            (Kind::And(parts), true) | (Kind::Or(parts), false) => {
                parts.iter().find_map(|part| self.meeting(part, truth, depth))
            }
            (Kind::Iterate { how: Iteration::Some, list, body }, true) if !list.reads_unknowns => {
                let mut lists = self.meeting(body, truth, depth + 1)?;
                lists.sort_by_key(|list| term::reads_local(list, depth));
                let [steady, varying] = lists;
                (!term::reads_local(&steady, depth)).then_some(())?;
                let list_type = varying.value_type.clone();
                let all = term::iterate(Iteration::Map, (**list).clone(), varying);
                Some([
                    term::relocated(&steady, depth + 1, depth),
                    term::apply(Builtin::Flatten, [all], list_type),
                ])
            }
            _ if condition.reads_unknowns => None,
            (Kind::Builtin(Builtin::Contains, sides), true) => {
                Some([sides[0].clone(), term::singleton(sides[1].clone())])
            }
            (Kind::Builtin(Builtin::Equal, sides), true) => {
                Some([0, 1].map(|side| term::singleton(sides[side].clone())))
            }
            _ => None,
        }
    }

    fn lookup(&self, lists: [Expression; 2]) -> Option<Join> {
        let is_key = |list: &Expression| {
            term::reads_local(list, self.item) && term::is_closed(list, self.item)
        };
        let side = lists.iter().position(is_key)?;
        let (keys, probes) = (&lists[side], &lists[1 - side]);
        (!term::reads_local(probes, self.item)).then(|| Join::Lookup {
            keys: term::relocated(keys, self.item, 0),
            probes: term::relocated(probes, self.item + 1, self.item),
        })
    }

    /// Where `distance`, a sum or the greatest of some `abs(a - b)`, is at most a short `reach`.
    fn near(&self, distance: &Expression, reach: &Expression, truth: bool) -> Option<Join> {
        const LONGEST_REACH: i64 = 16;
        let depth = self.item + 1;
        let reach = term::as_number(&self.reader.view(reach, depth))?;
        // A comparison is also false where some other part of the distance is undefined.
        if reach > LONGEST_REACH || !truth && !self.reader.is_total(distance) {
            return None;
        }
        let (mut pending, mut joins) = (vec![distance.clone()], Vec::new());
        for _ in 0..MOST_TESTS {
            let Some(next) = pending.pop() else { return intersection(joins) };
            let Kind::Builtin(builtin, mut parts) =
                self.reader.view(&next, depth).into_owned().kind
            else {
                return None;
            };
            match (builtin, parts.first().map(|first| &first.kind)) {
                (Builtin::Add, _) => pending.append(&mut parts),
                (Builtin::Max, Some(Kind::List(items))) => pending.extend_from_slice(items),
                (Builtin::Abs, Some(Kind::Builtin(Builtin::Subtract, ends))) => {
                    let around = [Builtin::Subtract, Builtin::Add].map(|step| {
                        term::apply(
                            step,
                            [ends[0].clone(), term::number(reach, next.span)],
                            Type::Number,
                        )
                    });
                    let around = term::apply(Builtin::Range, around, term::list_of(Type::Number));
                    joins.extend(self.lookup([around, term::singleton(ends[1].clone())]));
                }
                _ => return None,
            }
        }
        None
    }
}

fn intersection(mut joins: Vec<Join>) -> Option<Join> {
    if joins.len() > 1 { Some(Join::Intersection(joins)) } else { joins.pop() }
}
