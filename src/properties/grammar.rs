//! Writes random well-typed expressions from the productions in `productions.txt`.

use std::sync::LazyLock;

use super::choices::Choices;
use super::in_repository;

/// The names that only some files declare. A production that uses one needs it.
const OPTIONAL_NAMES: [&str; 16] = [
    "shaded", "digit", "pole", "fence", "bridge", "dot", "flag", "total", "wide", "room", "parts",
    "carried", "spare", "chosen", "worth", "busy",
];

struct Production {
    sort: char,
    template: &'static str,
    needs: Vec<&'static str>,
}

static PRODUCTIONS: LazyLock<Vec<Production>> = LazyLock::new(|| {
    let lines = std::fs::read_to_string(in_repository("src/properties/productions.txt")).unwrap();
    let lines = lines.leak().lines();
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with("//"));
    let productions = lines.flat_map(|line| {
        let sort = line.chars().next().unwrap();
        line[1..].split(" ; ").map(str::trim).map(move |template| {
            let words = template.split(|it: char| !it.is_alphabetic());
            Production {
                sort,
                template,
                needs: words.filter(|it| OPTIONAL_NAMES.contains(it)).collect(),
            }
        })
    });
    productions.collect()
});

pub struct Writer<'a> {
    pub choices: &'a mut Choices,
    pub declared: Vec<&'static str>,
    /// The locals in scope, and their sorts.
    pub locals: Vec<(char, String)>,
}

impl Writer<'_> {
    pub fn expression(&mut self, sort: char, depth: usize) -> String {
        let start = self.choices.position();
        let locals = self.locals.iter().rev().filter(|local| local.0 == sort);
        let locals = Vec::from_iter(locals.map(|local| local.1.clone()));
        let way = self.choices.below(8);
        let text =
            if !locals.is_empty() && (way < 3 || way < 7 && (depth == 0 || sort.is_lowercase())) {
                self.choices.pick(&locals)
            } else {
                let template = self.template(sort, if way == 0 { 0 } else { depth });
                let text = self.fill(template, depth.saturating_sub(1));
                if (template.contains([' ', '-']) || template.contains("..")) && sort != 'R' {
                    format!("({text})")
                } else {
                    text
                }
            };
        self.choices.close_subtree(sort, start);
        text
    }

    fn template(&mut self, sort: char, depth: usize) -> &'static str {
        let mut options = Vec::new();
        for production in PRODUCTIONS.iter().filter(|it| it.sort == sort) {
            // At the bottom only places and directions, which soon end, may still be filled in.
            let holes = production.template.split(['$', '#']).skip(1);
            let is_leaf = holes
                .into_iter()
                .all(|hole| hole.starts_with(|it: char| it.is_lowercase() && it != sort));
            if (depth > 0 || is_leaf)
                && production.needs.iter().all(|it| self.declared.contains(it))
            {
                let weight = if production.needs.is_empty() { 1 } else { 4 };
                options.extend(std::iter::repeat_n(production.template, weight));
            }
        }
        self.choices.pick(&options)
    }

    pub fn fill(&mut self, template: &str, depth: usize) -> String {
        let outer = self.locals.len();
        let mut binders: Vec<(char, String)> = Vec::new();
        for binder in template.split(['@', '&']).skip(1).zip(template.matches(['@', '&'])) {
            let sort = binder.0.chars().next().unwrap();
            binders.push((sort, local_name(binder.1, sort, outer)));
        }
        binders.sort();
        binders.dedup();
        let mut text = String::new();
        let mut characters = template.chars();
        while let Some(sign) = characters.next() {
            match sign {
                '@' | '&' => {
                    text += &local_name(&sign.to_string(), characters.next().unwrap(), outer)
                }
                '$' | '#' => {
                    // A binder that is out of scope still keeps its name from being used again.
                    let hidden = |(sort, name): &(char, String)| {
                        (if sign == '#' { *sort } else { '-' }, name.clone())
                    };
                    self.locals.extend(binders.iter().map(hidden));
                    text += &self.expression(characters.next().unwrap(), depth);
                    self.locals.truncate(outer);
                }
                _ => text.push(sign),
            }
        }
        text
    }
}

fn local_name(sign: &str, sort: char, outer: usize) -> String {
    format!("{}{sort}{outer}", if sign == "@" { "x" } else { "y" })
}
