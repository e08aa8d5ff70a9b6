//! Text and lists as slots hold them, and the charges that follow from holding them.
//!
//! A value is charged once, from its first holder to its last. Holders are slots and, under Mono,
//! the lists that contain a text. Together a text's holders own one [`Str`].
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use lslvm_compiler::ir::SiteId;
use lslvm_compiler::{Type, Value};
use rustc_hash::FxHashSet;

use super::{Collision, Meter, Profile};
use crate::library::lists::Edit;
use crate::slot::{Scalar, Slot};
use crate::value::{Header, Shape, blocks};
use crate::{Item, Str};

/// Stands for the line that made a value, in a script that surveys itself; otherwise 0.
pub(crate) type Origin = u16;

#[repr(C)]
struct List {
    header: Header,
    /// What the list is charged, apart from shared text.
    price: u64,
    items: Vec<Item>,
}

/// One hold on a value. It must end in a slot or in [`Heap::release`].
#[must_use]
pub(crate) struct Held(NonNull<Header>);

impl Held {
    /// Takes a slot's hold, and leaves the slot empty.
    ///
    /// # Safety
    /// `slot` is a writable slot of a reference type.
    #[inline]
    pub unsafe fn take(slot: *mut Slot) -> Option<Self> {
        // SAFETY: as the caller promises.
        unsafe { slot.replace(Slot::EMPTY).reference.map(Self) }
    }

    /// Another hold on a slot's value.
    ///
    /// # Safety
    /// `slot` is a slot of a reference type.
    #[inline]
    pub unsafe fn share(slot: *const Slot) -> Option<Self> {
        // SAFETY: as the caller promises.
        let held = Self(unsafe { (*slot).reference }?);
        held.header().holders.update(|holders| holders + 1);
        Some(held)
    }

    /// Takes a slot's hold if nothing else can see the value, which may then be changed.
    ///
    /// # Safety
    /// As for [`Held::take`].
    #[inline]
    pub unsafe fn take_unique(slot: *mut Slot) -> Option<Self> {
        // SAFETY: as the caller promises.
        let value = Self(unsafe { (*slot).reference }?);
        let unique =
            value.header().holders.get() == 1 && value.text().is_none_or(|t| !t.is_shared());
        // SAFETY: likewise.
        if unique { unsafe { Self::take(slot) } } else { None }
    }

    /// The items of the list in a slot.
    ///
    /// # Safety
    /// `slot` is a list slot, and keeps its value for `'a`.
    #[inline]
    pub unsafe fn items_in<'a>(slot: *const Slot) -> &'a [Item] {
        // SAFETY: as the caller promises.
        unsafe { (*slot).reference.map_or(&[], |list| &list.cast::<List>().as_ref().items) }
    }

    /// # Safety
    /// This is a list from [`Held::take_unique`]. Items may only be added, and must then be
    /// charged with [`Heap::charge_new_items`].
    #[inline]
    pub unsafe fn items_mut(&mut self) -> &mut Vec<Item> {
        // SAFETY: nothing else can see the list.
        unsafe { &mut self.0.cast::<List>().as_mut().items }
    }

    #[inline]
    pub fn into_slot(self) -> Slot {
        let mut slot = Slot::EMPTY;
        slot.reference = Some(self.0);
        slot
    }

    /// Records that `+` made the value.
    #[inline]
    pub fn appended(self) -> Self {
        self.header().appended.set(true);
        self
    }

    /// The text or the list in a slot, without a hold of its own.
    ///
    /// # Safety
    /// `slot` is a slot of a reference type, and keeps its value while the result is used.
    pub unsafe fn peek(slot: *const Slot) -> Option<Self> {
        // SAFETY: as the caller promises.
        unsafe { (*slot).reference.map(Self) }
    }

    #[inline]
    pub fn header(&self) -> &Header {
        // SAFETY: a hold keeps the value alive.
        unsafe { self.0.as_ref() }
    }

    #[inline]
    fn text(&self) -> Option<ManuallyDrop<Str>> {
        // SAFETY: the shape says that this is text, and the holders' `Str` is not dropped.
        (self.header().shape == Shape::Text)
            .then(|| ManuallyDrop::new(unsafe { Str::from_raw(self.0) }))
    }

    #[inline]
    fn list(&self) -> Option<&List> {
        // SAFETY: the shape says that this is a list.
        (self.header().shape == Shape::List).then(|| unsafe { self.0.cast().as_ref() })
    }
}

pub(crate) struct Heap {
    pub meter: Meter,
}

