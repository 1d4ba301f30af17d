//! A wall may be typed as `|`, as `-` or as a mark. A layout knows only one of these.

use super::layout::{GIVEN_WALL, Layout, Part, Use, WALL};
use super::places::{Clues, Places, Spot};
use crate::draft::{Draft, Mark};

fn is_edge((y, x): Spot) -> bool {
    (y ^ x) & 1 == 1
}

/// After reading: a level wall becomes `-`, and one between two holes goes.
pub fn as_typed(clues: &mut Clues, draft: &Draft) {
    clues.retain(|&spot, token| {
        if !is_edge(spot) || token != GIVEN_WALL {
            return true;
        } else if spot.0 % 2 == 0 {
            *token = "-".into();
        }
        let mut cells = draft.around(spot).into_iter();
        cells.any(|cell| !draft.is_hole(draft.index(cell)))
    });
}

/// Before writing: walls become clues if the layout has clues on edges, and else marks.
pub fn as_laid_out(layout: &Layout, clues: &mut Clues, draft: &mut Draft) {
    let has_edge_clues = layout.parts().any(|part| {
        matches!(part, Part::Block(block)
            if matches!(block.places, Places::Borders | Places::Edges | Places::RightAndBelow)
                && block.uses.iter().any(|it| matches!(it, Use::Clues(_))))
    });
    let is_wall = |(&spot, token): (&Spot, &String)| {
        (is_edge(spot) && matches!(&**token, "-" | GIVEN_WALL)).then_some(spot)
    };
    for spot in Vec::from_iter(clues.iter().filter_map(is_wall)) {
        if has_edge_clues || draft.beside(spot).is_none() {
            clues.insert(spot, GIVEN_WALL.into());
        } else {
            clues.remove(&spot);
            draft.marks.push(Mark::new(WALL, [], vec![draft.around(spot)]));
        }
    }
    let walls = has_edge_clues.then_some((WALL, GIVEN_WALL));
    draft.marks.retain(|mark| {
        let mut known = layout.edge_marks.iter().copied().chain(walls);
        let token = known.find(|it| it.0 == mark.name && mark.values.is_empty()).map(|it| it.1);
        let (Some(token), &[one, other]) = (token, &mark.groups.concat()[..]) else { return true };
        let spot = ((one.0 + other.0) as i32 - 1, (one.1 + other.1) as i32 - 1);
        let is_beside = one.0.abs_diff(other.0) + one.1.abs_diff(other.1) == 1;
        !is_beside || clues.entry(spot).or_insert_with(|| token.into()) != token
    });
}
