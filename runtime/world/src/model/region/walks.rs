//! Going through the region's prims, scripts, objects and avatars, at the calling script's expense.
//!
//! `tests/walks.rs` refuses a walk that does not come through here.

use super::RegionState;
use crate::model::fuel::Work;
use crate::model::ids::{AvatarId, ObjectId, PrimId, ScriptId};
use crate::model::population::prim::Prim;

impl RegionState {
    /// Charges the library call in progress for each item, as it is reached.
    ///
    /// The count must not depend on an order that saving loses, such as the grid's.
    pub fn walk<I: IntoIterator>(&self, items: I) -> impl Iterator<Item = I::Item> {
        items.into_iter().inspect(|_| self.meter.charge(Work::Visits(1)))
    }

    /// The prims of an object, in link order.
    pub fn prims_in(&self, object: ObjectId) -> impl Iterator<Item = &Prim> {
        self.walk(&self[object].prims).map(|&prim| &self[prim])
    }

    /// The scripts of an object, in link order.
    pub fn scripts_in(&self, object: ObjectId) -> impl Iterator<Item = ScriptId> {
        self.walk(self.prims_in(object).flat_map(|prim| &prim.scripts)).copied()
    }

    pub fn script_named(&self, prim: PrimId, name: &str) -> Option<ScriptId> {
        self.walk(&self[prim].scripts).copied().find(|&script| *self[script].name == *name)
    }

    pub fn present_avatars(&self) -> impl Iterator<Item = AvatarId> {
        self.walk(&self.population.avatars).filter(|(_, avatar)| avatar.present).map(|(id, _)| id)
    }
}
