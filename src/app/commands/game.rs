//! Makes moves in a game, and does for one what `solve`, `candidates`, `count` and `show` do for a puzzle.

use std::time::Duration;

use puz_base::limits;
use puz_render::stop_words;
use puz_tools::count::Counted;

use super::common::*;
use crate::play::{Analysis, Match, Move, Skill, Strength, Values};

pub const THINKING_TIME: Duration = Duration::from_secs(1);

/// Makes moves in a game. The answer has the new position, and its `.puz` text.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Play {
    /// How many turns to take back first. A turn is all the moves that one player made in a row.
    pub undo: usize,
    /// The moves as a player types them, such as `r2c2` or `r3c1-r2c1`.
    pub moves: Vec<String>,
    /// Whether the engine then makes one move.
    pub computer: bool,
    /// How long it may think about that. The default is a second.
    pub thinking_milliseconds: Option<u64>,
    /// Of every ten moves, how many it thinks about; it makes the others at random. The default
    /// is ten.
    pub strength: Option<u8>,
    /// Picks those random moves.
    pub seed: u64,
    /// Whether the answer lists the legal moves of the new position, with their places.
    pub legal_moves: bool,
}

impl Command for Play {
    fn puzzle(&self, task: &mut Task, puzzle: &Arc<Puzzle>) -> Result<Report, Failure> {
        if self.undo > 0 {
            let text = Match::new(puzzle, &task.budget)?.without_last_turns(self.undo)?;
            let earlier = match task.job.load(task.name, text, &task.budget) {
                Ok(earlier) => Arc::new(earlier),
                Err((sources, failure)) => return Ok(task.fail(&sources, failure)),
            };
            let report = Play { undo: 0, ..self.clone() }.puzzle(task, &earlier)?;
            return Ok(Report { puzzle: Some(earlier), ..report });
        }
        let strength = self.strength.unwrap_or(Skill::FULL);
        if strength > Skill::FULL {
            return Err(Diagnostic::new(format!("a strength is at most {}", Skill::FULL)).into());
        }
        let mut game = Match::new(puzzle, &task.budget)?;
        for typed in &self.moves {
            let play = game.read(typed)?.map_err(|why| Diagnostic { span: None, ..why })?;
            game.play(&play)?;
        }
        if self.computer {
            let time = self.thinking_milliseconds.map_or(THINKING_TIME, Duration::from_millis);
            let play = game.choose(Skill { time, strength, seed: self.seed })?;
            game.play(&play.ok_or_else(|| Diagnostic::new("the game is over"))?)?;
        }
        let text = Some(game.to_puz(&task.job.options.parameters));
        let mut position = Position { text, ..Position::of(&mut game)? };
        if self.legal_moves {
            position.json = json::join([position.json, game.legal_moves_json()?]);
        }
        Ok(position.report(&game, Status::Open))
    }

    fn gives_verdict(&self) -> bool {
        false
    }
}

fn strength(weak: bool) -> Strength {
    if weak { Strength::Weak } else { Strength::Strong }
}

/// The report on the position that a match has reached.
pub fn position(puzzle: &Arc<Puzzle>, game: &mut Match) -> Result<Report, Failure> {
    Ok(Report { puzzle: Some(puzzle.clone()), ..Position::of(game)?.report(game, Status::Open) })
}

pub(super) fn solve(task: &Task, puzzle: &Puzzle, weak: bool) -> Result<Report, Failure> {
    let stopwatch = Stopwatch::start(task.job.options);
    let mut game = Match::new(puzzle, &task.budget)?;
    let (analysis, stop) = match game.solve(strength(weak)) {
        Ok(analysis) => (analysis, None),
        Err(Failure::Stopped(stop)) => (None, Some(stop)),
        Err(invalid) => return Err(invalid),
    };
    let stats = stopwatch.after(&mut || game.method());
    let json = game.solved_json(analysis.as_ref())?;
    let line = stop.map_or_else(|| game.solved_line(analysis.as_ref()), |_| "timeout".into());
    let position = Position::new(&game, json, Study::Solved(analysis, line));
    Ok(Report { stats, ..position.report(&game, Status::Solved).stopped_by(stop) })
}

