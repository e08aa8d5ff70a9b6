//! Shorthand for the library's tests.

use crate::allowance::Allowance;
use crate::value::Item;

pub fn allowance() -> Allowance {
    Allowance::new(65_536)
}

/// A list from its words: integers, floats and otherwise strings.
pub fn list(words: &str) -> Vec<Item> {
    let item = |word: &str| match (word.parse(), word.parse()) {
        (Ok(integer), _) => Item::Integer(integer),
        (_, Ok(float)) => Item::Float(float),
        _ => Item::String(word.into()),
    };
    words.split_whitespace().map(item).collect()
}
