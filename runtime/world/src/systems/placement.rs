//! The limits within which scripts move, turn and resize prims and sitters.
//!
//! A `target` is one of the prims or sitters of `object`. An error is the simulator's complaint.

use glam::{Quat, Vec3};
use lslvm_compiler::builtins::constants::{CHANGED_SCALE, STATUS_PHYSICS};

use super::{bodies, events};
use crate::model::fuel::Work;
use crate::model::ids::{ObjectId, PrimId, Thing};
use crate::model::population::object::Object;
use crate::model::population::prim::{LARGEST_SIZE, SMALLEST_SIZE};
use crate::model::region::RegionState;
use crate::model::space::is_in_region;

/// The farthest that one call moves a root, in metres.
const LONGEST_STEP: f32 = 10.0;
/// A child or a sitter that is asked to go farther from the root stays where it is.
const LONGEST_OFFSET: f32 = 64.0;
/// The farthest that an attachment can be from its attachment point.
const LONGEST_WORN_OFFSET: f32 = 3.5;

/// Moves a target towards `wanted`. For a child or a sitter that is an offset from the root.
pub(crate) fn set_position(
    region: &mut RegionState,
    object: ObjectId,
    target: Thing,
    wanted: Vec3,
) -> Result<(), &'static str> {
    let position = if target != root_of(region, object) {
        Some(wanted).filter(|offset| offset.length() <= LONGEST_OFFSET)
    } else if region[object].wearer().is_some() {
        Some(wanted.clamp_length_max(LONGEST_WORN_OFFSET))
    } else {
        let here = region.population.local_placement(target).position;
        may_move(&region[object])?
            .then(|| region.land.confine(here.move_towards(wanted, LONGEST_STEP)))
    };
    if let Some(position) = position {
        bodies::move_link(region, object, target, |region| {
            region.population.set_position(target, position)
        });
    }
    Ok(())
}

/// Moves an object any distance within the region, and returns whether it has got there.
pub(crate) fn set_region_position(
    region: &mut RegionState,
    object: ObjectId,
    wanted: Vec3,
) -> Result<bool, &'static str> {
    if region[object].wearer().is_some() || !is_in_region(wanted) || !may_move(&region[object])? {
        return Ok(false);
    }
    let (root, position) = (root_of(region, object), region.land.confine(wanted));
    bodies::move_link(region, object, root, |region| {
        region.population.set_position(root, position)
    });
    Ok(position.distance(wanted) <= 0.1)
}

/// Turns a target as `llSetRot` does. A child takes the root's rotation once more than it should,
/// as it does in Second Life.
pub(crate) fn set_rotation(
    region: &mut RegionState,
    object: ObjectId,
    target: Thing,
    rotation: Quat,
) -> Result<(), &'static str> {
    let root = root_of(region, object);
    let extra = if target == root {
        Quat::IDENTITY
    } else {
        region.population.local_placement(root).rotation
    };
    set_local_rotation(region, object, target, extra * rotation)
}

pub(crate) fn set_local_rotation(
    region: &mut RegionState,
    object: ObjectId,
    target: Thing,
    rotation: Quat,
) -> Result<(), &'static str> {
    if target != root_of(region, object) || may_move(&region[object])? {
        bodies::move_link(region, object, target, |region| {
            region.population.set_rotation(target, rotation)
        });
    }
    Ok(())
}

/// Resizes a prim, and raises `changed` if its size is different.
pub(crate) fn resize(region: &mut RegionState, prim: PrimId, size: Vec3) {
    let (now, rezzed_at, old_size) =
        (region.now, region.object_of(prim).rezzed_at, region[prim].size);
    if bodies::reshape(region, prim, |region| region[prim].resize(size)) {
        region[prim].rebuild_later(old_size, rezzed_at, now);
        events::prim_changed(region, prim, CHANGED_SCALE);
    }
}

/// The least and the most that a whole object can be scaled by.
pub(crate) fn scale_limits(region: &RegionState, object: ObjectId) -> (f32, f32) {
    let sizes = region.prims_in(object).map(|prim| prim.size);
    sizes.fold((0.0, f32::MAX), |(least, most), size| {
        (least.max(SMALLEST_SIZE / size.min_element()), most.min(LARGEST_SIZE / size.max_element()))
    })
}

/// Scales a whole object about its root, and returns whether that was allowed.
pub(crate) fn scale_by_factor(region: &mut RegionState, object: ObjectId, factor: f32) -> bool {
    let (least, most) = scale_limits(region, object);
    if !(least..=most).contains(&factor) || region[object].has_status(STATUS_PHYSICS) {
        return false;
    }
    let prims = region[object].prims.clone();
    for &child in &prims[1..] {
        region.meter.charge(Work::Recipient);
        let offset = region[child].local().position * factor;
        region.population.set_position(Thing::Prim(child), offset);
    }
    for prim in prims {
        region.meter.charge(Work::Recipient);
        resize(region, prim, region[prim].size * factor);
    }
    true
}

/// Whether a script may place the object's root. It may not if physics does.
fn may_move(object: &Object) -> Result<bool, &'static str> {
    if object.plays_keyframes() {
        return Err(
            "Cannot use a script to move a linkset while it is playing an animation. Stop the \
             animation first.",
        );
    }
    Ok(object.wearer().is_some() || !object.has_status(STATUS_PHYSICS))
}

fn root_of(region: &RegionState, object: ObjectId) -> Thing {
    Thing::Prim(region[object].root())
}
