//! Weakens rules until they no longer read some part of the board, so that a solution can be drawn
//! before that part exists.

use puz_language::program::{
    Builtin, ClueFieldId, Definition, Expression, ExpressionKind as Kind, Field, Iteration,
    Literal, Program,
};

pub type Test<'a> = &'a dyn Fn(&Kind) -> bool;

pub fn is_clue(kind: &Kind) -> bool {
    matches!(
        kind,
        Kind::Field(Field::Clue(_) | Field::Carried(_), _)
            | Kind::Has(Field::Clue(_) | Field::Carried(_), _)
    )
}

pub fn is_carried(kind: &Kind) -> bool {
    matches!(kind, Kind::Field(Field::Carried(_), _) | Kind::Has(Field::Carried(_), _))
}

pub fn is_region(kind: &Kind) -> bool {
    matches!(kind, Kind::Builtin(Builtin::Regions | Builtin::RegionOf, _))
}

/// The field, if this reads a number or another value of a clue, and not only what kind it is.
pub fn value_read(program: &Program, kind: &Kind) -> Option<ClueFieldId> {
    match *kind {
        Kind::Field(Field::Clue(field), _) if !program.clue_fields[field.index()].is_flag => {
            program.declared_field(field)
        }
        _ => None,
    }
}

pub struct Relaxation<'a> {
    pub definitions: &'a [Definition],
    pub is_barred: Test<'a>,
    /// Whether a `distinct` stays. Where clues may simply be left out, it then still keeps the
    /// other items apart.
    pub spares_distinct: bool,
}

impl Relaxation<'_> {
    /// Takes each smallest condition that reads something barred to be as the whole would like it.
    pub fn apply(&self, condition: &mut Expression) {
        self.suppose(condition, true);
    }

    fn suppose(&self, condition: &mut Expression, holds: bool) {
        let reads =
            |part: &Expression| part.find_inside(self.definitions, self.is_barred).is_some();
        if !reads(condition) {
            return;
        }
        match &mut condition.kind {
            Kind::And(parts) | Kind::Or(parts) => {
                parts.iter_mut().for_each(|part| self.suppose(part, holds));
            }
            Kind::Not(inner) => self.suppose(inner, !holds),
            Kind::Iterate { how: Iteration::Every | Iteration::Some, list: value, body }
            | Kind::Let { value, body }
                if !reads(value) =>
            {
                self.suppose(body, holds);
            }
            Kind::If(parts) if !reads(&parts[0]) => {
                parts[1..].iter_mut().for_each(|part| self.suppose(part, holds));
            }
            Kind::Builtin(Builtin::Distinct, _) if self.spares_distinct => {}
            _ => {
                condition.kind = Kind::Literal(Literal::Truth(holds));
                condition.reads_unknowns = false;
            }
        }
    }
}

/// The fields whose values meet one another, or go into sums and functions. Each value that such a
/// field may have multiplies the work, where a field that is only compared costs next to nothing.
pub fn entangled_fields(program: &Program) -> Vec<ClueFieldId> {
    use Builtin::{AtMost, Contains, Equal, Less, NotEqual};
    let rules = program.rules.iter().map(|rule| &rule.condition);
    let mut pending = Vec::from_iter(rules.chain(program.definitions.iter().map(|it| &it.body)));
    let is_value = |kind: &Kind| value_read(program, kind).is_some();
    let mut fields = Vec::new();
    while let Some(part) = pending.pop() {
        match &part.kind {
            Kind::IsGiven(inner) if is_value(&inner.kind) => {}
            Kind::Builtin(Equal | NotEqual | Less | AtMost | Contains, sides)
                if let [one, other] = &sides[..]
                    && [(one, other), (other, one)].iter().any(|(field, rest)| {
                        is_value(&field.kind) && program.find_inside(rest, is_value).is_none()
                    }) => {}
            kind => {
                fields.extend(value_read(program, kind));
                part.for_each_child(|child| pending.push(child));
            }
        }
    }
    fields
}
