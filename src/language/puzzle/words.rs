//! Refuses a rule that uses a word which its grid lacks, such as `up` on hexagons.

use puz_base::source::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use super::Reader;
use crate::grid::{Feature, Grid, Kind};
use crate::program::{
    Builtin, Expression, ExpressionKind, LayerContent, Literal, PlaceKind, Program, Role, Shapes,
    Type,
};

/// A word that the grid lacks, where it stands, and what can be written instead.
struct Lack {
    word: &'static str,
    span: Span,
    hint: &'static str,
}

const NO_CORNERS: &str =
    "its cells are points with links between them; `face:` lines would give it edges";
const NO_DIRECTIONS: &str =
    "it has no directions, and so no shapes: speak of `neighbours` and `links`";
const NO_FACING: &str =
    "two of its directions lead to each neighbour: use `c + way`, `ray` or `c.links`";
const NO_RIGHT_ANGLES: &str =
    "its directions are `right`, `up + right` and so on round, and its lines are `rows + columns`";

impl Reader<'_> {
    pub(super) fn refuse_lacking_words(self, grid: &Grid) -> Result<(), Diagnostic> {
        let program = self.program;
        if matches!(grid.kind, Kind::Squares(_)) {
            return Ok(());
        }
        let refuse = |subject: String, span: Span, lack: Lack| {
            let message =
                format!("{subject} needs {}, which {} lacks", lack.word, grid.description());
            let is_users = |span: Span| !self.sources.file(span.file).built_in;
            let blamed =
                [lack.span, span].into_iter().find(|&it| is_users(it)).or(self.size_statement());
            let error = Diagnostic::at(blamed.unwrap_or(span), message).hint(lack.hint);
            Err(if blamed == Some(lack.span) {
                error
            } else {
                error.related(lack.span, "it is needed here")
            })
        };
        for layer in &program.layers {
            let mut parts = Vec::from_iter(layer.places.iter().chain(&layer.elsewhere));
            let needed = match &layer.content {
                LayerContent::OneOf(list)
                | LayerContent::Tiling { shapes: Shapes::Listed(list), .. } => {
                    parts.push(list);
                    None
                }
                LayerContent::Tiling { shapes: Shapes::Rectangles, .. } => {
                    Some(("`rectangles`", Feature::RightAngles))
                }
                LayerContent::Tiling { shapes: Shapes::Pieces { .. }, .. } => {
                    Some(("`pieces`", Feature::Directions))
                }
                _ => None,
            };
            let lack = needed.and_then(|(word, feature)| lack(word, feature, layer.span, grid));
            if let Some(lack) = lack.or_else(|| first_lack(parts, program, grid)) {
                return refuse(format!("the layer `{}`", layer.name), layer.span, lack);
            }
        }
        if let Some(game) = &program.game {
            let moves =
                game.moves.iter().map(|it| ("the move", it.span, it.expressions().collect()));
            let start = game.start.iter().map(|it| ("the start", it.places.span, vec![&it.places]));
            let score = game.score.iter().map(|it| ("the score", it.points.span, vec![&it.points]));
            for (subject, span, parts) in moves.chain(start).chain(score) {
                if let Some(lack) = first_lack(parts, program, grid) {
                    return refuse(subject.into(), span, lack);
                }
            }
        }
        let rules =
            program.rules.iter().filter(|it| matches!(it.role, Role::Rule | Role::Requirement));
        let mut conditions = Vec::from_iter(
            rules
                .filter(|rule| {
                    rule.mark
                        .is_none_or(|kind| program.settings.marks.iter().any(|it| it.kind == kind))
                })
                .map(|rule| (&rule.sentence, rule.span, &rule.condition)),
        );
        let outcomes = program.game.iter().flat_map(|game| &game.outcomes);
        conditions.extend(outcomes.map(|rule| (&rule.sentence, rule.span, &rule.condition)));
        for (sentence, span, condition) in conditions {
            if let Some(lack) = first_lack(vec![condition], program, grid) {
                return refuse(format!("the rule \"{sentence}\""), span, lack);
            }
        }
        Ok(())
    }
}

/// Lemmas and conventions say nothing of a grid that lacks their words, and the library's lemmas
/// are about plain squares alone.
pub(super) fn waive_lacking_aids(program: &mut Program, grid: &Grid) {
    for index in (0..program.rules.len()).filter(|_| !grid.is_plain()) {
        let rule = &program.rules[index];
        let is_aid = rule.role == Role::Lemma || rule.role.is_for_generating();
        let is_unaudited = rule.role == Role::Lemma && !program.declarations.is_users(rule.span);
        if is_unaudited || is_aid && first_lack(vec![&rule.condition], program, grid).is_some() {
            let condition = &mut program.rules[index].condition;
            (condition.kind, condition.reads_unknowns) =
                (ExpressionKind::Literal(Literal::Truth(true)), false);
        }
    }
}

fn lack(word: &'static str, feature: Feature, span: Span, grid: &Grid) -> Option<Lack> {
    let hint = match feature {
        _ if grid.has(feature) => return None,
        Feature::Corners => NO_CORNERS,
        _ if !grid.has(Feature::Directions) => NO_DIRECTIONS,
        Feature::Facing => NO_FACING,
        _ => NO_RIGHT_ANGLES,
    };
    Some(Lack { word, span, hint })
}

