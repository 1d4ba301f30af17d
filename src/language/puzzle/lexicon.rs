//! Reads and writes the tokens that a genre's clue patterns describe.

use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure, FileId, Span};
use rustc_hash::FxHashSet;

use super::{Reader, quoted};
use crate::board::{Board, Clue, Direction, Domain, Value};
use crate::eval::Evaluator;
use crate::grid::Grid;
use crate::program::{
    ClueFieldId, CluePattern, ClueSite, ClueView, FieldContent, LayerId, PatternPart, Program,
};

/// The most letters that a field of text takes.
const LONGEST_WORD: usize = 100;

/// The clue patterns of one site, with what each field may hold on this board.
pub(super) struct Lexicon<'a> {
    program: &'a Program,
    alphabet: Vec<char>,
    directions: &'static [Direction],
    /// A pattern's index, and for each of its parts the list that it takes an item of, if any.
    patterns: Vec<(usize, Vec<Option<Domain>>)>,
    views: Vec<(ClueFieldId, &'a ClueView)>,
    /// The unknown numbers that may stand for a number, the longest name first.
    letters: Vec<(LayerId, &'a str)>,
}

type Fields = Vec<(ClueFieldId, Value)>;

/// One attempt to fit a token to a pattern.
struct Attempt<'a> {
    parts: &'a [PatternPart],
    domains: &'a [Option<Domain>],
    letters: &'a [(LayerId, &'a str)],
    fields: Fields,
    /// A part and a length of remaining text that are known to fail, so that no token takes long.
    dead_ends: FxHashSet<(usize, usize)>,
}

