//! One call of a routine in progress.
//!
//! `operands` finds and lends what it is given, `results` delivers what it makes, and `reuse`
//! turns an operand into the result. This file has the rest of the instance that it may reach.

mod operands;
mod results;
mod reuse;

use std::ptr;

use lslvm_compiler::builtins::Builtin;
use lslvm_compiler::ir::{SiteId, StateId};

pub use operands::{ListOperand, Reference, TextOperand};
pub(crate) use results::{Complaint, Made, Output};

use super::record::{self, HEADER_WORDS, Location};
use crate::allowance::{Allowance, BYTES_PER_ITEM, TooLarge};
use crate::backend::{Context, Interrupt};
use crate::memory::Meter;
use crate::random::Random;
use crate::slot::Slot;
use crate::{Collision, FaultKind, Host, Program};

/// The script must stop; the context says why.
pub(crate) struct Interrupted;

pub(crate) type Interruptible<T = ()> = Result<T, Interrupted>;

/// A routine's only way to its operands and to the instance. `'run` is the length of the call.
///
/// Whatever it lends borrows it, and whatever can free or change an operand takes `&mut self`.
/// So a routine can read a list and then let go of it,
///
/// ```
/// # use lslvm_vm::routine::{Call, ListOperand};
/// fn routine(call: &mut Call, list: ListOperand) -> usize {
///     let items = call.list(list);
///     let length = items.len();
///     call.release_operands();
///     length
/// }
/// ```
///
/// but cannot keep the items while it does so:
///
/// ```compile_fail,E0502
/// # use lslvm_vm::routine::{Call, ListOperand};
/// fn routine(call: &mut Call, list: ListOperand) -> usize {
///     let items = call.list(list);
///     call.release_operands();
///     let length = items.len();
///     length
/// }
/// ```
///
/// It can use a text and then ask the host,
///
/// ```
/// # use lslvm_vm::routine::{Call, TextOperand};
/// fn routine(call: &mut Call, text: TextOperand) {
///     let text = call.text(text).to_string();
///     call.host().print(&text);
/// }
/// ```
///
/// but cannot borrow the instance again for the host while it has some other part of it:
///
/// ```compile_fail,E0502
/// # use lslvm_vm::routine::{Call, TextOperand};
/// fn routine(call: &mut Call, text: TextOperand) {
///     let text = call.text(text).as_str();
///     call.host().print(&text);
/// }
/// ```
///
/// It can keep an operand for the length of the call,
///
/// ```
/// # use lslvm_vm::routine::TextOperand;
/// fn keep<'run>(text: TextOperand<'run>) -> TextOperand<'run> {
///     let kept = text;
///     kept
/// }
/// ```
///
/// but no longer:
///
/// ```compile_fail
/// # use lslvm_vm::routine::TextOperand;
/// fn keep<'run>(text: TextOperand<'run>) -> TextOperand<'static> {
///     let kept = text;
///     kept
/// }
/// ```
pub struct Call<'run> {
    context: &'run mut Context,
    frame: *mut Slot,
    record: *const u32,
    /// The words from here up to `next` are the operands that have been read.
    first_operand: *const u32,
    next: *const u32,
    /// What LSO would have put on its heap for the literals among the operands.
    literal_bytes: u64,
}

impl<'run> Call<'run> {
    /// Runs `body` as a [`Thunk`](super::Thunk).
    ///
    /// # Safety
    /// The three pointers are as a thunk requires, and `body` reads the whole record unless it
    /// interrupts the script.
    #[inline(always)]
    pub(crate) unsafe fn run(
        context: *mut Context,
        frame: *mut Slot,
        record: *const u32,
        body: impl FnOnce(&mut Call<'_>) -> Interruptible,
    ) -> *const u32 {
        // SAFETY: the back end does not use the context until the thunk returns. The frame, the
        // globals and the literals are allocations of their own, so this does not cover them.
        let context = unsafe { &mut *context };
        let next = record.wrapping_add(HEADER_WORDS);
        let mut call = Call { context, frame, record, first_operand: next, next, literal_bytes: 0 };
        let outcome = body(&mut call);
        let Call { context, next, .. } = call;
        let cost = context.allowance.take_fuel() as i64;
        context.fuel -= cost;
        context.routine_fuel = context.routine_fuel.wrapping_add(cost);
        if outcome.is_ok() { next } else { ptr::null() }
    }

    #[inline(always)]
    pub(crate) fn allowance(&self) -> &Allowance {
        &self.context.allowance
    }

    #[inline(always)]
    pub(crate) fn random(&self) -> &Random {
        &self.context.random
    }

    #[inline(always)]
    pub(crate) fn meter(&mut self) -> &mut Meter {
        &mut self.context.heap.meter
    }

    #[inline(always)]
    pub fn host(&mut self) -> &mut dyn Host {
        self.meter_and_host().1
    }

    #[inline(always)]
    pub(crate) fn meter_and_host(&mut self) -> (&mut Meter, &mut dyn Host) {
        let mut host = self.context.host.expect("the instance is running");
        // SAFETY: `Instance::run` has borrowed the host exclusively for longer than this call, and
        // the result borrows `self`, so there is one at a time.
        let host = unsafe { host.as_mut() };
        self.context.spares.settle(host);
        (&mut self.context.heap.meter, host)
    }

    #[inline(always)]
    pub(crate) fn program(&self) -> &'run Program {
        // SAFETY: the context keeps its program alive for `'run`, since nothing replaces it. The
        // program is an allocation of its own, which is only ever shared.
        unsafe { &*ptr::from_ref(&*self.context.program) }
    }

