//! What text shows at one point of a board, when several glyphs may want to be there.

use puz_language::board::Direction;
use puz_language::program::{Colour, Position};

use super::canvas::width;
use crate::scene::{Glyph, Ink, Item, Pen, Point, Symbol};
use crate::words::plain_signs;

/// A longer text is cut, since every cell is as wide as the widest.
const LONGEST: usize = 40;

#[derive(Default)]
pub struct Spot {
    /// In the middle. There are several only where they stack beside the board.
    pub words: Vec<String>,
    /// On either side of the middle, as the totals of a split cell are.
    pub flanks: [String; 2],
    /// In the line above.
    pub corner: String,
    /// What a shape looks like when nothing is written on it.
    pub shape: Option<&'static str>,
    /// What a shape looks like around something written.
    pub brackets: Option<[char; 2]>,
    pub ground: Option<char>,
    pub colour: Option<Colour>,
    pub highlight: Option<Colour>,
}

/// The point of a glyph that stands at one.
pub fn point_of(glyph: &Glyph) -> Option<Point> {
    match *glyph {
        Glyph::Text { at, .. } | Glyph::Symbol { at, .. } | Glyph::Fill(at) => Some(at),
        Glyph::Candidates { cell, .. }
        | Glyph::Half { cell, .. }
        | Glyph::Diagonal { cell, .. } => Some(cell),
        _ => None,
    }
}

pub fn colour_of(pen: Pen) -> Option<Colour> {
    let chosen = pen.colour.filter(|colour| !matches!(colour, Colour::Black | Colour::White));
    chosen.or((pen.ink == Ink::Found).then_some(Colour::Blue))
}

impl Spot {
    /// Says whether the item can be read off the result.
    pub fn add(&mut self, item: &Item, is_centre: bool, unicode: bool) -> bool {
        let pen = item.pen;
        let pick = |ascii, fancy| if unicode { fancy } else { ascii };
        let plain = matches!(pen.colour, None | Some(Colour::Black | Colour::White));
        match &item.glyph {
            Glyph::Text { words, position, .. } => {
                let spelt = |word: &String| if unicode { word.clone() } else { plain_signs(word) };
                return self.write(&words.iter().map(spelt).collect::<Vec<_>>(), *position, pen);
            }
            Glyph::Candidates { words, .. } => {
                let gap = if words.iter().all(|word| width(word) == 1) { "" } else { "," };
                return self.write(&[words.join(gap)], Position::Centre, pen);
            }
            Glyph::Fill(_) => {
                let dark =
                    pen.ink == Ink::Found || matches!(pen.colour, None | Some(Colour::Black));
                match (pen.colour, pen.ink) {
                    (Some(Colour::White), _) | (None, Ink::Tint(_)) => return false,
                    _ if pen.mark.is_some() && !dark => return false,
                    _ if dark => self.ground = Some(if unicode { '█' } else { '#' }),
                    _ => self.ground = Some(if unicode { '░' } else { ':' }),
                }
            }
            Glyph::Half { corner, .. } => {
                self.shape = Some(match (corner.down < 0, corner.right < 0) {
                    (true, true) => pick("#/ ", "◤"),
                    (true, false) => pick(" \\#", "◥"),
                    (false, true) => pick("#\\ ", "◣"),
                    (false, false) => pick(" /#", "◢"),
                });
            }
            Glyph::Diagonal { rising: true, .. } => self.shape = Some(pick("/", "╱")),
            Glyph::Diagonal { rising: false, .. } => self.shape = Some(pick("\\", "╲")),
            Glyph::Symbol { symbol, toward, .. } => {
                if self.shape.is_some()
                    && (pen.mark.is_some() || pen.ink == Ink::Given && self.colour.is_none())
                {
                    return false;
                }
                let small = pen.style.small || !is_centre;
                let (ascii, fancy, brackets) = look(*symbol, pen, small, *toward);
                let hidden = !self.words.is_empty() && brackets.is_none();
                (self.shape, self.brackets) = (Some(pick(ascii, fancy)), brackets);
                let slanted = toward.is_some_and(|way| way.down != 0 && way.right != 0);
                if hidden || slanted && !unicode {
                    return false;
                }
            }
            _ => return false,
        }
        if self.words.is_empty() {
            self.colour = colour_of(pen);
        }
        plain
    }

