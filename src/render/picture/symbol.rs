//! Paints circles, squares, stars and their like.

use puz_language::board::Direction;
use puz_language::program::{Colour, Position};

use super::board::Board;
use super::geometry::{Spot, polygon, rectangle};
use super::painter::{Brush, Plane};
use super::palette;
use crate::scene::{Ink, Pen, Point, Symbol, offset};

impl Board<'_> {
    pub fn symbol(
        &mut self,
        symbol: Symbol,
        at: Point,
        position: Position,
        toward: Option<Direction>,
        pen: Pen,
    ) {
        let aside = match (symbol, position, toward) {
            // An arrow takes the corner or the side that it points to.
            (Symbol::Arrow, Position::Corner, Some(way)) => {
                self.scene.grid.heading(way).unit() * 0.47
            }
            _ => offset(position) * 0.28,
        };
        let centre = self.spot(at) + aside;
        let way = toward.map_or(Spot::default(), |way| self.scene.grid.heading(way)).unit();
        let is_inset = position != Position::Centre;
        let radius = match (pen.style.small || is_inset, self.scene.is_centre(at)) {
            (true, _) => 0.15,
            (false, true) if pen.style.thick && symbol != Symbol::Cross => 0.3,
            (false, true) => 0.38,
            (false, false) => 0.27,
        };
        let colour = self.colour_at(at, pen);
        let line = Brush::stroke(colour, if pen.style.thick { 0.1 } else { 0.04 });
        let is_solid = matches!(symbol, Symbol::Star | Symbol::Triangle);
        let is_open = pen.mark.is_none() && !self.written.contains(&at);
        let (plane, brush) = match pen.colour {
            _ if !is_solid && pen.style.thick => (Plane::Symbols, line),
            None | Some(Colour::White) if !is_solid || pen.colour.is_some() => {
                let plane = if is_open { Plane::Rings } else { Plane::Symbols };
                (plane, Brush { fill: Some(palette::PAPER), ..self.rim(at, pen, line) })
            }
            Some(Colour::Black) if !is_solid && !self.surface(at).is_black => {
                let plane = if pen.ink == Ink::Found { Plane::Stones } else { Plane::Symbols };
                (plane, Brush::fill(palette::ground(pen)))
            }
            None | Some(Colour::Black) => (Plane::Symbols, Brush::fill(colour)),
            _ if is_solid || pen.style.small || is_inset => (Plane::Symbols, Brush::fill(colour)),
            _ if pen.ink == Ink::Found => (Plane::Symbols, Brush::fill(colour)),
            _ => (Plane::Underlay, Brush::fill(palette::ground(pen))),
        };
        let brush = brush.dashed(pen.style.dashed);
        let corners = match symbol {
            Symbol::Circle => {
                self.painter.circle(plane, brush, centre, radius);
                if pen.style.double {
                    self.painter.circle(Plane::Patches, line, centre, radius * 0.8);
                }
                Vec::new()
            }
            Symbol::Square if toward.is_some() => {
                // The front half is round, as the end of a ship is.
                let front =
                    polygon(centre, way.turned() * -1.0, 32, &[radius]).into_iter().take(17);
                let back = [way.turned() - way, way.turned() * -1.0 - way]
                    .map(|corner| centre + corner * radius);
                front.chain(back).collect()
            }
            Symbol::Square => rectangle(centre, radius, radius),
            Symbol::Diamond => polygon(centre, way, 4, &[radius * 1.24]),
            Symbol::Triangle => polygon(centre - way * radius * 0.2, way, 3, &[radius]),
            Symbol::Star => {
                polygon(centre - way * radius * 0.08, way, 10, &[radius, radius * 0.42])
            }
            Symbol::Cross => {
                let ends = rectangle(centre, radius * 0.72, radius * 0.72);
                self.painter.line(Plane::Symbols, line, &[ends[0], ends[2]]);
                return self.painter.line(Plane::Symbols, line, &[ends[1], ends[3]]);
            }
            Symbol::Arrow => return self.arrow(at, centre, way, pen.style.small || is_inset, line),
        };
        if !corners.is_empty() {
            self.painter.polygon(plane, brush, &corners);
        }
        if let (Some(colour), false) = (brush.fill, is_inset) {
            let surface = self.surface(at);
            surface.colour = if colour == palette::FOUND { palette::INK } else { colour };
            surface.room = (plane >= Plane::Stones).then_some(radius * 1.6);
        }
    }

    /// The edge of a hollow shape: grey for a mark that digits are written in.
    fn rim(&self, at: Point, pen: Pen, line: Brush) -> Brush {
        let is_quiet = pen.mark.is_some()
            && pen.colour.is_none()
            && self.scene.is_centre(at)
            && pen.ink == Ink::Given;
        let colour = Pen { colour: is_quiet.then_some(Colour::Grey), ..pen };
        Brush { stroke: Some(palette::strong(colour)), ..line }
    }

    /// Between two cells there is room for the head alone.
    fn arrow(&mut self, at: Point, centre: Spot, way: Spot, small: bool, line: Brush) {
        if !self.scene.is_centre(at) {
            self.painter.circle(Plane::Symbols, Brush::fill(palette::PAPER), centre, 0.17);
            return self.arrow_head(
                Plane::Patches,
                Brush { width: 0.05, ..line },
                centre + way * 0.085,
                way,
                0.17,
            );
        }
        let reach = if small { 0.14 } else { 0.3 };
        self.painter.line(Plane::Symbols, line, &[centre - way * reach, centre + way * reach]);
        self.arrow_head(Plane::Symbols, line, centre + way * reach, way, reach * 0.65);
    }
}
