//! Between our vectors and rapier's, which are of another release of glam.

use glam::{Quat, Vec3};
use rapier3d::math;
use rapier3d::parry::bounding_volume::Aabb;

use crate::{Bounds, Pose};

pub(super) fn vector(ours: Vec3) -> math::Vector {
    ours.to_array().into()
}

pub(super) fn pose(ours: Pose) -> math::Pose {
    let rotation = math::Rotation::from_array(ours.rotation.normalize().to_array());
    math::Pose::from_parts(vector(ours.position), rotation)
}

pub(super) fn aabb(ours: Bounds) -> Aabb {
    Aabb::new(vector(ours.min), vector(ours.max))
}

pub(super) fn our_vector(theirs: math::Vector) -> Vec3 {
    theirs.to_array().into()
}

pub(super) fn our_pose(theirs: &math::Pose) -> Pose {
    Pose {
        position: our_vector(theirs.translation),
        rotation: Quat::from_array(theirs.rotation.to_array()),
    }
}
