//! Damage that is on its way, and what avatars have lost to it. Any values are valid.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::border::Portable;
use super::event::{Damage, Detected};
use super::key::Key;
use super::throttle::Throttle;
use super::time::{ClockShift, FRAMES_PER_SECOND, WorldTime};

pub(crate) const FULL_HEALTH: f32 = 100.0;

/// The region's share of damage. None of it crosses.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Combat {
    /// By the key of the avatar or the root that is hit. Each has one task in the agenda.
    pub volleys: BTreeMap<Key, Volley>,
    /// By the keys of the source and the target.
    pub throttles: BTreeMap<(Key, Key), Throttle>,
    /// How many blows have been dealt.
    pub count: u64,
}

/// The blows that one target has yet to take.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Volley {
    /// Those that `on_damage` has been raised for.
    pub offered: Vec<Blow>,
    /// When those are applied, even if a handler has not ended.
    pub deadline: WorldTime,
    pub waiting: Vec<Blow>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Blow {
    /// As it was when it struck, since a bullet is gone at once.
    pub source: Detected,
    pub damage: Damage,
    /// What comes from an avatar's own attachment or seat raises no `on_damage`.
    pub is_adjustable: bool,
}

/// What an avatar had lost at some time. Its health follows from that, so healing is no task.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Wound {
    lost: f32,
    since: WorldTime,
}

impl Wound {
    /// A point comes back each second, and all of them a second after death.
    pub fn health(self, now: WorldTime) -> f32 {
        match self.whole_seconds(now) {
            1.. if self.lost >= FULL_HEALTH => FULL_HEALTH,
            seconds => FULL_HEALTH - FULL_HEALTH.min(self.lost - seconds as f32).max(0.0),
        }
    }

    /// Takes health, or gives it for a negative amount. Returns whether that has killed.
    pub fn deepen(&mut self, amount: f32, now: WorldTime) -> bool {
        let health = self.health(now);
        if health == 0.0 {
            return false;
        }
        let lost = FULL_HEALTH.min(FULL_HEALTH - health + amount).max(0.0);
        // A hit does not put off the next point.
        let healed = WorldTime::frames(self.whole_seconds(now) * FRAMES_PER_SECOND);
        let is_healing = health < FULL_HEALTH && lost < FULL_HEALTH;
        *self = Self { lost, since: if is_healing { self.since.after(healed) } else { now } };
        lost == FULL_HEALTH
    }

    pub fn cross(&self, clock: ClockShift) -> Self {
        // The new clock may not reach back to the blow.
        let lost = FULL_HEALTH - self.health(clock.old_now);
        Self { lost: lost.unchanged(), since: clock.new_now }
    }

    fn whole_seconds(self, now: WorldTime) -> u64 {
        now.since(self.since).whole_frames() / FRAMES_PER_SECOND
    }
}
