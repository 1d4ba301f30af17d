//! The rules on an empty board, and what there is to vary on it.

use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, Files, Sources, Span};
use puz_language::board::{Board, Place};
use puz_language::check;
use puz_language::eval::Evaluator;
use puz_language::program::{
    Builtin, ClueFieldId, Expression, ExpressionKind as Kind, Field, LayerId, MarkKindId,
    PlaceKind, Program, RegionSetting, Role, Rule, Setting, Type,
};
use puz_language::puzzle::Puzzle;
use rustc_hash::FxHashSet;

use super::keep::{self, Keep, Pattern};
use super::opening::{Varied, opening};
use super::palette::Walls;
use super::regions::{self, Faults};
use super::relax::{
    Relaxation, Test, entangled_fields, is_carried, is_clue, is_region, value_read,
};
use super::taste::Taste;
use super::{Request, Symmetry, cipher};
use crate::lemmas::{self, Lemmas};

pub struct Blank {
    /// Its text is what each new puzzle begins with: the rules, the parameters, the size, and the
    /// clues and marks that are kept. What it requires of things that are still to come has become
    /// conventions, and the user's lemmas are left out, since no proof of one would outlast a change
    /// of clues.
    pub puzzle: Puzzle,
    pub cells: Vec<Place>,
    pub has_clues: bool,
    pub has_regions: bool,
    /// The setter's own, if the other cells are still to be divided.
    pub kept_regions: Vec<Vec<Place>>,
    /// The only cells that may have clues.
    pub pattern: Option<FxHashSet<Place>>,
    pub marks: Vec<MarkKindId>,
    /// The tiling whose pieces are to be cut.
    pub pieces: Option<LayerId>,
    /// Whether those pieces carry the clues.
    pub carries: bool,
    /// The unknowns that stand in the clues of the user's file. A draft is made without them.
    pub letters: Vec<LayerId>,
    pub tastes: Vec<Taste>,
    /// Set if clues decide where a layer of the answer lies.
    pub walls: Option<Walls>,
    pub(super) entangled: Vec<ClueFieldId>,
    /// With only the rules that a change of clues can break.
    pub about_clues: Program,
    /// The same without what they say of values, if those are costly to leave open.
    pub about_presence: Option<Program>,
    /// With only what the rules demand whatever the clues are.
    pub without_clues: Program,
}

impl Blank {
    pub fn load(
        name: &str,
        text: &str,
        files: &dyn Files,
        request: &Request,
        budget: &Budget,
    ) -> Result<Blank, (Sources, Failure)> {
        let check = |text: String, sets: &[_], marks: &[_]| {
            let mut sources = Sources::default();
            match check::load_with_marks(name, text, files, sets, marks, &mut sources, budget) {
                Ok(program) => Ok((sources, program)),
                Err(failure) => Err((sources, failure)),
            }
        };
        let (written, program) = check(text.to_string(), &request.sets, &[])?;
        if !program.boards.is_empty() {
            let refusal = Diagnostic::new("linked boards can't be generated");
            return Err((written, refusal.hint("fill them in, and run `puz minimize`").into()));
        }
        let names = mark_names(&program, request);
        let varied = Varied::of(&program, request, !names.is_empty());
        let pattern =
            request.keeps(Keep::Pattern).then(|| Pattern::read(&written, &program)).flatten();
        let opened = keep::admit(&request.keep, &program).and_then(|()| {
            opening(&written, &program, request, &varied, pattern.as_ref(), files, budget)
        });
        let (sources, mut program) = match opened {
            Ok(opened) => check(opened, &[], &names)?,
            Err(refusal) => return Err((written, refusal.into())),
        };

        let has_letters = program.letters().next().is_some() && !request.keeps(Keep::Clues);
        let own =
            has_letters.then(|| Puzzle::load(name, text.into(), files, &request.sets, budget));
        let letters = own.and_then(Result::ok).map_or(Vec::new(), |own| cipher::letters_of(&own));
        letters.iter().for_each(|letter| program.layers[letter.index()].in_answer = false);

        let reads_regions = program
            .rules
            .iter()
            .any(|rule| program.find_inside(&rule.condition, is_region).is_some());
        let draws_regions = reads_regions && (varied.regions || program.settings.regions.is_none());
        if draws_regions {
            program.settings.regions = Some(one_region());
        }
        let is_drawn = matches!(
            program.settings.regions,
            Some(Setting { value: RegionSetting::Picture(_), .. })
        );
        let may_add_regions = is_drawn && request.keeps(Keep::Regions);
        postpone_requirements(&mut program, draws_regions || may_add_regions);
        let chosen = program.declarations.offered_marks().filter(|mark| names.contains(&mark.name));
        let mut marks = Vec::from_iter(chosen.filter_map(|mark| mark.kind));
        marks.sort_unstable();
        let puzzle = Puzzle::read(sources, program, budget)?;
        let mut puzzle = lemmas::for_any_clues(&puzzle, Lemmas::Proved).into_owned();
        if request.keeps(Keep::Solution) {
            match keep::solution_as_convention(&puzzle, budget) {
                Ok(convention) => puzzle.program.rules.push(convention),
                Err(failure) => return Err((puzzle.sources, failure)),
            }
        }
        let pattern = pattern
            .map(|it| it.places(&puzzle.board))
            .transpose()
            .map_err(|it| (written, it.into()))?;

        let Puzzle { program, board, .. } = &puzzle;
        let adds_regions =
            may_add_regions && board.cells().any(|cell| board.region_at(cell).is_none());
        let pieces = varied.pieces.filter(|_| board.pieces.is_empty());
        let carries = pieces.is_some()
            && program
                .rules
                .iter()
                .any(|it| program.find_inside(&it.condition, is_carried).is_some());
        let (entangled, about_clues) = (entangled_fields(program), about_clues(program));
        let about_presence = (!entangled.is_empty())
            .then(|| relaxed(&about_clues, &|kind| value_read(program, kind).is_some()));
        let blank = Blank {
            cells: board.cells().collect(),
            has_clues: !program.clue_patterns.is_empty() && !carries,
            has_regions: draws_regions || adds_regions,
            kept_regions: if adds_regions { regions::of(board) } else { Vec::new() },
            pattern,
            marks,
            pieces,
            carries,
            letters,
            tastes: Taste::all(program),
            walls: Walls::of(&puzzle, budget),
            entangled,
            about_clues,
            about_presence,
            without_clues: relaxed(program, &is_clue),
            puzzle,
        };
        match blank.refusal(request) {
            Some(refusal) => Err((blank.puzzle.sources, refusal.into())),
            None => Ok(blank),
        }
    }

