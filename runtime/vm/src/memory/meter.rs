//! One script's account: what it uses, its high-water marks, and when it has collided.
//!
//! LSO tests its limit at every allocation and call, against a heap top that never falls. Mono
//! counts only what is reachable, and only where no temporaries are alive.

use std::mem::offset_of;

use lslvm_compiler::ir::SiteId;
use lslvm_compiler::{Footprint, lso_heap};
use serde::{Deserialize, Serialize};

use super::Profile;
use super::unseen::MOST_UNSEEN_BYTES;

/// The highest limit, since scripts read theirs as an integer.
pub const MAX_LIMIT: u32 = i32::MAX as u32;

/// How far past its limit a Mono script may go between two tests. This bounds real memory.
const MONO_OVERDRAFT_FACTOR: u64 = 4;

/// How far a Mono script's stack may take it past a limit that it has lowered. Second Life looks
/// at the stack only when it suspends a script. This is fitted.
const LATE_STACK_BYTES: u64 = 10_000;

/// A script's use of memory, in bytes as its profile charges them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryUsage {
    pub code: u64,
    pub stack: u64,
    /// The values alive now.
    pub heap: u64,
    /// The highest total that was tested and fitted.
    pub peak: u64,
    pub limit: u32,
}

/// What a script is charged at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Breakdown {
    pub code: u64,
    pub stack: u64,
    pub heap: u64,
}

impl Breakdown {
    pub fn total(&self) -> u64 {
        self.code + self.stack + self.heap
    }
}

/// The account of a script at the moment that it passed its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Collision {
    pub needed: Breakdown,
    pub limit: u32,
    /// The size of the value that did not fit; 0 if it was a call that did not.
    pub allocation: u64,
}

pub(crate) struct Meter {
    /// The most stack that sets no new peak and passes no limit. A back end compares with this as
    /// it enters a function, and stops for [`Meter::test`] only when it is exceeded.
    pub stack_room: i64,
    /// What `stack_room` would be with no value alive.
    bare_room: i64,
    /// How much of `live` takes nothing from `stack_room`. Under LSO that is all of it, since the
    /// heap top is counted instead. With these two, charging for a value takes no branch.
    uncounted: u64,
    /// How far the limit is above the peak.
    room_past_peak: i64,
    /// Mono: the most of `live` at which [`Meter::test_settled`] has nothing to record, given room
    /// for the stack. It may be too low, but never too high.
    settled_live: i64,
    profile: Profile,
    limit: u32,
    /// What `llSetMemoryLimit` may raise the limit back to.
    granted_limit: u32,
    code: u64,
    /// The price of the values alive now.
    live: u64,
    /// Mono: the globals' initial values, which the estimate of the code already covers, with
    /// `key_text` in place of the keys' own.
    prepaid: u64,
    /// Mono: the text that key globals hold now, which is free.
    key_text: u64,
    /// The highest that the heap has been. LSO's is its heap top.
    heap_top: u64,
    peak: u64,
    /// The stack's part in the peak.
    peak_stack: u64,
    /// Mono: the highest use that `llScriptProfiler` has seen.
    profiled: u64,
    profiling: bool,
    /// Mono: the allocation that last took the total past the limit, and its size.
    overdrawn_at: Option<(SiteId, u64)>,
}

/// What a meter knows that cannot be worked out from the values alive.
#[derive(Serialize, Deserialize)]
pub(crate) struct History {
    pub granted_limit: u32,
    limit: u32,
    heap_top: u64,
    peak_stack: u64,
    peak_heap: u64,
    profiled: u64,
    profiling: bool,
    overdrawn_at: Option<(SiteId, u64)>,
}

impl Meter {
    pub const LIVE: usize = offset_of!(Self, live);
    pub const BARE_ROOM: usize = offset_of!(Self, bare_room);
    pub const UNCOUNTED: usize = offset_of!(Self, uncounted);
    pub const ROOM_PAST_PEAK: usize = offset_of!(Self, room_past_peak);
    pub const SETTLED_LIVE: usize = offset_of!(Self, settled_live);

