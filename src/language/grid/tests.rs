use super::*;
use crate::program::PlaceKind::{Cell, Edge, Link, Side, Vertex};

fn lattice(kind: Kind, lengths: &[usize]) -> Grid {
    let rows = Vec::from_iter(lengths.iter().map(|&length| vec![true; length]));
    Grid::of_lattice(kind, &rows, Staggering::Centred).unwrap()
}

fn squares(height: usize, width: usize, [wraps_across, wraps_down, diagonals]: [bool; 3]) -> Grid {
    Grid::of_squares(height, width, Vec::new(), Squares { wraps_across, wraps_down, diagonals })
}

fn hexagon() -> Grid {
    lattice(Kind::Hexagons, &[3, 4, 5, 4, 3])
}

fn triangle() -> Grid {
    lattice(Kind::Triangles, &[1, 3, 5, 7])
}

fn every_kind() -> Vec<Grid> {
    let holed = [vec![true, true, false, true], vec![true; 4], vec![false, true, true, true]];
    let staggered = |kind| Grid::of_lattice(kind, &holed, Staggering::Alternate { inverted: true });
    let mut grids = vec![hexagon(), triangle(), lattice(Kind::Bricks, &[1, 2, 3])];
    grids.extend([Kind::Hexagons, Kind::Triangles].map(|kind| staggered(kind).unwrap()));
    grids.extend((0..8).map(|added| squares(3, 4, [1, 2, 4].map(|bit| added & bit != 0))));
    grids.extend(Tiling::all().iter().map(|tiling| tiling.grid(3, 4)));
    grids
}

fn counts(grid: &Grid) -> [usize; 4] {
    [Cell, Edge, Link, Vertex].map(|kind| grid.all(kind).len())
}

#[test]
fn grids_have_the_places_that_geometry_gives_them() {
    assert_eq!(counts(&hexagon()), [19, 72, 42, 54]);
    assert_eq!(counts(&triangle()), [16, 30, 18, 15]);
    assert_eq!(counts(&squares(3, 4, [true, true, false])), [12, 24, 24, 12]);
    assert_eq!(counts(&squares(3, 4, [true, false, false])), [12, 28, 20, 16]);
    assert_eq!(counts(&squares(3, 4, [false, false, true])), [12, 31, 29, 20]);
    assert_eq!(hexagon().touching(Place::cell(2, 2)).count(), 6);
    assert_eq!(lattice(Kind::Triangles, &[1, 3, 5, 7, 9]).touching(Place::cell(2, 2)).count(), 12);
}

#[test]
fn each_tiling_is_one_piece_of_the_plane_with_no_gap() {
    for tiling in Tiling::all() {
        let [cells, edges, _, vertices] = counts(&tiling.grid(4, 5));
        assert_eq!(vertices + cells, edges + 1, "{}", tiling.name);
    }
}

