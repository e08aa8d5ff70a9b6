//! A script attaching its object to an avatar, and detaching it.

use std::collections::BTreeSet;

use lslvm_compiler::Type;

use super::options;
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

/// What is worn on the screen is private. It is listed only on request, and only if both it and its
/// wearer are in the experience. A malformed list of filters gives nothing.
fn attached_list(call: &Call<'_>, avatar: Key, filters: &[ItemRef<'_>]) -> Option<List> {
    let Some(avatar) = call.avatar(avatar) else { return Some(values!["NOT FOUND"]) };
    let types_of = |code| matches!(code, FILTER_INCLUDE | FILTER_FLAGS).then_some([Type::Integer]);
    let (mut points, mut shows_huds) = (BTreeSet::new(), false);
    for (code, values) in options::read(call, filters, types_of).ok()? {
        match (code, item::<i32>(&values, 0)) {
            (FILTER_INCLUDE, point) => _ = points.insert(point),
            (_, flags) => shows_huds = avatar.joined_experience && flags & FILTER_FLAG_HUDS != 0,
        }
    }
    let region = &*call.region;
    let listed = region.walk(&avatar.attachments).filter(|&&id| {
        let (point, is_hud) = (region[id].attachment_point(), region[id].is_hud());
        let is_wanted = points.is_empty()
            || points.contains(&point)
            || is_hud && points.contains(&ATTACH_ANY_HUD);
        is_wanted && (!is_hud || shows_huds && region.scripts_in(id).next().is_some())
    });
    Some(listed.map(|&id| region[region[id].root()].key.into_value()).collect())
}

bindings! { call;
    llAttachToAvatar(point) => attach(call, point, false),
    llAttachToAvatarTemp(point) => attach(call, point, true),
    llDetachFromAvatar() => detach(call),
    llGetAttached() => call.object().attachment_point(),
    llGetAttachedList(avatar) => attached_list(call, avatar, &[]),
    llGetAttachedListFiltered(avatar, filters: ListRef) => attached_list(call, avatar, &filters),
}
