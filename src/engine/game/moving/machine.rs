//! Runs the rules: lists the moves of a position, makes one, and says who has won.

use std::cmp::Ordering;

use puz_base::budget::{Budget, Stop};
use smallvec::SmallVec;

use super::circuit::{Bit, Node, Sum};
use super::layout::Layout;
use super::rules::{Action, Branch, MoveId, Next, PASS, Rules, Score, Winner};

/// About how many words may be tested between two looks at the clock.
const TESTS_BETWEEN_CHECKS: u64 = 200_000;
const NO_GROUP: u32 = u32::MAX;

/// Knows what the compiled rules leave open. It numbers its own moves from 0.
pub trait Oracle {
    fn holds(&mut self, question: u32, position: &[u64]) -> Result<bool, Stop>;

    fn moves(&mut self, kind: u32, player: usize, position: &[u64]) -> Result<Vec<u32>, Stop>;

    /// Changes the stones but not the turn, and says whether the player moves again.
    fn play(&mut self, play: u32, position: &mut [u64]) -> Result<bool, Stop>;

    fn score(&mut self, player: usize, position: &[u64]) -> Result<i64, Stop>;
}

pub struct Machine<'a> {
    pub(super) rules: &'a Rules,
    oracle: &'a mut dyn Oracle,
    pub(super) budget: Budget,
    /// A failure of the oracle inside a condition, until it can be reported.
    stop: Option<Stop>,
    /// How many calls may pass between two looks at the clock, and how many of them are left.
    pace: u64,
    until_check: u64,
    /// It rises whenever conditions are about to be tested on another position.
    epoch: u64,
    /// For each graph, an epoch and the first node of each node's group in it.
    groups: Vec<(u64, Vec<u32>)>,
    /// The numbers of the twins among the moves that are being listed.
    twins: Vec<u32>,
    spare: Vec<MoveId>,
}

/// Which of the legal moves are wanted.
#[derive(Clone, Copy)]
enum Wanted {
    All,
    /// The first in an order that this number shuffles. It may be a twin that doesn't count.
    One(u32),
}

