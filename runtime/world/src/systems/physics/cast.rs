//! Who takes part in a step: all that is awake, and all that it may touch.

use std::ops::Range;
use std::sync::Arc;

use glam::{BVec3, Vec3};
use lslvm_compiler::builtins::constants::*;
use lslvm_physics::{Body, Bounds, Joint, Presence, Role, STEP, Side};
use slotmap::Key;

use super::{limbs, walking};
use crate::model::ids::{AvatarId, ObjectId, Thing};
use crate::model::physics::drift::{STILL_SPEED, TOP_SPEED, bounded};
use crate::model::physics::drives::{self, TOP_SPIN};
use crate::model::physics::shape::{MOST_SHAPES, Shape};
use crate::model::physics::walker::Walker;
use crate::model::region::RegionState;

/// The share of its spin that an object loses in a second.
const SPIN_DAMPING: f32 = 0.05;

/// The flags say whether a drive has yet to arrive.
pub(super) enum Player {
    Mover(ObjectId, Arc<Shape>, bool),
    /// A physical object that something may hit. It wakes only if the step moves it.
    Sleeper(ObjectId, Arc<Shape>),
    Still(Arc<Shape>),
    Walker(AvatarId, bool),
    Bystander(AvatarId),
    Limb(AvatarId),
}

#[derive(Default)]
pub(super) struct Cast {
    /// These two are in the same order.
    pub players: Vec<Player>,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    /// The ragdolls that the step may move, each with the indexes of its limbs.
    pub dolls: Vec<(AvatarId, Range<usize>)>,
}

impl Cast {
    pub fn gather(region: &mut RegionState) -> Self {
        let mut cast = Self::default();
        for object in Vec::from_iter(region.physics.awake.values().copied()) {
            let (body, shape, is_striving) = free_body(region, object);
            cast.add(Player::Mover(object, shape, is_striving), body);
        }
        let (lying, others): (Vec<_>, Vec<_>) = region
            .present_avatars()
            .partition(|&avatar| region[avatar].doll().is_some() && !region[avatar].is_awake());
        for avatar in others {
            cast.add_avatar(region, avatar);
        }
        let is_brisk = |body: &Body| {
            let motion = &body.motion;
            // What rests on a support has only gravity's speed to gain, and will not.
            let gained = motion.acceleration.with_z(motion.acceleration.z.max(0.0)) * STEP;
            (motion.velocity + gained).length().max(motion.spin.length()) >= STILL_SPEED
        };
        let brisk = cast.reaches(is_brisk);
        let mut sleepers = region.population.sleepers_within(&brisk);
        sleepers.retain(|&object| {
            let is_solid =
                region[object].is_physical() && !region[object].has_status(STATUS_PHANTOM);
            is_solid && region.population.shape_of(object).prims.len() <= MOST_SHAPES
        });
        for &object in &sleepers {
            let (body, shape, _) = free_body(region, object);
            cast.add(Player::Sleeper(object, shape), body);
        }
        let is_within = |region: &RegionState, avatar, reaches: &[Bounds]| {
            let bounds = region.bounds_of_avatar(avatar);
            reaches.iter().any(|reach| reach.overlaps(bounds))
        };
        let (struck, lying): (Vec<_>, Vec<_>) =
            lying.into_iter().partition(|&avatar| is_within(region, avatar, &brisk));
        struck.into_iter().for_each(|avatar| cast.add_doll(region, avatar));
        let reaches = cast.reaches(|_| true);
        for avatar in lying.into_iter().filter(|&avatar| is_within(region, avatar, &reaches)) {
            let (position, number) = (region[avatar].local().position, number_of(avatar));
            let limbs = region[avatar].doll().map(|it| limbs::fixed_bodies(it, position, number));
            limbs.into_iter().flatten().for_each(|limb| cast.add(Player::Limb(avatar), limb));
        }
        sleepers.sort_unstable();
        for object in region.population.still_within(&reaches) {
            if sleepers.binary_search(&object).is_err()
                && presence_of(region, object) != Presence::Phantom
            {
                cast.add_still(region, object);
            }
        }
        cast
    }

    /// The prim or the avatar that a side is. A sitter's part counts as its seat's root.
    pub fn thing_at(&self, side: Side) -> Thing {
        match &self.players[side.body] {
            Player::Mover(_, shape, _) | Player::Sleeper(_, shape) | Player::Still(shape) => {
                Thing::Prim(*shape.prims.get(side.part).unwrap_or(&shape.prims[0]))
            }
            Player::Walker(avatar, _) | Player::Bystander(avatar) | Player::Limb(avatar) => {
                Thing::Avatar(*avatar)
            }
        }
    }

