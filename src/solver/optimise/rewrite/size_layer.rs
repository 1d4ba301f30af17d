//! Finds a layer that a rule defines: each cell's number is the size of its part or group.

use puz_language::program::{
    Builtin, Expression, ExpressionKind as Kind, Field, Iteration, LayerId, RuleId,
};

use super::reader::Reader;
use super::term;

#[derive(Debug)]
pub struct SizeLayer {
    pub rule: RuleId,
    pub layer: LayerId,
    /// A tiling, or the `groups` of a graph.
    pub parts: Expression,
    /// The known places that the rule speaks of. Without them, it speaks of those in some part.
    pub places: Option<Expression>,
}

/// `condition` has no locals, and must hold.
pub fn find(reader: &Reader, rule: RuleId, condition: &Expression) -> Option<SizeLayer> {
    let (list, body) = term::iteration(condition, Iteration::Every)?;
    let list = reader.view(list, 0).into_owned();
    if reader.is_parts(&list) {
        let body = reader.view(body, 1);
        let (members, claim) = term::iteration(&body, Iteration::Every)?;
        let (layer, part) = sized(reader, claim, 1)?;
        return (term::is_local(members, 0) && term::is_local(&part, 0)).then_some(SizeLayer {
            rule,
            layer,
            parts: list,
            places: None,
        });
    }
    let (layer, part) = sized(reader, body, 0)?;
    let (place, parts) = reader.part_of(&part, 1)?;
    (term::is_local(&place, 0) && term::is_closed(&parts, 1) && !list.reads_unknowns).then(|| {
        SizeLayer { rule, layer, parts: term::relocated(&parts, 1, 0), places: Some(list) }
    })
}

/// The layer and the list, if `claim` says that the last local's number is the size of a list.
fn sized(reader: &Reader, claim: &Expression, place: u32) -> Option<(LayerId, Expression)> {
    reader.conjuncts(claim, place + 1).iter().find_map(|conjunct| {
        term::equated(conjunct)?.into_iter().find_map(|(number, size)| {
            let Kind::Field(Field::Layer(layer), subject) = &number.kind else { return None };
            let part = reader.argument(size, Builtin::Count, place + 1)?;
            term::is_local(subject, place).then_some((*layer, part))
        })
    })
}
