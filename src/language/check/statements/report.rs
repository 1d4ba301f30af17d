//! `report`: a property that is printed with the answer.

use puz_base::source::Diagnostic;

use super::Checker;
use crate::check::terms::layer::{place_kind, read_layer};
use crate::check::terms::scope::{Scope, Slot};
use crate::check::terms::types::mismatch;
use crate::check::{Checked, Typer};
use crate::program::{ExpressionKind, Report, Type};
use crate::syntax::tree::{Name, Statement, Term};

impl Checker<'_> {
    pub(super) fn reports(&mut self) {
        for (file, _, statement) in self.names.statements() {
            let Statement::Report(name, places) = statement else { continue };
            let qualified = self.names.qualified(&name.text, file);
            let is_reported = self.program.reports.iter().any(|report| report.name == qualified);
            if is_reported || self.names.layer(&name.text, file).is_some() {
                let message = format!("`{}` is already a layer or a report", name.text);
                let hint = "`report` prints a property, declared as `let c.NAME = …`";
                self.errors.add(Diagnostic::at(name.span, message).hint(hint));
                continue;
            }
            let checked = self.attempt(|typer| report(typer, name, places, file));
            self.program.reports.extend(checked);
        }
    }
}

fn report<'a>(
    typer: &mut Typer<'a>,
    name: &Name,
    places: &'a Term,
    file: usize,
) -> Checked<Report> {
    let places = typer.places(places, file)?;
    let place = Slot { value_type: Type::Place(place_kind(&places)), names: &[], is_item: false };
    let mut scope = Scope { file, slots: vec![place] };
    let value = typer.field(scope.slot(0, name.span), name, name.span, &mut scope)?;
    if !matches!(value.value_type, Type::Number | Type::Symbol | Type::Truth | Type::Nothing) {
        return Err(mismatch(&value, "a number, a symbol or a condition"));
    }
    for (index, (.., layer)) in typer.names.layers.iter().enumerate() {
        let reads_helper = |kind: &ExpressionKind| {
            !layer.in_answer && read_layer(kind).is_some_and(|read| read.index() == index)
        };
        if let Some(reading) = value.find_inside(&typer.definitions.checked, reads_helper) {
            let helper = &layer.name.text;
            return Err(Diagnostic::at(name.span, "a report can't read a helper")
                .related(reading, "this is no part of the answer")
                .hint(format!(
                    "change `helper {helper}` to `find {helper}`, which makes it a part of the \
                     answer; or take this `report` away"
                )));
        }
    }
    Ok(Report { name: typer.names.qualified(&name.text, file), places, value })
}
