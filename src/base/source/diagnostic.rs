use super::Span;
use crate::budget::Stop;

/// One thing that is wrong with the input, or worth a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub span: Option<Span>,
    /// How to mend it.
    pub hint: Option<String>,
    /// Other places that bear on it, each with a label.
    pub related: Vec<(Span, String)>,
}

// Hundreds of places make one, so these stay out of line.
impl Diagnostic {
    #[cold]
    #[inline(never)]
    pub fn new(message: impl Into<String>) -> Diagnostic {
        Diagnostic { message: message.into(), span: None, hint: None, related: Vec::new() }
    }

    #[cold]
    #[inline(never)]
    pub fn at(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { span: Some(span), ..Diagnostic::new(message) }
    }

    #[cold]
    #[inline(never)]
    pub fn hint(self, hint: impl Into<String>) -> Diagnostic {
        Diagnostic { hint: Some(hint.into()), ..self }
    }

    #[cold]
    #[inline(never)]
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Diagnostic {
        self.related.push((span, label.into()));
        self
    }
}

/// Why a phase gave no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// Bad input: at least one diagnostic.
    Invalid(Vec<Diagnostic>),
    Stopped(Stop),
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure::Invalid(vec![diagnostic])
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Stopped(stop)
    }
}

/// The known name that `typed` most likely meant, if any is near enough.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest_among(typed, &mut known.into_iter())
}

#[cold]
fn closest_among<'a>(typed: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let tolerance = typed.chars().count().div_ceil(3).min(4);
    known
        .filter(|name| name.len().abs_diff(typed.len()) <= tolerance)
        .map(|name| (strsim::damerau_levenshtein(&typed, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}
