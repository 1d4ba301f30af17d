//! `pattern`.

use puz_base::source::Diagnostic;

use super::Checker;
use crate::syntax::tree::Statement;

impl Checker<'_> {
    /// A user's names come before the library's, so they are the ones that steps get.
    pub(super) fn named_patterns(&mut self) {
        let (names, mut of_library) = (self.names, Vec::new());
        for (file, _, statement) in names.statements() {
            let Statement::NamedPattern(pattern, sentences) = statement else { continue };
            if names.files[file].built_in {
                of_library.push(pattern.clone());
                continue;
            }
            self.program.patterns.push(pattern.clone());
            for sentence in sentences {
                // The rules of a mark that nothing uses are never read, but they are written.
                let is_written = || {
                    let mut library = names.sources.files.iter().filter(|file| file.built_in);
                    library.any(|file| file.text.contains(&format!("rule \"{}\"", sentence.text)))
                };
                let has_it = |(_, _, statement): (_, _, &Statement)| match statement {
                    Statement::Rule(rule) => rule.sentence.text == sentence.text,
                    Statement::Mark(mark) => {
                        mark.rules.iter().any(|it| it.sentence.text == sentence.text)
                    }
                    _ => false,
                };
                if !names.statements().any(has_it) && !is_written() {
                    let error = Diagnostic::at(sentence.span, "no rule has this sentence");
                    self.errors.add(error.hint("copy the sentence from the rule, word for word"));
                }
            }
        }
        self.program.patterns.append(&mut of_library);
    }
}
