//! One running copy of a program: starting handlers, and deciding what each stop means.
#![allow(unsafe_code)]

use std::ptr::{self, NonNull};
use std::sync::Arc;

use lslvm_compiler::Value;
use lslvm_compiler::builtins::Event;
use lslvm_compiler::ir::{FunctionId, GlobalId, Register, SiteId, StateId};

use crate::allowance::Allowance;
use crate::backend::{self, Context, Interrupt, RunEnd};
use crate::call_stack::CallStack;
use crate::memory::{Heap, Meter};
use crate::program::SiteKind;
use crate::random::Random;
use crate::slot::Slot;
use crate::{
    Backend, Breakdown, DoesNotFit, Fault, FaultKind, Halted, Host, Item, Ledger, MAX_LIMIT,
    MemoryUsage, Program, SpareSlices,
};

/// How a slice of running ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// The handler ended, having asked for another state or not.
    Finished { next_state: Option<StateId> },
    /// The slice is used up. Run again to go on.
    OutOfFuel,
    /// Run again after this many seconds.
    Sleeping(f32),
    /// The script has abandoned its handler, and waits for [`Instance::reset`].
    Reset,
    /// The script has let go of everything, and handles no event until [`Instance::reset`].
    Faulted(Fault),
}

pub struct Instance {
    pub(crate) context: Context,
    pub(crate) state: StateId,
    pub(crate) faulted: bool,
    /// The fuel taken from slices so far, which leaves out what the context still owes. While it runs,
    /// this has the whole of its slice.
    pub(crate) fuel_paid: u64,
}

// SAFETY: an instance owns every value that it points to, and none is shared outside it: a host
// gets only copies, and the pointer to the host is set only while it runs.
unsafe impl Send for Instance {}

impl Instance {
    /// An instance in the `default` state. `limit` is cut to [`MAX_LIMIT`].
    pub fn new(program: Arc<Program>, limit: u32, seed: u64) -> Result<Self, DoesNotFit> {
        let (profile, footprint) = (program.profile(), program.module().footprint);
        let limit = limit.min(MAX_LIMIT);
        profile.admit(footprint, limit)?;
        let globals = vec![Slot::EMPTY; program.global_slot_count()].into_boxed_slice();
        let context = Context {
            fuel: 0,
            spares: SpareSlices::default(),
            routine_fuel: 0,
            stack: 0,
            result: [Slot::EMPTY; 2],
            globals: NonNull::from(Box::leak(globals)).cast(),
            heap: Heap { meter: Meter::new(profile, footprint, limit) },
            calls: CallStack::default(),
            literals: vec![None; program.module().literals.len() + 1],
            allowance: Allowance::new(0),
            random: Random::new(seed),
            interrupt: None,
            next_state: None,
            returned: None,
            host: None,
            ledger: None,
            program,
            backend_words: [0; 4],
        };
        let mut instance = Self { context, state: StateId(0), faulted: false, fuel_paid: 0 };
        instance.reset();
        Ok(instance)
    }

    /// Returns to the `default` state and the globals' initial values, with no handler running.
    pub fn reset(&mut self) {
        self.release_everything();
        let context = &mut self.context;
        let (globals, live_before) = (context.globals(), context.heap.meter.live());
        for (id, global) in (0..).map(GlobalId).zip(&context.program.module().globals) {
            // SAFETY: these are the global's own slots, and they have just been emptied.
            unsafe {
                let slot = globals.add(context.program.global_slot(id));
                match &global.initial {
                    Value::List(values) if context.program.follows_mono_model() => {
                        slot.write(context.heap.hold_list(Item::sharing_texts(values)).into_slot());
                    }
                    value => context.heap.put(slot, value),
                }
            }
        }
        let (key_text, meter) = (context.key_text_bytes(), &mut context.heap.meter);
        meter.restart(meter.live() - live_before, key_text);
        context.allowance = Allowance::new(meter.profile().largest_text(meter.limit()));
        (self.state, self.faulted) = (StateId(0), false);
    }

    pub fn reseed(&mut self, seed: u64) {
        self.context.random = Random::new(seed);
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.context.program
    }

    pub fn state(&self) -> StateId {
        self.state
    }

    /// Makes `state`'s handlers the current ones. Raising its events is the host's task.
    pub fn enter_state(&mut self, state: StateId) {
        assert!(state.index() < self.context.program.module().states.len(), "no such state");
        self.state = state;
    }

    pub fn handles(&self, event: Event) -> bool {
        !self.faulted && self.context.program.module()[self.state].handler(event).is_some()
    }

    /// Whether a handler has begun and not ended.
    pub fn is_busy(&self) -> bool {
        !self.context.calls.frames.is_empty()
    }

