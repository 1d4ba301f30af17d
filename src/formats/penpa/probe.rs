//! Asks a genre how it would draw a clue or a mark, on an empty board of the link's size.

use std::collections::BTreeMap;

use puz_base::budget::Budget;
use puz_base::source::{Failure, Sources};
use puz_language::board::{Mark, Place};
use puz_language::check;
use puz_language::eval::Evaluator;
use puz_language::grid::Point;
use puz_language::program::{LayerContent, Program, Role};
use puz_language::puzzle::Puzzle;
use puz_render::{Glyph, Item, Medium, Scene};

use super::look::{self, Atom, Look, shape};
use crate::draft::Draft;
use crate::rules::Rules;
use crate::unless_faulty;

pub struct Probe<'a> {
    pub puzzle: Puzzle,
    pub budget: &'a Budget,
}

/// The checked rules of a draft, with these marks among them.
pub fn program(
    draft: &Draft,
    rules: &Rules,
    marks: &[String],
    budget: &Budget,
) -> Result<Option<(Sources, Program)>, Failure> {
    let mut sources = Sources::default();
    let loaded = check::load_with_marks(
        rules.from,
        draft.to_puz()?,
        rules.files,
        rules.sets,
        marks,
        &mut sources,
        budget,
    );
    Ok(unless_faulty(loaded)?.map(|program| (sources, program)))
}

/// What some items put at each point.
pub fn looks(items: &[Item]) -> BTreeMap<Point, Look> {
    let mut looks: BTreeMap<Point, Look> = BTreeMap::new();
    for (point, atoms) in items.iter().filter_map(look::of_item) {
        looks.entry(point).or_default().extend(atoms);
    }
    looks.values_mut().for_each(look::tidy);
    looks
}

impl<'a> Probe<'a> {
    /// `None` if the rules can't have the draft's board.
    pub fn new(
        draft: &Draft,
        rules: &Rules,
        marks: &[String],
        budget: &'a Budget,
    ) -> Result<Option<Probe<'a>>, Failure> {
        let Some((sources, mut program)) = program(draft, rules, marks, budget)? else {
            return Ok(None);
        };
        // Without its clues, a board may break a requirement, or leave a layer no values.
        for rule in program
            .rules
            .iter_mut()
            .filter(|rule| rule.role == Role::Requirement && rule.mark.is_none())
        {
            rule.role = Role::Convention;
        }
        for layer in &mut program.layers {
            (layer.places, layer.content, layer.elsewhere) = (None, LayerContent::Truth, None);
        }
        let puzzle = Puzzle::read(sources, program, budget).map_err(|(_, failure)| failure);
        Ok(unless_faulty(puzzle)?.map(|puzzle| Probe { puzzle, budget }))
    }

    fn items(scene: Result<Scene, Failure>) -> Result<Option<Vec<Item>>, Failure> {
        let is_seen = |item: &Item| item.pen.medium != Medium::Text;
        Ok(unless_faulty(scene)?.map(|scene| scene.items.into_iter().filter(is_seen).collect()))
    }

    /// What the genre draws on any board, apart from the regions.
    pub fn decorations(&self) -> Result<BTreeMap<Point, Look>, Failure> {
        let mut items =
            Probe::items(Scene::of_puzzle(&self.puzzle, self.budget))?.unwrap_or_default();
        items.retain(|item| !matches!(item.glyph, Glyph::Wall(_)));
        Ok(looks(&items))
    }

    /// The pattern that reads a token at a place, and the look that it gets. `None` if it is no clue.
    pub fn clue(&mut self, place: Place, token: &str) -> Result<Option<(usize, Look)>, Failure> {
        self.budget.check()?;
        let Some(clue) = unless_faulty(self.puzzle.read_clue(place, token, self.budget))? else {
            return Ok(None);
        };
        let pattern = clue.pattern;
        self.puzzle.board.clues.insert(place, clue);
        let items = Probe::items(Scene::of_clues(&self.puzzle, self.budget));
        self.puzzle.board.clues.remove(&place);
        let mut looks = looks(&items?.unwrap_or_default());
        let mut look = looks.remove(&self.puzzle.board.point(place)).unwrap_or_default();
        if looks.values().filter(|it| it.contains(&shape("wall", "", false))).count() == 4 {
            look.push(Atom::Framed);
            look::tidy(&mut look);
        }
        Ok(Some((pattern, look)))
    }

    /// How a mark is drawn. `None` if it breaks a requirement.
    pub fn mark(&mut self, mark: Mark) -> Result<Option<Vec<Item>>, Failure> {
        self.budget.check()?;
        self.puzzle.board.marks.push(mark);
        let evaluator = Evaluator::new(&self.puzzle.program, &self.puzzle.board, self.budget);
        let is_proper =
            unless_faulty(evaluator.broken(Role::Requirement, 1))?.is_some_and(|it| it.is_empty());
        drop(evaluator);
        let items = if is_proper {
            Probe::items(Scene::of_clues(&self.puzzle, self.budget))
        } else {
            Ok(None)
        };
        self.puzzle.board.marks.pop();
        items
    }
}
