//! Games that are won by joining two sides, where one player's chain shuts out the other's.

use puz_base::budget::Stop;

use super::bits::Bits;
use super::h_search::{Links, Terrain};
use super::position::Position;
use super::rules::{After, Evaluation, Race, Ranked, Rules, Score, Tuning};
use super::symmetry::Symmetry;
use super::{Crossing, Description, Move};

const FAR: u32 = 1 << 12;

pub struct Connection<const N: usize> {
    /// The player who starts comes first.
    graphs: [Graph<N>; 2],
    first_stone: u8,
    /// The cells that are empty at the start.
    open: Bits<N>,
    symmetry: Symmetry,
    start: Position<N>,
    links: Links<N>,
}

struct Graph<const N: usize> {
    neighbours: Vec<Bits<N>>,
    sides: [Bits<N>; 2],
}

impl<const N: usize> Graph<N> {
    /// The stones that are joined to one of `seeds`, and the cells beside those stones.
    fn flood(&self, seeds: Bits<N>, stones: Bits<N>) -> [Bits<N>; 2] {
        let (mut group, mut around, mut new) = (Bits::NONE, Bits::NONE, seeds & stones);
        while new.any() {
            group |= new;
            new.cells().for_each(|cell| around |= self.neighbours[cell as usize]);
            new = (around & stones) - group;
        }
        [group, around]
    }

    /// The cells on which a stone would be joined to each side.
    fn shores(&self, stones: Bits<N>) -> [Bits<N>; 2] {
        self.sides.map(|side| side | self.flood(side, stones)[1])
    }

    fn terrain(&self, stones: Bits<N>, empty: Bits<N>) -> Terrain<N> {
        let mut groups = self.shores(stones).map(|shore| shore & empty).to_vec();
        let mut rest = stones - self.flood(self.sides[0] | self.sides[1], stones)[0];
        let neighbours: Vec<_> = self.neighbours.iter().map(|&cells| cells & empty).collect();
        let mut reach = neighbours.clone();
        while let Some(seed) = rest.cells().next() {
            let [group, around] = self.flood(Bits::one(seed), stones);
            rest -= group;
            groups.push(around & empty);
            (around & empty).cells().for_each(|cell| reach[cell as usize] |= around & empty);
        }
        Terrain { empty, groups, neighbours, reach }
    }
}

impl<const N: usize> Terrain<N> {
    /// For each cell, the stones that it takes to join it to a side, its own included, if each
    /// step must have `ways` ways back.
    fn distances(&self, side: usize, ways: u32) -> Vec<u32> {
        let mut distances = vec![FAR; self.reach.len()];
        let (mut reached, mut once, mut twice) = (Bits::NONE, Bits::NONE, Bits::NONE);
        let mut new = self.groups[side];
        for distance in 1.. {
            if new.is_empty() {
                break;
            }
            reached |= new;
            for cell in new.cells() {
                distances[cell as usize] = distance;
                twice |= once & self.reach[cell as usize];
                once |= self.reach[cell as usize];
            }
            new = if ways == 1 { once } else { twice } - reached;
        }
        distances
    }

    /// For each cell, the stones in the shortest chain through it.
    fn chains(&self, ways: u32) -> Vec<u32> {
        let [from, to] = [0, 1].map(|side| self.distances(side, ways));
        from.iter().zip(to).map(|(from, to)| from + to - 1).collect()
    }

    /// Whether every chain through the cell could do without it.
    fn is_dead(&self, cell: u32) -> bool {
        let around = self.reach[cell as usize] - Bits::one(cell);
        let sides = self.groups[..2].iter().filter(|side| side.has(cell));
        let bypassed = |next: u32| around.within(self.reach[next as usize] | Bits::one(next));
        match sides.collect::<Vec<_>>()[..] {
            [] => around.cells().all(bypassed),
            [side] => around.within(*side),
            _ => false,
        }
    }
}

impl<const N: usize> Connection<N> {
    pub fn new(game: &Description, crossings: &[Crossing; 2]) -> Connection<N> {
        let graph = |crossing: &Crossing| Graph {
            neighbours: crossing.neighbours.iter().map(|cells| Bits::of(cells)).collect(),
            sides: crossing.sides.each_ref().map(|side| Bits::of(side)),
        };
        let own = game.own_stone as usize;
        Connection {
            graphs: crossings.each_ref().map(graph),
            first_stone: game.own_stone,
            symmetry: Symmetry::new(game),
            start: Position {
                stones: [own, 1 - own].map(|kind| Bits::of(&game.stones[kind])),
                left: game.empty.len() as i32,
                ..Position::default()
            },
            open: Bits::of(&game.empty),
            links: Links::default(),
        }
    }

