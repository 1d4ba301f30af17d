mod declarations;
mod errors;
mod files;
mod limits;
mod meanings;

use std::fmt::Write;

use puz_base::budget::Budget;
use puz_base::source::{Failure, Files, Sources};

use crate::program::{Expression, ExpressionKind, Field, Literal, Program};

/// Files beside the user's, by name.
struct Folder<'a>(&'a [(&'a str, &'a str)]);

impl Files for Folder<'_> {
    fn read(&self, _from: &str, path: &str) -> Result<(String, String), String> {
        let found = self.0.iter().find(|(name, _)| Some(*name) == path.strip_suffix(".puz"));
        found.map(|&(_, text)| (path.into(), text.into())).ok_or("there is no such file".into())
    }
}

/// The program, or its errors as text.
fn load_with(
    text: &str,
    folder: &[(&str, &str)],
    sets: &[(&str, &str)],
) -> Result<Program, String> {
    let sets: Vec<_> = sets.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let mut sources = Sources::default();
    let loaded = super::load(
        "main.puz",
        text.into(),
        &Folder(folder),
        &sets,
        &mut sources,
        &Budget::default(),
    );
    let place = |span: puz_base::source::Span| match (
        sources.file(span.file),
        sources.line_and_column(span),
    ) {
        (file, _) if file.built_in => file.name.clone(),
        (file, (line, column)) if file.name == "main.puz" => format!("{line}:{column}"),
        (file, (line, column)) => format!("{} {line}:{column}", file.name),
    };
    loaded.map_err(|failure| {
        let Failure::Invalid(errors) = failure else { panic!("{failure:?}") };
        let mut report = String::new();
        for error in errors {
            writeln!(report, "{}: {}", place(error.span.unwrap()), error.message).unwrap();
            for (span, label) in error.related {
                writeln!(report, "  {}: {label}", place(span)).unwrap();
            }
            error.hint.inspect(|hint| writeln!(report, "  hint: {hint}").unwrap());
        }
        report
    })
}

fn load(text: &str) -> Result<Program, String> {
    load_with(text, &[], &[])
}

/// An expression in brackets, with each call replaced by its definition.
fn spelled(expression: &Expression, program: &Program) -> String {
    let field = |field: &Field| match field {
        Field::Clue(field) => program.clue_fields[field.index()].name.clone(),
        Field::Layer(layer) => program.layers[layer.index()].name.clone(),
        other => format!("{other:?}"),
    };
    let mut parts = vec![match &expression.kind {
        ExpressionKind::Literal(Literal::Number(number)) => number.to_string(),
        ExpressionKind::Literal(Literal::Symbol(symbol)) => program.symbols[symbol.index()].clone(),
        ExpressionKind::Literal(literal) => format!("{literal:?}"),
        ExpressionKind::Local(slot) => format!("${slot}"),
        ExpressionKind::Call(id, _) => {
            format!("{{{}}}", spelled(&program.definitions[id.index()].body, program))
        }
        ExpressionKind::Builtin(operation, _) => format!("{operation:?}"),
        ExpressionKind::Field(name, _) => format!(".{}", field(name)),
        ExpressionKind::Has(name, _) => format!("has.{}", field(name)),
        ExpressionKind::Layer(layer) => program.layers[layer.index()].name.clone(),
        ExpressionKind::Iterate { how, .. } => format!("{how:?}"),
        other => format!("{other:?}").chars().take_while(|letter| letter.is_alphabetic()).collect(),
    }];
    expression.for_each_child(|child| parts.push(spelled(child, program)));
    if parts.len() == 1 { parts.remove(0) } else { format!("({})", parts.join(" ")) }
}

fn conditions(program: &Program) -> Vec<String> {
    program.rules.iter().map(|rule| spelled(&rule.condition, program)).collect()
}
