//! Reference-counted text behind one thin pointer, so that it fits a frame slot.
#![allow(unsafe_code)]

mod builder;

use std::cell::Cell;
use std::fmt;
use std::mem::{ManuallyDrop, offset_of};
use std::ops::{Deref, Range};
use std::ptr::NonNull;

pub(crate) use builder::StrBuilder;

use super::{Header, Piece, Shape, blocks, piece};

/// Followed in memory by `capacity` bytes, of which the first `bytes` are UTF-8.
#[repr(C)]
pub(crate) struct TextBody {
    header: Header,
    /// How many `Str`s point here.
    owners: Cell<u32>,
    capacity: u32,
    bytes: u32,
    chars: u32,
    utf16_units: u32,
    /// The character that was last looked for: its index, and how much more its offset is. Scripts
    /// mostly go through text in order, so the next one is near.
    cursor: Cell<[u16; 2]>,
}

impl TextBody {
    pub const OWNERS: usize = offset_of!(Self, owners);
    pub const CAPACITY: usize = offset_of!(Self, capacity);
    pub const BYTES: usize = offset_of!(Self, bytes);
    pub const CHARS: usize = offset_of!(Self, chars);
    pub const UTF16_UNITS: usize = offset_of!(Self, utf16_units);
    pub const DATA: usize = size_of::<Self>();
    pub const LEAST_CAPACITY: usize = blocks::GRAIN;
    /// What appending leaves free, so that machine code can add a short tail by one move.
    pub const SPARE_CAPACITY: usize = 16;

    const fn empty(capacity: u32) -> Self {
        let (header, owners) = (Header::new(Shape::Text, 0), Cell::new(1));
        let cursor = Cell::new([0; 2]);
        Self { header, owners, capacity, bytes: 0, chars: 0, utf16_units: 0, cursor }
    }
}

/// An LSL string or key. Cloning shares the text.
#[repr(transparent)]
pub struct Str(NonNull<TextBody>);

impl Str {
    /// Joins `parts` in one allocation.
    #[inline(always)]
    pub fn concat(parts: &[&str]) -> Self {
        let mut joined = Self::with_capacity(parts.iter().map(|part| part.len()).sum());
        // SAFETY: `joined` is new, and has room for all the parts.
        parts.iter().for_each(|part| unsafe { joined.extend(Piece::counted(part)) });
        joined
    }

    /// Joins `pieces` in one allocation, without counting their characters again.
    #[inline(always)]
    pub(crate) fn join(pieces: &[Piece<'_>]) -> Self {
        let mut joined = Self::with_capacity(pieces.iter().map(|piece| piece.text.len()).sum());
        // SAFETY: `joined` is new, and has room for all the pieces.
        pieces.iter().for_each(|&piece| unsafe { joined.extend(piece) });
        joined
    }

    /// A copy of text that is known to be ASCII.
    #[inline(always)]
    pub(crate) fn from_ascii(text: &str) -> Self {
        Self::join(&[Piece::ascii(text)])
    }

    /// A copy of some of its bytes.
    #[inline(always)]
    pub(crate) fn part(&self, bytes: Range<usize>) -> Self {
        if self.is_ascii() { Self::from_ascii(&self[bytes]) } else { self[bytes].into() }
    }

    /// A copy in which `change` has turned ASCII letters into others.
    pub(crate) fn with_ascii_case(&self, change: impl FnOnce(&mut str)) -> Self {
        let copy = self.part(0..self.len());
        // SAFETY: nothing else can see the copy, and its bytes are UTF-8, which a `&mut str` keeps
        // them.
        change(unsafe {
            std::str::from_utf8_unchecked_mut(std::slice::from_raw_parts_mut(
                copy.data(),
                copy.len(),
            ))
        });
        copy
    }

    /// The length in code points, which is what LSL indexes by. O(1).
    #[inline]
    pub fn char_count(&self) -> usize {
        self.body().chars as usize
    }

    /// Whether byte offsets and character indices coincide. O(1).
    #[inline]
    pub fn is_ascii(&self) -> bool {
        self.body().chars == self.body().bytes
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        // SAFETY: the first `bytes` bytes after the body were copied from whole `str`s.
        unsafe {
            let bytes = std::slice::from_raw_parts(self.data(), self.body().bytes as usize);
            std::str::from_utf8_unchecked(bytes)
        }
    }

    #[inline(always)]
    pub(crate) fn piece(&self) -> Piece<'_> {
        Piece { text: self, chars: self.body().chars, utf16_units: self.body().utf16_units }
    }

