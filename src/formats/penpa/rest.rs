//! Accounts for what is no clue and no mark: parts of the answer that are given, holes, a parameter
//! in the margin, and what stays unread.

use puz_base::source::Failure;
use puz_language::grid::Point;
use puz_language::program::{LayerContent, RegionSetting};

use super::drawing::{Course, Path, around};
use super::look::{self, Atom, shape};
use super::read::{Reader, cell_of};
use crate::draft::{Cell, Draft, Mark, names, renumbered, usual_boxes};
use crate::sketch::{Sketch, place};

/// The rows and columns of the cells that a point touches, however far out.
fn touched(point: Point) -> Vec<(i64, i64)> {
    let numbers = |cell: Point| (i64::from((cell.y + 1) >> 1), i64::from((cell.x + 1) >> 1));
    around(point).into_iter().map(numbers).collect()
}

fn listed(cells: &[Cell]) -> String {
    format!("[{}]", names(cells).replace(' ', ", "))
}

impl Reader<'_> {
    pub fn make_hole(&mut self, cell: Cell) {
        let index = self.draft.index(cell);
        self.draft.holes[index] = true;
        self.draft.regions.iter_mut().for_each(|regions| regions[index] = None);
    }

    pub fn finish(mut self) -> Result<Draft, Failure> {
        self.read_parameters();
        self.read_inner_walls();
        self.read_givens();
        for rule in &self.legend.guesses {
            self.draft.add_statement(rule);
            self.draft.add_guess(&rule.split('"').nth(1).unwrap_or(rule).to_lowercase());
        }
        let Reader { drawing, mut draft, program, .. } = self;
        // A genre's own boxes need no picture.
        let has_boxes = program
            .settings
            .regions
            .is_some_and(|it| matches!(it.value, RegionSetting::Boxes(None)));
        draft
            .regions
            .take_if(|regions| has_boxes && renumbered(regions) == usual_boxes(draft.width));
        let mut sketch = Sketch::default();
        for (point, look) in drawing.looks.iter().filter(|(_, look)| !look.is_empty()) {
            draft.unread.push(format!("{}{}", look::words(look), place("at", &touched(*point))));
            look.iter().for_each(|atom| keep(atom, &touched(*point), &mut sketch, &mut draft));
        }
        drawing.paths.iter().for_each(|path| keep_path(path, &mut sketch, &mut draft));
        sketch.finish(&mut draft);
        draft.unread.extend(drawing.others);
        draft.unread.dedup();
        Ok(draft)
    }

    /// Takes the points whose whole look is `sought`, and that lie amid cells of the board.
    fn take(&mut self, sought: &[Atom]) -> Vec<Vec<Cell>> {
        let cells = &self.drawing.cells;
        let is_sought = |point: &Point, look: &mut Vec<Atom>| {
            look.len() == 1
                && sought.contains(&look[0])
                && around(*point).iter().all(|it| cells.contains(it))
        };
        let points = self.drawing.looks.extract_if(.., is_sought);
        points.map(|(point, _)| around(point).into_iter().map(cell_of).collect()).collect()
    }

    fn read_inner_walls(&mut self) {
        let Some(file) = self.legend.inner_walls else { return };
        for pair in self.take(&[shape("wall", "", false)]) {
            self.draft.add_use(file);
            self.draft.marks.push(Mark::new("wall", [], vec![pair]));
        }
    }

    fn read_givens(&mut self) {
        let dark = self.take(&[Atom::Fill("black"), Atom::Fill("grey")]).concat();
        if let Some(layer) = self.layer(|id, _| self.program.is_shading(id)) {
            let light = self.take(&[Atom::Fill("green")]).concat();
            for (cells, look, quantifier, state) in
                [(dark, "dark", "every", ""), (light, "green", "no", "not ")]
            {
                if !cells.is_empty() {
                    let sentence = format!("the {look} cells are given as {state}{layer}");
                    self.give(
                        &sentence,
                        format!("{quantifier} c in {}: c.{layer}", listed(&cells)),
                    );
                }
            }
        } else if !dark.is_empty() {
            self.draft.add_guess("the dark cells are no part of the board");
            dark.into_iter().for_each(|cell| self.make_hole(cell));
        }
        if let Some(layer) = self.layer(|_, content| matches!(content, LayerContent::Tiling { .. }))
        {
            let mut walls = self.take(&[shape("wall", "", false)]);
            walls.retain(|pair| pair.iter().all(|&cell| self.draft.has_cell(cell)));
            if !walls.is_empty() {
                let pairs = Vec::from_iter(walls.iter().map(|pair| listed(pair))).join(", ");
                self.give(
                    "the walls that are drawn are given",
                    format!("no a, b in [{pairs}]: b in a.{layer}"),
                );
            }
        }
    }

    fn give(&mut self, guess: &str, condition: String) {
        self.draft.rules.push(format!("rule \"T{}\"\n  {condition}", &guess[1..]));
        self.draft.add_guess(guess);
    }

    fn read_parameters(&mut self) {
        let is_outside =
            |point: &Point| around(*point).iter().all(|it| !self.drawing.cells.contains(it));
        let margin =
            Vec::from_iter(self.drawing.looks.iter().filter(|(point, _)| is_outside(point)));
        let texts = Vec::from_iter(margin.iter().flat_map(|(_, look)| look::texts(look)));
        let number = texts
            .first()
            .filter(|_| texts.len() == 1)
            .and_then(|it| it.trim_matches(['x', ',']).parse::<u16>().ok());
        let margin = Vec::from_iter(margin.into_iter().map(|(point, _)| *point));
        let counted = self.legend.counted.clone().zip(number);
        if let Some((name, number)) = &counted {
            self.draft.set(name, number.to_string());
            // A picture of what is counted may stand beside the number.
            let is_label =
                |atom: &Atom| matches!(atom, Atom::Text(..) | Atom::Shape { form: "star", .. });
            margin.iter().for_each(|it| {
                self.drawing.looks.entry(*it).or_default().retain(|atom| !is_label(atom))
            });
        }
        let is_set = |name: &&String| {
            self.rules
                .sets
                .iter()
                .map(|it| &it.0)
                .chain(counted.iter().map(|it| &it.0))
                .any(|it| it == *name)
        };
        for name in self.legend.asked.iter().filter(|name| !is_set(name)) {
            self.draft.add_guess(&format!(
                "`{name}` has its usual value; `--set {name}=…` gives another"
            ));
        }
    }
}

