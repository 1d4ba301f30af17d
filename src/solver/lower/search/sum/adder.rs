//! An adder network (Warners; Eén and Sörensson): a sum added up in binary, which stays small
//! however wide the numbers are. It is added beside the propagator of a sum with wide addends.

use std::collections::VecDeque;

use puz_engine::search::{Lit, OrderEncoding};

use super::Lowering;

impl Lowering<'_> {
    pub(super) fn at_most_in_binary(&mut self, guard: Lit, numbers: &[OrderEncoding], bound: i128) {
        let mut columns = vec![VecDeque::new(); i128::BITS as usize];
        for number in numbers {
            let mut below = 0;
            for &(lit, amount) in number {
                let step = amount - std::mem::replace(&mut below, amount);
                let places = (0..=step.ilog2() as usize).filter(|place| step >> place & 1 == 1);
                places.for_each(|place| columns[place].push_back(lit));
            }
        }
        // Whether the digits so far are more than those of the bound.
        let mut is_over = Lit::FALSE;
        for place in 0..columns.len() - 1 {
            while columns[place].len() > 1 {
                let inputs = [(); 3].map(|_| columns[place].pop_front().unwrap_or(Lit::FALSE));
                let (digit, carry) = self.full_adder(inputs);
                columns[place].push_back(digit);
                columns[place + 1].push_back(carry);
            }
            let both = [columns[place].pop_front().unwrap_or(Lit::FALSE), is_over];
            is_over = if bound >> place & 1 == 1 { self.all(&both) } else { self.any(&both) };
        }
        self.solver.add_clause(&[!guard, !is_over]);
    }

    fn full_adder(&mut self, [a, b, c]: [Lit; 3]) -> (Lit, Lit) {
        let (digit, carry) = (self.solver.fresh(), self.solver.fresh());
        for flip in [false, true] {
            let [a, b, c, digit, carry] = [a, b, c, digit, carry].map(|lit| lit.negated_if(flip));
            self.solver.add_clause(&[!a, !b, !c, digit]);
            for [first, second, third] in [[a, b, c], [b, c, a], [c, a, b]] {
                self.solver.add_clause(&[!first, second, third, digit]);
                self.solver.add_clause(&[!first, !second, carry]);
                self.solver.add_clause(&[!first, digit, carry]);
            }
        }
        (digit, carry)
    }
}
