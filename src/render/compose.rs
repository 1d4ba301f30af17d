//! Makes the scene of a board: from its `show` and `draw` statements, and else from defaults.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::Failure;
use puz_language::board::{Clue, List, Mark, Part, Place, Solution, Value};
use puz_language::program::{
    Colour, Expression, FieldContent, Figure, Form, MarkParameter, PatternPart, PlaceKind,
    Position, RegionSetting, Style, Subject, SymbolId,
};
use puz_language::puzzle::Puzzle;
use rustc_hash::{FxHashMap, FxHashSet};

use super::answer::{self, AnswerLayer};
use super::crowding::settle_texts;
use super::figure::{self, Subjected};
use super::reader::Reader;
use super::scene::{Glyph, Ink, Lattice, Medium, Pen, Point, Scene, Symbol, border};
use super::words::{fancy_arrows, is_mark_value, mark_words, spell, value_words};

impl Scene {
    /// The unsolved board.
    pub fn of_puzzle(puzzle: &Puzzle, budget: &Budget) -> Result<Scene, Failure> {
        Composer::new(Reader::of_board(puzzle, budget))?.finish()
    }

    /// The clues and the marks alone, with no ruling, regions or figures of the board's own.
    pub fn of_clues(puzzle: &Puzzle, budget: &Budget) -> Result<Scene, Failure> {
        let (reader, scene) = (Reader::of_board(puzzle, budget), Scene::empty(&puzzle.board));
        Composer { puzzle, reader, scene, lines: 0, shadings: 0 }.finish()
    }

    /// The solution may be partial, with `Value::Absent` where a place is still open.
    pub fn of_solution(
        puzzle: &Puzzle,
        solution: &Solution,
        budget: &Budget,
    ) -> Result<Scene, Failure> {
        Scene::of_layers(puzzle, solution, budget, &|_| true)
    }

    /// The pieces in their places with the clues that they carry, and nothing else that was found.
    pub(crate) fn of_assembly(
        puzzle: &Puzzle,
        solution: &Solution,
        budget: &Budget,
    ) -> Result<Scene, Failure> {
        Scene::of_layers(puzzle, solution, budget, &|layer| layer.parts.is_some())
    }

    /// The solved board, once for each layer if several would write in the same cells. What is not
    /// written is drawn on the first.
    pub fn panels(
        puzzle: &Puzzle,
        solution: &Solution,
        budget: &Budget,
    ) -> Result<Vec<Scene>, Failure> {
        let layers = answer::layers(puzzle, solution, budget)?;
        let is_written = |layer: &&AnswerLayer| {
            (layer.kind, layer.parts) == (Some(PlaceKind::Cell), None)
                && layer.entries().any(|(_, value)| !matches!(value, Value::Truth(_)))
                && puzzle.program.drawings.iter().all(|it| it.subject != layer.subject)
        };
        let written = Vec::from_iter(layers.iter().filter(is_written));
        let mut taken = FxHashSet::default();
        if written.iter().flat_map(|layer| layer.entries()).all(|(cell, _)| taken.insert(cell)) {
            return Ok(vec![Scene::of_solution(puzzle, solution, budget)?]);
        }
        let panel = |own: &&AnswerLayer| {
            let is_shown = |layer: &AnswerLayer| {
                layer.subject == own.subject
                    || own.subject == written[0].subject && !is_written(&layer)
            };
            Ok(Scene::of_layers(puzzle, solution, budget, &is_shown)?.captioned(own.name))
        };
        written.iter().map(panel).collect()
    }

    fn of_layers(
        puzzle: &Puzzle,
        solution: &Solution,
        budget: &Budget,
        is_shown: &dyn Fn(&AnswerLayer) -> bool,
    ) -> Result<Scene, Failure> {
        let mut composer = Composer::new(Reader::of_board(puzzle, budget).with_solution(solution))?;
        let layers = answer::layers(puzzle, solution, budget)?;
        for layer in layers.iter().filter(|layer| is_shown(layer)) {
            composer.layer(layer, layers.len() == 1)?;
        }
        composer.finish()
    }

