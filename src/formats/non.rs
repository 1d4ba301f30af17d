//! Nonograms in the `.non` format, as Steve Simpson defined it and nonogram-db extended it.

use puz_base::limits::PUZZLE_CELLS;
use puz_base::source::Diagnostic;
use puz_language::program::ClueSite;

use super::detect::SECOND_PUZZLE_HINT;
use super::draft::{Draft, Picture};
use super::{quoted, span_of, too_many_cells};

/// The keys that end a block of clues. Any other line of words is ignored, wherever it stands.
const KEYS: [&str; 8] = ["width", "height", "rows", "columns", "goal", "saved", "title", "by"];

pub fn read(text: &str) -> Result<Draft, Diagnostic> {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with('#')).collect();
    let file = File { text, lines };
    file.refuse_a_second_puzzle()?;
    let (height, line) = file.size("height", "rows")?;
    let (width, _) = file.size("width", "columns")?;
    if height.saturating_mul(width) > PUZZLE_CELLS {
        return Err(file.fault(line, &too_many_cells()));
    }
    let mut draft = Draft::new("nonogram", height, width);
    (draft.title, draft.author) = (file.string("title"), file.string("by"));
    let (top, left) = (file.block("columns", width)?, file.block("rows", height)?);
    // Rows and columns shade the same cells. If they do, no clue was lost with a doubtful line.
    if let Some(doubt) =
        top.doubt.or(left.doubt).filter(|_| shaded(&top.clues) != shaded(&left.clues))
    {
        return Err(doubt);
    }
    draft.add_clues(ClueSite::Top, top.clues);
    draft.add_clues(ClueSite::Left, left.clues);
    draft.solution = file.goal(height, width)?;
    Ok(draft)
}

/// Whether a line parts the puzzles of a `.nonpack`.
pub(super) fn is_divider(line: &str) -> bool {
    line.trim() == "===="
}

pub(super) fn is_size_or_heading(line: &str) -> bool {
    // Every line of a long list of sudokus is asked about.
    if !line.starts_with(char::is_alphabetic) {
        return false;
    }
    match key_and_value(line) {
        ("rows" | "columns", "") => true,
        ("width" | "height" | "rows" | "columns", value) => value.parse::<u64>().is_ok(),
        _ => false,
    }
}

fn key_and_value(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(key, value)| (key, value.trim()))
}

fn shaded(clues: &Picture) -> u64 {
    let runs = clues.tokens.iter().flat_map(|clue| clue.split(','));
    runs.filter_map(|run| run.parse::<u64>().ok()).sum()
}

fn starts_with_digit(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_digit())
}

struct File<'a> {
    text: &'a str,
    lines: Vec<&'a str>,
}

struct Block {
    clues: Picture,
    /// What is wrong with the block, if its clues turn out not to add up.
    doubt: Option<Diagnostic>,
}

impl<'a> File<'a> {
    /// Each line that starts with a key: its index, and its value.
    fn with_key(&self, key: &str) -> impl Iterator<Item = (usize, &'a str)> {
        self.lines.iter().enumerate().filter_map(move |(at, &line)| {
            let (first, value) = key_and_value(line);
            (first == key).then_some((at, value))
        })
    }

    fn refuse_a_second_puzzle(&self) -> Result<(), Diagnostic> {
        let headings = |key| self.with_key(key).filter(|(_, value)| value.is_empty());
        let Some((at, _)) = headings("rows").nth(1).or_else(|| headings("columns").nth(1)) else {
            return Ok(());
        };
        Err(match self.lines[..at].iter().find(|line| is_divider(line)) {
            Some(line) => self.fault(line, "a second puzzle starts here").hint(SECOND_PUZZLE_HINT),
            None => self
                .fault(self.lines[at], "this nonogram already has these clues")
                .hint("put a line `====` between two puzzles"),
        })
    }

