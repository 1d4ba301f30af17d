//! Makes the rules read a letter in a clue or a mark as the unknown number that it names.
//!
//! The board holds each letter as its code. Wherever a rule reads a field that has such a code
//! somewhere, this pass puts a call around it, which turns a code into its unknown and leaves any
//! other number alone. Drawings turn it into the letter. No later phase knows of letters.

use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::build::{builtin, expression, iterate, literal, number};
use super::terms::types::list_of;
use crate::program::{
    Builtin, ClueFieldId, Definition, DefinitionId, Expression, ExpressionKind as Kind, Field,
    Form, Iteration, LayerContent, LayerId, Literal, MarkKindId, Program, RegionSetting, Role,
    Shapes, Type,
};

/// The letters of a board, and where they stand.
#[derive(Default)]
pub struct Letters {
    pub layers: FxHashSet<LayerId>,
    /// Those of clues, and their views too.
    pub fields: FxHashSet<ClueFieldId>,
    pub parameters: FxHashSet<(MarkKindId, u32)>,
    pub are_in_lists: bool,
    /// One of them, to point at.
    pub first: Span,
}

struct Pass<'a> {
    letters: &'a Letters,
    definitions: &'a mut Vec<Definition>,
    /// The definitions that decode a number and a list of numbers.
    decoders: [DefinitionId; 2],
    /// The rewritten copy of each definition that has been met, if it needs one.
    copies: FxHashMap<DefinitionId, Option<DefinitionId>>,
}

pub fn rewrite(program: &mut Program, letters: &Letters) -> Result<(), Diagnostic> {
    let Program { definitions, rules, reports, layers, drawings, settings, declarations, .. } =
        program;
    let span = letters.first;
    let decoders =
        add_decoders(definitions, letters, &|it| expression(Kind::Layer(it), Type::Number, span));
    let name = |it: LayerId| literal(Literal::Text(layers[it.index()].name.clone().into()), span);
    let spellers = add_decoders(definitions, letters, &name);
    let mut pass = Pass { letters, definitions, decoders, copies: FxHashMap::default() };
    rules.retain_mut(|rule| {
        let is_changed = pass.rewrite(&mut rule.condition, rule.mark);
        if is_changed && rule.role == Role::Requirement {
            rule.role = Role::Rule;
        }
        // The library's lemmas are argued only for the numbers that a clue can be.
        !is_changed || rule.role != Role::Lemma || declarations.is_users(rule.span)
    });
    reports.iter_mut().for_each(|report| _ = pass.rewrite(&mut report.value, None));

    let mut known = Vec::from_iter(reports.iter().map(|report| &report.places));
    for layer in layers.iter() {
        known.extend(layer.places.iter().chain(&layer.elsewhere));
        if let LayerContent::OneOf(list)
        | LayerContent::Tiling { shapes: Shapes::Listed(list), .. } = &layer.content
        {
            known.push(list);
        }
    }
    if let Some(RegionSetting::Computed(list)) = settings.regions.as_ref().map(|it| &it.value) {
        known.push(list);
    }
    if let Some(needy) = known.into_iter().find(|&it| pass.rewrite(&mut it.clone(), None)) {
        return Err(Diagnostic::at(span, "these rules need this number before the search")
            .related(needy.span, "this is worked out from it")
            .hint("write the number itself here"));
    }

    pass.decoders = spellers;
    for figure in drawings.iter_mut().flat_map(|drawing| &mut drawing.figures) {
        if let Form::Value(value) = &mut figure.form {
            pass.decode(value);
        }
    }
    Ok(())
}

