//! What stays of the setter's own file.

use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, Sources, Span};
use puz_language::board::{Board, Place, Value};
use puz_language::program::{
    Builtin, ClueSite, Expression, ExpressionKind as Kind, Field, Literal, PlaceKind, Program,
    Role, Rule, Type,
};
use puz_language::puzzle::{Answer, Intended, Puzzle};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Clues,
    Marks,
    Regions,
    Solution,
    /// Where the picture of clues has tokens, but not what they are.
    Pattern,
    /// Not even the regions and pieces, which otherwise stay if something else can be varied.
    Nothing,
}

impl Keep {
    pub const NAMES: [(&str, Keep); 6] = [
        ("clues", Keep::Clues),
        ("marks", Keep::Marks),
        ("regions", Keep::Regions),
        ("solution", Keep::Solution),
        ("pattern", Keep::Pattern),
        ("nothing", Keep::Nothing),
    ];
}

/// Refuses what contradicts itself, and the keeping of what the file doesn't have.
pub fn admit(keep: &[Keep], program: &Program) -> Result<(), Diagnostic> {
    let has = |part| keep.contains(&part);
    if has(Keep::Nothing) && keep.iter().any(|&it| it != Keep::Nothing) {
        return Err(Diagnostic::new("`--keep nothing` stands alone").hint("leave out `nothing`"));
    } else if has(Keep::Clues) && has(Keep::Pattern) {
        let refusal =
            Diagnostic::new("the picture of clues is kept either as clues or as a pattern");
        return Err(refusal.hint("keep `clues` or `pattern`, and not both"));
    }
    let settings = &program.settings;
    let lacks = |&&(_, part): &&(&str, Keep)| match part {
        _ if !has(part) => false,
        Keep::Clues => settings.clues.is_empty(),
        Keep::Pattern => settings.clues.iter().all(|it| it.value.site != ClueSite::Cells),
        Keep::Marks => settings.marks.is_empty(),
        Keep::Regions => settings.regions.is_none(),
        Keep::Solution => settings.solutions.is_empty(),
        Keep::Nothing => false,
    };
    Keep::NAMES.iter().find(lacks).map_or(Ok(()), |(name, _)| {
        let refusal = Diagnostic::new(format!("this file has no {name} to keep"));
        Err(refusal.hint(format!("draw it in the file, or take `{name}` out of `--keep`")))
    })
}

/// A picture in which any token but `.` is a place for a clue.
pub struct Pattern {
    rows: Vec<Vec<bool>>,
    span: Span,
}

impl Pattern {
    pub fn read(sources: &Sources, program: &Program) -> Option<Pattern> {
        let clues = program.settings.clues.iter().find(|it| it.value.site == ClueSite::Cells)?;
        let lines = sources.text(clues.value.picture.0).lines();
        let is_ruling = |word: &&str| word.chars().all(|it| "|+-=".contains(it));
        let lines = lines
            .map(|line| Vec::from_iter(line.split("//").next().unwrap_or(line).split_whitespace()));
        let mut lines = Vec::from_iter(lines.filter(|words| !words.iter().all(is_ruling)));
        // A `|` that every row has in one position is a ruling too.
        let ruled = |&at: &usize| lines.iter().all(|words| words.get(at) == Some(&"|"));
        for at in Vec::from_iter((0..lines.first().map_or(0, Vec::len)).rev().filter(ruled)) {
            lines.iter_mut().for_each(|words| _ = words.remove(at));
        }
        let is_spaced = lines.iter().flatten().all(|word| *word == "." || !word.contains('.'));
        let row = |words: &Vec<&str>| match is_spaced {
            true => words.iter().map(|&word| word != ".").collect(),
            false => words.concat().chars().filter(|&it| it != '|').map(|it| it != '.').collect(),
        };
        Some(Pattern { rows: lines.iter().map(row).collect(), span: clues.span })
    }

    pub fn size(&self) -> (u64, u64) {
        (self.rows.len() as u64, self.rows.iter().map(Vec::len).max().unwrap_or(0) as u64)
    }

