//! Files that puz recognises but does not read. Each gets one error that names its format.

use puz_base::source::Diagnostic;

/// Says what a file is, if it is not text at all.
pub fn refuse_binary(head: &str) -> Result<(), Diagnostic> {
    if !head.contains('\0') && !head.starts_with("%PDF-") {
        return Ok(());
    }
    let start: String = head.chars().take(12).collect();
    let (message, hint) = if head.contains("ACROSS&DOWN") {
        (
            "this is an Across Lite crossword, which only shares the extension .puz",
            "open it in a crossword program; puz reads grid puzzles written as text",
        )
    } else if start.starts_with("PK\u{3}\u{4}") {
        (
            "this is a zip archive or an office document, not text",
            "unpack it, or save it as CSV or plain text",
        )
    } else if start.starts_with('\u{1f}') {
        ("this file is compressed with gzip", "unpack it first")
    } else if ["%PDF-", "PNG\n", "JFIF", "Exif", "GIF8"].iter().any(|mark| start.contains(mark)) {
        ("this is a picture or a PDF document, not text", "type the puzzle as text")
    } else {
        ("this file is not text", "save the puzzle as plain text")
    };
    Err(Diagnostic::new(message).hint(hint))
}

/// Says what a text is, if it is in another program's format.
pub(super) fn refuse_text(head: &str) -> Result<(), Diagnostic> {
    let lines = || head.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines().next().unwrap_or_default();
    let retype = "`puz genres` lists the genres, and `puz new` starts a file of one";
    let (format, hint) = if first.starts_with("SAVEFILE:") {
        ("a saved game of Simon Tatham's puzzles", retype)
    } else if is_markup(first) {
        if head.contains("<puzzleset") {
            ("a nonogram in webpbn's XML", "export it as a .non file")
        } else if head.contains("<opensudoku") {
            ("an OpenSudoku XML file", "put the 81 digits of each `data` on a line of their own")
        } else {
            ("an XML or HTML document", "copy the puzzle or its link out of it")
        }
    } else if first.starts_with(['{', 'i']) && head.contains("ipuz.org") {
        ("an ipuz file", retype)
    } else if lines().find(|line| !is_dimacs_comment(line)).is_some_and(is_dimacs_header) {
        ("a formula in DIMACS CNF", "give it to a SAT solver")
    } else if is_matrix(lines().filter(|line| !line.starts_with('#'))) {
        let hint = "write an exact-cover problem in Knuth's DLX format; \
                    if it is a sudoku, pass `--from sudoku`";
        ("a matrix of zeros and ones", hint)
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(format!("this is {format}, which puz does not read")).hint(hint))
}

/// A link in angle brackets is no tag.
fn is_markup(line: &str) -> bool {
    let Some(tag) = line.strip_prefix('<') else { return false };
    let after_name = tag.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    tag.starts_with(['?', '!'])
        || tag.starts_with(char::is_alphabetic)
            && (after_name.starts_with('>') || after_name.starts_with(' ') && tag.contains('='))
}

fn is_dimacs_comment(line: &str) -> bool {
    line == "c" || line.starts_with("c ")
}

fn is_dimacs_header(line: &str) -> bool {
    line.starts_with("p cnf ")
}

/// Rows of zeros and ones, perhaps under their number and length. Every row of a matrix has a one,
/// and some have several, which no row of a sudoku may.
fn is_matrix<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let is_bits = |line: &str| line.chars().all(|c| "01 \t,;[]{}".contains(c));
    let mut rows = lines.take(200).filter(|line| line.len() > 1).peekable();
    rows.next_if(|line| {
        !is_bits(line) && line.split_whitespace().all(|n| n.parse::<u16>().is_ok())
    });
    let (mut count, mut most_ones) = (0, 0);
    for row in rows {
        let has_ten = row.contains(" 10 ") || row.contains(",10,");
        if !is_bits(row) || !row.contains('1') || has_ten {
            return false;
        }
        count += 1;
        most_ones = most_ones.max(row.matches('1').count());
    }
    count >= 2 && most_ones >= 2
}
