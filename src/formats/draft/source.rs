//! A draft as `.puz` text, and as the puzzle of that text.

use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure, Files};
use puz_language::edit::{self, About, Document, MarkValue};
use puz_language::program::ClueSite;
use puz_language::puzzle::Puzzle;

use super::{Draft, Mark, Picture};
use crate::unless_faulty;

const HOW_TO_GO_ON: &str = "No rule enforces the parts below, so this puzzle gets no verdict.
Write the rule for each and delete its line, or only delete the line if it adds nothing.";

impl Draft {
    pub fn to_puz(&self) -> Result<String, Diagnostic> {
        if let Some(text) = &self.carried {
            return Ok(text.clone());
        }
        let rows = |it: &Picture| edit::Picture::rectangle(it.columns, it.tokens.iter().cloned());
        let mut document = Document::default();
        document.set_notes(self.notes.trim());
        self.uses.iter().try_for_each(|used| match used.name.starts_with('"') {
            true => document.add_source(&format!("use {}", used.name)),
            false => document.add_use(&used.name),
        })?;
        for (about, text) in [(About::Title, &self.title), (About::Author, &self.author)] {
            document.set_about(about, text.as_deref().unwrap_or_default());
        }
        if self.is_bricks {
            document.add_source("grid bricks")?;
        }
        if self.holes.contains(&true) {
            let tokens = self.holes.iter().map(|&hole| if hole { "." } else { "#" }.into());
            document.set_grid(&edit::Picture::rectangle(self.width, tokens))?;
        } else if self.has_diagonals {
            document
                .add_source(&format!("grid {} x {} with diagonals", self.height, self.width))?;
        } else {
            document.set_grid_size(self.height as u64, self.width as u64);
        }
        if let Some(alphabet) = &self.alphabet {
            document.set_parameter("alphabet", &edit::quote(alphabet))?;
        }
        self.parameters.iter().try_for_each(|it| document.set_parameter(&it.name, &it.value))?;
        if let Some(regions) = &self.regions {
            let labels = edit::region_labels(regions.iter().copied());
            document.set_regions(&edit::Picture::rectangle(self.width, labels))?;
        }
        for (site, clues) in self.merged_clues() {
            let picture =
                if site == ClueSite::Edges { rows(&clues).between() } else { rows(&clues) };
            document.set_clues(site, &picture)?;
        }
        self.shapes.iter().try_for_each(|(name, cells)| document.set_shape(name, &rows(cells)))?;
        for Mark { name, values, groups, .. } in &self.marks {
            let values = values.iter().map(|&value| MarkValue::Number(value)).collect();
            document.add_mark(&edit::Mark {
                name: name.clone(),
                values,
                groups: groups.clone(),
            })?;
        }
        self.rules.iter().try_for_each(|rule| document.add_source(rule))?;
        if !self.confirmed.is_empty() {
            let guesses = self.confirmed.join(";\n// ");
            document.add_source(&format!(
                "// Guessed, and true of the stored solution:\n// {guesses}."
            ))?;
        }
        if !self.unread.is_empty() {
            document.add_source(&format!("// {}", HOW_TO_GO_ON.replace('\n', "\n// ")))?;
        }
        self.unread.iter().for_each(|part| document.add_unread(part));
        if let Some(solution) = &self.solution {
            document.set_solution(None, &rows(solution))?;
        }
        for (layer, picture) in &self.answers {
            document.set_solution(Some(layer), &rows(picture))?;
        }
        Ok(document.to_string())
    }

    /// The pictures of clues. That of the edges takes in those of the cells and the vertices.
    fn merged_clues(&self) -> Vec<(ClueSite, Picture)> {
        let mut clues = self.clues.clone();
        let Some(at) = clues.iter().position(|it| it.0 == ClueSite::Edges) else { return clues };
        let mut between = clues.remove(at).1;
        clues.retain(|(site, picture)| {
            let margin = match site {
                ClueSite::Cells => 1,
                // There a `+` would be a bare vertex.
                ClueSite::Vertices if picture.tokens.iter().all(|it| it != "+") => 0,
                _ => return true,
            };
            for (index, token) in picture.tokens.iter().enumerate() {
                let (y, x) = (
                    2 * (index / picture.columns) + margin,
                    2 * (index % picture.columns) + margin,
                );
                between.tokens[y * between.columns + x] = token.clone();
            }
            false
        });
        clues.push((ClueSite::Edges, between));
        clues
    }

    /// The puzzle so far. `None` if it has an error, which the user will see when it is loaded again.
    pub fn load(&self, files: &dyn Files, budget: &Budget) -> Result<Option<Puzzle>, Failure> {
        let loaded = Puzzle::load("draft", self.to_puz()?, files, &[], budget);
        unless_faulty(loaded.map_err(|(_, failure)| failure))
    }
}
