//! The protocol between an instance and whatever executes its code.
//!
//! A back end is asked to resume the innermost frame. It runs until that frame returns, or until
//! some frame stops at a site: a checkpoint failed, a division faulted, or a routine returned
//! null. It then leaves every frame on the call stack. What a stop means, and what to do about
//! it, is decided in one place, by the instance.
#![allow(unsafe_code)]

use std::mem::offset_of;
use std::ptr::NonNull;
use std::sync::Arc;

use lslvm_compiler::Value;
use lslvm_compiler::ir::{FunctionId, SiteId, StateId};

use crate::allowance::Allowance;
use crate::call_stack::{CallStack, Frame};
pub use crate::layout::FrameLayout;
use crate::memory::{Heap, Held};
use crate::random::Random;
pub use crate::routine::Thunk;
pub use crate::slot::Slot;
pub use crate::thunks::thunk_of;
use crate::{FaultKind, Host, Ledger, Program, SpareSlices, Str};

/// Executes one program, for any number of its instances.
///
/// # Safety
/// An implementation always names the same program, and gives its IR the documented meaning. So
/// it leaves every reference slot of the call stack and the globals valid.
pub unsafe trait Backend: Send + Sync {
    fn program(&self) -> &Arc<Program>;

    /// Runs the innermost frame. An error says why it could not start; nothing has run then.
    ///
    /// # Safety
    /// `context` belongs to a running instance of [`Backend::program`], and has a frame.
    unsafe fn resume(&self, context: &mut Context) -> Result<RunEnd, String>;
}

/// Why [`Backend::resume`] came back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunEnd {
    /// The frame has let go of its references, and put its value at [`Context::RESULT`].
    Returned,
    /// Every frame is on the call stack, and the innermost is at the site where it stopped.
    Stopped,
}

/// Why a routine stopped the script.
pub(crate) enum Interrupt {
    Sleep(f32),
    Reset,
    /// Memory has a new peak for the ledger to survey. The script then goes on.
    Survey,
    /// The host wants a look at it. The script then goes on.
    Probe,
    /// With the site to blame, if it is not the routine's own.
    Fault(Box<FaultKind>, Option<SiteId>),
}

/// All of an instance that running code can reach.
pub struct Context {
    /// What is left of the slice. Work on text and lists may take it below zero, and the next
    /// slices repay that. It stays far above `i64::MIN`.
    pub(crate) fuel: i64,
    pub(crate) spares: SpareSlices,
    /// The sum of what routines have used, which wraps round.
    pub(crate) routine_fuel: i64,
    /// The stack's charge, up to and including the running frame.
    pub(crate) stack: u64,
    pub(crate) result: [Slot; 2],
    /// The context owns these slots. It is a raw pointer because machine code writes through it.
    pub(crate) globals: NonNull<Slot>,
    pub(crate) heap: Heap,
    pub(crate) calls: CallStack,
    /// The instance's own copy of each literal that it has used, and lastly of the empty text.
    /// Its length never changes, so a call can point into it.
    pub(crate) literals: Vec<Option<Str>>,
    pub(crate) allowance: Allowance,
    pub(crate) random: Random,
    pub(crate) interrupt: Option<Interrupt>,
    pub(crate) next_state: Option<StateId>,
    /// What the outermost frame has returned, until it is taken.
    pub(crate) returned: Option<Box<Value>>,
    /// Only for a script that surveys itself.
    pub(crate) ledger: Option<Box<Ledger>>,
    /// Set only while the instance runs.
    pub(crate) host: Option<NonNull<dyn Host>>,
    pub(crate) program: Arc<Program>,
    /// Words for the running back end to use as it likes.
    pub backend_words: [usize; 4],
}

/// The innermost frame of a call stack.
pub struct TopFrame {
    pub function: FunctionId,
    pub site: SiteId,
    /// Valid until the call stack next changes.
    pub slots: *mut Slot,
}

