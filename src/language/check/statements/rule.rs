//! Rules, lemmas, requirements and drawings, and what `drop rule` takes away.

use puz_base::ordering::Order as _;
use puz_base::source::{Diagnostic, Span, closest};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::drawing::{drawing, show};
use super::exception::{Exception, excepted};
use super::precedence::{Said, clash, not_overruled};
use crate::check::build::is_unknown;
use crate::check::load::{File, are_beside};
use crate::check::terms::layer::read_layer;
use crate::check::terms::scope::Scope;
use crate::check::{Checked, Typer};
use crate::program::{Drawing, DroppedRule, MarkKindId, Role, Rule, Subject};
use crate::syntax::tree::{self, Name, Statement};

/// Gives the order of rules and drawings: the library's first, then by file and position.
type Order = (bool, usize, u32);

/// The sentences that have been dropped, waived or broken, by where they are written.
#[derive(Default)]
struct Dropped<'a> {
    sentences: FxHashSet<Span>,
    /// Lemmas go with any rule, as they might not follow from those that remain.
    lemmas: bool,
    /// The sentences that are waived or broken.
    exceptions: FxHashMap<Span, Vec<Exception<'a>>>,
}

impl<'a> Dropped<'a> {
    /// The checked rule with its exceptions, unless it doesn't apply to this board.
    fn checked(
        &self,
        typer: &mut Typer<'a>,
        written: &'a tree::Rule,
        mark: Option<MarkKindId>,
        scope: Scope<'a>,
    ) -> Checked<Option<Rule>> {
        match (rule(typer, written, mark, scope)?, self.exceptions.get(&written.sentence.span)) {
            (Some(rule), Some(exceptions)) => excepted(typer, rule, exceptions).map(Some),
            (rule, _) => Ok(rule),
        }
    }

    fn covers(&self, rule: &tree::Rule) -> bool {
        self.sentences.contains(&rule.sentence.span) || rule.role == Role::Lemma && self.lemmas
    }
}

impl<'a> Checker<'a> {
    pub(super) fn rules_and_drawings(&mut self) {
        let dropped = self.dropped();
        let (mut rules, mut drawings) = (Vec::new(), self.drawings());
        for (file, span, statement) in self.names.statements() {
            if let Statement::Rule(written) = statement
                && !dropped.covers(written)
            {
                let checked =
                    self.attempt(|typer| dropped.checked(typer, written, None, Scope::new(file)));
                rules.extend(checked.flatten().map(|rule| (self.order(file, span), rule)));
            }
        }
        for (index, mark) in self.names.marks.iter().enumerate() {
            if !self.names.files[mark.file].built_in {
                self.attempt(|typer| typer.mark_kind(index, mark.item.span));
            }
        }
        // A mark's rules may name further marks, so this list grows.
        let mut kind = MarkKindId(0);
        while let Some(&declared) = self.typer.marks.declaration_of.get(kind.index()) {
            let Some((file, mark)) = self.attempt(|typer| typer.names.mark(declared)) else {
                break;
            };
            for written in mark.rules.iter().filter(|rule| !dropped.covers(rule)) {
                let checked = self.attempt(|typer| {
                    let scope = typer.mark_scope(kind)?;
                    dropped.checked(typer, written, Some(kind), scope)
                });
                rules.extend(checked.flatten().map(|rule| (self.order(file, rule.span), rule)));
            }
            let checked = self.attempt(|typer| {
                let scope = typer.mark_scope(kind)?;
                drawing(
                    typer,
                    Subject::Mark(kind),
                    &mark.figures,
                    scope,
                    typer.names.marks[declared].item.span,
                )
            });
            let checked = checked.filter(|drawing| !drawing.figures.is_empty());
            drawings.extend(checked.map(|drawing| (self.order(file, mark.name.span), drawing)));
            kind.0 += 1;
        }
        self.program.rules = in_order(rules);
        self.program.drawings = in_order(drawings);
    }

    fn order(&self, file: usize, span: Span) -> Order {
        (!self.names.files[file].built_in, file, span.start)
    }

    /// Each `show`, and each `draw` outside a mark.
    fn drawings(&mut self) -> Vec<(Order, Drawing)> {
        let reports = std::mem::take(&mut self.program.reports);
        let mut drawings = Vec::new();
        // For each subject, the last `show` of it in each file.
        let mut shows: FxHashMap<Subject, Vec<Said>> = FxHashMap::default();
        for (file, span, statement) in self.names.statements() {
            let checked = match statement {
                Statement::Show(written) => {
                    self.attempt(|typer| show(typer, written, file, &reports, span))
                }
                Statement::Draw(figures) => self.attempt(|typer| {
                    Ok(vec![drawing(typer, Subject::Board, figures, Scope::new(file), span)?])
                }),
                _ => continue,
            };
            for drawing in checked.into_iter().flatten() {
                if drawing.subject != Subject::Board {
                    let group = shows.entry(drawing.subject).or_default();
                    group.pop_if(|earlier| earlier.file == file);
                    group.push(Said { file, span, statement });
                }
                drawings.push((self.order(file, span), drawing));
            }
        }
        let names = self.names;
        for (subject, group) in shows.iter().filter(|(_, group)| group.len() > 1) {
            let contenders = not_overruled(names, group, true);
            // A layer that two genres share looks as it does in the one that gave it its name.
            let rank = |said: &&Said| {
                let file = &names.files[said.file];
                (file.renamings.len(), &names.sources.file(file.id).name)
            };
            let is_fixed = |said: &Said| names.files[said.file].built_in || rank(&said).0 > 0;
            if contenders.len() > 1
                && contenders.iter().all(is_fixed)
                && let Some(chosen) = contenders.iter().min_by_key(rank)
            {
                drawings.retain(|(_, it)| it.subject != *subject || it.span == chosen.span);
            } else if let Some(error) = clash(names, &contenders) {
                self.errors.add(error);
            }
        }
        self.program.reports = reports;
        drawings
    }

