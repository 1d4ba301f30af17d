//! The built-in names and functions.

use puz_base::source::{Diagnostic, Span};

use super::Typer;
use super::scope::Scope;
use super::types::{self, CELL, cells, common, fit, item_of, item_type, list_of, mismatch, places};

use crate::check::Checked;
use crate::check::build::{builtin, expression, literal, number};
use crate::check::names::suggest::needs_players;
use crate::program::{Builtin, Expression, ExpressionKind, Iteration, Literal, PlaceKind, Type};
use crate::syntax::tree::{Name, Term};

pub const VALUES: [&str; 20] = [
    "cells",
    "edges",
    "links",
    "vertices",
    "sides",
    "rows",
    "columns",
    "regions",
    "height",
    "width",
    "up",
    "down",
    "left",
    "right",
    "mover",
    "opponent",
    "border",
    "directions",
    "grid_is_flat",
    "grid_is_square",
];

/// The type of an argument or a result.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Number,
    Truth,
    Direction,
    Symbol,
    Text,
    Cell,
    Edge,
    Link,
    Numbers,
    Truths,
    Cells,
    Areas,
    List,
    Lists,
    Place,
    Places,
    /// Links, edges or pairs of places: of the kind that the argument before holds, if any.
    Joins,
    /// Pairs of places like the first argument.
    Steps,
    /// One link or edge; cells or vertices; and links or edges to suit those.
    Join,
    Dots,
    Segments,
    /// The type of the first argument, one of its items, or a list of such arguments.
    First,
    Item,
    Firsts,
}

/// How it is written, what it takes, what it does and what it gives.
struct Function(&'static str, &'static [Kind], Builtin, Kind);

#[rustfmt::skip]
const FUNCTIONS: &[Function] = {
    use Kind::*;
    &[
        Function("count(list)", &[List], Builtin::Count, Number),
        Function("sum(numbers)", &[Numbers], Builtin::Sum, Number),
        Function("product(numbers)", &[Numbers], Builtin::Product, Number),
        Function("min(numbers)", &[Numbers], Builtin::Min, Number),
        Function("max(numbers)", &[Numbers], Builtin::Max, Number),
        Function("distinct(list)", &[List], Builtin::Distinct, Truth),
        Function("abs(number)", &[Number], Builtin::Abs, Number),
        Function("power(base, exponent)", &[Number, Number], Builtin::Power, Number),
        Function("first(list)", &[List], Builtin::Index, Item),
        Function("first(list, n)", &[List, Number], Builtin::Take, First),
        Function("position(list, item)", &[List, Item], Builtin::Position, Number),
        Function("flatten(lists)", &[Lists], Builtin::Flatten, Item),
        Function("reverse(list)", &[List], Builtin::Reverse, First),
        Function("unique(list)", &[List], Builtin::Unique, First),
        Function("after(list, item)", &[List, Item], Builtin::After, First),
        Function("between(list, a, b)", &[List, Item, Item], Builtin::Between, First),
        Function("stretches(list, n)", &[List, Number], Builtin::Stretches, Firsts),
        Function("steps(list)", &[List], Builtin::Stretches, Firsts),
        Function("pairs(list)", &[List], Builtin::Pairs, Firsts),
        Function("zip(list, list)", &[List, First], Builtin::Zip, Firsts),
        Function("subsets(list)", &[List], Builtin::Subsets, Firsts),
        Function("split(list, keys)", &[List, List], Builtin::Split, Firsts),
        Function("blocks(conditions)", &[Truths], Builtin::Blocks, Numbers),
        Function("matches(list, \"pattern\")", &[List, Text], Builtin::Matches, Truth),
        Function("fits(numbers, clue)", &[Numbers, Text], Builtin::Fits, Truth),
        Function("spelling(text)", &[Text], Builtin::Spelling, Numbers),
        Function("cells_of(name)", &[Symbol], Builtin::NamedCells, Cells),
        Function("windows(rows, columns)", &[Number, Number], Builtin::Windows, Areas),
        Function("lines(length)", &[Number], Builtin::Lines, Areas),
        Function("runs(cells)", &[Cells], Builtin::Runs, Areas),
        Function("placements(cells, rotate, reflect)", &[Cells, Truth, Truth], Builtin::Placements, Areas),
        Function("polyominoes(size)", &[Number], Builtin::Polyominoes, Areas),
        Function("polyominoes(size, cells)", &[Number, Cells], Builtin::Polyominoes, Areas),
        Function("cell(row, column)", &[Number, Number], Builtin::Cell, Cell),
        Function("offset(down, right)", &[Number, Number], Builtin::Offset, Direction),
        Function("turn(way)", &[Direction], Builtin::Turn, Direction),
        Function("ray(place, way)", &[Place, Direction], Builtin::Ray, Firsts),
        Function("link(cell, way)", &[Cell, Direction], Builtin::Link, Link),
        Function("edge(cell, way)", &[Cell, Direction], Builtin::Edge, Edge),
        Function("mirror(place, cells)", &[Place, Cells], Builtin::Mirror, First),
        Function("connected(places)", &[Places], Builtin::Connected, Truth),
        Function("connected(places, joins)", &[Places, Joins], Builtin::Connected, Truth),
        Function("groups(places)", &[Places], Builtin::Groups, Firsts),
        Function("groups(places, joins)", &[Places, Joins], Builtin::Groups, Firsts),
        Function("group(start, places)", &[Places, First], Builtin::Group, First),
        Function("group(start, places, joins)", &[Places, First, Joins], Builtin::Group, First),
        Function("loop(joins)", &[Joins], Builtin::Loop, Truth),
        Function("path(joins)", &[Joins], Builtin::Path, Truth),
        Function("acyclic(joins)", &[Joins], Builtin::Acyclic, Truth),
        Function("distance(from, to, places)", &[Place, First, Firsts], Builtin::Distance, Number),
        Function("distance(from, to, places, joins)", &[Place, First, Firsts, Joins], Builtin::Distance, Number),
        Function("trail(start, steps)", &[Place, Steps], Builtin::Trail, Firsts),
        Function("segments(places)", &[Dots], Builtin::Segments, Segments),
        Function("crosses(segment, segment)", &[Join, Join], Builtin::Intersect, Truth),
        Function("covers(segment, place)", &[Join, Place], Builtin::Covers, Truth),
    ]
};

