//! One graph of the model, in the solver's literals.

use std::sync::Arc;

use puz_base::budget::Stop;
use puz_engine::search::graph::{Claim, FinalCheck, Network};
use puz_engine::search::{Lit, Solver};

use super::{Lowering, Wanted};
use crate::model::Graph;

pub struct View<'a, 'm> {
    pub lowering: &'a mut Lowering<'m>,
    pub graph: &'m Graph,
    pub nodes: Vec<Lit>,
    /// With each edge's own literal, which may hold while one of its nodes is off.
    pub network: Arc<Network>,
    joined: Option<Arc<Network>>,
    claims: Vec<(Lit, Claim, bool)>,
}

impl<'a, 'm> View<'a, 'm> {
    pub fn new(lowering: &'a mut Lowering<'m>, graph: usize) -> Self {
        let graph = &lowering.model.graphs[graph];
        let nodes: Vec<Lit> = graph.nodes.iter().map(|&bit| lowering.lit(bit)).collect();
        let edges =
            graph.edges.iter().map(|&(first, second, bit)| (first, second, lowering.lit(bit)));
        let network = Arc::new(Network::new(nodes.len(), edges.collect()));
        View { lowering, graph, nodes, network, joined: None, claims: Vec::new() }
    }

    pub fn solver(&mut self) -> &mut Solver {
        &mut self.lowering.solver
    }

    pub fn clause(&mut self, lits: &[Lit]) {
        self.lowering.solver.add_clause(lits);
    }

    pub fn equate(&mut self, first: Lit, second: Lit) {
        self.clause(&[!first, second]);
        self.clause(&[first, !second]);
    }

    /// Makes two lists of literals alike while `guard` holds.
    pub fn share(&mut self, guard: Lit, first: &[Lit], second: &[Lit]) -> Result<(), Stop> {
        for (&first, &second) in first.iter().zip(second) {
            self.clause(&[!guard, !first, second]);
            self.clause(&[!guard, first, !second]);
        }
        self.lowering.check_size()
    }

    /// Whether `lit` is true in every solution.
    #[inline]
    pub fn always(&self, lit: Lit) -> bool {
        self.lowering.solver.fixed(lit) == Some(true)
    }

    pub fn node(&self, node: u32) -> Lit {
        self.nodes[node as usize]
    }

    /// The number of the edge between two nodes.
    pub fn edge(&self, first: u32, second: u32) -> Option<usize> {
        let ends = (first.min(second), first.max(second));
        self.network.edges.binary_search_by_key(&ends, |edge| (edge.0, edge.1)).ok()
    }

    /// The graph with literals that say that an edge is on, nodes and all.
    pub fn joined(&mut self) -> Arc<Network> {
        if self.joined.is_none() && self.nodes.iter().all(|&lit| self.always(lit)) {
            self.joined = Some(self.network.clone());
        }
        let joined = self.joined.get_or_insert_with(|| {
            let edges = self.network.edges.iter().map(|&(first, second, lit)| {
                let ends = [first, second].map(|node| self.nodes[node as usize]);
                (first, second, self.lowering.all(&[lit, ends[0], ends[1]]))
            });
            Arc::new(Network::new(self.nodes.len(), edges.collect()))
        });
        joined.clone()
    }

    /// Leaves it to the final check to see that the claim has this `truth` when the atom's literal has.
    fn check_one_way(&mut self, atom: &Wanted, truth: bool, claim: Claim) {
        let is_wanted = if truth { atom.positive } else { atom.negative };
        if is_wanted {
            self.claim(atom.lit.negated_if(!truth), claim, truth);
        }
    }

    /// Leaves it to the final check to see that the claim has this `truth` while `lit` holds.
    pub fn claim(&mut self, lit: Lit, claim: Claim, truth: bool) {
        if !self.always(!lit) {
            self.claims.push((lit, claim, truth));
        }
    }

    pub fn leave_to_final_check(&mut self, atom: &Wanted, claim: Claim) {
        self.check_one_way(atom, true, claim.clone());
        self.check_one_way(atom, false, claim);
    }

    pub fn finish(mut self) {
        if !self.claims.is_empty() {
            let network = self.joined();
            FinalCheck::install(&mut self.lowering.solver, network, self.claims);
        }
    }
}
