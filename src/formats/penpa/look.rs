//! What stands at one point, in words that a link and a scene share, and how alike two looks are.

use puz_base::ordering::Order;
use puz_language::board::Direction;
use puz_language::grid::Point;
use puz_language::program::{Colour, Position};
use puz_render::{Glyph, Ink, Item, Pen, Symbol};

use crate::playable::character;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atom {
    Fill(&'static str),
    /// Walls all round a cell.
    Framed,
    Shape {
        form: &'static str,
        colour: &'static str,
        is_small: bool,
        toward: Option<Direction>,
    },
    /// With its position in words, which are none for the middle.
    Text(&'static str, String),
    /// What only Penpa+ has, by its name there.
    Other(String),
}

/// In order, and without repeats.
pub type Look = Vec<Atom>;

/// What it costs that a circle or a fill behind a clue is on one side only.
const BACKING: u32 = 3;

const WAYS: [(&str, i32, i32); 8] = [
    ("left", 0, -1),
    ("up + left", -1, -1),
    ("up", -1, 0),
    ("up + right", -1, 1),
    ("right", 0, 1),
    ("down + right", 1, 1),
    ("down", 1, 0),
    ("down + left", 1, -1),
];

/// Clockwise from the left, as Penpa+ counts them.
pub fn way(index: usize) -> Direction {
    let (_, down, right) = WAYS[index % 8];
    Direction { down, right }
}

pub fn way_index(way: Direction) -> usize {
    WAYS.iter().position(|&(_, down, right)| Direction { down, right } == way.unit()).unwrap_or(0)
}

pub fn position_name(position: Position) -> &'static str {
    match position {
        Position::Centre | Position::Text => "",
        Position::Corner | Position::TopLeft => "top left",
        Position::Top => "top",
        Position::TopRight => "top right",
        Position::Left => "left",
        Position::Right => "right",
        Position::BottomLeft => "bottom left",
        Position::Bottom => "bottom",
        Position::BottomRight => "bottom right",
    }
}

pub fn colour_name(colour: Colour) -> &'static str {
    const NAMES: [&str; 12] = [
        "black", "white", "grey", "red", "orange", "yellow", "green", "teal", "blue", "purple",
        "pink", "brown",
    ];
    NAMES[colour as usize % NAMES.len()]
}

pub fn shape(form: &'static str, colour: &'static str, is_small: bool) -> Atom {
    Atom::Shape { form, colour, is_small, toward: None }
}

/// A shape that only its direction tells from others of its form.
pub fn pointer(form: &'static str, toward: Direction) -> Atom {
    Atom::Shape { form, colour: "", is_small: false, toward: Some(toward.unit()) }
}

pub fn diagonal(is_rising: bool) -> Atom {
    pointer("diagonal", way(if is_rising { 3 } else { 5 }))
}

/// A text, with the arrows and the shapes in it as figures, and one spelling for each sign.
pub fn written(position: Position, text: &str) -> Vec<Atom> {
    let (mut atoms, mut plain) = (Vec::new(), String::new());
    for letter in Vec::from_iter(text.split_whitespace()).join(",").chars() {
        let arrow = (0..8).map(way).find(|&it| character(Symbol::Arrow, Some(it), true) == letter);
        match (letter, arrow) {
            (_, Some(way)) => atoms.push(pointer("arrow", way)),
            ('△' | '▲', _) => atoms.push(pointer("triangle", Direction::UP)),
            ('▽' | '▼', _) => atoms.push(pointer("triangle", Direction::DOWN)),
            ('★' | '☆', _) => atoms.push(shape("star", "", false)),
            ('×' | '✕' | '*' | '＊', _) => plain.push('x'),
            ('−' | '–' | '－', _) => plain.push('-'),
            ('÷', _) => plain.push('/'),
            ('＋', _) => plain.push('+'),
            _ => plain.push(letter),
        }
    }
    atoms.extend((!plain.is_empty()).then(|| Atom::Text(position_name(position), plain)));
    atoms
}

/// What an item of a scene puts at a point. A line through several cells puts nothing.
pub fn of_item(Item { glyph, pen }: &Item) -> Option<(Point, Vec<Atom>)> {
    let colour = |usual| pen.colour.map_or(usual, colour_name);
    let one = |at: &Point, atom| Some((*at, vec![atom]));
    match glyph {
        Glyph::Text { at, position, words } => Some((*at, written(*position, &words.join(",")))),
        Glyph::Fill(at) => {
            one(at, Atom::Fill(colour(if pen.ink == Ink::Given { "black" } else { "grey" })))
        }
        Glyph::Half { cell, corner } => one(cell, pointer("half", *corner)),
        Glyph::Diagonal { cell, rising } => one(cell, diagonal(*rising)),
        Glyph::Symbol { symbol, at, toward, .. } => one(at, of_symbol(*symbol, *toward, *pen)),
        Glyph::Wall(edge) => one(&Point { y: edge.y, x: edge.x }, shape("wall", "", false)),
        Glyph::Line { through, headed: false } => match through[..] {
            [from, to] if is_stub(from, to) => {
                one(&from, pointer("line", Direction { down: to.y - from.y, right: to.x - from.x }))
            }
            _ => None,
        },
        _ => None,
    }
}

