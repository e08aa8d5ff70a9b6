//! Charging for what a routine has made, and putting it where the record says.

use std::marker::PhantomData;

use lslvm_compiler::ir::Ty;

use super::{Call, Interrupted, Interruptible, ListOperand, collide};
use crate::allowance::{BYTES_PER_ITEM, TooLarge};
use crate::backend::Context;
use crate::memory::{Heap, Held};
use crate::routine::record::Location;
use crate::slot::{Scalar, Slot};
use crate::value::{Edit, ItemBuffer, List, Text};
use crate::{Collision, Item, Profile, Str};

/// A result that has been charged for, and has yet to be tested against the limit. `Kind` says
/// whether it is text or a list.
pub(crate) struct Made<Kind> {
    pub(super) value: Held,
    /// The meter's count before the value was made.
    pub(super) live_before: u64,
    /// The room that LSO would need for an old value that has been changed in place.
    pub(super) replaced_bytes: u64,
    pub(super) kind: PhantomData<Kind>,
}

impl<Kind> Made<Kind> {
    /// Records that `+` made the value.
    #[inline(always)]
    pub fn appended(self) -> Self {
        self.value.header().appended.set(true);
        self
    }
}

impl Call<'_> {
    /// Lets go of the operands, and makes `text` the result.
    #[inline(always)]
    pub(crate) fn new_text(&mut self, text: Str) -> Made<Text> {
        self.release_operands();
        self.charge_text(text)
    }

    /// Lets go of the operands, and makes a list of `items` the result.
    #[inline(always)]
    pub(crate) fn new_list(&mut self, items: ItemBuffer) -> Made<List> {
        self.release_operands();
        self.charge_list(items)
    }

    /// Lets go of the operands, and makes an edited copy of `list` the result. The edit's middle is
    /// from `second`.
    #[inline(always)]
    pub(crate) fn edited_copy(
        &mut self,
        list: ListOperand<'_>,
        edit: Edit,
        second: Option<ListOperand<'_>>,
    ) -> Made<List> {
        let parts = edit.parts(self.list(list), second.map_or(&[], |second| self.list(second)));
        if !(self.is_numbers(list) && second.is_none_or(|second| self.is_numbers(second))) {
            let items = ItemBuffer::concat(parts);
            return self.new_list(items);
        }
        // SAFETY: both lists hold only integers and floats.
        unsafe {
            let items = ItemBuffer::concat_scalars(parts);
            self.release_operands();
            self.charge_items(items, |heap, items| heap.hold_numbers(items))
        }
    }

    /// Gives the next operand to the result, which shares it unless it is taken or a literal.
    ///
    /// # Safety
    /// A text or list operand is next in the record, and the result, if it is wanted, has its type.
    #[inline(always)]
    pub(crate) unsafe fn assign_next(&mut self) -> Interruptible {
        // SAFETY: the operand's word is in the record. It names a literal, which is text, or a
        // valid reference slot. `&mut self` shows that neither that nor the result is borrowed.
        unsafe {
            let location = Location::of_operand(*self.next);
            let Some(slot) = self.slot(location) else {
                return self.next_text().borrow().clone().deliver(self);
            };
            self.next_word();
            let value = match location {
                Location::Taken(_) => Held::take(slot),
                _ => Held::peek(slot).map(Held::share),
            };
            let result = self.result_slot();
            store(&mut self.context.heap, result, value);
        }
        Ok(())
    }

    /// Where the result goes, if it is wanted.
    #[inline(always)]
    pub(super) fn result_slot(&self) -> Option<*mut Slot> {
        self.slot(Location::of_result(self.header()[1]))
    }

    #[inline(always)]
    fn charge_text(&mut self, text: Str) -> Made<Text> {
        self.allowance().spend(text.len());
        let live_before = self.meter().live();
        let value = self.context.heap.hold_text(text);
        Made { value, live_before, replaced_bytes: 0, kind: PhantomData }
    }

    #[inline(always)]
    fn charge_list(&mut self, items: ItemBuffer) -> Made<List> {
        self.charge_items(items, Heap::hold_list)
    }

    #[inline(always)]
    fn charge_items(
        &mut self,
        items: ItemBuffer,
        hold: impl FnOnce(&mut Heap, ItemBuffer) -> Held,
    ) -> Made<List> {
        self.allowance().spend(items.len() * BYTES_PER_ITEM);
        let live_before = self.meter().live();
        let value = hold(&mut self.context.heap, items);
        Made { value, live_before, replaced_bytes: 0, kind: PhantomData }
    }

    /// Stores a value if it fits, and faults if it does not.
    ///
    /// # Safety
    /// The result, if it is wanted, is of this kind.
    #[inline(always)]
    unsafe fn admit<Kind>(&mut self, made: Made<Kind>) -> Interruptible {
        let Made { value, live_before, replaced_bytes, .. } = made;
        let (result, stack, site) = (self.result_slot(), self.stack_charge(), self.site());
        let heap = &mut self.context.heap;
        // SAFETY: the result is a valid slot of the value's type, and `&mut self` shows that
        // nothing borrows it. The look at its old value ends before it is written.
        unsafe {
            let slack = match (heap.meter.profile(), result) {
                (Profile::Lso, Some(slot)) => {
                    Held::peek(slot).map_or(0, |old| heap.slack(old, heap.price(&value)))
                }
                _ => 0,
            };
            if let Err(collision) =
                heap.admit(&value, live_before, replaced_bytes + slack, stack, site)
            {
                return Err(reject(self.context, result, value, collision));
            }
            store(heap, result, Some(value));
        }
        Ok(())
    }
}

