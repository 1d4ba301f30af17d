//! Makes the grids that are not squares, from a size or from a picture.

use puz_base::limits;
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Span, closest};
use rustc_hash::FxHashSet;

use super::board::Drawn;
use super::picture::{Reading, Row, Token};
use super::{Reader, quoted};
use crate::board::{Pictured, Place};
use crate::grid::{BadFace, Graph, Grid, Kind, Staggering, Tiling};
use crate::program::{
    Between, CellName, ClueSite, Connection, GridCells, GridExtent, GridSetting, Setting,
};

impl Reader<'_> {
    pub(super) fn polygon_grid(
        self,
        setting: &Setting<GridSetting>,
        pictures: &[Drawn],
    ) -> Result<Grid, Diagnostic> {
        let (GridSetting { cells, extent }, span) = (&setting.value, setting.span);
        let drawn = pictures.iter().find(|picture| picture.shows == Pictured::Grid);
        let kind = match (cells, *extent) {
            (GridCells::Points(connections), _) => {
                let hint =
                    "write `grid points { … }`, with a label for each point and `.` elsewhere";
                let drawn = drawn.ok_or_else(|| {
                    Diagnostic::at(span, "these points have no picture").hint(hint)
                })?;
                return points(drawn.readings.spaced(), connections, span);
            }
            (GridCells::Tiling(name), extent) => return tiling(name, extent, span),
            (GridCells::Hexagons, _) => Kind::Hexagons,
            (GridCells::Bricks, _) => Kind::Bricks,
            _ => Kind::Triangles,
        };
        if let Some(drawn) = drawn {
            let mut readings = drawn.readings.0.iter().map(|reading| pictured(kind, reading, span));
            let likelier = readings.next().unwrap_or_else(|| Err(no_cells(span)));
            return likelier.or_else(|error| readings.find(Result::is_ok).unwrap_or(Err(error)));
        }
        // A picture of the cells replaces a genre's default size, and stands in for a missing one.
        let is_whole = |it: &&Drawn| it.shows.site() == ClueSite::Cells;
        let outranks =
            |it: &&Drawn| it.depth < setting.depth || matches!(extent, GridExtent::Unsaid);
        let staggering = match extent {
            GridExtent::Size { .. } => Staggering::Alternate { inverted: false },
            _ => Staggering::Centred,
        };
        if let Some(picture) = pictures.iter().filter(is_whole).find(outranks) {
            let rows = &picture.readings.0[0].rows;
            let lengths = rows.iter().map(|row| row.tokens.len() as u64);
            return whole(kind, lengths, staggering, span)?.map_err(|row| {
                let hint = "centred rows of hexagons differ by an odd number of cells, and of triangles by an \
                            even one; for other shapes, give `grid` a size or a picture";
                Diagnostic::at(rows[row].span(), "this row can't be centred on the one above").hint(hint)
            });
        }
        let (rows, length): (u64, &dyn Fn(u64) -> u64) = match (*extent, kind) {
            (GridExtent::Size { rows, columns }, _) => (rows, &move |_| columns),
            (GridExtent::Side(side), Kind::Bricks) => (side, &|row| row + 1),
            (GridExtent::Side(side), Kind::Triangles) => (side, &|row| 2 * row + 1),
            (GridExtent::Side(side), _) => {
                ((2 * side).saturating_sub(1), &move |row| 2 * side - 1 - row.abs_diff(side - 1))
            }
            _ => {
                let hint =
                    "add the length of a side, as in `grid hexagons 3`, or a picture of the clues";
                return Err(Diagnostic::at(span, "nothing gives the size of the grid").hint(hint));
            }
        };
        whole(kind, (0..rows).map(length), staggering, span)?.map_err(|_| no_cells(span))
    }
}

#[cold]
fn no_cells(span: Span) -> Diagnostic {
    Diagnostic::at(span, "this grid has no cells").hint("give it a larger size")
}

