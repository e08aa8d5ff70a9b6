//! Sorting, in Second Life's order.
//!
//! That order is whatever [`exchange_sort`] leaves, which is quadratic and not stable. It is run
//! only for NaNs, and for mixed types descending; for the rest its result is worked out directly.

use std::collections::VecDeque;

use lslvm_compiler::geometry::dot;

use super::lists::type_code;
use super::span;
use crate::allowance::Allowance;
use crate::routine::bindings;
use crate::value::Item;

const STEPS_PER_COMPARISON: usize = 4;

/// A short list takes longer to set up than to sort.
const LEAST_STEPS_PER_ROW: usize = 20;

/// The strides of `list` ordered by their first items; ascending only if `ascending` is exactly
/// `TRUE`. A list that is not whole strides comes back as it is.
fn list_sort(allowance: &Allowance, list: &[Item], stride: i32, ascending: i32) -> Vec<Item> {
    list_sort_strided(allowance, list, stride, 0, ascending)
}

/// As `llListSort`, by the item at `column` of each stride; empty if a stride has no such column.
fn list_sort_strided(
    allowance: &Allowance,
    list: &[Item],
    stride: i32,
    column: i32,
    ascending: i32,
) -> Vec<Item> {
    let stride = stride.max(1) as usize;
    if !list.len().is_multiple_of(stride) {
        return list.to_vec();
    }
    let Some(column) = span::position(column, stride) else {
        return Vec::new();
    };
    let keys = list.iter().skip(column).step_by(stride).map(SortKey::new);
    let mut sorted = Vec::with_capacity(list.len());
    for row in order(allowance, keys.zip(0..).collect(), ascending == 1, stride == 1) {
        sorted.extend_from_slice(&list[row * stride..][..stride]);
    }
    sorted
}

/// Second Life's algorithm: each position in turn is compared with every later one.
pub fn exchange_sort<T>(allowance: &Allowance, items: &mut [T], swaps: impl Fn(&T, &T) -> bool) {
    allowance.spend(items.len().saturating_mul(items.len()));
    let mut unsorted = items;
    while let [first, later @ ..] = unsorted {
        for other in later.iter_mut() {
            if swaps(first, other) {
                std::mem::swap(first, other);
            }
        }
        unsorted = later;
    }
}

/// What an item is compared by. Text goes by code point and vectors by length; rotations tie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SortKey<'a> {
    kind: i32,
    number: i64,
    text: Option<&'a str>,
}

/// A key and the row that it came from.
type Entry<'a> = (SortKey<'a>, usize);

impl<'a> SortKey<'a> {
    const NAN: i64 = i64::MAX;

    fn new(item: &'a Item) -> Self {
        let number = match item {
            Item::Integer(value) => i64::from(*value),
            Item::Float(value) => Self::ordinal((*value).into()),
            Item::Vector(vector) => Self::ordinal(dot(vector.widen(), vector.widen())),
            Item::String(text) | Item::Key(text) => Self::prefix(text),
            Item::Rotation(_) => 0,
        };
        Self { kind: type_code(item), number, text: item.text().map(|text| text.as_str()) }
    }

    /// The first seven bytes, as an integer that settles most comparisons without the text.
    fn prefix(text: &str) -> i64 {
        let bytes = text.bytes().take(7).zip((0..7).rev());
        bytes.fold(0, |prefix, (byte, place)| prefix | i64::from(byte) << (8 * place))
    }

    /// An integer that orders as `value` does, with the two zeros equal.
    fn ordinal(value: f64) -> i64 {
        let size = value.abs().to_bits().cast_signed();
        match value {
            _ if value.is_nan() => Self::NAN,
            _ if value < 0.0 => -size,
            _ => size,
        }
    }

    /// Whether items with this key are all the same.
    fn is_whole_item(&self) -> bool {
        self.text.is_some() || self.kind == type_code(&Item::Integer(0))
    }
}

/// The rows in their sorted order. `keys_only` says that a row holds nothing but its key.
fn order(
    allowance: &Allowance,
    mut entries: Vec<Entry>,
    ascending: bool,
    keys_only: bool,
) -> Vec<usize> {
    let text: usize = entries.iter().map(|(key, _)| key.text.map_or(0, str::len)).sum();
    let rounds = entries.len().max(2).ilog2() as usize;
    allowance.spend((entries.len() * STEPS_PER_COMPARISON + text / 16).saturating_mul(rounds));
    allowance.spend_at_least(entries.len() * LEAST_STEPS_PER_ROW);
    entries.sort_unstable();

    let mixed = entries.windows(2).any(|pair| pair[0].0.kind != pair[1].0.kind);
    if (mixed && !ascending) || entries.iter().any(|(key, _)| key.number == SortKey::NAN) {
        return exchanged_order(allowance, &entries, ascending);
    }
    if !ascending {
        // Descending, ties are swapped too, and each pass ends holding the last of the greatest.
        return entries.iter().rev().map(|&(_, row)| row).collect();
    }
    // Ascending, unlike types are never swapped, so each type is sorted within its own places.
    let mut order = vec![0; entries.len()];
    for entries in entries.chunk_by(|a, b| a.0.kind == b.0.kind) {
        let mut rows: Vec<usize> = entries.iter().map(|&(_, row)| row).collect();
        let has_ties = || entries.windows(2).any(|pair| pair[0].0 == pair[1].0);
        if !(keys_only && entries[0].0.is_whole_item()) && has_ties() {
            shuffle_ties(allowance, entries, &mut rows, order.len());
        }
        if !mixed {
            return rows;
        }
        let mut places = rows.clone();
        places.sort_unstable();
        for (place, row) in places.into_iter().zip(rows) {
            order[place] = row;
        }
    }
    order
}

