//! Every avatar's size and mass, and its ways of getting about.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::border::Portable;

pub(crate) const AVATAR_SIZE: Vec3 = Vec3::new(0.45, 0.6, 1.9);
/// In lindograms.
pub(crate) const AVATAR_MASS: f32 = 1.7;

/// How an avatar is getting about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Movement {
    Standing,
    Walking,
    Running,
    Flying,
    Sitting,
}

impl Portable for Movement {}

impl Movement {
    /// The name of the movement state, as `llGetAnimation` gives it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Movement::Standing => "Standing",
            Movement::Walking => "Walking",
            Movement::Running => "Running",
            Movement::Flying => "Flying",
            Movement::Sitting => "Sitting",
        }
    }

    /// Second Life's usual speeds, in metres a second.
    pub(crate) fn speed(self) -> f32 {
        match self {
            Movement::Standing | Movement::Sitting => 0.0,
            Movement::Walking => 3.2,
            Movement::Running => 5.13,
            Movement::Flying => 16.0,
        }
    }
}
