//! Finds the `groups` that have joins of their own, and puts a tiling in the place of some.

use puz_language::board::Board;
use puz_language::program::{Builtin, Expression, ExpressionKind as Kind, Field, LayerId, Program};

use super::reader::Reader;
use super::{arity, term};

/// Each different `groups(places, joins)` that is used, whole or for one start, and reads no local.
pub fn walled_groups(program: &Program, board: &Board) -> Vec<Expression> {
    let (reader, mut found) = (Reader::new(program, board), Vec::new());
    each_use(&reader, &mut program.clone(), &mut |groups, _| {
        if !found.iter().any(|known| reader.same(known, groups, 0)) {
            found.push(groups.clone());
        }
        None
    });
    found
}

/// `program`, with each tiling in place of the groups that it is paired with.
pub fn with_tilings(program: &Program, board: &Board, pairs: &[(&Expression, LayerId)]) -> Program {
    let (reader, mut changed) = (Reader::new(program, board), program.clone());
    each_use(&reader, &mut changed, &mut |groups, start| {
        let &(_, layer) = pairs.iter().find(|(known, _)| reader.same(known, groups, 0))?;
        Some(
            start
                .map_or(Kind::Layer(layer), |start| Kind::Field(Field::Layer(layer), start.into())),
        )
    });
    changed
}

/// Takes the `groups` at depth 0 and the start, if there is one. Gives what to put in their place.
type Visitor<'v> = dyn FnMut(&Expression, Option<Expression>) -> Option<Kind> + 'v;

fn each_use(reader: &Reader, program: &mut Program, visit: &mut Visitor) {
    fn walk(reader: &Reader, part: &mut Expression, depth: u32, visit: &mut Visitor) {
        term::change_children(part, |child, added| walk(reader, child, depth + added, visit));
        let (start, groups) = match part.kind {
            Kind::Builtin(Builtin::Groups, _) => (None, part.clone()),
            Kind::Builtin(Builtin::Group, _)
                if let Some((start, all)) = reader.part_of(part, depth) =>
            {
                (Some(start), all)
            }
            _ => return,
        };
        if term::children(&groups).len() == 2
            && term::is_closed(&groups, depth)
            && let Some(kind) = visit(&term::relocated(&groups, depth, 0), start)
        {
            part.kind = kind;
        }
    }
    for rule in &mut program.rules {
        let depth = arity(reader.program, rule);
        walk(reader, &mut rule.condition, depth, visit);
    }
    for definition in &mut program.definitions {
        walk(reader, &mut definition.body, definition.arity as u32, visit);
    }
}
