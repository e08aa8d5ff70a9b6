//! Objects that scripts bring into the region, and take out of it.

use glam::Vec3;
use lslvm_compiler::builtins::constants::*;

use super::crossing::originals;
use super::{bodies, capacity, events, inventory, objects, pools};
use crate::model::agenda::Task;
use crate::model::happening::HappeningKind;
use crate::model::ids::{ObjectId, ScriptId, Thing};
use crate::model::inventory::{Asset, Item};
use crate::model::key::Key;
use crate::model::physics::body::Steady;
use crate::model::physics::drift::{TOP_SPEED, bounded};
use crate::model::physics::drives::TOP_SPIN;
use crate::model::population::object::Object;
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::model::space::{Placement, is_in_region};
use crate::model::throttle::{Admission, Rate};
use crate::model::values::{IntoValue, cut};

/// How far past its own corner a prim can rez, in metres.
const REACH: f32 = 10.0;
const START_STRING_BYTES: usize = 1024;

/// Second Life's "grey goo fence", for an object and all that descends from it.
const REZ_RATE: Rate = Rate { times: 240, seconds: 6.0 };

/// Where and how a script wants an object rezzed.
#[derive(Default)]
pub(crate) struct RezOrder<'a> {
    pub placement: Placement,
    /// Whether the position is that of the root, and not of the middle of all the prims.
    pub at_root: bool,
    pub parameter: i32,
    pub start_string: &'a str,
    /// `REZ_FLAG_*` bits.
    pub flags: i32,
    /// These count only for an object that is physical.
    pub velocity: Vec3,
    pub spin: Vec3,
    pub force: Option<Steady>,
    /// The `STATUS_ROTATE_*` bits to clear.
    pub locks: i32,
    /// These replace the two values of its root's `PRIM_DAMAGE`.
    pub damage: Option<f32>,
    pub damage_type: Option<i32>,
}

/// Rezzes an item of the script's prim, and returns the key of the new root.
///
/// It gives `None` where the simulator fails silently: the item is no object, the place is out of
/// reach, or the region is full or throttling. Only a lack of script memory is an error.
pub(crate) fn rez_item(
    region: &mut RegionState,
    script: ScriptId,
    item: &Item,
    order: RezOrder<'_>,
) -> Result<Option<Key>, Refusal> {
    let Asset::Object(id) = item.asset else { return Ok(None) };
    let (prim, blueprint) = (region[script].prim, region.assets.blueprint(id).clone());
    let Object { owner, family, .. } = *region.object_of(prim);
    let mut placement = order.placement;
    let reach = REACH + region[prim].size.length() / 2.0;
    if placement.position.distance(region.position_of(Thing::Prim(prim))) > reach
        || !is_in_region(placement.position)
        || !passes_fence(region, script, family)
    {
        return Ok(None);
    }
    if !order.at_root {
        let offsets = blueprint.children.iter().map(|child| child.placement.position);
        let middle = offsets.sum::<Vec3>() / blueprint.prims().count() as f32;
        placement.position -= placement.rotation * middle;
    }
    let rezzer = region[prim].key;
    let child = match blueprint.original.filter(|key| region.originals.contains_key(key)) {
        Some(key) => {
            let Some(copy) = originals::rez(region, script, key, owner)? else { return Ok(None) };
            let root = region[copy].root();
            // A root that is named after its item is named after this one.
            if blueprint.root.name.is_none() && region[root].name == region[root].label {
                region[root].rename(&item.name);
            }
            objects::relabel(region, copy, &item.name);
            region.population.set_placement(Thing::Prim(root), placement);
            copy
        }
        None => {
            let contents = blueprint.prims().flat_map(|plan| &plan.items);
            if !capacity::has_room(region, script, blueprint.prims().count(), contents) {
                return Ok(None);
            }
            pools::admit_blueprint(region, id, owner, false)?;
            objects::build(region, &blueprint, item.name.clone(), owner, placement)
        }
    };
    let object = &mut region[child];
    object.rezzer = rezzer;
    object.family = family;
    object.masks = item.masks;
    object.start_string = cut(order.start_string, START_STRING_BYTES).into();
    object.status |= if order.flags & REZ_FLAG_PHYSICAL != 0 { STATUS_PHYSICS } else { 0 };
    object.status |= if order.flags & REZ_FLAG_PHANTOM != 0 { STATUS_PHANTOM } else { 0 };
    let is_temporary = object.temporary || order.flags & REZ_FLAG_TEMP != 0;
    objects::set_temporary(region, child, is_temporary);
    let root = region[child].root();
    if let Some(amount) = order.damage {
        region[root].parameters.get_mut(PRIM_DAMAGE, 0)[0] = amount.into_value();
    }
    if let Some(kind) = order.damage_type {
        region[root].parameters.get_mut(PRIM_DAMAGE, 0)[1] = kind.into_value();
    }
    launch(region, child, &order);
    // Starting a frame later keeps a chain of rezzes from holding up the clock.
    for newcomer in region.scripts_in(child).collect::<Vec<_>>() {
        region[newcomer].asleep_until = region[newcomer].asleep_until.max(region.next_frame());
    }
    events::announce_rez(region, child, order.parameter);
    if !item.masks.allow(PERM_COPY) {
        inventory::remove_item(region, prim, &item.name);
    }
    region.report(script, HappeningKind::Rez { name: item.name.to_string() });
    Ok(Some(region[region[child].root()].key))
}

/// Sets an object that has been rezzed going.
fn launch(region: &mut RegionState, id: ObjectId, order: &RezOrder<'_>) {
    let (position, object) = (region.root_placement(id).position, &mut region[id]);
    object.status &= !order.locks;
    object.status |=
        if order.flags & REZ_FLAG_BLOCK_GRAB_OBJECT != 0 { STATUS_BLOCK_GRAB_OBJECT } else { 0 };
    object.status |=
        if order.flags & REZ_FLAG_DIE_ON_NOENTRY != 0 { STATUS_DIE_AT_NO_ENTRY } else { 0 };
    let is_physical = object.is_physical();
    if is_physical || object.body.is_some() || order.force.is_some() || order.flags != 0 {
        let body = object.body_mut();
        (body.rez_flags, body.sandbox, body.force) =
            (order.flags, position, order.force.unwrap_or(body.force));
        if is_physical {
            (body.drift.velocity, body.spin) =
                (bounded(order.velocity, TOP_SPEED), bounded(order.spin, TOP_SPIN));
        }
    }
    region.population.note_moved(id);
    bodies::wake(region, id);
}

/// Has `script` delete an object. That is booked as a task, since the object may be the script's
/// own.
pub(crate) fn derez(region: &mut RegionState, script: ScriptId, object: ObjectId) {
    let name = region[region[object].root()].label.to_string();
    region.report(script, HappeningKind::Die { name });
    region.agenda.book(region.now, Task::Delete(object));
}

fn passes_fence(region: &mut RegionState, script: ScriptId, family: Key) -> bool {
    let admission = region.population.census.attempt_rez(family, REZ_RATE, region.now);
    if admission == Admission::FirstRefusal {
        let Rate { times, seconds } = REZ_RATE;
        let text = format!("grey goo fence: rezzing stops while it exceeds {times} in {seconds} s");
        region.report(script, HappeningKind::Throttled { text });
    }
    admission == Admission::Allowed
}
