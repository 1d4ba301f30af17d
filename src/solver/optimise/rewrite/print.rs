//! Prints rewritten rules, a line for each, to show what the grounder is given.

use std::fmt::{self, Display, Formatter};

use puz_language::program::{Expression, ExpressionKind as Kind, Field, Literal, Program, Role};

use super::{Rewritten, arity, term};

impl Display for Rewritten {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let program = &self.program;
        for rule in program.rules.iter().filter(|rule| rule.role == Role::Rule) {
            writeln!(out, "{}", text(program, &rule.condition, arity(program, rule)))?;
        }
        Ok(())
    }
}

/// Locals are named by their levels, and operations as functions.
fn text(program: &Program, expression: &Expression, depth: u32) -> String {
    let parts: Vec<_> = (term::children(expression).into_iter().enumerate())
        .map(|(index, child)| text(program, child, depth + term::binders(expression, index)))
        .collect();
    let word = |name: &dyn fmt::Debug| format!("{name:?}").to_lowercase();
    let call = |name: &str| match parts.is_empty() {
        true => name.to_owned(),
        false => format!("{name}({})", parts.join(", ")),
    };
    let field = |field: &Field| match field {
        Field::Layer(layer) => program.layers[layer.index()].name.clone(),
        Field::Clue(field) => program.clue_fields[field.index()].name.clone(),
        other => word(other),
    };
    match &expression.kind {
        Kind::Literal(Literal::Number(number)) => number.to_string(),
        Kind::Literal(Literal::Truth(truth)) => truth.to_string(),
        Kind::Literal(Literal::Symbol(symbol)) => program.symbols[symbol.index()].clone(),
        Kind::Literal(other) => word(other),
        Kind::Local(level) => format!("x{level}"),
        Kind::Call(called, _) => call(&program.definitions[called.index()].name),
        Kind::Unset => call("unset"),
        Kind::List(_) => format!("[{}]", parts.join(", ")),
        Kind::Builtin(builtin, _) => call(&word(builtin)),
        Kind::Field(read, _) => format!("{}.{}", parts[0], field(read)),
        Kind::Has(read, _) => format!("{} has {}", parts[0], field(read)),
        Kind::Layer(layer) => field(&Field::Layer(*layer)),
        Kind::Marks(kind) => format!("marks({})", program.mark_kinds[kind.index()].name),
        Kind::Not(_) => format!("not {}", parts[0]),
        Kind::And(_) => format!("({})", parts.join(" and ")),
        Kind::Or(_) => format!("({})", parts.join(" or ")),
        Kind::If(_) => call("if"),
        Kind::IsGiven(_) => call("given"),
        Kind::Let { .. } => format!("(let x{depth} = {}: {})", parts[0], parts[1]),
        Kind::Iterate { how, .. } => {
            format!("({} x{depth} in {}: {})", word(how), parts[0], parts[1])
        }
    }
}
