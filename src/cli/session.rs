//! One run of a subcommand: what it prints, what it may spend, and how it has fared.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::files::{self, Disk};
use super::flags::{Flags, Format};
use super::output::Output;
use super::progress::Progress;
use super::status::{Status, Tally};
use super::{interrupt, report};
use crate::budget::Budget;
use crate::lower::Stats;
use crate::puzzle::Puzzle;
use crate::render::{self, Sheet, TextStyle, bare, json, printable};
use crate::source::{Diagnostic, Failure, Sources};

/// Results are passed on once this many bytes have gathered.
const BUFFER_BYTES: usize = 32 << 10;

pub struct Session {
    pub flags: Arc<Flags>,
    pub format: Format,
    pub disk: Arc<Disk>,
    /// Whether the input had spaces between its cells, where its `.puz` text doesn't tell.
    pub spaced: Option<bool>,
    style: TextStyle,
    budget: Budget,
    /// Set when there is no point in going on, as when nobody reads the output.
    halt: Arc<AtomicBool>,
    results: Vec<u8>,
    /// Whether a puzzle's result has been printed, from which the next must be set apart.
    begun: bool,
    /// What a fork has for standard error.
    remarks: String,
    /// A fork has none, and keeps what it prints.
    output: Option<Output>,
    write_error: Option<io::Error>,
    progress: Option<Progress>,
    pub tally: Tally,
}

impl Session {
    pub fn new(flags: Flags) -> Session {
        let halt = Arc::<AtomicBool>::default();
        let mut budget = Budget::default().until(halt.clone()).until(interrupt::switch());
        budget.memory = flags.memory.unwrap_or(budget.memory);
        let threads = flags.threads.or_else(|| std::thread::available_parallelism().ok());
        budget.threads = threads.map_or(1, NonZeroUsize::get);
        let colour = match flags.output {
            Some(_) => flags.color == clap::ColorChoice::Always,
            None => flags.colours(&io::stdout()),
        };
        Session {
            format: flags.format(),
            disk: Arc::default(),
            spaced: None,
            style: TextStyle { unicode: flags.unicode, colour },
            budget,
            halt,
            results: Vec::new(),
            begun: false,
            remarks: String::new(),
            output: Some(Output::new(flags.output.clone())),
            write_error: None,
            progress: None,
            tally: Tally::default(),
            flags: Arc::new(flags),
        }
    }

    /// A session for one of `share` threads, which holds what it prints until it is absorbed.
    pub fn fork(&self, share: usize) -> Session {
        let mut budget = self.budget.clone();
        budget.threads = (budget.threads / share).max(1);
        budget.memory /= share;
        Session {
            flags: self.flags.clone(),
            disk: self.disk.clone(),
            budget,
            halt: self.halt.clone(),
            results: Vec::new(),
            begun: false,
            remarks: String::new(),
            output: None,
            write_error: None,
            progress: None,
            tally: Tally::default(),
            ..*self
        }
    }

    pub fn absorb(&mut self, fork: Session) {
        if fork.begun {
            self.begin_puzzle();
        }
        self.write(&fork.results);
        self.flush();
        self.tell(&fork.remarks);
        self.tally.add(fork.tally);
    }

    /// The switch that abandons this session's work.
    pub fn halt(&self) -> Arc<AtomicBool> {
        self.halt.clone()
    }

    pub fn is_halted(&self) -> bool {
        self.budget.check().is_err()
    }

    /// Whether Ctrl-C was pressed, or the results can't be written.
    pub fn is_over(&self) -> bool {
        interrupt::was_pressed() || self.write_error.is_some()
    }

    /// What one puzzle may spend, from now.
    pub fn budget(&self) -> Budget {
        match self.flags.timeout {
            Some(time) => self.budget.within(time),
            None => self.budget.clone(),
        }
    }

    /// The same without the clock.
    pub fn untimed_budget(&self) -> Budget {
        self.budget.clone()
    }

