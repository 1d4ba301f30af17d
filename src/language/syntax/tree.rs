//! Statements and expressions as they were written.

use puz_base::source::Span;

use crate::program::{
    Between, CellName, ClueSite, Colour, Copies, Form, GridSetting, Iteration, MarkArgument,
    Picture, Position, Role, Style, Verdict,
};

/// A word, or the contents of a string.
#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub enum Statement {
    UseLibrary(Name, Vec<Renaming>),
    UseFile(Name, Vec<Renaming>),
    /// `puzzle NAME`, and where the statements under it stand.
    Board(Name, Vec<Span>),
    /// `title`, `author` or `source`, and the text.
    About(Name, Name),
    /// `unread "…"`: a part of an imported puzzle that no rule enforces.
    Unread(Name),
    Grid(GridSetting),
    Boxes(Option<(u64, u64)>),
    Regions(Picture),
    /// With the genre or the file that alone reads it, if it names one.
    Clues(ClueSite, Picture, Option<Name>),
    Piece(Name, Copies, Picture),
    Shape(Name, Picture),
    Solution(Option<Name>, Picture),
    /// `work { … }`: what a solver has written in so far.
    Work(Option<Name>, Picture),
    /// `pattern "…": …`, and where the sentences of rules stand in it.
    NamedPattern(crate::program::NamedPattern, Vec<Name>),
    /// `NAME = …`
    Setting(Definition),
    MarkUse(MarkUse),
    Moves(Vec<Played>),
    Param(Definition),
    Let(Definition),
    /// `let c.NAME = …`, whose one parameter is `c`.
    Property(Definition),
    Symbols(Vec<Name>),
    Players(Vec<Name>),
    ClueKinds(Vec<ClueSite>, Vec<Pattern>),
    Layer(Box<Layer>),
    Report(Name, Term),
    Rule(Rule),
    Drop(Name),
    Exception(Exception),
    Objective(Objective),
    Mark(Mark),
    Move(Box<Move>),
    Outcome(Outcome),
    /// `start STONE on PLACES`
    Start(Name, Term),
    /// `pass when stuck`
    ForcedPass,
    Score(Name, Term),
    /// `PLAYER to move`
    ToMove(Name),
    Show(Show),
    Draw(Vec<Figure>),
}

/// `line as fence`, after a `use`.
#[derive(Debug)]
pub struct Renaming {
    pub old: Name,
    pub new: Name,
}

/// `waive rule "…"` or `break rule "…"`.
#[derive(Debug)]
pub struct Exception {
    pub breaks: bool,
    pub sentence: Name,
    pub condition: Option<Term>,
}

/// `most "…"` or `fewest "…"`.
#[derive(Debug)]
pub struct Objective {
    pub is_most: bool,
    pub sentence: Name,
    pub value: Term,
}

#[derive(Debug)]
pub struct Definition {
    pub name: Name,
    pub parameters: Vec<Name>,
    /// Only a `param` may lack one.
    pub body: Option<Term>,
}

#[derive(Debug)]
pub struct MarkUse {
    pub name: Name,
    pub values: Vec<(MarkValue, Span)>,
    pub groups: Vec<Vec<CellWord>>,
}