    pub fn new(profile: Profile, footprint: Footprint, limit: u32) -> Self {
        let (code, live) = match profile {
            Profile::Lso => (footprint.lso_code, lso_heap::BLOCK_HEADER),
            Profile::Mono => (footprint.mono_estimate, 0),
        };
        Self {
            stack_room: 0,
            bare_room: 0,
            uncounted: 0,
            room_past_peak: 0,
            settled_live: -1,
            profile,
            limit,
            granted_limit: limit,
            code,
            live,
            prepaid: 0,
            key_text: 0,
            heap_top: 0,
            peak: 0,
            peak_stack: 0,
            profiled: 0,
            profiling: false,
            overdrawn_at: None,
        }
    }

    /// Starts the account, at first or after a reset. `initial_values` is what the globals have
    /// just been charged, and `key_text` is the keys' part in that.
    pub fn restart(&mut self, initial_values: u64, key_text: u64) {
        if self.profile == Profile::Mono {
            (self.prepaid, self.key_text) = (initial_values, key_text);
        }
        self.limit = self.granted_limit;
        self.heap_top = self.live_heap();
        if self.code + self.heap_top > self.peak {
            (self.peak, self.peak_stack) = (self.code + self.heap_top, 0);
        }
        (self.profiled, self.profiling, self.overdrawn_at) = (0, false, None);
        self.settled_live = -1;
        self.refresh_room();
    }

    pub fn history(&self) -> History {
        let Self { granted_limit, limit, heap_top, profiled, profiling, overdrawn_at, .. } = *self;
        let Breakdown { stack: peak_stack, heap: peak_heap, .. } = self.peak();
        History {
            granted_limit,
            limit,
            heap_top,
            peak_stack,
            peak_heap,
            profiled,
            profiling,
            overdrawn_at,
        }
    }

