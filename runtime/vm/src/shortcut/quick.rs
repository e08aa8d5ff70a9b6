//! The commonest cases of some shortcuts, which are small enough for one instruction of the
//! interpreter. Each gives `None` if it declines. `stack` includes the steps' operands.

use std::mem::{ManuallyDrop, discriminant};

use crate::allowance::{BYTES_PER_ITEM, fuel_for};
use crate::memory::{Held, ListBody, Meter};
use crate::slot::Slot;
use crate::{Item, Profile, Str};

/// `text == "literal"`.
#[inline(always)]
pub(crate) fn is_literal(meter: &Meter, stack: u64, text: &Str, literal: &Str) -> Option<bool> {
    let has_room = meter.profile() == Profile::Mono
        || meter.has_room(stack, Profile::Lso.text(literal.piece()));
    if text.len() != literal.len() {
        return has_room.then_some(false);
    }
    // Comparing by a call would make the instruction save its registers.
    let are_equal = || text.bytes().zip(literal.bytes()).all(|(a, b)| a == b);
    (has_room && fuel_for(text.len()) == 0).then(are_equal)
}

/// `l = llListReplaceList(l, [scalar], index, index)`, where the old item has the same type. Gives
/// the fuel that it costs.
///
/// # Safety
/// `slot` is a valid list slot, and nothing borrows it or its list.
#[inline(always)]
pub(crate) unsafe fn overwrite_item(
    meter: &Meter,
    stack: u64,
    slot: *mut Slot,
    index: i32,
    scalar: Item,
) -> Option<u64> {
    let scalar = ManuallyDrop::new(scalar);
    // SAFETY: the slot's hold keeps a `ListBody` alive, and nothing else is using it.
    let ListBody { header, price, items, .. } = unsafe { (*slot).reference?.cast().as_mut() };
    let has_room = match meter.profile() {
        Profile::Lso => meter.has_room(stack, *price),
        Profile::Mono => meter.has_room(stack, Profile::Mono.list(1) + Profile::Mono.item(&scalar)),
    };
    let fuel = fuel_for(items.len() * BYTES_PER_ITEM);
    let old = items.get_mut(index.cast_unsigned() as usize)?;
    let is_plain = header.holders() == 1 && !header.appended.get();
    if !(has_room && is_plain && discriminant(old) == discriminant(&*scalar)) {
        return None;
    }
    std::mem::forget(std::mem::replace(old, ManuallyDrop::into_inner(scalar)));
    Some(fuel)
}

/// `l += scalar`, where `+` has made the list, and it has the capacity. It costs no fuel.
///
/// # Safety
/// `slot` is a valid list slot, and nothing borrows it or its list.
#[inline(always)]
pub(crate) unsafe fn push_item(
    meter: &mut Meter,
    stack: u64,
    slot: *mut Slot,
    scalar: Item,
) -> Option<()> {
    let scalar = ManuallyDrop::new(scalar);
    // SAFETY: the slot's hold keeps a `ListBody` alive, and nothing else is using it.
    let list: &mut ListBody = unsafe { (*slot).reference?.cast().as_mut() };
    let growth = meter.profile().item(&scalar);
    let needed = match meter.profile() {
        Profile::Lso => list.price + growth + list.hole(),
        Profile::Mono => growth,
    };
    let is_growing =
        list.header.holders() == 1 && list.header.appended.get() && !list.items.is_empty();
    if !(is_growing && list.items.has_spare_capacity() && meter.has_room(stack, needed)) {
        return None;
    }
    list.items.push(ManuallyDrop::into_inner(scalar));
    list.price += growth;
    meter.charge(growth);
    Some(())
}

/// `to = from`, of a text or a list, unless that frees a value.
///
/// # Safety
/// Both are valid slots of one type, and nothing borrows `to`.
#[inline(always)]
pub(crate) unsafe fn share(from: *const Slot, to: *mut Slot) -> Option<()> {
    // SAFETY: a value that has other holders stays alive when this hold on it ends.
    unsafe {
        let new = Held::peek(from)?;
        if let Some(old) = Held::peek(to).map(Held::header) {
            old.set_holders(old.holders().checked_sub(2)? + 1);
        }
        to.write(new.share().into_slot());
    }
    Some(())
}
