//! A puzzle's rules as its solver reads them.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_language::board::Value;
use puz_language::eval::Evaluator;
use puz_language::program::{self, DeclaredParameter, ExpressionKind, Role, Rule};
use puz_language::puzzle::Puzzle;

use super::words::spell;

/// The sentences of the rules in force, and the numbers that this puzzle gives them.
pub fn rules_in_words(puzzle: &Puzzle, budget: &Budget) -> Vec<String> {
    in_order(puzzle, &|rule| rule.mark.is_some().into(), budget)
}

/// The same for a screen, which may have room for only the first few. The file's own rules lead,
/// and the genre's ordinary ones, which a solver is likely to know, come after those of marks.
pub fn own_rules_first(puzzle: &Puzzle, budget: &Budget) -> Vec<String> {
    let rank = |rule: &Rule| match (rule.span.file.0, rule.mark) {
        (0, None) => 0,
        (0, Some(_)) => 1,
        _ if puzzle.program.declarations.is_users(rule.span) => 2,
        (_, Some(_)) => 3,
        (_, None) => 4,
    };
    in_order(puzzle, &rank, budget)
}

fn in_order(puzzle: &Puzzle, rank: &dyn Fn(&Rule) -> u8, budget: &Budget) -> Vec<String> {
    let program = &puzzle.program;
    let is_on_board = |kind| puzzle.board.marks.iter().any(|mark| mark.kind == kind);
    let is_in_force = |rule: &&Rule| rule.role == Role::Rule && rule.mark.is_none_or(is_on_board);
    let mut rules = Vec::from_iter(program.rules.iter().filter(is_in_force).enumerate());
    rules.order_by_key(|&(index, rule)| (rank(rule), index));
    let rules = rules.into_iter().map(|(_, rule)| match &program.objective {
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

pub(super) fn first_sentence(text: &str) -> &str {
    text.find(". ").map_or(text, |end| &text[..=end]).trim()
}
