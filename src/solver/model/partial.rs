//! What the gates of a model come to when only some nodes have a truth (three-valued logic).

use smallvec::SmallVec;

use super::{Bit, IntegerId, Model, Node, Sum, Term};

pub type Positions = SmallVec<[usize; 16]>;

#[derive(Clone, Debug)]
pub struct Partial {
    /// By node.
    pub truths: Vec<Option<bool>>,
}

impl Partial {
    /// Knows nothing but the constant.
    pub fn new(model: &Model) -> Partial {
        let mut truths = vec![None; model.nodes.len()];
        truths[0] = Some(true);
        Partial { truths }
    }

    #[inline]
    pub fn truth(&self, bit: Bit) -> Option<bool> {
        self.truths[bit.node()].map(|truth| truth != bit.is_negated())
    }

    pub fn set(&mut self, bit: Bit, truth: bool) {
        self.truths[bit.node()] = Some(truth != bit.is_negated());
    }

    /// The truth of the `or` of the bits.
    pub fn any(&self, bits: &[Bit]) -> Option<bool> {
        if bits.iter().any(|&bit| self.truth(bit) == Some(true)) {
            return Some(true);
        }
        bits.iter().all(|&bit| self.truth(bit).is_some()).then_some(false)
    }

    /// The positions of the values that the integer may still take.
    pub fn positions(&self, model: &Model, id: IntegerId) -> Positions {
        let mut positions = Positions::new();
        for (position, &bit) in model.integers[id.index()].equals.iter().enumerate() {
            match self.truth(bit) {
                Some(true) => return Positions::from_slice(&[position]),
                Some(false) => {}
                None => positions.push(position),
            }
        }
        positions
    }

    /// The truth of a gate, if its operands decide it. Other nodes have none.
    pub fn derive(&self, model: &Model, node: usize) -> Option<bool> {
        fn agreed(mut truths: impl Iterator<Item = bool>) -> Option<bool> {
            let first = truths.next()?;
            truths.all(|truth| truth == first).then_some(first)
        }
        match &model.nodes[node] {
            Node::And(bits) if bits.iter().any(|&bit| self.truth(bit) == Some(false)) => {
                Some(false)
            }
            Node::And(bits) => bits.iter().all(|&bit| self.truth(bit).is_some()).then_some(true),
            Node::Xor(first, second) => Some(self.truth(*first)? != self.truth(*second)?),
            Node::Within(id, marks) => {
                agreed(self.positions(model, *id).iter().map(|&at| marks[at]))
            }
            Node::Relation(first, second, marks) => {
                let width = model.integers[second.index()].values.len();
                let [rows, columns] = [first, second].map(|id| self.positions(model, *id));
                agreed(
                    rows.iter()
                        .flat_map(|row| columns.iter().map(move |at| marks[row * width + at])),
                )
            }
            Node::Sum(sum) => match self.sum_range(model, sum) {
                (least, most) if sum.low as i128 <= least && most <= sum.high as i128 => Some(true),
                (least, most) => {
                    (most < sum.low as i128 || least > sum.high as i128).then_some(false)
                }
            },
            _ => None,
        }
    }

    /// The least and the most that a term can add.
    pub fn term_range(&self, model: &Model, (term, coefficient): (Term, i64)) -> (i128, i128) {
        let (least, most) = match term {
            Term::Bit(bit) => self.truth(bit).map_or((0, 1), |truth| (truth as i64, truth as i64)),
            Term::Integer(id) => {
                let integer = &model.integers[id.index()];
                let values = integer.equals.iter().zip(&*integer.values);
                let mut values = values.filter(|(bit, _)| self.truth(**bit) != Some(false));
                let least = values.next().map_or(0, |(_, &value)| value);
                (least, values.next_back().map_or(least, |(_, &value)| value))
            }
        };
        let [least, most] = [least, most].map(|value| value as i128 * coefficient as i128);
        (least.min(most), least.max(most))
    }

    pub fn sum_range(&self, model: &Model, sum: &Sum) -> (i128, i128) {
        let ranges = sum.terms.iter().map(|&term| self.term_range(model, term));
        ranges.fold((0, 0), |total, range| (total.0 + range.0, total.1 + range.1))
    }
}
