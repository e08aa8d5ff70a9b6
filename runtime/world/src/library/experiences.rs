//! The experience that a scene can put every script in.

use super::permissions::Wanted;
use super::prelude::*;

/// What joining an experience grants.
const GRANTED: i32 = PERMISSION_TAKE_CONTROLS
    | PERMISSION_TRIGGER_ANIMATION
    | PERMISSION_ATTACH
    | PERMISSION_TRACK_CAMERA
    | PERMISSION_CONTROL_CAMERA
    | PERMISSION_TELEPORT;

impl Region {
    pub fn set_experience(&mut self, name: &str) {
        self.experience = Some((name.into(), self.keys.fresh()));
    }

    pub(super) fn answer_experience(&mut self, script: ScriptId, avatar: AvatarId, joins: bool) {
        self[avatar].joined_experience = joins;
        let key = self[avatar].key;
        if joins {
            self[script].life.grant.set(avatar, GRANTED);
            self.raise(script, &Raised::new(Event::EXPERIENCE_PERMISSIONS, values![key]));
        } else {
            self.raise(script, &denial(key, XP_ERROR_NOT_PERMITTED));
        }
    }
}

fn denial(avatar: Key, reason: i32) -> Raised {
    Raised::new(Event::EXPERIENCE_PERMISSIONS_DENIED, values![avatar, reason])
}

/// An avatar that has joined is not asked again.
fn request(call: &mut Call<'_>, key: Key) {
    match (call.region.experience.clone(), call.region.avatar_with(key)) {
        (None, _) => call.region.raise(call.script, &denial(key, XP_ERROR_NO_EXPERIENCE)),
        (_, None) => call.region.raise(call.script, &denial(key, XP_ERROR_INVALID_PARAMETERS)),
        (_, Some(avatar)) if call.region[avatar].joined_experience => {
            call.region.answer_experience(call.script, avatar, true);
        }
        (Some((name, _)), Some(avatar)) => {
            call.ask(avatar, Wanted::Experience, format!("the experience {name}"));
        }
    }
}

/// The null key names the script's own experience.
fn details(call: &mut Call<'_>, wanted: Key) -> Option<List> {
    let (name, key) = call.region.experience.clone()?;
    let owner = call.region[call.owner()].key;
    let details = values![name, owner, key, XP_ERROR_NONE, "no error", Key::NULL];
    (wanted.is_null() || wanted == key).then_some(details)
}

bindings! { call;
    llRequestExperiencePermissions(avatar) => request(call, avatar),
    llAgentInExperience(avatar) => call.avatar(avatar).map(|avatar| avatar.joined_experience),
    llGetExperienceDetails(experience) => details(call, experience),
}
