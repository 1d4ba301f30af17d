//! Gives a mark's line that ends where it began the meaning of a closed loop.
//!
//! Such a line holds each of its cells once, and `steps`, `stretches`, `split` and `blocks` go on
//! round it. That must still hold of `line.digit`, and inside functions that are given the line.
//! So this pass follows each line through the rules, and rewrites what is done with it into plain
//! operations on an encoding (see `encoding`). No later phase knows of closed lines. The board keeps
//! the cells as they were written, so figures and exports still show the closing step.
//!
//! The pass runs only on a board that has such a line.

mod encoding;

use encoding::{Depth, Traced};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::build::{builtin, iterate};
use crate::program::{
    Builtin, CellName, Definition, DefinitionId, Expression, ExpressionKind as Kind, Field,
    Iteration, LayerContent, MarkArgument, MarkKind, MarkKindId, Program, RegionSetting, Setting,
    Type,
};

pub fn rewrite(program: &mut Program) {
    let closed =
        program.settings.marks.iter().filter(|mark| mark.groups.iter().any(|it| returns(it)));
    let kinds = FxHashSet::from_iter(closed.map(|mark| mark.kind));
    if kinds.is_empty() {
        return;
    }
    let Program { definitions, mark_kinds, rules, reports, layers, game, settings, .. } = program;
    let mut pass = Pass { definitions, mark_kinds, kinds, copies: FxHashMap::default() };
    for rule in rules {
        let parameters = rule.mark.map_or(Vec::new(), |kind| pass.parameters(kind));
        rule.condition = pass.plain(&rule.condition, &mut Frame::of(parameters));
    }
    let mut apply = |whole: &mut Expression, locals: usize| {
        *whole = pass.plain(whole, &mut Frame::of(vec![Holds::Encoded(None); locals]));
    };
    reports.iter_mut().for_each(|report| apply(&mut report.value, 1));
    for layer in layers {
        if let LayerContent::OneOf(values) = &mut layer.content {
            apply(values, 0);
        }
    }
    if let Some(Setting { value: RegionSetting::Computed(regions), .. }) = &mut settings.regions {
        apply(regions, 0);
    }
    if let Some(game) = game {
        game.for_each_test_mut(apply);
    }
}

/// Whether a group ends on a cell that it has passed. A parameter may take only its later cells.
fn returns(group: &[CellName]) -> bool {
    let [earlier @ .., _, last] = group else { return false };
    earlier.iter().any(|cell| (cell.row, cell.column) == (last.row, last.column))
}

struct Pass<'a> {
    definitions: &'a mut Vec<Definition>,
    mark_kinds: &'a [MarkKind],
    /// The kinds of mark of which the board may have a closed one.
    kinds: FxHashSet<MarkKindId>,
    /// The rewritten copy of a definition, for each way in which its arguments hold lines.
    copies: FxHashMap<(DefinitionId, Vec<Depth>), (DefinitionId, Depth)>,
}

/// How a local holds lines.
#[derive(Clone, Copy)]
enum Holds {
    Encoded(Depth),
    /// As the mark was written, inside so many lists.
    Written(usize),
}

/// The locals of the original, each with its position in the rewritten expression, which has more.
struct Frame {
    locals: Vec<(u32, Holds)>,
    height: u32,
}

impl Frame {
    fn of(locals: Vec<Holds>) -> Frame {
        Frame { height: locals.len() as u32, locals: (0..).zip(locals).collect() }
    }

    /// Runs `work` with one more local, which the original has too if it `holds` anything.
    fn with<T>(&mut self, holds: Option<Holds>, work: impl FnOnce(&mut Frame) -> T) -> T {
        let before = self.locals.len();
        self.locals.extend(holds.map(|holds| (self.height, holds)));
        self.height += 1;
        let result = work(self);
        self.height -= 1;
        self.locals.truncate(before);
        result
    }
}

