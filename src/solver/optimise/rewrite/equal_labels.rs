//! The group of a place among those with its own label becomes its group along joins of equal labels.
//!
//! That is one graph for the whole board in place of one for each place or label. Sound because
//! equality is transitive: a path on which all labels equal the start's is one on which each equals
//! the one before.

use puz_language::program::{
    Builtin, Expression, ExpressionKind as Kind, Field, Iteration, LayerContent, PlaceKind, Type,
};

use super::reader::Reader;
use super::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "equal-labels",
    summary: "finds the groups of all labels in one graph",
    preserves: Preserves::ANY_CLUES,
};

/// `places where … and label(it) == value`. The first three have their item as the local `depth`.
struct Labelled {
    others: Vec<Expression>,
    label: Expression,
    value: Expression,
    places: Expression,
}

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    if let Some((values, body)) = term::iteration(expression, Iteration::Every) {
        return for_each_place(reader, values, body, depth);
    }
    let arguments = term::arguments(expression, Builtin::Group)?;
    let (start, _) = reader.part_of(expression, depth)?;
    let Labelled { mut others, label, value, places } = labelled(reader, &arguments[1], depth)?;
    let of_start = term::instantiated(&label, depth, &[start], depth);
    if !reader.same(&of_start, &term::relocated(&value, depth + 1, depth), depth) {
        return None;
    }
    let link = term::list_of(Type::Place(PlaceKind::Link));
    let links = term::make(Kind::Builtin(Builtin::Links, Vec::new()), link.clone(), label.span);
    let joins = arguments.get(2).cloned().unwrap_or(links);
    if joins.value_type != link || term::item_type(&places) != term::CELL {
        return None;
    }
    let ends =
        term::apply(Builtin::CellsOf, [term::item(&joins, depth)], places.value_type.clone());
    let labels = [1, 2].map(|position| {
        let position = term::number(position, label.span);
        let end = term::apply(Builtin::Index, [ends.clone(), position], term::CELL);
        term::instantiated(&label, depth, &[end], depth + 1)
    });
    let given = |label: &Expression| {
        term::make(Kind::IsGiven(label.clone().into()), Type::Truth, label.span)
    };
    let agree = vec![given(&labels[0]), given(&labels[1]), term::test(Builtin::Equal, labels)];
    let joins = term::iterate(Iteration::Where, joins, term::all(agree, label.span));
    // A place whose label is undefined was not among the places, and still isn't.
    others.push(term::test(Builtin::Equal, [label.clone(), label]));
    let places = term::iterate(Iteration::Where, places, term::all(others, expression.span));
    let arguments = [arguments[0].clone(), places, joins];
    Some(term::apply(Builtin::Group, arguments, expression.value_type.clone()))
}

fn labelled(reader: &Reader, list: &Expression, depth: u32) -> Option<Labelled> {
    let list = reader.view(list, depth);
    let (places, filter) = term::iteration(&list, Iteration::Where)?;
    let mut others = reader.conjuncts(filter, depth + 1);
    let index = others.iter().position(|conjunct| !term::is_closed(conjunct, depth))?;
    let equality = others.remove(index);
    let (label, value) = term::equated(&equality)?
        .into_iter()
        .find(|(label, value)| term::is_closed(label, depth) && !term::reads_local(value, depth))?;
    let is_plain = matches!(label.value_type, Type::Number | Type::Symbol | Type::Truth);
    (is_plain
        && label.reads_unknowns
        && others.iter().chain([places]).all(|it| term::is_closed(it, depth)))
    .then(|| Labelled {
        others,
        label: label.clone(),
        value: value.clone(),
        places: places.clone(),
    })
}

/// "For each number of a layer, each group of the places with that number" is "for each place, its
/// group and its number". The group then takes the rewrite above.
fn for_each_place(
    reader: &Reader,
    values: &Expression,
    body: &Expression,
    depth: u32,
) -> Option<Expression> {
    let (groups, claim) = term::iteration(body, Iteration::Every)?;
    let groups = reader.view(groups, depth + 1);
    let [places] = term::arguments(&groups, Builtin::Groups)? else { return None };
    let Labelled { others, label, value, places: all } = labelled(reader, places, depth + 1)?;
    let Kind::Field(Field::Layer(layer), subject) = &label.kind else { return None };
    let layer = &reader.program.layers[layer.index()];
    let LayerContent::OneOf(domain) = &layer.content else { return None };
    let is_as = |written: &Expression, declared: &Expression, depth| {
        reader.same(written, &term::relocated(declared, 0, depth), depth)
    };
    let is_plain =
        others.is_empty() && label.value_type == Type::Number && layer.elsewhere.is_none();
    let reads_own = term::is_local(subject, depth + 1) && term::is_local(&value, depth);
    let is_whole = is_as(values, domain, depth) && is_as(&all, layer.places.as_ref()?, depth + 1);
    if !(is_plain && reads_own && is_whole) {
        return None;
    }
    let all = term::relocated(&all, depth + 1, depth);
    let place = term::item(&all, depth);
    let own = term::instantiated(&label, depth + 1, std::slice::from_ref(&place), depth + 1);
    let places = term::instantiated(places, depth, std::slice::from_ref(&own), depth + 1);
    let group =
        term::apply(Builtin::Group, [term::singleton(place), places], all.value_type.clone());
    let claim = term::instantiated(claim, depth, &[own, group], depth + 1);
    Some(term::iterate(Iteration::Every, all, claim))
}
