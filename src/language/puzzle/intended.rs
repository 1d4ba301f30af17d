//! Reads the setter's `solution` pictures, and holds a solution against them.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure, Span, closest};
use rustc_hash::FxHashMap;

use super::lexicon::{describe_domain, items};
use super::picture::{Readings, Token};
use super::{Puzzle, quoted};
use crate::board::{Domain, Filling, Place, Solution, Value};
use crate::eval::Evaluator;
use crate::program::{Expression, Layer, LayerId, Picture, PlaceKind, SymbolId, Type};

/// What a `solution` picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Layer(LayerId),
    /// By index into the program's reports.
    Report(usize),
}

/// One `solution` picture, without the places that it leaves open.
#[derive(Clone, Debug)]
pub struct Intended {
    pub answer: Answer,
    /// A single unknown has no place. For a tiling, the value is the list of the cells that have
    /// this label, which are all of one part but need not be the whole of it.
    pub entries: Vec<(Option<Place>, Value, Span)>,
}

/// How one layer is drawn in a picture.
struct Canvas {
    rows: Vec<Vec<Option<Place>>>,
    /// Sorted.
    places: Vec<Place>,
    domain: Domain,
    /// What a `.` is, if the layer may hold nothing.
    nothing: Option<Value>,
}

impl Puzzle {
    pub fn intended(&self, budget: &Budget) -> Result<Vec<Intended>, Failure> {
        let mut intended: Vec<Intended> = Vec::new();
        for setting in &self.program.settings.solutions {
            let (name, picture) = &setting.value;
            let answer = self.answer_named(name.as_deref(), setting.span)?;
            if intended.iter().any(|earlier| earlier.answer == answer) {
                let message = format!("`{}` has two solution pictures", self.answer_name(answer));
                return Err(Diagnostic::at(setting.span, message).hint("keep one of them").into());
            }
            let entries = self.entries(*picture, &self.canvas(answer, budget)?, budget)?;
            intended.push(Intended { answer, entries });
        }
        Ok(intended)
    }

    /// The first place at which a solution differs from the `solution` pictures.
    pub fn disagreement(
        &self,
        solution: &Solution,
        budget: &Budget,
    ) -> Result<Option<Diagnostic>, Failure> {
        for Intended { answer, entries } in self.intended(budget)? {
            let found = self.found(answer, solution, budget)?;
            let name = self.answer_name(answer);
            let mut labels = FxHashMap::default();
            for (place, meant, span) in &entries {
                let value = found.get(place).unwrap_or(&Value::Absent);
                let at = place
                    .map(|place| format!(" at {}", self.board.name(place)))
                    .unwrap_or_default();
                let message = if let Value::List(label) = meant {
                    let first = label.places().next();
                    let part = value.as_list().and_then(|part| part.places().next());
                    let is_alone = *labels.entry(part).or_insert(first) == first;
                    if part.is_some() && is_alone && found.get(&first) == Some(value) {
                        continue;
                    }
                    format!("the solution divides `{name}` differently{at}")
                } else if value == meant {
                    continue;
                } else {
                    let [found, meant] = [value, meant].map(|value| match value {
                        Value::Truth(truth) => truth.to_string(),
                        _ => self.value_text(value),
                    });
                    format!("`{name}`{at} is {found} in the solution, but {meant} in this picture")
                };
                let hint = "mend the puzzle or the picture; `?` leaves a place open";
                return Ok(Some(Diagnostic::at(*span, message).hint(hint)));
            }
        }
        Ok(None)
    }

    fn found(
        &self,
        answer: Answer,
        solution: &Solution,
        budget: &Budget,
    ) -> Result<FxHashMap<Option<Place>, Value>, Failure> {
        let layer = match answer {
            Answer::Layer(layer) => layer.index(),
            Answer::Report(report) => {
                let evaluator =
                    Evaluator::new(&self.program, &self.board, budget).with_solution(solution);
                let values = evaluator.report(&self.program.reports[report])?;
                return Ok(values.into_iter().map(|(place, value)| (Some(place), value)).collect());
            }
        };
        Ok(match &solution.layers[layer] {
            Filling::Values(values) => {
                let places = self.board.layers[layer].places.iter().copied().map(Some);
                places.chain([None]).zip(values.iter().cloned()).collect()
            }
            Filling::Parts(parts) => (parts.iter().map(|part| &part.cells))
                .flat_map(|cells| {
                    cells.places().map(|cell| (Some(cell), Value::List(cells.clone())))
                })
                .collect(),
        })
    }