impl Pass<'_> {
    fn parameters(&self, kind: MarkKindId) -> Vec<Holds> {
        let parameters = self.mark_kinds[kind.index()].parameters.iter();
        Vec::from_iter(parameters.map(|parameter| match parameter.takes {
            MarkArgument::Cells if self.kinds.contains(&kind) => Holds::Written(0),
            MarkArgument::Groups if self.kinds.contains(&kind) => Holds::Written(1),
            _ => Holds::Encoded(None),
        }))
    }

    fn plain(&mut self, original: &Expression, frame: &mut Frame) -> Expression {
        self.visit(original, frame).plain(frame.height)
    }

    fn all_plain(&mut self, originals: &[Expression], frame: &mut Frame) -> Vec<Expression> {
        originals.iter().map(|original| self.plain(original, frame)).collect()
    }

    fn visit(&mut self, original: &Expression, frame: &mut Frame) -> Traced {
        let height = frame.height;
        let made = |kind, depth| Traced::like(original, kind, depth);
        let holding = |kind, holds| match holds {
            Holds::Encoded(depth) => made(kind, depth),
            Holds::Written(depth) => Traced::written(made(kind, None).value, depth, height),
        };
        let kind = match &original.kind {
            &Kind::Local(index) => {
                let (position, holds) = frame.locals[index as usize];
                return holding(Kind::Local(position), holds);
            }
            Kind::Field(field, subject) => {
                let holds = match (field, &subject.value_type) {
                    (&Field::Parameter(at), &Type::Mark(kind)) => {
                        self.parameters(kind)[at as usize]
                    }
                    _ => Holds::Encoded(None),
                };
                return holding(Kind::Field(*field, self.plain(subject, frame).into()), holds);
            }
            Kind::Call(id, arguments) => return self.call(original, *id, arguments, frame),
            Kind::Builtin(operation, arguments) => {
                return self.operation(original, *operation, arguments, frame);
            }
            Kind::Iterate { how, list, body } => {
                return self.iteration(original, *how, list, body, frame);
            }
            Kind::Let { value, body } => {
                let value = self.visit(value, frame);
                let body = frame.with(Some(Holds::Encoded(value.depth)), |it| self.visit(body, it));
                let kind = Kind::Let { value: value.value.into(), body: body.value.into() };
                return made(kind, body.depth);
            }
            Kind::If(parts) => {
                let (mut values, depth) = self.alike(&parts[1..], frame);
                let (no, yes) = (values.remove(1), values.remove(0));
                return made(Kind::If([self.plain(&parts[0], frame), yes, no].into()), depth);
            }
            Kind::List(items) => {
                let (items, depth) = self.alike(items, frame);
                return made(Kind::List(items), depth.map(|depth| depth + 1));
            }
            Kind::Has(field, subject) => Kind::Has(*field, self.plain(subject, frame).into()),
            Kind::Not(inner) => Kind::Not(self.plain(inner, frame).into()),
            Kind::IsGiven(inner) => Kind::IsGiven(self.plain(inner, frame).into()),
            Kind::And(parts) => Kind::And(self.all_plain(parts, frame)),
            Kind::Or(parts) => Kind::Or(self.all_plain(parts, frame)),
            Kind::Literal(_) | Kind::Unset | Kind::Layer(_) | Kind::Marks(_) => {
                original.kind.clone()
            }
        };
        made(kind, None)
    }

    /// Values of one type, all encoded in the same way.
    fn alike(&mut self, originals: &[Expression], frame: &mut Frame) -> (Vec<Expression>, Depth) {
        let values = Vec::from_iter(originals.iter().map(|original| self.visit(original, frame)));
        let depth = values.iter().find_map(|value| value.depth);
        (values.into_iter().map(|value| value.encoded_at(depth, frame.height)).collect(), depth)
    }

    fn call(
        &mut self,
        original: &Expression,
        id: DefinitionId,
        arguments: &[Expression],
        frame: &mut Frame,
    ) -> Traced {
        let arguments = Vec::from_iter(arguments.iter().map(|it| self.visit(it, frame)));
        let key = (id, Vec::from_iter(arguments.iter().map(|argument| argument.depth)));
        let (copy, depth) = self.copies.get(&key).copied().unwrap_or_else(|| {
            let definition = self.definitions[id.index()].clone();
            let locals = key.1.iter().copied().map(Holds::Encoded).collect();
            let Traced { value: body, depth } =
                self.visit(&definition.body, &mut Frame::of(locals));
            let copy = DefinitionId(self.definitions.len() as u32);
            self.definitions.push(Definition { body, ..definition });
            self.copies.insert(key, (copy, depth));
            (copy, depth)
        });
        let arguments = arguments.into_iter().map(|argument| argument.value).collect();
        let mut call = Traced::like(original, Kind::Call(copy, arguments), depth);
        call.value.reads_unknowns |= self.definitions[copy.index()].body.reads_unknowns;
        call
    }

    fn iteration(
        &mut self,
        original: &Expression,
        how: Iteration,
        list: &Expression,
        body: &Expression,
        frame: &mut Frame,
    ) -> Traced {
        let (mut list, span) = (self.visit(list, frame), original.span);
        if list.depth == Some(0) && matches!(how, Iteration::Map | Iteration::Where) {
            let item = Some(Holds::Encoded(None));
            let body = frame.with(None, |frame| frame.with(item, |frame| self.plain(body, frame)));
            return list.on_both_halves(frame.height, |half| iterate(how, half, body, span));
        } else if list.depth == Some(0) {
            list = Traced { value: list.plain(frame.height), depth: None };
        }
        let item = Holds::Encoded(list.depth.map(|depth| depth - 1));
        let body = frame.with(Some(item), |frame| self.visit(body, frame));
        let depth = match how {
            Iteration::Map => body.depth.map(|depth| depth + 1),
            Iteration::Where | Iteration::While => list.depth,
            Iteration::Every | Iteration::Some => None,
        };
        Traced { value: iterate(how, list.value, body.value, span), depth }
    }

    fn operation(
        &mut self,
        original: &Expression,
        operation: Builtin,
        arguments: &[Expression],
        frame: &mut Frame,
    ) -> Traced {
        use Builtin::*;
        let Some((first, others)) = arguments.split_first() else {
            return Traced { value: original.clone(), depth: None };
        };
        let (first, height) = (self.visit(first, frame), frame.height);
        let (value_type, span) = (original.value_type.clone(), original.span);
        let (first, depth) = match (operation, first.depth) {
            (Stretches | Split | Blocks | Reverse | Unique | Except, Some(0)) => {
                let mut others = frame.with(None, |frame| self.all_plain(others, frame));
                if matches!(operation, Stretches | Split | Blocks) {
                    let value = first.going_round(operation, others.pop(), value_type, height);
                    return Traced { value, depth: None };
                }
                return first.on_both_halves(height, |half| {
                    others.insert(0, half);
                    builtin(operation, others, value_type, span)
                });
            }
            (Index | Unpack { .. }, Some(depth @ 1..)) | (Flatten, Some(depth @ 2..)) => {
                (first.value, Some(depth - 1))
            }
            (Take | Reverse, Some(depth @ 1..)) => (first.value, Some(depth)),
            (Stretches | Pairs | Subsets, Some(depth @ 1..)) => (first.value, Some(depth + 1)),
            (Join, _) => {
                let second = self.visit(&others[0], frame);
                let depth = first.depth.max(second.depth).filter(|&depth| depth > 0);
                let lists = [first, second].map(|list| list.encoded_at(depth, height));
                return Traced::like(original, Kind::Builtin(Join, lists.into()), depth);
            }
            _ => (first.plain(height), None),
        };
        let arguments = [first].into_iter().chain(self.all_plain(others, frame)).collect();
        Traced::like(original, Kind::Builtin(operation, arguments), depth)
    }
}