pub(super) fn values(task: &Task, puzzle: &Puzzle, weak: bool) -> Result<Report, Failure> {
    let stopwatch = Stopwatch::start(task.job.options);
    let mut game = Match::new(puzzle, &task.budget)?;
    let values = game.values(strength(weak))?;
    let stats = stopwatch.after(&mut || game.method());
    let (json, line, stop) = (game.values_json(&values)?, game.values_line(&values), values.stop);
    let position = Position::new(&game, json, Study::Values(values, line));
    Ok(Report { stats, ..position.report(&game, Status::Solved).stopped_by(stop) })
}

/// The sequences of exactly `depth` moves, in words too, and the lines of `--stats`.
pub(super) fn count(
    task: &Task,
    puzzle: &Puzzle,
    depth: usize,
) -> Result<(Counted, String, Vec<String>), Failure> {
    if depth > limits::COUNTED_MOVES {
        let message = format!("this depth is past the limit of {} moves", limits::COUNTED_MOVES);
        return Err(Diagnostic::new(message).into());
    }
    let (stopwatch, mut count) = (Stopwatch::start(task.job.options), 0);
    let mut game = Match::new(puzzle, &task.budget)?;
    let stop = match game.count(depth, &mut count) {
        Ok(()) => None,
        Err(Failure::Stopped(stop)) => Some(stop),
        Err(invalid) => return Err(invalid),
    };
    let plural = |is_one: bool| if is_one { "" } else { "s" };
    let found =
        format!("{count} sequence{} of {depth} move{}.", plural(count == 1), plural(depth == 1));
    let words =
        stop.map_or(found.clone(), |stop| format!("{}: at least {found}", stop_words(stop)));
    let counted =
        Counted { count: count.into(), complete: stop.is_none(), stop, ..Counted::default() };
    Ok((counted, words, stopwatch.after(&mut || game.method())))
}

/// A match borrows its puzzle, so a report keeps the moves, and plays them again for a sheet.
struct Position {
    moves: Vec<Move>,
    json: Json,
    study: Study,
    text: Option<String>,
}

/// What was found out about a position, with its bare form.
enum Study {
    Board(Vec<String>),
    /// There is no analysis if the game is over, or the solve was stopped.
    Solved(Option<Analysis>, String),
    Values(Values, String),
}

impl Position {
    fn new(game: &Match, json: Json, study: Study) -> Position {
        Position { moves: game.moves(), json, study, text: None }
    }

    fn of(game: &mut Match) -> Result<Position, Failure> {
        let json = game.json()?;
        Ok(Position::new(game, json, Study::Board(game.rows())))
    }

    fn report(self, game: &Match, unless_over: Status) -> Report {
        Report::new(if game.mover().is_some() { unless_over } else { Status::Over }, self)
    }
}

impl Finding for Position {
    fn json(&self, _: &View) -> Result<Json, Failure> {
        Ok(self.json.clone())
    }

    fn sheet(&self, view: &View) -> Result<Sheet, Failure> {
        let mut game = Match::new(view.puzzle(), &view.budget)?;
        self.moves.iter().try_for_each(|play| game.play(play))?;
        match &self.study {
            Study::Solved(Some(analysis), _) => game.solved_sheet(analysis, &view.budget),
            Study::Values(values, _) => game.values_sheet(values, &view.budget),
            _ => {
                let mut sheet = game.sheet(&view.budget)?;
                let stopped = |stop| format!("{} before it was solved.", stop_words(stop));
                sheet.notes.extend(view.report.stop.map(stopped));
                Ok(sheet)
            }
        }
    }

    fn print_bare(&self, view: &View, printer: &mut Printer) -> Result<(), Failure> {
        printer.paragraph(&match &self.study {
            Study::Board(rows) if printer.format == Format::Rows => rows.join("\n"),
            Study::Board(rows) => rows.join(if rows[0].contains(' ') { " " } else { "" }),
            Study::Solved(_, line) | Study::Values(_, line) => {
                format!("{line}{}", if view.is_unread() { " unread" } else { "" })
            }
        });
        Ok(())
    }

    fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }
}
