//! `puz play`.

use std::io::{self, BufRead, Cursor, ErrorKind, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use puz_base::budget::Budget;
use puz_base::limits::LIST_LINE_BYTES;
use puz_base::source::{Diagnostic, Failure, FileId, Span};
use puz_formats::Decoder;
use puz_language::puzzle::Puzzle;
use rustc_hash::FxHashMap;

use crate::app::commands::{self, Play, THINKING_TIME};
use crate::app::{Diagnostics, Format, Job, Outcome, Report, Severity};
use crate::cli::input::{self, unreadable};
use crate::cli::{Session, files, flags};
use crate::play::{self, Match, Skill};

const COMMANDS: &str = "`undo`, `hint`, `moves`, `save FILE`, `help` or `quit`";
/// With no person to move, the engine stops when a position has come up this often.
const REPEATS: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// A game of the library, such as k-in-a-row or hex, or a file
    #[arg(value_name = "GENRE|INPUT")]
    game: PathBuf,
    /// The size of the board, as 6x7: rows, then columns
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = commands::parse_size)]
    size: Option<(u64, u64)>,
    /// Let the engine move for this player; name both to watch it play itself
    #[arg(long, value_name = "PLAYER")]
    computer: Vec<String>,
    /// How long the engine may think about a move or a hint [default: --timeout, or 1]
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    time: Option<Duration>,
    /// Of ten moves, how many the engine thinks about; the others are random. Give it twice for
    /// two engines [default: 10]
    #[arg(long, value_name = "0-10", requires = "computer")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(Skill::FULL)))]
    strength: Vec<u8>,
    /// Picks the engine's random moves
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Draw each position and ask for each move, even if the moves come from a pipe
    #[arg(long)]
    interactive: bool,
}

pub fn run(arguments: &Arguments, session: &mut Session) {
    if !session.admit(&[], std::slice::from_ref(&arguments.game)) {
        return;
    }
    let (name, mut text) = match read_game(arguments, session) {
        Ok(file) => file,
        Err(diagnostic) => return session.refuse(diagnostic),
    };
    let (request, options) = (Play::default().into(), session.options.clone());
    let disk = session.disk.clone();
    let job = Job::new(&request, &options, &*disk);
    session.watch_over(&Report::stopped, false);
    if let Some((rows, columns)) = arguments.size {
        let game = job.load(&name, text.clone(), &job.budget()).ok();
        text = play::with_size(&text, game.as_ref(), rows, columns);
    }
    let puzzle = match job.load(&name, text, &job.budget()) {
        Ok(puzzle) => Arc::new(puzzle),
        Err((sources, failure)) => return session.report(&Report::failure(&sources, failure)),
    };
    // A match lasts as long as its players like, so the clock is only for each move.
    let budget = options.untimed_budget().with_heap_limit(options.heap_limit());
    if let Err(failure) = Table::new(arguments, session, &puzzle, &budget).and_then(Table::run) {
        session.report(&Report::failure(&puzzle.sources, failure));
    }
}

/// The name and the text of the file to start from.
fn read_game(arguments: &Arguments, session: &Session) -> Result<(String, String), Diagnostic> {
    let mut opened = input::open_rules(session, &arguments.game)?;
    let text = opened.read_all()?;
    Ok((opened.name, text))
}

/// A match, and those who sit at it.
struct Table<'a> {
    session: &'a mut Session,
    puzzle: &'a Arc<Puzzle>,
    game: Match<'a>,
    /// By player, how well the engine plays for them, if it does.
    engines: [Option<Skill>; 2],
    time: Duration,
    /// Whether a person is typing, who wants to see each position and to be asked again.
    is_interactive: bool,
    /// The files that `save` may write over.
    own_files: Vec<String>,
}

/// What a line of input leads to.
enum Step {
    Moved,
    Stayed,
    Quit,
    Refused(Diagnostic),
}

