//! Entering and leaving the interpreter. Frames lie one after another in the instance's own call
//! stack.

use super::dispatch::execute;
use super::machine::{LAST_FRAME, THUNKS};
use super::opcode::{CALL_WORDS, Opcode};
use super::{Bytecode, CALLER_FRAME, RETURN_ADDRESS, SCRATCH};
use crate::backend::{Context, RunEnd};
use crate::slot::Slot;
use crate::thunks;

/// Looks like a call that wants its result in the scratch slot, followed by `Halt`.
static RESUMED_CALL: [u32; CALL_WORDS + 1] = [(SCRATCH as u32) << 8, 0, 0, 0, Opcode::Halt as u32];

/// # Safety
/// `context` belongs to a running instance of the program that `code` was encoded from.
pub(super) unsafe fn resume(code: &Bytecode, context: &mut Context) -> RunEnd {
    // There is always room for the running frame, and for the one that it calls.
    let headroom = 2 * code.largest_frame;
    let top = context.top();
    context.calls.reserve(top.base + headroom);
    let slots = context.calls.slots.as_mut_ptr_range();
    // SAFETY: the room has just been reserved, and nothing resizes the slots while code runs. The
    // site is one of this code's, and after a stop each frame links to its caller's.
    unsafe {
        let resumed = slots.start.add(top.base);
        (*resumed.add(RETURN_ADDRESS)).link = RESUMED_CALL.as_ptr().add(CALL_WORDS).cast();
        (*resumed.add(CALLER_FRAME)).link = resumed.cast();
        let start = code.words.as_ptr().add(code.resume_points[top.site.index()] as usize);
        context.backend_words[LAST_FRAME] = slots.end.sub(headroom).addr();
        context.backend_words[THUNKS] = thunks::all().as_ptr().expose_provenance();
        let (ip, mut frame) = execute(start, resumed, context);
        if ip.is_null() {
            context.result = resumed.add(SCRATCH).cast::<[Slot; 2]>().read();
            return RunEnd::Returned;
        }
        let site_at =
            |word: *const u32| code.site_at(word.offset_from_unsigned(code.words.as_ptr()));
        let mut callers = Vec::new();
        while frame != resumed {
            callers.push(site_at((*frame.add(RETURN_ADDRESS)).link.cast::<u32>().sub(1)));
            frame = (*frame.add(CALLER_FRAME)).link.cast_mut().cast();
        }
        context.calls.replace_top(&context.program, callers.into_iter().rev().chain([site_at(ip)]));
    }
    RunEnd::Stopped
}
