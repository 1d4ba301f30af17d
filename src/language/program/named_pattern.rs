//! `pattern "X-wing": …`: what people call a kind of step.

#[derive(Clone, Debug)]
pub struct NamedPattern {
    pub name: String,
    /// A step has the name if it has them all.
    pub features: Vec<Feature>,
}

#[derive(Clone, Debug)]
pub enum Feature {
    Count(Counted, usize),
    /// The argument is about the rules with these sentences, and no others.
    Rule(String),
    /// Its clues are these tokens, each by its row and column, in any orientation.
    Clues(Vec<([i32; 2], String)>),
    /// All that it finds lies in the places that it turns on, or none does.
    Inside,
    Outside,
}

#[derive(Clone, Copy, Debug)]
pub enum Counted {
    Instances,
    Rows,
    Columns,
    Regions,
    Clues,
    Places,
    Values,
}

impl Counted {
    pub const NAMES: [(&str, Counted); 7] = [
        ("instance", Counted::Instances),
        ("row", Counted::Rows),
        ("column", Counted::Columns),
        ("region", Counted::Regions),
        ("clue", Counted::Clues),
        ("place", Counted::Places),
        ("value", Counted::Values),
    ];
}
