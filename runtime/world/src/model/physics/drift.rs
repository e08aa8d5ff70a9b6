//! How fast an object or an avatar goes, and when it falls asleep.

use glam::Vec3;
use lslvm_physics::STEP;
use serde::{Deserialize, Serialize};

use crate::model::border::portable;

/// In metres a second.
pub(crate) const TOP_SPEED: f32 = 202.8;

/// What stays slower than this for a second falls asleep.
pub(crate) const STILL_SPEED: f32 = 0.05;
const STILL_FRAMES: u32 = 45;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Drift {
    pub is_awake: bool,
    pub velocity: Vec3,
    /// Over the last step.
    pub acceleration: Vec3,
    /// What scripts have asked for, which shows only after the next step.
    pub next_velocity: Option<Vec3>,
    /// How long it has been still.
    pub still_frames: u32,
}

portable!(Drift { is_awake, velocity, acceleration, next_velocity, still_frames });

impl Drift {
    pub fn push(&mut self, change: Vec3) {
        self.next_velocity =
            Some(bounded(self.next_velocity.unwrap_or(self.velocity) + change, TOP_SPEED));
    }

    /// The velocity with which the next step begins.
    pub fn begin_step(&mut self) -> Vec3 {
        self.next_velocity.take().unwrap_or(self.velocity)
    }

    /// Takes a step's result, and returns whether it is time to sleep. A body that nothing holds up
    /// must also have stopped gathering speed.
    pub fn end_step(&mut self, velocity: Vec3, is_held: bool, is_restless: bool) -> bool {
        const STILL_ACCELERATION: f32 = 0.001;
        let velocity = bounded(velocity, TOP_SPEED);
        self.acceleration = (velocity - self.velocity) / STEP;
        let gain = (velocity.length() - self.velocity.length()) / STEP;
        self.velocity = velocity;
        let is_still = !is_restless
            && velocity.length() < STILL_SPEED
            && (is_held || gain < STILL_ACCELERATION);
        self.still_frames = if is_still { self.still_frames.saturating_add(1) } else { 0 };
        self.still_frames >= STILL_FRAMES
    }
}

/// Shortens a vector that is too long, and makes one that is not finite zero.
pub(crate) fn bounded(vector: Vec3, longest: f32) -> Vec3 {
    // Clamping each part first keeps the length from overflowing.
    const HUGE: Vec3 = Vec3::splat(1e18);
    if vector.is_nan() { Vec3::ZERO } else { vector.clamp(-HUGE, HUGE).clamp_length_max(longest) }
}

/// The share of a gap that closes in one step, for a timescale in seconds.
pub(crate) fn share(timescale: f32) -> f32 {
    (STEP / timescale).min(1.0)
}
