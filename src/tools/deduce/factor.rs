//! One thing that a person can look at by itself: mostly one instance of a rule.

use std::rc::Rc;

use puz_language::board::Place;
use puz_solver::model::{Bit, Model, OracleId};
use smallvec::SmallVec;

use super::diagram::Diagram;
use super::graph::{Groups, Shape};
use super::house::House;
use super::knowledge::{Gist, Inferences, Knowledge};
use super::total::Total;

pub struct Factor {
    pub test: Test,
    /// The bits that it reads. A diagram's are its options, in order.
    pub bits: Box<[Bit]>,
    /// The instances that it follows from, by index into the network's. A factor with none only
    /// says what a word means.
    pub instances: SmallVec<[u32; 2]>,
    /// Simpler instances, of which it has taken in what they say of its places.
    pub absorbed: Box<[u32]>,
    /// Where to look, if no instance says.
    pub site: Option<Place>,
    /// The least effort of using it.
    pub weight: u32,
    pub tier: Tier,
    /// A slower factor that holds the rest of the same meaning.
    pub kin: Option<u32>,
}

pub enum Test {
    /// Exactly one of an integer's bits holds.
    Choice,
    Clause,
    Diagram(Rc<Diagram>, Gist),
    Total(Box<Total>),
    Singles(Rc<House>),
    Subsets(Rc<House>),
    Shape(Box<Shape>),
    Groups(Rc<Groups>),
    Reach(Rc<Groups>),
    Oracle(Bit, OracleId),
}

/// A factor is asked only when those of earlier tiers have nothing more to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Definition,
    Local,
    WholeBoard,
    Study,
}

impl Factor {
    pub fn new(test: Test, bits: impl Into<Box<[Bit]>>, tier: Tier) -> Factor {
        let (bits, instances) = (bits.into(), SmallVec::new());
        Factor {
            test,
            bits,
            instances,
            absorbed: Box::default(),
            site: None,
            weight: 0,
            tier,
            kin: None,
        }
    }

    /// Adds what it forces, and gives about how much work that was.
    pub fn infer(
        &self,
        model: &Model,
        known: &Knowledge,
        marks: &mut Vec<bool>,
        found: &mut Inferences,
    ) -> usize {
        let (bits, weight) = (&self.bits[..], self.weight);
        let mut work = 10 + bits.len();
        match &self.test {
            Test::Choice => match bits.iter().find(|&&bit| known.is_true(bit)) {
                Some(&chosen) => {
                    let others = bits.iter().filter(|&&bit| bit != chosen).map(|&bit| !bit);
                    found.add(known, (Gist::Plain, 0), others, |reason| reason.push(chosen));
                }
                None => last_of(bits, (Gist::LastValue, weight), known, found),
            },
            Test::Clause => last_of(bits, (Gist::Plain, weight), known, found),
            Test::Diagram(diagram, gist) => {
                diagram.infer(bits, (*gist, weight), known, marks, found);
                work += 2 * diagram.size();
            }
            Test::Total(total) => {
                total.infer(weight, known, found);
                work *= 4;
            }
            Test::Singles(house) => house.infer_singles(weight, known, found),
            Test::Subsets(house) => {
                house.infer_subsets(weight, known, found);
                work *= 4;
            }
            Test::Shape(shape) => {
                shape.infer(known, found);
                work *= 20;
            }
            Test::Groups(groups) => work = 20 * work + groups.infer(known, found),
            Test::Reach(groups) => work = 20 * work + groups.infer_reach(known, found),
            Test::Oracle(bit, id) => {
                let mut read = Vec::new();
                let answer = model.oracles[id.index()].decide(&mut |bit| {
                    let truth = (!known.is_open(bit)).then(|| known.is_true(bit))?;
                    read.push(bit.negated_if(!truth));
                    Some(truth)
                });
                let forced = answer.map(|holds| bit.negated_if(!holds));
                found.add(known, (Gist::Forced, 0), forced, |reason| reason.extend(read));
                work += 500;
            }
        }
        work
    }
}

/// One of the bits holds.
fn last_of(bits: &[Bit], how: (Gist, u32), known: &Knowledge, found: &mut Inferences) {
    let mut open = bits.iter().copied().filter(|&bit| !known.is_false(bit));
    let last = open.next().unwrap_or(Bit::FALSE);
    if open.next().is_none() {
        let lost = bits.iter().map(|&bit| !bit).filter(|&bit| known.is_true(bit));
        if found.add(known, how, [last], |reason| reason.extend(lost)) {
            found.focus_on([last]);
        }
    }
}
