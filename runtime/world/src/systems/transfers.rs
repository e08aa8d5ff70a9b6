//! Objects that a script sends to an inventory.

use super::objects;
use crate::model::agenda::Task;
use crate::model::ids::ObjectId;
use crate::model::region::RegionState;

/// Puts an object in its owner's inventory. That is booked as a task, since one of its scripts may
/// be running.
pub(crate) fn stow_soon(region: &mut RegionState, object: ObjectId) {
    objects::set_temporary(region, object, false);
    region[object].departure = Some(region.agenda.book(region.now, Task::Stow(object)));
}
