//! The documents that are open, the files that each one uses, and which need checking again.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use ls_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};
use puz_base::budget::Budget;
use puz_base::source::{Files, SourceFile};
use tempfile::TempDir;

use super::{answers, uri};
use crate::cli::files::{self, Disk};
use crate::editor::Document;

/// How long one answer may take. An editor asks again at the next keystroke.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Buffer {
    pub uri: Uri,
    /// The URI exactly as the editor wrote it.
    pub spelling: String,
    /// As `use` would name its file.
    name: String,
    pub version: i32,
    /// Its lines end in `\n`, which moves no line and no column.
    pub text: String,
    pub line_end: &'static str,
    /// The files that its last check asked for, found or not.
    used: BTreeMap<String, Stamp>,
    is_stale: bool,
}

/// What changes when a file is saved. A missing file has none.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(name: &str) -> Stamp {
    let metadata = fs::metadata(name).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Buffer {
    fn change(&mut self, change: TextDocumentContentChangeEvent) {
        let replaced = match change.range {
            Some(range) => answers::bytes(&self.text, range),
            None => {
                let mut ends = ["\r\n", "\r"].into_iter();
                self.line_end = ends.find(|end| change.text.contains(end)).unwrap_or("\n");
                0..self.text.len()
            }
        };
        self.text.replace_range(replaced, &change.text.replace("\r\n", "\n").replace('\r', "\n"));
        self.is_stale = true;
    }
}

#[derive(Default)]
pub struct Workspace {
    /// By `uri::key`.
    buffers: BTreeMap<String, Buffer>,
    /// The files that have been asked for since the current check began.
    asked: RefCell<BTreeMap<String, Stamp>>,
    /// Copies of library files, made when the editor is first sent to one.
    library: OnceCell<Option<TempDir>>,
}

/// What is being edited counts, even if it isn't saved.
impl Files for Workspace {
    fn read(&self, from: &str, path: &str) -> Result<(String, String), String> {
        let name = files::own_name(&files::used_path(from, path));
        self.asked.borrow_mut().insert(name.clone(), stamp(&name));
        match self.named(&name) {
            Some(buffer) => Ok((name, buffer.text.clone())),
            None => Disk::default().read(from, path),
        }
    }
}

impl Workspace {
    pub fn open(&mut self, item: TextDocumentItem, spelling: String) {
        let TextDocumentItem { uri, version, text, .. } = item;
        let name = uri::to_path(&uri).map_or(spelling.clone(), |path| files::own_name(&path));
        self.touch(&name);
        let (key, used) = (uri::key(&uri), BTreeMap::new());
        let mut buffer = Buffer {
            uri,
            spelling,
            name,
            version,
            text: String::new(),
            line_end: "\n",
            used,
            is_stale: true,
        };
        buffer.change(TextDocumentContentChangeEvent { range: None, range_length: None, text });
        self.buffers.insert(key, buffer);
    }

    pub fn change(
        &mut self,
        uri: &Uri,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) {
        let Some(buffer) = self.buffers.get_mut(&uri::key(uri)) else { return };
        buffer.version = version;
        changes.into_iter().for_each(|change| buffer.change(change));
        let name = buffer.name.clone();
        self.touch(&name);
    }

    pub fn close(&mut self, uri: &Uri) -> Option<Buffer> {
        let buffer = self.buffers.remove(&uri::key(uri))?;
        self.touch(&buffer.name);
        Some(buffer)
    }

    /// Has each document that uses this file checked again.
    pub fn touch(&mut self, name: &str) {
        for buffer in self.buffers.values_mut() {
            buffer.is_stale |= buffer.used.contains_key(name);
        }
    }

    /// Notices used files that another program has written, made or deleted.
    pub fn look_at_disk(&mut self) {
        for buffer in self.buffers.values_mut() {
            buffer.is_stale |= buffer.used.iter().any(|(name, old)| stamp(name) != *old);
        }
    }

    /// The keys of the documents whose diagnostics are out of date.
    pub fn stale(&self) -> Vec<String> {
        let stale = self.buffers.iter().filter(|(_, buffer)| buffer.is_stale);
        stale.map(|(key, _)| key.clone()).collect()
    }

    pub fn check(&mut self, key: &str) -> Option<(&Buffer, Vec<ls_types::Diagnostic>)> {
        self.asked.take();
        let diagnostics =
            self.ask(self.buffers.get(key)?, |document| answers::diagnostics(document, self));
        let buffer = self.buffers.get_mut(key)?;
        (buffer.used, buffer.is_stale) = (self.asked.take(), false);
        Some((buffer, diagnostics))
    }

    pub fn get(&self, uri: &Uri) -> Option<&Buffer> {
        self.buffers.get(&uri::key(uri))
    }

    pub fn ask<T>(&self, buffer: &Buffer, question: impl FnOnce(Document) -> T) -> T {
        let budget = Budget::default().within(PATIENCE);
        question(Document { name: &buffer.name, text: &buffer.text, files: self, budget: &budget })
    }

    /// Where the editor can open a file.
    pub fn uri_of(&self, file: &SourceFile) -> Option<Uri> {
        if !file.built_in {
            let open = self.named(&file.name).map(|buffer| buffer.uri.clone());
            return open.or_else(|| uri::of_path(Path::new(&file.name)));
        }
        let folder = self.library.get_or_init(|| TempDir::with_prefix("puz-").ok()).as_ref()?;
        let path = folder.path().join(&file.name);
        fs::create_dir_all(path.parent()?).and_then(|()| fs::write(&path, &*file.text)).ok()?;
        uri::of_path(&path)
    }

    fn named(&self, name: &str) -> Option<&Buffer> {
        self.buffers.values().find(|buffer| buffer.name == name)
    }
}
