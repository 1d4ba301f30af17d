//! Turns a puzzle that has only the library's rules into a draft.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure, Span};
use puz_language::board::{Clue, Value};
use puz_language::eval::Evaluator;
use puz_language::program::{
    DeclaredParameter, FieldContent, FileOrigin, MarkUse, MarkValue, PatternPart, PlaceKind, Role,
    documentation, introduction,
};
use puz_language::puzzle::Puzzle;

use super::Target;
use crate::draft::{Draft, Mark, Parameter, Picture, Use, renumbered};
use crate::quoted;

pub fn draft_of(
    target: Target,
    puzzle: &Puzzle,
    is_users: &dyn Fn(Span) -> bool,
    budget: &Budget,
) -> Result<Draft, Failure> {
    let Puzzle { sources, program, board } = puzzle;
    let (settings, declarations) = (&program.settings, &program.declarations);
    let is_wall = matches!(target, Target::Puzzlink | Target::Pzprv3)
        && board.is_bonded_wall()
        && board.clues.keys().all(|place| place.kind == PlaceKind::Cell);
    if !board.is_plain() && !is_wall {
        let message =
            format!("this format holds only plain squares, and this is {}", board.description());
        let refusal = Diagnostic {
            span: settings.grid.as_ref().map(|it| it.span),
            ..Diagnostic::new(message)
        };
        return Err(refusal.hint("send the `.puz` file, or a picture of it").into());
    }
    let has_own_regions = settings.regions.as_ref().is_some_and(|regions| is_users(regions.span));
    let region =
        |index: usize| board.region_of.get(index).copied().flatten().map(|region| region as usize);
    let regions = || renumbered(&(0..board.height * board.width).map(region).collect::<Vec<_>>());
    let evaluator = Evaluator::new(program, board, budget);
    let parameters =
        declarations.parameters.iter().map(|it| parameter_of(puzzle, &evaluator, it, is_users));
    let mut draft = Draft {
        notes: introduction(&sources.files[0].text).trim().into(),
        rules_in_words: rules_in_words(puzzle),
        uses: uses_of(puzzle),
        title: settings.title.clone(),
        author: settings.author.clone(),
        height: board.height,
        width: board.width,
        is_bricks: is_wall,
        holes: board.holes.clone(),
        alphabet: settings.alphabet.as_ref().map(|alphabet| alphabet.value.clone()),
        parameters: parameters.collect(),
        regions: has_own_regions.then(regions),
        marks: settings.marks.iter().map(|mark| mark_of(puzzle, mark)).collect(),
        solution: solution_of(puzzle, budget)?,
        ..Draft::default()
    };
    let mut clues: Vec<_> = board.clues.iter().collect();
    clues.order_by_key(|(place, _)| **place);
    for (&place, clue) in clues {
        let site = board.site_of(place).expect("a clue stands in a picture");
        draft.put_clue(site, place, token_of(target, puzzle, clue)?);
    }
    Ok(draft)
}

/// What a sudoku's variants and marks ask of a player, in the library's own sentences.
pub fn rules_in_words(puzzle: &Puzzle) -> Vec<String> {
    let Puzzle { sources, program, board } = puzzle;
    let variants = uses_of(puzzle).into_iter().filter(|used| used.name != "sudoku");
    let marks = program.declarations.marks.iter();
    let marks =
        marks.filter(|declared| board.marks.iter().any(|it| Some(it.kind) == declared.kind));
    std::iter::once("Normal sudoku rules apply.".to_string())
        .chain(variants.flat_map(|used| used.rules).map(|sentence| format!("{sentence}.")))
        .chain(marks.map(|mark| documentation(sources, mark.statement).replace('\n', " ")))
        .collect()
}

fn uses_of(puzzle: &Puzzle) -> Vec<Use> {
    let declarations = &puzzle.program.declarations;
    let name_of = |file| match declarations.origin(file) {
        FileOrigin::Library(name) => Some(name),
        _ => None,
    };
    let uses = declarations.library_files().map(|(file, name)| {
        let rules = puzzle.program.rules.iter();
        let rules = rules.filter(|rule| {
            rule.span.file == file && rule.role == Role::Rule && rule.mark.is_none()
        });
        Use {
            name: name.into(),
            rules: rules.map(|rule| rule.sentence.clone()).collect(),
            includes: declarations.used_by(file).into_iter().filter_map(name_of).collect(),
        }
    });
    uses.collect()
}

/// A parameter with its value, if that is a number or a list of them.
fn parameter_of(
    puzzle: &Puzzle,
    evaluator: &Evaluator,
    declared: &DeclaredParameter,
    is_users: &dyn Fn(Span) -> bool,
) -> Parameter {
    let program = &puzzle.program;
    let body = declared.definition.map(|definition| &program.definitions[definition.index()].body);
    let value = body.filter(|body| !body.reads_unknowns).map(|body| evaluator.evaluate(body, &[]));
    let numbers = match value {
        Some(Ok(Value::Number(number))) => vec![number],
        Some(Ok(Value::List(list))) => list.iter().filter_map(Value::as_number).collect(),
        _ => Vec::new(),
    };
    let setting = declared.setting.map(|setting| setting.value);
    Parameter {
        name: declared.name.clone(),
        value: numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(" "),
        span: setting.filter(|&span| is_users(span)),
    }
}

/// A clue as it would be typed without an `alphabet`.
fn token_of(target: Target, puzzle: &Puzzle, clue: &Clue) -> Result<String, Diagnostic> {
    let pattern = &puzzle.program.clue_patterns[clue.pattern];
    let typed = puzzle.sources.text(clue.span);
    if let [PatternPart::Field { field, .. }] = pattern.parts[..]
        && let Some(Value::Number(number)) = clue.field(field)
    {
        return Ok(number.to_string());
    }
    if let [PatternPart::Field { field, holds: FieldContent::Arrows, .. }] = pattern.parts[..]
        && let Some(Value::List(ways)) = clue.field(field)
    {
        let given = puzzle.board.direction_list().iter().filter(|way| ways.contains(way));
        return Ok(given.map(|way| puzzle.value_text(way)).collect());
    }
    if !pattern.is_bare() && typed.contains(&puzzle.board.alphabet[..]) {
        let what = format!("the clue {}, which is spelt in an `alphabet`", quoted(typed));
        return Err(target.refusal(&what, Some(clue.span)));
    }
    Ok(typed.into())
}

fn mark_of(puzzle: &Puzzle, mark: &MarkUse) -> Mark {
    let number = |(value, _): &(MarkValue, Span)| match *value {
        MarkValue::Number(number) => Some(number),
        _ => None,
    };
    let groups = mark
        .groups
        .iter()
        .map(|group| group.iter().map(|cell| (cell.row as usize, cell.column as usize)).collect());
    let name = &puzzle.program.mark_kinds[mark.kind.index()].name;
    Mark {
        span: Some(mark.span),
        ..Mark::new(name, mark.values.iter().filter_map(number), groups.collect())
    }
}

/// The `solution` block, if it has a number in every cell.
fn solution_of(puzzle: &Puzzle, budget: &Budget) -> Result<Option<Picture>, Failure> {
    let board = &puzzle.board;
    let intended = puzzle.intended(budget)?;
    let entries = intended.first().map_or(&[][..], |intended| &intended.entries);
    let tokens: Vec<_> =
        entries.iter().filter_map(|(_, value, _)| Some(value.as_number()?.to_string())).collect();
    Ok((tokens.len() == board.height * board.width).then(|| Picture::new(board.width, tokens)))
}
