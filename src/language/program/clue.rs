//! The patterns of clues, and their fields.

use puz_base::source::{FileId, Span};

use super::{ClueFieldId, ClueSite, Expression};

#[derive(Clone, Debug)]
pub struct ClueField {
    pub name: String,
    /// A flag comes from `as NAME`: true where its pattern matched, and false everywhere else.
    pub is_flag: bool,
    /// Set if no pattern names this field, and it holds what one genre of several sees of another.
    pub view: Option<ClueView>,
}

/// A clue's field as the patterns of some files alone give it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClueView {
    /// Without a field, the view is a flag: whether these files read the token at all.
    pub of: Option<ClueFieldId>,
    pub files: Vec<FileId>,
    /// If set, it sees only the clues of regions, or only the others.
    pub of_regions: Option<bool>,
}

impl ClueView {
    pub fn sees(&self, pattern: &CluePattern) -> bool {
        self.files.contains(&pattern.span.file)
            && self.of_regions.is_none_or(|it| it == pattern.is_of_regions())
    }
}

/// One alternative of a `clue on …` statement. In each file, the first that matches a token
/// reads it.
#[derive(Clone, Debug)]
pub struct CluePattern {
    pub sites: Vec<ClueSite>,
    pub parts: Vec<PatternPart>,
    pub flag: Option<ClueFieldId>,
    pub span: Span,
}

impl CluePattern {
    pub fn is_of_regions(&self) -> bool {
        self.sites.contains(&ClueSite::Regions)
    }

    /// Whether it is a lone `?`, which stands for a clue that the setter keeps back.
    pub fn withholds(&self) -> bool {
        matches!(&self.parts[..], [PatternPart::Text(text)] if text == "?")
    }

    /// Whether it reads one fixed token, such as a wall with no number, and so gives no value.
    pub fn is_bare(&self) -> bool {
        self.parts.iter().all(|part| matches!(part, PatternPart::Text(_)))
    }
}

#[derive(Clone, Debug)]
pub enum PatternPart {
    Text(String),
    /// An optional field may be left out of the token, or written `?`.
    Field {
        field: ClueFieldId,
        holds: FieldContent,
        optional: bool,
    },
}

#[derive(Clone, Debug)]
pub enum FieldContent {
    /// A whole number, from 0.
    Number,
    /// Numbers with commas between, of which any may be `?`.
    Numbers,
    /// One of `^ v < >`, read as a direction.
    Arrow,
    /// One or more of those, read as a list of directions.
    Arrows,
    /// Numbers, `?` and `*` with commas between, kept as a text for `fits`.
    Pattern,
    /// Letters that run together, read as their numbers.
    Text,
    /// An item of a known list of numbers or symbols.
    OneOf(Expression),
}
