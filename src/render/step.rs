//! One step: in words, on a board, and as JSON.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::Failure;
use puz_language::board::{Place, Value};
use puz_language::program::{Colour, LayerContent, PlaceKind, Position, Style};
use puz_language::puzzle::Puzzle;
use puz_solver::model::{Cause, Origin};
use puz_tools::deduce::Gist;
use puz_tools::explain::{Fact, Step, Technique};
use puz_tools::unknown::Question;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Scene;
use super::fact::{FactJson, draw_walls, facts_words, listed, near_words, partial_solution};
use super::instance::{InstanceJson, instances};
use super::scene::{Glyph, Medium, Pen, Symbol};
use super::words::value_words;

/// Past these, places and facts are only counted. The JSON has them all.
const MOST_PLACES: usize = 6;
const MOST_GIVENS: usize = 6;
const MOST_FACTS: usize = 30;
/// Past this many, a cell's values are not pencilled in.
const MOST_CANDIDATES: usize = 16;

fn once<Item: Clone + Eq + std::hash::Hash>(items: &mut dyn Iterator<Item = Item>) -> Vec<Item> {
    let mut seen = FxHashSet::default();
    items.filter(|item| seen.insert(item.clone())).collect()
}

fn places_of(facts: &[Fact]) -> impl Iterator<Item = Place> {
    facts.iter().flat_map(|fact| fact.question.places())
}

/// The cells at which a tiling's own demand is used.
fn covered(step: &Step) -> impl Iterator<Item = Place> {
    let of_layers = step.leading_rules().iter().filter(|it| matches!(it.cause, Cause::Layer(_)));
    of_layers.flat_map(Origin::flat_places)
}

/// Where to look. With no instance that has a place, that is where the step finds something.
pub fn whereabouts(puzzle: &Puzzle, step: &Step) -> (String, Vec<Place>) {
    let cited = instances(puzzle, step.leading_rules());
    // Of groups that can't join, one rule may be enough, but a person looks at the clues of all.
    let is_rival =
        |place: &Place| step.gist == Gist::Apart && puzzle.board.clues.contains_key(place);
    let named = || covered(step).chain(places_of(&step.givens).filter(is_rival));
    let sites = || named().chain(step.sites.iter().copied());
    let mut places = once(&mut cited.iter().flat_map(|it| it.places.clone()).chain(sites()));
    let name = |place: Place| match puzzle.board.clues.get(&place) {
        Some(clue) => format!("the {} at {}", puzzle.clue_text(clue), puzzle.board.name(place)),
        None => near_words(&puzzle.board, place, &[]),
    };
    let words = cited.iter().map(|it| it.whereabouts(&puzzle.board)).filter(|it| !it.is_empty());
    let mut words = once(&mut words.chain(named().map(name)));
    // Beside a clue, the points of a line go without saying.
    if words.is_empty() {
        words.extend(step.sites.iter().copied().map(name));
    }
    if words.is_empty() || words.len() > 2 * MOST_PLACES || step.technique == Technique::Search {
        places = once(&mut places_of(&step.facts));
        words = places.iter().map(|&place| near_words(&puzzle.board, place, &[])).collect();
    }
    if words.is_empty() {
        words.push("the whole puzzle".into());
    }
    (listed(words, "and", MOST_PLACES), places)
}

