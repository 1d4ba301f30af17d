//! Which clues a place may be given, and which weaker ones may stand for a clue.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::Span;
use puz_language::board::{Board, Clue, Place, Value};
use puz_language::eval::Evaluator;
use puz_language::program::{ClueFieldId, FieldContent, LayerContent, PatternPart, PlaceKind};
use puz_language::puzzle::Puzzle;
use puz_solver::ground::{Choices, largest_number};

use super::blank::Blank;
use super::relax::is_clue;

/// A clue with more optional numbers than this keeps them all.
const MOST_OPTIONAL: usize = 4;

/// What each kind of clue does to the layers that clues can keep off a cell.
pub struct Walls {
    layers: Vec<usize>,
    /// Whether each of those lies on a cell with no clue, and then on one with each pattern.
    lie: Vec<Vec<bool>>,
}

impl Walls {
    pub fn of(puzzle: &Puzzle, budget: &Budget) -> Option<Walls> {
        let (program, mut board) = (&puzzle.program, puzzle.board.clone());
        let layers = program.layers.iter().enumerate().filter_map(|(index, layer)| {
            let places =
                layer.places.as_ref().filter(|it| program.find_inside(it, is_clue).is_some())?;
            (layer.in_answer && !matches!(layer.content, LayerContent::Tiling { .. }))
                .then_some((index, places))
        });
        let (layers, lists): (Vec<_>, Vec<_>) = layers.unzip();
        let cells = Vec::from_iter(board.cells());
        let &cell = cells
            .get((cells.len() / 2 + board.width / 2) % cells.len().max(1))
            .filter(|_| !layers.is_empty())?;
        let sample = |pattern: usize| {
            let number = |part: &PatternPart| match part {
                PatternPart::Field { field, optional: false, .. } => {
                    Some((*field, Value::Number(1)))
                }
                _ => None,
            };
            let written = &program.clue_patterns[pattern];
            let fields = written
                .parts
                .iter()
                .filter_map(number)
                .chain(written.flag.map(|it| (it, Value::Truth(true))));
            Clue { pattern, fields: fields.collect(), span: Span::default() }
        };
        let mut lie = Vec::new();
        for clue in
            [None].into_iter().chain((0..program.clue_patterns.len()).map(|it| Some(sample(it))))
        {
            board.clues = clue.map(|clue| (cell, clue)).into_iter().collect();
            let evaluator = Evaluator::new(program, &board, budget);
            lie.push(
                lists
                    .iter()
                    .map(|list| evaluator.contains(list, &Value::Place(cell)).unwrap_or(true))
                    .collect(),
            );
        }
        Some(Walls { layers, lie })
    }

    /// Whether the clue would leave the layers on a cell as the board has them.
    fn allow(&self, pattern: Option<usize>, cell: Place, board: &Board) -> bool {
        let now = self.layers.iter().map(|&layer| board.layers[layer].position(cell).is_some());
        now.eq(self.lie[pattern.map_or(0, |it| it + 1)].iter().copied())
    }
}

impl Blank {
    /// What may stand at a place that reads these `patterns`. With `walled`, the walls are those of
    /// that board's layouts, which spares the grounder every case in which they lie otherwise.
    pub fn choices(
        &self,
        place: Place,
        mut patterns: Vec<usize>,
        walled: Option<&Board>,
    ) -> Choices {
        if let Some(kept) = self.puzzle.board.clues.get(&place) {
            return Choices {
                may_be_blank: false,
                patterns: Vec::new(),
                clues: vec![kept.clone()],
            };
        }
        let mut may_be_blank = true;
        if place.kind == PlaceKind::Cell {
            if self.pattern.as_ref().is_some_and(|pattern| !pattern.contains(&place)) {
                patterns.clear();
            } else if let Some((walls, board)) = self.walls.as_ref().zip(walled) {
                patterns.retain(|&pattern| walls.allow(Some(pattern), place, board));
                may_be_blank = walls.allow(None, place, board);
            }
        }
        Choices { may_be_blank, patterns, clues: Vec::new() }
    }

    /// The largest number that a field may be given, where `costly` serves those that cost much.
    pub fn largest(&self, field: ClueFieldId, costly: i64) -> i64 {
        if self.entangled.contains(&field) { costly } else { largest_number(&self.puzzle.board) }
    }

    /// The tokens with no value that a place can have, such as a wall without its number.
    pub fn bare_clues(&self, place: Place) -> impl Iterator<Item = Clue> {
        let site = self.puzzle.board.site_of(place);
        let patterns = self.puzzle.program.clue_patterns.iter().enumerate();
        let bare = patterns.filter(move |(_, it)| {
            it.is_bare() && !it.withholds() && site.is_some_and(|site| it.sites.contains(&site))
        });
        bare.map(|(pattern, read)| {
            let fields = Vec::from_iter(read.flag.map(|flag| (flag, Value::Truth(true))));
            Clue { pattern, fields, span: Span::default() }
        })
    }

    /// The clue with fewer of its optional numbers, and then with no value, the weakest last.
    pub fn weaker_clues(&self, place: Place, clue: &Clue) -> Vec<Clue> {
        let pattern = &self.puzzle.program.clue_patterns[clue.pattern];
        let (mut optional, mut has_arrow) = (Vec::new(), false);
        for part in &pattern.parts {
            let PatternPart::Field { field, holds, optional: may_go } = part else { continue };
            has_arrow |= matches!(holds, FieldContent::Arrow);
            optional.extend((*may_go && clue.field(*field).is_some()).then_some(*field));
        }
        // An arrow without its number, or a number without its arrow, is seldom meant.
        optional.retain(|_| !has_arrow);
        let subsets = if optional.len() > MOST_OPTIONAL { 1 } else { 1 << optional.len() };
        let mut weaker = Vec::from_iter((1..subsets).map(|dropped: usize| {
            let stays = |field| {
                optional.iter().position(|it| it == field).is_none_or(|at| dropped >> at & 1 == 0)
            };
            Clue {
                fields: clue.fields.iter().filter(|it| stays(&it.0)).cloned().collect(),
                ..clue.clone()
            }
        }));
        weaker.retain(|it| !it.fields.is_empty());
        weaker.order_by_key(|it| std::cmp::Reverse(it.fields.len()));
        // A token with a flag of its own is another clue, unless it stands for a wall.
        let is_weaker =
            |bare: &Clue| !pattern.is_bare() && (bare.fields.is_empty() || self.walls.is_some());
        weaker.extend(self.bare_clues(place).filter(is_weaker));
        weaker
    }
}
