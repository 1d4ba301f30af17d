//! Lines and columns as editors count them: from 0, and the columns in UTF-16 units.

pub fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    (before.matches('\n').count(), before[line_start..].encode_utf16().count())
}

/// A column past the end of its line is that end, and a line past the last is the end of the text.
pub fn offset(text: &str, line: usize, column: usize) -> usize {
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let mut units = 0;
    let within = |character: &char| {
        units += character.len_utf16();
        units <= column && !matches!(character, '\n' | '\r')
    };
    start + text[start..].chars().take_while(within).map(char::len_utf8).sum::<usize>()
}
