//! LSL's indices and ranges, which strings and lists share.

use std::ops::Range;

/// An index with negative values counted from the end. It may still lie outside, on either side.
#[inline]
pub fn from_start(index: i32, length: usize) -> i64 {
    i64::from(index) + if index < 0 { length as i64 } else { 0 }
}

/// The position that an index names, if there is one.
#[inline]
pub fn position(index: i32, length: usize) -> Option<usize> {
    usize::try_from(from_start(index, length)).ok().filter(|&position| position < length)
}

/// The boundary nearest to `position` among `0..=length`.
#[inline]
pub fn boundary(position: i64, length: usize) -> usize {
    position.clamp(0, length as i64) as usize
}

/// What a pair of indices selects: the middle of a sequence, or everything but the middle.
pub struct Span {
    pub middle: Range<usize>,
    /// Whether the start lies after the end, which selects the two ends.
    pub inverted: bool,
}

impl Span {
    /// Both indices are included. Positions outside the sequence count, but select nothing.
    #[inline]
    pub fn new(start: i32, end: i32, length: usize) -> Self {
        let (start, end) = (from_start(start, length), from_start(end, length));
        let (first, past_last) = (boundary(start, length), boundary(end + 1, length));
        let inverted = start > end;
        Self { middle: if inverted { past_last..first } else { first..past_last }, inverted }
    }

    /// What is left when the span is deleted.
    #[inline]
    pub fn complement(self) -> Self {
        Self { inverted: !self.inverted, ..self }
    }

    /// The selected parts of `items`, in order. Either may be empty.
    #[inline]
    pub fn parts<T>(self, items: &[T]) -> [&[T]; 2] {
        if self.inverted {
            [&items[..self.middle.start], &items[self.middle.end..]]
        } else {
            [&items[self.middle], &[]]
        }
    }
}
