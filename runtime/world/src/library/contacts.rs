//! Choosing which touches and collisions a script feels.

use super::prelude::*;
use crate::model::contact::CollisionFilter;

fn collision_filter(call: &mut Call<'_>, name: &str, key: Key, accepts: bool) {
    call.run_state().collision_filter =
        Some(CollisionFilter { name: name.into(), key, accepts }.into());
}

bindings! { call;
    llPassTouches(rule) => call.prim().passes_touches = rule,
    llPassCollisions(rule) => call.prim().passes_collisions = rule,
    llCollisionFilter(name, key, accepts) => collision_filter(call, name, key, accepts),
}
