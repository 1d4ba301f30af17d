//! The parser that pest makes of `puz.pest`.

#[derive(pest_derive::Parser)]
#[grammar = "puz.pest"]
pub struct Grammar;
