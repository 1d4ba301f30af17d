//! `use … with OLD as NEW`. A file is loaded once for each way in which its layers are renamed.

use std::collections::BTreeSet;

use puz_base::source::{Diagnostic, closest};

use super::{File, Renamings};
use crate::check::Checked;
use crate::syntax::is_letter;
use crate::syntax::tree::{Name, Renaming};

/// The renamings of a file that is used with `written` by one that has the `outer` ones.
pub fn composed(outer: &Renamings, written: &[Renaming]) -> Renamings {
    let mut inner = outer.clone();
    for Renaming { old, new } in written {
        inner.insert(old.text.clone(), outer.get(&new.text).unwrap_or(&new.text).clone());
    }
    inner.retain(|old, new| old != new);
    inner
}

/// Keeps the renamings that can touch a text, or the files that it uses. So a file that none
/// touches is shared with the genres that use it plainly.
pub fn keep_felt<'a>(
    renamings: &mut Renamings,
    text: &str,
    used: impl Iterator<Item = &'a File> + Clone,
) {
    renamings.retain(|old, _| {
        text.split(|it| !is_letter(it)).any(|word| word == old)
            || used.clone().any(|file| file.renamings.contains_key(old))
    });
}

/// The names that a file's `layers` have for the one that uses it.
pub fn applied(
    layers: &BTreeSet<String>,
    written: &[Renaming],
    used: &Name,
) -> Checked<BTreeSet<String>> {
    let mut kept = layers.clone();
    for Renaming { old, .. } in written {
        if kept.remove(&old.text) {
            continue;
        } else if layers.contains(&old.text) {
            let message = format!("`{}` is renamed twice", old.text);
            return Err(Diagnostic::at(old.span, message).hint("keep one of them"));
        }
        let names = Vec::from_iter(layers.iter().map(String::as_str));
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
