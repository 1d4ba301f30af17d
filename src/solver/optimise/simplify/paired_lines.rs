//! Lines whose groups must hold certain ends join pairs of them, and have no cycle.
//!
//! If some nodes, the *ends*, have one edge and all others none or two, each group with an edge is
//! a cycle or a path between two ends. A cycle holds no end, so if every group must hold one there
//! is no cycle. And where the rules leave an end only one partner, it is joined to that one. Once
//! all are paired, whatever else is asked about ends and their weights is known. This holds on any
//! graph.

use puz_base::budget::Stop;

use super::Simplifier;
use super::facts::{Facts, Rooted, clauses, units};
use super::local::{Degrees, Local};
use crate::model::{Bit, Demand, Graph, GraphId, MeasureId, Model, Node};
use crate::optimise::{Preserves, Rewrite};

pub static REWRITE: Rewrite = Rewrite {
    name: "paired-lines",
    summary: "lines whose groups hold matching ends join pairs, without a cycle",
    preserves: Preserves::ANY_CLUES,
};

/// The most ends, whose table of possible partners is square.
const MOST_ENDS: usize = 2_000;

struct Lines {
    graph: GraphId,
    /// Rising.
    ends: Vec<u32>,
    /// For each end, the position of its partner.
    partners: Vec<usize>,
    constraint: usize,
}

pub fn apply(simplifier: &mut Simplifier) -> Result<(), Stop> {
    let model = &*simplifier.model;
    let mut is_asked = vec![false; model.graphs.len()];
    for node in
        model.nodes.iter().filter(|node| matches!(node, Node::Together(..) | Node::Weighs { .. }))
    {
        model.graph_of(node).into_iter().for_each(|graph| is_asked[graph.index()] = true);
    }
    let graphs = (0..model.graphs.len() as u32).map(GraphId);
    let graphs: Vec<GraphId> =
        graphs.filter(|&id| is_asked[id.index()] && is_candidate(model, id)).take(4).collect();
    if graphs.is_empty() {
        return Ok(());
    }
    let (facts, mut local) = (Facts::new(model), Local::new(model));
    simplifier.budget.check()?;
    if let Some(lines) =
        graphs.into_iter().find_map(|id| Lines::find(model, &facts, &mut local, id))
    {
        lines.write(simplifier);
    }
    Ok(())
}

/// Whether its edges are inputs that are no walls, and it is not yet said to be lines in pairs.
fn is_candidate(model: &Model, id: GraphId) -> bool {
    let is_on_graph = |bit: &Bit| model.graph_of(&model.nodes[bit.node()]) == Some(id);
    let is_plain = |bit: &Bit| {
        !bit.is_negated()
            && matches!(model.nodes[bit.node()], Node::Acyclic(_) | Node::Together(..))
    };
    let stated = || clauses(model).flat_map(|(_, bits)| bits).filter(|bit| is_on_graph(bit));
    let is_acyclic = |bit: &Bit| model.nodes[bit.node()] == Node::Acyclic(id);
    model.graphs[id.index()].edges.iter().all(|edge| model.nodes[edge.2.node()] == Node::Input)
        && !model.constraints.iter().any(|it| it.demand == Demand::Partition(id))
        && !(stated().any(is_acyclic) && stated().all(is_plain))
}

impl Lines {
    fn find(model: &Model, facts: &Facts, local: &mut Local, id: GraphId) -> Option<Lines> {
        let graph = &model.graphs[id.index()];
        let is_end = |node: &Degrees| node.on == 0b10 && !node.may_be_off;
        let degrees = local.degrees(model, graph, |node| is_end(&node) || node.on & !0b101 == 0)?;
        let ends: Vec<u32> =
            (0..).zip(&degrees).filter(|node| is_end(node.1)).map(|node| node.0).collect();
        (2..=MOST_ENDS).contains(&ends.len()).then_some(())?;
        let is_rooted = |rooted: &Rooted| {
            model.measures[rooted.measure.index()].graph == id
                && rooted.sources.iter().all(|source| ends.binary_search(source).is_ok())
        };
        let rooted =
            facts.rooted(model).into_iter().find(is_rooted).map(|rooted| rooted.constraint);
        let constraint = rooted.or_else(|| same_acyclic(model, graph).next())?;
        let mut lines = Lines { graph: id, ends, partners: Vec::new(), constraint };
        lines.partners = lines.pair(model, facts)?;
        Some(lines)
    }

