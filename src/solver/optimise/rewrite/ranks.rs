//! A helper that only ranks places, so that each has a lower neighbour, says that all reach a source.
//!
//! Call a place *bound* if the rule asks it for a lower neighbour, and a *source* if not. Ranks can't
//! fall for ever, so each bound place is joined to a source. Conversely the distance from the sources
//! is such a rank, if the range has room for it. Other rules may ask whether a rank is the lowest of
//! its range, so the search keeps that much of the layer, and the rest is counted out afterwards.

use puz_language::board::Domain;
use puz_language::program::{
    Builtin, Expression, ExpressionKind as Kind, Field, Iteration, LayerId, PlaceKind, Role,
    RuleId, Type,
};

use super::reader::Reader;
use super::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "ranks-as-reach",
    summary: "reads numbers that fall from place to place as a way to a source",
    preserves: Preserves::SOLUTIONS,
};

/// The most nodes that are searched for other readings of the layer.
const MOST_NODES_READ: usize = 20_000;

pub struct Ranks {
    pub layer: LayerId,
    pub lowest: i64,
    /// The `groups` through which ranks fall.
    pub groups: Expression,
    pub sources: Expression,
}

/// A test and the truth that it must have.
type Literal = (Expression, bool);

/// "Each bound place has a lower neighbour". Each test has one local, a place or a link.
struct Descent {
    bound: Vec<Literal>,
    /// Of the neighbour.
    passable: Vec<Literal>,
    /// Of the link to it.
    joined: Vec<Literal>,
}

struct Helper<'r> {
    reader: &'r Reader<'r>,
    layer: LayerId,
    /// All the cells, or all the vertices.
    places: &'r Expression,
    lowest: i64,
}

