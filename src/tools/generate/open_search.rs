//! Tells whether drafts have one solution, with one search for them all.
//!
//! The rules are grounded once with every clue open, so a draft is only a set of assumptions, and
//! what the search learns about one serves the next. That pays only where the open model is not much
//! larger than a draft's own.

use puz_base::budget::{Budget, Stop};
use puz_language::program::{FieldContent, LayerContent, PatternPart, Program, Role};
use puz_solver::ground::{OpenModel, Opening, ground_open};
use puz_solver::lower::search::{Outcome, Search};
use puz_solver::model::{Bit, Model};

use super::blank::Blank;
use super::uniqueness::{Answers, CONFLICTS, unless_invalid};
use super::workshop::Draft;
use crate::unknown::{Unknown, unknowns};

/// So many times a draft's own model may the open one be.
const MOST_GROWTH: usize = 12;

pub struct OpenSearch<'m> {
    open: &'m OpenModel,
    search: Search<'m>,
    unknowns: Vec<Unknown>,
}

/// The open model, if drafts differ only in clues that have few forms.
pub fn model(blank: &Blank, budget: &Budget) -> Result<Option<OpenModel>, Stop> {
    let mut program = blank.puzzle.program.clone();
    let is_tiling = |content: &LayerContent| matches!(content, LayerContent::Tiling { .. });
    if blank.has_regions
        || !blank.marks.is_empty()
        || program.layers.iter().any(|layer| is_tiling(&layer.content))
        || !has_few_forms(&program)
    {
        return Ok(None);
    }
    program.rules.retain(|rule| matches!(rule.role, Role::Rule | Role::Lemma));
    let opening = Opening { optimises: true, ..Opening::ANY };
    let open = unless_invalid(ground_open(&program, &blank.puzzle.board, &opening, budget))?;
    // Groups are quick to search only when their sizes are known before the search.
    Ok(open.filter(|open| open.model.measures.is_empty()))
}

fn has_few_forms(program: &Program) -> bool {
    let is_small = |part: &PatternPart| match part {
        PatternPart::Field { holds, .. } => {
            matches!(holds, FieldContent::Arrow | FieldContent::OneOf(_))
        }
        _ => true,
    };
    // Where two genres read one token, an open clue would stand for only one of its readings.
    let patterns = &program.clue_patterns;
    patterns.iter().all(|it| it.span.file == patterns[0].span.file && it.parts.iter().all(is_small))
}

fn size(model: &Model) -> usize {
    model.nodes.len() + model.constraints.len()
}

impl<'m> OpenSearch<'m> {
    /// Nothing if the model is much larger than that of a typical draft.
    pub fn new(
        open: &'m OpenModel,
        typical: &Model,
        program: &Program,
        budget: &Budget,
    ) -> Result<Option<OpenSearch<'m>>, Stop> {
        if size(&open.model) > MOST_GROWTH * size(typical) {
            return Ok(None);
        }
        let search = Search::new(&open.model, &Default::default(), budget)?;
        Ok(Some(OpenSearch {
            open,
            search,
            unknowns: unknowns(program, &open.layouts, &open.model),
        }))
    }

    /// Whether the draft has no solution but its own. Nothing if it has a clue that isn't open.
    pub fn is_unique(&mut self, draft: &Draft, budget: &Budget) -> Result<Option<bool>, Stop> {
        let Draft { board, solution } = draft;
        let sites = self.open.clues.iter().map(|site| site.pinned_to(board.clues.get(&site.place)));
        let Some(clues) = sites.collect::<Option<Vec<Vec<Bit>>>>() else { return Ok(None) };
        let answers = Answers::new(board, &board.layers, solution);
        let meant = Vec::from_iter(self.unknowns.iter().filter_map(|it| answers.to(it)));
        let outcome = self.search.solve_unlike(&meant, &clues.concat(), budget, CONFLICTS)?;
        Ok(Some(outcome == Outcome::Unsatisfiable))
    }
}

#[test]
fn agrees_with_a_search_of_each_draft() {
    use super::workshop::Workshop;

    let (budget, mut verdicts) = (Budget::default(), [0; 2]);
    let request = super::Request { size: Some((5, 5)), ..Default::default() };
    for rules in ["use shakashaka\n", "use akari\n", "use simple-loop\n", "use masyu\n"] {
        let blank = Blank::load("a.puz", rules, &puz_base::source::NoFiles, &request, &budget);
        let (blank, room) = (blank.ok().unwrap(), Default::default());
        let mut workshop = Workshop::new(&blank, &request, &room, 1, &budget);
        let open = model(&blank, &budget).unwrap().unwrap();
        let search = OpenSearch::new(&open, &open.model, &blank.puzzle.program, &budget);
        let (mut search, before) = (search.unwrap().unwrap(), verdicts);
        for _ in 0..12 {
            let Ok(draft) = workshop.first_draft().ok().unwrap() else { continue };
            let is_unique = workshop.doubt(&draft, None, 0).unwrap().is_some();
            assert_eq!(search.is_unique(&draft, &budget), Ok(Some(is_unique)), "{rules}");
            let mut bare = draft;
            bare.board.clues.retain(|_, clue| clue.fields.is_empty());
            if workshop.carry_over(&mut bare).unwrap() && workshop.is_sound(&bare).unwrap() {
                let is_unique = workshop.doubt(&bare, None, 0).unwrap().is_some();
                assert_eq!(search.is_unique(&bare, &budget), Ok(Some(is_unique)), "{rules}");
                verdicts[usize::from(is_unique)] += 1;
            }
            verdicts[usize::from(is_unique)] += 1;
        }
        assert!(verdicts != before, "{rules}");
    }
    assert!(verdicts.iter().all(|&count| count > 5), "{verdicts:?}");
}
