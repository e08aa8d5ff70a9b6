//! A restart of the region, as the objects that stand in it see one.

use lslvm_compiler::builtins::constants::CHANGED_REGION_START;

use super::{events, scripts, web};
use crate::model::region::RegionState;

/// Scripts go on where they were, without their URLs. Avatars are not there during a restart, so
/// their attachments notice nothing.
pub(crate) fn restart(region: &mut RegionState) {
    region.land.started = region.now;
    region.assets.notecards.values_mut().for_each(|notecard| notecard.cached = false);
    let mut objects = Vec::from_iter(region.population.objects.keys());
    objects.retain(|&object| region[object].is_rezzed());
    for object in objects {
        for script in region.scripts_in(object).collect::<Vec<_>>() {
            web::release_urls(region, script);
        }
        scripts::forget_stopped(region, object);
        events::object_changed(region, object, CHANGED_REGION_START);
    }
}
