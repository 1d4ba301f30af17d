//! Small puzzles that several tests share.

pub const UNIQUE: &str = "use sudoku\nclues {\n  1 . . .\n  . . 3 .\n  . 4 . .\n  . . . 2\n}\n";
/// It has exactly two solutions.
pub const MULTIPLE: &str = "use sudoku\nclues {\n  . . 3 4\n  3 4 1 2\n  . . 4 3\n  4 3 2 1\n}\n";
pub const IMPOSSIBLE: &str = "use sudoku\nclues {\n  1 1 . .\n  . . . .\n  . . . .\n  . . . .\n}\n";
pub const MISSPELT: &str = "use sudoko\n";
/// Its solutions come quickly, and there is no end to them.
pub const ENDLESS: &str = "use sudoku\ngrid 9 x 9\n";