/// The name of its pattern, and the sentences of its rules.
pub fn heading(puzzle: &Puzzle, step: &Step) -> String {
    let sentence = |origin: &Origin| match origin.cause {
        Cause::Rule { rule, .. } => Some(puzzle.program.rules[rule.index()].sentence.clone()),
        Cause::Layer(layer) => {
            let layer = &puzzle.program.layers[layer.index()];
            let LayerContent::Tiling { exact, .. } = layer.content else { return None };
            let name = if layer.in_answer { &layer.name[..] } else { "part" };
            Some(match (origin.places.is_empty(), exact) {
                (true, _) if layer.uses_pieces() => "Each piece is used as often as it says".into(),
                (true, _) => return None,
                (false, true) => format!("Each cell lies in one {name}"),
                (false, false) => format!("A cell lies in at most one {name}"),
            })
        }
        Cause::Definition => None,
    };
    // In the order of the file, so that steps with the same rules have the same heading.
    let mut rules = Vec::from_iter(&step.rules);
    rules
        .order_by_key(|it| if let Cause::Rule { rule, .. } = it.cause { Some(rule) } else { None });
    let mut sentences =
        once(&mut step.name.iter().cloned().chain(rules.into_iter().filter_map(sentence)));
    if step.gist == Gist::Wall {
        sentences.push("A wall runs only between two parts".into());
    }
    let ended = sentences.iter().map(|it| format!("{}.", it.trim_end_matches('.')));
    Vec::from_iter(ended).join(" ")
}

/// The argument, and what follows from it.
pub fn reasoning(puzzle: &Puzzle, step: &Step) -> String {
    let names = once(&mut places_of(&step.focus)).into_iter().map(|place| puzzle.board.name(place));
    let places = listed(names.collect(), "and", MOST_FACTS);
    let values = once(&mut step.focus.iter().map(|fact| value_words(puzzle, &fact.value)));
    let values = listed(values, "and", MOST_FACTS);
    let near =
        Vec::from_iter(step.leading_rules().iter().flat_map(Origin::flat_places).take(MOST_FACTS));
    let value = step.focus.first().map(|fact| &fact.value);
    // That a cell is filled goes without saying.
    let is_telling =
        |fact: &&Fact| step.gist != Gist::LastPlace || !fact.holds || Some(&fact.value) == value;
    let givens = Vec::from_iter(step.givens.iter().filter(is_telling).cloned());
    let givens = facts_words(puzzle, &givens, &near, MOST_GIVENS);
    let argument = match step.gist {
        Gist::LastValue => "No other value is left.".into(),
        Gist::LastPlace if value.is_some() => format!("One place is left for {values}."),
        Gist::NakedSubset if value.is_some() => {
            format!("Between them, {places} must hold {values}.")
        }
        Gist::HiddenSubset if value.is_some() => format!("Only {places} can hold {values}."),
        Gist::Remainder => "Set the totals against that of all the values.".into(),
        Gist::Spaced => "Try the ways to meet the count, minding what can't go together.".into(),
        Gist::Cut => "Nothing may be cut off.".into(),
        Gist::Closing => "The line can't close here.".into(),
        Gist::Full => "The group is full.".into(),
        Gist::Apart => "The groups can't join.".into(),
        Gist::OneWay => "The group must grow, and has no other way.".into(),
        Gist::OutOfReach => "Nothing else can reach so far.".into(),
        Gist::Search => "Only a search shows that every other case fails.".into(),
        Gist::Argued(_) if step.is_chain => {
            let is_link =
                |fact: &&Fact| fact.settles() || matches!(fact.question, Question::Grouped(_));
            let links = step.focus[1..]
                .iter()
                .filter(is_link)
                .map(|it| facts_words(puzzle, std::slice::from_ref(it), &near, 1));
            let (supposed, links) =
                (facts_words(puzzle, &step.focus[..1], &near, 1), Vec::from_iter(links));
            match links.is_empty() {
                true => format!("If {supposed}, the rules can't be met."),
                false => {
                    format!("If {supposed}, then {}, and the rules can't be met.", links.join(", "))
                }
            }
        }
        Gist::Argued(_) => "Go through the cases together.".into(),
        _ if covered(step).count() == 1 && step.facts.iter().all(Fact::settles) => {
            "Nothing else can cover that cell.".into()
        }
        _ => String::new(),
    };
    let givens = (!givens.is_empty()).then(|| format!("We know that {givens}."));
    let result = format!("So {}.", facts_words(puzzle, &step.facts, &near, MOST_FACTS));
    let parts = givens.into_iter().chain([argument, result]).filter(|part| !part.is_empty());
    Vec::from_iter(parts).join(" ")
}

