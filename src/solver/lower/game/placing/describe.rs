//! Describes a position to the engine, as the narrowest kind of game that it is.

use std::hash::Hash;

use puz_engine::game::{Crossing, Description, Fate, Goal, MOST_CELLS, Move, PatternRules};
use rustc_hash::FxHashSet;

use super::Position;
use super::placement::Placement;
use super::symmetry::symmetries;
use super::term::{self, EMPTY, States, Term, admits};

/// By player, the one to move first.
type Both<T> = [Vec<T>; 2];

impl Position<'_> {
    /// `None` if bitboards can't hold the game.
    pub(super) fn describe(&mut self) -> Option<Description> {
        if self.stones.size() > MOST_CELLS || self.kinds().len() > 2 {
            return None;
        }
        let players = [self.mover(), 1 - self.mover()];
        let moves = [self.move_terms(players[0])?, self.move_terms(players[1])?];
        let (mut endings, mut chains) = (Both::default(), Both::default());
        for (seat, player) in players.into_iter().enumerate() {
            for outcome in &self.outcomes[player] {
                let test = outcome.test.as_ref()?;
                test.patterns.everywhere(
                    &self.stones,
                    |_, _| true,
                    |term| {
                        let limiting = term.iter().filter(|atom| atom.1 != self.any_state());
                        endings[seat].push((limiting.copied().collect::<Term>(), outcome.fate));
                        false
                    },
                );
                for chain in &test.chains {
                    let fresh = !chain.is_complete();
                    chains[seat].push(
                        fresh.then(|| {
                            (chain.crossing(&self.stones), chain.conducts, outcome.fate)
                        })?,
                    );
                }
            }
        }
        let drop = self.drop_of(&moves);
        let goal = if chains.iter().any(|chains| !chains.is_empty()) {
            let plain = endings.iter().all(Vec::is_empty) && drop == Some(None);
            let [mine, theirs] = self.own_wins(chains).filter(|_| plain)?.map(<[_; 1]>::try_from);
            let crossings = [mine.ok()?, theirs.ok()?].map(|[crossing]| crossing);
            self.shut_each_other_out(&crossings).then_some(Goal::Connection(crossings))?
        } else if let (Some(drop), Some(lines)) = (drop, self.lines(&endings)) {
            Goal::Lines { lines, drop }
        } else {
            let [first, second] = moves;
            let [mine, theirs] = endings;
            let rules = [(first, mine), (second, theirs)];
            Goal::Patterns(rules.map(|(moves, endings)| PatternRules { moves, endings }))
        };
        let in_state =
            |state| self.stones.cells().filter(|&it| self.stones.state(it) == state).collect();
        Some(Description {
            size: self.stones.size(),
            empty: in_state(0),
            stones: [in_state(1), in_state(2)],
            own_stone: players[0] as u8,
            symmetries: symmetries(&self.stones, &goal),
            goal,
        })
    }

    fn any_state(&self) -> States {
        (1 << self.owners.len()) - 1
    }

    fn move_terms(&mut self, player: usize) -> Option<Vec<(Move, Vec<Term>)>> {
        let (rule, placement) = (self.rule, self.placements[player]);
        let cells: Vec<u32> = self.stones.cells().collect();
        if rule.choices.is_none() && placement != Placement::Other {
            let support = |cell| match placement {
                Placement::Falling(way) => self.stones.step(cell, way),
                _ => None,
            };
            let term =
                |cell| support(cell).map(|it| (it, self.any_state() - EMPTY)).into_iter().collect();
            let plays =
                cells.iter().map(|&cell| (Move { cell, stone: player as u8 }, vec![term(cell)]));
            return Some(plays.collect());
        }
        let kinds = (0..self.kinds().len() as u8)
            .filter(|&it| rule.choices.is_some() || it == player as u8);
        let plays = kinds.flat_map(|stone| cells.iter().map(move |&cell| Move { cell, stone }));
        let plays: Vec<_> = plays.map(|play| (play, self.place(play), self.stone(play))).collect();
        let mut compiler = self.compiler_for(player);
        let terms = |(play, place, stone)| Some((play, compiler.legality(rule, place, stone)?));
        plays.into_iter().map(terms).collect()
    }

    /// If each player places their own stone, either anywhere or on top of stacks: the distance
    /// down a stack and the stacks' floor, if there are stacks.
    fn drop_of(&self, moves: &Both<(Move, Vec<Term>)>) -> Option<Option<(u32, Vec<u32>)>> {
        let same = moves[0].iter().zip(&moves[1]).all(|(mine, theirs)| mine.1 == theirs.1);
        if self.rule.choices.is_some() || !same {
            return None;
        }
        let (mut drop, mut floor) = (None, Vec::new());
        let mut needs = vec![&[][..]; self.stones.size()];
        for (Move { cell, .. }, terms) in moves[0].iter().rev() {
            let [term] = &terms[..] else { return None };
            needs[*cell as usize] = term;
            let Some(&(under, _)) = term.first() else {
                floor.push(*cell);
                continue;
            };
            // Needing the whole stack is the same as needing its top, if no stone is in the air.
            let stacked = Some(*drop.get_or_insert(under.checked_sub(*cell)?))
                == under.checked_sub(*cell)
                && term.iter().all(|atom| atom.1 == self.any_state() - EMPTY)
                && (term.len() == 1 || term[1..] == *needs[under as usize])
                && (self.stones.is_empty(*cell) || !self.stones.is_empty(under));
            stacked.then_some(())?;
        }
        Some(drop.map(|drop| (drop, floor)))
    }

    fn lines(&self, endings: &Both<(Term, Fate)>) -> Option<Both<Vec<u32>>> {
        let line = |(term, fate): &(Term, Fate)| {
            let states = term.first()?.1;
            let plain = term.iter().all(|atom| atom.1 == states) && !self.stones.fit(term, admits);
            plain.then(|| (term.iter().map(|atom| atom.0).collect(), states, *fate))
        };
        let [mine, theirs] =
            endings.each_ref().map(|it| it.iter().map(line).collect::<Option<_>>());
        self.own_wins([mine?, theirs?])
    }

    /// Each player's ways to win with their own stones, if nothing else can end the game. A way
    /// made of the other's stones will do if it ends the game on their turn, and so never on this.
    fn own_wins<T: Clone + Eq + Hash>(&self, ways: Both<(T, States, Fate)>) -> Option<Both<T>> {
        let stones = [self.mover(), 1 - self.mover()].map(|player| term::stone(player as u8));
        let is_own =
            |seat: usize, way: &(T, States, Fate)| (way.1, way.2) == (stones[seat], Fate::Win);
        let own = [0, 1].map(|seat| {
            let own = ways[seat].iter().filter(|way| is_own(seat, way));
            own.map(|way| way.0.clone()).collect::<Vec<_>>()
        });
        let fits = |seat: usize| {
            let theirs: FxHashSet<&T> = own[1 - seat].iter().collect();
            let is_theirs =
                |way: &(T, States, Fate)| way.1 == stones[1 - seat] && theirs.contains(&way.0);
            ways[seat].iter().all(|way| is_own(seat, way) || is_theirs(way))
        };
        (fits(0) && fits(1)).then_some(own)
    }

    /// Whether no position can hold both chains: one runs down and one across a board on which no
    /// two joins cross.
    fn shut_each_other_out(&self, crossings: &[Crossing; 2]) -> bool {
        let (height, width) = (self.puzzle.board.height as u32, self.puzzle.board.width as u32);
        let spans = |crossing: &Crossing, down: bool| {
            let along = |cell| if down { cell / width } else { cell % width };
            let last = if down { height - 1 } else { width - 1 };
            let lies_at =
                |side: usize, at| crossing.sides[side].iter().all(|&cell| along(cell) == at);
            (lies_at(0, 0) && lies_at(1, last)) || (lies_at(1, 0) && lies_at(0, last))
        };
        let joined = |from: u32, to: u32| {
            crossings.iter().any(|it| it.neighbours[from as usize].contains(&to))
        };
        let is_flat = |from: u32, to: u32| {
            let [rows, columns] =
                [(from / width).abs_diff(to / width), (from % width).abs_diff(to % width)];
            let swapped = |a: u32, b: u32| a / width * width + b % width;
            rows + columns == 1
                || ([rows, columns] == [1, 1] && !joined(swapped(from, to), swapped(to, from)))
        };
        let flat = |crossing: &Crossing| {
            (0..)
                .zip(&crossing.neighbours)
                .all(|(from, all)| all.iter().all(|&to| is_flat(from, to)))
        };
        crossings.iter().all(flat)
            && [true, false]
                .iter()
                .any(|&down| spans(&crossings[0], down) && spans(&crossings[1], !down))
    }
}
