//! One call of a routine in progress: reading its operands, and delivering its result.
//!
//! Every method relies on the promise made to [`Call::run`], and on being used in the order and
//! with the types of the routine's signature, which the verifier has matched to the record.

use std::ptr;

use lslvm_compiler::ir::SiteId;
use lslvm_compiler::{Type, lso_heap};

use super::record::{self, HEADER_WORDS, Location};
use crate::allowance::TooLarge;
use crate::backend::{Context, Interrupt};
use crate::memory::{Heap, Held};
use crate::slot::{Scalar, Slot};
use crate::{Collision, FaultKind, Item, Profile, Str};

/// Copying one list item costs as much time as copying this many bytes.
pub(super) const BYTES_PER_ITEM: usize = 8;

/// The script must stop; the context says why.
pub(crate) struct Interrupted;

pub(crate) type Step<T = ()> = Result<T, Interrupted>;

pub(crate) struct Call {
    pub context: *mut Context,
    frame: *mut Slot,
    record: *const u32,
    first_operand: *const u32,
    next: *const u32,
    /// What LSO would have put on its heap for the literals among the operands.
    literal_bytes: u64,
}

impl Call {
    /// Runs `body` as a thunk.
    ///
    /// # Safety
    /// `record` is a record of the running instance's program, `frame` is the frame of the
    /// function that it belongs to, and `body` reads it as its routine's signature says.
    #[inline(always)]
    pub unsafe fn run(
        context: *mut Context,
        frame: *mut Slot,
        record: *const u32,
        body: impl FnOnce(&mut Call) -> Step,
    ) -> *const u32 {
        let next = record.wrapping_add(HEADER_WORDS);
        let mut call = Call { context, frame, record, first_operand: next, next, literal_bytes: 0 };
        let step = body(&mut call);
        let due = call.context().allowance.take_fuel();
        if due > 0 {
            let context = call.context();
            let paid = due.min(context.fuel as u64);
            context.fuel -= paid as i64;
            context.fuel_owed += due - paid;
        }
        if step.is_ok() { call.next } else { ptr::null() }
    }

    #[inline(always)]
    pub fn context(&mut self) -> &mut Context {
        // SAFETY: the instance is running, and nothing else uses its context meanwhile.
        unsafe { &mut *self.context }
    }

    #[inline(always)]
    pub fn heap(&mut self) -> &mut Heap {
        &mut self.context().heap
    }

    #[inline(always)]
    pub fn header(&self) -> [u32; HEADER_WORDS] {
        // SAFETY: every record has a header.
        unsafe { self.record.cast::<[u32; HEADER_WORDS]>().read() }
    }

    /// The stack's charge, with the operands that LSO would have on it.
    #[inline(always)]
    pub fn stack(&mut self) -> u64 {
        let site = self.site();
        let context = self.context();
        context.stack + u64::from(context.program.module()[site].pending_bytes)
    }

    /// The word that some routines have before their operands.
    #[inline(always)]
    pub fn immediate(&mut self) -> u32 {
        let word = self.word();
        self.first_operand = self.next;
        word
    }

    /// Where the next operand is, without reading it.
    #[inline(always)]
    pub fn peek(&self) -> Location {
        // SAFETY: the signature has another operand.
        Location::of_operand(unsafe { *self.next })
    }

    #[inline(always)]
    pub fn peek_slot(&self) -> Option<*mut Slot> {
        self.slot(self.peek())
    }

    /// The next operand's slot; `None` for a literal.
    #[inline(always)]
    pub fn reference_slot(&mut self) -> Option<*mut Slot> {
        let location = Location::of_operand(self.word());
        self.slot(location)
    }

    #[inline(always)]
    pub fn scalar<T: Scalar>(&mut self) -> T {
        let slot = match Location::of_operand(self.word()) {
            Location::Frame(index) | Location::Taken(index) => self.frame.wrapping_add(index),
            Location::Global(index) => self.global(index),
            Location::Constant(index) => {
                // SAFETY: only the program is touched, so what earlier operands borrow is not.
                let pool = unsafe { (*self.context).program.constants() };
                pool.as_ptr().wrapping_add(index).cast_mut().cast()
            }
        };
        // SAFETY: the operand has this type.
        unsafe { T::read(slot) }
    }

    /// The result may be used until [`Call::release_operands`].
    #[inline(always)]
    pub fn text<'a>(&mut self) -> &'a Str {
        let location = Location::of_operand(self.word());
        match (self.slot(location), location) {
            // SAFETY: a text slot that is not empty has the layout of the `Str` that it holds.
            (Some(slot), _) if unsafe { (*slot).reference.is_some() } => unsafe { &*slot.cast() },
            (_, Location::Constant(index)) => {
                let literal = self.literal(Some(index));
                self.literal_bytes += lso_heap::text(literal.len());
                literal
            }
            _ => self.literal(None),
        }
    }

    /// The result may be used until [`Call::release_operands`].
    #[inline(always)]
    pub fn list<'a>(&mut self) -> &'a [Item] {
        // SAFETY: the operand is a list.
        self.reference_slot().map_or(&[], |slot| unsafe { Held::items_in(slot) })
    }

    #[inline(always)]
    pub fn item(&mut self) -> Item {
        // SAFETY: the record has as many items as it says.
        match record::item_type(unsafe { *self.next }) {
            Type::Integer => Item::Integer(self.scalar()),
            Type::Float => Item::Float(self.scalar()),
            Type::String => Item::String(self.text().clone()),
            Type::Key => Item::Key(self.text().clone()),
            Type::Vector => Item::Vector(self.scalar()),
            Type::Rotation | Type::List => Item::Rotation(self.scalar()),
        }
    }

