//! Puts a failed parse into plain words.

use puz_base::source::{Diagnostic, Span, closest};

use super::grammar::Rule;
use super::statement::STATEMENT_WORDS;
use super::token::{Token, TokenKind};

pub const SEVERAL_CONDITIONS: &str =
    "for several conditions, start the first on a line of its own, and indent them all equally";

/// The hint for a faulty statement, by its first word.
const FORMS: &[(&str, &str)] = &[
    ("work", "write `work { … }`, or `work LAYER { … }`"),
    ("pattern", "write `pattern \"X-wing\": 2 rows, 2 columns, 1 value`"),
    ("use", "write `use sudoku`, `use \"my-rules.puz\"`, or `use masyu with line as path`"),
    ("unread", "write `unread \"what no rule enforces\"`"),
    ("grid", "write `grid 6 x 10`, rows first, or another grid such as `grid hexagons 3`"),
    ("regions", "write `regions boxes 2 x 3`, or a picture of labels in braces"),
    (
        "clues",
        "after `clues` may stand a genre, and `top`, `bottom`, `left`, `right` or `vertices`",
    ),
    ("piece", "write `piece L { … }`, or `piece L x 3 { … }`"),
    ("moves", "write `moves: r1c1 r2c2`, or with a choice `r2c2=O`"),
    (
        "move",
        "write `move c in LIST` or `move from a in LIST to b in LIST`, then perhaps a colon and a \
         condition, and then effects such as `removing LIST`",
    ),
    ("start", "write `start X on first(rows)`, or `start X on r1c1 r1c3`"),
    ("pass", "write `pass when stuck`"),
    ("score", "write `score \"what is counted\" count(…)`"),
    ("drop", "write `drop rule \"its sentence\"`"),
    ("waive", "write `waive rule \"its sentence\" where …`"),
    ("break", "write `break rule \"its sentence\" where …`"),
    ("most", "write `most \"what is counted\" count(…)`"),
    ("prefer", "write `prefer \"What it says in words\"`, then its conditions"),
    ("fewest", "write `fewest \"what is counted\" count(…)`"),
];

/// What the writer of some faulty tokens most likely meant.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Intent<'a> {
    /// The statement that starts with this word.
    Statement(&'a str),
    MarkUse,
    Value,
}

fn intent<'a>(tokens: &[Token<'a>], has_colon: bool) -> Intent<'a> {
    match (tokens[0].text, tokens.get(1).map_or("", |token| token.text)) {
        (_, "=") => Intent::Value,
        (word, _) if STATEMENT_WORDS.contains(&word) => Intent::Statement(word),
        (_, "(") => Intent::Value,
        (word @ ("waive" | "break"), "rule") => Intent::Statement(word),
        (word, _)
            if (!has_colon || tokens.get(1).is_some_and(|it| it.kind == TokenKind::Text))
                && form(word).is_some() =>
        {
            Intent::Statement(word)
        }
        _ => Intent::MarkUse,
    }
}

fn form(word: &str) -> Option<&'static str> {
    FORMS.iter().find(|form| form.0 == word).map(|form| form.1)
}

/// Says why a statement or a lone value failed at the token `at`, or just after it if its line
/// `ended`.
#[cold]
pub fn complain(
    tokens: &[Token],
    at: usize,
    ended: bool,
    is_statement: bool,
    expected: &[Rule],
) -> Diagnostic {
    if let Some(error) = indented_statement(tokens, at).filter(|_| is_statement && !ended) {
        return error;
    }
    let token = tokens[at];
    let has_colon = tokens.iter().take(at + 2).any(|token| token.text == ":");
    let intent = if is_statement { intent(tokens, has_colon) } else { Intent::Value };
    let is_at_start = is_statement && at == 0 && !ended;
    if intent == Intent::MarkUse && (is_at_start || !has_colon && !is_cell_name(token.text)) {
        return unknown_statement(tokens);
    }
    // Every kind of statement fails at the start, but only a setting can have been meant.
    let expected = if is_at_start { &[Rule::name] } else { expected };
    let wanted = if intent == Intent::MarkUse && has_colon && !expected.contains(&Rule::colon) {
        "a cell".into()
    } else {
        wanted(expected)
    };
    let diagnostic = if ended {
        let end = Span { start: token.span.end, ..token.span };
        Diagnostic::at(end, format!("expected {wanted} after {}", describe(token)))
    } else {
        Diagnostic::at(token.span, format!("expected {wanted}, but found {}", describe(token)))
    };
    let particular = if ended { None } else { hint_for_token(tokens, at, expected) };
    match particular.or_else(|| hint_for_statement(intent, expected).map(String::from)) {
        Some(hint) => diagnostic.hint(hint),
        None => diagnostic,
    }
}

