//! A checked program: every name resolved, every type known, the board still unread.

mod builtin;
mod cipher;
mod declarations;
mod drawing;
mod expression;
mod game;
mod named_pattern;
mod objective;
mod setting;

pub use builtin::Builtin;
pub use declarations::{
    Declarations, DeclaredFile, DeclaredMark, DeclaredParameter, DroppedRule, FileOrigin,
    ParameterSetting, documentation, headline, introduction,
};
pub use drawing::{Colour, Drawing, Figure, Form, Position, Style, Subject};
pub use expression::{Expression, ExpressionKind, Field, Iteration, Literal, PlaceKind, Type};
pub use game::{
    Game, MoveRule, MoveUse, OutcomeRule, Over, Pick, PlaceName, Placing, Score, Start, Step,
    Verdict,
};
pub use named_pattern::{Counted, Feature, NamedPattern};
pub use objective::Objective;
use puz_base::source::{FileId, Span};
pub use setting::{
    Between, CellName, CluePicture, ClueSite, Connection, Copies, GridCells, GridExtent,
    GridSetting, LinkedBoard, MarkUse, MarkValue, Picture, PieceSetting, RegionSetting, Setting,
    Settings, Squares,
};

/// Declares types that number the items of a list.
#[macro_export]
macro_rules! index_types {
    ($($(#[$note:meta])* $name:ident,)*) => {$(
        $(#[$note])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

index_types! {
    DefinitionId,
    LayerId,
    /// A clue's field or flag.
    ClueFieldId,
    MarkKindId,
    RuleId,
    SymbolId,
}

impl ClueFieldId {
    /// `clue`: every token has it, and a bare pattern gives it a value.
    pub const CLUE: ClueFieldId = ClueFieldId(0);
}

#[derive(Debug, Default)]
pub struct Program {
    pub declarations: Declarations,
    pub settings: Settings,
    /// With any, `settings` has only what they share, and the marks of them all.
    pub boards: Vec<LinkedBoard>,
    pub symbols: Vec<String>,
    /// Each `shape` statement, with the symbol that names it.
    pub shapes: Vec<Setting<(SymbolId, Picture)>>,
    pub definitions: Vec<Definition>,
    pub clue_fields: Vec<ClueField>,
    pub clue_patterns: Vec<CluePattern>,
    pub layers: Vec<Layer>,
    pub reports: Vec<Report>,
    pub mark_kinds: Vec<MarkKind>,
    /// The library's and then the user's, in file order, with dropped rules gone.
    pub rules: Vec<Rule>,
    pub drawings: Vec<Drawing>,
    pub game: Option<Game>,
    pub objective: Option<Objective>,
    pub patterns: Vec<NamedPattern>,
}

// A derived `clone` is compiled again in each crate that calls it, and this one is large.
impl Clone for Program {
    #[inline(never)]
    fn clone(&self) -> Program {
        Program {
            declarations: self.declarations.clone(),
            settings: self.settings.clone(),
            boards: self.boards.clone(),
            symbols: self.symbols.clone(),
            shapes: self.shapes.clone(),
            definitions: self.definitions.clone(),
            clue_fields: self.clue_fields.clone(),
            clue_patterns: self.clue_patterns.clone(),
            layers: self.layers.clone(),
            reports: self.reports.clone(),
            mark_kinds: self.mark_kinds.clone(),
            rules: self.rules.clone(),
            drawings: self.drawings.clone(),
            game: self.game.clone(),
            objective: self.objective.clone(),
            patterns: self.patterns.clone(),
        }
    }
}

impl Program {
    /// The first part of `whole`, or of a definition that it calls, that `is_sought`.
    pub fn find_inside(
        &self,
        whole: &Expression,
        is_sought: impl Fn(&ExpressionKind) -> bool,
    ) -> Option<Span> {
        whole.find_inside(&self.definitions, is_sought)
    }

    pub fn reads_regions(&self) -> bool {
        self.rules
            .iter()
            .any(|rule| self.find_inside(&rule.condition, ExpressionKind::reads_regions).is_some())
    }

    /// The field that patterns name: `field` itself, or the one that it is a view of.
    pub fn declared_field(&self, field: ClueFieldId) -> Option<ClueFieldId> {
        self.clue_fields[field.index()].view.as_ref().map_or(Some(field), |view| view.of)
    }

    /// The index of the linked board whose files a span lies in.
    pub fn board_of(&self, span: Span) -> Option<usize> {
        self.boards.iter().position(|board| board.files.contains(&span.file))
    }

    /// Whether all the unknowns are single ones, and nothing speaks of a board.
    pub fn needs_no_grid(&self) -> bool {
        use Builtin::*;
        let is_of_board = |kind: &ExpressionKind| {
            let ExpressionKind::Builtin(builtin, _) = kind else { return false };
            [Cells, Edges, Links, Vertices, Sides, Rows, Columns, Regions].contains(builtin)
                || [Height, Width, Border, Windows, Lines, Polyominoes, Cell].contains(builtin)
        };
        let settings = &self.settings;
        !self.layers.is_empty()
            && self.boards.is_empty()
            && self.layers.iter().all(|layer| layer.places.is_none())
            && settings.grid.is_none()
            && settings.regions.is_none()
            && settings.clues.len() + settings.marks.len() + settings.pieces.len() == 0
            && self.clue_patterns.len() + self.drawings.len() + self.reports.len() == 0
            && self
                .rules
                .iter()
                .all(|rule| self.find_inside(&rule.condition, is_of_board).is_none())
    }

    /// Whether a yes-or-no layer is drawn by filling its cells, as it is with no `show`.
    pub fn is_shading(&self, layer: LayerId) -> bool {
        let show = self.drawings.iter().rfind(|drawing| drawing.subject == Subject::Layer(layer));
        let cells = Type::List(Type::Place(PlaceKind::Cell).into());
        let layer = &self.layers[layer.index()];
        matches!(layer.content, LayerContent::Truth)
            && layer.places.as_ref().is_some_and(|places| places.value_type == cells)
            && show.is_none_or(|show| show.figures.iter().all(|it| matches!(it.form, Form::Fill)))
    }
}

/// A `let` or `param`, once for each list of argument types that it is called with.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    /// Its arguments are the first locals of `body`.
    pub arity: usize,
    pub body: Expression,
}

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

#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    /// False for a `helper`, which never tells two solutions apart.
    pub in_answer: bool,
    /// A known list of places. A single unknown has none.
    pub places: Option<Expression>,
    pub content: LayerContent,
    /// The `else` value, for places that the layer doesn't cover.
    pub elsewhere: Option<Expression>,
    pub stored: Stored,
    pub span: Span,
}

/// How a layer that was written with more freedom is kept as plain numbers or symbols on places.
#[derive(Clone, Debug, Default)]
pub struct Stored {
    /// The regions or the marks that it is on. Each has its seat at the same position of `places`.
    pub owners: Option<Expression>,
    /// Whether its symbols are arrows, which stand for directions.
    pub has_arrows: bool,
    /// The value that stands for `nothing`.
    pub nothing: Option<Literal>,
    /// From a stored value to the one that rules read, if they differ.
    pub reading: Option<DefinitionId>,
}

impl Layer {
    pub fn uses_pieces(&self) -> bool {
        matches!(self.content, LayerContent::Tiling { shapes: Shapes::Pieces { .. }, .. })
    }
}

#[derive(Clone, Debug)]
pub enum LayerContent {
    Truth,
    /// A known list of numbers or symbols. A `Builtin::Range` may be too wide to list.
    OneOf(Expression),
    /// Parts that cover each place once, or at most once if not `exact`.
    Tiling {
        exact: bool,
        shapes: Shapes,
    },
}

#[derive(Clone, Debug)]
pub enum Shapes {
    /// Any set of cells that is connected by sides.
    Free,
    Rectangles,
    /// The file's pieces, each used as often as it says.
    Pieces {
        rotate: Expression,
        reflect: Expression,
    },
    /// A known list of lists of cells. Order and repeats mean nothing, and a list that is empty
    /// or leaves the layer's places is passed over.
    Listed(Expression),
}

/// A property that is printed with the answer: `report number on cells`.
#[derive(Clone, Debug)]
pub struct Report {
    pub name: String,
    pub places: Expression,
    /// Its one local is the place.
    pub value: Expression,
}

#[derive(Clone, Debug)]
pub struct MarkKind {
    pub name: String,
    /// They are the first locals of the mark's rules and drawings.
    pub parameters: Vec<MarkParameter>,
}

#[derive(Clone, Debug)]
pub struct MarkParameter {
    pub name: String,
    pub takes: MarkArgument,
    pub optional: bool,
    /// A known value, with no locals, for when the mark leaves it out or writes `?`.
    pub default: Option<Expression>,
}

/// The first three are written before a mark's colon, and the rest after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkArgument {
    Number,
    /// All the numbers that remain.
    Numbers,
    /// A symbol.
    Word,
    /// The next cell.
    Cell,
    /// The next cell, which lies just outside the grid and is still of type cell.
    Outside,
    /// The next cell, which lies just outside a row or column, as that side.
    Side,
    /// The rest of the current group.
    Cells,
    /// All the groups that remain.
    Groups,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub sentence: String,
    pub role: Role,
    /// If set, the rule holds once for each mark of this kind.
    pub mark: Option<MarkKindId>,
    pub condition: Expression,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Rule,
    /// Follows from the rules, and only helps the search.
    Lemma,
    /// A condition on the board alone.
    Requirement,
    /// What a generated puzzle and its solution keep to. Solving never reads it.
    Convention,
    /// The same, but only as far as it can.
    Preference,
}

impl Role {
    pub fn is_for_generating(self) -> bool {
        matches!(self, Role::Convention | Role::Preference)
    }
}
