//! The built-in operations on lists.

use puz_base::source::Diagnostic;
use rustc_hash::FxHashSet;

use super::builtin::Call;
use super::{Fault, Pattern, Reason};
use crate::board::{List, Value};
use crate::program::Builtin::*;

/// The operations that give one value of a list.
pub(super) fn measure(call: &Call) -> Result<Value, Fault> {
    let list = call.list(0)?;
    if !matches!(call.builtin, Count | Index | Unpack { .. }) {
        call.compares(call.arguments)?;
    }
    let numbers = || list.iter().filter_map(Value::as_number);
    let item = |index: Option<usize>| match index.and_then(|index| list.get(index)) {
        Some(Value::Absent) => Err(Fault::undefined(call.span, Reason::Absent)),
        item => item.cloned().ok_or_else(|| call.undefined()),
    };
    let checked = |number: Option<i64>| number.map(Value::Number).ok_or_else(|| call.overflow());
    let defined = |number: Option<i64>| number.map(Value::Number).ok_or_else(|| call.undefined());
    match call.builtin {
        Count => Ok(Value::Number(list.len() as i64)),
        Sum => checked(numbers().map(i128::from).sum::<i128>().try_into().ok()),
        Product if numbers().any(|factor| factor == 0) => Ok(Value::Number(0)),
        Product => checked(numbers().try_fold(1, i64::checked_mul)),
        Min => defined(numbers().min()),
        Max => defined(numbers().max()),
        Distinct => {
            let is_first = |(index, item)| list.position(item) == Some(index);
            Ok(Value::Truth(list.iter().enumerate().all(is_first)))
        }
        Contains => Ok(Value::Truth(list.position(&call.arguments[1]).is_some())),
        Position => defined(list.position(&call.arguments[1]).map(|index| index as i64 + 1)),
        Index => item(usize::try_from(call.number(1)?.saturating_sub(1)).ok()),
        Unpack { position, length } => {
            item((list.len() == length as usize).then(|| (position as usize).wrapping_sub(1)))
        }
        _ => {
            let Value::Text(text) = &call.arguments[1] else { return Err(call.undefined()) };
            let pattern = Pattern::parse(text, &call.board.symbols)
                .map_err(|message| Diagnostic::at(call.span, message))?;
            Ok(Value::Truth(pattern.matches(list)))
        }
    }
}

/// The operations that give another list.
pub(super) fn rearrange(call: &Call) -> Result<List, Fault> {
    let list = call.list(0)?;
    match call.builtin {
        Unique | After | Between | Blocks => call.compares(call.arguments)?,
        Except => call.allow_reading(call.arguments).and(call.compares(&call.arguments[1..]))?,
        Split => call.compares(&call.arguments[1..])?,
        _ => {}
    }
    let length = list.len() as u128;
    let copy = |items: &[Value]| List::from(items.to_vec());
    let pair = |(first, second): (&Value, &Value)| List::from(vec![first.clone(), second.clone()]);
    let position = |argument: usize| list.position(&call.arguments[argument]);
    let count = || Ok::<_, Fault>(call.number(1)?.clamp(0, list.len() as i64 + 1) as usize);
    Ok(match call.builtin {
        Join => {
            let second = call.list(1)?;
            call.allow(length + second.len() as u128, 0)?;
            list.iter().chain(second.iter()).cloned().collect()
        }
        Except => {
            let excluded = call.list(1)?;
            list.iter().filter(|item| excluded.position(item).is_none()).cloned().collect()
        }
        Flatten => {
            let lists = || list.iter().filter_map(Value::as_list);
            call.allow(lists().map(|inner| inner.len() as u128).sum(), 0)?;
            lists().flat_map(|inner| inner.iter().cloned()).collect()
        }
        Reverse => list.iter().rev().cloned().collect(),
        Unique => {
            // A list's index is built lazily, but takes no part in its hash.
            #[allow(clippy::mutable_key_type)]
            let mut seen = FxHashSet::default();
            list.iter().filter(|&item| seen.insert(item)).cloned().collect()
        }
        Take => list.iter().take(count()?).cloned().collect(),
        After => position(1).map(|index| copy(&list[index + 1..])).unwrap_or_default(),
        Between => match (position(1), position(2)) {
            (Some(one), Some(other)) if one != other => {
                copy(&list[one.min(other) + 1..one.max(other)])
            }
            (Some(first), Some(_)) => {
                let rest = &list[first + 1..];
                let second = rest.iter().position(|item| *item == list[first]);
                copy(&rest[..second.unwrap_or(0)])
            }
            _ => List::default(),
        },
        Stretches => match count()? {
            0 => List::default(),
            size => {
                call.allow(length + 1 - size as u128, size as u128)?;
                list.windows(size).map(copy).collect()
            }
        },
        Pairs => {
            call.allow(length * length.saturating_sub(1) / 2, 2)?;
            let from = |index: usize| list[index + 1..].iter().map(move |it| (&list[index], it));
            (0..list.len()).flat_map(from).map(pair).collect()
        }
        Zip => list.iter().zip(call.list(1)?.iter()).map(pair).collect(),
        Subsets => {
            call.allow((1 << length.min(100)) - 1, length.div_ceil(2))?;
            let chosen = |bits: usize| {
                let indices = (0..list.len()).filter(|index| bits >> index & 1 == 1);
                indices.map(|index| list[index].clone()).collect::<List>()
            };
            (1..1 << length).map(chosen).collect()
        }
        Split => {
            let keys = call.list(1)?;
            if keys.len() != list.len() {
                return Err(call.undefined());
            }
            let mut items = list.iter().cloned();
            let stretch = |keys: &[Value]| items.by_ref().take(keys.len()).collect::<List>();
            keys.chunk_by(Value::eq).map(stretch).collect()
        }
        _ => (list.chunk_by(Value::eq).filter(|run| run[0] == Value::Truth(true)))
            .map(|run| Value::Number(run.len() as i64))
            .collect(),
    })
}
