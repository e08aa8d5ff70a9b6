//! The arithmetic of rotations and eases that the layers share.

use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::angle_between;

/// The rotation whose X is along `direction`, and whose Y is level.
pub(super) fn look(direction: Vec3, up: Vec3) -> Quat {
    let forward = direction.normalize_or(Vec3::X);
    let left = up.cross(forward).try_normalize();
    let left = left.unwrap_or_else(|| forward.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(forward, left, forward.cross(left))).normalize()
}

/// The same turn, cut short at so many degrees.
pub(super) fn limited(turn: Quat, degrees: f32) -> Quat {
    let most = degrees.to_radians();
    if angle_between(Quat::IDENTITY, turn) > most {
        Quat::from_axis_angle(turn.xyz().normalize_or(Vec3::Z) * turn.w.signum(), most)
    } else {
        turn
    }
}

/// Normalised linear interpolation, the short way round.
pub(super) fn mix(from: Quat, to: Quat, share: f32) -> Quat {
    from.lerp(to, share)
}

/// How far a layer has eased in, from 0 to 1 at an even pace.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Ease(f32);

impl Ease {
    /// A negative `change` eases out.
    pub fn advance(&mut self, change: f32) {
        self.0 = (self.0 + change).clamp(0.0, 1.0);
    }

    pub fn is_out(self) -> bool {
        self.0 <= 0.0
    }

    pub fn weight(self) -> f32 {
        self.0 * self.0 * (3.0 - 2.0 * self.0)
    }
}
