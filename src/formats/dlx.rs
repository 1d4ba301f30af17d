//! Knuth's format for exact-cover problems, with colours and multiplicities.
//!
//! ```text
//! | a comment
//! a b 2:3|c | x y
//! a c x:red
//! b c x:red y
//! ```
//!
//! The first line names the primary items and, after the bar, the secondary ones. Each later line
//! is an option.

use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure};
use puz_engine::cover::{Entry, Item, Problem};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{quoted, span_of};

#[derive(Clone, Debug)]
pub struct Dlx<'a> {
    pub problem: Problem,
    /// Each option's line, as typed.
    pub options: Vec<&'a str>,
    pub warnings: Vec<Diagnostic>,
}

pub fn read<'a>(text: &'a str, budget: &Budget) -> Result<Dlx<'a>, Failure> {
    let fault = |part: &str, message: &str| {
        Diagnostic::at(span_of(part, text), format!("{} {message}", quoted(part)))
    };
    let mut lines = significant_lines(text);
    let header = lines.next().ok_or_else(|| {
        Diagnostic::new("this exact-cover problem has no items").hint("name them on the first line")
    })?;
    let mut dlx = Dlx { problem: Problem::default(), options: Vec::new(), warnings: Vec::new() };
    let items = read_items(header, &mut dlx.problem, &fault)?;
    let mut colours = FxHashMap::default();
    let mut last_option_of = vec![usize::MAX; items.len()];
    let mut entries = Vec::new();
    for (index, line) in lines.enumerate() {
        if index % 4096 == 0 {
            budget.check()?;
        }
        let mut has_primary = false;
        for word in line.split_whitespace() {
            let (name, colour) =
                word.split_once(':').map_or((word, None), |(name, colour)| (name, Some(colour)));
            let &item = items
                .get(name)
                .ok_or_else(|| fault(word, "is not an item").hint("name it on the first line"))?;
            let is_primary = dlx.problem.items[item as usize] != Item::Secondary;
            if std::mem::replace(&mut last_option_of[item as usize], index) == index {
                return Err(fault(name, "stands twice in this option").into());
            }
            let next_colour = colours.len() as u32 + 1;
            let colour = match colour {
                None => 0,
                Some("") => return Err(fault(word, "has no colour after its colon").into()),
                Some(_) if is_primary => {
                    let hint = "only the items after `|` on the first line take colours";
                    return Err(fault(word, "gives a primary item a colour").hint(hint).into());
                }
                Some(colour) => *colours.entry(colour).or_insert(next_colour),
            };
            has_primary |= is_primary;
            entries.push(Entry { item, colour });
        }
        if !has_primary && dlx.warnings.is_empty() {
            dlx.warnings
                .push(fault(line, "has no primary item, and such an option is never chosen"));
        }
        dlx.problem.add_option(entries.drain(..));
        dlx.options.push(line);
    }
    Ok(dlx)
}

fn read_items<'a>(
    header: &'a str,
    problem: &mut Problem,
    fault: &dyn Fn(&str, &str) -> Diagnostic,
) -> Result<FxHashMap<&'a str, u32>, Diagnostic> {
    let mut items = FxHashMap::default();
    let mut primary = true;
    for word in header.split_whitespace() {
        // As in Knuth's programs, the bar needs no space after it.
        let after_bar = word.strip_prefix('|').filter(|_| primary);
        primary &= after_bar.is_none();
        let word = after_bar.unwrap_or(word);
        if word.is_empty() {
            continue;
        }
        let (name, item) = match word.split_once('|') {
            Some(_) if !primary => {
                return Err(fault(word, "can't stand among the secondary items"));
            }
            Some((bounds, name)) => {
                let hint = "write `2|name` for exactly twice, or `2:3|name` for two to three \
                            times; the bar before the secondary items needs a space before it";
                (
                    name,
                    multiplicity(bounds)
                        .ok_or_else(|| fault(word, "has no valid multiplicity").hint(hint))?,
                )
            }
            None => (word, if primary { Item::ONCE } else { Item::Secondary }),
        };
        if name.is_empty() || name.contains([':', '|']) {
            return Err(fault(word, "is not an item's name").hint("a name has no `:` or `|`"));
        }
        if items.insert(name, problem.add_item(item)).is_some() {
            return Err(fault(name, "is named twice"));
        }
    }
    Ok(items)
}

fn multiplicity(bounds: &str) -> Option<Item> {
    let (low, high) = bounds.split_once(':').unwrap_or((bounds, bounds));
    let (low, high) = (low.parse().ok()?, high.parse().ok()?);
    (high >= 1 && high >= low).then_some(Item::Primary { low, high })
}

fn significant_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('|'))
}

/// How much a text looks like an exact-cover problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    None,
    /// A line of distinct names, and then lines that are mostly in those names. So is a full grid.
    Possible,
    /// Most of the lines are shorter than the first, as no grid's rows are.
    Likely,
    /// And every word of them is a name.
    Sure,
}

pub(super) fn likeness(head: &str) -> Likeness {
    let mut lines = significant_lines(head);
    let header = lines.next().unwrap_or_default().split_whitespace().filter(|&word| word != "|");
    let names: Vec<_> = header.filter_map(|word| word.rsplit('|').next()).collect();
    let known: FxHashSet<_> = names.iter().copied().collect();
    if known.len() * 10 < names.len() * 9 || [".", "//", "///"].iter().any(|c| known.contains(c)) {
        return Likeness::None;
    }
    let (mut options, mut shorter, mut words, mut named) = (0, 0, 0, 0);
    for line in lines.take(1000) {
        let items = line.split_whitespace().filter_map(|word| word.split(':').next());
        let length = items.clone().count();
        options += 1;
        shorter += usize::from(length < names.len());
        words += length;
        named += items.filter(|item| known.contains(item)).count();
        // Most inputs are no matrix, and show it in their first few lines.
        if named == 0 && words >= 16 {
            break;
        }
    }
    match words {
        0 if names.len() > 200 => Likeness::Possible,
        _ if words == 0 || named * 4 < words * 3 => Likeness::None,
        _ if shorter * 2 <= options => Likeness::Possible,
        _ if named < words => Likeness::Likely,
        _ => Likeness::Sure,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_cover_has_colours_and_multiplicities() {
        let primary = |low, high| Item::Primary { low, high };
        for bar in ["| x", "|x", "|\tx"] {
            let text = format!("| note\na 2:3|b 2|c {bar}\n\n a x:red\nb c x\n");
            let Dlx { problem, options, .. } = read(&text, &Budget::default()).unwrap();
            assert_eq!(problem.items, [Item::ONCE, primary(2, 3), primary(2, 2), Item::Secondary]);
            assert_eq!(problem.option(0), [Entry::plain(0), Entry { item: 3, colour: 1 }]);
            assert_eq!(options, ["a x:red", "b c x"]);
        }
    }

    #[test]
    fn an_error_marks_its_word() {
        for (text, marked) in [
            ("a b\na c", "c"),
            ("a a", "a"),
            ("a\na:1", "a:1"),
            ("3:2|a", "3:2|a"),
            ("a b| x", "b|"),
            ("a |x |y", "|y"),
            ("a | x\na x x:1", "x"),
        ] {
            let Err(Failure::Invalid(errors)) = read(text, &Budget::default()) else {
                panic!("{text} was read")
            };
            assert_eq!(&text[errors[0].span.unwrap().range()], marked);
        }
    }
}
