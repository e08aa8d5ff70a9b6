//! Limits on how often something may be done.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::border::Portable;
use super::time::{ClockShift, WorldTime};

/// At most `times` attempts in any stretch of `seconds`.
#[derive(Clone, Copy)]
pub(crate) struct Rate {
    pub times: usize,
    pub seconds: f32,
}

impl Rate {
    pub fn stretch(self) -> WorldTime {
        WorldTime::from_seconds(self.seconds)
    }
}

/// A throttle's answer to one attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Admission {
    Allowed,
    /// The first refusal in a row, which is worth a message.
    FirstRefusal,
    Refused,
}

/// How long a flood goes on being refused.
#[derive(Clone, Copy)]
pub(crate) struct Penalty {
    /// The least time from its first refusal.
    pub length: WorldTime,
    /// The pause between two attempts that ends it after that.
    pub pause: WorldTime,
}

/// Each throttle is used through one of the `attempt` methods only.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Throttle {
    /// The times of the latest attempts, oldest first. Under a [`Penalty`] they are those of the
    /// first refusal and the last.
    tries: VecDeque<WorldTime>,
    /// Whether the last attempt was refused.
    shut: bool,
}

impl Throttle {
    /// A refused attempt counts too, so a script that keeps trying stays shut out.
    pub fn attempt(&mut self, rate: Rate, now: WorldTime) -> Admission {
        let oldest = if self.tries.len() >= rate.times { self.tries.pop_front() } else { None };
        self.tries.push_back(now);
        let shut = oldest.is_some_and(|at| now.since(at) < rate.stretch());
        match (std::mem::replace(&mut self.shut, shut), shut) {
            (_, false) => Admission::Allowed,
            (false, true) => Admission::FirstRefusal,
            (true, true) => Admission::Refused,
        }
    }

    /// Once it has refused, it refuses all until the penalty is served, and then starts afresh.
    pub fn attempt_with_penalty(
        &mut self,
        rate: Rate,
        penalty: Penalty,
        now: WorldTime,
    ) -> Admission {
        if let (true, Some(&first), Some(&last)) =
            (self.shut, self.tries.front(), self.tries.back())
        {
            if now.since(first) < penalty.length || now.since(last) < penalty.pause {
                self.tries.truncate(1);
                self.tries.push_back(now);
                return Admission::Refused;
            }
            *self = Self::default();
        }
        let admission = self.attempt(rate, now);
        if admission != Admission::Allowed {
            self.tries = [now].into();
        }
        admission
    }

    /// Once it has refused, only a whole stretch of quiet opens it, or attempts that have long been
    /// well below the rate.
    pub fn attempt_until_quiet(&mut self, rate: Rate, now: WorldTime) -> Admission {
        /// The grid still refused when the last 25 requests had taken a little over two stretches.
        const SLOW_STRETCHES: f32 = 2.5;

        if !self.shut {
            return self.attempt(rate, now);
        }
        let stretches = |count: f32| Rate { seconds: count * rate.seconds, ..rate };
        if !self.is_idle(rate, now) {
            return self.attempt(stretches(SLOW_STRETCHES), now);
        }
        // On the grid the last refusal took one place from the burst that followed the quiet.
        let still_counts = !self.is_idle(stretches(2.0), now);
        *self = Self { tries: still_counts.then_some(now).into_iter().collect(), shut: false };
        self.attempt(rate, now)
    }

    /// Whether its attempts are so long past that it answers as a new throttle would.
    pub fn is_idle(&self, rate: Rate, now: WorldTime) -> bool {
        self.tries.back().is_none_or(|&last| now.since(last) >= rate.stretch())
    }

    pub fn cross(&self, clock: ClockShift) -> Self {
        Self {
            tries: self.tries.iter().map(|&time| clock.apply(time)).collect(),
            shut: self.shut.unchanged(),
        }
    }
}
