//! Ordered groups and sets as plain lists, since a B-tree is compiled anew for each type of key.

use puz_base::ordering::Order;

/// The values of each key as they came, with the keys in order.
pub fn grouped<Key: Ord, Value>(mut pairs: Vec<(Key, Value)>) -> Vec<(Key, Vec<Value>)> {
    pairs.order_by(|one, other| one.0.cmp(&other.0));
    let mut groups: Vec<(Key, Vec<Value>)> = Vec::new();
    for (key, value) in pairs {
        match groups.last_mut() {
            Some((last, values)) if *last == key => values.push(value),
            _ => groups.push((key, vec![value])),
        }
    }
    groups
}

/// In order, and without repeats.
pub fn distinct<Item: Ord>(mut items: Vec<Item>) -> Vec<Item> {
    items.order_by(Ord::cmp);
    items.dedup();
    items
}

#[test]
fn groups_are_in_order_and_keep_the_order_of_their_values() {
    let groups = grouped(vec![(2, 'c'), (1, 'b'), (2, 'a')]);
    assert_eq!(groups, [(1, vec!['b']), (2, vec!['c', 'a'])]);
}
