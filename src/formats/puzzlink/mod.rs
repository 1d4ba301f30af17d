//! The links and the pzprv3 files of puzz.link, and of other sites that run pzprjs.
//!
//! Both are a row of blocks, each with a value for some places. A genre's `.pzpr` file lists them
//! (`parse`, `layout`). `link` and `file` spell the values, `read` puts them into a draft, and
//! `write` takes them from one.

mod answers;
mod bank;
mod blank;
mod body;
mod codes;
mod courses;
mod figures;
mod file;
mod fleet;
mod frame;
mod layout;
mod line_codes;
mod link;
mod lists;
mod loose;
mod map;
mod parse;
mod places;
mod read;
mod single;
mod strokes;
mod tokens;
mod walls;
mod write;

use std::borrow::Cow;

pub use file::{is_pzprv3, read as read_file};
use layout::{Flag, Layout};
pub use link::{names_a_genre, read};
use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, FileId, Files, NoFiles, Span, closest};
use puz_language::check::library;
use puz_language::edit;
use puz_language::program::FileOrigin;
use puz_language::puzzle::Puzzle;
use puz_language::syntax;
use write::Writer;

use super::draft::Draft;
use super::export::Target;
use super::rules::Data;
use super::{quoted, span_of};

/// A genre that has a layout.
pub struct Genre<'a> {
    /// As it stands after `use`.
    name: String,
    layout_name: String,
    layout: Cow<'static, str>,
    /// What reaches its rules.
    files: &'a dyn Files,
    /// When a puzzle is written, the file of a genre that is the user's own.
    own_file: Option<FileId>,
}

impl<'a> Genre<'a> {
    fn of_library(name: &str) -> Option<Genre<'a>> {
        let (layout, layout_name) = (library::layout(name)?.into(), format!("library/{name}.pzpr"));
        Some(Genre { name: name.into(), layout_name, layout, files: &NoFiles, own_file: None })
    }

    /// The user's rules at `path`, as the file `from` would name them, if a layout lies beside them.
    pub fn beside(path: &str, from: &str, files: &'a dyn Files) -> Option<Genre<'a>> {
        let Data { name: layout_name, text: layout } = Data::beside(path, from, files, ".pzpr")?;
        Some(Genre { name: edit::quote(path), layout_name, layout, files, own_file: None })
    }

    /// The first genre with a layout that a puzzle uses. The user's own go before the library's.
    pub fn of(puzzle: &Puzzle, files: &'a dyn Files) -> Option<Genre<'a>> {
        let declarations = &puzzle.program.declarations;
        let used = declarations.used_by(FileId(0)).into_iter();
        let mut own = used.filter(|&file| declarations.origin(file) == FileOrigin::User);
        let own = own.find_map(|file| {
            let name = &puzzle.sources.file(file).name;
            let genre = Genre::beside(name.rsplit(['/', '\\']).next()?, name, files)?;
            Some(Genre { own_file: Some(file), ..genre })
        });
        own.or_else(|| declarations.library_files().find_map(|(_, name)| Genre::of_library(name)))
    }

    fn with_id(typed: &str) -> Option<Genre<'a>> {
        Genre::of_library(library::aliases().find(|&(id, _)| id == without_mode(typed))?.1)
    }

    /// The genre of some `links` or `files`, whose `id` is a slice of `text`.
    fn named(id: &str, text: &str, own: Option<Self>, kind: &str) -> Result<Self, Diagnostic> {
        let at = span_of(id, text);
        if let Some(own) = own {
            if own.layout()?.ids.contains(&without_mode(id)) {
                return Ok(own);
            }
            let message = format!("{} is not for {} {kind}", own.layout_name, quoted(id));
            return Err(Diagnostic::at(at, message).hint("add this name to its `ids`"));
        }
        Genre::with_id(id).ok_or_else(|| {
            let near = closest(id, library::aliases().map(|(id, _)| id));
            let near = near.map(|near| format!("the nearest is `{near}`; ")).unwrap_or_default();
            let hint =
                near + "`puz genres` lists the library, and a .puz file can state other rules";
            Diagnostic::at(at, format!("the library has no genre for {} {kind}", quoted(id)))
                .hint(hint)
        })
    }

    fn layout(&self) -> Result<Layout<'_>, Diagnostic> {
        parse::parse(&self.layout_name, &self.layout)
    }

    /// The genre's own file, and those that it uses.
    fn own_files(&self, puzzle: &Puzzle) -> Vec<FileId> {
        let with_used = |file| [vec![file], puzzle.program.declarations.used_by(file)].concat();
        self.own_file.map(with_used).unwrap_or_default()
    }

    fn take_uses(&self, draft: &mut Draft, puzzle: &Puzzle) {
        draft.take_use(&self.name);
        let own = self.own_files(puzzle);
        for (_, name) in
            puzzle.program.declarations.library_files().filter(|it| own.contains(&it.0))
        {
            draft.take_use(name);
        }
    }

    /// The parts of the user's files that a link of this genre stands for.
    pub fn spans(&self, puzzle: &Puzzle) -> Result<Vec<Span>, Diagnostic> {
        let layout = self.layout()?;
        let flags = layout.flags.iter().filter_map(|(_, flag)| match flag {
            Flag::Source(source) => Some(*source),
            _ => None,
        });
        let rules = flags.chain(layout.blank.map(|blank| blank.rule));
        let whole = |file| Span::new(file, 0, puzzle.sources.file(file).text.len());
        let files = self.own_files(puzzle).into_iter().map(whole);
        Ok(files.chain(rules.filter_map(|rule| statement(puzzle, rule))).collect())
    }
}

fn without_mode(id: &str) -> &str {
    id.trim_end_matches("_edit").trim_end_matches("_play")
}

/// Where the puzzle's own file has this statement, with nothing that could change its meaning.
fn statement(puzzle: &Puzzle, source: &str) -> Option<Span> {
    let spans = syntax::outline(FileId(0), &puzzle.sources.files[0].text).into_iter();
    let statements = Vec::from_iter(spans.map(|span| (span, puzzle.sources.text(span))));
    let squeezed = |text: &str| String::from_iter(text.split_whitespace());
    let is_plain = !statements.iter().any(|(_, text)| text.starts_with("let "));
    let mut rules = statements.iter().filter(|(_, text)| is_plain && text.starts_with("rule"));
    rules.find(|(_, text)| squeezed(text) == squeezed(source)).map(|&(span, _)| span)
}

/// A link, or for `Target::Pzprv3` a file.
pub fn write(
    target: Target,
    genre: Option<Genre>,
    draft: Draft,
    puzzle: &Puzzle,
    budget: &Budget,
) -> Result<String, Failure> {
    let Some(genre) = genre else {
        draft.refuse_the_rest(target)?;
        return Err(target.refusal("a puzzle of no genre", None).into());
    };
    let layout = genre.layout()?;
    let mut writer = Writer::new(target, &genre, &layout, draft, puzzle)?;
    let text = if target == Target::Pzprv3 {
        writer.add_answers(puzzle, budget)?;
        file::write(&layout, &mut writer)?
    } else {
        link::write(&layout, &mut writer)?
    };
    writer.finish(puzzle, budget)?;
    Ok(text)
}
