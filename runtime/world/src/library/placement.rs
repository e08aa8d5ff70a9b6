//! Setting and reading positions, rotations and sizes.

use super::prelude::*;
use crate::avatar::AVATAR_SIZE;
use crate::prim::{LARGEST_SIZE, SMALLEST_SIZE};
use crate::space::{REGION_HEIGHT, REGION_WIDTH, is_in_region};

/// The farthest that one call moves a root.
const LONGEST_STEP: f32 = 10.0;
/// A child or a sitter that is asked to go farther from the root stays where it is.
const LONGEST_OFFSET: f32 = 64.0;
const LONGEST_WORN_OFFSET: f32 = 3.5;

impl Region {
    pub(super) fn resize(&mut self, prim: PrimId, size: Vec3) {
        if self[prim].resize(size) {
            self.prim_changed(prim, CHANGED_SCALE);
        }
    }

    /// The nearest place that is in the region and not under the ground.
    pub(super) fn confine(&self, position: Vec3) -> Vec3 {
        let far_corner = Vec3::new(REGION_WIDTH, REGION_WIDTH, REGION_HEIGHT);
        position.min(far_corner).max(Vec3::Z * self.land.ground)
    }

    /// The mean of the prims' positions, relative to the root.
    fn middle(&self, object: ObjectId) -> Vec3 {
        let prims = &self[object].prims;
        prims[1..].iter().map(|&prim| self[prim].local.position).sum::<Vec3>() / prims.len() as f32
    }

    /// Relative to the root, and round the sitters too.
    fn bounding_box(&self, key: Key) -> Option<List> {
        let object = match self.thing(key)? {
            Thing::Avatar(_) => return Some(values![-AVATAR_SIZE / 2.0, AVATAR_SIZE / 2.0]),
            Thing::Prim(prim) => self.object_of(prim),
        };
        let children = object.prims[1..].iter().map(|&prim| (self[prim].local, self[prim].size));
        let sitters = object.sitters.iter().map(|&sitter| (self[sitter].local, AVATAR_SIZE));
        let half = self[object.root()].size / 2.0;
        let (least, most) =
            children.chain(sitters).fold((-half, half), |(least, most), (at, size)| {
                let reach = glam::Mat3::from_quat(at.rotation).abs() * size / 2.0;
                (least.min(at.position - reach), most.max(at.position + reach))
            });
        Some(values![least, most])
    }
}

impl Call<'_> {
    /// For a child or a sitter it is an offset from the root.
    pub fn set_position(&mut self, target: Thing, wanted: Vec3) -> Attempt {
        let position = if !self.is_root(target) {
            Some(wanted).filter(|offset| offset.length() <= LONGEST_OFFSET)
        } else if self.object().wearer().is_some() {
            Some(wanted.clamp_length_max(LONGEST_WORN_OFFSET))
        } else {
            let reached = self.local(target).position.move_towards(wanted, LONGEST_STEP);
            self.may_move()?.then(|| self.region.confine(reached))
        };
        let local = self.local(target);
        local.position = position.unwrap_or(local.position);
        self.region.relocate(self.object);
        Ok(())
    }

    /// A child takes the root's rotation once more than it should, as it does in Second Life.
    pub fn set_rotation(&mut self, target: Thing, rotation: Quat) -> Attempt {
        let root = Thing::Prim(self.object().root());
        let extra = if target == root { Quat::IDENTITY } else { self.local(root).rotation };
        self.set_local_rotation(target, extra * rotation)
    }

    pub fn set_local_rotation(&mut self, target: Thing, rotation: Quat) -> Attempt {
        if !self.is_root(target) || self.may_move()? {
            self.local(target).rotation = rotation;
        }
        Ok(())
    }

    /// A physical object is not a script's to place.
    fn may_move(&mut self) -> Attempt<bool> {
        let object = self.object();
        if object.plays_keyframes() {
            Err(
                "Cannot use a script to move a linkset while it is playing an animation. Stop the \
                 animation first.",
            )?;
        }
        Ok(object.wearer().is_some() || !object.has_status(STATUS_PHYSICS))
    }

    fn is_root(&mut self, target: Thing) -> bool {
        target == Thing::Prim(self.object().root())
    }

    fn local(&mut self, target: Thing) -> &mut Placement {
        match target {
            Thing::Prim(prim) => &mut self.region[prim].local,
            Thing::Avatar(avatar) => &mut self.region[avatar].local,
        }
    }
}

/// Whether the object has got there.
fn set_region_pos(call: &mut Call<'_>, wanted: Vec3) -> Attempt<bool> {
    if call.object().wearer().is_some() || !is_in_region(wanted) || !call.may_move()? {
        return Ok(false);
    }
    let (root, position) = (call.object().root(), call.region.confine(wanted));
    call.region[root].local.position = position;
    call.region.relocate(call.object);
    Ok(position.distance(wanted) <= 0.1)
}

/// The least and the most that the whole object can be scaled by.
fn scale_limits(call: &Call<'_>) -> (f32, f32) {
    let sizes = call.region[call.object].prims.iter().map(|&prim| call.region[prim].size);
    sizes.fold((0.0, f32::MAX), |(least, most), size| {
        (least.max(SMALLEST_SIZE / size.min_element()), most.min(LARGEST_SIZE / size.max_element()))
    })
}

fn scale_by_factor(call: &mut Call<'_>, factor: f32) -> bool {
    let (least, most) = scale_limits(call);
    if !(least..=most).contains(&factor) || call.object().has_status(STATUS_PHYSICS) {
        return false;
    }
    call.each_prim(LINK_ALL_CHILDREN, |call, prim| call.region[prim].local.position *= factor);
    call.each_prim(LINK_SET, |call, prim| {
        call.region.resize(prim, call.region[prim].size * factor)
    });
    true
}

bindings! { call;
    llGetPos() => call.placement().position,
    llGetRot() => call.placement().rotation,
    llGetLocalPos() => call.prim().local.position,
    llGetLocalRot() => call.prim().local.rotation,
    llGetRootPosition() => call.region.root_placement(call.object).position,
    llGetRootRotation() => call.region.root_placement(call.object).rotation,
    llSetPos(position) => call.set_position(Thing::Prim(call.prim), position),
    llSetRegionPos(position) => set_region_pos(call, position),
    llSetRot(rotation) => call.set_rotation(Thing::Prim(call.prim), rotation),
    llSetLocalRot(rotation) => call.set_local_rotation(Thing::Prim(call.prim), rotation),
    llGetScale() => call.prim().size,
    llSetScale(size) => call.region.resize(call.prim, size),
    llScaleByFactor(factor) => scale_by_factor(call, factor),
    llGetMinScaleFactor() => scale_limits(call).0,
    llGetMaxScaleFactor() => scale_limits(call).1,
    llGetGeometricCenter() => call.region.middle(call.object),
    llGetBoundingBox(key) => call.region.bounding_box(key),
}