/// Adds a function of a number and one of a list, which give each letter its `meaning`.
fn add_decoders(
    definitions: &mut Vec<Definition>,
    letters: &Letters,
    meaning: &dyn Fn(LayerId) -> Expression,
) -> [DefinitionId; 2] {
    let span = letters.first;
    let local = |position, value_type| expression(Kind::Local(position), value_type, span);
    let ids = [0, 1].map(|offset| DefinitionId(definitions.len() as u32 + offset));
    let mut by_code = Vec::from_iter(letters.layers.iter().copied().map(Some));
    by_code.order_by_key(|letter| letter.map(LayerId::code));
    by_code.push(None);
    let of_number = decision(&by_code, &local(0, Type::Number), meaning);
    let mut item = expression(Kind::Call(ids[0], vec![local(1, Type::Number)]), Type::Number, span);
    item.reads_unknowns = of_number.reads_unknowns;
    let of_list = iterate(Iteration::Map, local(0, list_of(Type::Number)), item, span);
    let definition = |body| Definition { name: "deciphered".into(), arity: 1, body };
    definitions.extend([of_number, of_list].map(definition));
    ids
}

/// A binary search among letters in the order of their codes. After the last comes no letter.
fn decision(
    letters: &[Option<LayerId>],
    value: &Expression,
    meaning: &dyn Fn(LayerId) -> Expression,
) -> Expression {
    let (lower, higher) = letters.split_at(letters.len() / 2);
    let Some(&Some(middle)) = lower.last() else {
        return higher[0].map_or_else(|| value.clone(), meaning);
    };
    let span = value.span;
    let is_lower =
        builtin(Builtin::AtMost, [value.clone(), number(middle.code(), span)], Type::Truth, span);
    let parts = [is_lower, decision(lower, value, meaning), decision(higher, value, meaning)];
    expression(Kind::If(parts.into()), Type::Number, span)
}

impl Pass<'_> {
    /// Says whether anything has changed. The first locals may be the parameters of a `mark`.
    fn rewrite(&mut self, part: &mut Expression, mark: Option<MarkKindId>) -> bool {
        // Whether there is a number, and how many, is known.
        let is_only_noted = match &part.kind {
            Kind::IsGiven(inner) => self.may_be_letter(inner, mark),
            Kind::Builtin(Builtin::Count, list) => self.may_be_letter(&list[0], mark),
            _ => false,
        };
        let mut is_changed = false;
        part.for_each_child_mut(|child| match is_only_noted {
            true => child.for_each_child_mut(|it| is_changed |= self.rewrite(it, mark)),
            false => is_changed |= self.rewrite(child, mark),
        });
        if let Kind::Call(called, _) = &mut part.kind
            && let Some(copy) = self.copy(*called)
        {
            (*called, part.reads_unknowns, is_changed) = (copy, true, true);
        }
        self.may_be_letter(part, mark) && self.decode(part) || is_changed
    }

    fn may_be_letter(&self, part: &Expression, mark: Option<MarkKindId>) -> bool {
        let Letters { fields, parameters, .. } = self.letters;
        match &part.kind {
            Kind::Field(Field::Clue(field), _) => fields.contains(field),
            Kind::Field(Field::Parameter(position), subject) => {
                matches!(subject.value_type, Type::Mark(kind) if parameters.contains(&(kind, *position)))
            }
            Kind::Local(position) => mark.is_some_and(|it| parameters.contains(&(it, *position))),
            _ => false,
        }
    }

    /// Puts a decoder around a number or a list of numbers, and says whether it was one.
    fn decode(&self, part: &mut Expression) -> bool {
        let decoder = match &part.value_type {
            Type::Number => self.decoders[0],
            Type::List(item) if **item == Type::Number && self.letters.are_in_lists => {
                self.decoders[1]
            }
            _ => return false,
        };
        part.kind = Kind::Call(decoder, vec![part.clone()]);
        part.reads_unknowns |= self.definitions[decoder.index()].body.reads_unknowns;
        true
    }

    fn copy(&mut self, id: DefinitionId) -> Option<DefinitionId> {
        if let Some(&known) = self.copies.get(&id) {
            return known;
        }
        let mut definition = self.definitions[id.index()].clone();
        let copy = self.rewrite(&mut definition.body, None).then(|| {
            self.definitions.push(definition);
            DefinitionId(self.definitions.len() as u32 - 1)
        });
        self.copies.insert(id, copy);
        copy
    }
}
