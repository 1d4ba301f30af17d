//! Takes a loop through its items, less those that `columns` shows to change nothing.

use std::ops::Range;

use super::Fault;
use super::builtin::allow_list;
use super::columns::{Binding, Columns, ITEMS_IN_A_STEP, Trial, Verdict};
use super::walk::Walk;
use crate::board::{List, Value};
use crate::program::{Builtin, Expression, ExpressionKind as Kind};

/// A shorter list is as quick to walk.
pub const LONG_LIST: usize = 24;
/// A loop may end at any item, so they are tried in blocks that grow from this size.
const FIRST_BLOCK: usize = 512;

pub enum Items {
    Listed(List),
    /// The pairs of a long list, each of which is made only when it is visited.
    Paired(List),
}

/// The list that a loop last went through.
pub struct Visited {
    list: List,
    is_lenient: bool,
    columns: Columns,
}

impl Walk<'_> {
    pub fn items(&mut self, list: &Expression) -> Result<Items, Fault> {
        let Kind::Builtin(Builtin::Pairs, arguments) = &list.kind else {
            return self.list(list).map(Items::Listed);
        };
        let items = self.list(&arguments[0])?;
        let pairs = (items.len() as u128).pow(2).saturating_sub(items.len() as u128) / 2;
        allow_list(pairs, 2 * pairs, list.span).map(|()| Items::Paired(items))
    }

    /// Visits the items in order until `visit` gives false, and then gives that item. It may pass
    /// over any for which `body` has the `idle` truth.
    pub fn visit(
        &mut self,
        items: &Items,
        body: &Expression,
        idle: bool,
        mut visit: impl FnMut(&mut Self, &Value) -> Result<bool, Fault>,
    ) -> Result<Option<Value>, Fault> {
        let (Items::Listed(list) | Items::Paired(list)) = items;
        let mut visited = self.visited_before(list, body, matches!(items, Items::Paired(_)));
        let firsts = match items {
            Items::Listed(_) => 0..1,
            Items::Paired(_) => 1..list.len(),
        };
        let mut last = None;
        'all: for mut start in firsts {
            let first = start.checked_sub(1).map(|before| &list[before]);
            let mut size = FIRST_BLOCK;
            while start < list.len() {
                let block = start..list.len().min(start + size);
                (start, size) = (block.end, 8 * size);
                let verdicts = match &mut visited {
                    Some(visited) => self.verdicts(visited, first, block.clone(), body)?,
                    None => Vec::new(),
                };
                let mut next = 0;
                while next < block.len() {
                    if let Some(rest) = verdicts.get(next..).filter(|rest| !rest.is_empty()) {
                        let Some(gap) = rest.iter().position(|&it| it != Verdict::of(idle)) else {
                            break;
                        };
                        next += gap;
                    }
                    let (item, pair) = (&list[block.start + next], &mut None);
                    let item = first.map_or(item, |first| {
                        pair.insert(Value::List(vec![first.clone(), item.clone()].into()))
                    });
                    if !self.with(item.clone(), |walk| visit(walk, item))? {
                        last = Some(item.clone());
                        break 'all;
                    }
                    next += 1;
                }
            }
        }
        self.visited.extend(visited.map(|visited| (body as *const _, visited)));
        Ok(last)
    }

    /// Columns pay only where a loop comes back to the same list.
    fn visited_before(
        &mut self,
        list: &List,
        body: &Expression,
        is_paired: bool,
    ) -> Option<Visited> {
        if list.len() < self.long_list {
            return None;
        }
        let is_same = |it: &Visited| it.list.is(list) && it.is_lenient == self.is_lenient;
        if let Some(visited) = self.visited.remove(&(body as *const _)).filter(is_same) {
            return Some(visited);
        }
        let (list, is_lenient) = (list.clone(), self.is_lenient);
        let visited = Visited { list, is_lenient, columns: Columns::default() };
        if is_paired {
            return Some(visited);
        }
        self.visited.insert(body, visited);
        None
    }

    /// `first` is the first item of the pairs, if the loop is over pairs.
    fn verdicts(
        &mut self,
        Visited { list, columns, .. }: &mut Visited,
        first: Option<&Value>,
        positions: Range<usize>,
        body: &Expression,
    ) -> Result<Vec<Verdict>, Fault> {
        self.spend((positions.len() / ITEMS_IN_A_STEP) as u64, body.span)?;
        let mut frame = vec![Binding::Fixed; self.locals.len() - self.base];
        let (binding, local) = match first {
            Some(first) => {
                (Binding::Second(list.clone()), Value::List(vec![first.clone(); 2].into()))
            }
            None => (Binding::Each(list.clone()), Value::Absent),
        };
        frame.push(binding);
        Ok(self.with(local, |walk| Trial { walk, columns, positions }.verdicts(body, &frame)))
    }
}
