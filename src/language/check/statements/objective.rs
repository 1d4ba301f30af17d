//! `most` and `fewest`.

use super::Checker;
use super::precedence::Said;
use crate::check::build::expression;
use crate::check::terms::scope::Scope;
use crate::program::{ExpressionKind, Objective, Role, Rule, Type};
use crate::syntax::tree::Statement;

impl<'a> Checker<'a> {
    pub(super) fn objective(&mut self, standing: &[Said<'a>]) {
        for &Said { file, span, statement } in standing {
            let Statement::Objective(written) = statement else { continue };
            let mut scope = Scope::new(file);
            let value = self.attempt(|it| it.term_of(&written.value, &Type::Number, &mut scope));
            let Some(value) = value else { continue };
            let condition = expression(ExpressionKind::IsGiven(value.into()), Type::Truth, span);
            let (sentence, is_most) = (written.sentence.text.clone(), written.is_most);
            let rule = Rule { sentence, role: Role::Rule, mark: None, condition, span };
            let (sentence, best, bound) = (rule.sentence.clone(), None, None);
            self.program.rules.push(rule);
            self.program.objective =
                Some(Objective { sentence, is_most, span, best, bound, is_settled: false });
        }
    }
}
