//! Positions, rotations and the bounds of the region.

use glam::{Quat, Vec3};
use lslvm_animation::Frame;
use lslvm_physics::Pose;
use serde::{Deserialize, Deserializer, Serialize};

use super::border::portable;

/// The length of each side of the region, in metres.
pub(crate) const REGION_WIDTH: f32 = 256.0;
pub(crate) const REGION_HEIGHT: f32 = 4096.0;

/// Where objects stand unless they are placed.
pub const REGION_CENTRE: Vec3 = Vec3::new(128.0, 128.0, 25.0);

/// A position and a rotation, in the region or relative to something else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    #[serde(deserialize_with = "finite::<_, _, 3>")]
    pub position: Vec3,
    #[serde(deserialize_with = "finite::<_, _, 4>")]
    pub rotation: Quat,
}

portable!(Placement { position, rotation });

impl From<Placement> for Pose {
    fn from(Placement { position, rotation }: Placement) -> Self {
        Self { position, rotation }
    }
}

impl From<Pose> for Placement {
    fn from(Pose { position, rotation }: Pose) -> Self {
        Self { position, rotation }
    }
}

impl From<Placement> for Frame {
    fn from(Placement { position, rotation }: Placement) -> Self {
        Self { position, rotation }
    }
}

impl From<Frame> for Placement {
    fn from(Frame { position, rotation }: Frame) -> Self {
        Self { position, rotation }
    }
}

impl Placement {
    pub fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY }
    }

    /// Takes `local`, which is relative to this placement, into the frame that this one is in.
    pub(crate) fn compose(self, local: Self) -> Self {
        Self {
            position: self.position + self.rotation * local.position,
            rotation: self.rotation * local.rotation,
        }
    }

    /// Makes `other` relative to this placement. It undoes [`Placement::compose`].
    pub(crate) fn localise(self, other: Self) -> Self {
        let undo = self.rotation.conjugate();
        Self { position: undo * (other.position - self.position), rotation: undo * other.rotation }
    }
}

pub(crate) fn is_in_region(position: Vec3) -> bool {
    let across = 0.0..=REGION_WIDTH;
    across.contains(&position.x) && across.contains(&position.y) && position.z <= REGION_HEIGHT
}

/// The rotation that turns `axis` along `direction`, or `None` if the direction has no length.
pub(crate) fn turn_towards(axis: Vec3, direction: Vec3) -> Option<Quat> {
    direction.try_normalize().map(|direction| Quat::from_rotation_arc(axis, direction))
}

/// A rotation as an axis, whose length is the angle the short way round.
pub(crate) fn shortest_turn(rotation: Quat) -> Vec3 {
    if rotation.w < 0.0 { -rotation } else { rotation }.to_scaled_axis()
}

/// Whether a stored quaternion can stand for a rotation. The bounds are wide, since normalising a
/// very short one is far from exact.
pub(crate) fn is_rotation(rotation: Quat) -> bool {
    (0.5..=2.0).contains(&rotation.length())
}

/// Refuses a stored vector or rotation with a component that is infinite or NaN.
fn finite<'de, D: Deserializer<'de>, T: Deserialize<'de> + AsRef<[f32; N]>, const N: usize>(
    deserializer: D,
) -> Result<T, D::Error> {
    let value = T::deserialize(deserializer)?;
    if value.as_ref().iter().all(|part| part.is_finite()) {
        Ok(value)
    } else {
        Err(serde::de::Error::custom("a place is not finite"))
    }
}
