//! What `solve`, `candidates` and `show` do with a game.

use std::time::Instant;

use super::{Format, Session, Status};
use crate::budget::Budget;
use crate::play::{Match, Strength};
use crate::puzzle::Puzzle;
use crate::render::stop_words;
use crate::source::Failure;

fn strength(weak: bool) -> Strength {
    if weak { Strength::Weak } else { Strength::Strong }
}

pub fn solve(
    session: &mut Session,
    puzzle: &Puzzle,
    weak: bool,
    budget: &Budget,
) -> Result<Status, Failure> {
    let started = Instant::now();
    let mut game = Match::new(puzzle, budget)?;
    let (analysis, stop) = match game.solve(strength(weak)) {
        Ok(analysis) => (analysis, None),
        Err(Failure::Stopped(stop)) => (None, Some(stop)),
        Err(invalid) => return Err(invalid),
    };
    stats(session, &mut game, started);
    let budget = &session.printing_budget();
    match (session.format, &analysis, stop) {
        (Format::Json, ..) => session.json(&game.solved_json(analysis.as_ref(), stop)),
        (Format::Line | Format::Rows, _, Some(stop)) => return Err(stop.into()),
        (Format::Line | Format::Rows, ..) => {
            print_bare(session, game.solved_line(analysis.as_ref()))
        }
        (_, Some(analysis), _) => session.draw(&game.solved_sheet(analysis, budget)?)?,
        (_, None, _) => {
            let mut sheet = game.sheet(budget)?;
            sheet.notes.extend(stop.map(|it| format!("{} before it was solved.", stop_words(it))));
            session.draw(&sheet)?;
        }
    }
    Ok(stop.map_or(Status::Done, Status::from))
}

pub fn candidates(
    session: &mut Session,
    puzzle: &Puzzle,
    weak: bool,
    budget: &Budget,
) -> Result<Status, Failure> {
    let started = Instant::now();
    let mut game = Match::new(puzzle, budget)?;
    let values = game.values(strength(weak))?;
    stats(session, &mut game, started);
    match session.format {
        Format::Json => session.json(&game.values_json(&values)),
        Format::Line | Format::Rows => print_bare(session, game.values_line(&values)),
        _ => session.draw(&game.values_sheet(&values, &session.printing_budget())?)?,
    }
    Ok(values.stop.map_or(Status::Done, Status::from))
}

/// Prints the board alone.
pub fn show(session: &mut Session, game: &mut Match) -> Result<Status, Failure> {
    match session.format {
        Format::Json => session.json(&game.json()),
        Format::Rows => print_bare(session, game.rows().join("\n")),
        Format::Line => {
            let rows = game.rows();
            session.print(rows.join(if rows[0].contains(' ') { " " } else { "" }));
        }
        _ => session.draw(&game.sheet(&session.printing_budget())?)?,
    }
    Ok(Status::Done)
}

fn print_bare(session: &mut Session, text: String) {
    session.begin_puzzle();
    session.print(text);
}

fn stats(session: &mut Session, game: &mut Match, started: Instant) {
    if session.flags.stats {
        let time = started.elapsed();
        game.method().into_iter().for_each(|line| session.remark(line));
        session.remark(format_args!("time: {time:.1?}"));
    }
}
