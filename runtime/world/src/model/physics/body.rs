//! All that physics keeps for one object. It has this only once something has needed it.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::character::Character;
use super::drift::Drift;
use super::material::Material;
use super::vehicle::Vehicle;
use crate::model::border::{Portable, portable};
use crate::model::time::{ClockShift, WorldTime};

/// The impulse that takes all of an object's energy, in lindogram metres a second.
pub(crate) const FULL_IMPULSE: f32 = 20_000.0;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Body {
    pub drift: Drift,
    /// In radians a second.
    pub spin: Vec3,
    /// What scripts have asked for, which shows only after the next step.
    pub next_spin: Option<Vec3>,
    pub force: Steady,
    pub torque: Steady,
    pub buoyancy: Option<Buoyancy>,
    pub hover: Option<Hover>,
    /// A hover that never pulls down.
    pub repel: Option<Hover>,
    pub vehicle: Option<Box<Vehicle>>,
    #[serde(default)]
    pub character: Option<Box<Character>>,
    pub material: Material,
    /// When its energy will be full again.
    pub rested_at: WorldTime,
    /// Where it was when `STATUS_SANDBOX` was set.
    pub sandbox: Vec3,
    /// The `REZ_FLAG_*` bits that it was rezzed with.
    pub rez_flags: i32,
}

/// A force or a torque, as it was given.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Steady {
    pub vector: Vec3,
    /// Whether it turns with the object.
    pub is_local: bool,
}

portable!(Steady { vector, is_local });

impl Steady {
    pub fn in_region(self, rotation: Quat) -> Vec3 {
        if self.is_local { rotation * self.vector } else { self.vector }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Buoyancy {
    /// The share of gravity that it cancels.
    pub share: f32,
    /// The name of the script that has set it, with which it ends.
    pub script: String,
}

portable!(Buoyancy { share, script });

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Hover {
    pub height: f32,
    /// Whether the height is from the water, where that is above the ground.
    pub minds_water: bool,
    pub timescale: f32,
    /// The name of the script that has set it, whose reset ends it.
    pub script: String,
}

portable!(Hover { height, minds_water, timescale, script });

impl Body {
    /// From 0 to 1.
    pub fn energy(&self, mass: f32, now: WorldTime) -> f32 {
        (1.0 - self.rested_at.since(now).seconds() as f32 / seconds_to_rest(mass)).max(0.0)
    }

    /// Takes energy, of which there may be too little.
    pub fn spend(&mut self, energy: f32, mass: f32, now: WorldTime) {
        let lacking = (1.0 - self.energy(mass, now) + energy).min(1.0);
        self.rested_at = now.after(WorldTime::from_seconds(lacking * seconds_to_rest(mass)));
    }

    /// Leaves it asleep, with no speed and nothing pending.
    pub fn stop(&mut self) {
        (self.drift, self.spin, self.next_spin) = (Drift::default(), Vec3::ZERO, None);
    }

    pub fn is_valid(&self) -> bool {
        let Self {
            material,
            drift: _,
            spin: _,
            next_spin: _,
            force: _,
            torque: _,
            buoyancy: _,
            hover: _,
            repel: _,
            vehicle: _,
            character: _,
            rested_at: _,
            sandbox: _,
            rez_flags: _,
        } = self;
        material.is_valid()
    }

    pub fn cross(&self, clock: ClockShift) -> Self {
        Self {
            drift: self.drift.unchanged(),
            spin: self.spin.unchanged(),
            next_spin: self.next_spin.unchanged(),
            force: self.force.unchanged(),
            torque: self.torque.unchanged(),
            buoyancy: self.buoyancy.unchanged(),
            hover: self.hover.unchanged(),
            repel: self.repel.unchanged(),
            vehicle: self.vehicle.unchanged(),
            character: self.character.unchanged(),
            material: self.material.unchanged(),
            rested_at: clock.apply(self.rested_at),
            sandbox: self.sandbox.unchanged(),
            rez_flags: self.rez_flags.unchanged(),
        }
    }
}

/// How long energy takes to come back from nothing.
fn seconds_to_rest(mass: f32) -> f32 {
    mass / 200.0
}
