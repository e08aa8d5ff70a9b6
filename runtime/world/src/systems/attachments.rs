//! Wearing objects, and moving them into and out of an avatar's inventory.

use std::ops::RangeInclusive;

use glam::Vec3;
use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::{ATTACH_CHEST, ATTACH_HIND_RFOOT, ATTACH_RHAND};

use super::pools::Tenant;
use super::{animations, bodies, events, motion, objects, permissions, pools, scripts, sitting};
use crate::model::agenda::Task;
use crate::model::event::RaisedEvent;
use crate::model::ids::{AvatarId, ObjectId, PrimId, Thing};
use crate::model::key::Key;
use crate::model::population::avatar::MAX_ATTACHMENTS;
use crate::model::population::object::{ItemEntry, Whereabouts};
use crate::model::population::prim::Prim;
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::model::space::Placement;
use crate::model::time::WorldTime;
use crate::model::values::values;

/// Every attachment point.
const POINTS: RangeInclusive<i32> = ATTACH_CHEST..=ATTACH_HIND_RFOOT;
/// Where an object that has never been worn goes, unless a point is given.
const USUAL_POINT: i32 = ATTACH_RHAND;

/// How long an object's scripts run on after it is taken off.
const PARTING_TIME: WorldTime = WorldTime::frames(3);

/// Has an avatar wear an object, which becomes its own. Point 0 is where it was last worn.
pub(crate) fn wear(
    region: &mut RegionState,
    avatar: AvatarId,
    prim: PrimId,
    point: i32,
) -> Result<(), Refusal> {
    attach(region, avatar, region.existing_object(prim)?, point, false)
}

/// Takes an attachment off, into the inventory.
pub(crate) fn take_off(
    region: &mut RegionState,
    avatar: AvatarId,
    prim: PrimId,
) -> Result<(), Refusal> {
    detach(region, worn_object(region, avatar, prim)?);
    Ok(())
}

/// Takes an attachment off, onto the ground.
pub(crate) fn drop_attachment(
    region: &mut RegionState,
    avatar: AvatarId,
    prim: PrimId,
) -> Result<(), Refusal> {
    let object = worn_object(region, avatar, prim)?;
    if region[object].is_worn_temporarily() {
        return Err(Refusal("a temporary attachment cannot be dropped".into()));
    }
    put_down(region, object);
    region[object].item_entry = None;
    bodies::wake(region, object);
    Ok(())
}

/// Takes an object from the ground into the avatar's inventory.
pub(crate) fn take(
    region: &mut RegionState,
    avatar: AvatarId,
    prim: PrimId,
) -> Result<(), Refusal> {
    let object = region.present_object(prim)?;
    if region[object].wearer().is_some() {
        return Err(Refusal("the object is being worn".into()));
    }
    stow(region, object);
    objects::hand_over(region, object, avatar);
    Ok(())
}

/// Brings an object out of an inventory, by default to where it was.
pub(crate) fn rez_from_inventory(
    region: &mut RegionState,
    avatar: AvatarId,
    prim: PrimId,
    at: Option<Vec3>,
) -> Result<(), Refusal> {
    let object = region.existing_object(prim)?;
    if !region[object].is_stowed() {
        return Err(Refusal("the object is in the region already".into()));
    }
    pools::admit_move(region, object, Tenant { owner: avatar, is_worn: false })?;
    if let Some(position) = at {
        let root = Thing::Prim(region[object].root());
        region.population.set_position(root, position);
    }
    unstow(region, object);
    objects::hand_over(region, object, avatar);
    bodies::wake(region, object);
    Ok(())
}

/// Puts an object on an avatar. Point 0 is where it was last worn.
pub(crate) fn attach(
    region: &mut RegionState,
    avatar: AvatarId,
    object: ObjectId,
    point: i32,
    temporarily: bool,
) -> Result<(), Refusal> {
    let (last_point, last_place) =
        region[object].last_worn.unwrap_or((USUAL_POINT, Placement::default()));
    let point = if point == 0 { last_point } else { point };
    if !POINTS.contains(&point) {
        return Err(Refusal(format!("{point} is no attachment point")));
    }
    if let Some(wearer) = region[object].wearer() {
        return Err(Refusal(format!("{} wears it already", region[wearer].label())));
    }
    if region[avatar].attachments.len() >= MAX_ATTACHMENTS {
        return Err(Refusal(format!("an avatar wears {MAX_ATTACHMENTS} objects at most")));
    }
    pools::admit_move(region, object, Tenant { owner: avatar, is_worn: true })?;
    sitting::unseat_all(region, object);
    objects::set_temporary(region, object, false);
    if region[object].is_parting() {
        stow(region, object);
    }
    if region[object].is_stowed() {
        unstow(region, object);
    }
    motion::stop_motion(region, object);
    let Prim { name, description, .. } = &region[region[object].root()];
    let entry = ItemEntry { name: name.to_string(), description: description.clone() };
    region[object].item_entry = Some(entry.into());
    let root = Thing::Prim(region[object].root());
    let local = if point == last_point { last_place } else { Placement::default() };
    region.population.set_whereabouts(object, Whereabouts::Worn { point, temporarily });
    region.population.set_placement(root, local);
    region[avatar].attachments.push(object);
    let attached = RaisedEvent::new(Event::ATTACH, values![region[avatar].key]);
    events::raise_on_arrival(region, object, &attached);
    objects::hand_over(region, object, avatar);
    Ok(())
}

