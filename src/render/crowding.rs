//! Settles which text has the middle of a cell.

use puz_language::grid::Grid;
use puz_language::program::Position;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::scene::{Glyph, Ink, Item, Medium, Pen, Point};

/// Where several texts want the middle of one cell, a found value has it before a clue, and a clue
/// before a mark. The others move to the corner, but found values share the middle, and one that
/// repeats its clue is dropped.
pub fn settle_texts(items: &mut Vec<Item>, grid: &Grid) {
    let mut holders = FxHashMap::<Point, SmallVec<[usize; 2]>>::default();
    let mut repeats = FxHashSet::default();
    for index in 0..items.len() {
        let Glyph::Text { at, position: Position::Centre, .. } = items[index].glyph else {
            continue;
        };
        let meets = |holder: &usize| {
            let media = [index, *holder].map(|index| items[index].pen.medium);
            media[0] == media[1] || media.contains(&Medium::Any)
        };
        let holders = holders.entry(at).or_default();
        let Some(holder) =
            holders.iter().copied().find(meets).filter(|_| grid.cell_at(at).is_some())
        else {
            holders.push(index);
            continue;
        };
        if [index, holder].iter().all(|&it| items[it].pen == Pen::found())
            && let Glyph::Text { words: more, .. } = items[index].glyph.clone()
            && let Glyph::Text { words, .. } = &mut items[holder].glyph
        {
            words.extend(more);
            repeats.insert(index);
        } else if items[index].glyph == items[holder].glyph {
            repeats.insert(if items[index].pen.ink == Ink::Found { index } else { holder });
        } else if let Glyph::Text { position, .. } = &mut items[index].glyph {
            *position = Position::Corner;
        }
    }
    let mut indices = 0..;
    items.retain(|_| indices.next().is_some_and(|index| !repeats.contains(&index)));
}