    /// What printing a result may spend. It starts afresh, so that what was found is still printed
    /// when the time has run out or Ctrl-C was pressed.
    pub fn printing_budget(&self) -> Budget {
        let time = self.flags.timeout.map(|time| time.max(Duration::from_secs(1)));
        Budget::default().within(time.unwrap_or(Duration::MAX))
    }

    /// Does work that may take long. A terminal shows its progress, counted in `unit`, and Ctrl-C
    /// stops its budget rather than the process.
    pub fn work<T>(&mut self, unit: &'static str, work: impl FnOnce(&mut Session) -> T) -> T {
        if self.output.is_none() || self.progress.is_some() {
            return work(self);
        }
        self.progress = io::stderr().is_terminal().then(|| Progress::start(&self.budget, unit));
        let result = interrupt::gently(|| work(self));
        self.progress = None;
        self.flush();
        result
    }

    /// Leaves the file of `-o` to the subcommand, and sends results to standard output.
    pub fn leave_output_file(&mut self) {
        self.output = Some(Output::Standard);
    }

    /// Notes how one puzzle, or the whole command, fared.
    pub fn record(&mut self, status: Status) {
        self.tally.record(status);
    }

    /// Adds to the results, byte for byte.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.results.extend_from_slice(bytes.as_ref());
        if self.results.len() >= BUFFER_BYTES {
            self.flush();
        }
    }

    /// The results that are still to be passed on, to be added to in place.
    pub fn buffer(&mut self) -> &mut Vec<u8> {
        &mut self.results
    }

    /// Leaves a blank line after the puzzle before, in the formats that have one there.
    pub fn begin_puzzle(&mut self) {
        if matches!(self.format, Format::Text | Format::Rows)
            && std::mem::replace(&mut self.begun, true)
        {
            self.write("\n");
        }
    }

    /// How `line` or `rows` lays out this puzzle's cells.
    pub fn layout(&self, puzzle: &Puzzle) -> bare::Layout {
        match self.format {
            Format::Rows => bare::Layout::Rows {
                spaced: self.spaced.unwrap_or_else(|| bare::is_spaced(puzzle)),
            },
            _ => bare::Layout::Line,
        }
    }

    /// Adds a line to the results, without the control characters of a user's text.
    pub fn print(&mut self, line: impl Display) {
        self.write(&*printable(&line.to_string()));
        self.write("\n");
    }

    pub fn json(&mut self, value: &serde_json::Value) {
        self.write(json::to_line(value));
    }

    /// Prints a sheet as a picture if that is the format, and otherwise as text.
    pub fn draw(&mut self, sheet: &Sheet) -> Result<(), Diagnostic> {
        match self.format {
            Format::Svg => self.write(render::svg(sheet)),
            Format::Png if self.flags.output.is_none() && io::stdout().is_terminal() => {
                let refusal = Diagnostic::new("a PNG can't be shown on a terminal");
                return Err(refusal.hint("write it to a file: `-o board.png`"));
            }
            Format::Png => self.write(render::png(sheet)?),
            _ => {
                self.begin_puzzle();
                self.write(render::text(sheet, self.style));
            }
        }
        Ok(())
    }

    /// Passes on the results so far.
    pub fn flush(&mut self) {
        let Some(output) = self.output.as_mut().filter(|_| !self.results.is_empty()) else {
            return;
        };
        if self.write_error.is_none() {
            let write = || output.write(&self.results);
            self.write_error = Progress::aside(self.progress.as_ref(), write).err();
            self.halt.fetch_or(self.write_error.is_some(), Ordering::Relaxed);
        }
        self.results.clear();
    }

    /// Passes on the results so far, if someone is looking.
    pub fn flush_to_terminal(&mut self) {
        if self.progress.is_some() {
            self.flush();
        }
    }

    /// Says a line on standard error.
    pub fn remark(&mut self, line: impl Display) {
        // Work that was dropped because nobody reads its results has nothing true to say.
        if self.write_error.is_none() {
            self.tell(&format!("{}\n", printable(&line.to_string())));
        }
    }

    fn tell(&mut self, text: &str) {
        if self.output.is_none() {
            self.remarks += text;
        } else if !text.is_empty() {
            self.flush();
            // There is nowhere left to report a failure of standard error.
            let _ =
                Progress::aside(self.progress.as_ref(), || io::stderr().write_all(text.as_bytes()));
        }
    }

    /// Shows diagnostics on standard error, whatever the format. A source's text may begin at a
    /// later line of its file.
    pub fn diagnose(
        &mut self,
        kind: report::Kind,
        sources: &Sources,
        diagnostics: &[Diagnostic],
        lines_before: usize,
    ) {
        let style = TextStyle { colour: self.flags.colours(&io::stderr()), ..self.style };
        self.tell(&report::render(kind, sources, diagnostics, lines_before, style));
    }

    pub fn warn(&mut self, sources: &Sources, warnings: &[Diagnostic]) {
        self.diagnose(report::Kind::Warning, sources, warnings, 0);
    }

    /// Reports and records why a puzzle has no result.
    pub fn fail(&mut self, sources: &Sources, failure: impl Into<Failure>) {
        match failure.into() {
            Failure::Invalid(diagnostics) => self.reject(sources, &diagnostics, 0),
            Failure::Stopped(stop) => {
                match self.format {
                    Format::Json => self.json(&json::stopped(stop)),
                    Format::Line | Format::Rows => self.print_word("timeout"),
                    _ => self.remark(format_args!("{}.", render::stop_words(stop))),
                }
                self.record(stop.into());
            }
        }
    }

    pub fn reject(&mut self, sources: &Sources, diagnostics: &[Diagnostic], lines_before: usize) {
        match self.format {
            Format::Json => self.json(&json::error(sources, diagnostics, lines_before)),
            Format::Line | Format::Rows => self.print_word("error"),
            _ => {}
        }
        self.diagnose(report::Kind::Error, sources, diagnostics, lines_before);
        self.record(Status::Bad);
    }

    fn print_word(&mut self, word: &str) {
        self.begin_puzzle();
        self.print(word);
    }

    /// Reports and records an error that lies in no source.
    pub fn refuse(&mut self, diagnostic: Diagnostic) {
        self.reject(&Sources::default(), &[diagnostic], 0);
    }

    /// Says how an engine went about it, if `--stats` asks.
    pub fn stats(&mut self, stats: &Stats, started: Instant) {
        if !self.flags.stats {
            return;
        }
        let because = if stats.reason.is_empty() { "" } else { ", because " };
        self.remark(format_args!("engine: {}{because}{}", stats.engine.name(), stats.reason));
        for (name, size) in &stats.sizes {
            self.remark(format_args!("{name}: {size}"));
        }
        for sentence in &stats.unencoded {
            self.remark(format_args!("checked but not propagated: \"{sentence}\""));
        }
        self.remark(format_args!("time: {:.1?}", started.elapsed()));
    }

    /// Ends the output. A file is replaced only if some puzzle was done, or else made only if some
    /// input was good.
    pub fn finish(&mut self) -> Status {
        self.flush();
        let Some(output) = &mut self.output else { return self.tally.worst() };
        let name = output.name().to_owned();
        let interrupted = self.budget.check().is_err();
        let worth_keeping = match self.tally.best() {
            Status::Done => !interrupted,
            Status::Failed | Status::Exhausted => !interrupted && !name.is_file(),
            Status::Bad | Status::Interrupted => false,
        };
        let spared = matches!(output, Output::File { .. }) && !worth_keeping;
        self.write_error = match self.write_error.take() {
            Some(error) => Some(error),
            None if worth_keeping => output.commit().err(),
            None if self.format.is_picture() => None,
            None => output.divert().err(),
        };
        match &self.write_error {
            Some(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            Some(error) => {
                let diagnostic = Diagnostic::new(files::cannot("write", &name, error));
                self.diagnose(report::Kind::Error, &Sources::default(), &[diagnostic], 0);
                return Status::Bad;
            }
            None if spared && name.is_file() => {
                self.remark(format_args!("{} is left as it was.", name.display()));
            }
            None => {}
        }
        if interrupt::was_pressed() { Status::Interrupted } else { self.tally.worst() }
    }
}
