//! A list against a clue with wild cards, as the automaton of a regular pattern.

use puz_language::eval::{Wanted, wanted_items};

use super::line;
use crate::ground::circuit::{Circuit, Grounded};
use crate::ground::symbolic::Symbolic;
use crate::model::Bit;

pub fn fits(circuit: &mut Circuit, list: &Symbolic, clue: &str) -> Grounded<Bit> {
    let wanted = wanted_items(clue, circuit.provenance.operation)?;
    let Symbolic::Blocks(bits) = list else {
        let item = |item: &Wanted| match item {
            Wanted::Number(number) => format!("{number} "),
            Wanted::One => ". ".into(),
            Wanted::Several => ".* ".into(),
        };
        return line::matches(circuit, list, &String::from_iter(wanted.iter().map(item)));
    };
    // The lengths of runs are never spelt out: the pattern is of the conditions themselves.
    let mut pattern = String::from("0* ");
    for item in wanted {
        pattern += &match item {
            Wanted::Number(length) if !(1..=bits.len() as i64).contains(&length) => {
                return Ok(Bit::FALSE);
            }
            Wanted::Number(length) => format!("1{{{length}}} 0+ "),
            Wanted::One => "1+ 0+ ".into(),
            Wanted::Several => "(1+ 0+)* ".into(),
        };
    }
    let ended = bits.iter().chain(&[Bit::FALSE]).map(|&bit| Symbolic::truth(bit));
    line::matches(circuit, &Symbolic::list_of(ended), &pattern)
}
