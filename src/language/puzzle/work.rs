//! Reads what a solver has written in so far: `work` pictures, and notes such as `r1c2=5`.

use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, Span};
use rustc_hash::FxHashMap;

use super::lexicon::{describe_domain, items};
use super::picture::Token;
use super::{Puzzle, quoted};
use crate::board::{Domain, Place, Value};
use crate::grid::Grid;
use crate::program::{LayerContent, LayerId, Picture, PlaceKind, Shapes};

/// That a place has one of some values, or none of them.
///
/// In a tiling the value is yes or no: for a link, whether its cells are in one part, and for a
/// cell, whether it is in any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub layer: LayerId,
    /// A single unknown has none.
    pub place: Option<Place>,
    pub values: Vec<Value>,
    pub holds: bool,
}

impl Note {
    pub fn allows(&self, value: &Value) -> bool {
        self.values.contains(value) == self.holds
    }

    /// The one value that it writes in, unless it is a pencil mark.
    pub fn value(&self) -> Option<Value> {
        match self.values[..] {
            [Value::Truth(truth)] => Some(Value::Truth(truth == self.holds)),
            [ref only] if self.holds => Some(only.clone()),
            _ => None,
        }
    }
}

const FORMS: &str = "write `r3c4=5`, `r3c4=2,5` for pencil marks, `r3c4!=7`, `r3c4=yes`, \
    `r1c1-r1c2=no`, or with the layer `digit:r3c4=5`";

impl Puzzle {
    /// What the file's `work` pictures show, and then the `notes`, which have spaces between them.
    pub fn work(&self, notes: &[String], budget: &Budget) -> Result<Vec<Note>, Failure> {
        let mut work = Vec::new();
        for setting in &self.program.settings.work {
            let (name, picture) = &setting.value;
            let layer = self.worked_layer(name.as_deref(), setting.span)?;
            self.read_work(layer, *picture, &mut work, budget)?;
        }
        for note in notes.iter().flat_map(|notes| notes.split_whitespace()) {
            work.push(self.read_note(note).map_err(|it| Diagnostic::new(it).hint(FORMS))?);
        }
        Ok(work)
    }

    fn found_layers(&self) -> impl Iterator<Item = (LayerId, &str)> {
        let layers = (0..).map(LayerId).zip(&self.program.layers);
        layers.filter(|it| it.1.in_answer).map(|(id, layer)| (id, &layer.name[..]))
    }

    fn worked_layer(&self, name: Option<&str>, span: Span) -> Result<LayerId, Diagnostic> {
        let mut fitting = self.found_layers().filter(|it| name.is_none_or(|name| name == it.1));
        let message = match (fitting.next(), fitting.next(), name) {
            (Some((layer, _)), None, _) => return Ok(layer),
            (Some(_), Some(_), _) => "this may show any of several layers".into(),
            (.., name) => format!("there is no layer {} to find", quoted(name.unwrap_or("work"))),
        };
        let forms =
            Vec::from_iter(self.found_layers().map(|it| format!("`work {} {{ … }}`", it.1)));
        let hint = if forms.is_empty() {
            "remove it".into()
        } else {
            format!("write {}", forms.join(" or "))
        };
        Err(Diagnostic::at(span, message).hint(hint))
    }

    fn read_work(
        &self,
        layer: LayerId,
        picture: Picture,
        work: &mut Vec<Note>,
        budget: &Budget,
    ) -> Result<(), Diagnostic> {
        let (declared, layout) =
            (&self.program.layers[layer.index()], &self.board.layers[layer.index()]);
        let rows = self.solution_places(declared.places.as_ref());
        let (readings, has_lines) = self.layer_readings(picture, &rows, budget);
        let reading = readings.of_rows(&Vec::from_iter(rows.iter().map(Vec::len)))?;
        let mut labels = FxHashMap::default();
        for (&place, token) in rows.iter().flatten().zip(reading.tokens()) {
            let Token { text, span } = token;
            let values = self.read_values(text, &layout.domain);
            match place {
                _ if matches!(text, "." | "?") => {}
                None if has_lines => {}
                Some(place) if layout.position(place).is_none() => {
                    if !matches!(text, "#" | "x" | "X") && !self.repeats_clue(Some(place), token) {
                        let message =
                            format!("this layer has nothing at {}", self.board.name(place));
                        return Err(Diagnostic::at(span, message).hint("write `.` there"));
                    }
                }
                Some(cell) if matches!(layout.domain, Domain::Parts) => {
                    _ = labels.insert(cell, text)
                }
                _ if matches!(layout.domain, Domain::Truth)
                    && self.repeats_clue(place, token)
                    && text != "#" => {}
                _ if let Some(values) = values => {
                    work.push(Note { layer, place, values, holds: true })
                }
                _ if self.repeats_clue(place, token) => {}
                _ => {
                    let message = format!("{} is not a value of this layer", quoted(text));
                    let hint =
                        format!("write {}; `.` leaves a place open", self.forms_of(&layout.domain));
                    return Err(Diagnostic::at(span, message).hint(hint));
                }
            }
        }
        // A free shape grows cell by cell. Any other is drawn whole.
        let is_whole =
            !matches!(declared.content, LayerContent::Tiling { shapes: Shapes::Free, .. });
        for &cell in layout.places.iter().filter(|_| !labels.is_empty()) {
            let mut note = |place, truth| {
                work.push(Note { layer, place, values: vec![Value::Truth(truth)], holds: true })
            };
            labels.get(&cell).into_iter().for_each(|_| note(Some(cell), true));
            for next in
                self.board.neighbours(cell).filter(|&it| it > cell && layout.position(it).is_some())
            {
                let [one, other] = [cell, next].map(|cell| labels.get(&cell));
                if one.and(other).is_some() || is_whole && one.or(other).is_some() {
                    note(self.board.link_between(cell, next), one == other);
                }
            }
        }
        Ok(())
    }

