//! The sizes past which input is refused. `docs/limits.md` lists them for users.

pub const GAME_SIDE: usize = 1_000;
/// For a game that does more than place single stones.
pub const GAME_PLACES: usize = 10_000;
pub const MOVE_EFFECTS: usize = 60;
pub const COUNTED_MOVES: usize = 1_000;
pub const PUZZLE_CELLS: usize = 250_000;
pub const SOURCE_BYTES: usize = 64 << 20;
pub const LIST_LINE_BYTES: usize = 1 << 20;
pub const DECODED_LINK_BYTES: usize = 16 << 20;
pub const BRACKET_DEPTH: usize = 200;
pub const CALL_DEPTH: usize = 256;
pub const EXPRESSION_DEPTH: usize = 600;
pub const STATEMENT_TOKENS: usize = 2_000_000;
pub const CHECKING_STEPS: usize = 2_000_000;
pub const USE_DEPTH: usize = 64;
pub const STEPS: u64 = 200_000_000;
pub const LITERALS: usize = 50_000_000;
pub const PLACEMENTS: usize = 20_000_000;
pub const LIST_ITEMS: usize = 10_000_000;
pub const LAYER_SPAN: i64 = 1 << 31;
pub const FIGURES: usize = 4_000_000;
pub const PICTURE_PIXELS: u64 = 64_000_000;
pub const ERRORS_SHOWN: usize = 20;
pub const LINK_FIGURES: usize = 20_000;
/// The most cells of a board that is played on a page.
pub const PLAYABLE_CELLS: usize = 10_000;
