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
    /// first refusal and the last. While [`Self::attempt_until_calm`] refuses, the time of the last
    /// attempt over the rate stands before them.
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

    /// Once it has refused, it opens after a whole stretch of quiet, or two stretches after the last
    /// attempt that was over the rate.
    pub fn attempt_until_calm(&mut self, rate: Rate, now: WorldTime) -> Admission {
        let doubled = Rate { seconds: 2.0 * rate.seconds, ..rate };
        if self.shut && self.is_idle(rate, now) {
            // On the grid the last refusal took one place from the burst that followed the quiet.
            let still_counts = !self.is_idle(doubled, now);
            *self = Self { tries: still_counts.then_some(now).into_iter().collect(), shut: false };
        }
        let earlier_excess = if self.shut { self.tries.pop_front() } else { None };
        let excess = match self.attempt(rate, now) {
            Admission::Allowed => earlier_excess.filter(|&at| now.since(at) < doubled.stretch()),
            Admission::FirstRefusal | Admission::Refused => Some(now),
        };
        let Some(excess) = excess else { return Admission::Allowed };
        self.tries.push_front(excess);
        self.shut = true;
        if earlier_excess.is_some() { Admission::Refused } else { Admission::FirstRefusal }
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