/// If the layer is such a helper: its rule, and what that becomes.
pub fn find(reader: &Reader, id: LayerId) -> Option<(Ranks, RuleId, Expression)> {
    let (layer, layout) = (&reader.program.layers[id.index()], &reader.board.layers[id.index()]);
    let (Domain::Range(lowest, highest), Some(places)) = (&layout.domain, &layer.places) else {
        return None;
    };
    let room = highest.abs_diff(*lowest).checked_add(1)?.checked_sub(layout.places.len() as u64)?;
    let is_whole = matches!(places.kind, Kind::Builtin(Builtin::Cells | Builtin::Vertices, _));
    if layer.in_answer || layer.stored.reading.is_some() || !is_whole || lowest == highest {
        return None;
    }
    let helper = Helper { reader, layer: id, places, lowest: *lowest };
    let (mut others, mut found) = (Vec::new(), None);
    let rules = (0..).map(RuleId).zip(&reader.program.rules);
    for (rule_id, rule) in rules.filter(|it| matches!(it.1.role, Role::Rule | Role::Lemma)) {
        if rule.mark.is_some() || rule.role == Role::Lemma {
            others.push((None, rule.condition.clone()));
            continue;
        }
        for condition in reader.conjuncts(&rule.condition, 0) {
            match helper.descent(&condition).filter(|_| found.is_none()) {
                Some(descent) => found = Some((rule_id, descent)),
                None => others.push((Some(rule_id), condition)),
            }
        }
    }
    let (rule, Descent { bound, passable, joined }) = found?;
    let tests = bound.iter().chain(&passable).chain(&joined).map(|it| &it.0);
    let read = Vec::from_iter(others.iter().map(|it| &it.1).chain(tests));
    let fuel = &mut { MOST_NODES_READ };
    read.iter().all(|it| helper.is_only_tested(it, fuel)).then_some(())?;
    passable.iter().all(|it| helper.is_among(it, &bound)).then_some(())?;
    let is_tested = read.iter().any(|it| helper.is_read(it));
    let further =
        Vec::from_iter(bound.iter().filter(|it| !helper.is_among(it, &passable)).cloned());
    // A way through every place, from a source that is not lowest, takes one more number.
    let sources_are_lowest =
        matches!(&further[..], [only] if helper.says_lowest(only) == Some(false));
    (room > 0 || sources_are_lowest || !is_tested).then_some(())?;

    let span = places.span;
    let filtered = |list: &Expression, tests: &[Literal]| match tests {
        [] => list.clone(),
        _ => term::iterate(
            Iteration::Where,
            list.clone(),
            term::from_literals(tests.into(), true, span),
        ),
    };
    let links = term::list_of(Type::Place(PlaceKind::Link));
    let links = term::make(Kind::Builtin(Builtin::Links, Vec::new()), links, span);
    let mut graph = vec![filtered(places, &passable)];
    graph.extend((!joined.is_empty()).then(|| filtered(&links, &joined)));
    let sources = filtered(places, &[(term::from_literals(further, true, span), false)]);

    let mut conditions =
        Vec::from_iter(others.iter().filter(|it| it.0 == Some(rule)).map(|it| it.1.clone()));
    let mut stated = others.iter().filter(|it| it.0.is_some());
    if sources_are_lowest && stated.any(|it| helper.counts_one_source(&it.1, &passable)) {
        conditions.push(term::test(Builtin::Connected, graph.clone()));
    } else {
        let arguments = [&sources].into_iter().chain(&graph).map(|it| term::relocated(it, 0, 1));
        let group =
            term::apply(Builtin::Group, Vec::from_iter(arguments), places.value_type.clone());
        let is_reached = term::test(Builtin::Contains, [group, term::item(places, 0)]);
        conditions.push(term::iterate(Iteration::Every, graph[0].clone(), is_reached));
    }
    let rank = Kind::Field(Field::Layer(id), term::item(places, 0).into());
    let is_higher = [term::number(*lowest, span), term::make(rank, Type::Number, span)];
    let (is_higher, is_bound) =
        (term::test(Builtin::Less, is_higher), term::from_literals(bound, true, span));
    let agrees = match is_tested {
        true => term::any(vec![term::not(is_bound), is_higher], span),
        false => term::test(Builtin::Equal, [is_bound, is_higher]),
    };
    conditions.push(term::iterate(Iteration::Every, places.clone(), agrees));
    let groups = term::apply(Builtin::Groups, graph, term::list_of(places.value_type.clone()));
    Some((Ranks { layer: id, lowest: *lowest, groups, sources }, rule, term::all(conditions, span)))
}

