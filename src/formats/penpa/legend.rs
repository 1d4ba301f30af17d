//! What the `.penpa` files of a genre say: how setters draw it, where its `show` lines don't tell.

use puz_base::source::Diagnostic;
use puz_language::check::library;
use puz_language::program::Program;

use super::look::{self, Atom, numbers};
use crate::rules::{Data, first_word};

pub const ENDING: &str = ".penpa";

/// Tags that only steer the site.
const HARMLESS_TAGS: [&str; 3] = ["noconflict", "non-alphanumeric", "alphabet"];

#[derive(Default)]
pub struct Legend {
    /// A look in words, and the token that it is.
    looks: Vec<(String, String)>,
    /// Whether a `?` that no pattern reads is no clue.
    withholds: bool,
    /// If there are any, any other mark that is told by its look is a guess.
    pub sure_marks: Vec<String>,
    /// Whether letters may stand for numbers.
    pub has_letters: bool,
    /// Whether the clue at the far end of a line continues the one at the near end.
    pub joins_sides: bool,
    /// The parameter that a lone number in the margin gives.
    pub counted: Option<String>,
    /// Parameters that differ from puzzle to puzzle.
    pub asked: Vec<String>,
    /// The token of each edge whose line is not rubbed out.
    pub ruling: Option<String>,
    /// The library file whose marks are the walls inside a region.
    pub inner_walls: Option<&'static str>,
    /// Rules that setters on Penpa+ usually mean, though the genre lacks them.
    pub guesses: Vec<String>,
    /// A layer, and the symbol that a player enters it with.
    pub symbols: Vec<(String, String)>,
}

impl Legend {
    /// Of the library's files that a program uses, after the user's own.
    pub fn of(program: &Program, own: Option<Data>) -> Result<Legend, Diagnostic> {
        let genres = || program.declarations.library_files().map(|(_, name)| name);
        let mut legend = Legend::default();
        for data in own.into_iter().chain(genres().filter_map(|it| Data::of_library(it, ENDING))) {
            for statement in data.statements() {
                legend.add(&statement).ok_or_else(|| data.fault(&statement))?;
            }
        }
        // The layout for puzz.link knows two things that hold here too.
        let drops_it = |layout: &str| layout.split_whitespace().any(|pair| pair == "?=.");
        legend.withholds = genres().filter_map(library::layout).any(drops_it);
        let after_inner =
            |layout: &'static str| layout.split_whitespace().skip_while(|it| *it != "inner").nth(1);
        legend.inner_walls = genres().filter_map(library::layout).find_map(after_inner);
        Ok(legend)
    }

    fn add(&mut self, statement: &str) -> Option<()> {
        let (word, rest) = first_word(statement);
        let words = rest.split_whitespace().map(String::from);
        match (word, rest) {
            ("names" | "tags", _) => {}
            ("look", _) => self.looks.push(
                rest.rsplit_once(" = ").map(|(look, token)| (look.trim().into(), token.into()))?,
            ),
            ("sure", _) => self.sure_marks.extend(words),
            ("letters", "") => self.has_letters = true,
            ("join", "sides") => self.joins_sides = true,
            ("margin", _) => self.counted = Some(rest.into()),
            ("ruling", _) => self.ruling = Some(rest.into()),
            ("guess", _) => self.guesses.push(rest.into()),
            ("ask", _) => self.asked.extend(words),
            ("answer", _) => self
                .symbols
                .push(rest.split_once(' ').map(|(layer, it)| (layer.into(), it.trim().into()))?),
            _ => return None,
        }
        Some(())
    }

    /// The token of a look. `{n}` stands for its first number, and `{m}` for the second.
    pub fn token(&self, look: &[Atom]) -> Option<String> {
        let words = look::words(look);
        let filled = |text: &str| {
            numbers(&words)
                .zip(["{n}", "{m}"])
                .fold(text.to_string(), |text, (it, field)| text.replace(field, it))
        };
        self.looks.iter().find(|(known, _)| filled(known) == words).map(|(_, token)| filled(token))
    }

    /// Whether a look that no clue has is only a `?` that says nothing. One that stands where a
    /// player writes may well say something.
    pub fn is_idle(&self, look: &[Atom], is_written_in: bool) -> bool {
        let mut content =
            look.iter().filter(|atom| !matches!(atom, Atom::Shape { form: "circle", .. }));
        self.withholds && look::texts(look).eq(["?"]) && content.all(|atom| matches!(atom, Atom::Text(position, _) if !is_written_in || !position.is_empty()))
    }
}

/// The genre that one of a link's tags names, as in `slant (gokigen)` or `starbattle`.
pub fn genre_of(tag: &str) -> Option<&'static str> {
    let squeezed = |name: &str| String::from_iter(name.chars().filter(char::is_ascii_alphanumeric));
    let tag = squeezed(tag.split('(').next()?);
    let own = library::names().into_iter().map(|name| (name, name));
    let mut names = library::listed(ENDING, "tags")
        .chain(own)
        .chain(library::aliases())
        .chain(library::listed(ENDING, "names"));
    names.find(|(name, _)| squeezed(name) == tag).map(|(_, genre)| genre)
}

pub fn is_harmless(tag: &str) -> bool {
    HARMLESS_TAGS.contains(&tag)
}
