//! Reads what expressions say of the parts of a tiling, or of the groups of a graph.

use puz_base::budget::Budget;
use puz_language::eval::Evaluator;
use puz_language::program::{
    Builtin, Expression, ExpressionKind as Kind, Field, Iteration, LayerContent, LayerId, Program,
    Shapes, Type,
};

use super::reader::Reader;
use super::term;

pub fn speaks_of_parts(program: &Program, expression: &Expression) -> bool {
    let is_part = |kind: &Kind| match kind {
        Kind::Layer(layer) | Kind::Field(Field::Layer(layer), _) => {
            matches!(program.layers[layer.index()].content, LayerContent::Tiling { .. })
        }
        _ => matches!(kind, Kind::Builtin(Builtin::Group | Builtin::Groups, _)),
    };
    program.find_inside(expression, is_part).is_some()
}

impl Reader<'_> {
    /// Whether a list is the groups of a graph or the parts of a tiling, unfiltered.
    pub fn is_parts(&self, list: &Expression) -> bool {
        match list.kind {
            Kind::Layer(layer) => self.is_tiling(layer),
            _ => term::arguments(list, Builtin::Groups).is_some(),
        }
    }

    /// The list that `list` is filtered from, or else itself.
    pub fn unfiltered(&self, list: &Expression, depth: u32) -> Expression {
        let list = self.view(list, depth);
        let filtered = term::iteration(&list, Iteration::Where).map(|(whole, _)| whole);
        match filtered.or_else(|| term::arguments(&list, Builtin::Except)?.first()) {
            Some(whole) => self.unfiltered(whole, depth),
            None => list.into_owned(),
        }
    }

    /// Whether a list is sure to hold places of the board, once each and in order, as a group does.
    pub fn is_in_reading_order(&self, list: &Expression, depth: u32) -> bool {
        use Builtin::{Cells, Edges, Links, RegionOf, Vertices};
        matches!(
            self.unfiltered(list, depth).kind,
            Kind::Builtin(Cells | Edges | Links | Vertices | RegionOf, _)
        )
    }

    /// Whether the board alone decides a list, and no item of it is undefined or stands twice.
    pub fn is_known_set(&self, list: &Expression, depth: u32) -> bool {
        if list.reads_unknowns || !term::is_closed(list, depth) {
            return false;
        }
        let is_distinct = || {
            let distinct = term::test(Builtin::Distinct, [term::relocated(list, depth, 0)]);
            let evaluator = Evaluator::new(self.program, self.board, &Budget::default());
            evaluator.holds(&distinct, &[]).unwrap_or(false)
        };
        self.is_total(list) && self.is_in_reading_order(list, depth) || is_distinct()
    }

    pub fn is_all_cells(&self, list: &Expression, depth: u32) -> bool {
        term::arguments(&self.view(list, depth), Builtin::Cells).is_some()
    }

    /// If `condition` is about each two items of a list: the list, what it says with the two as its
    /// next locals, and whether they are `pairs`. Otherwise they are any two, in either order.
    pub fn each_two(
        &self,
        condition: &Expression,
        depth: u32,
    ) -> Option<(Expression, Expression, bool)> {
        let (list, body) = term::iteration(condition, Iteration::Every)?;
        if let Some(items) = self.argument(list, Builtin::Pairs, depth) {
            let body = term::unpaired(body, depth, &term::item_type(&items));
            return Some((items, body, true));
        }
        let (again, body) = term::iteration(body, Iteration::Every)?;
        (self.same(&term::relocated(list, depth, depth + 1), again, depth + 1))
            .then(|| (self.view(list, depth).into_owned(), body.clone(), false))
    }

    /// What two expressions work out, if the one does so of one of two items and the other of the other.
    pub fn of_both(&self, one: &Expression, other: &Expression, depth: u32) -> Option<Expression> {
        (0..2).find_map(|side| {
            let (one, other) =
                (term::of_one(one, depth, side)?, term::of_one(other, depth, 1 - side)?);
            self.same(&one, &other, depth + 1).then_some(one)
        })
    }

    /// Whether `parts` are cells of a plain square board that are joined only where they touch.
    pub fn is_on_squares(&self, parts: &Expression, depth: u32) -> bool {
        let are_cells = |places: &Expression| {
            term::arguments(&self.unfiltered(places, depth), Builtin::Cells).is_some()
        };
        let is_free = |layer: LayerId| {
            matches!(
                self.program.layers[layer.index()].content,
                LayerContent::Tiling { shapes: Shapes::Free, .. }
            )
        };
        self.board.is_plain()
            && match &parts.kind {
                Kind::Builtin(_, graph) => graph.len() == 1 && are_cells(&graph[0]),
                kind => matches!(*kind, Kind::Layer(layer) if is_free(layer)),
            }
    }

    /// The places that are in one of `parts`.
    pub fn covered_places(&self, parts: &Expression, depth: u32) -> Option<Expression> {
        let Kind::Layer(id) = parts.kind else {
            return term::children(parts).first().copied().cloned();
        };
        let layer = &self.program.layers[id.index()];
        let places = term::relocated(layer.places.as_ref()?, 0, depth);
        self.is_in_reading_order(&places, depth).then_some(())?;
        if matches!(layer.content, LayerContent::Tiling { exact: true, .. }) {
            return Some(places);
        }
        let has = Kind::Has(Field::Layer(id), term::item(&places, depth).into());
        Some(term::iterate(Iteration::Where, places, term::make(has, Type::Truth, parts.span)))
    }

    /// If `part` is the group or the part of one place: that place, and the list of all the parts.
    pub fn part_of(&self, part: &Expression, depth: u32) -> Option<(Expression, Expression)> {
        let part = self.view(part, depth);
        let parts = |kind| term::make(kind, term::list_of(part.value_type.clone()), part.span);
        match &part.kind {
            Kind::Field(Field::Layer(layer), place) if self.is_tiling(*layer) => {
                Some((Expression::clone(place), parts(Kind::Layer(*layer))))
            }
            Kind::Builtin(Builtin::Group, arguments) => match &arguments[0].kind {
                Kind::List(starts) if starts.len() == 1 => {
                    let groups = Kind::Builtin(Builtin::Groups, arguments[1..].to_vec());
                    Some((starts[0].clone(), parts(groups)))
                }
                _ => None,
            },
            _ => None,
        }
    }
}