    /// A game's board. Each of the `pieces` is cells, in reading order, that are drawn as one.
    pub fn of_position(
        puzzle: &Puzzle,
        stones: &[(Place, SymbolId)],
        pieces: &[Vec<Place>],
        mover: SymbolId,
        budget: &Budget,
    ) -> Result<Scene, Failure> {
        let mut composer =
            Composer::new(Reader::of_board(puzzle, budget).with_position(stones, mover))?;
        let figures = composer.figures(Subject::Board).unwrap_or_default();
        let are_drawn = figures.iter().any(|figure| figure::reads_unknowns(figure));
        composer.scene.add_stones(puzzle, stones, pieces, are_drawn);
        composer.finish()
    }
}

struct Composer<'a> {
    puzzle: &'a Puzzle,
    reader: Reader<'a>,
    scene: Scene,
    /// How many layers have been drawn as plain lines, and how many as plain shading.
    lines: usize,
    shadings: usize,
}

impl<'a> Composer<'a> {
    /// Starts with what lies under everything: the ruling, the regions and the board's own figures.
    fn new(reader: Reader<'a>) -> Result<Composer<'a>, Failure> {
        let puzzle = reader.puzzle;
        let scene = Scene::empty(&puzzle.board);
        let mut composer = Composer { puzzle, reader, scene, lines: 0, shadings: 0 };
        let finds_edges = puzzle.program.layers.iter().any(|layer| {
            let kind = layer.places.as_ref().map(|places| answer::place_kind(&places.value_type));
            layer.in_answer && kind == Some(PlaceKind::Edge)
        });
        if finds_edges && puzzle.board.regions.is_empty() {
            composer.scene.lattice = Lattice::Dots;
        }
        if !puzzle.board.linked.is_empty() {
            let names = Vec::from_iter(puzzle.board.linked.iter().map(|it| it.name.as_str()));
            composer.scene.footnotes.push(format!("From the left: {}.", names.join(", ")));
        }
        if puzzle.program.needs_no_grid() {
            composer.scene.left_out.extend(puzzle.board.cells());
        }
        for region in &puzzle.board.regions {
            composer.walls(region.places(), Pen::default());
        }
        for figure in composer.figures(Subject::Board).unwrap_or_default() {
            match (&figure.form, &figure.at) {
                (Form::Hexagons, _) if puzzle.board.is_plain() => {
                    composer.scene.lattice = Lattice::Hexagons
                }
                (Form::Nothing, Some(cells)) => composer.leave_out(cells)?,
                (Form::Nothing, None) => composer.scene.lattice = Lattice::Blank,
                (Form::Line, None) if figure.style.dashed => {
                    composer.scene.lattice = Lattice::Dashes
                }
                (Form::Line, None) => composer.scene.lattice = Lattice::Lines,
                _ => composer.draw(&[figure], &[], &Value::Absent, Pen::default())?,
            }
        }
        Ok(composer)
    }

    /// Draws some cells as holes.
    fn leave_out(&mut self, cells: &Expression) -> Result<(), Failure> {
        let places =
            self.reader.value(cells, &[])?.into_iter().flat_map(|cells| cells.flat_places());
        self.scene.left_out.extend(places);
        Ok(())
    }

    /// Adds the clues and the marks.
    fn finish(mut self) -> Result<Scene, Failure> {
        let board = &self.puzzle.board;
        let mut clues: Vec<_> = board.clues.iter().collect();
        clues.order_by_key(|(place, _)| **place);
        clues.extend(board.further_clues.iter().map(|(place, clue)| (place, clue)));
        for (&place, clue) in clues {
            let is_of_region = self.puzzle.program.clue_patterns[clue.pattern].is_of_regions();
            if is_of_region && let Some(region) = board.region_at(place) {
                self.region_clue(region, clue)?;
                continue;
            }
            match self.figures(Subject::Clue(clue.pattern)) {
                Some(figures) => self.draw_at(&figures, Value::Place(place), Pen::default())?,
                None => self.plain_clue(place, clue),
            }
        }
        for (mark, index) in board.marks.iter().zip(0..) {
            self.scene.marks.push(mark_words(self.puzzle, mark));
            self.mark(mark, Pen { mark: Some(index), ..Pen::default() })?;
        }
        settle_texts(&mut self.scene.items, board);
        Ok(self.scene)
    }

    /// What the files say of a subject's look, if anything.
    fn figures(&self, subject: Subject) -> Option<Vec<&'a Figure>> {
        let mut drawings =
            self.puzzle.program.drawings.iter().filter(|drawing| drawing.subject == subject);
        match subject {
            Subject::Board | Subject::Mark(_) => {
                let figures: Vec<_> = drawings.flat_map(|drawing| &drawing.figures).collect();
                (!figures.is_empty()).then_some(figures)
            }
            _ => Some(drawings.next_back()?.figures.iter().collect()),
        }
    }