impl<'a> Lexicon<'a> {
    pub fn new(reader: Reader<'a>, board: &Board, site: ClueSite) -> Result<Lexicon<'a>, Failure> {
        let program = reader.program;
        let evaluator = Evaluator::new(program, board, reader.budget);
        let mut lexicon = Lexicon::without_lists(program, site, &board.alphabet);
        lexicon.directions = board.directions();
        for (pattern, domains) in &mut lexicon.patterns {
            for (part, domain) in program.clue_patterns[*pattern].parts.iter().zip(domains) {
                if let PatternPart::Field { holds: FieldContent::OneOf(list), .. } = part {
                    *domain =
                        evaluator.domain(list).map_err(|fault| fault.failure(program, board))?;
                }
            }
        }
        Ok(lexicon)
    }

    /// For use before the size is known. A field that takes an item of a list takes nothing.
    pub fn without_lists(program: &'a Program, site: ClueSite, alphabet: &[char]) -> Lexicon<'a> {
        let patterns =
            program.clue_patterns.iter().enumerate().filter(|(_, it)| it.sites.contains(&site));
        let patterns = patterns.map(|(index, it)| (index, vec![None; it.parts.len()])).collect();
        let fields = (0..).map(ClueFieldId).zip(&program.clue_fields);
        let views = fields.filter_map(|(id, field)| Some((id, field.view.as_ref()?))).collect();
        let mut letters = Vec::from_iter(program.letters());
        letters.order_by_key(|(_, name)| std::cmp::Reverse(name.len()));
        Lexicon {
            letters,
            program,
            alphabet: alphabet.to_vec(),
            directions: Grid::default().directions(),
            patterns,
            views,
        }
    }

    /// Keeps only the patterns of some files.
    pub fn restrict(&mut self, files: &[FileId]) {
        let patterns = &self.program.clue_patterns;
        self.patterns.retain(|&(pattern, _)| files.contains(&patterns[pattern].span.file));
    }

    /// Each file's first pattern that fits reads the token. The clue has the fields of them all.
    pub fn read(&self, token: &str, span: Span) -> Option<Clue> {
        self.read_among(&[], token, span)
    }

    /// The same. If the token means nothing else, an unknown's name may stand for a number in it.
    pub fn read_with_letters(&self, token: &str, span: Span) -> Option<Clue> {
        self.read(token, span).or_else(|| self.read_among(&self.letters, token, span))
    }

    fn read_among(&self, letters: &[(LayerId, &str)], token: &str, span: Span) -> Option<Clue> {
        let file_of = |pattern: usize| self.program.clue_patterns[pattern].span.file;
        let by_file = self.patterns.chunk_by(|one, other| file_of(one.0) == file_of(other.0));
        let mut clue: Option<Clue> = None;
        for patterns in by_file {
            let fitting = |(index, domains): &(usize, Vec<_>)| {
                Some((*index, self.fields(*index, domains, letters, token)?))
            };
            let Some((pattern, mut fields)) = patterns.iter().find_map(fitting) else { continue };
            self.add_views(&mut fields, &self.program.clue_patterns[pattern]);
            match &mut clue {
                None => clue = Some(Clue { pattern, fields, span }),
                Some(clue) => {
                    fields.retain(|(field, _)| clue.field(*field).is_none());
                    clue.fields.extend(fields);
                }
            }
        }
        clue
    }

    /// What one pattern makes of a token, if it fits.
    fn fields(
        &self,
        pattern: usize,
        domains: &[Option<Domain>],
        letters: &[(LayerId, &str)],
        token: &str,
    ) -> Option<Fields> {
        let CluePattern { parts, flag, .. } = &self.program.clue_patterns[pattern];
        let (fields, dead_ends) = Default::default();
        let mut attempt = Attempt { parts, domains, letters, fields, dead_ends };
        self.fit(&mut attempt, 0, token).then(|| {
            attempt.fields.reverse();
            attempt.fields.extend(flag.map(|flag| (flag, Value::Truth(true))));
            attempt.fields
        })
    }

    /// Copies the fields that a pattern has read into the views that take them from it.
    fn add_views(&self, fields: &mut Fields, pattern: &CluePattern) {
        for &(id, view) in self.views.iter().filter(|(_, view)| view.sees(pattern)) {
            let value = match view.of {
                Some(whole) => fields.iter().find(|it| it.0 == whole).map(|it| it.1.clone()),
                None => Some(Value::Truth(true)),
            };
            fields.extend(value.map(|value| (id, value)));
        }
    }

    /// Whether the parts from `index` on take all of `text`. Their fields are added last first.
    fn fit(&self, attempt: &mut Attempt, index: usize, text: &str) -> bool {
        let (field, holds, optional) = match attempt.parts.get(index) {
            None => return text.is_empty(),
            Some(PatternPart::Text(fixed)) => {
                return text
                    .strip_prefix(&**fixed)
                    .is_some_and(|rest| self.fit(attempt, index + 1, rest));
            }
            Some(PatternPart::Field { field, holds, optional }) => (*field, holds, *optional),
        };
        if attempt.dead_ends.contains(&(index, text.len())) {
            return false;
        }
        if optional && text.strip_prefix('?').is_some_and(|rest| self.fit(attempt, index + 1, rest))
        {
            return true;
        }
        let (domain, letters) = (attempt.domains[index].as_ref(), attempt.letters);
        for (value, rest) in self.beginnings(holds, domain, letters, text) {
            if self.fit(attempt, index + 1, rest) {
                attempt.fields.push((field, value));
                return true;
            }
        }
        attempt.dead_ends.insert((index, text.len()));
        optional && self.fit(attempt, index + 1, text)
    }

    /// Each value that `text` may begin with, and what follows it; the longest first.
    fn beginnings<'t>(
        &self,
        holds: &FieldContent,
        domain: Option<&Domain>,
        letters: &[(LayerId, &str)],
        text: &'t str,
    ) -> Vec<(Value, &'t str)> {
        match (holds, domain) {
            (FieldContent::Number, _) => {
                numbers(text, &self.alphabet).chain(codes(text, letters)).collect()
            }
            (FieldContent::Numbers, _) => Vec::from_iter(self.number_list(text, letters)),
            (FieldContent::Arrow, _) => (self.arrows())
                .filter_map(|&(spellings, way)| {
                    Some((
                        Value::Direction(way),
                        spellings.iter().find_map(|it| text.strip_prefix(it))?,
                    ))
                })
                .collect(),
            (FieldContent::Arrows, _) => Vec::from_iter(self.arrow_list(text)),
            (FieldContent::Pattern, _) => Vec::from_iter(self.wild_list(text)),
            (FieldContent::Text, _) => self.letter_lists(text),
            (FieldContent::OneOf(_), None) => Vec::new(),
            (FieldContent::OneOf(_), Some(domain)) => {
                let mut found = items(text, domain, &self.alphabet, &self.program.symbols);
                if !matches!(domain, Domain::Listed(values) if values[0].as_number().is_none()) {
                    found.extend(codes(text, letters));
                }
                found
            }
        }
    }

    fn arrows(&self) -> impl Iterator<Item = &(&'static [&'static str], Direction)> {
        Direction::ARROWS.iter().filter(|(_, way)| self.directions.contains(way))
    }

