//! Changing an operand in place to make the result, as in `l += x`.
//!
//! An operand can be reused if the routine is about to empty or overwrite its slot, and nothing
//! else points to its value. The script is charged for memory as if a copy had been made.

use std::marker::PhantomData;

use super::{Call, ListOperand, Made, Reference, TextOperand};
use crate::Profile;
use crate::allowance::BYTES_PER_ITEM;
use crate::memory::{GrowingList, Held, Unique};
use crate::value::{Edit, List, Text};

/// What an operand cost before it was reused.
pub(crate) struct OldCharge {
    /// The meter's count.
    live: u64,
    /// LSO would make a copy while the old value was still in its variable. These two are that
    /// value's price and the hole beside it, and are 0 for a temporary and under Mono.
    price: u64,
    slack: u64,
}

impl Call<'_> {
    /// Takes an operand's value out of its slot, if it can be reused.
    #[inline(always)]
    pub(crate) fn reuse<Kind>(
        &mut self,
        operand: Reference<'_, Kind>,
    ) -> Option<(Unique<Kind>, OldCharge)> {
        if !operand.is_taken && self.result_slot() != Some(operand.slot) {
            return None;
        }
        // SAFETY: what is taken or is the result is a valid slot, and not the copy of a literal.
        // `&mut self` shows that nothing borrows it.
        let value = unsafe { Unique::take(operand.slot) }?;
        let (heap, held) = (&self.context.heap, value.as_held());
        let (price, slack) = match heap.meter.profile() {
            Profile::Lso if !operand.is_taken => (heap.price(held), heap.slack(held, u64::MAX)),
            _ => (0, 0),
        };
        Some((value, OldCharge { live: heap.meter.live(), price, slack }))
    }

    /// Whether the meter would learn nothing from a copy of the lists that it does not from an edit.
    #[inline(always)]
    pub(crate) fn could_copy(&self, lists: [ListOperand<'_>; 2]) -> bool {
        let heap = &self.context.heap;
        // SAFETY: each is a valid list slot, and is not written here.
        let price =
            |list: ListOperand<'_>| unsafe { Held::peek(list.slot) }.map(|it| heap.price(it));
        heap.meter.has_room(self.stack_charge(), lists.into_iter().filter_map(price).sum())
    }

    /// Appends `tail` to a reused text, and lets go of the operands.
    #[inline(always)]
    pub(crate) fn grown_text(
        &mut self,
        head: Unique<Text>,
        old: OldCharge,
        tail: TextOperand<'_>,
    ) -> Made<Text> {
        // SAFETY: pushing changes only `head`, which is in no slot, and `tail` is not used after.
        let tail = unsafe { tail.borrow() };
        self.allowance().spend(tail.len());
        let value = self.context.heap.push_text(head, &[tail.piece()]);
        self.made_in_place(value, old)
    }

    /// Charges for the `added` items of a reused list, and lets go of the operands.
    #[inline(always)]
    pub(crate) fn grown_list(
        &mut self,
        list: GrowingList,
        old: OldCharge,
        added: usize,
    ) -> Made<List> {
        self.allowance().spend(added * BYTES_PER_ITEM);
        let value = self.context.heap.charge_growth(list);
        self.made_in_place(value, old)
    }

    /// Edits a reused list, and lets go of the operands. The edit's middle is from `second`.
    #[inline(always)]
    pub(crate) fn edited_list(
        &mut self,
        list: Unique<List>,
        mut old: OldCharge,
        edit: Edit,
        second: Option<ListOperand<'_>>,
    ) -> Made<List> {
        self.allowance().spend(edit.length() * BYTES_PER_ITEM);
        // SAFETY: editing changes only `list`, which is in no slot, and `second` is not used after.
        let second = second.map_or(&[][..], |second| unsafe { Held::items_in(second.slot) });
        let value = self.context.heap.edit(list, edit, second);
        // A shorter copy would have fitted the hole.
        if old.slack > 0 && self.context.heap.price(&value) < old.price {
            old.slack = 0;
        }
        self.made_in_place(value, old)
    }

    #[inline(always)]
    fn made_in_place<Kind>(&mut self, value: Held, old: OldCharge) -> Made<Kind> {
        self.release_operands();
        let replaced_bytes = old.price + old.slack;
        Made { value, live_before: old.live, replaced_bytes, kind: PhantomData }
    }
}