    /// The fuel used since the instance was made. It does not depend on how that was sliced.
    pub fn fuel_used(&self) -> u64 {
        self.fuel_paid + self.context.fuel_owed()
    }

    pub fn memory(&self) -> MemoryUsage {
        self.halted().memory()
    }

    /// The memory limit that the instance was made with, which a script can lower but not pass.
    pub fn granted_limit(&self) -> u32 {
        self.context.heap.meter.granted_limit()
    }

    pub fn peak(&self) -> Breakdown {
        self.context.heap.meter.peak()
    }

    /// The surveys of its memory, if the script was compiled to make them and has run.
    pub fn ledger(&self) -> Option<&Ledger> {
        self.context.ledger.as_deref()
    }

    /// Sets the memory limit as `llSetMemoryLimit` does; `false` if it is refused.
    pub fn set_limit(&mut self, limit: u32) -> bool {
        let meter = &mut self.context.heap.meter;
        meter.set_limit(limit, meter.used(0, 0), || true)
    }

    /// Readies the handler of `event` for [`Instance::run`]; `false` if there is none.
    ///
    /// # Panics
    /// If the instance is busy, or the arguments do not have the event's types.
    pub fn begin(&mut self, event: Event, arguments: &[Value]) -> bool {
        assert!(event.takes(arguments), "wrong arguments for {event:?}");
        let handler = self.context.program.module()[self.state].handler(event);
        let Some(handler) = handler.filter(|_| !self.faulted) else { return false };
        // SAFETY: the verifier has matched the handler's parameters to the event, as the assertion
        // has the arguments.
        unsafe { self.enter(handler, arguments) };
        true
    }

    /// Makes `function` the only frame, with these arguments.
    ///
    /// # Safety
    /// The arguments have the types of its parameters.
    #[inline]
    pub(crate) unsafe fn enter(&mut self, function: FunctionId, arguments: &[Value]) {
        assert!(!self.is_busy(), "handlers are never interrupted");
        let Context { program, calls, heap, .. } = &mut self.context;
        calls.borrow_spare();
        calls.push(program, program.entry_site(function));
        for (register, argument) in (0..).map(Register).zip(arguments) {
            let slot = program.layout(function).slot(register);
            // SAFETY: these are the parameter's slots in the new frame, and it has the argument's type.
            unsafe { heap.put(calls.slots[slot..].as_mut_ptr(), argument) }
        }
        // Entering the function tests the result.
        heap.meter.cover_live();
    }

    /// Runs the begun handler on at most `fuel`, which is lowered by what is used. One unit is a
    /// call, a turn of a loop, or about 64 bytes of work on text and lists.
    ///
    /// # Panics
    /// If `backend` was made for another program.
    pub fn run(&mut self, backend: &dyn Backend, host: &mut dyn Host, fuel: &mut u32) -> Outcome {
        self.run_with_spares(backend, host, fuel, SpareSlices::default())
    }

