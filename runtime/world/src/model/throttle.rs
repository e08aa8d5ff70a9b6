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

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Throttle {
    /// The times of the latest attempts, oldest first.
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
