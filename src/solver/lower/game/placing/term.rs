//! Conditions on a position, as lists of terms of which one must hold.

pub use puz_engine::game::Term;

/// The state of a cell is 0 if it is empty, or one more than the kind of its stone.
/// A set of states has a bit for each.
pub type States = u64;

pub const EMPTY: States = 1;
/// Simplifying takes time by the square of the terms, so longer lists are left as they are.
const MOST_SIMPLIFIED: usize = 128;

pub fn stone(kind: u8) -> States {
    2 << kind
}

pub fn admits(states: States, state: u8) -> bool {
    states >> state & 1 == 1
}

/// The states that a term, sorted by cell, allows on a cell.
pub fn allowed(term: &Term, cell: u32, any: States) -> States {
    term.binary_search_by_key(&cell, |atom| atom.0).map_or(any, |index| term[index].1)
}

pub fn set(term: &mut Term, cell: u32, states: States) {
    match term.binary_search_by_key(&cell, |atom| atom.0) {
        Ok(index) => term[index].1 = states,
        Err(index) => term.insert(index, (cell, states)),
    }
}

/// Widens each term as far as another makes up the difference, and drops those that are implied.
pub fn simplify(terms: &mut Vec<Term>, any: States) {
    if !(2..=MOST_SIMPLIFIED).contains(&terms.len()) {
        return;
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        let mut index = 0;
        'terms: while index < terms.len() {
            for other in (0..terms.len()).filter(|&other| other != index) {
                let stricter = |&&(cell, states): &&(u32, States)| {
                    allowed(&terms[index], cell, any) & !states != 0
                };
                let mut differences = terms[other].iter().filter(stricter).copied();
                match (differences.next(), differences.next()) {
                    (None, _) => {
                        terms.remove(index);
                        continue 'terms;
                    }
                    (Some((cell, states)), None) => {
                        let narrow = allowed(&terms[index], cell, any);
                        changed |= states & !narrow != 0;
                        set(&mut terms[index], cell, narrow | states);
                        terms[index].retain(|atom| atom.1 != any);
                    }
                    _ => {}
                }
            }
            index += 1;
        }
    }
}
