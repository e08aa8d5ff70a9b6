//! A ragdoll's share of a step.

use std::num::NonZeroU32;

use glam::Vec3;
use lslvm_physics::{Body, Joint, Motion, Pose, Role};

use crate::model::happening::HappeningKind;
use crate::model::ids::{AvatarId, Thing};
use crate::model::physics::anatomy::{ANATOMY, LIMB_COUNT};
use crate::model::physics::doll::Doll;
use crate::model::physics::drift::{STILL_SPEED, TOP_SPEED, bounded};
use crate::model::physics::drives::TOP_SPIN;
use crate::model::physics::walker::Walker;
use crate::model::region::RegionState;
use crate::model::space::Placement;
use crate::systems::bodies;

/// The share of its spin that a limb loses in a second: at first, and once it has lain a while.
const SPIN_DAMPING: [f32; 2] = [2.0, 10.0];
/// The torque that it takes to turn a joint.
const JOINT_FRICTION: f32 = 0.05;
/// Counted from its landing. After the first its joints lock, since a limb could creep round its limits
/// for ever. After the second it is frozen.
const SETTLING_FRAMES: u32 = 5 * 45;
const MOST_FRAMES: u32 = 10 * 45;

/// One that is sinking faster than this, in metres a second, has yet to land.
const FALLING_SPEED: f32 = 6.0;
/// In metres. A limb's spin counts as the speed of a point so far from its middle.
const LIMB_REACH: f32 = 0.25;

/// The id of a limb's body. It differs from the avatar's own `number` in its upper half.
fn id_of(number: u64, limb: usize) -> u64 {
    number - ((limb as u64 + 1) << u32::BITS)
}

/// The limbs as they lie, for an avatar at `position`.
pub(super) fn fixed_bodies(doll: &Doll, position: Vec3, number: u64) -> [Body; LIMB_COUNT] {
    let places = doll.places(position);
    std::array::from_fn(|limb| {
        let solid = ANATOMY[limb].solid.clone();
        Body::new(id_of(number, limb), solid, Role::Fixed, places[limb].into())
    })
}

/// `driven` is the whole avatar's motion, and `push` what has been added to its speed.
pub(super) fn free_bodies(
    doll: &Doll,
    driven: Motion,
    push: Vec3,
    number: u64,
) -> [Body; LIMB_COUNT] {
    let mut bodies = fixed_bodies(doll, driven.pose.position, number);
    for (Body { nature, motion, .. }, limb) in bodies.iter_mut().zip(&doll.limbs) {
        (nature.role, nature.family) = (Role::Free, NonZeroU32::new(!number as u32));
        nature.spin_damping = SPIN_DAMPING[usize::from(doll.landed_frames >= SETTLING_FRAMES)];
        motion.velocity = bounded(limb.velocity + push, TOP_SPEED);
        (motion.spin, motion.acceleration) = (bounded(limb.spin, TOP_SPIN), driven.acceleration);
    }
    bodies
}

pub(super) fn joints(doll: &Doll, number: u64) -> impl Iterator<Item = Joint> {
    doll.limbs.iter().zip(&*ANATOMY).enumerate().filter_map(move |(index, (limb, segment))| {
        let (socket, limits) = if doll.landed_frames >= SETTLING_FRAMES {
            (Placement { rotation: limb.locked_at, ..limb.socket }, [[0.0; 2]; 3])
        } else {
            (limb.socket, segment.limits)
        };
        let ends = [
            (id_of(number, segment.parent?), socket.into()),
            (id_of(number, index), Pose::default()),
        ];
        Some(Joint { ends, limits, friction: JOINT_FRICTION })
    })
}

pub(super) fn is_astir(limbs: &[Body]) -> bool {
    let speed = |motion: Motion| motion.velocity.length().max(motion.spin.length() * LIMB_REACH);
    limbs.iter().any(|limb| speed(limb.motion) >= STILL_SPEED)
}

/// Takes a step's result. It sleeps as one, when every limb is still or its time is up.
pub(super) fn move_doll(region: &mut RegionState, id: AvatarId, limbs: &[Body], is_held: bool) {
    // The region's edges are walls, which stop it whole.
    let pelvis = limbs[0].motion.pose.position;
    let inside = region.land.confine(pelvis);
    region.population.set_position(Thing::Avatar(id), inside);
    let Some(Walker { drift, doll: Some(doll), .. }) = region[id].walker.as_deref_mut() else {
        return;
    };
    for (limb, Body { motion, .. }) in doll.limbs.iter_mut().zip(limbs) {
        limb.place = Pose { position: motion.pose.position - pelvis, ..motion.pose }.into();
        limb.velocity = Vec3::select(inside.cmpeq(pelvis), motion.velocity, Vec3::ZERO);
        limb.spin = motion.spin;
    }
    let velocity = doll.limbs[0].velocity;
    let has_landed = (is_held || doll.landed_frames > 0) && velocity.z > -FALLING_SPEED;
    doll.landed_frames = if has_landed { doll.landed_frames.saturating_add(1) } else { 0 };
    if doll.landed_frames == SETTLING_FRAMES {
        doll.lock_joints();
    }
    if drift.end_step(velocity, is_held, is_astir(limbs)) {
        halt(region, id);
    } else if is_held && doll.landed_frames >= MOST_FRAMES {
        freeze(region, id, "it has not come to rest within 10 s of landing");
    }
}

pub(super) fn freeze(region: &mut RegionState, id: AvatarId, reason: &str) {
    halt(region, id);
    let text = format!("the ragdoll is frozen, since {reason}");
    region.report_of_avatar(id, HappeningKind::Throttled { text });
}

fn halt(region: &mut RegionState, id: AvatarId) {
    let dolls = region[id].walker.iter_mut().flat_map(|walker| &mut walker.doll);
    for limb in dolls.flat_map(|doll| &mut doll.limbs) {
        (limb.velocity, limb.spin) = (Vec3::ZERO, Vec3::ZERO);
    }
    bodies::halt_avatar(region, id);
}
