//! "As many different values as items" becomes `distinct`.
//!
//! Sound because `unique` drops an item just when it repeats an earlier one. A map is as long as
//! its list, and where either is undefined both forms are false.

use puz_language::program::{Builtin, Expression, Iteration};

use super::reader::Reader;
use super::term;
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "count-of-distinct-values",
    summary: "reads a full count of different values as `distinct`",
    preserves: Preserves::EVERYTHING,
};

pub fn apply(reader: &Reader, expression: &Expression, depth: u32) -> Option<Expression> {
    if !expression.reads_unknowns {
        return None;
    }
    term::equated(expression)?.into_iter().find_map(|(different, all)| {
        let counted = |list| reader.argument(list, Builtin::Count, depth);
        let (different, all) = counted(different).zip(counted(all))?;
        let values = reader.argument(&different, Builtin::Unique, depth)?;

        let mapped = term::iteration(&values, Iteration::Map);
        (reader.same(&values, &all, depth)
            || mapped.is_some_and(|(list, _)| reader.same(list, &all, depth)))
        .then(|| term::test(Builtin::Distinct, [values.clone()]))
    })
}
