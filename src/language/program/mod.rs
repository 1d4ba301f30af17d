//! A checked program: every name resolved, every type known, the board still unread.

mod builtin;
mod cipher;
mod clue;
mod declarations;
mod drawing;
mod expression;
mod game;
mod layer;
mod mark;
mod named_pattern;
mod objective;
mod setting;

pub use builtin::Builtin;
pub use clue::{ClueField, CluePattern, ClueView, FieldContent, PatternPart};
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
pub use layer::{Layer, LayerContent, Report, Shapes, Stored};
pub use mark::{MarkArgument, MarkKind, MarkParameter};
pub use named_pattern::{Counted, Feature, NamedPattern};
pub use objective::Objective;
use puz_base::source::Span;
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