    /// Restores a saved script's history, once its values are charged. `sites` is the number of
    /// sites in its module.
    pub fn resume(&mut self, history: &History, sites: usize) -> Result<(), &'static str> {
        let History {
            limit,
            heap_top,
            peak_stack,
            peak_heap,
            profiled,
            profiling,
            overdrawn_at,
            ..
        } = *history;
        if self.code + self.live_heap() > MONO_OVERDRAFT_FACTOR * u64::from(self.granted_limit) {
            return Err("a script holds more than its limit allows");
        }
        let (site, allocation) = overdrawn_at.unwrap_or((SiteId(0), 0));
        let is_sane = [heap_top, peak_stack, peak_heap, profiled, allocation]
            .iter()
            .all(|&bytes| bytes < 1 << 40);
        if !is_sane || limit > self.granted_limit || site.index() >= sites.max(1) {
            return Err("a script's account of its memory is impossible");
        }
        (self.limit, self.heap_top, self.overdrawn_at) = (limit, heap_top, overdrawn_at);
        (self.peak, self.peak_stack) = (self.code + peak_stack + peak_heap, peak_stack);
        (self.profiled, self.profiling, self.settled_live) = (profiled, profiling, -1);
        self.cover_live();
        self.refresh_room();
        Ok(())
    }

    #[inline]
    pub fn profile(&self) -> Profile {
        self.profile
    }

    pub fn limit(&self) -> u32 {
        self.limit
    }

    pub fn granted_limit(&self) -> u32 {
        self.granted_limit
    }

    #[inline]
    pub fn live(&self) -> u64 {
        self.live
    }

    #[inline]
    pub fn charge(&mut self, bytes: u64) {
        self.live += bytes;
        self.follow_live();
    }

    #[inline]
    pub fn refund(&mut self, bytes: u64) {
        self.live -= bytes;
        self.follow_live();
    }

    #[inline]
    pub fn exchange(&mut self, refunded: u64, charged: u64) {
        self.live = self.live + charged - refunded;
        self.follow_live();
    }

    pub fn set_key_text(&mut self, bytes: u64) {
        if bytes != self.key_text {
            self.prepaid = self.prepaid + bytes - self.key_text;
            (self.key_text, self.settled_live) = (bytes, -1);
            self.refresh_room();
        }
    }

    /// LSO: makes room for what is alive and for `extra` bytes that are about to be freed.
    #[inline]
    pub fn raise_top(&mut self, extra: u64, stack: u64) -> Result<(), Collision> {
        if self.live + extra > self.heap_top {
            self.heap_top = self.live + extra;
            self.refresh_room();
        }
        self.test(stack)
    }

    /// LSO: raises the heap top over values that were charged with no test of their own, so that
    /// the next test counts them.
    pub fn cover_live(&mut self) {
        if self.profile == Profile::Lso {
            self.heap_top = self.heap_top.max(self.live);
            self.refresh_room();
        }
    }

    /// Mono: whether what is alive now fits.
    #[inline]
    pub fn is_within_limit(&self, stack: u64) -> bool {
        stack as i64 <= self.stack_room + self.room_past_peak
    }

    /// Whether so many more bytes could be made and tested, and the meter keep no trace of them.
    #[inline(always)]
    pub fn has_room(&self, stack: u64, bytes: u64) -> bool {
        match self.profile {
            Profile::Lso => stack as i64 <= self.stack_room && self.live + bytes <= self.heap_top,
            Profile::Mono => self.is_within_limit(stack + bytes),
        }
    }

    /// Mono: whether [`Meter::test_settled`] would pass, and record nothing.
    #[inline(always)]
    pub fn is_settled(&self, stack: u64) -> bool {
        stack as i64 <= self.stack_room && self.live as i64 <= self.settled_live
    }

    /// Mono: lets a new value pass the limit until the next test. It costs `price` bytes, of which
    /// `growth` were not charged before.
    #[cold]
    pub fn overdraw(
        &mut self,
        price: u64,
        growth: u64,
        stack: u64,
        site: SiteId,
    ) -> Result<(), Collision> {
        let (total, limit) = (self.code + stack + self.live_heap(), u64::from(self.limit));
        if price > limit || total > MONO_OVERDRAFT_FACTOR * self.limit_with(LATE_STACK_BYTES) {
            return Err(self.collision(stack, 0));
        }
        if self.overdrawn_at.is_none() || total - growth.min(total) <= limit {
            (self.overdrawn_at, self.settled_live) = (Some((site, price)), -1);
        }
        Ok(())
    }

    /// Tests the limit, and records a new peak.
    #[inline]
    pub fn test(&mut self, stack: u64) -> Result<(), Collision> {
        if stack as i64 <= self.stack_room { Ok(()) } else { self.pass_peak(stack) }
    }

    /// Mono: tests the limit where no temporaries are alive. A collision comes with the allocation
    /// that caused it, if that is known.
    #[inline]
    pub fn test_settled(&mut self, stack: u64) -> Result<(), (Collision, Option<SiteId>)> {
        let cause = self.overdrawn_at.take();
        // The limit may have been set from a reading that left some values out.
        let most_heap = self.limit_with(MOST_UNSEEN_BYTES).saturating_sub(self.code);
        let fits = self.live_heap() <= most_heap;
        let verdict = if fits { self.test(stack) } else { Err(self.collision(stack, 0)) };
        verdict.map_err(|collision| {
            let (site, allocation) = cause.unzip();
            (Collision { allocation: allocation.unwrap_or(0), ..collision }, site)
        })?;
        self.heap_top = self.heap_top.max(self.live_heap());
        if self.profiling {
            self.profiled = self.profiled.max(self.code + self.live_heap());
        }
        // The profiler's mark may be lower than the heap's top, but is at least what is alive.
        let marked = if self.profiling { self.live_heap() } else { self.heap_top };
        self.settled_live = (self.prepaid + marked.min(most_heap)) as i64;
        Ok(())
    }

    /// The account as it would be with `more` bytes of heap.
    #[cold]
    pub fn collision(&self, stack: u64, more: u64) -> Collision {
        let heap = self.tested_heap().max(self.live_heap() + more);
        Collision {
            needed: Breakdown { code: self.code, stack, heap },
            limit: self.limit,
            allocation: more,
        }
    }

    pub fn peak(&self) -> Breakdown {
        let Self { code, peak, peak_stack: stack, .. } = *self;
        Breakdown { code, stack, heap: peak - code - stack }
    }

    pub fn usage(&self, stack: u64) -> MemoryUsage {
        let Self { code, peak, limit, .. } = *self;
        MemoryUsage { code, stack, heap: self.live_heap(), peak, limit }
    }

    /// `llGetFreeMemory`: what has never been used. It does not recover when values are freed.
    pub fn free(&mut self, stack: u64) -> u64 {
        let limit = u64::from(self.limit);
        match self.profile {
            // The byte between stack and heap counts as free.
            Profile::Lso => {
                (limit + 1).saturating_sub(self.code + self.heap_top.max(self.live) + stack)
            }
            Profile::Mono => {
                if seen_of_stack(stack) > 0 {
                    self.heap_top = self.heap_top.max(self.live_heap() + seen_of_stack(stack));
                }
                limit.saturating_sub(self.code + self.heap_top.max(self.live_heap()))
            }
        }
    }

    /// `llGetUsedMemory`. Under Mono it leaves out the `unseen` bytes of the heap.
    pub fn used(&self, stack: u64, unseen: u64) -> u64 {
        match self.profile {
            Profile::Lso => self.limit.into(),
            Profile::Mono => {
                self.code + self.live_heap().saturating_sub(unseen) + seen_of_stack(stack)
            }
        }
    }

    /// `llSetMemoryLimit`, given what [`Meter::used`] says. `reserve` is asked last, and only if the
    /// limit would do.
    pub fn set_limit(&mut self, limit: u32, used: u64, reserve: impl FnOnce() -> bool) -> bool {
        // An LSO script uses its whole limit, and so can ask for nothing else.
        let allowed = (used..=self.granted_limit.into()).contains(&limit.into()) && reserve();
        if allowed && limit != self.limit {
            (self.limit, self.heap_top, self.settled_live) = (limit, self.live_heap(), -1);
            self.refresh_room();
        }
        allowed
    }

    /// `llScriptProfiler`.
    pub fn set_profiling(&mut self, on: bool) {
        if on {
            self.profiled = self.code + self.live_heap();
        }
        (self.profiling, self.settled_live) = (on, -1);
    }

    /// `llGetSPMaxMemory`.
    pub fn profiled_peak(&self) -> u64 {
        match self.profile {
            Profile::Lso => self.limit.into(),
            Profile::Mono => self.profiled,
        }
    }

    #[inline]
    fn live_heap(&self) -> u64 {
        self.live.saturating_sub(self.prepaid)
    }

    /// A limit that the script has lowered may be passed by `slack` bytes. The granted one may not.
    #[inline]
    fn limit_with(&self, slack: u64) -> u64 {
        (u64::from(self.limit) + slack).min(self.granted_limit.into())
    }

    /// The heap as the limit counts it.
    #[inline]
    fn tested_heap(&self) -> u64 {
        match self.profile {
            Profile::Lso => self.heap_top,
            Profile::Mono => self.live_heap(),
        }
    }

    #[inline]
    fn refresh_room(&mut self) {
        let ceiling = self.peak.min(self.limit_with(LATE_STACK_BYTES));
        let (top, uncounted) = match self.profile {
            Profile::Lso => (self.heap_top, u64::MAX),
            Profile::Mono => (0, self.prepaid),
        };
        (self.bare_room, self.uncounted) = (ceiling as i64 - (self.code + top) as i64, uncounted);
        self.room_past_peak = i64::from(self.limit) - ceiling as i64;
        self.follow_live();
    }

    #[inline]
    fn follow_live(&mut self) {
        self.stack_room = self.bare_room - self.live.saturating_sub(self.uncounted) as i64;
    }

    #[cold]
    fn pass_peak(&mut self, stack: u64) -> Result<(), Collision> {
        let total = self.code + stack + self.tested_heap();
        if total > self.limit_with(LATE_STACK_BYTES) {
            return Err(self.collision(stack, 0));
        }
        (self.peak, self.peak_stack) = (total, stack);
        self.refresh_room();
        Ok(())
    }
}

/// The part of the stack that Mono's functions report: the copies of its frames, which are about half
/// of its charge. A shallow stack is over before Second Life has looked at it.
fn seen_of_stack(stack: u64) -> u64 {
    stack / 2 / MOST_UNSEEN_BYTES * MOST_UNSEEN_BYTES
}
