//! Proposes clues together with a solution that obeys them.
//!
//! A proposal starts from wishes, in falling order of importance. Wherever some clash, the least
//! important gives way.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Symmetry;
use super::dice::Dice;
use crate::board::{Board, Clue, Place};
use crate::budget::{Budget, Stop};
use crate::ground::{OpenClue, OpenModel};
use crate::lower::search::{Outcome, Search};
use crate::model::{Bit, Node};
use crate::program::Program;
use crate::tools::unknown::{Question, Unknown, unknowns};

const CONFLICTS: Option<u64> = Some(400);

/// Which inputs of the open model hold, by node.
#[derive(Clone)]
pub struct Proposal(Vec<bool>);

impl Proposal {
    pub fn holds(&self, bit: Bit) -> bool {
        self.0[bit.node()] != bit.is_negated()
    }
}

pub struct Proposer<'a> {
    pub open: &'a OpenModel,
    search: Search<'a>,
    pub unknowns: Vec<Unknown>,
    /// Each place where a clue decides whether a layer lies there.
    walls: FxHashSet<Place>,
    budget: &'a Budget,
}

impl<'a> Proposer<'a> {
    pub fn new(
        open: &'a OpenModel,
        program: &Program,
        budget: &'a Budget,
    ) -> Result<Proposer<'a>, Stop> {
        let layers = open.layouts.iter().zip(&open.presence);
        let places = layers.flat_map(|(layout, presence)| layout.places.iter().zip(presence));
        let walls = places
            .filter(|(_, bit)| bit.as_constant().is_none())
            .map(|(&place, _)| place)
            .collect();
        let search = Search::new(&open.model, &Default::default(), budget)?;
        Ok(Proposer {
            open,
            search,
            unknowns: unknowns(program, &open.layouts, &open.model),
            walls,
            budget,
        })
    }

    pub fn keep(&mut self, symmetry: Symmetry, board: &Board) -> Result<(), Stop> {
        let blanks =
            FxHashMap::from_iter(self.open.clues.iter().map(|clue| (clue.place, clue.blank)));
        for clue in &self.open.clues {
            for image in
                symmetry.orbit(clue.place, board).iter().filter_map(|image| blanks.get(image))
            {
                self.search.add_clause(&[clue.blank, !*image])?;
            }
        }
        Ok(())
    }

    pub fn clues(&self, proposal: &Proposal) -> FxHashMap<Place, Clue> {
        let decode = |clue: &OpenClue| Some((clue.place, clue.decode(&|bit| proposal.holds(bit))?));
        self.open.clues.iter().filter_map(decode).collect()
    }

    /// A random solution, with as many clues as it allows. Of the yes/no values wished for,
    /// `density` in a hundred are yes.
    pub fn draw(&mut self, density: usize, dice: &mut Dice) -> Result<Option<Proposal>, Stop> {
        let wishes = self.random_wishes(&|_| true, density, dice);
        let Some(drawn) = self.grant(&[], wishes, dice)? else { return Ok(None) };
        self.furnish(&drawn, &|_| true, dice)
    }

    /// Draws the solution and the clues afresh within `radius` half cells of a place. The rest
    /// stays as far as it can.
    pub fn redraw(
        &mut self,
        old: &Proposal,
        centre: Place,
        radius: i32,
        density: usize,
        dice: &mut Dice,
    ) -> Result<Option<Proposal>, Stop> {
        let is_near =
            |place: Place| (place.y - centre.y).abs() + (place.x - centre.x).abs() <= radius;
        let mut wishes = self.random_wishes(&is_near, density, dice);
        let mut kept = self.solution_bits(old, &|place| !is_near(place));
        kept.extend(
            self.open
                .clues
                .iter()
                .filter(|clue| !is_near(clue.place))
                .map(|clue| (clue.place, form_bit(clue, old))),
        );
        // What lies furthest away is the last to give way.
        kept.sort_by_key(|(place, _)| -(place.y - centre.y).abs() - (place.x - centre.x).abs());
        let kept = kept.into_iter().map(|(_, bit)| bit);
        let insisted = wishes.len().min(1 + dice.below(2));
        wishes.splice(insisted..insisted, kept);
        let Some(drawn) = self.grant(&[], wishes, dice)? else { return Ok(None) };
        self.furnish(&drawn, &is_near, dice)
    }

    /// Keeps the solution and the walls, and gives as many clues as they allow: new ones where
    /// `is_free`, and elsewhere the same kinds as before if they fit.
    fn furnish(
        &mut self,
        drawn: &Proposal,
        is_free: &dyn Fn(Place) -> bool,
        dice: &mut Dice,
    ) -> Result<Option<Proposal>, Stop> {
        let demands: Vec<_> =
            self.solution_bits(drawn, &|_| true).into_iter().map(|(_, bit)| bit).collect();
        let (mut wishes, mut details) = (Vec::new(), Vec::new());
        let (free, fixed): (Vec<_>, Vec<_>) =
            self.open.clues.iter().partition(|clue| is_free(clue.place));
        for clue in fixed.into_iter().chain(dice.shuffled(free)) {
            let has_fields = clue.forms.iter().any(|form| !form.fields.is_empty());
            if !self.walls.contains(&clue.place) {
                let kept = form_bit(clue, drawn);
                wishes.push(if is_free(clue.place) || kept == clue.blank {
                    !clue.blank
                } else {
                    kept
                });
            }
            for form in &clue.forms {
                details.extend((has_fields && form.fields.is_empty()).then_some(!form.chosen));
                if !is_free(clue.place) {
                    continue;
                }
                // Where the solution leaves a choice, it shouldn't always fall the same way.
                self.search.prefer(form.chosen.negated_if(dice.percent(50)));
                for slot in form.fields.iter().flat_map(|field| &field.slots) {
                    slot.iter()
                        .for_each(|&(bit, _)| self.search.prefer(bit.negated_if(dice.percent(70))));
                }
            }
        }
        wishes.extend(details);
        let Some(furnished) = self.grant(&demands, wishes, dice)? else { return Ok(None) };
        self.fill_optional_fields(furnished, demands, dice)
    }

    fn fill_optional_fields(
        &mut self,
        proposal: Proposal,
        mut demands: Vec<Bit>,
        dice: &mut Dice,
    ) -> Result<Option<Proposal>, Stop> {
        let forms = self
            .open
            .clues
            .iter()
            .flat_map(|clue| &clue.forms)
            .filter(|form| proposal.holds(form.chosen));
        let wishes: Vec<_> = forms.flat_map(|form| &form.fields).map(|field| field.given).collect();
        if wishes.iter().all(|&given| proposal.holds(given)) {
            return Ok(Some(proposal));
        }
        demands.extend(self.open.clues.iter().map(|clue| form_bit(clue, &proposal)));
        Ok(self.grant(&demands, wishes, dice)?.or(Some(proposal)))
    }

    /// The bits that fix a proposal's solution and its walls, at the places that are wanted.
    fn solution_bits(
        &self,
        proposal: &Proposal,
        is_wanted: &dyn Fn(Place) -> bool,
    ) -> Vec<(Place, Bit)> {
        let walls = self
            .open
            .clues
            .iter()
            .filter(|clue| self.walls.contains(&clue.place) && is_wanted(clue.place));
        let mut bits: Vec<_> = walls
            .map(|clue| (clue.place, clue.blank.negated_if(!proposal.holds(clue.blank))))
            .collect();
        for unknown in &self.unknowns {
            let options = if matches!(unknown.question, Question::Part { .. }) {
                &unknown.options[..1]
            } else {
                &unknown.options[..]
            };
            let Some(&(bit, _)) = options.iter().find(|(bit, _)| proposal.holds(*bit)) else {
                continue;
            };
            let places = unknown.question.places();
            if places.iter().all(|&place| is_wanted(place)) {
                bits.push((places.first().copied().unwrap_or(Place::cell(0, 0)), bit));
            }
        }
        bits
    }

    fn random_wishes(
        &mut self,
        is_free: &dyn Fn(Place) -> bool,
        density: usize,
        dice: &mut Dice,
    ) -> Vec<Bit> {
        let walls = self
            .open
            .clues
            .iter()
            .filter(|clue| self.walls.contains(&clue.place) && is_free(clue.place));
        let mut wishes: Vec<_> =
            walls.map(|clue| clue.blank.negated_if(dice.percent(22))).collect();
        let mut parts = Vec::new();
        for unknown in self
            .unknowns
            .iter()
            .filter(|unknown| unknown.question.places().into_iter().any(is_free))
        {
            match (&unknown.question, &unknown.options[..]) {
                (Question::Part { cells, .. }, [(placed, _), _]) => {
                    parts.push((cells.len().abs_diff(4) + dice.below(8), *placed))
                }
                (_, [(yes, _), (no, _)]) => {
                    wishes.push(if dice.percent(density) { *yes } else { *no })
                }
                // Most wishes for one of many values would clash, so the rest are only preferred.
                (_, options) => match dice.pick(options) {
                    Some(&(bit, _)) if options.len() < 6 || dice.below(options.len()) < 3 => {
                        wishes.push(bit)
                    }
                    Some(&(bit, _)) => self.search.prefer(bit),
                    None => {}
                },
            }
        }
        let mut parts = dice.shuffled(parts);
        parts.sort_by_key(|&(oddness, _)| oddness);
        wishes.extend(parts.iter().take(self.open.clues.len().max(16)).map(|&(_, placed)| placed));
        dice.shuffled(wishes)
    }

    /// Meets the demands, and as many of the wishes as it can.
    pub fn grant(
        &mut self,
        demands: &[Bit],
        mut wishes: Vec<Bit>,
        dice: &mut Dice,
    ) -> Result<Option<Proposal>, Stop> {
        // Those that the demands settle at a glance would each cost a search of their own.
        let Some(settled) = self.search.implied(demands)? else { return Ok(None) };
        let settled = FxHashSet::from_iter(settled.into_iter().map(Bit::node));
        wishes.retain(|wish| !settled.contains(&wish.node()));
        loop {
            let conflicts = if wishes.is_empty() {
                CONFLICTS.map(|conflicts| 20 * conflicts)
            } else {
                CONFLICTS
            };
            match self.search.solve(&[demands, &wishes].concat(), self.budget, conflicts)? {
                Outcome::Satisfied => break,
                Outcome::Undecided if wishes.is_empty() => return Ok(None),
                Outcome::Undecided => wishes.retain(|_| dice.percent(60)),
                Outcome::Unsatisfiable => {
                    let core = self.search.core();
                    let Some(least) = wishes.iter().rposition(|wish| core.contains(wish)) else {
                        return Ok(None);
                    };
                    wishes.remove(least);
                }
            }
        }
        let nodes = self.open.model.nodes.iter().enumerate();
        let holds = |(index, node): (usize, &Node)| {
            index == 0 || (*node == Node::Input && self.search.value(Bit::of_node(index)))
        };
        Ok(Some(Proposal(nodes.map(holds).collect())))
    }
}

/// The input that says which pattern a place's clue follows in a proposal, or that it has none.
fn form_bit(clue: &OpenClue, proposal: &Proposal) -> Bit {
    clue.forms
        .iter()
        .map(|form| form.chosen)
        .find(|&chosen| proposal.holds(chosen))
        .unwrap_or(clue.blank)
}
