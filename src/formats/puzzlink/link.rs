//! Links: `https://puzz.link/p?genre/width/height/body`, where a body is a few parts in a row.

use percent_encoding::percent_decode_str;
use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure};

use super::body::Body;
use super::codes::{BITS, Code};
use super::courses::ENDINGS;
use super::layout::{Block, Flag, Layout, Part};
use super::places::{Places, Spot};
use super::read::{Misfit, Reader};
use super::write::Writer;
use super::{Genre, file, fleet};
use crate::draft::Draft;
use crate::link::COPY_AGAIN;
use crate::{quoted, span_of};

pub fn names_a_genre(link: &str) -> bool {
    let id = query(link).and_then(|query| query.split('/').next());
    id.is_some_and(|id| id.starts_with("pzprv3") || Genre::with_id(id).is_some())
}

/// Reads `link`, which is a slice of the user's `text`. `own` is the genre that the user names.
pub fn read(
    link: &str,
    text: &str,
    own: Option<Genre>,
    warnings: &mut Vec<Diagnostic>,
    budget: &Budget,
) -> Result<Draft, Failure> {
    if let Some((_, more)) = link.split_once(char::is_whitespace) {
        let second = more.split_whitespace().next().unwrap_or(more);
        let fault = Diagnostic::at(span_of(second, text), "more text follows the link");
        return Err(fault.hint("give each link as an input of its own").into());
    }
    let mut rest = query(link).ok_or_else(|| unknown_link(link, text))?;
    if rest.starts_with("pzprv3") {
        return read_saved_file(rest, text, own, warnings, budget);
    }
    let mut next = || {
        let (field, after) = rest.split_once('/').unwrap_or((rest, &rest[rest.len()..]));
        rest = after;
        field
    };
    let genre = Genre::named(next(), text, own, "links")?;
    let layout = genre.layout()?;
    let (mut field, mut flags) = (next(), &link[..0]);
    let variant = ["v:", "v%3A", "v%3a"].iter().find_map(|start| field.strip_prefix(start));
    if variant.is_some() {
        field = next();
    }
    if field.starts_with(char::is_alphabetic) {
        (flags, field) = (field, next());
    }
    let reader = Reader::new(&genre, &layout, text, [next(), field]);
    let mut reader = reader.map_err(|fault| match fault.message.ends_with("stand here") {
        true => fault.hint(COPY_AGAIN),
        false => fault,
    })?;
    if let Some(name) = variant {
        reader.variant("link", &percent_decode_str(name).decode_utf8_lossy());
    }
    flags.split_inclusive(|_| true).try_for_each(|flag| reader.flag(flag, flag))?;
    if let Some((letter, _)) =
        layout.flags.iter().find(|it| matches!(it.1, Flag::Always) && !flags.contains(it.0))
    {
        let message = format!("without the flag {}, this link is in an old code", quoted(letter));
        let hint = "open the link on puzz.link, and take a new one from File > Export URL";
        return Err(Diagnostic::at(span_of(field, text), message).hint(hint).into());
    }
    let mut body = Body::new(rest.trim_end_matches('/'), text);
    read_body(&genre, &layout, &mut body, &mut reader, warnings)?;
    // puzz.link passes over what is left, but a fork of it may keep more clues there.
    let rest = body.finish();
    if percent_decode_str(rest).any(|byte| byte.is_ascii_alphanumeric() && byte != b'0') {
        reader.draft.unread.push(format!("the end of the link, {rest}, which may hold more clues"));
    } else if !rest.is_empty() {
        warnings.push(body.fault(&format!("{} follows the link, and is ignored", quoted(rest))));
    }
    reader.finish(warnings, budget)
}

/// A link may carry a whole file, with slashes between its lines.
fn read_saved_file(
    query: &str,
    text: &str,
    own: Option<Genre>,
    warnings: &mut Vec<Diagnostic>,
    budget: &Budget,
) -> Result<Draft, Failure> {
    let saved = percent_decode_str(query).decode_utf8_lossy();
    // An escape is three bytes of the link for one of the file.
    let in_link = |at: u32| {
        let step = |from: usize| {
            let escape = query.as_bytes().get(from..from + 3);
            let is_escape =
                escape.is_some_and(|it| it[0] == b'%' && it[1..].iter().all(u8::is_ascii_hexdigit));
            from + if is_escape { 3 } else { 1 }
        };
        query.floor_char_boundary((0..at).fold(0, |from, _| step(from)))
    };
    file::read(&saved, own, warnings, budget).map_err(|mut failure| {
        if let Failure::Invalid(errors) = &mut failure {
            for span in errors.iter_mut().filter_map(|error| error.span.as_mut()) {
                *span = span_of(&query[in_link(span.start)..in_link(span.end)], text);
            }
        }
        failure
    })
}

/// The lists that a part spells one after another. Bits start afresh at the level borders.
fn lists<'s>(block: &Block, spots: &'s [Spot]) -> [&'s [Spot]; 2] {
    let is_split = matches!(block.places, Places::Borders)
        && matches!(block.code, Some(Code::Packed { base: 2, .. }));
    let (first, second) = spots.split_at(spots.partition_point(|&(y, _)| !is_split || y % 2 == 1));
    [first, second]
}