/// The error for a line that fails at the token `at` because it is a statement of its own.
fn indented_statement(tokens: &[Token], at: usize) -> Option<Diagnostic> {
    let start = (1..=at).rfind(|&index| tokens[index].indent.is_some())?;
    let (first, rest) = (tokens[start], &tokens[start + 1..]);
    // Most of these words can be names too, so the fault may show only at what follows.
    let is_statement = STATEMENT_WORDS.contains(&first.text)
        && first.text != "let"
        && (at == start || at == start + 1 && tokens[at].kind != TokenKind::Sign);
    let values = rest.iter().take_while(|it| it.text.parse::<u64>().is_ok()).count();
    let is_mark_use = first.kind == TokenKind::Word
        && !matches!(first.text, "if" | "else" | "then")
        && at <= start + values + 1
        && matches!(&rest[values..], [colon, cell, more @ ..]
            if colon.text == ":"
                && is_cell_name(cell.text)
                && more.first().is_none_or(|next| next.text != "."));
    let is_member =
        |word| matches!(word, "rule" | "lemma" | "require" | "convention" | "prefer" | "draw");
    let hint = if is_statement && is_member(first.text) && tokens[0].text == "mark" {
        let member = tokens[1..].iter().find(|it| it.indent.is_some())?;
        if first.indent <= member.indent {
            return None;
        }
        format!("take spaces away until it starts in line with the mark's first `{}`", member.text)
    } else if is_statement || is_mark_use {
        "an indented line continues the statement above it, so start this one at the margin".into()
    } else {
        return None;
    };
    Some(
        Diagnostic::at(first.span, format!("this `{}` is indented too far", first.text)).hint(hint),
    )
}

#[cold]
pub fn nested_board(name: Span) -> Diagnostic {
    Diagnostic::at(
        name,
        "a `puzzle` stands only in the file that is solved, and in no other puzzle",
    )
    .hint("move it to the left margin of that file")
}

fn is_cell_name(word: &str) -> bool {
    let numbers = word.strip_prefix(['r', 'R']).and_then(|rest| rest.split_once(['c', 'C']));
    numbers.is_some_and(|(row, column)| row.parse::<u64>().is_ok() && column.parse::<u64>().is_ok())
}

fn unknown_statement(tokens: &[Token]) -> Diagnostic {
    let first = tokens[0];
    let hint = match (closest(first.text, STATEMENT_WORDS), first.text) {
        (_, "#" | "%" | ";" | "/") => "a comment starts with `//`".into(),
        (_, "every" | "some" | "no" | "if" | "and" | "or" | "not" | "distinct") => {
            "a condition is indented under a `rule \"…\"`".into()
        }
        (_, "}") => "no picture is open here".into(),
        (_, "alphabet") => "write `alphabet = \"ABCD\"`".into(),
        (_, word) if word.starts_with(|first: char| first == '.' || first.is_ascii_digit()) => {
            "the rows of a picture stand between `clues {` and `}`".into()
        }
        (Some(word), _) if first.kind == TokenKind::Word => format!("did you mean `{word}`?"),
        _ => "a mark is written `cage 7: r1c1 r1c2`, and a parameter `stars = 2`".into(),
    };
    Diagnostic::at(first.span, format!("no statement starts with {}", describe(first))).hint(hint)
}

fn describe(token: Token) -> String {
    match token.kind {
        TokenKind::Text => "a text in quotes".into(),
        TokenKind::Picture => "a picture".into(),
        _ if token.text.chars().count() > 40 => "a very long word".into(),
        _ => format!("`{}`", token.text),
    }
}

