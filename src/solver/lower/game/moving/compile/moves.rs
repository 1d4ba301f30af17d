//! Unfolds each kind of move into a tree, with a branch for each choice.

use puz_base::source::Diagnostic;
use puz_engine::game::moving::{Action, Bit, Branch, MoveId, Next};
use puz_language::board::Value;
use puz_language::program::{Expression, MoveRule, Over, Pick, Step};
use rustc_hash::FxHashMap;

use super::Compiler;
use super::expression::with;
use super::partial::Partial;
use crate::lower::game::Move;
use crate::lower::game::notation::Part;

/// The set of states that holds just that of an empty site.
const EMPTY: u64 = 1;

/// What was chosen for each of the engine's moves.
#[derive(Default)]
pub struct Choices {
    /// A value, and the choice before it.
    picks: Vec<(Value, Option<u32>)>,
    /// Each move's kind and its last choice.
    moves: FxHashMap<MoveId, (usize, Option<u32>)>,
}

/// The way down the tree to the steps that are being compiled.
#[derive(Clone, Default)]
struct Path {
    kind: usize,
    locals: Vec<Partial>,
    actions: Vec<u32>,
    last_pick: Option<u32>,
    /// Equal for two paths that are written alike.
    name: u32,
}

/// The names of one player's moves.
#[derive(Default)]
struct Names {
    /// By the name so far, and the next part.
    numbers: FxHashMap<(u32, Part), u32>,
    /// The first move that has each name.
    bearers: FxHashMap<u32, MoveId>,
}

impl Choices {
    pub fn named(&self, play: MoveId) -> Move {
        let Some(&(kind, last)) = self.moves.get(&play) else { return Move::pass() };
        let picks = std::iter::successors(last, |&pick| self.picks[pick as usize].1);
        let picks = Vec::from_iter(picks.map(|pick| self.picks[pick as usize].0.clone()));
        Move { kind: Some(kind), picks: picks.into_iter().rev().collect() }
    }
}

/// Whether a move of one kind may have the same name as one of the other.
pub fn are_written_alike(one: &MoveRule, other: &MoveRule) -> bool {
    let joiner = |(index, pick)| Part::joiner(index, pick);
    one.picks().enumerate().map(joiner).eq(other.picks().enumerate().map(joiner))
}

