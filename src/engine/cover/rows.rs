//! A list of lists in one allocation (compressed sparse rows).

use std::ops::Index;

/// Many short lists in one allocation.
#[derive(Clone, Debug)]
pub struct Rows<T> {
    bounds: Vec<u32>,
    values: Vec<T>,
}

impl<T> Default for Rows<T> {
    fn default() -> Rows<T> {
        Rows { bounds: vec![0], values: Vec::new() }
    }
}

impl<T> Rows<T> {
    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.values.extend(row);
        self.bounds.push(self.values.len() as u32);
    }

    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The length of all the rows together.
    pub fn total(&self) -> usize {
        self.values.len()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.len()).map(|row| &self[row])
    }
}

impl<T: Copy + Default> Rows<T> {
    /// Sorts values into `rows` rows, keeping their order within each.
    pub fn gather(rows: usize, values: impl Iterator<Item = (u32, T)> + Clone) -> Rows<T> {
        let mut bounds = vec![0; rows + 2];
        values.clone().for_each(|(row, _)| bounds[row as usize + 2] += 1);
        for row in 2..bounds.len() {
            bounds[row] += bounds[row - 1];
        }
        let mut sorted = vec![T::default(); bounds[rows + 1] as usize];
        values.for_each(|(row, value)| {
            let next = &mut bounds[row as usize + 1];
            sorted[*next as usize] = value;
            *next += 1;
        });
        bounds.pop();
        Rows { bounds, values: sorted }
    }
}

impl<T> Index<usize> for Rows<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, row: usize) -> &[T] {
        &self.values[self.bounds[row] as usize..self.bounds[row + 1] as usize]
    }
}
