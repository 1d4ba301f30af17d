//! The labels of a grid of points, which name its cells.

use puz_base::source::{Diagnostic, Sources, Span, closest};
use rustc_hash::FxHashMap;

use crate::check::Checked;
use crate::program::{CellName, Picture};
use crate::syntax::is_letter;
use crate::syntax::tree::CellWord;

/// Each label's row and column in the picture, from 1.
#[derive(Default)]
pub struct Labels<'a>(FxHashMap<&'a str, (u64, u64)>);

impl<'a> Labels<'a> {
    pub fn read(picture: Picture, sources: &'a Sources) -> Checked<Labels<'a>> {
        let (text, mut labels) = (sources.text(picture.0), FxHashMap::default());
        let lines = text.split(['\n', '\r']).filter_map(|line| line.split("//").next());
        for (line, row) in lines.filter(|line| !line.trim().is_empty()).zip(1..) {
            for (label, column) in line.split_whitespace().zip(1..).filter(|token| token.0 != ".") {
                let problem = match labels.insert(label, (row, column)) {
                    Some(_) => "this label stands twice",
                    None if !label.chars().all(is_letter) => "this can't be a label",
                    None => continue,
                };
                let start = picture.0.start as usize + label.as_ptr().addr() - text.as_ptr().addr();
                let span = Span::new(picture.0.file, start, start + label.len());
                let hint = "give each point a word or a number of its own, and write `.` elsewhere";
                return Err(Diagnostic::at(span, problem).hint(hint));
            }
        }
        Ok(Labels(labels))
    }

    pub fn get(&self, label: &str) -> Option<(u64, u64)> {
        self.0.get(label).copied()
    }

    pub fn cells(&self, groups: &[Vec<CellWord>]) -> Checked<Vec<Vec<CellName>>> {
        groups.iter().map(|group| group.iter().map(|word| self.cell(word)).collect()).collect()
    }

    fn cell(&self, word: &CellWord) -> Checked<CellName> {
        let name = match word {
            CellWord::Numbered(cell) => return Ok(*cell),
            CellWord::Label(name) => name,
        };
        let (row, column) = self.get(&name.text).ok_or_else(|| {
            let hint = match closest(&name.text, self.0.keys().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None if self.0.is_empty() => {
                    "write a cell as its row and column, such as `r1c2`".into()
                }
                None => "name a point by its label in the picture of the grid".into(),
            };
            Diagnostic::at(name.span, format!("`{}` is not a cell", name.text)).hint(hint)
        })?;
        Ok(CellName { row, column, span: name.span })
    }
}