impl Scene {
    /// The board with some facts written in. While it is unfinished, a cross says "no".
    pub(super) fn of_facts(
        puzzle: &Puzzle,
        facts: &[Fact],
        is_unfinished: bool,
        budget: &Budget,
    ) -> Result<Scene, Failure> {
        let mut scene = Scene::of_solution(puzzle, &partial_solution(puzzle, facts), budget)?;
        draw_walls(&mut scene, facts);
        for fact in facts.iter().filter(|it| is_unfinished && it.value == Value::Truth(false)) {
            if let Question::Value(Some(place)) = fact.question
                && !puzzle.board.clues.contains_key(&place)
            {
                let (at, position) = (scene.grid.point(place), Position::Centre);
                let pen = Pen { style: Style { small: true, ..Style::default() }, ..Pen::found() };
                let cross = Glyph::Symbol { symbol: Symbol::Cross, at, position, toward: None };
                scene.add(cross, pen.coloured(Colour::Grey).only_in(Medium::Picture));
            }
        }
        Ok(scene)
    }

    /// Marks a step's cause in yellow and its effect in green.
    pub(super) fn mark_step(&mut self, puzzle: &Puzzle, step: &Step) {
        let effect = once(&mut places_of(&step.facts));
        let cause =
            once(&mut whereabouts(puzzle, step).1.into_iter().chain(places_of(&step.givens)));
        let is_effect = FxHashSet::from_iter(&effect);
        let cause = cause.into_iter().filter(|place| !is_effect.contains(place));
        cause.for_each(|place| self.highlight(place, Colour::Yellow));
        effect.iter().for_each(|&place| self.highlight(place, Colour::Green));
        step.candidates.iter().for_each(|(cell, values)| self.pencil(puzzle, *cell, values));
    }

    pub(super) fn pencil(&mut self, puzzle: &Puzzle, cell: Place, values: &[Value]) {
        if cell.kind == PlaceKind::Cell && values.len() <= MOST_CANDIDATES {
            self.candidates(cell, values.iter().map(|value| value_words(puzzle, value)).collect());
        }
    }
}

#[derive(Serialize)]
pub struct StepJson<'a> {
    /// The first of the facts.
    fact: Option<FactJson<'a>>,
    facts: Vec<FactJson<'a>>,
    technique: &'static str,
    instances: usize,
    effort: u32,
    open: usize,
    name: Option<String>,
    text: String,
    look_at: Vec<String>,
    rules: Vec<InstanceJson<'a>>,
    givens: Vec<FactJson<'a>>,
    /// Steps in a row that repeat one pattern share it.
    group: usize,
}

impl<'a> StepJson<'a> {
    pub fn list(puzzle: &'a Puzzle, steps: &[Step]) -> Vec<StepJson<'a>> {
        let facts = |facts: &[Fact]| facts.iter().map(|fact| FactJson::of(puzzle, fact)).collect();
        let (mut group, mut last) = (0, None);
        let json = |step: &Step| {
            let (heading, (words, places)) = (heading(puzzle, step), whereabouts(puzzle, step));
            let text = format!("Look at {words}. {heading} {}", reasoning(puzzle, step));
            group += (last.replace(heading.clone()) != Some(heading)) as usize;
            StepJson {
                fact: step.facts.first().map(|fact| FactJson::of(puzzle, fact)),
                facts: facts(&step.facts),
                technique: ["direct", "direct", "supposition", "search"][step.technique as usize],
                instances: step.instances(),
                effort: step.effort,
                open: step.open,
                name: step.name.clone(),
                text: text.replace("  ", " "),
                look_at: places.into_iter().map(|place| puzzle.board.name(place)).collect(),
                rules: InstanceJson::list(puzzle, &step.rules),
                givens: facts(&step.givens),
                group,
            }
        };
        steps.iter().map(json).collect()
    }
}
