//! Reference-counted text behind one thin pointer, so that it fits a frame slot.
#![allow(unsafe_code)]

mod builder;

use std::alloc::Layout;
use std::cell::Cell;
use std::fmt;
use std::mem::ManuallyDrop;
use std::ops::{Deref, Range};
use std::ptr::NonNull;

pub(crate) use builder::StrBuilder;

use super::{Header, Shape, blocks};

/// Followed in memory by `capacity` bytes, of which the first `bytes` are UTF-8.
#[repr(C)]
struct Body {
    header: Header,
    /// How many `Str`s point here.
    owners: Cell<u32>,
    capacity: u32,
    bytes: u32,
    chars: u32,
    utf16_units: u32,
}

/// An LSL string or key. Cloning shares the text.
#[repr(transparent)]
pub struct Str(NonNull<Body>);

impl Str {
    /// Joins `parts` in one allocation.
    #[inline(always)]
    pub fn concat(parts: &[&str]) -> Self {
        let mut joined = Self::with_capacity(parts.iter().map(|part| part.len()).sum());
        // SAFETY: `joined` is new, and has room for all the parts.
        parts.iter().for_each(|part| unsafe { joined.extend(part, count_units(part)) });
        joined
    }

    /// Joins two texts in one allocation, without counting their characters again.
    #[inline(always)]
    pub(crate) fn join(head: &Self, tail: &Self) -> Self {
        let mut joined = Self::with_capacity(head.len() + tail.len());
        // SAFETY: `joined` is new, and has room for both parts.
        [head, tail].into_iter().for_each(|part| unsafe { joined.extend(part, part.units()) });
        joined
    }

    /// A copy of text that is known to be ASCII.
    #[inline(always)]
    pub(crate) fn from_ascii(text: &str) -> Self {
        debug_assert!(text.is_ascii());
        let mut copy = Self::with_capacity(text.len());
        // SAFETY: `copy` is new, and has room for `text`.
        unsafe { copy.extend(text, (text.len() as u32, text.len() as u32)) };
        copy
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

    /// Appends in place, unless the text is shared: then `self` becomes a copy first.
    #[inline(always)]
    pub(crate) fn push(&mut self, tail: &Self) {
        let length = self.len();
        let needed = length + tail.len();
        if self.is_shared() || needed > self.body().capacity as usize {
            self.move_to_capacity(needed.max(length.saturating_mul(2).min(u32::MAX as usize)));
        }
        // SAFETY: `self` is the only owner, and there is room for `needed` bytes.
        unsafe { self.extend(tail, tail.units()) }
    }

    /// Appends `tail`, whose characters and UTF-16 units have been counted.
    ///
    /// # Safety
    /// `self` is the only owner, and has room for `tail`.
    #[inline(always)]
    unsafe fn extend(&mut self, tail: &str, (chars, utf16_units): (u32, u32)) {
        // SAFETY: there is room for `tail` after the text. `self` is the only owner, so `tail` is
        // not part of this body, and nothing else borrows it.
        unsafe {
            copy_bytes(tail.as_bytes(), self.data().add(self.len()));
            let body = self.0.as_mut();
            body.bytes += tail.len() as u32;
            body.chars += chars;
            body.utf16_units += utf16_units;
        }
    }

    #[inline]
    fn units(&self) -> (u32, u32) {
        (self.body().chars, self.body().utf16_units)
    }

    #[inline]
    pub(crate) fn utf16_units(&self) -> usize {
        self.body().utf16_units as usize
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
        let size = (size_of::<Body>() + bytes).next_multiple_of(16).max(blocks::SMALL.size());
        let capacity = u32::try_from(size - size_of::<Body>())
            .expect("memory limits keep strings below 4 GiB");
        let body = blocks::allocate(layout(capacity)).cast::<Body>();
        let header = Header::new(Shape::Text, 0);
        let owners = Cell::new(1);
        // SAFETY: the allocation is fresh, and sized and aligned for a body.
        unsafe {
            body.write(Body { header, owners, capacity, bytes: 0, chars: 0, utf16_units: 0 })
        };
        Self(body)
    }

    #[cold]
    fn move_to_capacity(&mut self, capacity: usize) {
        let mut larger = Self::with_capacity(capacity);
        larger.push(self);
        *self = larger;
    }

    #[inline]
    fn body(&self) -> &Body {
        // SAFETY: the body lives as long as any owner.
        unsafe { self.0.as_ref() }
    }

    #[inline]
    fn data(&self) -> *mut u8 {
        // SAFETY: the bytes follow the body in the same allocation.
        unsafe { self.0.as_ptr().add(1).cast() }
    }
}

#[inline]
fn layout(capacity: u32) -> Layout {
    Layout::from_size_align(size_of::<Body>() + capacity as usize, blocks::SMALL.align())
        .expect("a string's size fits an isize")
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

/// The length of `text` in code points and in UTF-16 units.
#[inline]
fn count_units(text: &str) -> (u32, u32) {
    if text.is_ascii() {
        return (text.len() as u32, text.len() as u32);
    }
    let chars = text.chars().count();
    let surrogate_pairs = text.bytes().filter(|&byte| byte >= 0xF0).count();
    (chars as u32, (chars + surrogate_pairs) as u32)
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
            // SAFETY: this is the last owner, and the layout is the one allocated with.
            unsafe { blocks::free(self.0.cast(), layout(self.body().capacity)) }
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
        // Texts of one length mostly differ at one end or the other, and comparing is a call.
        let (a, b) = (self.as_bytes(), other.as_bytes());
        a.len() == b.len()
            && a.last() == b.last()
            && a.first() == b.first()
            && (a.len() <= 2 || a == b)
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
        assert_eq!((text.len(), text.char_count(), text.utf16_units()), (10, 4, 5));
        assert!(!text.is_ascii());
    }

    #[test]
    fn appending_leaves_other_owners_alone() {
        let original = Str::from("ab");
        let mut longer = original.clone();
        for _ in 0..100 {
            longer.push(&"c".into());
        }
        assert_eq!(original.as_str(), "ab");
        assert_eq!(longer.as_str(), format!("ab{}", "c".repeat(100)));
    }
}