    fn number_list<'t>(
        &self,
        text: &'t str,
        letters: &[(LayerId, &str)],
    ) -> Option<(Value, &'t str)> {
        let item = |text: &'t str| match text.strip_prefix('?') {
            Some(rest) => Some((Value::Absent, rest)),
            None => numbers(text, &self.alphabet).chain(codes(text, letters)).next(),
        };
        let (first, mut rest) = item(text)?;
        let mut items = vec![first];
        while let Some((next, after)) = rest.strip_prefix(',').and_then(item) {
            items.push(next);
            rest = after;
        }
        Some((Value::List(items.into()), rest))
    }

    /// Arrows that run together, or have commas between them.
    fn arrow_list<'t>(&self, mut text: &'t str) -> Option<(Value, &'t str)> {
        let mut ways = Vec::new();
        loop {
            let next = text.strip_prefix(',').filter(|_| !ways.is_empty()).unwrap_or(text);
            let Some((way, rest)) =
                self.beginnings(&FieldContent::Arrow, None, &[], next).into_iter().next()
            else {
                return (!ways.is_empty()).then(|| (Value::List(ways.into()), text));
            };
            ways.push(way);
            text = rest;
        }
    }

    fn wild_list<'t>(&self, text: &'t str) -> Option<(Value, &'t str)> {
        let item = |text: &'t str| match text.strip_prefix(['?', '*']) {
            Some(rest) => Some((text[..1].to_string(), rest)),
            None => numbers(text, &self.alphabet).find_map(|(number, rest)| {
                Some((u32::try_from(number.as_number()?).ok()?.to_string(), rest))
            }),
        };
        let (mut clue, mut rest) = item(text)?;
        while let Some((next, after)) = rest.strip_prefix(',').and_then(item) {
            (clue, rest) = (clue + "," + &next, after);
        }
        Some((Value::Text(clue.into()), rest))
    }

    /// Each word that `text` may begin with, the longest first.
    fn letter_lists<'t>(&self, text: &'t str) -> Vec<(Value, &'t str)> {
        let letters = text.char_indices().take(LONGEST_WORD).map_while(|(at, letter)| {
            Some((
                Value::Number(Board::letter_number(&self.alphabet, letter)?),
                &text[at + letter.len_utf8()..],
            ))
        });
        let (numbers, rests): (Vec<_>, Vec<_>) = letters.unzip();
        let word =
            |(last, rest): (usize, &'t str)| (Value::List(numbers[..=last].to_vec().into()), rest);
        rests.into_iter().enumerate().rev().map(word).collect()
    }

    /// The error for a token that `read` doesn't take.
    #[cold]
    pub fn refuse(&self, token: &str, span: Span) -> Diagnostic {
        let mut forms = Vec::from_iter(
            self.patterns.iter().map(|(index, domains)| self.describe(*index, domains)),
        );
        if let Some(game) = &self.program.game {
            let symbols = (0..).map(crate::program::SymbolId).zip(&self.program.symbols);
            forms.extend(symbols.filter(|it| game.is_stone(it.0)).map(|it| quoted(it.1)));
        }
        forms.dedup();
        let mut hint = match forms[..] {
            [] => "these rules have no clues here; write `.`".into(),
            _ => format!("write {}; `.` is no clue", forms.join(", or ")),
        };
        if matches!(token, "-" | "|") {
            hint += ". For given walls, the rules need `use walls`";
        }
        if self.alphabet.is_empty()
            && self.read("10", span).is_some()
            && token.chars().all(char::is_alphabetic)
        {
            hint += ". If letters stand for numbers, list them in order: `alphabet = \"123456789ABCDEFG\"`";
        }
        Diagnostic::at(span, format!("{} is not a clue of these rules", quoted(token))).hint(hint)
    }

    fn describe(&self, index: usize, domains: &[Option<Domain>]) -> String {
        let content = |holds: &FieldContent, domain: &Option<Domain>| match (holds, domain) {
            (FieldContent::Number, _) => "a number".into(),
            (FieldContent::Numbers, _) => "numbers with commas between".into(),
            (FieldContent::Arrow, _) => {
                format!("one of `{}`", Vec::from_iter(self.arrows().map(|it| it.0[0])).join(" "))
            }
            (FieldContent::Arrows, _) => "one or more arrows".into(),
            (FieldContent::Pattern, _) => "numbers, `?` and `*` with commas between".into(),
            (FieldContent::Text, _) => format!("a word of up to {LONGEST_WORD} letters"),
            (_, Some(domain)) => describe_domain(domain, &self.alphabet, &self.program.symbols),
            (_, None) => "an item of an empty list".into(),
        };
        let parts = &self.program.clue_patterns[index].parts;
        if let [PatternPart::Field { holds, .. }] = &parts[..] {
            return content(holds, &domains[0]);
        }
        let (mut form, mut notes) = (String::new(), Vec::new());
        for (part, domain) in parts.iter().zip(domains) {
            match part {
                PatternPart::Text(text) => form += text,
                PatternPart::Field { field, holds, optional } => {
                    let name = &self.program.clue_fields[field.index()].name;
                    form += &format!("{{{name}}}");
                    let or_nothing = if *optional { " or nothing" } else { "" };
                    notes.push(format!("{name} is {}{or_nothing}", content(holds, domain)));
                }
            }
        }
        if notes.is_empty() {
            format!("`{form}`")
        } else {
            format!("`{form}` ({})", notes.join(", "))
        }
    }
}

