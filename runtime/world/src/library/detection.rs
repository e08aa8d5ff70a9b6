//! What a script learns of whoever touched it, hit it or was sensed.

use super::prelude::*;
use crate::model::event::{Detected, Touch};

const NO_TEXTURE_POINT: Vec3 = Vec3::new(-1.0, -1.0, 0.0);

/// Reads from one of the things that the current event has detected.
fn nth<T>(call: &mut Call<'_>, index: i32, read: impl FnOnce(&Detected) -> T) -> Option<T> {
    call.run_state().detected.get(usize::try_from(index).ok()?).map(read)
}

/// Reads from a touch. It gives `invalid` for something that was detected in another way.
fn touch<T>(call: &mut Call<'_>, index: i32, invalid: T, read: fn(Touch) -> T) -> Option<T> {
    nth(call, index, |detected| detected.touch.map_or(invalid, read))
}

bindings! { call;
    llDetectedKey(n) => nth(call, n, |it| it.key),
    llDetectedName(n) => nth(call, n, |it| it.name.to_string()).unwrap_or(Key::NULL.to_string()),
    llDetectedOwner(n) => nth(call, n, |it| it.owner),
    llDetectedRezzer(n) => nth(call, n, |it| it.rezzer),
    llDetectedType(n) => nth(call, n, |it| it.kind),
    llDetectedPos(n) => nth(call, n, |it| it.placement.position),
    llDetectedRot(n) => nth(call, n, |it| it.placement.rotation),
    llDetectedVel(n) => nth(call, n, |it| it.velocity),
    llDetectedGroup(n) => nth(call, n, |it| it.same_group),
    llDetectedLinkNumber(n) => nth(call, n, |it| it.link),
    // Nobody drags what they touch.
    llDetectedGrab() => Vec3::ZERO,
    llDetectedTouchFace(n) => touch(call, n, TOUCH_INVALID_FACE, |it| it.click.face),
    llDetectedTouchST(n) => touch(call, n, NO_TEXTURE_POINT, |it| it.click.point),
    llDetectedTouchUV(n) => touch(call, n, NO_TEXTURE_POINT, |it| it.texture_point),
    llDetectedTouchPos(n) => touch(call, n, Vec3::ZERO, |it| it.position),
    llDetectedTouchNormal(n) => touch(call, n, Vec3::ZERO, |it| it.normal),
    llDetectedTouchBinormal(n) => touch(call, n, Vec3::ZERO, |it| it.binormal),
}
