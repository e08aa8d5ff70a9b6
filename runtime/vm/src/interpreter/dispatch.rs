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
/// As for [`Machine::step`].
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
        // SAFETY: as the caller promises, and as each step leaves it.
        unsafe {
            match machine.step(machine.opcode()) {
                Flow::Next => {}
                flow => return machine.finish(flow),
            }
        }
    }
}

/// # Safety
/// As for [`Machine::step`].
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
        // SAFETY: as the caller promises, and as each step leaves it.
        unsafe {
            match machine.step(OPCODE) {
                Flow::Next => execute(machine.ip, machine.fp, context, machine.fuel, machine.stack),
                flow => machine.finish(flow),
            }
        }
    }

    static HANDLERS: [Handler; 256] =
        seq_macro::seq!(OPCODE in 0..256 { [#(handler::<OPCODE>,)*] });
    // SAFETY: as the caller promises.
    unsafe {
        HANDLERS[usize::from(Machine { ip, fp, context, fuel, stack }.opcode())](
            ip, fp, context, fuel, stack,
        )
    }
}
