//! `puz genres`.

use puz_base::ordering::Order;
use puz_render::json;

use crate::app::genres::{self, FAMILIES, Genre, GenreDetails};
use crate::app::{Format, Printer, Report};
use crate::cli::Session;

const PAGE_WIDTH: usize = 100;
const FAMILY_WIDTH: usize = 14;

#[derive(clap::Args)]
pub struct Arguments {
    /// A genre to describe, by its name or an alias; or a family or words to search for
    #[arg(value_name = "WORD")]
    words: Vec<String>,
}

pub fn run(arguments: &Arguments, session: &mut Session) {
    if !session.admit_text(&[], &[]) {
        return;
    }
    let typed = arguments.words.join(" ");
    match genres::details(&typed) {
        Ok(details) => describe(&details, session.printer()),
        Err(failure) => match genres::search(&typed) {
            found if found.is_empty() => {
                session.report(&Report::failure(&Default::default(), failure));
            }
            found => list(found, session.printer()),
        },
    }
}

fn list(mut genres: Vec<Genre>, printer: &mut Printer) {
    let column = genres.iter().map(|genre| genre.name.len()).max().unwrap_or(0) + 2;
    if !matches!(printer.format, Format::Json | Format::Line | Format::Rows) {
        genres.order_by_key(|genre| FAMILIES.iter().position(|&family| family == genre.family));
    }
    for genre in &genres {
        match printer.format {
            Format::Json => printer.write(json::to_line(&json::of(genre))),
            Format::Line | Format::Rows => printer.line(genre.name),
            _ => {
                let paragraph = genre.description.lines().next().unwrap_or_default();
                let summary = summary(paragraph, PAGE_WIDTH - column - FAMILY_WIDTH);
                let Genre { name, family, .. } = genre;
                printer.line(&format!("{name:column$}{family:FAMILY_WIDTH$}{summary}"));
            }
        }
    }
}

/// The first sentence, or as many of its words as fit.
fn summary(paragraph: &str, width: usize) -> String {
    let sentence = paragraph.split_inclusive(". ").next().unwrap_or_default().trim_end();
    if sentence.len() <= width {
        return sentence.into();
    }
    let end = sentence.rmatch_indices(' ').map(|(at, _)| at).find(|&at| at + 4 <= width);
    format!("{} ...", &sentence[..end.unwrap_or(0)])
}

fn describe(details: &GenreDetails, printer: &mut Printer) {
    if printer.format == Format::Json {
        return printer.write(json::to_line(&json::of(details)));
    }
    let aliases = Vec::from_iter(details.genre.aliases.iter().map(|alias| alias.to_string()));
    let sections = [
        ("Rules", &details.rules),
        ("Clues", &details.clues),
        ("Parameters", &details.parameters),
        ("Marks", &details.marks),
        ("Layers", &details.layers),
        ("Aliases", &aliases),
    ];
    for (heading, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        printer.line(&format!("{heading}\n  {}\n", lines.join("\n  ")));
    }
    printer.line(&format!("Source\n\n{}", details.source.trim_end()));
}
