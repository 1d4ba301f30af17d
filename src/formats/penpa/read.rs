//! Reads a link as a puzzle of some rules.

use puz_base::budget::Budget;
use puz_base::limits::LINK_FIGURES;
use puz_base::source::{Diagnostic, Failure};
use puz_language::grid::Point;
use puz_language::program::{ClueSite, Form, LayerContent, LayerId, PlaceKind, Program, Subject};
use puz_render::place_kind;

use super::drawing::{Drawing, around, is_centre, is_vertex};
use super::legend::{self, ENDING, Legend};
use super::look::{self, Atom, shape, way};
use super::probe::{self, Probe};
use super::stored;
use super::text::{self, TAGS, Text};
use crate::draft::{Cell, Draft, joined};
use crate::link::bare;
use crate::link::payload::Damage;
use crate::origin::Origin;
use crate::rules::Rules;
use crate::values::{is_blank, items, shown};
use crate::{carried, quoted, span_of};

pub struct Reader<'a> {
    pub rules: &'a Rules<'a>,
    pub legend: Legend,
    /// The rules as they are, since the probe's have lost their layers.
    pub program: Program,
    pub probe: Probe<'a>,
    /// What is not yet read.
    pub drawing: Drawing,
    pub draft: Draft,
}

pub fn cell_of(centre: Point) -> Cell {
    (((centre.y + 1) / 2) as usize, ((centre.x + 1) / 2) as usize)
}

pub fn read(input: &str, rules: Option<&Rules>, budget: &Budget) -> Result<Draft, Failure> {
    let link = bare(input);
    let origin = Origin::Link(span_of(&link[..link.floor_char_boundary(60)], input));
    let fault = |message: &str| origin.fault("", message);
    if !text::has_a_puzzle(link) {
        let hint = "open it in a browser, and copy the long link that `Share` gives";
        return Err(fault("this link holds no puzzle, and puz never uses the network")
            .hint(hint)
            .into());
    }
    let text = Text::new(link).map_err(|damage| damage.explained(fault("")))?;
    if let Some(carried) =
        text.carried().filter(|it| rules.is_none_or(|rules| carried::is_under(it, rules)))
    {
        return Ok(Draft { carried: Some(carried), ..Draft::default() });
    }
    admit(&text, &origin)?;
    let drawing = Drawing::new(&text).ok_or_else(|| Damage::Garbled.explained(fault("")))?;
    if drawing.looks.values().map(Vec::len).sum::<usize>() + drawing.paths.len() > LINK_FIGURES {
        return Err(origin.too_many().into());
    }
    let tags = Vec::from_iter(items(&text.line(TAGS)).iter().take(50).map(shown));
    let mut genres = Vec::from_iter(tags.iter().filter_map(|tag| legend::genre_of(tag)));
    genres.dedup();
    let tagged = genres.first().filter(|_| genres.len() == 1).map(|genre| Rules::of_library(genre));
    let Some(rules) = rules.or(tagged.as_ref()) else {
        let example = genres.first().unwrap_or(&"nurikabe");
        let hint = format!(
            "name them, as with `--rules {example}` or `--rules my-rules.puz`; `puz genres` lists the genres"
        );
        return Err(fault("this Penpa+ link doesn't say which rules it follows").hint(hint).into());
    };
    let mut draft = match Reader::new(drawing, rules, budget)? {
        Ok(reader) => reader.read()?,
        // Loading this shows what is wrong with the rules, or with the board under them.
        Err(faulty) => faulty,
    };
    read_header(&text, &mut draft);
    let is_spare = |tag: &&String| {
        !legend::is_harmless(tag) && (genres.len() > 1 || legend::genre_of(tag).is_none())
    };
    draft.unread.extend(tags.iter().filter(is_spare).map(|tag| format!("the tag {tag}")));
    stored::read(&text, rules, &mut draft, budget)?;
    Ok(draft)
}

