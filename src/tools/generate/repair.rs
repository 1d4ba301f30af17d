//! Changes regions that leave the rules no solution, until they leave one.
//!
//! Each instance of a rule has a selector. An unsatisfiable core of them shows where the regions are
//! at fault, and how many instances must go before there is a solution shows how badly.

use puz_base::budget::Stop;
use puz_language::board::{Board, Place};
use puz_solver::ground::ground_rules_apart;
use puz_solver::lower::search::{Options, Outcome, Search};
use puz_solver::model::{Cause, OriginId};

use super::regions;
use super::uniqueness::unless_invalid;
use super::workshop::Workshop;

const CONFLICTS: Option<u64> = Some(300);

impl Workshop<'_> {
    pub fn repair(&mut self, mut board: Board) -> Result<Option<Board>, Stop> {
        let Some(mut clashes) = self.clashes(&board, usize::MAX)? else { return Ok(None) };
        let (mut faults, mut stalled) = (self.blank.faults(&board, self.budget), 0);
        while !clashes.is_empty() {
            stalled += 1;
            if stalled > 8 * self.blank.cells.len() {
                return Ok(None);
            }
            let clash = &clashes[self.random.below(clashes.len())];
            let centre = self.pick_place(clash);
            let kept = self.blank.kept_regions.len();
            let Some(changed) = regions::change(&board, kept, centre, false, &mut self.random)
            else {
                continue;
            };
            let mut next = board.clone();
            next.set_regions(changed);
            let judged = self.blank.faults(&next, self.budget);
            if judged.firm > 0 || judged.soft > faults.soft && self.plan.fussiness() > 0 {
                continue;
            }
            if let Some(found) = self.clashes(&next, clashes.len())? {
                stalled *= usize::from(found.len() == clashes.len());
                (board, clashes, faults) = (next, found, judged);
            }
        }
        Ok(self.refresh(&mut board)?.then_some(board))
    }

    /// The places of each core that had to be broken. Nothing if there are more than `most`.
    fn clashes(&mut self, board: &Board, most: usize) -> Result<Option<Vec<Vec<Place>>>, Stop> {
        let (sketched, budget) = (&mut self.plan.sketched, self.budget);
        sketched.board.clone_from(board);
        let model = sketched.refresh(budget).and_then(|()| ground_rules_apart(sketched, budget));
        let Some(model) = unless_invalid(model)? else { return Ok(None) };
        let mut search = Search::new(&model, &Options { explaining: true }, budget)?;
        let mut selectors = Vec::new();
        for (origin, id) in model.origins.iter().zip((0..).map(OriginId)) {
            match origin.cause {
                Cause::Rule { .. } if names_region(board, &origin.flat_places()) => {
                    selectors.push(search.selector(id))
                }
                Cause::Rule { rule, .. }
                    if sketched
                        .program
                        .find_inside(
                            &sketched.program.rules[rule.index()].condition,
                            super::relax::is_region,
                        )
                        .is_some() =>
                {
                    selectors.insert(0, search.selector(id))
                }
                _ => search.add_clause(&[search.selector(id)])?,
            }
        }
        let mut clashes = Vec::new();
        while clashes.len() <= most {
            match search.solve(&selectors, budget, CONFLICTS)? {
                Outcome::Satisfied => return Ok(Some(clashes)),
                Outcome::Undecided => {
                    clashes.extend([Vec::new(), Vec::new()]);
                    return Ok((clashes.len() <= most).then_some(clashes));
                }
                Outcome::Unsatisfiable => {}
            }
            let core = search.core();
            let Some(last) = core.last() else { return Ok(None) };
            selectors.retain(|selector| selector != last);
            let origins = core.iter().rev().take(4).filter_map(|&it| search.origin_of(it));
            clashes.push(origins.flat_map(|id| model.origins[id.index()].flat_places()).collect());
        }
        Ok(None)
    }
}

fn names_region(board: &Board, places: &[Place]) -> bool {
    let region = places.first().and_then(|&cell| board.region_at(cell));
    region.is_some_and(|region| {
        places.len() >= region.len() && region.places().eq(places[..region.len()].iter().copied())
    })
}
