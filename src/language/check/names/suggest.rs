//! The errors for names that mean nothing, each with a guess at what was meant.

use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, FileId, Span, closest};

use super::{Meaning, Names};
use crate::check::library;
use crate::check::terms::advice::DIFFERENCE;
use crate::check::terms::scope::Scope;
use crate::check::terms::types::{self, describe};
use crate::check::terms::{call, field};
use crate::program::{FileOrigin, MarkKind, Type};
use crate::syntax::tree::Name;
use crate::syntax::{Heading, STATEMENT_WORDS, heading, outline};

/// What other languages, and other spellings, call our words.
const OTHER_NAMES: [(&str, &str); 29] = [
    ("len", "count"),
    ("length", "count"),
    ("size", "count"),
    ("all_different", "distinct"),
    ("alldifferent", "distinct"),
    ("different", "distinct"),
    ("total", "sum"),
    ("add", "sum"),
    ("multiply", "product"),
    ("minimum", "min"),
    ("smallest", "min"),
    ("lowest", "min"),
    ("maximum", "max"),
    ("largest", "max"),
    ("highest", "max"),
    ("absolute", "abs"),
    ("is_odd", "odd"),
    ("is_even", "even"),
    ("equal", "same"),
    ("all_equal", "same"),
    ("pow", "power"),
    ("index", "position"),
    ("cols", "columns"),
    ("col", "column"),
    ("boxes", "regions"),
    ("box", "region"),
    ("grid", "cells"),
    ("adjacent", "neighbours"),
    ("corners", "vertices"),
];

/// How to say what a function of this name would mean, where no one word of ours does.
fn paraphrase(function: &str) -> Option<&'static str> {
    Some(match function {
        "all" | "any" => "write `every c in list: …` or `some c in list: …`",
        "difference" | "diff" | "differ" | "gap" => DIFFERENCE,
        "average" | "mean" => "to say that the average is 5, write `sum(list) == 5 * count(list)`",
        "mod" | "modulo" | "remainder" => "write `a % b`, which is what is left over from `a / b`",
        "divisible" | "multiple" => "to say that `a` is a multiple of `b`, write `a % b == 0`",
        "contains" | "includes" => "write `item in list`",
        "increasing" | "ascending" | "sorted" => "write `every a, b in steps(list): a < b`",
        "decreasing" | "descending" => "write `every a, b in steps(list): a > b`",
        "prime" | "is_prime" => "list the primes: `n in [2, 3, 5, 7]`",
        "adjacent" => "write `a in b.neighbours`",
        _ => return None,
    })
}

pub fn with_closest<'a>(
    error: Diagnostic,
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    match guess(typed, known) {
        Some(hint) => error.hint(hint),
        None => error,
    }
}

fn guess<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    guess_among(typed, &mut known.into_iter())
}

#[cold]
fn guess_among(typed: &str, known: &mut dyn Iterator<Item = &str>) -> Option<String> {
    let known: Vec<_> = known.filter(|&name| name != typed && name.len() < 100).collect();
    let ours = OTHER_NAMES.iter().find(|(other, ours)| *other == typed && known.contains(ours));
    // Any one letter is a single step from any other.
    let near =
        || closest(typed, known).filter(|name| typed.len() > 1 || name.eq_ignore_ascii_case(typed));
    ours.map(|names| names.1).or_else(near).map(|name| format!("did you mean `{name}`?"))
}

/// "`a`, `b` and `c`", cut short if there are many.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const MOST: usize = 12;
    let mut names: Vec<_> =
        names.into_iter().take(MOST + 1).map(|name| format!("`{name}`")).collect();
    let last = names.pop()?;
    Some(match names.len() {
        0 => last,
        MOST => format!("{} and more", names.join(", ")),
        _ => format!("{} and {last}", names.join(", ")),
    })
}

#[cold]
pub fn needs_players(word: &str, span: Span) -> Diagnostic {
    Diagnostic::at(span, format!("`{word}` belongs to a game, and there are no players"))
        .hint("add `players X, O`, or use a game: `use k-in-a-row`")
}

fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.collect();
    names.order_by(Ord::cmp);
    names.dedup();
    names
}

