//! A slot's hold on a text or a list.

use std::ptr::{self, NonNull};

use crate::slot::Slot;
use crate::value::{Header, ItemBuffer, Origin, Shape};
use crate::{Item, Profile, Str};

#[repr(C)]
pub(crate) struct ListBody {
    pub header: Header,
    /// What the list is charged, apart from shared text.
    pub price: u64,
    pub items: ItemBuffer,
    /// It stays set when the last text has gone.
    pub may_have_text: bool,
}

impl ListBody {
    /// Whether it is known to hold only integers and floats. Those are copied as bytes, and all
    /// have one price, which is below that of any other scalar.
    #[inline(always)]
    pub fn is_numbers(&self, profile: Profile) -> bool {
        !self.may_have_text && self.price == profile.list_of_numbers(self.items.len())
    }

    /// LSO: the hole that repeated appending leaves beside it.
    #[inline(always)]
    pub fn hole(&self) -> u64 {
        2 * self.items.len() as u64
    }
}

/// One hold on a value, which keeps it alive. It must end in a slot or in
/// [`Heap::release`](super::Heap::release).
///
/// A reference slot has the layout of an `Option<Held>`.
#[must_use]
#[repr(transparent)]
pub(crate) struct Held(pub(super) NonNull<Header>);

impl Held {
    /// Takes a slot's hold, and leaves the slot empty.
    ///
    /// # Safety
    /// `slot` is a valid reference slot, and nothing borrows it.
    #[inline]
    pub unsafe fn take(slot: *mut Slot) -> Option<Self> {
        // SAFETY: a valid reference slot owns one hold or none, and gives it up by being emptied.
        unsafe { slot.replace(Slot::EMPTY).reference.map(Self) }
    }

    /// Borrows a slot's hold.
    ///
    /// # Safety
    /// `slot` is a valid reference slot, and is not written during `'a`.
    #[inline]
    pub unsafe fn peek<'a>(slot: *const Slot) -> Option<&'a Self> {
        // SAFETY: a reference slot has the layout of an `Option<Held>`, and this one stays as it
        // is.
        unsafe { (*slot.cast::<Option<Self>>()).as_ref() }
    }

    /// Borrows the items of the list in a slot.
    ///
    /// # Safety
    /// `slot` is a valid list slot, and is not written during `'a`.
    #[inline]
    pub unsafe fn items_in<'a>(slot: *const Slot) -> &'a [Item] {
        // SAFETY: the slot's hold keeps a `ListBody` alive. A list is edited only through its sole
        // hold, which would have to be taken out of this slot first.
        unsafe { (*slot).reference.map_or(&[], |list| &list.cast::<ListBody>().as_ref().items[..]) }
    }

    /// Whether nothing else points to the value.
    #[inline(always)]
    pub fn is_unique(&self) -> bool {
        self.header().holders() == 1 && !self.text().is_some_and(Str::is_shared)
    }

    /// Another hold on the same value.
    #[inline]
    pub fn share(&self) -> Self {
        // SAFETY: the hold that is returned is the one that is counted.
        unsafe { self.header().set_holders(self.header().holders() + 1) };
        Self(self.0)
    }

    #[inline]
    pub fn into_slot(self) -> Slot {
        let mut slot = Slot::EMPTY;
        slot.reference = Some(self.0);
        slot
    }

    #[inline]
    pub fn header(&self) -> &Header {
        // SAFETY: a hold keeps the value alive.
        unsafe { self.0.as_ref() }
    }

    /// `None` for a list.
    #[inline]
    pub fn text(&self) -> Option<&Str> {
        // SAFETY: the shape says that this points to a text, so it has the layout of a `Str`.
        (self.header().shape == Shape::Text).then(|| unsafe { &*ptr::from_ref(self).cast() })
    }

    /// Empty for a text.
    pub fn items(&self) -> &[Item] {
        self.list().map_or(&[], |list| &list.items[..])
    }

    #[inline]
    pub fn list(&self) -> Option<&ListBody> {
        // SAFETY: the shape says that this points to a `ListBody`.
        (self.header().shape == Shape::List).then(|| unsafe { self.0.cast().as_ref() })
    }

    /// Records which line made the value, unless it is shared and so is not new.
    pub fn set_origin(&self, origin: Origin) {
        if self.header().holders() == 1 {
            self.header().origin.set(origin);
        }
    }
}
