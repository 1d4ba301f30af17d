//! Writes a puzzle for another program, or names what that program can't hold.
//!
//! A writer takes from the draft what it has written. Whatever is left is refused, so nothing can
//! be dropped by oversight.

use super::draft::{Draft, Mark, Parameter, Picture, Use, renumbered, site_name, usual_boxes};
use super::{fpuzzles, link, puzzlink, span_of, sudoku};
use crate::board::Value;
use crate::budget::Budget;
use crate::check::library;
use crate::eval::Evaluator;
use crate::program::{ClueFieldId, ClueSite, MarkUse, MarkValue, Role};
use crate::puzzle::Puzzle;
use crate::source::{Diagnostic, Failure, FileId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Line,
    Puzzlink,
    Fpuzzles,
    Sudokupad,
}

/// The puzzle as one line, without a line end.
pub fn export(target: Target, puzzle: &Puzzle, budget: &Budget) -> Result<String, Failure> {
    let text = &puzzle.sources.files[0].text;
    let held = puzzlink::wall_rules().filter(|_| target == Target::Puzzlink).find_map(|rules| {
        let start = text.find(rules)?;
        Some((rules, Span::new(FileId(0), start, start + rules.len())))
    });
    refuse_own_rules(target, puzzle, held.map(|(_, span)| span))?;
    let rules = Vec::from_iter(held.map(|(rules, _)| rules));
    let draft = Draft { rules, ..draft_of(puzzle, budget)? };
    Ok(match target {
        Target::Line => sudoku::write(draft)?,
        Target::Puzzlink => puzzlink::write(draft)?,
        Target::Fpuzzles => {
            format!(
                "https://www.f-puzzles.com/?load={}",
                link::compress(&fpuzzles::write(draft, target)?)
            )
        }
        Target::Sudokupad => {
            format!(
                "https://sudokupad.app/fpuzzles{}",
                link::compress(&fpuzzles::write(draft, target)?)
            )
        }
    })
}

impl Target {
    pub(super) fn refusal(self, what: &str, span: Option<Span>) -> Diagnostic {
        let name = match self {
            Target::Line => "a line of sudoku",
            Target::Puzzlink => "a puzz.link link",
            Target::Fpuzzles => "an f-puzzles link",
            Target::Sudokupad => "a SudokuPad link",
        };
        Diagnostic { span, ..Diagnostic::new(format!("{name} can't hold {what}")) }
            .hint("share the .puz file itself, or a picture from `puz show -o puzzle.png`")
    }
}

/// Another program knows only the library's rules, as the library has them, and those in `held`.
fn refuse_own_rules(target: Target, puzzle: &Puzzle, held: Option<Span>) -> Result<(), Diagnostic> {
    let Puzzle { sources, program, board } = puzzle;
    let is_own = |span: Span| !sources.file(span.file).built_in;
    let refuse = |what: String, span| Err(target.refusal(&what, Some(span)));
    for rule in program.rules.iter().filter(|rule| rule.role == Role::Rule && is_own(rule.span)) {
        let ends = [rule.span, rule.condition.span];
        let is_held = held.is_some_and(|held| {
            ends.iter()
                .all(|it| it.file == held.file && held.start <= it.start && it.end <= held.end)
        });
        if !is_held && rule.mark.is_none_or(|kind| board.marks.iter().any(|mark| mark.kind == kind))
        {
            return refuse(format!("the rule \"{}\"", rule.sentence), rule.span);
        }
    }
    for (file, source) in (0..).zip(&sources.files).filter(|(_, source)| !source.built_in) {
        let mut lines = source.text.lines();
        if let Some(line) =
            lines.find(|line| statement(line, "drop").is_some_and(|rest| !rest.starts_with('=')))
        {
            let span = Span { file: FileId(file), ..span_of(line, &source.text) };
            return refuse(format!("`{}`", line.trim_end()), span);
        }
    }
    if let Some(layer) = program.layers.iter().find(|layer| is_own(layer.span)) {
        return refuse(format!("the layer `{}`", layer.name), layer.span);
    }
    let own_clues =
        board.clues.values().filter(|clue| is_own(program.clue_patterns[clue.pattern].span));
    if let Some(span) = own_clues.map(|clue| clue.span).min() {
        return refuse(format!("the clue `{}`", sources.text(span)), span);
    }
    let in_regions: usize = board.regions.iter().map(|region| region.len()).sum();
    if in_regions != board.region_of.iter().flatten().count() {
        return Err(target.refusal("regions that overlap", None));
    }
    board.pieces.first().map_or(Ok(()), |piece| refuse("loose pieces".into(), piece.span))
}

fn draft_of(puzzle: &Puzzle, budget: &Budget) -> Result<Draft, Failure> {
    let Puzzle { sources, program, board } = puzzle;
    let settings = &program.settings;
    let notes = sources.files[0].text.lines().map_while(|line| line.strip_prefix("///"));
    let has_own_regions =
        settings.regions.as_ref().is_some_and(|set| !sources.file(set.span.file).built_in);
    let region =
        |index: usize| board.region_of.get(index).copied().flatten().map(|region| region as usize);
    let regions = || renumbered(&(0..board.height * board.width).map(region).collect::<Vec<_>>());
    let mut draft = Draft {
        notes: notes.map(str::trim).collect::<Vec<_>>().join("\n"),
        uses: uses_of(puzzle),
        title: settings.title.clone(),
        author: settings.author.clone(),
        height: board.height,
        width: board.width,
        holes: board.holes.clone(),
        alphabet: settings.alphabet.as_ref().map(|alphabet| alphabet.value.clone()),
        parameters: parameters_of(puzzle, budget),
        regions: has_own_regions.then(regions),
        marks: settings.marks.iter().map(|mark| mark_of(puzzle, mark)).collect(),
        solution: solution_of(puzzle, budget)?,
        ..Draft::default()
    };
    let mut clues: Vec<_> = board.clues.iter().collect();
    clues.sort_unstable_by_key(|(place, _)| **place);
    for (&place, clue) in clues {
        let (site, index) = board.clue_site(place).expect("a clue stands in a picture");
        let mut picture = draft.take_clues(site);
        picture.tokens[index] = match clue.fields[..] {
            [(ClueFieldId::CLUE, Value::Number(number))] => number.to_string(),
            _ => sources.text(clue.span).into(),
        };
        draft.clues.push((site, picture));
    }
    Ok(draft)
}

