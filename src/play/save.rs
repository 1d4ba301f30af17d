//! A match as `.puz` text. The user's own text is kept, comments and all.

use super::Match;

const MOVES_TO_A_LINE: usize = 10;

impl Match<'_> {
    /// The file that the match began from, with the parameters in `sets` and the moves since.
    pub fn to_puz(&self, sets: &[(String, String)]) -> String {
        let mut text = self.puzzle.sources.files[0].text.to_string();
        for (name, value) in sets {
            let sets_it = |line: &str| {
                line.strip_prefix(name.as_str())
                    .is_some_and(|rest| rest.trim_start().starts_with('='))
            };
            text = replace(&text, sets_it, &format!("{name} = {value}"));
        }
        text.truncate(text.trim_end().len());
        for &play in self.moves() {
            let line = text.rsplit('\n').next().unwrap_or_default();
            let has_room = line.split(' ').count() <= MOVES_TO_A_LINE && !line.contains("//");
            text += if line.starts_with("moves:") && has_room { " " } else { "\nmoves: " };
            text += &self.move_name(play);
        }
        text + "\n"
    }
}

/// A file's text, on a grid of this size.
pub fn with_size(text: &str, rows: u64, columns: u64) -> String {
    let is_grid =
        |line: &str| line.strip_prefix("grid").is_some_and(|it| it.starts_with([' ', '\t', '{']));
    replace(text, is_grid, &format!("grid {rows} x {columns}"))
}

/// Puts `new` in place of the statement whose first line `is_old`, or else at the end.
fn replace(text: &str, is_old: impl Fn(&str) -> bool, new: &str) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    let start = lines.iter().position(|line| is_old(line)).unwrap_or(lines.len());
    let continuing = lines.iter().skip(start + 1).take_while(|it| it.starts_with([' ', '\t', '}']));
    let end = (start + 1 + continuing.count()).min(lines.len());
    lines.splice(start..end, [new]);
    lines.join("\n") + "\n"
}
