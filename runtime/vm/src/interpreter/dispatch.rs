//! Getting from one instruction to the next.
//!
//! An optimised build is *threaded*: each opcode has its own copy of [`Machine::step`], which ends
//! in a jump to the next one's. That is about twice as fast as a loop round one `match`, since the
//! processor predicts each of those jumps apart. `build.rs` makes the choice.

use super::machine::{FINAL_FRAME, Flow, Machine};
use super::native_stack;
use super::opcode::Opcode;
use crate::backend::{Context, Slot};

/// The instruction at which a script has stopped, or null if it has returned. It is a single word,
/// since a handler that returns a pair is less sure to end in a jump.
pub(super) type Stop = *const u32;

/// Set in a [`Stop`] when only the handlers have returned, and the script goes on there.
pub(super) const UNWOUND: usize = 1;

/// Runs on the context's fuel and stack charge, until the script stops or the frame returns.
/// Gives where that was, and in which frame.
///
/// # Safety
/// `ip` is an instruction of the function that `fp` is a frame of, and `context` is the running
/// instance's, with its back-end words set.
#[inline(always)]
pub(super) unsafe fn execute(
    mut ip: *const u32,
    mut fp: *mut Slot,
    context: &mut Context,
) -> (Stop, *mut Slot) {
    native_stack::set_limit(context);
    loop {
        let (fuel, stack) = (context.fuel, context.stack);
        // SAFETY: `ip` starts at an instruction of `fp`'s function, and handlers unwind at another.
        let stop = unsafe { dispatch(Machine { ip, fp, context, fuel, stack }) };
        fp = std::ptr::with_exposed_provenance_mut(context.backend_words[FINAL_FRAME]);
        if stop.addr() & UNWOUND == 0 {
            return (stop, fp);
        }
        ip = stop.map_addr(|address| address - UNWOUND);
    }
}

#[cfg(not(threaded))]
impl Machine {
    /// # Safety
    /// The machine is as [`Machine::step`] requires.
    #[inline(always)]
    unsafe fn whole_step(&mut self) -> Flow {
        // SAFETY: `ip` is at an instruction, and at a record once a step has asked for a `Run`.
        unsafe {
            let mut opcode = self.opcode();
            loop {
                match self.step(opcode) {
                    Flow::Run => opcode = Opcode::Run as u8,
                    flow => return flow,
                }
            }
        }
    }
}

/// # Safety
/// The machine is as [`Machine::step`] requires.
#[cfg(not(any(threaded, test)))]
unsafe fn dispatch(mut machine: Machine) -> Stop {
    loop {
        // SAFETY: `ip` starts at an instruction of `fp`'s function, and a step that goes on leaves
        // it at another.
        unsafe {
            match machine.whole_step() {
                Flow::Next => {}
                flow => return machine.finish(flow),
            }
        }
    }
}

/// Stands in for threaded dispatch in which no call has become a jump.
///
/// # Safety
/// The machine is as [`Machine::step`] requires.
#[cfg(all(not(threaded), test))]
unsafe fn dispatch(mut machine: Machine) -> Stop {
    /// It keeps the large frame of an unoptimised step out of the recursion.
    #[inline(never)]
    unsafe fn step(machine: &mut Machine) -> Option<Stop> {
        // SAFETY: `ip` is at an instruction of `fp`'s function.
        unsafe {
            let flow = machine.whole_step();
            (flow != Flow::Next).then(|| Machine { ..*machine }.finish(flow))
        }
    }

    // SAFETY: a step that goes on leaves `ip` at an instruction of `fp`'s function.
    std::hint::black_box(unsafe {
        match step(&mut machine) {
            Some(stop) => stop,
            None => dispatch(machine),
        }
    })
}

/// Defines a threaded `dispatch`, whose handlers have this calling convention.
#[cfg(threaded)]
macro_rules! threaded_dispatch {
    ($convention:literal) => {
        /// # Safety
        /// The machine is as [`Machine::step`] requires.
        #[inline(always)]
        unsafe fn dispatch(machine: Machine) -> Stop {
            type Handler = unsafe extern $convention fn(*const u32, *mut Slot, *mut Context, i64, u64) -> Stop;

            #[inline(never)]
            unsafe extern $convention fn handler<const OPCODE: u8>(
                ip: *const u32,
                fp: *mut Slot,
                context: *mut Context,
                fuel: i64,
                stack: u64,
            ) -> Stop {
                let mut machine = Machine { ip, fp, context, fuel, stack };
                // SAFETY: the table calls this handler only when `ip` is at an instruction with
                // `OPCODE`. A step that goes on leaves `ip` at an instruction of `fp`'s function.
                unsafe {
                    match machine.step(OPCODE) {
                        Flow::Next => dispatch(machine),
                        Flow::Run => {
                            let Machine { ip, fp, context, fuel, stack } = machine;
                            handler::<{ Opcode::Run as u8 }>(ip, fp, context, fuel, stack)
                        }
                        flow => machine.finish(flow),
                    }
                }
            }

            static HANDLERS: [Handler; 256] =
                seq_macro::seq!(OPCODE in 0..256 { [#(handler::<OPCODE>,)*] });
            let Machine { ip, fp, context, fuel, stack } = machine;
            // SAFETY: `ip` is at an instruction, and its own opcode chooses the handler.
            unsafe { HANDLERS[usize::from(machine.opcode())](ip, fp, context, fuel, stack) }
        }
    };
}

// Windows' own convention passes a fifth argument in memory, and a call that changes it is no jump.
#[cfg(all(threaded, windows, target_arch = "x86_64"))]
threaded_dispatch!("sysv64");
#[cfg(all(threaded, not(all(windows, target_arch = "x86_64"))))]
threaded_dispatch!("Rust");