    fn empty(&self, position: &Position<N>) -> Bits<N> {
        self.open - position.taken()
    }

    fn seat(&self, position: &Position<N>, player: usize) -> usize {
        ((self.start.left - position.left) as usize ^ player) & 1
    }

    fn winning_cells(&self, position: &Position<N>) -> Bits<N> {
        let [first, second] = self.graphs[self.seat(position, 0)].shores(position.stones[0]);
        first & second & self.empty(position)
    }

    fn terrains(&self, position: &Position<N>) -> [Terrain<N>; 2] {
        [0, 1].map(|player| {
            self.graphs[self.seat(position, player)]
                .terrain(position.stones[player], self.empty(position))
        })
    }

    /// Ranks cells by the chains through them, of both players, that are hard to cut.
    fn add(
        &self,
        position: &Position<N>,
        terrains: &[Terrain<N>; 2],
        cells: Bits<N>,
        moves: &mut Vec<Ranked>,
    ) {
        let stone = self.first_stone ^ self.seat(position, 0) as u8;
        let chains = terrains.each_ref().map(|terrain| [terrain.chains(2), terrain.chains(1)]);
        for cell in cells.cells() {
            let at = cell as usize;
            let lengths = chains.iter().map(|[sturdy, any]| sturdy[at].min(3 * any[at]) + any[at]);
            let ways = terrains.iter().map(|terrain| terrain.two_steps(cell).count());
            let rank = i64::from(ways.sum::<u32>()) - 4 * i64::from(lengths.sum::<u32>());
            moves.push((rank, Move { cell, stone }));
        }
    }
}

impl<const N: usize> Rules for Connection<N> {
    type Position = Position<N>;
    type Key = [Bits<N>; 2];

    fn tuning(&self) -> Tuning {
        Tuning { mover_wins: true, looks_ahead: true, pace: 1 }
    }

    fn start(&self) -> Position<N> {
        self.start
    }

    fn left(&self, position: &Position<N>) -> i32 {
        position.left
    }

    fn moves(&mut self, position: &Position<N>, moves: &mut Vec<Ranked>) -> Result<(), Stop> {
        let (first, terrains) = (moves.len(), self.terrains(position));
        self.add(position, &terrains, self.empty(position), moves);
        let urgent = self.links.stoppers(&terrains[1], u32::MAX).unwrap_or(Bits::NONE);
        for (rank, play) in &mut moves[first..] {
            *rank += i64::from(urgent.has(play.cell)) << 20;
        }
        Ok(())
    }

    fn play(&mut self, position: &Position<N>, play: Move) -> Result<After<Position<N>>, Stop> {
        let cell = Bits::one(play.cell);
        Ok(if self.winning_cells(position).meets(cell) {
            After::Over(position.left)
        } else if position.left == 1 {
            After::Over(0)
        } else {
            let stones = [position.stones[1], position.stones[0] | cell];
            After::Open(Position { stones, left: position.left - 1, ..*position })
        })
    }

    fn evaluate(
        &mut self,
        position: &Position<N>,
        target: Score,
    ) -> Result<Evaluation<Self::Key>, Stop> {
        let wins = self.winning_cells(position).any();
        Ok(match wins || target > (position.left - 2).max(0) {
            true => Evaluation::Known(wins),
            false => Evaluation::Open(self.symmetry.least(position.stones, position.left)),
        })
    }

    fn candidates(
        &mut self,
        position: &Position<N>,
        target: Score,
        moves: &mut Vec<Ranked>,
    ) -> Result<bool, Stop> {
        let race = Race::new(position.left, target);
        let terrains = self.terrains(position);
        // A chain of the defender's only matters as a wall, so only the attacker's cells count.
        let (attack, turns) = (&terrains[race.attacker()], race.turns()[race.attacker()]);
        let chains = attack.chains(1);
        let useful = |&cell: &u32| chains[cell as usize] <= turns && !attack.is_dead(cell);
        let mut cells: Bits<N> = self.empty(position).cells().filter(useful).collect();
        if cells.is_empty() {
            return Ok(!race.mover_attacks);
        }
        let hurried = race.plies < position.left as u32;
        let most = |player| if hurried && player == race.attacker() { turns } else { u32::MAX };
        cells &= self.links.stoppers(&terrains[1], most(1)).unwrap_or(Bits::ALL);
        if cells.any() && self.links.stoppers(&terrains[0], most(0)).is_some() {
            return Ok(true);
        }
        self.add(position, &terrains, cells, moves);
        Ok(false)
    }
}
