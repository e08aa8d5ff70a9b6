//! Finds the few filters, among many, that a happening could match.
//!
//! A scene may have thousands of `expect no` lines in a row, and all of them look at every
//! happening. Trying each would take time in proportion to their product.

use std::cmp::Reverse;
use std::collections::HashMap;

use aho_corasick::AhoCorasick;
use lslvm_world::Happening;

use crate::language::filter::Filter;

/// Trying this many patterns is quicker than building an automaton for them.
const FEW: usize = 8;

/// All that a filter asks for, but for its pattern. `None` takes anything.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Address {
    kind: &'static str,
    number: Option<i32>,
    /// These three are indexes into [`FilterIndex::names`].
    recipient: Option<usize>,
    object: Option<usize>,
    script: Option<usize>,
}

#[derive(Clone, Default)]
pub struct FilterIndex {
    names: HashMap<String, usize>,
    groups: HashMap<Address, Group>,
}

/// The filters that differ only in their patterns.
#[derive(Clone)]
struct Group {
    /// Those that are tried on any text.
    always: Vec<usize>,
    /// Finds a piece of each other filter's pattern. The filters are in the order of the pieces.
    by_piece: Option<(AhoCorasick, Vec<usize>)>,
}

impl FilterIndex {
    pub fn new(filters: &[Filter]) -> Self {
        let mut names = HashMap::new();
        let mut members = HashMap::<_, Vec<_>>::new();
        for (index, filter) in filters.iter().enumerate() {
            let mut id = |name: &String| {
                let next = names.len();
                *names.entry(name.clone()).or_insert(next)
            };
            let from = filter.from.as_ref();
            let address = Address {
                kind: filter.kind,
                number: filter.number,
                recipient: filter.to.as_ref().map(&mut id),
                object: from.map(|(object, _)| id(object)),
                script: from.and_then(|(_, script)| script.as_ref()).map(&mut id),
            };
            members.entry(address).or_default().push(index);
        }
        let groups =
            members.into_iter().map(|(address, members)| (address, Group::new(filters, members)));
        Self { names, groups: groups.collect() }
    }

    /// The indexes of all the filters that match, and of some that may not.
    pub fn candidates(&self, Happening { origin, kind, .. }: &Happening) -> Vec<usize> {
        let mut found = Vec::new();
        if self.groups.is_empty() {
            return found;
        }
        let id = |name: &str| self.names.get(name).copied();
        for number in any_or(kind.number()) {
            for recipient in any_or(kind.recipient().and_then(id)) {
                for object in any_or(id(&origin.object)) {
                    for script in any_or(id(&origin.script)) {
                        let address =
                            Address { kind: kind.name(), number, recipient, object, script };
                        if let Some(group) = self.groups.get(&address) {
                            group.add_candidates(&kind.main_text(), &mut found);
                        }
                    }
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

impl Group {
    fn new(filters: &[Filter], members: Vec<usize>) -> Self {
        if members.len() <= FEW {
            return Self { always: members, by_piece: None };
        }
        let pieces =
            |index: usize| filters[index].pattern.0.split('*').filter(|piece| !piece.is_empty());
        let mut counts = HashMap::<_, usize>::new();
        for piece in members.iter().flat_map(|&index| pieces(index)) {
            *counts.entry(piece).or_default() += 1;
        }
        // The piece that the fewest patterns share tells this one apart best.
        let rarest =
            |index| pieces(index).min_by_key(|piece| (counts[piece], Reverse(piece.len())));
        let (with_piece, always): (Vec<_>, _) =
            members.iter().partition(|&&index| rarest(index).is_some());
        let finder = AhoCorasick::new(with_piece.iter().filter_map(|&index| rarest(index)));
        Self {
            always,
            by_piece: Some((
                finder.expect("a scene's text is within the automaton's limits"),
                with_piece,
            )),
        }
    }

    fn add_candidates(&self, text: &str, found: &mut Vec<usize>) {
        found.extend(&self.always);
        if let Some((finder, filters)) = &self.by_piece {
            found.extend(
                finder.find_overlapping_iter(text).map(|piece| filters[piece.pattern().as_usize()]),
            );
        }
    }
}

/// The ways in which a filter can accept a field: by not asking, or by asking for its value.
fn any_or<T>(value: Option<T>) -> impl Iterator<Item = Option<T>> {
    [None].into_iter().chain(value.map(Some))
}

#[cfg(test)]
mod tests {
    use lslvm_world::{HappeningKind, Origin, Pattern, WorldTime};

    use super::*;

    fn filter(pattern: String, number: Option<i32>) -> Filter {
        Filter { number, ..Filter::new("http_response", Pattern(pattern)) }
    }

    #[test]
    fn only_a_few_of_thousands_are_tried() {
        let mut filters = vec![filter("*".into(), None), filter("*".into(), Some(200))];
        for index in 1000..3000 {
            filters.push(filter(format!("the answer*<{index}>"), None));
            filters.push(filter("*".into(), Some(index)));
        }
        filters.push(Filter {
            from: Some(("box".into(), Some("main".into()))),
            ..filter("*".into(), None)
        });
        filters.push(Filter {
            from: Some(("box".into(), Some("box".into()))),
            ..filter("*".into(), None)
        });
        let origin = Origin {
            object: "box".into(),
            prim: "box".into(),
            script: "main".into(),
            file: "".into(),
        };
        let kind = HappeningKind::HttpResponse { status: 200, text: "the answer is <1001>".into() };
        let happening = Happening { time: WorldTime::ZERO, origin, kind };
        assert_eq!(FilterIndex::new(&filters).candidates(&happening), [0, 1, 4, 4002]);
    }
}
