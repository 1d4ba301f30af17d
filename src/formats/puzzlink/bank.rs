//! A bank of pieces, sizes or words: the letter of a usual set, or else a count and each item.

use puz_base::budget::Budget;
use puz_base::source::Diagnostic;
use puz_language::board::{List, Piece, Value};
use puz_language::edit;
use puz_language::eval::Evaluator;
use puz_language::puzzle::Puzzle;
use rustc_hash::FxHashMap;

use super::body::Body;
use super::codes::{BITS, digit};
use super::fleet;
use super::write::Writer;
use crate::draft::{Draft, Picture};
use crate::quoted;

/// Gives each item as the parameter lists it.
type ReadItems = fn(Vec<Body>, &mut Draft) -> Result<Vec<String>, Diagnostic>;

pub enum Fields<'a> {
    Preset(Body<'a>),
    Items(Vec<Body<'a>>),
}

/// `next` gives each field of a link, or line of a file.
pub fn fields<'t>(
    next: &mut dyn FnMut() -> Result<Body<'t>, Diagnostic>,
) -> Result<Fields<'t>, Diagnostic> {
    let mut head = next()?;
    if head.peek().is_some_and(char::is_alphabetic) {
        return Ok(Fields::Preset(head));
    }
    // An empty field is the end of a link that is cut short.
    let item = |_| next().and_then(|item| item.clone().next().map(|_| item));
    (0..head.decimal()?).map(item).collect::<Result<_, _>>().map(Fields::Items)
}

impl Fields<'_> {
    /// The length of each piece, if all are straight.
    pub fn lengths(&self) -> Option<Vec<usize>> {
        match self {
            Fields::Preset(letter) => fleet::named(&mut letter.clone(), "").ok(),
            Fields::Items(items) => {
                items.iter().map(|it| fleet::ship(&mut it.clone(), "").ok()).collect()
            }
        }
    }
}

pub fn read(
    name: &str,
    presets: &[(&str, &str)],
    read_items: ReadItems,
    fields: Fields,
    draft: &mut Draft,
) -> Result<(), Diagnostic> {
    let value = match fields {
        Fields::Items(items) => format!("[{}]", read_items(items, draft)?.join(", ")),
        Fields::Preset(mut head) => {
            let letter = head.field();
            let preset =
                presets.iter().find(|it| it.0 == letter).ok_or_else(|| head.unexpected())?;
            preset.1.replace('+', " + ").replace(',', ", ")
        }
    };
    draft.set(name, value);
    Ok(())
}

pub fn read_words(items: Vec<Body>, _: &mut Draft) -> Result<Vec<String>, Diagnostic> {
    let word = |mut item: Body| match item.field() {
        word if word.bytes().all(|it| it.is_ascii_uppercase()) => Ok(edit::quote(word)),
        _ => Err(item.unexpected()),
    };
    items.into_iter().map(word).collect()
}

pub fn read_sizes(items: Vec<Body>, _: &mut Draft) -> Result<Vec<String>, Diagnostic> {
    items.into_iter().map(|mut item| Ok(item.decimal()?.to_string())).collect()
}

/// The sizes from 1 to the number that is next.
pub fn read_range(name: &str, body: &mut Body, draft: &mut Draft) -> Result<(), Diagnostic> {
    let most = body.field().trim_end_matches('=').parse::<u16>().map_err(|_| body.unexpected())?;
    draft.set(name, format!("1..{most}"));
    Ok(())
}

/// A piece is its width, its height and its cells as bits, without the zeros at their end.
pub fn read_shapes(items: Vec<Body>, draft: &mut Draft) -> Result<Vec<String>, Diagnostic> {
    let mut names: FxHashMap<(usize, Vec<String>), String> = FxHashMap::default();
    let shape = |mut item: Body| {
        let (width, height) = (item.digits(1, 36)?, item.digits(1, 36)?);
        item.may_end = true;
        let bits = BITS.read(&mut item, width * height, &[])?;
        if !bits.iter().any(|bit| bit == "1") {
            return Err(item.fault("this piece has no cells"));
        } else if item.peek().is_some() {
            item.finish();
            return Err(item.unexpected());
        }
        let name = names.entry((width, bits)).or_insert_with_key(|(_, bits)| {
            let name = format!("P{}", draft.shapes.len() + 1);
            let cells = bits.iter().map(|bit| bit.replace('1', "#")).collect();
            draft.shapes.push((name.clone(), Picture::new(width, cells)));
            name
        });
        Ok(name.clone())
    };
    items.into_iter().map(shape).collect()
}

