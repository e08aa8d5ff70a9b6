//! The values that Mono's count of memory passes over.
#![allow(unsafe_code)]

use super::{Heap, Held, Profile};
use crate::Item;
use crate::backend::Context;
use crate::slot::Slot;

/// The length of a UUID. Only so much of a key is free, which bounds real memory.
const FREE_KEY_UNITS: usize = 36;

/// Second Life sees a function's variables only once it has suspended the script, which making
/// more than this many bytes is taken to lead to.
pub(super) const MOST_UNSEEN_BYTES: u64 = 512;

impl Context {
    /// The part of the heap that is the text of key globals. What several share counts once.
    pub(crate) fn key_text_bytes(&self) -> u64 {
        let slots = self.program.free_key_slots().iter();
        // SAFETY: each is a global's own text slot, and the script cannot run while `self` is borrowed.
        let held = slots.filter_map(|&slot| unsafe { Held::peek(self.globals().add(slot)) });
        let most = Profile::Mono.text_of(FREE_KEY_UNITS, FREE_KEY_UNITS);
        let (mut alone, mut shared) = (0, Vec::new());
        for key in held {
            let price = self.heap.price(key).min(most);
            match key.header().holders() {
                1 => alone += price,
                _ => shared.push((std::ptr::from_ref(key.header()), price)),
            }
        }
        shared.sort_unstable();
        shared.dedup();
        alone + shared.iter().map(|&(_, price)| price).sum::<u64>()
    }

    pub(crate) fn count_keys(&mut self) {
        let bytes = self.key_text_bytes();
        self.heap.meter.set_key_text(bytes);
    }
}

impl Heap {
    /// What only these slots of the running function hold, if that is too little to be seen.
    ///
    /// # Safety
    /// `first` starts `count` valid reference slots, which are not written meanwhile.
    pub unsafe fn unseen_in(&self, first: *const Slot, count: usize) -> u64 {
        // SAFETY: each is one of those slots.
        let values = (0..count).filter_map(|index| unsafe { Held::peek(first.add(index)) });
        let mut bytes = 0;
        for value in values.filter(|value| value.header().holders() == 1) {
            bytes += self.price(value);
            if bytes > MOST_UNSEEN_BYTES {
                return 0;
            }
            let texts = value.items().iter().filter_map(Item::text);
            let own = texts.filter(|text| text.header().holders() == 1);
            bytes += own.map(|text| Profile::Mono.text(text.piece())).sum::<u64>();
        }
        if bytes > MOST_UNSEEN_BYTES { 0 } else { bytes }
    }
}
