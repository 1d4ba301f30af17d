//! The three ways to give known regions: a picture, boxes, or an expression.

use puz_base::source::{Diagnostic, Failure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Reader;
use super::board::{Drawn, refuse_over_hole};
use crate::board::{Board, Pictured, Place, Value};
use crate::eval::Evaluator;
use crate::grid::Feature;
use crate::program::{RegionSetting, Setting};

impl Reader<'_> {
    pub(super) fn read_regions(self, picture: &Drawn, board: &mut Board) -> Result<(), Diagnostic> {
        let reading = picture.placed(board)?;
        let mut numbers: FxHashMap<&str, usize> = FxHashMap::default();
        let mut regions = Vec::new();
        for (cell, token) in reading.filled() {
            refuse_over_hole(board, cell, token.span)?;
            let number = *numbers.entry(token.text).or_insert_with(|| {
                regions.push(Vec::new());
                regions.len() - 1
            });
            regions[number].push(cell);
        }
        board.set_regions(regions);
        board.pictures.push(reading.token_grid(Pictured::Regions));
        Ok(())
    }

    pub(super) fn make_boxes(self, board: &mut Board) -> Result<(), Diagnostic> {
        let Some(Setting { value: RegionSetting::Boxes(shape), span, .. }) =
            self.program.settings.regions
        else {
            return Ok(());
        };
        let (height, width) = (board.height, board.width);
        let is_default = self.sources.file(span.file).built_in;
        let blamed = self.size_statement().filter(|_| is_default).unwrap_or(span);
        let hint = "give the regions as `regions boxes ROWS x COLUMNS` or as a picture, or none with `regions = []`";
        let refuse = |message: String| Diagnostic::at(blamed, message).hint(hint);
        if !board.has(Feature::RightAngles) && shape != Some((1, 1)) {
            return Err(refuse(format!("{} has no boxes", board.description())));
        }
        let (rows, columns) =
            shape.or_else(|| usual_box(height as u64, width as u64)).ok_or_else(|| {
                refuse(format!("a grid of {height} x {width} has no usual shape of box"))
            })?;
        if !(height as u64).is_multiple_of(rows) || !(width as u64).is_multiple_of(columns) {
            return Err(refuse(format!(
                "boxes of {rows} x {columns} don't fill a grid of {height} x {width}"
            )));
        }
        let (rows, columns) = (rows as usize, columns as usize);
        let mut boxes = vec![Vec::new(); (height / rows) * (width / columns)];
        for (row, column) in (0..height * width).map(|index| (index / width, index % width)) {
            let cell = Some(Place::cell(row, column)).filter(|&cell| board.contains(cell));
            boxes[row / rows * (width / columns) + column / columns].extend(cell);
        }
        board.set_regions(boxes);
        Ok(())
    }

    pub(super) fn compute_regions(self, board: &mut Board) -> Result<(), Failure> {
        let Some(Setting { value: RegionSetting::Computed(list), span, .. }) =
            &self.program.settings.regions
        else {
            return Ok(());
        };
        let list = Evaluator::new(self.program, board, self.budget).evaluate(list, &[]);
        let list = list.map_err(|fault| fault.failure(self.program, board))?;
        let lists = list.as_list().map_or(&[][..], |lists| lists);
        let regions = Vec::from_iter(lists.iter().map(Value::flat_places));
        let mut seen = FxHashSet::default();
        for &cell in regions.iter().flatten() {
            let problem = match () {
                _ if !board.contains(cell) => "is not on the board",
                _ if !seen.insert(cell) => "stands twice",
                _ => continue,
            };
            let hint = "regions hold cells of the board, and never overlap";
            return Err(Diagnostic::at(*span, format!("in these regions, {cell} {problem}"))
                .hint(hint)
                .into());
        }
        board.set_regions(regions);
        Ok(())
    }
}

/// The box that is nearest to a square, and no taller than it is wide.
fn usual_box(height: u64, width: u64) -> Option<(u64, u64)> {
    let rows = (1..=height.isqrt()).rev().find(|&rows| height.is_multiple_of(rows))?;
    (height == width && (rows > 1 || height == 1)).then_some((rows, height / rows))
}
