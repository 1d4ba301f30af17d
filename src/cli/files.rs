//! Reads and replaces files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::watch::Watcher;
use crate::formats;
use crate::limits::SOURCE_BYTES;
use crate::source::Files;

/// Finds what `use "…"` names beside the file that says it.
#[derive(Default)]
pub struct Disk {
    pub watcher: Option<Watcher>,
}

impl Disk {
    pub fn open(&self, path: &Path) -> io::Result<File> {
        if let Some(watcher) = &self.watcher {
            watcher.add(path);
        }
        File::open(path)
    }
}

impl Files for Disk {
    fn read(&self, from: &str, path: &str) -> Result<(String, String), String> {
        let path = Path::new(from).parent().unwrap_or(Path::new("")).join(path);
        // Opening a pipe or a device could wait for ever.
        if fs::metadata(&path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(format!("{} is not a file", path.display()));
        }
        let text = self.open(&path).and_then(|file| read_all(formats::Decoder::new(file)));
        Ok((own_name(&path), text.map_err(|error| cannot("read", &path, &error))?))
    }
}

/// The one name of a file however it is reached: its real path, from the working folder if it
/// lies within.
pub fn own_name(path: &Path) -> String {
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder = fs::canonicalize(".").unwrap_or_default();
    real.strip_prefix(folder).unwrap_or(&real).display().to_string()
}

/// All of a text, up to the limit on a source.
pub fn read_all(text: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if text.take(SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)? > SOURCE_BYTES {
        let limit = format!("it is larger than the limit of {} MB", SOURCE_BYTES >> 20);
        return Err(io::Error::other(limit));
    }
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// A sentence such as "can't read a.puz: no such file or directory".
pub fn cannot(verb: &str, path: &Path, error: &io::Error) -> String {
    let reason = error.to_string();
    let reason = match reason.split_once(" (os error") {
        Some((words, _)) => words.to_lowercase(),
        None => reason,
    };
    format!("can't {verb} {}: {reason}", path.display())
}

/// Gives a file new content all at once: if anything fails, the old file stays as it was.
pub fn replace(path: &Path, mut content: impl Read) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe has no content to keep, and must stay what it is.
        return io::copy(&mut content, &mut File::options().write(true).open(path)?).map(drop);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let new = written_beside(&path, content)?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.persist(&path).map(drop).map_err(|failure| failure.error)
}

/// Writes a new file, whole or not at all, and never over another.
pub fn create(path: &Path, content: impl Read) -> io::Result<()> {
    written_beside(path, content)?
        .persist_noclobber(path)
        .map(drop)
        .map_err(|failure| failure.error)
}

fn written_beside(path: &Path, mut content: impl Read) -> io::Result<tempfile::NamedTempFile> {
    // Unlike the default, this gives the permissions that any new file would have.
    let mut new =
        tempfile::Builder::new().make_in(folder_of(path), |path| File::create_new(path))?;
    io::copy(&mut content, new.as_file_mut())?;
    new.flush()?;
    new.as_file().sync_all()?;
    Ok(new)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The inputs, with each folder replaced by the `.puz` files under it, in alphabetical order.
pub fn expand_folders(inputs: &[PathBuf]) -> Result<Vec<PathBuf>, String> {
    let mut files = Vec::new();
    for input in inputs {
        let before = files.len();
        if input.is_dir() {
            walk(input, &mut files)?;
        } else {
            files.push(input.clone());
        }
        if files.len() == before {
            return Err(format!("there is no .puz file in {}", input.display()));
        }
    }
    Ok(files)
}

fn walk(folder: &Path, files: &mut Vec<PathBuf>) -> Result<(), String> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|error| cannot("read", folder, &error))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        // A link to a folder is not followed, since it may lead in a circle.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            walk(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "puz") {
            files.push(path);
        }
    }
    Ok(())
}