fn wanted(expected: &[Rule]) -> String {
    let is_value = |rule: &Rule| {
        matches!(
            rule,
            Rule::expression
                | Rule::condition
                | Rule::drawn
                | Rule::drawn_condition
                | Rule::bracket
        )
    };
    let has = |rule| expected.contains(&rule);
    if has(Rule::figure) || has(Rule::form) {
        return "a figure".into();
    } else if expected.iter().any(is_value) {
        return "a value".into();
    }
    let offered = PHRASES.iter().filter(|(_, rules)| rules.iter().any(|&rule| has(rule)));
    let phrases = Vec::from_iter(offered.map(|&(phrase, _)| phrase));
    match phrases.split_last() {
        None if has(Rule::modifier) => "a colour, a style or a comma".into(),
        None if has(Rule::comparison) => "an operator".into(),
        None => "the end of the statement".into(),
        Some((only, [])) => only.to_string(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}

/// What was expected, in the order of listing. Operators and other things that are merely allowed
/// have no phrase: they would drown the rest.
const PHRASES: &[(&str, &[Rule])] = &[
    ("the name of a genre", &[Rule::genre]),
    ("a size", &[Rule::size]),
    ("`x`", &[Rule::by]),
    ("a picture in braces", &[Rule::picture]),
    ("a place for clues", &[Rule::site]),
    ("a clue pattern", &[Rule::pattern]),
    ("`tiling`", &[Rule::cover, Rule::tiling]),
    ("`rule`", &[Rule::any_rule, Rule::role, Rule::rule_word]),
    ("a sentence in quotes", &[Rule::sentence]),
    ("`number`, `numbers`, `word`, `cell`, `outside`, `side`, `cells` or `groups`", &[Rule::takes]),
    ("`draw`", &[Rule::draw, Rule::draw_word]),
    (
        "a name",
        &[Rule::name, Rule::label, Rule::binder, Rule::offer, Rule::mark_parameter, Rule::renaming],
    ),
    ("a number", &[Rule::number]),
    ("a cell", &[Rule::cell, Rule::cell_list, Rule::played, Rule::played_place]),
    ("a text in quotes", &[Rule::text]),
    ("`:`", &[Rule::colon, Rule::domain]),
    ("`=`", &[Rule::equals]),
    ("a comma or a closing bracket", &[Rule::close, Rule::close_list]),
    ("`then`", &[Rule::then]),
    ("`else`", &[Rule::else_word]),
    ("`in`", &[Rule::in_word]),
    ("`on`", &[Rule::on, Rule::places]),
    ("`to`", &[Rule::to_word]),
    ("`as`", &[Rule::as_word]),
    ("`using`", &[Rule::using]),
    ("`boxes`", &[Rule::boxes]),
    ("`any`", &[Rule::any]),
];

fn hint_for_token(tokens: &[Token], at: usize, expected: &[Rule]) -> Option<String> {
    let token = tokens[at];
    let before = at.checked_sub(1).map_or("", |before| tokens[before].text);
    let after_value = expected.contains(&Rule::comparison);
    let is_number = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
    let hint = match token.text {
        "=" if after_value => "to compare two values, write `==`",
        "=" if before == "==" || before == "!=" => "to compare two values, write `==` or `!=`",
        "==" if expected.contains(&Rule::equals) => "to give a name its value, write one `=`",
        "&&" | "&" => "write `and`",
        "||" | "|" if after_value => "write `or`",
        "!" | "~" => "write `not`",
        "<>" | "≠" => "write `!=`",
        "≤" => "write `<=`",
        "≥" => "write `>=`",
        "−" | "–" | "—" => "write a plain `-`",
        "=>" | "->" => "write `if condition: consequence`",
        "^" | "**" => "write `power(base, exponent)`",
        "'" | "‘" | "’" => "a text stands between double quotes",
        "#" => "a comment starts with `//`",
        ";" if after_value => "write `and`, or put each condition on a line of its own",
        "is" => "`is` is followed by `given` or `not given`; to compare two values, write `==`",
        "for" if after_value && tokens[..at].iter().any(|token| token.text == "for") => {
            "one `for` takes several lists, with commas: `for a in firsts, b in seconds`"
        }
        "for" if after_value => "`… for c in …` stands in round brackets; or did you mean `every`?",
        "if" if after_value && token.indent.is_none() => "to pick from a list, write `where`",
        "else" if after_value => "with `else`, write `if condition then a else b`",
        "-" if at == 2 && tokens[0].text == "mark" => "join the words of a name with `_`",
        word if after_value && is_number(word) && !word.ends_with(char::is_numeric) => {
            "to multiply, write `*`"
        }
        word if before == "." && is_number(word) => "numbers are whole; a range is written `1..9`",
        _ if token.indent.is_some() && after_value && !expected.contains(&Rule::colon) => {
            SEVERAL_CONDITIONS
        }
        word if token.kind == TokenKind::Word
            && expected.contains(&Rule::name)
            && !is_number(word) =>
        {
            let what = if is_cell_name(word) { "a cell" } else { "a word of the language" };
            return Some(format!("`{word}` is {what}, so it can't be a name"));
        }
        _ if matches!(before, "all" | "each" | "any" | "exists" | "forall") && after_value => {
            "the words for this are `every`, `some` and `no`"
        }
        _ => return None,
    };
    Some(hint.into())
}

/// The form of what was being written.
fn hint_for_statement(intent: Intent, expected: &[Rule]) -> Option<&'static str> {
    let has = |rule| expected.contains(&rule);
    let word = match intent {
        Intent::Statement(word) => word,
        Intent::MarkUse => return Some("a mark is written `cage 7: r1c1 r1c2`"),
        Intent::Value => "",
    };
    Some(match word {
        _ if form(word).is_some() => return form(word),
        "clue" if has(Rule::on) || has(Rule::site) => {
            "clues are declared `on` cells, vertices, sides, top, bottom, left or right, \
             and a picture of them starts `clues {`"
        }
        "find" | "helper" if has(Rule::on) || has(Rule::else_word) => {
            "write `find digit on cells: 1..9`, or `find room tiling cells`"
        }
        "show" if has(Rule::as_word) => "write `show shaded as fill grey`",
        "mark" if has(Rule::any_rule) => "a mark holds its rules, and a `draw`",
        "rule" | "lemma" | "require" | "convention" if has(Rule::expression) => {
            "a rule's conditions are indented under it"
        }
        "win" | "lose" | "tie" if has(Rule::sentence) => {
            "a few words in quotes come first, as in `lose \"no move is left\" when stuck`"
        }
        _ if has(Rule::sentence) => "write `rule \"What it says in words\"`, then its conditions",
        _ if has(Rule::colon) && has(Rule::comparison) => {
            "a colon ends `every c in cells`, `if condition` and `let x = value`"
        }
        _ if has(Rule::in_word) => "write `c in cells`",
        _ => return None,
    })
}
