//! pzprv3 files: a header, and then blocks of values that have no headings.

use std::iter::Peekable;

use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure};
use serde_json::{Value, json};

use super::body::Body;
use super::courses::ENDINGS;
use super::layout::{Block, Layout, Part};
use super::places::Places;
use super::read::{Misfit, NOTES, Reader};
use super::write::Writer;
use super::{Genre, fleet, strokes};
use crate::draft::Draft;
use crate::{quoted, span_of};

const SAVE_AGAIN: &str = "save the puzzle again from puzz.link, and give puz the whole file";
/// What may follow the blocks: trials, metadata, the undo history, and in old files a link.
const APPENDICES: [&str; 5] = ["TrialData(", "info:{", "history:{", "__HISTORY__", "http://"];

pub fn is_pzprv3(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let first =
        lines.next().and_then(|it| if it.starts_with("v:") { lines.next() } else { Some(it) });
    first.is_some_and(|line| line.starts_with("pzprv3"))
}

/// The lines that aren't empty. A slash ends one too.
pub struct Lines<'a> {
    rest: Peekable<Box<dyn Iterator<Item = &'a str> + 'a>>,
    last: &'a str,
    text: &'a str,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Lines<'a> {
        let end = APPENDICES.iter().filter_map(|start| text.find(start)).min();
        let lines = text[..end.unwrap_or(text.len())].split(['\n', '/']).map(str::trim);
        let lines: Box<dyn Iterator<Item = _>> = Box::new(lines.filter(|line| !line.is_empty()));
        Lines { rest: lines.peekable(), last: &text[..0], text }
    }

    pub fn fault(&self, part: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::at(span_of(part, self.text), message.into()).hint(SAVE_AGAIN)
    }

    fn next(&mut self) -> Result<&'a str, Diagnostic> {
        let line = self.rest.next();
        self.last =
            line.ok_or_else(|| self.fault(self.last, "the file is cut short after this"))?;
        Ok(self.last)
    }

    /// A cursor over the next line.
    pub fn body(&mut self) -> Result<Body<'a>, Diagnostic> {
        Ok(Body::new(self.next()?, self.text))
    }

    pub fn number(&mut self) -> Result<u32, Diagnostic> {
        let line = self.next()?;
        line.parse().map_err(|_| self.fault(line, "a number should stand on this line"))
    }

    pub fn row(&mut self, length: usize, is_spaced: bool) -> Result<Vec<&'a str>, Diagnostic> {
        let line = self.next()?;
        let values: Vec<_> = match is_spaced {
            true => line.split_whitespace().collect(),
            false => line.split_inclusive(|_| true).collect(),
        };
        if values.len() != length {
            let message = format!("this row should have {length} values, and has {}", values.len());
            return Err(self.fault(line, message));
        }
        Ok(values)
    }
}

/// `own` is the genre that the user names.
pub fn read(
    text: &str,
    own: Option<Genre>,
    warnings: &mut Vec<Diagnostic>,
    budget: &Budget,
) -> Result<Draft, Failure> {
    let mut lines = Lines::new(text);
    let variant = lines.rest.next_if(|line| line.starts_with("v:"));
    let head = lines.next()?;
    let version = match head.strip_prefix("pzprv3") {
        Some("") => Some(0),
        rest => rest.and_then(|rest| rest.strip_prefix('.')?.parse::<u8>().ok()),
    };
    let version = version.ok_or_else(|| lines.fault(head, "this line should be `pzprv3`"))?;
    let id = lines.next()?;
    let genre = Genre::named(id, text, own, "files")?;
    let layout = genre.layout()?;
    if layout.file.is_empty() {
        let message = format!("the layout of {} has links, but no files", genre.name);
        let hint = "open the file at puzz.link, and give puz the link from File > Export URL";
        return Err(lines.fault(id, message).hint(hint).into());
    }
    let height = lines.next()?;
    let width = if layout.has_boxes { height } else { lines.next()? };
    let mut reader = Reader::new(&genre, &layout, text, [height, width])?;
    variant.inspect(|line| reader.variant("file", &line[2..]));
    for part in layout.blocks(version.into()) {
        read_part(&genre, part, &mut lines, &mut reader)?;
        budget.check()?;
    }
    read_rest(&mut lines, &mut reader.draft)?;
    reader.finish(warnings, budget)
}

