//! The disk: opens inputs and the files that they use, and keeps results from replacing them.

mod replace;
pub mod watch;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use puz_base::limits::SOURCE_BYTES;
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Files};
use puz_formats as formats;
pub use replace::{create, ensure_writable, replace};
use watch::Watcher;

/// Finds what `use "…"` names beside the file that says it.
#[derive(Default)]
pub struct Disk {
    pub watcher: Option<Watcher>,
    /// The file of `-o`, if it exists.
    output: Option<Identity>,
    is_output_needed: AtomicBool,
}

impl Disk {
    pub fn new(output: Option<&Path>, watcher: Option<Watcher>) -> Disk {
        Disk { watcher, output: output.and_then(identity), is_output_needed: false.into() }
    }

    pub fn open(&self, path: &Path) -> io::Result<File> {
        if let Some(watcher) = &self.watcher {
            watcher.add(path);
        }
        if self.is_output(path) {
            self.is_output_needed.store(true, Ordering::Relaxed);
            return Err(io::Error::other("the results would replace it; give `-o` another file"));
        }
        File::open(path)
    }

    /// Whether a path, under whatever name, is the file of `-o`. `-` is standard input.
    pub fn is_output(&self, path: &Path) -> bool {
        let path = if path == "-" { Path::new("/dev/stdin") } else { path };
        self.output.is_some() && identity(path) == self.output
    }

    /// Whether something has tried to read the file of `-o`, which must then stay as it is.
    pub fn is_output_needed(&self) -> bool {
        self.is_output_needed.load(Ordering::Relaxed)
    }
}

/// What all the names of one plain file share.
#[cfg(unix)]
type Identity = (u64, u64);
#[cfg(not(unix))]
type Identity = PathBuf;

fn identity(path: &Path) -> Option<Identity> {
    let _metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        Some((_metadata.dev(), _metadata.ino()))
    }
    #[cfg(not(unix))]
    path.canonicalize().ok()
}

impl Files for Disk {
    fn read(&self, from: &str, path: &str) -> Result<(String, String), String> {
        let path = used_path(from, path);
        // Opening a pipe or a device could wait for ever.
        if fs::metadata(&path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(format!("{} is not a file", path.display()));
        }
        // An error would quote the other file, so a stranger's link could have any file shown.
        let name = own_name(&path);
        let kind = if path.extension().is_some_and(|it| it == "pzpr") { "pzpr" } else { "puz" };
        if !Path::new(&name).extension().is_some_and(|it| it.eq_ignore_ascii_case(kind)) {
            return Err(format!("{} leads to a file that is no .{kind} file", path.display()));
        }
        let text = self.open(&path).and_then(|file| read_all(formats::Decoder::new(file)));
        Ok((name, text.map_err(|error| cannot("read", &path, &error))?))
    }
}

/// Where `use "path"` leads, in the file `from`.
pub fn used_path(from: &str, path: &str) -> PathBuf {
    Path::new(from).parent().unwrap_or(Path::new("")).join(path)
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
    String::from_utf8(read_bytes(text)?).map_err(io::Error::other)
}

pub fn read_bytes(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if stream.take(SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)? > SOURCE_BYTES {
        let limit = format!("it is larger than the limit of {} MB", SOURCE_BYTES >> 20);
        return Err(io::Error::other(limit));
    }
    Ok(bytes)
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

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The inputs, with each folder replaced by the `.puz` files under it, in alphabetical order.
pub fn expand_folders(inputs: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut files = Vec::new();
    for input in inputs {
        let before = files.len();
        if input.is_dir() {
            walk(input, &mut files).map_err(Diagnostic::new)?;
        } else {
            files.push(input.clone());
        }
        if files.len() == before {
            return Err(Diagnostic::new(format!("there is no .puz file in {}", input.display())));
        }
    }
    Ok(files)
}

fn walk(folder: &Path, files: &mut Vec<PathBuf>) -> Result<(), String> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|error| cannot("read", folder, &error))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.order_by_key(fs::DirEntry::file_name);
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
