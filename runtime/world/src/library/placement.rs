//! Setting and reading positions, rotations and sizes.

use super::prelude::*;
use crate::model::physique::AVATAR_SIZE;
use crate::systems::placement;

/// How much larger a standing avatar's bounding box is than its size.
const STANDING_MARGIN: Vec3 = Vec3::new(0.1, 0.1, 0.2);

/// The mean of the prims' positions, relative to the root.
fn geometric_centre(region: &RegionState, object: ObjectId) -> Vec3 {
    let offsets = region.prims_in(object).skip(1).map(|prim| prim.local().position);
    offsets.sum::<Vec3>() / region[object].prims.len() as f32
}

/// The size of a prim's physical shape, which is never thinner than 5 cm.
fn solid_size(region: &RegionState, prim: PrimId) -> Vec3 {
    const THINNEST: f32 = 0.05;
    region[prim].built_size(region.now).max(Vec3::splat(THINNEST))
}

/// Places the script's prim with one of the system's functions. Only the owner hears of a refusal.
fn place<T>(
    call: &mut Call<'_>,
    set: fn(&mut RegionState, ObjectId, Thing, T) -> Result<(), &'static str>,
    value: T,
) -> Attempt {
    set(call.region, call.object, Thing::Prim(call.prim), value).map_err(Complaint::for_owner)
}

/// The least and the greatest corner, relative to the root, of a box round the prims and the
/// sitters.
fn bounding_box(region: &RegionState, key: Key) -> Option<List> {
    let object = match region.thing(key)? {
        Thing::Avatar(avatar) => {
            let margin = if region[avatar].seat.is_none() { STANDING_MARGIN } else { Vec3::ZERO };
            let half = (AVATAR_SIZE + margin) / 2.0;
            return Some(values![-half, half]);
        }
        Thing::Prim(prim) => region.object_of(prim),
    };
    // Turning a box takes longer than a visit does.
    region.meter.charge(Work::Visits(2 * object.link_count()));
    let children = region
        .walk(&object.prims[1..])
        .map(|&prim| (region[prim].local(), solid_size(region, prim)));
    let sitters = region.walk(&object.sitters).map(|&sitter| (region[sitter].local(), AVATAR_SIZE));
    let half = solid_size(region, object.root()) / 2.0;
    let (least, most) = children.chain(sitters).fold((-half, half), |(least, most), (at, size)| {
        let reach = glam::Mat3::from_quat(at.rotation).abs() * size / 2.0;
        (least.min(at.position - reach), most.max(at.position + reach))
    });
    Some(values![least, most])
}

bindings! { call;
    llGetPos() => call.placement().position,
    llGetRot() => call.placement().rotation,
    llGetLocalPos() => call.prim().local().position,
    llGetLocalRot() => call.prim().local().rotation,
    llGetRootPosition() => call.region.root_placement(call.object).position,
    llGetRootRotation() => call.region.root_placement(call.object).rotation,
    llSetPos(position) => place(call, placement::set_position, position),
    llSetRegionPos(position) =>
        placement::set_region_position(call.region, call.object, position).map_err(Complaint::for_owner),
    llSetRot(rotation) => place(call, placement::set_rotation, rotation),
    llSetLocalRot(rotation) => place(call, placement::set_local_rotation, rotation),
    llGetScale() => call.prim().size,
    llSetScale(size) => placement::resize(call.region, call.prim, size),
    llScaleByFactor(factor) => placement::scale_by_factor(call.region, call.object, factor),
    llGetMinScaleFactor() => placement::scale_limits(call.region, call.object).0,
    llGetMaxScaleFactor() => placement::scale_limits(call.region, call.object).1,
    llGetGeometricCenter() => geometric_centre(call.region, call.object),
    llGetBoundingBox(key) => bounding_box(call.region, key),
}
