//! Turns reports into the bytes of a format, and gathers what is said beside them.

use puz_base::source::{Diagnostic, Failure};
use puz_render::{self as render, Scene, Sheet, TextStyle, bare, json, printable};

use super::report::View;
use super::{Diagnostics, Outcome, Report};

/// What a puzzle or an answer is rendered as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Plain ASCII.
    Text,
    /// Text with box-drawing characters.
    Unicode,
    /// One line of JSON, as the command prints it.
    Json,
    /// A picture.
    Svg,
    /// The cells and nothing else, on one line.
    Line,
    /// The cells and nothing else, in rows.
    Rows,
    /// A picture, which is bytes and not text: `to_png` gives it.
    #[cfg(feature = "png")]
    Png,
    /// A page to print, which is bytes and not text: `to_pdf` gives it.
    #[cfg(feature = "pdf")]
    Pdf,
}

impl Format {
    pub(crate) fn is_picture(self) -> bool {
        !matches!(self, Format::Text | Format::Unicode | Format::Json | Format::Line | Format::Rows)
    }
}

/// What is said beside the results, as on standard error.
pub enum Aside {
    Remark(String),
    Diagnostics(Diagnostics),
}

pub struct Printer {
    /// Never `Unicode`, which is a style of `Text`.
    pub format: Format,
    pub style: TextStyle,
    pub results: Vec<u8>,
    pub asides: Vec<Aside>,
    /// Whether a result has been printed, from which the next must be set apart.
    has_begun: bool,
    /// The solutions that a count has listed, for the one picture at its end.
    pub(super) listed: Vec<Scene>,
    /// The puzzles of a book, which is bound when it has them all.
    #[cfg(feature = "pdf")]
    pub entries: Vec<std::sync::Arc<super::commands::Entry>>,
}

impl Printer {
    pub fn new(format: Format, mut style: TextStyle) -> Printer {
        style.unicode |= format == Format::Unicode;
        Printer {
            format: if format == Format::Unicode { Format::Text } else { format },
            style,
            results: Vec::new(),
            asides: Vec::new(),
            has_begun: false,
            listed: Vec::new(),
            #[cfg(feature = "pdf")]
            entries: Vec::new(),
        }
    }

    /// Prints a report, or why it can't be printed, and says how its puzzle fared.
    pub fn print(&mut self, report: &Report) -> Outcome {
        match self.try_print(report) {
            Ok(()) => report.outcome,
            Err(failure) => self.print(&report.undrawable(failure)),
        }
    }

    pub fn try_print(&mut self, report: &Report) -> Result<(), Failure> {
        self.asides.extend(report.stats.iter().cloned().map(Aside::Remark));
        let (view, finding) = (&report.view(self.format.is_picture()), &report.finding);
        match self.format {
            Format::Json => self.write(json::to_line(&view.json()?)),
            Format::Text | Format::Unicode => finding.print_text(view, self)?,
            Format::Line | Format::Rows => finding.print_bare(view, self)?,
            _ => finding.print_picture(view, self)?,
        }
        let diagnostics = report.warnings.iter().chain(&report.errors);
        self.asides.extend(diagnostics.cloned().map(Aside::Diagnostics));
        self.asides.extend(report.remarks.iter().cloned().map(Aside::Remark));
        Ok(())
    }

    /// The same for a report that no other follows, so that a listed solution is a picture too.
    pub fn print_alone(&mut self, report: &Report) -> Result<(), Failure> {
        self.try_print(report)?;
        let scenes = std::mem::take(&mut self.listed);
        if scenes.is_empty() { Ok(()) } else { self.draw(&Sheet { scenes, ..Sheet::default() }) }
    }

    /// Adds what another printer has printed.
    pub fn append(&mut self, mut other: Printer) {
        if other.has_begun {
            self.set_apart();
        }
        if self.results.is_empty() {
            self.results = other.results;
        } else {
            self.results.append(&mut other.results);
        }
        self.asides.append(&mut other.asides);
        #[cfg(feature = "pdf")]
        self.entries.append(&mut other.entries);
    }

    /// Adds to the results, byte for byte.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.results.extend_from_slice(bytes.as_ref());
    }

    /// Adds a line to the results, without the control characters of a user's text.
    pub fn line(&mut self, line: &str) {
        self.write(&*printable(line));
        self.write("\n");
    }

    pub(super) fn paragraph(&mut self, lines: &str) {
        self.set_apart();
        self.line(lines);
    }

    /// Leaves a blank line after the result before, in the formats that have one there.
    pub(super) fn set_apart(&mut self) {
        if matches!(self.format, Format::Text | Format::Rows)
            && std::mem::replace(&mut self.has_begun, true)
        {
            self.write("\n");
        }
    }

    pub(super) fn has_begun(&self) -> bool {
        self.has_begun
    }

    pub fn remark(&mut self, line: &str) {
        self.asides.push(Aside::Remark(line.into()));
    }

    /// Prints a sheet as a picture if that is the format, and otherwise as text.
    pub fn draw(&mut self, sheet: &Sheet) -> Result<(), Failure> {
        match self.format {
            Format::Svg => self.write(render::svg(sheet)),
            #[cfg(feature = "png")]
            Format::Png => self.write(render::png(sheet)?),
            #[cfg(feature = "pdf")]
            Format::Pdf => self.write(render::pdf(sheet)?),
            _ => {
                self.set_apart();
                self.write(render::text(sheet, self.style));
            }
        }
        Ok(())
    }

    /// How `line` or `rows` lays out the cells of a report's puzzle.
    pub(super) fn layout(&self, view: &View) -> bare::Layout {
        self.layout_of(view.report.spaced.unwrap_or_else(|| bare::is_spaced(view.puzzle())))
    }

    pub(super) fn layout_of(&self, spaced: bool) -> bare::Layout {
        if self.format == Format::Rows { bare::Layout::Rows { spaced } } else { bare::Layout::Line }
    }
}

pub fn one_picture() -> Diagnostic {
    Diagnostic::new("a picture holds one puzzle, and there are several")
        .hint("run the command once for each, or choose another format")
}
