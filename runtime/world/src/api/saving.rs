//! Saving and restoring worlds and objects, and crossing between regions as bytes.

use std::sync::Arc;

use glam::Vec3;
use lslvm_vm::Linker;
use lslvm_vm::stored::{Kind, Unloadable, require};
use serde::Deserializer;

use super::Region;
use crate::library::host::LibraryRunner;
use crate::model::blueprint::Blueprint;
use crate::model::ids::{AvatarId, BlueprintId, PrimId};
use crate::model::key::Key;
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::model::setup::Names;
use crate::saved;
use crate::systems::crossing::Traveller;
use crate::systems::{crossing, loading, pasts};

/// A `.lslo` file that has been read: an object or an avatar, with all that travels with it.
pub struct SavedTraveller(Region);

impl SavedTraveller {
    pub fn read(file: &[u8], linker: &Linker) -> Result<Self, Unloadable> {
        let region = load(Kind::Object, file, linker)?.swap_remove(0);
        require(crossing::holds_traveller(&region.state), "it holds no object and no avatar")?;
        Ok(Self(region))
    }
}

impl Region {
    /// Writes a `.lslw` file. Happenings that have yet to be taken are not in it.
    pub fn save_world(regions: &[Region]) -> Vec<u8> {
        saved::write(Kind::World, regions.iter().map(Region::parts))
    }

    /// Reads a `.lslw` file, which holds at least one region.
    pub fn restore_world(file: &[u8], linker: &Linker) -> Result<Vec<Region>, Unloadable> {
        load(Kind::World, file, linker)
    }

    /// Writes a copy of one object, without its sitters or its wearer, as a `.lslo` file.
    pub fn save_object(&self, prim: PrimId) -> Result<Vec<u8>, Refusal> {
        let saved = crossing::pack_object(&self.state, prim)?;
        Ok(saved::write(Kind::Object, [(&saved, &Names::new())]))
    }

    /// Lets a saved object go on as `owner`'s, where it was or `at`, and returns its root.
    pub fn restore_object(
        &mut self,
        saved: &SavedTraveller,
        owner: AvatarId,
        at: Option<Vec3>,
    ) -> Result<PrimId, Refusal> {
        crossing::restore_object(&mut self.state, &mut self.names, saved.0.parts(), owner, at)
    }

    /// A blueprint whose copies go on from where a saved object was. `file` is what it was read from.
    pub fn blueprint_of(
        &mut self,
        saved: &SavedTraveller,
        file: &[u8],
    ) -> Result<Blueprint, Refusal> {
        crossing::originals::keep(&mut self.state, Key::of_contents(file), &saved.0.state)
    }

    /// Has each blueprint that awaits a past live it, as `owner`'s.
    pub fn give_pasts(&mut self, owner: AvatarId) {
        let state = &mut self.state;
        let waiting =
            state.assets.blueprints.iter().enumerate().filter_map(|(index, blueprint)| {
                let name = blueprint.awaits_past_as.clone()?;
                // Originals cross by their keys, so a key must stand for all that decides the past.
                let (workshop, _) = crossing::originals::workshop(state, BlueprintId(index));
                let mut plans = saved::write(Kind::Object, [(&workshop, &Names::new())]);
                plans.extend(format!("{name} {}", state[owner].key).bytes());
                Some((BlueprintId(index), name, Key::of_contents(&plans)))
            });
        let waiting = Vec::from_iter(waiting);
        // An object may hold any of the others, so all have their keys before any lives.
        for (id, _, key) in &waiting {
            let blueprint = Arc::make_mut(&mut state.assets.blueprints[id.0]);
            (blueprint.original, blueprint.awaits_past_as) = (Some(*key), None);
        }
        for (id, name, key) in waiting {
            pasts::live(state, &mut LibraryRunner, (id, &name), owner, key);
        }
    }

    /// Writes the `.lslo` file that a traveller crosses as. It stays here until
    /// [`Region::see_off`].
    pub fn pack(&mut self, traveller: Traveller) -> Result<Vec<u8>, Refusal> {
        let (saved, names) = crossing::pack(&mut self.state, &self.names, traveller)?;
        Ok(saved::write(Kind::Object, [(&saved, &names)]))
    }

    /// Removes a traveller that another region has taken in.
    pub fn see_off(&mut self, traveller: Traveller) -> Result<(), Refusal> {
        crossing::see_off(&mut self.state, &mut self.names, traveller)
    }

    /// Lets a traveller in, where it was or `at`. After a refusal none of it is here.
    pub fn arrive(
        &mut self,
        saved: &SavedTraveller,
        at: Option<Vec3>,
    ) -> Result<Traveller, Refusal> {
        crossing::arrive(&mut self.state, &mut self.names, saved.0.parts(), at)
    }

    /// Reads a file's contents as `restore_world` does, so that a test can trace their schema.
    pub fn trace_schema<'de, D: Deserializer<'de>>(contents: D) -> Result<(), D::Error> {
        saved::trace_schema(contents)
    }

    fn parts(&self) -> (&RegionState, &Names) {
        (&self.state, &self.names)
    }
}

fn load(kind: Kind, file: &[u8], linker: &Linker) -> Result<Vec<Region>, Unloadable> {
    let activate = |(mut state, names)| {
        loading::activate_region(&mut state);
        Region { state, names }
    };
    Ok(saved::read(kind, file, linker)?.into_iter().map(activate).collect())
}
