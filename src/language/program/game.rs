//! The rules of a game.

use puz_base::source::Span;

use super::{Builtin, Expression, ExpressionKind, Field, Literal, PlaceKind};
use super::{Program, SymbolId, Type};

#[derive(Clone, Debug)]
pub struct Game {
    /// In the order in which they move.
    pub players: [SymbolId; 2],
    /// The `owner` of an empty place.
    pub nobody: SymbolId,
    pub start: Vec<Start>,
    /// The index of the player to move before any `moves`, if the file says.
    pub to_move: Option<usize>,
    /// The kinds of move; at least one. Of two moves that are written alike, the first counts.
    pub moves: Vec<MoveRule>,
    /// Whether a player with no move passes, as long as the other has one.
    pub passes: bool,
    pub outcomes: Vec<OutcomeRule>,
    /// It decides when a player is stuck and no outcome holds.
    pub score: Option<Score>,
}

/// `start STONE on PLACES`
#[derive(Clone, Debug)]
pub struct Start {
    pub stone: SymbolId,
    /// Known: a place, or places in lists of any depth.
    pub places: Expression,
}

/// One kind of move, with `mover` the player who makes it.
#[derive(Clone, Debug)]
pub struct MoveRule {
    pub sentence: Option<String>,
    /// Each sees the board as those before it have left it, and their choices as its locals. The
    /// first choice is of places.
    pub steps: Vec<Step>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// The player picks an item of a list. One that is undefined offers nothing.
    Choose(Pick, Expression),
    Require(Expression),
    /// The stone on the first choice goes to the second, in place of whatever stood there.
    Slide,
    /// Puts a stone, or `nobody`, on places. Those off the board are passed over, and nothing
    /// changes if either is undefined.
    Change {
        over: Over,
        stone: Expression,
        places: Expression,
    },
    /// If this holds, the next move is the mover's too.
    Again(Expression),
}

/// What is chosen. All but a stone are one place or a list of some, all on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// Places that are all empty.
    Onto,
    /// A place with a stone.
    From,
    /// A place other than the one before.
    To,
    Places,
    /// Any symbol but `nobody`.
    Stone,
}

/// The places that a change applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Over {
    Empty,
    Stones,
    Anything,
}

#[derive(Clone, Debug)]
pub struct OutcomeRule {
    pub sentence: String,
    pub verdict: Verdict,
    /// Who wins or loses: `win "…" for X`. Otherwise it is the mover.
    pub player: Option<SymbolId>,
    /// If set, it is tried when `mover` has no move. Otherwise after each move that `mover` makes.
    pub when_stuck: bool,
    pub condition: Expression,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Win,
    Lose,
    Tie,
}

#[derive(Clone, Debug)]
pub struct Score {
    /// What is counted.
    pub sentence: String,
    /// The points of `mover`.
    pub points: Expression,
}

/// A move as it is written in `moves` or typed. A pass has no places.
#[derive(Clone, Debug, Default)]
pub struct MoveUse {
    pub places: Vec<PlaceName>,
    pub stones: Vec<SymbolId>,
    pub span: Span,
}

/// `r2c3`, or a part of that cell such as `r2c3.top`.
#[derive(Clone, Debug)]
pub struct PlaceName {
    /// The `+`, `-` or `/` before it.
    pub joiner: Option<char>,
    pub row: u64,
    pub column: u64,
    pub part: Option<String>,
}

/// The one kind of move of a game in which stones are put on cells, one at a time, and stay.
#[derive(Clone, Copy, Debug)]
pub struct Placing<'a> {
    pub cells: &'a Expression,
    /// The stones on offer; its one local is the cell. Without it the mover places their own.
    pub choices: Option<&'a Expression>,
    /// Its locals are the cell, and the stone if there is a choice.
    pub condition: Option<&'a Expression>,
    pub span: Span,
}

