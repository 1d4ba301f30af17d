//! The turns and reflections of the board that keep a game's rules.

use puz_base::ordering::Order;
use puz_engine::game::Goal;

use super::stones::Stones;
use super::term::Term;

/// A statement about some cells, with a label that says what is stated.
type Fact = ([usize; 3], Term);

pub fn symmetries(stones: &Stones, goal: &Goal) -> Vec<Vec<u32>> {
    let (height, width) = (stones.board.height as u32, stones.board.width as u32);
    let permutation = |image: u8| -> Vec<u32> {
        let moved = |cell: u32| {
            let row = if image & 1 == 0 { cell / width } else { height - 1 - cell / width };
            let column = if image & 2 == 0 { cell % width } else { width - 1 - cell % width };
            if image & 4 == 0 { row * width + column } else { column * width + row }
        };
        (0..height * width).map(moved).collect()
    };
    let mut facts = facts(stones, goal);
    facts.push(([2, 0, 0], stones.cells().map(|cell| (cell, 0)).collect()));
    facts.iter_mut().for_each(|(_, term)| term.sort_unstable());
    facts.order_by(Ord::cmp);
    let mut image = Fact::default();
    let mut keeps = |permutation: &Vec<u32>| {
        facts.iter().rev().all(|(label, term)| {
            image.0 = *label;
            image.1.clear();
            image.1.extend(term.iter().map(|&(cell, role)| (permutation[cell as usize], role)));
            image.1.sort_unstable();
            facts.binary_search(&image).is_ok()
        })
    };
    (1..if height == width { 8 } else { 4 }).map(permutation).filter(|it| keeps(it)).collect()
}

fn facts(stones: &Stones, goal: &Goal) -> Vec<Fact> {
    let set = |cells: &[u32]| cells.iter().map(|&cell| (cell, 0)).collect();
    let mut facts = Vec::new();
    for player in 0..2 {
        match goal {
            Goal::Lines { lines, drop } => {
                facts.extend(lines[player].iter().map(|line| ([player, 0, 0], set(line))));
                if let Some((drop, floor)) = drop {
                    let raised = stones.cells().filter(|cell| !floor.contains(cell));
                    facts.extend(raised.map(|it| ([player, 1, 0], vec![(it, 0), (it + drop, 1)])));
                }
            }
            Goal::Connection(crossings) => {
                let crossing = &crossings[player];
                facts.extend(crossing.sides.iter().map(|side| ([player, 0, 0], set(side))));
                for (from, neighbours) in (0..).zip(&crossing.neighbours) {
                    facts.extend(neighbours.iter().map(|&to| ([player, 1, 0], set(&[from, to]))));
                }
            }
            Goal::Patterns(rules) => {
                let runs = rules[player].endings.chunk_by(|one, next| one.1 == next.1);
                for (run, endings) in runs.enumerate() {
                    facts.extend(endings.iter().map(|(term, _)| ([player, 0, run], term.clone())));
                }
                for (play, terms) in &rules[player].moves {
                    let fact = |term: &Term| [&term[..], &[(play.cell, 0)]].concat();
                    facts.extend(terms.iter().map(|it| ([player, 1, play.stone.into()], fact(it))));
                }
            }
        }
    }
    facts
}
