//! The items of a list. Unlike a `Vec` it has a layout that machine code can read, takes its memory
//! from [`blocks`], and drops its first items without moving the rest.
#![allow(unsafe_code)]

use std::mem::{ManuallyDrop, offset_of};
use std::ops::{Deref, DerefMut, Range};
use std::ptr::{self, NonNull};
use std::slice;

use super::{Item, Str, blocks};

/// So many items make a size that [`blocks`] keeps.
const ITEMS_PER_GRAIN: usize = 4;
const _: () = assert!((ITEMS_PER_GRAIN * size_of::<Item>()).is_multiple_of(blocks::GRAIN));
const _: () = assert!(align_of::<Item>() == blocks::ALIGNMENT);

/// Up to this length a list grows fourfold, since most of the cost of growing is the allocation.
const QUICKLY_GROWN: usize = 16;

#[repr(C)]
pub(crate) struct ItemBuffer {
    first: NonNull<Item>,
    length: usize,
    /// How many items fit from `first` on.
    capacity: usize,
    /// How many fit before `first`, in the same allocation.
    skipped: usize,
}

impl ItemBuffer {
    pub const FIRST: usize = offset_of!(Self, first);
    pub const LENGTH: usize = offset_of!(Self, length);
    pub const CAPACITY: usize = offset_of!(Self, capacity);

    pub const fn new() -> Self {
        Self { first: NonNull::dangling(), length: 0, capacity: 0, skipped: 0 }
    }

    #[inline(always)]
    pub fn with_capacity(items: usize) -> Self {
        if items == 0 {
            return Self::new();
        }
        let capacity = items.next_multiple_of(ITEMS_PER_GRAIN);
        let size = capacity.checked_mul(size_of::<Item>()).expect("memory limits bound a list");
        Self { first: blocks::allocate(size).cast(), length: 0, capacity, skipped: 0 }
    }

    /// Copies of `parts`, one after another.
    #[inline(always)]
    pub fn concat<const N: usize>(parts: [&[Item]; N]) -> Self {
        let mut joined = Self::with_capacity(parts.iter().map(|part| part.len()).sum());
        parts.into_iter().for_each(|part| joined.extend_from_slice(part));
        joined
    }

    /// As [`ItemBuffer::concat`], but quicker.
    ///
    /// # Safety
    /// No item is a text.
    #[inline(always)]
    pub unsafe fn concat_scalars<const N: usize>(parts: [&[Item]; N]) -> Self {
        let mut joined = Self::with_capacity(parts.iter().map(|part| part.len()).sum());
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            // SAFETY: there is room for every part, and a scalar is no more than its bytes.
            unsafe {
                let end = joined.first.add(joined.length);
                end.copy_from_nonoverlapping(NonNull::from(part).cast(), part.len());
            }
            joined.length += part.len();
        }
        joined
    }

    #[inline(always)]
    pub fn has_spare_capacity(&self) -> bool {
        self.length < self.capacity
    }

    #[inline(always)]
    pub fn push(&mut self, item: Item) {
        self.reserve(1);
        // SAFETY: there is room for one more item.
        unsafe { self.first.add(self.length).write(item) };
        self.length += 1;
    }

    #[inline(always)]
    pub fn extend_from_slice(&mut self, items: &[Item]) {
        self.reserve(items.len());
        // SAFETY: there is room for them after the last item.
        unsafe { clone_into(items, self.first.add(self.length)) };
        self.length += items.len();
    }

    /// Puts copies of `items` in place of those in `range`, moving the shorter side if it can.
    #[inline(never)]
    pub fn splice(&mut self, range: Range<usize>, items: &[Item]) {
        self.splice_inline(range, items);
    }

    #[inline(always)]
    pub fn remove(&mut self, range: Range<usize>) {
        self.splice_inline(range, &[]);
    }

    #[inline(always)]
    fn splice_inline(&mut self, range: Range<usize>, items: &[Item]) {
        let (before, removed, added) = (range.start, self[range.clone()].len(), items.len());
        let after = self.length - range.end;
        let moves_head = before < after && added <= removed + self.skipped;
        if !moves_head {
            self.reserve(added.saturating_sub(removed));
        }
        // SAFETY: the range has been checked. The side that moves stays within the allocation: the
        // head has `skipped` places before it, and room has been reserved after the tail. Nothing
        // here can panic, so the gap is filled again before anything sees it.
        unsafe {
            drop_items(&raw mut self[range.clone()], |_| {});
            if moves_head {
                let old = self.first;
                self.first = old.offset(removed as isize - added as isize);
                self.skipped = self.skipped + removed - added;
                self.capacity = self.capacity + added - removed;
                move_items(old, self.first, before);
            } else {
                move_items(self.first.add(range.end), self.first.add(before + added), after);
            }
            clone_into(items, self.first.add(before));
        }
        self.length = before + added + after;
    }

    /// Gives back room that is out of all proportion to the items, since nobody is charged for it.
    #[inline]
    pub fn trim(&mut self) {
        if self.skipped + self.capacity > 4 * self.length + QUICKLY_GROWN {
            self.move_to_capacity(2 * self.length);
        }
    }

    /// Frees the buffer without looking at its items. A text among them would be leaked.
    #[inline(always)]
    pub fn discard(mut self) {
        self.length = 0;
    }

    /// Shows `act` each text, which is quicker than looking at the items and then dropping them.
    #[inline(always)]
    pub fn consume(mut self, act: impl FnMut(&Str)) {
        let items = &raw mut *self;
        self.length = 0;
        // SAFETY: the buffer no longer counts the items.
        unsafe { drop_items(items, act) }
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        if more > self.capacity.saturating_sub(self.length) {
            let factor = if self.length <= QUICKLY_GROWN { 4 } else { 2 };
            self.move_to_capacity((self.length + more).max(factor * self.length));
        }
    }

    #[cold]
    fn move_to_capacity(&mut self, capacity: usize) {
        let mut other = Self::with_capacity(capacity.max(self.length));
        other.length = std::mem::take(&mut self.length);
        // SAFETY: the new allocation has room for the items, which only it now counts.
        unsafe { other.first.copy_from_nonoverlapping(self.first, other.length) };
        *self = other;
    }
}

