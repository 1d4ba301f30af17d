//! Chooses each statement's builder, and builds declarations and rules.

use puz_base::source::{Diagnostic, Span};

use super::grammar::{Children, Pair, Rule};
use super::reader::{Parsed, Reader};
use super::token::is_space;
use super::tree::{self, Content, Definition, Statement};
use crate::program::{ClueSite, MarkArgument, Role};

/// The grammar's `statement_word`: the words that start a statement and can't name a mark.
#[rustfmt::skip]
pub const STATEMENT_WORDS: [&str; 30] = [
    "use", "title", "author", "source", "grid", "regions", "clues", "piece", "solution", "moves",
    "param", "let", "symbols", "players", "clue", "find", "helper", "report", "rule", "lemma",
    "require", "convention", "drop", "mark", "move", "win", "lose", "tie", "show", "draw",
];

/// Parses one of the statements that `outline` found in `source`.
pub fn parse(source: &str, statement: Span) -> Parsed<Statement> {
    if let Some((name, statements)) = super::outline::linked_board(source, statement) {
        if statements.is_empty() {
            return Err(Diagnostic::at(name.span, "this puzzle is empty")
                .hint("indent its `use`, its `grid` and its clues below this line"));
        }
        return Ok(Statement::Board(name, statements));
    }
    let reader = Reader::new(source, statement)?;
    if source[statement.range()].starts_with(is_space) {
        let first = super::tokens(source, statement)?.first().map_or(statement, |it| it.span);
        return Err(Diagnostic::at(first, "a statement starts at the left margin")
            .hint("an indented line continues the statement above it, and here there is none"));
    }
    reader.statement(reader.parse(Rule::file)?.next().expect("one statement was marked"))
}