    /// Whether the marks shape the board, as the tastes that speak of them all show.
    pub fn lays_marks(&self) -> bool {
        self.tastes.iter().any(|it| it.reads_marks && it.is_of_bare_board())
    }

    /// Whether an error lies in a taste that reads only the solution, so that no other board mends it.
    pub fn is_fault_of_a_taste(&self, error: &Diagnostic) -> bool {
        let plain =
            self.tastes.iter().filter(|it| !it.reads_clues && !it.reads_regions && !it.reads_marks);
        let mut rules = plain.map(|taste| self.puzzle.program.rules[taste.rule.index()].span);
        self.walls.is_none()
            && error.span.is_some_and(|at| {
                rules.any(|rule| rule.file == at.file && (rule.start..rule.end).contains(&at.start))
            })
    }

    /// How far a board's regions are from the tastes that need no clues and no solution.
    pub fn faults(&self, board: &Board, budget: &Budget) -> Faults {
        let program = &self.puzzle.program;
        let evaluator = Evaluator::new(program, board, budget);
        let mut faults = Faults { soft: regions::specks(board), ..Faults::default() };
        for taste in self.tastes.iter().filter(|it| it.reads_regions && it.is_of_bare_board()) {
            let shortfall = taste.shortfall(program, &evaluator, &mut faults.places);
            *if taste.is_firm { &mut faults.firm } else { &mut faults.soft } += shortfall;
        }
        faults
    }

    fn refusal(&self, request: &Request) -> Option<Diagnostic> {
        let Puzzle { program, board, .. } = &self.puzzle;
        let lacks_pieces =
            board.pieces.is_empty() && program.layers.iter().any(|it| it.uses_pieces());
        let (message, hint) = if program.game.is_some() {
            ("a game has no puzzle to generate", "`puz play` starts a game")
        } else if lacks_pieces && self.pieces.is_none() {
            (
                "these rules place pieces that leave gaps, and there are none",
                "draw the pieces, and puz adds the clues",
            )
        } else if !self.has_clues
            && !self.has_regions
            && self.marks.is_empty()
            && self.pieces.is_none()
        {
            (
                "these rules have no clues, regions, marks or pieces to vary",
                "declare clues with `clue on cells: …`, choose marks with `--marks`, or keep less",
            )
        } else if request.symmetry != Symmetry::None && request.symmetry.motion(board).is_none() {
            ("this grid lacks that symmetry", "try `half-turn`, `mirror` or `none`")
        } else {
            return None;
        };
        Some(Diagnostic::new(message).hint(hint))
    }
}

