//! The rules on an empty board, and what there is to vary on it.

use super::Request;
use crate::budget::Budget;
use crate::check;
use crate::program::{Builtin, ExpressionKind, MarkKindId, Program, RegionSetting, Role, Setting};
use crate::puzzle::Puzzle;
use crate::source::{Diagnostic, Failure, FileId, Files, Sources, Span};
use crate::tools::minimize::with_its_line;

pub struct Blank {
    /// Its requirements have become conventions, since an empty board seldom meets them.
    pub puzzle: Puzzle,
    /// The text that each new puzzle begins with: the rules, the parameters and the size.
    pub opening: String,
    pub has_clues: bool,
    pub has_regions: bool,
    pub marks: Vec<MarkKindId>,
}

impl Blank {
    pub fn load(
        name: &str,
        text: &str,
        files: &dyn Files,
        request: &Request,
        budget: &Budget,
    ) -> Result<Blank, (Sources, Failure)> {
        let check = |text: String| {
            let mut sources = Sources::default();
            match check::load(name, text, files, &[], &mut sources, budget) {
                Ok(program) => Ok((sources, program)),
                Err(failure) => Err((sources, failure)),
            }
        };
        let (sources, program) = check(text.to_string())?;
        let opening = opening(&sources, &program, request, files, budget);
        let names = mark_names(&sources, &program, request);
        // A library's mark is only read once something names it.
        let mentions = names
            .iter()
            .map(|name| format!("convention \"Has {name}\" count(marks({name})) >= 0\n"));
        let (sources, mut program) = check(opening.clone() + &String::from_iter(mentions))?;

        let has_regions = program.settings.regions.is_none() && reads_regions(&program);
        if has_regions {
            let value = RegionSetting::Boxes(Some((1, 1)));
            program.settings.regions = Some(Setting { value, depth: 0, span: Span::default() });
        }
        program
            .rules
            .retain(|rule| rule.role != Role::Requirement || !rule.condition.reads_unknowns);
        for rule in program.rules.iter_mut().filter(|rule| rule.role == Role::Requirement) {
            rule.role = Role::Convention;
        }
        let kinds = program.mark_kinds.iter().zip((0..).map(MarkKindId));
        let marks =
            kinds.filter(|(kind, _)| names.contains(&kind.name)).map(|(_, id)| id).collect();
        let has_clues = !program.clue_patterns.is_empty();
        let mut blank = Blank {
            puzzle: Puzzle::read(sources, program, budget)?,
            opening,
            has_clues,
            has_regions,
            marks,
        };
        if has_regions {
            blank.puzzle.program.settings.regions = None;
        }
        match blank.refusal(request) {
            Some(refusal) => Err((blank.puzzle.sources, refusal.into())),
            None => Ok(blank),
        }
    }

    fn refusal(&self, request: &Request) -> Option<Diagnostic> {
        let Puzzle { program, board, .. } = &self.puzzle;
        let (message, hint) = if program.game.is_some() {
            ("a game has no puzzle to generate", "`puz play` starts a game")
        } else if !board.pieces.is_empty() || program.layers.iter().any(|layer| layer.uses_pieces())
        {
            ("loose pieces can't be generated", "the generator varies clues, regions and marks")
        } else if !self.has_clues && !self.has_regions && self.marks.is_empty() {
            (
                "these rules have no clues, regions or marks to vary",
                "declare clues with `clue on cells: …`, or choose marks with `--marks`",
            )
        } else if request.symmetry.needs_square() && board.height != board.width {
            ("this symmetry needs a square grid", "use `half-turn` or `mirror`")
        } else {
            return None;
        };
        Some(Diagnostic::new(message).hint(hint))
    }
}

/// The user's text without its clues, marks and solution, and with the size and parameters asked.
fn opening(
    sources: &Sources,
    program: &Program,
    request: &Request,
    files: &dyn Files,
    budget: &Budget,
) -> String {
    let (settings, file) = (&program.settings, &sources.files[0]);
    let mut spans: Vec<_> = settings.clues.iter().map(|clues| clues.span).collect();
    spans.extend(settings.marks.iter().map(|mark| mark.span));
    spans.extend(settings.solutions.iter().map(|solution| solution.span));
    let mut size = request.size;
    if size.is_some() {
        spans.extend(settings.grid.iter().map(|grid| grid.span));
        spans.extend(
            settings
                .regions
                .iter()
                .filter(|regions| matches!(regions.value, RegionSetting::Picture(_)))
                .map(|regions| regions.span),
        );
    } else if settings.grid.as_ref().is_none_or(|grid| grid.depth > 0) {
        let own = (!Puzzle::is_rules_only(program))
            .then(|| Puzzle::load(&file.name, file.text.to_string(), files, &[], budget).ok());
        size = own
            .flatten()
            .map(|own| (own.board.height as u64, own.board.width as u64))
            .or(settings.grid.is_none().then_some((6, 6)));
    }
    spans.retain(|span| span.file == FileId(0));
    spans.sort_unstable();
    let mut text = file.text.to_string();
    spans.iter().rev().for_each(|&span| text.replace_range(with_its_line(&file.text, span), ""));

    let is_set = |line: &str| {
        line.split_once('=')
            .is_some_and(|(name, _)| request.sets.iter().any(|(set, _)| set == name.trim_end()))
    };
    let mut text = String::from_iter(
        text.trim_end().lines().filter(|line| !is_set(line)).flat_map(|line| [line, "\n"]),
    );
    text.extend(request.sets.iter().map(|(name, value)| format!("{name} = {value}\n")));
    text.extend(size.map(|(rows, columns)| format!("grid {rows} x {columns}\n")));
    text
}

/// The marks asked for, or else those that the file uses or declares, or else the rules' only one.
fn mark_names(sources: &Sources, program: &Program, request: &Request) -> Vec<String> {
    let declared = |text: &str| -> Vec<String> {
        let names = text.lines().filter_map(|line| line.strip_prefix("mark ")?.split('(').next());
        names.map(|name| name.trim().to_string()).collect()
    };
    let mut names = request.marks.clone();
    if names.is_empty() {
        names.extend(
            program
                .settings
                .marks
                .iter()
                .map(|mark| program.mark_kinds[mark.kind.index()].name.clone()),
        );
        names.extend(
            sources
                .files
                .iter()
                .filter(|file| !file.built_in)
                .flat_map(|file| declared(&file.text)),
        );
    }
    let offered: Vec<_> = sources.files.iter().flat_map(|file| declared(&file.text)).collect();
    if names.is_empty() && offered.len() == 1 {
        return offered;
    }
    names.sort_unstable();
    names.dedup();
    names
}

fn reads_regions(program: &Program) -> bool {
    let is_region = |kind: &ExpressionKind| {
        matches!(kind, ExpressionKind::Builtin(Builtin::Regions | Builtin::RegionOf, _))
    };
    program.rules.iter().any(|rule| program.find_inside(&rule.condition, is_region).is_some())
}
