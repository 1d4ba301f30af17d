//! The clues and marks that a draft could do without, and a solver that can switch them off.
//!
//! The rules are grounded once with a switch for each clue, and the draft's solution is excluded.
//! Each selection of clues is then a set of assumptions, and what the solver learns about one serves
//! the next.

use puz_base::budget::{Budget, Stop};
use puz_base::source::Failure;
use puz_language::board::{Board, Clue, Mark, Place, Value};
use puz_language::program::{LayerId, PlaceKind, Role};
use puz_solver::ground::{Choices, OpenModel, Opening, ground_open};
use puz_solver::lower::search::{Outcome, Search};
use puz_solver::model::Bit;
use rustc_hash::FxHashMap;

use super::uniqueness::{Answers, CONFLICTS};
use super::workshop::{Draft, Workshop, obeys};
use super::{marks, pieces};
use crate::unknown::unknowns;

/// With fewer clues to switch, the larger model costs more than it saves.
const FEWEST_SWITCHES: usize = 8;

enum Item {
    /// The clue, and the weaker ones that could stand for it. No clue at all is the weakest.
    Clue(Place, Vec<Option<Clue>>),
    Mark(Mark),
    Carried(Place, Value),
}

/// For each item, how far it is weakened. 0 is not at all.
#[derive(Clone, PartialEq, Eq)]
pub struct Selection(Vec<usize>);

/// Some items, and how far each is to be weakened.
type Step = Vec<(usize, usize)>;

impl Selection {
    pub fn with(&self, step: &Step) -> Selection {
        let mut next = self.clone();
        step.iter().for_each(|&(item, level)| next.0[item] = level);
        next
    }
}

pub struct Stock {
    /// The draft without the marks that are items.
    base: Draft,
    items: Vec<Item>,
    /// The items that go together, for the sake of a symmetry.
    pub groups: Vec<Vec<usize>>,
    tiling: Option<LayerId>,
}

impl Stock {
    /// What a `thinned` board has too is left alone.
    pub fn new(
        mut base: Draft,
        thinned: Option<&Board>,
        workshop: &mut Workshop,
    ) -> Result<Stock, Stop> {
        let (blank, symmetry) = (workshop.blank, workshop.request.symmetry);
        let (kept, tiling) = (&blank.puzzle.board, blank.pieces.filter(|_| blank.carries));
        let (mut items, mut groups) = (Vec::new(), Vec::new());
        let orbits = base.board.clues.keys().map(|&place| symmetry.orbit(place, &base.board));
        let mut orbits = Vec::from_iter(orbits);
        orbits.sort_unstable();
        orbits.dedup();
        for orbit in orbits {
            let clues = Vec::from_iter(
                orbit.iter().filter_map(|&it| Some((it, base.board.clues.get(&it)?))),
            );
            let is_old = |(place, clue): &(Place, &Clue)| {
                thinned.and_then(|it| it.clues.get(place)).is_some_and(|it| it.reads_as(clue))
            };
            if clues.iter().all(is_old) || orbit.iter().any(|place| kept.clues.contains_key(place))
            {
                continue;
            }
            let mut holds = |change: &dyn Fn(&mut Board)| {
                let mut draft = base.clone();
                change(&mut draft.board);
                Ok::<_, Stop>(
                    workshop.carry_over(&mut draft)?
                        && obeys(&blank.about_clues, &draft, workshop.budget)?,
                )
            };
            let may_go = holds(&|board| orbit.iter().for_each(|it| _ = board.clues.remove(it)))?;
            let first = items.len();
            for (place, clue) in clues {
                let mut forms = vec![Some(clue.clone())];
                for weaker in blank.weaker_clues(place, clue) {
                    forms.extend(
                        holds(&|board| _ = board.clues.insert(place, weaker.clone()))?
                            .then_some(Some(weaker)),
                    );
                }
                forms.extend(may_go.then_some(None));
                items.extend((forms.len() > 1).then_some(Item::Clue(place, forms)));
            }
            groups.extend((first < items.len()).then(|| Vec::from_iter(first..items.len())));
        }
        let first = items.len();
        if !workshop.plan.lays_marks && !marks::cover_the_board(&base.board) {
            let is_new = |mark: &mut Mark| {
                thinned.is_none_or(|it| {
                    it.marks
                        .iter()
                        .all(|it| (it.kind, &it.arguments) != (mark.kind, &mark.arguments))
                })
            };
            items.extend(base.board.marks.extract_if(kept.marks.len().., is_new).map(Item::Mark));
        }
        let carried = tiling.into_iter().flat_map(|layer| pieces::carried(&base.solution, layer));
        items.extend(carried.map(|(cell, value)| Item::Carried(cell, value)));
        groups.extend((first..items.len()).map(|item| vec![item]));
        Ok(Stock { base, items, groups, tiling })
    }