impl MarkUse {
    /// On a grid of points, three statements that look like marks draw the grid itself.
    pub fn between(&self) -> Option<Between> {
        match self.name.text.as_str() {
            _ if !self.values.is_empty() => None,
            "join" => Some(Between::Join),
            "row" => Some(Between::Row),
            "face" => Some(Between::Face),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub enum CellWord {
    Numbered(CellName),
    /// A word from the picture of a grid of points.
    Label(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MarkValue {
    Number(i64),
    Word(String),
    Absent,
}

#[derive(Debug)]
pub struct Pattern {
    /// What stands between the quotes. A bare kind has none.
    pub written: Option<String>,
    pub parts: Vec<PatternPart>,
    pub flag: Option<Name>,
    pub span: Span,
}

#[derive(Debug)]
pub enum PatternPart {
    Text(String),
    Field { name: Name, optional: bool, kind: Option<Term> },
}

#[derive(Debug)]
pub struct Layer {
    pub name: Name,
    pub in_answer: bool,
    pub places: Option<Term>,
    pub content: Content,
    pub elsewhere: Option<Term>,
}

#[derive(Debug)]
pub enum Content {
    Truth,
    Symbols(Vec<Name>),
    OneOf(Term),
    Tiling { exact: bool, shapes: Option<Term> },
}

#[derive(Debug)]
pub struct Rule {
    pub role: Role,
    pub sentence: Name,
    pub condition: Term,
    pub span: Span,
}

#[derive(Debug)]
pub struct Mark {
    pub name: Name,
    pub parameters: Vec<MarkParameter>,
    pub rules: Vec<Rule>,
    pub figures: Vec<Figure>,
}

#[derive(Debug)]
pub struct MarkParameter {
    pub name: Name,
    pub optional: bool,
    pub takes: Option<MarkArgument>,
    pub default: Option<Term>,
}

#[derive(Debug)]
pub struct Move {
    pub sentence: Option<Name>,
    pub head: MoveHead,
    /// The `choosing` that stands before the colon.
    pub choice: Option<Binder>,
    pub conditions: Vec<Term>,
    pub effects: Vec<Effect>,
}

#[derive(Debug)]
pub enum MoveHead {
    Onto(Binder),
    FromTo(Binder, Binder),
    /// The move is its effects alone.
    Bare,
}

#[derive(Debug)]
pub enum Effect {
    Removing(Term),
    Turning(Term),
    Claiming(Term),
    /// The stone and the places.
    Placing(Term, Term),
    Choosing(Binder),
    SoThat(Term),
    Again(Option<Term>),
}

/// One of the `moves`. A pass has no places.
#[derive(Debug)]
pub struct Played {
    pub places: Vec<crate::program::PlaceName>,
    pub stones: Vec<Name>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub sentence: Name,
    pub player: Option<Name>,
    pub when_stuck: bool,
    /// Only one that is tried `when_stuck` may lack it.
    pub condition: Option<Term>,
}

#[derive(Debug)]
pub struct Show {
    /// A layer, a report, or `clue`.
    pub subject: Name,
    pub pattern: Option<Name>,
    pub flag: Option<Name>,
    pub figures: Vec<Figure>,
}

#[derive(Debug)]
pub struct Figure {
    /// A form's word, which `value` replaces.
    pub form: Form,
    pub value: Option<Term>,
    pub colour: Option<Colour>,
    pub style: Style,
    pub position: Option<Position>,
    pub each: Vec<Binder>,
    pub at: Option<Term>,
    pub toward: Option<Term>,
    pub condition: Option<Term>,
}

/// An expression whose names are not yet looked up.
#[derive(Debug)]
pub struct Term {
    pub kind: TermKind,
    pub span: Span,
    /// How deeply its parts nest.
    pub height: u32,
    pub bracketed: bool,
}

#[derive(Debug)]
pub enum TermKind {
    Number(i64),
    Text(String),
    Truth(bool),
    Cell(i64, i64),
    Name(Name),
    List(Vec<Term>),
    Call(Name, Vec<Term>),
    Field(Box<Term>, Name),
    Has(Box<Term>, Name),
    Negate(Box<Term>),
    Not(Box<Term>),
    IsGiven(Box<Term>),
    And(Vec<Term>),
    Or(Vec<Term>),
    Binary(Operator, Box<[Term; 2]>),
    /// `a < b <= c`: one comparison between each two terms.
    Compare(Vec<Term>, Vec<Comparison>),
    /// `where` or `while`: the list and the condition.
    Filter(Iteration, Box<[Term; 2]>),
    /// `with` if the flag is set, else `without`.
    With(Box<Term>, Name, bool),
    /// `every`, `some` or `for`.
    Iterate(Iteration, Vec<Binder>, Box<Term>),
    /// `if a: b`
    Implies(Box<[Term; 2]>),
    If(Box<[Term; 3]>),
    /// The value and the body.
    Let(Name, Box<[Term; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Range,
    Index,
    In,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// `c in LIST`, or `a, b in LIST`.
#[derive(Debug)]
pub struct Binder {
    pub names: Vec<Name>,
    pub list: Term,
}

impl Term {
    pub fn as_name(&self) -> Option<&str> {
        if let TermKind::Name(name) = &self.kind { Some(&name.text) } else { None }
    }
}

impl TermKind {
    /// Visits the terms directly inside this one.
    pub fn for_each_child<'a>(&'a self, mut visit: impl FnMut(&'a Term)) {
        use TermKind::*;
        match self {
            Number(_) | Text(_) | Truth(_) | Cell(..) | Name(_) => {}
            List(terms) | Call(_, terms) | And(terms) | Or(terms) | Compare(terms, _) => {
                terms.iter().for_each(visit)
            }
            Field(term, _) | Has(term, _) | With(term, ..) => visit(term),
            Negate(term) | Not(term) | IsGiven(term) => visit(term),
            Binary(_, terms) | Filter(_, terms) | Implies(terms) | Let(_, terms) => {
                terms.iter().for_each(visit)
            }
            If(terms) => terms.iter().for_each(visit),
            Iterate(_, binders, body) => {
                binders.iter().for_each(|binder| visit(&binder.list));
                visit(body);
            }
        }
    }
}
