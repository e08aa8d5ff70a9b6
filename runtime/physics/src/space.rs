//! Places, boxes and the points that rays hit.

use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Pose {
    pub fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY }
    }

    /// Takes a point that is relative to this pose into the frame that the pose is in.
    pub fn place(self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }

    /// Whether the solver can work with it. NaN fails each of these tests.
    pub(crate) fn is_sound(self) -> bool {
        self.position.length() < 1e6 && (0.5..2.0).contains(&self.rotation.length())
    }

    pub fn compose(self, local: Self) -> Self {
        Self { position: self.place(local.position), rotation: self.rotation * local.rotation }
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn around(centre: Vec3, reach: Vec3) -> Self {
        Self { min: centre - reach, max: centre + reach }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn widened(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The box that holds this one, once that has been moved to a pose.
    pub fn at(self, pose: Pose) -> Self {
        let (centre, reach) = (self.min.midpoint(self.max), (self.max - self.min) / 2.0);
        Self::around(pose.place(centre), Mat3::from_quat(pose.rotation).abs() * reach)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

/// Where a ray enters a part.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub part: usize,
    /// How far along the ray it is, from 0 to 1.
    pub share: f32,
    pub normal: Vec3,
}