    fn answer_name(&self, answer: Answer) -> &str {
        match answer {
            Answer::Layer(layer) => &self.program.layers[layer.index()].name,
            Answer::Report(report) => &self.program.reports[report].name,
        }
    }

    /// Without a name: a report, or else the first `find` layer of values on cells, or else the
    /// first of any kind.
    fn answer_named(&self, name: Option<&str>, span: Span) -> Result<Answer, Diagnostic> {
        let layers = &self.program.layers;
        let mut ids = Vec::from_iter((0..layers.len() as u32).map(LayerId));
        let rank = |id: &LayerId| {
            let layout = &self.board.layers[id.index()];
            let is_on_cells = layout.places.first().is_some_and(|it| it.kind == PlaceKind::Cell);
            (!layers[id.index()].in_answer, !is_on_cells || matches!(layout.domain, Domain::Parts))
        };
        ids.order_by_key(rank);
        if let (None, [], [first, others @ ..]) = (name, &self.program.reports[..], &ids[..]) {
            // Between two genres, the order of `use` must not decide.
            let first_layer = &layers[first.index()];
            let mut rivals =
                others.iter().filter(|&id| rank(id) == rank(first)).map(|id| &layers[id.index()]);
            let is_beside = |other: &&Layer| {
                other.span.file != first_layer.span.file
                    && !self
                        .program
                        .declarations
                        .used_by(other.span.file)
                        .contains(&first_layer.span.file)
            };
            if let Some(rival) = rivals.find(is_beside) {
                let [one, other] = [&first_layer.name, &rival.name];
                return Err(Diagnostic::at(span, format!("this may show `{one}` or `{other}`"))
                    .hint(format!("name the layer: `solution {one} {{ … }}`")));
            }
        }
        let reports = (0..self.program.reports.len()).map(Answer::Report);
        let answers = Vec::from_iter(reports.chain(ids.into_iter().map(Answer::Layer)));
        let names = Vec::from_iter(answers.iter().map(|&answer| self.answer_name(answer)));
        let position = names.iter().position(|&it| name.is_none_or(|name| name == it));
        position.map(|position| answers[position]).ok_or_else(|| {
            let name = name.unwrap_or("solution");
            let hint = match closest(name, names.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None if names.is_empty() => "a game has no layers, so remove this picture".into(),
                None => format!("the layers are `{}`", names.join("`, `")),
            };
            Diagnostic::at(span, format!("there is no layer {}", quoted(name))).hint(hint)
        })
    }

    /// The place of each token in the picture of a layer that lies on `places`. Between edges or
    /// links the tokens mean nothing, and a single unknown is one token with no place.
    pub fn solution_places(&self, places: Option<&Expression>) -> Vec<Vec<Option<Place>>> {
        let kind = match places.map(|places| &places.value_type) {
            None => return vec![vec![None]],
            Some(Type::List(item)) if let Type::Place(kind) = **item => kind,
            Some(_) => PlaceKind::Cell,
        };
        self.board.solution_layout(kind)
    }

    fn canvas(&self, answer: Answer, budget: &Budget) -> Result<Canvas, Failure> {
        match answer {
            Answer::Layer(layer) => {
                let layout = &self.board.layers[layer.index()];
                let rows = self.solution_places(self.program.layers[layer.index()].places.as_ref());
                Ok(Canvas {
                    rows,
                    places: layout.places.clone(),
                    domain: layout.domain.clone(),
                    nothing: self.nothing_of(layer),
                })
            }
            Answer::Report(report) => {
                let report = &self.program.reports[report];
                let places = Evaluator::new(&self.program, &self.board, budget)
                    .evaluate(&report.places, &[]);
                let mut places = places
                    .map_err(|fault| fault.failure(&self.program, &self.board))?
                    .flat_places();
                places.sort_unstable();
                let symbols =
                    (0..self.program.symbols.len() as u32).map(|it| Value::Symbol(SymbolId(it)));
                let domain = match report.value.value_type {
                    Type::Truth => Domain::Truth,
                    Type::Symbol => Domain::Listed(symbols.collect()),
                    _ => Domain::Range(-i64::MAX, i64::MAX),
                };
                Ok(Canvas {
                    rows: self.solution_places(Some(&report.places)),
                    places,
                    domain,
                    nothing: None,
                })
            }
        }
    }

