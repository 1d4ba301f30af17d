//! Turns a model into the problem of an engine, and picks the engine.

mod cone;
pub mod search;

/// Which engine to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Auto,
    Cover,
    Search,
}

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Engine::Auto => "auto",
            Engine::Cover => "cover",
            Engine::Search => "search",
        }
    }
}

/// Which engine gave the answer, why, and on how large a problem.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// `Auto` only if the answer came, or the budget ended, before an engine was chosen.
    pub engine: Engine,
    /// A phrase that follows "because".
    pub reason: String,
    pub sizes: Vec<(&'static str, u64)>,
    /// The sentences of the rules that the search could only check, not propagate.
    pub unencoded: Vec<String>,
}
