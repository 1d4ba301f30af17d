//! A file as a list of statements, each with the comments and blank lines around it.

use std::fmt::{self, Display, Formatter};
use std::mem::{discriminant, take};

use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, FileId, Span};

use super::Edited;
use super::statements::one_line;
use crate::program::GridSetting;
use crate::syntax::tree::Statement;
use crate::syntax::{self, TokenKind};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The text of one file, which may be faulty. `to_string` gives it back.
#[derive(Debug, Default)]
pub struct Document {
    has_byte_order_mark: bool,
    has_crlf: bool,
    /// The indentation of a file that is indented as a whole.
    margin: String,
    pub(super) entries: Vec<Entry>,
    /// What follows the last statement's line.
    tail: String,
}

#[derive(Debug)]
pub(super) struct Entry {
    /// The comments and blank lines above it.
    above: String,
    /// From the start of its first line to the end of its last token.
    pub code: String,
    /// The rest of its last line, with the line end.
    rest: String,
    /// Nothing if it can't be parsed. Its spans are of no use.
    pub statement: Option<Statement>,
    /// Where `code` starts in the text that was opened, until it is changed.
    pub origin: Option<usize>,
}

/// A new statement that is known to parse, at the left margin and with `\n` for line ends.
pub(super) struct Written {
    code: String,
    statement: Statement,
}

impl Written {
    pub fn new(code: &str) -> Result<Written, Diagnostic> {
        let [span] = syntax::outline(FileId(0), code)[..] else {
            return Err(Diagnostic::new("this can't be written as one statement"));
        };
        let statement = syntax::parse(code, span).map_err(without_place)?;
        Ok(Written { code: code.trim_end().into(), statement })
    }

    /// Refuses a statement that `name` has turned into something else than was meant.
    pub fn naming(
        self,
        name: &str,
        is_meant: impl FnOnce(&Statement) -> bool,
    ) -> Result<Written, Diagnostic> {
        let refusal = || Diagnostic::new(format!("`{}` can't stand here", name.escape_debug()));
        is_meant(&self.statement).then_some(self).ok_or_else(refusal)
    }
}

/// The place of an error in a new statement is in no file.
fn without_place(error: Diagnostic) -> Diagnostic {
    Diagnostic { span: None, related: Vec::new(), ..error }
}

impl Document {
    pub fn new(text: &str) -> Document {
        let mut document = Document {
            has_byte_order_mark: text.starts_with(BYTE_ORDER_MARK),
            has_crlf: text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')),
            ..Document::default()
        };
        let mut done = if document.has_byte_order_mark { BYTE_ORDER_MARK.len() } else { 0 };
        for span in syntax::outline(FileId(0), text) {
            let (first_word, last_line_end) = (span.start as usize, span.end as usize);
            let start = text[done..first_word].rfind('\n').map_or(done, |at| done + at + 1);
            if document.entries.is_empty() {
                document.margin = text[start..first_word].into();
            }
            let last_token = syntax::tokens(text, span).ok().and_then(|mut tokens| tokens.pop());
            let end = last_token.map_or(last_line_end, |token| token.span.end as usize);
            let next = text[end..].find('\n').map_or(text.len(), |at| end + at + 1);
            document.entries.push(Entry {
                above: text[done..start].into(),
                code: text[start..end].into(),
                rest: text[end..next].into(),
                statement: syntax::parse(text, span).ok(),
                origin: Some(start),
            });
            done = next;
        }
        document.tail = text[done..].into();
        document
    }

    /// Replaces the `///` lines at the top of the file.
    pub fn set_notes(&mut self, notes: &str) {
        let line = |line| self.lines(format!("/// {}", one_line(line)).trim_end());
        let notes: String = notes.trim().lines().map(line).collect();
        let top = self.entries.first_mut().map_or(&mut self.tail, |first| &mut first.above);
        let mut lines: Vec<_> = top.split_inclusive('\n').collect();
        let is_note = |line: &&str| line.trim_start().starts_with("///");
        let start = lines.iter().position(is_note).unwrap_or(0);
        let end = start + lines[start..].iter().copied().take_while(is_note).count();
        lines.splice(start..end, [notes.as_str()]);
        *top = lines.concat();
    }

    /// Adds statements that are given as text, such as rules, at the end.
    pub fn add_source(&mut self, source: &str) -> Edited {
        let formatted = self.format(source)?;
        let added = Document::new(&self.lines(&formatted));
        if added.entries.is_empty() && added.tail.is_empty() {
            return Ok(());
        }
        let mut above = self.end_paragraph();
        for entry in added.entries {
            self.entries.push(Entry {
                above: take(&mut above) + &entry.above,
                origin: None,
                ..entry
            });
        }
        self.tail = above + &added.tail;
        Ok(())
    }