    /// Runs as [`Instance::run`] does, and then on `spares`. `fuel` becomes what is left of the last
    /// slice that was begun.
    pub fn run_with_spares(
        &mut self,
        backend: &dyn Backend,
        host: &mut dyn Host,
        fuel: &mut u32,
        spares: SpareSlices,
    ) -> Outcome {
        assert!(
            Arc::ptr_eq(backend.program(), &self.context.program),
            "another program's back end"
        );
        let context = &mut self.context;
        context.fuel += i64::from(*fuel);
        context.spares = spares;
        // SAFETY: only the lifetime changes. The pointer is used only by routines, which run inside
        // this call, and each run sets it afresh.
        context.host = Some(unsafe {
            std::mem::transmute::<NonNull<dyn Host + '_>, NonNull<dyn Host>>(NonNull::from(
                &mut *host,
            ))
        });
        self.fuel_paid += u64::from(*fuel);
        let outcome = self.drive(backend);
        let context = &mut self.context;
        context.host = None;
        context.spares.settle(host);
        *fuel = context.fuel.max(0) as u32;
        context.fuel = context.fuel.min(0);
        self.fuel_paid = self.fuel_paid + context.spares.fuel_taken() - u64::from(*fuel);
        outcome
    }

    fn drive(&mut self, backend: &dyn Backend) -> Outcome {
        while self.is_busy() {
            self.context.stack = self.context.top().stack;
            // SAFETY: `run` has matched the back end, and there is a frame.
            match unsafe { backend.resume(&mut self.context) } {
                Ok(RunEnd::Returned) => self.return_to_caller(),
                Ok(RunEnd::Stopped) => match self.explain_stop() {
                    Some(outcome) => return outcome,
                    None => continue,
                },
                Err(reason) => return self.fault(FaultKind::Backend(reason), None),
            }
        }
        self.context.calls.return_spare();
        let next_state = self.context.next_state.take().filter(|&next| next != self.state);
        Outcome::Finished { next_state }
    }

    fn return_to_caller(&mut self) {
        let context = &mut self.context;
        let returned = context.top().function;
        context.calls.frames.pop();
        let Some(ty) = context.program.module()[returned].result else { return };
        let Some(&caller) = context.calls.frames.last() else {
            // SAFETY: a function of this result type has just returned.
            return unsafe { context.keep_result(ty) };
        };
        let &SiteKind::Call { result } = context.program.site_kind(caller.site) else {
            unreachable!("a frame below the top is stopped at a call")
        };
        let slot =
            result.map(|result| caller.base + context.program.layout(caller.function).slot(result));
        let value = context.result;
        if ty.is_reference() {
            let slot = slot.map_or(ptr::null_mut(), |slot| &raw mut context.calls.slots[slot]);
            // SAFETY: the callee has given its value away, and the verifier has matched the slot's
            // type. The slot is outside the context itself, so passing that leaves it usable.
            unsafe { backend::receive(context, slot, value[0]) }
        } else if let Some(slot) = slot {
            let width = Slot::width(ty);
            context.calls.slots[slot..][..width].copy_from_slice(&value[..width]);
        }
    }

    /// `None` if the script can simply go on: it only set a new peak, or its back end wanted room.
    fn explain_stop(&mut self) -> Option<Outcome> {
        let top = self.context.top();
        match self.context.interrupt.take() {
            Some(Interrupt::Sleep(seconds)) => return Some(Outcome::Sleeping(seconds)),
            Some(Interrupt::Fault(kind, cause)) => return Some(self.fault(*kind, cause)),
            Some(Interrupt::Reset) => {
                self.release_frames();
                return Some(Outcome::Reset);
            }
            Some(Interrupt::Survey) => {
                self.context.update_ledger();
                return None;
            }
            Some(Interrupt::Probe) => {
                self.show_to_host(None);
                return None;
            }
            None => {}
        }
        match self.context.program.site_kind(top.site) {
            SiteKind::Division => return Some(self.fault(FaultKind::Math, None)),
            SiteKind::Enter => {
                if let Err(collision) = self.context.heap.meter.test(top.stack) {
                    // It is the call that failed, if there was one.
                    if self.context.calls.frames.len() > 1 {
                        self.release_top_frame();
                    }
                    return Some(self.fault(FaultKind::Collision(collision), None));
                }
            }
            _ => {}
        }
        (self.context.fuel <= 0).then_some(Outcome::OutOfFuel)
    }

    fn fault(&mut self, kind: FaultKind, cause: Option<SiteId>) -> Outcome {
        let fault = self.context.fault_report(kind, cause);
        self.show_to_host(Some(&fault));
        self.release_everything();
        self.faulted = true;
        Outcome::Faulted(fault)
    }

    #[cold]
    fn show_to_host(&mut self, fault: Option<&Fault>) {
        let Some(mut host) = self.context.host else { return };
        let fuel_used = self.fuel_paid.saturating_add_signed(-self.context.fuel);
        // SAFETY: `run` has borrowed the host for longer than this, and no routine is using it.
        unsafe { host.as_mut() }.watch(Halted { fuel_used, ..self.halted() }, fault);
    }

    fn release_top_frame(&mut self) {
        let Context { program, calls, heap, .. } = &mut self.context;
        let Some(frame) = calls.frames.pop() else { return };
        let references = &mut calls.slots[frame.base..][frame.references(program)];
        // SAFETY: these are the frame's valid reference slots, and `&mut self` shows that nothing
        // borrows them.
        unsafe { heap.clear(references.as_mut_ptr(), references.len()) }
    }

    fn release_frames(&mut self) {
        while self.is_busy() {
            self.release_top_frame();
        }
        self.context.calls.return_spare();
        self.context.next_state = None;
    }

    pub(crate) fn release_everything(&mut self) {
        self.release_frames();
        let context = &mut self.context;
        let globals = context.globals();
        for (id, global) in (0..).map(GlobalId).zip(&context.program.module().globals) {
            if global.initial.ty().is_reference() {
                // SAFETY: this is the global's own slot, which is always valid, and `&mut self`
                // shows that nothing borrows it.
                unsafe { context.heap.clear(globals.add(context.program.global_slot(id)), 1) }
            }
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        self.release_everything();
        let slots = self.context.program.global_slot_count();
        // SAFETY: `new` leaked this box, and nothing runs any more.
        drop(unsafe {
            Box::from_raw(ptr::slice_from_raw_parts_mut(self.context.globals(), slots))
        });
    }
}