    fn missing(&self, key: &str) -> Diagnostic {
        self.fault(&self.text[..0], &format!("this nonogram has no `{key}`"))
            .hint("a .non file gives `width`, `height`, `rows` and `columns`")
    }

    /// A size and its line. `rows 2` is another way to write `height 2`.
    fn size(&self, key: &str, synonym: &str) -> Result<(usize, &'a str), Diagnostic> {
        let synonyms = self.with_key(synonym).filter(|(_, value)| starts_with_digit(value));
        let mut found: Option<(usize, &str)> = None;
        for (at, value) in self.with_key(key).chain(synonyms) {
            let line = self.lines[at];
            let size = value.parse().ok().filter(|&size| size > 0);
            let size =
                size.ok_or_else(|| self.fault(line, &format!("the {key} is a number from 1")))?;
            let (first, _) = *found.get_or_insert((size, line));
            if first != size {
                return Err(self.fault(line, &format!("the {key} is also given as {first}")));
            }
        }
        found.ok_or_else(|| self.missing(key))
    }

    fn string(&self, key: &str) -> Option<String> {
        let (_, value) = self.with_key(key).next()?;
        Some(html_escape::decode_html_entities(unquoted(value)).into_owned())
    }

    fn goal(&self, height: usize, width: usize) -> Result<Option<Picture>, Diagnostic> {
        let Some((at, value)) = self.with_key("goal").next() else { return Ok(None) };
        let wrapped = self.lines[at + 1..].iter().take_while(|line| starts_with_digit(line));
        let cells = [&value].into_iter().chain(wrapped).flat_map(|line| unquoted(line).chars());
        let token = |cell| if cell == '0' { "." } else { "#" }.to_string();
        let tokens: Vec<_> = cells.filter(|cell| !cell.is_whitespace()).map(token).collect();
        match tokens.len() {
            0 => Ok(None),
            cells if cells == height * width => Ok(Some(Picture::new(width, tokens))),
            cells => {
                let message = format!("this goal has {cells} cells, not {}", height * width);
                let hint = "write 0 or 1 for each cell, row after row, or leave the goal out";
                Err(self.fault(self.lines[at], &message).hint(hint))
            }
        }
    }

    /// A clue for each of `length` lines. A blank line is an empty one, unless it is surplus.
    fn block(&self, key: &str, length: usize) -> Result<Block, Diagnostic> {
        let bare = self.with_key(key).find(|(_, value)| value.is_empty());
        let (at, _) =
            bare.or_else(|| self.with_key(key).last()).ok_or_else(|| self.missing(key))?;
        let heading = self.lines[at];
        let is_key = |line: &str| KEYS.contains(&key_and_value(line).0) || is_divider(line);
        let (mut lines, mut doubt) = (Vec::new(), None);
        for &line in self.lines[at + 1..].iter().take_while(|line| !is_key(line)) {
            let is_due = lines.len() < length;
            if line.is_empty() || starts_with_digit(line) && (is_due || self.clue(line).is_ok()) {
                lines.push(line);
            } else if is_due && doubt.is_none() && !line.starts_with([';', '/', '%']) {
                doubt = self.clue(line).err();
            }
        }
        if lines.iter().filter(|line| !line.is_empty()).count() == length {
            lines.retain(|line| !line.is_empty());
            doubt = None;
        }
        let used = lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
        let miscounted = self
            .fault(heading, &format!("`{key}` should have {length} lines, not {used}"))
            .hint("a blank line counts; write 0 for an empty one");
        if used > length || used == 0 && lines.len() < length {
            return Err(miscounted);
        }
        // An editor may strip a file's last blank lines.
        let doubt = doubt.or(Some(miscounted).filter(|_| lines.len() < length));
        lines.resize(length, &heading[..0]);
        let clues = lines.iter().map(|line| self.clue(line)).collect::<Result<_, _>>()?;
        Ok(Block { clues: Picture::new(length, clues), doubt })
    }

