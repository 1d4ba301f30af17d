//! Gives a solution all the clues that it allows.
//!
//! The rules are grounded with the solution known and the clues unknown, so nearly everything folds
//! away, and what is left only says which clues fit.

use puz_base::budget::Stop;
use puz_base::ordering::Order;
use puz_base::source::Failure;
use puz_language::board::{Board, Clue, Place};
use puz_solver::ground::{Choices, OpenClue, OpenModel, Opening, ground_open};
use puz_solver::lower::search::{Outcome, Search};
use puz_solver::model::Bit;

use rustc_hash::FxHashMap;

use super::Symmetry;
use super::uniqueness::Window;
use super::wishes::{Wisher, holds};
use super::workshop::{Draft, Workshop, narrow};

/// How far beyond a change, in half cells, new clues may be needed.
const REACH: i32 = 6;

/// Which of a draft's clues are chosen afresh. The others stay, as far as they fit.
#[derive(Clone, Copy)]
pub struct Scope {
    /// Without a window, the whole board.
    pub around: Option<Window>,
    /// Whether empty places elsewhere get a clue if they can.
    pub tops_up: bool,
}

impl Scope {
    pub const EVERYWHERE: Scope = Scope { around: None, tops_up: true };
}

impl Workshop<'_> {
    /// For a small change, numbers stay about as large as they are and far places stay empty, which
    /// makes the model many times smaller.
    pub fn fit_model(&self, draft: &Draft, change: Option<Window>) -> Result<OpenModel, Failure> {
        let (blank, board) = (self.blank, &draft.board);
        let numbers =
            board.clues.values().flat_map(|clue| &clue.fields).filter_map(|it| it.1.as_number());
        let largest = change.and(numbers.max()).map_or(i64::MAX, |it| it.saturating_add(9));
        let window = change.filter(|_| self.request.symmetry == Symmetry::None);
        let choices = |place: Place, patterns| {
            let mut choices = blank.choices(place, patterns, Some(board));
            let is_far = window
                .is_some_and(|(centre, radius)| board.distance(place, centre) > radius + REACH);
            match board.clues.get(&place).map(|clue| clue.pattern) {
                None if is_far && choices.may_be_blank => choices.patterns.clear(),
                Some(own) if is_far && choices.patterns.contains(&own) && blank.walls.is_none() => {
                    choices.patterns = vec![own]
                }
                _ => {}
            }
            choices
        };
        let valueless = Opening {
            choices: &choices,
            largest: &|_| None,
            keeps_layouts: true,
            solution: Some(&draft.solution),
            ..Opening::ANY
        };
        let presence = self.presence(board, &valueless)?;
        let narrowed = |place, patterns| match (choices(place, patterns), presence.get(&place)) {
            (_, Some(false)) => Choices { may_be_blank: true, patterns: vec![], clues: vec![] },
            (choices, Some(true)) => Choices { may_be_blank: false, ..choices },
            (choices, None) => choices,
        };
        // Where the solution says which places have clues, each can afford a number of its own.
        let costly = self.plan.largest.max(presence.values().filter(|&&it| it).count() as i64);
        let opening = Opening {
            choices: &narrowed,
            largest: &|field| Some(blank.largest(field, costly).min(largest)),
            ..valueless
        };
        ground_open(&blank.about_clues, board, &opening, self.budget)
    }

    /// The places that must have a clue, and those that can't, whatever their values are. Rules that
    /// compare each two clues would otherwise be grounded for each two places.
    fn presence(
        &self,
        board: &Board,
        opening: &Opening,
    ) -> Result<FxHashMap<Place, bool>, Failure> {
        let Some(program) = &self.blank.about_presence else { return Ok(FxHashMap::default()) };
        let open = ground_open(program, board, opening, self.budget)?;
        let mut search = Search::new(&open.model, &Default::default(), self.budget)?;
        search.implied(&[])?;
        let settled = |site: &OpenClue| Some((site.place, !search.fixed(site.blank)?));
        Ok(open.clues.iter().filter_map(settled).collect())
    }
}

pub struct Fitter<'m> {
    open: &'m OpenModel,
    search: Search<'m>,
}