    /// Removes every comment but the `///` lines, which are meant for the puzzle's reader.
    pub fn remove_comments(&mut self) {
        let public = |text: &str| {
            let is_public =
                |line: &&str| line.trim().is_empty() || line.trim_start().starts_with("///");
            String::from_iter(text.split_inclusive('\n').filter(is_public))
        };
        let line_end = self.line_end();
        for entry in &mut self.entries {
            let mut code = entry.code.clone();
            let start = |comment: &str| comment.as_ptr().addr() - entry.code.as_ptr().addr();
            let mut comments = inner_comments(&entry.code);
            comments.order_by_key(|comment| std::cmp::Reverse(start(comment)));
            comments
                .into_iter()
                .for_each(|it| code.replace_range(start(it)..start(it) + it.len(), ""));
            (entry.above, entry.code, entry.rest) = (public(&entry.above), code, line_end.into());
            entry.origin = None;
        }
        self.tail.clear();
    }

    /// Removes statements. The comments above them and at their ends stay.
    pub fn remove(&mut self, is_unwanted: impl Fn(&Statement) -> bool) {
        self.remove_entries(|_, entry| entry.statement.as_ref().is_some_and(&is_unwanted));
    }

    /// Removes the statements in which these spans of the opened text start.
    pub fn remove_at(&mut self, spans: &[Span]) {
        let mut starts: Vec<_> = spans.iter().map(|span| span.start as usize).collect();
        starts.order_by(Ord::cmp);
        self.remove_entries(|_, entry| {
            let first = entry.origin.map(|origin| starts.partition_point(|&start| start < origin));
            first.and_then(|first| starts.get(first)).is_some_and(|&start| entry.holds(start))
        });
    }

    pub(super) fn remove_entries(&mut self, is_unwanted: impl Fn(usize, &Entry) -> bool) {
        let mut left_over = String::new();
        // Blank lines on both sides of a statement become one.
        let join = |mut upper: String, lower: &str| {
            let is_blank = |line: Option<&str>| line.is_some_and(|line| line.trim().is_empty());
            let is_doubled = is_blank(upper.lines().next_back()) && is_blank(lower.lines().next());
            upper.extend(lower.split_inclusive('\n').skip(usize::from(is_doubled)));
            upper
        };
        for (index, mut entry) in take(&mut self.entries).into_iter().enumerate() {
            entry.above = join(take(&mut left_over), &entry.above);
            if is_unwanted(index, &entry) {
                left_over = entry.above + &self.lines(entry.rest.trim());
            } else {
                self.entries.push(entry);
            }
        }
        // The blank line that set the last statement apart goes with it.
        if !left_over.trim().is_empty() || !self.tail.trim().is_empty() {
            self.tail = join(left_over, &self.tail);
        }
    }

    /// Puts a statement in place of the one that it would clash with, or else adds it.
    pub(super) fn set(&mut self, new: Written) {
        let clashes = |entry: &Entry| entry.is(|old| say_the_same_thing(old, &new.statement));
        let Some(index) = self.entries.iter().position(clashes) else { return self.add(new) };
        let comments = self.lines(&inner_comments(&self.entries[index].code).join("\n"));
        self.entries[index].above += &comments;
        self.rewrite(index, new);
    }

    pub(super) fn rewrite(&mut self, index: usize, new: Written) {
        let code = self.lines(&new.code).trim_end().into();
        let entry = &mut self.entries[index];
        (entry.code, entry.statement, entry.origin) = (code, Some(new.statement), None);
    }

    pub(super) fn add(&mut self, new: Written) {
        let index = self.place_for(&new.statement);
        let mut above = match index {
            _ if index == self.entries.len() => self.end_file(),
            // The comments at the top speak of the whole file.
            0 => take(&mut self.entries[0].above),
            _ => String::new(),
        };
        if index > 0 && starts_paragraph(&new.statement, &self.entries[index - 1]) {
            above += self.line_end();
        }
        let (code, rest) = (self.lines(&new.code).trim_end().into(), self.line_end().into());
        let entry = Entry { above, code, rest, statement: Some(new.statement), origin: None };
        self.entries.insert(index, entry);
    }

    fn place_for(&self, new: &Statement) -> usize {
        use Statement::{About, Setting, UseFile, UseLibrary};
        let after_last = |is_kin: &dyn Fn(&Statement) -> bool| {
            self.entries.iter().rposition(|entry| entry.is(is_kin)).map(|last| last + 1)
        };
        let is_use = |old: &Statement| matches!(old, UseLibrary(..) | UseFile(..));
        match new {
            UseLibrary(..) | UseFile(..) => after_last(&is_use).unwrap_or(0),
            About(..) => after_last(&|old| is_use(old) || matches!(old, About(..))).unwrap_or(0),
            Setting(_) | Statement::Moves(_) => self.entries.len(),
            _ => after_last(&|old| discriminant(old) == discriminant(new))
                .unwrap_or(self.entries.len()),
        }
    }

