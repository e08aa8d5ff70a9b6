//! An avatar that physics moves. Until something does, an avatar holds its place, even in mid-air.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use lslvm_compiler::builtins::constants::*;
use lslvm_physics::{Motion, STEP};
use serde::{Deserialize, Serialize};

use super::doll::{Doll, Rising};
use super::drift::{Drift, share};
use crate::model::border::portable;
use crate::model::physique::Movement;

/// The keys that carry an avatar along, and all that move it.
pub(crate) const STRIDING_KEYS: i32 = CONTROL_FWD | CONTROL_BACK | CONTROL_LEFT | CONTROL_RIGHT;
pub(crate) const MOVING_KEYS: i32 =
    STRIDING_KEYS | CONTROL_UP | CONTROL_DOWN | CONTROL_ROT_LEFT | CONTROL_ROT_RIGHT;

/// The highest step that it climbs, in metres.
pub(crate) const KNEE_HEIGHT: f32 = 0.5;

/// Speeds are in metres a second, as the grid has them.
const CROUCHING: f32 = 2.0;
const DIVING: f32 = 22.8;
const FALLING: f32 = 52.8;
/// It reaches 3.98 m.
const JUMPING: f32 = 8.94;
/// In radians a second.
const TURNING: f32 = FRAC_PI_2;

/// Timescales in seconds. A walk stops within a metre.
const STARTING: f32 = 0.1;
const STOPPING: f32 = 0.33;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Walker {
    pub drift: Drift,
    /// The `CONTROL_*` keys that it holds, and that no script keeps from it.
    pub keys: i32,
    /// The height that it walks on, if it set out on foot from mid-air.
    pub level: Option<f32>,
    pub is_on_foot: bool,
    /// Whether it is `Walking` only because of its keys.
    pub is_striding: bool,
    /// While it has this, that is what physics moves, and the avatar is where its pelvis is.
    #[serde(default)]
    pub doll: Option<Box<Doll>>,
    #[serde(default)]
    pub rising: Option<Box<Rising>>,
}

portable!(Walker { drift, keys, level, is_on_foot, is_striding, doll, rising });

impl Walker {
    pub fn is_valid(&self) -> bool {
        let Self { doll, rising, drift: _, keys: _, level: _, is_on_foot: _, is_striding: _ } =
            self;
        doll.iter().all(|doll| doll.is_valid()) && rising.iter().all(|it| it.doll.is_valid())
    }

    /// Applies its keys for one step. In the air only a flyer can steer.
    pub fn steer(&mut self, motion: &mut Motion, movement: Movement) {
        let axis = |more: i32, less: i32| {
            f32::from(i8::from(self.keys & more != 0) - i8::from(self.keys & less != 0))
        };
        let turn = axis(CONTROL_ROT_LEFT, CONTROL_ROT_RIGHT) * TURNING * STEP;
        if turn != 0.0 {
            motion.pose.rotation = (Quat::from_rotation_z(turn) * motion.pose.rotation).normalize();
        }
        let heading =
            Vec3::new(axis(CONTROL_FWD, CONTROL_BACK), axis(CONTROL_LEFT, CONTROL_RIGHT), 0.0);
        let (heading, climb) =
            (motion.pose.rotation * heading.normalize_or_zero(), axis(CONTROL_UP, CONTROL_DOWN));
        let wanted = if movement == Movement::Flying {
            heading * movement.speed()
                + Vec3::Z * climb * if climb < 0.0 { DIVING } else { movement.speed() }
        } else if self.is_on_foot {
            let speed = if climb < 0.0 {
                CROUCHING
            } else {
                movement.speed().max(Movement::Walking.speed())
            };
            (heading * speed).with_z(motion.velocity.z)
        } else {
            motion.velocity.z = motion.velocity.z.max(-FALLING - motion.acceleration.z * STEP);
            return;
        };
        let is_starting = heading != Vec3::ZERO || climb != 0.0;
        motion.velocity +=
            (wanted - motion.velocity) * share(if is_starting { STARTING } else { STOPPING });
        if climb > 0.0 && movement != Movement::Flying {
            motion.velocity.z = JUMPING;
        }
    }
}
