//! What a script learns of whoever touched it, hit it or was sensed.

use super::prelude::*;
use crate::event::{Detected, Touch};

const NO_TEXTURE_POINT: Vec3 = Vec3::new(-1.0, -1.0, 0.0);

impl Region {
    /// `thing` as `observer` detects it now.
    pub(super) fn detect(&self, thing: Thing, observer: PrimId) -> Detected {
        Detected {
            key: self.key_of(thing),
            name: self.name_of(thing),
            owner: self.owner_of(thing).key,
            rezzer: match thing {
                Thing::Prim(prim) => self.object_of(prim).rezzer,
                Thing::Avatar(_) => Key::NULL,
            },
            kind: self.detected_kind(thing),
            placement: self.placement_of(thing),
            velocity: self.velocity_of(thing),
            same_group: self.owner_of(thing).group == self.owner_of(Thing::Prim(observer)).group,
            link: 0,
            touch: None,
        }
    }

    pub(super) fn detected_kind(&self, thing: Thing) -> i32 {
        match thing {
            Thing::Avatar(avatar) if self[avatar].seat.is_some() => AGENT | PASSIVE,
            Thing::Avatar(_) => AGENT | ACTIVE,
            Thing::Prim(prim) => {
                let object = self[prim].object;
                let scripted = self.scripts_in(object).any(|script| self[script].is_running());
                let activity =
                    if self[object].has_status(STATUS_PHYSICS) { ACTIVE } else { PASSIVE };
                activity | if scripted { SCRIPTED } else { 0 }
            }
        }
    }
}

fn nth<T>(call: &mut Call<'_>, index: i32, read: impl FnOnce(&Detected) -> T) -> Option<T> {
    call.life().detected.get(usize::try_from(index).ok()?).map(read)
}

/// `invalid` is for something that was detected in another way than by touching.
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
    llDetectedTouchFace(n) => touch(call, n, TOUCH_INVALID_FACE, |it| it.click.face),
    llDetectedTouchST(n) => touch(call, n, NO_TEXTURE_POINT, |it| it.click.point),
    llDetectedTouchUV(n) => touch(call, n, NO_TEXTURE_POINT, |it| it.texture_point),
    llDetectedTouchPos(n) => touch(call, n, Vec3::ZERO, |it| it.position),
    llDetectedTouchNormal(n) => touch(call, n, Vec3::ZERO, |it| it.normal),
    llDetectedTouchBinormal(n) => touch(call, n, Vec3::ZERO, |it| it.binormal),
}