/// # Safety
/// `result`, if there is one, is a valid slot of the value's type, and nothing borrows it.
#[inline(always)]
unsafe fn store(heap: &mut Heap, result: Option<*mut Slot>, value: Option<Held>) {
    match (result, value) {
        // SAFETY: the slot has the value's type, and nothing borrows what it holds.
        (Some(slot), value) => unsafe { heap.replace(slot, value) },
        (None, Some(unwanted)) => heap.release(unwanted),
        (None, None) => {}
    }
}

/// Faults because `value` does not fit. One that grew in place goes back to its variable, so that
/// the collision's report finds it there.
///
/// # Safety
/// `result`, if there is one, is a valid slot of the value's type, and nothing borrows it.
#[cold]
unsafe fn reject(
    context: &mut Context,
    result: Option<*mut Slot>,
    value: Held,
    collision: Collision,
) -> Interrupted {
    // SAFETY: the slot has the value's type, and the look at it ends before it is written.
    unsafe {
        let emptied = result.filter(|&slot| Held::peek(slot).is_none());
        store(&mut context.heap, emptied, Some(value));
    }
    collide(context, collision)
}

/// What a routine can return.
pub(crate) trait Output: 'static {
    const TY: Option<Ty>;

    /// # Safety
    /// The record's result, if it is wanted, has the type `TY`.
    unsafe fn deliver(self, call: &mut Call) -> Interruptible;
}

impl<T: Scalar + 'static> Output for T {
    const TY: Option<Ty> = Some(<T as Scalar>::TY);

    #[inline(always)]
    unsafe fn deliver(self, call: &mut Call) -> Interruptible {
        if let Some(slot) = call.result_slot() {
            // SAFETY: the result has this scalar's type, and so as many slots as it is wide.
            unsafe { self.write(slot) }
        }
        Ok(())
    }
}

impl Output for () {
    const TY: Option<Ty> = None;

    #[inline(always)]
    unsafe fn deliver(self, _: &mut Call) -> Interruptible {
        Ok(())
    }
}

/// Implements [`Output`] for the types that end on the heap, given how each is charged for.
macro_rules! heap_outputs {
    ($($type:ty: $ty:ident, |$call:pat_param, $value:ident| $made:expr;)*) => {$(
        impl Output for $type {
            const TY: Option<Ty> = Some(Ty::$ty);

            #[inline(always)]
            unsafe fn deliver(self, call: &mut Call) -> Interruptible {
                let ($call, $value) = (&mut *call, self);
                let made: Made<$ty> = $made;
                // SAFETY: `TY` and the kind of `made` are named by the same word.
                unsafe { call.admit(made) }
            }
        }
    )*};
}

heap_outputs! {
    Made<Text>: Text, |_, made| made;
    Made<List>: List, |_, made| made;
    Str: Text, |call, text| call.charge_text(text);
    Vec<Item>: List, |call, items| call.charge_list(items.into());
}

impl Output for String {
    const TY: Option<Ty> = Some(Ty::Text);

    unsafe fn deliver(self, call: &mut Call) -> Interruptible {
        let text = call.allowance().allow_text(self.len()).map(|()| Str::from(self));
        // SAFETY: a `Str` has the same `TY` as a `String`.
        unsafe { text.deliver(call) }
    }
}

impl<T: Output> Output for Result<T, TooLarge> {
    const TY: Option<Ty> = T::TY;

    #[inline(always)]
    unsafe fn deliver(self, call: &mut Call) -> Interruptible {
        let output = self.map_err(|too_large| call.refuse(too_large))?;
        // SAFETY: `TY` is that of `T`.
        unsafe { output.deliver(call) }
    }
}

/// A mistake in a function's arguments. The host is told, and the script gets an empty string.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Complaint(pub &'static str);

impl Output for Result<String, Complaint> {
    const TY: Option<Ty> = String::TY;

    unsafe fn deliver(self, call: &mut Call) -> Interruptible {
        let text = self.unwrap_or_else(|Complaint(text)| {
            let host = call.host();
            host.complain(text);
            let extra = host.extra_fuel();
            call.allowance().spend_fuel(extra);
            call.allowance().spend_host_call();
            String::new()
        });
        // SAFETY: `TY` is that of a `String`.
        unsafe { text.deliver(call) }
    }
}

impl<T: Output> Output for Interruptible<T> {
    const TY: Option<Ty> = T::TY;

    #[inline(always)]
    unsafe fn deliver(self, call: &mut Call) -> Interruptible {
        // SAFETY: `TY` is that of `T`.
        unsafe { self?.deliver(call) }
    }
}
