//! An exact-cover problem: items, and the options that cover them.

/// How often the chosen options may cover an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// From `low` to `high` times. `high` is at least 1 and at least `low`.
    Primary { low: u32, high: u32 },
    /// At most once, or any number of times by options that all give it the same colour.
    Secondary,
}

impl Item {
    pub const ONCE: Item = Item::Primary { low: 1, high: 1 };
}

/// One item of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Entry {
    pub item: u32,
    /// 0 for none. Only a secondary item has colours.
    pub colour: u32,
}

impl Entry {
    pub fn plain(item: u32) -> Entry {
        Entry { item, colour: 0 }
    }
}

/// A solution is a set of options that covers each item as it asks.
///
/// As in Knuth's programs, an option with no primary item is never chosen.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub items: Vec<Item>,
    ends: Vec<usize>,
    entries: Vec<Entry>,
}

impl Problem {
    pub fn add_item(&mut self, item: Item) -> u32 {
        self.items.push(item);
        self.items.len() as u32 - 1
    }

    /// No item may stand twice in `entries`.
    pub fn add_option(&mut self, entries: impl IntoIterator<Item = Entry>) -> u32 {
        self.entries.extend(entries);
        self.ends.push(self.entries.len());
        self.ends.len() as u32 - 1
    }

    pub fn option(&self, option: u32) -> &[Entry] {
        let start = option.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.entries[start..self.ends[option as usize]]
    }

    pub fn options(&self) -> impl ExactSizeIterator<Item = &[Entry]> {
        (0..self.ends.len() as u32).map(|option| self.option(option))
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }
}
