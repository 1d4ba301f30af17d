//! `puz genres`.

use serde_json::json;

use super::{Format, Session};
use crate::budget::Budget;
use crate::check::{self, library};
use crate::program::Role;
use crate::source::{Diagnostic, Failure, FileId, NoFiles, Sources, closest};
use crate::syntax;

const PAGE_WIDTH: usize = 100;

#[derive(clap::Args)]
pub struct Arguments {
    /// A genre, as `use` names it
    name: Option<String>,
}

pub fn run(arguments: &Arguments, session: &mut Session) {
    let Some(name) = &arguments.name else { return list(session) };
    let mut sources = Sources::default();
    if let Err(failure) = describe(session, name, &mut sources) {
        session.fail(&sources, failure);
    }
}

/// A genre's text, or an error that names the nearest.
pub fn source(name: &str) -> Result<&'static str, Diagnostic> {
    library::source(name).ok_or_else(|| {
        let names = library::names();
        let variant = names.iter().copied().find(|known| known.rsplit('/').next() == Some(name));
        let hint = match variant.or_else(|| closest(name, names.iter().copied())) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`puz genres` lists them".into(),
        };
        Diagnostic::new(format!("there is no genre `{name}`")).hint(hint)
    })
}

/// The paragraphs of the `///` comment that opens a file.
fn description(source: &str) -> Vec<String> {
    let lines: Vec<_> =
        source.lines().map_while(|line| line.strip_prefix("///")).map(str::trim).collect();
    lines.split(|line| line.is_empty()).map(|paragraph| paragraph.join(" ")).collect()
}

fn list(session: &mut Session) {
    let names = library::names();
    let column = names.iter().map(|name| name.len()).max().unwrap_or(0) + 2;
    for name in names {
        let description = description(library::source(name).unwrap_or_default());
        match session.format {
            Format::Json => {
                session.json(&json!({"name": name, "description": description.join("\n\n")}))
            }
            Format::Line | Format::Rows => session.print(name),
            _ => session.print(format_args!(
                "{name:column$}{}",
                summary(description.first().map_or("", String::as_str), PAGE_WIDTH - column)
            )),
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

fn describe(session: &mut Session, name: &str, sources: &mut Sources) -> Result<(), Failure> {
    let source = source(name)?;
    let text = if name == library::PRELUDE { String::new() } else { format!("use {name}") };
    let program = check::load(name, text, &NoFiles, &[], sources, &Budget::default())?;
    let rules = program
        .rules
        .iter()
        .filter(|rule| matches!(rule.role, Role::Rule | Role::Requirement) && rule.mark.is_none());
    let outcomes =
        program.game.iter().flat_map(|game| &game.outcomes).map(|outcome| &outcome.sentence);
    let rules: Vec<&str> =
        rules.map(|rule| &rule.sentence).chain(outcomes).map(String::as_str).collect();

    let prelude = library::source(library::PRELUDE);
    let files = sources.files.iter().filter(|file| Some(&*file.text) != prelude);
    let statements = files.flat_map(|file| {
        syntax::outline(FileId(0), &file.text).into_iter().map(|span| &file.text[span.range()])
    });
    let statements: Vec<&str> = statements.collect();
    let declared = |keyword: &str| -> Vec<&str> {
        let rests = statements.iter().filter_map(|statement| statement.strip_prefix(keyword));
        rests.filter_map(|rest| rest.lines().next()).collect()
    };
    let sections = [
        ("Rules", rules),
        ("Clues", declared("clue ")),
        ("Parameters", declared("param ")),
        ("Marks", declared("mark ")),
        ("Layers", declared("find ")),
    ];
    if session.format == Format::Json {
        let mut reply = json!({"name": name, "description": description(source).join("\n\n")});
        sections.iter().for_each(|(heading, lines)| reply[heading.to_lowercase()] = json!(lines));
        reply["source"] = json!(source);
        session.json(&reply);
        return Ok(());
    }
    for (heading, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        session.print(format_args!("{heading}\n  {}\n", lines.join("\n  ")));
    }
    session.print(format_args!("Source\n\n{}", source.trim_end()));
    Ok(())
}