/// Whether a line runs from a cell's centre to its side.
pub fn is_stub(from: Point, to: Point) -> bool {
    from.y & from.x & 1 == 1 && (to.y - from.y).abs() + (to.x - from.x).abs() == 1
}

fn of_symbol(symbol: Symbol, toward: Option<Direction>, pen: Pen) -> Atom {
    let form = match (symbol, toward) {
        (Symbol::Arrow, _) => return pointer("arrow", toward.unwrap_or(Direction::UP)),
        (Symbol::Triangle, _) => return pointer("triangle", toward.unwrap_or(Direction::UP)),
        (Symbol::Square, Some(way)) => return pointer("square", way),
        (Symbol::Star, _) => return shape("star", "", false),
        (Symbol::Cross, _) => return shape("cross", "", false),
        (Symbol::Circle, _) => "circle",
        (Symbol::Square, None) => "square",
        (Symbol::Diamond, _) => "diamond",
    };
    shape(form, pen.colour.map_or("white", colour_name), pen.style.small)
}

pub fn tidy(look: &mut Look) {
    // Black on black is not seen.
    if look.contains(&Atom::Fill("black")) {
        look.retain(|atom| *atom != shape("circle", "black", false));
    }
    look.retain(|atom| *atom != Atom::Fill("white"));
    look.order_by(Ord::cmp);
    look.dedup();
}

impl Atom {
    /// Whether setters put it behind a clue, or leave it out, just for the look.
    pub fn is_backing(&self) -> bool {
        match self {
            Atom::Fill(colour) => matches!(*colour, "black" | "grey"),
            Atom::Shape { form: "circle" | "square", is_small, toward, .. } => {
                !is_small && toward.is_none()
            }
            Atom::Shape { form, .. } => *form == "diagonal",
            other => *other == Atom::Framed,
        }
    }

    /// How unlike what a link has is from what was expected. `None` if it is another thing.
    pub fn distance(&self, seen: &Atom, may_move: bool) -> Option<u32> {
        let is_neutral = |colour: &str| matches!(colour, "black" | "grey");
        match (self, seen) {
            _ if self == seen => Some(0),
            (Atom::Fill(own), Atom::Fill(other)) if is_neutral(own) && is_neutral(other) => Some(1),
            (Atom::Fill(own), Atom::Fill(other)) if !is_neutral(own) && !is_neutral(other) => {
                Some(2)
            }
            (Atom::Text(_, own), Atom::Text(_, other)) if own == other && may_move => Some(1),
            (
                Atom::Shape { form, colour, is_small, toward },
                Atom::Shape { form: other, colour: shade, is_small: is_little, toward: way },
            ) if form == other && toward == way => {
                Some(2 * u32::from(colour != shade) + u32::from(is_small != is_little))
            }
            _ => None,
        }
    }

    /// As a `.penpa` file and a message name it.
    pub fn words(&self) -> String {
        match self {
            Atom::Fill(colour) => format!("{colour} fill"),
            Atom::Framed => "walls".into(),
            Atom::Shape { form, toward: Some(way), .. } => {
                format!("{form} toward {}", WAYS[way_index(*way)].0)
            }
            Atom::Shape { form, colour, is_small, .. } => {
                format!("{}{colour} {form}", if *is_small { "small " } else { "" }).trim().into()
            }
            Atom::Text("", text) | Atom::Other(text) => text.clone(),
            Atom::Text(position, text) => format!("{text} in {position}"),
        }
    }
}

pub fn words(look: &[Atom]) -> String {
    Vec::from_iter(look.iter().map(Atom::words)).join(", ")
}

/// The whole numbers that are written in a text.
pub fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty())
}

pub fn texts(look: &[Atom]) -> impl Iterator<Item = &str> {
    look.iter().filter_map(|atom| if let Atom::Text(_, text) = atom { Some(&**text) } else { None })
}

/// Takes from `seen` the nearest atom to one that is expected, and says how far it was.
pub fn take_nearest(expected: &Atom, seen: &mut Look, may_move: bool) -> Option<u32> {
    let distances =
        seen.iter().enumerate().filter_map(|(at, it)| Some((expected.distance(it, may_move)?, at)));
    let (distance, at) = distances.min()?;
    seen.remove(at);
    Some(distance)
}

/// How unlike two whole looks are. `None` if they can't be drawings of one clue.
pub fn distance(expected: &Look, seen: &Look, may_move: bool) -> Option<u32> {
    let may_move = may_move && texts(seen).count() == 1;
    let (mut rest, mut total, mut odd) = (seen.clone(), 0, Vec::new());
    for atom in expected {
        match take_nearest(atom, &mut rest, may_move) {
            Some(distance) => total += distance,
            None => odd.push(atom.clone()),
        }
    }
    let has_content = expected.iter().any(|atom| !odd.contains(atom) && !atom.is_backing());
    // A cell amid framed ones is framed too, whatever it holds.
    rest.retain(|atom| *atom != Atom::Framed || expected.is_empty());
    odd.extend(rest);
    (odd.is_empty() || has_content && odd.iter().all(Atom::is_backing))
        .then(|| total + BACKING * odd.len() as u32)
}
