//! "Each place reaches all that are of its colour" becomes `connected`, once for each colour.
//!
//! Sound because a condition on a place is true or false, so the rule is one about those that meet
//! it and one about those that don't (Shannon expansion).

use puz_language::program::{Expression, ExpressionKind as Kind, Iteration};

use super::reader::Reader;
use super::{one_group, term};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "own-colour",
    summary: "reads \"each reaches all of its own colour\" as two connected colours",
    preserves: Preserves::ANY_CLUES,
};

const MOST_STEPS: usize = 1000;

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    let (places, body) = term::iteration(expression, Iteration::Every)?;
    if !matches!(term::item_type(places), puz_language::program::Type::Place(_))
        || !super::speaks_of_parts(reader.program, body)
    {
        return None;
    }
    let cases = [true, false].into_iter().map(|truth| {
        let mut split = Split { reader, place: depth, truth, colour: None, steps: 0 };
        let mut body = body.clone();
        split.assume(&mut body, depth + 1);
        let colour = split.colour.map(|colour| if truth { colour } else { term::not(colour) })?;
        let places = term::iterate(Iteration::Where, places.clone(), colour);
        one_group::apply(reader, &term::iterate(Iteration::Every, places, body), depth)
    });
    Some(term::all(cases.collect::<Option<_>>()?, expression.span))
}

struct Split<'r> {
    reader: &'r Reader<'r>,
    /// The level of the place.
    place: u32,
    truth: bool,
    /// The first condition on the place alone that another is compared with.
    colour: Option<Expression>,
    steps: usize,
}

impl Split<'_> {
    /// Puts the `truth` in place of the colour, wherever another condition is said to equal it.
    fn assume(&mut self, inside: &mut Expression, depth: u32) {
        self.steps += 1;
        if self.steps > MOST_STEPS || !term::reads_local(inside, self.place) {
            return;
        }
        if matches!(inside.kind, Kind::Call(..) | Kind::Let { .. }) {
            *inside = self.reader.view(inside, depth).into_owned();
        }
        let (reader, place) = (self.reader, self.place);
        let other = term::equated(inside).into_iter().flatten().find_map(|(own, other)| {
            let reads_more = term::reads(own, &mut |level| level != place && level < depth);
            let is_colour = own.is_condition() && !reads_more && term::reads_local(own, place);
            let own = is_colour.then(|| term::relocated(own, depth, place + 1))?;
            let colour = self.colour.get_or_insert_with(|| own.clone());
            reader.same(colour, &own, place + 1).then(|| other.clone())
        });
        match other {
            Some(other) => *inside = if self.truth { other } else { term::not(other) },
            None => term::change_children(inside, |child, added| self.assume(child, depth + added)),
        }
    }
}