fn admit(text: &Text, origin: &Origin) -> Result<(), Diagnostic> {
    let grid = text.header(0);
    if grid.starts_with(|it: char| it.is_ascii_digit()) {
        let hint = "open it in Penpa+, and copy the link that `Share` gives";
        return Err(origin
            .fault("", "this link is in the first format of Penpa, which puz does not read")
            .hint(hint));
    } else if !matches!(grid, "square" | "sudoku" | "kakuro") {
        let message = format!(
            "puz reads Penpa+ links on squares, and this one has the grid {}",
            quoted(grid)
        );
        return Err(origin
            .fault("", &message)
            .hint("write the puzzle as a .puz file; `puz new GENRE` starts one"));
    }
    Ok(())
}

fn read_header(text: &Text, draft: &mut Draft) {
    let words = |field, label| Some(text.words(field, label)).filter(|it| !it.is_empty());
    (draft.title, draft.author) = (words(15, "Title:"), words(16, "Author:"));
    if let Some(prose) = words(18, "") {
        draft.unread.insert(0, format!("the rules in prose: {prose}"));
        draft.notes = prose;
    }
    if [text.header(4), text.header(5), text.header(6)] != ["0", "1", "1"] {
        draft
            .unread
            .push("the board is shown turned or flipped, and is read as it was before".into());
    }
    let picture = text::inflate(text.header(21))
        .ok()
        .and_then(|it| serde_json::from_str::<serde_json::Value>(&it).ok());
    if picture.is_some_and(|picture| !is_blank(&picture["url"])) {
        draft.unread.push("a picture behind the grid".into());
    }
}

