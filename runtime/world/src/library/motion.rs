//! Drawing an object towards a place or a heading.

use super::prelude::*;
use crate::model::motion::Motion;
use crate::model::space::turn_towards;
use crate::systems::{motion, placement};

/// `llMoveToTarget` does nothing for a goal that is this many metres away, or more.
const FARTHEST_PULL: f32 = 65.0;

fn steer(call: &mut Call<'_>, change: impl FnOnce(&mut Motion)) {
    motion::steer(call.region, call.object, change);
}

fn move_to_target(call: &mut Call<'_>, goal: Vec3, seconds: f32) {
    let is_near = goal.distance(call.region.root_placement(call.object).position) < FARTHEST_PULL;
    let destination = (is_near && seconds > 0.0).then(|| (call.region.land.confine(goal), seconds));
    steer(call, |motion| motion.destination = destination);
}

/// An object that is worn, or is not physical, turns at once.
fn turn_to(call: &mut Call<'_>, goal: Quat, seconds: f32) -> Attempt {
    let object = call.object();
    if object.wearer().is_some() || !object.has_status(STATUS_PHYSICS) {
        let prim = Thing::Prim(call.prim);
        return Ok(placement::set_local_rotation(call.region, call.object, prim, goal)?);
    }
    steer(call, |motion| motion.heading = Some((goal, seconds.max(f32::MIN_POSITIVE))));
    Ok(())
}

/// Points the object's top at a place.
fn look_at(call: &mut Call<'_>, place: Vec3, seconds: f32) -> Option<Attempt> {
    let goal = turn_towards(Vec3::Z, place - call.placement().position)?;
    Some(turn_to(call, goal, seconds))
}

bindings! { call;
    llMoveToTarget(goal, seconds) => move_to_target(call, goal, seconds),
    llStopMoveToTarget() => steer(call, |motion| motion.destination = None),
    llRotLookAt(goal, _: f32, damping) => turn_to(call, goal, damping),
    llLookAt(place, _: f32, damping) => look_at(call, place, damping),
    llStopLookAt() => steer(call, |motion| motion.heading = None),
}
