//! Requesting permissions, and reading what has been granted.

use lslvm_compiler::builtins::NamedConstant;

use super::prelude::*;
use crate::model::permissions::Wanted;
use crate::systems::permissions;

/// The permissions that only the object's owner can grant.
const OWNERS_ONLY: i32 = PERMISSION_DEBIT | PERMISSION_CHANGE_LINKS;

fn request(call: &mut Call<'_>, key: Key, mask: i32) -> Attempt {
    if mask == 0 {
        return Ok(());
    }
    let unfound = "Unable to find specified agent to request permissions.";
    let avatar = call.region.avatar_with(key).ok_or(unfound)?;
    let object = call.object();
    let unasked = permissions::granted_unasked(object, avatar);
    if mask & OWNERS_ONLY != 0 && avatar != object.owner {
        Err("Script asking non-owner for run time permissions only owner can grant")?;
    }
    if mask & PERMISSION_CONTROL_CAMERA & !unasked != 0 {
        Err("Camera control currently only supported for attachments and objects on which you \
             are sitting.")?;
    }
    if mask & !unasked == 0 {
        permissions::withdraw_question(call.region, call.script);
        permissions::grant(call.region, call.script, avatar, mask);
    } else {
        permissions::ask(call.region, call.script, avatar, Wanted::Permissions(mask), names(mask));
    }
    Ok(())
}

/// The names of the permissions in a mask, as a script would write them.
fn names(mask: i32) -> String {
    let is_asked = |constant: &NamedConstant| {
        constant.name.starts_with("PERMISSION_")
            && i32::from_value(&constant.value()).is_some_and(|bit| mask & bit != 0)
    };
    let names: Vec<_> = NamedConstant::all().filter(is_asked).map(|each| each.name).collect();
    names.join(" | ")
}

bindings! { call;
    llRequestPermissions(avatar, mask) => request(call, avatar, mask),
    llGetPermissions() => call.run_state().grant.mask,
    llGetPermissionsKey() => call.run_state().grant.avatar.map(|avatar| call.region[avatar].key),
}
