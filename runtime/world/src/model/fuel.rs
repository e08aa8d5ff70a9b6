//! The fuel that a script pays for the region's work, and how busy the region's scripts are.

use std::cell::Cell;

use serde::{Deserialize, Serialize};

/// Work is counted in steps, each about as long as reading a byte.
const STEPS_PER_FUEL: u64 = 64;

/// The fuel of chores that the virtual machine's price for any call covers.
const COVERED_BY_EVERY_CALL: u64 = 10;

/// A kind of work that the region does for a library call. Pricing it bounds the real time that a
/// frame can take.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    // These have fees, which add up.
    /// Reporting one happening.
    Happening,
    /// Offering an event to one script, or changing one prim.
    Recipient,
    /// Casting a ray, which takes as long as on the grid.
    Ray,
    /// Looking through this many inventory items, or bytes of linkset data.
    Search(usize),

    // These are chores, which cost only as much as they exceed the call's fees.
    /// Looking at this many prims, scripts, listens, objects, avatars or the like.
    Visits(usize),
    /// Reading, copying or computing this many values.
    Values(usize),
    /// Copying or comparing this many bytes.
    Text(usize),
    /// Escaping and printing this many bytes of a happening, which its observer does.
    Output(usize),
    /// Wording an error, which may then be dropped.
    Complaint,
    /// Making this many prims, items or scripts, or starting a script afresh.
    Making(usize),
}

/// Adds up the price of the library call in progress. Systems charge it whoever has called them,
/// and what they charge outside a call is paid by nobody.
///
/// A call pays its fees or for its chores, whichever is more. So an ordinary call has a plain
/// price, and only one that does far more than usual is slowed by it.
#[derive(Default)]
pub(crate) struct CallMeter {
    /// In fuel.
    fees: Cell<u64>,
    /// In steps.
    chores: Cell<u64>,
}

impl CallMeter {
    pub fn begin_call(&mut self) {
        *self = Self::default();
    }

    #[inline]
    pub fn charge(&self, work: Work) {
        let (account, count, price) = match work {
            Work::Happening => (&self.fees, 1, 100),
            Work::Recipient => (&self.fees, 1, 10),
            Work::Ray => (&self.fees, 1, 700),
            Work::Search(count) => (&self.fees, count / STEPS_PER_FUEL as usize, 1),
            Work::Text(bytes) => (&self.chores, bytes, 1),
            Work::Output(bytes) => (&self.chores, bytes, 4),
            Work::Visits(count) => (&self.chores, count, STEPS_PER_FUEL / 16),
            Work::Values(count) => (&self.chores, count, STEPS_PER_FUEL / 2),
            Work::Complaint => (&self.chores, 1, STEPS_PER_FUEL * 5),
            Work::Making(count) => (&self.chores, count, STEPS_PER_FUEL * 20),
        };
        // Outside a call nothing clears the accounts.
        account.update(|sum| sum.wrapping_add(count as u64 * price));
    }

    pub fn total(&self) -> u64 {
        let chores = self.chores.get() / STEPS_PER_FUEL;
        self.fees.get().max(chores.saturating_sub(COVERED_BY_EVERY_CALL))
    }
}

/// How many slices of fuel the scripts have used. The scheduler shrinks the slices when they have
/// used many. Any counts are valid, and they stay with their region.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Load {
    /// The count of the last frame, or what is left of a higher one before it.
    #[serde(rename = "last_frame")]
    pub recent: u32,
    this_frame: u32,
}

impl Load {
    /// Counts a script's turn, in which it has used `used` of its `slice`.
    ///
    /// A turn that stops short counts in proportion: of those that use a tenth of their slice, one
    /// in ten is counted. `turn` picks which, and goes up by one from script to script and from
    /// frame to frame.
    pub fn count_turn(&mut self, used: u32, slice: u32, turn: u64) {
        // Multiples of the golden ratio spread evenly between 0 and 1.
        const GOLDEN_RATIO: u32 = 0x9E37_79B9;
        let fraction = u64::from((turn as u32).wrapping_mul(GOLDEN_RATIO));
        let threshold = (fraction * u64::from(slice)) >> u32::BITS;
        self.this_frame = self.this_frame.saturating_add((u64::from(used) > threshold).into());
    }

    /// The most that `recent` can become while one script has all the turns, from this one on.
    pub fn ceiling_for_one(&self) -> u32 {
        self.recent.max(self.this_frame.saturating_add(1))
    }

    /// Moves on by some frames, in each of which one more script uses up its slice.
    pub fn pass_busy_frames(&mut self, frames: u64) {
        for _ in 0..frames {
            self.this_frame = self.this_frame.saturating_add(1);
            self.pass_frames(1);
            if self.recent == 1 {
                break;
            }
        }
    }

    /// Moves on by some frames. A high count fades by an eighth in each, so that scripts gain
    /// nothing by all resting in the same frames.
    pub fn pass_frames(&mut self, frames: u64) {
        for _ in 0..frames {
            let faded = self.recent - self.recent.div_ceil(8);
            self.recent = faded.max(std::mem::take(&mut self.this_frame));
            if self.recent == 0 {
                break;
            }
        }
    }
}
