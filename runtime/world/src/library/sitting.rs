//! Setting sit targets, and standing sitters up.

use super::prelude::*;
use crate::systems::sitting;

/// An offset of zero removes the target. Whoever sits there stays put.
fn sit_target(call: &mut Call<'_>, link: i32, offset: Vec3, rotation: Quat) {
    let target = (offset != Vec3::ZERO).then(|| sitting::bounded_target(offset, rotation));
    call.each_prim(link, |call, prim| call.region[prim].sit_target = target);
}

fn sitter_on_link(call: &Call<'_>, link: i32) -> Option<Key> {
    sitting::sitter_on_target(call.region, call.region.prim_at(call.prim, link)?)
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
    llUnSit(avatar) => unsit(call, avatar),
}
