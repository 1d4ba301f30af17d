//! Turns what a player has entered in a file into `solution` pictures.

use puz_base::source::Diagnostic;
use puz_language::edit::region_labels;
use puz_language::program::ClueSite;
use rustc_hash::FxHashMap;

use super::layout::Answer;
use super::places::{Clues, Places, Spot, table};
use crate::draft::{Draft, Picture, names};

#[derive(Default)]
pub struct Answers<'a> {
    layers: Vec<(&'a Answer<'a>, &'a Places)>,
    entered: FxHashMap<(&'a str, Spot), String>,
    /// The layers that list segments, with their pictures.
    pub listed: Vec<(String, Picture)>,
    /// Whether anything but blanks and notes was entered.
    pub is_begun: bool,
}

impl<'a> Answers<'a> {
    pub fn expect(&mut self, answer: &'a Answer, places: &'a Places) {
        if self.layers.iter().all(|(other, _)| other.layer != answer.layer) {
            self.layers.push((answer, places));
        }
    }

    /// Whether the value means something in this layer.
    pub fn enter(&mut self, answer: &'a Answer, spot: Spot, value: &str, is_blank: bool) -> bool {
        let Some((token, is_entered)) = answer.read(value) else { return false };
        self.entered.insert((answer.layer, spot), token);
        self.is_begun |= is_entered && !is_blank;
        true
    }

    /// Says nothing of these spots, in the layer that was last expected.
    pub fn leave_open(&mut self, spots: &[Spot]) {
        if let Some(&(answer, _)) = self.layers.last() {
            self.entered.extend(spots.iter().map(|&spot| ((answer.layer, spot), "?".into())));
        }
    }

    /// Each layer's name and picture.
    pub fn pictures(
        &self,
        draft: &Draft,
        clues: &Clues,
        warnings: &mut Vec<Diagnostic>,
    ) -> Vec<(String, Picture)> {
        let picture = |&(answer, places): &(&Answer, &Places)| match answer.is_tiling {
            true => (answer.layer.to_string(), self.tiling(answer, draft, clues, warnings)),
            false => (answer.layer.to_string(), self.values(answer, places, draft, clues)),
        };
        self.layers.iter().map(picture).chain(self.listed.iter().cloned()).collect()
    }

    fn token(&self, answer: &Answer, spot: Spot, draft: &Draft, clues: &Clues) -> String {
        match (self.entered.get(&(answer.layer, spot)), draft.site(spot)) {
            (_, Some((ClueSite::Cells, index))) if draft.is_hole(index) => ".".into(),
            (Some(token), _) => token.clone(),
            _ => answer.implied(clues.get(&spot).map(String::as_str)),
        }
    }

    fn values(&self, answer: &Answer, places: &Places, draft: &Draft, clues: &Clues) -> Picture {
        let (bottom, right) = draft.far_corner();
        // The picture of a layer of lines also has the places that they join, and the gaps.
        let (rows, node) = match places {
            Places::Borders => (table(1..=bottom - 1, 1..=right - 1, 1), Some(1)),
            Places::Edges => (table(0..=bottom, 0..=right, 1), Some(0)),
            Places::Vertices | Places::InnerVertices => (table(0..=bottom, 0..=right, 2), None),
            _ => (table(1..=bottom, 1..=right, 2), None),
        };
        let token = |&(y, x): &Spot| match (node, self.token(answer, (y, x), draft, clues)) {
            (Some(node), _) if y % 2 == x % 2 => if y % 2 == node { "+" } else { "." }.into(),
            (Some(node), token) if token == "#" => if y % 2 == node { "-" } else { "|" }.into(),
            (_, token) => token,
        };
        Picture::new(rows[0].len(), rows.iter().flatten().map(token).collect())
    }

    fn tiling(
        &self,
        answer: &Answer,
        draft: &Draft,
        clues: &Clues,
        warnings: &mut Vec<Diagnostic>,
    ) -> Picture {
        let is_left_out = |cell: usize| {
            let clue = clues.get(&draft.centre(cell));
            clue.is_some_and(|clue| answer.givens.ours(clue).is_some())
        };
        let by = self.layers.iter().find(|(other, _)| Some(other.layer) == answer.by);
        let differ = |a: usize, b: usize| {
            by.is_some_and(|(by, _)| {
                let [a, b] = [a, b].map(|cell| self.token(by, draft.centre(cell), draft, clues));
                a != b && a != "." && b != "."
            })
        };
        let is_wall = |spot| self.entered.get(&(answer.layer, spot)).is_some_and(|it| it == "#");
        let alone = self.layers.iter().find(|(other, _)| Some(other.layer) == answer.alone);
        let is_alone = |cell| {
            alone.is_some_and(|it| self.token(it.0, draft.centre(cell), draft, clues) == "#")
        };
        let parts = draft.flood(&|a, b| {
            !(is_alone(a)
                || is_alone(b)
                || is_wall(draft.between(a, b))
                || differ(a, b)
                || is_left_out(a)
                || is_left_out(b))
        });
        let kept = parts.iter().enumerate().map(|(cell, part)| part.filter(|_| !is_left_out(cell)));
        let mut labels = region_labels(kept);
        // A wall that parts nothing is an unfinished answer, unless other values make the parts.
        let walls = Places::Borders.rows(draft).into_iter().flatten().filter(|&it| is_wall(it));
        let loose =
            walls.filter(|_| by.is_none()).filter_map(|wall| Some((wall, draft.beside(wall)?)));
        let loose = loose.filter(|&(_, (a, b))| parts[a].is_some() && parts[a] == parts[b]);
        for (index, (wall, (a, b))) in loose.enumerate() {
            (labels[a], labels[b]) = ("?".into(), "?".into());
            if index == 0 {
                let cells = names(&draft.around(wall)).replace(' ', " and ");
                let message = format!("the answer's wall between {cells} parts nothing");
                warnings.push(Diagnostic::new(message + ", so those cells are left open"));
            }
        }
        Picture::new(draft.width, labels)
    }
}
