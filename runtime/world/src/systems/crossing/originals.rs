//! Objects in inventories that have a past. Rezzing one copies its *original*, so its scripts go on
//! from where they were when it was saved.

use super::cargo::Cargo;
use super::{clear_away, copier};
use crate::model::blueprint::{Blueprint, PrimPlan};
use crate::model::fuel::Work;
use crate::model::ids::{AvatarId, BlueprintId, ObjectId, ScriptId, Thing};
use crate::model::inventory::Item;
use crate::model::key::Key;
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::systems::{capacity, objects, pools, scripts};

/// Keeps the object in a parcel under `key`, and gives a blueprint that stands for it.
pub(crate) fn keep(
    region: &mut RegionState,
    key: Key,
    parcel: &RegionState,
) -> Result<Blueprint, Refusal> {
    let object = Cargo::all_of(parcel).standing_object(parcel);
    let object = object.ok_or_else(|| Refusal("it holds an avatar, and no object".into()))?;
    take(region, key, parcel, object);
    let mut plans = parcel[object].prims.iter().map(|&prim| PrimPlan {
        name: Some(parcel[prim].name.to_string()),
        placement: parcel[prim].local(),
        ..PrimPlan::default()
    });
    Ok(Blueprint {
        root: plans.next().expect("an object has a root"),
        children: plans.collect(),
        masks: parcel[object].masks,
        is_rigid: !parcel[object].is_animesh,
        original: Some(key),
        ..Blueprint::default()
    })
}

/// Keeps a copy of another region's object under `key`.
pub(crate) fn take(region: &mut RegionState, key: Key, from: &RegionState, object: ObjectId) {
    let mut original = copier::empty_like(from);
    copier::copy(from, &Cargo::object_alone(object), &mut original);
    region.originals.append(&mut original.originals);
    region.originals.insert(key, original);
}

/// A region like this one that holds only a blueprint, and what that needs. Gives its id there.
pub(crate) fn workshop(region: &RegionState, id: BlueprintId) -> (RegionState, BlueprintId) {
    let mut workshop = copier::empty_like(region);
    let id = copier::copy_blueprint(region, id, &mut workshop);
    (workshop, id)
}

/// Makes a copy of an original for `owner`, at the wish of `script`. It gives `None` if the region
/// is full, and has no place of its own yet.
pub(crate) fn rez(
    region: &mut RegionState,
    script: ScriptId,
    key: Key,
    owner: AvatarId,
) -> Result<Option<ObjectId>, Refusal> {
    // It is out of the region meanwhile, so that both can be borrowed.
    let original = region.originals.remove(&key).expect("the caller has found it");
    let copy = copy_in(region, script, &original);
    region.originals.insert(key, original);
    let Some(cargo) = copy else { return Ok(None) };
    let object = cargo.objects[0];
    objects::hand_over(region, object, owner);
    if let Err(refusal) = pools::admit_newcomer(region, object) {
        clear_away(region, &cargo);
        return Err(refusal);
    }
    region[object].rezzed_at = region.now;
    for prim in region[object].prims.clone() {
        let old = region[prim].key;
        debug_assert!(region.thing(old) == Some(Thing::Prim(prim)));
        region.population.by_key.remove(&old);
        objects::give_key(region, prim);
    }
    for script in region.scripts_in(object).collect::<Vec<_>>() {
        scripts::reseed(region, script);
    }
    scripts::forget_stopped(region, object);
    Ok(Some(object))
}

fn copy_in(region: &mut RegionState, script: ScriptId, original: &RegionState) -> Option<Cargo> {
    let object = Cargo::all_of(original).standing_object(original)?;
    let prims = &original[object].prims;
    let items: Vec<&Item> =
        prims.iter().flat_map(|&prim| original[prim].inventory.iter()).collect();
    if !capacity::has_room(region, script, prims.len(), items.iter().copied()) {
        return None;
    }
    region.meter.charge(Work::Making(prims.len() + items.len()));
    // Each blueprint that it holds is looked for among the region's.
    let comparisons = original.assets.blueprints.len() * region.assets.blueprints.len();
    region.meter.charge(Work::Visits(comparisons));
    let instances = original.scripts_in(object).filter_map(|id| original[id].instance.as_ref());
    let heaps = instances.map(|instance| instance.memory().heap as usize).sum::<usize>();
    // The heap is copied twice: into a snapshot, and out of it.
    region.meter.charge(Work::Text(2 * heaps + original[object].data.used_bytes()));
    Some(copier::copy(original, &Cargo::object_alone(object), region).cargo)
}