fn allow(cells: u64, span: Span) -> Result<(), Diagnostic> {
    if cells > limits::PUZZLE_CELLS as u64 {
        let message = format!("this grid is past the limit of {} cells", limits::PUZZLE_CELLS);
        return Err(Diagnostic::at(span, message).hint("use a smaller grid"));
    }
    Ok(())
}

/// Rows with no holes. The inner error is the row that can't be centred.
fn whole(
    kind: Kind,
    lengths: impl Iterator<Item = u64>,
    staggering: Staggering,
    span: Span,
) -> Result<Result<Grid, usize>, Diagnostic> {
    let (mut rows, mut total) = (Vec::new(), 0u64);
    for length in lengths.take_while(|&length| length > 0) {
        total = total.saturating_add(length);
        allow(total, span)?;
        rows.push(vec![true; length as usize]);
    }
    allow(
        (rows.len() * rows.iter().map(Vec::len).max().ok_or_else(|| no_cells(span))? / 4) as u64,
        span,
    )?;
    Ok(Grid::of_lattice(kind, &rows, staggering))
}

/// The grid of a picture whose tokens are cells, or `.` for none.
pub(super) fn padded(kind: Kind, reading: &Reading, span: Span) -> Result<Grid, Diagnostic> {
    let mut triangles = reading
        .numbered()
        .filter(|(_, token)| kind == Kind::Triangles && matches!(token.text, "A" | "V"));
    let is_inverted = |(cell, token): &(Place, Token)| {
        ((cell.row() + cell.column()) % 2 == 0) == (token.text == "V")
    };
    let inverted = triangles.next().is_some_and(|first| is_inverted(&first));
    if let Some((_, token)) = triangles.find(|other| is_inverted(other) != inverted) {
        let hint = "`A` points up and `V` down, and they take turns both across and down; pad a row with `.`";
        return Err(Diagnostic::at(token.span, "this triangle points the wrong way for its place")
            .hint(hint));
    }
    let is_cell = |row: &Row| row.tokens.iter().map(|token| token.text != ".").collect();
    let rows: Vec<Vec<bool>> = reading.rows.iter().map(is_cell).collect();
    allow((rows.len() * rows.iter().map(Vec::len).max().unwrap_or(0)) as u64, span)?;
    let grid = Grid::of_lattice(kind, &rows, Staggering::Alternate { inverted });
    grid.ok().filter(|grid| grid.cells().next().is_some()).ok_or_else(|| no_cells(span))
}

fn pictured(kind: Kind, reading: &Reading, span: Span) -> Result<Grid, Diagnostic> {
    let (cells, hint): (&[_], _) = match kind {
        Kind::Triangles => (
            &["A", "V", "."],
            "`A` is a triangle that points up, `V` one that points down, and `.` none",
        ),
        _ => (&["#", "."], "`#` is a cell, and `.` is a hole"),
    };
    if let Some(token) = reading.tokens().find(|token| !cells.contains(&token.text)) {
        let message = format!("{} can't stand in a picture of the grid", quoted(token.text));
        return Err(Diagnostic::at(token.span, message).hint(hint));
    }
    padded(kind, reading, span)
}

fn tiling(name: &str, extent: GridExtent, span: Span) -> Result<Grid, Diagnostic> {
    let names = || Tiling::all().iter().map(|tiling| tiling.name.as_str());
    let Some(tiling) = Tiling::all().iter().find(|tiling| tiling.name == name) else {
        let hint = match closest(name, names().chain(["hexagons", "triangles", "bricks", "points"]))
        {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!(
                "the grids are hexagons, triangles, bricks, points, {}",
                Vec::from_iter(names()).join(", ")
            ),
        };
        return Err(Diagnostic::at(span, format!("there is no grid {}", quoted(name))).hint(hint));
    };
    let (rows, columns) = match extent {
        GridExtent::Size { rows, columns } => (rows, columns),
        GridExtent::Side(side) => (side, side),
        _ => {
            let hint = format!("give its rows and columns of tiles, as in `grid {name} 4 x 5`");
            return Err(Diagnostic::at(span, "this tiling needs a size").hint(hint));
        }
    };
    allow(
        rows.max(1).saturating_mul(columns.max(1)).saturating_mul(tiling.most_faces() as u64),
        span,
    )?;
    Some(tiling.grid(rows as usize, columns as usize))
        .filter(|it| it.height > 0)
        .ok_or_else(|| no_cells(span))
}

