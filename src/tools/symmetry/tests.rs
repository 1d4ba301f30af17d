//! Counts up to symmetry, held against orbits that are worked out with the values' true meanings.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::board::{Filling, Solution};

use crate::count::{Options, count};
use crate::solve::tests::load;

const COMPASS: &str = "find way on cells: n | e | s | w\n";

fn up_to_symmetry(text: &str) -> Result<usize, Failure> {
    let options = Options { up_to_symmetry: true, ..Options::default() };
    let counted = count(&load(text), &options, &Budget::default(), None)?;
    Ok(counted.count.try_into().unwrap())
}

/// The classes of solutions on a whole board. A mirror swaps the values in each pair of `mirror`,
/// and a flip about the long diagonal those in `flip`.
fn orbits(text: &str, mirror: &[[&str; 2]], flip: &[[&str; 2]]) -> usize {
    type Grid = Vec<Vec<String>>;
    let (puzzle, mut grids) = (load(text), BTreeSet::<Grid>::new());
    let mut keep = |solution: &Solution| {
        let Filling::Values(values) = &solution.layers[0] else { panic!() };
        let word = |value| match value {
            &puz_language::board::Value::Truth(truth) => truth.to_string(),
            other => puzzle.value_text(other),
        };
        grids.insert(
            values.chunks(puzzle.board.width).map(|row| row.iter().map(word).collect()).collect(),
        );
        ControlFlow::Continue(())
    };
    count(&puzzle, &Options::default(), &Budget::default(), Some(&mut keep)).unwrap();
    let swapped = |word: &String, pairs: &[[&str; 2]]| {
        let pair = pairs.iter().find(|pair| pair.contains(&&**word));
        pair.map_or(word.clone(), |pair| pair[usize::from(pair[0] == word)].to_string())
    };
    let least = |grid: &Grid| {
        let mut images = vec![grid.clone()];
        for step in 0..7 {
            let last = &images[step];
            images.push(match step % 2 {
                0 => last
                    .iter()
                    .map(|row| row.iter().rev().map(|it| swapped(it, mirror)).collect())
                    .collect(),
                _ => (0..last[0].len())
                    .map(|at| last.iter().map(|row| swapped(&row[at], flip)).collect())
                    .collect(),
            });
        }
        images.into_iter().filter(|image| image.len() == grid.len()).min()
    };
    BTreeSet::from_iter(grids.iter().map(least)).len()
}

#[track_caller]
fn check(rules: &str, sizes: &[&str], mirror: &[[&str; 2]], flip: &[[&str; 2]]) {
    for size in sizes {
        let text = format!("{rules}\ngrid {size}");
        assert_eq!(up_to_symmetry(&text), Ok(orbits(&text, mirror, flip)), "{text}");
    }
}

#[test]
fn diagonals_and_triangles_turn_with_the_board() {
    assert_eq!(up_to_symmetry("use slant\ngrid 2 x 2"), Ok(5));
    check("use slant", &["1 x 1", "1 x 2", "2 x 3", "3 x 3"], &[["true", "false"]], &[]);
    let mirror = [["nw", "ne"], ["sw", "se"]];
    check("use shakashaka", &["2 x 3", "3 x 3", "4 x 4"], &mirror, &[["ne", "sw"]]);
}

#[test]
fn a_users_directions_turn_however_they_are_read() {
    let (mirror, flip) = ([["e", "w"]], [["n", "w"], ["s", "e"]]);
    let wordings = [
        "let aim(c) = if c.way == n then up else if c.way == e then right else if c.way == s then down else left
rule \"In\" every c in cells: c + aim(c) in cells",
        "rule \"Apart\" every c in cells, d in directions:
  if c.way == [n, e, s, w][position(directions, d)] and c + d in cells: (c + d).way != c.way",
        "rule \"Apart\" every c in cells:
  if c.way == n and c + up in cells: (c + up).way != s
  if c.way == e and c + right in cells: (c + right).way != w
  if c.way == s and c + down in cells: (c + down).way != n
  if c.way == w and c + left in cells: (c + left).way != e",
        "rule \"Across\" no a, b in windows(1, 2): a.way == e and b.way == w
rule \"Down\" no a, b in windows(2, 1): a.way == s and b.way == n",
        "show way as arrow toward up if way == n, arrow toward right if way == e,
  arrow toward down if way == s, arrow toward left if way == w",
    ];
    for rules in wordings {
        check(&format!("{COMPASS}{rules}"), &["2 x 2", "2 x 3"], &mirror, &flip);
    }
    let numbers =
        "find way on cells: 1..4\nrule \"In\" every c in cells: c + directions[c.way] in cells";
    check(numbers, &["2 x 2", "2 x 3"], &[["2", "4"]], &[["1", "4"], ["2", "3"]]);
}

#[test]
fn other_values_stay() {
    check("use yin-yang", &["3 x 3"], &[], &[]);
    let corners = "find lit on cells\nrule \"Ends\" r1c1.lit and not r1c4.lit\ngrid 1 x 4";
    assert_eq!(up_to_symmetry(corners), Ok(4));
    let rising = "find n on cells: 1..3\nrule \"Rise\" r1c1.n < r1c2.n\ngrid 1 x 2";
    assert_eq!(up_to_symmetry(rising), Ok(3));
}

#[test]
fn a_swap_that_nothing_accounts_for_is_refused() {
    let text = "find slash on cells\ngrid 2 x 2
rule \"No diamond\" no a, b, c, d in windows(2, 2): a.slash and d.slash and not b.slash and not c.slash";
    let Err(Failure::Invalid(errors)) = up_to_symmetry(text) else { panic!() };
    assert_eq!(errors[0].message, "it isn't clear how the values of `slash` turn with the board");
}

#[test]
fn other_grids_have_their_own_motions() {
    let lit = |grid: &str, count: usize| {
        up_to_symmetry(&format!(
            "grid {grid}\nfind lit on cells\nrule \"Few\" count(cells where lit) == {count}"
        ))
    };
    // The centre and a cell of the ring; or two of the ring, one, two or three steps apart.
    assert_eq!(lit("hexagons 2", 2), Ok(4));
    assert_eq!(lit("triangles 2", 1), Ok(2));
    // Side by side, or corner to corner.
    assert_eq!(lit("3 x 3 wrapped", 2), Ok(2));
}
