//! Adding and removing the positions and rotations that a script wants to be told of reaching.

use super::prelude::*;
use crate::model::targets::{Goal, Target};
use crate::systems::targets;

fn add(call: &mut Call<'_>, goal: Goal, range: f32) -> i32 {
    targets::add_target(call.region, call.script, goal, range)
}

fn remove(call: &mut Call<'_>, handle: i32, rotation: bool) {
    let is_named = |target: &Target| target.handle == handle && target.is_rotation() == rotation;
    targets::remove_targets(call.region, call.script, is_named);
}

bindings! { call;
    llTarget(position, range) => add(call, Goal::Position(position), range),
    llRotTarget(rotation, range) => add(call, Goal::Rotation(rotation), range),
    llTargetRemove(handle) => remove(call, handle, false),
    llRotTargetRemove(handle) => remove(call, handle, true),
}
