//! Cuts the board into loose pieces, and has them carry clues.

use puz_base::budget::Stop;
use puz_base::ordering::Order;
use puz_base::source::Span;
use puz_language::board::{Board, Domain, Filling, Part, Piece, Place, Solution, Value};
use puz_language::eval::Evaluator;
use puz_language::grid::Orientation;
use puz_language::program::{
    ClueFieldId, Copies, FieldContent, LayerContent, LayerId, PatternPart, Role, Shapes,
};

use super::regions::{self, Faults};
use super::relax::is_carried;
use super::sketch::Sketcher;
use super::uniqueness::unless_invalid;
use super::workshop::{Draft, Workshop};
use crate::unknown::Question;

impl Workshop<'_> {
    /// Pieces that tile the board, and a solution in which they lie as they were cut.
    pub fn cut_pieces(&mut self, mut board: Board, layer: LayerId) -> Result<Option<Draft>, Stop> {
        let (blank, budget) = (self.blank, self.budget);
        let (program, whole) = (&blank.puzzle.program, &board);
        // Only the tiling is filled, so a taste that reads another layer fails all cuts alike.
        let judge = |cut: &Board| {
            let open = |it: &puz_language::board::LayerLayout| {
                Filling::Values(vec![Value::Absent; it.places.len().max(1)])
            };
            let mut solution = Solution { layers: whole.layers.iter().map(open).collect() };
            solution.layers[layer.index()] = Filling::Parts(parts(cut));
            let evaluator = Evaluator::new(program, whole, budget).with_solution(&solution);
            let mut faults = Faults { soft: regions::specks(cut), ..Faults::default() };
            for taste in blank.tastes.iter().filter(|it| it.reads_solution && !it.reads_clues) {
                let shortfall = taste.shortfall(program, &evaluator, &mut faults.places);
                *if taste.is_firm { &mut faults.firm } else { &mut faults.soft } += shortfall;
            }
            faults
        };
        let (mut cut, cells) = (board.clone(), &board.layers[layer.index()].places);
        regions::divide(
            &mut cut,
            (&[], cells),
            self.plan.turn(),
            &judge,
            &mut self.random,
            budget,
        )?;
        let mut parts = parts(&cut);
        // The order of the pieces must not tell where they go.
        let order = self.random.shuffled(0..parts.len());
        parts.iter_mut().zip(order).for_each(|(part, piece)| part.piece = Some(piece));
        shape_pieces(&mut board, &parts);

        let Some(open) = unless_invalid(self.sketch_model(&board, None))? else { return Ok(None) };
        let mut sketcher = Sketcher::new(&open, self)?;
        let placed = sketcher.unknowns.iter().filter(|it| {
            matches!(&it.question, Question::Part { cells, piece } if parts.iter().any(|it| (&it.cells, &it.piece) == (cells, piece)))
        });
        let placed = placed.map(|unknown| unknown.options[0].0).collect();
        Ok(sketcher.draw(&board, placed, self)?.ok())
    }

    /// Has each cell of each piece carry a clue that the solution obeys, if there is one.
    pub fn load_pieces(&mut self, draft: &mut Draft, layer: LayerId) -> Result<(), Stop> {
        let program = &self.blank.puzzle.program;
        let rules =
            program.rules.iter().filter(|rule| rule.role == Role::Rule && rule.mark.is_none());
        let rules = Vec::from_iter(
            rules.filter(|it| program.find_inside(&it.condition, is_carried).is_some()),
        );
        let evaluator = Evaluator::new(program, &draft.board, self.budget);
        let values =
            program.clue_patterns.iter().flat_map(|it| &it.parts).find_map(|part| match part {
                PatternPart::Field {
                    field: ClueFieldId::CLUE,
                    holds: FieldContent::OneOf(list),
                    ..
                } => evaluator.domain(list).ok()?,
                PatternPart::Field { field: ClueFieldId::CLUE, .. } => Some(Domain::Range(0, 100)),
                _ => None,
            });
        let values = match values {
            Some(Domain::Range(low, high)) => (low..=high).take(1000).map(Value::Number).collect(),
            Some(Domain::Listed(values)) => values.to_vec(),
            _ => Vec::new(),
        };
        let (mut solution, mut carried) = (draft.solution.clone(), Vec::new());
        for &cell in &draft.board.layers[layer.index()].places {
            self.budget.check()?;
            for value in self.random.shuffled(values.iter().cloned()) {
                carry(&mut solution, layer, &[(cell, value.clone())]);
                let evaluator = evaluator.with_solution(&solution);
                if rules.iter().all(|rule| evaluator.holds(&rule.condition, &[]) == Ok(true)) {
                    carried.push((cell, value));
                    break;
                }
            }
        }
        drop(evaluator);
        set_carried(draft, layer, &carried);
        Ok(())
    }

    /// Turns each piece at random, as far as the rules let a solver turn it back.
    pub fn shuffle_pieces(&mut self, board: &mut Board, layer: LayerId) {
        let program = &self.blank.puzzle.program;
        let LayerContent::Tiling { shapes: Shapes::Pieces { rotate, reflect }, .. } =
            &program.layers[layer.index()].content
        else {
            return;
        };
        let [rotate, reflect] = [rotate, reflect]
            .map(|it| Evaluator::new(program, board, self.budget).holds(it, &[]) == Ok(true));
        let turned = |piece: &Piece| {
            // A picture of a turned piece must fit the board's own.
            let mut images = piece.orientations(rotate, reflect, board);
            images.retain(|image| laid(image, board).is_some());
            self.random.pick(&images).unwrap_or(piece).clone()
        };
        board.pieces = board.pieces.iter().map(turned).collect();
    }
}

