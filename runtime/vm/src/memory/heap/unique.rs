//! Changing a text or a list in place, which is safe when nothing else can see it.

use std::marker::PhantomData;

use super::held::ListBody;
use super::{Heap, Held};
use crate::slot::Slot;
use crate::value::{Edit, List, Text};
use crate::{Item, Str};

/// The only hold on a value, out of its slot. `Kind` is [`Text`] or [`List`].
pub(crate) struct Unique<Kind>(Held, PhantomData<Kind>);

/// A list that may have gained items. Only [`Heap::charge_growth`] gives its hold back, so it
/// cannot be freed while it has items that it is not yet a holder of.
pub(crate) struct GrowingList {
    list: Unique<List>,
    charged_length: usize,
}

impl<Kind> Unique<Kind> {
    /// Takes a slot's hold, if nothing else points to the value.
    ///
    /// # Safety
    /// `slot` is a valid slot of this kind, and nothing borrows it or its value.
    #[inline(always)]
    pub unsafe fn take(slot: *mut Slot) -> Option<Self> {
        // SAFETY: the slot is not written until the last use of `value`.
        let value = unsafe { Held::peek(slot) }?;
        if value.header().holders() > 1 || value.text().is_some_and(Str::is_shared) {
            return None;
        }
        // SAFETY: `value` was the only borrow of the slot, and has ended.
        unsafe { Held::take(slot) }.map(|held| Self(held, PhantomData))
    }

    #[inline(always)]
    pub fn as_held(&self) -> &Held {
        &self.0
    }
}

impl Unique<List> {
    #[inline(always)]
    pub fn grow(mut self) -> GrowingList {
        GrowingList { charged_length: self.body().items.len(), list: self }
    }

    #[inline(always)]
    fn body(&mut self) -> &mut ListBody {
        // SAFETY: this came from a list slot, and is the only pointer to the list.
        unsafe { self.0.0.cast().as_mut() }
    }
}

impl GrowingList {
    #[inline(always)]
    pub fn extend(&mut self, items: impl Iterator<Item = Item>) {
        self.list.body().items.extend(items);
    }
}

impl Heap {
    #[inline(always)]
    pub fn push_text(&mut self, head: Unique<Text>, tail: &Str) -> Held {
        // SAFETY: a text's holders own one `Str` together, and this is the only holder.
        let mut text = unsafe { Str::from_raw(head.0.0) };
        let profile = self.meter.profile();
        let old_price = profile.text(&text);
        text.push(tail);
        // SAFETY: the hold that is returned is the only one. Growing may have moved the text to
        // a fresh header, which counts none.
        unsafe { text.header().set_holders(1) };
        self.meter.charge(profile.text(&text) - old_price);
        Held(text.into_raw())
    }

    /// Charges for the items that a list has gained.
    #[inline]
    pub fn charge_growth(&mut self, GrowingList { mut list, charged_length }: GrowingList) -> Held {
        let ListBody { price, items, .. } = list.body();
        let profile = self.meter.profile();
        let growth = profile.list(items.len()) - profile.list(charged_length)
            + self.hold_items(&items[charged_length..]);
        *price += growth;
        self.meter.charge(growth);
        list.0
    }

    /// Makes `edit` in place. `second` is the list that the edit takes its middle from.
    pub fn edit(&mut self, mut list: Unique<List>, edit: Edit, second: &[Item]) -> Held {
        let (head, middle, tail) = (edit.head, &second[edit.middle], edit.tail);
        assert!(head.start <= head.end && tail.start <= tail.end, "an edit's range is inverted");
        let ListBody { header, price, items } = list.body();
        let profile = self.meter.profile();
        let mut added = self.hold_items(middle);
        let mut removed = profile.list(items.len());
        for gap in [0..head.start, head.end..tail.start, tail.end..items.len()] {
            removed += items[gap.clone()].iter().map(|item| profile.item(item)).sum::<u64>();
            // SAFETY: the list has held these items, and they are removed from it below. The
            // gaps do not overlap, since neither range between them is inverted.
            unsafe { self.release_items(&items[gap]) };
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
        list.0
    }
}