impl<'a> Table<'a> {
    fn new(
        arguments: &Arguments,
        session: &'a mut Session,
        puzzle: &'a Arc<Puzzle>,
        budget: &Budget,
    ) -> Result<Table<'a>, Failure> {
        let game = Match::new(puzzle, budget)?;
        let names = [0, 1].map(|player| game.player_name(player));
        let time = arguments.time.or(session.flags.timeout).unwrap_or(THINKING_TIME);
        if arguments.strength.len() > arguments.computer.len() {
            let refusal = Diagnostic::new("there are more strengths than engines");
            return Err(refusal.hint("give one `--strength`, or one for each `--computer`").into());
        }
        let (mut engines, mut strengths) = ([None; 2], arguments.strength.iter().copied().cycle());
        for typed in &arguments.computer {
            let exact = names.iter().position(|name| name == typed);
            let player = exact.or(names.iter().position(|name| name.eq_ignore_ascii_case(typed)));
            let unknown = Diagnostic::new(format!("there is no player `{typed}`"));
            let hint = || format!("the players are {} and {}", names[0], names[1]);
            let strength = strengths.next().unwrap_or(Skill::FULL);
            let skill = Skill { time, strength, seed: arguments.seed };
            engines[player.ok_or_else(|| unknown.hint(hint()))?] = Some(skill);
        }
        let is_watched = session.format() == Format::Text && session.flags.output.is_none();
        Ok(Table {
            time,
            is_interactive: is_watched && (arguments.interactive || io::stdin().is_terminal()),
            own_files: vec![files::own_name(&arguments.game)],
            session,
            puzzle,
            game,
            engines,
        })
    }

    fn run(mut self) -> Result<(), Failure> {
        let started = Instant::now();
        let mut input = Decoder::new(io::stdin().lock());
        let has_person = self.engines.iter().any(Option::is_none);
        if self.is_interactive && has_person {
            self.help();
        }
        self.advance()?;
        let mut line = String::new();
        for lines_before in (0..).take_while(|_| has_person) {
            self.prompt();
            line.clear();
            let read = input.by_ref().take(LIST_LINE_BYTES as u64).read_line(&mut line);
            if read.map_err(|error| unreadable(input::STANDARD, &error))? == 0
                || self.session.is_over()
            {
                self.session.printer().write(if self.is_interactive { "\n" } else { "" });
                break;
            }
            match self.obey(line.trim())? {
                Step::Moved => self.advance()?,
                Step::Stayed => {}
                Step::Quit => break,
                Step::Refused(why) if self.is_interactive => self.explain(why),
                Step::Refused(why) => {
                    self.stop_at(&line, lines_before, why);
                    return Ok(());
                }
            }
        }
        if self.session.flags.stats {
            self.game.method().iter().for_each(|line| self.session.remark(line));
            self.session.remark(&format!("time: {:.1?}", started.elapsed()));
        }
        if self.is_interactive {
            self.session.record(Outcome::Done);
            return Ok(());
        }
        self.session.report(&commands::position(self.puzzle, &mut self.game)?);
        if matches!(self.session.format(), Format::Line | Format::Rows) {
            self.session.printer().line(&self.game.state());
        }
        Ok(())
    }

    /// Lets the engine move until it is a person's turn.
    fn advance(&mut self) -> Result<(), Failure> {
        let mut repeats = FxHashMap::<u64, usize>::default();
        while let Some(player) = self.game.mover()
            && let Some(skill) = self.engines[player]
        {
            let seen = repeats.entry(self.game.fingerprint()).or_default();
            *seen += 1;
            if *seen == REPEATS {
                self.say("Play is going round in circles, so the engine stops.".into());
                break;
            }
            if self.engines.iter().all(Option::is_some) {
                self.draw()?;
            }
            let Some(play) = self.game.choose(skill)? else { break };
            self.game.play(&play)?;
            if self.is_interactive {
                let (name, play) = (self.game.player_name(player), self.game.move_name(&play));
                self.say(format!("{name} plays {play}."));
            }
        }
        self.draw()
    }

    fn draw(&mut self) -> Result<(), Failure> {
        if self.is_interactive {
            let sheet = self.game.sheet_for_player(&Budget::default())?;
            self.session.printer().draw(&sheet)?;
            self.session.flush();
        }
        Ok(())
    }

    fn prompt(&mut self) {
        if self.is_interactive {
            let name = self.game.mover().map(|player| self.game.player_name(player));
            self.session.printer().write(format!("{}> ", name.unwrap_or("undo, save or quit")));
            self.session.flush();
        }
    }

    fn obey(&mut self, line: &str) -> Result<Step, Failure> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (word.to_ascii_lowercase().as_str(), rest.trim()) {
            (word, _) if word.is_empty() || word.starts_with("//") => {}
            ("quit" | "q" | "exit", "") => return Ok(Step::Quit),
            ("undo" | "u", "") => return Ok(self.undo()),
            ("help" | "?", "") => self.help(),
            ("moves", "") => {
                let moves = self.game.legal_moves()?;
                let names = Vec::from_iter(moves.iter().map(|play| self.game.move_name(play)));
                self.say(if names.is_empty() { self.game.state() } else { names.join(" ") });
            }
            ("hint" | "h", "") => match self.game.choose(Skill::full(self.time))? {
                Some(play) => self.say(format!("Try {}.", self.game.move_name(&play))),
                None => self.say(self.game.state()),
            },
            ("save", path) => {
                return Ok(self.save(path).map_or_else(Step::Refused, |()| Step::Stayed));
            }
            _ => {
                return Ok(match self.game.read(line)? {
                    Ok(play) => self.game.play(&play).map(|()| Step::Moved)?,
                    Err(why) => Step::Refused(why),
                });
            }
        }
        Ok(Step::Stayed)
    }

    /// Takes back a person's last turn, and the engine's answer to it.
    fn undo(&mut self) -> Step {
        let mut undone = Vec::new();
        while let turn @ [_, ..] = &self.game.undo_turn()[..] {
            undone = [turn, &undone].concat();
            if self.game.mover().is_some_and(|player| self.engines[player].is_none()) {
                return Step::Moved;
            }
        }
        // Only the engine has moved, and it has made these same moves from this same position.
        undone.iter().for_each(|play| drop(self.game.play(play)));
        Step::Refused(Diagnostic::new("there is no move to undo"))
    }

    fn save(&mut self, path: &str) -> Result<(), Diagnostic> {
        if path.is_empty() {
            return Err(Diagnostic::new("`save` needs a file").hint("type `save game.puz`"));
        }
        let (text, file) = (self.game.to_puz(&self.session.flags.sets), Path::new(path));
        let budget = Budget::default();
        if Puzzle::load(path, text.clone(), &*self.session.disk, &[], &budget).is_err() {
            let hint = format!("save it beside {}", self.puzzle.sources.files[0].name);
            return Err(
                Diagnostic::new(format!("{path} wouldn't find the game's rules")).hint(hint)
            );
        }
        let written = match self.own_files.contains(&files::own_name(file)) {
            true => files::replace(file, &mut Cursor::new(&text)),
            false => files::create(file, &mut text.as_bytes()),
        };
        written.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                Diagnostic::new(format!("{path} already exists")).hint("name another file")
            }
            _ => Diagnostic::new(files::cannot("write", file, &error)),
        })?;
        self.own_files.push(files::own_name(file));
        self.say(format!("Saved. `puz play {path}` goes on from here."));
        Ok(())
    }

    fn help(&mut self) {
        let notation = self.game.notation();
        self.say(format!("Type {notation}.\nOr type {COMMANDS}."));
    }

    /// A script's results hold only the end of the game, so it is told the rest aside.
    fn say(&mut self, words: String) {
        match self.is_interactive {
            true => self.session.printer().line(&words),
            false => self.session.remark(&words),
        }
    }

    fn explain(&mut self, why: Diagnostic) {
        self.say(format!("Sorry, {}.", why.message));
        why.hint.into_iter().for_each(|hint| self.say(format!("  help: {hint}")));
    }

    fn stop_at(&mut self, line: &str, lines_before: usize, why: Diagnostic) {
        let line = line.trim_end();
        let span = Span::new(FileId(0), line.len() - line.trim_start().len(), line.len());
        let diagnostic = Diagnostic { span: Some(span), related: Vec::new(), ..why };
        let errors = Diagnostics::in_text(Severity::Error, input::STANDARD, line, vec![diagnostic]);
        self.session.report(&Report::errors(Diagnostics { lines_before, ..errors }));
    }
}
