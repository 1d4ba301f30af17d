//! Text to a tree with spans, and the formatter.

/// The text in its usual layout, or why it can't be read.
pub fn format(_text: &str) -> Result<String, Vec<crate::source::Diagnostic>> {
    unimplemented!()
}