    #[inline(always)]
    pub(crate) fn site(&self) -> SiteId {
        record::site(self.header()[0])
    }

    /// # Panics
    /// If the routine is not a library function.
    #[inline(always)]
    pub(crate) fn builtin(&self) -> Builtin {
        record::builtin(self.header()[1])
    }

    /// The stack's charge, up to and including the running frame.
    #[inline(always)]
    pub(crate) fn frames_charge(&self) -> u64 {
        self.context.stack
    }

    /// The stack's charge, with the operands that LSO would have on it.
    #[inline(always)]
    pub(crate) fn stack_charge(&self) -> u64 {
        self.frames_charge() + u64::from(self.context.program.module()[self.site()].pending_bytes)
    }

    /// What `llGetUsedMemory` gives here.
    pub(crate) fn used_memory(&self) -> u64 {
        let program = self.program();
        let slots = &program.layout(program.module()[self.site()].function).references;
        // SAFETY: these are the running frame's valid reference slots, and `self` is borrowed.
        let unseen =
            unsafe { self.context.heap.unseen_in(self.frame.add(slots.start), slots.len()) };
        self.context.heap.meter.used(self.stack_charge(), unseen)
    }

    /// Tells the meter what the key globals hold now.
    pub(crate) fn count_keys(&mut self) {
        self.allowance().spend(self.program().free_key_slots().len() * BYTES_PER_ITEM);
        self.context.count_keys();
    }

    /// Names the state to enter when the handler ends.
    pub(crate) fn set_next_state(&mut self, state: StateId) {
        self.context.next_state = Some(state);
    }

    /// Whether memory or the stack has reached a peak that the ledger has not surveyed.
    pub(crate) fn is_survey_due(&mut self) -> bool {
        let (peak, stack) = (self.context.heap.meter.peak(), self.stack_charge());
        let ledger = self.context.ledger.get_or_insert_default();
        ledger.lags_peak(peak) || ledger.lags_stack(stack)
    }

    #[inline(always)]
    pub(crate) fn interrupt(&mut self, reason: Interrupt) -> Interrupted {
        interrupt(self.context, reason)
    }

    /// Faults because a result could not fit, without having built it.
    #[inline(always)]
    pub(crate) fn refuse(&mut self, TooLarge(bytes): TooLarge) -> Interrupted {
        let collision = self.context.heap.meter.collision(self.stack_charge(), bytes as u64);
        collide(self.context, collision)
    }

    #[inline(always)]
    fn header(&self) -> [u32; HEADER_WORDS] {
        // SAFETY: every record starts with a header.
        unsafe { self.record.cast::<[u32; HEADER_WORDS]>().read() }
    }

    /// `None` for a constant, and for a result that is not wanted.
    #[inline(always)]
    fn slot(&self, location: Location) -> Option<*mut Slot> {
        match location {
            Location::Frame(index) | Location::Taken(index) => Some(self.frame.wrapping_add(index)),
            Location::Global(index) => Some(self.context.globals().wrapping_add(index)),
            Location::Constant(_) => None,
        }
    }
}

// The cold paths take the context and not the call, so that the call can stay in registers.

#[cold]
fn interrupt(context: &mut Context, reason: Interrupt) -> Interrupted {
    context.interrupt = Some(reason);
    Interrupted
}

#[cold]
fn collide(context: &mut Context, collision: Collision) -> Interrupted {
    interrupt(context, Interrupt::Fault(FaultKind::Collision(collision).into(), None))
}
