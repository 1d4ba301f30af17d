//! Lines that carry a number from end to end join the ends that have the same one.
//!
//! Suppose that a layer's numbers agree along each edge, and are otherwise only held against the
//! edges at their own node. If each end can have just one number, which one other end shares, and no
//! line can close, then the lines join those pairs. Conversely any such lines can be given their
//! numbers. So the search does without the layer, which is filled in along the lines afterwards.

use puz_base::budget::Stop;
use rustc_hash::FxHashMap;

use super::Simplifier;
use super::facts::units;
use super::local::cone;
use crate::model::{
    Bit, Demand, Graph, GraphId, IntegerId, LayerEncoding, LineLabels, Model, Node, Partial,
    Support, ValueEncoding,
};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "labelled-lines",
    summary: "lines that carry the number of their ends join pairs, and are numbered afterwards",
    preserves: Preserves::VERDICT,
};

/// The most edges at a node, all of whose settings are tried, and the most gates for each try.
const MOST_EDGES: usize = 6;
const MOST_GATES: usize = 200;

struct Lines<'m> {
    model: &'m Model,
    graph: &'m Graph,
    /// By node. All have the same values, which are named by their positions.
    labels: Vec<IntegerId>,
    /// By node, the clauses that read no more than its edges and its label.
    local: Vec<Vec<&'m [Bit]>>,
    /// By value, whether the nodes that have it must be connected.
    is_connected: Vec<bool>,
    /// The constraints that read a label.
    replaced: Vec<usize>,
}

/// What is left of the rules at one node.
struct Role {
    /// The numbers of edges that it may have.
    degrees: Vec<usize>,
    /// Its value if it is an end, or if it has no edge.
    own: usize,
}

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    if model.integers.is_empty() || model.graphs.is_empty() || !model.oracles.is_empty() {
        return Ok(());
    }
    let stated = units(model).find_map(|(_, bit)| match model.nodes[bit.node()] {
        Node::Acyclic(id) | Node::Connected(id) if !bit.is_negated() => {
            let graph = &model.graphs[id.index()];
            graph
                .edges
                .iter()
                .all(|edge| model.nodes[edge.2.node()] == Node::Input)
                .then_some(graph)
        }
        _ => None,
    });
    let Some(graph) = stated else { return Ok(()) };
    let Some(lines) = model.layers.iter().find_map(|layer| Lines::new(model, graph, layer)) else {
        return Ok(());
    };
    let Some(roles) = lines.roles(simplifier.budget)? else { return Ok(()) };
    let Lines { labels, replaced, .. } = lines;
    let graph = Graph { nodes: vec![Bit::TRUE; graph.nodes.len()], ..graph.clone() };
    let acyclic: Vec<usize> = super::paired_lines::same_acyclic(model, &graph).collect();
    let origin = simplifier.record(replaced[0]);
    replaced.into_iter().chain(acyclic).for_each(|index| simplifier.remove(index));
    let (adjacency, id) = (graph.adjacency(), simplifier.model.add_graph(graph));
    let mut first_ends = FxHashMap::default();
    for ((node, role), steps) in (0..).zip(&roles).zip(adjacency) {
        let (model, edges) = (&mut *simplifier.model, Vec::from_iter(steps.iter().map(|it| it.1)));
        let ways: Vec<Bit> =
            role.degrees.iter().map(|&it| model.count_between(&edges, it, it)).collect();
        simplifier.add_clause(ways, origin);
        if role.degrees == [1]
            && let Some(first) = first_ends.insert(role.own, node)
        {
            let joined = simplifier.model.node(Node::Together(id, first, node));
            simplifier.add_clause([joined], origin);
        }
    }
    let acyclic = simplifier.model.node(Node::Acyclic(id));
    simplifier.add_clause([acyclic], origin);
    simplifier.model.label_lines(LineLabels {
        graph: id,
        nodes: labels
            .into_iter()
            .zip(roles)
            .map(|(id, it)| (id, it.own, it.degrees == [1]))
            .collect(),
    });
    Ok(())
}