/// The code of each letter that `text` may begin with.
fn codes<'t>(text: &'t str, letters: &[(LayerId, &str)]) -> impl Iterator<Item = (Value, &'t str)> {
    let letters = letters.iter();
    letters.filter_map(move |(it, name)| Some((Value::Number(it.code()), text.strip_prefix(name)?)))
}

/// Each whole number from 0 that `text` may begin with, the longest first.
fn numbers<'t>(
    text: &'t str,
    alphabet: &[char],
) -> impl Iterator<Item = (Value, &'t str)> + use<'t> {
    let letter =
        alphabet.iter().zip(1..).find_map(|(&it, number)| Some((number, text.strip_prefix(it)?)));
    // In an alphabet that begins with 0, digits have other values, so decimals begin past its end.
    let is_shifted =
        alphabet.iter().zip(1..).any(|(it, number)| it.to_digit(10).is_some_and(|it| it != number));
    let least = if is_shifted { alphabet.len() as i64 + 1 } else { 0 };
    let digits = text.bytes().take(20).take_while(u8::is_ascii_digit).count();
    let decimals = (1..=digits)
        .rev()
        .filter_map(|length| Some((text[..length].parse().ok()?, &text[length..])));
    let decimals = decimals.filter(move |&(number, _)| number >= least);
    decimals.chain(letter).map(|(number, rest)| (Value::Number(number), rest))
}

/// Each item of `domain` that `text` may begin with, the longest first.
pub(super) fn items<'t>(
    text: &'t str,
    domain: &Domain,
    alphabet: &[char],
    symbols: &[String],
) -> Vec<(Value, &'t str)> {
    // `01` is a number only where some number has two digits; elsewhere it is two tokens.
    let is_padded = |rest: &str| text.starts_with('0') && text.len() - rest.len() > 1;
    let mut found = Vec::from_iter(
        numbers(text, alphabet)
            .filter(|(_, rest)| !is_padded(rest) || domain.contains(&Value::Number(10))),
    );
    let negatives = text.strip_prefix('-').into_iter().flat_map(|text| numbers(text, &[]));
    found.extend(
        negatives.filter_map(|(number, rest)| Some((Value::Number(-number.as_number()?), rest))),
    );
    if let Domain::Listed(values) = domain {
        found.extend(values.iter().filter_map(|value| match value {
            Value::Symbol(symbol) => {
                Some((value.clone(), text.strip_prefix(&*symbols[symbol.index()])?))
            }
            _ => None,
        }));
    }
    found.retain(|(value, _)| domain.contains(value));
    found.order_by_key(|(_, rest)| rest.len());
    found
}

