//! A script's sensor: what it looks for, and when it next sweeps.

use serde::{Deserialize, Serialize};

use super::border::{Border, Portable, portable};
use super::key::Key;
use super::ticket::Ticket;
use super::timer::Timer;

const MAX_RANGE: f32 = 96.0;

#[derive(Serialize, Deserialize)]
pub(crate) struct Sensor {
    pub search: Search,
    /// `None` for a sensor that sweeps once.
    pub repeat: Option<Timer>,
    pub next_sweep: Ticket,
}

impl Sensor {
    pub fn is_valid(&self) -> bool {
        let Self { search, repeat, next_sweep: _ } = self;
        search.is_valid() && repeat.iter().all(Timer::is_valid)
    }

    /// Gives `None` if no sweep was booked for it.
    pub fn cross(&self, border: &impl Border) -> Option<Self> {
        Some(Self {
            search: self.search.unchanged(),
            repeat: self.repeat.map(|repeat| repeat.cross(border.clock())),
            next_sweep: border.ticket(self.next_sweep)?,
        })
    }
}

/// What a sensor looks for. An empty name or a null key matches anything.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Search {
    pub name: String,
    pub key: Key,
    /// `AGENT`, `ACTIVE`, `PASSIVE` and `SCRIPTED` bits.
    pub kinds: i32,
    pub range: f32,
    /// Radians from straight ahead.
    pub arc: f32,
}

portable!(Search { name, key, kinds, range, arc });

impl Search {
    pub fn new(name: &str, key: Key, kinds: i32, range: f32, arc: f32) -> Self {
        Self { name: name.into(), key, kinds, range: range.min(MAX_RANGE), arc }
    }

    fn is_valid(&self) -> bool {
        let Self { range, name: _, key: _, kinds: _, arc: _ } = self;
        (0.0..=MAX_RANGE).contains(range)
    }
}
