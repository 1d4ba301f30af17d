//! DIMACS: the clauses that the search would use, with sums spelt out.

use std::fmt::Write;

use super::names::Name;
use crate::budget::{Budget, Stop};
use crate::engine::search::Lit;
use crate::lower::search::plain_clauses;
use crate::model::Model;

/// The largest at-most-one that is written as a clause for each pair.
const MOST_PAIRED: usize = 16;

fn number(lit: Lit) -> i64 {
    (lit.var() as i64 + 1) * if lit.is_negated() { -1 } else { 1 }
}

pub fn write(model: &Model, names: &[Name], budget: &Budget) -> Result<String, Stop> {
    let (solver, lit_of, givens) = plain_clauses(model, budget)?;
    let mut text =
        String::from("c Each name below holds exactly when the literal before it does.\n");
    for name in names {
        let line = format!("c {} {} {}", number(lit_of(name.input)), name.text, name.note);
        text += line.trim_end();
        text.push('\n');
    }
    let (mut body, mut clauses, mut variables) = (String::new(), 0, solver.counts().variables + 1);
    let mut emit = |clause: &[Lit]| {
        clause.iter().for_each(|&lit| _ = write!(body, "{} ", number(lit)));
        body += "0\n";
        clauses += 1;
    };
    givens.iter().for_each(|&given| emit(&[given]));
    solver.for_each_clause(&mut emit);
    for group in solver.at_most_one_groups() {
        budget.check()?;
        if group.len() <= MOST_PAIRED {
            for (at, &second) in group.iter().enumerate() {
                group[..at].iter().for_each(|&first| emit(&[!first, !second]));
            }
            continue;
        }
        let mut earlier = group[0];
        for &lit in &group[1..] {
            let so_far = Lit::of_var(variables);
            variables += 1;
            [[!earlier, !lit], [!earlier, so_far], [!lit, so_far]].iter().for_each(|it| emit(it));
            earlier = so_far;
        }
    }
    Ok(format!("{text}p cnf {variables} {clauses}\n{body}"))
}