/// Shows `act` each text before it is dropped. A scalar takes one test and no call.
///
/// # Safety
/// The items are valid, and are not used again.
#[inline(always)]
unsafe fn drop_items(items: *mut [Item], mut act: impl FnMut(&Str)) {
    // SAFETY: each text is moved out once, and nothing else needs dropping.
    unsafe {
        for text in (*items).iter().filter_map(Item::text) {
            act(&ptr::read(text));
        }
    }
}

/// # Safety
/// `to` has room for `items`, and is apart from them.
#[inline(always)]
unsafe fn clone_into(items: &[Item], to: NonNull<Item>) {
    for (index, item) in items.iter().enumerate() {
        // Copying the bytes needs no branch on each of the types.
        std::mem::forget(item.text().cloned());
        // SAFETY: the place is within that room, and a text has been given its further owner.
        unsafe { to.add(index).copy_from_nonoverlapping(item.into(), 1) };
    }
}

/// # Safety
/// Both start `count` places of one allocation.
#[inline(always)]
unsafe fn move_items(from: NonNull<Item>, to: NonNull<Item>, count: usize) {
    if from != to && count > 0 {
        // SAFETY: as above; the two may overlap.
        unsafe { to.copy_from(from, count) }
    }
}

impl From<Vec<Item>> for ItemBuffer {
    #[inline(always)]
    fn from(items: Vec<Item>) -> Self {
        let (first, length, capacity) = items.into_raw_parts();
        let first = NonNull::new(first).expect("a vector's address is never null");
        Self { first, length, capacity, skipped: 0 }
    }
}

/// An empty vector whose memory is quick to get.
#[inline(always)]
pub(crate) fn items_with_capacity(items: usize) -> Vec<Item> {
    let buffer = ManuallyDrop::new(ItemBuffer::with_capacity(items));
    // SAFETY: a block comes from the global allocator, with the layout of so many items.
    unsafe { Vec::from_raw_parts(buffer.first.as_ptr(), 0, buffer.capacity) }
}

impl Deref for ItemBuffer {
    type Target = [Item];

    #[inline(always)]
    fn deref(&self) -> &[Item] {
        // SAFETY: so many items start at `first`.
        unsafe { slice::from_raw_parts(self.first.as_ptr(), self.length) }
    }
}

impl DerefMut for ItemBuffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Item] {
        // SAFETY: so many items start at `first`, and the buffer owns them.
        unsafe { slice::from_raw_parts_mut(self.first.as_ptr(), self.length) }
    }
}

impl Drop for ItemBuffer {
    #[inline(always)]
    fn drop(&mut self) {
        let size = (self.skipped + self.capacity) * size_of::<Item>();
        // SAFETY: the buffer owns its items, and its allocation if it has one, which starts
        // `skipped` places earlier.
        unsafe {
            drop_items(&raw mut **self, |_| {});
            if size > 0 {
                blocks::free(self.first.sub(self.skipped).cast(), size);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_two_splices_give_what_a_vec_gives_and_leak_no_owner() {
        let text = Str::from("shared");
        let item = |n: usize| match n % 3 {
            0 => Item::String(text.clone()),
            _ => Item::Integer(n as i32),
        };
        let splices = |length: usize| {
            let ranges = (0..=length).flat_map(move |end| (0..=end).map(move |start| start..end));
            ranges.flat_map(|range| [0, 1, 2, 6].map(|added| (range.clone(), added)))
        };
        for (range, added) in splices(6) {
            for second in splices(6 - range.len() + added) {
                let mut expected = Vec::from_iter((0..6).map(item));
                let mut buffer = ItemBuffer::concat([&expected]);
                for (range, added) in [(range.clone(), added), second] {
                    let new = Vec::from_iter((10..10 + added).map(item));
                    buffer.splice(range.clone(), &new);
                    buffer.trim();
                    expected.splice(range, new);
                    assert_eq!(*buffer, *expected);
                }
            }
        }
        assert_eq!(text.owners(), 1);
    }
}
