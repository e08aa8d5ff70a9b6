//! Moves frames between the native stack and an instance's call stack.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::mem::offset_of;
use std::{ptr, slice};

use lslvm_compiler::ir::SiteId;
use lslvm_vm::backend::{Context, RunEnd, Slot};

use crate::entry::Entry;

/// Offset in the context of the lowest address at which a function may go on to make calls.
pub const NATIVE_STACK_LIMIT: usize = offset_of!(Context, backend_words);

/// The index among the context's back-end words of the address of an [`Unwound`].
const UNWOUND: usize = 1;

/// The frames that have stopped so far, innermost first.
#[derive(Default)]
struct Unwound {
    sites: Vec<SiteId>,
    slots: Vec<Slot>,
}

thread_local! {
    /// Kept between runs so that stopping allocates nothing.
    static SPARE: Cell<Unwound> = Cell::default();
}

/// Runs the top frame, and puts any frames that stop back on the call stack.
///
/// # Safety
/// The entry's code is alive, and `frame` is the top frame of `context` and a frame of the entry's
/// function.
pub unsafe fn run(
    entry: Entry,
    context: &mut Context,
    frame: *const Slot,
    starting: bool,
) -> RunEnd {
    let mut unwound = SPARE.take();
    context.backend_words[UNWOUND] = (&raw mut unwound).expose_provenance();
    // SAFETY: the code is alive and the frame is its own. `unwound` stays where it is, and is not
    // touched here, until the code returns.
    let returned = unsafe { entry.call(context, frame, starting) };
    if !returned {
        // SAFETY: every function on the way out has called `save_frame`.
        unsafe { context.store_frames(&unwound.sites, &unwound.slots) };
        unwound.sites.clear();
        unwound.slots.clear();
    }
    SPARE.set(unwound);
    if returned { RunEnd::Returned } else { RunEnd::Stopped }
}

/// Called by a function that is stopping at `site`.
///
/// # Safety
/// The caller was started by [`run`] with this context, and `frame` has `slots` slots.
pub unsafe extern "C" fn save_frame(
    context: *mut Context,
    frame: *const Slot,
    slots: usize,
    site: usize,
) {
    // SAFETY: `run` has left the address of its `Unwound` in the context, and does not use that
    // until the code returns. The frame may be partly uninitialised, which a `Slot` allows.
    let (unwound, frame) = unsafe {
        let unwound =
            ptr::with_exposed_provenance_mut::<Unwound>((*context).backend_words[UNWOUND]);
        (&mut *unwound, slice::from_raw_parts(frame, slots))
    };
    unwound.sites.push(SiteId(site as u32));
    unwound.slots.extend_from_slice(frame);
}

/// Called by the function that is being resumed: fills its frame, and gives the site to go on at.
///
/// # Safety
/// The top frame of `context` is the caller's, and `frame` has room for its `slots` slots.
pub unsafe extern "C" fn load_frame(
    context: *mut Context,
    frame: *mut Slot,
    slots: usize,
) -> usize {
    // SAFETY: both frames have `slots` slots. One is in the call stack and one on the native stack,
    // so they do not overlap.
    unsafe {
        let top = (*context).top_frame();
        frame.copy_from_nonoverlapping(top.slots, slots);
        top.site.index()
    }
}
