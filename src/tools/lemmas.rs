//! Decides which lemmas a search may use. No other place does.
//!
//! A lemma claims to follow from the rules, and a false one loses solutions. The library vouches
//! for its own, which its tests audit. Any other is proved for the board at hand, by showing that
//! the rules and its negation have no solution, or else it is left out. The proof gets a fixed
//! number of conflicts, so the same lemmas are used on every machine.

use std::borrow::Cow;

use puz_base::budget::Budget;
use puz_base::source::Failure;
use puz_language::board::{Mark, Solution};
use puz_language::eval::{Broken, Evaluator};
use puz_language::program::{Expression, ExpressionKind, Literal, MarkKindId, Role, Rule};
use puz_language::puzzle::Puzzle;
use puz_solver::ground::{self, ground};
use puz_solver::lower::plain_search;
use puz_solver::lower::search::Outcome;

/// What a proof may take before a search, which it is only meant to speed up.
const BEFORE_A_SEARCH: Effort = Effort { conflicts: 2_000, marks: 16 };
/// What `check` may spend on finding a solution that breaks a lemma.
const IN_A_CHECK: Effort = Effort { conflicts: 100_000, marks: usize::MAX };

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lemmas {
    Omitted,
    /// Those that the library vouches for, and those that can be proved for the board.
    #[default]
    Proved,
    /// All of them, on the user's word.
    Trusted,
}

struct Effort {
    /// Shared between the marks, for a mark's lemma.
    conflicts: u64,
    /// A mark's lemma takes a proof for each mark.
    marks: usize,
}

enum Proof {
    Found,
    Counterexample(Solution),
    Unfinished,
}

/// The puzzle with only the lemmas that may be used on its board. Each rule keeps its number.
pub fn for_this_board<'a>(
    puzzle: &'a Puzzle,
    lemmas: Lemmas,
    budget: &Budget,
) -> Result<Cow<'a, Puzzle>, Failure> {
    let mut usable = Cow::Borrowed(puzzle);
    for (index, lemma) in in_doubt(puzzle, lemmas) {
        if lemmas == Lemmas::Omitted
            || !matches!(prove(puzzle, lemma, &BEFORE_A_SEARCH, budget)?, Proof::Found)
        {
            disarm(&mut usable.to_mut().program.rules[index]);
        }
    }
    Ok(usable)
}

/// The same for a board whose clues will change, so that no proof would last.
pub fn for_any_clues(puzzle: &Puzzle, lemmas: Lemmas) -> Cow<'_, Puzzle> {
    let mut usable = Cow::Borrowed(puzzle);
    for (index, _) in in_doubt(puzzle, lemmas) {
        disarm(&mut usable.to_mut().program.rules[index]);
    }
    usable
}

/// A solution that breaks a lemma, if one is found. Unless the `known` solutions are all that
/// there are, others are sought too.
pub fn counterexample(
    puzzle: &Puzzle,
    known: &[Solution],
    are_all: bool,
    budget: &Budget,
) -> Result<Option<(Solution, Broken)>, Failure> {
    if in_doubt(puzzle, Lemmas::Proved).next().is_none() {
        return Ok(None);
    }
    let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, budget);
    let breach = |solution: &Solution| -> Result<_, Failure> {
        let broken = evaluator.with_solution(solution).broken(Role::Lemma, 1)?.pop();
        Ok(broken.map(|broken| (solution.clone(), broken)))
    };
    for solution in known {
        if let Some(found) = breach(solution)? {
            return Ok(Some(found));
        }
    }
    for (_, lemma) in in_doubt(puzzle, Lemmas::Proved).filter(|_| !are_all) {
        if let Proof::Counterexample(solution) = prove(puzzle, lemma, &IN_A_CHECK, budget)? {
            super::solve::verify(puzzle, &evaluator, &solution)?;
            return breach(&solution);
        }
    }
    Ok(None)
}

/// The lemmas that may not be used as they stand, each with its index among the rules.
fn in_doubt(puzzle: &Puzzle, lemmas: Lemmas) -> impl Iterator<Item = (usize, &Rule)> {
    let all = puzzle.program.rules.iter().enumerate().filter(|(_, rule)| rule.role == Role::Lemma);
    all.filter(move |(_, lemma)| match lemmas {
        Lemmas::Omitted => true,
        Lemmas::Proved => !is_vouched_for(puzzle, lemma),
        Lemmas::Trusted => false,
    })
}

/// Whether a lemma is the library's, and its genre is still what the library's tests audit: with
/// all its rules, and with plain values for its parameters. More rules can't make it false.
fn is_vouched_for(puzzle: &Puzzle, lemma: &Rule) -> bool {
    let (program, declared) = (&puzzle.program, &puzzle.program.declarations);
    let mut genre = declared.used_by(lemma.span.file);
    genre.push(lemma.span.file);
    let has_lost_rule = (declared.dropped_rules.iter())
        .any(|dropped| !dropped.role.is_for_generating() && genre.contains(&dropped.rule.file));
    let has_new_meaning = declared.parameters.iter().any(|parameter| {
        let value = parameter.definition.map(|id| &program.definitions[id.index()].body);
        genre.contains(&parameter.statement.file)
            && parameter.setting.is_some_and(|setting| !genre.contains(&setting.statement.file))
            && (parameter.arity > 0 || value.is_some_and(|value| value.reads_unknowns))
    });
    !declared.is_users(lemma.span) && !has_lost_rule && !has_new_meaning
}

