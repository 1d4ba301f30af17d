//! An exact-cover problem: items, and the options that cover them.

use super::Rows;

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

    pub fn low(self) -> u32 {
        if let Item::Primary { low, .. } = self { low } else { 0 }
    }

    pub fn high(self) -> u32 {
        if let Item::Primary { high, .. } = self { high } else { 1 }
    }
}

/// One item of an option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
/// As in Knuth's programs, an option with no primary item is never chosen. The order of the items
/// breaks ties in the search, and is the order in which a count sweeps across them.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub items: Vec<Item>,
    options: Rows<Entry>,
}

impl Problem {
    pub fn add_item(&mut self, item: Item) -> u32 {
        self.items.push(item);
        self.items.len() as u32 - 1
    }

    /// No item may stand twice in `entries`.
    pub fn add_option(&mut self, entries: impl IntoIterator<Item = Entry>) -> u32 {
        self.options.push(entries);
        self.options.len() as u32 - 1
    }

    pub fn option(&self, option: u32) -> &[Entry] {
        &self.options[option as usize]
    }

    pub fn options(&self) -> impl ExactSizeIterator<Item = &[Entry]> + Clone {
        self.options.iter()
    }

    pub fn entry_count(&self) -> usize {
        self.options.total()
    }

    /// Whether each option has an item that must be covered exactly once.
    pub fn is_anchored(&self) -> bool {
        self.options().all(|option| option.iter().any(|entry| self.item(entry) == Item::ONCE))
    }

    pub(super) fn item(&self, entry: &Entry) -> Item {
        self.items[entry.item as usize]
    }

    pub(super) fn has_colours(&self) -> bool {
        self.options().flatten().any(|entry| entry.colour != 0)
    }

    /// The options that have a primary item.
    pub(super) fn usable(&self) -> Vec<u32> {
        let has_primary = |&option: &u32| {
            self.option(option).iter().any(|entry| self.item(entry) != Item::Secondary)
        };
        (0..self.options.len() as u32).filter(has_primary).collect()
    }

    /// For each item, those of `options` that cover it.
    pub(super) fn columns(&self, options: &[u32]) -> Rows<u32> {
        let entries = (options.iter())
            .flat_map(|&option| self.option(option).iter().map(move |entry| (entry.item, option)));
        Rows::gather(self.items.len(), entries)
    }
}
