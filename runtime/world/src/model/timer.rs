//! A repeating deadline. It keeps its phase, and ticks that are missed merge into one.

use serde::{Deserialize, Serialize};

use super::time::{ClockShift, WorldTime};

/// Nothing recurs more often than every second frame.
pub(crate) const SHORTEST_PERIOD: WorldTime = WorldTime::frames(2);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Timer {
    period: WorldTime,
    pub next_tick: WorldTime,
}

impl Timer {
    /// Gives no timer unless `seconds` is positive.
    pub fn start(seconds: f32, now: WorldTime) -> Option<Self> {
        let period = WorldTime::from_seconds(seconds).max(SHORTEST_PERIOD);
        (seconds > 0.0).then_some(Self { period, next_tick: now.after(period) })
    }

    /// Returns whether a tick is due, and if so moves on to the first one after `now`.
    pub fn take_tick(&mut self, now: WorldTime) -> bool {
        let due = self.next_tick <= now;
        self.next_tick = self.next_tick.recur_after(self.period, now);
        due
    }

    pub fn is_valid(&self) -> bool {
        let Self { period, next_tick: _ } = self;
        *period >= SHORTEST_PERIOD
    }

    pub fn cross(&self, clock: ClockShift) -> Self {
        Self { period: self.period, next_tick: clock.apply(self.next_tick) }
    }
}
