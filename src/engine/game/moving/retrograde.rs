//! Retrograde analysis, for games that can go round for ever.
//!
//! It lists every position that can be reached, and then works back from the finished ones. A
//! position is won once one move is known to win, and lost once all are known to lose. Whatever is
//! never settled is a draw. No value depends on the way to a position, so this avoids the
//! graph-history interaction problem of a search that scores repetitions.

use std::collections::VecDeque;

use puz_base::budget::Stop;
use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::key::{Key, Keys};
use super::layout::Layout;
use super::machine::Machine;

/// The first nodes stand for the games that an outcome has ended: the two wins, and a tie.
const ENDS: usize = 3;

pub struct Retrograde {
    nodes: FxHashMap<Key, u32>,
    /// The words of each node's position, one after another.
    positions: Vec<u64>,
    width: usize,
    /// For each node that has been expanded, its number of moves.
    degrees: Vec<u32>,
    /// A child and its parent, for each move.
    edges: Vec<(u32, u32)>,
    /// For each of those nodes, who wins in how many moves, if that is known.
    wins: Vec<Option<(u8, u32)>>,
    is_solved: bool,
}

impl Retrograde {
    pub fn new(start: &[u64], key: Key) -> Retrograde {
        Retrograde {
            nodes: FxHashMap::from_iter([(key, ENDS as u32)]),
            positions: start.repeat(ENDS + 1),
            width: start.len(),
            degrees: vec![0; ENDS],
            edges: Vec::new(),
            wins: vec![Some((0, 0)), Some((1, 0)), None],
            is_solved: false,
        }
    }

    pub fn value(&self, key: &Key) -> Option<Bounds> {
        let node = *self.nodes.get(key).filter(|_| self.is_solved)?;
        let win = self.wins[node as usize];
        Some(Bounds::exactly(win.map(|it| it.0.into()), win.map_or(0, |it| it.1)))
    }

    /// Expands up to `effort` more positions, as far as memory allows.
    pub fn explore(&mut self, machine: &mut Machine, keys: &Keys, effort: u64) -> Result<(), Stop> {
        let mut moves = Vec::new();
        for _ in 0..effort {
            // The vectors and the map may each be twice as large as what they hold.
            let bytes = 16 * (self.edges.len() + 2 * self.positions.len() + 8 * self.nodes.len());
            if self.is_solved || bytes > machine.budget.memory.min(u32::MAX as usize) {
                break;
            }
            let node = self.degrees.len();
            let Some(position) = self.positions.get(node * self.width..(node + 1) * self.width)
            else {
                self.work_back();
                break;
            };
            let position = Key::from_slice(position);
            machine.moves(&position, &mut moves)?;
            let winner = if moves.is_empty() { machine.stuck(&position)? } else { None };
            // Nothing is recorded until nothing can stop, so that a later call can go on.
            let after = |&play| {
                let mut child = position.clone();
                machine.play(&mut child, play).map(|ending| (child, ending))
            };
            for (child, ending) in moves.iter().map(after).collect::<Result<Vec<_>, _>>()? {
                let child = match ending {
                    Some(winner) => winner.unwrap_or(2) as u32,
                    None => *self.nodes.entry(keys.of(&child, machine)).or_insert_with(|| {
                        self.positions.extend_from_slice(&child);
                        (self.positions.len() / self.width - 1) as u32
                    }),
                };
                self.edges.push((child, node as u32));
            }
            self.degrees.push(moves.len() as u32);
            self.wins.push(winner.map(|winner| (winner as u8, 0)));
        }
        Ok(())
    }

    /// Settles positions in the order of their distance from the end, so that the winner hurries
    /// and the loser delays.
    fn work_back(&mut self) {
        let mut edges = std::mem::take(&mut self.edges);
        edges.sort_unstable();
        let ended = (0..).zip(&self.wins).filter_map(|(node, win)| Some((node, (*win)?)));
        let mut settled: VecDeque<(u32, (u8, u32))> = ended.collect();
        while let Some((node, (winner, plies))) = settled.pop_front() {
            let first = edges.partition_point(|edge| edge.0 < node);
            for &(_, parent) in edges[first..].iter().take_while(|edge| edge.0 == node) {
                let at = parent as usize;
                self.degrees[at] -= 1;
                let chooses =
                    Layout::turn(&self.positions[at * self.width..]) == usize::from(winner);
                // A move that wins for the player who makes it would have settled this already.
                if self.wins[at].is_none() && (chooses || self.degrees[at] == 0) {
                    self.wins[at] = Some((winner, plies + 1));
                    settled.push_back((parent, (winner, plies + 1)));
                }
            }
        }
        self.is_solved = true;
    }
}
