//! Sit targets, sitting down and standing up.

use glam::{Quat, Vec3};
use lslvm_compiler::builtins::constants::{CHANGED_LINK, PRIM_SCRIPTED_SIT_ONLY};

use super::{animations, bodies, events, movement, permissions};
use crate::model::ids::{AvatarId, ObjectId, PrimId, Thing};
use crate::model::key::Key;
use crate::model::physique::Movement;
use crate::model::population::avatar::Seat;
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::model::space::Placement;
use crate::model::values::item;

/// How far a sit target can be from its prim, along each axis.
const FARTHEST_TARGET: f32 = 300.0;

/// How far the middle of a sitter is above a sit target, or above the top of a prim that has none.
const SEATED_HEIGHT: f32 = 0.4;
/// How far a sitter then sinks along its own upright.
const SEATED_SAG: f32 = 0.05;

/// The sit target that a prim keeps when a script asks for this one.
pub(crate) fn bounded_target(offset: Vec3, rotation: Quat) -> Placement {
    let limit = Vec3::splat(FARTHEST_TARGET);
    Placement { position: offset.clamp(-limit, limit), rotation }
}

/// Seats an avatar on the object of the prim that it has clicked, which must be in the region.
pub(crate) fn sit(
    region: &mut RegionState,
    avatar: AvatarId,
    clicked: PrimId,
) -> Result<(), Refusal> {
    let seat =
        free_seat(region, clicked).ok_or_else(|| Refusal("only a script may seat".into()))?;
    take_seat(region, avatar, seat)
}

/// Puts an avatar on a seat that is free, even one that is kept for scripts to fill.
pub(crate) fn take_seat(
    region: &mut RegionState,
    avatar: AvatarId,
    seat: Seat,
) -> Result<(), Refusal> {
    let object = region[seat.prim].object;
    if region[object].wearer().is_some() {
        return Err(Refusal("the object is being worn".into()));
    }
    if region[object].sitters.contains(&avatar) {
        return Err(Refusal(format!("{} sits on it already", region[avatar].label())));
    }
    unseat(region, avatar);
    bodies::hold(region, avatar);
    let target = region[seat.prim].sit_target.filter(|_| seat.on_target);
    let mut on_prim = target.unwrap_or(Placement::at(Vec3::Z * region[seat.prim].size.z / 2.0));
    on_prim.position += Vec3::Z * SEATED_HEIGHT - on_prim.rotation * Vec3::Z * SEATED_SAG;
    let is_root = seat.prim == region[object].root();
    let local = if is_root { on_prim } else { region[seat.prim].local().compose(on_prim) };
    region.population.set_placement(Thing::Avatar(avatar), local);
    region[avatar].seat = Some(seat);
    region[object].sitters.push(avatar);
    movement::set_movement(region, avatar, Movement::Sitting);
    bodies::wake(region, object);
    events::object_changed(region, object, CHANGED_LINK);
    Ok(())
}

/// Stands an avatar up where it is, if it is sitting.
pub(crate) fn unseat(region: &mut RegionState, avatar: AvatarId) {
    let position = region.position_of(Thing::Avatar(avatar));
    let Some(seat) = region[avatar].seat.take() else { return };
    let object = region[seat.prim].object;
    region.population.set_placement(Thing::Avatar(avatar), Placement::at(position));
    region[object].sitters.retain(|&sitter| sitter != avatar);
    permissions::revoke(region, object, avatar, permissions::WHILE_IN_CONTACT);
    animations::stop_started_by(region, avatar, object);
    movement::set_movement(region, avatar, Movement::Standing);
    // Held in place, one who leaves a physical seat would be a post in the middle of it.
    if region[object].is_physical() {
        bodies::loosen(region, avatar);
        bodies::wake(region, object);
    }
    events::object_changed(region, object, CHANGED_LINK);
}

pub(crate) fn unseat_all(region: &mut RegionState, object: ObjectId) {
    for sitter in region[object].sitters.clone() {
        unseat(region, sitter);
    }
}

/// The key of the avatar that has taken a prim's sit target.
pub(crate) fn sitter_on_target(region: &RegionState, prim: PrimId) -> Option<Key> {
    let mut sitters = region.walk(&region.object_of(prim).sitters).map(|&sitter| &region[sitter]);
    let sitter = sitters.find(|sitter| {
        sitter.seat.as_ref().is_some_and(|seat| seat.on_target && seat.prim == prim)
    });
    Some(sitter?.key)
}

/// Picks the clicked prim's sit target, else the first that is free, else the clicked prim's top.
fn free_seat(region: &RegionState, clicked: PrimId) -> Option<Seat> {
    let is_open =
        |prim: PrimId| !item::<bool>(&region[prim].parameters.get(PRIM_SCRIPTED_SIT_ONLY, 0), 0);
    let is_free = |&prim: &PrimId| {
        region[prim].sit_target.is_some()
            && sitter_on_target(region, prim).is_none()
            && is_open(prim)
    };
    match [clicked].iter().chain(&region.object_of(clicked).prims).copied().find(is_free) {
        Some(prim) => Some(Seat { prim, on_target: true }),
        None => is_open(clicked).then_some(Seat { prim: clicked, on_target: false }),
    }
}