fn points(reading: &Reading, connections: &[Connection], span: Span) -> Result<Grid, Diagnostic> {
    let mut graph = Graph {
        lengths: reading.rows.iter().map(|row| row.tokens.len()).collect(),
        ..Graph::default()
    };
    allow(
        (graph.lengths.len() * graph.lengths.iter().copied().max().ok_or_else(|| no_cells(span))?)
            as u64,
        span,
    )?;
    graph.labels.extend(
        reading
            .numbered()
            .filter(|it| it.1.text != ".")
            .map(|(point, token)| (point, token.text.into())),
    );
    let known = FxHashSet::from_iter(graph.labels.iter().map(|it| it.0));
    let point = |name: &CellName| {
        let place = Place::numbered(name.row.min(1 << 20) as i32, name.column.min(1 << 20) as i32);
        let error = || {
            Diagnostic::at(name.span, "the picture has no point here")
                .hint("name a point by its label")
        };
        known.contains(&place).then_some(place).ok_or_else(error)
    };
    let has_faces = connections.iter().any(|it| it.what == Between::Face);
    let mut faces: Vec<(Vec<Vec<Place>>, &Connection)> = Vec::new();
    for connection in connections {
        let mut groups = Vec::new();
        for names in &connection.groups {
            let points: Vec<Place> = names.iter().map(point).collect::<Result<_, _>>()?;
            let may_close = connection.what == Between::Join;
            let mut seen = FxHashSet::default();
            let repeat = (0..points.len()).find(|&it| {
                if may_close {
                    it > 0 && points[it] == points[it - 1]
                } else {
                    !seen.insert(points[it])
                }
            });
            let (at, problem, hint) = match (repeat, connection.what) {
                (Some(index), _) => (index, "this point stands twice", "name it once"),
                (_, Between::Join | Between::Row) if has_faces => (
                    0,
                    "a grid with faces has no joins or rows",
                    "its points are corners, and faces that share a side are joined",
                ),
                (_, Between::Face) if points.len() < 3 => {
                    (0, "a face needs three points or more", "list its corners in order")
                }
                _ if points.len() < 2 => (0, "this joins nothing", "list two points or more"),
                _ => {
                    graph.joins.extend(points.windows(2).map(|pair| [pair[0], pair[1]]));
                    graph.rows.extend((connection.what == Between::Row).then(|| points.clone()));
                    groups.push(points);
                    continue;
                }
            };
            return Err(
                Diagnostic::at(names.get(at).map_or(span, |name| name.span), problem).hint(hint)
            );
        }
        faces.push((groups, connection));
    }
    if !has_faces {
        graph.rows.sort_unstable();
        return if graph.labels.is_empty() { Err(no_cells(span)) } else { Ok(graph.of_joins()) };
    }
    // The order of statements never matters, so the rows of faces go by their highest corners.
    faces.retain(|(row, _)| !row.is_empty());
    faces.order_by_key(|(row, _)| {
        let mut corners = row.concat();
        corners.sort_unstable();
        corners.dedup();
        corners
    });
    allow((faces.len() * faces.iter().map(|it| it.0.len()).max().unwrap_or(0) / 4) as u64, span)?;
    let rows = Vec::from_iter(faces.iter().map(|(row, _)| row.clone()));
    graph.of_faces(&rows).map_err(|BadFace(row, column, problem)| {
        let hint = "list a face's corners in order, with every point that lies on its rim";
        Diagnostic::at(faces[row].1.groups[column][0].span, format!("this face {problem}"))
            .hint(hint)
    })
}
