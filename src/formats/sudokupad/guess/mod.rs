//! Guesses what SudokuPad's drawings mean.
//!
//! `lines` and `shapes` say which forms the figures make, such as a line with a bulb. The library's
//! `sudoku.scl` says what a form may mean, and which colours and words speak for each meaning
//! (`prose`). Figures that look alike get one meaning together. A stored solution must bear it out,
//! and without one the guess is listed as unread.

mod lines;
mod prose;
mod shapes;

use prose::Meaning;
pub use prose::Prose;
use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::{Failure, NoFiles};
use puz_language::board::{Filling, Solution, Value};
use puz_language::eval::Evaluator;
use puz_language::program::Role;

use super::figures::Figures;
use crate::draft::{Cell, Draft, Mark};
use crate::paint::Paint;
use crate::rules::first_word;
use crate::sketch::Sketch;
use crate::unless_faulty;

/// Each trial loads the puzzle, so these bound the work. What is past them stays a drawing.
const MOST_TRIALS: usize = 150;
const LARGEST_GRID: usize = 36;
const MOST_FIGURES: usize = 3_000;

/// One way to see some figures that look alike.
#[derive(Clone, Default)]
struct Sighting {
    form: &'static str,
    paint: Option<Paint>,
    /// The values and the cells of a mark for each.
    clues: Vec<(Vec<i64>, Vec<Vec<Cell>>)>,
    /// The figures that it accounts for, by their indices.
    strokes: Vec<usize>,
    shapes: Vec<usize>,
}

struct Guesser<'a> {
    figures: &'a Figures,
    prose: &'a Prose,
    meanings: Vec<Meaning>,
    draft: &'a mut Draft,
    budget: &'a Budget,
    used_strokes: Vec<bool>,
    used_shapes: Vec<bool>,
    trials: usize,
}

/// `switches` are the link's rules for the whole grid that are not yet read.
pub fn read(
    figures: Figures,
    prose: &Prose,
    mut switches: Vec<String>,
    draft: &mut Draft,
    budget: &Budget,
) -> Result<(), Failure> {
    let (used_strokes, used_shapes) =
        (vec![false; figures.strokes.len()], vec![false; figures.shapes.len()]);
    let meanings = Meaning::all();
    let mut guesser = Guesser {
        figures: &figures,
        prose,
        meanings,
        draft,
        budget,
        used_strokes,
        used_shapes,
        trials: 0,
    };
    if guesser.draft.width <= LARGEST_GRID
        && figures.strokes.len() + figures.shapes.len() <= MOST_FIGURES
    {
        for sightings in lines::sightings(&figures, guesser.draft) {
            guesser.consider(&sightings)?;
        }
        guesser.consider_shapes()?;
        guesser.consider_the_board(&mut switches)?;
    }
    let Guesser { draft, used_strokes, used_shapes, .. } = guesser;
    draft.unread.extend(switches.iter().map(|name| format!("the rule {name}, for the whole grid")));
    let mut sketch = Sketch::default();
    for (stroke, _) in figures.strokes.iter().zip(used_strokes).filter(|(_, is_used)| !is_used) {
        sketch.add_stroke(stroke, draft);
    }
    for (shape, _) in figures.shapes.iter().zip(used_shapes).filter(|(_, is_used)| !is_used) {
        sketch.add_shape(shape, draft);
    }
    sketch.finish(draft);
    Ok(())
}