/// Whether a statement starts with one of `keywords` and declares `name`.
fn declares(statement: &str, keywords: &[&str], name: &str) -> bool {
    let mut words = statement.split(|sign: char| !sign.is_alphanumeric() && sign != '_');
    keywords.contains(&words.next().unwrap_or_default())
        && words.next() == Some(name)
        && heading(statement).is_none_or(|(kind, _)| kind != Heading::Property)
}

impl Names<'_> {
    fn is_loaded(&self, genre: &str) -> bool {
        self.files
            .iter()
            .any(|file| matches!(file.origin, FileOrigin::Library(name) if name == genre))
    }

    /// A hint to use a library file that declares `name` after one of `keywords`. Once a genre is
    /// in use, only its own variants are of any help.
    #[cold]
    fn forgotten_use(&self, keywords: &[&str], name: &str) -> Option<String> {
        let has_rules = !self.layers.is_empty() || self.nobody.is_some();
        let declaring = library::names().into_iter().filter(|genre| {
            let text = library::source(genre).unwrap_or_default();
            let declares = |span: &Span| declares(&text[span.range()], keywords, name);
            text.contains(name)
                && !self.is_loaded(genre)
                && outline(FileId(0), text).iter().any(declares)
        });
        let to_use = declaring.filter_map(|genre| match genre.split_once('/') {
            Some((family, _)) if self.is_loaded(family) => Some(genre),
            _ if has_rules => None,
            Some((family, _))
                if library::source(family)?
                    .lines()
                    .any(|line| line.strip_prefix("use ") == Some(genre)) =>
            {
                Some(family)
            }
            _ => Some(genre),
        });
        let uses: Vec<_> =
            sorted(to_use).iter().take(4).map(|genre| format!("`use {genre}`")).collect();
        (!uses.is_empty()).then(|| format!("is {} missing?", uses.join(" or ")))
    }

    fn value_names(&self) -> impl Iterator<Item = &str> {
        self.values.names().chain(call::VALUES).map(|name| name as &str)
    }

    /// The fields that a subject of this type has, or may have.
    fn fields_of<'s>(&'s self, subject: &Type, marks: &'s [MarkKind]) -> Vec<&'s str> {
        let mut names: Vec<&str> = Vec::new();
        names.extend(
            field::PROPERTIES.iter().filter(|name| field::geometry(subject, name).is_some()),
        );
        match subject {
            Type::Place(_) | Type::Nothing => {
                names.extend(self.fields.names().chain(field::PROPERTIES))
            }
            Type::Mark(kind) => {
                names.extend(marks[kind.index()].parameters.iter().map(|known| &*known.name));
            }
            _ => {}
        }
        names
    }

    #[cold]
    pub fn unknown_name(&self, name: &Name, scope: &Scope, marks: &[MarkKind]) -> Diagnostic {
        let typed = name.text.as_str();
        let error = Diagnostic::at(name.span, format!("`{typed}` means nothing here"));
        let item = scope.items().next().map(|slot| &scope.slots[slot].value_type);
        let is_field = !self.fields.all(typed).is_empty() || field::PROPERTIES.contains(&typed);
        let hint = match item {
            _ if typed == "it" => "`it` is the item of a `where`, a `while` or a `show`".into(),
            Some(Type::List(_)) if is_field => {
                format!("each item here is a list: write `it.{typed}`, or `it where {typed}`")
            }
            Some(item) if is_field => return self.unknown_field(item, name, marks),
            None if is_field => format!("say whose it is: `c.{typed}`, or `cells where {typed}`"),
            _ if call::is_function(typed) => {
                format!("it is a function: write {}", call::usage(typed))
            }
            _ if !self.values.all(typed).is_empty() => {
                format!("it is a function: write `{typed}(…)`")
            }
            _ if !self.mark_names.all(typed).is_empty() => {
                format!("the list of those marks is `marks({typed})`")
            }
            _ if matches!(typed, "rectangles" | "pieces") => {
                "it stands alone, after `using`".into()
            }
            _ => {
                let fields = item.map(|item| self.fields_of(item, marks)).unwrap_or_default();
                let known =
                    scope.names().chain(self.value_names()).chain(fields).chain(["true", "false"]);
                let hint =
                    guess(typed, known).or_else(|| self.forgotten_use(&["let", "param"], typed));
                return Diagnostic { hint, ..error };
            }
        };
        error.hint(hint)
    }

    #[cold]
    pub fn unknown_function(&self, name: &Name, scope: &Scope) -> Diagnostic {
        let typed = name.text.as_str();
        let error = Diagnostic::at(name.span, format!("there is no function `{typed}`"));
        if scope.names().chain(self.value_names()).any(|known| known == typed) {
            return error.hint(format!("`{typed}` is a value; an item of a list is `{typed}[1]`"));
        } else if self.fields_of(&types::CELL, &[]).contains(&typed) {
            return error.hint(format!("it follows a dot: `c.{typed}`"));
        } else if let Some(hint) = paraphrase(typed) {
            return error.hint(hint);
        }
        let known = self.values.names().chain(call::functions().map(|name| name as &str));
        let hint = guess(typed, known).or_else(|| self.forgotten_use(&["let", "param"], typed));
        Diagnostic { hint, ..error }
    }

    #[cold]
    pub fn unknown_field(&self, subject: &Type, name: &Name, marks: &[MarkKind]) -> Diagnostic {
        let typed = name.text.as_str();
        let message = match subject {
            Type::Nothing => format!("there is no layer, field or property `{typed}`"),
            _ => format!("{} has no `{typed}`", describe(subject)),
        };
        let error = Diagnostic::at(name.span, message);
        match (self.fields.all(typed).last(), subject) {
            (Some(declared), Type::Place(_)) => {
                error.related(declared.span, "this is declared for something else")
            }
            (None, Type::Place(_)) if typed == "clue" => error.hint(
                "only a clue that is declared as a plain kind, such as `clue on cells: 0..4`, has \
                 this value; `with clue` and `has clue` ask if there is any",
            ),
            (None, Type::Place(_)) if matches!(typed, "shape" | "height" | "width") => {
                error.hint("a list of cells has one")
            }
            (Some(_), _) => error,
            (None, _) => {
                let hint = guess(typed, self.fields_of(subject, marks))
                    .or_else(|| self.forgotten_use(&["find", "helper"], typed));
                Diagnostic { hint, ..error }
            }
        }
    }

    #[cold]
    pub fn unknown_mark(&self, name: &Name) -> Diagnostic {
        let typed = name.text.as_str();
        let known = sorted(self.mark_names.names());
        let hint = match typed {
            _ if self.parameters().contains(&typed) => {
                format!("a parameter is set with `{typed} = …`")
            }
            _ => (self.forgotten_use(&["mark"], typed))
                .or_else(|| guess(typed, known.iter().copied().chain(["moves"])))
                .or_else(|| Some(format!("the marks here are {}", listed(known)?)))
                .unwrap_or_else(|| format!("declare it with `mark {typed}(area)` and its rules")),
        };
        Diagnostic::at(name.span, format!("no rule file declares a mark `{typed}`")).hint(hint)
    }

    fn parameters(&self) -> Vec<&str> {
        let is_parameter = |name: &&str| {
            self.values.all(name).iter().any(|known| matches!(known.meaning, Meaning::Param(_)))
        };
        sorted(self.values.names().filter(is_parameter))
    }

    #[cold]
    pub fn unknown_parameter(&self, name: &Name) -> Diagnostic {
        let typed = name.text.as_str();
        let error =
            Diagnostic::at(name.span, format!("no rule file declares a parameter `{typed}`"));
        let known = self.parameters();
        if STATEMENT_WORDS.contains(&typed) {
            return error.hint(format!("`{typed}` is written with no `=`"));
        } else if let Some(declared) = self.values.all(typed).last().filter(|known| known.file > 0)
        {
            return error
                .related(declared.span, "this is not declared with `param`, so it can't be set");
        }
        let hint = guess(typed, known.iter().copied().chain(["alphabet", "regions"]))
            .or_else(|| self.forgotten_use(&["param"], typed))
            .or_else(|| {
                Some(format!(
                    "the parameters here are {}; a new name starts with `let`",
                    listed(known)?
                ))
            })
            .unwrap_or_else(|| format!("to name a value, write `let {typed} = …`"));
        error.hint(hint)
    }

    #[cold]
    pub fn unknown_symbol(&self, word: &str, span: Span) -> Diagnostic {
        let known = || self.symbol_names.iter().copied();
        let hint = guess(word, known())
            .or_else(|| Some(format!("the symbols here are {}", listed(known())?)))
            .unwrap_or_else(|| format!("write a number, or declare it with `symbols {word}`"));
        Diagnostic::at(span, format!("no rule file declares a symbol `{word}`")).hint(hint)
    }
}