fn disarm(lemma: &mut Rule) {
    lemma.condition.kind = ExpressionKind::Literal(Literal::Truth(true));
    lemma.condition.reads_unknowns = false;
}

fn prove(
    puzzle: &Puzzle,
    lemma: &Rule,
    effort: &Effort,
    budget: &Budget,
) -> Result<Proof, Failure> {
    let mut denial = puzzle.clone();
    let kind = ExpressionKind::Not(Box::new(lemma.condition.clone()));
    let condition = Expression { kind, ..lemma.condition.clone() };
    let mut rule = Rule { role: Role::Rule, condition, ..lemma.clone() };
    let Some(kind) = lemma.mark else {
        denial.program.rules.push(rule);
        return refute(&denial, effort.conflicts, budget);
    };
    // The denial is of one mark at a time, so it goes with a copy of that mark, of a new kind.
    let copy = MarkKindId(denial.program.mark_kinds.len() as u32);
    denial.program.mark_kinds.push(puzzle.program.mark_kinds[kind.index()].clone());
    rule.mark = Some(copy);
    denial.program.rules.push(rule);
    let marks = Vec::from_iter(puzzle.board.marks.iter().filter(|mark| mark.kind == kind));
    if marks.len() > effort.marks {
        return Ok(Proof::Unfinished);
    }
    let mut proof = Proof::Found;
    for &mark in &marks {
        denial.board.marks.push(Mark { kind: copy, ..mark.clone() });
        match refute(&denial, effort.conflicts / marks.len() as u64, budget)? {
            Proof::Found => {}
            Proof::Unfinished => proof = Proof::Unfinished,
            counterexample => return Ok(counterexample),
        }
        denial.board.marks.pop();
    }
    Ok(proof)
}

fn refute(denial: &Puzzle, conflicts: u64, budget: &Budget) -> Result<Proof, Failure> {
    let model = ground(denial, &ground::Options { lemmas: false }, budget)?;
    let mut search = plain_search(&model, budget)?;
    Ok(match search.solve(&[], budget, Some(conflicts))? {
        Outcome::Unsatisfiable => Proof::Found,
        Outcome::Satisfied => Proof::Counterexample(model.decode(&|bit| search.value(bit))),
        Outcome::Undecided => Proof::Unfinished,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::tests::load;

    /// The sentences of the lemmas that a search would use.
    fn used(text: &str, lemmas: Lemmas) -> Vec<String> {
        let puzzle = load(text);
        let usable = for_this_board(&puzzle, lemmas, &Budget::default()).unwrap();
        let is_used = |rule: &&Rule| rule.role == Role::Lemma && rule.condition.reads_unknowns;
        usable.program.rules.iter().filter(is_used).map(|rule| rule.sentence.clone()).collect()
    }

    #[test]
    fn only_a_lemma_that_is_proved_or_trusted_is_used() {
        let text = "grid 1 x 3\nfind lit on cells\nrule \"One\" count(cells where lit) == 1
lemma \"True\" not (r1c1.lit and r1c2.lit)\nlemma \"False\" not r1c3.lit";
        assert_eq!(used(text, Lemmas::Proved), ["True"]);
        assert_eq!(used(text, Lemmas::Trusted), ["True", "False"]);
        assert_eq!(used(text, Lemmas::Omitted), [""; 0]);
    }

    #[test]
    fn a_marks_lemma_must_hold_for_every_mark() {
        let text = "grid 1 x 3\nfind lit on cells\nrule \"Dark\" not r1c1.lit
mark spot(area)\n  rule \"Some\" some c in area: c.lit\n  lemma \"One\" count(area where lit) == 1
spot: r1c1 r1c2\n";
        assert_eq!(used(text, Lemmas::Proved), ["One"]);
        assert_eq!(used(&format!("{text}spot: r1c2 r1c3"), Lemmas::Proved), [""; 0]);
    }

    #[test]
    fn the_library_vouches_only_for_a_whole_genre() {
        let vouched = |text: &str| {
            let puzzle = load(text);
            let lemmas = puzzle.program.rules.iter().filter(|rule| rule.role == Role::Lemma);
            lemmas.filter(|lemma| is_vouched_for(&puzzle, lemma)).count()
        };
        assert_eq!(vouched("use battleships\nfleet = [2, 1]"), 1);
        assert_eq!(vouched("use battleships\nlemma \"Mine\" not r1c1.ship"), 1);
        assert_eq!(vouched("use battleships\ndrop rule \"The ships are those of the fleet\""), 0);
    }
}
