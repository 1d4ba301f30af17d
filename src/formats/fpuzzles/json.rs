//! The JSON that is written.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::draft::Cell;
use crate::sudokupad::Stamp;

#[derive(Serialize)]
pub struct Document {
    pub size: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    pub ruleset: String,
    pub metadata: Stamp,
    pub grid: Vec<Vec<Square>>,
    #[serde(flatten)]
    pub flags: BTreeMap<&'static str, bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub negative: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub foglight: Vec<String>,
    /// The constraints and the drawings, by their keys.
    #[serde(flatten)]
    pub lists: BTreeMap<&'static str, Vec<Entry>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub solution: Vec<i64>,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Square {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<i64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub given: bool,
    /// Left out for the usual box, and `null` for no region.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Option<usize>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub given_pencil_marks: Vec<i64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub center_pencil_marks: Vec<i64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    #[serde(flatten)]
    pub body: Body,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The key of the constraint that a drawing is a copy of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_constraint: Option<&'static str>,
}

type Colour = &'static str;

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Body {
    Cell {
        cell: String,
    },
    Cells {
        cells: Vec<String>,
    },
    Quadruple {
        cells: Vec<String>,
        values: Vec<i64>,
    },
    Clone {
        cells: Vec<String>,
        clone_cells: Vec<String>,
    },
    Lines {
        lines: Vec<Vec<String>>,
    },
    Arrow {
        lines: Vec<Vec<String>>,
        cells: Vec<String>,
    },
    Diagonal {
        cell: String,
        cells: Vec<String>,
        direction: &'static str,
    },
    DrawnLine {
        lines: Vec<Vec<String>>,
        outline_c: Colour,
        width: f64,
    },
    DrawnCage {
        cells: Vec<String>,
        outline_c: Colour,
        font_c: Colour,
    },
    Shape {
        cells: [String; 1],
        base_c: Colour,
        outline_c: Colour,
        width: f64,
        height: f64,
        angle: u32,
    },
    Text {
        cells: Vec<String>,
        font_c: Colour,
        size: f64,
    },
}

impl Document {
    pub fn add(&mut self, key: &'static str, body: Body, value: Option<String>) {
        self.lists.entry(key).or_default().push(Entry { body, value, from_constraint: None });
    }

    pub fn add_copy(
        &mut self,
        of: &'static str,
        key: &'static str,
        body: Body,
        value: Option<String>,
    ) {
        self.lists.entry(key).or_default().push(Entry { body, value, from_constraint: Some(of) });
    }
}

pub fn name((row, column): &Cell) -> String {
    format!("R{row}C{column}")
}

pub fn names(cells: &[Cell]) -> Vec<String> {
    cells.iter().map(name).collect()
}
