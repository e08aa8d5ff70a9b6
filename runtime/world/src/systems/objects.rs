//! Making and deleting objects, and changing their status and their owner.

use std::sync::Arc;

use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::*;

use super::{animations, bodies, events, inventory, motion, permissions, scripts, sitting};
use crate::model::agenda::Task;
use crate::model::blueprint::Blueprint;
use crate::model::event::RaisedEvent;
use crate::model::fuel::Work;
use crate::model::happening::HappeningKind;
use crate::model::ids::{AvatarId, ObjectId, PrimId, Thing};
use crate::model::permissions::Grant;
use crate::model::physics::shape::{MOST_SHAPES, has_shape};
use crate::model::population::object::Object;
use crate::model::population::prim::Prim;
use crate::model::region::RegionState;
use crate::model::space::Placement;
use crate::model::time::WorldTime;
use crate::model::values::values;

/// How long a temporary object lasts.
const TEMPORARY_LIFE: WorldTime = WorldTime::frames(60 * 45);

/// The `STATUS_*` bits that a script can set, which are all but `STATUS_CAST_SHADOWS`.
const SETTABLE: i32 = ((STATUS_DIE_AT_NO_ENTRY << 1) - 1) & !STATUS_CAST_SHADOWS;

/// Places an object from outside, as the first of its family, and returns its root.
pub(crate) fn place(
    region: &mut RegionState,
    blueprint: &Blueprint,
    label: &str,
    owner: AvatarId,
    placement: Placement,
) -> PrimId {
    let object = build(region, blueprint, label.into(), owner, placement);
    let root = region[object].root();
    region[object].family = region[root].key;
    root
}

/// Makes an object and its prims from a blueprint, with its scripts as if they had just been saved.
pub(crate) fn build(
    region: &mut RegionState,
    blueprint: &Blueprint,
    label: Arc<str>,
    owner: AvatarId,
    placement: Placement,
) -> ObjectId {
    let mut object = Object::new(owner, region[owner].key, blueprint.masks, region.now);
    object.is_animesh = !blueprint.is_rigid;
    object.status |= blueprint.status & SETTABLE;
    object.prims.reserve_exact(1 + blueprint.children.len());
    let object = region.population.add_object(object);
    for plan in blueprint.prims() {
        region.meter.charge(Work::Making(1));
        let prim = region.population.prims.insert(Prim::new(object, label.clone(), plan));
        region[object].prims.push(prim);
        give_key(region, prim);
        for item in &plan.items {
            inventory::add_item(region, prim, item.clone());
        }
    }
    let root = Thing::Prim(region[object].root());
    region.population.set_placement(root, placement);
    bodies::wake(region, object);
    object
}

/// Changes what happenings call an object.
pub(crate) fn relabel(region: &mut RegionState, object: ObjectId, label: &Arc<str>) {
    for prim in region[object].prims.clone() {
        region[prim].label = label.clone();
    }
}

/// Gives a prim a new key, as it gets each time that it comes into the region.
pub(crate) fn give_key(region: &mut RegionState, prim: PrimId) {
    let key = region.keys.fresh();
    region[prim].key = key;
    region.population.by_key.insert(key, Thing::Prim(prim));
}

/// Deletes an object, if it still exists. While one of its scripts is running, book
/// [`Task::Delete`] instead.
pub(crate) fn delete_object(region: &mut RegionState, id: ObjectId) {
    let Some(owner) = region.population.objects.get(id).map(|object| object.owner) else { return };
    sitting::unseat_all(region, id);
    motion::stop_motion(region, id);
    region[owner].attachments.retain(|&worn| worn != id);
    for script in region.scripts_in(id).collect::<Vec<_>>() {
        scripts::delete_script(region, script);
    }
    // Losing its scripts may have woken it.
    bodies::halt(region, id);
    let object = region.population.remove_object(id).expect("it was there above");
    region.agenda.cancel(object.departure);
    if let Some(actor) = object.actor {
        animations::remove_actor(region, actor);
    }
    for prim in object.prims.into_iter().filter_map(|prim| region.population.prims.remove(prim)) {
        region.population.by_key.remove(&prim.key);
        region.population.census.items -= prim.inventory.len();
    }
}

/// Gives an object to a new owner, which clears its scripts' permissions.
pub(crate) fn hand_over(region: &mut RegionState, object: ObjectId, owner: AvatarId) {
    let last = std::mem::replace(&mut region[object].owner, owner);
    if last == owner {
        return;
    }
    region[object].last_owner = region[last].key;
    region[object].masks = region[object].masks.handed_on();
    for prim in region[object].prims.clone() {
        region[prim].inventory.hand_on();
    }
    for script in region.scripts_in(object).collect::<Vec<_>>() {
        region[script].run_state.grant = Grant::default();
        permissions::withdraw_question(region, script);
    }
    let changed = RaisedEvent::new(Event::CHANGED, values![CHANGED_OWNER]);
    events::raise_on_arrival(region, object, &changed);
}

/// Sets or clears `STATUS_*` bits. An error is the simulator's complaint.
pub(crate) fn set_status(
    region: &mut RegionState,
    id: ObjectId,
    bits: i32,
    set: bool,
) -> Result<(), &'static str> {
    let object = &mut region[id];
    if set && bits & STATUS_PHYSICS != 0 && object.plays_keyframes() {
        return Err("Can't enable physics for keyframed objects.");
    }
    let bits = if set && object.wearer().is_some() { bits & !STATUS_PHYSICS } else { bits };
    let status = if set { object.status | bits & SETTABLE } else { object.status & !bits };
    let changed = status ^ object.status;
    if changed & status & STATUS_PHYSICS != 0
        && region.prims_in(id).filter(|prim| has_shape(prim)).count() > MOST_SHAPES
    {
        return Err("Cannot enable physics on an object with more than 32 prims that have shapes.");
    }
    region[id].status = status;
    region.population.note_moved(id);
    if changed & status & STATUS_SANDBOX != 0 {
        region[id].body_mut().sandbox = region.root_placement(id).position;
    }
    if changed & !status & STATUS_PHYSICS != 0 {
        bodies::halt(region, id);
    } else if changed != 0 {
        bodies::disturb(region, id);
    }
    Ok(())
}

/// Has an object go back to its owner's inventory, as soon as no script is running.
pub(crate) fn return_to_owner(region: &mut RegionState, id: ObjectId) {
    let name = region[region[id].root()].label.to_string();
    depart(region, id, region.now, Task::Stow(id), HappeningKind::Returned { name });
}

/// Has an object die, though no script has asked it to.
pub(crate) fn destroy(region: &mut RegionState, id: ObjectId, time: WorldTime) {
    let name = region[region[id].root()].label.to_string();
    depart(region, id, time, Task::Delete(id), HappeningKind::Die { name });
}

fn depart(
    region: &mut RegionState,
    id: ObjectId,
    time: WorldTime,
    task: Task,
    news: HappeningKind,
) {
    if !region[id].is_parting() {
        set_temporary(region, id, false);
        region[id].departure = Some(region.agenda.book(time, task));
        region.report_of_object(id, news);
    }
}

/// Makes an object temporary, so that it dies after a minute, or lasting. One that is parting
/// goes anyway.
pub(crate) fn set_temporary(region: &mut RegionState, id: ObjectId, temporary: bool) {
    let object = &mut region.population.objects[id];
    if object.is_parting() {
        return;
    }
    region.agenda.cancel(object.departure.take());
    object.temporary = temporary;
    let end = region.now.after(TEMPORARY_LIFE);
    object.departure = temporary.then(|| region.agenda.book(end, Task::Delete(id)));
}
