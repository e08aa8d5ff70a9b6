//! Finding one list in another. Items match when their types and values are equal.

use super::span;
use crate::allowance::Allowance;
use crate::routine::bindings;
use crate::value::Item;

/// Comparing text up to this long costs no more than looking at the item.
const SHORT_TEXT: usize = 64;

/// The index of the first `pattern` in `list`, or -1. An empty pattern is at 0.
pub fn list_find_list(allowance: &Allowance, list: &[Item], pattern: &[Item]) -> i32 {
    let found = match pattern {
        [] => return 0,
        // The commonest searches get loops with no dispatch on the wanted type.
        [Item::Integer(wanted)] => {
            list.iter().position(|item| matches!(item, Item::Integer(value) if value == wanted))
        }
        [Item::String(wanted)] if wanted.len() <= SHORT_TEXT => {
            let is_wanted = matcher(wanted);
            list.iter().position(|item| matches!(item, Item::String(text) if is_wanted(text)))
        }
        [Item::Key(wanted)] => {
            let is_wanted = matcher(wanted);
            let found =
                list.iter().position(|item| matches!(item, Item::Key(text) if is_wanted(text)));
            // This is what `nth_match` would spend.
            let compared = found.map_or(list.len(), |index| index + 1);
            allowance.spend(compared * (2 + wanted.len() / SHORT_TEXT));
            return found.map_or(-1, |index| index as i32);
        }
        _ => return nth_match(allowance, list, pattern, 0..list.len(), 0),
    };
    allowance.spend(found.unwrap_or(list.len()));
    found.map_or(-1, |index| index as i32)
}

/// Tests texts against `wanted`. Those in one list often share their length and their start, so it
/// looks at their last bytes first.
#[inline(always)]
fn matcher(wanted: &str) -> impl Fn(&str) -> bool {
    let ending = wanted.as_bytes().last_chunk::<2>().copied();
    move |text| {
        text.len() == wanted.len()
            && text.as_bytes().last_chunk().copied() == ending
            && if ending.is_some() {
                text == wanted
            } else {
                text.bytes().next() == wanted.bytes().next()
            }
    }
}

/// The index of occurrence number `instance` of `pattern`, or -1. The first is 0 and the last is
/// -1; occurrences may overlap.
fn list_find_list_next(
    allowance: &Allowance,
    list: &[Item],
    pattern: &[Item],
    instance: i32,
) -> i32 {
    if instance < 0 {
        nth_match(allowance, list, pattern, (0..list.len()).rev(), !instance as usize)
    } else {
        nth_match(allowance, list, pattern, 0..list.len(), instance as usize)
    }
}

/// The index of the first `pattern` that lies between `start` and `end` and begins a whole number
/// of strides after `start`, or -1.
fn list_find_strided(
    allowance: &Allowance,
    list: &[Item],
    pattern: &[Item],
    start: i32,
    end: i32,
    stride: i32,
) -> i32 {
    if list.is_empty() && pattern.is_empty() {
        return 0;
    }
    let Some(start) = span::position(start, list.len()) else {
        return -1;
    };
    let end = span::boundary(span::from_start(end, list.len()) + 1, list.len());
    nth_match(allowance, &list[..end], pattern, (start..end).step_by(stride.max(1) as usize), 0)
}

/// Among `starts`, the one at which `pattern` matches after `skipped` other matches, or -1.
fn nth_match(
    allowance: &Allowance,
    list: &[Item],
    pattern: &[Item],
    starts: impl Iterator<Item = usize>,
    skipped: usize,
) -> i32 {
    let mut steps = 0;
    let mut matches = starts.filter(|&start| {
        steps += 1;
        list[start..].get(..pattern.len()).is_some_and(|window| {
            window.iter().zip(pattern).all(|(item, wanted)| {
                steps += 1 + wanted.text().map_or(0, |text| text.len() / SHORT_TEXT);
                is_match(item, wanted)
            })
        })
    });
    let found = matches.nth(skipped);
    allowance.spend(steps);
    found.map_or(-1, |index| index as i32)
}

#[inline]
fn is_match(item: &Item, wanted: &Item) -> bool {
    match (item, wanted) {
        // A NaN finds a NaN, though not inside a vector or rotation.
        (Item::Float(a), Item::Float(b)) => a == b || (a.is_nan() && b.is_nan()),
        _ => item == wanted,
    }
}

bindings! {
    llListFindList => list_find_list,
    llListFindListNext => list_find_list_next,
    llListFindStrided => list_find_strided,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::testing::{allowance, list};

    #[test]
    fn odd_searches_are_as_on_the_grid() {
        let items = list("1 2 1 2 1");
        assert_eq!(list_find_strided(&allowance(), &items, &list("1"), 0, -1, 0), 0);
        assert_eq!(list_find_list(&allowance(), &list("0.0"), &list("-0.0")), 0);
        assert_eq!(list_find_list_next(&allowance(), &items, &[], 1), 1);
        assert_eq!(list_find_list_next(&allowance(), &items, &[], -1), 4);
    }
}
