//! Reads the figures of `show` and `draw`.

use puz_base::source::Diagnostic;

use super::grammar::{Children, Pair, Rule};
use super::reader::{Parsed, Reader};
use super::tree::Figure;
use crate::program::{Colour, Form, Position, Style};

impl Reader<'_> {
    pub fn figures(&self, children: Children) -> Parsed<Vec<Figure>> {
        children.all(Rule::figure).map(|figure| self.figure(figure)).collect()
    }

    fn figure(&self, pair: Pair) -> Parsed<Figure> {
        let mut figure = Figure {
            form: Form::Nothing,
            value: None,
            colour: None,
            style: Style::default(),
            position: None,
            each: Vec::new(),
            at: None,
            toward: None,
            condition: None,
        };
        for part in Children::of(pair) {
            let span = self.span(&part);
            let value = |part| self.value(Children::of(part));
            let (what, repeated) = match (part.as_rule(), part.as_str()) {
                (Rule::position, words) => {
                    ("a position", figure.position.replace(position(words)).is_some())
                }
                (Rule::at, _) => ("an `at`", figure.at.replace(value(part)?).is_some()),
                (Rule::toward, _) => ("a `toward`", figure.toward.replace(value(part)?).is_some()),
                (Rule::only_if, _) => ("an `if`", figure.condition.replace(value(part)?).is_some()),
                (Rule::for_each, _) => {
                    let binders = Children::of(part).all(Rule::one_each).map(|it| self.binder(it));
                    let earlier =
                        std::mem::replace(&mut figure.each, binders.collect::<Parsed<_>>()?);
                    ("a `for`", !earlier.is_empty())
                }
                (Rule::placed, _) => continue,
                (Rule::modifier, word) => match style(&mut figure.style, word) {
                    Some(flag) => ("this style", std::mem::replace(flag, true)),
                    None => ("a colour", figure.colour.replace(colour(word)).is_some()),
                },
                (Rule::form, word) => {
                    figure.form = form(word);
                    continue;
                }
                _ => ("a value", figure.value.replace(self.term(part)?).is_some()),
            };
            if repeated {
                return Err(Diagnostic::at(span, format!("this figure already has {what}"))
                    .hint("a comma starts another figure"));
            }
        }
        Ok(figure)
    }
}

fn style<'a>(style: &'a mut Style, word: &str) -> Option<&'a mut bool> {
    match word {
        "small" => Some(&mut style.small),
        "thick" => Some(&mut style.thick),
        "dashed" => Some(&mut style.dashed),
        "double" => Some(&mut style.double),
        _ => None,
    }
}

fn form(word: &str) -> Form {
    match word {
        "fill" => Form::Fill,
        "diagonal" => Form::Diagonal,
        "triangle" => Form::Triangle,
        "circle" => Form::Circle,
        "square" => Form::Square,
        "diamond" => Form::Diamond,
        "star" => Form::Star,
        "cross" => Form::Cross,
        "arrow" => Form::Arrow,
        "line" => Form::Line,
        "walls" => Form::Walls,
        "outline" => Form::Outline,
        "hexagons" => Form::Hexagons,
        _ => Form::Nothing,
    }
}

fn colour(word: &str) -> Colour {
    match word {
        "black" => Colour::Black,
        "white" => Colour::White,
        "red" => Colour::Red,
        "orange" => Colour::Orange,
        "yellow" => Colour::Yellow,
        "green" => Colour::Green,
        "teal" => Colour::Teal,
        "blue" => Colour::Blue,
        "purple" => Colour::Purple,
        "pink" => Colour::Pink,
        "brown" => Colour::Brown,
        _ => Colour::Grey,
    }
}

/// Any spaces or comments may stand between the two words of `top left`.
fn position(words: &str) -> Position {
    match words {
        "corner" => Position::Corner,
        "top" => Position::Top,
        "bottom" => Position::Bottom,
        "left" => Position::Left,
        "right" => Position::Right,
        "text" => Position::Text,
        "centre" | "center" => Position::Centre,
        _ => match (words.starts_with("top"), words.ends_with("left")) {
            (true, true) => Position::TopLeft,
            (true, false) => Position::TopRight,
            (false, true) => Position::BottomLeft,
            (false, false) => Position::BottomRight,
        },
    }
}
