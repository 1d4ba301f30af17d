//! Tells a format from its content.

use super::Format;
use crate::{dlx, non, penpa, puzzlink, sudoku, tatham};

/// So many lines that are not comments show what a text is.
const TELLING_LINES: usize = 20_000;

/// Whether an argument is a link or a game ID rather than a file's name.
pub fn is_link(argument: &str) -> bool {
    const STARTS: [&str; 17] = [
        "sudokumaker.app/",
        "swaroopg92.github.io/",
        "chiark.greenend.org.uk/",
        "http://",
        "https://",
        "puzz.link/",
        "pzv.jp/",
        "f-puzzles.com/",
        "sudokupad.app/",
        "app.crackingthecryptic.com/",
        "pzprxs.vercel.app/",
        "sudokuwiki.org/",
        "N4I",
        "ctcN4",
        "fpuzzlesN4",
        "fpuzN4",
        "sclN4",
    ];
    let argument = argument.trim_start().trim_start_matches('<').trim_start_matches("www.");
    STARTS.iter().any(|start| argument.starts_with(start))
        || argument.lines().next().is_some_and(tatham::is_game_id)
}

/// The format of the text that starts with `head`. The file's `name` only settles doubts.
pub fn detect(name: &str, head: &str) -> Format {
    if puzzlink::is_pzprv3(head) {
        return Format::Pzprv3;
    }
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    let by_name = match extension.as_deref() {
        Some("dlx") => Some(Format::Dlx),
        Some("non" | "nonpack") => Some(Format::Non),
        Some("sdk" | "sdm" | "ss" | "csv" | "tsv") => Some(Format::Sudoku),
        _ => None,
    };
    let lines = || significant_lines(head).take(TELLING_LINES);
    let likeness = dlx::likeness(head);
    // An item may have any name, even `use` or a number, so a matrix is told first.
    if likeness == dlx::Likeness::Sure
        || likeness == dlx::Likeness::Likely && by_name == Some(Format::Dlx)
    {
        Format::Dlx
    } else if lines().any(is_statement) {
        Format::Puz
    } else if let Some(format) = link_format(head) {
        format
    } else if is_json_object(head) {
        Format::Fpuzzles
    } else if lines().filter(|line| non::is_size_or_heading(line)).nth(1).is_some() {
        Format::Non
    } else if by_name != Some(Format::Dlx) && likeness < dlx::Likeness::Likely && holds_sudoku(head)
    {
        Format::Sudoku
    } else if let Some(format) = by_name {
        format
    } else if likeness > dlx::Likeness::None {
        Format::Dlx
    } else if lines().take(200).any(is_mostly_cells)
        && (!head.contains('{') || head.trim_start().starts_with('['))
    {
        Format::Sudoku
    } else {
        Format::Puz
    }
}

/// The lines that are neither blank nor a comment in any format.
pub fn significant_lines(text: &str) -> impl Iterator<Item = &str> {
    let is_comment = |line: &str| line.starts_with('#') || line.starts_with("//");
    text.lines().map(str::trim).filter(move |line| !line.is_empty() && !is_comment(line))
}

fn is_json_object(head: &str) -> bool {
    head.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

pub fn link_format(head: &str) -> Option<Format> {
    let link = Some(head.trim()).filter(|link| is_link(link))?;
    let (address, _) = link.split_once("N4I").unwrap_or((link, ""));
    let mentions = |words: &[&str]| words.iter().any(|word| address.contains(word));
    if link.lines().next().is_some_and(tatham::is_game_id) {
        Some(Format::Tatham)
    } else if penpa::is_link(link) {
        Some(Format::Penpa)
    } else if mentions(&["sudokumaker"]) {
        Some(Format::Sudokumaker)
    } else if mentions(&["f-puzzles", "load="]) || address.is_empty() {
        Some(Format::Fpuzzles)
    } else if mentions(&["sudokupad", "crackingthecryptic", "fpuz"]) || address == "scl" {
        Some(Format::Sudokupad)
    } else {
        // An address above a grid is its title.
        (!link.contains('\n') || !holds_sudoku(head)).then_some(Format::Puzzlink)
    }
}

/// Whether a line starts a statement that no title or other format would.
pub fn is_statement(line: &str) -> bool {
    let line = line.trim_start();
    if !line.starts_with(|c: char| c.is_ascii_lowercase()) {
        return false;
    }
    let code = line.split("//").next().unwrap_or_default().trim_end();
    let (keyword, rest) = code.split_at(code.find(|c: char| !c.is_alphabetic()).unwrap_or(0));
    if !rest.starts_with(|c: char| c.is_whitespace() || c == '{') {
        return false;
    }
    let rest = rest.trim_start();
    match keyword {
        "use" => rest.starts_with(['"', '\u{201c}']) || !rest.is_empty() && !rest.contains(' '),
        "grid" => {
            rest.starts_with('{')
                || rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains(['x', '×'])
        }
        "clues" | "regions" | "piece" | "solution" => rest.contains('{'),
        "rule" | "win" | "unread" => rest.starts_with('"'),
        "find" | "clue" => rest.split(' ').any(|word| word == "on" || word == "tiling"),
        "let" | "param" => rest.contains('='),
        _ => false,
    }
}

pub fn holds_sudoku(head: &str) -> bool {
    let mut reader = sudoku::Reader::new(head.as_bytes());
    (0..4).any(|_| matches!(reader.read(), Ok(Some(Ok(_))))) && !head.contains("clues {")
}

fn is_mostly_cells(line: &str) -> bool {
    let cells = line.chars().filter(|c| matches!(c, '0'..='9' | '.' | '-' | '_' | '*')).count();
    cells >= 4 && (cells >= 40 || cells >= line.chars().filter(|c| c.is_alphabetic()).count())
}