    /// What each end weighs, if nothing else does and no condition decides.
    fn weights(&self, model: &Model, measure: MeasureId) -> Option<Vec<i64>> {
        let mut weights = vec![0; self.ends.len()];
        for &(node, condition, weight) in &model.measures[measure.index()].weights {
            let at = self.ends.binary_search(&node).ok().filter(|_| condition == Bit::TRUE)?;
            weights[at] += weight;
        }
        Some(weights)
    }

    /// Each end's partner, if the constraints leave every end just one.
    fn pair(&self, model: &Model, facts: &Facts) -> Option<Vec<usize>> {
        let (size, nodes) = (self.ends.len(), &model.graphs[self.graph.index()].nodes);
        let mut may_join: Vec<Vec<bool>> =
            (0..size).map(|end| (0..size).map(|other| other != end).collect()).collect();
        let position = |node: u32| self.ends.binary_search(&node).ok();
        for (index, node) in
            model.nodes.iter().enumerate().filter(|node| model.graph_of(node.1) == Some(self.graph))
        {
            let truth = |ends: &[u32]| {
                let on: Vec<Bit> = ends.iter().map(|&end| nodes[end as usize]).collect();
                [true, false].into_iter().find(|&truth| {
                    facts.implying(model, &on, Bit::of_node(index).negated_if(!truth)).is_some()
                })
            };
            match node {
                &Node::Together(_, first, second) => {
                    if let (Some(end), Some(other), Some(truth)) =
                        (position(first), position(second), truth(&[first, second]))
                    {
                        let is_joined = may_join[end][other] && truth;
                        if truth {
                            may_join[end].fill(false);
                        }
                        may_join[end][other] = is_joined;
                    }
                }
                Node::Weighs { measure, starts, weight } => {
                    if let [start] = starts[..]
                        && let Some(end) = position(start)
                        && let Some(truth) = truth(&[start])
                        && let Some(weights) = self.weights(model, *measure)
                    {
                        let fits =
                            weights.iter().map(|other| (weights[end] + other >= *weight) == truth);
                        may_join[end]
                            .iter_mut()
                            .zip(fits)
                            .for_each(|(may_join, fits)| *may_join &= fits);
                    }
                }
                _ => {}
            }
        }
        let mut partners = vec![None; size];
        for end in 0..size {
            let mut possible =
                (0..size).filter(|&other| may_join[end][other] && may_join[other][end]);
            if let (Some(other), None) = (possible.next(), possible.next()) {
                (partners[end], partners[other]) = (Some(other), Some(end));
            }
        }
        let partners: Vec<usize> = partners.into_iter().collect::<Option<_>>()?;
        (0..size).all(|end| partners[partners[end]] == end).then_some(partners)
    }

    fn write(&self, simplifier: &mut Simplifier) {
        let graph = simplifier.model.graphs[self.graph.index()].clone();
        let meanings = self.meanings(simplifier.model, &graph);
        simplifier.substitute(&meanings);
        for index in same_acyclic(simplifier.model, &graph).collect::<Vec<_>>() {
            simplifier.remove(index);
        }
        let origin = simplifier.record(self.constraint);
        let lines = simplifier
            .model
            .add_graph(Graph { nodes: vec![Bit::TRUE; graph.nodes.len()], ..graph });
        let pairs = self.partners.iter().enumerate().filter(|(end, partner)| end < *partner);
        let joined =
            pairs.map(|(end, &partner)| Node::Together(lines, self.ends[end], self.ends[partner]));
        for node in joined.chain([Node::Acyclic(lines)]) {
            let bit = simplifier.model.node(node);
            simplifier.add_clause([bit], origin);
        }
    }

