//! One run of a subcommand: where its reports go, and how it has fared.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use puz_base::budget::Stop;
use puz_base::source::Diagnostic;
use puz_render::{TextStyle, printable};

use super::Flags;
use super::files::{self, Disk};
use super::limits::interrupt;
use super::limits::watchdog::{self, LastWords};
use super::output::{Output, Progress, Results, Tally, diagnostics};
use crate::app::{Aside, Diagnostics, Format, Options, Outcome, Printer, Report, Severity};

/// Listed solutions are passed on once this many bytes have gathered.
const BUFFER_BYTES: usize = 32 << 10;
/// What work may allocate, beyond a share of its limit, on the way to its next look at the budget.
const HEAP_SLACK: usize = 16 << 20;

pub struct Session {
    pub flags: Flags,
    /// Its control is cancelled when there is no point in going on, as when nobody reads the output.
    pub options: Options,
    pub disk: Arc<Disk>,
    pub results: Results,
    output: Output,
    write_error: Option<io::Error>,
    progress: Option<Progress>,
}

impl Session {
    pub fn new(flags: Flags) -> Session {
        let mut options = flags.options();
        options.control = options.control.until(interrupt::switch());
        let colour = match flags.output_file() {
            Some(_) => flags.color == clap::ColorChoice::Always,
            None => flags.colours(&io::stdout()),
        };
        let style = TextStyle { unicode: flags.unicode, colour };
        Session {
            options,
            disk: Arc::new(Disk::new(flags.output_file(), None)),
            results: Results::new(Printer::new(flags.format(), style)),
            output: Output::new(flags.output_file()),
            write_error: None,
            progress: None,
            flags,
        }
    }

    pub fn printer(&mut self) -> &mut Printer {
        &mut self.results.printer
    }

    pub fn format(&self) -> Format {
        self.results.printer.format
    }

    pub fn tally(&self) -> Tally {
        self.results.tally
    }

    /// Whether Ctrl-C was pressed, or the results can't be written.
    pub fn is_over(&self) -> bool {
        interrupt::was_pressed() || self.write_error.is_some()
    }

    /// Says whether the results can go where they should, and reports why if not. `extensions` are
    /// those of what the subcommand prints as text.
    pub fn admit(&mut self, extensions: &[&str], inputs: &[PathBuf]) -> bool {
        self.examine_output(extensions, inputs).map_err(|refusal| self.refuse(refusal)).is_ok()
    }

    /// The same, for a subcommand that draws nothing.
    pub fn admit_text(&mut self, extensions: &[&str], inputs: &[PathBuf]) -> bool {
        if self.format().is_picture() {
            self.refuse(Diagnostic::new("this command writes text, and no picture"));
            return false;
        }
        self.admit(extensions, inputs)
    }

    fn examine_output(&self, extensions: &[&str], inputs: &[PathBuf]) -> Result<(), Diagnostic> {
        let Some(path) = self.flags.output_file() else {
            if matches!(self.format(), Format::Png | Format::Pdf) && io::stdout().is_terminal() {
                let refusal = Diagnostic::new("this format can't be shown on a terminal");
                return Err(refusal.hint("write it to a file: `-o board.png` or `-o board.pdf`"));
            }
            return Ok(());
        };
        if inputs.iter().any(|input| self.disk.is_output(input)) {
            let message = format!("the results would replace the input {}", path.display());
            return Err(Diagnostic::new(message).hint("give `-o` another file"));
        }
        self.flags.admit_extension(extensions)?;
        files::ensure_writable(path)
            .map_err(|it| Diagnostic::new(files::cannot("write", path, &it)))
    }

    /// Leaves the file of `-o` to the subcommand, and sends results to standard output.
    pub fn leave_output_file(&mut self) {
        self.output = Output::Standard;
    }

    /// Does work that may take long. A terminal shows its progress, counted in `unit`, and Ctrl-C
    /// stops its budget rather than the process.
    pub fn work(&mut self, unit: &'static str, work: &mut dyn FnMut(&mut Session)) {
        let control = &self.options.control;
        self.progress = io::stderr().is_terminal().then(|| Progress::start(control, unit));
        interrupt::gently(|| work(self));
        watchdog::disarm();
        self.progress = None;
        self.flush();
    }

    /// Has the watchdog report on an input if its work ignores the limits. That ends the process,
    /// so it is more patient unless this puzzle `is_last` and no result would be lost.
    pub fn watch_over(&self, stopped: &dyn Fn(Stop) -> Report, is_last: bool) {
        let fate = self.fate_of_file();
        let say = |stop| {
            let mut printer = self.results.fork().printer;
            printer.print(&stopped(stop));
            // The progress line may be on the screen.
            let erase = if self.progress.is_some() { "\r\x1b[K" } else { "" };
            let mut remarks = erase.to_string() + &self.words(&printer.asides);
            if !is_last {
                remarks += "The command ends here, and nothing after this was done.\n";
            }
            remarks.extend(fate.iter().map(|fate| format!("{}.\n", printable(fate))));
            LastWords { stop, results: printer.results, remarks }
        };
        let holds_results = self.flags.output_file().is_some() && self.tally().all() > 0;
        let is_strict = is_last && !holds_results && !self.flags.watch;
        let (timeout, heap) =
            (self.options.timeout.filter(|_| is_strict), self.options.heap_limit());
        // A vector that doubles can take the heap from within its limit to twice that, untouched.
        let leeway = if is_strict { heap / 4 } else { heap };
        watchdog::arm(
            [Stop::Time, Stop::Memory, Stop::Interrupted].map(say).into(),
            heap.saturating_add(leeway).saturating_add(HEAP_SLACK),
            timeout.map(|timeout| timeout.saturating_add(self.options.grace() * 5 / 4)),
        );
    }

