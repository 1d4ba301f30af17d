//! Takes away the clues and marks that a draft doesn't need, and puts back those that its grade does.

use puz_base::budget::Stop;
use puz_base::ordering::Order;
use puz_language::board::{Board, Place};
use puz_language::eval::Evaluator;

use super::grading::Verdict;
use super::stock::{Selection, Stock};
use super::uniqueness::unless_invalid;
use super::workshop::{Draft, Workshop};
use crate::explain::{Care, Grade};

/// How many other selections are tried for one that is too easy.
const SHUFFLES: usize = 24;
/// How often a change for the sake of a preference may spoil the grade. Above the easiest grade,
/// where grading is slower, each time counts as several.
const POLISHES: usize = 24;
/// So much of the grader's work counts as one of those times.
const WORK_OF_A_POLISH: u64 = 6_000_000;

struct Thinner<'w, 'a, 'm> {
    workshop: &'w mut Workshop<'a>,
    stock: &'m Stock,
    switches: Option<super::stock::Switches<'m>>,
    selection: Selection,
}

impl Workshop<'_> {
    /// `draft` has one solution, and is no harder than `grade`. So is the result, which comes with its
    /// own grade if one was asked.
    pub fn thin(
        &mut self,
        draft: Draft,
        grade: Option<Grade>,
    ) -> Result<(Draft, Option<Grade>), Stop> {
        let stock = Stock::new(draft, None, self)?;
        let open = stock.model(self).map(unless_invalid).transpose()?.flatten();
        let switches = open.as_ref().map(|open| stock.switches(open, self)).transpose()?.flatten();
        let mut thinner =
            Thinner { workshop: self, selection: stock.everything(), stock: &stock, switches };
        // A drawn pattern is filled, unless the grade needs fewer clues.
        if thinner.workshop.blank.pattern.is_none() {
            thinner.reduce(&[], true, usize::MAX)?;
        }
        let reached = grade.map(|grade| thinner.aim(grade)).transpose()?;
        if reached == grade && thinner.workshop.blank.pattern.is_none() {
            thinner.polish(grade)?;
        }
        Ok((stock.draft(&thinner.selection), reached))
    }

    /// Thins only what the draft has, and a board that was thinned before hasn't.
    pub fn thin_changes(&mut self, draft: Draft, thinned: &Board) -> Result<Draft, Stop> {
        let stock = Stock::new(draft, Some(thinned), self)?;
        let mut thinner = Thinner {
            workshop: self,
            selection: stock.everything(),
            stock: &stock,
            switches: None,
        };
        thinner.reduce(&[], false, usize::MAX)?;
        Ok(stock.draft(&thinner.selection))
    }
}