/// Stands in until regions are drawn. With it, a range that depends on their size takes in any.
fn one_region() -> Setting<RegionSetting> {
    let (span, cells) = (Span::default(), Type::List(Type::Place(PlaceKind::Cell).into()));
    let known = |kind, value_type| Expression { kind, value_type, reads_unknowns: false, span };
    let all = known(Kind::Builtin(Builtin::Cells, Vec::new()), cells.clone());
    let value = RegionSetting::Computed(known(Kind::List(vec![all]), Type::List(cells.into())));
    Setting { value, depth: 0, span }
}

/// An empty board seldom meets what is required of clues, marks and regions.
fn postpone_requirements(program: &mut Program, varies_regions: bool) {
    let is_to_come = |kind: &Kind| {
        is_clue(kind) || matches!(kind, Kind::Marks(_)) || varies_regions && is_region(kind)
    };
    let Program { rules, definitions, .. } = program;
    for rule in
        rules.iter_mut().filter(|it| it.role == Role::Requirement && !it.condition.reads_unknowns)
    {
        if rule.mark.is_some() || rule.condition.find_inside(definitions, is_to_come).is_some() {
            rule.role = Role::Convention;
        }
    }
}

/// A helper that some rule defines without any clue counts as a part of the answer here, since a
/// sketch has settled it.
fn about_clues(program: &Program) -> Program {
    let layer_read = |kind: &Kind| match *kind {
        Kind::Layer(id) | Kind::Field(Field::Layer(id), _) | Kind::Has(Field::Layer(id), _) => {
            Some(id.index())
        }
        _ => None,
    };
    let (mut layers, clueless) = (program.layers.clone(), relaxed(program, &is_clue));
    for (index, layer) in layers.iter_mut().enumerate() {
        let defines = |rule: &Rule| {
            rule.role == Role::Rule
                && program
                    .find_inside(&rule.condition, |it| layer_read(it) == Some(index))
                    .is_some()
        };
        let lies_by_clues =
            layer.places.as_ref().is_some_and(|it| program.find_inside(it, is_clue).is_some());
        layer.in_answer = layer.in_answer || !lies_by_clues && clueless.rules.iter().any(defines);
    }
    let is_open = |kind: &Kind| layer_read(kind).map_or(is_clue(kind), |it| !layers[it].in_answer);
    let matters = |rule: &&Rule| {
        matches!(rule.role, Role::Rule | Role::Convention)
            && program.find_inside(&rule.condition, is_open).is_some()
    };
    let rules = program.rules.iter().filter(matters).cloned().collect();
    Program { rules, layers, ..clueless }
}

fn relaxed(program: &Program, is_barred: Test) -> Program {
    let relaxation =
        Relaxation { definitions: &program.definitions, is_barred, spares_distinct: false };
    let mut relaxed = program.clone();
    relaxed.rules.iter_mut().for_each(|rule| relaxation.apply(&mut rule.condition));
    relaxed
}

/// The marks asked for, or else those that the user's files use or declare, or else the genre's own.
fn mark_names(program: &Program, request: &Request) -> Vec<String> {
    let declarations = &program.declarations;
    let offered = Vec::from_iter(declarations.offered_marks());
    let mut names = request.marks.clone();
    if names.is_empty() {
        let used = program.settings.marks.iter().map(|mark| declarations.mark(mark.kind));
        let used = Vec::from_iter(used.map(|mark| mark.name.clone()));
        let own = offered.iter().filter(|mark| declarations.is_users(mark.statement));
        names.extend(own.map(|mark| mark.name.clone()).chain(used.iter().cloned()));
        // A setter who keeps marks has placed those that are wanted.
        if request.keeps(Keep::Marks)
            && !program.clue_patterns.is_empty()
            && !is_built_on_marks(program)
        {
            return Vec::new();
        }
    }
    if names.is_empty() {
        // A genre's own marks stand beside its layers. Those of a file that it uses are extras.
        let is_own =
            |file| offered.len() == 1 || program.layers.iter().any(|it| it.span.file == file);
        names.extend(
            offered.iter().filter(|it| is_own(it.statement.file)).map(|it| it.name.clone()),
        );
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// Whether some rule speaks of all the marks of a kind, so that a few kept ones may not do.
fn is_built_on_marks(program: &Program) -> bool {
    let is_marks = |kind: &Kind| matches!(kind, Kind::Marks(_));
    program
        .rules
        .iter()
        .any(|it| it.mark.is_none() && program.find_inside(&it.condition, is_marks).is_some())
}
