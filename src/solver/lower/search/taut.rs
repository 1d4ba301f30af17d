//! Keeps a search for two solutions to the taut ones of some `Routes`, which is a form of dominance
//! breaking.
//!
//! Narrow U-turns and corners take a clause each. A wide U-turn takes a small automaton along its
//! top.

use puz_base::budget::Stop;
use puz_engine::search::Lit;
use rustc_hash::FxHashMap;

use super::Search;
use crate::lower::routes::Routes;
use crate::model::Bit;

/// The conflicts that are spent on looking for lines that fill the board.
const FILLING_CONFLICTS: u64 = 3_000;

impl Search<'_> {
    pub fn keep_taut(&mut self, routes: &Routes) -> Result<(), Stop> {
        routes.taut_clauses().iter().try_for_each(|clause| self.add_clause(clause))?;
        let lowering = &mut self.lowering;
        let weights: FxHashMap<Bit, f32> = routes.weights().collect();
        let mut focus = Vec::from_iter(routes.weights().map(|it| (lowering.input(it.0), it.1)));
        let weight = |edges: &[Bit]| {
            edges.iter().filter_map(|it| weights.get(it)).copied().reduce(f32::min).unwrap_or(1.0)
        };
        // With a literal for each corner, one learnt clause can speak of a whole nest of them.
        for corners in routes.nested_corners() {
            let [outer, inner] =
                corners.map(|edges| !lowering.any_shared(&edges.map(|bit| !lowering.input(bit))));
            lowering.solver.add_clause(&[!outer, inner]);
            focus.extend([outer, inner].into_iter().zip(corners.map(|edges| weight(&edges))));
        }
        let mut used: FxHashMap<Vec<Bit>, Lit> = FxHashMap::default();
        let mut all_used = Vec::new();
        for edges in routes.free_nodes() {
            let lits: Vec<Lit> = edges.iter().map(|&bit| lowering.input(bit)).collect();
            let any = lowering.any_shared(&lits);
            focus.push((any, weight(&edges)));
            all_used.push(any);
            used.insert(edges, any);
        }
        // A square is open if a line has come up a first leg and run along the tops to it, over
        // nodes that are empty. It may not come down again, as it could have run along those.
        let caps = routes.caps();
        let open: Vec<Lit> = caps.iter().map(|_| lowering.solver.fresh()).collect();
        let mut ways_in: Vec<Vec<Lit>> = vec![Vec::new(); caps.len()];
        for (cap, &is_open) in caps.iter().zip(&open) {
            let [up, top, down] =
                [cap.legs[0], cap.top, cap.legs[1]].map(|bit| lowering.input(bit));
            focus.push((is_open, weight(&[cap.top])));
            lowering.solver.add_clause(&[!up, !top, is_open]);
            lowering.solver.add_clause(&[!is_open, top]);
            lowering.solver.add_clause(&[!is_open, !down]);
            if let Some(next) = cap.next {
                let (is_used, next_top) = (used[&cap.under[..]], lowering.input(caps[next].top));
                lowering.solver.add_clause(&[!is_open, is_used, !next_top, open[next]]);
                lowering.solver.add_clause(&[!open[next], down, !is_used]);
                ways_in[next].push(is_open);
            }
            lowering.check_size()?;
        }
        for ((cap, is_open), ways) in caps.iter().zip(open).zip(ways_in) {
            let up = lowering.input(cap.legs[0]);
            lowering.solver.add_clause_from(ways.into_iter().chain([!is_open, up]));
        }
        // Setters' lines nearly always fill the board, and such a solution is far quicker to find.
        // Its values stay as the saved phases, so the search that follows starts from it.
        let is_full = lowering.solver.fresh();
        all_used.into_iter().for_each(|used| lowering.solver.add_clause(&[!is_full, used]));
        lowering.solver.solve(&[is_full], &lowering.budget, Some(FILLING_CONFLICTS))?;
        lowering.solver.add_clause(&[!is_full]);
        lowering.solver.expect_proof(&focus);
        Ok(())
    }
}
