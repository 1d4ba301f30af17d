//! Adds constraints to the model, each with the instance of the rule that it came from.

use puz_base::source::Span;
use puz_language::board::{Place, Value};
use smallvec::SmallVec;

use super::Circuit;
use crate::ground::number::relation;
use crate::ground::rewrites::anchors;
use crate::model::{Bit, Cause, Demand, Node, Origin, OriginId};

/// Where in the rules grounding has got to.
pub struct Provenance {
    pub cause: Cause,
    pub statement: Span,
    pub operation: Span,
    /// What the current rule's outer `every` has reached.
    reached: SmallVec<[Value; 2]>,
    /// Made when the current instance of a rule first demands something.
    pub origin: Option<OriginId>,
}

/// What `Provenance::leave` needs to return to the enclosing instance.
pub struct Outer(usize, Option<OriginId>);

impl Default for Provenance {
    fn default() -> Self {
        let (statement, operation, reached, origin) = Default::default();
        Provenance { cause: Cause::Definition, statement, operation, reached, origin }
    }
}

impl Provenance {
    pub fn begin(&mut self, cause: Cause, statement: Span) {
        (self.cause, self.statement, self.origin) = (cause, statement, None);
    }

    /// Starts the instance of the current rule for `subject`.
    pub fn enter(&mut self, subject: Option<Value>) -> Outer {
        let outer = Outer(self.reached.len(), self.origin.take());
        self.reached.extend(subject);
        outer
    }

    pub fn leave(&mut self, Outer(depth, origin): Outer) {
        self.reached.truncate(depth);
        self.origin = origin;
    }
}

impl Circuit<'_> {
    /// Demands `bit` unless one of `unless` holds. False if the bit is constant false.
    pub fn assert(&mut self, bit: Bit, unless: &[Bit]) -> bool {
        if unless.is_empty() && bit != Bit::TRUE && !self.optimiser.needs().instances {
            self.facts.insert(bit);
        }
        match &self.model.nodes[bit.node()] {
            _ if bit == Bit::TRUE => {}
            Node::And(parts) if !bit.is_negated() => {
                for part in parts.clone() {
                    self.clause(part, unless);
                }
            }
            _ => self.clause(bit, unless),
        }
        bit != Bit::FALSE
    }

    /// The same, as the instance of the current rule for one place.
    pub fn assert_at(&mut self, place: Place, bit: Bit, unless: &[Bit]) {
        let outer = self.provenance.enter(Some(Value::Place(place)));
        self.assert(bit, unless);
        self.provenance.leave(outer);
    }

    fn clause(&mut self, bit: Bit, unless: &[Bit]) {
        let mut bits = SmallVec::<[Bit; 4]>::new();
        for (index, &bit) in [bit].iter().chain(unless).enumerate() {
            match &self.model.nodes[bit.node()] {
                // The context stands in many clauses, so only a short disjunction in it is inlined.
                Node::And(parts) if bit.is_negated() && (index == 0 || parts.len() == 2) => {
                    bits.extend(parts.iter().map(|&part| !part));
                }
                _ if bit == Bit::FALSE => {}
                _ => bits.push(bit),
            }
        }
        bits.sort_unstable();
        bits.dedup();
        if bits.windows(2).any(|pair| pair[0] == !pair[1]) {
            return;
        }
        match relation::either_relation(self, &bits) {
            Some(Bit::TRUE) => return,
            Some(relation) => {
                bits = [relation].into_iter().filter(|&bit| bit != Bit::FALSE).collect()
            }
            None => {}
        }
        self.meter.long_literals += bits.len().saturating_sub(4);
        if let [fact] = bits[..] {
            anchors::learn(self, fact);
        }
        self.demand(Demand::Clause(bits));
    }

    pub fn demand(&mut self, demand: Demand) {
        let Provenance { cause, reached, origin, .. } = &mut self.provenance;
        let origin = *origin.get_or_insert_with(|| {
            self.model.origins.push(Origin { cause: *cause, places: reached.clone() });
            OriginId(self.model.origins.len() as u32 - 1)
        });
        self.model.demand(demand, origin);
    }
}
