//! Asking an avatar for permissions, or to join the experience, and losing what was granted.

use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::*;

use super::events;
use crate::model::event::RaisedEvent;
use crate::model::fuel::Work;
use crate::model::happening::HappeningKind;
use crate::model::ids::{AvatarId, ObjectId, ScriptId};
use crate::model::key::Key;
use crate::model::permissions::{Question, Wanted};
use crate::model::population::object::Object;
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::model::values::values;

/// The permissions that a sitter grants without being asked.
const SITTERS: i32 = PERMISSION_TRIGGER_ANIMATION
    | PERMISSION_TAKE_CONTROLS
    | PERMISSION_TRACK_CAMERA
    | PERMISSION_CONTROL_CAMERA;
/// The permissions that a wearer grants without being asked.
const WEARERS: i32 = SITTERS | PERMISSION_ATTACH | PERMISSION_OVERRIDE_ANIMATIONS;
/// The permissions that an avatar takes back by standing up, or by taking an attachment off.
pub(crate) const WHILE_IN_CONTACT: i32 = PERMISSION_TAKE_CONTROLS | PERMISSION_CONTROL_CAMERA;

/// The permissions that joining an experience grants.
const EXPERIENCE: i32 = PERMISSION_TAKE_CONTROLS
    | PERMISSION_TRIGGER_ANIMATION
    | PERMISSION_ATTACH
    | PERMISSION_TRACK_CAMERA
    | PERMISSION_CONTROL_CAMERA
    | PERMISSION_TELEPORT;

/// The permissions that an avatar grants an object's scripts without being asked.
pub(crate) fn granted_unasked(object: &Object, avatar: AvatarId) -> i32 {
    if object.wearer() == Some(avatar) {
        WEARERS
    } else if object.sitters.contains(&avatar) {
        SITTERS
    } else {
        0
    }
}

/// Puts a question to an avatar, in the place of any that the script has open. `text` describes it.
pub(crate) fn ask(
    region: &mut RegionState,
    script: ScriptId,
    avatar: AvatarId,
    wanted: Wanted,
    text: String,
) {
    withdraw_question(region, script);
    region[avatar].questions.push(Question { script, wanted });
    let avatar = region[avatar].label();
    region.report(script, HappeningKind::PermissionRequest { avatar, text });
}

/// Takes back the question that a script has open, if it has one.
pub(crate) fn withdraw_question(region: &mut RegionState, script: ScriptId) {
    for avatar in region.population.avatars.values_mut() {
        region.meter.charge(Work::Visits(1 + avatar.questions.len()));
        avatar.questions.retain(|question| question.script != script);
    }
}

/// Answers the avatar's oldest question.
pub(crate) fn answer(
    region: &mut RegionState,
    avatar: AvatarId,
    grants: bool,
) -> Result<(), Refusal> {
    if !region[avatar].has_question() {
        return Err(Refusal(format!("no script has asked {} anything", region[avatar].label())));
    }
    let Question { script, wanted } = region[avatar].questions.remove(0);
    match wanted {
        Wanted::Permissions(mask) => grant(region, script, avatar, if grants { mask } else { 0 }),
        Wanted::Experience => answer_experience(region, script, avatar, grants),
    }
    Ok(())
}

/// Replaces a script's permissions, and raises `run_time_permissions`.
pub(crate) fn grant(region: &mut RegionState, script: ScriptId, avatar: AvatarId, mask: i32) {
    region[script].run_state.grant.set(avatar, mask);
    events::raise(region, script, &RaisedEvent::new(Event::RUN_TIME_PERMISSIONS, values![mask]));
}

/// Silently takes `bits` from whatever `avatar` has granted the object's scripts.
pub(crate) fn revoke(region: &mut RegionState, object: ObjectId, avatar: AvatarId, bits: i32) {
    for script in region.scripts_in(object).collect::<Vec<_>>() {
        let grant = &mut region[script].run_state.grant;
        if grant.avatar == Some(avatar) {
            grant.set(avatar, grant.mask & !bits);
        }
    }
}

/// Has an avatar join the experience or decline it, and tells the script that asked.
pub(crate) fn answer_experience(
    region: &mut RegionState,
    script: ScriptId,
    avatar: AvatarId,
    joins: bool,
) {
    region[avatar].joined_experience = joins;
    let key = region[avatar].key;
    if joins {
        region[script].run_state.grant.set(avatar, EXPERIENCE);
        let granted = RaisedEvent::new(Event::EXPERIENCE_PERMISSIONS, values![key]);
        events::raise(region, script, &granted);
    } else {
        deny_experience(region, script, key, XP_ERROR_NOT_PERMITTED);
    }
}

/// Raises `experience_permissions_denied`, with one of `XP_ERROR_*`.
pub(crate) fn deny_experience(
    region: &mut RegionState,
    script: ScriptId,
    avatar: Key,
    reason: i32,
) {
    let denied = RaisedEvent::new(Event::EXPERIENCE_PERMISSIONS_DENIED, values![avatar, reason]);
    events::raise(region, script, &denied);
}
