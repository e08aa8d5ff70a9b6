//! Joining objects, and taking them apart. Every prim stays where it is in the region.

use lslvm_compiler::builtins::constants::CHANGED_LINK;

use super::{animations, bodies, events, motion, sitting};
use crate::model::fuel::Work;
use crate::model::ids::{ObjectId, PrimId, Thing};
use crate::model::population::object::Object;
use crate::model::region::RegionState;
use crate::model::space::Placement;

const MAX_LINKED_PRIMS: usize = 256;
/// The farthest apart that two roots can be linked, in metres.
const LINK_REACH: f32 = 54.0;

/// Makes `child` part of `parent`, and returns `false` if they are too far apart or too large
/// together. The new prims come right after the root, and sitters keep their seats.
pub(crate) fn link(region: &mut RegionState, parent: ObjectId, child: ObjectId) -> bool {
    let [here, there] = [parent, child].map(|object| region.root_placement(object).position);
    let count = region[parent].prims.len() + region[child].prims.len();
    if here.distance(there) > LINK_REACH || count > MAX_LINKED_PRIMS {
        return false;
    }
    let root = region.root_placement(parent);
    for sitter in std::mem::take(&mut region[child].sitters) {
        let local = root.localise(region.placement_of(Thing::Avatar(sitter)));
        region.population.set_placement(Thing::Avatar(sitter), local);
        region[parent].sitters.push(sitter);
    }
    let mut prims = prepare_to_relink(region, parent);
    prims.splice(1..1, prepare_to_relink(region, child));
    // Each may have woken the other.
    bodies::halt(region, child);
    let absorbed = region.population.remove_object(child).expect("it was there above");
    region.agenda.cancel(absorbed.departure);
    region[parent].data.absorb(absorbed.data);
    relink(region, parent, &prims);
    true
}

/// Makes one prim an object of its own, or with `None` every prim. The linkset's data stays with
/// the old root, and sitters stand up. An attachment cannot be taken apart.
pub(crate) fn unlink(region: &mut RegionState, object: ObjectId, leaving: Option<PrimId>) {
    if region[object].prims.len() == 1 || region[object].wearer().is_some() {
        return;
    }
    sitting::unseat_all(region, object);
    let prims = prepare_to_relink(region, object);
    let mut groups: Vec<Vec<_>> = match leaving {
        Some(leaving) => {
            let (alone, rest) = prims.iter().partition(|(prim, _)| *prim == leaving);
            vec![alone, rest]
        }
        None => prims.iter().map(|&prim| vec![prim]).collect(),
    };
    // The group with the old root goes first, and keeps the object.
    groups.sort_by_key(|group| group[0].0 != prims[0].0);
    for (index, group) in groups.iter().enumerate() {
        let object = if index == 0 { object } else { add_sibling(region, object) };
        relink(region, object, group);
    }
}

/// Stops the motion and the animations. Returns each prim with its placement in the region.
fn prepare_to_relink(region: &mut RegionState, object: ObjectId) -> Vec<(PrimId, Placement)> {
    motion::stop_motion(region, object);
    if let Some(actor) = region[object].actor.take() {
        animations::remove_actor(region, actor);
    }
    region[object]
        .prims
        .iter()
        .map(|&prim| (prim, region.placement_of(Thing::Prim(prim))))
        .collect()
}

/// Makes `prims`, given with their placements in the region, the whole of `object`.
fn relink(region: &mut RegionState, object: ObjectId, prims: &[(PrimId, Placement)]) {
    region[object].prims = prims.iter().map(|&(prim, _)| prim).collect();
    region.meter.charge(Work::Values(prims.len()));
    let root = prims[0].1;
    for (index, &(prim, placement)) in prims.iter().enumerate() {
        region[prim].object = object;
        let local = if index == 0 { root } else { root.localise(placement) };
        region.population.set_placement(Thing::Prim(prim), local);
    }
    region.population.note_reshaped(object);
    bodies::wake(region, object);
    events::object_changed(region, object, CHANGED_LINK);
}

/// Adds an object that has no prims yet, with the owner, status and family of `original`.
fn add_sibling(region: &mut RegionState, original: ObjectId) -> ObjectId {
    let Object { owner, creator, masks, status, family, .. } = region[original];
    let mut sibling = Object::new(owner, creator, masks, region.now);
    sibling.status = status;
    sibling.family = family;
    region.population.add_object(sibling)
}
