//! The movement keys that an avatar holds, and the scripts that have taken them.

use glam::Vec3;
use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::RC_REJECT_AGENTS;

use super::rays::{self, Blindness};
use super::{bodies, events, movement};
use crate::model::agenda::Task;
use crate::model::event::RaisedEvent;
use crate::model::ids::AvatarId;
use crate::model::physics::walker::{KNEE_HEIGHT, MOVING_KEYS, STRIDING_KEYS};
use crate::model::physique::{AVATAR_SIZE, Movement};
use crate::model::region::RegionState;
use crate::model::timer::SHORTEST_PERIOD;
use crate::model::values::values;

/// Sets which `CONTROL_*` keys the avatar holds down.
pub(crate) fn hold_keys(region: &mut RegionState, avatar: AvatarId, keys: i32) {
    let before = std::mem::replace(&mut region[avatar].held_keys, keys);
    send_keys(region, avatar, before ^ keys);
    if before == 0 && keys != 0 {
        region.agenda.book(region.now.after(SHORTEST_PERIOD), Task::RepeatKeys(avatar));
    }
}

/// Raises `control` again, for as long as any key stays down.
pub(crate) fn repeat_keys(region: &mut RegionState, avatar: AvatarId) {
    if region[avatar].held_keys != 0 {
        send_keys(region, avatar, 0);
        region.agenda.book(region.now.after(SHORTEST_PERIOD), Task::RepeatKeys(avatar));
    }
}

/// Raises `control` in each script that has taken a key which is held or has `changed`.
fn send_keys(region: &mut RegionState, avatar: AvatarId, changed: i32) {
    let (key, held) = (region[avatar].key, region[avatar].held_keys);
    let grants = region.population.scripts.iter().map(|(id, script)| (id, &script.run_state.grant));
    let takers: Vec<_> = grants
        .filter(|(_, grant)| grant.avatar == Some(avatar))
        .filter(|(_, grant)| grant.controls & (held | changed) != 0)
        .map(|(script, grant)| (script, grant.controls, grant.passes_on))
        .collect();
    let mut free = held & MOVING_KEYS;
    for (script, taken, passes_on) in takers {
        free &= if passes_on { !0 } else { !taken };
        let arguments = values![key, held & taken, changed & taken];
        events::raise(region, script, &RaisedEvent::new(Event::CONTROL, arguments));
    }
    walk(region, avatar, free);
}

/// Has the keys that no script keeps from an avatar move it.
fn walk(region: &mut RegionState, id: AvatarId, keys: i32) {
    let is_held = region[id].walker.is_none();
    if keys == 0 && is_held || region[id].is_sitting() || region[id].doll().is_some() {
        return;
    }
    let level = if is_held { level_in_mid_air(region, id) } else { None };
    let is_standing = region[id].movement == Movement::Standing;
    let Some(walker) = bodies::loosen(region, id) else { return };
    (walker.keys, walker.level, walker.is_on_foot) =
        (keys, walker.level.or(level), walker.is_on_foot || is_held);
    let strides = keys & STRIDING_KEYS != 0;
    if strides && is_standing || !strides && walker.is_striding {
        walker.is_striding = strides;
        movement::set_movement(
            region,
            id,
            if strides { Movement::Walking } else { Movement::Standing },
        );
    }
}

/// The height of an avatar's feet, if it stands on nothing.
fn level_in_mid_air(region: &mut RegionState, id: AvatarId) -> Option<f32> {
    let middle = region[id].local().position;
    let feet = middle.z - AVATAR_SIZE.z / 2.0;
    let blindness = Blindness { rejected: RC_REJECT_AGENTS, sees_phantoms: false };
    let below = rays::cast(
        region,
        middle,
        middle - Vec3::Z * (AVATAR_SIZE.z / 2.0 + KNEE_HEIGHT),
        blindness,
    );
    (below.is_empty() && region[id].movement != Movement::Flying).then_some(feet)
}