/// Takes a parameter that is a list.
fn take_list(name: &str, writer: &mut Writer) -> Result<List, Diagnostic> {
    writer.draft.take_parameter(name);
    let Puzzle { program, board, .. } = writer.puzzle;
    let declared = program.declarations.parameters.iter().find(|it| it.name == name);
    let body = declared.and_then(|it| Some(&program.definitions[it.definition?.index()].body));
    let value = body
        .and_then(|it| Evaluator::new(program, board, &Budget::default()).evaluate(it, &[]).ok());
    let list = value.as_ref().and_then(Value::as_list).cloned();
    list.ok_or_else(|| writer.refusal(&format!("this value of `{name}`")))
}

pub fn write_sizes(name: &str, writer: &mut Writer) -> Result<Vec<String>, Diagnostic> {
    let sizes = take_list(name, writer)?;
    let size = |size: &Value| {
        let size = size.as_number().filter(|it| (1..1000).contains(it));
        size.map(|it| it.to_string())
            .ok_or_else(|| writer.refusal(&format!("this value of `{name}`")))
    };
    std::iter::once(Ok(sizes.len().to_string())).chain(sizes.iter().map(size)).collect()
}

pub fn write_words(name: &str, writer: &mut Writer) -> Result<Vec<String>, Diagnostic> {
    let words = take_list(name, writer)?;
    let word = |word: &Value| match writer.puzzle.value_text(word) {
        word if !word.is_empty() && word.bytes().all(|it| it.is_ascii_uppercase()) => Ok(word),
        word => Err(writer.refusal(&format!("the word {}", quoted(&word)))),
    };
    std::iter::once(Ok(words.len().to_string())).chain(words.iter().map(word)).collect()
}

pub fn write_shapes(
    name: &str,
    presets: &[(&str, &str)],
    writer: &mut Writer,
) -> Result<Vec<String>, Diagnostic> {
    let (names, puzzle) = (take_list(name, writer)?, writer.puzzle);
    if let Some(preset) =
        presets.iter().find(|it| Some(it.1) == plain_source(name, puzzle).as_deref())
    {
        return Ok(vec![preset.0.into()]);
    }
    let piece = |name: &Value| {
        let shape =
            if let Value::Symbol(name) = name { puzzle.board.shape_named(*name) } else { None };
        shape.and_then(spelt).ok_or_else(|| {
            writer.refusal(&format!("the shape {}", quoted(&puzzle.value_text(name))))
        })
    };
    std::iter::once(Ok(names.len().to_string())).chain(names.iter().map(piece)).collect()
}

/// A parameter's value as it is written, without spaces, unless the setter has shapes or names of
/// their own that could change its meaning.
fn plain_source(name: &str, Puzzle { sources, program, board }: &Puzzle) -> Option<String> {
    let declarations = &program.declarations;
    let declared = declarations.parameters.iter().find(|it| it.name == name)?;
    let statement = declared.setting.map_or(declared.statement, |it| it.statement);
    let value = String::from_iter(sources.text(statement).split_once('=')?.1.split_whitespace());
    let is_own = board.shapes.iter().any(|it| declarations.is_users(it.1.span))
        || program.definitions.iter().any(|it| {
            it.name != name && value.contains(&it.name) && declarations.is_users(it.body.span)
        });
    (!is_own).then_some(value)
}

/// The rows of a shape on squares.
pub fn rows_of(shape: &Piece) -> Vec<Vec<bool>> {
    let size = |along: fn(&puz_language::grid::Point) -> i32| {
        shape.cells.iter().map(along).max().unwrap_or(0) as usize / 2 + 1
    };
    let mut rows = vec![vec![false; size(|it| it.x)]; size(|it| it.y)];
    shape.cells.iter().for_each(|it| rows[it.y as usize / 2][it.x as usize / 2] = true);
    rows
}

fn spelt(shape: &Piece) -> Option<String> {
    let rows = rows_of(shape);
    let bits =
        Vec::from_iter(rows.iter().flatten().map(|&it| String::from(if it { "1" } else { "." })));
    let (width, height, bits) = (rows[0].len(), rows.len(), BITS.write(&bits, &[]).ok()?);
    (width.max(height) < 36)
        .then(|| format!("{}{}{}", digit(width), digit(height), bits.trim_end_matches('0')))
}
