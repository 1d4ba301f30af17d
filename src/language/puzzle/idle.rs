//! Refuses a board that has no rules, or has something that can have no effect.
//!
//! Whoever wrote such a thing believes that it counts, so a verdict would be on another puzzle.

use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure, FileId, Span};

use super::reads::Reads;
use super::{Reader, quoted};
use crate::board::{Board, Clue, List};
use crate::program::{ClueSite, ExpressionKind, Field, PlaceKind, RegionSetting, Role};

const FORGOTTEN_USE: &str = "is a `use` line missing? `puz genres` lists the library";

impl Reader<'_> {
    pub(super) fn refuse_idle_statements(self, reads: &Reads) -> Result<(), Failure> {
        let (program, settings) = (self.program, &self.program.settings);
        let refuse =
            |span, message: &str, hint| Err(Diagnostic::at(span, message).hint(hint).into());
        let board = self.size_statement().unwrap_or(Span::new(FileId(0), 0, 0));
        for clues in &settings.clues {
            let site = clues.value.site;

            let is_position = site == ClueSite::Cells && program.game.is_some();
            let is_blank = || {
                self.sources.text(clues.value.picture.0).chars().all(|it| {
                    it == '.' || it == '+' && site == ClueSite::Edges || it.is_whitespace()
                })
            };
            let is_read = |site: &ClueSite| {
                let mut patterns =
                    program.clue_patterns.iter().filter(|it| it.sites.contains(site));
                patterns.any(|pattern| reads.has_pattern(pattern, site.place_kind(), program))
            };
            if !is_position && !site.pictured().iter().any(is_read) && !is_blank() {
                return refuse(clues.span, "no rule reads these clues", FORGOTTEN_USE);
            }
        }
        if let Some(span) = self.users_regions().filter(|_| !reads.regions) {
            return refuse(span, "no rule reads these regions", FORGOTTEN_USE);
        }
        self.refuse_idle_parameter()?;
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

    /// The user's statement that divides the board. `regions = []` says that nothing does.
    fn users_regions(self) -> Option<Span> {
        let regions = self.program.settings.regions.as_ref()?;
        let divides = match &regions.value {
            RegionSetting::Boxes(_) | RegionSetting::Picture(_) => true,
            RegionSetting::Computed(list) => {
                !matches!(&list.kind, ExpressionKind::List(items) if items.is_empty())
            }
            RegionSetting::Tiling(_) => false,
        };
        (divides && self.program.declarations.is_users(regions.span)).then_some(regions.span)
    }

    /// A parameter of the library may be there for a mark that this board doesn't have.
    fn refuse_idle_parameter(self) -> Result<(), Diagnostic> {
        let declarations = &self.program.declarations;
        let own = declarations.parameters.iter().filter(|it| declarations.is_users(it.statement));
        let mut reads = None;
        for (name, setting) in own.filter_map(|it| Some((&it.name, it.setting?))) {
            let reads = reads.get_or_insert_with(|| Reads::of_everything(self.program));
            if !reads.has_definition(name, self.program) {
                let message = format!("no rule reads the parameter `{name}`");
                let hint = "name it in a rule, or remove this setting";
                return Err(Diagnostic::at(setting.statement, message).hint(hint));
            }
        }
        Ok(())
    }

    /// Refuses the first clue of a kind that nothing reads.
    pub(super) fn refuse_idle_clues(self, reads: &Reads, board: &Board) -> Result<(), Diagnostic> {
        let program = self.program;
        let is_read = |kind: PlaceKind, clue: &Clue| {
            let pattern = &program.clue_patterns[clue.pattern];
            clue.fields.iter().any(|&(field, _)| reads.has_field(field, kind))
                || reads.has_pattern(pattern, kind, program)
        };
        let idle = board.clues.iter().filter(|(place, clue)| !is_read(place.kind, clue));
        let mut idle = Vec::from_iter(idle.map(|(_, clue)| (clue.span, clue.pattern)));
        idle.order_by(Ord::cmp);
        idle.dedup_by_key(|&mut (_, pattern)| pattern);
        let Some(&(span, pattern)) = idle.iter().find(|it| !self.is_placeholder(it.1)) else {
            return Ok(());
        };
        let message = format!("no rule reads a clue such as {}", quoted(self.sources.text(span)));
        Err(Diagnostic::at(span, message)
            .related(program.clue_patterns[pattern].span, "it is of this kind")
            .hint("write a rule for it; what is only for show can be a `mark` with a `draw`"))
    }

    /// Refuses the first `?` in a list, if the rules give it no meaning.
    pub(super) fn refuse_wild_cards(self, reads: &Reads, board: &Board) -> Result<(), Diagnostic> {
        let has_absent = |clue: &&Clue| {
            clue.fields.iter().any(|(_, value)| value.as_list().is_some_and(List::has_absent))
        };
        let clues = board.clues.values().filter(|_| reads.needs_every_item());
        clues.filter(has_absent).map(|clue| clue.span).min().map_or(Ok(()), |span| {
            Err(Diagnostic::at(span, "the rules need the number that is written `?` here")
                .hint("give the number, or have the rule pass over it with `is given`"))
        })
    }

    /// Whether a pattern is meant to say nothing, as slitherlink's `?` is: it has no field, and no
    /// flag but one that a convention names.
    fn is_placeholder(self, pattern: usize) -> bool {
        let pattern = &self.program.clue_patterns[pattern];
        let is_named = |flag| {
            let is_flag = |kind: &_| {
                matches!(kind, &ExpressionKind::Field(Field::Clue(field), _) | &ExpressionKind::Has(Field::Clue(field), _)
                    if self.program.declared_field(field) == Some(flag))
            };
            let mut conventions =
                self.program.rules.iter().filter(|it| it.role == Role::Convention);
            conventions.any(|rule| self.program.find_inside(&rule.condition, is_flag).is_some())
        };
        pattern.is_bare() && pattern.flag.is_none_or(is_named)
    }
}
