//! A script's timer. It keeps its phase, and ticks that are missed merge into one.

use crate::WorldTime;

#[derive(Default)]
pub(crate) struct Timer {
    running: Option<Schedule>,
    /// A tick has come due, and has not been handled.
    waiting: bool,
}

struct Schedule {
    period: WorldTime,
    next: WorldTime,
}

impl Timer {
    /// Starts the count again. A tick that is already due survives a new period, but not a stop.
    pub fn set(&mut self, period: WorldTime, now: WorldTime) {
        if period == WorldTime::ZERO {
            *self = Self::default();
            return;
        }
        self.catch_up(now);
        let period = period.max(WorldTime::FRAME.after(WorldTime::FRAME));
        self.running = Some(Schedule { period, next: now.after(period) });
    }

    /// Whether a tick is due, which it then no longer is.
    pub fn take_tick(&mut self, now: WorldTime) -> bool {
        self.catch_up(now);
        std::mem::take(&mut self.waiting)
    }

    pub fn next_tick(&self) -> Option<WorldTime> {
        self.running.as_ref().map(|schedule| schedule.next)
    }

    fn catch_up(&mut self, now: WorldTime) {
        if let Some(Schedule { period, next }) = &mut self.running {
            self.waiting |= *next <= now;
            *next = next.recur_after(*period, now);
        }
    }
}