    /// Prints a report and notes how its puzzle fared. Breaks if more would be of no use.
    pub fn emit(&mut self, report: &Report) -> ControlFlow<()> {
        let flow = self.results.add(report);
        if !report.is_listed {
            // The puzzle has its result, however long it takes to free its memory.
            watchdog::clear_alarm();
        }
        let is_watched = self.progress.is_some();
        if !report.is_listed || is_watched || self.results.printer.results.len() >= BUFFER_BYTES {
            self.flush();
        }
        if self.write_error.is_some() { ControlFlow::Break(()) } else { flow }
    }

    pub fn report(&mut self, report: &Report) {
        let _ = self.emit(report);
    }

    /// Reports and records an error that lies in no source.
    pub fn refuse(&mut self, diagnostic: Diagnostic) {
        self.report(&Report::refusal(diagnostic));
    }

    /// Notes how something fared that has no report.
    pub fn record(&mut self, outcome: Outcome) {
        self.results.tally.record(outcome);
    }

    /// Says a line on standard error.
    pub fn remark(&mut self, line: &str) {
        self.printer().remark(line);
        self.flush();
    }

    /// Passes on the results so far, and then what was said beside them.
    pub fn flush(&mut self) {
        let (printer, output) = (&mut self.results.printer, &mut self.output);
        if self.write_error.is_none() && !printer.results.is_empty() {
            let write = || watchdog::while_writing(|| output.write(&printer.results));
            self.write_error = Progress::aside(self.progress.as_ref(), write).err();
        }
        printer.results.clear();
        let asides = std::mem::take(&mut printer.asides);
        match self.write_error {
            // Work that was dropped because nobody reads its results has nothing true to say.
            Some(_) => self.options.control.cancel(),
            None => self.tell(&asides),
        }
    }

    fn tell(&self, asides: &[Aside]) {
        if !asides.is_empty() {
            let text = self.words(asides);
            let write = || watchdog::while_writing(|| io::stderr().write_all(text.as_bytes()));
            // There is nowhere left to report a failure of standard error.
            let _ = Progress::aside(self.progress.as_ref(), write);
        }
    }

    fn words(&self, asides: &[Aside]) -> String {
        let words = |aside: &Aside| match aside {
            Aside::Remark(line) => format!("{}\n", printable(line)),
            Aside::Diagnostics(diagnostics) => {
                let colour = self.flags.colours(&io::stderr());
                diagnostics::render(diagnostics, TextStyle { unicode: self.flags.unicode, colour })
            }
        };
        asides.iter().map(words).collect()
    }

    /// Whether the results should take the place of the file of `-o`, or be made into it.
    fn is_worth_keeping(&mut self) -> bool {
        let is_cut_short = self.options.control.is_cancelled() || self.disk.is_output_needed();
        !is_cut_short
            && match self.tally().best() {
                Outcome::Done => !(self.format().is_picture() && self.output.is_empty_file()),
                Outcome::Bad | Outcome::Interrupted => false,
                _ => !self.output.name().is_file() && !self.output.is_empty_file(),
            }
    }

    /// What is true of the file of `-o` if the results don't go there.
    fn fate_of_file(&self) -> Option<String> {
        let Output::File { path, .. } = &self.output else { return None };
        let fate = if path.is_file() { "is left as it was" } else { "was not written" };
        Some(format!("{} {fate}", path.display()))
    }

    /// Ends the output, and says how the whole run fared.
    pub fn finish(&mut self) -> Outcome {
        watchdog::disarm();
        self.flush();
        let name = self.output.name().to_owned();
        if let Some(fate) = self.fate_of_file().filter(|_| self.write_error.is_none()) {
            let is_diverted = !self.output.is_empty_file() && !self.format().is_picture();
            if self.is_worth_keeping() {
                self.write_error = self.output.commit().err();
            } else {
                self.write_error = is_diverted.then(|| self.output.divert().err()).flatten();
                let instead =
                    if is_diverted { ", and the results went to standard output" } else { "" };
                if name.is_file() || self.tally().best() != Outcome::Bad {
                    self.remark(&format!("{fate}{instead}."));
                }
            }
        }
        match &self.write_error {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                let list = vec![Diagnostic::new(files::cannot("write", &name, error))];
                let errors = Diagnostics::new(Severity::Error, &Default::default(), list);
                self.tell(&[Aside::Diagnostics(errors)]);
                Outcome::Bad
            }
            _ if interrupt::was_pressed() => Outcome::Interrupted,
            _ => self.tally().worst(),
        }
    }
}
