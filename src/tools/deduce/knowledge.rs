//! What is known so far, and what a factor says must follow.

use std::ops::Range;

use puz_solver::model::Bit;

/// A number that is different for a bit and its negation.
#[inline]
pub fn index(bit: Bit) -> usize {
    2 * bit.node() + bit.is_negated() as usize
}

pub struct Knowledge {
    holds: Vec<bool>,
    /// By node, its place on the trail.
    times: Vec<u32>,
    /// Each fact in order, with its cause. The first is the constant.
    pub trail: Vec<(Bit, u32)>,
}

impl Knowledge {
    pub fn new(nodes: usize) -> Knowledge {
        let (holds, times) = (vec![false; 2 * nodes], vec![0; nodes]);
        let mut knowledge = Knowledge { holds, times, trail: Vec::new() };
        knowledge.learn(Bit::TRUE, 0);
        knowledge
    }

    #[inline]
    pub fn is_true(&self, bit: Bit) -> bool {
        self.holds[index(bit)]
    }

    #[inline]
    pub fn is_false(&self, bit: Bit) -> bool {
        self.holds[index(!bit)]
    }

    #[inline]
    pub fn is_open(&self, bit: Bit) -> bool {
        !self.is_true(bit) && !self.is_false(bit)
    }

    /// How many facts were known before this one.
    #[inline]
    pub fn time_of(&self, fact: Bit) -> usize {
        self.times[fact.node()] as usize
    }

    pub fn was_true(&self, bit: Bit, time: usize) -> bool {
        self.is_true(bit) && self.time_of(bit) < time
    }

    pub fn cause_of(&self, fact: Bit) -> usize {
        self.trail[self.time_of(fact)].1 as usize
    }

    pub fn now(&self) -> usize {
        self.trail.len()
    }

    #[inline]
    pub fn learn(&mut self, fact: Bit, cause: usize) {
        self.holds[index(fact)] = true;
        self.times[fact.node()] = self.trail.len() as u32;
        self.trail.push((fact, cause as u32));
    }

    pub fn forget_since(&mut self, time: usize) {
        for (fact, _) in self.trail.drain(time..) {
            self.holds[index(fact)] = false;
        }
    }
}

/// The shape of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gist {
    /// The solver's own work, or what is being supposed.
    Given,
    /// A clue simply says so.
    Stated,
    /// One instance leaves no other way.
    Forced,
    /// The same, where nothing is left to choose.
    Plain,
    /// The same, minding what simpler instances say of each two of its places.
    Spaced,
    LastValue,
    LastPlace,
    /// Some places of a house can hold only as many values.
    NakedSubset,
    /// Some values can stand in only as many places of a house.
    HiddenSubset,
    /// The total of a house, less some totals in it.
    Remainder,
    /// Otherwise some places would be cut off from the rest.
    Cut,
    /// Otherwise a line would close on itself.
    Closing,
    /// Otherwise a group would hold too much.
    Full,
    /// Otherwise groups would join that together hold too much.
    Apart,
    /// A group must grow, and has one way to.
    OneWay,
    OutOfReach,
    /// A wall runs only between two parts.
    Wall,
    /// The argument of several factors that has this index.
    Argued(u32),
    Search,
}

/// That some bits follow from some facts. To force `Bit::FALSE` is to find a contradiction.
#[derive(Clone, Debug)]
pub struct Inference {
    pub factor: u32,
    pub effort: u32,
    /// Whether it is bookkeeping, which a person does without counting it as a move.
    pub is_free: bool,
    pub gist: Gist,
    /// How many facts were known when it was made.
    pub time: usize,
    /// These three are ranges of `Inferences::bits`. A diagram gives its reason only when asked.
    pub forced: Range<usize>,
    pub reason: Range<usize>,
    /// The options that the argument turns on.
    pub focus: Range<usize>,
}

#[derive(Default)]
pub struct Inferences {
    pub list: Vec<Inference>,
    pub bits: Vec<Bit>,
}

impl Inferences {
    pub fn clear(&mut self) {
        self.list.clear();
        self.bits.clear();
    }

    /// Adds an inference unless all that it forces is known. Only then is its reason asked for.
    pub fn add(
        &mut self,
        known: &Knowledge,
        (gist, effort): (Gist, u32),
        forced: impl IntoIterator<Item = Bit>,
        reason: impl FnOnce(&mut Vec<Bit>),
    ) -> bool {
        let start = self.bits.len();
        self.bits.extend(forced.into_iter().filter(|&bit| !known.is_true(bit)));
        let middle = self.bits.len();
        if middle == start {
            return false;
        }
        reason(&mut self.bits);
        let end = self.bits.len();
        debug_assert!(self.bits[middle..].iter().all(|&bit| known.is_true(bit)), "{gist:?}");
        self.list.push(Inference {
            factor: 0,
            effort,
            is_free: false,
            gist,
            time: known.now(),
            forced: start..middle,
            reason: middle..end,
            focus: end..end,
        });
        true
    }

    /// Gives the last inference its focus.
    pub fn focus_on(&mut self, options: impl IntoIterator<Item = Bit>) {
        self.bits.extend(options);
        if let Some(last) = self.list.last_mut() {
            last.focus.end = self.bits.len();
        }
    }
}
