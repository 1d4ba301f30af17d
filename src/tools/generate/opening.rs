//! The text that each new puzzle begins with: the user's file, without what is to be made anew.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Files, Sources};
use puz_language::board::Board;
use puz_language::edit::{Document, Picture};
use puz_language::eval::Evaluator;
use puz_language::grid::Grid;
use puz_language::program::{
    Builtin, ClueSite, ExpressionKind as Kind, GridCells, GridExtent, GridSetting, LayerContent,
    LayerId, Program, RegionSetting, Role, Rule, Setting,
};
use puz_language::puzzle::Puzzle;
use puz_language::syntax::tree::Statement;

use super::Request;
use super::keep::{Keep, Pattern};
use super::relax::is_carried;

const DEFAULT_SIZE: (u64, u64) = (6, 6);
/// The longest side that a preference can choose.
const LONGEST_USUAL_SIDE: usize = 30;

/// Which of the things that a file has drawn are drawn again.
pub struct Varied {
    pub regions: bool,
    /// The tiling of the pieces.
    pub pieces: Option<LayerId>,
}

impl Varied {
    /// Regions and pieces stay if something else can be varied, and the board stays as it is.
    pub fn of(program: &Program, request: &Request, has_marks: bool) -> Varied {
        let carries =
            program.rules.iter().any(|it| program.find_inside(&it.condition, is_carried).is_some());
        let has_clues = !program.clue_patterns.is_empty() && !carries;
        let is_afresh = request.keeps(Keep::Nothing) || !has_clues && !has_marks;
        let regions = program.settings.regions.as_ref().map(|regions| &regions.value);
        let tiles = |layer: &puz_language::program::Layer| {
            layer.uses_pieces() && matches!(layer.content, LayerContent::Tiling { exact: true, .. })
        };
        let tiling = program.layers.iter().position(tiles).map(|index| LayerId(index as u32));
        Varied {
            regions: matches!(regions, Some(RegionSetting::Picture(_)))
                && (is_afresh || request.size.is_some())
                && !request.keeps(Keep::Regions),
            pieces: tiling.filter(|_| is_afresh || carries || program.settings.pieces.is_empty()),
        }
    }
}

pub fn opening(
    sources: &Sources,
    program: &Program,
    request: &Request,
    varied: &Varied,
    pattern: Option<&Pattern>,
    files: &dyn Files,
    budget: &Budget,
) -> Result<String, Diagnostic> {
    let (grid, file) = (&program.settings.grid, &sources.files[0]);
    let has_points =
        grid.as_ref().is_some_and(|grid| matches!(grid.value.cells, GridCells::Points(_)));
    let mut document = Document::new(&file.text);
    document.remove(|statement| match statement {
        Statement::MarkUse(mark) => {
            !request.keeps(Keep::Marks) && (!has_points || mark.between().is_none())
        }
        Statement::Clues(..) => !request.keeps(Keep::Clues),
        Statement::Solution(..) => !request.keeps(Keep::Solution),
        Statement::Work(..) => true,
        Statement::Regions(_) => varied.regions,
        Statement::Piece(..) => varied.pieces.is_some(),
        _ => false,
    });
    request.sets.iter().try_for_each(|(name, value)| document.set_parameter(name, value))?;
    let mut size = request.size;
    let is_unsaid = |grid: &Setting<GridSetting>| matches!(grid.value.extent, GridExtent::Unsaid);
    if size.is_none() && grid.as_ref().is_none_or(|grid| grid.depth > 0 || is_unsaid(grid)) {
        // The pictures that gave the size have gone.
        let load = || Puzzle::load(&file.name, file.text.to_string(), files, &[], budget).ok();
        let own = Puzzle::has_own_board(program).then(load).flatten();
        if let Some(own) = own.as_ref().filter(|own| !own.board.is_plain()) {
            let layout = own.board.layout(ClueSite::Cells);
            let blanks = std::iter::repeat(".".into());
            if !request.keeps(Keep::Clues) {
                let picture = Picture::with_rows(layout.iter().map(Vec::len), blanks);
                document.set_clues(ClueSite::Cells, &picture)?;
            }
            return Ok(document.to_string());
        }
        size = own.map(|own| (own.board.height as u64, own.board.width as u64));
        size = size.or(pattern.map(Pattern::size));
        let has_picture =
            [Keep::Clues, Keep::Regions, Keep::Solution].into_iter().any(|it| request.keeps(it));
        if size.is_none() && !has_picture && grid.as_ref().is_none_or(is_unsaid) {
            let usual = grid.is_none().then(|| usual_size(program, budget)).flatten();
            size = Some(usual.unwrap_or(DEFAULT_SIZE));
        }
    }
    if let Some((rows, columns)) = size {
        document.resize_grid(grid.as_ref().map(|grid| &grid.value.cells), rows, columns);
    }
    Ok(document.to_string())
}

/// Whether a preference speaks of the height and the width, and of nothing else.
pub fn is_of_size(program: &Program, rule: &Rule) -> bool {
    let reads = |test: &dyn Fn(&Kind) -> bool| program.find_inside(&rule.condition, test).is_some();
    rule.role == Role::Preference
        && reads(&|kind| matches!(kind, Kind::Builtin(Builtin::Height | Builtin::Width, _)))
        && !rule.condition.reads_unknowns
        && !reads(&|kind| {
            matches!(
                kind,
                Kind::Iterate { .. } | Kind::Field(..) | Kind::Builtin(Builtin::Count, _)
            )
        })
}

/// The size nearest to the default that the last such preference allows.
fn usual_size(program: &Program, budget: &Budget) -> Option<(u64, u64)> {
    let rule = program.rules.iter().rfind(|rule| is_of_size(program, rule))?;
    let sides = || 2..=LONGEST_USUAL_SIDE;
    let mut sizes = Vec::from_iter(sides().flat_map(|rows| sides().map(move |it| (rows, it))));
    sizes.order_by_key(|&(rows, columns)| {
        (rows.abs_diff(columns), rows.abs_diff(DEFAULT_SIZE.0 as usize))
    });
    let suits = |&(rows, columns): &(usize, usize)| {
        let grid = Grid::of_squares(rows, columns, Vec::new(), Default::default()).into();
        Evaluator::new(program, &Board { grid, ..Board::default() }, budget)
            .holds(&rule.condition, &[])
            == Ok(true)
    };
    sizes.into_iter().find(suits).map(|(rows, columns)| (rows as u64, columns as u64))
}
