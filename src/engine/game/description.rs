//! A position and its rules, in the terms that bitboards can hold.

use super::{Fate, Move};

/// Cells are numbers below `size`. Whatever comes in twos by player starts with the one to move.
#[derive(Clone, Debug)]
pub struct Description {
    pub size: usize,
    pub empty: Vec<u32>,
    /// The cells of each of the two kinds of stone.
    pub stones: [Vec<u32>; 2],
    /// The kind of stone that the player to move places, unless the goal is `Patterns`.
    pub own_stone: u8,
    /// Permutations of the cells that keep the rules, without the identity.
    pub symmetries: Vec<Vec<u32>>,
    pub goal: Goal,
}

#[derive(Clone, Debug)]
pub enum Goal {
    /// A player wins by filling one of their lines, which may have any shape.
    Lines {
        lines: [Vec<Vec<u32>>; 2],
        /// A distance and a floor: a cell off the floor can be played only once the cell that
        /// much further on is taken.
        drop: Option<(u32, Vec<u32>)>,
    },
    /// A player wins by joining their two sides, and no position joins those of both.
    Connection([Crossing; 2]),
    Patterns([PatternRules; 2]),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Crossing {
    /// For each cell, those that it is joined to.
    pub neighbours: Vec<Vec<u32>>,
    pub sides: [Vec<u32>; 2],
}

/// What one player may do, and what follows.
#[derive(Clone, Debug)]
pub struct PatternRules {
    /// A cell and a kind of stone, which may be played if the cell is empty and a term holds.
    pub moves: Vec<(Move, Vec<Term>)>,
    /// The first that holds after this player's move is their fate.
    pub endings: Vec<(Term, Fate)>,
}

/// Cells, each with what may stand on it: bit 0 for nothing, then a bit for each kind of stone.
pub type Term = Vec<(u32, u64)>;