    /// The characters at these indices.
    #[inline(always)]
    pub(crate) fn chars_at(&self, indices: Range<usize>) -> Piece<'_> {
        if self.is_ascii() {
            return Piece::ascii(&self[indices]);
        }
        self.wide_chars_at(indices)
    }

    /// `index` is below the number of characters.
    #[inline(always)]
    pub(crate) fn char_at(&self, index: usize) -> char {
        if self.is_ascii() { self.as_bytes()[index].into() } else { self.wide_char_at(index) }
    }

    #[inline(never)]
    fn wide_char_at(&self, index: usize) -> char {
        self[self.seek(index)..].chars().next().expect("the index is in the text")
    }

    /// Whether [`Str::set_character`] would leave it with no more room than a new text has.
    #[inline(always)]
    pub(crate) fn is_small(&self) -> bool {
        self.body().capacity as usize == TextBody::LEAST_CAPACITY
    }

    /// Makes one character the whole text.
    ///
    /// # Safety
    /// `self` is the only owner.
    #[inline(always)]
    pub(crate) unsafe fn set_character(&mut self, character: char) {
        // A whole word is written, since reading one that was written in part is slow.
        let mut word = [0; 8];
        let bytes = character.encode_utf8(&mut word).len() as u32;
        // SAFETY: every text has room for a word, and nothing else borrows this one.
        unsafe {
            self.data().cast::<[u8; 8]>().write(word);
            let body = self.0.as_mut();
            (body.bytes, body.chars, body.utf16_units) = (bytes, 1, character.len_utf16() as u32);
            body.cursor.set([0; 2]);
            body.header.appended.set(false);
        }
    }

    /// Where the character at `index` starts. `index` is at most the number of characters.
    #[inline(always)]
    pub(crate) fn offset_of_char(&self, index: usize) -> usize {
        if self.is_ascii() { index } else { self.seek(index) }
    }

    fn wide_chars_at(&self, indices: Range<usize>) -> Piece<'_> {
        let start = self.seek(indices.start);
        let end = match indices.end == self.char_count() {
            true => self.len(),
            false => piece::skip_forward(self, start, indices.len()),
        };
        Piece::of_chars(&self[start..end], indices.len())
    }

    /// Walks to a character from the start, the end or the cursor, whichever is nearest.
    #[inline]
    fn seek(&self, index: usize) -> usize {
        let [known, extra] = self.body().cursor.get().map(usize::from);
        let to_end = self.char_count() - index;
        let offset = match index.abs_diff(known) {
            1 if index > known => piece::next_start(self, known + extra),
            distance if index <= distance.min(to_end) => piece::skip_forward(self, 0, index),
            distance if to_end < distance => piece::skip_back(self, self.len(), to_end),
            distance if index < known => piece::skip_back(self, known + extra, distance),
            distance => piece::skip_forward(self, known + extra, distance),
        };
        if let (Ok(known), Ok(extra)) = (index.try_into(), (offset - index).try_into()) {
            self.body().cursor.set([known, extra]);
        }
        offset
    }

    /// Appends in place, unless the text is shared: then `self` becomes a copy first.
    #[inline(always)]
    pub(crate) fn push(&mut self, pieces: &[Piece<'_>]) {
        let length = self.len();
        let needed = length + pieces.iter().map(|piece| piece.text.len()).sum::<usize>();
        let wanted = needed + TextBody::SPARE_CAPACITY;
        if self.is_shared() || wanted > self.body().capacity as usize {
            self.move_to_capacity(wanted + length.clamp(TextBody::LEAST_CAPACITY, 1 << 30));
        }
        // SAFETY: `self` is the only owner, and there is room for `needed` bytes.
        pieces.iter().for_each(|&piece| unsafe { self.extend(piece) });
    }

    /// # Safety
    /// `self` is the only owner, and has room for `tail`.
    #[inline(always)]
    unsafe fn extend(&mut self, tail: Piece<'_>) {
        // SAFETY: there is room for `tail` after the text. `self` is the only owner, so `tail` is
        // not part of this body, and nothing else borrows it.
        unsafe {
            copy_bytes(tail.text.as_bytes(), self.data().add(self.len()));
            let body = self.0.as_mut();
            body.bytes += tail.text.len() as u32;
            body.chars += tail.chars;
            body.utf16_units += tail.utf16_units;
        }
    }

    #[inline]
    pub(crate) fn owners(&self) -> u32 {
        self.body().owners.get()
    }

    #[inline]
    pub(crate) fn is_shared(&self) -> bool {
        self.body().owners.get() > 1
    }

    #[inline]
    pub(crate) fn header(&self) -> &Header {
        &self.body().header
    }

    /// The address of the text, without giving up ownership.
    #[inline]
    pub(crate) fn as_raw(&self) -> NonNull<Header> {
        self.0.cast()
    }

    #[inline]
    pub(crate) fn into_raw(self) -> NonNull<Header> {
        ManuallyDrop::new(self).as_raw()
    }

    /// # Safety
    /// `raw` is the address of a live `Str`. Dropping the result gives up one ownership of it.
    #[inline]
    pub(crate) unsafe fn from_raw(raw: NonNull<Header>) -> Self {
        Self(raw.cast())
    }

    #[inline(always)]
    fn with_capacity(bytes: usize) -> Self {
        // Allocators round up anyway, and the spare bytes serve the next short append.
        let capacity = bytes.max(TextBody::LEAST_CAPACITY).next_multiple_of(blocks::GRAIN);
        let capacity = u32::try_from(capacity).expect("memory limits keep strings below 4 GiB");
        let body = blocks::allocate(TextBody::DATA + capacity as usize).cast::<TextBody>();
        // SAFETY: the allocation is fresh, and sized and aligned for a body.
        unsafe { body.write(TextBody::empty(capacity)) };
        Self(body)
    }

    #[cold]
    fn move_to_capacity(&mut self, capacity: usize) {
        let mut larger = Self::with_capacity(capacity.max(self.len()));
        // SAFETY: `larger` is new, and has room for the text.
        unsafe { larger.extend(self.piece()) };
        *self = larger;
    }

    #[inline]
    fn body(&self) -> &TextBody {
        // SAFETY: the body lives as long as any owner.
        unsafe { self.0.as_ref() }
    }

    #[inline]
    fn data(&self) -> *mut u8 {
        // SAFETY: the bytes follow the body in the same allocation.
        unsafe { self.0.as_ptr().add(1).cast() }
    }
}

