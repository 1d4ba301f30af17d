//! Which parts of the board a program's expressions depend on.

use rustc_hash::FxHashSet;

use crate::program::{
    Builtin, ClueFieldId, CluePattern, DefinitionId, Expression, ExpressionKind, Field,
    FieldContent, Form, LayerContent, MarkKindId, PatternPart, PlaceKind, Program, RegionSetting,
    Setting, Shapes, Subject, Type,
};

#[derive(Default)]
pub(super) struct Reads {
    /// With the kind of place that they are read on.
    clue_fields: FxHashSet<(ClueFieldId, PlaceKind)>,
    /// The kinds of place on which `has clue` is asked of every file's tokens.
    any_clue: FxHashSet<PlaceKind>,
    pub marks: FxHashSet<MarkKindId>,
    definitions: FxHashSet<DefinitionId>,
    pub regions: bool,
    pub pieces: bool,
    /// How often a clue's list is read, less the times that it is only counted.
    list_reads: isize,
    /// Whether anything could give a `?` in a list a meaning: `is given`, or `==` on lists.
    has_wild_cards: bool,
}

impl Reads {
    /// What the rules, the layers, the reports and the game read. A mark that is drawn counts too.
    pub fn of(program: &Program) -> Reads {
        let mut reads = Reads::default();
        let rules = || program.rules.iter().filter(|rule| !rule.role.is_for_generating());
        let mut pending = Vec::from_iter(rules().map(|rule| &rule.condition));
        reads.marks.extend(rules().filter_map(|rule| rule.mark));
        reads.marks.extend(program.drawings.iter().filter_map(|drawing| match drawing.subject {
            Subject::Mark(kind) => Some(kind),
            _ => None,
        }));
        for layer in &program.layers {
            pending.extend(layer.places.iter().chain(&layer.elsewhere));
            match &layer.content {
                LayerContent::OneOf(list)
                | LayerContent::Tiling { shapes: Shapes::Listed(list), .. } => pending.push(list),
                LayerContent::Tiling { shapes: Shapes::Pieces { rotate, reflect }, .. } => {
                    reads.pieces = true;
                    pending.extend([rotate, reflect]);
                }
                _ => {}
            }
        }
        pending.extend(program.reports.iter().flat_map(|report| [&report.places, &report.value]));
        pending.extend(program.game.iter().flat_map(|game| game.expressions()));
        if let Some(Setting { value: RegionSetting::Computed(list), .. }) =
            &program.settings.regions
        {
            pending.push(list);
        }
        reads.add(pending, program);
        reads
    }

    /// What anything reads: also conventions, drawings and the values of clues.
    pub fn of_everything(program: &Program) -> Reads {
        let mut pending = Vec::from_iter(program.rules.iter().map(|rule| &rule.condition));
        for figure in program.drawings.iter().flat_map(|drawing| &drawing.figures) {
            let parts = [&figure.each, &figure.at, &figure.toward, &figure.condition];
            pending.extend(parts.into_iter().flatten());
            if let Form::Value(value) = &figure.form {
                pending.push(value);
            }
        }
        for part in program.clue_patterns.iter().flat_map(|pattern| &pattern.parts) {
            if let PatternPart::Field { holds: FieldContent::OneOf(values), .. } = part {
                pending.push(values);
            }
        }
        let parameters = program.mark_kinds.iter().flat_map(|kind| &kind.parameters);
        pending.extend(parameters.flat_map(|parameter| &parameter.default));
        let mut reads = Reads::of(program);
        reads.add(pending, program);
        reads
    }

    fn add<'a>(&mut self, mut pending: Vec<&'a Expression>, program: &'a Program) {
        use ExpressionKind as Kind;
        while let Some(expression) = pending.pop() {
            self.note_lists(expression);
            match &expression.kind {
                Kind::Field(field, subject) | Kind::Has(field, subject) => {
                    let is_asked = matches!(expression.kind, Kind::Has(..));
                    match (*field, &subject.value_type) {
                        (Field::Clue(ClueFieldId::CLUE), &Type::Place(kind)) if is_asked => {
                            self.any_clue.insert(kind);
                        }
                        (Field::Clue(field), &Type::Place(kind)) => {
                            self.clue_fields.insert((field, kind));
                        }
                        _ => {}
                    }
                }
                Kind::Marks(kind) => self.marks.extend([*kind]),
                kind if kind.reads_regions() => self.regions = true,
                Kind::Call(id, _) if self.definitions.insert(*id) => {
                    pending.push(&program.definitions[id.index()].body);
                }
                _ => {}
            }
            expression.for_each_child(|child| pending.push(child));
        }
    }

    fn note_lists(&mut self, expression: &Expression) {
        use ExpressionKind as Kind;
        let is_list = |it: &Expression| matches!(it.value_type, Type::List(_));
        let is_clue = |it: &Expression| matches!(it.kind, Kind::Field(Field::Clue(_), _));
        match &expression.kind {
            Kind::IsGiven(inner) => self.has_wild_cards |= !is_list(inner),
            Kind::Builtin(Builtin::Equal | Builtin::NotEqual, sides) => {
                self.has_wild_cards |= is_list(&sides[0]);
            }
            Kind::Builtin(Builtin::Count, list) => {
                self.list_reads -= isize::from(is_clue(&list[0]))
            }
            _ => self.list_reads += isize::from(is_clue(expression) && is_list(expression)),
        }
    }

    /// Whether the rules need the items of a clue's list, and have no way to pass over a `?`.
    pub fn needs_every_item(&self) -> bool {
        self.list_reads > 0 && !self.has_wild_cards
    }

    pub fn has_definition(&self, name: &str, program: &Program) -> bool {
        self.definitions.iter().any(|id| program.definitions[id.index()].name == name)
    }

    pub fn has_field(&self, field: ClueFieldId, kind: PlaceKind) -> bool {
        self.clue_fields.contains(&(field, kind))
    }

    /// Whether a token of this pattern can make a difference on a place of this kind.
    pub fn has_pattern(&self, pattern: &CluePattern, kind: PlaceKind, program: &Program) -> bool {
        let gives = |wanted: ClueFieldId| {
            let is_it =
                |part: &_| matches!(part, &PatternPart::Field { field, .. } if field == wanted);
            pattern.flag == Some(wanted) || pattern.parts.iter().any(is_it)
        };
        let mut fields = self.clue_fields.iter().filter(|read| read.1 == kind);
        self.any_clue.contains(&kind)
            || fields.any(|&(field, _)| match &program.clue_fields[field.index()].view {
                Some(view) => view.sees(pattern) && view.of.is_none_or(gives),
                None => gives(field),
            })
    }
}