impl<'a> Compiler<'a, '_> {
    pub(super) fn moves(&mut self) -> Vec<Branch> {
        let (mut branches, mut names) = (Vec::new(), Names::default());
        for (kind, rule) in self.game.moves.iter().enumerate() {
            let name = match &rule.sentence {
                Some(sentence) => format!("\"{sentence}\""),
                None if self.game.moves.len() == 1 => "the move".into(),
                None => format!("move {}", kind + 1),
            };
            // Only the evaluator knows which of these are hidden by moves that it has listed. And
            // what was too much for one player is not tried again for the other.
            let is_like = |&it: &usize| it <= kind && are_written_alike(&self.game.moves[it], rule);
            let follows_asked = self.out.asked_kinds.iter().any(is_like);
            let compiled = self.rule(name, |this| {
                (!follows_asked).then_some(())?;
                this.unfold(&rule.steps, Path { kind, ..Path::default() }, &mut names)
            });
            branches.extend(compiled.unwrap_or_else(|| {
                self.out.asked_kinds.push(kind);
                vec![Branch::new(Next::Asked(kind as u32))]
            }));
        }
        branches.iter_mut().for_each(|branch| branch.finish(self.circuit()));
        branches
    }

    fn unfold(
        &mut self,
        steps: &'a [Step],
        mut path: Path,
        names: &mut Names,
    ) -> Option<Vec<Branch>> {
        self.spend(1)?;
        let Some((step, rest)) = steps.split_first() else {
            return Some(vec![self.leaf(&path, names)]);
        };
        let layout = self.circuit().layout;
        let action = match step {
            Step::Choose(pick, list) => return self.choose(*pick, list, rest, path, names),
            Step::Require(condition) => {
                let holds = self.truth(condition, &path.locals)?;
                return Some(Vec::from_iter(self.unfold_if(holds, rest, path, names)?));
            }
            Step::Again(condition) => Action::Again(self.truth(condition, &path.locals)?),
            Step::Slide => {
                let site = |end: usize| self.sites.index(path.locals[end].known()?.as_place()?);
                Action::slide(&layout, [site(0)?, site(1)?])
            }
            Step::Change { over, stone, places } => {
                Action::write(&layout, &self.changes(*over, stone, places, &path.locals)?)
            }
        };
        let actions = &mut self.out.rules.actions;
        let action = *self.actions.entry(action).or_insert_with_key(|action| {
            actions.push(action.clone());
            actions.len() as u32 - 1
        });
        path.actions.push(action);
        let branches = self.unfold(rest, path, names)?;
        // Listing the moves needs a change only if a choice or a condition comes after it.
        let is_seen = rest.iter().any(|step| matches!(step, Step::Choose(..) | Step::Require(_)));
        Some(match is_seen && !branches.is_empty() && !matches!(step, Step::Again(_)) {
            true => vec![Branch::new(Next::Fork(Some(action), branches))],
            false => branches,
        })
    }

    fn unfold_if(
        &mut self,
        guard: Bit,
        steps: &'a [Step],
        path: Path,
        names: &mut Names,
    ) -> Option<Option<Branch>> {
        if guard == Bit::FALSE {
            return Some(None);
        }
        let branches = self.unfold(steps, path, names)?;
        Some(Branch::under(self.circuit(), guard, branches))
    }

    fn leaf(&mut self, path: &Path, names: &mut Names) -> Branch {
        let play = self.out.rules.add_move(&path.actions);
        self.out.choices.moves.insert(play, (path.kind, path.last_pick));
        let first = *names.bearers.entry(path.name).or_insert(play);
        for twin in [first, play].into_iter().filter(|_| first != play) {
            self.out.rules.moves[twin as usize].twin = Some(path.name);
        }
        Branch::new(Next::Move(play))
    }

    fn choose(
        &mut self,
        pick: Pick,
        list: &'a Expression,
        rest: &'a [Step],
        path: Path,
        names: &mut Names,
    ) -> Option<Vec<Branch>> {
        let (span, list) = (list.span, self.value(list, &path.locals)?);
        let (mut branches, mut is_barred, mut is_open) = (Vec::new(), false, false);
        for (guard, item) in self.items_if(list.defined, &list.value)? {
            for (case, value) in self.cases(&item)?.iter() {
                let is_on_offer = self.is_on_offer(pick, value, &path.locals);
                let guard = self.circuit().all(&[guard, *case, is_on_offer]);
                if guard == Bit::FALSE {
                    is_barred |= is_on_offer != Bit::FALSE;
                    continue;
                }
                is_open = true;
                let (part, count) =
                    (Part::new(path.locals.len(), pick, value), names.numbers.len());
                let picks = &mut self.out.choices.picks;
                picks.push((value.clone(), path.last_pick));
                let longer = Path {
                    kind: path.kind,
                    locals: with(&path.locals, Partial::Known(value.clone())),
                    actions: path.actions.clone(),
                    last_pick: Some(picks.len() as u32 - 1),
                    name: *names.numbers.entry((path.name, part)).or_insert(count as u32 + 1),
                };
                branches.extend(self.unfold_if(guard, rest, longer, names)?);
            }
        }
        if is_barred && !is_open && path.locals.is_empty() && pick != Pick::Places {
            let (message, hint) = match pick {
                Pick::From => (
                    "this move needs a stone to move, and these places are all empty",
                    "list the stones that may move, as in `cells where owner == mover`",
                ),
                _ => (
                    "this move needs empty places, and these all have a stone",
                    "to pick a stone, write `move choosing c in …` or `move from a in …`",
                ),
            };
            self.out.slip = Some(Diagnostic::at(span, message).hint(hint));
        }
        Some(branches)
    }

    fn is_on_offer(&mut self, pick: Pick, item: &Value, earlier: &[Partial]) -> Bit {
        let states = match pick {
            Pick::Stone => {
                return Bit::of(matches!(item, Value::Symbol(stone) if *stone != self.game.nobody));
            }
            Pick::To if earlier.last().and_then(Partial::known) == Some(item) => return Bit::FALSE,
            Pick::Onto => EMPTY,
            Pick::From => !EMPTY,
            Pick::To | Pick::Places => !0,
        };
        let fits = |place| match self.sites.index(place) {
            Some(site) => self.circuit().site_in(site, states),
            None => Bit::FALSE,
        };
        let fits = Vec::from_iter(item.flat_places().into_iter().map(fits));
        if fits.is_empty() { Bit::FALSE } else { self.circuit().all(&fits) }
    }

    /// Each site that may change, with the condition for that and its new state.
    fn changes(
        &mut self,
        over: Over,
        stone: &'a Expression,
        places: &'a Expression,
        locals: &[Partial],
    ) -> Option<Vec<(Bit, u32, usize)>> {
        let (stone, places) = (self.value(stone, locals)?, self.value(places, locals)?);
        let defined = self.circuit().and(stone.defined, places.defined);
        let mut changes = Vec::new();
        if defined == Bit::FALSE {
            return Some(changes);
        }
        let states = match over {
            Over::Empty => EMPTY,
            Over::Stones => !EMPTY,
            Over::Anything => !0,
        };
        let stones = self.cases(&stone.value)?;
        for (guard, place) in self.places_of(&places.value)? {
            let Some(site) = self.sites.index(place) else { continue };
            let applies = self.circuit().site_in(site, states);
            for (case, stone) in stones.iter() {
                let Value::Symbol(stone) = stone else { return None };
                let guard = self.circuit().all(&[defined, guard, applies, *case]);
                changes.push((guard, site, self.sites.state(*stone)?));
            }
        }
        Some(changes)
    }
}
