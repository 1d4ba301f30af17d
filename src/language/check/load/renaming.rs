//! `use … with OLD as NEW`. A file is loaded once for each way in which its layers are renamed.

use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, closest};
use rustc_hash::FxHashSet;

use super::File;
use crate::check::Checked;
use crate::syntax::is_letter;
use crate::syntax::tree::{Name, Renaming};

/// Old and new names, in the order of the old.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Renamings(Vec<(String, String)>);

impl Renamings {
    pub fn get(&self, old: &str) -> Option<&str> {
        let position = self.0.binary_search_by(|(known, _)| known.as_str().cmp(old)).ok()?;
        Some(&self.0[position].1)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The renamings of a file that is used with `written` by one that has the `outer` ones.
pub fn composed(outer: &Renamings, written: &[Renaming]) -> Renamings {
    let through_outer = |Renaming { old, new }: &Renaming| {
        (old.text.clone(), outer.get(&new.text).unwrap_or(&new.text).into())
    };
    // Of several for one name the first stays, so the latest go first.
    let mut inner = Vec::from_iter(written.iter().rev().map(through_outer));
    inner.extend_from_slice(&outer.0);
    inner.order_by(|one, other| one.0.cmp(&other.0));
    inner.dedup_by(|one, other| one.0 == other.0);
    inner.retain(|(old, new)| old != new);
    Renamings(inner)
}

/// Keeps the renamings that can touch a text, or the files that it uses. So a file that none
/// touches is shared with the genres that use it plainly.
pub fn keep_relevant<'a>(
    renamings: &mut Renamings,
    text: &str,
    used: impl Iterator<Item = &'a File> + Clone,
) {
    renamings.0.retain(|(old, _)| {
        text.split(|it| !is_letter(it)).any(|word| word == old)
            || used.clone().any(|file| file.renamings.get(old).is_some())
    });
}

/// The names that a file's `layers` have for the one that uses it.
pub fn applied(
    layers: &FxHashSet<String>,
    written: &[Renaming],
    used: &Name,
) -> Checked<FxHashSet<String>> {
    let mut kept = layers.clone();
    for Renaming { old, .. } in written {
        if kept.remove(&old.text) {
            continue;
        } else if layers.contains(&old.text) {
            let message = format!("`{}` is renamed twice", old.text);
            return Err(Diagnostic::at(old.span, message).hint("keep one of them"));
        }
        let mut names = Vec::from_iter(layers.iter().map(String::as_str));
        names.order_by(Ord::cmp);
        let hint = match closest(&old.text, names.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if names.is_empty() => "it has none, so remove the `with`".into(),
            None => format!("its layers are `{}`", names.join("`, `")),
        };
        let message = format!("`{}` has no layer `{}`", used.text, old.text);
        return Err(Diagnostic::at(old.span, message).hint(hint));
    }
    kept.extend(written.iter().map(|renaming| renaming.new.text.clone()));
    Ok(kept)
}