    fn draw(
        &mut self,
        figures: &[&Figure],
        locals: &[Value],
        own: &Value,
        pen: Pen,
    ) -> Result<(), Failure> {
        figure::draw(&self.reader, &mut self.scene, figures, &Subjected { locals, own, pen })
    }

    fn draw_at(&mut self, figures: &[&Figure], subject: Value, pen: Pen) -> Result<(), Failure> {
        self.draw(figures, std::slice::from_ref(&subject), &subject, pen)
    }

    fn walls(&mut self, cells: impl Iterator<Item = Place>, pen: Pen) {
        let edges = border(&self.puzzle.board, &Vec::from_iter(cells));
        edges.into_iter().for_each(|edge| self.scene.add(Glyph::Wall(edge), pen));
    }

    fn layer(&mut self, layer: &AnswerLayer, alone: bool) -> Result<(), Failure> {
        let figures = self.figures(layer.subject);
        if let Some(parts) = layer.parts {
            for (index, part) in parts.iter().enumerate() {
                match &figures {
                    Some(figures) => {
                        let pen =
                            Pen { ink: Ink::Tint(part.piece.unwrap_or(index)), ..Pen::default() };
                        self.draw_at(figures, Value::List(part.cells.clone()), pen)?;
                    }
                    None => self.plain_part(layer.subject, part, index, alone),
                }
                for (cell, clue) in &part.carried {
                    self.scene.write(*cell, value_words(self.puzzle, clue), Pen::default());
                }
            }
            return Ok(());
        }
        if let (None, None, Some(value)) = (layer.kind, &figures, layer.values.first()) {
            self.scene.footnotes.push(format!(
                "{} = {}",
                layer.name,
                spell(self.puzzle, value, &[])
            ));
        }
        let owners = self.owners(layer.subject)?;
        let has_arrows = matches!(layer.subject, Subject::Layer(it) if self.puzzle.program.layers[it.index()].stored.has_arrows);
        for (place, value) in layer.entries() {
            let owner = owners.get(&place);
            match &figures {
                _ if *value == Value::Truth(false) => {}
                Some(figures) if let Some(owner) = owner => {
                    let own = if owner.as_list().is_some() { owner } else { &Value::Place(place) };
                    self.draw(figures, std::slice::from_ref(owner), own, Pen::found())?
                }
                None if let (Some(Value::List(cells)), Value::Truth(_)) = (owner, value) => {
                    cells.places().for_each(|cell| self.plain_value(cell, value))
                }
                None if has_arrows => self.scene.write(
                    place,
                    fancy_arrows(&value_words(self.puzzle, value)),
                    Pen::found(),
                ),
                Some(figures) => self.draw_at(figures, Value::Place(place), Pen::found())?,
                None => self.plain_value(place, value),
            }
        }
        let is_of_lines = matches!(layer.kind, Some(PlaceKind::Edge | PlaceKind::Link));
        self.lines += usize::from(is_of_lines && figures.is_none());
        let program = &self.puzzle.program;
        let is_shading = matches!(layer.subject, Subject::Layer(it) if program.is_shading(it));
        self.shadings += usize::from(is_shading && figures.is_none());
        Ok(())
    }

