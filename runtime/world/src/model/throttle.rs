//! Limits on how often something may be done.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::WorldTime;
use crate::time::Shift;

/// So many times in any stretch of so many seconds.
#[derive(Clone, Copy)]
pub(crate) struct Rate {
    pub times: usize,
    pub seconds: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passage {
    Allowed,
    /// The first refusal of a run, which is worth a message.
    JustShut,
    Shut,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Throttle {
    /// The latest tries, oldest first.
    tries: VecDeque<WorldTime>,
    shut: bool,
}

impl Throttle {
    pub fn shift(&mut self, shift: Shift) {
        self.tries.iter_mut().for_each(|time| shift.apply(time));
    }

    /// A refused try counts too, so a script that keeps trying stays shut out.
    pub fn attempt(&mut self, rate: Rate, now: WorldTime) -> Passage {
        let oldest = if self.tries.len() >= rate.times { self.tries.pop_front() } else { None };
        self.tries.push_back(now);
        let shut = oldest.is_some_and(|at| now.since(at) < WorldTime::from_seconds(rate.seconds));
        match (std::mem::replace(&mut self.shut, shut), shut) {
            (_, false) => Passage::Allowed,
            (false, true) => Passage::JustShut,
            (true, true) => Passage::Shut,
        }
    }
}