/// Looks through definitions too, but not where a question about the grid guards the way.
fn first_lack<'a>(
    mut pending: Vec<&'a Expression>,
    program: &'a Program,
    grid: &Grid,
) -> Option<Lack> {
    let mut seen = FxHashSet::default();
    while let Some(expression) = pending.pop() {
        let found =
            need(expression).and_then(|(word, feature)| lack(word, feature, expression.span, grid));
        if found.is_some() {
            return found;
        }
        let before = pending.len();
        match &expression.kind {
            ExpressionKind::Builtin(Builtin::AddDirections, parts) if is_slant(parts) => {}
            ExpressionKind::Iterate { list, .. } if is_empty(list, program) => {}
            ExpressionKind::If(parts) if let Some(holds) = answer(&parts[0], program, grid) => {
                pending.push(&parts[if holds { 1 } else { 2 }]);
            }
            ExpressionKind::And(parts) => pending
                .extend(parts.iter().take_while(|it| answer(it, program, grid) != Some(false))),
            ExpressionKind::Or(parts) => pending
                .extend(parts.iter().take_while(|it| answer(it, program, grid) != Some(true))),
            _ => expression.for_each_child(|child| pending.push(child)),
        }
        if let ExpressionKind::Call(called, _) = expression.kind
            && seen.insert(called)
        {
            pending.push(&program.definitions[called.index()].body);
        }
        pending[before..].reverse();
    }
    None
}

/// What a condition comes to, if the kind of grid or a parameter settles it.
fn answer(condition: &Expression, program: &Program, grid: &Grid) -> Option<bool> {
    match &condition.kind {
        ExpressionKind::Builtin(Builtin::IsSquare, _) => {
            Some(matches!(grid.kind, Kind::Squares(_)))
        }
        ExpressionKind::Builtin(Builtin::IsFlat, _) => Some(grid.is_flat()),
        ExpressionKind::Literal(Literal::Truth(holds)) => Some(*holds),
        ExpressionKind::Call(called, arguments) if arguments.is_empty() => {
            answer(&program.definitions[called.index()].body, program, grid)
        }
        ExpressionKind::Not(inner) => answer(inner, program, grid).map(|holds| !holds),
        _ => None,
    }
}

/// Whether a list is `[]`, as a parameter may be. What would be asked of its items needs nothing.
fn is_empty(list: &Expression, program: &Program) -> bool {
    match &list.kind {
        ExpressionKind::List(items) => items.is_empty(),
        ExpressionKind::Call(called, arguments) if arguments.is_empty() => {
            is_empty(&program.definitions[called.index()].body, program)
        }
        _ => false,
    }
}

/// `up + right` and its like, which hexagons have although they lack `up`.
fn is_slant(parts: &[Expression]) -> bool {
    use {ExpressionKind::Literal as Is, Literal::Direction};
    matches!((&parts[0].kind, &parts[1].kind), (Is(Direction(one, _)), Is(Direction(other, _))) if one.abs() != other.abs())
}

/// What an expression needs of the grid by itself, whatever its parts need.
fn need(expression: &Expression) -> Option<(&'static str, Feature)> {
    use Builtin::*;
    let (builtin, arguments) = match &expression.kind {
        ExpressionKind::Literal(Literal::Direction(0, _)) => {
            return Some(("`left` and `right`", Feature::Directions));
        }
        ExpressionKind::Literal(Literal::Direction(..)) => {
            return Some(("`up` and `down`", Feature::RightAngles));
        }
        ExpressionKind::Builtin(builtin, arguments) => (builtin, arguments),
        _ => return None,
    };
    let number = |index: usize| match arguments[index].kind {
        ExpressionKind::Literal(Literal::Number(number)) => Some(number),
        _ => None,
    };
    let is_of = |kinds: &[PlaceKind]| matches!(arguments[0].value_type, Type::Place(kind) if kinds.contains(&kind));
    use PlaceKind as Place;
    Some(match builtin {
        Edges | EdgesOf => ("`edges`", Feature::Corners),
        Vertices | VerticesOf => ("`vertices`", Feature::Corners),
        Border => ("`border`", Feature::Corners),
        Windows => match (number(0), number(1)) {
            (Some(2), Some(2)) => ("`windows`", Feature::Corners),
            (Some(2..), Some(2..)) => ("`windows` of this size", Feature::RightAngles),
            _ => ("`windows`", Feature::Directions),
        },
        Directions | AddDirections | Turn | Shift => ("directions", Feature::Directions),
        Sides => ("`sides`", Feature::Directions),
        Ray => ("`ray`", Feature::Directions),
        Mirror => ("`mirror`", Feature::Directions),
        IsRectangle | IsSquareBlock => ("`.rectangular` and `.square`", Feature::RightAngles),
        IsThin => ("`.thin`", Feature::Corners),
        Across => ("`.edge` and `.link`", Feature::Corners),
        ShapeOf | FormOf | IsSymmetric | NamedCells | Placements => ("shapes", Feature::Directions),
        Polyominoes => ("`polyominoes`", Feature::Corners),
        Link | Edge => ("the side of a cell that faces one way", Feature::Facing),
        Displacement => ("the direction between two places", Feature::Facing),
        WayOf if is_of(&[Place::Link]) => ("`.way` of a link", Feature::Facing),
        WayOf if is_of(&[Place::Edge]) => ("`.way` of an edge", Feature::RightAngles),
        RowOf | ColumnOf if is_of(&[Place::Edge, Place::Link, Place::Vertex, Place::Side]) => {
            ("a row or a column for a place that is no cell", Feature::RightAngles)
        }
        Segments => ("`segments`", Feature::RightAngles),
        Offset => ("`offset`", Feature::RightAngles),
        HeightOf | WidthOf => ("`.height` and `.width`", Feature::RightAngles),
        _ => return None,
    })
}