    fn plain_part(&mut self, subject: Subject, part: &Part, index: usize, alone: bool) {
        let regions = self.puzzle.program.settings.regions.as_ref().map(|setting| &setting.value);
        let are_regions = matches!(regions, Some(RegionSetting::Tiling(layer)) if subject == Subject::Layer(*layer));
        let Some(piece) = part.piece else {
            return self.walls(
                part.cells.places(),
                if are_regions { Pen::default() } else { Pen::found() },
            );
        };
        self.walls(part.cells.places(), Pen::default());
        // Copies of a single piece are told apart by colour too.
        let tint = if self.puzzle.board.pieces.len() > 1 { piece } else { index };
        for cell in part.cells.places() {
            let pen = Pen { ink: Ink::Tint(tint), ..Pen::default() };
            self.scene.fill(cell, pen.only_in(Medium::Picture));
            let is_free = !self.puzzle.board.clues.contains_key(&cell)
                && part.carried.iter().all(|(carrier, _)| *carrier != cell);
            if alone && is_free {
                let name = &self.puzzle.board.pieces[piece].name;
                self.scene.write(cell, name, Pen::found().only_in(Medium::Text));
            }
        }
    }

    fn plain_value(&mut self, place: Place, value: &Value) {
        let pen = Pen::found();
        match (value, self.puzzle.board.ends(place)) {
            (Value::Number(0), Some(_)) => {}
            (Value::Truth(_) | Value::Number(1 | 2), Some(_)) => {
                let (small, double) = (value.as_number().is_some(), *value == Value::Number(2));
                let style = Style { small, double, ..Style::default() };
                for through in self.puzzle.board.strokes(place) {
                    self.line(through, Pen { style, ..pen });
                }
            }
            (Value::Truth(_), None) if place.kind == PlaceKind::Cell => {
                let later = self.shadings.checked_sub(1).map(later_colour);
                self.scene.fill(place, later.map_or(pen, |it| Pen::default().coloured(it)));
            }
            (Value::Truth(_), None) => {
                let style = Style { small: true, ..Style::default() };
                self.symbol(Symbol::Circle, place, Pen { style, ..pen.coloured(Colour::Black) });
            }
            _ => self.scene.write(place, value_words(self.puzzle, value), pen),
        }
    }

    /// A layer's line. After the first layer it has a colour of its own, and in text is doubled.
    fn line(&mut self, through: Vec<Point>, pen: Pen) {
        let line = Glyph::Line { through, headed: false };
        let Some(later) = self.lines.checked_sub(1) else { return self.scene.add(line, pen) };
        let pen = pen.coloured(later_colour(later));
        let style = Style { double: true, ..pen.style };
        self.scene.add(line.clone(), Pen { style, ..pen.only_in(Medium::Text) });
        self.scene.add(line, pen.only_in(Medium::Picture));
    }

    fn symbol(&mut self, symbol: Symbol, at: Place, pen: Pen) {
        let at = self.puzzle.board.point(at);
        self.scene.add(Glyph::Symbol { symbol, at, position: Position::Centre, toward: None }, pen);
    }

    fn region_clue(&mut self, region: &List, clue: &Clue) -> Result<(), Failure> {
        if let Some(figures) = self.figures(Subject::Clue(clue.pattern)) {
            return self.draw_at(&figures, Value::List(region.clone()), Pen::default());
        }
        for first in region.places().take(1) {
            let (at, words) = (self.puzzle.board.point(first), vec![self.puzzle.clue_text(clue)]);
            self.scene.add(Glyph::Text { at, position: Position::Corner, words }, Pen::default());
        }
        Ok(())
    }

    /// The region or the mark of each seat, if a layer is on those.
    fn owners(&self, subject: Subject) -> Result<FxHashMap<Place, Value>, Failure> {
        let Subject::Layer(layer) = subject else { return Ok(FxHashMap::default()) };
        let layer = &self.puzzle.program.layers[layer.index()];
        let Some((seats, owners)) = layer.places.as_ref().zip(layer.stored.owners.as_ref()) else {
            return Ok(FxHashMap::default());
        };
        let list = |list| {
            Ok::<_, Failure>(
                self.reader
                    .value(list, &[])?
                    .and_then(|it| it.as_list().cloned())
                    .unwrap_or_default(),
            )
        };
        Ok(list(seats)?.places().zip(list(owners)?.iter().cloned()).collect())
    }