/// The piece in the first place on the board where it fits.
pub fn laid(piece: &Piece, board: &Board) -> Option<Part> {
    board.cells().find_map(|anchor| piece.laid(anchor, board, |cell| board.contains(cell)))
}

/// What the pieces carry, by the cells on which it lands.
pub fn carried(solution: &Solution, layer: LayerId) -> Vec<(Place, Value)> {
    let Filling::Parts(parts) = &solution.layers[layer.index()] else { return Vec::new() };
    let mut carried = Vec::from_iter(parts.iter().flat_map(|part| part.carried.clone()));
    carried.order_by_key(|&(cell, _)| cell);
    carried
}

/// `carried` is in reading order.
pub fn set_carried(draft: &mut Draft, layer: LayerId, carried: &[(Place, Value)]) {
    carry(&mut draft.solution, layer, carried);
    if let Filling::Parts(parts) = &draft.solution.layers[layer.index()] {
        shape_pieces(&mut draft.board, parts);
    }
}

fn carry(solution: &mut Solution, layer: LayerId, carried: &[(Place, Value)]) {
    let Filling::Parts(parts) = &mut solution.layers[layer.index()] else { return };
    for part in parts {
        let own = carried.iter().filter(|it| part.cells.position(&Value::Place(it.0)).is_some());
        part.carried = own.cloned().collect();
    }
}

fn shape_pieces(board: &mut Board, parts: &[Part]) {
    let mut parts = Vec::from_iter(parts);
    parts.order_by_key(|part| part.piece);
    let names = puz_language::edit::region_labels((0..parts.len()).map(Some));
    let piece = |(part, name): (&Part, String)| {
        let cells = part.cells.places().map(|cell| board.point(cell)).collect();
        let carried =
            part.carried.iter().map(|(cell, it)| (board.point(*cell), it.clone())).collect();
        let piece =
            Piece { name, copies: Copies::Exactly(1), cells, carried, span: Span::default() };
        piece.image(Orientation::default(), board)
    };
    board.pieces = parts.into_iter().zip(names).map(piece).collect();
}

fn parts(cut: &Board) -> Vec<Part> {
    let part = |cells: &puz_language::board::List| Part {
        cells: cells.clone(),
        piece: None,
        carried: Vec::new(),
    };
    let mut parts = Vec::from_iter(cut.regions.iter().map(part));
    parts.order_by_key(|part| part.cells.places().next());
    parts
}