impl Helper<'_> {
    fn descent(&self, condition: &Expression) -> Option<Descent> {
        let reader = self.reader;
        let (list, body) = term::iteration(condition, Iteration::Every)?;
        let (all, mut bound) = self.unfiltered(list, 0);
        reader.same(&all, self.places, 0).then_some(())?;
        bound.extend(reader.literals(body, false, 1));
        let (index, steps) = (0..bound.len()).find_map(|at| Some((at, self.steps(&bound[at])?)))?;
        bound.remove(index);
        let (mut passable, mut joined) = (Vec::new(), Vec::new());
        for (test, truth) in steps {
            match term::of_one(&test, 0, 1) {
                Some(test) => passable.push((test, truth)),
                None if reader.board.is_plain() => joined.push((of_link(&test)?, truth)),
                None => return None,
            }
        }
        Some(Descent { bound, passable, joined })
    }

    /// If the literal denies that the first local has a lower neighbour: what else that neighbour,
    /// the second local, must be.
    fn steps(&self, (test, truth): &Literal) -> Option<Vec<Literal>> {
        let (_, list, body, matters) =
            term::selection(test).filter(|it| test.is_condition() && it.3 != *truth)?;
        let (around, mut tests) = self.unfiltered(list, 1);
        tests.extend(self.reader.literals(body, matters, 2));
        let has_else = self.reader.program.layers[self.layer.index()].elsewhere.is_some();
        let are_cells = term::item_type(self.places) == term::CELL;
        match &around.kind {
            Kind::Builtin(Builtin::Neighbours, of) if term::is_local(&of[0], 0) => {}
            Kind::Builtin(Builtin::Directions, _)
                if are_cells && !has_else && self.reader.board.is_plain() =>
            {
                tests.iter_mut().for_each(|(test, _)| by_neighbour(test));
            }
            _ => return None,
        }
        tests.remove(tests.iter().position(|(test, truth)| *truth && self.falls(test).is_some())?);
        Some(tests)
    }

    /// A list without its filters, and those.
    fn unfiltered(&self, list: &Expression, depth: u32) -> (Expression, Vec<Literal>) {
        let list = self.reader.view(list, depth);
        if let Some([whole, spared]) = term::arguments(&list, Builtin::Except)
            && (self.reader.is_total(spared) || self.reader.is_known_set(spared, depth))
        {
            let (whole, mut tests) = self.unfiltered(whole, depth);
            let sides = [term::relocated(spared, depth, depth + 1), term::item(&whole, depth)];
            tests.push((term::test(Builtin::Contains, sides), false));
            return (whole, tests);
        }
        let Some((whole, filter)) = term::iteration(&list, Iteration::Where) else {
            return (list.into_owned(), Vec::new());
        };
        let (whole, mut tests) = self.unfiltered(whole, depth);
        tests.extend(self.reader.literals(filter, true, depth + 1));
        (whole, tests)
    }

    /// Whether the second local's rank is less than the first's, or less by just one.
    fn falls(&self, test: &Expression) -> Option<()> {
        let Kind::Builtin(comparison, sides) = &test.kind else { return None };
        let [(one, first), (other, second)] =
            [self.rank(sides.first()?)?, self.rank(sides.get(1)?)?];
        let are = |left, right| term::is_local(one, left) && term::is_local(other, right);
        match (comparison, first.checked_sub(second)?) {
            (Builtin::Less, 0) | (Builtin::AtMost | Builtin::Equal, 1) => are(1, 0),
            (Builtin::Equal, -1) => are(0, 1),
            _ => false,
        }
        .then_some(())
    }

    /// The place whose rank this is, and what is added to it.
    fn rank<'e>(&self, value: &'e Expression) -> Option<(&'e Expression, i64)> {
        let (of, added) = match &value.kind {
            Kind::Builtin(Builtin::Add, sides) => {
                (0..2).find_map(|side| Some((&sides[side], term::as_number(&sides[1 - side])?)))?
            }
            Kind::Builtin(Builtin::Subtract, sides) => {
                (&sides[0], term::as_number(&sides[1])?.checked_neg()?)
            }
            _ => (value, 0),
        };
        let Kind::Field(Field::Layer(layer), place) = &of.kind else { return None };
        (*layer == self.layer && (-1..=1).contains(&added)).then_some((place, added))
    }

    /// If a test treats all ranks but the lowest alike: its place, and its truth for each of the two.
    fn lowest_test<'e>(&self, test: &'e Expression) -> Option<(&'e Expression, [bool; 2])> {
        let Kind::Builtin(comparison, sides) = &test.kind else { return None };
        let (side, place, number) = (0..2).find_map(|side| {
            let (place, _) = self.rank(sides.get(side)?).filter(|it| it.1 == 0)?;
            Some((side, place, term::as_number(sides.get(1 - side)?)?))
        })?;
        let holds = |rank: i64| {
            let order = if side == 0 { rank.cmp(&number) } else { number.cmp(&rank) };
            match comparison {
                Builtin::Equal => Some(order.is_eq()),
                Builtin::NotEqual => Some(order.is_ne()),
                Builtin::Less => Some(order.is_lt()),
                Builtin::AtMost => Some(order.is_le()),
                _ => None,
            }
        };
        let next = self.lowest + 1;
        (number <= next && holds(next)? == holds(i64::MAX)?)
            .then_some((place, [holds(self.lowest)?, holds(next)?]))
    }

    /// Whether the literal says that the first local's rank is the lowest, or that it isn't.
    fn says_lowest(&self, (test, truth): &Literal) -> Option<bool> {
        let (place, [lowest, higher]) = self.lowest_test(test)?;
        (term::is_local(place, 0) && lowest != higher).then_some(lowest == *truth)
    }

    /// Whether an expression tells no ranks apart but the lowest from the others.
    fn is_only_tested(&self, expression: &Expression, fuel: &mut usize) -> bool {
        let Some(left) = fuel.checked_sub(1) else { return false };
        *fuel = left;
        if let Some((place, _)) = self.lowest_test(expression) {
            return self.is_only_tested(place, fuel);
        }
        let is_plain = match &expression.kind {
            Kind::Call(called, _) => {
                self.is_only_tested(&self.reader.program.definitions[called.index()].body, fuel)
            }
            kind => !self.is_own(kind),
        };
        is_plain && term::children(expression).into_iter().all(|it| self.is_only_tested(it, fuel))
    }

    fn is_own(&self, kind: &Kind) -> bool {
        matches!(*kind, Kind::Layer(layer) | Kind::Field(Field::Layer(layer), _) if layer == self.layer)
    }

    fn is_read(&self, expression: &Expression) -> bool {
        self.reader.program.find_inside(expression, |kind| self.is_own(kind)).is_some()
    }

    fn is_among(&self, (test, truth): &Literal, others: &[Literal]) -> bool {
        others.iter().any(|other| other.1 == *truth && self.reader.same(test, &other.0, 1))
    }

    /// Whether a condition says that just one of the `passable` places has the lowest rank.
    fn counts_one_source(&self, condition: &Expression, passable: &[Literal]) -> bool {
        let counted = term::equated(condition).into_iter().flatten().find_map(|(count, one)| {
            self.reader
                .argument(count, Builtin::Count, 0)
                .filter(|_| term::as_number(one) == Some(1))
        });
        let Some((all, mut tests)) = counted.map(|list| self.unfiltered(&list, 0)) else {
            return false;
        };
        let lowest = tests.extract_if(.., |it| self.says_lowest(it) == Some(true)).count();
        lowest > 0
            && self.reader.same(&all, self.places, 0)
            && tests.iter().all(|it| self.is_among(it, passable))
            && passable.iter().all(|it| self.is_among(it, &tests))
    }
}