    pub fn everything(&self) -> Selection {
        Selection(vec![0; self.items.len()])
    }

    pub fn draft(&self, selection: &Selection) -> Draft {
        let (mut draft, mut carried) = (self.base.clone(), Vec::new());
        for (item, &level) in self.items.iter().zip(&selection.0) {
            match (item, level) {
                (Item::Clue(place, forms), 1..) => match &forms[level] {
                    Some(weaker) => _ = draft.board.clues.insert(*place, weaker.clone()),
                    None => _ = draft.board.clues.remove(place),
                },
                (Item::Mark(mark), 0) => draft.board.marks.push(mark.clone()),
                (Item::Carried(cell, value), 0) => carried.push((*cell, value.clone())),
                _ => {}
            }
        }
        self.tiling.into_iter().for_each(|layer| pieces::set_carried(&mut draft, layer, &carried));
        draft
    }

    /// Whether the solution and the conventions hold with a selection.
    pub fn is_sound(&self, selection: &Selection, workshop: &mut Workshop) -> Result<bool, Stop> {
        let (mut draft, blank) = (self.draft(selection), workshop.blank);
        let program =
            if blank.marks.is_empty() { &blank.about_clues } else { &blank.puzzle.program };
        let is_laid_alike = |draft: &Draft| {
            draft
                .board
                .layers
                .iter()
                .zip(&self.base.board.layers)
                .all(|(one, other)| one.places == other.places)
        };
        Ok(workshop.carry_over(&mut draft)?
            && is_laid_alike(&draft)
            && obeys(program, &draft, workshop.budget)?)
    }

    /// The ways to weaken a group: all at once, and then each member. Each has the boldest first.
    pub fn steps_down(&self, group: usize, selection: &Selection) -> Vec<Vec<Step>> {
        let members = self.groups[group].iter().copied();
        let weaker = |item: usize| match &self.items[item] {
            Item::Clue(_, forms) => {
                let levels =
                    (selection.0[item] + 1..forms.len()).rev().filter(|&it| forms[it].is_some());
                levels.map(|level| vec![(item, level)]).collect()
            }
            _ => Vec::new(),
        };
        self.removal(group).map(|step| vec![step]).into_iter().chain(members.map(weaker)).collect()
    }

    pub fn removal(&self, group: usize) -> Option<Step> {
        self.groups[group].iter().map(|&item| Some((item, self.absence(item)?))).collect()
    }

    fn absence(&self, item: usize) -> Option<usize> {
        match &self.items[item] {
            Item::Clue(_, forms) => forms.iter().position(Option::is_none),
            _ => Some(1),
        }
    }

    pub fn is_gone(&self, group: usize, selection: &Selection) -> bool {
        self.groups[group].iter().all(|&item| self.absence(item) == Some(selection.0[item]))
    }

    pub fn is_clue(&self, group: usize) -> bool {
        !matches!(self.items[self.groups[group][0]], Item::Mark(_))
    }

    pub fn weakened(&self, selection: &Selection) -> Vec<usize> {
        let is_weakened = |group: &usize| self.groups[*group].iter().any(|&it| selection.0[it] > 0);
        (0..self.groups.len()).filter(is_weakened).collect()
    }

    pub fn restore(&self, group: usize, selection: &mut Selection) {
        self.groups[group].iter().for_each(|&item| selection.0[item] = 0);
    }

