//! Runs the command in a folder of its own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fmt, fs, thread};

use tempfile::TempDir;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Runs the command at the root of the repository. The arguments are split at spaces.
pub fn puz(arguments: &str) -> Run {
    Run::of(command(root()).args(arguments.split_whitespace()), b"")
}

/// The same, with a text on standard input.
pub fn piped(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    Run::of(command(root()).args(arguments.split_whitespace()), input.as_ref())
}

pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_puz"));
    command.current_dir(folder);
    command
}

/// A temporary working folder.
pub struct Folder(TempDir);

impl Folder {
    /// With these files in it, each a name and a text.
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs the command here. The arguments are split at spaces.
    pub fn puz(&self, arguments: &str) -> Run {
        Run::of(command(self.0.path()).args(arguments.split_whitespace()), b"")
    }
}

/// What the command did. It displays as a transcript, for a snapshot.
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Run {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = thread::scope(|scope| {
            // The command is free not to read all of its input.
            scope.spawn(move || drop(stdin.write_all(input)));
            child.wait_with_output().unwrap()
        });
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let status = output.status.code().unwrap_or_else(|| panic!("killed by a signal: {stderr}"));
        Run { status, stdout, stderr }
    }

    /// Standard output, once the exit status has been seen to be this one.
    #[track_caller]
    pub fn expect(self, status: i32) -> String {
        assert_eq!(self.status, status, "{self}");
        self.stdout
    }

    /// The first line of standard output, as JSON.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        let line = self.stdout.lines().next().unwrap_or_default();
        serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {self}"))
    }
}

impl fmt::Display for Run {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.stdout)?;
        if !self.stderr.is_empty() {
            write!(out, "[standard error]\n{}", self.stderr)?;
        }
        if self.status != 0 { write!(out, "[exit status {}]", self.status) } else { Ok(()) }
    }
}