impl Heap {
    /// Holds a result or a literal. LSO makes a copy of each, so there it is never shared.
    #[inline(always)]
    pub fn hold_text(&mut self, text: Str) -> Held {
        let copies = self.meter.profile() == Profile::Lso && text.header().holders.get() > 0;
        self.add_holder(if copies { text.part(0..text.len()) } else { text })
    }

    #[inline]
    pub fn hold_list(&mut self, items: Vec<Item>) -> Held {
        let price = self.meter.profile().list(items.len()) + self.hold_items(&items);
        self.meter.charge(price);
        let header = Header::new(Shape::List);
        header.holders.set(1);
        let block = blocks::allocate(blocks::SMALL).cast();
        const { assert!(size_of::<List>() <= blocks::SMALL.size()) };
        // SAFETY: the block is new, and large enough.
        unsafe { block.write(List { header, price, items }) };
        Held(block.cast())
    }

    /// Writes a value from outside the script, charged but not tested, over whatever is there.
    ///
    /// # Safety
    /// `slot` starts as many writable slots as the value is wide.
    pub unsafe fn put(&mut self, slot: *mut Slot, value: &Value) {
        // SAFETY: as the caller promises.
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
    /// `slot` starts the slots of a value of type `ty`.
    pub unsafe fn get(slot: *const Slot, ty: Type) -> Value {
        // SAFETY: as the caller promises. The text is only looked at, so it takes no hold.
        unsafe {
            let text = || (*slot).reference.and_then(|raw| Held(raw).text());
            let text = || text().map_or(String::new(), |text| text.as_str().into());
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

    /// # Safety
    /// `text` is a text from [`Held::take_unique`], and `tail` is another.
    #[inline(always)]
    pub unsafe fn push_text(&mut self, text: Held, tail: &Str) -> Held {
        // SAFETY: the only hold owns the only `Str`.
        let mut text = unsafe { Str::from_raw(text.0) };
        let profile = self.meter.profile();
        let old_price = profile.text(&text);
        text.push(tail);
        // Growing may have moved the text to a fresh header.
        text.header().holders.set(1);
        self.meter.charge(profile.text(&text) - old_price);
        Held(text.into_raw())
    }

    /// Charges for the items that a list has gained since it had `old_length`.
    ///
    /// # Safety
    /// `held` is a list from [`Held::take_unique`].
    #[inline]
    pub unsafe fn charge_new_items(&mut self, held: &mut Held, old_length: usize) {
        // SAFETY: nothing else can see the list.
        let list = unsafe { held.0.cast::<List>().as_mut() };
        let profile = self.meter.profile();
        let growth = profile.list(list.items.len()) - profile.list(old_length)
            + self.hold_items(&list.items[old_length..]);
        list.price += growth;
        self.meter.charge(growth);
    }

    /// # Safety
    /// `held` is a list from [`Held::take_unique`], and the edit's items are not its own.
    pub unsafe fn edit(&mut self, held: &mut Held, Edit { head, middle, tail }: Edit<'_>) {
        // SAFETY: nothing else can see the list.
        let List { header, price, items } = unsafe { held.0.cast::<List>().as_mut() };
        let profile = self.meter.profile();
        let mut added = self.hold_items(middle);
        let mut removed = profile.list(items.len());
        for gap in [0..head.start, head.end..tail.start, tail.end..items.len()] {
            removed += items[gap.clone()].iter().map(|item| profile.item(item)).sum::<u64>();
            self.release_items(&items[gap]);
        }
        items.truncate(tail.end);
        match &mut items[head.end..tail.start] {
            gap if gap.len() == middle.len() => gap.clone_from_slice(middle),
            _ => drop(items.splice(head.end..tail.start, middle.iter().cloned())),
        }
        items.drain(..head.start);
        // Room that is not charged for must not pile up.
        if items.capacity() > 4 * items.len() {
            items.shrink_to_fit();
        }
        added += profile.list(items.len());
        *price = *price + added - removed;
        header.appended.set(false);
        self.meter.charge(added);
        self.meter.refund(removed);
    }

    #[inline(always)]
    pub fn release(&mut self, held: Held) {
        held.header().holders.update(|holders| holders - 1);
        if held.header().holders.get() == 0 {
            self.free(held);
        }
    }

    /// Puts a hold in a slot, and lets go of what was there.
    ///
    /// # Safety
    /// `slot` is a writable slot of the value's type.
    #[inline]
    pub unsafe fn replace(&mut self, slot: *mut Slot, value: Option<Held>) {
        // SAFETY: as the caller promises.
        let old = unsafe { slot.replace(value.map_or(Slot::EMPTY, Held::into_slot)).reference };
        if let Some(old) = old {
            self.release(Held(old));
        }
    }

    /// Empties slots of reference types.
    ///
    /// # Safety
    /// `first` starts `count` such slots, all writable.
    #[inline]
    pub unsafe fn clear(&mut self, first: *mut Slot, count: usize) {
        for index in 0..count {
            // SAFETY: as the caller promises.
            unsafe { self.replace(first.add(index), None) }
        }
    }

    /// LSO: the hole that repeated appending leaves beside the value in `slot`. The old copy is
    /// in use while the new one is made, so the hole is too small unless `new_price` is lower.
    ///
    /// # Safety
    /// `slot` is a slot of a reference type.
    #[inline]
    pub unsafe fn slack(&self, slot: *const Slot, new_price: u64) -> u64 {
        // SAFETY: as the caller promises.
        unsafe { (*slot).reference }.map_or(0, |value| self.slack_of(&Held(value), new_price))
    }

    #[inline]
    pub fn slack_of(&self, value: &Held, new_price: u64) -> u64 {
        if !value.header().appended.get() || self.price(value) > new_price {
            return 0;
        }
        value.list().map_or(self.price(value), |list| 2 * list.items.len() as u64)
    }

    #[inline]
    pub fn price(&self, held: &Held) -> u64 {
        match held.text() {
            Some(text) => self.meter.profile().text(&text),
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
                self.meter.allow(self.price(value), growth, stack, site)
            }
        };
        verdict.map_err(|collision| Collision { allocation: self.price(value), ..collision })
    }

    /// Gives a value its origin, unless it is shared and so is not new.
    ///
    /// # Safety
    /// `slot` is a slot of a reference type.
    pub unsafe fn mark(slot: *const Slot, origin: Origin) {
        // SAFETY: as the caller promises.
        let Some(value) = unsafe { (*slot).reference }.map(Held) else { return };
        if value.header().holders.get() == 1 {
            value.header().origin.set(origin);
        }
    }

    /// Tells `count` the origin and the price of what a slot holds, but for what has been `seen`.
    /// Gives its length.
    ///
    /// # Safety
    /// `slot` is a slot of a reference type.
    pub unsafe fn visit(
        &self,
        slot: *const Slot,
        seen: &mut FxHashSet<NonNull<Header>>,
        mut count: impl FnMut(Origin, u64),
    ) -> usize {
        // SAFETY: as the caller promises.
        let value = unsafe { (*slot).reference }.filter(|&raw| seen.insert(raw));
        let Some(value) = value.map(Held) else { return 0 };
        let origin = value.header().origin.get();
        count(origin, self.price(&value));
        let Some(list) = value.list() else { return value.text().map_or(0, |it| it.char_count()) };
        if self.meter.profile() == Profile::Mono {
            for text in
                list.items.iter().filter_map(Item::text).filter(|it| seen.insert(it.as_raw()))
            {
                let own = Some(text.header().origin.get()).filter(|&own| own != 0);
                count(own.unwrap_or(origin), Profile::Mono.text(text));
            }
        }
        list.items.len()
    }

    #[inline(always)]
    pub fn add_holder(&mut self, text: Str) -> Held {
        let header = text.header();
        header.holders.update(|holders| holders + 1);
        if header.holders.get() > 1 {
            return Held(text.as_raw());
        }
        header.appended.set(false);
        self.meter.charge(self.meter.profile().text(&text));
        Held(text.into_raw())
    }

    /// The price of `items`; under Mono their list also becomes a holder of each text.
    #[inline]
    fn hold_items(&mut self, items: &[Item]) -> u64 {
        let profile = self.meter.profile();
        if profile == Profile::Mono {
            // `free` finds these holds again through the items.
            items.iter().filter_map(Item::text).for_each(|text| _ = self.add_holder(text.clone()));
        }
        items.iter().map(|item| profile.item(item)).sum()
    }

    #[inline]
    fn release_items(&mut self, items: &[Item]) {
        if self.meter.profile() == Profile::Mono {
            items.iter().filter_map(Item::text).for_each(|text| self.release(Held(text.as_raw())));
        }
    }

    fn free(&mut self, last: Held) {
        let Some(text) = last.text() else { return self.free_list(last) };
        self.meter.refund(self.meter.profile().text(&text));
        drop(ManuallyDrop::into_inner(text));
    }

    #[inline(never)]
    fn free_list(&mut self, last: Held) {
        // SAFETY: `hold_list` has put the list in a small block, and this was its last hold.
        let list = unsafe {
            let list = last.0.cast::<List>().read();
            blocks::free(last.0.cast(), blocks::SMALL);
            list
        };
        self.meter.refund(list.price);
        self.release_items(&list.items);
    }
}
