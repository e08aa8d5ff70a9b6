//! Finds the characters that give JSON its shape: brackets, colons and commas outside strings, and
//! the quotes that open strings. It checks nothing.

use crate::value::scan::{self, Block, Mask};

/// Gives the offsets of a text's marks, in order.
pub struct Marks<'a> {
    bytes: &'a [u8],
    next_block: usize,
    /// What is left of the last block's marks.
    untaken: Mask,
    /// Which of that block's bytes are brackets, in a string or not.
    brackets: Mask,
    carry: Carry,
    has_seen_backslash: bool,
}

/// What one block of text leaves open for the next.
#[derive(Clone, Copy, Default)]
struct Carry {
    in_string: bool,
    /// The block ended in a backslash that escapes the next byte.
    escapes: bool,
}

impl<'a> Marks<'a> {
    #[inline(always)]
    pub fn new(text: &'a str) -> Self {
        let (bytes, carry) = (text.as_bytes(), Carry::default());
        Self { bytes, next_block: 0, untaken: 0, brackets: 0, carry, has_seen_backslash: false }
    }

    /// Goes on from `offset`, which is outside any string.
    pub fn resume_at(&mut self, offset: usize) {
        (self.next_block, self.untaken, self.carry) = (offset, 0, Carry::default());
    }

    /// `false` if there is no backslash before the last mark given.
    #[inline(always)]
    pub fn may_have_passed_backslash(&self) -> bool {
        self.has_seen_backslash
    }

    /// Passes all the marks up to the bracket that closes `opener`, which was the last one given.
    /// The other kind of bracket is ignored.
    #[inline(always)]
    pub fn skip_container(&mut self, opener: u8) {
        let closer = if opener == b'[' { b']' } else { b'}' };
        let mut depth = 1_usize;
        loop {
            let mut brackets = self.untaken & self.brackets;
            while brackets != 0 {
                let place = scan::take_first(&mut brackets);
                let bracket = self.bytes[self.next_block - Block::SIZE + place];
                depth = depth + usize::from(bracket == opener) - usize::from(bracket == closer);
                if depth == 0 {
                    self.untaken &= !1 << place;
                    return;
                }
            }
            self.untaken = 0;
            if self.read_block().is_none() {
                return;
            }
        }
    }

    #[inline(always)]
    fn read_block(&mut self) -> Option<()> {
        let block = Block::at(self.bytes, self.next_block)?;
        self.next_block += Block::SIZE;
        let (mut quotes, backslashes) = (block.any_of(*b"\""), block.any_of(*b"\\"));
        if backslashes != 0 || self.carry.escapes {
            (quotes, self.carry.escapes) = unescaped(quotes, backslashes, self.carry);
            self.has_seen_backslash = true;
        }
        // A string's bytes count from its opening quote to just before its closing one.
        let in_string = running_parity(quotes ^ Mask::from(self.carry.in_string));
        self.carry.in_string = in_string >> (Block::SIZE - 1) & 1 == 1;
        self.brackets = block.any_of(*b"[]{}");
        self.untaken = quotes & in_string | (self.brackets | block.any_of(*b":,")) & !in_string;
        Some(())
    }
}

impl Iterator for Marks<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.untaken == 0 {
            self.read_block()?;
        }
        Some(self.next_block - Block::SIZE + scan::take_first(&mut self.untaken))
    }
}

/// Each of a block's bits says whether an odd number of `bits` lie at or below it.
#[inline(always)]
fn running_parity(bits: Mask) -> Mask {
    [1, 2, 4, 8].into_iter().fold(bits, |bits, shift| bits ^ bits << shift)
}

/// The quotes that no backslash escapes, and whether the next block's first byte is escaped. A
/// backslash escapes only inside a string.
#[cold]
fn unescaped(mut quotes: Mask, backslashes: Mask, carry: Carry) -> (Mask, bool) {
    let (mut in_string, mut escaped) = (carry.in_string, Mask::from(carry.escapes));
    let mut unseen = quotes | backslashes;
    while unseen != 0 {
        let bit = unseen & unseen.wrapping_neg();
        unseen ^= bit;
        if bit == escaped {
            quotes &= !bit;
        } else if quotes & bit != 0 {
            in_string = !in_string;
        } else if in_string {
            escaped = bit << 1;
        }
    }
    (quotes, escaped == 1 << Block::SIZE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn marks_a_byte_at_a_time(text: &str) -> Vec<usize> {
        let (mut found, mut in_string) = (Vec::new(), false);
        let mut bytes = text.bytes().enumerate();
        while let Some((offset, byte)) = bytes.next() {
            if !in_string && b"\"[]{}:,".contains(&byte) {
                found.push(offset);
            }
            match byte {
                b'"' => in_string = !in_string,
                b'\\' if in_string => _ = bytes.next(),
                _ => {}
            }
        }
        found
    }

    #[test]
    fn strings_and_escapes_carry_across_blocks() {
        let (pieces, random) =
            (["\"", "\\", "\\", "a", "é", ",", ":", "[", "]", "{", "}"], Random::new(1));
        for _ in 0..5000 {
            let text: String =
                (0..random.below(70)).map(|_| pieces[random.below(pieces.len())]).collect();
            assert_eq!(Vec::from_iter(Marks::new(&text)), marks_a_byte_at_a_time(&text), "{text}");
        }
    }
}