/// Short text is copied as two pieces that may overlap, which saves calling `memcpy`.
///
/// # Safety
/// `to` has room for `from`, and is apart from it.
#[inline(always)]
unsafe fn copy_bytes(from: &[u8], to: *mut u8) {
    // SAFETY: each piece is no longer than `from`, so it lies within `from` and within the room at
    // `to`, and those two do not overlap.
    unsafe {
        let ends = |piece: usize| {
            to.copy_from_nonoverlapping(from.as_ptr(), piece);
            to.add(from.len() - piece)
                .copy_from_nonoverlapping(from.as_ptr().add(from.len() - piece), piece);
        };
        match from.len() {
            0 => {}
            1..4 => [0, from.len() / 2, from.len() - 1]
                .into_iter()
                .for_each(|at| *to.add(at) = *from.as_ptr().add(at)),
            4..8 => ends(4),
            8..=16 => ends(8),
            _ => to.copy_from_nonoverlapping(from.as_ptr(), from.len()),
        }
    }
}

impl Clone for Str {
    #[inline]
    fn clone(&self) -> Self {
        self.body().owners.update(|owners| owners + 1);
        Self(self.0)
    }
}

impl Drop for Str {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_shared() {
            self.body().owners.update(|owners| owners - 1);
        } else {
            // SAFETY: this is the last owner, and the size is the one allocated with.
            unsafe { blocks::free(self.0.cast(), TextBody::DATA + self.body().capacity as usize) }
        }
    }
}

impl Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl From<&str> for Str {
    #[inline]
    fn from(text: &str) -> Self {
        Self::concat(&[text])
    }
}

impl From<char> for Str {
    #[inline(always)]
    fn from(character: char) -> Self {
        let mut text = Self::with_capacity(0);
        // SAFETY: the text is new.
        unsafe { text.set_character(character) };
        text
    }
}

impl From<String> for Str {
    fn from(text: String) -> Self {
        Self::from(text.as_str())
    }
}

impl Default for Str {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.piece().equals(other.piece())
    }
}

impl Eq for Str {}

impl fmt::Debug for Str {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_bytes_code_points_and_utf16_units() {
        let text = Str::concat(&["añ", "€😀"]);
        assert_eq!((text.len(), text.char_count(), text.piece().utf16_units), (10, 4, 5));
        assert!(!text.is_ascii());
    }

    #[test]
    fn characters_are_found_from_wherever_the_last_one_was() {
        let plain =
            "añ€😀 plain ASCII for a while, 日本語のテキスト😀😀😀😀😀😀😀😀😀😀 and ñ".repeat(2);
        let offsets = Vec::from_iter(plain.char_indices().map(|(at, _)| at).chain([plain.len()]));
        let text = Str::from(&*plain);
        for before in 0..offsets.len() {
            for (index, &offset) in offsets.iter().enumerate() {
                assert_eq!(text.offset_of_char(before), offsets[before]);
                assert_eq!(text.offset_of_char(index), offset);
            }
        }
    }

    #[test]
    fn appending_leaves_other_owners_alone() {
        let original = Str::from("ab");
        let mut longer = original.clone();
        for _ in 0..100 {
            longer.push(&[Piece::ascii("c")]);
        }
        assert_eq!(original.as_str(), "ab");
        assert_eq!(longer.as_str(), format!("ab{}", "c".repeat(100)));
    }
}
