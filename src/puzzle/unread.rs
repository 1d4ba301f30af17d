//! Refuses a board that has no rules, or has something that no rule reads.

use rustc_hash::FxHashSet;

use super::Reader;
use crate::program::{
    Builtin, ClueFieldId, CluePattern, ClueSite, DefinitionId, Expression, ExpressionKind, Field,
    LayerContent, MarkKindId, PatternPart, Program, RegionSetting, Role, Setting, Shapes, Subject,
};
use crate::source::{Diagnostic, Failure, FileId, Span};

const FORGOTTEN_USE: &str = "is a `use` line missing? `puz genres` lists the library";

/// What the rules, the layers and the game depend on.
#[derive(Default)]
struct Reads {
    clue_fields: FxHashSet<ClueFieldId>,
    marks: FxHashSet<MarkKindId>,
    definitions: FxHashSet<DefinitionId>,
    regions: bool,
    pieces: bool,
}

impl Reader<'_> {
    pub(super) fn refuse_unread(self) -> Result<(), Failure> {
        let (program, settings) = (self.program, &self.program.settings);
        let reads = Reads::of(program);
        let refuse =
            |span, message: &str, hint| Err(Diagnostic::at(span, message).hint(hint).into());
        let board = self.size_statement().unwrap_or(Span::new(FileId(0), 0, 0));
        for clues in &settings.clues {
            let site = clues.value.site;
            let mut patterns = program.clue_patterns.iter().filter(|it| it.sites.contains(&site));
            let is_position = site == ClueSite::Cells && program.game.is_some();
            let is_blank = || {
                self.sources
                    .text(clues.value.picture.0)
                    .chars()
                    .all(|it| it == '.' || it.is_whitespace())
            };
            if !is_position && !patterns.any(|pattern| reads.pattern(pattern)) && !is_blank() {
                return refuse(clues.span, "no rule reads these clues", FORGOTTEN_USE);
            }
        }
        if let Some(Setting { value: RegionSetting::Picture(_), span, depth: 0 }) = settings.regions
            && !reads.regions
        {
            return refuse(span, "no rule reads these regions", FORGOTTEN_USE);
        }
        if reads.regions && settings.regions.is_none() {
            let hint = "draw them as `regions { … }`, or say that there are none: `regions = []`";
            return refuse(board, "the rules speak of regions, but the board has none", hint);
        }
        if let Some(mark) = settings.marks.iter().find(|mark| !reads.marks.contains(&mark.kind)) {
            let message =
                format!("no rule reads the mark `{}`", program.mark_kinds[mark.kind.index()].name);
            return refuse(
                mark.span,
                &message,
                "give its `mark` a `rule`, or a `draw` if it is only for show",
            );
        }
        if let Some(piece) = settings.pieces.iter().find(|_| !reads.pieces) {
            return refuse(
                piece.span,
                "no rule places this piece",
                "is `use packing` or `use nonomino` missing?",
            );
        }
        if program.game.is_some() || !program.layers.is_empty() {
            return Ok(());
        }
        let is_empty = self.sources.file(FileId(0)).text.trim().is_empty();
        let message = if is_empty { "this file is empty" } else { "there is nothing to find" };
        let hint = "name a genre with a line such as `use sudoku`, or declare a layer with `find`";
        refuse(board, message, hint)
    }
}

impl Reads {
    fn of(program: &Program) -> Reads {
        let mut reads = Reads::default();
        let rules = || program.rules.iter().filter(|rule| rule.role != Role::Convention);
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
                LayerContent::Tiling { shapes: Shapes::Pieces { .. }, .. } => reads.pieces = true,
                _ => {}
            }
        }
        pending.extend(program.reports.iter().flat_map(|report| [&report.places, &report.value]));
        if let Some(game) = &program.game {
            pending.extend(
                [&game.moves.cells]
                    .into_iter()
                    .chain(&game.moves.choices)
                    .chain(&game.moves.condition),
            );
            pending.extend(game.outcomes.iter().map(|outcome| &outcome.condition));
        }
        if let Some(Setting { value: RegionSetting::Computed(list), .. }) =
            &program.settings.regions
        {
            pending.push(list);
        }
        while let Some(expression) = pending.pop() {
            pending.extend(reads.note(expression, program));
            expression.for_each_child(|child| pending.push(child));
        }
        reads
    }

    /// Gives the body of a definition that is called for the first time.
    fn note<'a>(
        &mut self,
        expression: &Expression,
        program: &'a Program,
    ) -> Option<&'a Expression> {
        use ExpressionKind as Kind;
        match expression.kind {
            Kind::Field(Field::Clue(field), _) | Kind::Has(Field::Clue(field), _) => {
                self.clue_fields.extend([field])
            }
            Kind::Marks(kind) => self.marks.extend([kind]),
            Kind::Builtin(Builtin::Regions | Builtin::RegionOf, _) => self.regions = true,
            Kind::Call(id, _) if self.definitions.insert(id) => {
                return Some(&program.definitions[id.index()].body);
            }
            _ => {}
        }
        None
    }

    fn pattern(&self, pattern: &CluePattern) -> bool {
        let fields = pattern.parts.iter().filter_map(|part| match part {
            PatternPart::Field { field, .. } => Some(*field),
            PatternPart::Text(_) => None,
        });
        fields
            .chain(pattern.flag)
            .chain([ClueFieldId::CLUE])
            .any(|field| self.clue_fields.contains(&field))
    }
}
