//! What a script is told of an avatar or an object that touches it, hits it or is sensed.

use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::*;

use crate::model::event::Detected;
use crate::model::ids::{PrimId, Thing};
use crate::model::key::Key;
use crate::model::region::RegionState;

/// Describes `thing` as it is now, for the scripts in `observer`.
pub(crate) fn detect(region: &RegionState, thing: Thing, observer: PrimId) -> Detected {
    Detected {
        key: region.key_of(thing),
        name: region.name_of(thing),
        owner: region.owner_of(thing).key,
        rezzer: match thing {
            Thing::Prim(prim) => region.object_of(prim).rezzer,
            Thing::Avatar(_) => Key::NULL,
        },
        kind: detected_kind(region, thing),
        placement: region.placement_of(thing),
        velocity: region.velocity_of(thing),
        same_group: region.owner_of(thing).group == region.owner_of(Thing::Prim(observer)).group,
        link: 0,
        touch: None,
        damage: None,
    }
}

/// The `AGENT`, `ACTIVE`, `PASSIVE`, `SCRIPTED` and `DAMAGEABLE` bits that describe a thing.
pub(crate) fn detected_kind(region: &RegionState, thing: Thing) -> i32 {
    match thing {
        Thing::Avatar(avatar) if region[avatar].seat.is_some() => AGENT | PASSIVE,
        Thing::Avatar(_) => AGENT | ACTIVE,
        Thing::Prim(prim) => {
            let object = region[prim].object;
            let scripted = region.scripts_in(object).any(|script| region[script].is_running());
            let activity = if region[object].has_status(STATUS_PHYSICS) { ACTIVE } else { PASSIVE };
            let is_damageable = region.scripts_in(object).any(|script| {
                region[script].handles(Event::ON_DAMAGE)
                    || region[script].handles(Event::FINAL_DAMAGE)
            });
            let bit = |is_set, bit| if is_set { bit } else { 0 };
            activity | bit(scripted, SCRIPTED) | bit(is_damageable, DAMAGEABLE)
        }
    }
}