fn uses_of(puzzle: &Puzzle) -> Vec<Use> {
    let names = library::names();
    let files = (0..).map(FileId).zip(&puzzle.sources.files).filter(|(_, file)| file.built_in);
    let uses = files.filter_map(|(id, file)| {
        let name = names.iter().find(|name| library::source(name) == Some(&file.text))?;
        let rules = puzzle.program.rules.iter();
        let rules = rules
            .filter(|rule| rule.span.file == id && rule.role == Role::Rule && rule.mark.is_none());
        Some(Use {
            name: name.to_string(),
            rules: rules.map(|rule| rule.sentence.clone()).collect(),
        })
    });
    uses.collect()
}

/// The library's parameters, each with its value if that is a number or a list of them.
fn parameters_of(puzzle: &Puzzle, budget: &Budget) -> Vec<Parameter> {
    let Puzzle { sources, program, board } = puzzle;
    let lines =
        sources.files.iter().filter(|file| file.built_in).flat_map(|file| file.text.lines());
    let declared = lines.filter_map(|line| statement(line, "param")?.split([' ', '(']).next());
    let declared: Vec<_> = declared.collect();
    let evaluator = Evaluator::new(program, board, budget);
    let definitions =
        program.definitions.iter().filter(|definition| declared.contains(&&*definition.name));
    let parameters = definitions.map(|definition| {
        let body = &definition.body;
        let is_known = definition.arity == 0 && !body.reads_unknowns;
        let numbers = match is_known.then(|| evaluator.evaluate(body, &[])) {
            Some(Ok(Value::Number(number))) => vec![number],
            Some(Ok(Value::List(list))) => list.iter().filter_map(Value::as_number).collect(),
            _ => Vec::new(),
        };
        Parameter {
            name: definition.name.clone(),
            value: numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(" "),
            span: Some(body.span).filter(|span| !sources.file(span.file).built_in),
        }
    });
    parameters.collect()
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

/// What follows the keyword, if the line starts such a statement.
fn statement<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let rest = line.trim_start_matches('\u{feff}').strip_prefix(keyword)?;
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim())
}

impl Draft {
    /// Takes a library file, and those that it uses.
    pub(super) fn take_use(&mut self, name: &str) -> bool {
        let Some(at) = self.uses.iter().position(|used| used.name == name) else { return false };
        self.uses.remove(at);
        for line in library::source(name).unwrap_or_default().lines() {
            if let Some(inner) = statement(line, "use").and_then(|rest| rest.split(' ').next()) {
                self.take_use(inner);
            }
        }
        true
    }

    /// Takes `use sudoku` and the usual boxes, and gives the size.
    pub(super) fn take_sudoku(&mut self, target: Target) -> Result<usize, Diagnostic> {
        if !self.take_use("sudoku") {
            let refusal = self.refuse_the_rest(target).err();
            return Err(refusal.unwrap_or_else(|| target.refusal("anything but a sudoku", None)));
        }
        if self.height != self.width {
            return Err(target.refusal("a grid that is not square", None));
        }
        self.regions.take_if(|regions| *regions == usual_boxes(self.width));
        Ok(self.width)
    }

    pub(super) fn take_clues(&mut self, site: ClueSite) -> Picture {
        let (rows, columns) = self.picture_size(site);
        match self.clues.iter().position(|(other, _)| *other == site) {
            Some(at) => self.clues.remove(at).1,
            None => Picture::new(columns, vec![".".into(); rows * columns]),
        }
    }

    /// Takes a parameter, and gives its numbers.
    pub(super) fn take_parameter(&mut self, name: &str) -> Vec<usize> {
        let taken = self.parameters.extract_if(.., |parameter| parameter.name == name).last();
        let value = taken.map(|parameter| parameter.value).unwrap_or_default();
        value.split(' ').map(str::parse).collect::<Result<_, _>>().unwrap_or_default()
    }

    pub(super) fn refuse_the_rest(&self, target: Target) -> Result<(), Diagnostic> {
        let with_rule = self.uses.iter().find_map(|used| Some((used.rules.first()?, &used.name)));
        let is_set = |parameter: &&Parameter| parameter.span.is_some();
        let (what, span) = if let Some((rule, name)) = with_rule {
            (format!("the rule \"{rule}\" of `use {name}`"), None)
        } else if let Some(used) = self.uses.first() {
            (format!("`use {}`", used.name), None)
        } else if let Some(parameter) = self.parameters.iter().find(is_set) {
            (format!("the parameter `{}`", parameter.name), parameter.span)
        } else if let Some(mark) = self.marks.first() {
            (format!("the mark `{}`", mark.name), mark.span)
        } else if let Some((site, _)) = self.clues.first() {
            (format!("`{}`", site_name(*site)), None)
        } else if self.holes.contains(&true) {
            ("a grid with holes".into(), None)
        } else if self.regions.is_some() {
            ("these `regions`".into(), None)
        } else {
            return Ok(());
        };
        Err(target.refusal(&what, span))
    }
}