fn keep(atom: &Atom, cells: &[(i64, i64)], sketch: &mut Sketch, draft: &mut Draft) {
    match atom {
        Atom::Text("", text) => sketch.add_text("{}", text, cells),
        Atom::Text(position, text) => sketch.add_text(&format!("{{}} in {position}"), text, cells),
        Atom::Fill(colour) => sketch.add_figure(&format!("fill {colour}"), cells, draft),
        Atom::Shape {
            form: "circle" | "square" | "diamond" | "star" | "cross",
            toward: None,
            ..
        } => sketch.add_figure(&atom.words(), cells, draft),
        Atom::Shape { form: "arrow" | "triangle" | "diagonal", .. } => {
            sketch.add_drawing(&atom.words(), cells)
        }
        _ => {}
    }
}

fn keep_path(path: &Path, sketch: &mut Sketch, draft: &mut Draft) {
    let cells = Vec::from_iter(path.points.iter().flat_map(|&point| touched(point).pop()));
    let Path { colour, is_thick, .. } = path;
    let (what, figure) = match path.course {
        Course::Line => {
            ("line through", format!("{}line {colour}", if *is_thick { "thick " } else { "" }))
        }
        Course::Arrow => ("arrow through", format!("arrow {colour}")),
        Course::Cage => ("cage at", format!("dashed outline {colour}")),
    };
    if path.points.iter().all(|&point| around(point).len() == 1) {
        draft.unread.push(format!("a {colour}{}", place(what, &cells)));
        sketch.add_figure(&figure, &cells, draft);
    } else {
        draft
            .unread
            .push(format!("a {colour}{}", place("line along the sides or corners of", &cells)));
    }
}