impl<'a> Machine<'a> {
    pub fn new(rules: &'a Rules, oracle: &'a mut dyn Oracle, budget: &Budget) -> Machine<'a> {
        let outcomes = rules.players.iter().flat_map(|player| &player.outcomes).map(|it| it.0);
        let tests = rules.branches().map(|branch| branch.guard).chain(outcomes);
        let cost: u64 = tests.map(|bit| 1 + u64::from(rules.circuit.cost(bit))).sum();
        let pace = (TESTS_BETWEEN_CHECKS / (cost + 200)).max(1);
        Machine {
            rules,
            oracle,
            budget: budget.clone(),
            stop: None,
            pace,
            until_check: pace,
            epoch: 0,
            groups: vec![(0, Vec::new()); rules.circuit.graphs.len()],
            twins: Vec::new(),
            spare: Vec::new(),
        }
    }

    /// Replaces `moves` by those of the player whose turn it is. There are none if they are stuck.
    pub fn moves(&mut self, position: &[u64], moves: &mut Vec<MoveId>) -> Result<(), Stop> {
        self.with_pass(position, Wanted::All, moves)
    }

    /// One of them, picked by a random number.
    pub(super) fn some_move(
        &mut self,
        position: &[u64],
        dice: u32,
    ) -> Result<Option<MoveId>, Stop> {
        let mut moves = std::mem::take(&mut self.spare);
        self.with_pass(position, Wanted::One(dice), &mut moves)?;
        self.spare = moves;
        Ok(self.spare.get(dice as usize % self.spare.len().max(1)).copied())
    }

    /// How many moves a player would have, whoever's turn it is.
    pub(super) fn mobility(&mut self, position: &[u64], player: usize) -> Result<usize, Stop> {
        let mut moves = std::mem::take(&mut self.spare);
        self.list(position, player, Wanted::All, &mut moves);
        self.spare = moves;
        self.checked(self.spare.len())
    }

    fn with_pass(
        &mut self,
        position: &[u64],
        wanted: Wanted,
        moves: &mut Vec<MoveId>,
    ) -> Result<(), Stop> {
        let player = Layout::turn(position);
        self.list(position, player, wanted, moves);
        if moves.is_empty() && self.rules.passes {
            self.list(position, 1 - player, Wanted::One(0), moves);
            moves.truncate(1);
            moves.fill(PASS);
        }
        self.checked(())
    }

    fn list(&mut self, position: &[u64], player: usize, wanted: Wanted, moves: &mut Vec<MoveId>) {
        moves.clear();
        self.twins.clear();
        self.epoch += 1;
        let rules = self.rules;
        self.walk(&rules.players[player].branches, position, player, wanted, moves);
    }

    fn walk(
        &mut self,
        branches: &[Branch],
        position: &[u64],
        player: usize,
        wanted: Wanted,
        moves: &mut Vec<MoveId>,
    ) {
        let Wanted::One(dice) = wanted else {
            for branch in branches.iter().filter(|branch| branch.clear.of(position) == 0) {
                self.enter(branch, position, player, wanted, moves);
            }
            return;
        };
        // Neighbouring branches are often legal together, so a plain scan would favour the first
        // after a gap. A prime stride visits each branch once.
        let count = branches.len().max(1);
        let stride = [7919, 104_729, 1_299_709, 15_485_863][(dice >> 30) as usize] % count;
        let stride = if count < 7919 { stride } else { 1 };
        let (mut index, inner) =
            (dice as usize % count, Wanted::One(dice.wrapping_mul(0x9e37_79b1)));
        for _ in 0..branches.len() {
            if branches[index].clear.of(position) == 0 {
                self.enter(&branches[index], position, player, inner, moves);
                if !moves.is_empty() {
                    return;
                }
            }
            index += stride;
            index -= if index >= count { count } else { 0 };
        }
    }

    #[inline(always)]
    fn enter(
        &mut self,
        branch: &Branch,
        position: &[u64],
        player: usize,
        wanted: Wanted,
        moves: &mut Vec<MoveId>,
    ) {
        if branch.guard != Bit::TRUE && !self.holds(branch.guard, position) {
            return;
        }
        let rules = self.rules;
        match &branch.next {
            &Next::Move(play) => match rules.moves[play as usize].twin {
                Some(twin) if self.twins.contains(&twin) => {}
                twin => {
                    self.twins.extend(twin);
                    moves.push(play);
                }
            },
            Next::Fork(None, branches) => self.walk(branches, position, player, wanted, moves),
            Next::Fork(Some(action), branches) => {
                let mut changed = SmallVec::<[u64; 8]>::from_slice(position);
                self.act(&rules.actions[*action as usize], &mut changed);
                self.walk(branches, &changed, player, wanted, moves);
                self.epoch += 1;
            }
            Next::Asked(kind) => {
                let listed = self.ask(|oracle| oracle.moves(*kind, player, position));
                moves.extend(listed.into_iter().map(|play| play + rules.moves.len() as MoveId));
            }
        }
    }

    /// Makes a legal move. If an outcome then ends the game, gives its winner.
    pub fn play(&mut self, position: &mut [u64], play: MoveId) -> Result<Option<Winner>, Stop> {
        let (rules, player) = (self.rules, Layout::turn(position));
        self.epoch += 1;
        let mut again = false;
        match rules.moves.get(play as usize) {
            Some(known) => {
                for &action in &known.actions {
                    again |= self.act(&rules.actions[action as usize], position);
                }
            }
            None => {
                let play = play - rules.moves.len() as MoveId;
                again = self.ask(|oracle| oracle.play(play, position));
            }
        }
        if !again {
            Layout::pass_turn(position);
        }
        let ending = self.first_outcome(&rules.players[player].outcomes, position);
        self.checked(ending)
    }

    /// Says whether it lets the player move again.
    #[inline]
    fn act(&mut self, action: &Action, position: &mut [u64]) -> bool {
        match action {
            Action::Write { always, guarded } => {
                if !guarded.is_empty() {
                    let before = SmallVec::<[u64; 8]>::from_slice(position);
                    for (guard, write) in guarded {
                        if self.holds(*guard, &before) {
                            write.apply(position);
                        }
                    }
                }
                always.iter().for_each(|write| write.apply(position));
            }
            Action::Slide([from, to]) => {
                let shifts = [from, to].map(|site| site.bits.trailing_zeros());
                let stone = from.of(position) >> shifts[0];
                position[from.word as usize] ^= from.of(position) ^ 1 << shifts[0];
                position[to.word as usize] ^= to.of(position) ^ stone << shifts[1];
            }
            Action::Again(condition) => return self.holds(*condition, position),
        }
        self.epoch += 1;
        false
    }

    #[inline]
    fn first_outcome(&mut self, outcomes: &[(Bit, Winner)], position: &[u64]) -> Option<Winner> {
        outcomes.iter().find(|outcome| self.holds(outcome.0, position)).map(|outcome| outcome.1)
    }

    /// Who wins a position that has no moves.
    pub(super) fn stuck(&mut self, position: &[u64]) -> Result<Winner, Stop> {
        self.epoch += 1;
        let rules = self.rules;
        let outcome = self.first_outcome(&rules.players[Layout::turn(position)].stuck, position);
        let winner = outcome.unwrap_or_else(|| match self.lead(position).cmp(&0) {
            Ordering::Greater => Some(0),
            Ordering::Less => Some(1),
            Ordering::Equal => None,
        });
        self.checked(winner)
    }

    /// The first player's score less the second's.
    pub(super) fn lead(&mut self, position: &[u64]) -> i64 {
        self.epoch += 1;
        let rules = self.rules;
        let [first, second] = [0, 1].map(|player| match &rules.players[player].score {
            Some(Score::Sum(sum)) => self.total(sum, position),
            Some(Score::Asked) => self.ask(|oracle| oracle.score(player, position)),
            None => 0,
        });
        first.saturating_sub(second)
    }

    /// Adds the sequences of `depth` moves to `count`, which holds those found so far if it stops.
    pub fn count(&mut self, position: &[u64], depth: usize, count: &mut u64) -> Result<(), Stop> {
        let (mut moves, mut child) = (Vec::new(), position.to_vec());
        self.moves(position, &mut moves)?;
        if depth <= 1 {
            *count += if depth == 0 { 1 } else { moves.len() as u64 };
            return Ok(());
        }
        for play in moves {
            child.copy_from_slice(position);
            if self.play(&mut child, play)?.is_none() {
                self.count(&child, depth - 1, count)?;
            }
        }
        Ok(())
    }

    /// Gives a result only if the oracle hasn't failed, and looks at the clock now and then.
    #[inline(always)]
    fn checked<T>(&mut self, result: T) -> Result<T, Stop> {
        self.until_check -= 1;
        if self.until_check == 0 {
            self.until_check = self.pace;
            self.stop = self.stop.or(self.budget.check().err());
        }
        if self.stop.is_some() { self.stop.take().map_or(Ok(result), Err) } else { Ok(result) }
    }

    fn ask<T: Default>(&mut self, question: impl FnOnce(&mut dyn Oracle) -> Result<T, Stop>) -> T {
        let answer = self.stop.map_or_else(|| self.budget.check(), Err);
        answer.and_then(|()| question(self.oracle)).unwrap_or_else(|stop| {
            self.stop = Some(stop);
            T::default()
        })
    }

    #[inline(always)]
    fn holds(&mut self, bit: Bit, position: &[u64]) -> bool {
        let rules = self.rules;
        let holds = match &rules.circuit.nodes[bit.node()] {
            Node::Clear(mask) => mask.of(position) == 0,
            node => self.node_holds(node, position),
        };
        holds != bit.is_negated()
    }

    fn node_holds(&mut self, node: &Node, position: &[u64]) -> bool {
        match node {
            Node::Clear(mask) => mask.of(position) == 0,
            Node::All(masks, rest) => {
                masks.iter().all(|mask| mask.of(position) == 0)
                    && rest.iter().all(|&bit| self.holds(bit, position))
            }
            Node::NotNegative(sum) => self.total(sum, position) >= 0,
            &Node::Leads { graph, node } => self.leaders(graph, position)[node as usize] == node,
            &Node::Joined { graph, nodes } => {
                let leaders = self.leaders(graph, position);
                let [one, other] = nodes.map(|node| leaders[node as usize]);
                one == other && one != NO_GROUP
            }
            &Node::Asked(question) => self.ask(|oracle| oracle.holds(question, position)),
        }
    }

    fn total(&mut self, sum: &Sum, position: &[u64]) -> i64 {
        let counts = sum.counts.iter().map(|it| it.1 * i64::from(it.0.of(position).count_ones()));
        let terms = sum.terms.iter().filter(|term| self.holds(term.0, position)).map(|term| term.1);
        sum.constant + counts.sum::<i64>() + terms.sum::<i64>()
    }

    #[inline(always)]
    fn leaders(&mut self, graph: u32, position: &[u64]) -> &[u32] {
        if self.groups[graph as usize].0 != self.epoch {
            self.find_groups(graph as usize, position);
        }
        &self.groups[graph as usize].1
    }

    #[inline(never)]
    fn find_groups(&mut self, index: usize, position: &[u64]) {
        const UNREACHED: u32 = NO_GROUP - 1;
        let rules = self.rules;
        let graph = &rules.circuit.graphs[index];
        let mut leaders = std::mem::take(&mut self.groups[index].1);
        leaders.clear();
        for &member in &graph.members {
            leaders.push(if self.holds(member, position) { UNREACHED } else { NO_GROUP });
        }
        let mut pending = SmallVec::<[u32; 64]>::new();
        for first in 0..leaders.len() {
            if leaders[first] != UNREACHED {
                continue;
            }
            leaders[first] = first as u32;
            pending.push(first as u32);
            while let Some(node) = pending.pop() {
                for &next in &graph.neighbours[node as usize] {
                    if leaders[next as usize] == UNREACHED {
                        leaders[next as usize] = first as u32;
                        pending.push(next);
                    }
                }
            }
        }
        self.groups[index] = (self.epoch, leaders);
    }
}