impl<'m> Fitter<'m> {
    pub fn new(open: &'m OpenModel, workshop: &Workshop) -> Result<Fitter<'m>, Stop> {
        let mut search = Search::new(&open.model, &Default::default(), workshop.budget)?;
        workshop.request.symmetry.impose(open, &mut search)?;
        Ok(Fitter { open, search })
    }

    /// The draft with new clues. It has the solution that the model was made for.
    pub fn fit(
        &mut self,
        old: &Draft,
        scope: Scope,
        workshop: &mut Workshop,
    ) -> Result<Option<Draft>, Stop> {
        let (open, board, random) = (self.open, &old.board, &mut workshop.random);
        let patterns = &workshop.blank.puzzle.program.clue_patterns;
        let beyond = |site: &OpenClue| {
            scope
                .around
                .map_or(0, |(centre, radius)| (board.distance(site.place, centre) - radius).max(0))
        };
        let (free, mut far): (Vec<_>, Vec<_>) =
            random.shuffled(&open.clues).into_iter().partition(|site| beyond(site) == 0);
        far.order_by_key(|site| -beyond(site));
        let (kept, empty): (Vec<_>, Vec<_>) =
            far.into_iter().partition(|site| board.clues.contains_key(&site.place));
        let kept = Vec::from_iter(
            kept.into_iter().map(|site| (site, site.inputs_of(&board.clues[&site.place]))),
        );
        let mut wisher = Wisher::new(&mut self.search, Vec::new(), workshop.budget)?;

        // A token that says nothing comes last, and then one that has no value.
        let forms = || open.clues.iter().flat_map(|site| &site.forms);
        let idle = forms().filter(|form| patterns[form.pattern].withholds());
        let taken = free.iter().chain(kept.iter().map(|it| &it.0)).map(|site| !site.blank);
        let others = empty.iter().map(|site| site.blank.negated_if(scope.tops_up));
        wisher.wish(idle.map(|form| !form.chosen).chain(taken).chain(others).collect())?;
        let mut wishes = Vec::from_iter(kept.iter().filter_map(|it| it.1.first().copied()));
        let fresh = || free.iter().chain(&empty);
        for site in fresh().filter(|site| site.forms.iter().any(|form| !form.fields.is_empty())) {
            wishes.extend(site.forms.iter().filter(|it| it.fields.is_empty()).map(|it| !it.chosen));
        }
        wisher.wish(wishes)?;
        let mut any_open = |wisher: &Wisher, bits: &mut dyn Iterator<Item = Bit>| {
            random.pick(&Vec::from_iter(bits.filter(|&bit| wisher.is_open(bit)))).copied()
        };
        let wishes = fresh()
            .filter_map(|site| any_open(&wisher, &mut site.forms.iter().map(|it| it.chosen)));
        wisher.wish(wishes.collect())?;
        let fields = || fresh().flat_map(|site| &site.forms).flat_map(|form| &form.fields);
        let mut wishes = Vec::from_iter(fields().map(|field| field.given));
        for (site, _) in &kept {
            let clue = &board.clues[&site.place];
            let fields = site.forms.iter().flat_map(|form| &form.fields);
            wishes.extend(
                fields.map(|it| it.given.negated_if(!scope.tops_up && clue.field(it.id).is_none())),
            );
        }
        wisher.wish(wishes)?;

        // Where the solution leaves a choice of values, it shouldn't always fall the same way.
        for round in 0..2 {
            let slots = fields().flat_map(|field| &field.slots);
            let mut wishes = Vec::from_iter(
                slots.filter_map(|slot| any_open(&wisher, &mut slot.iter().map(|it| it.0))),
            );
            wishes.extend(kept.iter().flat_map(|it| it.1.iter().skip(1)).filter(|_| round == 0));
            wisher.wish(wishes)?;
        }
        if wisher.finish()? != Outcome::Satisfied {
            return Ok(None);
        }
        self.decode(old, workshop)
    }

    fn decode(&self, old: &Draft, workshop: &mut Workshop) -> Result<Option<Draft>, Stop> {
        let (blank, holds) = (workshop.blank, |bit| holds(&self.search, bit));
        let mut draft = old.clone();
        draft.board.clues = self.open.decode_clues(&holds);
        for (place, clue) in &mut draft.board.clues {
            // A pattern without any of its optional fields is a wall, which has a token of its own.
            if clue.fields.is_empty() && !blank.puzzle.board.clues.contains_key(place) {
                let is_plain = |bare: &Clue| bare.fields.is_empty();
                let is_bare = blank.puzzle.program.clue_patterns[clue.pattern].is_bare();
                if let Some(bare) = blank.bare_clues(*place).find(is_plain).filter(|_| !is_bare) {
                    *clue = bare;
                }
            }
        }
        let found = self.open.model.decode(&holds).layers.into_iter();
        let layers = blank.about_clues.layers.iter().zip(&mut draft.solution.layers);
        layers
            .zip(found)
            .filter(|it| !it.0.0.in_answer)
            .for_each(|((_, helper), found)| *helper = found);
        let is_laid = workshop.refresh(&mut draft.board)?
            && narrow(&mut draft.solution, &self.open.layouts, &draft.board.layers);
        Ok(is_laid.then_some(draft))
    }
}