impl Game {
    /// The move, if the game starts empty, the players alternate and it can't be lost for want
    /// of a move.
    pub fn placing(&self, program: &Program) -> Option<Placing<'_>> {
        let [rule] = &self.moves[..] else { return None };
        let [Step::Choose(Pick::Onto, cells), middle @ .., Step::Change { .. }] = &rule.steps[..]
        else {
            return None;
        };
        let (choices, middle) = match middle {
            [Step::Choose(Pick::Stone, choices), rest @ ..] => (Some(choices), rest),
            _ => (None, middle),
        };
        let condition = match middle {
            [] => None,
            [Step::Require(condition)] => Some(condition),
            _ => return None,
        };
        let is_cell = |it: &Type| matches!(it, Type::Place(PlaceKind::Cell) | Type::Nothing);
        let reads_beside_cells = |kind: &ExpressionKind| matches!(kind, ExpressionKind::Field(Field::Owner, place) if !is_cell(&place.value_type));
        let is_plain = !matches!(&cells.value_type, Type::List(item) if !is_cell(item))
            && self.start.is_empty()
            && self.to_move.is_none()
            && !self.passes
            && self.score.is_none()
            && self.outcomes.iter().all(|outcome| !outcome.when_stuck)
            && self.expressions().all(|it| program.find_inside(it, reads_beside_cells).is_none());
        is_plain.then_some(Placing { cells, choices, condition, span: rule.span })
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.moves.iter().flat_map(|rule| &rule.steps)
    }

    /// Whether a symbol can stand on a place.
    pub fn is_stone(&self, symbol: SymbolId) -> bool {
        self.players.contains(&symbol) || symbol != self.nobody && self.has_other_stones()
    }

    /// Whether a stone may be another symbol than a player.
    pub fn has_other_stones(&self) -> bool {
        let is_other = |stone: &Expression| match stone.kind {
            ExpressionKind::Builtin(Builtin::Mover | Builtin::Opponent, _) => false,
            ExpressionKind::Literal(Literal::Symbol(symbol)) => {
                symbol != self.nobody && !self.players.contains(&symbol)
            }
            _ => true,
        };
        self.start.iter().any(|start| !self.players.contains(&start.stone))
            || self.steps().any(|it| matches!(it, Step::Change { stone, .. } if is_other(stone)))
    }

    /// Whether no move ever changes a place that has a stone.
    pub fn stones_stay(&self) -> bool {
        self.moves.iter().all(|rule| {
            let is_put = matches!(rule.steps.first(), Some(Step::Choose(Pick::Onto, _)));
            let changes = rule.steps.iter().filter_map(|step| match step {
                Step::Change { over, .. } => Some(*over),
                Step::Slide => Some(Over::Anything),
                _ => None,
            });
            changes.skip(usize::from(is_put)).all(|over| over == Over::Empty)
        })
    }

    /// The kinds of place on which a stone can stand. Cells are always the first.
    pub fn place_kinds(&self) -> Vec<PlaceKind> {
        let named = self.steps().filter_map(|step| match step {
            Step::Choose(_, places) | Step::Change { places, .. } => Some(places),
            _ => None,
        });
        let mut kinds = vec![PlaceKind::Cell];
        for places in named.chain(self.start.iter().map(|start| &start.places)) {
            let mut item = &places.value_type;
            while let Type::List(inner) = item {
                item = inner;
            }
            if let Type::Place(kind) = item
                && !kinds.contains(kind)
            {
                kinds.push(*kind);
            }
        }
        kinds
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        (self.moves.iter().flat_map(MoveRule::expressions))
            .chain(self.start.iter().map(|start| &start.places))
            .chain(self.outcomes.iter().map(|outcome| &outcome.condition))
            .chain(self.score.iter().map(|score| &score.points))
    }

    /// Lets `change` alter each condition and the score, and tells it the number of their locals.
    pub fn for_each_test_mut(&mut self, mut change: impl FnMut(&mut Expression, usize)) {
        for rule in &mut self.moves {
            let mut locals = 0;
            for step in &mut rule.steps {
                match step {
                    Step::Choose(..) => locals += 1,
                    Step::Require(condition) | Step::Again(condition) => change(condition, locals),
                    Step::Slide | Step::Change { .. } => {}
                }
            }
        }
        self.outcomes.iter_mut().for_each(|outcome| change(&mut outcome.condition, 0));
        self.score.iter_mut().for_each(|score| change(&mut score.points, 0));
    }

    /// The index of the player whom an outcome makes the winner.
    pub fn winner(&self, outcome: &OutcomeRule, mover: usize) -> Option<usize> {
        let subject = outcome.player.map_or(mover, |it| usize::from(it == self.players[1]));
        match outcome.verdict {
            Verdict::Win => Some(subject),
            Verdict::Lose => Some(1 - subject),
            Verdict::Tie => None,
        }
    }
}

impl MoveRule {
    pub fn picks(&self) -> impl Iterator<Item = Pick> {
        self.steps.iter().filter_map(|step| match step {
            Step::Choose(pick, _) => Some(*pick),
            _ => None,
        })
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let parts = self.steps.iter().flat_map(|step| match step {
            Step::Choose(_, only) | Step::Require(only) | Step::Again(only) => [Some(only), None],
            Step::Change { stone, places, .. } => [Some(stone), Some(places)],
            Step::Slide => [None, None],
        });
        parts.flatten()
    }
}
