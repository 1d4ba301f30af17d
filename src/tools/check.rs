//! Holds a puzzle against what its setter meant: one solution, which its `solution` blocks show.

use puz_base::budget::Budget;
use puz_base::limits::ERRORS_SHOWN;
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure, Span};
use puz_language::board::{Domain, Filling, LayerLayout, Part, Place, Solution, Value};
use puz_language::eval::{Breach, Broken, Evaluator};
use puz_language::program::{Layer, LayerContent, Role, Shapes};
use puz_language::puzzle::{Answer, Intended, Puzzle};
use puz_solver::ground::{self, ground};
use puz_solver::lower::export::answer_bits;
use puz_solver::lower::plain_search;
use puz_solver::lower::search::Outcome;
use rustc_hash::FxHashMap;

use super::lemmas::{self, Lemmas};
use super::solve::{self, Solved, Status};

pub enum Checked {
    /// The `solution` blocks break rules, so nothing was searched.
    Broken {
        intended: Solution,
        faults: Vec<BrokenRule>,
    },
    /// The one solution is not the one in the blocks.
    Differs {
        solved: Solved,
        difference: Diagnostic,
    },
    /// A solution obeys the rules, and breaks a lemma. The verdict didn't rest on that lemma.
    FalseLemma {
        solved: Solved,
        solution: Solution,
        fault: BrokenRule,
    },
    Solved(Solved),
}

pub struct BrokenRule {
    pub sentence: String,
    pub places: Vec<Place>,
    pub diagnostic: Diagnostic,
}

pub fn check(
    puzzle: &Puzzle,
    options: &solve::Options,
    budget: &Budget,
) -> Result<Checked, Failure> {
    if let Some((intended, faults)) = broken_solution(puzzle, budget)? {
        return Ok(Checked::Broken { intended, faults });
    }
    let solved = solve::solve(puzzle, options, budget)?;
    if let (Status::Unique, [solution]) = (solved.status, &solved.solutions[..])
        && let Some(difference) = puzzle.disagreement(solution, budget)?
    {
        return Ok(Checked::Differs { solved, difference });
    }
    if options.lemmas == Lemmas::Proved
        && let Some((solution, fault)) = false_lemma(puzzle, &solved, budget)?
    {
        return Ok(Checked::FalseLemma { solved, solution, fault });
    }
    Ok(Checked::Solved(solved))
}

/// What the `solution` blocks show, and the rules that it breaks, if any. Nothing is searched.
pub fn broken_solution(
    puzzle: &Puzzle,
    budget: &Budget,
) -> Result<Option<(Solution, Vec<BrokenRule>)>, Failure> {
    let pictures = puzzle.intended(budget)?;
    if pictures.is_empty() {
        return Ok(None);
    }
    let intended = partial_solution(puzzle, &pictures);
    let broken = broken_rules(puzzle, &intended, budget)?;
    let entries = pictures.iter().rev().flat_map(|picture| &picture.entries);
    let tokens = entries.filter_map(|&(place, _, span)| Some((place?, span))).collect();
    let faults = Vec::from_iter(broken.iter().map(|broken| describe(puzzle, broken, &tokens)));
    Ok((!faults.is_empty()).then_some((intended, faults)))
}

