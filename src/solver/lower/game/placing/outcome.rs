//! The rules that end a game, compiled for one player's moves.

use puz_engine::game::Fate;
use puz_language::board::Value;
use puz_language::program::{ExpressionKind as Kind, Iteration, OutcomeRule, SymbolId, Verdict};

use super::chain::Chain;
use super::compiler::{Compiler, Scoped, with};
use super::pattern::Patterns;

/// Every move updates each chain.
const MOST_CHAINS: usize = 16;

pub struct Outcome {
    /// The mover's.
    pub fate: Fate,
    /// `None` if only the evaluator can tell.
    pub test: Option<Test>,
}

/// It holds if one of the patterns occurs, or one of the chains is complete.
#[derive(Default)]
pub struct Test {
    pub patterns: Patterns,
    pub chains: Vec<Chain>,
}

impl<'a> Compiler<'a, '_> {
    pub fn outcome(&mut self, rule: &'a OutcomeRule, mover: SymbolId) -> Outcome {
        let fate = match rule.verdict {
            Verdict::Win => Fate::Win,
            Verdict::Lose => Fate::Loss,
            Verdict::Tie => Fate::Draw,
        };
        let mut test = Test::default();
        let compiled =
            self.add(Scoped { expression: &rule.condition, locals: Vec::new() }, &mut test);
        Outcome {
            fate: if rule.player.is_some_and(|player| player != mover) {
                fate.opposite()
            } else {
                fate
            },
            test: compiled.map(|()| test),
        }
    }

    /// Adds the ways in which a condition can hold.
    fn add(&mut self, condition: Scoped<'a>, test: &mut Test) -> Option<()> {
        self.spend(1)?;
        let condition = self.peel(condition);
        match &condition.expression.kind {
            _ if !self.reads_owner(condition.expression) => {}
            Kind::Or(parts) => {
                return parts.iter().try_for_each(|part| self.add(condition.inner(part), test));
            }
            Kind::Iterate { how: Iteration::Some, list, body } => {
                if let Some(stencils) = self.stencils(condition.inner(list), body) {
                    test.patterns.stencils.extend(stencils);
                    return Some(());
                }
                if let Some(chain) = self.chain(condition.inner(list), body) {
                    test.chains.push(chain);
                    return (test.chains.len() <= MOST_CHAINS).then_some(());
                }
                if let Some(Value::List(items)) = self.known(list, &condition.locals) {
                    return items.iter().try_for_each(|item| {
                        let locals = with(&condition.locals, item.clone());
                        self.add(Scoped { expression: body, locals }, test)
                    });
                }
            }
            _ => {}
        }
        let terms = self.terms(condition.expression, &condition.locals, true, Vec::new())?;
        terms.into_iter().for_each(|term| test.patterns.add(term));
        Some(())
    }
}
