//! A puzzle that `generate` or `minimize` has made. It is the puzzle of its report.

use puz_language::program::{PlaceKind, RegionSetting};
use puz_render::bare;

use super::common::*;

pub(super) struct Made {
    pub text: String,
    pub json: Json,
}

impl Finding for Made {
    fn json(&self, _: &View) -> Result<Json, Failure> {
        Ok(self.json.clone())
    }

    fn sheet(&self, view: &View) -> Result<Sheet, Failure> {
        Sheet::of_puzzle(view.puzzle(), &view.budget)
    }

    fn print_text(&self, _: &View, printer: &mut Printer) -> Result<(), Failure> {
        printer.paragraph(self.text.trim_end());
        Ok(())
    }

    fn print_bare(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        if let Some(part) = beyond_cells(view.puzzle()) {
            let message = format!("a bare grid holds only the clues in cells, and not {part}");
            let hint = "leave out `--format`, to get the whole puzzle as .puz text";
            return Err(Diagnostic::new(message).hint(hint).into());
        }
        let layout = printer.layout(view);
        let doubt = if view.is_unread() && layout == bare::Layout::Line { " unread" } else { "" };
        printer.paragraph(&(bare::clues(view.puzzle(), layout) + doubt));
        Ok(())
    }

    fn text(&self) -> Option<&str> {
        Some(&self.text)
    }
}

/// What the board has beside the clues in its cells. The rules themselves needn't be in a bare
/// grid, since `--rules` names them when it is read.
fn beyond_cells(puzzle: &Puzzle) -> Option<&'static str> {
    let (board, regions) = (&puzzle.board, &puzzle.program.settings.regions);
    let has_regions = regions.as_ref().is_some_and(|regions| {
        matches!(regions.value, RegionSetting::Picture(_)) && regions.span.file.0 == 0
    });
    let parts = [
        (!board.marks.is_empty(), "this puzzle's marks"),
        (board.clues.keys().any(|it| it.kind != PlaceKind::Cell), "the clues outside them"),
        (has_regions, "this puzzle's regions"),
    ];
    parts.into_iter().find_map(|(is_there, words)| is_there.then_some(words))
}
