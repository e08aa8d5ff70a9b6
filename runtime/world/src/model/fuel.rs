//! The fuel that a script pays for the region's work, and how busy the region's scripts are.

use serde::{Deserialize, Serialize};

/// A kind of work that the region does for a library call. Pricing it bounds the real time that a
/// frame can take.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    /// Reporting one happening.
    Happening,
    /// Offering an event to one script, or changing one prim.
    Recipient,
    /// Looking through this many inventory items, or bytes of linkset data.
    Search(usize),
}

impl Work {
    fn price(self) -> u64 {
        match self {
            Work::Happening => 100,
            Work::Recipient => 10,
            Work::Search(count) => (count / 64) as u64,
        }
    }
}

/// Adds up the price of the library call in progress. Systems charge it whoever has called them,
/// and what they charge outside a call is paid by nobody.
#[derive(Default)]
pub(crate) struct CallMeter {
    fuel: u64,
}

impl CallMeter {
    pub fn begin_call(&mut self) {
        self.fuel = 0;
    }

    pub fn charge(&mut self, work: Work) {
        self.fuel += work.price();
    }

    pub fn total(&self) -> u64 {
        self.fuel
    }
}

/// How many scripts have used up their slice of fuel. The scheduler shrinks the slices when many
/// have. Any counts are valid, and they stay with their region.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Load {
    pub last_frame: u32,
    pub this_frame: u32,
}
