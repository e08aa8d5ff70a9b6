//! Text and lists as slots hold them, and the charges that follow from holding them.
//!
//! A value is charged once, from its first holder to its last. Holders are slots and, under Mono,
//! the lists that contain a text. Together a text's holders own one [`Str`].
//!
//! A reference slot is *valid* when it is empty, or owns one hold on a value of the slot's type.
#![allow(unsafe_code)]

mod held;
mod unique;

use std::ptr::NonNull;

use lslvm_compiler::ir::SiteId;
use lslvm_compiler::{Type, Value};
use rustc_hash::FxHashSet;

pub(crate) use held::{Held, ListBody};
pub(crate) use unique::{GrowingList, Unique};

use super::{Collision, Meter, Profile};
use crate::slot::{Scalar, Slot};
use crate::value::{Header, ItemBuffer, Origin, Shape, blocks};
use crate::{Item, Str};

const LIST_BLOCK: usize = size_of::<ListBody>().next_multiple_of(blocks::GRAIN);

pub(crate) struct Heap {
    pub meter: Meter,
}

impl Heap {
    /// Holds a result or a literal. LSO makes a copy of each, so there it is never shared.
    #[inline(always)]
    pub fn hold_text(&mut self, text: Str) -> Held {
        let copies = self.meter.profile() == Profile::Lso && text.header().holders() > 0;
        self.add_holder(if copies { text.part(0..text.len()) } else { text })
    }

    #[inline(always)]
    pub fn hold_list(&mut self, items: impl Into<ItemBuffer>) -> Held {
        let items = items.into();
        let mut may_have_text = false;
        let price =
            self.meter.profile().list(items.len()) + self.hold_items(&items, &mut may_have_text);
        self.hold_body(items, price, may_have_text)
    }

    /// Holds a list without looking at its items.
    ///
    /// # Safety
    /// Every item is an integer or a float.
    #[inline(always)]
    pub unsafe fn hold_numbers(&mut self, items: ItemBuffer) -> Held {
        let price = self.meter.profile().list_of_numbers(items.len());
        self.hold_body(items, price, false)
    }

    #[inline(always)]
    fn hold_body(&mut self, items: ItemBuffer, price: u64, may_have_text: bool) -> Held {
        self.meter.charge(price);
        let (block, header) = (blocks::allocate(LIST_BLOCK).cast(), Header::new(Shape::List, 1));
        // SAFETY: the block is new, and large enough.
        unsafe { block.write(ListBody { header, price, items, may_have_text }) };
        Held(block.cast())
    }

    /// Writes a value from outside the script, charged but not tested, over whatever is there.
    ///
    /// # Safety
    /// `slot` starts as many writable slots as the value is wide.
    pub unsafe fn put(&mut self, slot: *mut Slot, value: &Value) {
        // SAFETY: each arm writes no more slots than its value is wide.
        unsafe {
            match value {
                Value::Integer(number) => number.write(slot),
                Value::Float(number) => number.write(slot),
                Value::Vector(vector) => vector.write(slot),
                Value::Rotation(rotation) => rotation.write(slot),
                Value::String(text) | Value::Key(text) => {
                    slot.write(self.hold_text(text.as_str().into()).into_slot());
                }
                Value::List(values) => slot.write(self.hold_list(Item::all(values)).into_slot()),
            }
        }
    }

    /// A copy of what slots hold.
    ///
    /// # Safety
    /// `slot` starts the valid slots of a value of type `ty`.
    pub unsafe fn get(slot: *const Slot, ty: Type) -> Value {
        // SAFETY: each arm reads the slots as `ty`, and copies what it borrows before returning.
        unsafe {
            let text = || Held::peek(slot).and_then(Held::text).map_or("", Str::as_str).to_owned();
            match ty {
                Type::Integer => Value::Integer(Scalar::read(slot)),
                Type::Float => Value::Float(Scalar::read(slot)),
                Type::Vector => Value::Vector(Scalar::read(slot)),
                Type::Rotation => Value::Rotation(Scalar::read(slot)),
                Type::String => Value::String(text()),
                Type::Key => Value::Key(text()),
                Type::List => {
                    Value::List(Held::items_in(slot).iter().map(Item::to_value).collect())
                }
            }
        }
    }