    /// By node of the model, what it comes to once the lines are known to join their pairs.
    fn meanings(&self, model: &mut Model, graph: &Graph) -> Vec<Option<Bit>> {
        let used: Vec<Bit> = graph
            .adjacency()
            .iter()
            .map(|steps| model.any(steps.iter().map(|step| step.1)))
            .collect();
        let position = |node: u32| self.ends.binary_search(&node).ok();
        let mut line_weights: Vec<Option<Vec<i64>>> = Vec::new();
        for id in (0..model.measures.len() as u32).map(MeasureId) {
            let weights =
                self.weights(model, id).filter(|_| model.measures[id.index()].graph == self.graph);
            line_weights.push(weights.map(|own| {
                own.iter().zip(&self.partners).map(|(it, &other)| it + own[other]).collect()
            }));
        }
        let meaning = |node: &Node| match node {
            &Node::Together(graph, first, second) if graph == self.graph => {
                Some(Bit::constant(self.partners[position(first)?] == position(second)?))
            }
            Node::Weighs { measure, starts, weight } if starts.len() == 1 => {
                let weights = line_weights[measure.index()].as_ref()?;
                match position(starts[0]) {
                    Some(end) => Some(Bit::constant(weights[end] >= *weight)),
                    None if weights.iter().all(|line| line >= weight) => {
                        Some(used[starts[0] as usize])
                    }
                    None => weights.iter().all(|line| line < weight).then_some(Bit::FALSE),
                }
            }
            _ => None,
        };
        model.nodes.iter().map(meaning).collect()
    }
}

/// The constraints that say that the same edges have no cycle.
pub fn same_acyclic<'m>(model: &'m Model, graph: &'m Graph) -> impl Iterator<Item = usize> + 'm {
    let is_same = |bit: Bit| matches!(model.nodes[bit.node()], Node::Acyclic(id) if !bit.is_negated() && model.graphs[id.index()].edges == graph.edges);
    units(model).filter(move |&(_, bit)| is_same(bit)).map(|(index, _)| index)
}

#[test]
fn keeps_the_solutions() {
    super::testing::check((&REWRITE, apply), |case| {
        let id = case.edge_graph(2, 4);
        let mut graph = case.model.graphs[id.index()].clone();
        let mut ends = Vec::from_iter(0..graph.nodes.len() as u32);
        case.random.shuffle(&mut ends);
        ends.truncate(case.pick(&[2, 4, 4]));
        for (node, steps) in (0..).zip(graph.adjacency()) {
            let edges: Vec<Bit> = steps.iter().map(|step| step.1).collect();
            let [none, one, two] =
                [0, 1, 2].map(|count| case.model.count_between(&edges, count, count));
            case.clause(if ends.contains(&node) { vec![one] } else { vec![none, two] });
            graph.nodes[node as usize] = if none == Bit::TRUE { Bit::TRUE } else { !none };
        }
        let (nodes, id) = (graph.nodes.clone(), case.model.add_graph(graph));
        let mut weights: Vec<_> =
            ends.iter().map(|&end| (end, Bit::TRUE, case.pick(&[1, 1, 1, 1, 1, 2]))).collect();
        weights.sort_unstable();
        let measure = case.measure(id, weights);
        for (node, &on) in (0..).zip(&nodes) {
            let [enough, too_many] = [2, 3].map(|weight| case.weighs(measure, node, weight));
            case.mostly([!on, enough]);
            case.mostly([!on, !too_many]);
        }
        for (first, second) in
            [(0, 2), (0, 3), (1, 2), (1, 3)].into_iter().filter(|pair| pair.1 < ends.len())
        {
            let together = case.model.node(Node::Together(id, ends[first], ends[second]));
            case.mostly([!together]);
        }
    });
}
