//! Turns the figures of one `show` or `draw` into glyphs.

use puz_base::limits;
use puz_base::source::{Diagnostic, Failure};
use puz_language::board::{Direction, Place, Value};
use puz_language::grid::{Feature, Grid};
use puz_language::program::{Expression, Figure, Form, PlaceKind, Position};

use super::reader::Reader;
use super::scene::{Glyph, Ink, Item, Medium, Pen, Scene, Symbol, WAYS, border};
use super::words::{ARROWS, spell};

/// One thing that figures are drawn for.
pub struct Subjected<'a> {
    pub locals: &'a [Value],
    /// Where a figure stands unless it says otherwise: a place, a list of them, or a list of lists.
    pub own: &'a Value,
    pub pen: Pen,
}

pub fn reads_unknowns(figure: &Figure) -> bool {
    let value = if let Form::Value(value) = &figure.form { Some(value) } else { None };
    let others = [&figure.each, &figure.at, &figure.toward, &figure.condition];
    others.into_iter().flatten().chain(value).any(|expression| expression.reads_unknowns)
}

pub fn draw(
    reader: &Reader,
    scene: &mut Scene,
    figures: &[&Figure],
    subject: &Subjected,
) -> Result<(), Failure> {
    let start = scene.items.len();
    for figure in figures {
        if reads_unknowns(figure) && !reader.knows_unknowns {
            continue;
        }
        let mut pen = subject.pen;
        if reads_unknowns(figure) && pen.ink == Ink::Given {
            // In a game the stones are written in text whatever the rules draw for them.
            let is_game = reader.puzzle.program.game.is_some();
            pen = if is_game { pen.only_in(Medium::Picture) } else { Pen::found() };
        }
        let subject = &Subjected { pen, ..*subject };
        let Some(each) = &figure.each else {
            draw_one(reader, scene, figure, subject)?;
            continue;
        };
        let list = reader.value(each, subject.locals)?;
        for item in list.iter().flat_map(Value::as_list).flat_map(|list| list.iter()) {
            let locals = [subject.locals, std::slice::from_ref(item)].concat();
            draw_one(reader, scene, figure, &Subjected { locals: &locals, ..*subject })?;
        }
    }
    join_texts(&mut scene.items, start);
    let drawn = &mut scene.items[start..];
    if drawn.iter().any(|item| item.pen.medium == Medium::Text) {
        let others = drawn.iter_mut().filter(|item| item.pen.medium == Medium::Any);
        others.for_each(|item| item.pen.medium = Medium::Picture);
    }
    Ok(())
}

/// Runs together what is written twice in a row on one spot, as a count and its arrow are.
fn join_texts(items: &mut Vec<Item>, start: usize) {
    let mut drawn = items.split_off(start);
    drawn.dedup_by(|next, item| {
        let Glyph::Text { at, position, words } = &mut item.glyph else { return false };
        let more = match &next.glyph {
            Glyph::Text { at: a, position: p, words } if (a, p) == (at, position) => {
                words.join(",")
            }
            Glyph::Symbol { symbol: Symbol::Arrow, at: a, position: p, toward: Some(way) }
                if (a, p) == (at, position) && WAYS.contains(way) =>
            {
                arrow(*way).into()
            }
            _ => return false,
        };
        words.last_mut().filter(|_| next.pen == item.pen).map(|last| *last += &more).is_some()
    });
    items.append(&mut drawn);
}

fn arrow(way: Direction) -> char {
    ARROWS[WAYS.iter().position(|&other| other == way).unwrap_or(0)].0
}

/// Draws nothing where something that the figure needs is undefined.
fn draw_one(
    reader: &Reader,
    scene: &mut Scene,
    figure: &Figure,
    subject: &Subjected,
) -> Result<(), Failure> {
    let puzzle = reader.puzzle;
    let read = |expression: Option<&Expression>, default: Value| match expression {
        Some(expression) => reader.value(expression, subject.locals),
        None => Ok(Some(default)),
    };
    if read(figure.condition.as_ref(), Value::Truth(true))? != Some(Value::Truth(true)) {
        return Ok(());
    }
    let shown = if let Form::Value(value) = &figure.form { Some(value) } else { None };
    let (Some(at), Some(toward), Some(shown)) = (
        read(figure.at.as_ref(), subject.own.clone())?,
        read(figure.toward.as_ref(), Value::Absent)?,
        read(shown, Value::Absent)?,
    ) else {
        return Ok(());
    };
    let mut pen = Pen { colour: figure.colour, style: figure.style, ..subject.pen };
    if matches!(pen.ink, Ink::Tint(_)) && !matches!(figure.form, Form::Fill) {
        pen.ink = Ink::Found;
    }
    let mut position = figure.position;
    if position == Position::Text {
        (pen.medium, position) = (Medium::Text, Position::Centre);
    }
    let toward = match (&toward, &shown) {
        (Value::Direction(way), _) | (_, Value::Direction(way)) => Some(*way),
        _ => None,
    };
    // A total is a number, even where the digits are letters.
    let alphabet = if pen.mark.is_some() { &[] } else { &puzzle.board.alphabet[..] };
    let words = match &shown {
        Value::List(items) => items.iter().map(|item| spell(puzzle, item, alphabet)).collect(),
        value => vec![spell(puzzle, value, alphabet)],
    };
    let form = if matches!(shown, Value::Direction(_)) { &Form::Arrow } else { &figure.form };
    let look =
        Look { grid: &puzzle.board, form, position, toward, small: figure.style.small, words };
    for mut group in groups(&at) {
        group.retain(|&place| puzzle.board.is_near(place));
        if !group.is_empty() {
            look.glyphs(&group).into_iter().for_each(|glyph| scene.add(glyph, pen));
        }
        if scene.items.len() > limits::FIGURES {
            let millions = limits::FIGURES / 1_000_000;
            let message = format!("this drawing is past the limit of {millions} million figures");
            let span = figure.each.as_ref().or(figure.at.as_ref()).map(|places| places.span);
            return Err(Diagnostic { span, ..Diagnostic::new(message) }
                .hint("draw at fewer places")
                .into());
        }
    }
    Ok(())
}

