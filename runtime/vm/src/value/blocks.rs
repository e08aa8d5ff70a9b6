//! Blocks of one small size, kept by each thread for reuse. Most text fits one, and lives for a
//! single statement; this is several times as quick as the system's allocator.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::NonNull;

pub(crate) const SMALL: Layout = Layout::new::<[u64; 8]>();

const MAX_SPARE: usize = 256;

/// A debug build frees every block at once, so that valgrind sees any later use of it.
const KEEPS_SPARES: bool = !cfg!(debug_assertions);

/// Each spare block starts with the address of the next.
struct SpareBlocks {
    first: Cell<Option<NonNull<u8>>>,
    count: Cell<usize>,
}

thread_local! {
    static SPARE: SpareBlocks = const { SpareBlocks { first: Cell::new(None), count: Cell::new(0) } };
}

/// # Panics
/// If the layout is empty, which the system's allocator does not allow.
#[inline(always)]
pub(crate) fn allocate(layout: Layout) -> NonNull<u8> {
    assert!(layout.size() > 0);
    let spare = (layout == SMALL).then(|| SPARE.try_with(SpareBlocks::pop).ok()?).flatten();
    // SAFETY: the layout is not empty.
    spare
        .or_else(|| NonNull::new(unsafe { alloc::alloc(layout) }))
        .unwrap_or_else(|| alloc::handle_alloc_error(layout))
}

/// # Safety
/// `block` came from [`allocate`] with this layout, on any thread, and is not used again.
#[inline(always)]
pub(crate) unsafe fn free(block: NonNull<u8>, layout: Layout) {
    // SAFETY: nothing uses the block again. Only a small one is kept, and any other came from the
    // system's allocator with this layout.
    unsafe {
        if !(KEEPS_SPARES
            && layout == SMALL
            && SPARE.try_with(|spare| spare.push(block)) == Ok(true))
        {
            alloc::dealloc(block.as_ptr(), layout);
        }
    }
}

impl SpareBlocks {
    #[inline(always)]
    fn pop(&self) -> Option<NonNull<u8>> {
        let block = self.first.get()?;
        // SAFETY: `push` has written the address of the next block at the start of this one.
        self.first.set(unsafe { block.cast().read() });
        self.count.update(|count| count - 1);
        Some(block)
    }

    /// Keeps the block; `false` if there is no room for it.
    ///
    /// # Safety
    /// `block` came from [`allocate`] with the small layout, and nothing else uses it.
    #[inline(always)]
    unsafe fn push(&self, block: NonNull<u8>) -> bool {
        let has_room = self.count.get() < MAX_SPARE;
        if has_room {
            // SAFETY: the block is small, and now this list's own.
            unsafe { block.cast().write(self.first.replace(Some(block))) };
            self.count.update(|count| count + 1);
        }
        has_room
    }
}

impl Drop for SpareBlocks {
    fn drop(&mut self) {
        while let Some(block) = self.pop() {
            // SAFETY: only small blocks are pushed.
            unsafe { alloc::dealloc(block.as_ptr(), SMALL) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spare_blocks_come_back_last_first_and_only_so_many_are_kept() {
        let spare = SpareBlocks { first: Cell::new(None), count: Cell::new(0) };
        let blocks = Vec::from_iter((0..=MAX_SPARE).map(|_| allocate(SMALL)));
        // SAFETY: each block is small, and is either kept or freed once.
        unsafe {
            assert!(blocks[..MAX_SPARE].iter().all(|&block| spare.push(block)));
            assert!(!spare.push(blocks[MAX_SPARE]));
            assert_eq!(spare.pop(), Some(blocks[MAX_SPARE - 1]));
            blocks[MAX_SPARE - 1..].iter().for_each(|&block| free(block, SMALL));
        }
    }

    #[test]
    #[should_panic = "layout.size() > 0"]
    fn an_empty_block_is_refused() {
        allocate(Layout::new::<()>());
    }
}
