//! A script attaching its object to an avatar, and detaching it.

use super::prelude::*;
use crate::systems::pools::Tenant;
use crate::systems::{attachments, pools};

/// Only a temporary attachment can go onto someone who does not own it.
fn attach(call: &mut Call<'_>, point: i32, temporarily: bool) -> Attempt {
    let refusal = "Script trying to attach to agent but PERMISSION_ATTACH permission not set!";
    let avatar = call.granter(PERMISSION_ATTACH).ok_or(refusal)?;
    if avatar != call.owner() && !temporarily {
        return Err("Script trying to attach to someone other than owner!".into());
    }
    if call.region[avatar].present && !call.object().is_parting() {
        pools::admit_move(call.region, call.object, Tenant { owner: avatar, is_worn: true })
            .map_err(|refusal| format!("Unable to attach: {refusal}"))?;
        // For any other reason the simulator refuses silently.
        _ = attachments::attach(call.region, avatar, call.object, point, temporarily);
    }
    Ok(())
}

fn detach(call: &mut Call<'_>) -> Attempt {
    let refusal = "Script trying to detach from agent but PERMISSION_ATTACH permission not set!";
    if Some(call.granter(PERMISSION_ATTACH).ok_or(refusal)?) == call.object().wearer() {
        attachments::detach(call.region, call.object);
    }
    Ok(())
}

/// What is worn on the screen is private, and is left out.
fn attached_list(call: &mut Call<'_>, avatar: Key) -> List {
    let Some(avatar) = call.avatar(avatar) else { return values!["NOT FOUND"] };
    let worn = call.region.walk(&avatar.attachments).map(|&object| &call.region[object]);
    let visible = worn.filter(|object| !object.is_hud());
    visible.map(|object| call.region[object.root()].key.into_value()).collect()
}

bindings! { call;
    llAttachToAvatar(point) => attach(call, point, false),
    llAttachToAvatarTemp(point) => attach(call, point, true),
    llDetachFromAvatar() => detach(call),
    llGetAttached() => call.object().attachment_point(),
    llGetAttachedList(avatar) => attached_list(call, avatar),
}