    /// The readings of a layer's picture, and whether it shows edges or links.
    pub(super) fn layer_readings<'a>(
        &'a self,
        picture: Picture,
        rows: &[Vec<Option<Place>>],
        budget: &'a Budget,
    ) -> (Readings<'a>, bool) {
        let is_line = |place: &Place| matches!(place.kind, PlaceKind::Edge | PlaceKind::Link);
        let has_lines = rows.iter().flatten().flatten().any(is_line);
        let is_token = |word: &str| has_lines && word.chars().count() == 1;
        (self.reader(budget).readings(picture, &is_token), has_lines)
    }

    fn entries(
        &self,
        picture: Picture,
        canvas: &Canvas,
        budget: &Budget,
    ) -> Result<Vec<(Option<Place>, Value, Span)>, Diagnostic> {
        let (readings, has_lines) = self.layer_readings(picture, &canvas.rows, budget);
        if canvas.places.last().is_some_and(|place| place.is_segment()) {
            if !matches!(canvas.domain, Domain::Truth) {
                let message = "a picture can list only the segments of a yes-or-no layer";
                return Err(Diagnostic::at(picture.0, message).hint("state the values in a `rule`"));
            }
            return self.listed_segments(readings.spaced().tokens(), &canvas.places, picture.0);
        }
        let mut entries = Vec::new();
        let mut labels: FxHashMap<&str, Vec<(Place, Span)>> = FxHashMap::default();
        let reading = readings.of_rows(&Vec::from_iter(canvas.rows.iter().map(Vec::len)))?;
        for (&place, token) in canvas.rows.iter().flatten().zip(reading.tokens()) {
            match place {
                None if has_lines => continue,
                Some(place) if canvas.places.binary_search(&place).is_err() => {
                    if !matches!(token.text, "." | "#" | "?")
                        && !self.repeats_clue(Some(place), token)
                    {
                        let message =
                            format!("this layer has nothing at {}", self.board.name(place));
                        return Err(Diagnostic::at(token.span, message).hint("write `.` there"));
                    }
                }
                Some(_) if matches!((&canvas.domain, token.text), (Domain::Parts, "." | "?")) => {}
                _ if token.text == "."
                    && let Some(nothing) = &canvas.nothing =>
                {
                    entries.push((place, nothing.clone(), token.span))
                }
                Some(cell) if matches!(canvas.domain, Domain::Parts) => {
                    labels.entry(token.text).or_default().push((cell, token.span))
                }
                _ => entries.extend(
                    self.entry(place, token, &canvas.domain)?.map(|it| (place, it, token.span)),
                ),
            }
        }
        for cells in labels.into_values() {
            let label = Value::List(cells.iter().map(|&(cell, _)| cell).collect());
            entries.extend(cells.into_iter().map(|(cell, span)| (Some(cell), label.clone(), span)));
        }
        entries.order_by_key(|&(place, ..)| place);
        Ok(entries)
    }

    pub(super) fn repeats_clue(&self, place: Option<Place>, token: Token) -> bool {
        let clue = place.and_then(|place| self.board.clues.get(&place));
        clue.is_some_and(|clue| self.clue_text(clue) == token.text)
    }

    fn entry(
        &self,
        place: Option<Place>,
        token: Token,
        domain: &Domain,
    ) -> Result<Option<Value>, Diagnostic> {
        let (alphabet, symbols) = (&self.board.alphabet, &self.board.symbols);
        let item =
            items(token.text, domain, alphabet, symbols).into_iter().find(|it| it.1.is_empty());
        let is_between_cells = place.and_then(|place| self.board.ends(place)).is_some();
        Ok(match (domain, token.text, item) {
            (_, _, Some((value, _))) => Some(value),
            (_, "?", _) => None,
            (Domain::Truth, "." | "false", _) => Some(Value::Truth(false)),
            (Domain::Truth, "#" | "true", _) => Some(Value::Truth(true)),
            (Domain::Truth, "-" | "|" | "/" | "\\", _) if is_between_cells => {
                Some(Value::Truth(true))
            }
            (_, ".", _) => None,
            _ if self.repeats_clue(place, token) => None,
            (Domain::Truth, "0", _) => Some(Value::Truth(false)),
            (Domain::Truth, "1" | "*", _) => Some(Value::Truth(true)),
            _ => {
                let hint = format!(
                    "write {}; `?` leaves a place open",
                    describe_domain(domain, alphabet, symbols)
                );
                let message = format!("{} is not a value of this layer", quoted(token.text));
                return Err(Diagnostic::at(token.span, message).hint(hint));
            }
        })
    }
}