impl Guesser<'_> {
    /// Takes the first way to see some figures that has a meaning which holds.
    fn consider(&mut self, sightings: &[Sighting]) -> Result<(), Failure> {
        for sighting in sightings.iter().filter(|it| !it.clues.is_empty()) {
            let of_its_form = self.meanings.iter().filter(|it| it.form == sighting.form);
            let weighed = of_its_form
                .filter_map(|it| Some((it.weight(self.prose, sighting.paint.as_ref())?, it)));
            let mut ranked =
                Vec::from_iter(weighed.map(|(weight, it)| (weight, it.source.clone())));
            ranked.order_by_key(|(weight, _)| std::cmp::Reverse(*weight));
            for (_, source) in ranked {
                let mut trial = self.bare_draft();
                add(&source, sighting, &mut trial);
                if self.holds(&trial)? {
                    add(&source, sighting, self.draft);
                    sighting.strokes.iter().for_each(|&at| self.used_strokes[at] = true);
                    sighting.shapes.iter().for_each(|&at| self.used_shapes[at] = true);
                    let colour = sighting.paint.as_ref().map(|it| format!(" in {}", it.name()));
                    self.tell(format!(
                        "each {}{} is `{source}`",
                        sighting.form,
                        colour.unwrap_or_default()
                    ));
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Tries the rules that nothing draws, which may depend on the marks that were found.
    fn consider_the_board(&mut self, switches: &mut Vec<String>) -> Result<(), Failure> {
        let mut facts = Vec::from_iter(self.draft.marks.iter().map(|mark| mark.name.clone()));
        facts.extend(switches.iter().cloned());
        for meaning in
            std::mem::take(&mut self.meanings).into_iter().filter(|it| it.form == "board")
        {
            let used = meaning.source.strip_prefix("use ");
            if self.draft.uses.iter().any(|it| Some(&*it.name) == used)
                || !meaning.is_stated(self.prose, &facts)
            {
                continue;
            }
            let mut trial = Draft { marks: self.draft.marks.clone(), ..self.bare_draft() };
            trial.add_statement(&meaning.source);
            if self.holds(&trial)? {
                self.draft.add_statement(&meaning.source);
                switches.retain(|switch| !meaning.answers(switch));
                let rule = meaning.source.split('"').nth(1).map(str::to_lowercase);
                self.tell(
                    rule.unwrap_or_else(|| format!("the rules include `{}`", meaning.source)),
                );
            }
        }
        Ok(())
    }

    fn tell(&mut self, guess: String) {
        if self.draft.solution.is_some() {
            self.draft.confirmed.push(guess);
        } else {
            self.draft.add_guess(&guess);
        }
    }

    /// The grid, with its digits and its houses.
    fn bare_draft(&self) -> Draft {
        let Draft { height, width, parameters, regions, uses, .. } = &*self.draft;
        let is_bare = |name: &str| matches!(name, "sudoku" | "sudoku/no-boxes" | "sudoku/fog");
        Draft {
            uses: uses.iter().filter(|used| is_bare(&used.name)).cloned().collect(),
            parameters: parameters.clone(),
            regions: regions.clone(),
            ..Draft::new("sudoku", *height, *width)
        }
    }

    /// Whether a trial is a well-formed puzzle that the stored solution, if any, solves.
    fn holds(&mut self, trial: &Draft) -> Result<bool, Failure> {
        self.trials += 1;
        if self.trials > MOST_TRIALS {
            return Ok(false);
        }
        let Some(puzzle) = trial.load(&NoFiles, self.budget)? else { return Ok(false) };
        let Some(stored) = &self.draft.solution else { return Ok(true) };
        let digits = stored.tokens.iter().map(|it| it.parse().map_or(Value::Absent, Value::Number));
        let solution = Solution { layers: vec![Filling::Values(digits.collect())] };
        let evaluator = Evaluator::new(&puzzle.program, &puzzle.board, self.budget);
        let broken = unless_faulty(evaluator.with_solution(&solution).broken(Role::Rule, 1))?;
        Ok(broken.is_some_and(|it| it.is_empty()))
    }
}

/// Adds a meaning's `use`, or its mark for each clue of a sighting.
fn add(source: &str, sighting: &Sighting, draft: &mut Draft) {
    let (name, value) = first_word(source);
    if name == "use" {
        return draft.add_use(value);
    }
    for (values, groups) in &sighting.clues {
        let mark = Mark::new(
            name,
            value.parse().into_iter().chain(values.iter().copied()),
            groups.clone(),
        );
        // One line may be drawn twice, to give it a rim.
        let is_same = |other: &Mark| {
            let is_turned =
                || groups.len() == 1 && other.groups[0].iter().eq(groups[0].iter().rev());
            other.name == mark.name
                && other.values == mark.values
                && (other.groups == mark.groups || is_turned())
        };
        if !draft.marks.iter().any(is_same) {
            draft.marks.push(mark);
        }
    }
}
