//! A change to one part of a list, described so that it can be made on a copy or in place.

use std::ops::Range;

use super::Item;

/// The result is the list's `head`, then the `middle` of a second list, then the first list's
/// `tail`. The head ends where the tail starts, or before.
///
/// It holds positions and borrows nothing, since making it may free the list that it describes.
pub(crate) struct Edit {
    pub head: Range<usize>,
    pub middle: Range<usize>,
    pub tail: Range<usize>,
}

impl Edit {
    /// The number of items in the result.
    #[inline]
    pub fn length(&self) -> usize {
        self.head.len() + self.middle.len() + self.tail.len()
    }

    /// The parts of the result, in order.
    #[inline]
    pub fn parts<'a>(self, list: &'a [Item], second: &'a [Item]) -> [&'a [Item]; 3] {
        [&list[self.head], &second[self.middle], &list[self.tail]]
    }
}