/// Whether the `solution` blocks show a whole answer that obeys every rule, be it the only one or
/// not. `None` if they break no rule, but leave something open or the puzzle has unread parts.
pub fn is_valid(puzzle: &Puzzle, budget: &Budget) -> Result<Option<bool>, Failure> {
    let (pictures, layers) = (puzzle.intended(budget)?, &puzzle.program.layers);
    if pictures.is_empty() {
        return Ok(None);
    }
    let mut solution = partial_solution(puzzle, &pictures);
    if !broken_rules(puzzle, &solution, budget)?.is_empty() {
        return Ok(Some(false));
    }
    let mut open = layers.iter().zip(&solution.layers).filter(|&it| !is_whole(it)).peekable();
    if open.peek().is_some() {
        // A search may fill the helpers, unless a picture asks for particular values there.
        let is_helper =
            |answer| matches!(answer, Answer::Layer(it) if !layers[it.index()].in_answer);
        if open.any(|(layer, _)| layer.in_answer) || pictures.iter().any(|it| is_helper(it.answer))
        {
            return Ok(None);
        }
        let Some(completed) = with_helpers(puzzle, &solution, budget)? else {
            return Ok(Some(false));
        };
        solution = completed;
    }
    // The picture of a report may contradict those of the layers.
    let agrees = puzzle.disagreement(&solution, budget)?.is_none();
    Ok((!agrees || puzzle.program.settings.unread.is_empty()).then_some(agrees))
}

/// A solution with this answer, if its `helper` layers can be filled.
fn with_helpers(
    puzzle: &Puzzle,
    answer: &Solution,
    budget: &Budget,
) -> Result<Option<Solution>, Failure> {
    let model = ground(puzzle, &ground::Options { lemmas: false }, budget)?;
    let Some(bits) = answer_bits(puzzle, &model, answer) else { return Ok(None) };
    let mut search = plain_search(&model, budget)?;
    if search.solve(&bits, budget, None)? != Outcome::Satisfied {
        return Ok(None);
    }
    let solution = model.decode(&|bit| search.value(bit));
    solve::verify(puzzle, &Evaluator::new(&puzzle.program, &puzzle.board, budget), &solution)?;
    Ok(Some(solution))
}

fn false_lemma(
    puzzle: &Puzzle,
    solved: &Solved,
    budget: &Budget,
) -> Result<Option<(Solution, BrokenRule)>, Failure> {
    let are_all = solved.status != Status::Multiple;
    let found = match lemmas::counterexample(puzzle, &solved.solutions, are_all, budget) {
        // The verdict stands without it.
        Err(Failure::Stopped(_)) => None,
        found => found?,
    };
    let Some((solution, broken)) = found else { return Ok(None) };
    let mut fault = describe(puzzle, &broken, &FxHashMap::default());
    if let Breach::Rule { rule, .. } = broken.breach {
        let (span, at) = (puzzle.program.rules[rule.index()].span, at_places(&fault.places));
        let message = format!("a solution breaks the lemma \"{}\"{at}", fault.sentence);
        fault.diagnostic = Diagnostic::at(span, message)
            .hint("it doesn't follow from the rules: mend it, remove it, or make it a `rule`");
    }
    Ok(Some((solution, fault)))
}

/// What the pictures say, with all else left open.
fn partial_solution(puzzle: &Puzzle, pictures: &[Intended]) -> Solution {
    let declared = puzzle.program.layers.iter().zip(&puzzle.board.layers);
    let fill = |(index, (layer, layout)): (usize, (&Layer, &LayerLayout))| {
        let is_own = |picture: &&Intended| matches!(picture.answer, Answer::Layer(id) if id.index() == index);
        let entries = pictures.iter().find(is_own).map_or(&[][..], |picture| &picture.entries);
        let mut values =
            vec![Value::Absent; if layer.places.is_some() { layout.places.len() } else { 1 }];
        if !matches!(layout.domain, Domain::Parts) {
            for (place, value, _) in entries {
                values[place.and_then(|place| layout.position(place)).unwrap_or(0)] = value.clone();
            }
            return Filling::Values(values);
        }
        // A label shows a whole part only if every cell has one, and never the clues that it carries.
        let carries = puzzle.board.pieces.iter().any(|piece| !piece.carried.is_empty());
        if entries.len() < layout.places.len() || carries {
            return Filling::Values(values);
        }
        let labels =
            entries.iter().filter_map(|(place, label, _)| Some(((*place)?, label.as_list()?)));
        let parts = labels.filter(|(place, cells)| cells.places().next() == Some(*place));
        Filling::Parts(
            parts
                .map(|(_, cells)| Part { cells: cells.clone(), piece: None, carried: Vec::new() })
                .collect(),
        )
    };
    Solution { layers: declared.enumerate().map(fill).collect() }
}

