//! Any game whose moves and endings are patterns of two kinds of stone.

use puz_base::budget::Stop;

use super::bits::Bits;
use super::position::Position;
use super::rules::{After, Evaluation, Ranked, Rules, Score, Tuning, score};
use super::symmetry::Symmetry;
use super::{Description, Fate, Move, PatternRules, Term};

pub struct Patterns<const N: usize> {
    /// The player who starts comes first.
    players: [Player<N>; 2],
    symmetry: Symmetry,
    start: Position<N>,
    /// The cells that are empty at the start.
    open: Bits<N>,
    /// For each cell, the wins that it is part of, less the losses.
    worth: Vec<i64>,
}

/// The cells that must not be empty, and those that must not hold each kind of stone.
struct Mask<const N: usize>([Bits<N>; 3]);

struct Player<const N: usize> {
    moves: Vec<(Move, Vec<Mask<N>>)>,
    endings: Vec<(Mask<N>, Fate)>,
    /// For each cell and kind of stone, the endings that such a stone can bring about, in order.
    endings_at: Vec<[Vec<u32>; 2]>,
}

fn endings_at(rules: &PatternRules, size: usize) -> Vec<[Vec<u32>; 2]> {
    let mut endings_at = vec![[Vec::new(), Vec::new()]; size];
    for (index, (term, _)) in (0..).zip(&rules.endings) {
        for &(cell, allowed) in term.iter().filter(|(_, allowed)| allowed & 1 == 0) {
            for kind in (0..2).filter(|kind| allowed >> (kind + 1) & 1 == 1) {
                endings_at[cell as usize][kind].push(index);
            }
        }
    }
    endings_at
}

fn worth(rules: &[PatternRules; 2], size: usize) -> Vec<i64> {
    let mut worth = vec![0; size];
    for (term, fate) in rules.iter().flat_map(|rules| &rules.endings) {
        term.iter().for_each(|&(cell, _)| worth[cell as usize] += i64::from(score(*fate, 0)));
    }
    worth
}

impl<const N: usize> Mask<N> {
    #[inline(never)]
    fn new(term: &Term) -> Mask<N> {
        let barred = |state: u32| term.iter().filter(move |(_, allowed)| allowed >> state & 1 == 0);
        Mask([0, 1, 2].map(|state| barred(state).map(|&(cell, _)| cell).collect()))
    }

    #[inline]
    fn holds(&self, [empty, first, second]: [Bits<N>; 3]) -> bool {
        (self.0[0] & empty | self.0[1] & first | self.0[2] & second).is_empty()
    }
}

impl<const N: usize> Player<N> {
    fn new(rules: &PatternRules, size: usize) -> Player<N> {
        let masks = |terms: &[Term]| terms.iter().map(Mask::new).collect();
        Player {
            moves: rules.moves.iter().map(|(play, terms)| (*play, masks(terms))).collect(),
            endings: rules.endings.iter().map(|(term, fate)| (Mask::new(term), *fate)).collect(),
            endings_at: endings_at(rules, size),
        }
    }

    fn moves(&self, cells: [Bits<N>; 3]) -> impl Iterator<Item = Move> {
        let legal = move |(play, masks): &&(Move, Vec<Mask<N>>)| {
            cells[0].has(play.cell) && masks.iter().any(|mask| mask.holds(cells))
        };
        self.moves.iter().filter(legal).map(|&(play, _)| play)
    }

    /// The first ending that holds and that needs the stone on `cell`.
    fn ending_at(&self, cells: [Bits<N>; 3], cell: u32) -> Option<usize> {
        let endings = &self.endings_at[cell as usize][usize::from(cells[2].has(cell))];
        endings.iter().map(|&index| index as usize).find(|&at| self.endings[at].0.holds(cells))
    }
}

impl<const N: usize> Patterns<N> {
    pub fn new(game: &Description, rules: &[PatternRules; 2]) -> Patterns<N> {
        let stones = game.stones.each_ref().map(|cells| Bits::of(cells));
        Patterns {
            players: rules.each_ref().map(|rules| Player::new(rules, game.size)),
            symmetry: Symmetry::new(game),
            start: Position { stones, left: game.empty.len() as i32, ..Position::default() },
            open: Bits::of(&game.empty),
            worth: worth(rules, game.size),
        }
    }

    /// The empty cells, then those of each kind of stone.
    fn cells(&self, position: &Position<N>) -> [Bits<N>; 3] {
        [self.open - position.taken(), position.stones[0], position.stones[1]]
    }

    fn mover(&self, position: &Position<N>) -> &Player<N> {
        &self.players[(self.start.left - position.left) as usize % 2]
    }
}

impl<const N: usize> Rules for Patterns<N> {
    type Position = Position<N>;
    type Key = [Bits<N>; 2];

    fn tuning(&self) -> Tuning {
        Tuning { mover_wins: false, looks_ahead: true, pace: 16 / N as u64 }
    }

    fn start(&self) -> Position<N> {
        self.start
    }

    fn left(&self, position: &Position<N>) -> i32 {
        position.left
    }

    fn moves(&mut self, position: &Position<N>, moves: &mut Vec<Ranked>) -> Result<(), Stop> {
        let legal = self.mover(position).moves(self.cells(position));
        moves.extend(legal.map(|play| (self.worth[play.cell as usize], play)));
        Ok(())
    }

    fn play(&mut self, position: &Position<N>, play: Move) -> Result<After<Position<N>>, Stop> {
        let mut next = Position { left: position.left - 1, last_cell: play.cell, ..*position };
        next.stones[play.stone as usize] |= Bits::one(play.cell);
        let cells = self.cells(&next);
        let mover = self.mover(position);
        // None of the mover's endings held after their last turn, so one that holds is new.
        let ending = if self.start.left - position.left < 2 {
            mover.endings.iter().position(|(mask, _)| mask.holds(cells))
        } else {
            let changed = [play.cell, position.last_cell];
            changed.into_iter().filter_map(|cell| mover.ending_at(cells, cell)).min()
        };
        Ok(match ending {
            Some(ending) => After::Over(score(mover.endings[ending].1, next.left)),
            None if self.mover(&next).moves(cells).next().is_none() => After::Over(0),
            None => After::Open(next),
        })
    }

    fn evaluate(
        &mut self,
        position: &Position<N>,
        _: Score,
    ) -> Result<Evaluation<Self::Key>, Stop> {
        Ok(Evaluation::Open(self.symmetry.least(position.stones, position.left)))
    }
}