    #[inline(always)]
    pub fn release(&mut self, held: Held) {
        let others = held.header().holders() - 1;
        // SAFETY: `held` is consumed, so there is one hold fewer. It is freed only if none is left.
        unsafe {
            held.header().set_holders(others);
            if others == 0 {
                self.free(held);
            }
        }
    }

    /// Puts a hold in a slot, and lets go of what was there.
    ///
    /// # Safety
    /// `slot` is a valid slot of the value's type, and nothing borrows it or its value.
    #[inline]
    pub unsafe fn replace(&mut self, slot: *mut Slot, value: Option<Held>) {
        // SAFETY: a valid reference slot owns one hold or none, and gives it up by being written.
        let old = unsafe { slot.replace(value.map_or(Slot::EMPTY, Held::into_slot)).reference };
        if let Some(old) = old {
            self.release(Held(old));
        }
    }

    /// Empties reference slots.
    ///
    /// # Safety
    /// `first` starts `count` valid reference slots, and nothing borrows them or their values.
    #[inline]
    pub unsafe fn clear(&mut self, first: *mut Slot, count: usize) {
        for index in 0..count {
            // SAFETY: `index` is below `count`, so this is one of those slots.
            unsafe { self.replace(first.add(index), None) }
        }
    }

    /// LSO: the hole that repeated appending leaves beside `value`. The old copy is in use while
    /// the new one is made, so the hole is too small unless `new_price` is lower.
    #[inline]
    pub fn slack(&self, value: &Held, new_price: u64) -> u64 {
        if !value.header().appended.get() || self.price(value) > new_price {
            return 0;
        }
        value.list().map_or(self.price(value), ListBody::hole)
    }

    #[inline]
    pub fn price(&self, held: &Held) -> u64 {
        match held.text() {
            Some(text) => self.meter.profile().text(text.piece()),
            None => held.list().map_or(0, |list| list.price),
        }
    }

    /// Tests that a value just made fits. `live_before` is the meter's count before it was made,
    /// and `freed_after` is what LSO would still be holding besides the meter's count.
    #[inline(always)]
    pub fn admit(
        &mut self,
        value: &Held,
        live_before: u64,
        freed_after: u64,
        stack: u64,
        site: SiteId,
    ) -> Result<(), Collision> {
        let verdict = match self.meter.profile() {
            Profile::Lso => self.meter.raise_top(freed_after, stack),
            Profile::Mono if self.meter.is_within_limit(stack) => return Ok(()),
            Profile::Mono => {
                let growth = self.meter.live().saturating_sub(live_before);
                self.meter.overdraw(self.price(value), growth, stack, site)
            }
        };
        verdict.map_err(|collision| Collision { allocation: self.price(value), ..collision })
    }

    /// Tells `count` the address, origin and price of `value` and of the text that it shares, leaving
    /// out whatever has been `seen`. Returns its length in items or characters, or 0 if it has
    /// been seen itself.
    pub fn visit(
        &self,
        value: &Held,
        seen: &mut FxHashSet<NonNull<Header>>,
        mut count: impl FnMut(NonNull<Header>, Origin, u64),
    ) -> usize {
        if !seen.insert(value.0) {
            return 0;
        }
        let origin = value.header().origin.get();
        count(value.0, origin, self.price(value));
        if self.meter.profile() == Profile::Mono {
            let texts = value.items().iter().filter_map(Item::text);
            for text in texts.filter(|text| seen.insert(text.as_raw())) {
                let own = Some(text.header().origin.get()).filter(|&own| own != 0);
                count(text.as_raw(), own.unwrap_or(origin), Profile::Mono.text(text.piece()));
            }
        }
        value.text().map_or(value.items().len(), Str::char_count)
    }