impl Context {
    /// Offset of the fuel left, an `i64`. Back ends write it before a routine or a stop, and read
    /// it after a routine.
    pub const FUEL: usize = offset_of!(Self, fuel);
    /// Offset of the number of spare slices left, a `u64`. A checkpoint that lacks only fuel takes
    /// one if it can, and tries again.
    pub const SPARES_LEFT: usize = offset_of!(Self, spares.left);
    /// Offset of the fuel in a spare slice, an `i64`.
    pub const SPARE_SIZE: usize = offset_of!(Self, spares.size);
    /// Offset of the stack's charge, a `u64`. Back ends write it before a routine.
    pub const STACK: usize = offset_of!(Self, stack);
    /// Offset of the `i64` that the stack's charge must not exceed on entering a function.
    pub const STACK_ROOM: usize = offset_of!(Self, heap.meter.stack_room);
    /// Offset of the two slots that take the resumed frame's result.
    pub const RESULT: usize = offset_of!(Self, result);
    /// Offset of the pointer to the globals' slots, which never changes.
    pub const GLOBALS: usize = offset_of!(Self, globals);

    pub(crate) fn globals(&self) -> *mut Slot {
        self.globals.as_ptr()
    }

    /// Calls `resume` with at most `most` fuel and no spare slice, so that it comes back soon. Also
    /// gives the fuel that it has used outside routines.
    #[inline]
    pub fn ration<T>(&mut self, most: u32, resume: impl FnOnce(&mut Self) -> T) -> (T, u64) {
        self.spares.withdraw();
        let held_back = (self.fuel - i64::from(most)).max(0);
        let before = self.fuel.wrapping_add(self.routine_fuel);
        self.fuel -= held_back;
        let end = resume(self);
        self.fuel += held_back;
        (end, before.wrapping_sub(self.fuel.wrapping_add(self.routine_fuel)) as u64)
    }

    /// What has been used beyond the slices so far.
    pub(crate) fn fuel_owed(&self) -> u64 {
        self.fuel.min(0).unsigned_abs()
    }

    pub fn top_frame(&mut self) -> TopFrame {
        let Frame { function, site, base, .. } = self.top();
        TopFrame { function, site, slots: self.calls.slots[base..].as_mut_ptr() }
    }

    /// Replaces the top frame by frames that were kept elsewhere. Both `sites` and the frames in
    /// `slots` run from the innermost to the outermost.
    ///
    /// # Safety
    /// They are the frames that resuming the top frame has led to, so each one's reference slots
    /// are valid and are owned by no other frame.
    pub unsafe fn store_frames(&mut self, sites: &[SiteId], mut slots: &[Slot]) {
        self.calls.frames.pop();
        for &site in sites.iter().rev() {
            let frame = self.calls.push(&self.program, site);
            let size = self.program.layout(frame.function).slots;
            let (inner, own) = slots.split_at(slots.len() - size);
            self.calls.slots[frame.base..][..size].copy_from_slice(own);
            slots = inner;
        }
    }

    pub(crate) fn top(&self) -> Frame {
        *self.calls.frames.last().expect("a running script has a frame")
    }
}

/// Lets go of `count` reference slots, as a function does when it returns.
///
/// # Safety
/// `first` starts that many valid reference slots of the running instance, whose context this is.
pub unsafe extern "C" fn release_slots(context: *mut Context, first: *mut Slot, count: usize) {
    // SAFETY: the slots are valid, and no routine is running that could borrow them or the heap.
    unsafe { (*context).heap.clear(first, count) }
}

/// Lets go of a hold, which may be null.
///
/// # Safety
/// `context` is the running instance's, and `hold` is a reference that the caller gives away.
pub unsafe extern "C" fn release(context: *mut Context, mut hold: Slot) {
    // SAFETY: `hold` is itself a valid slot. No routine is running that could borrow the heap.
    unsafe { (*context).heap.replace(&raw mut hold, None) }
}

/// Stores the text or list that a call has returned; with a null `slot`, lets go of it.
///
/// # Safety
/// `context` is the running instance's, `value` is a reference that the caller gives away, and
/// `slot` is null or a valid slot of its type.
pub(crate) unsafe fn receive(context: *mut Context, slot: *mut Slot, mut value: Slot) {
    // SAFETY: `value` is itself a valid slot, whose hold is moved out once. No routine is running
    // that could borrow `slot` or the heap.
    unsafe {
        let heap = &mut (*context).heap;
        if slot.is_null() {
            heap.replace(&raw mut value, None);
        } else {
            heap.replace(slot, Held::take(&raw mut value));
        }
    }
}