fn read_part<'a>(
    genre: &Genre,
    part: &'a Part,
    lines: &mut Lines,
    reader: &mut Reader<'a>,
) -> Result<(), Diagnostic> {
    match part {
        // Older files end before some of the player's blocks.
        Part::Block(block) if block.is_players() && lines.rest.peek().is_none() => {}
        Part::Block(block) => read_block(block, lines, reader)?,
        Part::Number(name) => reader.draft.set(name, lines.number()?.to_string()),
        Part::Courses => match lines.number()? as usize {
            ending @ ..ENDINGS => reader.draft.lay_courses(ending),
            _ => {
                return Err(
                    lines.fault(lines.last, "a number from 0 to 3 should say how the rows end")
                );
            }
        },
        Part::Loose(loose) => loose.read_file(lines, reader)?,
        Part::Fleet(name) => {
            let mut lengths = Vec::new();
            if let Some(line) =
                lines.rest.next_if(|line| line.parse::<char>().is_ok_and(char::is_alphabetic))
            {
                lengths = fleet::named(&mut Body::new(line, lines.text), &genre.name)?;
            } else {
                for _ in 0..lines.number()? {
                    lengths
                        .push(fleet::ship(&mut Body::new(lines.next()?, lines.text), &genre.name)?);
                }
            }
            reader.draft.set(name, fleet::value(lengths));
        }
        Part::Single(single) => {
            let line = lines.next()?;
            let fault = || lines.fault(line, "this line should say where a clue stands");
            single.read_line(line, reader).ok_or_else(fault)?;
        }
        Part::Segments(_) if lines.rest.peek().is_none() => {}
        Part::Segments(layer) => {
            let mut segments = Vec::new();
            for _ in 0..lines.number()? {
                let line = lines.next()?;
                let fault = || lines.fault(line, "this line should give two vertices");
                segments.push(strokes::segment(line, &reader.draft).ok_or_else(fault)?);
            }
            if !segments.is_empty() {
                reader.answers.is_begun = true;
                reader.answers.listed.push((layer.to_string(), strokes::picture(segments)));
            }
        }
        Part::Flag(letter) => {
            lines.rest.next_if(|line| line == letter).map_or(Ok(()), |it| reader.flag(it, it))?;
        }
        Part::Flags(known) => {
            let line = lines.rest.next_if(|line| line.starts_with(char::is_alphabetic));
            for word in line.into_iter().flat_map(|line| line.split(',')) {
                let letter = known.iter().find(|(own, _)| *own == word).map_or(word, |it| it.1);
                if letter != "." {
                    reader.flag(letter, word)?;
                }
            }
        }
        Part::Slash | Part::NextSlash | Part::MayEnd => {}
    }
    Ok(())
}

fn read_block<'a>(
    block: &'a Block,
    lines: &mut Lines,
    reader: &mut Reader<'a>,
) -> Result<(), Diagnostic> {
    let (draft, mut typed) = (&reader.draft, Vec::new());
    let rows = if block.has_frame { &Places::Edges } else { &block.places }.rows(draft);
    let (mut spots, mut open) = (rows.concat(), Vec::new());
    let values: Vec<_> = if matches!(block.places, Places::Rooms) {
        lines.number()?;
        for _ in 0..draft.height {
            typed.extend(lines.row(draft.width, true)?);
        }
        for (cell, room) in typed.iter().enumerate() {
            if !reader.room_clue(block, cell, room) && *room != "." && room.parse::<i32>().is_err()
            {
                return Err(lines.fault(room, "a region's number should stand here"));
            }
        }
        let draft = &reader.draft;
        let is_wall = |spot| draft.beside(spot).is_some_and(|(a, b)| typed[a] != typed[b]);
        spots.iter().map(|&spot| if is_wall(spot) { "1" } else { "0" }).collect()
    } else {
        for row in &rows {
            typed.extend(lines.row(row.len(), !matches!(block.places, Places::Points))?);
        }
        if block.has_frame {
            open = strokes::take_frame(block, &mut spots, &mut typed, reader);
        }
        typed.iter().map(|value| strokes::without_heading(without_notes(value), block)).collect()
    };
    reader.block(block, &spots, &values).map_err(|misfit| {
        let place = |at: usize| typed.get(at).copied().unwrap_or(lines.last);
        match misfit {
            Misfit::Lacking(at, what) => lines.fault(place(at), format!("this file has {what}")),
            Misfit::Unknown(at) => {
                let message =
                    format!("{} can't stand here in a file of this genre", quoted(place(at)));
                lines.fault(place(at), message)
            }
        }
    })?;
    reader.answers.leave_open(&open);
    Ok(())
}

/// A value without its pencil marks in brackets, or the `c` of a clue that is ticked off.
fn without_notes(value: &str) -> &str {
    let value = value.split_once('[').filter(|it| it.1.ends_with(']')).map_or(value, |it| it.0);
    let ticked =
        value.strip_prefix('c').filter(|it| it.starts_with(|it: char| it.is_ascii_digit()));
    ticked.unwrap_or(if value.is_empty() { "." } else { value })
}

