use std::ops::Not;

/// A yes/no variable of the solver, or its negation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(pub(super) u32);

impl Lit {
    pub const TRUE: Lit = Lit(0);
    pub const FALSE: Lit = Lit(1);

    pub fn of_var(var: usize) -> Lit {
        Lit(2 * var as u32)
    }

    pub fn constant(truth: bool) -> Lit {
        Lit::FALSE.negated_if(truth)
    }

    pub fn var(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// A dense number, different for a literal and its negation.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negated_if(self, negate: bool) -> Lit {
        Lit(self.0 ^ negate as u32)
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}
