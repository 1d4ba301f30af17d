//! What the model says of graphs: connection, loops, and the members and weights of groups.

use std::rc::Rc;

use puz_base::budget::Stop;
use rustc_hash::FxHashMap;

use super::Encoder;
use super::elimination::{self, Elimination, Switches};
use super::formula::Lit;
use super::sum::Number;
use crate::model::{GraphId, MeasureId};

/// A circuit for each start propagates best, and is used until a graph's have this many gates.
/// After that, one circuit in binary weighs all the groups.
const MOST_GATES_FOR_STARTS: usize = if cfg!(test) { 60 } else { 200_000 };

/// The circuits that have been made, each of which many nodes may read.
#[derive(Default)]
pub struct Circuits {
    eliminations: FxHashMap<GraphId, Rc<Elimination>>,
    joined: FxHashMap<GraphId, FxHashMap<(usize, usize), Lit>>,
    reached: FxHashMap<GraphId, FxHashMap<Vec<u32>, Rc<[Lit]>>>,
    /// By measure, starts and cap.
    totals: FxHashMap<(MeasureId, Vec<u32>, u128), Number>,
    weights: FxHashMap<MeasureId, Vec<Vec<Lit>>>,
}

impl Encoder<'_> {
    fn switches(&mut self, id: GraphId) -> Switches {
        let graph = &self.model.graphs[id.index()];
        let nodes = self.lits(&graph.nodes);
        let edges = graph.edges.iter().map(|&(first, second, bit)| {
            let (first, second, lit) = (first as usize, second as usize, self.lit(bit));
            (first, second, self.formula.all([lit, nodes[first], nodes[second]]))
        });
        Switches { edges: edges.collect(), nodes }
    }

    fn elimination(&mut self, id: GraphId) -> Result<Rc<Elimination>, Stop> {
        if !self.circuits.eliminations.contains_key(&id) {
            let switches = self.switches(id);
            let made = Elimination::new(&mut self.formula, switches)?;
            self.circuits.eliminations.insert(id, Rc::new(made));
        }
        Ok(self.circuits.eliminations[&id].clone())
    }

    pub(super) fn connected(&mut self, id: GraphId) -> Result<Lit, Stop> {
        let roots = self.elimination(id)?.roots(&mut self.formula);
        let groups = self.formula.count(roots, 2);
        Ok(!self.formula.at_least(&groups, 2))
    }

    pub(super) fn acyclic(&mut self, id: GraphId) -> Result<Lit, Stop> {
        let switches = self.switches(id);
        elimination::is_acyclic(&mut self.formula, &switches)
    }

    /// Each node has two edges or none, and those with two form one group.
    pub(super) fn one_loop(&mut self, id: GraphId) -> Result<Lit, Stop> {
        let elimination = self.elimination(id)?;
        let formula = &mut self.formula;
        let mut around = vec![Vec::new(); elimination.graph.nodes.len()];
        for &(first, second, lit) in &elimination.graph.edges {
            around[first].push(lit);
            around[second].push(lit);
        }
        let (mut conditions, mut loops) = (Vec::new(), Vec::new());
        for (edges, root) in around.into_iter().zip(elimination.roots(formula)) {
            let degree = formula.count(edges, 3);
            let [one, two, three] = [1, 2, 3].map(|bound| formula.at_least(&degree, bound));
            conditions.extend([formula.any([!one, two]), !three]);
            loops.push(formula.all([root, one]));
        }
        let loops = formula.count(loops, 2);
        conditions.extend([formula.at_least(&loops, 1), !formula.at_least(&loops, 2)]);
        Ok(formula.all(conditions))
    }

    /// For each node, whether it is in the group of one of `starts`.
    pub(super) fn reached(&mut self, id: GraphId, starts: &[u32]) -> Result<Rc<[Lit]>, Stop> {
        let elimination = self.elimination(id)?;
        let made = self.circuits.reached.entry(id).or_default().entry(starts.to_vec());
        Ok(made.or_insert_with(|| elimination.reached(&mut self.formula, starts).into()).clone())
    }

    pub(super) fn together(&mut self, id: GraphId, first: u32, second: u32) -> Result<Lit, Stop> {
        let ends = (first.min(second), first.max(second));
        let edges = &self.model.graphs[id.index()].edges;
        if edges.binary_search_by_key(&ends, |edge| (edge.0, edge.1)).is_err() {
            return Ok(self.reached(id, &[first])?[second as usize]);
        }
        if !self.circuits.joined.contains_key(&id) {
            let joined = self.elimination(id)?.joined(&mut self.formula)?;
            self.circuits.joined.insert(id, joined);
        }
        Ok(self.circuits.joined[&id][&(ends.0 as usize, ends.1 as usize)])
    }

    pub(super) fn partition(&mut self, id: GraphId) -> Result<(), Stop> {
        for &(first, second, bit) in &self.model.graphs[id.index()].edges {
            let together = self.together(id, first, second)?;
            self.formula.clause([!together, self.lit(bit)]);
        }
        Ok(())
    }

    pub(super) fn weighs(&mut self, id: MeasureId, starts: &[u32], low: i64) -> Result<Lit, Stop> {
        let measure = &self.model.measures[id.index()];
        let size = self.elimination(measure.graph)?.size();
        let made = self.circuits.reached.entry(measure.graph).or_default();
        if let &[start] = starts
            && !made.contains_key(starts)
            && made.len() * size > MOST_GATES_FOR_STARTS
        {
            let weight = Number::Binary(self.weight(id, start)?);
            return Ok(self.formula.at_least(&weight, low as u128));
        }
        let key = (id, starts.to_vec(), (low as u128).next_power_of_two());
        if !self.circuits.totals.contains_key(&key) {
            let reached = self.reached(measure.graph, starts)?;
            let addends = measure.weights.iter().map(|&(node, bit, weight)| {
                let lit = self.lit(bit);
                vec![(weight as u128, self.formula.all([lit, reached[node as usize]]))]
            });
            let addends = addends.collect();
            let total = self.formula.total(addends, key.2);
            self.circuits.totals.insert(key.clone(), total);
        }
        Ok(self.formula.at_least(&self.circuits.totals[&key], low as u128))
    }

    pub(super) fn same_weight(&mut self, id: MeasureId, nodes: [u32; 2]) -> Result<Lit, Stop> {
        let digits = self.weight(id, nodes[0])?.into_iter().zip(self.weight(id, nodes[1])?);
        let differences: Vec<Lit> =
            digits.map(|(one, other)| self.formula.xor(one, other)).collect();
        Ok(!self.formula.any(differences))
    }

    /// What a node's group weighs, in binary.
    fn weight(&mut self, id: MeasureId, node: u32) -> Result<Vec<Lit>, Stop> {
        if !self.circuits.weights.contains_key(&id) {
            let measure = &self.model.measures[id.index()];
            let elimination = self.elimination(measure.graph)?;
            let (mut own, mut most) = (vec![Vec::new(); elimination.graph.nodes.len()], 0);
            for &(node, bit, weight) in &measure.weights {
                let conditions = [self.lit(bit), elimination.graph.nodes[node as usize]];
                let counts = self.formula.all(conditions);
                own[node as usize].push(self.formula.digits(&[(weight as u128, counts)]));
                most += weight as u128;
            }
            let width = 128 - most.leading_zeros() as usize;
            let weights = elimination.weights(&mut self.formula, own, width)?;
            self.circuits.weights.insert(id, weights);
        }
        Ok(self.circuits.weights[&id][node as usize].clone())
    }
}