/// The innermost lists of places, none of them empty.
pub fn groups(value: &Value) -> Vec<Vec<Place>> {
    match value {
        Value::Place(place) => vec![vec![*place]],
        Value::List(items) if items.places().next().is_some() => vec![items.places().collect()],
        Value::List(items) => items.iter().flat_map(groups).collect(),
        _ => Vec::new(),
    }
}

/// A figure with its expressions worked out.
struct Look<'a> {
    grid: &'a Grid,
    form: &'a Form,
    position: Position,
    toward: Option<Direction>,
    small: bool,
    words: Vec<String>,
}

impl Look<'_> {
    fn glyphs(&self, places: &[Place]) -> Vec<Glyph> {
        let (grid, position) = (self.grid, self.position);
        let mut sorted = places.to_vec();
        sorted.sort_unstable();
        sorted.dedup();
        let points = || sorted.iter().map(|&place| grid.point(place));
        let cells = points().filter(|&point| grid.cell_at(point).is_some());
        let spots = || match position {
            Position::Corner => vec![grid.point(sorted[0])],
            _ => grid.middle(&sorted).map_or_else(|| points().collect(), |middle| vec![middle]),
        };
        let symbols = |symbol, toward| -> Vec<Glyph> {
            spots().into_iter().map(|at| Glyph::Symbol { symbol, at, position, toward }).collect()
        };
        match self.form {
            Form::Nothing | Form::Hexagons => Vec::new(),
            Form::Value(_) => {
                let text = |at| Glyph::Text { at, position, words: self.words.clone() };
                spots().into_iter().map(text).collect()
            }
            Form::Fill => cells.map(Glyph::Fill).collect(),
            Form::Diagonal => {
                let rising =
                    self.toward.is_some_and(|way| way.down.signum() * way.right.signum() < 0);
                cells.map(|cell| Glyph::Diagonal { cell, rising }).collect()
            }
            Form::Triangle => match self.corner() {
                Some(corner) => cells.map(|cell| Glyph::Half { cell, corner }).collect(),
                None => symbols(Symbol::Triangle, self.toward),
            },
            Form::Circle => symbols(Symbol::Circle, self.toward),
            Form::Square => symbols(Symbol::Square, self.toward),
            Form::Diamond => symbols(Symbol::Diamond, self.toward),
            Form::Star => symbols(Symbol::Star, self.toward),
            Form::Cross => symbols(Symbol::Cross, self.toward),
            Form::Arrow => match (self.toward, places) {
                (None, &[from, to]) if self.small => symbols(Symbol::Arrow, grid.bearing(from, to)),
                (None, [_, _, ..]) => {
                    let pieces = grid.path(places);
                    let last = pieces.len();
                    let line = |(through, number)| Glyph::Line { through, headed: number == last };
                    pieces.into_iter().zip(1..).map(line).collect()
                }
                (toward, _) => symbols(Symbol::Arrow, toward),
            },
            Form::Line => self.lines(places),
            Form::Walls if places[0].kind == PlaceKind::Cell => {
                border(grid, &sorted).into_iter().map(Glyph::Wall).collect()
            }
            Form::Walls => places
                .iter()
                .filter(|&&it| grid.ends(it).is_some())
                .copied()
                .map(Glyph::Wall)
                .collect(),
            Form::Outline => {
                vec![Glyph::Outline(cells.filter_map(|point| grid.cell_at(point)).collect())]
            }
        }
    }

    fn lines(&self, places: &[Place]) -> Vec<Glyph> {
        let grid = self.grid;
        let stub = |&place: &Place, way: Direction| {
            vec![grid.point(place), grid.point(place) + grid.half_step(way.unit())]
        };
        let pieces = match self.toward {
            _ if grid.ends(places[0]).is_some() => {
                places.iter().flat_map(|&place| grid.strokes(place)).collect()
            }
            Some(way) => places.iter().map(|place| stub(place, way)).collect(),
            None => grid.path(places),
        };
        pieces.into_iter().map(|through| Glyph::Line { through, headed: false }).collect()
    }

    /// The corner that a triangle fills, if it names one.
    fn corner(&self) -> Option<Direction> {
        let (down, right) = match (self.position, self.toward) {
            (Position::TopLeft | Position::Corner, _) => (-1, -1),
            (Position::TopRight, _) => (-1, 1),
            (Position::BottomLeft, _) => (1, -1),
            (Position::BottomRight, _) => (1, 1),
            (_, way) => (way?.down.signum(), way?.right.signum()),
        };
        (down != 0 && right != 0 && self.grid.has(Feature::RightAngles))
            .then_some(Direction { down, right })
    }
}
