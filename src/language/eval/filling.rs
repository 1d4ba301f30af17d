//! Whether each filling of a solution is one that its layer allows.

use rustc_hash::FxHashSet;

use super::graph::Grouping;
use super::{Breach, Broken, Evaluator, Fault};
use crate::board::{Filling, LayerLayout, List, Part, Piece, Place, Value};
use crate::program::{LayerContent, LayerId, Shapes};

/// What is wrong, and where.
type Problem = Option<(&'static str, Vec<Value>)>;

impl Evaluator<'_> {
    pub(super) fn invalid_fillings(&self) -> Result<Vec<Broken>, Fault> {
        let mut invalid = Vec::new();
        for (declared, layer) in self.program.layers.iter().zip((0..).map(LayerId)) {
            let layout = &self.board.layers[layer.index()];
            let size = if declared.places.is_some() { layout.places.len() } else { 1 };
            let problem = match (&declared.content, self.filling(layer, declared.span)) {
                (LayerContent::Tiling { exact, shapes }, Ok(Filling::Parts(parts))) => {
                    match cover_problem(parts, layout, *exact) {
                        None => self.shape_problem(parts, shapes)?,
                        problem => problem,
                    }
                }
                (_, Ok(Filling::Values(values))) if values.len() == size => {
                    values.iter().position(|value| !layout.domain.contains(value)).map(|index| {
                        let place = layout.places.get(index).copied().map(Value::Place);
                        ("a value is not one that the layer takes", Vec::from_iter(place))
                    })
                }
                _ => Some(("the layer is not filled", Vec::new())),
            };
            let broken =
                |(problem, places)| Broken { breach: Breach::Layer { layer, problem }, places };
            invalid.extend(problem.map(broken));
        }
        Ok(invalid)
    }

    fn shape_problem(&self, parts: &[Part], shapes: &Shapes) -> Result<Problem, Fault> {
        let demand = |problem, fits: &dyn Fn(&Part) -> bool| {
            let misfit = parts.iter().find(|part| !fits(part))?;
            Some((problem, vec![Value::List(misfit.cells.clone())]))
        };
        Ok(match shapes {
            Shapes::Free => demand("a part is not connected", &|part| {
                Grouping::of_neighbours(&part.cells, self.board).groups.len() == 1
            }),
            Shapes::Rectangles => demand("a part is not a rectangle", &|part| {
                let [height, width] = self.board.extent(&Vec::from_iter(part.cells.places()));
                height * width == part.cells.len() as i64
            }),
            Shapes::Listed(list) => {
                let list = self.evaluate(list, &[])?;
                let lists = list.as_list().into_iter().flat_map(|list| list.iter());
                let allowed: FxHashSet<_> = lists.filter_map(Value::as_list).map(as_set).collect();
                demand("a part has none of the allowed shapes", &|part| {
                    allowed.contains(&as_set(&part.cells))
                })
            }
            Shapes::Pieces { rotate, reflect } => {
                let (rotate, reflect) = (self.holds(rotate, &[])?, self.holds(reflect, &[])?);
                let pieces = &self.board.pieces;
                let images = Vec::from_iter(
                    pieces.iter().map(|it| it.orientations(rotate, reflect, self.board)),
                );
                let misfit = demand("a part is not one of the pieces", &|part| {
                    let is_laid = |image: &Piece, anchor| {
                        let fits = |cell| part.cells.position(&Value::Place(cell)).is_some();
                        let laid = image.laid(anchor, self.board, fits);
                        laid.is_some_and(|it| it.cells == part.cells && it.carried == part.carried)
                    };
                    let mut images = part.piece.and_then(|it| images.get(it)).into_iter().flatten();
                    images.any(|image| part.cells.places().any(|anchor| is_laid(image, anchor)))
                });
                misfit.or_else(|| copies_problem(parts, pieces))
            }
        })
    }
}

fn as_set(cells: &List) -> Vec<Place> {
    let mut cells = Vec::from_iter(cells.places());
    cells.sort_unstable();
    cells.dedup();
    cells
}

fn cover_problem(parts: &[Part], layout: &LayerLayout, exact: bool) -> Problem {
    let at = |problem, cell| Some((problem, vec![Value::Place(cell)]));
    let mut covered = vec![false; layout.places.len()];
    for cell in parts.iter().flat_map(|part| part.cells.places()) {
        match layout.position(cell) {
            None => return at("a part leaves the cells that it may cover", cell),
            Some(index) if covered[index] => return at("two parts overlap", cell),
            Some(index) => covered[index] = true,
        }
    }
    if let Some(index) = covered.iter().position(|covered| exact && !covered) {
        return at("a cell is in no part", layout.places[index]);
    }
    let is_in_order = parts.iter().all(|part| part.cells.places().is_sorted())
        && parts.is_sorted_by_key(|part| part.cells.places().next());
    (!is_in_order).then(|| ("the parts are not in reading order", Vec::new()))
}

fn copies_problem(parts: &[Part], pieces: &[Piece]) -> Problem {
    let mut uses = vec![0; pieces.len()];
    parts.iter().filter_map(|part| part.piece).for_each(|piece| uses[piece] += 1);
    let is_met = |(piece, uses): (&Piece, u64)| {
        let (least, most) = piece.copies.bounds();
        (least..=most).contains(&uses)
    };
    let all_met = pieces.iter().zip(uses).all(is_met);
    (!all_met).then(|| ("a piece is not used as often as it says", Vec::new()))
}
