//! Solves and counts exact-cover problems in Knuth's format, which have options and no board.

use std::ops::ControlFlow;
use std::time::Instant;

use serde_json::{Value as Json, json};

use super::{Format, Session, Status, input};
use crate::budget::Budget;
use crate::engine::{Shard, cover};
use crate::formats::dlx::{self, Dlx};
use crate::lower::{Engine, Stats};
use crate::render::{self, bare, json};
use crate::source::{Diagnostic, Failure};
use crate::tools::count::{self, Counted};
use crate::tools::solve;

fn read<'a>(
    session: &mut Session,
    name: &str,
    text: &'a str,
    budget: &Budget,
) -> Result<(Dlx<'a>, Stats), Failure> {
    if session.format.is_picture() {
        return Err(Diagnostic::new("an exact-cover problem has no board to draw").into());
    }
    if session.flags.engine == Some(Engine::Search) {
        let refusal = Diagnostic::new("only the cover engine solves an exact-cover problem");
        return Err(refusal.hint("leave out `--engine`").into());
    }
    let dlx = dlx::read(text, budget)?;
    if !dlx.warnings.is_empty() {
        session.warn(&input::lone_source(name, text.into()), &dlx.warnings);
    }
    let sizes = [("items", dlx.problem.items.len()), ("options", dlx.options.len())];
    let stats = Stats {
        engine: Engine::Cover,
        reason: "the input is an exact-cover problem".into(),
        sizes: sizes.map(|(name, size)| (name, size as u64)).to_vec(),
        ..Stats::default()
    };
    Ok((dlx, stats))
}

pub fn solve(
    session: &mut Session,
    name: &str,
    text: &str,
    budget: &Budget,
) -> Result<Status, Failure> {
    let (started, (dlx, stats)) = (Instant::now(), read(session, name, text, budget)?);
    let mut found = Vec::new();
    let ended = cover::enumerate(&dlx.problem, Shard::WHOLE, budget, &mut |options| {
        found.push(Choice::new(&dlx, options));
        if found.len() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let status = match (found.len(), ended) {
        (2.., _) => solve::Status::Multiple,
        (_, Err(stop)) => solve::Status::Stopped(stop),
        (1, _) => solve::Status::Unique,
        (0, _) => solve::Status::None,
    };
    session.stats(&stats, started);
    match session.format {
        Format::Json => {
            session.json(&json::outcome(status, &stats, found.iter().map(Choice::json).collect()))
        }
        Format::Text => {
            found.iter().for_each(|choice| choice.print(session, ""));
            session.print(render::verdict(status, found.len(), None));
        }
        _ => {
            let ending = bare::ending(status, !found.is_empty(), bare::Layout::Line);
            found.first().unwrap_or(&Choice::new(&dlx, &[])).print(session, ending);
        }
    }
    Ok(status.into())
}

pub fn count(
    session: &mut Session,
    name: &str,
    text: &str,
    options: &count::Options,
    list: bool,
    budget: &Budget,
) -> Result<Counted, Failure> {
    if options.up_to_symmetry {
        return Err(
            Diagnostic::new("an exact-cover problem has no board to turn or reflect").into()
        );
    }
    let (started, (dlx, stats)) = (Instant::now(), read(session, name, text, budget)?);
    let mut seen = 0;
    let (count, stop) = if list || options.limit.is_some() {
        let ended = cover::enumerate(&dlx.problem, options.shard, budget, &mut |chosen| {
            seen += 1;
            if list {
                Choice::new(&dlx, chosen).print(session, "");
            }
            if Some(seen) == options.limit {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        (seen.into(), ended.err())
    } else {
        let tally = cover::count(&dlx.problem, options.shard, budget);
        (tally.count, tally.stop)
    };
    session.stats(&stats, started);
    Ok(Counted { count, complete: stop.is_none() && Some(seen) != options.limit, stop, stats })
}

/// The options of one solution, each with its number from 1, in the order of the input.
struct Choice<'a>(Vec<(u32, &'a str)>);

impl<'a> Choice<'a> {
    fn new(dlx: &Dlx<'a>, chosen: &[u32]) -> Choice<'a> {
        let option = |&option: &u32| (option + 1, dlx.options[option as usize]);
        let mut options: Vec<_> = chosen.iter().map(option).collect();
        options.sort_unstable();
        Choice(options)
    }

    fn json(&self) -> Json {
        let (numbers, lines): (Vec<_>, Vec<_>) = self.0.iter().copied().unzip();
        json!({"options": lines, "numbers": numbers})
    }

    fn print(&self, session: &mut Session, ending: &str) {
        session.begin_puzzle();
        match session.format {
            Format::Json => session.json(&json!({"solution": self.json()})),
            Format::Text => self.0.iter().for_each(|(_, line)| session.print(line)),
            _ => {
                let numbers: Vec<_> = self.0.iter().map(|(number, _)| number.to_string()).collect();
                session.print(numbers.join(" ") + ending);
            }
        }
    }
}
