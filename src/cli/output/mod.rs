//! Where results go: standard output, or a file that is replaced at the end.

pub mod diagnostics;
mod progress;
mod results;

use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

pub use progress::Progress;
pub use results::{Results, Tally};
use tempfile::SpooledTempFile;

use super::files;

/// What is held in memory for a file, before it spills into a nameless one.
const SPOOL_BYTES: usize = 1 << 20;

pub enum Output {
    Standard,
    File { path: PathBuf, spool: SpooledTempFile },
}

impl Output {
    pub fn new(path: Option<&Path>) -> Output {
        match path {
            Some(path) => {
                Output::File { path: path.into(), spool: SpooledTempFile::new(SPOOL_BYTES) }
            }
            None => Output::Standard,
        }
    }

    pub fn name(&self) -> &Path {
        match self {
            Output::Standard => Path::new("to standard output"),
            Output::File { path, .. } => path,
        }
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Output::Standard => {
                let mut stream = io::stdout().lock();
                stream.write_all(bytes).and_then(|()| stream.flush())
            }
            Output::File { spool, .. } => spool.write_all(bytes),
        }
    }

    /// Whether this is a file for which nothing has been written.
    pub fn is_empty_file(&mut self) -> bool {
        let Output::File { spool, .. } = self else { return false };
        spool.stream_position().is_ok_and(|length| length == 0)
    }

    /// Puts what was written in the file's place.
    pub fn commit(&mut self) -> io::Result<()> {
        let Output::File { path, spool } = self else { return Ok(()) };
        files::replace(path, spool)
    }

    /// Leaves the file alone, and sends what was meant for it to standard output.
    pub fn divert(&mut self) -> io::Result<()> {
        let Output::File { spool, .. } = self else { return Ok(()) };
        spool.rewind()?;
        io::copy(spool, &mut io::stdout().lock())?;
        io::stdout().flush()
    }
}
