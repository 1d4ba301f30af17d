//! Clauses in DIMACS form, and gates by the Tseitin transformation.
//!
//! Each gate gets a variable, and clauses that make it equal to the gate's value (Tseitin, 1968).
//! As it is an equivalence, the variable may be used negated, or inside another gate.

use std::fmt::Write;
use std::ops::Not;

use puz_base::budget::{Budget, Stop};
use puz_base::limits;

/// The largest at-most-one that is written as a clause for each pair.
const MOST_PAIRED: usize = 16;

/// A variable's number, negative if it is negated. Variable 1 is always true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(pub i32);

impl Lit {
    pub const TRUE: Lit = Lit(1);
    pub const FALSE: Lit = Lit(-1);

    pub fn negated_if(self, negate: bool) -> Lit {
        if negate { !self } else { self }
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit(-self.0)
    }
}

pub struct Formula<'a> {
    variables: i32,
    clauses: usize,
    literals: usize,
    body: String,
    budget: &'a Budget,
    /// Once set, clauses are dropped, and `check` fails.
    stop: Option<Stop>,
}

impl<'a> Formula<'a> {
    pub fn new(budget: &'a Budget) -> Formula<'a> {
        Formula { variables: 1, clauses: 1, literals: 1, body: "1 0\n".into(), budget, stop: None }
    }

    /// Fails if the budget or the limit on literals has run out.
    pub fn check(&self) -> Result<(), Stop> {
        self.stop.map_or(Ok(()), Err)
    }

    /// The whole file, with these lines of comment at its top.
    pub fn finish(mut self, comments: &str) -> Result<String, Stop> {
        self.check()?;
        self.body.insert_str(0, &format!("{comments}p cnf {} {}\n", self.variables, self.clauses));
        Ok(self.body)
    }

    pub fn fresh(&mut self) -> Lit {
        self.variables += i32::from(self.stop.is_none());
        Lit(self.variables)
    }

    pub fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.write_clause(&mut lits.into_iter());
    }

    #[inline(never)]
    fn write_clause(&mut self, lits: &mut dyn Iterator<Item = Lit>) {
        if self.stop.is_some() {
            return;
        }
        let (start, mut length) = (self.body.len(), 0);
        for lit in lits.filter(|&lit| lit != Lit::FALSE) {
            if lit == Lit::TRUE {
                return self.body.truncate(start);
            }
            _ = write!(self.body, "{} ", lit.0);
            length += 1;
        }
        // Some readers take a line with only a 0 for the end of the file.
        self.body += if length == 0 { "-1 0\n" } else { "0\n" };
        self.clauses += 1;
        self.literals += length;
        if self.literals > limits::LITERALS {
            self.stop = Some(Stop::Memory);
        } else if self.clauses.is_multiple_of(4096) {
            self.stop = self.budget.check().err();
        }
    }

    pub fn all(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        self.and_gate(&mut lits.into_iter())
    }

    #[inline(never)]
    fn and_gate(&mut self, lits: &mut dyn Iterator<Item = Lit>) -> Lit {
        let mut lits: Vec<Lit> = lits.filter(|&lit| lit != Lit::TRUE).collect();
        lits.sort_unstable();
        lits.dedup();
        match lits[..] {
            [] => Lit::TRUE,
            [only] => only,
            _ if lits.contains(&Lit::FALSE) => Lit::FALSE,
            _ => {
                let gate = self.fresh();
                lits.iter().for_each(|&lit| self.clause([!gate, lit]));
                self.clause(lits.iter().map(|&lit| !lit).chain([gate]));
                gate
            }
        }
    }

    pub fn any(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        !self.all(lits.into_iter().map(Lit::not))
    }

    /// Whether both of some pair hold.
    pub fn any_pair(&mut self, pairs: impl IntoIterator<Item = [Lit; 2]>) -> Lit {
        let both: Vec<Lit> = pairs.into_iter().map(|pair| self.all(pair)).collect();
        self.any(both)
    }

    /// `then` if `condition` holds, and else `otherwise`.
    pub fn choose(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        if then == otherwise {
            return then;
        }
        if [condition, then, otherwise].iter().any(|lit| lit.0.abs() == 1) {
            return match (then, otherwise) {
                (Lit::TRUE, _) => self.any([condition, otherwise]),
                (_, Lit::TRUE) => self.any([!condition, then]),
                _ => self.any_pair([[condition, then], [!condition, otherwise]]),
            };
        }
        let gate = self.fresh();
        for (case, value) in [(condition, then), (!condition, otherwise)] {
            self.clause([!case, !value, gate]);
            self.clause([!case, value, !gate]);
        }
        gate
    }

    pub fn xor(&mut self, first: Lit, second: Lit) -> Lit {
        self.choose(first, !second, second)
    }

    /// Demands it: by pairs for a few, and by a sequential counter (Sinz, 2005) for many.
    pub fn at_most_one(&mut self, lits: &[Lit]) {
        if lits.len() <= MOST_PAIRED {
            for (at, &second) in lits.iter().enumerate() {
                lits[..at].iter().for_each(|&first| self.clause([!first, !second]));
            }
            return;
        }
        let mut earlier = Lit::FALSE;
        for &lit in lits {
            self.clause([!earlier, !lit]);
            earlier = self.any([earlier, lit]);
        }
    }

    pub fn exactly_one(&mut self, lits: &[Lit]) {
        self.clause(lits.iter().copied());
        self.at_most_one(lits);
    }
}