    pub fn places(&self, group: usize) -> impl Iterator<Item = Place> {
        self.groups[group].iter().flat_map(|&item| match &self.items[item] {
            Item::Clue(place, _) | Item::Carried(place, _) => vec![*place],
            Item::Mark(mark) => marks::places(mark).collect(),
        })
    }

    /// How far a group is from a place. A clue outside the board is on every cell of its line.
    pub fn reach(&self, group: usize, to: Place) -> Option<i32> {
        let board = &self.base.board;
        let seen = |place: Place| {
            if place.kind == PlaceKind::Side { board.seen_from(place) } else { vec![place] }
        };
        self.places(group).flat_map(seen).map(|place| board.distance(place, to)).min()
    }

    /// The rules with a switch for each clue, if that is worth it.
    pub fn model(&self, workshop: &Workshop) -> Option<Result<OpenModel, Failure>> {
        let forms = FxHashMap::from_iter(self.items.iter().filter_map(|item| match item {
            Item::Clue(place, forms) => Some((*place, forms)),
            _ => None,
        }));
        let mut program = workshop.blank.puzzle.program.clone();
        // Where two genres read one token, a switch would stand for only one of its readings.
        let is_of_one_genre = program
            .clue_patterns
            .iter()
            .all(|it| it.span.file == program.clue_patterns[0].span.file);
        if forms.len() < FEWEST_SWITCHES || !is_of_one_genre {
            return None;
        }
        program.rules.retain(|rule| matches!(rule.role, Role::Rule | Role::Lemma));
        let board = self.draft(&self.everything()).board;
        let choices = |place, _| {
            let fixed = vec![board.clues.get(&place).cloned()];
            let forms = forms.get(&place).copied().unwrap_or(&fixed);
            Choices {
                may_be_blank: forms.iter().any(Option::is_none),
                patterns: Vec::new(),
                clues: forms.iter().flatten().cloned().collect(),
            }
        };
        let opening =
            Opening { choices: &choices, keeps_layouts: true, optimises: true, ..Opening::ANY };
        Some(ground_open(&program, &board, &opening, workshop.budget))
    }

    pub fn switches<'m>(
        &self,
        open: &'m OpenModel,
        workshop: &Workshop,
    ) -> Result<Option<Switches<'m>>, Stop> {
        let sites = FxHashMap::from_iter(open.clues.iter().map(|site| (site.place, site)));
        let bits = self.items.iter().map(|item| match item {
            Item::Clue(place, _) if let Some(site) = sites.get(place) => {
                site.forms.iter().map(|it| it.chosen).chain([site.blank]).collect()
            }
            _ => vec![Bit::TRUE],
        });
        let bits: Vec<Vec<Bit>> = bits.collect();
        let mut search = Search::new(&open.model, &Default::default(), workshop.budget)?;
        let Draft { board, solution } = &self.base;
        let unknowns = unknowns(&workshop.blank.puzzle.program, &open.layouts, &open.model);
        let answers = Answers::new(board, &board.layers, solution);
        let meant = unknowns.iter().filter_map(|it| answers.to(it));
        let assumptions = Vec::from_iter(bits.iter().map(|it| it[0]).chain(meant));
        if search.solve(&assumptions, workshop.budget, CONFLICTS)? != Outcome::Satisfied {
            return Ok(None);
        }
        search.exclude_answer();
        Ok(Some(Switches { search, bits }))
    }
}

pub struct Switches<'m> {
    search: Search<'m>,
    /// For each item, the input that weakens it so far. A mark has none, and is always there.
    bits: Vec<Vec<Bit>>,
}

impl Switches<'_> {
    /// Whether there is no other solution, or nothing if the selection can't be switched on.
    pub fn is_unique(
        &mut self,
        selection: &Selection,
        budget: &Budget,
    ) -> Result<Option<bool>, Stop> {
        let assumptions =
            self.bits.iter().zip(&selection.0).map(|(bits, &level)| bits.get(level).copied());
        let Some(assumptions) = assumptions.collect::<Option<Vec<_>>>() else { return Ok(None) };
        Ok(Some(self.search.solve(&assumptions, budget, CONFLICTS)? == Outcome::Unsatisfiable))
    }
}