    fn add(&mut self, player: Player, body: Body) {
        self.players.push(player);
        self.bodies.push(body);
    }

    fn reaches(&self, is_wanted: impl Fn(&Body) -> bool) -> Vec<Bounds> {
        let free = self
            .bodies
            .iter()
            .filter(|body| body.is_free() && body.nature.presence != Presence::Phantom);
        free.filter(move |body| is_wanted(body)).map(Body::reach).collect()
    }

    fn add_still(&mut self, region: &mut RegionState, id: ObjectId) {
        let shape = region.population.shape_of(id);
        let velocity = bounded(region.velocity_of(Thing::Prim(region[id].root())), TOP_SPEED);
        let spin = bounded(region.spin_of(id), TOP_SPIN);
        let role = if [velocity, spin] == [Vec3::ZERO; 2] { Role::Fixed } else { Role::Carried };
        let mut body = Body::new(
            region[id].serial,
            shape.solid.clone(),
            role,
            region.root_placement(id).into(),
        );
        body.nature.presence = presence_of(region, id);
        (body.motion.velocity, body.motion.spin) = (velocity, spin);
        self.add(Player::Still(shape), body);
    }

    fn add_doll(&mut self, region: &mut RegionState, id: AvatarId) {
        let (driven, number) = (walking::driven(region, id).within_limits().motion, number_of(id));
        let Some(Walker { drift, doll: Some(doll), .. }) = region[id].walker.as_deref() else {
            return;
        };
        let first = self.bodies.len();
        for limb in limbs::free_bodies(doll, driven, driven.velocity - drift.velocity, number) {
            self.add(Player::Limb(id), limb);
        }
        self.joints.extend(limbs::joints(doll, number));
        self.dolls.push((id, first..self.bodies.len()));
    }

    fn add_avatar(&mut self, region: &mut RegionState, id: AvatarId) {
        let number = number_of(id);
        if region[id].doll().is_some() {
            return self.add_doll(region, id);
        }
        if region[id].is_awake() {
            let (body, is_striving) = walking::body_of(region, id, number);
            return self.add(Player::Walker(id, is_striving), body);
        }
        let seat = region[id].seat_prim().map(|prim| region.object_of(prim));
        // One who sits on a physical object is a part of that.
        if seat.is_none_or(|seat| !seat.is_physical() && region.population.collides_seated(id)) {
            let (is_sitting, pose) =
                (seat.is_some(), region.placement_of(Thing::Avatar(id)).into());
            let figures = region.population.figures();
            let solid = if is_sitting { &figures.seated } else { &figures.standing };
            self.add(Player::Bystander(id), Body::new(number, solid.clone(), Role::Fixed, pose));
        }
    }
}

/// The id of an avatar's body. Objects count up from zero, and avatars keep their slots for good.
fn number_of(id: AvatarId) -> u64 {
    u64::MAX - u64::from(id.data().as_ffi() as u32)
}

/// Also gives its shape, and whether a drive has yet to arrive.
fn free_body(region: &mut RegionState, id: ObjectId) -> (Body, Arc<Shape>, bool) {
    let (shape, pose) = (region.population.laden_shape_of(id), region.root_placement(id).into());
    let mut free = Body::new(region[id].serial, shape.solid.clone(), Role::Free, pose);
    free.nature.presence = presence_of(region, id);
    let object = &mut region.population.objects[id];
    let locks =
        [STATUS_ROTATE_X, STATUS_ROTATE_Y, STATUS_ROTATE_Z].map(|axis| object.status & axis == 0);
    let driven = drives::drive(
        object.body.get_or_insert_default(),
        &shape,
        pose,
        object.motion.as_deref(),
        &region.land,
    );
    (free.nature.locks, free.nature.spin_damping) =
        (BVec3::from(locks), if shape.held_spin.is_some() { 0.0 } else { SPIN_DAMPING });
    (free.nature.is_frictionless, free.motion) = (driven.is_frictionless, driven.motion);
    (free, shape, driven.is_striving)
}

pub(super) fn presence_of(region: &RegionState, id: ObjectId) -> Presence {
    match &region[id] {
        object if object.detects_volume => Presence::Detector,
        object if object.has_status(STATUS_PHANTOM) || object.is_parting() => Presence::Phantom,
        _ => Presence::Solid,
    }
}
