//! The virtual clock.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub(crate) const FRAMES_PER_SECOND: u64 = 45;
const MICROSECONDS: u64 = 1_000_000;

/// Every run starts at 2025-01-01T12:00:00Z, so that runs repeat.
const START: Timestamp = Timestamp::constant(1_735_732_800, 0);

/// A moment, or a length of time. Frames and microseconds are both whole numbers of its unit, so
/// a timer does not drift.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WorldTime(u64);

impl WorldTime {
    pub const ZERO: Self = Self(0);
    /// A thousand years. Later moments are never reached, so sums need not be exact there.
    pub const END: Self = Self(1000 * 365 * 86_400 * Self::SECOND);
    pub const FRAME: Self = Self(MICROSECONDS);
    const SECOND: u64 = FRAMES_PER_SECOND * MICROSECONDS;

    /// Converts a script's float. It is read to the microsecond, so that 0.2 is exactly nine
    /// frames. Negative numbers and NaN become zero, and no positive number does.
    pub(crate) fn from_seconds(seconds: f32) -> Self {
        let microseconds = (f64::from(seconds) * MICROSECONDS as f64).round() as u64;
        Self(microseconds.max((seconds > 0.0).into()).saturating_mul(FRAMES_PER_SECOND))
    }

    pub const fn frames(count: u64) -> Self {
        Self(count * Self::FRAME.0)
    }

    /// How many frames have begun in this much time.
    pub(crate) fn frame_number(self) -> u64 {
        self.0.div_ceil(Self::FRAME.0)
    }

    /// How many frames have ended in this much time.
    pub(crate) fn whole_frames(self) -> u64 {
        self.0 / Self::FRAME.0
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64 / Self::SECOND as f64
    }

    pub fn after(self, length: Self) -> Self {
        Self(self.0.saturating_add(length.0))
    }

    /// The time from `earlier` to this moment, or zero if `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> Self {
        Self(self.0.saturating_sub(earlier.0))
    }

    /// The first frame that is not before this moment.
    pub fn next_frame(self) -> Self {
        Self(self.frame_number().saturating_mul(Self::FRAME.0))
    }

    /// The first of `self`, `self + period`, `self + 2 * period` and so on that is after `now`.
    pub(crate) fn recur_after(self, period: Self, now: Self) -> Self {
        let Some(elapsed) = now.0.checked_sub(self.0) else { return self };
        self.after(Self((elapsed / period.0 + 1).saturating_mul(period.0)))
    }

    pub(crate) fn timestamp(self) -> Timestamp {
        START + Duration::from(self.min(Self::END))
    }
}

impl From<Duration> for WorldTime {
    fn from(duration: Duration) -> Self {
        let units = duration.as_micros().saturating_mul(FRAMES_PER_SECOND.into());
        Self(units.min(Self::END.0.into()) as u64)
    }
}

impl From<WorldTime> for Duration {
    fn from(time: WorldTime) -> Self {
        Self::from_micros(time.0 / FRAMES_PER_SECOND)
    }
}

/// The two regions' clocks at the moment of a crossing.
#[derive(Clone, Copy)]
pub(crate) struct ClockShift {
    pub old_now: WorldTime,
    pub new_now: WorldTime,
}

impl ClockShift {
    /// The moment on the new clock that is as many whole frames away as `time` is on the old one.
    /// One that would come before the new clock's start is at its start.
    pub fn apply(self, time: WorldTime) -> WorldTime {
        time.after(self.new_now.next_frame()).since(self.old_now.next_frame())
    }

    /// How far the new clock is ahead of the old one.
    pub fn seconds(self) -> f64 {
        self.new_now.next_frame().seconds() - self.old_now.next_frame().seconds()
    }
}
