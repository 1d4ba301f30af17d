//! The part of a solution that is printed: its `find` layers and its reports.

use std::borrow::Cow;

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::Failure;
use puz_language::board::{Domain, Filling, Part, Place, Solution, Value};
use puz_language::eval::Evaluator;
use puz_language::program::{LayerId, PlaceKind, Subject, Type};
use puz_language::puzzle::Puzzle;

pub struct AnswerLayer<'a> {
    pub name: &'a str,
    pub subject: Subject,
    /// A single unknown has none.
    pub kind: Option<PlaceKind>,
    /// In reading order.
    pub places: Cow<'a, [Place]>,
    /// One for each place, or one in all for a single unknown. A tiling gives each covered cell the
    /// number of its part, from 1. Where there is no value it is absent.
    pub values: Cow<'a, [Value]>,
    pub parts: Option<&'a [Part]>,
}

impl AnswerLayer<'_> {
    pub fn entries(&self) -> impl Iterator<Item = (Place, &Value)> {
        let entries = self.places.iter().copied().zip(self.values.iter());
        entries.filter(|(_, value)| **value != Value::Absent)
    }

    /// If it lies on segments, which fit no table: the name of each that has a value but false.
    pub(crate) fn segments(&self, puzzle: &Puzzle) -> Option<Vec<(String, &Value)>> {
        self.places.last().filter(|place| place.is_segment())?;
        let entries = self.entries().filter(|(_, value)| **value != Value::Truth(false));
        Some(entries.map(|(place, value)| (join_name(puzzle, place), value)).collect())
    }

    pub fn get(&self, place: Place) -> Option<&Value> {
        let value = &self.values[self.places.binary_search(&place).ok()?];
        (*value != Value::Absent).then_some(value)
    }

    pub(crate) fn part_at(&self, cell: Place) -> Option<&Part> {
        self.parts?.get(self.get(cell)?.as_number()? as usize - 1)
    }
}

/// The layers in the order of their declarations, then the reports.
pub fn layers<'a>(
    puzzle: &'a Puzzle,
    solution: &'a Solution,
    budget: &Budget,
) -> Result<Vec<AnswerLayer<'a>>, Failure> {
    let mut answer = Vec::new();
    let declared = puzzle.program.layers.iter().zip(&puzzle.board.layers).zip(&solution.layers);
    for (index, ((layer, layout), filling)) in declared.enumerate() {
        if !layer.in_answer {
            continue;
        }
        let (values, parts) = match filling {
            // A partial solution leaves a tiling open in this way.
            Filling::Values(_) if matches!(layout.domain, Domain::Parts) => continue,
            Filling::Values(values)
                if let Some(nothing) = puzzle.nothing_of(LayerId(index as u32)) =>
            {
                let shown =
                    |value: &Value| if *value == nothing { Value::Absent } else { value.clone() };
                (values.iter().map(shown).collect(), None)
            }
            Filling::Values(values) => (Cow::from(values), None),
            Filling::Parts(parts) => {
                let mut labels = vec![Value::Absent; layout.places.len()];
                for (part, label) in parts.iter().zip(1..) {
                    for position in part.cells.places().filter_map(|cell| layout.position(cell)) {
                        labels[position] = Value::Number(label);
                    }
                }
                (labels.into(), Some(&parts[..]))
            }
        };
        answer.push(AnswerLayer {
            name: &layer.name,
            subject: Subject::Layer(LayerId(index as u32)),
            kind: layer.places.as_ref().map(|places| place_kind(&places.value_type)),
            places: Cow::from(&layout.places),
            values,
            parts,
        });
    }
    for (index, report) in puzzle.program.reports.iter().enumerate() {
        let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, budget);
        let mut entries = evaluator.with_solution(solution).report(report)?;
        entries.order_by_key(|&(place, _)| place);
        entries.dedup_by_key(|&mut (place, _)| place);
        let (places, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        answer.push(AnswerLayer {
            name: &report.name,
            subject: Subject::Report(index),
            kind: Some(place_kind(&report.places.value_type)),
            places: places.into(),
            values: values.into(),
            parts: None,
        });
    }
    Ok(answer)
}

pub fn place_kind(places: &Type) -> PlaceKind {
    match places {
        Type::List(item) => place_kind(item),
        Type::Place(kind) => *kind,
        _ => PlaceKind::Cell,
    }
}

/// A segment, a link or an edge, by its two ends: `r1c1-r3c2`.
pub fn join_name(puzzle: &Puzzle, place: Place) -> String {
    Vec::from_iter(puzzle.board.ends(place).into_iter().flatten().map(|it| it.to_string()))
        .join("-")
}
