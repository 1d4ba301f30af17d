//! The factors of one puzzle, and which of them read each bit.

use puz_base::budget::{Budget, Stop};
use puz_base::ordering::Order;
use puz_language::board::Place;
use puz_language::puzzle::Puzzle;
use puz_solver::model::{Bit, IntegerId, Model, Origin};

use super::Target;
use super::builder::Builder;
use super::cache::DiagramCache;
use super::factor::Factor;

pub struct Network<'m> {
    pub model: &'m Model,
    pub target: Target,
    pub(super) factors: Vec<Factor>,
    /// Each with no more than the subject of its rule's outermost `every`.
    pub instances: Vec<Origin>,
    /// For each of the model's origins, its index in `instances`.
    pub instance_of: Vec<u32>,
    /// By node, the integer of which it is an input.
    pub integer_of: Vec<Option<IntegerId>>,
    /// The factors that read each node, and where each node's begin.
    readers: Vec<u32>,
    starts: Vec<u32>,
}

impl<'m> Network<'m> {
    pub fn new(
        puzzle: &'m Puzzle,
        model: &'m Model,
        target: Target,
        cache: &mut DiagramCache,
        budget: &Budget,
    ) -> Result<Network<'m>, Stop> {
        let mut integer_of = vec![None; model.nodes.len()];
        for (integer, id) in model.integers.iter().zip(0..).filter(|it| it.0.is_input) {
            integer.equals.iter().for_each(|bit| integer_of[bit.node()] = Some(IntegerId(id)));
        }
        let (factors, instances, instance_of, readers, starts) = Default::default();
        let network =
            Network { model, target, factors, instances, instance_of, integer_of, readers, starts };
        cache.make_room();
        let mut builder = Builder::new(puzzle, network, std::mem::take(cache));
        builder.build(budget)?;
        *cache = builder.cache;
        builder.network.index_readers();
        Ok(builder.network)
    }

    pub(super) fn readers(&self, bit: Bit) -> &[u32] {
        &self.readers[self.starts[bit.node()] as usize..self.starts[bit.node() + 1] as usize]
    }

    /// The instances that a factor is about, those that it has taken in, and where it lies.
    pub fn source(&self, factor: u32) -> (&[u32], &[u32], Option<Place>) {
        let factor = self.factors.get(factor as usize);
        factor.map_or((&[], &[], None), |it| (&it.instances, &it.absorbed, it.site))
    }

    fn index_readers(&mut self) {
        let nodes = self.model.nodes.len();
        // A chain takes the first factor that forces a fact. A point of a loop is easier than a
        // rule that says the same by counting.
        let mut order = Vec::from_iter(self.factors.iter().zip(0..));
        order.order_by_key(|(factor, _)| factor.site.is_none());
        let each_reading = |visit: &mut dyn FnMut(usize, u32)| {
            let mut last = vec![u32::MAX; nodes];
            for &(factor, number) in &order {
                for node in factor.bits.iter().map(|bit| bit.node()) {
                    if std::mem::replace(&mut last[node], number) != number {
                        visit(node, number);
                    }
                }
            }
        };
        let mut starts = vec![0; nodes + 2];
        each_reading(&mut |node, _| starts[node + 2] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut readers = vec![0; starts[nodes + 1] as usize];
        each_reading(&mut |node, factor| {
            readers[starts[node + 1] as usize] = factor;
            starts[node + 1] += 1;
        });
        (self.readers, self.starts) = (readers, starts);
    }
}
