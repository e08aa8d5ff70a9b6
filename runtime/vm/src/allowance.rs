//! What a library function may spend: time, as fuel, and memory for its result.

use std::cell::Cell;

/// Bytes of text, or list items, that one unit of fuel pays for.
const STEPS_PER_FUEL: usize = 64;

/// Copying one list item costs as much time as copying this many bytes.
pub(crate) const BYTES_PER_ITEM: usize = 8;

/// What reaching the world costs, so that a loop round a library call cannot outrun the clock.
const HOST_CALL_FUEL: u64 = 10;

/// A result would not fit the script's memory; it carries the least size that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TooLarge(pub usize);

/// Lent to the library functions whose work or result can outgrow their arguments' charge.
///
/// Every result is charged, in memory and in fuel, after the function returns. The allowance covers
/// the rest: searching, and results that must be refused before they are built.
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
        self.spend_fuel((steps / STEPS_PER_FUEL) as u64);
    }

    #[inline]
    pub fn spend_fuel(&self, units: u64) {
        self.fuel.update(|fuel| fuel + units);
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

    /// The fuel spent since the last call.
    #[inline]
    pub fn take_fuel(&self) -> u64 {
        self.fuel.take()
    }
}
