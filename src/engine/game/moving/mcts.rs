//! Monte Carlo tree search: UCT (Kocsis and Szepesvári) with random playouts, in which finished
//! games are backed up as proofs, as in MCTS-Solver (Winands, Björnsson and Saito).

use std::ops::Range;

use oorandom::Rand32;
use puz_base::budget::Stop;
use puz_base::ordering::Order;

use super::layout::Layout;
use super::machine::Machine;
use super::rules::{MoveId, PASS, Winner};

const EXPLORATION: f32 = 0.8;
/// A playout that lasts this many moves for each site is taken for a draw.
const MOVES_FOR_A_SITE: u32 = 6;

pub struct Tree {
    nodes: Vec<Node>,
    dice: Rand32,
}

struct Node {
    play: MoveId,
    /// Empty until it is visited a second time.
    children: Range<usize>,
    visits: u32,
    /// Two for each win of the player who made the move, and one for each draw.
    points: u32,
    /// The points that best play gives that player, once they are certain.
    proved: Option<u32>,
}

fn points(winner: Winner, player: usize) -> u32 {
    winner.map_or(1, |winner| if winner == player { 2 } else { 0 })
}

impl Node {
    fn new(play: MoveId) -> Node {
        Node { play, children: 0..0, visits: 0, points: 0, proved: None }
    }
}

impl Tree {
    pub fn new(moves: &[MoveId]) -> Tree {
        let mut tree = Tree { nodes: vec![Node::new(PASS)], dice: Rand32::new(0) };
        tree.add_children(0, &mut moves.to_vec());
        tree
    }

    /// The first moves, from the best to the worst.
    pub fn ranking(&self) -> Vec<MoveId> {
        let mut children = Vec::from_iter(&self.nodes[self.nodes[0].children.clone()]);
        let merit = |it: &&Node| (it.proved == Some(2), it.proved != Some(0), it.visits, it.points);
        children.order_by_key(|child| std::cmp::Reverse(merit(child)));
        children.into_iter().map(|child| child.play).collect()
    }

    /// Goes on until the budget ends, or the start is proved.
    pub fn grow(&mut self, machine: &mut Machine, start: &[u64]) -> Result<(), Stop> {
        let most_nodes = machine.budget.memory / 4 / size_of::<Node>();
        let (mut position, mut moves) = (start.to_vec(), Vec::new());
        // Each node below the root, with the player who made its move.
        let mut path: Vec<(usize, usize)> = Vec::new();
        while self.nodes[0].proved.is_none() && self.nodes[0].visits < u32::MAX / 2 {
            machine.budget.check()?;
            position.copy_from_slice(start);
            path.clear();
            let mut node = 0;
            let (winner, is_proved) = loop {
                let mover = Layout::turn(&position);
                if self.nodes[node].children.is_empty() {
                    if self.nodes[node].visits == 0 || self.nodes.len() > most_nodes {
                        break (self.playout(machine, &mut position)?, false);
                    }
                    machine.moves(&position, &mut moves)?;
                    if moves.is_empty() {
                        break (machine.stuck(&position)?, true);
                    }
                    self.add_children(node, &mut moves);
                }
                node = self.select(node);
                path.push((node, mover));
                if let Some(points) = self.nodes[node].proved {
                    break ([Some(1 - mover), None, Some(mover)][points as usize], true);
                } else if let Some(winner) = machine.play(&mut position, self.nodes[node].play)? {
                    break (winner, true);
                }
            };
            self.back_up(&path, winner, is_proved);
        }
        Ok(())
    }

    /// Shuffled, since they are first tried in order.
    fn add_children(&mut self, parent: usize, moves: &mut [MoveId]) {
        for last in 1..moves.len() {
            moves.swap(last, self.dice.rand_range(0..last as u32 + 1) as usize);
        }
        self.nodes[parent].children = self.nodes.len()..self.nodes.len() + moves.len();
        self.nodes.extend(moves.iter().map(|&play| Node::new(play)));
    }

    fn select(&self, parent: usize) -> usize {
        let parent = &self.nodes[parent];
        let doubt = EXPLORATION * (parent.visits.max(1) as f32).ln().sqrt();
        let mut best = (f32::MIN, parent.children.start);
        for index in parent.children.clone() {
            let child = &self.nodes[index];
            let visits = child.visits as f32;
            let promise = match child.proved {
                _ if child.visits == 0 => return index,
                Some(0) => -1.0,
                _ => child.points as f32 / (2.0 * visits) + doubt / visits.sqrt(),
            };
            if promise > best.0 {
                best = (promise, index);
            }
        }
        best.1
    }

    fn playout(&mut self, machine: &mut Machine, position: &mut [u64]) -> Result<Winner, Stop> {
        for _ in 0..MOVES_FOR_A_SITE * machine.rules.circuit.layout.sites {
            let Some(play) = machine.some_move(position, self.dice.rand_u32())? else {
                return machine.stuck(position);
            };
            if let Some(winner) = machine.play(position, play)? {
                return Ok(winner);
            }
        }
        Ok(None)
    }

    fn back_up(&mut self, path: &[(usize, usize)], winner: Winner, is_proved: bool) {
        let mut proof = is_proved.then_some(winner);
        for (depth, &(node, mover)) in path.iter().enumerate().rev() {
            let own = &mut self.nodes[node];
            (own.visits, own.points) = (own.visits + 1, own.points + points(winner, mover));
            let Some(proved) = proof else { continue };
            own.proved = Some(points(proved, mover));
            let parent = depth.checked_sub(1).map_or(0, |above| path[above].0);
            let siblings = &self.nodes[self.nodes[parent].children.clone()];
            let best = siblings.iter().filter_map(|sibling| sibling.proved).max();
            let is_certain = best == Some(2) || siblings.iter().all(|it| it.proved.is_some());
            let best = best.filter(|_| is_certain);
            proof = best.map(|points| [Some(1 - mover), None, Some(mover)][points as usize]);
        }
        self.nodes[0].visits += 1;
        self.nodes[0].proved = proof.map(|winner| points(winner, 0));
    }
}