    fn forms_of(&self, domain: &Domain) -> String {
        match domain {
            Domain::Truth | Domain::Parts => "`#` for yes, or `x` for no".into(),
            _ => {
                let values = describe_domain(domain, &self.board.alphabet, &self.board.symbols);
                format!("{values}, or pencil marks with commas between")
            }
        }
    }

    /// One value, or several with commas between. Single characters need no commas.
    fn read_values(&self, text: &str, domain: &Domain) -> Option<Vec<Value>> {
        let value = |text: &str| match (domain, text) {
            (
                Domain::Truth | Domain::Parts,
                "#" | "*" | "-" | "|" | "/" | "\\" | "yes" | "true",
            ) => Some(Value::Truth(true)),
            (Domain::Truth | Domain::Parts, "x" | "X" | "×" | "no" | "false") => {
                Some(Value::Truth(false))
            }
            _ => {
                let found = items(text, domain, &self.board.alphabet, &self.board.symbols);
                found.into_iter().find(|it| it.1.is_empty()).map(|it| it.0)
            }
        };
        // Where some values have two digits, `17` is more likely a slip than two pencil marks.
        let are_short = !matches!(domain, Domain::Truth | Domain::Parts)
            && (!self.board.alphabet.is_empty() || !domain.contains(&Value::Number(10)));
        let parted: Option<_> = text.split(',').map(value).collect();
        parted
            .or_else(|| are_short.then(|| text.split_inclusive(|_| true).map(value).collect())?)
            .filter(|values: &Vec<Value>| !values.is_empty())
    }

    /// Reads `[LAYER:]PLACE=VALUES` or `[LAYER:]PLACE!=VALUES`. A single unknown goes by its name.
    fn read_note(&self, text: &str) -> Result<Note, String> {
        let (subject, answer) =
            text.split_once('=').ok_or_else(|| format!("{} has no `=`", quoted(text)))?;
        let (subject, holds) = subject.strip_suffix('!').map_or((subject, true), |it| (it, false));
        let (name, spot) = subject.split_once(':').map_or((None, subject), |it| (Some(it.0), it.1));
        let spot = read_spot(&self.board, spot);
        let place_in = |layer: LayerId| {
            let layout = &self.board.layers[layer.index()];
            let has = |place: &Place| layout.position(*place).is_some();
            let Some(spot) = spot else {
                let declared = &self.program.layers[layer.index()];
                return (declared.places.is_none() && declared.name == subject).then_some(None);
            };
            let is_joint = matches!(layout.domain, Domain::Parts)
                && self.board.ends(spot).is_some_and(|ends| ends.iter().all(has));
            // A link and the edge that it crosses go by the same two cells.
            let edge =
                (spot.kind == PlaceKind::Link).then_some(Place { kind: PlaceKind::Edge, ..spot });
            Some(spot).filter(|spot| is_joint || has(spot)).or(edge.filter(has)).map(Some)
        };
        let layers = self.found_layers().filter(|it| name.is_none_or(|name| name == it.1));
        let places =
            Vec::from_iter(layers.filter_map(|(layer, _)| Some((layer, place_in(layer)?))));
        let mut notes = places.iter().filter_map(|&(layer, place)| {
            let values = self.read_values(answer, &self.board.layers[layer.index()].domain)?;
            Some(Note { layer, place, values, holds })
        });
        match (notes.next(), notes.next()) {
            (Some(note), None) => Ok(note),
            (Some(_), Some(_)) => Err(format!("{} may be of several layers", quoted(text))),
            _ if places.is_empty() => {
                Err(format!("there is no value to find at {}", quoted(subject)))
            }
            _ => Err(format!("{} is not a value of {}", quoted(answer), quoted(subject))),
        }
    }
}

/// A cell, or the link between two neighbours. On plain squares one of them may be off the board,
/// which names an edge of its rim.
pub fn read_spot(grid: &Grid, text: &str) -> Option<Place> {
    let cell = |name: &str| {
        let name = name.trim().to_ascii_lowercase();
        let (row, column) = name.strip_prefix('r')?.split_once('c')?;
        let [row, column] = [row, column]
            .map(|number| number.parse::<u32>().ok().filter(|&number| number < 1 << 24));
        Some(Place::numbered(row? as i32, column? as i32))
    };
    let Some((first, second)) = text.split_once('-') else { return cell(text) };
    let (first, second) = (cell(first)?, cell(second)?);
    grid.link_between(first, second).or_else(|| {
        let way = grid.is_plain().then(|| grid.displacement(second, first))??;
        grid.directions().contains(&way).then(|| grid.facing(first, way, PlaceKind::Link))?
    })
}