#[test]
fn what_touches_a_place_is_touched_by_it() {
    for grid in every_kind() {
        for (kind, other) in [(Cell, Edge), (Cell, Link), (Cell, Vertex), (Edge, Vertex)] {
            for (kind, other) in [(kind, other), (other, kind)] {
                for place in grid.all(kind) {
                    let around = grid.around(place, other);
                    assert!(
                        around.iter().all(|&it| grid.around(it, kind).contains(&place)),
                        "{place:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn every_place_has_its_own_identifier_and_stands_in_a_table() {
    for grid in every_kind() {
        for kind in [Cell, Edge, Link, Vertex, Side] {
            let places = grid.all(kind);
            let names =
                std::collections::BTreeSet::from_iter(places.iter().map(|&it| grid.identifier(it)));
            assert_eq!(names.len(), places.len());
            let listed =
                Vec::from_iter(grid.tables(kind).into_iter().flat_map(|it| it.1).flatten());
            assert!(places.iter().all(|place| listed.contains(place)), "{:?} {kind:?}", grid.kind);
        }
    }
}

#[test]
fn a_step_leads_to_a_neighbour_and_many_steps_are_one_long_one() {
    for grid in every_kind() {
        for (cell, &way) in
            grid.cells().flat_map(|cell| grid.directions().iter().map(move |it| (cell, it)))
        {
            let next = grid.step(cell, way).unwrap();
            assert_eq!(grid.contains(next), grid.link_between(cell, next).is_some());
            assert_eq!(grid.step(next, way.opposite()), Some(cell));
            let (down, right) = grid.combined(&[(way, 3)]);
            let third = grid.step(grid.step(next, way).unwrap(), way);
            assert_eq!(
                grid.step(cell, Direction { down: down as i32, right: right as i32 }),
                third
            );
        }
    }
}

#[test]
fn a_side_sees_the_line_that_a_ray_follows() {
    for grid in [hexagon(), triangle()] {
        assert_eq!(grid.all(Side).len(), 6 * grid.height);
        for side in grid.all(Side) {
            let (line, way) = (grid.seen_from(side), grid.way_of(side).unwrap());
            assert_eq!(Vec::from_iter(grid.ray(line[0], way)), line[1..]);
            assert_eq!(grid.seen_from(grid.opposite_side(side).unwrap())[0], line[line.len() - 1]);
        }
    }
}

#[test]
fn a_ray_goes_once_round_a_wrapped_board() {
    let ray = Vec::from_iter(squares(3, 4, [true; 3]).ray(Place::cell(0, 2), Direction::RIGHT));
    assert_eq!(ray, [3, 0, 1].map(|column| Place::cell(0, column)));
}

#[test]
fn a_board_has_the_symmetries_of_its_shape() {
    let order = |grid: Grid| grid.symmetries().map(|motions| motions.len() + 1);
    assert_eq!(order(hexagon()), Some(12));
    assert_eq!(order(triangle()), Some(6));
    assert_eq!(order(lattice(Kind::Triangles, &[1])), Some(6));
    assert_eq!(order(squares(3, 4, [false; 3])), Some(4));
    assert_eq!(order(squares(3, 4, [true, false, false])), Some(16));
    assert_eq!(order(squares(3, 3, [true; 3])), Some(72));
    assert_eq!(order(Tiling::all()[0].grid(2, 2)), None);
    for grid in every_kind() {
        for (motion, kind) in grid
            .symmetries()
            .into_iter()
            .flatten()
            .flat_map(|it| [Edge, Link, Vertex, Side].map(|kind| (it, kind)))
        {
            let mut images = Vec::from_iter(
                grid.all(kind).into_iter().map(|it| grid.moved(it, motion).unwrap()),
            );
            let mut places = grid.all(kind);
            images.sort_unstable();
            places.sort_unstable();
            assert_eq!(images, places);
        }
    }
}

/// The published numbers of free polyominoes, polyhexes and polyiamonds.
#[test]
fn shapes_are_counted_as_the_literature_counts_them() {
    let shapes = |grid: Grid, start: Place, size: usize| {
        let mut sets = vec![vec![start]];
        for _ in 1..size {
            let grown = |set: &Vec<Place>| {
                let beside = set
                    .iter()
                    .flat_map(|&cell| grid.neighbours(cell))
                    .filter(|it| !set.contains(it));
                Vec::from_iter(beside.map(|cell| [&set[..], &[cell]].concat()))
            };
            sets = sets.iter().flat_map(grown).collect();
        }
        rustc_hash::FxHashSet::from_iter(sets.iter().map(|set| grid.shape(set))).len()
    };
    assert_eq!(shapes(squares(6, 6, [true, true, false]), Place::cell(0, 0), 5), 12);
    assert_eq!(shapes(hexagon(), Place::cell(2, 2), 4), 7);
    assert_eq!(
        shapes(lattice(Kind::Triangles, &[1, 3, 5, 7, 9, 11, 13, 15]), Place::cell(5, 5), 6),
        12
    );
}

#[test]
fn a_ray_holds_just_its_own_places() {
    let ways = (-2..=2).flat_map(|down| (-2..=2).map(move |right| Direction { down, right }));
    let ways = Vec::from_iter(ways.filter(|way| (way.down, way.right) != (0, 0)));
    for grid in every_kind() {
        for (start, &way) in grid.cells().flat_map(|it| ways.iter().map(move |way| (it, way))) {
            let mut ray = Vec::from_iter(grid.ray(start, way));
            ray.sort_unstable();
            assert_eq!(
                Vec::from_iter(grid.cells().filter(|&it| grid.ray_holds(start, way, it))),
                ray
            );
        }
    }
}
