//! Streams a list of sudokus through threads, and prints the results in input order.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::input::{self, Opened, Task};
use super::{Session, Status};
use crate::budget::Budget;
use crate::engine::Shard;
use crate::formats::sudoku::{BadLine, Grid, Reader};
use crate::puzzle::Puzzle;
use crate::source::Diagnostic;
use crate::stack;
use crate::tools::list::{LineSolver, Template};
use crate::tools::solve;

/// Prints a grid's result from its first solution. Gives nothing, and prints nothing, if that
/// doesn't tell enough.
pub type Bulk = fn(&mut Session, &Answer) -> Option<Status>;

pub struct Answer<'a> {
    /// The input's name.
    pub list: &'a str,
    pub grid: &'a Grid,
    /// The name of the layer that the cells fill.
    pub layer: &'a str,
    pub status: solve::Status,
    pub cells: Option<&'a [u8]>,
}

/// A batch grows until it takes this long, so that locks and writes cost little and results flow.
const BATCH_TIME: Duration = Duration::from_millis(4);
const BATCH_GRIDS: usize = 1024;
/// How many finished batches may wait for a slow one before them.
const BATCHES_AHEAD: usize = 256;
const LARGEST_SIZE: usize = 64;

/// `position` counts the puzzles of all inputs, which the shards share out.
pub fn run(
    session: &mut Session,
    opened: Opened,
    shard: Shard,
    position: &mut usize,
    task: &dyn Task,
) {
    let Opened { name, text, .. } = opened;
    let mut source = Source {
        reader: Reader::new(text),
        name: &name,
        shard,
        position: *position,
        batches: 0,
        ended: false,
    };
    let mut first = Batch::default();
    source.fill(&mut first, 2);
    let list = List {
        name: &name,
        task,
        bulk: task
            .bulk(session)
            .filter(|_| source.position > *position + 1 && !session.flags.stats),
        templates: [const { OnceLock::new() }; LARGEST_SIZE + 1],
    };
    if first.length < 2 {
        session.work(task.unit(), |session| list.answer(session, &first, &mut Vec::new()));
    } else if session.format.is_picture() {
        session.refuse(input::one_picture());
    } else {
        session.work("puzzles", |session| list.stream(session, &mut source, first));
    }
    *position = source.position;
}

/// Some puzzles in a row. The grids are used again, so that reading allocates nothing.
#[derive(Default)]
struct Batch {
    number: usize,
    entries: Vec<Entry>,
    length: usize,
}

enum Entry {
    Grid(Grid),
    Bad(BadLine),
    Unreadable(Diagnostic),
}

struct Source<'a, R> {
    reader: Reader<R>,
    name: &'a str,
    shard: Shard,
    position: usize,
    batches: usize,
    ended: bool,
}

impl<R: BufRead> Source<'_, R> {
    fn fill(&mut self, batch: &mut Batch, wanted: usize) {
        (batch.number, batch.length) = (self.batches, 0);
        self.batches += 1;
        while batch.length < wanted && !self.ended {
            let read = self.reader.read();
            self.ended = !matches!(read, Ok(Some(_)));
            if !self.ended {
                self.position += 1;
                if !self.shard.owns(self.position - 1) {
                    continue;
                }
            }
            let entry = match (read, batch.entries.get_mut(batch.length)) {
                (Ok(None), _) => break,
                (Ok(Some(Ok(grid))), Some(Entry::Grid(old))) => {
                    copy(grid, old);
                    batch.length += 1;
                    continue;
                }
                (Ok(Some(Ok(grid))), _) => Entry::Grid(grid.clone()),
                (Ok(Some(Err(line))), _) => Entry::Bad(line),
                (Err(error), _) => Entry::Unreadable(input::unreadable(self.name, &error)),
            };
            batch.entries.truncate(batch.length);
            batch.entries.push(entry);
            batch.length += 1;
        }
    }
}

/// Keeps the buffers of `copy`, as a derived `clone_from` would not.
fn copy(grid: &Grid, copy: &mut Grid) {
    let (mut cells, mut candidates) =
        (std::mem::take(&mut copy.cells), std::mem::take(&mut copy.candidates));
    cells.clone_from(&grid.cells);
    candidates.clone_from(&grid.candidates);
    *copy = Grid { cells, candidates, ..*grid };
}

/// The batches that are done, on their way out.
struct Sink<'a> {
    session: &'a mut Session,
    next: usize,
    waiting: BTreeMap<usize, Session>,
}

