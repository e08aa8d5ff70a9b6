//! Finding things by id, key and name.

use std::sync::Arc;

use super::RegionState;
use crate::model::fuel::Work;
use crate::model::ids::{AvatarId, ObjectId, PrimId, Thing};
use crate::model::key::Key;
use crate::model::population::avatar::Avatar;
use crate::model::population::object::Object;
use crate::model::population::roster::Handle;
use crate::model::refusal::Refusal;

impl RegionState {
    pub fn object_of(&self, prim: PrimId) -> &Object {
        &self[self[prim].object]
    }

    /// The object that `prim` is in, unless it has died or is in an inventory.
    pub fn present_object(&self, prim: PrimId) -> Result<ObjectId, Refusal> {
        let object = self.existing_object(prim)?;
        if self[object].is_stowed() {
            return Err(Refusal("the object is in its owner's inventory".into()));
        }
        Ok(object)
    }

    /// The object that `prim` is in, unless it has died.
    pub fn existing_object(&self, prim: PrimId) -> Result<ObjectId, Refusal> {
        let prim =
            self.population.prims.get(prim).ok_or_else(|| Refusal("the object has died".into()))?;
        Ok(prim.object)
    }

    /// The prim or avatar with this key, if it is in the region now.
    pub fn thing(&self, key: Key) -> Option<Thing> {
        self.population.by_key.get(&key).copied()
    }

    pub fn prim_with(&self, key: Key) -> Option<PrimId> {
        match self.thing(key)? {
            Thing::Prim(prim) => Some(prim),
            Thing::Avatar(_) => None,
        }
    }

    /// The avatar with this key, if it is in the region now.
    pub fn avatar_with(&self, key: Key) -> Option<AvatarId> {
        match self.thing(key)? {
            Thing::Avatar(avatar) => Some(avatar),
            Thing::Prim(_) => None,
        }
    }

    /// The avatar with this key, whether it is in the region or has left.
    pub fn resident_with(&self, key: Key) -> Option<AvatarId> {
        self.population.roster.find(&Handle::Key(key)).next()
    }

    /// Finds an avatar, even one that has left, by its legacy name or username in any letter case.
    pub fn resident_named(&self, name: &str) -> Option<&Avatar> {
        // Changing the case of a character can take as long as a visit.
        self.meter.charge(Work::Visits(name.len()));
        let name = name.trim().to_lowercase().replace(' ', ".");
        let name = name.strip_suffix(".resident").unwrap_or(&name);
        Some(&self[self.population.roster.find(&Handle::Username(name.into())).next()?])
    }

    /// Refuses an avatar that has left.
    pub fn require_present(&self, avatar: AvatarId) -> Result<(), Refusal> {
        let gone = || Refusal(format!("{} has left the region", self[avatar].label()));
        self[avatar].present.then_some(()).ok_or_else(gone)
    }

    /// What a happening calls the avatar with this key: its label, or the key if it is unknown.
    pub fn label_for_key(&self, key: Key) -> String {
        self.resident_with(key).map_or_else(|| key.to_string(), |avatar| self[avatar].label())
    }

    pub fn key_of(&self, thing: Thing) -> Key {
        match thing {
            Thing::Prim(prim) => self[prim].key,
            Thing::Avatar(avatar) => self[avatar].key,
        }
    }

    pub fn name_of(&self, thing: Thing) -> Arc<str> {
        match thing {
            Thing::Prim(prim) => self[prim].name.clone(),
            Thing::Avatar(avatar) => self[avatar].visitor.name.as_str().into(),
        }
    }

    /// The owner of a prim. An avatar owns itself.
    pub fn owner_of(&self, thing: Thing) -> &Avatar {
        match thing {
            Thing::Prim(prim) => &self[self.object_of(prim).owner],
            Thing::Avatar(avatar) => &self[avatar],
        }
    }
}
