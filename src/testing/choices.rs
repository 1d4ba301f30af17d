//! The random choices behind one case. Choice 0 is always the simplest, so a case is made smaller
//! by cutting and lowering its choices and generating it again.

use std::ops::Range;

#[derive(Default)]
pub struct Choices {
    /// Without it, choices past the end of `made` are 0.
    random: Option<fastrand::Rng>,
    made: Vec<u32>,
    next: usize,
    /// The choices behind each expression, and its sort.
    subtrees: Vec<(char, Range<usize>)>,
}

impl Choices {
    pub fn seeded(seed: u64) -> Choices {
        Choices { random: Some(fastrand::Rng::with_seed(seed)), ..Choices::default() }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        if self.next == self.made.len() {
            self.made.push(self.random.as_mut().map_or(0, |random| random.u32(..bound as u32)));
        }
        self.made[self.next] %= bound as u32;
        self.next += 1;
        self.made[self.next - 1] as usize
    }

    /// True one time in `times`.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    pub fn position(&self) -> usize {
        self.next
    }

    pub fn close_subtree(&mut self, sort: char, start: usize) {
        self.subtrees.push((sort, start..self.next));
    }

    /// The simplest choices found for which `fails` still holds.
    pub fn shrink(mut self, fails: &dyn Fn(&mut Choices) -> bool) -> Choices {
        let size = |choices: &Choices| (choices.next, choices.made[..choices.next].to_vec());
        let mut skipped = 0;
        loop {
            let variants = self.simpler();
            let mut order = (0..variants.len()).map(|index| (index + skipped) % variants.len());
            let smaller = order.find_map(|index| {
                let mut trial = Choices { made: variants[index].clone(), ..Choices::default() };
                (fails(&mut trial) && size(&trial) < size(&self)).then_some((index, trial))
            });
            match smaller {
                Some(found) => (skipped, self) = found,
                None => return Choices { made: self.made, ..Choices::default() },
            }
        }
    }

    fn simpler(&self) -> Vec<Vec<u32>> {
        let made = &self.made[..self.next];
        let replaced = |range: &Range<usize>, by: &[u32]| {
            [&made[..range.start], by, &made[range.end..]].concat()
        };
        let mut variants = Vec::new();
        for (sort, outer) in self.subtrees.iter().rev().filter(|it| it.1.len() > 2) {
            variants.extend((0..4).map(|leaf| replaced(outer, &[0, leaf])));
            let is_inside =
                |inner: &Range<usize>| outer.start < inner.start && inner.end <= outer.end;
            let inner = self.subtrees.iter().filter(|it| it.0 == *sort && is_inside(&it.1));
            variants.extend(inner.map(|(_, inner)| replaced(outer, &made[inner.clone()])));
        }
        for (index, &choice) in made.iter().enumerate().filter(|it| *it.1 > 0) {
            variants.push(replaced(&(index..index + 1), &[0]));
            variants.extend((choice > 1).then(|| replaced(&(index..index + 1), &[choice / 2])));
        }
        variants
    }
}
