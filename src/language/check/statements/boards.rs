//! `puzzle NAME`: each linked board has settings of its own.

use puz_base::source::Diagnostic;

use super::Checker;
use super::precedence::Said;
use crate::program::{GridCells, LinkedBoard, RegionSetting, Settings, Squares};
use crate::syntax::tree::Statement;

impl<'a> Checker<'a> {
    pub(super) fn settings_of_each_board(&mut self, standing: &[Said<'a>]) {
        let names = self.names;
        let of = |board| {
            let own = standing.iter().filter(|said| names.files[said.file].board == board);
            Vec::from_iter(own.copied())
        };
        for (number, &(name, file)) in names.boards.iter().enumerate() {
            self.settings(&of(Some(number)), Some(number));
            let settings = std::mem::take(&mut self.program.settings);
            self.errors.keep(admit(&settings).map_err(|error| names.blame_use(error)));
            let files = names.files.iter().filter(|file| file.board == Some(number));
            self.program.boards.push(LinkedBoard {
                name: name.text.clone(),
                file: names.files[file].id,
                files: files.map(|file| file.id).collect(),
                settings,
            });
        }
        self.settings(&of(None), None);
        if names.boards.is_empty() {
            return;
        }
        for (file, span, statement) in names.statements() {
            use Statement::{Boxes, Clues, Grid, MarkUse, Piece, Players, Regions, Solution};
            let (message, hint) = match statement {
                Players(_) => ("a game can't have linked boards", "draw one grid with holes"),
                Solution(..) => ("linked boards can't have a `solution` picture", "remove it"),
                Statement::Work(..) => ("linked boards can't have a `work` picture", "remove it"),
                Piece(..) => ("linked boards can't have loose pieces", "draw one grid with holes"),
                Grid(_) | Boxes(_) | Regions(_) | Clues(..) | MarkUse(_)
                    if names.files[file].board.is_none() =>
                {
                    ("this belongs to one of the linked boards", "indent it under its `puzzle`")
                }
                _ => continue,
            };
            self.errors.add(names.blame_use(Diagnostic::at(span, message).hint(hint)));
        }
        let (all, boards) = (&mut self.program.settings, &self.program.boards);
        if let Some(regions) = &all.regions {
            let error = Diagnostic::at(regions.span, "this belongs to one of the linked boards");
            self.errors.add(names.blame_use(error.hint("indent it under its `puzzle`")));
        }
        for own in boards.iter().map(|board| &board.settings) {
            all.marks.extend_from_slice(&own.marks);
            all.unread.extend_from_slice(&own.unread);
        }
    }
}

/// Refuses what a board can't have while it shares one grid of squares with the others.
fn admit(settings: &Settings) -> Result<(), Diagnostic> {
    if let Some(grid) = &settings.grid
        && !matches!(grid.value.cells, GridCells::Squares(added) if added == Squares::default())
    {
        return Err(Diagnostic::at(grid.span, "a linked board must be of plain squares")
            .hint("it may have any size, and holes"));
    } else if let Some(regions) = &settings.regions
        && matches!(regions.value, RegionSetting::Tiling(_))
    {
        return Err(Diagnostic::at(regions.span, "the regions of a linked board must be known")
            .hint("draw them as `regions { … }`"));
    }
    Ok(())
}
