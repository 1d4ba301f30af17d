//! Refuses what a user's files add to the library's rules, or take from them.

use puz_base::source::{Diagnostic, Span};
use puz_language::program::{Role, Subject};
use puz_language::puzzle::Puzzle;

use super::Target;
use crate::quoted;

pub fn refuse(
    target: Target,
    puzzle: &Puzzle,
    is_users: &dyn Fn(Span) -> bool,
) -> Result<(), Diagnostic> {
    let Puzzle { sources, program, board } = puzzle;
    let declarations = &program.declarations;
    let refuse = |what: &str, span| Err(target.refusal(what, Some(span)));
    if let Some(part) = program.settings.unread.first() {
        let hint = "delete the `unread` line or pass `--ignore-unread` if it adds nothing; \
            otherwise share the original, or the .puz file";
        let what = format!("the unread part {}", quoted(&part.value));
        return Err(target.refusal(&what, Some(part.span)).hint(hint));
    }
    if let Some(game) = &program.game {
        return refuse("a game", game.moves[0].span);
    }
    let is_on_the_board = |kind| board.marks.iter().any(|mark| mark.kind == kind);
    let mut rules = program.rules.iter().filter(|it| it.role == Role::Rule && is_users(it.span));
    if let Some(rule) = rules.find(|rule| rule.mark.is_none_or(is_on_the_board)) {
        return refuse(&format!("the rule \"{}\"", rule.sentence), rule.span);
    }
    let mut dropped = declarations.dropped_rules.iter().filter(|it| is_users(it.statement));
    if let Some(rule) = dropped.find(|it| matches!(it.role, Role::Rule | Role::Requirement)) {
        return refuse(&format!("a puzzle without the rule \"{}\"", rule.sentence), rule.statement);
    }
    let mut marks = declarations.marks.iter().filter(|mark| is_users(mark.statement));
    if let Some(mark) = marks.find(|mark| mark.kind.is_some_and(is_on_the_board)) {
        return refuse(&format!("a mark `{}` of the file's own", mark.name), mark.statement);
    }
    if let Some(layer) = program.layers.iter().find(|layer| is_users(layer.span)) {
        return refuse(&format!("the layer `{}`", layer.name), layer.span);
    }
    let mut drawings = program.drawings.iter().filter(|it| it.subject == Subject::Board);
    if let Some(drawing) = drawings.find(|drawing| is_users(drawing.span)) {
        return refuse("a drawing of the file's own", drawing.span);
    }
    let own_clues =
        board.clues.values().filter(|clue| is_users(program.clue_patterns[clue.pattern].span));
    if let Some(span) = own_clues.map(|clue| clue.span).min() {
        return refuse(&format!("the clue {}", quoted(sources.text(span))), span);
    }
    let in_regions: usize = board.regions.iter().map(|region| region.len()).sum();
    if in_regions != board.region_of.iter().flatten().count() {
        return Err(target.refusal("regions that overlap", None));
    }
    board.pieces.first().map_or(Ok(()), |piece| refuse("loose pieces", piece.span))
}