    fn dropped(&mut self) -> Dropped<'a> {
        let mut drops = Vec::new();
        let mut sentences: Vec<(usize, &tree::Rule)> = Vec::new();
        for (file, span, statement) in self.names.statements() {
            match statement {
                Statement::Drop(sentence) => drops.push((file, span, sentence, None)),
                Statement::Exception(it) => drops.push((file, span, &it.sentence, Some(it))),
                Statement::Rule(rule) => sentences.push((file, rule)),
                _ => {}
            }
        }
        let mut dropped = Dropped::default();
        if drops.is_empty() {
            return dropped;
        }
        for declared in 0..self.names.marks.len() {
            if let Some((file, mark)) = self.attempt(|typer| typer.names.mark(declared)) {
                sentences.extend(mark.rules.iter().map(|rule| (file, rule)));
            }
        }
        for (file, statement, drop, exception) in drops {
            let found = self.attempt(|typer| {
                let files = typer.names.files;
                let seen = sentences.iter().filter(|it| !files[file].is_cut_off_from(&files[it.0]));
                let sentences = Vec::from_iter(seen.copied());
                typer.work.spend(sentences.len(), drop.span)?;
                rules_called(drop, file, typer.names.files, &sentences)
            });
            for rule in found.into_iter().flatten() {
                match exception {
                    None => _ = dropped.sentences.insert(rule.sentence.span),
                    Some(written) if rule.role == Role::Rule => {
                        let exceptions = dropped.exceptions.entry(rule.sentence.span).or_default();
                        exceptions.push(Exception { file, written });
                    }
                    Some(_) => self.errors.add(
                        Diagnostic::at(drop.span, "only a `rule` can be waived or broken")
                            .related(rule.sentence.span, "this is no rule")
                            .hint("`drop rule` takes it away"),
                    ),
                }
                let (sentence, role) = (rule.sentence.text.clone(), rule.role);
                let note = DroppedRule { sentence, role, rule: rule.span, statement };
                self.program.declarations.dropped_rules.push(note);
                dropped.lemmas |= !rule.role.is_for_generating();
            }
        }
        dropped
    }
}

/// The checked rule, unless it doesn't apply to this board.
fn rule<'a>(
    typer: &mut Typer<'a>,
    rule: &'a tree::Rule,
    mark: Option<MarkKindId>,
    mut scope: Scope<'a>,
) -> Checked<Option<Rule>> {
    let mut condition = typer.condition(&rule.condition, &mut scope)?;
    if rule.role == Role::Requirement && condition.reads_unknowns {
        // What a genre requires of drawn regions can't be asked of regions that are sought.
        let regions = typer.layers.regions;
        let is_other_unknown = |kind: &_| is_unknown(kind) && read_layer(kind) != regions;
        if regions.is_some()
            && condition.find_inside(&typer.definitions.checked, is_other_unknown).is_none()
        {
            return Ok(None);
        }
        condition = typer.known(condition, "what `require` asks")?;
    }
    let sentence = rule.sentence.text.clone();
    Ok(Some(Rule { sentence, role: rule.role, mark, condition, span: rule.span }))
}

/// The rules that a `drop` in `file` means. A file may drop a rule and give a new one the same
/// sentence, so those of the files that it uses come first, and its own last.
fn rules_called<'a>(
    drop: &Name,
    file: usize,
    files: &[File],
    sentences: &[(usize, &'a tree::Rule)],
) -> Checked<Vec<&'a tree::Rule>> {
    let same = || sentences.iter().filter(|(_, rule)| rule.sentence.text == drop.text);
    let rank = |other| (!files[file].includes(other), !are_beside(files, file, other));
    let nearest = same().map(|&(other, _)| rank(other)).min();
    let found = same().filter(|&&(other, _)| Some(rank(other)) == nearest);
    let found = Vec::from_iter(found.map(|&(_, rule)| rule));
    if !found.is_empty() {
        return Ok(found);
    }
    let known = || sentences.iter().map(|(_, rule)| rule.sentence.text.as_str());
    let lower = drop.text.to_lowercase();
    let shared_words = |sentence: &&str| {
        sentence
            .to_lowercase()
            .split(' ')
            .take(100)
            .filter(|word| word.len() > 3 && lower.contains(word))
            .count()
    };
    let alike =
        known().rev().max_by_key(shared_words).filter(|sentence| shared_words(sentence) > 0);
    let hint = match closest(&drop.text, known().filter(|sentence| sentence.len() < 500)).or(alike)
    {
        Some(sentence) => format!("did you mean \"{sentence}\"?"),
        None => "`puz genres NAME` prints the rules of a genre".into(),
    };
    Err(Diagnostic::at(drop.span, "no rule has this sentence").hint(hint))
}

fn in_order<T>(mut items: Vec<(Order, T)>) -> Vec<T> {
    items.order_by_key(|item| item.0);
    items.into_iter().map(|item| item.1).collect()
}
