//! Graphs too large for brute force.

use super::*;

/// A whole grid with an input on each node, or else on each edge.
fn grid(rows: u32, columns: u32, switched: Switched) -> Case {
    let mut case = Case { model: Model::default(), random: Rng::with_seed(0), inputs: Vec::new() };
    let mut bit = |kind: Switched| if kind == switched { case.input() } else { Bit::TRUE };
    let mut graph = Graph { places: Vec::new(), nodes: Vec::new(), edges: Vec::new() };
    for node in 0..rows * columns {
        let (row, column) = (node / columns, node % columns);
        graph.places.push(Place::cell(row as usize, column as usize));
        graph.nodes.push(bit(Switched::Nodes));
        for (step, fits) in [(1, column + 1 < columns), (columns, row + 1 < rows)] {
            graph.edges.extend(fits.then(|| (node, node + step, bit(Switched::Edges))));
        }
    }
    case.model.graphs.push(graph);
    case.model.answer = case.inputs.clone();
    case
}

/// Graphs too large for brute force, where walls are long and pockets lie within pockets.
#[test]
fn known_counts() {
    let cases = [
        (4, 4, Switched::Nodes, Some(Node::Connected(GRAPH)), 11_507),
        (3, 3, Switched::Edges, Some(Node::Connected(GRAPH)), 431),
        (5, 5, Switched::Edges, Some(Node::Loop(GRAPH)), 9_349),
        (3, 4, Switched::Edges, Some(Node::Acyclic(GRAPH)), 85_818),
        (3, 4, Switched::Edges, None, 27_780),
    ];
    for (rows, columns, switched, node, expected) in cases {
        let mut case = grid(rows, columns, switched);
        match node.map(|node| case.model.node(node)) {
            Some(bit) => case.clause(&[bit]),
            None => case.demand(Demand::Partition(GRAPH)),
        }
        let budget = Budget::default();
        let mut search = Search::new(&case.model, &Options { explaining: false }, &budget).unwrap();
        let mut count = 0;
        let visit = &mut |_: &dyn Fn(Bit) -> bool| {
            count += 1;
            true
        };
        search.enumerate(&[], &budget, visit).unwrap();
        assert_eq!(count, expected, "{rows} x {columns}");
    }
}

/// What is learnt from assumptions that fail must not cost any solution found before.
#[test]
fn learning_keeps_solutions() {
    let statements = [
        (Switched::Nodes, Node::Connected(GRAPH)),
        (Switched::Edges, Node::Connected(GRAPH)),
        (Switched::Edges, Node::Loop(GRAPH)),
        (Switched::Nodes, Node::Together(GRAPH, 0, 55)),
    ];
    for (switched, node) in statements {
        let mut case = grid(7, 8, switched);
        let bit = case.model.node(node);
        case.clause(&[bit]);
        let (model, budget) = (&case.model, Budget::default());
        let new = || Search::new(model, &Options { explaining: false }, &budget).unwrap();
        let mut veteran = new();
        for _ in 0..150 {
            let mut assumed: Vec<Bit> =
                case.inputs.iter().map(|bit| bit.negated_if(case.random.bool())).collect();
            case.random.shuffle(&mut assumed);
            assumed.truncate(case.random.usize(..assumed.len() * 2 / 3));
            let mut novice = new();
            let outcomes = [&mut novice, &mut veteran].map(|search| {
                let outcome = search.solve(&assumed, &budget, None).unwrap();
                assert!(
                    outcome != Outcome::Satisfied
                        || model.evaluate(|bit| search.value(bit)).is_solution()
                );
                outcome
            });
            assert_eq!(outcomes[0], outcomes[1]);
        }
    }
}

/// On so many nodes the search of the graph skips turns, and must still have the last word.
#[test]
fn a_rationed_search_misses_nothing() {
    let mut case = grid(13, 13, Switched::Nodes);
    let joined = Vec::from_iter((1..169).map(|to| case.model.node(Node::Together(GRAPH, 0, to))));
    let tied = Vec::from_iter(joined.iter().map(|_| case.input()));
    for (&joined, &input) in joined.iter().zip(&tied) {
        case.clause(&[!joined, input]);
        case.clause(&[joined, !input]);
    }
    let (model, budget) = (&case.model, Budget::default());
    let mut search = Search::new(model, &Options { explaining: false }, &budget).unwrap();
    let mut solved = 0;
    for _ in 0..60 {
        let far = |_| tied[case.random.usize(..tied.len())].negated_if(case.random.u8(..3) == 0);
        let assumed = Vec::from_iter((0..12).map(far));
        if search.solve(&assumed, &budget, None).unwrap() == Outcome::Satisfied {
            assert!(model.evaluate(|bit| search.value(bit)).is_solution());
            solved += 1;
        }
    }
    assert!(solved > 40, "{solved}");
}
