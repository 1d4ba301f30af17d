//! Ways to give each cell, in reading order, the number of its region.

/// The largest divisor that is at most the square root: 1 for a prime, whose boxes are its rows.
pub fn usual_box_height(size: usize) -> usize {
    (1..=size.isqrt()).rev().find(|&rows| size.is_multiple_of(rows)).unwrap_or(1)
}

/// Each cell's box, in reading order.
pub fn usual_boxes(size: usize) -> Vec<Option<usize>> {
    boxes(size, usual_box_height(size))
}

/// The same for boxes of so many rows.
pub fn boxes(size: usize, rows: usize) -> Vec<Option<usize>> {
    (0..size * size).map(|at| Some(at / size / rows * rows + at % size / (size / rows))).collect()
}

/// The same regions, numbered from 0 in the reading order of their first cells.
pub fn renumbered(regions: &[Option<usize>]) -> Vec<Option<usize>> {
    let mut numbers = rustc_hash::FxHashMap::default();
    let mut number = |region: usize| {
        let next = numbers.len();
        *numbers.entry(region).or_insert(next)
    };
    regions.iter().map(|region| region.map(&mut number)).collect()
}

/// The group of each of `count` things, when those of each pair are in one.
pub fn joined(count: usize, pairs: &[(usize, usize)]) -> Vec<Option<usize>> {
    fn root(parents: &mut [usize], mut at: usize) -> usize {
        while parents[at] != at {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        at
    }
    let mut parents = Vec::from_iter(0..count);
    for &(one, other) in pairs {
        let (one, other) = (root(&mut parents, one), root(&mut parents, other));
        parents[one.max(other)] = one.min(other);
    }
    renumbered(&Vec::from_iter((0..count).map(|at| Some(root(&mut parents, at)))))
}