/// Passes over blocks of notes, and keeps the metadata.
fn read_rest(lines: &mut Lines, draft: &mut Draft) -> Result<(), Diagnostic> {
    let text = lines.text;
    if let Some((at, _)) = text
        .match_indices("pzprv3")
        .filter(|it| text[..it.0].ends_with('\n'))
        .find(|it| it.0 > span_of(lines.last, text).start as usize)
    {
        let second = lines.fault(&text[at..at + 6], "a second puzzle starts here");
        return Err(second.hint("keep each puzzle in a file of its own"));
    }
    let is_note = |value: &str| {
        let value = without_notes(value);
        NOTES.contains(&value) || matches!(value, "." | "0" | "1" | "2" | "3")
    };
    if let Some(line) = lines.rest.find(|line| !line.split_whitespace().all(is_note)) {
        let line = String::from_iter(line.chars().take(40));
        draft.unread.push(format!("the end of the file, from {line}, which may hold more clues"));
    }
    if let Some(at) = text.find("info:{") {
        let mut values = serde_json::Deserializer::from_str(&text[at + 5..]).into_iter::<Value>();
        let info = values.next().and_then(Result::ok).unwrap_or_default();
        draft.author = info["metadata"]["author"].as_str().map(String::from);
        draft.notes = info["metadata"]["comment"].as_str().unwrap_or_default().into();
    }
    Ok(())
}

pub fn write(layout: &Layout, writer: &mut Writer) -> Result<String, Diagnostic> {
    if layout.file.is_empty() {
        return Err(writer.refusal("this genre, whose layout has no `file`"));
    }
    let version = layout.version();
    let head = if version == 0 { "pzprv3".into() } else { format!("pzprv3.{version}") };
    let mut lines = vec![head, layout.ids[0].into(), writer.draft.height.to_string()];
    lines.extend((!layout.has_boxes).then(|| writer.draft.top_row().to_string()));
    let mut flags = writer.flags.clone();
    let mut take_flag = |letter: &str| flags.extract_if(.., |it| *it == letter).count() > 0;
    for part in layout.blocks(version) {
        match part {
            Part::Block(block) if block.has_frame => {
                lines.extend(strokes::write_framed(block, writer)?)
            }
            Part::Single(single) => lines.push(single.write(writer, false)?),
            Part::Segments(layer) => lines
                .extend(strokes::write_segments(writer.segments.get(layer).map_or(&[], |it| it))),
            Part::Block(block) => write_block(block, writer, &mut lines)?,
            Part::Number(name) => lines.push(writer.number(name)?.to_string()),
            Part::Courses => lines.push(writer.ending.to_string()),
            Part::Fleet(name) => lines.extend(writer.fleet(name)?),
            Part::Loose(loose) => lines.extend(loose.write_file(writer)?),
            Part::Flag(letter) => lines.extend(take_flag(letter).then(|| letter.to_string())),
            Part::Flags(known) => {
                let words = known.iter().filter(|it| take_flag(it.1)).map(|it| it.0);
                let words = Some(Vec::from_iter(words).join(",")).filter(|it| !it.is_empty());
                let unset = known.iter().find(|it| it.1 == ".").map_or("", |it| it.0);
                lines.push(words.unwrap_or_else(|| unset.into()));
            }
            Part::Slash | Part::NextSlash | Part::MayEnd => {}
        }
    }
    if let Some(letter) = flags.first() {
        return Err(writer.refusal(&format!("the rule of the flag {letter}")));
    }
    // A slash would end the line.
    let info =
        |author| json!({ "metadata": { "author": author } }).to_string().replace('/', "\\u002f");
    lines.extend(writer.draft.author.as_ref().map(|author| format!("info:{}", info(author))));
    Ok(lines.join("\n"))
}

fn write_block(
    block: &Block,
    writer: &mut Writer,
    lines: &mut Vec<String>,
) -> Result<(), Diagnostic> {
    let rows = block.places.rows(&writer.draft);
    let mut values = writer.block(block, &rows.concat())?.into_iter();
    if matches!(block.places, Places::Rooms) {
        let (clues, draft) = (writer.room_clues(block), &writer.draft);
        let regions = draft.regions.as_deref().unwrap_or_default();
        let value = |(cell, region): (usize, &Option<usize>)| match clues.get(&draft.centre(cell)) {
            Some(clue) => format!("{clue} "),
            None => region.map_or(". ".into(), |region| format!("{region} ")),
        };
        let values = Vec::from_iter(regions.iter().enumerate().map(value));
        lines.push(regions.iter().flatten().max().map_or(0, |last| last + 1).to_string());
        lines.extend(values.chunks(draft.width).map(<[String]>::concat));
        return Ok(());
    }
    let gap = if matches!(block.places, Places::Points) { "" } else { " " };
    // In a grid of one column each row of upright borders is an empty line.
    if matches!(block.places, Places::Borders) && writer.draft.width == 1 {
        lines.extend(vec![String::new(); writer.draft.height]);
    }
    lines.extend(
        rows.iter().map(|row| values.by_ref().take(row.len()).map(|it| it + gap).collect()),
    );
    Ok(())
}