    pub fn places(&self, board: &Board) -> Result<FxHashSet<Place>, Diagnostic> {
        let layout = board.layout(ClueSite::Cells);
        if !self.rows.iter().map(Vec::len).eq(layout.iter().map(Vec::len)) {
            return Err(Diagnostic::at(self.span, "this pattern doesn't fit the grid")
                .hint("give it a token for each cell: `.` for no clue, and `x` for a clue"));
        }
        let tokens = layout.into_iter().flatten().zip(self.rows.iter().flatten());
        Ok(tokens.filter(|(_, is_set)| **is_set).map(|(cell, _)| cell).collect())
    }
}

/// The file's `solution` pictures as a convention, which every stage then keeps like any other.
pub fn solution_as_convention(puzzle: &Puzzle, budget: &Budget) -> Result<Rule, Failure> {
    let span = puzzle.program.settings.solutions.first().map_or(Span::default(), |it| it.span);
    let term =
        |kind, value_type, reads_unknowns| Expression { kind, value_type, reads_unknowns, span };
    let known = |kind, value_type| term(kind, value_type, false);
    let compare = |how, one, other| term(Kind::Builtin(how, vec![one, other]), Type::Truth, true);
    let place = |place: Place| {
        let all = match place.kind {
            PlaceKind::Cell => Builtin::Cells,
            PlaceKind::Edge => Builtin::Edges,
            PlaceKind::Link => Builtin::Links,
            PlaceKind::Vertex => Builtin::Vertices,
            PlaceKind::Side => Builtin::Sides,
        };
        let position = puzzle.board.places(place.kind).position(&Value::Place(place))?;
        let all = known(Kind::Builtin(all, Vec::new()), Type::List(Type::Place(place.kind).into()));
        let position = known(Kind::Literal(Literal::Number(position as i64 + 1)), Type::Number);
        Some(known(Kind::Builtin(Builtin::Index, vec![all, position]), Type::Place(place.kind)))
    };
    let mut conditions = Vec::new();
    for Intended { answer, entries } in puzzle.intended(budget)? {
        let found = |at: Option<Place>, value_type| {
            let kind = match (answer, at) {
                (Answer::Layer(layer), None) => Kind::Layer(layer),
                (Answer::Layer(layer), Some(at)) => {
                    Kind::Field(Field::Layer(layer), place(at)?.into())
                }
                (Answer::Report(report), at) => {
                    let body = puzzle.program.reports[report].value.clone().into();
                    Kind::Let { value: place(at?)?.into(), body }
                }
            };
            Some(term(kind, value_type, true))
        };
        let part = |cell| found(cell, Type::List(Type::Place(PlaceKind::Cell).into()));
        let mut leaders = Vec::new();
        for (at, value, _) in entries {
            let (literal, value_type) = match value {
                Value::Truth(truth) => (Literal::Truth(truth), Type::Truth),
                Value::Number(number) => (Literal::Number(number), Type::Number),
                Value::Symbol(symbol) => (Literal::Symbol(symbol), Type::Symbol),
                // A label: its cells are in one part, which no other label shares.
                Value::List(label) => {
                    let leader = label.places().next();
                    let (how, others) = if at == leader {
                        (Builtin::NotEqual, leaders.clone())
                    } else {
                        (Builtin::Equal, vec![leader])
                    };
                    conditions.extend(
                        others
                            .into_iter()
                            .filter_map(|it| Some(compare(how, part(at)?, part(it)?))),
                    );
                    leaders.extend((at == leader).then_some(at));
                    continue;
                }
                _ => continue,
            };
            let meant = known(Kind::Literal(literal), value_type.clone());
            conditions
                .extend(found(at, value_type).map(|found| compare(Builtin::Equal, found, meant)));
        }
    }
    let (sentence, condition) = (
        "The solution is the one in the file".into(),
        term(Kind::And(conditions), Type::Truth, true),
    );
    Ok(Rule { sentence, role: Role::Convention, mark: None, condition, span })
}
