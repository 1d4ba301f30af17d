//! The move rule, compiled for one player.

use puz_language::board::{Direction, Place, Value};
use puz_language::program::{Builtin, ExpressionKind as Kind, Iteration, Placing, SymbolId};

use super::compiler::{Compiler, Scoped, branch, with};
use super::structure::reads_local;
use super::term::{self, EMPTY, Term};

/// Which empty cells may be played, whichever stone goes there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Anywhere,
    /// Those with no empty cell beyond them in this direction.
    Falling(Direction),
    /// The evaluator must be asked.
    Other,
}

impl<'a> Compiler<'a, '_> {
    pub fn placement(&mut self, rule: Placing<'a>) -> Placement {
        self.plain_placement(rule).unwrap_or(Placement::Other)
    }

    fn plain_placement(&mut self, rule: Placing<'a>) -> Option<Placement> {
        let kept = self.states_kept(Scoped { expression: rule.cells, locals: Vec::new() })?;
        if kept & EMPTY == 0 {
            return None;
        }
        let Some(condition) = rule.condition else { return Some(Placement::Anywhere) };
        // Stand-ins for the cell and the stone. Only what reads neither is worked out with them.
        let locals = vec![Value::Absent; 1 + usize::from(rule.choices.is_some())];
        let mut condition = Scoped { expression: condition, locals };
        loop {
            let is_fixed = |part| !(0..2).any(|local| reads_local(part, local));
            let known = |part| is_fixed(part).then(|| self.known(part, &condition.locals))?;
            if known(condition.expression) == Some(Value::Truth(true)) {
                return Some(Placement::Anywhere);
            }
            condition.expression = match &condition.expression.kind {
                Kind::Or(parts) if parts.len() == 2 => match known(&parts[0])? {
                    Value::Truth(true) => &parts[0],
                    _ => &parts[1],
                },
                Kind::If(parts) => branch(parts, &known(&parts[0])?),
                Kind::Iterate { how: Iteration::Every, list, body } => {
                    let Kind::Builtin(Builtin::Ray, ray) = &list.kind else { return None };
                    let Value::Direction(way) = known(&ray[1])? else { return None };
                    let falls = matches!(ray[0].kind, Kind::Local(0))
                        && self.board.is_plain()
                        && (way.down, way.right) != (0, 0)
                        && !(0..condition.locals.len())
                            .any(|local| reads_local(body, local as u32))
                        && self.states_passing(&[condition.inner(body)])?
                            == self.any_state() - EMPTY;
                    return falls.then_some(Placement::Falling(way));
                }
                _ => return None,
            };
        }
    }

    /// The terms under which a stone may go on a cell, given that the cell is empty.
    pub fn legality(
        &mut self,
        rule: Placing<'a>,
        cell: Place,
        stone: SymbolId,
    ) -> Option<Vec<Term>> {
        let index = self.board.cell_index(cell)? as u32;
        let (cell, stone) = (Value::Place(cell), Value::Symbol(stone));
        let (source, filters) =
            self.unfiltered(Scoped { expression: rule.cells, locals: Vec::new() });
        let is_listed = self.peel(source.clone()).is_builtin(Builtin::Cells)
            || self.value(&source)?.as_list()?.position(&cell).is_some();
        if !is_listed {
            return Some(Vec::new());
        }
        let mut context = Term::new();
        term::set(&mut context, index, EMPTY);
        let mut terms = self.join(true, &filters, context, &|this, filter, context| {
            this.terms(filter.expression, &with(&filter.locals, cell.clone()), true, context)
        })?;
        let mut locals = vec![cell];
        if let Some(choices) = rule.choices {
            for context in std::mem::take(&mut terms) {
                for (term, offered) in self.cases(choices, &locals, context)? {
                    terms.extend(offered?.as_list()?.position(&stone).map(|_| term));
                }
            }
            locals.push(stone);
        }
        if let Some(condition) = rule.condition {
            for context in std::mem::take(&mut terms) {
                terms.extend(self.terms(condition, &locals, true, context)?);
            }
        }
        terms.iter_mut().for_each(|term| term.retain(|&(cell, _)| cell != index));
        Some(terms)
    }
}
