//! Slices of fuel that a script may go on to without stopping.

use crate::Host;

/// Slices that a script may take, one by one, when its fuel runs out. Taking one is the same as
/// stopping and being run again on that much fuel, and costs a few instructions.
///
/// They last until the script first uses its host, since that may give others something to do.
#[derive(Clone, Copy, Default)]
pub struct SpareSlices {
    /// The fuel in each.
    pub(crate) size: i64,
    pub(crate) left: u64,
    /// Those that are left, and those that have been taken without the host's knowledge.
    granted: u64,
    /// The fuel in those that the host has been told of.
    reported_fuel: u64,
}

impl SpareSlices {
    pub fn new(count: u16, size: u32) -> Self {
        Self { size: size.into(), left: count.into(), granted: count.into(), reported_fuel: 0 }
    }

    /// Adds one to `fuel`; `false` if none is left.
    #[inline(always)]
    pub(crate) fn take(&mut self, fuel: &mut i64) -> bool {
        let Some(left) = self.left.checked_sub(1) else { return false };
        self.left = left;
        *fuel += self.size;
        true
    }

    /// Gives up those that are left.
    pub(crate) fn withdraw(&mut self) {
        self.granted -= std::mem::take(&mut self.left);
    }

    /// Gives up those that are left, and tells the host how many have been taken.
    #[inline(always)]
    pub(crate) fn settle(&mut self, host: &mut dyn Host) {
        if self.granted > 0 {
            self.report(host);
        }
    }

    /// The fuel in all that were taken before they were settled.
    pub(crate) fn fuel_taken(&self) -> u64 {
        self.reported_fuel
    }

    #[cold]
    fn report(&mut self, host: &mut dyn Host) {
        self.withdraw();
        let taken = std::mem::take(&mut self.granted);
        if taken > 0 {
            self.reported_fuel = taken * self.size as u64;
            host.pass_slices(taken);
        }
    }
}
