//! The parts of a link or a file that are not a value for each place of the grid.

use puz_base::source::Diagnostic;

use super::body::Body;
use super::file::Lines;
use super::read::Reader;
use super::write::Writer;
use super::{bank, figures, fleet};
use crate::draft::Draft;

pub enum Loose<'a> {
    /// Shapes, whose names this parameter lists. Each preset is a letter and a value for it.
    Bank {
        name: &'a str,
        presets: Vec<(&'a str, &'a str)>,
        /// A parameter that takes their lengths instead if all are straight, and the
        /// file that reads them otherwise.
        fleet: Option<(&'a str, &'a str)>,
    },
    /// The texts that this parameter lists.
    Words(&'a str),
    /// The numbers that this parameter lists.
    Sizes(&'a str),
    /// Figures of lines, which clues name by their numbers.
    Figures,
    /// How many figures a file has.
    FigureCount,
}

impl Loose<'_> {
    pub fn has_shapes(&self) -> bool {
        matches!(self, Loose::Bank { .. } | Loose::Figures)
    }

    pub fn read_link(&self, body: &mut Body, draft: &mut Draft) -> Result<(), Diagnostic> {
        match self {
            Loose::Figures => figures::read_link(body, draft),
            Loose::FigureCount => Ok(()),
            _ => {
                body.expect('/')?;
                let is_preset = body.eat('/');
                if let (Loose::Sizes(name), true, Some('0'..='9')) = (self, is_preset, body.peek())
                {
                    return bank::read_range(name, body, draft);
                }
                self.read_bank(bank::fields(&mut || Ok(body.of_field()))?, draft)
            }
        }
    }

    pub fn read_file(&self, lines: &mut Lines, reader: &mut Reader) -> Result<(), Diagnostic> {
        match self {
            Loose::Figures => figures::read_file(lines, reader.figures, &mut reader.draft),
            Loose::FigureCount => lines.number().map(|count| reader.figures = count),
            _ => self.read_bank(bank::fields(&mut || lines.body())?, &mut reader.draft),
        }
    }

    fn read_bank(&self, fields: bank::Fields, draft: &mut Draft) -> Result<(), Diagnostic> {
        match self {
            Loose::Bank { fleet: Some((name, _)), .. } if let Some(lengths) = fields.lengths() => {
                draft.set(name, fleet::value(lengths));
                Ok(())
            }
            Loose::Bank { name, presets, fleet } => {
                fleet.iter().for_each(|(_, file)| draft.add_use(file));
                bank::read(name, presets, bank::read_shapes, fields, draft)
            }
            Loose::Words(name) => bank::read(name, &[("z", "[]")], bank::read_words, fields, draft),
            Loose::Sizes(name) => {
                bank::read(name, &[("i", "1..9"), ("z", "[]")], bank::read_sizes, fields, draft)
            }
            _ => Ok(()),
        }
    }

    pub fn write_link(&self, writer: &mut Writer) -> Result<String, Diagnostic> {
        Ok(match self {
            Loose::Figures => figures::write_link(writer.puzzle),
            Loose::FigureCount => String::new(),
            _ => {
                let fields = self.write_file(writer)?;
                let is_preset = fields[0].starts_with(char::is_alphabetic);
                format!("{}{}", if is_preset { "//" } else { "/" }, fields.join("/"))
            }
        })
    }

    pub fn write_file(&self, writer: &mut Writer) -> Result<Vec<String>, Diagnostic> {
        Ok(match self {
            Loose::Bank { fleet: Some((name, file)), .. } if !writer.draft.take_use(file) => {
                writer.fleet(name)?
            }
            Loose::Bank { name, presets, .. } => bank::write_shapes(name, presets, writer)?,
            Loose::Words(name) => bank::write_words(name, writer)?,
            Loose::Sizes(name) => bank::write_sizes(name, writer)?,
            Loose::Figures => figures::write_file(writer.puzzle),
            Loose::FigureCount => vec![writer.puzzle.board.shapes.len().to_string()],
        })
    }
}
