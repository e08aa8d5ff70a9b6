//! Builds a [`Str`] piece by piece in its own memory, so that nothing is copied at the end.

use super::{Str, copy_bytes};
use crate::allowance::{Allowance, TooLarge};
use crate::value::scan;

/// Nobody is charged for spare room, so a text keeps no more than its own length and this.
const MOST_SPARE_BYTES: usize = 64;

pub(crate) struct StrBuilder {
    /// Its only owner. Its own counts stay at zero until it is finished.
    room: Str,
    capacity: usize,
    /// So many bytes have been written, and they are UTF-8.
    length: usize,
}

impl StrBuilder {
    #[inline(always)]
    pub fn with_capacity(bytes: usize) -> Self {
        let room = Str::with_capacity(bytes);
        Self { capacity: room.body().capacity as usize, room, length: 0 }
    }

    #[inline(always)]
    pub fn as_str(&self) -> &str {
        // SAFETY: so many bytes have been written, and they are UTF-8.
        unsafe {
            str::from_utf8_unchecked(std::slice::from_raw_parts(self.room.data(), self.length))
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub fn push(&mut self, text: &str) {
        // SAFETY: `claim` gives room for `text`, which cannot borrow from a builder that is lent
        // mutably.
        unsafe { copy_bytes(text.as_bytes(), self.claim(text.len())) }
    }

    /// Appends ASCII characters. The top bit of each is ignored.
    #[inline(always)]
    pub fn push_ascii<const N: usize>(&mut self, characters: [u8; N]) {
        // SAFETY: `claim` gives room for them, and without their top bits they are UTF-8.
        unsafe { self.claim(N).cast::<[u8; N]>().write(characters.map(|byte| byte & 0x7F)) }
    }

    #[inline(always)]
    pub fn finish(mut self) -> Str {
        if self.capacity > 2 * self.length + MOST_SPARE_BYTES || !scan::is_ascii(self.as_str()) {
            return self.counted_copy();
        }
        // SAFETY: the builder is the only owner, and nothing borrows the body.
        let body = unsafe { self.room.0.as_mut() };
        let length = self.length as u32;
        (body.bytes, body.chars, body.utf16_units) = (length, length, length);
        self.room
    }

    /// Finishes the text, unless no script could hold it.
    #[inline(always)]
    pub fn finish_within(self, allowance: &Allowance) -> Result<Str, TooLarge> {
        allowance.allow_text(self.length).map(|()| self.finish())
    }

    /// Lengthens the text by `bytes`, and gives their place. The caller fills them with UTF-8.
    #[inline(always)]
    fn claim(&mut self, bytes: usize) -> *mut u8 {
        if bytes > self.capacity - self.length {
            self.grow(bytes);
        }
        self.length += bytes;
        self.room.data().wrapping_add(self.length - bytes)
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        let mut larger = Self::with_capacity(self.length + more.max(self.length));
        larger.push(self.as_str());
        *self = larger;
    }

    #[inline(never)]
    fn counted_copy(&self) -> Str {
        self.as_str().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_built_is_counted_and_keeps_little_room() {
        for (capacity, piece) in [(0, "ab"), (0, "é😀"), (300, "ab"), (5000, "ab")] {
            let mut builder = StrBuilder::with_capacity(capacity);
            for _ in 0..100 {
                builder.push(piece);
                builder.push_ascii(*b",");
            }
            let (built, expected) = (builder.finish(), format!("{piece},").repeat(100));
            assert_eq!(built.as_str(), expected);
            assert_eq!(built.char_count(), expected.chars().count());
            assert_eq!(built.piece().utf16_units as usize, expected.encode_utf16().count());
            assert!(built.body().capacity as usize <= 2 * built.len() + MOST_SPARE_BYTES);
        }
    }
}