impl Reader<'_> {
    fn statement(&self, pair: Pair) -> Parsed<Statement> {
        let mut children = Children::of(pair.clone());
        let rest = || Children::after_word(pair.clone());
        Ok(match pair.as_rule() {
            Rule::use_file => self.use_file(rest()),
            Rule::about => self.about(children),
            Rule::unread => Statement::Unread(self.text(children.required(Rule::text))),
            Rule::grid => self.grid(rest())?,
            Rule::regions => self.regions(rest())?,
            Rule::clues => self.clues(rest())?,
            Rule::piece => self.piece(rest())?,
            Rule::named_shape => self.named_shape(rest()),
            Rule::solution => self.solution(rest()),
            Rule::work => self.work(rest()),
            Rule::named_pattern => self.named_pattern(rest())?,
            Rule::moves => self.moves(rest())?,
            Rule::mark_use => self.mark_use(children)?,
            Rule::setting => Statement::Setting(self.definition(children)?),
            Rule::param => Statement::Param(self.definition(children)?),
            Rule::let_name => self.let_name(pair)?,
            Rule::symbols => self.symbols(children),
            Rule::clue_kinds => self.clue_kinds(children)?,
            Rule::layer => Statement::Layer(self.layer(children)?.into()),
            Rule::report => self.report(children)?,
            Rule::rule_alone => Statement::Rule(self.rule(children.required(Rule::any_rule))?),
            Rule::drop_rule => Statement::Drop(self.text(children.required(Rule::sentence))),
            Rule::exception => Statement::Exception(self.exception(children)?),
            Rule::objective => Statement::Objective(self.objective(children)?),
            Rule::mark => Statement::Mark(self.mark(children)?),
            Rule::move_rule => Statement::Move(self.move_rule(children)?.into()),
            Rule::outcome => Statement::Outcome(self.outcome(children)?),
            Rule::start | Rule::forced_pass | Rule::score | Rule::to_move => {
                self.game_setting(pair)?
            }
            Rule::show => Statement::Show(self.show(children)?),
            Rule::draw_alone => {
                Statement::Draw(self.figures(Children::of(children.required(Rule::draw)))?)
            }
            other => unreachable!("the statement `{other:?}` has no builder"),
        })
    }

    fn definition(&self, mut children: Children) -> Parsed<Definition> {
        let mut name = self.name(children.required(Rule::name));
        let mut parameters = Vec::new();
        if let Some(field) = children.optional(Rule::field) {
            let property = self.name(Children::of(field).required(Rule::name));
            parameters.push(std::mem::replace(&mut name, property));
        } else if let Some(list) = children.optional(Rule::parameters) {
            parameters = self.names(Children::of(list));
        }
        Ok(Definition { name, parameters, body: self.last_value(children)? })
    }

    fn let_name(&self, pair: Pair) -> Parsed<Statement> {
        let is_property = Children::of(pair.clone()).any(|child| child.as_rule() == Rule::field);
        let definition = self.definition(Children::of(pair))?;
        Ok(if is_property { Statement::Property(definition) } else { Statement::Let(definition) })
    }

    fn symbols(&self, mut children: Children) -> Statement {
        match children.required(Rule::symbols_word).as_str() {
            "players" => Statement::Players(self.names(children)),
            _ => Statement::Symbols(self.names(children)),
        }
    }

    fn report(&self, mut children: Children) -> Parsed<Statement> {
        Ok(Statement::Report(self.name(children.required(Rule::name)), self.value(children)?))
    }

    fn clue_kinds(&self, mut children: Children) -> Parsed<Statement> {
        let mut all_sites = Vec::new();
        children.required(Rule::on);
        while let Some(site) = children.optional(Rule::site) {
            let is_regional = site.as_str() == "regions" || all_sites.contains(&ClueSite::Regions);
            if is_regional && !all_sites.is_empty() {
                return Err(Diagnostic::at(
                    self.span(&site),
                    "the clues of regions are declared apart",
                )
                .hint("give `clue on regions` a line of its own"));
            }
            all_sites.extend(sites(site.as_str()));
        }
        let patterns = children.all(Rule::pattern).map(|pattern| self.pattern(pattern));
        Ok(Statement::ClueKinds(all_sites, patterns.collect::<Parsed<_>>()?))
    }

    fn layer(&self, mut children: Children) -> Parsed<tree::Layer> {
        let in_answer = children.required(Rule::layer_word).as_str() == "find";
        let name = self.name(children.required(Rule::name));
        let mut layer =
            tree::Layer { name, in_answer, places: None, content: Content::Truth, elsewhere: None };
        for part in children {
            let (rule, mut inside) = (part.as_rule(), Children::of(part.clone()));
            match rule {
                Rule::places => layer.places = self.last_value(inside)?,
                Rule::elsewhere => layer.elsewhere = self.last_value(inside)?,
                Rule::domain => {
                    let symbols = || Content::Symbols(self.names(Children::of(part)));
                    layer.content = self.last_value(inside)?.map_or_else(symbols, Content::OneOf);
                }
                Rule::tiling => {
                    let exact = inside.required(Rule::cover).as_str() == "tiling";
                    layer.places = Some(self.term(inside.required(Rule::expression))?);
                    layer.content = Content::Tiling { exact, shapes: self.last_value(inside)? };
                }
                _ => {}
            }
        }
        Ok(layer)
    }

    fn rule(&self, pair: Pair) -> Parsed<tree::Rule> {
        let span = self.span(&pair);
        let mut children = Children::of(pair);
        let role = match children.required(Rule::role).as_str() {
            "rule" => Role::Rule,
            "lemma" => Role::Lemma,
            "convention" => Role::Convention,
            "prefer" => Role::Preference,
            _ => Role::Requirement,
        };
        let sentence = self.text(children.required(Rule::sentence));
        Ok(tree::Rule { role, sentence, condition: self.value(children)?, span })
    }

    fn exception(&self, mut children: Children) -> Parsed<tree::Exception> {
        let breaks = children.required(Rule::exception_word).as_str() == "break";
        let sentence = self.text(children.required(Rule::sentence));
        Ok(tree::Exception { breaks, sentence, condition: self.last_value(children)? })
    }

    fn objective(&self, mut children: Children) -> Parsed<tree::Objective> {
        let is_most = children.required(Rule::objective_word).as_str() == "most";
        let sentence = self.text(children.required(Rule::sentence));
        Ok(tree::Objective { is_most, sentence, value: self.value(children)? })
    }

    fn mark(&self, mut children: Children) -> Parsed<tree::Mark> {
        let name = self.name(children.required(Rule::name));
        if STATEMENT_WORDS.contains(&name.text.as_str()) {
            let message = format!("`{}` starts a statement, so it can't name a mark", name.text);
            return Err(Diagnostic::at(name.span, message));
        }
        let mut mark =
            tree::Mark { name, parameters: Vec::new(), rules: Vec::new(), figures: Vec::new() };
        for part in children {
            match part.as_rule() {
                Rule::mark_parameter => mark.parameters.push(self.mark_parameter(part)?),
                Rule::any_rule => mark.rules.push(self.rule(part)?),
                Rule::draw => mark.figures.extend(self.figures(Children::of(part))?),
                _ => {}
            }
        }
        Ok(mark)
    }

    fn mark_parameter(&self, pair: Pair) -> Parsed<tree::MarkParameter> {
        let mut children = Children::of(pair);
        let name = self.name(children.required(Rule::name));
        let optional = children.optional(Rule::optional).is_some();
        let takes = children.optional(Rule::takes).map(|takes| match takes.as_str() {
            "number" => MarkArgument::Number,
            "numbers" => MarkArgument::Numbers,
            "word" => MarkArgument::Word,
            "cell" => MarkArgument::Cell,
            "outside" => MarkArgument::Outside,
            "side" => MarkArgument::Side,
            "cells" => MarkArgument::Cells,
            _ => MarkArgument::Groups,
        });
        Ok(tree::MarkParameter { name, optional, takes, default: self.last_value(children)? })
    }

    fn show(&self, mut children: Children) -> Parsed<tree::Show> {
        let subject = self.name(children.required(Rule::name));
        let pattern = children.optional(Rule::text).map(|text| self.text(text));
        let flag = children.optional(Rule::name).map(|name| self.name(name));
        if let Some(extra) = pattern.as_ref().or(flag.as_ref()).filter(|_| subject.text != "clue") {
            return Err(Diagnostic::at(extra.span, "expected `as` here")
                .hint("only `show clue` names a pattern or a flag"));
        }
        Ok(tree::Show { subject, pattern, flag, figures: self.figures(children)? })
    }
}

pub fn sites(word: &str) -> &'static [ClueSite] {
    match word {
        "cells" => &[ClueSite::Cells],
        "vertices" => &[ClueSite::Vertices],
        "edges" | "between" => &[ClueSite::Edges],
        "points" => &[ClueSite::Cells, ClueSite::Edges, ClueSite::Vertices],
        "regions" => &[ClueSite::Cells, ClueSite::Regions],
        "top" => &[ClueSite::Top],
        "bottom" => &[ClueSite::Bottom],
        "left" => &[ClueSite::Left],
        "right" => &[ClueSite::Right],
        _ => &[ClueSite::Top, ClueSite::Bottom, ClueSite::Left, ClueSite::Right],
    }
}
