//! The name of a puzzle's genre, and what its solver is to do.

use puz_language::program::{self, FileOrigin, Role, Rule};
use puz_language::puzzle::Puzzle;

use super::rules::first_sentence;
use super::words::capitalised;

/// What kind of puzzle it is, as a heading would say it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Heading {
    pub name: String,
    /// What the solver is to do, and the setter's own notes.
    pub lead: Vec<String>,
}

/// A genre's file opens with `/// Name: what to do.`
pub fn heading(puzzle: &Puzzle) -> Heading {
    let declarations = &puzzle.program.declarations;
    let opening = |file| {
        let introduction = program::introduction(&puzzle.sources.file(file).text);
        introduction.replace("\n\n", " ").replace('\n', " ")
    };
    let (mut names, mut lead) = (Vec::new(), Vec::new());
    let boards = puzzle.program.boards.iter().map(|board| board.file.0 as usize);
    for &(file, _) in [0].into_iter().chain(boards).flat_map(|it| &declarations.files[it].uses) {
        let opening = opening(file);
        let named = name_and_task(&opening);
        // The library goes on to say how its clues are typed, which a solver needn't know.
        let is_library = matches!(declarations.origin(file), FileOrigin::Library(_));
        let name = match (named, declarations.origin(file)) {
            (Some((name, _)), _) => name.to_string(),
            (None, FileOrigin::Library(name)) => capitalised(&name.replace(['-', '/'], " ")),
            _ => continue,
        };
        if !names.contains(&name) {
            names.push(name);
            let task = named.map(|(_, task)| if is_library { first_sentence(task) } else { task });
            lead.extend(task.map(capitalised));
        }
    }
    // The genre's own summary may state the very rule that is gone.
    if !declarations.dropped_rules.is_empty() {
        lead.clear();
    }
    let notes = opening(Default::default());
    let has_own_clues = declarations.clue_statements.iter().any(|span| span.file.0 == 0);
    if let Some((name, task)) = name_and_task(&notes).filter(|_| has_own_clues) {
        return Heading { name: name.into(), lead: vec![capitalised(task)] };
    }
    lead.extend(Some(notes).filter(|notes| !notes.is_empty()));
    let is_own = |rule: &Rule| rule.role == Role::Rule && rule.span.file.0 == 0;
    let is_variant =
        !declarations.dropped_rules.is_empty() || puzzle.program.rules.iter().any(is_own);
    let name = match names.join(" + ") {
        name if name.is_empty() => puzzle.program.settings.title.clone().unwrap_or("Puzzle".into()),
        name if is_variant => name + " variant",
        name => name,
    };
    let mut marks = Vec::new();
    for mark in &puzzle.board.marks {
        let declared = declarations.mark(mark.kind);
        let words = declared.name.replace('_', " ");
        // A genre that has one kind of mark is that genre all the same.
        if declarations.offered_marks().count() > 3 && !marks.contains(&words) {
            marks.push(words);
        }
    }
    let name = if marks.is_empty() { name } else { format!("{name} ({})", marks.join(", ")) };
    Heading { name, lead }
}

fn name_and_task(opening: &str) -> Option<(&str, &str)> {
    opening.split_once(": ").filter(|(name, _)| name.len() <= 40 && *name != "Clues")
}