    fn clue(&self, line: &str) -> Result<String, Diagnostic> {
        let mut runs = Vec::new();
        for run in line.split(|c: char| c == ',' || c.is_whitespace()).filter(|run| !run.is_empty())
        {
            match run.parse::<u32>() {
                Ok(0) => {}
                Ok(length) => runs.push(length.to_string()),
                Err(_) => {
                    let hint = match starts_with_digit(run) && run.ends_with(char::is_alphabetic) {
                        true => "only nonograms in black and white can be read",
                        false => "write runs as in 2,1,3",
                    };
                    let message = format!("{} is not the length of a run", quoted(run));
                    return Err(self.fault(run, &message).hint(hint));
                }
            }
        }
        Ok(if runs.is_empty() { "0".into() } else { runs.join(",") })
    }

    fn fault(&self, part: &str, message: &str) -> Diagnostic {
        Diagnostic::at(span_of(part, self.text), message)
    }
}

fn unquoted(value: &str) -> &str {
    let value = value.strip_prefix(['"', '\u{201c}']).unwrap_or(value);
    value.strip_suffix(['"', '\u{201d}']).unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::read;

    fn squeezed(text: &str) -> String {
        let puz = read(text).unwrap_or_else(|error| panic!("{text}: {error:?}")).to_puz().unwrap();
        puz.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_spelling_reads_as_the_same_nonogram() {
        let puz = "use nonogram grid 3 x 2 clues top { 1,1 1 } clues left { 2 0 1 }";
        for text in [
            "catalogue \"x\"\nwidth 2\nheight 3\n\nrows\n2\n\n1\n\ncolumns\n1,1\n1\n",
            "rows 3\ncolumns 2\nmaxrule 2\nrows\n2\n0\n\n1\ncolumns\n1, 1\n1\n",
            "rows 3\n2\n0\n1\ncolumns 2\n1 1\n1\n",
            "width 2\nheight 3\nrows\n2\n; a remark\n\n1\ncolumns\n1,1\n1\n\n; another\n",
            "width 2\nheight 3\nrows\n2\nnote empty\n0\n1\ncolumns\n1,1\n1\n2024-01-05\n-----\n",
            "color a #ff0000\nwidth 2\nheight 3\nrows\n2\n0\n1\ncolumns\n1,1\n1\ngoal \"\"\n====\n",
        ] {
            assert_eq!(squeezed(text), puz, "{text}");
        }
    }

    #[test]
    fn strings_have_entities_and_the_goal_is_the_solution() {
        let text = "title \"Caf&eacute; &amp;lt; &#x41;\"\nby Ren&#233;\nwidth 2\nheight 1\n\
                    rows\n1\ncolumns\n1\n0\ngoal \"10\"\n";
        let puz = squeezed(text);
        assert!(puz.contains(r#"title "Café &lt; A" author "René""#), "{puz}");
        assert!(puz.ends_with("solution { # . }"), "{puz}");
    }

    #[test]
    fn nothing_is_dropped_in_silence() {
        let one = "width 1\nheight 2\nrows\n1\n1\ncolumns\n2\n";
        for (text, marked, message) in [
            (format!("{one}goal \"1\""), "goal \"1\"", "1 cells, not 2"),
            (format!("{one}====\n{one}"), "====", "a second puzzle"),
            (one.repeat(2), "rows", "already has"),
            (format!("rows 3\n{one}"), "rows 3", "also given as 2"),
            (one.replace("1\ncolumns", "l\n\ncolumns"), "l", "not the length of a run"),
            (one.replace("1\ncolumns", "1b\ncolumns"), "1b", "not the length of a run"),
            (one.replace("1\ncolumns", "columns"), "rows", "2 lines, not 1"),
        ] {
            let error = read(&text).unwrap_err();
            assert!(error.message.contains(message), "{text}: {error:?}");
            assert_eq!(&text[error.span.unwrap().range()], marked);
        }
    }
}
