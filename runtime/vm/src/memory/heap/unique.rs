//! Changing a text or a list in place, which is safe when nothing else can see it.

use std::marker::PhantomData;
use std::ops::Range;

use super::held::ListBody;
use super::{Heap, Held};
use crate::slot::Slot;
use crate::value::{Edit, ItemBuffer, List, Piece, Text};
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
        if !value.is_unique() {
            return None;
        }
        // SAFETY: `value` was the only borrow of the slot, and has ended.
        unsafe { Held::take(slot) }.map(|held| Self(held, PhantomData))
    }

    #[inline(always)]
    pub fn as_held(&self) -> &Held {
        &self.0
    }

    #[inline(always)]
    pub fn into_held(self) -> Held {
        self.0
    }
}

impl Unique<List> {
    #[inline(always)]
    pub fn grow(mut self) -> GrowingList {
        GrowingList { charged_length: self.body().items.len(), list: self }
    }

    /// Puts scalars in place of others of the same types, which leaves the list's price as it is.
    ///
    /// # Safety
    /// None of them is a text, which the list would have to become a holder of.
    #[inline(always)]
    pub unsafe fn overwrite_scalars<const N: usize>(&mut self, start: usize, scalars: [Item; N]) {
        let ListBody { header, items, .. } = self.body();
        let old = items[start..].first_chunk_mut().expect("the list has so many items");
        debug_assert!(
            scalars.iter().zip(&*old).all(|(a, b)| a.ty() == b.ty() && a.text().is_none())
        );
        std::mem::forget(std::mem::replace(old, scalars));
        header.appended.set(false);
    }

    #[inline(always)]
    fn body(&mut self) -> &mut ListBody {
        // SAFETY: this came from a list slot, and is the only pointer to the list.
        unsafe { self.0.0.cast().as_mut() }
    }
}

impl GrowingList {
    #[inline(always)]
    pub fn push(&mut self, item: Item) {
        self.items().push(item);
    }

    #[inline(always)]
    pub fn extend(&mut self, items: &[Item]) {
        self.items().extend_from_slice(items);
    }

    #[inline(always)]
    fn items(&mut self) -> &mut ItemBuffer {
        &mut self.list.body().items
    }
}

impl Heap {
    #[inline(always)]
    pub fn push_text(&mut self, head: Unique<Text>, tail: &[Piece<'_>]) -> Held {
        // SAFETY: a text's holders own one `Str` together, and this is the only holder.
        let mut text = unsafe { Str::from_raw(head.0.0) };
        let profile = self.meter.profile();
        let old_price = profile.text(text.piece());
        text.push(tail);
        // SAFETY: the hold that is returned is the only one. Growing may have moved the text to
        // a fresh header, which counts none.
        unsafe { text.header().set_holders(1) };
        self.meter.charge(profile.text(text.piece()) - old_price);
        Held(text.into_raw())
    }

    /// Gives a text another character as its whole content, as if that were a new text.
    #[inline(always)]
    pub fn set_character(&mut self, text: Unique<Text>, character: char) -> Held {
        // SAFETY: a text's holders own one `Str` together, and this is the only holder.
        let mut text = unsafe { Str::from_raw(text.0.0) };
        let profile = self.meter.profile();
        let old_price = profile.text(text.piece());
        // SAFETY: nothing else points to the text.
        unsafe { text.set_character(character) };
        self.meter.exchange(old_price, profile.text(text.piece()));
        Held(text.into_raw())
    }

    /// Charges for the items that a list has gained.
    #[inline]
    pub fn charge_growth(&mut self, GrowingList { mut list, charged_length }: GrowingList) -> Held {
        let ListBody { price, items, may_have_text, .. } = list.body();
        let profile = self.meter.profile();
        let growth = profile.list(items.len()) - profile.list(charged_length)
            + self.hold_items(&items[charged_length..], may_have_text);
        *price += growth;
        self.meter.charge(growth);
        list.0
    }

    /// Exchanges the list's items from `start` on with `others`, as an edit would.
    #[inline(always)]
    pub fn swap_items(&mut self, list: &mut Unique<List>, start: usize, others: &mut [Item]) {
        let ListBody { header, price, items, may_have_text } = list.body();
        let own = &mut items[start..][..others.len()];
        let added = self.hold_items(others, may_have_text);
        own.iter_mut().zip(&mut *others).for_each(|(own, other)| std::mem::swap(own, other));
        // SAFETY: the list has held these items, and has just given them up.
        let removed = unsafe { self.release_items(others) };
        *price = *price + added - removed;
        header.appended.set(false);
        self.meter.exchange(removed, added);
    }

    /// Takes some items out of a list, as an edit would. At least one must be left.
    #[inline(always)]
    pub fn remove_items(&mut self, list: &mut Unique<List>, gap: Range<usize>) {
        let ListBody { header, price, items, .. } = list.body();
        // SAFETY: the list has held these items, and they are removed from it next.
        let removed = unsafe { self.release_items(&items[gap.clone()]) };
        items.remove(gap);
        items.trim();
        *price -= removed;
        header.appended.set(false);
        self.meter.refund(removed);
    }

    /// Makes `edit` in place. `second` is the list that the edit takes its middle from.
    #[inline]
    pub fn edit(&mut self, mut list: Unique<List>, edit: Edit, second: &[Item]) -> Held {
        let (head, middle, tail) = (edit.head, &second[edit.middle], edit.tail);
        assert!(head.start <= head.end && tail.start <= tail.end, "an edit's range is inverted");
        let ListBody { header, price, items, may_have_text } = list.body();
        let profile = self.meter.profile();
        let mut added = self.hold_items(middle, may_have_text);
        let mut removed = profile.list(items.len());
        for gap in [0..head.start, head.end..tail.start, tail.end..items.len()] {
            if gap.is_empty() {
                continue;
            }
            // SAFETY: the list has held these items, and they are removed from it below. The
            // gaps do not overlap, since neither range between them is inverted.
            removed += unsafe { self.release_items(&items[gap]) };
        }
        if tail.end < items.len() {
            items.splice(tail.end..items.len(), &[]);
        }
        items.splice(head.end..tail.start, middle);
        if head.start > 0 {
            items.splice(0..head.start, &[]);
        }
        items.trim();
        added += profile.list(items.len());
        *price = *price + added - removed;
        header.appended.set(false);
        self.meter.exchange(removed, added);
        list.0
    }
}
