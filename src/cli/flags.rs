//! The options that every subcommand shares.

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice};
use puz_base::source::Diagnostic;
use puz_language::check::library;
use puz_tools::lemmas;

use crate::app::{Engine, Format, InputFormat, Lemmas, Options};

#[derive(Args, Clone)]
pub struct Flags {
    /// How to print results [default: text, or by the extension of --output]
    #[arg(long, global = true, value_parser = named(FORMATS))]
    pub format: Option<Format>,
    /// Write results to a file, which is replaced only by a whole new one
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format of the input [default: told from its content]
    #[arg(long, global = true, value_name = "FORMAT")]
    pub from: Option<InputFormat>,
    /// The genre or the .puz file with the rules of a Penpa+ link, a game ID or grids in plain text
    #[arg(long, global = true, value_name = "GENRE|FILE", value_parser = rules)]
    pub rules: Option<String>,
    /// Set a parameter of the rules, over what the file says
    #[arg(long = "set", global = true, value_name = "NAME=VALUE", value_parser = assignment)]
    pub sets: Vec<(String, String)>,
    /// Give up on a puzzle after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = threads)]
    pub threads: Option<NonZeroUsize>,
    /// Give up on a puzzle that needs more memory than this, as 500M or 8G [default: 4G]
    #[arg(long, global = true, value_name = "SIZE", value_parser = bytes)]
    pub memory: Option<usize>,
    /// Which engine solves [default: auto]
    #[arg(long, global = true)]
    pub engine: Option<Engine>,
    /// Leave out the lemmas of the rules
    #[arg(long, global = true)]
    pub no_lemmas: bool,
    /// Use your own lemmas without proving them
    #[arg(long, global = true, conflicts_with = "no_lemmas")]
    pub trust_lemmas: bool,
    /// Solve the rules as they are written, without rewriting them
    #[arg(long, global = true, alias = "no-optimize")]
    pub no_optimise: bool,
    /// Give a verdict although parts of an imported puzzle are unread
    #[arg(long, global = true)]
    pub ignore_unread: bool,
    /// Say which engine ran, why, and on how large a problem
    #[arg(long, global = true)]
    pub stats: bool,
    /// Run again whenever the input, or a file that it uses, is saved
    #[arg(long, global = true)]
    pub watch: bool,
    /// Draw text with box-drawing characters
    #[arg(long, global = true)]
    pub unicode: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", alias = "colour")]
    pub color: ColorChoice,
}

const FORMATS: [(&str, Format); 7] = [
    ("text", Format::Text),
    ("json", Format::Json),
    ("line", Format::Line),
    ("rows", Format::Rows),
    ("svg", Format::Svg),
    ("png", Format::Png),
    ("pdf", Format::Pdf),
];

/// The extensions that pick a format.
const EXTENSIONS: [(&str, Format); 5] = [
    ("json", Format::Json),
    ("jsonl", Format::Json),
    ("svg", Format::Svg),
    ("png", Format::Png),
    ("pdf", Format::Pdf),
];
const TEXT_EXTENSIONS: [&str; 6] = ["txt", "text", "out", "log", "sol", "tmp"];
/// No `--format` makes a file that a program would open under one of these.
const FOREIGN_EXTENSIONS: [&str; 11] =
    ["jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "eps", "docx", "xlsx", "zip"];

impl Flags {
    /// The file of `-o`, unless that is standard output.
    pub fn output_file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    fn extension(&self) -> Option<String> {
        Some(self.output_file()?.extension()?.to_string_lossy().to_ascii_lowercase())
    }

    fn format_of_extension(&self) -> Option<Format> {
        let extension = self.extension()?;
        EXTENSIONS.iter().find(|(known, _)| *known == extension).map(|&(_, format)| format)
    }

    pub fn format(&self) -> Format {
        self.format.or_else(|| self.format_of_extension()).unwrap_or(Format::Text)
    }

    /// Refuses a file whose extension promises what won't be in it. `own` are the extensions of
    /// what the subcommand prints as text.
    pub fn admit_extension(&self, own: &[&str]) -> Result<(), Diagnostic> {
        let Some(extension) = self.extension() else { return Ok(()) };
        let extension = extension.as_str();
        let fits = match (self.format, self.format_of_extension()) {
            (Some(asked), Some(implied)) if implied.is_picture() => asked == implied,
            (_, Some(_)) => true,
            (Some(_), None) => !FOREIGN_EXTENSIONS.contains(&extension),
            // A number, as of a shard, promises nothing.
            (None, None) => {
                TEXT_EXTENSIONS.iter().chain(own).any(|known| *known == extension)
                    || extension.bytes().all(|byte| byte.is_ascii_digit())
            }
        };
        if fits {
            return Ok(());
        }
        let endings = match own.first() {
            Some(own) => format!(".{own}, .txt or .json"),
            None => ".txt, .json, .svg, .png or .pdf".into(),
        };
        let hint = format!("end the name in {endings}, or say with `--format` what goes in it");
        Err(Diagnostic::new(format!("this command can't write a .{extension} file")).hint(hint))
    }

    pub fn options(&self) -> Options {
        let threads = self.threads.or_else(|| std::thread::available_parallelism().ok());
        Options {
            timeout: self.timeout,
            threads: threads.map_or(1, NonZeroUsize::get),
            memory: self.memory,
            parameters: self.sets.clone(),
            from: self.from,
            rules: self.rules.clone(),
            engine: self.engine.unwrap_or_default(),
            lemmas: Lemmas(match (self.no_lemmas, self.trust_lemmas) {
                (true, _) => lemmas::Lemmas::Omitted,
                (_, true) => lemmas::Lemmas::Trusted,
                _ => lemmas::Lemmas::Proved,
            }),
            optimise: !self.no_optimise,
            ignore_unread: self.ignore_unread,
            stats: self.stats,
            ..Options::default()
        }
    }

    /// Whether what goes to a stream is coloured.
    pub fn colours(&self, stream: &impl IsTerminal) -> bool {
        match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                    && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
                    && stream.is_terminal()
            }
        }
    }
}

/// Reads one of a few names as the value that goes with it.
pub fn named<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).try_map(move |typed| {
        let choice = choices.iter().find(|(name, _)| *name == typed);
        choice.map(|&(_, value)| value).ok_or("no such choice")
    })
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
        Some((name, value)) if !name.is_empty() && !value.is_empty() => {
            Ok((name.into(), value.into()))
        }
        _ => Err("write a name, `=` and a value, as in `stars=2`"),
    }
}

/// A genre's name, or a file's whole path, since `use` looks beside the input.
fn rules(text: &str) -> Result<String, &'static str> {
    if library::resolve(text).is_some() {
        return Ok(text.into());
    }
    match std::path::absolute(text) {
        Ok(path) if path.is_file() => Ok(path.display().to_string()),
        _ => Err("there is no such genre or file; `puz genres` lists the genres"),
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds >= 0.0);
    let seconds = seconds.ok_or("write a number of seconds, such as 10 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

fn threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= 1024);
    count.ok_or("write a number from 1 to 1024")
}

fn bytes(text: &str) -> Result<usize, &'static str> {
    let text = text.to_ascii_uppercase();
    let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let unit = match text[number.len()..].trim_end_matches('B').trim_end_matches('I') {
        "K" => Some(1 << 10),
        "M" => Some(1 << 20),
        "G" => Some(1 << 30),
        _ => None,
    };
    match (number.trim().parse::<f64>(), unit) {
        (Ok(number), Some(unit)) if number > 0.0 => Ok((number * f64::from(unit)) as usize),
        _ => Err("write a size with its unit, such as 500M or 4G"),
    }
}
