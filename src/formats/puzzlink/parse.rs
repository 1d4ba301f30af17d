//! Reads a `.pzpr` file.

use std::iter::Peekable;
use std::str::SplitWhitespace;

use puz_base::source::{Diagnostic, closest};
use puz_language::program::ClueSite;

use super::codes::Code;
use super::layout::{Answer, Blank, Block, Flag, Layout, Part, Use};
use super::line_codes;
use super::loose::Loose;
use super::map::{Map, pair};
use super::places::{Depth, Places};
use super::single::Single;
use super::tokens::CODES;
use crate::{quoted, rules};

type Parsed<T> = Result<T, String>;

const USES: [&str; 7] = ["clues", "outside", "regions", "marks", "answer", "parts", "lacks"];
/// The words that end a map, besides `USES`.
const OPTIONS: [&str; 11] = [
    "closed",
    "alone",
    "inner",
    "inner-if",
    "any-order",
    "givens",
    "else",
    "by",
    "from",
    "runs",
    "spell",
];

pub fn parse<'a>(name: &str, text: &'a str) -> Result<Layout<'a>, Diagnostic> {
    let fault = |place: String, message: String| {
        Diagnostic::new(format!("{name}{place}: {message}"))
            .hint("the manual's page on `.pzpr` files lists what a layout can say")
    };
    let mut layout = Layout::default();
    for (line, statement) in statements(text) {
        layout.add(statement).map_err(|message| fault(format!(":{line}"), message))?;
    }
    if layout.ids.is_empty() {
        return Err(fault(String::new(), "`ids` should name the genre as puzz.link does".into()));
    }
    Ok(layout)
}

/// Each statement with the number of its first line.
fn statements(text: &str) -> Vec<(usize, &str)> {
    let mut spans: Vec<(usize, usize, usize)> = Vec::new();
    let (mut at, mut is_open) = (0, false);
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let end = at + line.trim_end().len();
        match spans.last_mut() {
            _ if line.trim().is_empty() || line.trim_start().starts_with("//") => is_open = false,
            Some(last) if is_open && line.starts_with([' ', '\t']) => last.2 = end,
            _ => {
                spans.push((index + 1, at, end));
                is_open = true;
            }
        }
        at += line.len();
    }
    spans.into_iter().map(|(line, start, end)| (line, &text[start..end])).collect()
}

fn first_word(text: &str) -> (&str, &str) {
    rules::first_word(text.trim_start())
}

fn unknown<'k>(what: &str, word: &str, known: impl IntoIterator<Item = &'k str>) -> String {
    let near = closest(word, known).map(|near| format!("; did you mean `{near}`?"));
    format!("{} is not {what}{}", quoted(word), near.unwrap_or_default())
}

impl<'a> Layout<'a> {
    fn add(&mut self, statement: &'a str) -> Parsed<()> {
        let (keyword, rest) = first_word(statement);
        let mut words = Words(rest.split_whitespace().peekable());
        match keyword {
            "ids" => self.ids.extend(&mut words.0),
            "boxes" => self.has_boxes = true,
            "framed" => self.is_framed = true,
            "marks" => self.edge_marks.extend(words.pairs()),
            "link" => self.link.push(words.link_part()?),
            "file" => {
                let since = words.number_after("since")?.unwrap_or(0);
                let before = words.number_after("before")?.unwrap_or(usize::MAX);
                self.file.push((since..before, words.file_part()?));
            }
            "flag" => {
                let (letter, meaning) = first_word(rest);
                let flag = match first_word(meaning) {
                    ("", _) => return Err("a letter and its meaning should follow `flag`".into()),
                    ("harmless", "") => Flag::Harmless,
                    ("always", "") => Flag::Always,
                    ("old", "") => Flag::OldCode,
                    ("unread", words) => Flag::Unread(words),
                    _ => Flag::Source(source(meaning)?),
                };
                self.flags.push((letter, flag));
                return Ok(());
            }
            "blank" => {
                let numbers_count = words.eat("counting");
                let rule = source(if numbers_count { first_word(rest).1 } else { rest })?;
                self.blank = Some(Blank { rule, numbers_count });
                return Ok(());
            }
            _ => {
                let known = ["ids", "link", "file", "flag", "blank", "boxes", "framed", "marks"];
                return Err(unknown("a statement of a layout", keyword, known));
            }
        }
        words.0.next().map_or(Ok(()), |word| Err(format!("{} can't stand here", quoted(word))))
    }
}

fn source(text: &str) -> Parsed<&str> {
    match first_word(text) {
        ("rule" | "use", rest) if !rest.is_empty() => Ok(text),
        _ => Err("a `rule` or a `use` should stand here".into()),
    }
}

struct Words<'a>(Peekable<SplitWhitespace<'a>>);