    /// Holds `text` itself, never a copy, and charges for it if this is its first holder.
    #[inline(always)]
    pub fn add_holder(&mut self, text: Str) -> Held {
        let (header, holders) = (text.header(), text.header().holders() + 1);
        // SAFETY: the hold that is returned is the one that is counted. The first takes over
        // `text` as the `Str` that the holders own together.
        unsafe { header.set_holders(holders) };
        if holders > 1 {
            return Held(text.as_raw());
        }
        header.appended.set(false);
        self.meter.charge(self.meter.profile().text(text.piece()));
        Held(text.into_raw())
    }

    /// The price of `items`; under Mono their list also becomes a holder of each text.
    #[inline]
    fn hold_items(&mut self, items: &[Item], may_have_text: &mut bool) -> u64 {
        if self.meter.profile() == Profile::Lso {
            *may_have_text = *may_have_text || items.iter().any(|item| item.text().is_some());
            return items.iter().map(|item| Profile::Lso.item(item)).sum();
        }
        let (mut own, mut shared) = (0, 0);
        for item in items {
            own += Profile::Mono.item(item);
            let Some(text) = item.text() else { continue };
            *may_have_text = true;
            let header = text.header();
            if header.holders() == 0 {
                header.appended.set(false);
                shared += Profile::Mono.text(text.piece());
                std::mem::forget(text.clone());
            }
            // SAFETY: `let_go_of` finds this hold again through the item. The first holder has
            // been given the `Str` that the holders own together.
            unsafe { header.set_holders(header.holders() + 1) };
        }
        self.meter.charge(shared);
        own
    }

    /// Gives the price of `items`, whose list stops being a holder of their texts.
    ///
    /// # Safety
    /// Each item has been through [`Heap::hold_items`], and has not been released since.
    #[inline]
    unsafe fn release_items(&mut self, items: &[Item]) -> u64 {
        let profile = self.meter.profile();
        if profile == Profile::Mono {
            // SAFETY: each item still has its hold.
            let refunds =
                items.iter().filter_map(Item::text).map(|text| unsafe { let_go_of(text) });
            self.meter.refund(refunds.sum());
        }
        items.iter().map(|item| profile.item(item)).sum()
    }

    /// # Safety
    /// `last` is the value's last hold.
    unsafe fn free(&mut self, last: Held) {
        // SAFETY: a value that is not text is a list, and no other hold on either is left. So the
        // `Str` that a text's holders own together is dropped once.
        unsafe {
            let Some(text) = last.text() else { return self.free_list(last) };
            self.meter.refund(self.meter.profile().text(text.piece()));
            drop(Str::from_raw(last.0));
        }
    }

    /// # Safety
    /// `last` is a list's last hold.
    #[inline(never)]
    unsafe fn free_list(&mut self, last: Held) {
        // SAFETY: `hold_list` has put the list in a block of this size, which nothing else points
        // to. Every item of a list that is `Held` has been through `hold_items`.
        unsafe {
            let ListBody { mut price, items, may_have_text, .. } = last.0.cast::<ListBody>().read();
            blocks::free(last.0.cast(), LIST_BLOCK);
            match self.meter.profile() {
                _ if !may_have_text => items.discard(),
                Profile::Lso => drop(items),
                Profile::Mono => items.consume(|text| price += let_go_of(text)),
            }
            self.meter.refund(price);
        }
    }
}

/// Mono: ends an item's hold on its text, and gives the refund that is due.
///
/// # Safety
/// The text is an item's, which has been through [`Heap::hold_items`] and not been released since.
#[inline(always)]
unsafe fn let_go_of(text: &Str) -> u64 {
    let others = text.header().holders() - 1;
    // SAFETY: there is one hold fewer. The last drops the `Str` that the holders own together,
    // and the item's own keeps the text alive.
    unsafe {
        text.header().set_holders(others);
        if others > 0 {
            return 0;
        }
        drop(Str::from_raw(text.as_raw()));
    }
    Profile::Mono.text(text.piece())
}
