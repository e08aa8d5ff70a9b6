//! Getting from one instruction to the next.
//!
//! An optimised build is *threaded*: each opcode has its own copy of [`Machine::step`], which ends
//! in a jump to the next one's. That is about twice as fast as a loop round one `match`, since the
//! processor predicts each of those jumps apart. `build.rs` makes the choice.

use super::machine::{Flow, Machine};
use crate::backend::{Context, Slot};

/// Where a script has stopped: the instruction and its frame. Both are null if it has returned.
pub(super) type Stop = (*const u32, *mut Slot);

/// # Safety
/// `ip` is an instruction of the function that `fp` is a frame of, and `context` is the running
/// instance's, with its back-end words set.
#[cfg(not(threaded))]
pub(super) unsafe fn execute(
    ip: *const u32,
    fp: *mut Slot,
    context: *mut Context,
    fuel: i64,
    stack: u64,
) -> Stop {
    let mut machine = Machine { ip, fp, context, fuel, stack };
    loop {
        // SAFETY: `ip` starts at an instruction of `fp`'s function, and a step that goes on leaves
        // it at another.
        unsafe {
            match machine.step(machine.opcode()) {
                Flow::Next => {}
                flow => return machine.finish(flow),
            }
        }
    }
}

/// # Safety
/// `ip` is an instruction of the function that `fp` is a frame of, and `context` is the running
/// instance's, with its back-end words set.
#[cfg(threaded)]
#[inline(always)]
pub(super) unsafe fn execute(
    ip: *const u32,
    fp: *mut Slot,
    context: *mut Context,
    fuel: i64,
    stack: u64,
) -> Stop {
    type Handler = unsafe fn(*const u32, *mut Slot, *mut Context, i64, u64) -> Stop;

    unsafe fn handler<const OPCODE: u8>(
        ip: *const u32,
        fp: *mut Slot,
        context: *mut Context,
        fuel: i64,
        stack: u64,
    ) -> Stop {
        let mut machine = Machine { ip, fp, context, fuel, stack };
        // SAFETY: the table calls this handler only when `ip` is at an instruction with `OPCODE`.
        // A step that goes on leaves `ip` at an instruction of `fp`'s function.
        unsafe {
            match machine.step(OPCODE) {
                Flow::Next => execute(machine.ip, machine.fp, context, machine.fuel, machine.stack),
                flow => machine.finish(flow),
            }
        }
    }

    static HANDLERS: [Handler; 256] =
        seq_macro::seq!(OPCODE in 0..256 { [#(handler::<OPCODE>,)*] });
    // SAFETY: `ip` is at an instruction, and its own opcode chooses the handler.
    unsafe {
        HANDLERS[usize::from(Machine { ip, fp, context, fuel, stack }.opcode())](
            ip, fp, context, fuel, stack,
        )
    }
}