    /// Ends the last statement's line, and takes the comments below it, to go above a new one.
    fn end_file(&mut self) -> String {
        let line_end = self.line_end();
        if let Some(last) = self.entries.last_mut().filter(|last| !last.rest.ends_with('\n')) {
            last.rest += line_end;
        }
        match take(&mut self.tail).trim_end() {
            "" => String::new(),
            comments => format!("{comments}{line_end}"),
        }
    }

    /// The same, with a blank line below unless the file is empty.
    fn end_paragraph(&mut self) -> String {
        let comments = self.end_file();
        if self.entries.is_empty() && comments.is_empty() {
            comments
        } else {
            comments + self.line_end()
        }
    }

    pub(super) fn grid(&self) -> Option<&GridSetting> {
        self.entries.iter().find_map(|entry| match &entry.statement {
            Some(Statement::Grid(grid)) => Some(grid),
            _ => None,
        })
    }

    /// New code as the formatter would lay it out in this file.
    pub(super) fn format(&self, code: &str) -> Result<String, Diagnostic> {
        syntax::format_part(code, self.grid()).map_err(|mut errors| without_place(errors.remove(0)))
    }

    fn line_end(&self) -> &'static str {
        if self.has_crlf { "\r\n" } else { "\n" }
    }

    /// Whole lines, with the file's margin and line ends.
    fn lines(&self, text: &str) -> String {
        let margin = |line: &str| if line.is_empty() { "" } else { &self.margin };
        text.lines().flat_map(|line| [margin(line), line, self.line_end()]).collect()
    }

    /// A statement's code without the file's margin and line ends.
    pub(super) fn without_margin(&self, code: &str) -> String {
        let lines = code.lines().map(|line| line.strip_prefix(&self.margin).unwrap_or(line));
        Vec::from_iter(lines).join("\n")
    }
}

impl Entry {
    pub fn is(&self, test: impl FnOnce(&Statement) -> bool) -> bool {
        self.statement.as_ref().is_some_and(test)
    }

    /// Whether an offset of the text that was opened lies in this statement.
    pub fn holds(&self, offset: usize) -> bool {
        self.origin.is_some_and(|origin| (origin..origin + self.code.len()).contains(&offset))
    }

    pub fn ends_with_comment(&self) -> bool {
        !self.rest.trim().is_empty()
    }
}

impl Display for Document {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(if self.has_byte_order_mark { BYTE_ORDER_MARK } else { "" })?;
        for Entry { above, code, rest, .. } in &self.entries {
            write!(out, "{above}{code}{rest}")?;
        }
        out.write_str(&self.tail)
    }
}

/// Whether one file may hold only one of the two.
fn say_the_same_thing(old: &Statement, new: &Statement) -> bool {
    use Statement::{About, Boxes, Clues, Grid, Regions, Setting, Solution, UseFile, UseLibrary};
    let gives_regions = |statement: &Statement| match statement {
        Setting(setting) => setting.name.text == "regions",
        other => matches!(other, Boxes(_) | Regions(_)),
    };
    match (old, new) {
        _ if gives_regions(old) => gives_regions(new),
        (UseLibrary(old, _), UseLibrary(new, _))
        | (UseFile(old, _), UseFile(new, _))
        | (About(old, _), About(new, _)) => old.text == new.text,
        (Grid(_), Grid(_)) => true,
        (Statement::Shape(old, _), Statement::Shape(new, _)) => old.text == new.text,
        (Clues(old, _, None), Clues(new, _, None)) => old == new,
        (Solution(old, _), Solution(new, _)) => {
            old.as_ref().map(|layer| &layer.text) == new.as_ref().map(|layer| &layer.text)
        }
        (Setting(old), Setting(new)) => old.name.text == new.name.text,
        _ => false,
    }
}

/// Whether a blank line sets a new statement apart from the one above it.
fn starts_paragraph(new: &Statement, above: &Entry) -> bool {
    use Statement::{MarkUse, Solution};
    match (new, &above.statement) {
        (MarkUse(new), Some(MarkUse(old))) => new.name.text != old.name.text,
        _ => matches!(new, MarkUse(_) | Solution(..)),
    }
}

/// The comments between a statement's tokens and in its picture.
fn inner_comments(code: &str) -> Vec<&str> {
    let tokens = syntax::tokens(code, Span::new(FileId(0), 0, code.len())).unwrap_or_default();
    let gaps =
        tokens.windows(2).map(|two| &code[two[0].span.end as usize..two[1].span.start as usize]);
    let pictures = tokens.iter().filter(|token| token.kind == TokenKind::Picture);
    let lines = gaps.chain(pictures.map(|picture| picture.text)).flat_map(str::lines);
    let comments = lines.filter_map(|line| Some(&line[line.find("//")?..]));
    // In a picture, slashes that no word follows may be clues.
    comments.filter(|comment| comment.contains(char::is_alphabetic)).collect()
}
