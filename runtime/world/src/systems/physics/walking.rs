//! An avatar's share of a step. The solver keeps it out of walls.

use glam::{BVec3, Vec3};
use lslvm_physics::{Body, Motion, Role};

use crate::model::ids::{AvatarId, Thing};
use crate::model::physics::drives::Driven;
use crate::model::physics::walker::MOVING_KEYS;
use crate::model::physique::{AVATAR_MASS, Movement};
use crate::model::region::RegionState;
use crate::systems::bodies;

/// An avatar's motion under gravity and the forces of its attachments.
pub(super) fn driven(region: &mut RegionState, id: AvatarId) -> Driven {
    let (pose, movement) = (region[id].local().into(), region[id].movement);
    let velocity = region[id].walker.get_or_insert_default().drift.begin_step();
    let mut driven = Driven::new(pose, velocity, Vec3::ZERO);
    let worn = || region[id].attachments.iter().map(|&object| &region[object]);
    let bodies = || worn().flat_map(|object| &object.body);
    driven.motion.acceleration =
        bodies().map(|body| body.force.in_region(pose.rotation)).sum::<Vec3>() / AVATAR_MASS;
    let buoyancy =
        bodies().flat_map(|body| &body.buoyancy).map(|buoyancy| buoyancy.share).reduce(f32::max);
    if movement != Movement::Flying {
        driven.fall(1.0, buoyancy.unwrap_or(0.0));
    }
    bodies().for_each(|body| driven.hover(body, &region.land));
    // What draws it moves it already.
    if worn().flat_map(|object| &object.motion).any(|motion| motion.destination.is_some()) {
        driven.motion = Motion { pose, ..Motion::default() };
    }
    driven
}

/// Also gives whether a drive has yet to arrive.
pub(super) fn body_of(region: &mut RegionState, id: AvatarId, number: u64) -> (Body, bool) {
    let (pose, movement) = (region[id].local().into(), region[id].movement);
    let mut driven = driven(region, id);
    let walker = region[id].walker.get_or_insert_default();
    walker.steer(&mut driven.motion, movement);
    driven.is_striving |= walker.keys & MOVING_KEYS != 0;

    let driven = driven.within_limits();
    let mut body = Body::new(number, region.population.figures().walking.clone(), Role::Free, pose);
    (body.nature.locks, body.motion) = (BVec3::TRUE, driven.motion);
    (body, driven.is_striving)
}

pub(super) fn move_avatar(
    region: &mut RegionState,
    id: AvatarId,
    mut motion: Motion,
    is_striving: bool,
) {
    // The region's edges are walls.
    let inside = region.land.confine(motion.pose.position);
    motion.velocity = Vec3::select(inside.cmpeq(motion.pose.position), motion.velocity, Vec3::ZERO);
    motion.pose.position = inside;
    region.population.set_placement(Thing::Avatar(id), motion.pose.into());
    // An object goes on feeling one who stands on it.
    let key = region[id].key;
    let is_felt = region
        .physics
        .collisions
        .keys()
        .any(|&(own, other)| other == key || own == key && !other.is_null());
    let walker = region[id].walker.get_or_insert_default();
    walker.rising.take_if(|rising| {
        rising.frames = rising.frames.saturating_add(1);
        rising.is_over()
    });
    if walker.drift.end_step(motion.velocity, walker.is_on_foot, is_striving || is_felt) {
        bodies::halt_avatar(region, id);
    }
}