/// Takes an attachment off. Its scripts run on briefly, and then it is stowed, or deleted if it was
/// worn temporarily.
pub(crate) fn detach(region: &mut RegionState, object: ObjectId) {
    let is_temporary = region[object].is_worn_temporarily();
    let task = if is_temporary { Task::Delete(object) } else { Task::Stow(object) };
    put_down(region, object);
    objects::set_temporary(region, object, false);
    region[object].departure = Some(region.agenda.book(region.now.after(PARTING_TIME), task));
}

/// Puts an object in its owner's inventory, with its scripts frozen where they are.
pub(crate) fn stow(region: &mut RegionState, object: ObjectId) {
    sitting::unseat_all(region, object);
    motion::stop_motion(region, object);
    region.agenda.cancel(region.population.objects[object].departure.take());
    let (owner, root) = (region[object].owner, region[object].root());
    if let Some(entry) = region[object].item_entry.take() {
        region[root].rename(&entry.name);
        region[root].describe(&entry.description);
    }
    region[owner].attachments.retain(|&worn| worn != object);
    region.population.set_whereabouts(object, Whereabouts::Stowed);
    for prim in region[object].prims.clone() {
        region.population.by_key.remove(&region.population.prims[prim].key);
    }
    scripts::freeze_scripts(region, object, true);
}

/// Takes everything off an avatar that is logging out, and remembers it as its outfit.
pub(crate) fn take_off_outfit(region: &mut RegionState, avatar: AvatarId) {
    for object in region[avatar].attachments.clone() {
        if !region[object].is_worn_temporarily() {
            region[avatar].outfit.push(object);
        }
        detach(region, object);
    }
}

/// Puts an avatar's outfit on again. What a pool has no room for stays in the inventory, and the
/// first such refusal is returned.
pub(crate) fn put_on_outfit(region: &mut RegionState, avatar: AvatarId) -> Result<(), Refusal> {
    let mut outcome = Ok(());
    for object in std::mem::take(&mut region[avatar].outfit) {
        if region.population.objects.get(object).is_some_and(|object| object.owner == avatar) {
            let tenant = Tenant { owner: avatar, is_worn: true };
            outcome = outcome.and(pools::admit_move(region, object, tenant));
            // What someone else wears by now stays where it is.
            _ = attach(region, avatar, object, 0, false);
        }
    }
    outcome
}

/// Turns an attachment into an object that stands where its wearer is.
fn put_down(region: &mut RegionState, object: ObjectId) {
    let (root, wearer) = (region[object].root(), region[object].owner);
    region[object].last_worn = Some((region[object].attachment_point(), region[root].local()));
    let placement = region.root_placement(object);
    region.population.set_placement(Thing::Prim(root), placement);
    region.population.set_whereabouts(object, Whereabouts::Rezzed);
    region[wearer].attachments.retain(|&worn| worn != object);
    motion::stop_motion(region, object);
    animations::stop_started_by(region, wearer, object);
    bodies::rouse(region, wearer);
    permissions::revoke(region, object, wearer, permissions::WHILE_IN_CONTACT);
    events::raise_in_object(region, object, &RaisedEvent::new(Event::ATTACH, values![Key::NULL]));
}

/// Brings an object from an inventory into the region, with new keys.
fn unstow(region: &mut RegionState, object: ObjectId) {
    region.population.set_whereabouts(object, Whereabouts::Rezzed);
    region[object].rezzed_at = region.now;
    for prim in region[object].prims.clone() {
        objects::give_key(region, prim);
    }
    scripts::freeze_scripts(region, object, false);
    scripts::forget_stopped(region, object);
    events::announce_rez(region, object, 0);
}

fn worn_object(region: &RegionState, avatar: AvatarId, prim: PrimId) -> Result<ObjectId, Refusal> {
    let object =
        region.present_object(prim).ok().filter(|&object| region[object].wearer() == Some(avatar));
    object.ok_or_else(|| Refusal(format!("{} is not wearing it", region[avatar].label())))
}
