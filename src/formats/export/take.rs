//! How a writer empties a draft.

use puz_base::source::Diagnostic;
use puz_language::program::ClueSite;

use super::Target;
use crate::draft::{Draft, Parameter, Picture, usual_boxes};

impl Draft {
    /// Takes a library file, and those that it uses.
    pub(crate) fn take_use(&mut self, name: &str) -> bool {
        let Some(at) = self.uses.iter().position(|used| used.name == name) else { return false };
        let includes = self.uses.remove(at).includes;
        self.uses.retain(|used| !includes.contains(&used.name.as_str()));
        true
    }

    /// Takes `use sudoku` and the usual boxes, and gives the size.
    pub(crate) fn take_sudoku(&mut self, target: Target) -> Result<usize, Diagnostic> {
        if !self.take_use("sudoku") {
            let refusal = self.refuse_the_rest(target).err();
            return Err(refusal.unwrap_or_else(|| target.refusal("anything but a sudoku", None)));
        }
        if self.height != self.width {
            return Err(target.refusal("a grid that is not square", None));
        }
        self.regions.take_if(|regions| *regions == usual_boxes(self.width));
        Ok(self.width)
    }

    pub(crate) fn take_clues(&mut self, site: ClueSite) -> Picture {
        let (rows, columns) = self.picture_size(site);
        match self.clues.iter().position(|(other, _)| *other == site) {
            Some(at) => self.clues.remove(at).1,
            None => Picture::new(columns, vec![".".into(); rows * columns]),
        }
    }

    /// Takes a parameter, and gives its numbers.
    pub(crate) fn take_parameter(&mut self, name: &str) -> Vec<usize> {
        let taken = self.parameters.extract_if(.., |parameter| parameter.name == name).last();
        let value = taken.map(|parameter| parameter.value).unwrap_or_default();
        value.split(' ').map(str::parse).collect::<Result<_, _>>().unwrap_or_default()
    }

    pub(crate) fn refuse_the_rest(&self, target: Target) -> Result<(), Diagnostic> {
        let with_rule = self.uses.iter().find_map(|used| Some((used.rules.first()?, &used.name)));
        let is_set = |parameter: &&Parameter| parameter.span.is_some();
        let (what, span) = if let Some((rule, name)) = with_rule {
            (format!("the rule \"{rule}\" of `use {name}`"), None)
        } else if let Some(used) = self.uses.first() {
            (format!("`use {}`", used.name), None)
        } else if let Some(parameter) = self.parameters.iter().find(is_set) {
            (format!("the parameter `{}`", parameter.name), parameter.span)
        } else if let Some(mark) = self.marks.first() {
            (format!("the mark `{}`", mark.name), mark.span)
        } else if let Some((site, _)) = self.clues.first() {
            (format!("`{}`", site_name(*site)), None)
        } else if self.holes.contains(&true) {
            ("a grid with holes".into(), None)
        } else if self.regions.is_some() {
            ("these `regions`".into(), None)
        } else {
            return Ok(());
        };
        Err(target.refusal(&what, span))
    }
}

fn site_name(site: ClueSite) -> &'static str {
    match site {
        ClueSite::Cells | ClueSite::Regions => "clues",
        ClueSite::Edges => "clues between",
        ClueSite::Vertices => "clues vertices",
        ClueSite::Top => "clues top",
        ClueSite::Bottom => "clues bottom",
        ClueSite::Left => "clues left",
        ClueSite::Right => "clues right",
    }
}