    /// Tests that LSO has room for the literals read so far, beside the other operands.
    #[inline(always)]
    pub fn fit_literals(&mut self) -> Step {
        if self.literal_bytes == 0 || self.heap().meter.profile() != Profile::Lso {
            return Ok(());
        }
        let (bytes, stack) = (std::mem::take(&mut self.literal_bytes), self.stack());
        self.heap()
            .meter
            .raise_top(bytes, stack)
            .map_err(|collision| self.collide(Collision { allocation: bytes, ..collision }))
    }

    /// Lets go of the taken operands. LSO does so before it makes the result.
    #[inline(always)]
    pub fn release_operands(&mut self) {
        let mut word = self.first_operand;
        while word != self.next {
            // SAFETY: the word has been read before, and only references are taken.
            unsafe {
                if let Location::Taken(index) = Location::of_operand(*word) {
                    (*self.context).heap.replace(self.frame.add(index), None);
                }
                word = word.add(1);
            }
        }
    }

    /// Where the result goes, if it is wanted.
    #[inline(always)]
    pub fn result_slot(&self) -> Option<*mut Slot> {
        self.slot(Location::of_result(self.header()[1]))
    }

    #[inline(always)]
    pub fn give_scalar(&mut self, value: impl Scalar) -> Step {
        if let Some(slot) = self.result_slot() {
            // SAFETY: the result has this type.
            unsafe { value.write(slot) }
        }
        Ok(())
    }

    /// Delivers the value that `make` charges for, if it fits. `replaced` is the room that LSO
    /// would need for an old value that `make` grows in place.
    #[inline(always)]
    pub fn give(&mut self, replaced: u64, make: impl FnOnce(&mut Heap) -> Held) -> Step {
        let live_before = self.heap().meter.live();
        let value = make(self.heap());
        self.give_made(value, live_before, replaced)
    }

    /// The second half of [`Call::give`].
    #[inline(always)]
    pub fn give_made(&mut self, value: Held, live_before: u64, replaced: u64) -> Step {
        let (slot, stack, site) = (self.result_slot(), self.stack(), self.site());
        let heap = self.heap();
        let slack = match (heap.meter.profile(), slot) {
            // SAFETY: the result is a reference.
            (Profile::Lso, Some(slot)) => unsafe { heap.slack(slot, heap.price(&value)) },
            _ => 0,
        };
        match heap.admit(&value, live_before, replaced + slack, stack, site) {
            Ok(()) => {
                self.store(Some(value));
                Ok(())
            }
            Err(collision) => Err(self.reject(value, collision)),
        }
    }

    /// A value that grew in place goes back to its variable, to be found there by the inquest.
    #[cold]
    fn reject(&mut self, value: Held, collision: Collision) -> Interrupted {
        // SAFETY: the result is a reference.
        match self.result_slot().is_some_and(|slot| unsafe { (*slot).reference.is_none() }) {
            true => self.store(Some(value)),
            false => self.heap().release(value),
        }
        self.collide(collision)
    }

    /// Delivers a value that is already charged.
    #[inline(always)]
    pub fn store(&mut self, value: Option<Held>) {
        match (self.result_slot(), value) {
            // SAFETY: the result has the value's type.
            (Some(slot), value) => unsafe { self.heap().replace(slot, value) },
            (None, Some(unwanted)) => self.heap().release(unwanted),
            (None, None) => {}
        }
    }

    #[cold]
    pub fn interrupt(&mut self, interrupt: Interrupt) -> Interrupted {
        self.context().interrupt = Some(interrupt);
        Interrupted
    }

    #[cold]
    pub fn refuse(&mut self, TooLarge(bytes): TooLarge) -> Interrupted {
        let stack = self.stack();
        let collision = self.heap().meter.collision(stack, bytes as u64);
        self.collide(collision)
    }

    #[cold]
    fn collide(&mut self, collision: Collision) -> Interrupted {
        self.interrupt(Interrupt::Fault(FaultKind::Collision(collision).into(), None))
    }

    #[inline(always)]
    pub fn site(&self) -> SiteId {
        record::site(self.header()[0])
    }

    #[inline(always)]
    fn word(&mut self) -> u32 {
        // SAFETY: the signature has another word.
        let word = unsafe { *self.next };
        self.next = self.next.wrapping_add(1);
        word
    }

    #[inline(always)]
    fn slot(&self, location: Location) -> Option<*mut Slot> {
        match location {
            Location::Frame(index) | Location::Taken(index) => Some(self.frame.wrapping_add(index)),
            Location::Global(index) => Some(self.global(index)),
            Location::Constant(_) => None,
        }
    }

    #[inline(always)]
    fn global(&self, index: usize) -> *mut Slot {
        // SAFETY: the instance is running.
        unsafe { (*self.context).globals.as_ptr().wrapping_add(index) }
    }

    /// The instance's copy of a literal, or of the empty text, made on first use.
    #[inline(always)]
    fn literal<'a>(&mut self, index: Option<usize>) -> &'a Str {
        // SAFETY: the table has an entry for each literal and one more. An entry is written only
        // while it is `None`, and so while nothing borrows it.
        unsafe {
            let literals = &(*self.context).program.module().literals;
            let index = index.unwrap_or(literals.len());
            let entry = (*self.context).literals.as_mut_ptr().add(index);
            match &*entry {
                Some(text) => text,
                None => (*entry).insert(copy_literal(literals.get(index))),
            }
        }
    }
}

#[cold]
fn copy_literal(text: Option<&String>) -> Str {
    text.map_or("", String::as_str).into()
}