impl<'a> Words<'a> {
    fn next(&mut self, what: &str) -> Parsed<&'a str> {
        self.0.next().ok_or_else(|| format!("{what} should follow"))
    }

    fn eat(&mut self, word: &str) -> bool {
        self.0.next_if_eq(&word).is_some()
    }

    fn after(&mut self, word: &str) -> Parsed<Option<&'a str>> {
        let missing = || format!("a word should follow `{word}`");
        self.eat(word).then(|| self.0.next().ok_or_else(missing)).transpose()
    }

    fn number_after(&mut self, word: &str) -> Parsed<Option<usize>> {
        let number = |text: &str| text.parse::<u8>().map(usize::from);
        let parsed = self.after(word)?.map(number).transpose();
        parsed.map_err(|_| format!("a small number should follow `{word}`"))
    }

    fn pairs(&mut self) -> Vec<(&'a str, &'a str)> {
        let is_pair = |word: &&str| !USES.contains(word) && !OPTIONS.contains(word);
        std::iter::from_fn(|| self.0.next_if(is_pair)).map(pair).collect()
    }

    fn map(&mut self, passes: bool) -> Parsed<Map<'a>> {
        Map::new(self.pairs(), passes)
    }

    fn parameter(&mut self) -> Parsed<Option<Part<'a>>> {
        match self.after("number")? {
            Some(name) => Ok(Some(Part::Number(name))),
            None if self.eat("courses") => Ok(Some(Part::Courses)),
            None if let Some(part) = self.loose()? => Ok(Some(Part::Loose(part))),
            None => Ok(self.after("fleet")?.map(Part::Fleet)),
        }
    }

    fn loose(&mut self) -> Parsed<Option<Loose<'a>>> {
        Ok(if let Some(name) = self.after("bank")? {
            let fleet = match self.after("or-fleet")? {
                Some(name) => Some((name, self.next("a file of the library")?)),
                None => None,
            };
            Some(Loose::Bank { name, presets: self.pairs(), fleet })
        } else if let Some(name) = self.after("words")? {
            Some(Loose::Words(name))
        } else if self.eat("figures") {
            Some(Loose::Figures)
        } else if self.eat("figure-count") {
            Some(Loose::FigureCount)
        } else {
            self.after("sizes")?.map(Loose::Sizes)
        })
    }

    fn single(&mut self) -> Parsed<Option<Single<'a>>> {
        Ok(if self.eat("index") {
            Some(Single::Index(self.places(true)?, self.next("a clue")?))
        } else if self.eat("positions") {
            let first = self.next("a clue")?;
            Some(Single::Positions(std::iter::once(first).chain(&mut self.0).collect()))
        } else {
            None
        })
    }

    fn link_part(&mut self) -> Parsed<Part<'a>> {
        if let Some(part) = self.parameter()? {
            return Ok(part);
        } else if let Some(single) = self.single()? {
            return Ok(Part::Single(single));
        }
        Ok(match self.next("a code")? {
            "slash" => Part::Slash,
            "next-slash" => Part::NextSlash,
            "may-end" => Part::MayEnd,
            name => {
                match CODES.iter().chain(&line_codes::CODES).find(|(known, _)| *known == name) {
                    Some(&(_, code)) => Part::Block(self.block(Some(code))?),
                    None => return Err(unknown("a code", name, CODES.map(|(name, _)| name))),
                }
            }
        })
    }

    fn file_part(&mut self) -> Parsed<Part<'a>> {
        Ok(if let Some(part) = self.parameter()? {
            part
        } else if let Some(single) = self.single()? {
            Part::Single(single)
        } else if let Some(layer) = self.after("segments")? {
            Part::Segments(layer)
        } else if let Some(letter) = self.after("flag")? {
            Part::Flag(letter)
        } else if self.eat("flags") {
            Part::Flags(self.pairs())
        } else {
            Part::Block(self.block(None)?)
        })
    }

    fn block(&mut self, mut code: Option<Code>) -> Parsed<Block<'a>> {
        let places = self.places(code.is_some())?;
        let having = if code.is_some() { self.after("having")? } else { None };
        let has_frame = code.is_none() && matches!(places, Places::Borders) && self.eat("framed");
        let may_end = code.is_some() && self.eat("may-end");
        let after = if code.is_some() { self.after("after")? } else { None };
        let is_between = matches!(places, Places::Borders | Places::Edges | Places::Rooms);
        let mut blank = if is_between && code.is_none() { "0" } else { "." };
        let mut spellings = Vec::new();
        match &mut code {
            Some(Code::Runs { one_blank, .. }) => {
                let letter = self.after("runs")?;
                if letter == Some("none") {
                    *one_blank = None;
                } else if let Some(letter) = letter {
                    let is_digit = |it: &char| it.is_ascii_digit() || it.is_ascii_lowercase();
                    let letter = letter.parse().ok().filter(is_digit);
                    *one_blank = Some(letter.ok_or("a digit or a letter should follow `runs`")?);
                }
                if self.eat("spell") {
                    spellings = self.pairs();
                }
            }
            Some(_) => {}
            None => blank = self.after("blank")?.unwrap_or(blank),
        }
        let mut uses = Vec::new();
        while let Some(word) = self.0.next() {
            uses.push(self.one_use(word, &places, code.is_some())?);
        }
        Ok(Block { code, spellings, places, blank, may_end, having, has_frame, after, uses })
    }

    fn places(&mut self, in_link: bool) -> Parsed<Places> {
        const SITES: [(&str, ClueSite); 5] = [
            ("cells", ClueSite::Cells),
            ("top", ClueSite::Top),
            ("bottom", ClueSite::Bottom),
            ("left", ClueSite::Left),
            ("right", ClueSite::Right),
        ];
        let site = |word: &str| {
            let found = SITES.iter().find(|(name, _)| *name == word).map(|&(_, site)| site);
            let what =
                if in_link { "a kind of place in a link" } else { "a kind of place in a file" };
            found.ok_or_else(|| unknown(what, word, SITES.map(|(name, _)| name)))
        };
        let sites: Vec<_> = match (self.next("the places")?, in_link) {
            ("vertices", _) => return Ok(Places::Vertices),
            ("inner-vertices", _) => return Ok(Places::InnerVertices),
            ("borders", _) => return Ok(Places::Borders),
            ("points", _) => return Ok(Places::Points),
            ("regions", true) => return Ok(Places::Regions),
            ("open-ends", true) => return Ok(Places::OpenEnds),
            ("edges", _) => return Ok(Places::Edges),
            ("right-and-below", true) => return Ok(Places::RightAndBelow),
            ("rooms", false) => return Ok(Places::Rooms),
            (list, _) => list.split(',').map(site).collect::<Parsed<_>>()?,
        };
        let depth = match self.after("deep")?.map(|word| (word, word.parse::<u8>())) {
            None => Depth::One,
            Some(_) if sites.contains(&ClueSite::Bottom) || sites.contains(&ClueSite::Right) => {
                return Err("only `top` and `left` can be `deep`".into());
            }
            Some(("runs", _)) => Depth::Runs,
            Some(("lists", _)) => Depth::Lists,
            Some((_, Ok(count @ 2..))) => Depth::Fixed(count.into()),
            Some(_) => return Err("`runs`, `lists` or a number from 2 should follow `deep`".into()),
        };
        Ok(Places::Sites(sites, depth))
    }

    fn one_use(&mut self, word: &str, places: &Places, in_link: bool) -> Parsed<Use<'a>> {
        let is_between = matches!(places, Places::Borders | Places::Edges | Places::Rooms);
        Ok(match word {
            "regions" | "parts" if !is_between && !matches!(places, Places::RightAndBelow) => {
                return Err(format!("`{word}` needs the walls of `borders`"));
            }

            "answer" | "parts" if in_link => return Err("a link holds no answer".into()),
            "clues" => Use::Clues(self.map(in_link)?),
            "outside" => Use::Outside(self.map(in_link)?),
            "regions" => {
                let walls = Map::new([self.pairs(), vec![("1", "1")]].concat(), false)?;
                let is_closed = self.eat("closed");
                match self.after("inner-if")? {
                    None => Use::Regions {
                        walls,
                        inner: self.after("inner")?,
                        if_used: false,
                        is_closed,
                    },
                    inner => Use::Regions { walls, inner, if_used: true, is_closed },
                }
            }
            "marks" => Use::Marks {
                map: self.map(false)?,
                from: self.after("from")?,
                any_order: self.eat("any-order"),
            },
            "lacks" => Use::Lacks(Vec::from_iter(&mut self.0).join(" ")),
            "answer" | "parts" => Use::Answer(self.answer(word == "parts")?),
            _ => return Err(unknown("a use of values", word, USES)),
        })
    }

    fn answer(&mut self, is_tiling: bool) -> Parsed<Answer<'a>> {
        let layer = self.next("the name of a layer")?;
        let walls = if is_tiling { vec![("1", "#"), ("2", "#")] } else { Vec::new() };
        // The writer takes the first value that will do, so the usual walls lead unless the layout says otherwise.
        let own = self.pairs();
        let usual = walls.into_iter().filter(|wall| own.iter().all(|it| it.0 != wall.0));
        let pairs = Vec::from_iter(usual.chain(own.iter().copied()));
        let (map, givens) = (Map::new(pairs, false)?, Map::default());
        let mut answer =
            Answer { layer, map, givens, otherwise: ".", is_tiling, by: None, alone: None };
        loop {
            if self.eat("givens") {
                answer.givens = self.map(false)?;
            } else if let Some(token) = self.after("else")? {
                answer.otherwise = token;
            } else if let Some(layer) = self.after("alone")? {
                answer.alone = Some(layer);
            } else if let Some(layer) = self.after("by")? {
                answer.by = Some(layer);
            } else {
                return Ok(answer);
            }
        }
    }
}
