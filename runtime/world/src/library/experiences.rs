//! The experience that a scene can put every script in.

use super::prelude::*;
use crate::model::permissions::Wanted;
use crate::systems::permissions;

/// An avatar that has joined is not asked again.
fn request(call: &mut Call<'_>, key: Key) {
    let (region, script) = (&mut *call.region, call.script);
    match (&region.setup.experience, region.avatar_with(key)) {
        (None, _) => permissions::deny_experience(region, script, key, XP_ERROR_NO_EXPERIENCE),
        (_, None) => permissions::deny_experience(region, script, key, XP_ERROR_INVALID_PARAMETERS),
        (_, Some(avatar)) if region[avatar].joined_experience => {
            permissions::answer_experience(region, script, avatar, true);
        }
        (Some((name, _)), Some(avatar)) => {
            let text = format!("the experience {name}");
            permissions::ask(region, script, avatar, Wanted::Experience, text);
        }
    }
}

/// The null key names the script's own experience.
fn details(call: &mut Call<'_>, wanted: Key) -> Option<List> {
    let (owner, nobody) = (call.region[call.owner()].key, Key::NULL);
    match call.region.setup.experience.clone() {
        Some((name, key)) if wanted.is_null() || wanted == key => {
            Some(values![name, owner, key, XP_ERROR_NONE, "no error", nobody])
        }
        _ if wanted.is_null() => None,
        _ => Some(values![
            "",
            nobody,
            wanted,
            XP_ERROR_INVALID_EXPERIENCE,
            "invalid experience",
            nobody
        ]),
    }
}

bindings! { call;
    llRequestExperiencePermissions(avatar) => request(call, avatar),
    llAgentInExperience(avatar) => call.avatar(avatar).map(|avatar| avatar.joined_experience),
    llGetExperienceDetails(experience) => details(call, experience),
}
