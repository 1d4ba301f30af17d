//! Runs a subcommand again each time a file that it read is saved.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};
use puz_base::source::Diagnostic;

use crate::app::{Format, Outcome};
use crate::cli::{Flags, Session, files};

/// An editor saves in several steps, which count as one if they are this close.
const SETTLE: Duration = Duration::from_millis(60);

/// Watches the files of one run.
pub struct Watcher {
    files: Arc<Mutex<HashSet<PathBuf>>>,
    folders: Mutex<RecommendedWatcher>,
}

impl Watcher {
    fn new(on_save: impl Fn() + Send + 'static) -> notify::Result<Watcher> {
        let files = Arc::<Mutex<HashSet<PathBuf>>>::default();
        let watched = files.clone();
        let folders = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let (Ok(event), Ok(watched)) = (event, watched.lock()) else { return };
            if !event.kind.is_access() && event.paths.iter().any(|path| watched.contains(path)) {
                on_save();
            }
        })?;
        Ok(Watcher { files, folders: Mutex::new(folders) })
    }

    /// Watches the file's folder, since many editors save by putting a new file in its place.
    pub fn add(&self, file: &Path) {
        let missing = || Some(files::folder_of(file).canonicalize().ok()?.join(file.file_name()?));
        let Some(file) = file.canonicalize().ok().or_else(missing) else { return };
        let watch = |mut folders: std::sync::MutexGuard<RecommendedWatcher>| {
            folders.watch(files::folder_of(&file), RecursiveMode::NonRecursive).is_ok()
        };
        if self.folders.lock().is_ok_and(watch)
            && let Ok(mut files) = self.files.lock()
        {
            files.insert(file);
        }
    }

    fn is_idle(&self) -> bool {
        self.files.lock().is_ok_and(|files| files.is_empty())
    }
}

/// Ends only at Ctrl-C, or if there is nothing to watch.
pub fn run(flags: &Flags, command: impl Fn(&mut Session)) -> Outcome {
    loop {
        let mut session = Session::new(flags.clone());
        let (control, (sender, saves)) = (session.options.control.clone(), mpsc::channel());
        let watcher = Watcher::new(move || {
            control.cancel();
            let _ = sender.send(());
        });
        match watcher {
            Ok(watcher) => {
                session.disk = Arc::new(files::Disk::new(flags.output_file(), Some(watcher)))
            }
            Err(error) => return give_up(session, format!("can't watch files: {error}")),
        }
        if session.format() == Format::Text && flags.output.is_none() && io::stdout().is_terminal()
        {
            session.printer().write("\x1b[2J\x1b[H");
        }
        command(&mut session);
        if session.disk.watcher.as_ref().is_none_or(Watcher::is_idle) {
            return give_up(session, "`--watch` needs a file to watch".into());
        }
        let status = session.finish();
        if session.is_over() {
            return status;
        }
        session.remark("Watching for changes. Ctrl-C ends.");
        if saves.recv().is_err() {
            return status;
        }
        while saves.recv_timeout(SETTLE).is_ok() {}
    }
}

fn give_up(mut session: Session, message: String) -> Outcome {
    session.refuse(Diagnostic::new(message));
    session.finish()
}
