//! Streams a list of sudokus through threads, and prints the results in input order.

use std::io::Read;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use puz_base::source::Diagnostic;
use puz_base::stack;
use puz_formats::Decoder;
use puz_formats::sudoku::{Grid, Reader};

use super::{Dealer, Opened, unreadable};
use crate::app::{self, Job, List, ListWorker, Report};
use crate::cli::Session;
use crate::cli::output::Results;

/// A batch grows until it takes this long, so that locks and writes cost little and results flow.
const BATCH_TIME: Duration = Duration::from_millis(4);
const BATCH_GRIDS: usize = 1024;
/// How many finished batches may wait for a slow one before them.
const BATCHES_AHEAD: usize = 256;

pub(super) fn run(
    session: &mut Session,
    job: &Job,
    Opened { name, text, is_stream, .. }: Opened,
    dealer: &mut Dealer,
    is_last: bool,
) -> Result<(), Diagnostic> {
    let (is_picture, before) = (session.format().is_picture(), dealer.dealt);
    let reader = Reader::new(text);
    let mut source = Source { reader, name: &name, dealer, is_stream, batches: 0, ended: false };
    let mut first = Batch::default();
    source.fill(&mut first, 1);
    // The writer of a pipe may wait for this answer, so there is no looking ahead for a second grid.
    if is_picture || !is_stream {
        source.add(&mut first);
    }
    if is_picture && first.length > 1 {
        return Err(app::one_picture());
    }
    if first.length == 1 && (is_picture || source.dealer.dealt == before + 1) {
        let list = List::new(job.clone(), &name);
        session.work(job.request.unit(), &mut |session| {
            session.watch_over(&|stop| job.stopped(&name, stop), is_last && !is_stream);
            let _ = match &first.entries[0] {
                Entry::Grid(grid) => list.run_alone(grid, &mut |report| session.emit(&report)),
                Entry::Bad(report) => session.emit(report),
            };
        });
        if job.options.control.is_cancelled() {
            return Ok(());
        }
        source.batches = 0;
        source.fill(&mut first, 1);
    }
    if first.length > 0 {
        let list = List::new(job.shared_by(job.options.threads), &name);
        session.work("puzzles", &mut |session| {
            session.watch_over(&|stop| job.stopped(&name, stop), false);
            stream(session, &list, &mut source, std::mem::take(&mut first));
        });
    }
    Ok(())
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
    Bad(Box<Report>),
}

struct Source<'a> {
    reader: Reader<Decoder<Box<dyn Read + Send>>>,
    name: &'a str,
    dealer: &'a mut Dealer,
    is_stream: bool,
    batches: usize,
    ended: bool,
}

impl Source<'_> {
    /// Of a pipe, it takes only what has arrived, so that no answer waits for later lines.
    fn fill(&mut self, batch: &mut Batch, wanted: usize) {
        (batch.number, batch.length) = (self.batches, 0);
        self.batches += 1;
        while batch.length < wanted && !self.ended {
            if self.is_stream && batch.length > 0 && !self.reader.is_ready() {
                break;
            }
            self.step(batch);
        }
    }

    /// Adds one entry, unless the list ends first.
    fn add(&mut self, batch: &mut Batch) {
        let length = batch.length;
        while batch.length == length && !self.ended {
            self.step(batch);
        }
    }

    /// Reads one entry, and adds it if it falls to this shard.
    fn step(&mut self, batch: &mut Batch) {
        let read = self.reader.read();
        self.ended = !matches!(read, Ok(Some(_)));
        if !self.ended && !self.dealer.deal() {
            return;
        }
        let entry = match (read, batch.entries.get_mut(batch.length)) {
            (Ok(None), _) => return,
            (Ok(Some(Ok(grid))), Some(Entry::Grid(old))) => {
                copy(grid, old);
                batch.length += 1;
                return;
            }
            (Ok(Some(Ok(grid))), _) => Entry::Grid(grid.clone()),
            (Ok(Some(Err(line))), _) => Entry::Bad(Report::bad_line(self.name, line).into()),
            (Err(error), _) => Entry::Bad(Report::refusal(unreadable(self.name, &error)).into()),
        };
        batch.entries.truncate(batch.length);
        batch.entries.push(entry);
        batch.length += 1;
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
    /// Each with its number.
    waiting: Vec<(usize, Results)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stream(session: &mut Session, list: &List, source: &mut Source, first: Batch) {
    let (threads, control) = (session.options.threads, session.options.control.clone());
    let model = session.results.fork();
    let source = Mutex::new(source);
    let sink = Mutex::new(Sink { session, next: 0, waiting: Vec::new() });
    let moved_on = Condvar::new();
    let deliver = |number, results| {
        let mut guard = lock(&sink);
        let sink = &mut *guard;
        sink.waiting.push((number, results));
        while let Some(at) = sink.waiting.iter().position(|batch| batch.0 == sink.next) {
            sink.session.results.append(sink.waiting.swap_remove(at).1);
            sink.session.flush();
            sink.next += 1;
        }
        moved_on.notify_all();
        drop(moved_on.wait_while(guard, |sink| sink.waiting.len() > BATCHES_AHEAD));
    };
    let work = |mut batch: Batch| {
        let (mut worker, mut wanted) = (list.worker(), 1);
        loop {
            if batch.length == 0 {
                lock(&source).fill(&mut batch, wanted);
            }
            if batch.length == 0 {
                return;
            }
            let (started, mut results) = (Instant::now(), model.fork());
            let entries = batch.entries[..batch.length].iter();
            for entry in entries.take_while(|_| !control.is_cancelled()) {
                answer(&mut worker, entry, &mut results);
            }
            control.advance(batch.length as u64);
            let quick = started.elapsed() < BATCH_TIME;
            wanted = if quick { wanted * 2 } else { wanted / 2 }.clamp(1, BATCH_GRIDS);
            deliver(batch.number, results);
            batch.length = 0;
            if control.is_cancelled() {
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

fn answer(worker: &mut ListWorker, entry: &Entry, results: &mut Results) {
    let _ = match entry {
        Entry::Grid(grid) => match worker.print(grid, &mut results.printer) {
            Some(outcome) => return results.tally.record(outcome),
            None => worker.run(grid, &mut |report| results.add(&report)),
        },
        Entry::Bad(report) => results.add(report),
    };
}
