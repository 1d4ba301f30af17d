//! Moves a rule between "each cell, about its own part" and "each part", to where it is asked least.
//!
//! A rule that reads a cell only for its part is one about each part. A rule that sets each member
//! against its part's size or sides is one about each cell. Both are sound because every part has a
//! cell, and every cell of a part has that part.

use puz_language::program::{
    Builtin, Expression, ExpressionKind as Kind, Iteration, LayerContent, Literal, Shapes, Type,
};

use super::reader::Reader;
use super::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "own-part",
    summary: "asks a rule about a cell's own part once for each part",
    preserves: Preserves::ANY_CLUES,
};

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    let (list, body) = term::iteration(expression, Iteration::Every)?;
    of_each_cell(reader, list, body, depth).or_else(|| {
        super::speaks_of_parts(reader.program, body).then_some(())?;
        of_each_part(reader, list, body, depth).or_else(|| {
            let Kind::Or(alternatives) = &body.kind else { return None };
            let [Expression { kind: Kind::Not(guard), .. }, rest @ ..] = &alternatives[..] else {
                return None;
            };
            let list = term::iterate(Iteration::Where, list.clone(), Expression::clone(guard));
            of_each_part(reader, &list, &term::any(rest.to_vec(), body.span), depth)
        })
    })
}

fn of_each_part(
    reader: &Reader,
    list: &Expression,
    body: &Expression,
    depth: u32,
) -> Option<Expression> {
    let (mut body, mut parts) = (body.clone(), None);
    replace(reader, &mut body, [depth, depth + 1], &mut parts, &mut 1000).then_some(())?;
    let parts = parts?;
    (reader.is_total(&parts) && reader.same(list, &reader.covered_places(&parts, depth)?, depth))
        .then(|| term::iterate(Iteration::Every, parts, body))
}

/// Makes the local `cell` stand for its part. False if it is read in any other way.
fn replace(
    reader: &Reader,
    inside: &mut Expression,
    [cell, depth]: [u32; 2],
    parts: &mut Option<Expression>,
    fuel: &mut usize,
) -> bool {
    if !term::reads_local(inside, cell) {
        return true;
    }
    *fuel = fuel.saturating_sub(1);
    if let Some((start, all)) = reader.part_of(inside, depth)
        && term::is_local(&start, cell)
        && !term::reads(&all, &mut |level| (cell..depth).contains(&level))
    {
        let all = term::relocated(&all, depth, cell);
        *inside = term::item(&all, cell);
        return reader.same(parts.get_or_insert_with(|| all.clone()), &all, cell);
    }
    if let Some([part, member]) = term::arguments(inside, Builtin::Contains)
        && term::is_local(member, cell)
        && reader.part_of(part, depth).is_some_and(|(start, _)| term::is_local(&start, cell))
    {
        // It holds, provided that this is the part that the rule is about.
        let is_own = replace(reader, &mut part.clone(), [cell, depth], parts, fuel);
        *inside = term::make(Kind::Literal(Literal::Truth(true)), Type::Truth, inside.span);
        return is_own;
    }
    if matches!(inside.kind, Kind::Call(..)) {
        *inside = reader.view(inside, depth).into_owned();
    }
    let mut is_replaced = *fuel > 0 && !term::is_local(inside, cell);
    term::change_children(inside, |child, added| {
        is_replaced = is_replaced && replace(reader, child, [cell, depth + added], parts, fuel);
    });
    is_replaced
}

fn of_each_cell(
    reader: &Reader,
    parts: &Expression,
    body: &Expression,
    depth: u32,
) -> Option<Expression> {
    fn is_only_measured(inside: &Expression, part: u32) -> bool {
        use Builtin::{Count, HeightOf, WidthOf};
        match &inside.kind {
            Kind::Builtin(Count | HeightOf | WidthOf, of) if term::is_local(&of[0], part) => true,
            _ if term::is_local(inside, part) => false,
            _ => term::children(inside).into_iter().all(|child| is_only_measured(child, part)),
        }
    }
    let Kind::Layer(layer) = parts.kind else { return None };
    let content = &reader.program.layers[layer.index()].content;
    let LayerContent::Tiling { shapes: Shapes::Free | Shapes::Rectangles, .. } = content else {
        return None;
    };
    let body = reader.view(body, depth + 1);
    let (members, claim) = term::iteration(&body, Iteration::Every)?;
    let mut places = reader.covered_places(parts, depth)?;
    match term::iteration(members, Iteration::Where) {
        Some((all, filter)) if term::is_local(all, depth) && !term::reads_local(filter, depth) => {
            places =
                term::iterate(Iteration::Where, places, term::relocated(filter, depth + 1, depth));
        }
        _ => term::is_local(members, depth).then_some(())?,
    }
    let cell = term::item(&places, depth);
    let claim = Some(claim).filter(|claim| is_only_measured(claim, depth))?;
    let claim =
        term::instantiated(claim, depth, &[term::part_at(parts, cell.clone()), cell], depth + 1);
    Some(term::iterate(Iteration::Every, places, claim))
}
