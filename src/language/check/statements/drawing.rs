//! `show` and `draw`.

use puz_base::source::{Diagnostic, Span};

use crate::check::names::{WrittenPattern, suggest};
use crate::check::terms::figure::unpacked;
use crate::check::terms::layer;
use crate::check::terms::scope::Scope;
use crate::check::terms::types::{cells, innermost, item_of, mismatch};
use crate::check::{Checked, Typer};
use crate::program::{ClueSite, Drawing, Figure, Form, Report, Subject, Type};
use crate::syntax::tree::{self, Name};

pub(super) fn show<'a>(
    typer: &mut Typer<'a>,
    show: &'a tree::Show,
    file: usize,
    reports: &[Report],
    span: Span,
) -> Checked<Vec<Drawing>> {
    let subjects = match show.subject.text.as_str() {
        "clue" => shown_clues(typer, show, file)?,
        _ => vec![shown_layer(typer, &show.subject, file, reports)?],
    };
    let draw =
        |(subject, item)| drawing(typer, subject, &show.figures, Scope::of_item(file, item), span);
    subjects.into_iter().map(draw).collect()
}

fn shown_layer(
    typer: &mut Typer,
    name: &Name,
    file: usize,
    reports: &[Report],
) -> Checked<(Subject, Type)> {
    if let Some(id) = typer.names.layer(typer.names.files[file].renamed(&name.text), file) {
        let is_tiling = typer.names.is_tiling(id);
        let layer = typer.layer(id, name.span)?;
        let Some(places) = &layer.places else {
            let message = format!("`{}` has no place to be shown on", name.text);
            return Err(Diagnostic::at(name.span, message).hint("write `draw … at` a place"));
        };
        let owner = layer.stored.owners.as_ref().and_then(|owners| item_of(&owners.value_type));
        let place = if is_tiling { cells() } else { Type::Place(layer::place_kind(places)) };
        let item = owner.cloned().unwrap_or(place);
        return Ok((Subject::Layer(id), item));
    }
    let qualified = typer.names.qualified(&name.text, file);
    if let Some(index) = reports.iter().position(|report| report.name == qualified) {
        return Ok((
            Subject::Report(index),
            Type::Place(layer::place_kind(&reports[index].places)),
        ));
    }
    let error = Diagnostic::at(name.span, format!("there is no layer or report `{}`", name.text));
    if typer.names.clue_field(&name.text).is_some() {
        return Err(
            error.hint("for a clue, write `show clue` and its flag, or its pattern in quotes")
        );
    }
    let layers = typer.names.layers.iter().map(|layer| layer.2.name.text.as_str());
    let known = layers.chain(reports.iter().map(|report| report.name.as_str()));
    Err(suggest::with_closest(error, &name.text, known.chain(["clue"])))
}

fn shown_clues(typer: &mut Typer, show: &tree::Show, file: usize) -> Checked<Vec<(Subject, Type)>> {
    let patterns = &typer.names.patterns;
    typer.work.spend(patterns.len(), show.subject.span)?;
    let is_shown = |pattern: &tree::Pattern| match (&show.flag, &show.pattern) {
        (Some(flag), _) => pattern.flag.as_ref().is_some_and(|own| own.text == flag.text),
        (None, written) => pattern.written.as_ref() == written.as_ref().map(|name| &name.text),
    };
    let shown = patterns.iter().enumerate().filter(|(_, it)| is_shown(it.pattern));
    let mut shown = Vec::from_iter(shown);
    typer.names.keep_seen(&mut shown, file, |(_, it)| it.file);
    if !shown.is_empty() {
        let subject = |(index, it): (usize, &WrittenPattern)| {
            let place = Type::Place(it.sites[0].place_kind());
            (
                Subject::Clue(index),
                if it.sites.contains(&ClueSite::Regions) { cells() } else { place },
            )
        };
        return Ok(shown.into_iter().map(subject).collect());
    }
    let at = show.flag.as_ref().or(show.pattern.as_ref()).unwrap_or(&show.subject).span;
    let declared = patterns.iter().map(|it| typer.names.sources.text(it.pattern.span));
    let hint = match suggest::listed(declared) {
        Some(declared) => format!("the patterns are {declared}"),
        None => "declare it first: `clue on cells: …`".into(),
    };
    Err(Diagnostic::at(at, "no clue is declared in this way").hint(hint))
}

pub(super) fn drawing<'a>(
    typer: &mut Typer<'a>,
    subject: Subject,
    figures: &'a [tree::Figure],
    mut scope: Scope<'a>,
    span: Span,
) -> Checked<Drawing> {
    let figures = figures.iter().map(|written| figure(typer, written, &mut scope));
    Ok(Drawing { subject, figures: figures.collect::<Checked<_>>()?, span })
}

fn figure<'a>(
    typer: &mut Typer<'a>,
    written: &'a tree::Figure,
    scope: &mut Scope<'a>,
) -> Checked<Figure> {
    let outer = scope.slots.len();
    let each = typer.figure_items(&written.each, scope)?;
    let bound = Vec::from_iter(scope.slots[outer..].iter().map(|slot| slot.value_type.clone()));
    let unpack = |part| unpacked(part, &bound, outer);
    let mut part = |term: &'a Option<tree::Term>, wanted| {
        term.as_ref().map(|term| typer.term_of(term, &wanted, scope).map(unpack)).transpose()
    };
    let value = part(&written.value, Type::Nothing)?;
    let at = part(&written.at, Type::Nothing)?;
    let toward = part(&written.toward, Type::Direction)?;
    let condition = part(&written.condition, Type::Truth)?;
    scope.slots.truncate(outer);
    if let Some(at) = &at
        && !matches!(innermost(&at.value_type).0, Type::Place(_) | Type::Nothing)
    {
        return Err(mismatch(at, "a place or a list of places"));
    }
    if let Some(value) = &value
        && matches!(
            innermost(&value.value_type).0,
            Type::Place(_) | Type::Shape | Type::Form | Type::Mark(_)
        )
    {
        let hint = "to draw on places, name a form: `circle at …`";
        return Err(mismatch(value, "something that can be written").hint(hint));
    }
    let form = value.map_or_else(|| written.form.clone(), Form::Value);
    let (colour, style, position) =
        (written.colour, written.style, written.position.unwrap_or_default());
    Ok(Figure { form, colour, style, position, each, at, toward, condition })
}
