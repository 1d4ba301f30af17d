//! The library's genres: their list, what each declares, and a puzzle to start from.

use include_dir::{Dir, include_dir};
use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, NoFiles, Sources, Span, closest};
use puz_language::check::{self, library};
use puz_language::edit::Document;
use puz_language::program::{self, FileOrigin, Role};
use serde::Serialize;

pub use super::families::FAMILIES;
use super::families::family;

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");

/// A genre or a variant of the built-in library.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Genre {
    /// As `use` takes it.
    pub name: &'static str,
    /// The paragraphs that open its file, with a blank line between them.
    pub description: String,
    /// The kind of answer that it asks for, such as `shading` or `lines`.
    pub family: &'static str,
    /// Its names on puzz.link, which `use` takes too.
    pub aliases: Vec<&'static str>,
}

/// What a genre declares, together with the files that it uses.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GenreDetails {
    /// Its name and description.
    #[serde(flatten)]
    pub genre: Genre,
    /// The sentence of each rule.
    pub rules: Vec<String>,
    /// The first line of each `clue` statement, without the keyword.
    pub clues: Vec<String>,
    /// Each parameter with its default.
    pub parameters: Vec<String>,
    /// Each kind of mark with its parameters.
    pub marks: Vec<String>,
    /// Each layer of the answer.
    pub layers: Vec<String>,
    /// The text of its file.
    pub source: &'static str,
}

/// Every genre and variant of the built-in library.
pub fn genres() -> Vec<Genre> {
    let genre = |name| Genre::new(name, library::source(name).unwrap_or_default());
    library::names().into_iter().map(genre).collect()
}

/// The genres of the family that a word names, or else those that have each word in their name,
/// an alias or their description.
pub fn search(typed: &str) -> Vec<Genre> {
    let (typed, mut genres) = (typed.to_lowercase(), genres());
    let mentions = |genre: &Genre| {
        let Genre { name, description, family, aliases } = genre;
        let text = format!("{name} {family} {} {description}", aliases.join(" ")).to_lowercase();
        typed.split_whitespace().all(|word| text.contains(word))
    };
    genres.retain(|it| if FAMILIES.contains(&&*typed) { it.family == typed } else { mentions(it) });
    genres
}

impl Genre {
    pub(crate) fn new(name: &'static str, source: &str) -> Genre {
        let introduction = program::introduction(source);
        let paragraphs = introduction.split("\n\n").map(|lines| lines.replace('\n', " "));
        let description = Vec::from_iter(paragraphs).join("\n\n");
        let aliases = library::aliases().filter(|it| it.1 == name && it.0 != name).map(|it| it.0);
        Genre { name, description, family: family(name), aliases: aliases.collect() }
    }
}

/// A genre's name and text, or an error that names the nearest.
fn find(typed: &str) -> Result<(&'static str, &'static str), Diagnostic> {
    let names = library::names();
    let name = library::resolve(typed);
    name.zip(name.and_then(library::source)).ok_or_else(|| {
        let variant = names.iter().copied().find(|known| known.rsplit('/').next() == Some(typed));
        let hint = match variant.or_else(|| closest(typed, names.iter().copied())) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`puz genres` lists them".into(),
        };
        Diagnostic::new(format!("there is no genre `{typed}`")).hint(hint)
    })
}

/// The text of a file that only uses a genre.
pub fn using(genre: &str) -> Result<String, Diagnostic> {
    let mut document = Document::default();
    let (genre, _) = find(genre)?;
    if genre != library::PRELUDE {
        document.add_use(genre)?;
    }
    Ok(document.to_string())
}

pub fn details(typed: &str) -> Result<GenreDetails, Failure> {
    let ((name, source), mut sources) = (find(typed)?, Sources::default());
    let program = check::load(name, using(name)?, &NoFiles, &[], &mut sources, &Budget::default())?;
    let rules = program
        .rules
        .iter()
        .filter(|rule| matches!(rule.role, Role::Rule | Role::Requirement) && rule.mark.is_none());
    let outcomes = program.game.iter().flat_map(|game| &game.outcomes).map(|it| &it.sentence);
    let declared = &program.declarations;
    let headlines = |statements: &mut dyn Iterator<Item = Span>| {
        let own = statements.filter(|it| declared.origin(it.file) != FileOrigin::Prelude);
        own.map(|statement| program::headline(&sources, statement).to_string()).collect()
    };
    Ok(GenreDetails {
        genre: Genre::new(name, source),
        rules: rules.map(|rule| &rule.sentence).chain(outcomes).cloned().collect(),
        clues: headlines(&mut declared.clue_statements.iter().copied()),
        parameters: headlines(&mut declared.parameters.iter().map(|it| it.statement)),
        marks: headlines(&mut declared.offered_marks().map(|it| it.statement)),
        layers: headlines(&mut program.layers.iter().filter(|it| it.in_answer).map(|it| it.span)),
        source,
    })
}

/// The example that has the genre's name, or else the first that uses it and no file of its own.
pub fn starter(genre: &str) -> Result<&'static str, Diagnostic> {
    let (genre, _) = find(genre)?;
    let uses_genre = |text: &&str| {
        let (mut sources, budget) = (Sources::default(), Budget::default());
        check::load("", text.to_string(), &NoFiles, &[], &mut sources, &budget).is_ok_and(|it| {
            let mut uses = it.declarations.files[0].uses.iter();
            uses.any(|&(file, _)| it.declarations.origin(file) == FileOrigin::Library(genre))
        })
    };
    let named = EXAMPLES.get_file(format!("{genre}.puz")).and_then(|file| file.contents_utf8());
    let files = EXAMPLES.files().chain(EXAMPLES.dirs().flat_map(Dir::files));
    let texts = files.filter_map(|file| file.contents_utf8());
    named.or_else(|| texts.filter(|text| text.contains(genre)).find(uses_genre)).ok_or_else(|| {
        Diagnostic::new(format!("`{genre}` has no starter"))
            .hint(format!("write `use {genre}` in a file; `puz genres {genre}` shows what it adds"))
    })
}