impl Function {
    fn name(&self) -> &'static str {
        &self.0[..self.0.find('(').unwrap_or_default()]
    }

    fn is_called(&self, name: &str) -> bool {
        self.0.strip_prefix(name).is_some_and(|rest| rest.starts_with('('))
    }
}

/// The name of each built-in function, some more than once.
pub fn functions() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(Function::name).chain(["marks"])
}

pub fn is_function(name: &str) -> bool {
    name == "marks" || FUNCTIONS.iter().any(|function| function.is_called(name))
}

/// Whether the language has a function, or else a value, of this name.
pub fn is_word(name: &str, is_called: bool) -> bool {
    if is_called { is_function(name) } else { VALUES.contains(&name) }
}

/// The ways in which a built-in function is written.
#[cold]
pub fn usage(name: &str) -> String {
    let forms = FUNCTIONS.iter().filter(|function| function.is_called(name));
    let forms: Vec<_> = forms.map(|function| format!("`{}`", function.0)).collect();
    if forms.is_empty() { "`marks(name)`".into() } else { forms.join(" or ") }
}

impl Kind {
    fn as_type(self, first: &Type) -> Type {
        match self {
            Kind::Number => Type::Number,
            Kind::Truth => Type::Truth,
            Kind::Direction => Type::Direction,
            Kind::Symbol => Type::Symbol,
            Kind::Text => Type::Text,
            Kind::Cell => CELL,
            Kind::Edge => Type::Place(PlaceKind::Edge),
            Kind::Link => Type::Place(PlaceKind::Link),
            Kind::Numbers => list_of(Type::Number),
            Kind::Truths => list_of(Type::Truth),
            Kind::Cells => cells(),
            Kind::Areas => list_of(cells()),
            Kind::List | Kind::Places | Kind::Joins => list_of(Type::Nothing),
            Kind::Lists => list_of(list_of(Type::Nothing)),
            Kind::Place | Kind::Join => Type::Nothing,
            Kind::Steps => list_of(list_of(first.clone())),
            Kind::Dots => list_of(Type::Nothing),
            Kind::Segments if *first == places(PlaceKind::Vertex) => places(PlaceKind::Edge),
            Kind::Segments => places(PlaceKind::Link),
            Kind::First => first.clone(),
            Kind::Item => item_type(first),
            Kind::Firsts => list_of(first.clone()),
        }
    }
}

