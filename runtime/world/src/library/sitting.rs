//! Setting sit targets, seating avatars and standing them up.

use super::prelude::*;
use crate::model::population::avatar::Seat;
use crate::systems::sitting;

/// An offset of zero removes the target. Whoever sits there stays put.
fn sit_target(call: &mut Call<'_>, link: i32, offset: Vec3, rotation: Quat) {
    let target = (offset != Vec3::ZERO).then(|| sitting::bounded_target(offset, rotation));
    call.each_prim(link, |call, prim| call.region[prim].sit_target = target);
}

fn sitter_on_link(call: &Call<'_>, link: i32) -> Option<Key> {
    sitting::sitter_on_target(call.region, call.region.prim_at(call.prim, link)?)
}

/// Seats a member of the experience on the link's sit target, or else on the first that is free. An
/// error is a `SIT_*` code.
fn sit_on_link(call: &mut Call<'_>, key: Key, link: i32) -> Result<(), i32> {
    let region = &mut *call.region;
    region.setup.experience.as_ref().ok_or(SIT_NOT_EXPERIENCE)?;
    let avatar = region.avatar_with(key).ok_or(SIT_INVALID_AGENT)?;
    if !region[avatar].joined_experience {
        return Err(SIT_NO_EXPERIENCE_PERMISSION);
    }
    let wanted = region.prim_at(call.prim, link).ok_or(SIT_INVALID_LINK)?;
    if !region[call.object].is_rezzed() {
        return Err(SIT_INVALID_OBJECT);
    }
    let is_free = |&&prim: &&PrimId| {
        region[prim].sit_target.is_some() && sitting::sitter_on_target(region, prim).is_none()
    };
    let prims = std::iter::once(&wanted).chain(&region[call.object].prims);
    let prim = *region.walk(prims).find(is_free).ok_or(SIT_NO_SIT_TARGET)?;
    sitting::take_seat(region, avatar, Seat { prim, on_target: true })
        .map_err(|_| SIT_NO_SIT_TARGET)
}

/// A script can stand up those who sit on its object, and anyone over its owner's land.
fn unsit(call: &mut Call<'_>, key: Key) -> Option<()> {
    let avatar = call.region.avatar_with(key)?;
    (call.object().sitters.contains(&avatar) || call.owns_land())
        .then(|| sitting::unseat(call.region, avatar))
}

bindings! { call;
    llSitTarget(offset, rotation) => sit_target(call, LINK_THIS, offset, rotation),
    llLinkSitTarget(link, offset, rotation) => sit_target(call, link, offset, rotation),
    llAvatarOnSitTarget() => sitting::sitter_on_target(call.region, call.prim),
    llAvatarOnLinkSitTarget(link) => sitter_on_link(call, link),
    llSitOnLink(avatar, link) => sit_on_link(call, avatar, link).err().unwrap_or(SIT_OK),
    llUnSit(avatar) => unsit(call, avatar),
}