fn read_body<'a>(
    genre: &Genre,
    layout: &'a Layout,
    body: &mut Body,
    reader: &mut Reader<'a>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    for part in &layout.link {
        match part {
            Part::Block(block) if block.after.is_some_and(|text| !body.eat_text(text)) => {}
            Part::Block(block) => {
                let mut spots =
                    block.places.list(&reader.draft, &|it| reader.clues.contains_key(&it));
                spots.retain(|spot| block.covers(reader.clues.get(spot)));

                let (code, mut values) = (block.code.unwrap_or(BITS), Vec::new());
                body.may_end = block.may_end;
                for list in lists(block, &spots) {
                    values.extend(code.read(body, list.len(), &block.spellings)?);
                }
                body.may_end = false;
                if block.after.is_some() {
                    body.eat('/');
                }
                let values = Vec::from_iter(values.iter().map(String::as_str));
                reader.block(block, &spots, &values).map_err(|misfit| match misfit {
                    Misfit::Lacking(_, what) => body.fault(&format!("this link has {what}")),
                    Misfit::Unknown(at) => {
                        let value = quoted(values[at]);
                        body.fault(&format!("this link has a {value}, which its genre lacks"))
                    }
                })?;
            }
            Part::Number(name) => reader.draft.set(name, body.decimal()?.to_string()),
            Part::Fleet(name) => reader.draft.set(name, fleet::value(read_fleet(body, genre)?)),
            Part::Courses => match body.decimal()? {
                ending @ ..ENDINGS => reader.draft.lay_courses(ending),
                _ => {
                    return Err(body
                        .fault("a number from 0 to 3 should say how the rows end")
                        .hint(COPY_AGAIN));
                }
            },
            Part::Single(single) => single.read_link(body, reader)?,
            Part::Loose(loose) => loose.read_link(body, &mut reader.draft)?,
            Part::NextSlash => warnings.extend(body.pass_to_slash()),
            Part::Slash if body.peek().is_some() => body.expect('/')?,
            Part::MayEnd if body.peek().is_none() => break,
            _ => {}
        }
    }
    Ok(())
}

fn read_fleet(body: &mut Body, genre: &Genre) -> Result<Vec<usize>, Diagnostic> {
    body.expect('/')?;
    if body.eat('/') {
        return fleet::named(body, &genre.name);
    }
    let mut lengths = Vec::new();
    for _ in 0..body.decimal()? {
        lengths.push(fleet::ship(body, &genre.name)?);
        body.eat('/');
    }
    Ok(lengths)
}

pub fn write(layout: &Layout, writer: &mut Writer) -> Result<String, Diagnostic> {
    if layout.link.is_empty() {
        return Err(writer.refusal("this genre, whose layout has no `link`"));
    }
    let (mut body, mut needed, mut may_end) = (String::new(), 0, false);
    for part in &layout.link {
        let mut is_blank = false;
        match part {
            Part::Block(block) => {
                let spots = writer.spots(block);
                let values = writer.block(block, &spots)?;
                is_blank = values.iter().all(|value| value == ".");
                if block.after.is_some() && is_blank {
                    continue;
                }
                body += block.after.unwrap_or_default();
                let (first, second) = values.split_at(lists(block, &spots)[0].len());
                for list in [first, second] {
                    let text = block.code.unwrap_or(BITS).write(list, &block.spellings);
                    body += &text.map_err(|at| writer.refuse_clue(&list[at]))?;
                }
                body.extend(block.after.map(|_| '/'));
            }
            Part::Number(name) => body += &format!("{}/", writer.number(name)?),
            Part::Fleet(name) => {
                let fields = writer.fleet(name)?;
                let is_standard = fields[0].starts_with(char::is_alphabetic);
                body += &format!("{}{}", if is_standard { "//" } else { "/" }, fields.join("/"));
            }
            Part::Courses => body += &format!("{}/", writer.ending),
            Part::Single(single) => body += &single.write(writer, true)?,
            Part::Loose(loose) => body += &loose.write_link(writer)?,
            Part::Slash | Part::NextSlash => body.push('/'),
            _ => (may_end, is_blank) = (true, true),
        }
        if !may_end || !is_blank {
            needed = body.len();
        }
    }
    let always = layout.flags.iter().filter(|it| matches!(it.1, Flag::Always)).map(|it| it.0);
    let mut flags = String::from_iter(always) + &writer.flags.concat();
    flags.extend((!flags.is_empty()).then_some('/'));
    let (id, width, height) = (layout.ids[0], writer.draft.top_row(), writer.draft.height);
    Ok(format!("https://puzz.link/p?{id}/{flags}{width}/{height}/{}", &body[..needed]))
}

/// What follows the `?`, without the settings before it or the trackers after it.
fn query(link: &str) -> Option<&str> {
    let (_, query) = link.split('#').next()?.split_once('?')?;
    query.split('&').find(|part| {
        part.contains('/') && !part.split('/').next().is_some_and(|id| id.contains('='))
    })
}

fn unknown_link(link: &str, text: &str) -> Diagnostic {
    let at = span_of(link, text);
    Diagnostic::at(at, "this link holds no puzzle, and puz never uses the network")
        .hint("open it in a browser, and copy the long link that it leads to")
}