impl<'a> Typer<'a> {
    pub(super) fn builtin_value(&self, name: &str, span: Span) -> Option<Checked<Expression>> {
        let direction = |down, right| Some(Ok(literal(Literal::Direction(down, right), span)));
        let (operation, value_type) = match name {
            "cells" => (Builtin::Cells, cells()),
            "edges" => (Builtin::Edges, places(PlaceKind::Edge)),
            "links" => (Builtin::Links, places(PlaceKind::Link)),
            "vertices" => (Builtin::Vertices, places(PlaceKind::Vertex)),
            "sides" => (Builtin::Sides, places(PlaceKind::Side)),
            "rows" => (Builtin::Rows, list_of(cells())),
            "columns" => (Builtin::Columns, list_of(cells())),
            "regions" if let Some(tiling) = self.layers.regions => {
                return Some(Ok(expression(ExpressionKind::Layer(tiling), list_of(cells()), span)));
            }
            "regions" => (Builtin::Regions, list_of(cells())),
            "height" => (Builtin::Height, Type::Number),
            "width" => (Builtin::Width, Type::Number),
            "border" => (Builtin::Border, cells()),
            "directions" => (Builtin::Directions, list_of(Type::Direction)),
            "grid_is_flat" => (Builtin::IsFlat, Type::Truth),
            "grid_is_square" => (Builtin::IsSquare, Type::Truth),
            "up" => return direction(-1, 0),
            "down" => return direction(1, 0),
            "left" => return direction(0, -1),
            "right" => return direction(0, 1),
            "mover" | "opponent" if self.names.nobody.is_none() => {
                return Some(Err(needs_players(name, span)));
            }
            "mover" => (Builtin::Mover, Type::Symbol),
            "opponent" => (Builtin::Opponent, Type::Symbol),
            _ => return None,
        };
        Some(Ok(builtin(operation, [], value_type, span)))
    }

    #[inline(never)]
    pub(super) fn builtin_call(
        &mut self,
        name: &Name,
        arguments: &'a [Term],
        span: Span,
        scope: &mut Scope<'a>,
    ) -> Checked<Expression> {
        if name.text == "marks" {
            return self.marks_of_kind(arguments, span, scope.file);
        }
        apply(&name.text, self.terms(arguments, scope)?, span)
    }
}

#[inline(never)]
fn apply(name: &str, mut arguments: Vec<Expression>, span: Span) -> Checked<Expression> {
    match (name, &arguments[..]) {
        ("min" | "max", [_, _, ..]) => {
            let numbers = arguments.into_iter().map(|argument| fit(argument, &Type::Number));
            arguments = vec![types::list(numbers.collect::<Checked<_>>()?, span)?];
        }
        // A clue without a `*` is a list, in which `==` knows the `?`.
        ("fits", [list, clue])
            if common(&list.value_type, &clue.value_type).is_some()
                && item_of(&list.value_type).is_some() =>
        {
            return Ok(builtin(Builtin::Equal, arguments, Type::Truth, span));
        }
        ("group", [start, _, ..]) if matches!(start.value_type, Type::Place(_)) => {
            let at = start.span;
            let start = types::list(vec![arguments.remove(0)], at)?;
            arguments.insert(0, start);
        }
        _ => {}
    }
    let fits =
        |function: &&Function| function.is_called(name) && function.1.len() == arguments.len();
    let Some(&Function(_, takes, operation, gives)) = FUNCTIONS.iter().find(fits) else {
        let message = format!("`{name}` doesn't take {}", count_of_values(arguments.len()));
        return Err(Diagnostic::at(span, message).hint(format!("write {}", usage(name))));
    };
    let mut first = Type::Nothing;
    let mut checked = Vec::with_capacity(takes.len());
    for (argument, &kind) in arguments.into_iter().zip(takes) {
        let with_usage = |error: Diagnostic| match error.hint {
            Some(_) => error,
            None => error.hint(format!("write {}", usage(name))),
        };
        let argument = fit_argument(argument, kind, &first).map_err(with_usage)?;
        if checked.is_empty() || kind == Kind::First {
            // `[]` takes on the type that was asked for: `flatten([])` is a list.
            first = common(&kind.as_type(&first), &argument.value_type).unwrap_or(first);
        }
        checked.push(argument);
    }
    refuse_misuse(operation, &checked)?;
    match (name, operation) {
        (_, Builtin::Index) => checked.push(number(1, span)),
        ("steps", _) => checked.push(number(2, span)),
        _ => {}
    }
    Ok(builtin(operation, checked, gives.as_type(&first), span))
}

