//! Setting in motion what has been loaded from a file, or copied from another region.
//!
//! Indexes and scripts' turns follow from the rest of the state, so they are neither saved nor
//! copied. A system that keeps such derived state rebuilds it from here.

use super::{animations, bodies, chat, events};
use crate::model::ids::{ObjectId, Thing};
use crate::model::population::script::HandledEvents;
use crate::model::region::RegionState;

/// Makes a region that has been read and validated ready to run.
pub(crate) fn activate_region(region: &mut RegionState) {
    for avatar in region.present_avatars().collect::<Vec<_>>() {
        region.population.by_key.insert(region[avatar].key, Thing::Avatar(avatar));
    }
    for avatar in region.population.avatars.keys().collect::<Vec<_>>() {
        bodies::activate_avatar(region, avatar);
        region.animations.crowd.mark_as_avatar(region[avatar].actor);
    }
    for object in region.population.objects.keys().collect::<Vec<_>>() {
        activate_object(region, object);
    }
    animations::begin_waiting_entries(region);
    region.originals.values_mut().for_each(activate_region);
}

/// Enters an object in every index, and books its scripts' turns.
pub(crate) fn activate_object(region: &mut RegionState, object: ObjectId) {
    region.population.index_object(object);
    bodies::activate(region, object);
    let is_stowed = region[object].is_stowed();
    for id in region.scripts_in(object).collect::<Vec<_>>() {
        let script = &mut region[id];
        script.handled = script.instance.as_deref().map(HandledEvents::by).unwrap_or_default();
        script.frozen = is_stowed;
        chat::register_listens(region, id);
        events::book_turn(region, id);
    }
}
