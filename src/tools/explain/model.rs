//! The model that explanations are made from.

use puz_base::budget::{Budget, Stop};
use puz_base::source::Failure;
use puz_language::board::Solution;
use puz_language::program::{ExpressionKind, Field, Layer, LayerContent, Role, RuleId, Shapes};
use puz_language::puzzle::Puzzle;
use puz_solver::ground::implied_rules::{has_found_a_rule, may_hide_a_rule};
use puz_solver::ground::{self, ground, ground_rules_apart, ground_with};
use puz_solver::model::{Cause, LayerEncoding, Model, Node};
use puz_solver::optimise::{Optimiser, Preserves};

use crate::deduce::{DiagramCache, Network, Target};
use crate::lemmas::{self, Lemmas};

/// The cells of all a board's rectangles grow with the cube of its own, so past this many only
/// the rectangles that could be parts are listed.
const MOST_CELLS_FOR_ALL_RECTANGLES: usize = 100;
/// Rules that come to more than this for each cell may be worded in a roundabout way.
const PLAIN_SIZE_OF_A_CELL: usize = 20;

pub struct Grounding {
    pub model: Model,
    /// The rules that may have kept parts from being listed, or have gone into a rewrite. They
    /// can't be switched off, so every reason names them whole.
    pub built_in: Vec<RuleId>,
    /// Whether the optimiser has found a rule that the written ones only imply.
    has_new_rule: bool,
}

impl Grounding {
    /// For steps. Each instance is kept apart, unless the optimiser finds that the rules together
    /// say something more, or something much plainer.
    pub fn for_steps(puzzle: &Puzzle, budget: &Budget) -> Result<Grounding, Failure> {
        // A step about a mark should name it, which a rewritten rule may not.
        if !puzzle.board.marks.is_empty() {
            return Grounding::by_instances(puzzle, budget);
        }
        let is_free = |layer: &Layer| {
            matches!(layer.content, LayerContent::Tiling { shapes: Shapes::Free, .. })
        };
        let mut rewritten = None;
        if puzzle.program.layers.iter().any(is_free) {
            let is_listed = |it: &mut Grounding| {
                !it.model.layers.iter().any(|layer| matches!(layer, LayerEncoding::Groups(_)))
            };
            rewritten = Grounding::rewritten(puzzle, budget)?;
            if let Some(listed) = rewritten.take_if(is_listed) {
                return Ok(listed);
            }
        }
        let apart = Grounding::by_instances(puzzle, budget);
        let size = match &apart {
            Ok(grounding) => grounding.size(),
            Err(Failure::Invalid(_)) => usize::MAX,
            Err(Failure::Stopped(_)) => return apart,
        };
        let is_plain = size <= PLAIN_SIZE_OF_A_CELL * puzzle.board.cells().count();
        if apart
            .as_ref()
            .is_ok_and(|it| it.has_lemmas(puzzle) || is_plain && !may_hide_a_rule(&it.model))
        {
            return apart;
        } else if rewritten.is_none() {
            rewritten = Grounding::rewritten(puzzle, budget)?;
        }
        rewritten
            .filter(|it| it.has_new_rule || !is_plain && it.size() <= size / 2)
            .map_or(apart, Ok)
    }

    /// A person never thinks of a rectangle that its own clue rules out, so those are left out on
    /// a board of any size.
    fn by_instances(puzzle: &Puzzle, budget: &Budget) -> Result<Grounding, Failure> {
        if has_rectangles_past(puzzle, 0) {
            return Grounding::sieved(puzzle, budget);
        }
        let mut optimiser = Optimiser::preserving(Preserves::INSTANCES);
        // The library's lemmas are what solvers of the genre know. A setter's own may be anything.
        let puzzle = lemmas::for_any_clues(puzzle, Lemmas::Proved);
        let model =
            ground_with(&puzzle, &ground::Options { lemmas: true }, &mut optimiser, budget)?;
        Ok(Grounding { model, built_in: vec![], has_new_rule: false })
    }