/// Turns `rows`, the stable ascending order of `entries`, into the exchange sort's.
///
/// Each pass uses up the first place that holds a lesser key, and the first of the tied rows
/// before that place moves into it. So, read in their original order, the tied rows join a queue,
/// and every lesser row sends the head of the queue to its back.
fn shuffle_ties(allowance: &Allowance, entries: &[Entry], rows: &mut [usize], row_count: usize) {
    let mut lesser = RowSet::new(row_count);
    let mut queue = VecDeque::new();
    let mut done = 0;
    for tied in entries.chunk_by(|a, b| a.0 == b.0) {
        if tied.len() > 1 {
            for (index, &(_, row)) in tied.iter().enumerate() {
                queue.push_back(row);
                let next = tied.get(index + 1).map_or(row_count, |&(_, next)| next);
                let turns = (lesser.count_before(next) - lesser.count_before(row)) % queue.len();
                allowance.spend(turns);
                queue.rotate_left(turns);
            }
            for (slot, row) in rows[done..].iter_mut().zip(queue.drain(..)) {
                *slot = row;
            }
        }
        tied.iter().for_each(|&(_, row)| lesser.insert(row));
        done += tied.len();
    }
}

/// Runs the exchange sort itself, on ranks, so that long text is not compared over and over.
fn exchanged_order(allowance: &Allowance, sorted: &[Entry], ascending: bool) -> Vec<usize> {
    #[derive(Clone, Copy, Default)]
    struct Ranked {
        row: usize,
        kind: i32,
        /// Absent for a NaN, which counts as greater whichever side it is on.
        rank: Option<usize>,
    }

    let mut rows = vec![Ranked::default(); sorted.len()];
    for (rank, tied) in sorted.chunk_by(|a, b| a.0 == b.0).enumerate() {
        for &(key, row) in tied {
            let rank = (key.number != SortKey::NAN).then_some(rank);
            rows[row] = Ranked { row, kind: key.kind, rank };
        }
    }
    exchange_sort(allowance, &mut rows, |a, b| {
        let greater = a.kind == b.kind && a.rank.zip(b.rank).is_none_or(|(a, b)| a > b);
        greater == ascending
    });
    rows.iter().map(|ranked| ranked.row).collect()
}

/// A set of rows that counts its members below a bound in logarithmic time: a Fenwick tree.
struct RowSet(Vec<usize>);

impl RowSet {
    fn new(row_count: usize) -> Self {
        Self(vec![0; row_count])
    }

    fn insert(&mut self, mut row: usize) {
        while let Some(count) = self.0.get_mut(row) {
            *count += 1;
            row |= row + 1;
        }
    }

    fn count_before(&self, mut row: usize) -> usize {
        let mut count = 0;
        while row > 0 {
            count += self.0[row - 1];
            row &= row - 1;
        }
        count
    }
}

bindings! {
    llListSort => list_sort,
    llListSortStrided => list_sort_strided,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::testing::{allowance, list};
    use crate::random::Random;

    #[test]
    fn ties_and_mixed_types_are_as_on_the_grid() {
        assert_eq!(
            list_sort(&allowance(), &list("2 x 1 y 2 a 1 b"), 2, 1),
            list("1 y 1 b 2 a 2 x")
        );
        let numbers = list("2 1.5 1 2.5 -1.0 0");
        assert_eq!(list_sort(&allowance(), &numbers, 1, 1), list("0 -1.0 1 1.5 2.5 2"));
    }

    #[test]
    fn the_shortcuts_agree_with_the_exchange_sort() {
        let greater = |a: &Item, b: &Item| match (a, b) {
            (Item::Integer(a), Item::Integer(b)) => a > b,
            (Item::Float(a), Item::Float(b)) => a.partial_cmp(b).is_none_or(|order| order.is_gt()),
            (Item::String(a), Item::String(b)) => a.as_str() > b.as_str(),
            _ => false,
        };
        let (keys, random) = (list("3 1 4 2 0 b a c 0.0 -0.0 -1.5 NaN"), Random::new(1));
        for round in 0..2000 {
            let (variety, ascending) = (1 + random.below(keys.len()), round % 2);
            let mut rows: Vec<[Item; 2]> = (0..random.below(40) as i32)
                .map(|row| [keys[random.below(variety)].clone(), Item::Integer(row)])
                .collect();
            let sorted = list_sort(&allowance(), rows.as_flattened(), 2, ascending);
            exchange_sort(&allowance(), &mut rows, |a, b| {
                greater(&a[0], &b[0]) == (ascending == 1)
            });
            assert_eq!(format!("{sorted:?}"), format!("{:?}", rows.as_flattened()));
        }
    }
}
