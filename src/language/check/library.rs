//! The built-in library: the files of `library/` and of its folders, embedded in the binary.

use std::path::Path;

use include_dir::{Dir, DirEntry, File};
use puz_base::ordering::Order;
use puz_base::source::SourceFile;
use puz_library::LIBRARY;

use crate::program::FileOrigin;

/// The file that is in scope without a `use`.
pub const PRELUDE: &str = "prelude";

/// Each file that has this ending, with its name.
fn files(ending: &str) -> impl Iterator<Item = (&'static str, &'static File<'static>)> {
    let files = LIBRARY.files().chain(LIBRARY.dirs().flat_map(Dir::files));
    files.filter_map(move |file| Some((file.path().to_str()?.strip_suffix(ending)?, file)))
}

/// One of `files`. A folder's entries are sorted, so start-up doesn't grow with the library.
fn find(name: &str, ending: &str) -> Option<(&'static str, &'static str)> {
    let entry = |folder: &'static Dir, path: &str| -> Option<&'static DirEntry> {
        let (entries, path) = (folder.entries(), Path::new(path).as_os_str());
        Some(&entries[entries.binary_search_by(|it| it.path().as_os_str().cmp(path)).ok()?])
    };
    let folder = match name.split_once('/') {
        Some((folder, _)) => entry(&LIBRARY, folder)?.as_dir()?,
        None => &LIBRARY,
    };
    let file = entry(folder, &format!("{name}{ending}"))?.as_file()?;
    Some((file.path().to_str()?.strip_suffix(ending)?, file.contents_utf8()?))
}

/// What `use` can name, such as `sudoku` and `sudoku/antiknight`, in alphabetical order.
pub fn names() -> Vec<&'static str> {
    let mut names: Vec<_> =
        files(".puz").map(|(name, _)| name).filter(|&name| name != PRELUDE).collect();
    names.order_by(Ord::cmp);
    names
}

/// The text of one of `names`, or of the prelude.
pub fn source(name: &str) -> Option<&'static str> {
    data(name, ".puz")
}

/// The text of the `.pzpr` file that lays out a genre's links.
pub fn layout(name: &str) -> Option<&'static str> {
    data(name, ".pzpr")
}

/// Each name that puzz.link has for a genre, with the genre.
pub fn aliases() -> impl Iterator<Item = (&'static str, &'static str)> {
    files(".pzpr").flat_map(|(name, file)| {
        let mut lines = file.contents_utf8().unwrap_or_default().lines();
        let ids = lines.find_map(|line| line.strip_prefix("ids ")).unwrap_or_default();
        ids.split_whitespace().map(move |id| (id, name))
    })
}

/// The text of the file with this ending that lies beside a genre.
pub fn data(name: &str, ending: &str) -> Option<&'static str> {
    Some(find(name, ending)?.1)
}

/// The words after `keyword` in the files with this ending, each with its file's genre.
pub fn listed(
    ending: &'static str,
    keyword: &'static str,
) -> impl Iterator<Item = (&'static str, &'static str)> {
    files(ending).flat_map(move |(name, file)| {
        let lines = file.contents_utf8().unwrap_or_default().lines();
        let lists = lines.filter_map(move |line| line.strip_prefix(keyword)?.strip_prefix(' '));
        lists.flat_map(str::split_whitespace).map(move |word| (word, name))
    })
}

/// Each of Simon Tatham's games that the library has, with its genre.
pub fn games() -> impl Iterator<Item = (&'static str, &'static str)> {
    listed(".sgt", "game")
}

/// The library's name for what was typed, which is that name or one that another program has.
pub fn resolve(typed: &str) -> Option<&'static str> {
    let own = find(typed, ".puz").map(|(name, _)| name);
    let mut others = aliases().chain(games()).chain(listed(".penpa", "names"));
    own.or_else(|| Some(others.find(|&(id, _)| id == typed)?.1))
}

/// The genre that uses this text as a part of itself. A part can't be checked without it.
pub fn whole_of(text: &str) -> Option<&'static str> {
    let mut parts = LIBRARY.dirs().flat_map(Dir::files);
    let part = parts.find(|file| file.contents() == text.as_bytes())?;
    let name = part.path().to_str()?.strip_suffix(".puz")?;
    let (genre, _) = name.split_once('/')?;
    source(genre)?.lines().any(|line| line.strip_prefix("use ") == Some(name)).then_some(genre)
}

/// The text of one of `names` or of the prelude, under the name that errors give it.
pub fn file(name: &str) -> Option<SourceFile> {
    let text = source(name)?.into();
    Some(SourceFile { name: format!("library/{name}.puz"), text, built_in: true })
}

/// Where a file comes from. This undoes the naming that `file` does.
pub(super) fn origin(file: &SourceFile) -> FileOrigin {
    let name = file.name.strip_prefix("library/").and_then(|name| name.strip_suffix(".puz"));
    match name.filter(|_| file.built_in).and_then(|name| find(name, ".puz")) {
        Some((PRELUDE, _)) => FileOrigin::Prelude,
        Some((name, _)) => FileOrigin::Library(name),
        None => FileOrigin::User,
    }
}
