//! The values of options that are chosen by name. Every front end takes the same names.

use std::fmt;
use std::str::FromStr;

use puz_engine as engine;
use puz_formats as formats;
use puz_solver::lower;
use puz_tools::{explain, generate, lemmas};
use serde::{Deserialize, Deserializer};

/// Declares a public type for a private one that has a table of names.
macro_rules! choice {
    ($(#[$attribute:meta])* $name:ident($inner:ty) = $names:expr) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name(pub(crate) $inner);

        impl $name {
            /// The names that `parse` takes.
            pub fn names() -> Vec<&'static str> {
                $names.iter().map(|&(name, _)| name).collect()
            }
        }

        impl FromStr for $name {
            type Err = String;

            fn from_str(typed: &str) -> Result<$name, String> {
                let found = $names.iter().find(|(name, _)| *name == typed).map(|it| $name(it.1));
                found.ok_or_else(|| format!("`{typed}` is none of {}", $name::names().join(", ")))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<$name, D::Error> {
                String::deserialize(reader)?.parse().map_err(serde::de::Error::custom)
            }
        }

        #[cfg(feature = "cli")]
        impl clap::builder::ValueParserFactory for $name {
            type Parser = clap::builder::ValueParser;

            fn value_parser() -> Self::Parser {
                use clap::builder::{PossibleValuesParser, TypedValueParser};
                PossibleValuesParser::new($name::names()).try_map(|it| it.parse::<$name>()).into()
            }
        }
    };
}

choice! {
    /// Which engine solves: `"auto"`, `"cover"` or `"search"`, parsed.
    #[derive(Default)]
    Engine(lower::Engine) =
        [lower::Engine::Auto, lower::Engine::Cover, lower::Engine::Search].map(|it| (it.name(), it))
}

choice! {
    /// What becomes of a user's lemmas: `"prove"`, `"trust"` or `"omit"`, parsed.
    #[derive(Default)]
    Lemmas(lemmas::Lemmas) = [
        ("prove", lemmas::Lemmas::Proved),
        ("trust", lemmas::Lemmas::Trusted),
        ("omit", lemmas::Lemmas::Omitted),
    ]
}

choice! {
    /// The format of an input, parsed from a name that `--from` takes, such as `"sudoku"`.
    InputFormat(formats::Format) = formats::Format::NAMES
}

choice! {
    /// How generated clues are arranged, parsed from a name such as `"half-turn"`.
    Symmetry(generate::Symmetry) = generate::Symmetry::NAMES
}

choice! {
    /// What of a file a generated puzzle keeps, parsed from a name such as `"clues"`.
    Keep(generate::Keep) = generate::Keep::NAMES
}

choice! {
    /// The grade of a puzzle, parsed from a name such as `"easy"`.
    Difficulty(explain::Grade) = explain::Grade::NAMES
}

choice! {
    /// How much of a hint is given away: `"where"`, `"rule"` or `"result"`, parsed.
    #[derive(Default)]
    Stage(explain::Stage) = explain::Stage::NAMES
}

#[cfg(feature = "pdf")]
choice! {
    /// The size of a book's pages: `"a4"` or `"letter"`, parsed.
    Paper(puz_render::book::Paper) = puz_render::book::Paper::NAMES
}

impl fmt::Display for Difficulty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0.name())
    }
}

/// One of several disjoint parts of a piece of work, parsed from a text such as `"3/8"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Shard(pub(crate) engine::Shard);

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        match text.split_once('/').map(|(number, total)| (number.parse(), total.parse())) {
            Some((Ok(number), Ok(total))) if (1..=total).contains(&number) => {
                Ok(Shard(engine::Shard { index: number - 1, total }))
            }
            _ => Err("write I/N with I from 1 to N, such as 3/8"),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Shard, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.0.index + 1, self.0.total)
    }
}
