//! Diagnostics as miette draws them, from excerpts that are safe to show on a terminal.

use std::fmt;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, Severity,
    SourceCode, SourceSpan, SpanContents, ThemeCharacters, ThemeStyles,
};
use puz_base::limits::ERRORS_SHOWN;
use puz_base::source::{Diagnostic, FileId, Sources, Span};
use puz_render::{TextStyle, printable};

use crate::app::{self, Diagnostics};

/// A longer line is cut down to what lies around its labels.
const LINE_CHARACTERS: usize = 160;
const MESSAGE_CHARACTERS: usize = 600;
const LABELS_SHOWN: usize = 40;

pub fn render(diagnostics: &Diagnostics, style: TextStyle) -> String {
    let &Diagnostics { severity, ref sources, list: ref diagnostics, lines_before } = diagnostics;
    let characters =
        if style.unicode { ThemeCharacters::unicode() } else { ThemeCharacters::ascii() };
    let characters = ThemeCharacters {
        error: "error:".into(),
        warning: "warning:".into(),
        advice: "note:".into(),
        ..characters
    };
    let styles = if style.colour { ThemeStyles::ansi() } else { ThemeStyles::none() };
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme { characters, styles })
        .with_links(false)
        .with_wrap_lines(false);
    let severity = match severity {
        app::Severity::Error => Severity::Error,
        app::Severity::Warning => Severity::Warning,
    };
    let mut text = String::new();
    for diagnostic in diagnostics.iter().take(ERRORS_SHOWN) {
        for report in reports(severity, sources, diagnostic, lines_before) {
            // Writing to a string can't fail.
            let _ = handler.render_report(&mut text, &report);
        }
    }
    if diagnostics.len() > ERRORS_SHOWN {
        text += &format!("  and {} more\n", diagnostics.len() - ERRORS_SHOWN);
    }
    text.lines().filter(|line| !line.is_empty()).flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// One report for each file that the diagnostic points into.
fn reports(
    severity: Severity,
    sources: &Sources,
    diagnostic: &Diagnostic,
    lines_before: usize,
) -> Vec<Report> {
    let related = diagnostic
        .related
        .iter()
        .map(|(span, label)| (*span, Some(label.as_str()).filter(|label| !label.is_empty())));
    let labels = diagnostic.span.map(|span| (span, None)).into_iter().chain(related);
    let mut by_file: Vec<(FileId, Vec<_>)> = Vec::new();
    for label in labels.filter(|&(span, _)| sources.holds(span)).take(LABELS_SHOWN) {
        match by_file.iter_mut().find(|(file, _)| *file == label.0.file) {
            Some((_, labels)) => labels.push(label),
            None => by_file.push((label.0.file, vec![label])),
        }
    }
    let mut excerpts = by_file.iter().map(|(file, labels)| {
        Excerpt::new(sources, labels, if file.0 == 0 { lines_before } else { 0 })
    });
    let message = shorten(&diagnostic.message);
    let mut reports = vec![Report { severity, message, hint: None, excerpt: excerpts.next() }];
    reports.extend(excerpts.map(|excerpt| Report {
        severity: Severity::Advice,
        message: format!("see also {}", excerpt.name),
        hint: None,
        excerpt: Some(excerpt),
    }));
    if let Some(last) = reports.last_mut() {
        last.hint = diagnostic.hint.as_deref().map(shorten);
    }
    reports
}

fn shorten(text: &str) -> String {
    match text.char_indices().nth(MESSAGE_CHARACTERS) {
        Some((end, _)) => format!("{}...", printable(&text[..end])),
        None => printable(text).into_owned(),
    }
}

#[derive(Debug)]
struct Report {
    severity: Severity,
    message: String,
    hint: Option<String>,
    excerpt: Option<Excerpt>,
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Report {}

impl miette::Diagnostic for Report {
    fn severity(&self) -> Option<Severity> {
        Some(self.severity)
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.hint.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt.as_ref()?.labels.iter().map(|(label, _)| label.clone())))
    }
}

/// The labelled lines of one file and their neighbours, with the lines between left empty.
#[derive(Debug)]
struct Excerpt {
    name: String,
    text: String,
    lines_before: usize,
    /// Each with its column in the file, from 0.
    labels: Vec<(LabeledSpan, usize)>,
}

impl Excerpt {
    fn new(sources: &Sources, labels: &[(Span, Option<&str>)], lines_before: usize) -> Excerpt {
        let file = sources.file(labels[0].0.file);
        // A place at the very end is shown at the end of the last line.
        let whole = file.text.strip_suffix('\n').unwrap_or(&file.text);
        let place = |&(span, label): &(Span, Option<&str>)| {
            let start = (span.start as usize).min(whole.len());
            let (line, column) = sources.line_and_column(Span { start: start as u32, ..span });
            let length = sources.text(span).chars().take_while(|&next| next != '\n').count();
            (line - 1, column - 1, length, label.map(shorten))
        };
        let places: Vec<_> = labels.iter().map(place).collect();
        let lines = || places.iter().map(|place| place.0);
        let first = lines().min().unwrap_or(0).saturating_sub(1);
        let last = lines().max().unwrap_or(0) + 1;
        let mut excerpt = Excerpt {
            name: shorten(&file.name),
            text: String::new(),
            lines_before: lines_before + first,
            labels: Vec::new(),
        };
        for (number, line) in whole.split('\n').enumerate().take(last + 1).skip(first) {
            if let Some(near) = places
                .iter()
                .filter(|place| place.0.abs_diff(number) <= 1)
                .min_by_key(|place| place.0.abs_diff(number))
            {
                let offsets = excerpt.add_line(line, if near.0 == number { near.1 } else { 0 });
                for (index, (_, column, length, label)) in
                    places.iter().enumerate().filter(|(_, place)| place.0 == number)
                {
                    let (start, end) = (offsets(*column), offsets(column + length));
                    let label = match index {
                        0 => LabeledSpan::new_primary_with_span(label.clone(), start..end),
                        _ => LabeledSpan::new_with_span(label.clone(), start..end),
                    };
                    excerpt.labels.push((label, *column));
                }
            }
            excerpt.text.push('\n');
        }
        excerpt
    }

    /// Adds as much of a line as fits around a column. Gives the offset in the excerpt of each of
    /// its columns.
    fn add_line(&mut self, line: &str, column: usize) -> impl Fn(usize) -> usize + use<> {
        let skipped =
            if column < LINE_CHARACTERS * 3 / 4 { 0 } else { column - LINE_CHARACTERS / 2 };
        let mut characters = line.trim_end_matches('\r').chars().skip(skipped).peekable();
        if skipped > 0 && characters.peek().is_some() {
            self.text += "...";
        }
        let mut offsets = vec![self.text.len()];
        for character in characters.by_ref().take(LINE_CHARACTERS) {
            self.text += &printable(character.encode_utf8(&mut [0; 4]));
            offsets.push(self.text.len());
        }
        if characters.next().is_some() {
            self.text += "...";
        }
        move |column| offsets[column.saturating_sub(skipped).min(offsets.len() - 1)]
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let contents = self.text.read_span(span, before, after)?;
        let label = self.labels.iter().find(|(label, _)| label.inner() == span && before == 0);
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            contents.data(),
            *contents.span(),
            contents.line() + self.lines_before,
            label.map_or(contents.column(), |&(_, column)| column),
            contents.line_count(),
        )))
    }
}
