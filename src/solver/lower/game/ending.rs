//! How a game has ended, in words.

use puz_language::program::{Game, Verdict};
use puz_language::puzzle::Puzzle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    /// By index into the game's outcomes. Without one, the player to move has no move.
    pub rule: Option<usize>,
    pub winner: Option<usize>,
    /// By player, if they decided it.
    pub scores: Option<[i64; 2]>,
    /// Whether no place is empty.
    pub is_full: bool,
}

impl Ending {
    /// `X wins: k in a row.`
    pub fn sentence(self, puzzle: &Puzzle, rules: &Game, mover: usize) -> String {
        let name = |player: usize| &puzzle.program.symbols[rules.players[player].index()];
        if let (Some(scores), Some(score)) = (self.scores, &rules.score) {
            let what = score.sentence.trim_end_matches('.');
            return match self.winner {
                Some(winner) => {
                    let [won, lost] = [scores[winner], scores[1 - winner]];
                    format!("{} wins on {what}, {won} to {lost}.", name(winner))
                }
                None => format!("A tie on {what}, {} each.", scores[0]),
            };
        }
        let Some(rule) = self.rule.map(|rule| &rules.outcomes[rule]) else {
            return match self.is_full {
                true => "A tie: the board is full.".into(),
                false => format!("A tie: {} has no move.", name(mover)),
            };
        };
        let reason = rule.sentence.trim_end_matches('.');
        match (self.winner, rule.verdict) {
            (Some(winner), Verdict::Lose) => {
                format!("{} wins, as {} loses: {reason}.", name(winner), name(1 - winner))
            }
            (Some(winner), _) => format!("{} wins: {reason}.", name(winner)),
            (None, _) => format!("A tie: {reason}."),
        }
    }
}