struct List<'a> {
    name: &'a str,
    task: &'a dyn Task,
    bulk: Option<Bulk>,
    /// By the size of the grid, each with the name of its layer.
    templates: [OnceLock<Option<(Template, String)>>; LARGEST_SIZE + 1],
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl List<'_> {
    fn stream(
        &self,
        session: &mut Session,
        source: &mut Source<impl BufRead + Send>,
        first: Batch,
    ) {
        let (threads, progress) = (session.budget().threads, session.budget());
        let model = session.fork(threads);
        let source = Mutex::new(source);
        let sink = Mutex::new(Sink { session, next: 0, waiting: BTreeMap::new() });
        let moved_on = Condvar::new();
        let deliver = |number, results| {
            let mut guard = lock(&sink);
            let sink = &mut *guard;
            sink.waiting.insert(number, results);
            while let Some(results) = sink.waiting.remove(&sink.next) {
                sink.session.absorb(results);
                sink.next += 1;
            }
            moved_on.notify_all();
            drop(moved_on.wait_while(guard, |sink| sink.waiting.len() > BATCHES_AHEAD));
        };
        let work = |mut batch: Batch| {
            let (mut solvers, mut wanted) = (Vec::new(), 1);
            loop {
                if batch.length == 0 {
                    lock(&source).fill(&mut batch, wanted);
                }
                if batch.length == 0 {
                    return;
                }
                let (started, mut results) = (Instant::now(), model.fork(1));
                self.answer(&mut results, &batch, &mut solvers);
                progress.advance(batch.length as u64);
                let quick = started.elapsed() < BATCH_TIME;
                wanted = if quick { wanted * 2 } else { wanted / 2 }.clamp(1, BATCH_GRIDS);
                deliver(batch.number, results);
                batch.length = 0;
                if model.is_halted() {
                    return;
                }
            }
        };
        thread::scope(|scope| {
            for _ in 1..threads {
                // With fewer threads than asked for, the others do the work.
                let builder = thread::Builder::new().stack_size(stack::BYTES);
                let _ = builder.spawn_scoped(scope, || work(Batch::default()));
            }
            work(first);
        });
    }

    fn answer<'s>(
        &'s self,
        session: &mut Session,
        batch: &Batch,
        solvers: &mut Vec<(usize, LineSolver<'s>)>,
    ) {
        let mut budget = session.budget();
        for entry in &batch.entries[..batch.length] {
            if session.is_halted() {
                return;
            }
            match entry {
                Entry::Grid(grid) => {
                    if session.flags.timeout.is_some() {
                        budget = session.budget();
                    }
                    match self.answer_in_bulk(session, grid, solvers, &budget) {
                        Some(status) => session.record(status),
                        None => {
                            let name = format!("{}:{}", self.name, grid.line);
                            session.spaced = Some(grid.spaced);
                            self.task.text(session, &name, to_puz(session, grid), &budget);
                            session.spaced = None;
                        }
                    }
                }
                Entry::Bad(BadLine { line, text, diagnostic }) => {
                    let sources = input::lone_source(self.name, text.clone());
                    session.reject(
                        &sources,
                        std::slice::from_ref(diagnostic),
                        line.saturating_sub(1),
                    );
                }
                Entry::Unreadable(diagnostic) => session.refuse(diagnostic.clone()),
            }
        }
    }

    fn answer_in_bulk<'s>(
        &'s self,
        session: &mut Session,
        grid: &Grid,
        solvers: &mut Vec<(usize, LineSolver<'s>)>,
        budget: &Budget,
    ) -> Option<Status> {
        let print = self.bulk.filter(|_| grid.candidates.is_empty())?;
        let template = self.templates.get(grid.size)?.get_or_init(|| template(session, grid));
        let (template, layer) = template.as_ref()?;
        if !solvers.iter().any(|(size, _)| *size == grid.size) {
            solvers.push((grid.size, template.solver()));
        }
        let (_, solver) = solvers.iter_mut().find(|(size, _)| *size == grid.size)?;
        let (status, cells) = solver.solve(&grid.cells, budget);
        print(session, &Answer { list: self.name, grid, layer, status, cells })
    }
}

/// A grid under the rules of `--rules`.
fn to_puz(session: &Session, grid: &Grid) -> String {
    match &session.flags.rules {
        Some(statement) => grid.to_puz().replacen("use sudoku", statement, 1),
        None => grid.to_puz(),
    }
}

/// The rules of grids as large as this one. Whatever is wrong with them is reported for each grid.
fn template(session: &Session, grid: &Grid) -> Option<(Template, String)> {
    let blank = Grid { cells: vec![0; grid.cells.len()], ..grid.clone() };
    let budget = session.budget();
    let puzzle =
        Puzzle::load("", to_puz(session, &blank), &*session.disk, &session.flags.sets, &budget)
            .ok()?;
    let template = Template::new(&puzzle, &session.flags.solve_options(), &budget)
        .ok()?
        .filter(|_| puzzle.program.reports.is_empty())?;
    Some((template, puzzle.program.layers.iter().find(|layer| layer.in_answer)?.name.clone()))
}
