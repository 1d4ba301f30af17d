//! Nonograms in the `.non` format.

use super::draft::{Draft, Picture};
use super::{quoted, span_of};
use crate::limits::PUZZLE_CELLS;
use crate::program::ClueSite;
use crate::source::Diagnostic;

pub fn read(text: &str) -> Result<Draft, Diagnostic> {
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.starts_with('#')).collect();
    let file = File { text, lines };
    if let Some((_, line)) = file.find("color") {
        return Err(file.fault(line, "this nonogram has colours").hint(ONE_COLOUR));
    }
    let (height, width) = (file.size("height")?, file.size("width")?);
    if height.saturating_mul(width) > PUZZLE_CELLS {
        let message = format!("this grid is past the limit of {PUZZLE_CELLS} cells");
        return Err(file.fault(file.required("height")?.1, &message));
    }
    let mut draft = Draft::new("nonogram", height, width);
    (draft.title, draft.author) = (file.string("title"), file.string("by"));
    let blocks =
        |padded| Ok([file.block("columns", width, padded)?, file.block("rows", height, padded)?]);
    // An editor may strip a file's last blank lines. The totals tell that from a file cut short.
    let [top, left] = blocks(false).or_else(|error: Diagnostic| {
        blocks(true).ok().filter(|[top, left]| shaded(top) == shaded(left)).ok_or(error)
    })?;
    draft.add_clues(ClueSite::Top, top);
    draft.add_clues(ClueSite::Left, left);
    if let Some(goal) = file.string("goal").filter(|goal| goal.len() == height * width) {
        let tokens = goal.bytes().map(|cell| if cell == b'0' { "." } else { "#" }.into());
        draft.solution = Some(Picture::new(width, tokens.collect()));
    }
    Ok(draft)
}

fn shaded(clues: &Picture) -> u64 {
    clues
        .tokens
        .iter()
        .flat_map(|clue| clue.split(','))
        .filter_map(|run| run.parse::<u64>().ok())
        .sum()
}

const ONE_COLOUR: &str = "only nonograms in black and white can be read";

struct File<'a> {
    text: &'a str,
    lines: Vec<&'a str>,
}

impl<'a> File<'a> {
    /// The line that starts with a key, and its index.
    fn find(&self, key: &str) -> Option<(usize, &'a str)> {
        self.lines
            .iter()
            .copied()
            .enumerate()
            .find(|(_, line)| line.split_whitespace().next() == Some(key))
    }

    fn required(&self, key: &str) -> Result<(usize, &'a str), Diagnostic> {
        self.find(key).ok_or_else(|| {
            self.fault(&self.text[..0], &format!("this nonogram has no `{key}`"))
                .hint("a .non file gives `width`, `height`, `rows` and `columns`")
        })
    }

    fn size(&self, key: &str) -> Result<usize, Diagnostic> {
        let (_, line) = self.required(key)?;
        let size = line[key.len()..].trim().parse().ok().filter(|&size| size > 0);
        size.ok_or_else(|| self.fault(line, &format!("`{key}` needs a number from 1")))
    }

    fn string(&self, key: &str) -> Option<String> {
        let value =
            self.find(key)?.1[key.len()..].trim().trim_matches(['"', '\u{201c}', '\u{201d}']);
        let entities =
            [("&quot;", "\""), ("&lt;", "<"), ("&gt;", ">"), ("&apos;", "'"), ("&amp;", "&")];
        Some(
            entities
                .iter()
                .fold(value.into(), |text: String, (entity, plain)| text.replace(entity, plain)),
        )
    }

    /// A clue for each of `length` lines. A blank line is an empty one, unless it is surplus.
    fn block(&self, key: &str, length: usize, padded: bool) -> Result<Picture, Diagnostic> {
        let (at, heading) = self.required(key)?;
        let is_clue = |line: &&str| !line.starts_with(char::is_alphabetic);
        let mut lines: Vec<_> = self.lines[at + 1..].iter().copied().take_while(is_clue).collect();
        let written = lines.iter().filter(|line| !line.is_empty()).count();
        if written == length {
            lines.retain(|line| !line.is_empty());
        }
        let used = lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
        if used > length || lines.len() < length && !padded {
            let message = format!("`{key}` should have {length} lines, not {used}");
            return Err(self
                .fault(heading, &message)
                .hint("a blank line counts; write 0 for an empty one"));
        }
        lines.resize(length, &heading[..0]);
        Ok(Picture::new(
            length,
            lines.iter().map(|line| self.clue(line)).collect::<Result<_, _>>()?,
        ))
    }

    fn clue(&self, line: &str) -> Result<String, Diagnostic> {
        let mut runs = Vec::new();
        for run in line.split(|c: char| c == ',' || c.is_whitespace()).filter(|run| !run.is_empty())
        {
            match run.parse::<u32>() {
                Ok(0) => {}
                Ok(length) => runs.push(length.to_string()),
                Err(_) => {
                    let hint = if run.ends_with(char::is_alphabetic) {
                        ONE_COLOUR
                    } else {
                        "write runs as in 2,1,3"
                    };
                    return Err(self
                        .fault(run, &format!("{} is not the length of a run", quoted(run)))
                        .hint(hint));
                }
            }
        }
        Ok(if runs.is_empty() { "0".into() } else { runs.join(",") })
    }

    fn fault(&self, part: &str, message: &str) -> Diagnostic {
        Diagnostic::at(span_of(part, self.text), message)
    }
}