impl Thinner<'_, '_, '_> {
    /// Takes away or weakens all that one solution can do without, the groups in `last` last. If it
    /// `is_tasteful`, it stops short of going against a preference. It says whether it stopped only
    /// because it had changed the `most` groups.
    fn reduce(&mut self, last: &[usize], is_tasteful: bool, mut most: usize) -> Result<bool, Stop> {
        let stock = self.stock;
        let mut blamed = Vec::new();
        let mut shortfall = self.shortfall(&self.selection, &mut blamed);
        let mut order = self.workshop.random.shuffled(0..stock.groups.len());
        // Marks are what a variant is about, so clues go first.
        order.order_by_key(|&group| {
            let is_blamed = stock.places(group).any(|place| blamed.contains(&place));
            (last.contains(&group), !stock.is_clue(group), !is_blamed)
        });
        // At first most clues can go, so they are tried many at a time.
        let (mut batch, mut done) = (if most < order.len() { 0 } else { order.len() / 4 }, 0);
        while batch > 3 && done + batch <= order.len() {
            let removal = |next: Selection, &group: &usize| {
                stock.removal(group).map_or(next.clone(), |it| next.with(&it))
            };
            let next = order[done..done + batch].iter().fold(self.selection.clone(), removal);
            let after = if is_tasteful { self.shortfall(&next, &mut Vec::new()) } else { 0 };
            if next != self.selection
                && (after < shortfall || after == 0)
                && self.is_puzzle(&next)?
            {
                (self.selection, shortfall, done) = (next, after, done + batch);
            } else {
                batch /= 2;
            }
        }
        for group in order {
            let before = self.selection.clone();
            for steps in stock.steps_down(group, &self.selection) {
                for step in steps {
                    let next = self.selection.with(&step);
                    if next == self.selection {
                        break;
                    }
                    let after =
                        if is_tasteful { self.shortfall(&next, &mut Vec::new()) } else { 0 };
                    if after <= shortfall && self.is_puzzle(&next)? {
                        (self.selection, shortfall) = (next, after);
                        break;
                    }
                }
                if stock.is_gone(group, &self.selection) {
                    break;
                }
            }
            most -= usize::from(self.selection != before);
            if most == 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Looks for a selection of the grade, and ends with the hardest that is no harder.
    fn aim(&mut self, grade: Grade) -> Result<Grade, Stop> {
        let mut best = (self.ease(grade)?, self.selection.clone());
        let (mut idle, mut has_more) = (0, true);
        for _ in 0..SHUFFLES {
            if best.0.grade == grade || idle > 3 {
                break;
            }
            let mut restored = self.workshop.random.shuffled(self.stock.weakened(&self.selection));
            restored.truncate(if has_more {
                0
            } else {
                3 + self.workshop.random.below(restored.len() / 3)
            });
            restored.iter().for_each(|&group| self.stock.restore(group, &mut self.selection));
            // Far below the grade's own number of clues, both solving and grading are slow.
            let present =
                (0..self.stock.groups.len()).filter(|&it| !self.stock.is_gone(it, &self.selection));
            let share = if best.0.grade == Grade::Easy { 8 } else { 24 };
            let most = if has_more { 2 + present.count() / share } else { usize::MAX };
            has_more = self.reduce(&restored, false, most)?;
            if self.selection == best.1 {
                idle += 1;
                continue;
            }
            let verdict = self.ease(grade)?;
            if verdict.score >= best.0.score && self.is_sound(&self.selection.clone())? {
                best = (verdict, self.selection.clone());
            }
            self.selection = best.1.clone();
        }
        self.selection = best.1;
        Ok(best.0.grade)
    }

    /// Puts clues back where a solver of the grade gets stuck, until none does.
    fn ease(&mut self, grade: Grade) -> Result<Verdict, Stop> {
        let mut round = 0;
        loop {
            let verdict = self.verdict(&self.selection.clone(), grade)?;
            let mut spare = self.workshop.random.shuffled(self.stock.weakened(&self.selection));
            if verdict.grade <= grade || spare.is_empty() {
                return Ok(verdict);
            }
            // Grading is costly, so clues come back faster as it goes on.
            let mut open = self.workshop.random.shuffled(verdict.stuck.places);
            let hurry =
                if grade == Grade::Easy { verdict.stuck.options.min(open.len()) / 100 } else { 0 };
            round += 1;
            for _ in 0..(1 + hurry + round / 3).min(1 + self.stock.groups.len() / 25) {
                let place = open.pop();
                let reach =
                    |at: &usize| place.and_then(|place| self.stock.reach(spare[*at], place));
                let Some(nearest) = (0..spare.len()).min_by_key(reach) else { break };
                self.stock.restore(spare.swap_remove(nearest), &mut self.selection);
            }
        }
    }

    /// Adds and removes clues for the sake of the preferences, as far as the grade stays the same.
    fn polish(&mut self, grade: Option<Grade>) -> Result<(), Stop> {
        let stock = self.stock;
        let mut shortfall = self.shortfall(&self.selection, &mut Vec::new());
        if shortfall == 0 {
            return Ok(());
        }
        let mut order = self.workshop.random.shuffled(0..stock.groups.len());
        let (mut batch, mut asked) = (2, 0);
        while shortfall > 0 && !order.is_empty() && asked < POLISHES {
            let (mut next, mut after, mut changes) = (self.selection.clone(), shortfall, 0);
            while changes < batch
                && after > 0
                && let Some(group) = order.pop()
            {
                let mut changed = next.clone();
                let is_added = stock.is_gone(group, &next);
                if is_added {
                    stock.restore(group, &mut changed);
                } else if let Some(step) = stock.removal(group) {
                    changed = next.with(&step);
                }
                let short = self.shortfall(&changed, &mut Vec::new());
                if short < after
                    && if is_added { self.is_sound(&changed)? } else { self.is_puzzle(&changed)? }
                {
                    (next, after, changes) = (changed, short, changes + 1);
                }
            }
            let is_same = match grade.filter(|_| changes > 0) {
                Some(grade) => {
                    let verdict = self.verdict(&next, grade)?;
                    asked += (verdict.work / WORK_OF_A_POLISH) as usize;
                    verdict.grade == grade
                }
                None => true,
            };
            if is_same {
                (self.selection, shortfall, batch) = (next, after, batch + 1);
            } else {
                (asked, batch) = (asked + if grade == Some(Grade::Easy) { 1 } else { 3 }, 1);
            }
        }
        Ok(())
    }

    /// From the preferences about clues and marks.
    fn shortfall(&self, selection: &Selection, blamed: &mut Vec<Place>) -> u64 {
        let (blank, budget) = (self.workshop.blank, self.workshop.budget);
        let mut tastes = blank
            .tastes
            .iter()
            .filter(|it| !it.is_firm && (it.reads_clues || it.reads_marks))
            .peekable();
        if tastes.peek().is_none() {
            return 0;
        }
        let (program, draft) = (&blank.puzzle.program, self.stock.draft(selection));
        let evaluator =
            Evaluator::new(program, &draft.board, budget).with_solution(&draft.solution);
        tastes.map(|taste| taste.shortfall(program, &evaluator, blamed)).sum()
    }

    fn is_sound(&mut self, selection: &Selection) -> Result<bool, Stop> {
        self.stock.is_sound(selection, self.workshop)
    }

    fn is_puzzle(&mut self, selection: &Selection) -> Result<bool, Stop> {
        let switched =
            self.switches.as_mut().map(|it| it.is_unique(selection, self.workshop.budget));
        match switched.transpose()?.flatten() {
            Some(is_unique) => Ok(is_unique && self.is_sound(selection)?),
            None => Ok(self.is_sound(selection)?
                && self.workshop.is_unique(&self.stock.draft(selection))?),
        }
    }

    fn verdict(&mut self, selection: &Selection, ceiling: Grade) -> Result<Verdict, Stop> {
        Ok(self
            .workshop
            .verdict(&self.stock.draft(selection), ceiling, Care::Brisk)?
            .unwrap_or(Verdict::BEYOND_ALL))
    }
}
