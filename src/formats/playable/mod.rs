//! Writes any puzzle as a link that can be played: the board as it is drawn, the rules in words, and
//! the one solution, against which the site checks a player's answer.

mod entries;
mod prose;

pub use entries::Entries;
use puz_base::budget::Budget;
use puz_base::source::{Failure, Files};
use puz_language::board::{Direction, Solution, Value};
use puz_language::puzzle::Puzzle;
use puz_render::{self as render, AnswerLayer, Medium, Scene, Symbol};
use puz_tools::solve::{self, Status};

use super::draft::Picture;
use super::export::{Target, export_with};
use super::{carried, penpa, sudokupad};

/// What a link is to be made from.
pub struct Order<'a> {
    pub target: Target,
    /// The board as a player first sees it.
    pub scene: Scene,
    pub files: &'a dyn Files,
    /// What `--set` gives.
    pub sets: &'a [(String, String)],
    pub solving: solve::Options,
    /// False for linked boards, and for a genre that is used twice.
    pub is_one_genre: bool,
}

/// What each site's writer is given.
pub struct Play<'a> {
    pub puzzle: &'a Puzzle,
    pub scene: Scene,
    /// Of some solution, if there is one.
    pub layers: &'a [AnswerLayer<'a>],
    /// How the solution is drawn, if it is the only one. Only then is an answer checked.
    pub solved: Option<Scene>,
    /// The rules, a sentence to a line.
    pub prose: Vec<String>,
    /// What the setter should know about the link.
    pub remarks: &'a mut Vec<String>,
    sets: &'a [(String, String)],
}

/// The link. `remarks` gets the reason why an answer, or a part of it, is not checked.
pub fn playable(
    puzzle: &Puzzle,
    order: Order,
    remarks: &mut Vec<String>,
    budget: &Budget,
) -> Result<String, Failure> {
    let Order { target, mut scene, files, sets, solving, is_one_genre } = order;
    // Whatever is refused is refused before the search.
    let is_stated = target == Target::Sudokupad
        && is_one_genre
        && export_with(target, puzzle, files, budget, &|_| {}).is_ok();
    match target {
        Target::Penpa => penpa::admit(puzzle, &scene)?,
        _ if !is_stated => sudokupad::admit(puzzle)?,
        _ => {}
    }
    let (solution, reason) = solve_once(puzzle, &solving, budget)?;
    let layers = solution
        .as_ref()
        .map(|it| render::layers(puzzle, it, budget))
        .transpose()?
        .unwrap_or_default();
    remarks.extend(reason.map(|reason| format!("The link has no answer check, because {reason}.")));
    if is_stated {
        let digits = layers.first().filter(|_| reason.is_none()).map(|layer| {
            let digits = layer.values.iter().filter_map(Value::as_number);
            Picture::new(puzzle.board.width, digits.map(|digit| digit.to_string()).collect())
        });
        return export_with(target, puzzle, files, budget, &|draft| {
            draft.solution.clone_from(&digits)
        });
    }
    scene.items.retain(|item| item.pen.medium != Medium::Text);
    let only = solution.as_ref().filter(|_| reason.is_none());
    let solved = only.map(|solution| Scene::of_solution(puzzle, solution, budget)).transpose()?;
    let prose = prose::of(puzzle, &scene, budget);
    let play = Play { puzzle, scene, layers: &layers, solved, prose, remarks, sets };
    Ok(if target == Target::Penpa { penpa::write(play)? } else { sudokupad::write(play) })
}

/// A solution if there is one, and why it can't serve as a check.
fn solve_once(
    puzzle: &Puzzle,
    options: &solve::Options,
    budget: &Budget,
) -> Result<(Option<Solution>, Option<&'static str>), Failure> {
    if puzzle.program.game.is_some() {
        return Ok((None, Some("a game has no answer")));
    }
    let solved = solve::solve(puzzle, options, budget)?;
    let reason = match solved.status {
        Status::Unique => None,
        Status::Multiple => Some("the puzzle has more than one solution"),
        Status::None => Some("the puzzle has no solution"),
        Status::Stopped(stop) => return Err(stop.into()),
    };
    Ok((solved.solutions.into_iter().next(), reason))
}

impl Play<'_> {
    /// What the link carries for puz to read back.
    pub fn carried_text(&self) -> Option<String> {
        carried::text_of(self.puzzle, self.sets, self.solved.is_some())
    }

    /// Tells the setter of a layer that the site can't check.
    pub fn leave_unchecked(&mut self, layer: &str) {
        self.remarks.push(format!("The link's answer check leaves out `{layer}`."));
    }
}

/// A character for a symbol, where a site has no other way to draw it.
pub fn character(symbol: Symbol, toward: Option<Direction>, is_solid: bool) -> char {
    let way = toward.unwrap_or(Direction::UP).unit();
    let pointing =
        |ways: &str| ways.chars().nth((3 * way.down + way.right + 4) as usize).unwrap_or('?');
    let either = |solid, hollow| if is_solid { solid } else { hollow };
    match symbol {
        Symbol::Circle => either('●', '○'),
        Symbol::Square => either('■', '□'),
        Symbol::Diamond => either('◆', '◇'),
        Symbol::Triangle => pointing("◤▲◥◀▲▶◣▼◢"),
        Symbol::Star => '★',
        Symbol::Cross => '×',
        Symbol::Arrow => pointing("↖↑↗←↑→↙↓↘"),
    }
}