impl<'m> Lines<'m> {
    /// `None` unless the layer has a label for each node, and only the rules above read those.
    fn new(model: &'m Model, graph: &'m Graph, layer: &LayerEncoding) -> Option<Lines<'m>> {
        let LayerEncoding::Values(values) = layer else { return None };
        let labels = values.iter().map(|value| match value {
            ValueEncoding::Number(id) | ValueEncoding::Symbol(id) => Some(*id),
            _ => None,
        });
        let labels =
            labels.collect::<Option<Vec<_>>>().filter(|it| it.len() == graph.nodes.len())?;
        let is_connected = vec![false; model.integers[labels.first()?.index()].values.len()];
        let local = vec![Vec::new(); labels.len()];
        let mut lines = Lines { model, graph, labels, local, is_connected, replaced: Vec::new() };
        let (supports, reads_label) = lines.supports()?;
        let mut unlinked: FxHashMap<Bit, [u32; 2]> =
            graph.edges.iter().map(|&(first, second, bit)| (bit, [first, second])).collect();
        for (index, constraint) in model.constraints.iter().enumerate() {
            let (mut support, mut is_replaced) = (Support::None, false);
            model.demanded_bits(&constraint.demand, |bit| {
                support = support.and(supports[bit.node()]);
                is_replaced |= reads_label[bit.node()];
            });
            lines.replaced.extend(is_replaced.then_some(index));
            match (&constraint.demand, support) {
                (Demand::Partition(_), _) => return None,
                (Demand::Clause(bits), Support::Edge(_) | Support::Node(_)) => {
                    support.nodes().iter().for_each(|&node| lines.local[node as usize].push(bits));
                }
                _ if !is_replaced => {}
                (Demand::Clause(bits), _) if let [bit] = bits[..] => {
                    let value = lines.connected_value(bit)?;
                    lines.is_connected[value] = true;
                }
                (Demand::Clause(bits), _) if bits.len() == 2 => {
                    let (edge, ends) =
                        (0..2).find_map(|at| Some((at, unlinked.remove(&!bits[at])?)))?;
                    lines.are_equal(bits[1 - edge], ends).then_some(())?;
                }
                _ => return None,
            }
        }
        unlinked.is_empty().then_some(lines)
    }

    fn equals(&self, node: usize) -> &'m [Bit] {
        &self.model.integers[self.labels[node].index()].equals
    }

    /// By node of the model: its support, and whether it depends on a label.
    fn supports(&self) -> Option<(Vec<Support>, Vec<bool>)> {
        let model = self.model;
        let mut supports = vec![Support::Wider; model.nodes.len()];
        let mut reads_label = vec![false; model.nodes.len()];
        supports[0] = Support::None;
        for &(first, second, bit) in &self.graph.edges {
            let old = std::mem::replace(&mut supports[bit.node()], Support::Edge([first, second]));
            (old == Support::Wider).then_some(())?;
        }
        let integers = model.integers.iter().filter(|integer| integer.is_input);
        integers
            .flat_map(|it| &it.equals)
            .all(|it| supports[it.node()] == Support::Wider)
            .then_some(())?;
        for node in 0..self.labels.len() {
            for bit in self.equals(node) {
                (supports[bit.node()], reads_label[bit.node()]) =
                    (Support::Node(node as u32), true);
            }
        }
        let mut of_graphs = FxHashMap::<GraphId, bool>::default();
        for (index, node) in model.nodes.iter().enumerate() {
            let (mut support, mut reads) = (None, reads_label[index]);
            model.operands(node, |bit| {
                support = Some(supports[bit.node()].and(support.unwrap_or(Support::None)));
                reads |= reads_label[bit.node()];
            });
            if let Some(id) = model.graph_of(node) {
                let Graph { nodes, edges, .. } = &model.graphs[id.index()];
                let mut bits = nodes.iter().chain(edges.iter().map(|edge| &edge.2));
                reads =
                    *of_graphs.entry(id).or_insert_with(|| bits.any(|it| reads_label[it.node()]));
            }
            (supports[index], reads_label[index]) = (support.unwrap_or(supports[index]), reads);
        }
        let mut weights = model.measures.iter().flat_map(|measure| &measure.weights);
        let is_weighed = weights.any(|term| reads_label[term.1.node()]);
        (!is_weighed && model.size_layers.is_empty()).then_some((supports, reads_label))
    }

    /// The value, if the bit says that the nodes that have it are connected by the lines.
    fn connected_value(&self, bit: Bit) -> Option<usize> {
        let Node::Connected(id) = self.model.nodes[bit.node()] else { return None };
        let graph =
            Some(&self.model.graphs[id.index()]).filter(|it| it.edges == self.graph.edges)?;
        let value = self.equals(0).iter().position(|it| Some(it) == graph.nodes.first())?;
        let have_it = (0..self.labels.len()).map(|node| self.equals(node)[value]);
        (!bit.is_negated() && have_it.eq(graph.nodes.iter().copied())).then_some(value)
    }

    /// Whether the bit says just that two nodes have the same label.
    fn are_equal(&self, bit: Bit, ends: [u32; 2]) -> bool {
        let (ids, size) = (ends.map(|end| self.labels[end as usize]), self.is_connected.len());
        let are_both =
            |[first, second]: [IntegerId; 2]| ids == [first, second] || ids == [second, first];
        match &self.model.nodes[bit.node()] {
            Node::Relation(first, second, marks) => {
                let mut marks = marks.iter().enumerate();
                are_both([*first, *second])
                    && marks
                        .all(|(at, &mark)| (mark != bit.is_negated()) == (at / size == at % size))
            }
            Node::Sum(sum) => {
                !bit.is_negated() && sum.as_shift().is_some_and(|it| it.1 == 0 && are_both(it.0))
            }
            _ => false,
        }
    }

    /// By the number of a node's edges, whether it may have each value, unless it matters which.
    fn table(&self, node: usize, edges: &[Bit], scratch: &mut Partial) -> Option<Vec<Vec<bool>>> {
        let (model, clauses, values) = (self.model, &self.local[node], self.equals(node));
        let is_input = |node: usize| model.nodes[node] == Node::Input;
        let gates = cone(model, clauses.iter().copied().flatten(), is_input, MOST_GATES)?;
        let mut table = vec![Vec::new(); Some(edges.len()).filter(|&it| it <= MOST_EDGES)? + 1];
        values.iter().for_each(|&value| scratch.set(value, false));
        for on in 0..1u32 << edges.len() {
            edges.iter().enumerate().for_each(|(at, &edge)| scratch.set(edge, on >> at & 1 == 1));
            let is_allowed = |&value: &Bit| {
                scratch.set(value, true);
                gates.iter().for_each(|&gate| scratch.truths[gate] = scratch.derive(model, gate));
                let holds = clauses.iter().all(|clause| scratch.any(clause) == Some(true));
                scratch.set(value, false);
                holds
            };
            let (allowed, row) =
                (values.iter().map(is_allowed).collect(), &mut table[on.count_ones() as usize]);
            (row.is_empty() || *row == allowed).then_some(())?;
            *row = allowed;
        }
        Some(table)
    }

    fn roles(&self, budget: &puz_base::budget::Budget) -> Result<Option<Vec<Role>>, Stop> {
        let (mut scratch, mut tables) = (Partial::new(self.model), Vec::new());
        for (node, steps) in self.graph.adjacency().iter().enumerate() {
            budget.check()?;
            let edges: Vec<Bit> = steps.iter().map(|step| step.1).collect();
            let Some(table) = self.table(node, &edges, &mut scratch) else { return Ok(None) };
            tables.push(table);
        }
        Ok(self.roles_from(&tables))
    }

    fn roles_from(&self, tables: &[Vec<Vec<bool>>]) -> Option<Vec<Role>> {
        let values = || 0..self.is_connected.len();
        let is_shown = self.model.answer.contains(&self.equals(0)[0]);
        let (mut roles, mut ends) = (Vec::new(), vec![0; values().len()]);
        for table in tables {
            // A node by itself would be cut off from the line that has its value.
            let allowed = |degree: usize| {
                values()
                    .filter(move |&it| table[degree][it] && (degree > 0 || !self.is_connected[it]))
            };
            let degrees: Vec<usize> =
                (0..table.len()).filter(|&it| allowed(it).count() > 0).collect();
            let own = match degrees[..] {
                [1] if allowed(1).count() == 1 => allowed(1).next().inspect(|&it| ends[it] += 1)?,
                [0] | [0, 2] if !is_shown || allowed(0).count() == 1 => allowed(0).next()?,
                [2] => 0,
                _ => return None,
            };
            roles.push(Role { degrees, own });
        }
        // A cycle has no end, so it would be cut off too.
        let is_acyclic = super::paired_lines::same_acyclic(self.model, self.graph).next().is_some();
        let may_pass = |value: usize, is_allowed: bool| match ends[value] {
            0 => !is_allowed || is_acyclic,
            _ => is_allowed && (is_acyclic || self.is_connected[value]),
        };
        let mut passed = tables.iter().zip(&roles).filter(|it| it.1.degrees.contains(&2));
        let fits = values().all(|it| ends[it] == 2 || ends[it] == 0 && !self.is_connected[it])
            && passed.all(|(table, _)| values().all(|it| may_pass(it, table[2][it])));
        fits.then_some(roles)
    }
}
