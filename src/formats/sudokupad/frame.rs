//! Where the sudoku lies among SudokuPad's cells, which may include a margin for outside clues.

use puz_base::source::Diagnostic;
use puz_language::grid::Spot;
use serde_json::Value as Json;

use super::Metadata;
use crate::draft::Cell;
use crate::origin::Origin;
use crate::sketch::spot;
use crate::values::{integer, is_blank, items};

/// A row and a column of SudokuPad's cells, counted from 0.
pub type Position = (usize, usize);

pub struct Frame {
    top: usize,
    left: usize,
    pub size: usize,
    /// Of all the cells, those of the margin too.
    rows: usize,
    columns: usize,
}

impl Frame {
    /// The square that the regions fill or, without any, that the stored solution fills.
    pub fn find(json: &Json, solution: &[String], origin: &Origin) -> Result<Frame, Diagnostic> {
        let (rows, columns) = origin.rectangle(&json["cells"], "cells")?;
        let whole = Frame { top: 0, left: 0, size: rows, rows, columns };
        let regions =
            items(&json["regions"]).iter().map(|it| whole.positions(it, "regions", origin));
        let mut regions = regions.collect::<Result<Vec<_>, _>>()?;
        regions.retain(|region| !region.is_empty());
        let inner = if regions.is_empty() {
            let is_filled = |at: &usize| !Metadata::is_open(&solution[*at]);
            let filled: Vec<_> =
                (0..solution.len()).filter(is_filled).map(|at| whole.position(at)).collect();
            whole.around(&filled).filter(|inner| {
                solution.len() == rows * columns && filled.len() == inner.size * inner.size
            })
        } else {
            let inner = whole.around(&regions.concat());
            inner.filter(|inner| regions.iter().all(|region| region.len() == inner.size))
        };
        inner.or((rows == columns).then_some(whole)).ok_or_else(|| origin.not_square("cells"))
    }

    /// The smallest rectangle around some cells, if it is a square of more than one.
    fn around(&self, cells: &[Position]) -> Option<Frame> {
        let extent = |of: fn(&Position) -> usize| {
            let first = cells.iter().map(of).min()?;
            Some((first, cells.iter().map(of).max()? + 1 - first))
        };
        let ((top, size), (left, width)) = (extent(|it| it.0)?, extent(|it| it.1)?);
        (size == width && size > 1).then_some(Frame { top, left, size, ..*self })
    }

    pub fn area(&self) -> usize {
        self.rows * self.columns
    }

    /// Of a cell by its index in reading order.
    pub fn position(&self, index: usize) -> Position {
        (index / self.columns, index % self.columns)
    }

    /// Reads a list of pairs. Shortened JSON has `{}` where a list was empty.
    pub fn positions(
        &self,
        list: &Json,
        key: &str,
        origin: &Origin,
    ) -> Result<Vec<Position>, Diagnostic> {
        let below = |value, end| usize::try_from(integer(value)?).ok().filter(|&at| at < end);
        let pairs = items(list).iter().filter(|pair| !is_blank(pair));
        let positions: Option<_> = pairs
            .map(|pair| below(&pair[0], self.rows).zip(below(&pair[1], self.columns)))
            .collect();
        let message = || format!("one of the `{key}` has a cell outside the grid");
        positions.ok_or_else(|| origin.fault(key, &message()))
    }

    /// `None` in the margin.
    pub fn cell(&self, (row, column): Position) -> Option<Cell> {
        let cell = (row.checked_sub(self.top)? + 1, column.checked_sub(self.left)? + 1);
        (cell.0.max(cell.1) <= self.size).then_some(cell)
    }

    /// The name of any cell, however far outside the sudoku it lies.
    pub fn name(&self, row: i64, column: i64) -> String {
        let from = |at: i64, first: usize| at.saturating_add(1 - first as i64);
        format!("r{}c{}", from(row, self.top), from(column, self.left))
    }

    /// A point of SudokuPad's, from the sudoku's top left corner.
    pub fn spot(&self, point: &Json) -> Option<Spot> {
        Some(spot(point[0].as_f64()? - self.top as f64, point[1].as_f64()? - self.left as f64))
    }

    pub fn names(&self, cells: &[Position]) -> String {
        let names = cells.iter().map(|&(row, column)| self.name(row as i64, column as i64));
        names.collect::<Vec<_>>().join(" ")
    }
}