    /// Any constraint may then rest on any rule, so all are built in. Nothing, if a layer is no
    /// longer made of inputs, for then no step could speak of it.
    fn rewritten(puzzle: &Puzzle, budget: &Budget) -> Result<Option<Grounding>, Failure> {
        let mut optimiser = Optimiser::preserving(Preserves::SOLUTIONS).listing_parts();
        let model =
            ground_with(puzzle, &ground::Options { lemmas: false }, &mut optimiser, budget)?;
        let rules = (0..).map(RuleId).zip(&puzzle.program.rules);
        let rules = rules.filter(|(_, rule)| rule.role == Role::Rule && rule.mark.is_none());
        let built_in = rules.map(|(id, _)| id).collect();
        let is_whole =
            model.size_layers.is_empty() && model.line_labels.is_none() && model.ranks.is_empty();
        Ok(is_whole.then_some(Grounding {
            model,
            built_in,
            has_new_rule: has_found_a_rule(&optimiser),
        }))
    }

    /// A lemma says in a sentence what the optimiser would find without one.
    fn has_lemmas(&self, puzzle: &Puzzle) -> bool {
        self.model.origins.iter().any(|origin| {
            matches!(origin.cause, Cause::Rule { rule, .. } if puzzle.program.rules[rule.index()].role == Role::Lemma)
        })
    }

    /// How much it says, beyond what is to be found.
    fn size(&self) -> usize {
        let Model { nodes, constraints, measures, oracles, .. } = &self.model;
        let gates = nodes.iter().filter(|node| !matches!(node, Node::True | Node::Input)).count();
        let weights: usize = measures.iter().map(|measure| measure.weights.len()).sum();
        gates + constraints.len() + weights + PLAIN_SIZE_OF_A_CELL * oracles.len()
    }

    pub fn network<'a>(
        &'a self,
        puzzle: &'a Puzzle,
        solution: &Solution,
        cache: &mut DiagramCache,
        budget: &Budget,
    ) -> Result<Network<'a>, Stop> {
        Network::new(puzzle, &self.model, Target::new(puzzle, &self.model, solution), cache, budget)
    }

    pub fn new(puzzle: &Puzzle, budget: &Budget) -> Result<Grounding, Failure> {
        if !has_rectangles_past(puzzle, MOST_CELLS_FOR_ALL_RECTANGLES) {
            return Ok(Grounding {
                model: ground_rules_apart(puzzle, budget)?,
                built_in: vec![],
                has_new_rule: false,
            });
        }
        Grounding::sieved(puzzle, budget)
    }

    fn sieved(puzzle: &Puzzle, budget: &Budget) -> Result<Grounding, Failure> {
        let program = &puzzle.program;
        let reads_tiling = |kind: &ExpressionKind| match *kind {
            ExpressionKind::Layer(id) | ExpressionKind::Field(Field::Layer(id), _) => {
                matches!(program.layers[id.index()].content, LayerContent::Tiling { .. })
            }
            _ => false,
        };
        let built_in = (0..).map(RuleId).zip(&program.rules).filter(|(_, rule)| {
            rule.role == Role::Rule
                && rule.mark.is_none_or(|kind| puzzle.board.marks.iter().any(|it| it.kind == kind))
                && program.find_inside(&rule.condition, reads_tiling).is_some()
        });
        let model = ground(puzzle, &ground::Options { lemmas: false }, budget)?;
        Ok(Grounding { model, built_in: built_in.map(|(id, _)| id).collect(), has_new_rule: false })
    }
}

/// Whether some tiling by rectangles has more than so many cells.
pub fn has_rectangles_past(puzzle: &Puzzle, cells: usize) -> bool {
    puzzle.program.layers.iter().zip(&puzzle.board.layers).any(|(layer, layout)| {
        matches!(layer.content, LayerContent::Tiling { shapes: Shapes::Rectangles, .. })
            && layout.places.len() > cells
    })
}
