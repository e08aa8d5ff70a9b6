//! What a library function may spend: time, as fuel, and memory for its result.

use std::cell::Cell;

use crate::Item;

/// Bytes of text, or list items, that one unit of fuel pays for.
pub(crate) const STEPS_PER_FUEL: usize = 64;

/// Copying one list item costs as much time as copying this many bytes.
pub(crate) const BYTES_PER_ITEM: usize = 8;

/// What reaching the world costs, so that a loop round a library call cannot outrun the clock.
const HOST_CALL_FUEL: u64 = 10;

/// The text that a host may copy out of one call's lists, as a multiple of the longest string.
/// Items that share a text cost a script little, but each gets a copy of its own.
const MOST_COPIED: usize = 32;

/// The price of looking at so many bytes or items.
#[inline(always)]
pub(crate) fn fuel_for(steps: usize) -> u64 {
    (steps / STEPS_PER_FUEL) as u64
}

/// A result would not fit the script's memory; it carries the least size that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TooLarge(pub usize);

/// Lent to the library functions whose work or result can outgrow their arguments' charge.
///
/// Every result is charged, in memory and in fuel, after the function returns, and no call costs
/// less than reading its `&str` arguments. The allowance covers the rest: searching, and results
/// that must be refused before they are built.
pub(crate) struct Allowance {
    largest_text: usize,
    fuel: Cell<u64>,
}

impl Allowance {
    /// `largest_text` is a length in UTF-8 bytes past which no string can fit.
    pub fn new(largest_text: usize) -> Self {
        Self { largest_text, fuel: Cell::new(0) }
    }

    /// Pays for looking at `steps` bytes or items.
    #[inline]
    pub fn spend(&self, steps: usize) {
        self.spend_fuel(fuel_for(steps));
    }

    #[inline]
    pub fn spend_fuel(&self, units: u64) {
        self.fuel.update(|fuel| fuel + units);
    }

    /// Raises what the call has spent so far to the price of `steps`, if it is less.
    #[inline]
    pub fn spend_at_least(&self, steps: usize) {
        self.fuel.update(|fuel| fuel.max(fuel_for(steps)));
    }

    /// Pays for the text in a list that goes to the host or comes from it, and gives its length.
    /// A short text is covered by the price of its item.
    pub fn spend_on_text_in(&self, items: &[Item]) -> usize {
        let lengths = items.iter().filter_map(Item::text).map(|text| text.len());
        lengths.inspect(|&length| self.spend(length)).fold(0, usize::saturating_add)
    }

    #[inline]
    pub fn spend_host_call(&self) {
        self.spend_fuel(HOST_CALL_FUEL);
    }

    /// Refuses text of `bytes` bytes, in one string or spread over a list, that cannot fit.
    #[inline]
    pub fn allow_text(&self, bytes: usize) -> Result<(), TooLarge> {
        if bytes > self.largest_text { Err(TooLarge(bytes)) } else { Ok(()) }
    }

    /// Refuses to have `bytes` of text copied out of lists, if that is too much.
    pub fn allow_copy(&self, bytes: usize) -> Result<(), TooLarge> {
        self.allow_text(bytes / MOST_COPIED).map_err(|_| TooLarge(bytes))
    }

    /// The fuel spent since the last call.
    #[inline]
    pub fn take_fuel(&self) -> u64 {
        self.fuel.take()
    }
}