pub fn count_of_values(count: usize) -> String {
    if count == 1 { "1 value".into() } else { format!("{count} values") }
}

fn fit_argument(argument: Expression, kind: Kind, first: &Type) -> Checked<Expression> {
    let is_place = |found: &Type| matches!(found, Type::Place(_) | Type::Nothing);
    let found = &argument.value_type;
    match kind {
        Kind::Place if !is_place(found) => Err(mismatch(&argument, "a place")),
        Kind::Places if !item_of(found).is_some_and(is_place) => {
            Err(mismatch(&argument, "a list of places")
                .hint("pick them with `where`: `cells where shaded`"))
        }
        Kind::Join
            if !matches!(found, Type::Place(PlaceKind::Link | PlaceKind::Edge) | Type::Nothing) =>
        {
            Err(mismatch(&argument, "a segment, a link or an edge"))
        }
        Kind::Dots
            if !matches!(
                item_of(found),
                Some(&CELL | Type::Place(PlaceKind::Vertex) | Type::Nothing)
            ) =>
        {
            Err(mismatch(&argument, "a list of cells or of vertices"))
        }
        Kind::Steps if matches!(item_of(found), Some(Type::Place(_))) => {
            Err(mismatch(&argument, "a list of steps")
                .hint("a step is two places, `[from, to]`; a link has no direction"))
        }
        Kind::Joins => {
            let ends = match item_of(found) {
                Some(Type::Place(PlaceKind::Link)) => CELL,
                Some(Type::Place(PlaceKind::Edge)) => Type::Place(PlaceKind::Vertex),
                Some(pair) if let Some(end) = item_of(pair).filter(|end| is_place(end)) => {
                    end.clone()
                }
                _ => {
                    let error = mismatch(&argument, "a list of links, edges or pairs of places");
                    return Err(error.hint("pick them with `where`: `links where line`"));
                }
            };
            let first = &if matches!(first, Type::Place(_)) {
                list_of(first.clone())
            } else {
                first.clone()
            };
            if common(&list_of(ends.clone()), first).is_none() {
                let (joined, given) = (types::plural(&ends), types::describe(first));
                let message = format!("these join {joined}, but the places are {given}");
                return Err(Diagnostic::at(argument.span, message)
                    .hint("links join cells, and edges join vertices"));
            }
            Ok(argument)
        }
        _ => fit(argument, &kind.as_type(first)),
    }
}

/// What the types allow, but is surely not meant.
fn refuse_misuse(operation: Builtin, arguments: &[Expression]) -> Checked<()> {
    let list = &arguments[0];
    let item = item_of(&list.value_type);
    let is_mapping = matches!(list.kind, ExpressionKind::Iterate { how: Iteration::Map, .. });
    match operation {
        Builtin::Count if is_mapping && item == Some(&Type::Truth) => {
            Err(Diagnostic::at(list.span, "this would count every item, true or false")
                .hint("to count where a condition holds, write `count(list where …)`"))
        }
        Builtin::Matches if !matches!(arguments[1].kind, ExpressionKind::Literal(_)) => {
            Err(Diagnostic::at(arguments[1].span, "a pattern is written out in quotes"))
        }
        Builtin::Matches
            if !matches!(item, Some(Type::Number | Type::Symbol | Type::Truth | Type::Nothing)) =>
        {
            Err(mismatch(list, "a list of numbers, symbols or conditions"))
        }
        _ => Ok(()),
    }
}
