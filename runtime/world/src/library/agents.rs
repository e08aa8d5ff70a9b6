//! What a script can learn of avatars, and do to them.

use super::prelude::*;
use crate::model::animation::{ClipSource, PlaylistEntry};
use crate::model::physique::{AVATAR_SIZE, Movement};
use crate::model::population::avatar::Avatar;
use crate::model::space::is_in_region;
use crate::systems::avatars;

/// Every avatar's `DATA_BORN`.
const BIRTHDAY: &str = "2010-01-01";

const TELEPORT_REFUSAL: &str = "Script trying to teleport agent without current permission!";

/// The `AGENT_*` bits that describe an avatar.
fn agent_info(call: &mut Call<'_>, key: Key) -> Option<i32> {
    let avatar = call.avatar(key)?;
    let movement = match avatar.movement {
        Movement::Standing => 0,
        Movement::Walking => AGENT_WALKING,
        Movement::Running => AGENT_WALKING | AGENT_ALWAYS_RUN,
        Movement::Flying => AGENT_FLYING | AGENT_IN_AIR,
        Movement::Sitting => AGENT_SITTING | AGENT_ON_OBJECT,
    };
    let playing = &call.region.animations.playlists[avatar.actor].entries;
    let posture = |entry: &PlaylistEntry| match (&entry.animation.source, &*entry.animation.name) {
        (ClipSource::BuiltIn(_), "busy") => AGENT_BUSY,
        (ClipSource::BuiltIn(_), "away") => AGENT_AWAY,
        _ => 0,
    };
    let attachment = |&worn| match call.region.scripts_in(worn).next() {
        Some(_) => AGENT_ATTACHMENTS | AGENT_SCRIPTED,
        None => AGENT_ATTACHMENTS,
    };
    Some(
        call.region
            .walk(&avatar.attachments)
            .map(attachment)
            .chain(playing.iter().map(posture))
            .fold(movement, |all, bits| all | bits),
    )
}

/// The region is one parcel, so every scope is the same.
fn agent_list(region: &RegionState, scope: i32) -> List {
    match scope {
        AGENT_LIST_PARCEL | AGENT_LIST_PARCEL_OWNER | AGENT_LIST_REGION => {
            region.present_avatars().map(|avatar| region[avatar].key.into_value()).collect()
        }
        _ => values!["INVALID_SCOPE"],
    }
}

/// Asks for data about an avatar. The request for an unknown one is never answered.
fn request(call: &mut Call<'_>, key: Key, read: impl Fn(&Avatar) -> Option<String>) -> Key {
    call.request_data(call.region.resident_with(key).and_then(|avatar| read(&call.region[avatar])))
}

fn agent_data(avatar: &Avatar, which: i32) -> Option<String> {
    Some(match which {
        DATA_ONLINE => i32::from(avatar.present || avatar.abroad.is_some()).to_string(),
        DATA_NAME => avatar.visitor.name.clone(),
        DATA_BORN => BIRTHDAY.into(),
        DATA_RATING => "0, 0, 0, 0, 0, 0".into(),
        DATA_PAYINFO => "0".into(),
        _ => return None,
    })
}

/// Outside an experience only the owner can be teleported. A landmark takes the avatar out of the
/// region.
fn teleport_agent(call: &mut Call<'_>, key: Key, landmark: &str, position: Vec3) -> Attempt {
    let avatar = call.granter(PERMISSION_TELEPORT).ok_or(TELEPORT_REFUSAL)?;
    let is_willing = avatar == call.owner() || call.region[avatar].joined_experience;
    if !is_willing || call.region.avatar_with(key) != Some(avatar) {
        return Ok(());
    }
    if !landmark.is_empty() {
        call.find_item(landmark)?;
        avatars::teleport_away(call.region, call.script, avatar, landmark);
    } else if is_in_region(position) {
        avatars::teleport(call.region, call.script, avatar, position);
    }
    Ok(())
}

/// Teleports the owner to `offset` from a place on the grid. Any other region is out of the world.
fn teleport_on_grid(call: &mut Call<'_>, key: Key, corner: Vec3, offset: Vec3) -> Attempt {
    let avatar = call.granter(PERMISSION_TELEPORT).ok_or(TELEPORT_REFUSAL)?;
    if avatar != call.owner() || call.region.avatar_with(key) != Some(avatar) {
        return Ok(());
    }
    let position = corner - call.region.land.corner() + offset;
    if is_in_region(position) {
        avatars::teleport(call.region, call.script, avatar, position);
    } else {
        let place = lslvm_vm::csv(&values![corner + offset]);
        avatars::teleport_away(call.region, call.script, avatar, &place);
    }
    Ok(())
}

fn set_agent_rot(call: &mut Call<'_>, rotation: Quat) -> Attempt {
    let refusal = "llSetAgentRot error: PERMISSION_TRIGGER_ANIMATION permission not set";
    let avatar = call.granter(PERMISSION_TRIGGER_ANIMATION).ok_or(refusal)?;
    avatars::turn(call.region, avatar, rotation);
    Ok(())
}

/// A key that names nothing in the region is taken for a group's, so the null key means no group.
fn same_group(call: &mut Call<'_>, key: Key) -> bool {
    let own = call.region[call.owner()].group;
    call.region.thing(key).map_or(key, |thing| call.region.owner_of(thing).group) == own
}

bindings! { call;
    llGetAgentSize(avatar) => call.avatar(avatar).map(|_| AVATAR_SIZE),
    llGetAgentInfo(avatar) => agent_info(call, avatar),
    llGetAgentLanguage(avatar) => call.avatar(avatar).map(|it| it.visitor.language.clone()),
    llGetAgentList(scope) => agent_list(call.region, scope),
    llGetRegionAgentCount() => call.region.present_avatars().count(),
    llGetDisplayName(avatar) => call.avatar(avatar).map(|it| it.visitor.display_name().to_owned()),
    llGetUsername(avatar) => call.avatar(avatar).map(|it| it.visitor.username()),
    llName2Key(name) => call.region.resident_named(name).filter(|it| it.present).map(|it| it.key),
    llSameGroup(key) => same_group(call, key),
    llRequestAgentData(avatar, which) => request(call, avatar, |it| agent_data(it, which)),
    llRequestUsername(avatar) => request(call, avatar, |it| Some(it.visitor.username())),
    llRequestDisplayName(avatar) =>
        request(call, avatar, |it| Some(it.visitor.display_name().into())),
    llRequestUserKey(name) =>
        call.request_data(Some(call.region.resident_named(name).map_or(Key::NULL, |it| it.key))),
    llTeleportAgent(avatar, landmark, position) => teleport_agent(call, avatar, landmark, position),
    llTeleportAgentGlobalCoords(avatar, corner, offset) =>
        teleport_on_grid(call, avatar, corner, offset),
    // No avatar has friends, and each has every slider of its shape half way.
    llIsFriend() => false,
    llGetVisualParams(avatar, sliders: ListRef) =>
        call.avatar(avatar).map(|_| vec![Value::Float(0.5); sliders.len()]),
    llSetAgentRot(rotation) => set_agent_rot(call, rotation),
}