impl<'a> Reader<'a> {
    /// The error is a draft that can't be loaded.
    fn new(
        mut drawing: Drawing,
        rules: &'a Rules<'a>,
        budget: &'a Budget,
    ) -> Result<Result<Reader<'a>, Draft>, Failure> {
        let mut draft = Draft::new(&rules.spelt(), drawing.height, drawing.width);
        let Some((_, program)) = probe::program(&draft, rules, &[], budget)? else {
            return Ok(Err(draft));
        };
        let own = rules.data(ENDING).filter(|_| rules.genre().is_none());
        let legend = Legend::of(&program, own)?;
        let has_site = |site| program.clue_patterns.iter().any(|it| it.sites.contains(&site));
        let is_on_vertices =
            !drawing.looks.is_empty() && drawing.looks.keys().all(|&at| is_vertex(at));
        if is_on_vertices
            && drawing.walls.is_empty()
            && !has_site(ClueSite::Vertices)
            && layer_on(&program, PlaceKind::Link).is_some()
            && has_site(ClueSite::Cells)
        {
            drawing.take_dual();
            (draft.height, draft.width) = (drawing.height, drawing.width);
        }
        draft.holes = vec![true; draft.height * draft.width];
        for &cell in &drawing.cells {
            let index = draft.index(cell_of(cell));
            draft.holes[index] = false;
        }
        let texts = Vec::from_iter(drawing.looks.values().flat_map(|look| look::texts(look)));
        let is_letter = |text: &&str| text.len() == 1 && text.as_bytes()[0].is_ascii_uppercase();
        if legend.has_letters && !texts.is_empty() && texts.iter().all(is_letter) {
            draft.alphabet = Some(('A'..='Z').collect());
        }
        let marks =
            Vec::from_iter(program.declarations.offered_marks().map(|mark| mark.name.clone()));
        // Only a genre that reads regions can be given any.
        draft.regions = Some(regions(&drawing, &draft));
        let has_own_regions = program.settings.regions.is_some() && drawing.walls.is_empty();
        let mut probe =
            if has_own_regions { None } else { Probe::new(&draft, rules, &marks, budget)? };
        if probe.is_none() {
            let regions = draft.regions.take();
            probe = Probe::new(&draft, rules, &marks, budget)?;
            draft.regions = regions.filter(|_| probe.is_none());
        }
        Ok(match probe {
            Some(probe) => Ok(Reader { rules, legend, program, probe, drawing, draft }),
            None => Err(draft),
        })
    }

    fn read(mut self) -> Result<Draft, Failure> {
        self.take_walls();
        for (point, look) in self.probe.decorations()? {
            let seen = self.drawing.looks.entry(point).or_default();
            let has_text = |look: &[Atom]| look::texts(look).next().is_some();
            let had_text = has_text(seen);
            look.iter().for_each(|atom| _ = look::take_nearest(atom, seen, false));
            if had_text && !has_text(seen) {
                seen.retain(|atom| !atom.is_backing());
            }
        }
        self.read_paths()?;
        self.drawing.looks.retain(|_, look| !look.is_empty());
        self.read_margin();
        self.read_doors();
        self.read_ruling();
        self.read_places()?;
        self.finish()
    }

    /// Leaves as looks the walls that neither part two regions nor frame a clue.
    fn take_walls(&mut self) {
        let Drawing { cells, walls, looks, .. } = &mut self.drawing;
        let board = &self.probe.puzzle.board;
        let is_outer =
            |edge: Point| around(edge).iter().filter(|it| cells.contains(it)).count() == 1;
        let sides = |cell: Point| (0..4).map(move |side| cell.toward(way(2 * side), 1));
        let mut framed = Vec::new();
        let clues =
            self.program.drawings.iter().filter(|it| matches!(it.subject, Subject::Clue(_)));
        if clues
            .flat_map(|it| &it.figures)
            .any(|it| matches!(it.form, Form::Walls) && it.at.is_none())
        {
            let is_filled = |cell: Point| looks.contains_key(&cell) || !cells.contains(&cell);
            let is_hemmed_in =
                |cell: Point| (0..4).all(|side| is_filled(cell.toward(way(2 * side), 2)));
            let is_framed = |&cell: &Point| {
                sides(cell).all(|it| walls.contains(&it) || is_outer(it))
                    && (is_filled(cell) || !is_hemmed_in(cell))
            };
            framed.extend(cells.iter().copied().filter(is_framed));
        }
        for &cell in &framed {
            sides(cell).for_each(|side| _ = walls.remove(&side));
            looks.entry(cell).or_default().push(Atom::Framed);
        }
        let region = |cell: &Point| board.region_at(board.cell_at(*cell)?).map(|it| it[0].clone());
        for wall in std::mem::take(walls).into_iter().filter(|&wall| !is_outer(wall)) {
            let regions = Vec::from_iter(around(wall).iter().map(region));
            if regions[0] == regions[1] {
                looks.entry(wall).or_default().push(shape("wall", "", false));
            }
        }
        looks.values_mut().for_each(look::tidy);
    }

    /// The name of the first layer of the answer that `is_sought`.
    pub fn layer(&self, is_sought: impl Fn(LayerId, &LayerContent) -> bool) -> Option<String> {
        let mut layers = self.program.layers.iter().zip((0..).map(LayerId));
        layers
            .find(|(layer, id)| layer.in_answer && is_sought(*id, &layer.content))
            .map(|(layer, _)| layer.name.clone())
    }

    /// Whether a player writes in the cells, so that a text in a corner is not one in the middle.
    pub fn is_written_in(&self) -> bool {
        let on_cells = layer_on(&self.program, PlaceKind::Cell);
        !self.program.reports.is_empty()
            || on_cells.is_some_and(|content| matches!(content, LayerContent::OneOf(_)))
    }

    pub fn is_on_board(&self, point: Point) -> bool {
        is_centre(point) && self.drawing.cells.contains(&point)
    }
}

fn layer_on(program: &Program, kind: PlaceKind) -> Option<&LayerContent> {
    let mut layers = program.layers.iter().filter(|layer| layer.in_answer);
    layers
        .find(|it| it.places.as_ref().is_some_and(|places| place_kind(&places.value_type) == kind))
        .map(|it| &it.content)
}

/// What the walls enclose.
fn regions(drawing: &Drawing, draft: &Draft) -> Vec<Option<usize>> {
    let beside = |&cell: &Point| [4, 6].map(|side| (cell, cell.toward(way(side), 2)));
    let pairs = drawing.cells.iter().flat_map(beside);
    let open = pairs.filter(|(one, other)| {
        drawing.cells.contains(other) && !drawing.walls.contains(&one.midway(*other))
    });
    let index = |cell| draft.index(cell_of(cell));
    let pairs = Vec::from_iter(open.map(|(one, other)| (index(one), index(other))));
    joined(draft.height * draft.width, &pairs)
        .into_iter()
        .enumerate()
        .map(|(at, region)| region.filter(|_| !draft.is_hole(at)))
        .collect()
}
