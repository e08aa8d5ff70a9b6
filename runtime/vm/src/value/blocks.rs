//! Blocks of one small size, kept by each thread for reuse. Most text fits one, and lives for a
//! single statement; this is several times as quick as the system's allocator.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::NonNull;

pub(crate) const SMALL: Layout = Layout::new::<[u64; 8]>();

const MAX_SPARE: usize = 256;

/// Each spare block starts with the address of the next.
struct Spare {
    first: Cell<Option<NonNull<u8>>>,
    count: Cell<usize>,
}

thread_local! {
    static SPARE: Spare = const { Spare { first: Cell::new(None), count: Cell::new(0) } };
}

/// `layout` must not be empty.
#[inline(always)]
pub(crate) fn allocate(layout: Layout) -> NonNull<u8> {
    let spare = (layout == SMALL).then(|| SPARE.try_with(Spare::pop).ok()?).flatten();
    // SAFETY: the layout is not empty.
    spare
        .or_else(|| NonNull::new(unsafe { alloc::alloc(layout) }))
        .unwrap_or_else(|| alloc::handle_alloc_error(layout))
}

/// # Safety
/// `block` came from [`allocate`] with this layout, on any thread, and is not used again.
#[inline(always)]
pub(crate) unsafe fn free(block: NonNull<u8>, layout: Layout) {
    // SAFETY: as the caller promises.
    unsafe {
        if !(layout == SMALL && SPARE.try_with(|spare| spare.push(block)) == Ok(true)) {
            alloc::dealloc(block.as_ptr(), layout);
        }
    }
}

impl Spare {
    #[inline(always)]
    fn pop(&self) -> Option<NonNull<u8>> {
        let block = self.first.get()?;
        // SAFETY: `push` has written it.
        self.first.set(unsafe { block.cast().read() });
        self.count.update(|count| count - 1);
        Some(block)
    }

    /// Whether there was room.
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

impl Drop for Spare {
    fn drop(&mut self) {
        while let Some(block) = self.pop() {
            // SAFETY: only small blocks are pushed.
            unsafe { alloc::dealloc(block.as_ptr(), SMALL) }
        }
    }
}
