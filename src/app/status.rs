//! What a request came to, and the exit status that follows.

use puz_base::budget::Stop;
use puz_tools::solve;

/// What a request came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// There is exactly one solution.
    Unique,
    /// There are several, of which a solve holds two.
    Multiple,
    /// There is a solution, and no second one was looked for.
    Found,
    /// There is no solution.
    None,
    /// The time or the memory ran out, or the work was cancelled. The answer holds what was found.
    Timeout,
    /// No rule enforces a part of the puzzle, so there is no verdict. The answer is for the rest.
    Unread,
    /// The input is bad.
    Error,
    /// A check found that the `solution` block breaks the rules.
    Broken,
    /// A check found well-formed rules, and no board.
    Rules,
    /// A check found a game, and no fault in its position.
    Game,
    /// The value that was asked about occurs in a solution.
    Possible,
    /// The value that was asked about occurs in no solution.
    Impossible,
    /// The game goes on.
    Open,
    /// The game is over.
    Over,
    /// The game's value is known.
    Solved,
    /// The request has no verdict of its own: a board was drawn, converted or counted.
    Done,
}

impl Status {
    /// The word for it in JSON.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// How a puzzle with this status fares, unless its command says otherwise.
    pub(super) fn outcome(self) -> Outcome {
        self.row().1
    }

    fn row(self) -> (&'static str, Outcome) {
        match self {
            Status::Unique => ("unique", Outcome::Done),
            Status::Multiple => ("multiple", Outcome::Done),
            Status::Found => ("found", Outcome::Done),
            Status::None => ("none", Outcome::Failed),
            Status::Timeout => ("timeout", Outcome::Exhausted),
            Status::Unread => ("unread", Outcome::Unread),
            Status::Error => ("error", Outcome::Bad),
            Status::Broken => ("broken", Outcome::Failed),
            Status::Rules => ("rules", Outcome::Done),
            Status::Game => ("game", Outcome::Done),
            Status::Possible => ("possible", Outcome::Done),
            Status::Impossible => ("impossible", Outcome::Done),
            Status::Open => ("open", Outcome::Done),
            Status::Over => ("over", Outcome::Done),
            Status::Solved => ("solved", Outcome::Done),
            Status::Done => ("done", Outcome::Done),
        }
    }

    /// The status of a solve, and what stopped it.
    pub(super) fn of_solve(status: solve::Status) -> (Status, Option<Stop>) {
        match status {
            solve::Status::Unique => (Status::Unique, None),
            solve::Status::Multiple => (Status::Multiple, None),
            solve::Status::None => (Status::None, None),
            solve::Status::Stopped(stop) => (Status::Timeout, Some(stop)),
        }
    }
}

/// How a puzzle fared. A batch ends with the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Done,
    Unread,
    Failed,
    Exhausted,
    Bad,
    Interrupted,
}

impl Outcome {
    pub fn exit_status(self) -> i32 {
        match self {
            Outcome::Done => 0,
            Outcome::Failed => 1,
            Outcome::Bad => 2,
            Outcome::Exhausted => 3,
            Outcome::Unread => 4,
            Outcome::Interrupted => 130,
        }
    }
}

impl From<Stop> for Outcome {
    fn from(stop: Stop) -> Outcome {
        if stop == Stop::Interrupted { Outcome::Interrupted } else { Outcome::Exhausted }
    }
}

impl From<solve::Status> for Outcome {
    fn from(status: solve::Status) -> Outcome {
        let (status, stop) = Status::of_solve(status);
        stop.map_or(status.outcome(), Outcome::from)
    }
}
