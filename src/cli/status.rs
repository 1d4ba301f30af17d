//! How puzzles fare, and the exit status that follows.

use crate::budget::Stop;
use crate::tools::solve;

/// How a puzzle fared. A batch ends with the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done,
    Failed,
    Exhausted,
    Bad,
    Interrupted,
}

impl Status {
    pub fn code(self) -> i32 {
        match self {
            Status::Done => 0,
            Status::Failed => 1,
            Status::Bad => 2,
            Status::Exhausted => 3,
            Status::Interrupted => 130,
        }
    }
}

impl From<Stop> for Status {
    fn from(stop: Stop) -> Status {
        if stop == Stop::Interrupted { Status::Interrupted } else { Status::Exhausted }
    }
}

impl From<solve::Status> for Status {
    fn from(status: solve::Status) -> Status {
        match status {
            solve::Status::Unique | solve::Status::Multiple => Status::Done,
            solve::Status::None => Status::Failed,
            solve::Status::Stopped(stop) => stop.into(),
        }
    }
}

/// The statuses of the puzzles that came to an end. One that was interrupted says nothing.
#[derive(Clone, Copy, Default)]
pub struct Tally([usize; ENDINGS.len()]);

const ENDINGS: [Status; 4] = [Status::Done, Status::Failed, Status::Exhausted, Status::Bad];

impl Tally {
    pub fn record(&mut self, status: Status) {
        if let Some(count) = self.0.get_mut(status as usize) {
            *count += 1;
        }
    }

    pub fn add(&mut self, other: Tally) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }

    pub fn done(self) -> usize {
        self.0[Status::Done as usize]
    }

    pub fn all(self) -> usize {
        self.0.iter().sum()
    }

    fn seen(self) -> impl Iterator<Item = Status> {
        ENDINGS.into_iter().filter(move |&status| self.0[status as usize] > 0)
    }

    pub fn best(self) -> Status {
        self.seen().min().unwrap_or(Status::Done)
    }

    pub fn worst(self) -> Status {
        self.seen().max().unwrap_or(Status::Done)
    }
}
