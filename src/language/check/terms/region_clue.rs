//! `clue on regions`: a token that is typed in any cell of a region, and read from the region.
//!
//! The board keeps it with that cell. A view hides it from what is asked of the cell, and another
//! shows it to the definitions made here, which look for it among the cells of a list.

use puz_base::source::Span;

use super::Typer;
use super::field::{Access, Sought};
use super::types::{CELL, cells, list_of};
use crate::check::Checked;
use crate::check::build::{builtin, expression, iterate, number};
use crate::check::names::{Distance, Meaning};
use crate::program::{
    Builtin, ClueFieldId, ClueSite, Expression, ExpressionKind, Field, Iteration, Role, Type,
};

impl Typer<'_> {
    /// `region.NAME`. If cells have such a field too, it is the list of theirs instead.
    pub(super) fn region_clue(
        &mut self,
        subject: &Type,
        sought: Sought,
    ) -> Checked<Option<Access>> {
        let Sought { name, at, file, within } = sought;
        if *subject != cells() {
            return Ok(None);
        }
        let names = self.names;
        let is_seen = |&(distance, known): &(Distance, crate::check::names::Declaration)| {
            distance <= within && matches!(known.meaning, Meaning::Clue(_))
        };
        let is_named =
            name == "clue" || names.fields.find(name, file, names.files).iter().any(is_seen);
        let Some(field) = names.clue_field(name).filter(|_| is_named) else { return Ok(None) };
        let mut uses = names.clue_uses[field.index()].clone();
        uses.retain(|it| it.sites.contains(&ClueSite::Cells));
        names.keep_seen(&mut uses, file, |it| it.file);
        if uses.is_empty() || uses.iter().any(|it| !it.sites.contains(&ClueSite::Regions)) {
            return Ok(None);
        }
        let is_flag = self.clues.fields[field.index()].is_flag;
        let value_type = if is_flag { None } else { Some(self.common_type(field, &uses, at)?) };
        let files = Vec::from_iter(uses.iter().map(|it| it.file));
        let view = self.clues.view(Some(field), &files, Some(true), names);
        Ok(Some(self.access_in_region(view, value_type, at)))
    }

    /// `region has clue`, if regions have clues.
    pub(super) fn any_region_clue(
        &mut self,
        subject: &Type,
        file: usize,
        at: Span,
    ) -> Option<Access> {
        let mut files = self.files_with_region_clues();
        self.names.keep_seen(&mut files, file, |&file| file);
        (*subject == cells() && !files.is_empty()).then(|| {
            let view = self.clues.view(None, &files, Some(true), self.names);
            self.access_in_region(view, None, at)
        })
    }

    /// Tells the generator what the reader of a board demands: one clue to a region.
    pub fn region_clue_convention(&mut self) -> Checked<()> {
        let mut patterns = self.names.patterns.iter();
        let Some(first) = patterns.find(|it| it.sites.contains(&ClueSite::Regions)) else {
            return Ok(());
        };
        let (span, files) = (first.pattern.span, self.files_with_region_clues());
        let view = self.clues.view(None, &files, Some(true), self.names);
        let count = builtin(Builtin::Count, [holders(view, span)], Type::Number, span);
        let is_alone = builtin(Builtin::AtMost, [count, number(1, span)], Type::Truth, span);
        let regions = builtin(Builtin::Regions, [], list_of(cells()), span);
        let condition = iterate(Iteration::Every, regions, is_alone, span);
        let sentence = "A region has at most one clue".into();
        self.layers.demand(Role::Convention, sentence, condition, span);
        Ok(())
    }

    fn files_with_region_clues(&self) -> Vec<usize> {
        let patterns = self.names.patterns.iter();
        patterns.filter(|it| it.sites.contains(&ClueSite::Regions)).map(|it| it.file).collect()
    }

    /// A flag has no type, as its value is whether it is there.
    fn access_in_region(
        &mut self,
        view: ClueFieldId,
        value_type: Option<Type>,
        at: Span,
    ) -> Access {
        let region = expression(ExpressionKind::Local(0), cells(), at);
        let is_there = iterate(Iteration::Some, region, holds(view, at), at);
        let presence = self.define("has clue".into(), 1, is_there);
        let reading = value_type.map_or(presence, |value_type| {
            let holder = builtin(Builtin::Index, [holders(view, at), number(1, at)], CELL, at);
            let value = ExpressionKind::Field(Field::Clue(view), holder.into());
            self.define("clue".into(), 1, expression(value, value_type, at))
        });
        Access::RegionClue { reading, presence }
    }
}

/// Whether the cell in the second local has the field.
fn holds(view: ClueFieldId, at: Span) -> Expression {
    let cell = expression(ExpressionKind::Local(1), CELL, at);
    expression(ExpressionKind::Has(Field::Clue(view), cell.into()), Type::Truth, at)
}

/// The cells of the region in the first local that have it.
fn holders(view: ClueFieldId, at: Span) -> Expression {
    let region = expression(ExpressionKind::Local(0), cells(), at);
    iterate(Iteration::Where, region, holds(view, at), at)
}