#[cold]
pub(super) fn describe_domain(domain: &Domain, alphabet: &[char], symbols: &[String]) -> String {
    let text = |value: &Value| value_text(value, alphabet, symbols);
    match domain {
        &Domain::Range(low, high) => {
            format!("a number from {} to {}", text(&Value::Number(low)), text(&Value::Number(high)))
        }
        Domain::Listed(values) => {
            let shown = Vec::from_iter(values.iter().take(30).map(text)).join(" ");
            format!("one of `{shown}{}`", if values.len() > 30 { " …" } else { "" })
        }
        Domain::Truth => "`#` for yes or `.` for no".into(),
        Domain::Parts => "a label".into(),
    }
}

/// A value as a picture has it.
pub(super) fn value_text(value: &Value, alphabet: &[char], symbols: &[String]) -> String {
    match value {
        &Value::Number(number) => {
            let letter =
                usize::try_from(number.saturating_sub(1)).ok().and_then(|it| alphabet.get(it));
            letter.map_or_else(|| number.to_string(), char::to_string)
        }
        Value::Symbol(symbol) => symbols[symbol.index()].clone(),
        Value::Truth(truth) => if *truth { "#" } else { "." }.into(),
        Value::Direction(way) => way.arrow().unwrap_or("?").into(),
        Value::Text(text) => text.to_string(),
        Value::List(items) => {
            Vec::from_iter(items.iter().map(|it| value_text(it, alphabet, symbols))).join(",")
        }
        _ => "?".into(),
    }
}

pub(super) fn write(clue: &Clue, program: &Program, board: &Board) -> String {
    let item = |value: &Value| match value.as_number().and_then(|it| program.letter(it)) {
        Some(letter) => letter.into(),
        None => value_text(value, &board.alphabet, &board.symbols),
    };
    let text = |value: &Value| match value {
        Value::List(items) => Vec::from_iter(items.iter().map(item)).join(","),
        _ => item(value),
    };
    let part = |part: &PatternPart| match part {
        PatternPart::Text(text) => text.clone(),
        PatternPart::Field { field, holds, .. } => match (holds, clue.field(*field)) {
            (FieldContent::Text, Some(Value::List(numbers))) => {
                let alphabet = if board.alphabet.is_empty() {
                    &Vec::from_iter('A'..='Z')
                } else {
                    &board.alphabet
                };
                numbers.iter().map(|it| value_text(it, alphabet, &[])).collect()
            }
            // Where `^>` is one arrow, two need a comma between them.
            (FieldContent::Arrows, Some(ways)) if board.directions().len() == 4 => {
                text(ways).replace(',', "")
            }
            (_, value) => value.map(text).unwrap_or_default(),
        },
    };
    let token = String::from_iter(program.clue_patterns[clue.pattern].parts.iter().map(part));
    if token.is_empty() { "?".into() } else { token }
}
