//! One frame of physics: gathers what may touch, has the solver move it, and acts on the result.

mod cast;
mod collisions;
mod footing;
mod limbs;
mod walking;

use glam::Vec3;
use lslvm_compiler::builtins::constants::*;
use lslvm_physics::{Bounds, Motion};

use self::cast::{Cast, Player};
use super::{bodies, navigation, objects, sitting};
use crate::model::happening::HappeningKind;
use crate::model::ids::{ObjectId, Thing};
use crate::model::physics::drift::{STILL_SPEED, bounded};
use crate::model::physics::drives::TOP_SPIN;
use crate::model::physics::shape::MOST_SHAPES;
use crate::model::region::RegionState;
use crate::model::space::{REGION_WIDTH, is_in_region};

/// Those that wake beyond this many stop being physical.
const MOST_AWAKE: usize = 2000;

/// What is deeper underground than this has left the world, in metres.
const DEPTH: f32 = 10.0;
/// How far an object with `STATUS_SANDBOX` may stray.
const SANDBOX_REACH: f32 = 10.0;

pub(crate) fn step(region: &mut RegionState) {
    navigation::guide(region);
    region.physics.is_booked = false;
    enforce_limits(region);
    let mut cast = Cast::gather(region);
    let ground = ground_slab(region.land.ground);
    let outcome = region.physics.simulation.step(&mut cast.bodies, &cast.joints, ground);

    let mut is_held = vec![false; cast.bodies.len()];
    for side in outcome
        .touches
        .iter()
        .filter(|touch| touch.normal != Vec3::ZERO)
        .flat_map(|touch| [Some(touch.first), touch.second])
        .flatten()
    {
        is_held[side.body] = true;
    }
    for (player, body) in cast.players.iter().zip(&cast.bodies) {
        if let Player::Sleeper(object, _) = *player
            && is_astir(&body.motion)
        {
            bodies::wake(region, object);
        }
    }
    for (avatar, limbs) in &cast.dolls {
        if !region[*avatar].is_awake() && limbs::is_astir(&cast.bodies[limbs.clone()]) {
            bodies::loosen(region, *avatar);
        }
    }
    let mut meetings = collisions::meetings(region, &cast, &outcome.touches);
    footing::find_footing(region, &mut cast, &outcome.touches, &mut meetings);
    collisions::report(region, meetings);

    for (index, (player, body)) in cast.players.iter().zip(&cast.bodies).enumerate() {
        match *player {
            Player::Mover(object, ..) if outcome.jammed.binary_search(&index).is_ok() => {
                freeze(region, object, "it is in too thick a crowd")
            }
            Player::Mover(object, _, is_striving) => {
                move_object(region, object, body.motion, is_held[index], is_striving)
            }
            Player::Sleeper(object, _) if region[object].is_awake() => {
                move_object(region, object, body.motion, is_held[index], false)
            }
            Player::Walker(avatar, is_striving) => {
                walking::move_avatar(region, avatar, body.motion, is_striving)
            }
            Player::Sleeper(..) | Player::Still(..) | Player::Bystander(_) | Player::Limb(_) => {}
        }
    }
    for (avatar, limbs) in cast.dolls {
        if !region[avatar].is_awake() {
            continue;
        }
        if limbs.clone().any(|limb| outcome.jammed.binary_search(&limb).is_ok()) {
            limbs::freeze(region, avatar, "it is in too thick a crowd");
        } else {
            let is_held = is_held[limbs.clone()].contains(&true);
            limbs::move_doll(region, avatar, &cast.bodies[limbs], is_held);
        }
    }
    let has_walkers = region.population.avatars.values().any(|avatar| avatar.is_awake());
    if has_walkers || !region.physics.awake.is_empty() || !region.physics.collisions.is_empty() {
        bodies::book_step(region);
    } else {
        region.physics.simulation = Default::default();
    }
}

/// The ground reaches past the edges, so that nothing tips over them.
fn ground_slab(height: f32) -> Bounds {
    const MARGIN: f32 = 64.0;
    let far = REGION_WIDTH + MARGIN;
    Bounds { min: Vec3::new(-MARGIN, -MARGIN, height - MARGIN), max: Vec3::new(far, far, height) }
}

fn is_astir(motion: &Motion) -> bool {
    motion.velocity.length().max(motion.spin.length()) >= STILL_SPEED
}

fn enforce_limits(region: &mut RegionState) {
    for (count, id) in
        Vec::from_iter(region.physics.awake.values().copied()).into_iter().enumerate()
    {
        if !region[id].is_physical() {
            bodies::halt(region, id);
        } else if count >= MOST_AWAKE {
            freeze(region, id, &format!("{MOST_AWAKE} objects are moving already"));
        } else if region[id].prims.len() > MOST_SHAPES
            && region.population.shape_of(id).prims.len() > MOST_SHAPES
        {
            freeze(region, id, &format!("it has more than {MOST_SHAPES} prims with shapes"));
        }
    }
}

fn freeze(region: &mut RegionState, id: ObjectId, reason: &str) {
    region[id].status &= !STATUS_PHYSICS;
    bodies::halt(region, id);
    region.report_of_object(
        id,
        HappeningKind::Throttled { text: format!("physics is turned off, since {reason}") },
    );
}

fn move_object(
    region: &mut RegionState,
    id: ObjectId,
    motion: Motion,
    is_held: bool,
    is_striving: bool,
) {
    let (root, position) = (Thing::Prim(region[id].root()), motion.pose.position);
    region.population.set_placement(root, motion.pose.into());
    let body = region[id].body_mut();
    let before = std::mem::replace(&mut body.spin, bounded(motion.spin, TOP_SPIN));
    let is_turning = body.spin.length() >= STILL_SPEED
        || !is_held && body.spin.length() > before.length() * 1.001;
    let is_sleepy = body.drift.end_step(motion.velocity, is_held, is_striving || is_turning);
    let has_strayed = body.sandbox.distance(position) > SANDBOX_REACH;
    if !is_in_region(position) || position.z < region.land.ground - DEPTH {
        leave_world(region, id);
    } else if has_strayed && region[id].has_status(STATUS_SANDBOX) {
        region[id].status &= !STATUS_PHYSICS;
        bodies::halt(region, id);
    } else if is_sleepy {
        bodies::halt(region, id);
    }
}

/// Its sitters are left at the edge.
fn leave_world(region: &mut RegionState, id: ObjectId) {
    let root = Thing::Prim(region[id].root());
    let edge = region.land.confine(region.position_of(root));
    region.population.set_position(root, edge);
    sitting::unseat_all(region, id);
    let object = &region[id];
    if object.temporary
        || object.has_status(STATUS_DIE_AT_EDGE) && !object.has_status(STATUS_RETURN_AT_EDGE)
    {
        objects::destroy(region, id, region.now);
    } else {
        objects::return_to_owner(region, id);
    }
}