    fn write(&mut self, words: &[String], position: Position, pen: Pen) -> bool {
        let words: Vec<String> = words.iter().map(|word| cut(word)).collect();
        let slot = match position {
            Position::Corner => &mut self.corner,
            Position::Left | Position::TopLeft | Position::BottomLeft | Position::Top => {
                &mut self.flanks[0]
            }
            Position::Right | Position::TopRight | Position::BottomRight | Position::Bottom => {
                &mut self.flanks[1]
            }
            Position::Centre | Position::Text if self.words.is_empty() => {
                (self.words, self.colour) = (words, colour_of(pen));
                return self.shape.is_none() || self.brackets.is_some();
            }
            Position::Centre | Position::Text => {
                self.words.extend(words.into_iter().filter(|_| pen.mark.is_none()));
                return false;
            }
        };
        let was_free = slot.is_empty();
        if was_free || pen.mark.is_none() {
            *slot =
                cut(&[std::mem::take(slot), words.join(",")][usize::from(was_free)..].join(" "));
        }
        was_free
    }

    pub fn has_flanks(&self) -> bool {
        self.flanks.iter().any(|flank| !flank.is_empty())
    }

    /// What stands in the middle of the cell. Flanks are padded, so that split cells line up.
    pub fn core(&self, flank_widths: [usize; 2]) -> String {
        let middle = match self.shape {
            Some(shape) if self.words.is_empty() => shape.to_string(),
            _ => cut(&self.words.join(",")),
        };
        if !self.has_flanks() {
            return middle;
        }
        let [left, right] = &self.flanks;
        let [before, after] =
            [0, 1].map(|side| " ".repeat(flank_widths[side] - width(&self.flanks[side])));
        let gap = if self.words.is_empty() && self.shape.is_some() { "" } else { " " };
        let middle = if middle.is_empty() { gap.into() } else { format!("{gap}{middle}{gap}") };
        format!("{before}{left}{middle}{right}{after}")
    }

    /// The columns that it needs between the cell's two spaces. A shape or a split cell may take
    /// the spaces too.
    pub fn width(&self, flank_widths: [usize; 2]) -> usize {
        let core = width(&self.core(flank_widths));
        // The brackets of a highlight take the spaces, where the ground would otherwise show.
        let core = match (self.words.is_empty(), self.highlight.and(self.ground)) {
            (true, _) => core.saturating_sub(2),
            (false, Some(_)) => core + 2,
            (false, None) => core,
        };
        core.max(width(&self.corner).saturating_sub(1))
    }
}

fn cut(text: &str) -> String {
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// A symbol in ASCII, in Unicode, and around a text.
fn look(
    symbol: Symbol,
    pen: Pen,
    small: bool,
    toward: Option<Direction>,
) -> (&'static str, &'static str, Option<[char; 2]>) {
    let dark = pen.colour == Some(Colour::Black);
    let way = toward.map_or((-1, 0), |way| (way.down.signum(), way.right.signum()));
    let (ascii, fancy) = match (symbol, dark, small) {
        (Symbol::Circle, true, true) => ("*", "•"),
        (Symbol::Circle, true, false) => ("@", "●"),
        (Symbol::Circle, false, true) => ("o", "◦"),
        (Symbol::Circle, false, false) => ("O", "○"),
        (Symbol::Square, true, _) => ("#", "■"),
        (Symbol::Square, false, true) => ("=", "□"),
        (Symbol::Square, false, false) => ("[ ]", "□"),
        (Symbol::Diamond, true, false) => ("<#>", "◆"),
        (Symbol::Diamond, false, false) => ("< >", "◇"),
        (Symbol::Diamond, true, true) => ("%", "◆"),
        (Symbol::Diamond, false, true) => ("$", "◇"),
        (Symbol::Star, ..) => ("*", "★"),
        (Symbol::Cross, _, true) => ("x", "×"),
        (Symbol::Cross, _, false) => ("X", "╳"),
        (Symbol::Triangle | Symbol::Arrow, ..) => {
            let index = (3 * way.0 + way.1 + 4) as usize;
            let fancy = match (symbol, small) {
                (Symbol::Triangle, _) => ["◤", "▲", "◥", "◀", "▲", "▶", "◣", "▼", "◢"],
                (_, true) => ["↖", "∧", "↗", "<", "∧", ">", "↙", "∨", "↘"],
                (_, false) => ["↖", "↑", "↗", "←", "↑", "→", "↙", "↓", "↘"],
            };
            (["\\", "^", "/", "<", "^", ">", "/", "v", "\\"][index], fancy[index])
        }
    };
    let brackets = match (symbol, dark) {
        (Symbol::Circle, false) => Some(['(', ')']),
        (Symbol::Circle, true) => Some(['@', '@']),
        (Symbol::Square, false) => Some(['[', ']']),
        (Symbol::Square, true) => Some(['#', '#']),
        (Symbol::Diamond, _) => Some(['<', '>']),
        _ => None,
    };
    (ascii, fancy, brackets)
}