fn broken_rules(
    puzzle: &Puzzle,
    intended: &Solution,
    budget: &Budget,
) -> Result<Vec<Broken>, Failure> {
    let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, budget).with_solution(intended);
    if puzzle.program.layers.iter().zip(&intended.layers).all(is_whole) {
        evaluator.broken_rules()
    } else {
        evaluator.broken(Role::Rule, ERRORS_SHOWN)
    }
}

pub(super) fn is_whole((layer, filling): (&Layer, &Filling)) -> bool {
    match filling {
        Filling::Values(values) => !values.contains(&Value::Absent),
        // Labels don't say which piece a part is.
        Filling::Parts(_) => {
            !matches!(layer.content, LayerContent::Tiling { shapes: Shapes::Pieces { .. }, .. })
        }
    }
}

pub(super) fn describe(
    puzzle: &Puzzle,
    broken: &Broken,
    tokens: &FxHashMap<Place, Span>,
) -> BrokenRule {
    let (program, board) = (&puzzle.program, &puzzle.board);
    let mut places = broken.flat_places();
    let (sentence, mut related) = match broken.breach {
        Breach::Rule { rule, mark } => {
            let (rule, mark) =
                (&program.rules[rule.index()], mark.map(|mark| &board.marks[mark as usize]));
            if places.is_empty() {
                places.extend(
                    mark.iter().flat_map(|mark| &mark.arguments).flat_map(Value::flat_places),
                );
            }
            let mark = mark.map(|mark| (mark.span, "this mark".to_string()));
            (
                rule.sentence.clone(),
                mark.into_iter().chain([(rule.span, "this rule".into())]).collect(),
            )
        }
        Breach::Layer { layer, problem } => (
            problem.to_string(),
            vec![(program.layers[layer.index()].span, "this layer".to_string())],
        ),
    };
    places.sort_unstable();
    places.dedup();
    let mut spans: Vec<_> = places.iter().filter_map(|place| tokens.get(place).copied()).collect();
    if spans.is_empty() {
        let clues = places.iter().filter_map(|place| board.clues.get(place));
        spans.extend(clues.map(|clue| clue.span));
    }
    let mut spans = join_neighbours(puzzle, spans).into_iter();
    let span = spans.next().or(program.settings.solutions.first().map(|block| block.span));
    related.splice(..0, spans.take(ERRORS_SHOWN).map(|span| (span, String::new())));
    let at = at_places(&places);
    let message = match broken.breach {
        Breach::Rule { .. } => format!("the solution breaks \"{sentence}\"{at}"),
        Breach::Layer { .. } => format!("in the solution, {sentence}{at}"),
    };
    BrokenRule {
        sentence,
        places,
        diagnostic: Diagnostic { span, related, ..Diagnostic::new(message) },
    }
}

fn at_places(places: &[Place]) -> String {
    match places {
        [] => String::new(),
        [place] => format!(" at {place}"),
        [first, second] => format!(" at {first} and {second}"),
        [first, others @ ..] => format!(" at {first} and {} more", others.len()),
    }
}

/// Makes one span of the tokens that stand side by side.
fn join_neighbours(puzzle: &Puzzle, mut spans: Vec<Span>) -> Vec<Span> {
    spans.order_by(Ord::cmp);
    spans.dedup_by(|next, span| {
        let gap = Span { start: span.end, end: next.start.max(span.end), ..*span };
        let touch = next.file == span.file
            && puzzle.sources.text(gap).trim_matches([' ', '\t', '|']).is_empty();
        if touch {
            span.end = next.end;
        }
        touch
    });
    spans
}
