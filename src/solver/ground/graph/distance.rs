//! The length of a shortest way through a graph that is not yet known.
//!
//! A wave spreads from one end, with a bit for each node after each step. It spreads only as far as
//! the numbers that the length is compared with, and all the ways from one node share it.

use puz_language::board::Place;

use super::together;
use crate::ground::circuit::{Circuit, Grounded, Halt};
use crate::ground::number;
use crate::ground::rewrites::deferred::Deferred;
use crate::ground::symbolic::Symbolic;
use crate::model::{Bit, GraphId};

/// Between two nodes that are in one group.
#[derive(Debug)]
pub struct Way {
    graph: GraphId,
    from: u32,
    to: u32,
}

pub fn between(circuit: &mut Circuit, graph: GraphId, ends: [Place; 2]) -> Grounded<Symbolic> {
    let places = &circuit.model.graphs[graph.index()].places;
    let [Ok(from), Ok(to)] = ends.map(|end| places.binary_search(&end).map(|it| it as u32)) else {
        return Err(Halt::Never);
    };
    let is_joined = together(circuit, graph, from, to);
    circuit.need(is_joined)?;
    let is_begun = circuit.graphs.waves.contains_key(&(graph, to));
    let (from, to) = if is_begun { (to, from) } else { (from, to) };
    Ok(Deferred::Steps(Way { graph, from, to }).into())
}

impl Way {
    pub fn within(&self, circuit: &mut Circuit, low: i64, high: i64) -> Grounded<Bit> {
        let is_shorter = self.at_most(circuit, low.saturating_sub(1))?;
        let is_short = self.at_most(circuit, high)?;
        Ok(circuit.model.and(is_short, !is_shorter))
    }

    pub fn plain(&self, circuit: &mut Circuit) -> Grounded<Symbolic> {
        let mut outcomes = Vec::new();
        for steps in 0..=self.longest(circuit) {
            outcomes.push((steps, self.within(circuit, steps, steps)?));
        }
        number::derive(circuit, outcomes)
    }

    fn longest(&self, circuit: &Circuit) -> i64 {
        circuit.model.graphs[self.graph.index()].nodes.len() as i64 - 1
    }

    fn at_most(&self, circuit: &mut Circuit, steps: i64) -> Grounded<Bit> {
        if !(0..self.longest(circuit)).contains(&steps) {
            return Ok(Bit::constant(steps >= 0));
        }
        let key = (self.graph, self.from);
        let mut waves = circuit.graphs.waves.remove(&key).unwrap_or_default();
        while waves.len() <= steps as usize {
            waves.push(self.wave_after(circuit, waves.last())?);
        }
        let is_reached = waves[steps as usize][self.to as usize];
        circuit.graphs.waves.insert(key, waves);
        Ok(is_reached)
    }

    fn wave_after(&self, circuit: &mut Circuit, last: Option<&Vec<Bit>>) -> Grounded<Vec<Bit>> {
        let graph = &circuit.model.graphs[self.graph.index()];
        let (nodes, edges) = (graph.nodes.clone(), graph.edges.clone());
        circuit.spend(nodes.len() + edges.len())?;
        let mut ways = vec![Vec::new(); nodes.len()];
        ways[self.from as usize].push(Bit::TRUE);
        if let Some(last) = last {
            for (first, second, is_open) in edges {
                for (from, to) in [(first, second), (second, first)] {
                    ways[to as usize].push(circuit.model.and(last[from as usize], is_open));
                }
            }
        }
        let reached = |(ways, is_on): (Vec<Bit>, Bit)| {
            let some = circuit.model.any(ways);
            circuit.model.and(some, is_on)
        };
        Ok(ways.into_iter().zip(nodes).map(reached).collect())
    }
}