/// Makes the second local, a direction from the first, stand for the neighbour that way.
fn by_neighbour(test: &mut Expression) {
    let cell = |level| term::local(level, term::CELL, test.span);
    match &test.kind {
        Kind::Builtin(Builtin::Shift, sides)
            if term::is_local(&sides[0], 0) && term::is_local(&sides[1], 1) =>
        {
            *test = cell(1)
        }
        Kind::Local(1) => {
            *test = term::apply(Builtin::Displacement, [cell(1), cell(0)], test.value_type.clone())
        }
        _ => term::change_children(test, |child, _| by_neighbour(child)),
    }
}

/// A test of two neighbours as one of the link between them, if it reads nothing else of either.
fn of_link(test: &Expression) -> Option<Expression> {
    fn replace(part: &mut Expression) -> bool {
        if let Some([cell, way]) = term::arguments(part, Builtin::Link)
            && let Some([to, from]) = term::arguments(way, Builtin::Displacement)
            && [(cell, 0), (to, 1), (from, 0)].iter().all(|&(it, level)| term::is_local(it, level))
        {
            *part = term::local(0, part.value_type.clone(), part.span);
            return true;
        }
        let mut is_replaced = !matches!(part.kind, Kind::Local(0 | 1));
        term::change_children(part, |child, _| is_replaced &= replace(child));
        is_replaced
    }
    let mut test = test.clone();
    replace(&mut test).then(|| term::of_one(&test, 0, 0))?
}