    fn plain_clue(&mut self, place: Place, clue: &Clue) {
        let parts = &self.puzzle.program.clue_patterns[clue.pattern].parts;
        // Pictures in a file write a black cell this way, and the manual promises the same look.
        if matches!(&parts[..], [PatternPart::Text(text)] if text == "#")
            && place.kind == PlaceKind::Cell
        {
            return self.scene.add(Glyph::Fill(self.puzzle.board.point(place)), Pen::default());
        }
        let mut token = self.puzzle.clue_text(clue);
        if place.kind == PlaceKind::Vertex {
            self.symbol(Symbol::Circle, place, Pen::default().only_in(Medium::Picture));
        }
        let is_arrow = |part: &PatternPart| {
            matches!(
                part,
                PatternPart::Field { holds: FieldContent::Arrow | FieldContent::Arrows, .. }
            )
        };
        if parts.iter().any(is_arrow) {
            // On a grid without slanting directions, `^>` is two arrows.
            let is_split = self.puzzle.board.directions().len() == 4;
            token = if is_split {
                token.split_inclusive(|_| true).map(fancy_arrows).collect()
            } else {
                fancy_arrows(&token)
            };
        }
        let words = token.split(',').map(String::from).collect();
        self.scene.add(
            Glyph::Text { at: self.puzzle.board.point(place), position: Position::Centre, words },
            Pen::default(),
        );
    }

    fn mark(&mut self, mark: &Mark, pen: Pen) -> Result<(), Failure> {
        let parameters = &self.puzzle.program.mark_kinds[mark.kind.index()].parameters;
        let arguments = || parameters.iter().zip(&mark.arguments);
        let mut groups = Vec::<Value>::new();
        let mut cells = Vec::new();
        for (_, argument) in arguments().filter(|(parameter, _)| !is_mark_value(parameter.takes)) {
            match argument {
                Value::List(items) if items.iter().any(|item| item.as_list().is_some()) => {
                    groups.extend(items.iter().cloned());
                }
                Value::List(items) => cells.extend(items.places()),
                place => cells.extend(place.as_place()),
            }
        }
        if !cells.is_empty() {
            groups.insert(0, Value::List(cells.into_iter().collect()));
        }
        let own = Value::List(groups.into());
        if let Some(figures) = self.figures(Subject::Mark(mark.kind)) {
            return self.draw(&figures, &mark.arguments, &own, pen);
        }
        // A look that no file chose says nothing of the mark's kind, so the mark is spelt out too.
        self.scene.footnotes.push(mark_words(self.puzzle, mark));
        let pen = Pen { mark: None, ..pen }.only_in(Medium::Picture);
        let given = |(parameter, value): &(&MarkParameter, &Value)| {
            is_mark_value(parameter.takes) && **value != Value::Absent
        };
        let word = |value: &Value| {
            let letter = value.as_number().and_then(|it| self.puzzle.program.letter(it));
            letter.map_or_else(|| spell(self.puzzle, value, &[]), String::from)
        };
        let items = |value: &Value| match value {
            Value::List(items) => Vec::from_iter(items.iter().map(word)).join(","),
            _ => word(value),
        };
        let words: Vec<_> = arguments().filter(given).map(|(_, value)| items(value)).collect();
        for (index, mut cells) in figure::groups(&own).into_iter().enumerate() {
            cells.sort_unstable();
            cells.dedup();
            let on_board = cells[0].kind == PlaceKind::Cell && self.scene.shows(cells[0]);
            if index == 0 && !words.is_empty() {
                let position = if on_board { Position::Corner } else { Position::Centre };
                self.scene.add(
                    Glyph::Text {
                        at: self.puzzle.board.point(cells[0]),
                        position,
                        words: words.clone(),
                    },
                    pen,
                );
            }
            cells.retain(|&cell| cell.kind == PlaceKind::Cell && self.scene.shows(cell));
            let style = Style { dashed: true, ..Style::default() };
            self.scene.add(Glyph::Outline(cells), Pen { style, ..pen });
        }
        Ok(())
    }
}

/// The colour of the second layer that is drawn in one way, of the third, and so on.
fn later_colour(later: usize) -> Colour {
    [Colour::Red, Colour::Green, Colour::Orange, Colour::Purple][later % 4]
}
