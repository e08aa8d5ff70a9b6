//! Looks for bytes in text, sixteen at a time.
//!
//! Scripts' texts are short, and what is looked for is common in them. So unlike `memchr`, this has
//! nothing to set up, is inlined, and gives all of a block's matches from one comparison.

use wide::u8x16;

/// A bit for each byte of a [`Block`], with the first byte's lowest.
pub(crate) type Mask = u32;

/// Sixteen bytes of text. Those past the text's end are zero.
#[derive(Clone, Copy)]
pub(crate) struct Block(u8x16);

impl Block {
    pub const SIZE: usize = 16;

    /// `None` if the text ends at `offset`, or before.
    #[inline(always)]
    pub fn at(bytes: &[u8], offset: usize) -> Option<Self> {
        let rest = bytes.get(offset..)?;
        Some(Self(match rest.first_chunk() {
            Some(&whole) => u8x16::from_array(whole),
            None if rest.is_empty() => return None,
            None => u8x16::from_array(padded(rest)),
        }))
    }

    #[inline(always)]
    pub fn any_of<const N: usize>(self, wanted: [u8; N]) -> Mask {
        let mut matches = u8x16::splat(0);
        for byte in wanted {
            matches |= self.0.simd_eq(u8x16::splat(byte));
        }
        matches.to_bitmask()
    }

    #[inline(always)]
    pub fn at_most(self, bound: u8) -> Mask {
        self.0.min(u8x16::splat(bound)).simd_eq(self.0).to_bitmask()
    }
}

/// Reads fewer than sixteen bytes as two words that may overlap, which saves calling `memcpy`.
#[inline(always)]
fn padded(bytes: &[u8]) -> [u8; Block::SIZE] {
    let length = bytes.len();
    let (low, high) = if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk())
    {
        (u64::from_le_bytes(first), u64::from_le_bytes(last) >> 8 >> (8 * (15 - length)))
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let word = |bytes| u64::from(u32::from_le_bytes(bytes));
        (word(first) | word(last) << (8 * (length - 4)), 0)
    } else {
        (bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0)
    };
    (u128::from(high) << 64 | u128::from(low)).to_le_bytes()
}

/// The standard library's goes a byte at a time through the last thirty or so.
#[inline]
pub(crate) fn is_ascii(text: &str) -> bool {
    let bytes = text.as_bytes();
    let last = bytes.last_chunk().copied().unwrap_or_else(|| padded(bytes));
    let blocks = bytes.as_chunks().0.iter();
    blocks.fold(u8x16::from_array(last), |all, &block| all | u8x16::from_array(block)).to_bitmask()
        == 0
}

/// The offsets of the bytes that `select` picks, in order.
#[inline(always)]
pub(crate) fn offsets<Select: Fn(Block) -> Mask>(
    text: &(impl AsRef<[u8]> + ?Sized),
    select: Select,
) -> Offsets<'_, Select> {
    Offsets { bytes: text.as_ref(), select, next_block: 0, untaken: 0 }
}

pub(crate) struct Offsets<'a, Select> {
    bytes: &'a [u8],
    select: Select,
    next_block: usize,
    /// What is left of the last block's matches.
    untaken: Mask,
}

impl<Select: Fn(Block) -> Mask> Iterator for Offsets<'_, Select> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.untaken == 0 {
            self.untaken = (self.select)(Block::at(self.bytes, self.next_block)?);
            self.next_block += Block::SIZE;
        }
        let offset = self.next_block - Block::SIZE + take_first(&mut self.untaken);
        (offset < self.bytes.len()).then_some(offset)
    }
}

/// Clears the lowest bit of a mask that has one, and gives its place.
#[inline(always)]
pub(crate) fn take_first(mask: &mut Mask) -> usize {
    let place = mask.trailing_zeros() as usize;
    *mask &= *mask - 1;
    place
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_is_seen_at_every_place_in_text_of_every_length() {
        for (before, after) in (0..40).flat_map(|before| (0..40).map(move |after| (before, after)))
        {
            let around = |middle: &str| "a".repeat(before) + middle + &"b".repeat(after);
            let found = |select: fn(Block) -> Mask| Vec::from_iter(offsets(&around("\n"), select));
            assert_eq!(found(|block| block.any_of([b'\n', 0])), [before]);
            assert_eq!(found(|block| block.at_most(b'\n')), [before]);
            assert!(is_ascii(&around("")) && !is_ascii(&around("é")));
        }
    }
}
