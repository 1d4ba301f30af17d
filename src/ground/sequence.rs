//! Operations on lists whose order matters, though their items may or may not be in them.

use std::rc::Rc;

use super::symbolic::{Item, Items, Symbolic};
use super::{Grounded, Grounder, Halt};
use crate::eval::Pattern;
use crate::model::Bit;
use crate::program::Builtin;
use crate::source::Diagnostic;

impl Grounder<'_> {
    /// For each of the first `most` positions, the items that could stand there, and when.
    fn contenders(&mut self, items: &Items, most: usize) -> Grounded<Vec<Vec<Item>>> {
        if items.is_gapless() {
            return Ok(items.iter().take(most).map(|item| vec![item]).collect());
        }
        let mut contenders = vec![Vec::new(); most.min(items.len())];
        // Holds at k when exactly k of the items so far are in the list.
        let mut so_far = vec![Bit::FALSE; contenders.len()];
        so_far.iter_mut().take(1).for_each(|none| *none = Bit::TRUE);
        for (index, item) in items.iter().enumerate() {
            let mut advanced = Bit::FALSE;
            self.spend(contenders.len().min(index + 1))?;
            for (count, cases) in so_far.iter_mut().zip(&mut contenders).take(index + 2) {
                let (here, stays) =
                    (self.model.and(*count, item.guard), self.model.and(*count, !item.guard));
                cases.extend(
                    (here != Bit::FALSE).then(|| Item { guard: here, value: item.value.clone() }),
                );
                *count = self.model.or(stays, advanced);
                advanced = here;
            }
        }
        contenders.retain(|cases| !cases.is_empty());
        Ok(contenders)
    }

    /// The first `most` items of the list, each at its true position.
    pub(super) fn close_gaps(&mut self, items: &Items, most: usize) -> Grounded<Vec<Item>> {
        if items.is_gapless() {
            return Ok(items.iter().take(most).collect());
        }
        let mut closed = Vec::new();
        for cases in self.contenders(items, most)? {
            let guard = self.model.any(cases.iter().map(|case| case.guard));
            closed.push(Item { guard, value: self.merge_partial(cases)? });
        }
        Ok(closed)
    }

    fn in_order(&mut self, list: &Symbolic) -> Grounded<Vec<Item>> {
        let items = self.items(list)?;
        self.spend(items.len())?;
        self.close_gaps(&items, usize::MAX)
    }

    fn laid_out(&mut self, list: &Symbolic) -> Grounded<Vec<Item>> {
        let items = self.items(list)?;
        self.spend(items.len())?;
        Ok(items.iter().collect())
    }

    pub(super) fn range(&mut self, low: &Symbolic, high: &Symbolic) -> Grounded<Symbolic> {
        let (least, greatest) = (self.range_of(low)?.0, self.range_of(high)?.1);
        self.allow_items(
            usize::try_from(greatest.saturating_sub(least).max(0)).unwrap_or(usize::MAX),
            0,
        )?;
        let mut items = Vec::new();
        for value in (least..=greatest).map(Symbolic::number) {
            self.spend(1)?;
            let (above, below) = (self.at_most(low, &value, 0)?, self.at_most(&value, high, 0)?);
            items.push(Item { guard: self.model.and(above, below), value });
        }
        Ok(Symbolic::list(items, low.known().is_some()))
    }

    pub(super) fn index(&mut self, list: &Symbolic, position: &Symbolic) -> Grounded<Symbolic> {
        let items = self.items(list)?;
        let (least, greatest) = self.range_of(position)?;
        if least == greatest
            && !(1..=items.len() as i64).contains(&least)
            && items.iter().all(|item| item.guard == Bit::TRUE)
        {
            return Err(self.undefined(Builtin::Index));
        }
        let most = greatest.clamp(0, items.len() as i64) as usize;
        let mut cases = Vec::new();
        for (contenders, at) in
            self.contenders(&items, most)?.into_iter().zip(1..).filter(|&(_, at)| at >= least)
        {
            let chosen = self.equal(position, &Symbolic::number(at))?;
            cases.extend(
                contenders
                    .into_iter()
                    .map(|item| Item { guard: self.model.and(chosen, item.guard), ..item }),
            );
        }
        let value = self.merge_needing_one(cases)?;
        if value.is_absent() { Err(Halt::Never) } else { self.present(value) }
    }

    pub(super) fn unpack(
        &mut self,
        list: &Symbolic,
        position: u32,
        length: u32,
    ) -> Grounded<Symbolic> {
        let count = self.count(list)?;
        if count.constant().is_some_and(|count| count != i64::from(length)) {
            return Err(self.undefined(Builtin::Unpack { position, length }));
        }
        let fits = self.equal(&count, &Symbolic::number(length.into()))?;
        self.need(fits)?;
        self.index(list, &Symbolic::number(position.into()))
    }

    /// For each position from before the first item to after the last: whether `wanted` was met.
    fn met(&mut self, items: &[Item], wanted: &Symbolic) -> Grounded<Vec<Bit>> {
        let mut met = vec![Bit::FALSE];
        for here in self.occurrences(items, wanted)? {
            met.push(self.model.or(met[met.len() - 1], here));
        }
        Ok(met)
    }

    pub(super) fn position(&mut self, list: &Symbolic, wanted: &Symbolic) -> Grounded<Symbolic> {
        let items = self.in_order(list)?;
        let met = self.met(&items, wanted)?;
        let first = |(met, at): (&[Bit], i64)| Item {
            guard: self.model.and(!met[0], met[1]),
            value: Symbolic::number(at),
        };
        let cases = met.windows(2).zip(1..).map(first).collect();
        self.merge_needing_one(cases)
    }

    pub(super) fn flatten(&mut self, lists: &Symbolic) -> Grounded<Symbolic> {
        let lists = self.present_items(lists)?;
        Ok(Symbolic::list(self.concatenate(&lists)?, false))
    }

    /// The items for which `keep`, given their index, holds.
    fn filter(
        &mut self,
        items: &[Item],
        gapless: bool,
        mut keep: impl FnMut(&mut Self, usize) -> Grounded<Bit>,
    ) -> Grounded<Symbolic> {
        let mut kept = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            let keep = keep(self, index)?;
            kept.push(Item { guard: self.model.and(item.guard, keep), value: item.value.clone() });
        }
        Ok(Symbolic::list(kept, gapless))
    }

    pub(super) fn except(&mut self, list: &Symbolic, others: &Symbolic) -> Grounded<Symbolic> {
        let items = self.laid_out(list)?;
        self.filter(&items, false, |this, at| Ok(!this.contains(others, &items[at].value)?))
    }

    pub(super) fn unique(&mut self, list: &Symbolic) -> Grounded<Symbolic> {
        let items = self.laid_out(list)?;
        self.filter(&items, false, |this, at| {
            let earlier = this.occurrences(&items[..at], &items[at].value)?;
            Ok(!this.model.any(earlier))
        })
    }

    pub(super) fn take(&mut self, list: &Symbolic, count: &Symbolic) -> Grounded<Symbolic> {
        let items = self.items(list)?;
        let most = self.range_of(count)?.1.clamp(0, items.len() as i64) as usize;
        let items = self.close_gaps(&items, most)?;
        self.filter(&items, true, |this, at| this.at_most(&Symbolic::number(at as i64), count, 1))
    }

    pub(super) fn after(&mut self, list: &Symbolic, wanted: &Symbolic) -> Grounded<Symbolic> {
        let items = self.laid_out(list)?;
        let met = self.met(&items, wanted)?;
        self.filter(&items, false, |_, at| Ok(met[at]))
    }

    pub(super) fn between(
        &mut self,
        list: &Symbolic,
        first: &Symbolic,
        second: &Symbolic,
    ) -> Grounded<Symbolic> {
        let items = self.laid_out(list)?;
        let (first, second) = (self.met(&items, first)?, self.met(&items, second)?);
        let both = self.model.and(first[items.len()], second[items.len()]);
        self.filter(&items, false, |this, at| {
            let ways = [
                this.model.and(first[at], !second[at + 1]),
                this.model.and(second[at], !first[at + 1]),
            ];
            let inside = this.model.any(ways);
            Ok(this.model.and(inside, both))
        })
    }

    /// A list of all of `members`, which is in its own list only while they all are in theirs.
    fn bundle<'i>(&mut self, members: impl Iterator<Item = &'i Item> + Clone) -> Item {
        let guard = self.model.all(members.clone().map(|item| item.guard));
        Item { guard, value: Symbolic::list_of(members.map(|item| item.value.clone())) }
    }

    pub(super) fn stretches(&mut self, list: &Symbolic, length: i64) -> Grounded<Symbolic> {
        let Ok(length @ 1..) = usize::try_from(length) else { return Ok(Symbolic::list_of([])) };
        let items = self.in_order(list)?;
        let size = items.windows(length).len().saturating_mul(length);
        self.allow_items(size, size)?;
        Ok(Symbolic::list(
            items.windows(length).map(|stretch| self.bundle(stretch.iter())).collect(),
            true,
        ))
    }

    pub(super) fn pairs(&mut self, list: &Symbolic) -> Grounded<Symbolic> {
        let items = self.laid_out(list)?;
        self.allow_items(items.len().saturating_mul(items.len()) / 2, 0)?;
        let mut pairs = Vec::new();
        for (index, first) in items.iter().enumerate() {
            self.spend(items.len())?;
            pairs.extend(
                items[index + 1..].iter().map(|second| self.bundle([first, second].into_iter())),
            );
        }
        Ok(Symbolic::list(pairs, false))
    }

    pub(super) fn zip(&mut self, first: &Symbolic, second: &Symbolic) -> Grounded<Symbolic> {
        let (first, second) = (self.in_order(first)?, self.in_order(second)?);
        let pairs = first
            .iter()
            .zip(&second)
            .map(|(first, second)| self.bundle([first, second].into_iter()));
        Ok(Symbolic::list(pairs.collect(), true))
    }

    pub(super) fn subsets(&mut self, list: &Symbolic) -> Grounded<Symbolic> {
        let items = self.laid_out(list)?;
        let count = 1usize << items.len().min(30);
        self.allow_items(count.saturating_mul(items.len().max(2) / 2), 0)?;
        let mut subsets = Vec::new();
        for counter in 1..count {
            self.spend(items.len())?;
            let members = items.iter().enumerate().filter(|&(at, _)| counter >> at & 1 == 1);
            subsets.push(self.bundle(members.map(|(_, item)| item)));
        }
        Ok(Symbolic::list(subsets, false))
    }

    pub(super) fn split(&mut self, list: &Symbolic, keys: &Symbolic) -> Grounded<Symbolic> {
        let (items, keys) = (self.in_order(list)?, self.in_order(keys)?);
        let guard = |list: &[Item], at: usize| list.get(at).map_or(Bit::FALSE, |item| item.guard);
        let mut follows = Vec::new();
        for at in 0..items.len().max(keys.len()) {
            let uneven = self.model.xor(guard(&items, at), guard(&keys, at));
            self.need(!uneven)?;
            follows.push(
                match (at.checked_sub(1).and_then(|before| keys.get(before)), keys.get(at)) {
                    (Some(before), Some(key)) => self.equal(&before.value, &key.value)?,
                    _ => Bit::FALSE,
                },
            );
        }
        Ok(Symbolic::list(self.segments(&items, &follows)?, false))
    }

    /// The longest stretches of items in which each but the first `follows` the one before it.
    pub(super) fn segments(&mut self, items: &[Item], follows: &[Bit]) -> Grounded<Vec<Item>> {
        let mut segments = Vec::new();
        for (start, first) in items.iter().enumerate() {
            let guard = self.model.and(first.guard, !follows[start]);
            if guard == Bit::FALSE {
                continue;
            }
            let (mut members, mut going) = (vec![Item::certain(first.value.clone())], Bit::TRUE);
            for (item, &follows) in items.iter().zip(follows).skip(start + 1) {
                let next = self.model.and(follows, item.guard);
                going = self.model.and(going, next);
                if going == Bit::FALSE {
                    break;
                }
                members.push(Item { guard: going, value: item.value.clone() });
            }
            self.spend(members.len())?;
            segments.push(Item { guard, value: Symbolic::list(members, true) });
        }
        Ok(segments)
    }

    pub(super) fn blocks(&mut self, list: &Symbolic) -> Grounded<Symbolic> {
        let bits = self
            .in_order(list)?
            .into_iter()
            .map(|item| self.model.and(item.guard, item.value.bit()));
        Ok(Symbolic::Blocks(Rc::new(bits.collect())))
    }

    pub(super) fn block_items(&mut self, bits: &[Bit]) -> Grounded<Vec<Item>> {
        let mut blocks = Vec::new();
        for start in 0..bits.len() {
            let before = start.checked_sub(1).map_or(Bit::FALSE, |before| bits[before]);
            let (mut going, mut lengths) = (Bit::TRUE, Vec::new());
            for (&next, length) in bits[start + 1..].iter().chain(&[Bit::FALSE]).zip(1..) {
                lengths.push((length, self.model.and(going, !next)));
                going = self.model.and(going, next);
            }
            blocks.push(Item {
                guard: self.model.and(bits[start], !before),
                value: self.derive(lengths)?,
            });
        }
        Ok(blocks)
    }

    /// Runs the pattern's automaton over the list, with a bit for each state that it can be in.
    pub(super) fn matches(&mut self, list: &Symbolic, pattern: &str) -> Grounded<Bit> {
        let pattern = Pattern::parse(pattern, &self.program.symbols)
            .map_err(|problem| Diagnostic::at(self.operation, problem))?;
        let mut states = vec![Bit::FALSE; pattern.states];
        states[0] = Bit::TRUE;
        for item in self.present_items(list)? {
            let cases = self.known_cases(&item.value)?;
            self.spend(pattern.moves.len() * cases.len())?;
            let mut ways: Vec<_> =
                states.iter().map(|&state| vec![self.model.and(state, !item.guard)]).collect();
            for (from, set, to) in
                pattern.moves.iter().filter(|(from, ..)| states[*from] != Bit::FALSE)
            {
                let fitting =
                    |case: &Item| case.value.known().is_some_and(|value| set.contains(value));
                let fits =
                    match self.axes([&item.value]).filter(|axes| self.size(axes[0]) == cases.len())
                    {
                        Some(axes)
                            if matches!(item.value, Symbolic::Integer(_) | Symbolic::Symbol(_)) =>
                        {
                            self.relation(&axes, cases.iter().map(fitting).collect())
                        }
                        _ => self
                            .model
                            .any(cases.iter().filter(|case| fitting(case)).map(|case| case.guard)),
                    };
                ways[*to].push(self.model.all([states[*from], item.guard, fits]));
            }
            states = ways.into_iter().map(|ways| self.model.any(ways)).collect();
        }
        Ok(self.model.any(
            states
                .into_iter()
                .zip(&pattern.accepting)
                .filter_map(|(state, &accepts)| accepts.then_some(state)),
        ))
    }
}
