//! Sit targets, sitting down and standing up.

use super::prelude::*;
use crate::Movement;
use crate::avatar::Seat;

const FARTHEST_TARGET: f32 = 300.0;

/// Where the middle of an avatar ends up, above a target or above a bare prim's top.
const SEATED_HEIGHT: f32 = 0.4;
/// It then sinks this far along its own upright.
const SEATED_SAG: f32 = 0.05;

impl Region {
    /// `clicked` is one that [`Region::linked_prim`] has given.
    pub fn sit(&mut self, avatar: AvatarId, clicked: PrimId) -> Result<(), Refusal> {
        let object = self[clicked].object;
        if self[object].wearer().is_some() {
            return Err(Refusal("the object is being worn".into()));
        }
        if self[object].sitters.contains(&avatar) {
            return Err(Refusal(format!("{} sits on it already", self[avatar].label())));
        }
        let seat =
            self.free_seat(clicked).ok_or_else(|| Refusal("only a script may seat".into()))?;
        self.unseat(avatar);
        let target = self[seat.prim].sit_target.filter(|_| seat.on_target);
        let mut on_prim = target.unwrap_or(Placement::at(Vec3::Z * self[clicked].size.z / 2.0));
        on_prim.position += Vec3::Z * SEATED_HEIGHT - on_prim.rotation * Vec3::Z * SEATED_SAG;
        let is_root = seat.prim == self[object].root();
        self[avatar].local = if is_root { on_prim } else { self[seat.prim].local.carry(on_prim) };
        self[avatar].seat = Some(seat);
        self[object].sitters.push(avatar);
        self.set_movement(avatar, Movement::Sitting);
        self.object_changed(object, CHANGED_LINK);
        Ok(())
    }

    /// Does nothing to an avatar that is not sitting.
    pub(crate) fn unseat(&mut self, avatar: AvatarId) {
        let position = self.position_of(Thing::Avatar(avatar));
        let Some(seat) = self[avatar].seat.take() else { return };
        let object = self[seat.prim].object;
        self[avatar].local = Placement::at(position);
        self[object].sitters.retain(|&sitter| sitter != avatar);
        self.lapse(object, avatar, PERMISSION_TAKE_CONTROLS | PERMISSION_CONTROL_CAMERA);
        self.set_movement(avatar, Movement::Standing);
        self.object_changed(object, CHANGED_LINK);
    }

    pub(crate) fn unseat_all(&mut self, object: ObjectId) {
        self[object].sitters.clone().into_iter().for_each(|sitter| self.unseat(sitter));
    }

    /// The clicked prim's target, else the first that is free, else the clicked prim's top.
    fn free_seat(&self, clicked: PrimId) -> Option<Seat> {
        let is_open =
            |prim: PrimId| !item::<bool>(&self[prim].parameter(PRIM_SCRIPTED_SIT_ONLY, 0), 0);
        let is_free = |&prim: &PrimId| {
            self[prim].sit_target.is_some() && self.on_target(prim).is_none() && is_open(prim)
        };
        match [clicked].iter().chain(&self.object_of(clicked).prims).copied().find(is_free) {
            Some(prim) => Some(Seat { prim, on_target: true }),
            None => is_open(clicked).then_some(Seat { prim: clicked, on_target: false }),
        }
    }

    fn on_target(&self, prim: PrimId) -> Option<Key> {
        let mut sitters = self.object_of(prim).sitters.iter().map(|&sitter| &self[sitter]);
        let sitter =
            sitters.find(|it| it.seat.is_some_and(|seat| seat.on_target && seat.prim == prim));
        Some(sitter?.key)
    }
}

pub(super) fn target(offset: Vec3, rotation: Quat) -> Placement {
    let limit = Vec3::splat(FARTHEST_TARGET);
    Placement { position: offset.clamp(-limit, limit), rotation }
}

/// An offset of zero removes the target. Whoever sits there stays put.
fn sit_target(call: &mut Call<'_>, link: i32, offset: Vec3, rotation: Quat) {
    let target = (offset != Vec3::ZERO).then(|| target(offset, rotation));
    call.each_prim(link, |call, prim| call.region[prim].sit_target = target);
}

/// It reaches those who sit on the object, and anyone over the owner's land.
fn unsit(call: &mut Call<'_>, key: Key) -> Option<()> {
    let avatar = call.region.avatar_with(key)?;
    (call.object().sitters.contains(&avatar) || call.owns_land())
        .then(|| call.region.unseat(avatar))
}

bindings! { call;
    llSitTarget(offset, rotation) => sit_target(call, LINK_THIS, offset, rotation),
    llLinkSitTarget(link, offset, rotation) => sit_target(call, link, offset, rotation),
    llAvatarOnSitTarget() => call.region.on_target(call.prim),
    llAvatarOnLinkSitTarget(link) =>
        call.region.prim_at(call.prim, link).and_then(|prim| call.region.on_target(prim)),
    llUnSit(avatar) => unsit(call, avatar),
}
