//! A puzzle's rules as its solver reads them.

use puz_base::budget::Budget;
use puz_language::board::Value;
use puz_language::eval::Evaluator;
use puz_language::program::{self, DeclaredParameter, ExpressionKind, FileOrigin, Role, Rule};
use puz_language::puzzle::Puzzle;

use super::words::{capitalised, spell};

/// The sentences of the rules in force, and the numbers that this puzzle gives them.
pub fn rules_in_words(puzzle: &Puzzle, budget: &Budget) -> Vec<String> {
    let program = &puzzle.program;
    let is_on_board = |kind| puzzle.board.marks.iter().any(|mark| mark.kind == kind);
    let is_in_force = |rule: &&Rule| rule.role == Role::Rule && rule.mark.is_none_or(is_on_board);
    let (of_marks, general): (Vec<_>, Vec<_>) =
        program.rules.iter().filter(is_in_force).partition(|rule| rule.mark.is_some());
    let rules = general.into_iter().chain(of_marks).map(|rule| match &program.objective {
        Some(objective) if objective.span == rule.span => {
            let extreme = if objective.is_most { "large" } else { "small" };
            format!("Make this as {extreme} as it can be: {}", objective.sentence)
        }
        _ => rule.sentence.clone(),
    });
    let outcomes = program.game.iter().flat_map(|game| &game.outcomes);
    let parameters = program.declarations.parameters.iter();
    let mut sentences = Vec::new();
    for sentence in rules
        .chain(outcomes.map(|outcome| outcome.sentence.clone()))
        .chain(parameters.filter_map(|parameter| parameter_in_words(puzzle, parameter, budget)))
    {
        let sentence = with_full_stop(sentence);
        if !sentences.contains(&sentence) {
            sentences.push(sentence);
        }
    }
    sentences
}

fn with_full_stop(sentence: String) -> String {
    if sentence.ends_with(['.', '!', '?', '。']) { sentence } else { sentence + "." }
}

/// Leaves out what follows from the board's size, and what is no number or word, such as a list of cells.
fn parameter_in_words(
    puzzle: &Puzzle,
    parameter: &DeclaredParameter,
    budget: &Budget,
) -> Option<String> {
    let body = &puzzle.program.definitions[parameter.definition?.index()].body;
    let is_set = parameter.setting.is_some();
    let value = Evaluator::new(&puzzle.program, &puzzle.board, budget).evaluate(body, &[]).ok()?;
    let words = |value| spell(puzzle, value, &puzzle.board.alphabet);
    let value = match &value {
        Value::Truth(_) if is_set => words(&value),
        Value::Number(number) if is_set || matches!(body.kind, ExpressionKind::Literal(_)) => {
            number.to_string()
        }
        Value::List(items) if is_set && matches!(items.first(), Some(Value::Text(_))) => {
            Vec::from_iter(items.iter().map(words)).join(", ")
        }
        Value::List(items) => {
            let numbers: Vec<_> = items.iter().map(Value::as_number).collect::<Option<_>>()?;
            match &items[..] {
                [] => return None,
                [first, _, .., last] if numbers.windows(2).all(|it| it[0] + 1 == it[1]) => {
                    format!("{} to {}", words(first), words(last))
                }
                _ => Vec::from_iter(items.iter().map(words)).join(", "),
            }
        }
        _ => return None,
    };
    let meaning = program::documentation(&puzzle.sources, parameter.statement).replace('\n', " ");
    let meaning = first_sentence(&meaning).trim_end_matches('.');
    Some(format!("{}: {value}", if meaning.is_empty() { &parameter.name } else { meaning }))
}

fn first_sentence(text: &str) -> &str {
    text.find(". ").map_or(text, |end| &text[..=end]).trim()
}

/// What kind of puzzle it is, as a heading would say it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Heading {
    pub name: String,
    /// What the solver is to do, and the setter's own notes.
    pub lead: Vec<String>,
}

/// A genre's file opens with `/// Name: what to do.`
pub fn heading(puzzle: &Puzzle) -> Heading {
    let declarations = &puzzle.program.declarations;
    let opening = |file| {
        let introduction = program::introduction(&puzzle.sources.file(file).text);
        introduction.replace("\n\n", " ").replace('\n', " ")
    };
    let (mut names, mut lead) = (Vec::new(), Vec::new());
    let boards = puzzle.program.boards.iter().map(|board| board.file.0 as usize);
    for &(file, _) in [0].into_iter().chain(boards).flat_map(|it| &declarations.files[it].uses) {
        let opening = opening(file);
        let named = name_and_task(&opening);
        // The library goes on to say how its clues are typed, which a solver needn't know.
        let is_library = matches!(declarations.origin(file), FileOrigin::Library(_));
        let name = match (named, declarations.origin(file)) {
            (Some((name, _)), _) => name.to_string(),
            (None, FileOrigin::Library(name)) => capitalised(&name.replace(['-', '/'], " ")),
            _ => continue,
        };
        if !names.contains(&name) {
            names.push(name);
            let task = named.map(|(_, task)| if is_library { first_sentence(task) } else { task });
            lead.extend(task.map(capitalised));
        }
    }
    // The genre's own summary may state the very rule that is gone.
    if !declarations.dropped_rules.is_empty() {
        lead.clear();
    }
    let notes = opening(Default::default());
    let has_own_clues = declarations.clue_statements.iter().any(|span| span.file.0 == 0);
    if let Some((name, task)) = name_and_task(&notes).filter(|_| has_own_clues) {
        return Heading { name: name.into(), lead: vec![capitalised(task)] };
    }
    lead.extend(Some(notes).filter(|notes| !notes.is_empty()));
    let is_own = |rule: &Rule| rule.role == Role::Rule && rule.span.file.0 == 0;
    let is_variant =
        !declarations.dropped_rules.is_empty() || puzzle.program.rules.iter().any(is_own);
    let name = match names.join(" + ") {
        name if name.is_empty() => puzzle.program.settings.title.clone().unwrap_or("Puzzle".into()),
        name if is_variant => name + " variant",
        name => name,
    };
    let mut marks = Vec::new();
    for mark in &puzzle.board.marks {
        let declared = declarations.mark(mark.kind);
        let words = declared.name.replace('_', " ");
        // A genre that has one kind of mark is that genre all the same.
        if declarations.offered_marks().count() > 3 && !marks.contains(&words) {
            marks.push(words);
        }
    }
    let name = if marks.is_empty() { name } else { format!("{name} ({})", marks.join(", ")) };
    Heading { name, lead }
}

fn name_and_task(opening: &str) -> Option<(&str, &str)> {
    opening.split_once(": ").filter(|(name, _)| name.len() <= 40 && *name != "Clues")
}
