//! Counts of what the region has made, and what it remembers of scripts that have gone. None of it
//! crosses.

use std::collections::BTreeMap;

use lslvm_compiler::MonoBasis;
use lslvm_vm::stored::require;
use lslvm_vm::{Breakdown, Ledger, MemoryUsage, Profile};
use serde::{Deserialize, Serialize};

use super::happening::Origin;
use super::key::Key;
use super::throttle::{Admission, Rate, Throttle};
use super::time::WorldTime;
use super::validation::Verdict;

/// No script holds this many bytes, and sums of figures below it cannot overflow.
const IMPOSSIBLE_BYTES: u64 = 1 << 42;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Census {
    /// How many items all the prims hold. It is counted again on loading.
    #[serde(skip)]
    pub items: usize,
    objects_made: u64,
    scripts_made: u32,
    /// Whether the last request for room was refused.
    pub full: bool,
    /// The last reports of scripts that have been deleted.
    pub departed: Vec<MemoryReport>,
    /// The throttle on rezzing, for each family of objects that has rezzed lately.
    rezzes: BTreeMap<Key, Throttle>,
    /// When the idle ones of those are next dropped.
    #[serde(skip)]
    next_pruning: WorldTime,
}

impl Census {
    pub fn next_object_serial(&mut self) -> u64 {
        self.objects_made = self.objects_made.wrapping_add(1);
        self.objects_made
    }

    pub fn next_script_serial(&mut self) -> u32 {
        let serial = self.scripts_made;
        self.scripts_made = serial.wrapping_add(1);
        serial
    }

    /// Counts a family's attempt to rez. Every call must give the same rate.
    pub fn attempt_rez(&mut self, family: Key, rate: Rate, now: WorldTime) -> Admission {
        // Pruning once in each stretch visits a throttle at most twice for each of its attempts.
        if now >= self.next_pruning {
            self.rezzes.retain(|_, throttle| !throttle.is_idle(rate, now));
            self.next_pruning = now.after(rate.stretch());
        }
        self.rezzes.entry(family).or_default().attempt(rate, now)
    }

    pub fn validate(&self) -> Verdict {
        let Self {
            departed,
            items: _,
            objects_made: _,
            scripts_made: _,
            full: _,
            rezzes: _,
            next_pruning: _,
        } = self;
        require(departed.iter().all(MemoryReport::is_valid), "a report of memory is impossible")
    }
}

/// How much memory one script uses, and has used at most.
#[derive(Clone, Serialize, Deserialize)]
pub struct MemoryReport {
    pub origin: Origin,
    /// Orders scripts by their region's place, and then by age.
    pub serial: u64,
    pub profile: Profile,
    pub usage: MemoryUsage,
    pub peak: Breakdown,
    #[serde(skip)]
    pub ledger: Option<Box<Ledger>>,
    /// The least and the most that the peak may be in Second Life, under Mono.
    #[serde(default)]
    pub(crate) range: Option<[u64; 2]>,
}

impl MemoryReport {
    /// A file that states no range holds scripts whose prices were fitted.
    pub fn range(&self) -> Option<[u64; 2]> {
        self.range.or(self.profile.range(MonoBasis::Fitted, self.usage.peak, self.usage.code))
    }

    fn is_valid(&self) -> bool {
        let Self { usage, peak, origin: _, serial: _, profile: _, ledger: _, range: _ } = self;
        let figures =
            [usage.code, usage.stack, usage.heap, usage.peak, peak.code, peak.stack, peak.heap];
        figures.into_iter().all(|bytes| bytes < IMPOSSIBLE_BYTES)
    }
}
