//! The movement keys that an avatar holds, and the scripts that have taken them.

use lslvm_compiler::builtins::Event;

use super::events;
use crate::model::agenda::Task;
use crate::model::event::RaisedEvent;
use crate::model::ids::AvatarId;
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
        .map(|(script, grant)| (script, grant.controls))
        .collect();
    for (script, taken) in takers {
        let arguments = values![key, held & taken, changed & taken];
        events::raise(region, script, &RaisedEvent::new(Event::CONTROL, arguments));
    }
}
