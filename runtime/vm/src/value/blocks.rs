//! Small blocks, kept by each thread for reuse. Most text and most lists fit one, and live for a
//! single statement; this is several times as quick as the system's allocator.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::NonNull;

/// Only a block whose size is a multiple of this is kept.
pub(crate) const GRAIN: usize = 32;

pub(crate) const ALIGNMENT: usize = 8;

/// The sizes that are kept, counting the unused size 0.
const SIZES: usize = 25;

/// The most bytes that are kept in blocks of one size.
const MAX_SPARE_BYTES: usize = 96 << 10;

/// A debug build frees every block at once, so that valgrind sees any later use of it.
const KEEPS_SPARES: bool = !cfg!(debug_assertions);

/// The spare blocks of one size. Each starts with the address of the next.
struct Pile {
    first: Cell<Option<NonNull<u8>>>,
    /// How many more bytes it may take.
    room: Cell<usize>,
}

/// Frees the thread's spare blocks when the thread ends.
struct Sweeper;

thread_local! {
    /// It has no destructor, so reaching it takes no test. The piles have no room until the
    /// sweeper has been booked, and none once that has run.
    static PILES: [Pile; SIZES] = const { [const { Pile::with_room(0) }; SIZES] };
    static SWEEPER: Sweeper = {
        PILES.with(|piles| piles.iter().for_each(|pile| pile.room.set(MAX_SPARE_BYTES)));
        Sweeper
    };
}

/// # Panics
/// If the size is 0, which the system's allocator does not allow.
#[inline(always)]
pub(crate) fn allocate(size: usize) -> NonNull<u8> {
    with_pile(size, |pile| pile.pop(size)).flatten().unwrap_or_else(|| allocate_anew(size))
}

/// # Safety
/// `block` came from [`allocate`] or from the global allocator, with this size and [`ALIGNMENT`],
/// on any thread, and is not used again.
#[inline(always)]
pub(crate) unsafe fn free(block: NonNull<u8>, size: usize) {
    // SAFETY: nothing uses the block again, and it goes to the pile of its own size.
    unsafe {
        if with_pile(size, |pile| pile.push(block, size)) != Some(true) {
            release(block, size);
        }
    }
}

#[inline(always)]
fn with_pile<T>(size: usize, act: impl FnOnce(&Pile) -> T) -> Option<T> {
    let is_kept = KEEPS_SPARES && size.is_multiple_of(GRAIN) && size < SIZES * GRAIN;
    is_kept.then(|| PILES.with(|piles| act(&piles[size / GRAIN])))
}

#[inline(never)]
fn allocate_anew(size: usize) -> NonNull<u8> {
    assert!(size > 0);
    _ = SWEEPER.try_with(|_| {});
    // SAFETY: the layout is not empty.
    NonNull::new(unsafe { alloc::alloc(layout(size)) })
        .unwrap_or_else(|| alloc::handle_alloc_error(layout(size)))
}

/// # Safety
/// As for [`free`].
#[inline(never)]
unsafe fn release(block: NonNull<u8>, size: usize) {
    // SAFETY: the block came from the global allocator with this layout.
    unsafe { alloc::dealloc(block.as_ptr(), layout(size)) }
}

fn layout(size: usize) -> Layout {
    Layout::from_size_align(size, ALIGNMENT).expect("a value's size fits an isize")
}

impl Pile {
    const fn with_room(bytes: usize) -> Self {
        Self { first: Cell::new(None), room: Cell::new(bytes) }
    }

    #[inline(always)]
    fn pop(&self, size: usize) -> Option<NonNull<u8>> {
        let block = self.first.get()?;
        // SAFETY: `push` has written the address of the next block at the start of this one.
        self.first.set(unsafe { block.cast().read() });
        self.room.update(|room| room + size);
        Some(block)
    }

    /// Keeps the block; `false` if there is no room for it.
    ///
    /// # Safety
    /// The block is as [`free`] requires, and has this pile's size.
    #[inline(always)]
    unsafe fn push(&self, block: NonNull<u8>, size: usize) -> bool {
        let Some(room) = self.room.get().checked_sub(size) else { return false };
        // SAFETY: the block has room for an address, and is now this pile's own.
        unsafe { block.cast().write(self.first.replace(Some(block))) };
        self.room.set(room);
        true
    }
}

impl Drop for Sweeper {
    fn drop(&mut self) {
        for size in (0..SIZES).map(|grains| grains * GRAIN) {
            with_pile(size, |pile| {
                while let Some(block) = pile.pop(size) {
                    // SAFETY: the pile owned the block, and holds only those of its own size.
                    unsafe { release(block, size) }
                }
                pile.room.set(0);
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spare_blocks_come_back_last_first_and_only_so_many_are_kept() {
        let (pile, blocks) = (Pile::with_room(2 * GRAIN), [GRAIN; 3].map(allocate));
        // SAFETY: each block has the pile's size, and is freed once, after it has left the pile.
        unsafe {
            assert_eq!(blocks.map(|block| pile.push(block, GRAIN)), [true, true, false]);
            assert_eq!([(); 3].map(|()| pile.pop(GRAIN)), [Some(blocks[1]), Some(blocks[0]), None]);
            blocks.into_iter().for_each(|block| free(block, GRAIN));
        }
    }

    #[test]
    #[should_panic = "size > 0"]
    fn an_empty_block_is_refused() {
        allocate(0);
    }
}
